# The words by which a sentence shows what it does. Entries of a list are separated by commas.

# These end in a full stop without ending a sentence.
abbreviations: >-
  e.g, i.e, eg, ie, etc, vs, cf, approx, mr, mrs, ms, dr, prof, inc, corp, ltd, st, z.b, d.h, u.a, e.v,
  bzw, ca, ggf, evtl, bspw, bzgl, inkl, zzgl, sog, insb, usw, nr
# No sentence ends in these.
unfinished: e.g, i.e, vs, cf, z.b, d.h, bzw, ca, ggf, evtl, bspw, bzgl, inkl, zzgl, sog, insb
# After these, a number with a full stop is an ordinal.
ordinals: ab, am, bis, das, dem, den, der, des, die, im, und, vom, zum, zur
articles: the, a, an, our, der, die, das, ein, eine, unser, unsere, le, la, les, el
# After a name, these say what it is.
defining: >-
  is a, is an, is the, is our, are a, are the, was a, was an, stands for, refers to, is short for,
  ist ein, ist eine, ist der, ist die, ist das, ist unser, ist unsere, steht für, est un, est une, es un,
  es una
# One of these may stand within a defining phrase: "is simply a".
asides: actually, basically, essentially, just, now, really, simply, eigentlich, einfach, jetzt
# In "the X client", the last word may say what X is.
kinds: >-
  algorithm, builtin, client, emulator, festival, firmware, fork, format, framework,
  language, library, module, proposal, protocol, simulator, spec,
  specification, standard, team, testnet, tool, transition, tree, upgrade
# After a name, these say what it does.
describing: >-
  provides, allows, enables, lets, implements, defines, introduces, manages, is used to, is used for,
  is responsible for, owns, consists of, is based on, aims to, ermöglicht, dient, bietet, basiert auf, permet
# After a name, these say what it is for.
purposes: >-
  is designed to, is meant to, is intended to, was designed to, was written to, was written with, dient zum,
  dient zur
# After "is a", these give an opinion and no definition.
opinions: >-
  bad, best, better, big, bit, blocker, case, different, example, fine, first, good, great, huge, issue,
  last, latest, little, lot, main, mess, much, must, newest, nice, one, only, pain, pretty, priority, problem,
  really, right, same, solid, strong, excellent, perfect, interesting, powerful,
  decent, heck, massive, obvious, proof, yes, thing, very, way, wrong, gute, guter, gutes, bisschen
# With one of these, a sentence argues a point and does not describe a thing.
reservations: but, existing, means, not, will, aber, nicht, mais, pas
# A decision, or a change of state.
changes: >-
  accepted, activated, adopted, agreed, announce, announced, approved, blocked, cancelled, canceled,
  completed, concluded, consensus to, decided, decision, deferred to, delayed, deprecated, discontinued,
  dropped, elected, fixed, graduated, joined, launched, merged, moved to, no longer, postponed, rejected,
  released, removed, renamed, replaced, resolved, retired, scheduled, shipped, signed, slips, superseded,
  verified, went live, withdrawn, abgelehnt, abgeschaltet, abgeschlossen, angenommen, beschlossen,
  entschieden, erledigt, ersetzt, gegründet, gewählt, übernimmt, umgestellt, veröffentlicht, verschoben,
  approuvé, décidé, rejeté, aprobado, decidido
# One of these makes a list's item a sentence, though it has no full stop.
verbs: >-
  is, are, was, were, should, may, would, did, has, have, had, will, can, must, does, ist, sind, war, wird, werden, wurde, wurden,
  hat, haben, kann, soll, sollen, will, muss, gibt, möchte, est, sont, es, son
# A guess, a wish, or a speaker's filler.
hedges: >-
  could, guess, hope, if, kind of, like, maybe, might, perhaps, probably, seem, seems, should, sort of,
  suppose, think, try, trying, tried, whether, wonder, would, eventuell, evtl, falls, könnte, sollte,
  vielleicht, wenn, ob, peut-être, quizás
personal: i, me, my, you, your, ich, mir, mich, du, dir, je, tu, vous, yo
# A sentence with one of these is a passing remark.
casual: >-
  actually, annoying, awesome, basically, cool, crap, fwiw, great, hopefully, imho, imo, nice, stuff, bock, da, dazu,
  eh, eigentlich, erstmal, gerne, grad, irgendwann, mal, ne, nochmal, toll, tolle, vorbei, wohl
# These point to something that a quotation leaves behind.
pointing: above, attached, below, following, here, hier, hieraus, drum, dran, folgende, folgenden
demonstratives: this, these, dies, diese
# A sentence with one of these is talk, or directions to the reader.
chatter: >-
  cheers, click, hello, hey, hi, ok, okay, please, regards, see, sorry, thank, thanks, uh, um, yeah, you know,
  siehe, bitte, danke, hallo, bonjour, merci, gracias, hola
# A sentence that opens with one of these gives an order, or reports a check.
orders: >-
  add, build, change, check, closing, confirmed, create, delete, download, find, fork, go, install, look, make,
  open, remove, run, select, set, start, still, tested, try, use, verified, can, cannot, klicke, öffne, wähle
# A sentence that opens with one of these makes no sense without the one before.
continuing: and, he, it, she, they, er, sie, und
# A sentence that opens with one of these leans on the one before.
leaning: >-
  additionally, another, apart, basically, below, first, great, obviously, on that note, well,
  e g, furthermore, hence, secondly, though,
  also, and, because, but, for example, he, here, however, it, its, or, otherwise, she, so, that,
  then, these, they, this, those, thus, which, aber, also, da, dabei, daher, damit, dann, dazu, dies, diese,
  dieser, er, es, oder, sie, und
# Headings under which a document says what it is about, and under which a discussion ends.
summaries: >-
  abstract, summary, overview, mission, introduction, zusammenfassung, überblick, einleitung, résumé,
  resumen
conclusions: >-
  conclusion, conclusions, decision, decisions, outcome, resolution, beschluss, ergebnis, fazit, décision
