# The words by which records state a relation. Entries of a list are separated by commas.

# Names of fields, labels and table columns, in lower case and in the singular.
fields:
  author: author, creator, created by, written by, autor, verfasser, auteur
  assignee: assignee, assigned, assigned to, bearbeiter
  approver: approver, approved by, signed off by
  owner: >-
    owner, owned by, dri, responsible, accountable, verantwortlich, verantwortlicher, zuständig,
    responsable
  presenter: presenter, presented by, presenting, referent
  contact: contact, point of contact, ansprechpartner, ansprechperson
  moderator: moderator, moderation, moderated by, versammlungsleitung
  note taker: notes, note taker, notetaker, scribe, protokoll, protokollant, protokollführung
  reviewer: reviewer, reviewed by
  member of: team, department, group, squad, abteilung
  works for: company, employer, organisation, organization, org, affiliation, firma, société
  reports to: reports to, reporting to, manager, line manager, supervisor, vorgesetzter
  role: role, title, job title, job, position, rolle, funktion
  part of: part of, parent, epic, epic link, is included by
  replaces: replaces, supersedes, obsoletes, ersetzt
  duplicates: duplicates, duplicate of
  blocks: blocks
  fixes: fixes, closes, resolves
# The same, where the field's value is the relation's subject.
inverse_fields:
  part of: subtask, includes
  replaces: replaced by, superseded by, obsoleted by
  duplicates: is duplicated by, duplicated by
  blocks: is blocked by, blocked by
  fixes: is fixed by, fixed by
# Fields whose value is a state, and is kept as it is written.
states: status, state, stage, resolution, phase, maturity, zustand, statut, estado
# Labels that hold people without giving them a part in anything.
not_parts: from, to, cc, bcc, sender, user, note, attendee, participant, watcher, host, member, speaker
# Headings over the members of the document's subject.
members: members, team members, team, our team, the team, leadership, mitglieder, membres, miembros

# What stands between two names, as in "A replaces B".
phrases:
  works for: works for, works at, is employed by, arbeitet bei, arbeitet für, travaille chez
  member of: is a member of, ist mitglied von, ist mitglied im, est membre de
  reports to: reports to, reports directly to, berichtet an
  part of: is part of, is a part of, is now part of, is a component of, ist teil von, fait partie de
  replaces: >-
    replaces, replaced, has replaced, supersedes, is the successor to, is the successor of,
    is a replacement for, is the replacement for, ersetzt, remplace
  duplicates: duplicates, is a duplicate of, duplicate of, dupe of
  blocks: blocks, is blocking, blockiert
  fixes: fixes, resolves, closes, behebt
  owner: is owned by, is maintained by, is led by, is managed by, is run by
  author: was written by, was created by, was authored by, authored by, proposed by
  presenter: presented by, was presented by
inverse_phrases:
  replaces: >-
    is replaced by, was replaced by, has been replaced by, is superseded by, was superseded by,
    has been superseded by, is deprecated in favor of, is deprecated in favour of
  blocks: is blocked by, is blocked on, blocked by, blocked on
  fixes: is fixed by, was fixed by, fixed by
  owner: owns, leads, maintains, is leading, leitet, betreut
  presenter: presented
# What may stand before the subject of such a sentence, after its start.
openers: the, this, this is, this is a, this ticket is a, this issue is a, also, now, der, die, das
# Words that make a sentence no plain statement.
doubts: if, whether, unless, maybe, perhaps, suppose, assume, example, e.g, wenn, falls, ob, vielleicht

# The last word of a job's title. The jobs of names/data/kinds.yaml count too.
jobs: >-
  accountant, administrator, adviser, advisor, advocate, analyst, assistant, associate, attorney, ceo,
  cfo, chair, chairman, chairwoman, cio, ciso, co-founder, cofounder, controller, coo, coordinator,
  counsel, cto, executive, generalist, head, intern, lead, leader, lobbyist, maintainer, officer,
  paralegal, president, recruiter, representative, secretary, specialist, supervisor, technician,
  trader, treasurer, vp, entwickler, entwicklerin, geschäftsführer, geschäftsführerin, kassenwart,
  leiter, leiterin, schatzmeister, vorsitzende, vorsitzender, vorstand, directeur, directrice
# Between a person and their job, and between the job and where they hold it.
job_verbs: is, as, is now, ist, als, est
job_articles: a, an, the, our, unser, unsere, der, die, le, la, notre
job_places: of, for, at, bei, von, des, chez
