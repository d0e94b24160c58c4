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
# These open a gloss, in a glossary or a list.
gloss: A, An, Our, Ein, Eine, Unser, Unsere, Provides, Manages, Handles, Stores, Runs, Used to, Used for
# Under these headings, a document says what X is.
questions: >-
  what is x, what is a x, what is an x, what is the x, what are x, who is x, who are x, who are the x,
  about x, about the x, x explained, was ist x, was ist ein x, was ist eine x, was sind x, über x
# A heading that adds only these to a name says nothing of it.
routine: >-
  action, background, changes, client, discussion, items, overview, status, team, update, updates, gmbh, neue,
  neuer, stand
# Under these headings, sentences are specimens and state nothing.
specimens: >-
  bad, do, don't, don’t, example, examples, good, incorrect, correct, no, yes, wrong, right, template,
  beispiel, beispiele, vorlage
# These are true only of a day, which an undated document does not give.
moments: >-
  alpha, at the moment, beta, currently, next quarter, recently, right now, soon, today, yet, aktuell,
  bald, derzeit, heute, momentan
# With these, people begin to say who they are.
introductions: I am, I'm, I’m, Ich bin
# After a name, these say what it does.
describing: >-
  powers, serves as, provides, allows, enables, lets, implements, defines, introduces, manages, is used to, is used for,
  is responsible for, owns, consists of, is based on, aims to, ermöglicht, dient, bietet, basiert auf, permet
# After a name, these say what it is for.
purposes: >-
  is for, is used for, is designed to, is meant to, is intended to, was designed to, was written to, was written with, dient zum,
  dient zur
# After a name, these say how it works or what it has.
workings: >-
  depends on, handles, includes, is based on, is built on, is compatible, is maintained, is owned, is part of,
  offers, provides, requires, runs, stores, supports, uses, works with, basiert, bietet, braucht, läuft,
  nutzt, stellt, unterstützt
# With one of these, a sentence argues a point and does not describe a thing.
reservations: but, existing, means, not, than, unfortunately, aber, nicht, mais, pas
# A decision, or a change of state.
changes: >-
  accepted, activated, adopted, agreed, announce, announced, approved, blocked, cancelled, canceled,
  completed, concluded, consensus to, decided, decision, deferred to, delayed, deprecated, discontinued,
  dropped, elected, fixed, graduated, joined, launched, merged, moved to, no longer, postponed, rejected,
  released, removed, renamed, replaced, resolved, retired, scheduled, shipped, signed, slips, superseded,
  verified, went live, phased out, ported to, split, sponsored, gesponsert, gesponsort, withdrawn, abgelehnt, abgeschaltet, abgeschlossen, angenommen, beschlossen,
  entschieden, erledigt, ersetzt, gegründet, gewählt, übernimmt, umgestellt, veröffentlicht, verschoben,
  approuvé, décidé, rejeté, aprobado, decidido
# What a person leads, holds or has made.
deeds: >-
  appointed, authored, born, built, chaired, chairs, championed, co-founded, created, designed,
  developed, founded, heads, implemented, in charge of, introduced, leading, leads, led, maintained,
  maintains, manages, organised, organising, organized, organizing, owns, promoted, proposed,
  published, responsible for, runs, studied, took over, working on, works on, wrote, aufgebaut,
  aufgesetzt, betreibt, betreut, eingerichtet, entwickelt, erstellt, gebaut, geschrieben, kümmert sich,
  leitet, organisiert, verantwortlich, vorgestellt, zuständig
# After a name, these report speech.
sayings: >-
  added, adds, argued, cautioned, clarified, encouraged, opposed, raised, stressed, agreed, agrees, asked, asks, confirmed, confirms, explained, highlighted, mentioned,
  noted, notes, recommended, reported, said, says, shared, stated, suggested, suggests, thinks, berichtet,
  erklärt, fragt, meint, merkt, sagt
