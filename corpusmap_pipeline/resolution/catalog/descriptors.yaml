# The words by which prose shows what kind of thing a name is. Entries are separated by commas.
#   nouns:       say so in "X is a NOUN", "X, a NOUN" and "NOUNs such as X", as do the heads and jobs
#                of names/data/kinds.yaml. A compound counts as its last part.
#   classifiers: do so as well after the name: "the X library", "X-Protokoll"
#   titles:      do so as well before it: "die Firma X"
#   before, after: words that often stand beside the name of such a thing, and seldom beside others
kinds:
  organisation:
    nouns: >-
      business, charity, contractor, hoster, nonprofit, sponsor, behörde, dienstleister, gesellschaft,
      hochschule, kunde, stiftung, universität, verband
    titles: company, firm, vendor, supplier, firma, hersteller, anbieter, unternehmen, verein, lieferant
    before: >-
      work at, works at, working at, worked at, work for, works for, working for, folks at, people at,
      here at, ceo of, cto of, founder of, employee of, sponsored by, funded by, acquired by,
      hosted by, partnership with, contract with, bei, kooperation mit, unterstützung durch,
      vertrag mit, angebot von, rechnung von, chez
    after: inc, ltd, llc, gmbh, e.v, employee, employees, office, offices, gesponsert
  team:
    nouns: group, department, arbeitsgruppe, abteilung, gruppe
    after: group, members, team, volunteers
  project:
    nouns: effort, vorhaben
    titles: project, projekt
  product:
    nouns: device, feature, gerät, produkt, router
    titles: product, produkt
  software:
    nouns: >-
      browser, builtin, debugger, editor, extension, ide, implementation, package, parser, program,
      system, utility, daemon, anwendung, betriebssystem, bibliothek, paket, programm, werkzeug
    classifiers: >-
      client, compiler, emulator, firmware, framework, interpreter, library, microframework,
      simulator, software, tool, toolkit
    titles: library, tool, bibliothek, programm
    before: >-
      install, installed, installing, import, upgrade to, upgraded to, version of, release of,
      support for, ported to, written in, built on, bug in, patch for, patch to, umstellung auf,
      umstieg auf, wechsel auf
    after: >-
      version, release, update, api, code, source, docs, documentation, tutorial, example, examples,
      plugin, config, installieren, installiert, konfiguration
  component:
    nouns: agent, dienst, komponente, modul
    classifiers: module, modul
  technology:
    nouns: abstraction, mechanism, technique, technology, technik, verfahren
    classifiers: algorithm, language, tree, algorithmus
  standard:
    nouns: convention, norm, richtlinie, schnittstelle
    classifiers: format, interface, protocol, spec, specification, standard, protokoll
  proposal:
    nouns: proposal, antrag, vorschlag
  release:
    classifiers: fork, upgrade
  event:
    nouns: event, meetup, offsite, workshop, fest, kongress, messe, tagung, veranstaltung
    classifiers: conference, festival, hackathon, konferenz
    titles: festival, konferenz
    before: during, attend, attended, attending, während der, nach der, vor der

# Between a name and the noun phrase that says what it is.
copulas: is, was, are, ist, war, sind, est, es
articles: a, an, the, our, ein, eine, der, die, das, unser, unsere, un, une, una
# Any article, in any case that the language has.
determiners: the, our, der, die, das, dem, den, des, vom, beim, im, zum, zur, unser, unsere, unserem
# One of these may stand after the copula: "is simply a".
asides: actually, basically, essentially, just, now, really, simply, eigentlich, einfach, jetzt
# Between a noun and a name that it stands for, and between a plural and its examples.
callings: called, named, known as, namens, genannt
examples: such as, like, including, e.g., wie, wie z.b., z.b.
conjunctions: and, or, und, oder
others: other, andere, weitere
# After one of these, the name is not the subject of what follows.
prepositions: >-
  about, as, at, by, for, from, if, in, of, on, than, to, using, whether, with, an, auf, aus, bei, für,
  mit, nach, ob, von, wenn, zu
# A phrase with one of these gives an opinion or a comparison, and no description.
opinions: >-
  certain, critical, essential, important, favorite, favourite, least, minor, modern, new, old, proper, several, three, two, usual,
  bad, best, better, big, bit, blocker, case, correct, current, decent, different, entire, example,
  excellent, fine, first, good, great, huge, interesting, issue, last, latest, little, lot,
  main, massive, mess, much, must, nice, obvious, one, only, pain, perfect, powerful,
  pretty, priority, problem, proof, really, right, same, solid, strong, thing, very, viable, way, whole,
  wonderful, wrong, yes, bisschen, gute, guter, gutes
