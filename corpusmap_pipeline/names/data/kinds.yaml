# Kinds of thing that many corpora have. A catalog takes one only where the corpus bears it out.
#   heads:  nouns that say what a name is ("X is a HEAD", "the X HEAD", "X Head", "Head of X")
#   tails:  words that do so only at the end of a name
#   jobs:   nouns that do so only in a definition
#   fields: words in the names of metadata fields that hold it
#   forms:  shapes of name that are of this kind when nothing says otherwise
person:
  definition: An individual human being, or an account that stands for one.
  identity: The same id or address, or the same full name where nobody else bears it.
  jobs: architect artist author consultant designer developer director economist employee engineer founder journalist lawyer manager person politician professor researcher scientist writer
  fields: approver assigned assignee attendee author bcc cc chair champion collaborator contact creator delegate editor facilitator from host lead maintainer manager member moderator moderation note notetaker organiser organizer owner participant presenter protokoll protokollant reporter requester reviewer scribe sender speaker sponsor submitter to user watcher
  forms: address handle
organisation:
  definition: A company, institution or other body.
  identity: The same name, legal suffix apart, or a stated rename.
  heads: academy agency airlines airways alliance army association authority bank bureau church club college commission committee company congress consortium corporation council court customer department federation firm foundation government holdings hospital industries institute labs ministry navy organisation organization parliament partners party school senate society startup technologies union university vendor
  tails: ai analytics brothers capital consulting energy financial foods global group health healthcare insurance logistics media motors networks pharma software solutions studios systems tech ventures
  jobs: manufacturer publisher retailer supplier
  fields: account client company competitor customer employer org organisation organization partner supplier vendor
team:
  definition: A standing group within an organisation.
  identity: The same name, or a stated rename.
  heads: guild squad team
  fields: department squad team
project:
  definition: A named effort with a goal.
  identity: The same name, a code name, or a stated rename.
  heads: initiative program programme project
  fields: epic initiative project
product:
  definition: Something built for others to use.
  identity: The same name, a code name, or a stated rename. A predecessor is another product.
  heads: app application assistant platform product suite
  jobs: solution
  fields: product
component:
  definition: A named part of a system.
  identity: The same name, or a stated rename.
  heads: api backend cluster component connector console controller daemon dashboard database driver engine gateway module operator pipeline plugin proxy scheduler sdk server service
  fields: component service
software:
  definition: A program, library or tool.
  identity: The same name, or a stated rename.
  heads: compiler framework interpreter library toolkit
  jobs: software tool
technology:
  definition: A widely known language, system or hosted service, or a technique.
  identity: The same name.
  jobs: language
standard:
  definition: A published format, protocol, licence or rule.
  identity: The same name and number.
  heads: act directive licence license protocol regulation standard treaty
proposal:
  definition: A change that someone puts forward for a decision.
  identity: The same number or title.
  jobs: proposal
ticket:
  definition: A numbered item in a tracker.
  identity: The same prefix and number.
  heads: ticket
  forms: numbered
release:
  definition: A numbered or named version of a product.
  identity: The same name and number. The next version is another release.
  heads: fork release upgrade
  fields: milestone release version
  forms: version
place:
  definition: A country, region, settlement or landmark.
  identity: The same name, or a well-known other name.
  heads: airport avenue bay city country county district empire island islands kingdom lake mountain mountains ocean park province region republic river road sea square states street town valley village
  jobs: capital municipality
  fields: city country location region
event:
  definition: Something that happened or recurs at a set time.
  identity: The same name and edition.
  heads: award awards conference election festival prize summit
work:
  definition: A film, book, record or other published work.
  identity: The same title and maker.
  heads: album film magazine movie newspaper novel song
  jobs: book game series
identifier:
  definition: A name from code or configuration, such as a class, function, field, flag or metric.
  identity: The same letters, whatever the case and separators.
  jobs: class function type
  forms: symbol
term:
  definition: An abbreviation or fixed phrase for a particular mechanism, document or process.
  identity: The same words, or the expansion that the corpus gives.
  forms: acronym phrase
thing:
  definition: Something with a name, whose kind the documents do not show.
  identity: The same name, or a stated rename.
  forms: brand word