# One of these makes a list's item a sentence, though it has no full stop.
verbs: >-
  is, are, was, were, went, should, may, would, did, has, have, had, will, can, must, does, ist, sind, war, wird, werden, wurde, wurden,
  hat, haben, kann, soll, sollen, will, muss, gibt, möchte, est, sont, es, son
# A guess, a wish, or a speaker's filler.
hedges: >-
  could, guess, may, possibly, likely, almost, hoping, sollten, müsste, würde, hope, if, kind of, like, maybe, might, perhaps, probably, seem, seems, should, sort of,
  suppose, think, try, trying, tried, whether, wonder, would, eventuell, evtl, falls, könnte, sollte,
  vielleicht, wenn, ob, peut-être, quizás
personal: i, me, my, you, your, ich, mir, mich, du, dir, je, tu, vous, yo
# A sentence with one of these is a passing remark.
casual: >-
  anyway, unfortunately, apparently, definitely, for sure, gonna, just, no less, pretty, quite, really, yes, etc, vmtl, wunderbar,
  actually, annoying, awesome, basically, cool, crap, fwiw, great, hopefully, imho, imo, nice, stuff, bock, da, dazu,
  eh, eigentlich, erstmal, gerne, grad, irgendwann, mal, ne, nochmal, toll, tolle, vorbei, wohl
# These point to something that a quotation leaves behind.
pointing: >-
  above, aforementioned, again, as well, attached, below, either, following, former, here, however,
  instead, latter, other one, others, same, such, the idea, the ideas, the issue, the problem, the proposal, the topic, the question, therefore, these, this, those, though, too, auch, dabei,
  dafür, damit, dann, daran, darauf, darüber, das zu, davon, dies, diese, diesem, diesen, dieser, dieses,
  dort, dran, drauf, drum, folgende, folgenden, hier, hieraus, hierzu, jedoch, solche, stattdessen
# In these, such a word or a "you" points to nothing.
idioms: such as, instead of, as well as, allows you, enables you, gives you, helps you, lets you
# These need a noun before them, and the second list stands for something other than the subject.
pronouns: he, her, his, him, it, its, she, their, them, they, er, es, ihn, ihm, sie
objects: it, them, their, him, es, ihn, sie
# A sentence with one of these is talk, or directions to the reader.
chatter: >-
  cheers, click, hello, hey, hi, ok, okay, please, regards, see, sorry, thank, thanks, uh, umm, yeah, you know,
  siehe, bitte, danke, hallo, bonjour, merci, gracias, hola
# A sentence that opens with one of these gives an order, or reports a check.
orders: >-
  configure, disable, enable, keep, verify, write, access, add, allow, avoid, ensure, fix, improve, include, need, note, provide, refer, support, update, build, change, check, closing, confirmed, create, delete, download, find, fork, go, install, look, make,
  open, remove, run, select, set, start, still, tested, try, use, verified, can, cannot, klicke, öffne, wähle
# A sentence that opens with one of these leans on the one before.
leaning: >-
  after, afterwards, alternatively, although, as, eventually, finally, just, later, meanwhile, now, once, since,
  similarly, what, when, while, aufgrund, danach, außerdem, zudem, zurück, additionally, another, apart, basically, below, first, great, obviously, on that note, well,
  in other words, weiterhin, at, no, yes, e g, furthermore, zunächst, hence, secondly, though,
  also, and, because, but, for example, he, here, however, it, its, or, otherwise, she, so, that,
  then, these, they, this, those, thus, which, aber, also, da, dabei, daher, damit, dann, dazu, dies, diese,
  dieser, er, es, oder, sie, und
# Headings under which a document says what it is about, and under which a discussion ends.
summaries: >-
  abstract, summary, overview, mission, introduction, zusammenfassung, überblick, einleitung, résumé,
  resumen
conclusions: >-
  conclusion, conclusions, decision, decisions, outcome, resolution, beschluss, ergebnis, fazit, décision
