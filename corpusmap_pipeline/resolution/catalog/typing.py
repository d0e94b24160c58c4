"""Chooses an entity's type from the roles that its names play."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from corpusmap_pipeline.extraction.spans import Cue, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate, words_of
from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.resolution.catalog.contexts import Shown
from corpusmap_pipeline.resolution.catalog.descriptors import Pattern
from corpusmap_pipeline.resolution.catalog.types import EntityType, Sign, TypeCue
from corpusmap_pipeline.resolution.entities import Entity


@dataclass(frozen=True)
class Tuning:
    """What each kind of evidence is worth. The first four are for one document."""

    field: float = 4
    label: float = 3
    defined_as: float = 3
    head: float = 1
    own_word: float = 30
    certain: float = 100_000
    settled: int = 5  # documents that agree on a head
    shape: float = 0.5  # for one document, and as much again for each eight more
    # These are as multiples of what the shape is worth, and for one sentence each.
    definition: float = 1.2
    example: float = 0.6
    compound: float = 0.4
    weak_compounds: float = 0.012  # of its sentences, where the noun may name a belonging
    folder: float = 2
    staff: float = 0.6
    # The shares of a name's sentences from which the words beside it show a kind.
    neighbours: float = 0.03
    neighbours_of_plain_words: float = 0.13
    peers: int = 3  # lists that name it with things of one type, which must be two or more
    peers_share: float = 0.6
    years: int = 3  # after the name of an event


TUNING = Tuning()
# "The Quillon team" belongs to Quillon, and does not say what it is. "The Sales team" does.
BELONGINGS = {"api", "backend", "cluster", "dashboard", "government", "manager", "sdk"}
OCCASIONS = {"release", "upgrade"}
BELONGINGS |= {"team", *OCCASIONS}
# Things of many kinds have one of these.
WEAK_NOUNS = {"fork", "interface", "spec", "specification", "tree", "upgrade"}
_TRACKER_KEY = re.compile(r"#|^[^\W\d]+\d?[^\W\d]*(?:-\d+)+$")
_IN_CODE = re.compile(r"_|^[a-z]+\.[a-zA-Z]{4}|^I[A-Z][a-z]")
UNKNOWN = "thing"  # the type of a name of which nothing is known
VAGUE = (UNKNOWN, "term", "identifier")  # these come from the shape of a name
Vote = tuple[TypeCue, float]


class Typer:
    def __init__(self, types: Sequence[EntityType]) -> None:
        self.own = {cue: each.name for each in types for cue in each.own_cues()}
        self.by_cue = {cue: each.name for each in types for cue in each.implied_cues()} | self.own
        self.by_cue |= {TypeCue(Sign.LABEL, each.name): each.name for each in types}

    def choose(self, entity: Entity, shown: Shown, kind: str | None = None) -> str | None:
        """The type with the most evidence from all its names. `kind` is what a directory says."""
        kind = kind or (entity.row.kind if entity.row else "person" if entity.is_person else "")
        if known := self.by_cue.get(_kind(kind)):
            return known
        main = entity.names[0]
        if main.form is Form.NUMBERED and not entity.names[1:]:
            # Most entities are of this sort, and nothing can outvote what their number shows.
            for cue, _ in _votes(main, 1):
                if known := self.by_cue.get(cue):
                    return known
        # The more documents a name has, the more stray cues it takes to outweigh its shape.
        unit = TUNING.shape * (1 + min(sum(name.docs for name in entity.names), 400) / 8)
        guesses = (*map(_kind, _by_company(main, shown)), _shape(main))
        evidence = [
            *(vote for name in entity.names for vote in _votes(name, max(unit, 10) / 10)),
            *((self._cue(noun), unit * weight) for noun, weight in nouns(main, shown).items()),
            (_kind("organisation"), unit * TUNING.staff * min(shown.staff, 20)),
            (next(filter(self.by_cue.__contains__, guesses), guesses[-1]), unit),
        ]
        votes: defaultdict[str, float] = defaultdict(float)
        for cue, weight in evidence:
            if weight and (found := self.by_cue.get(cue)):
                votes[found] += weight
        return min(votes, key=lambda each: (-round(votes[each], 6), each), default=None)

    def _cue(self, noun: str) -> TypeCue:
        """A noun shows the corpus's own type of that name, or else a usual kind."""
        head = TypeCue(Sign.HEAD, noun)
        return head if head in self.own else _kind(descriptors.kinds()[noun])


def by_peers(shown: Shown, types: Mapping[str, str | None]) -> str | None:
    """Things that are listed together are of one kind. `types` has the surer ones, by anchor."""
    votes: Counter[str] = Counter()
    for peer, count in shown.peers.items():
        if kind := types.get(peer):
            votes[kind] += min(count, TUNING.peers - 1)
    best = min(votes, key=lambda each: (-votes[each], each), default="")
    return best if votes[best] >= max(TUNING.peers, TUNING.peers_share * votes.total()) else None


def nouns(name: Candidate, shown: Shown) -> dict[str, float]:
    """How strongly descriptors and folders call a thing by each noun."""
    weights: defaultdict[str, float] = defaultdict(float)
    is_short = 2 * sum(map(str.isupper, name.name)) > len(name.name)
    is_classified = any(noun not in WEAK_NOUNS for _, noun in shown.nouns)
    for (pattern, noun), count in sorted(shown.nouns.items()):
        kind = descriptors.kinds()[noun]
        if name.form is Form.SYMBOL and noun in ("interface", "event"):
            continue  # in code, these are kinds of identifier
        if pattern is not Pattern.COMPOUND:
            is_definition = pattern is Pattern.DEFINITION
            weights[noun] += count * (TUNING.definition if is_definition else TUNING.example)
        elif is_short:
            weights[noun] += count * TUNING.compound * (kind == "standard")  # not "the FTP client"
        elif noun not in WEAK_NOUNS:
            weights[noun] += count * TUNING.compound
        elif not is_classified and count >= TUNING.weak_compounds * shown.sentences:
            weights[noun] += count * TUNING.compound * (1 if kind == "release" else 0.5)
    for noun in shown.folders:
        if descriptors.kinds()[noun] != "team" or _is_plain(name):
            weights[noun] += TUNING.folder
    return weights


def _by_company(name: Candidate, shown: Shown) -> Iterator[str]:
    """The kinds that the words beside a name suggest, the likeliest first."""
    if shown.years >= TUNING.years:
        yield "event"
    if name.form in (Form.ACRONYM, Form.SYMBOL) and _shape(name).word != "brand":
        return
    share = TUNING.neighbours_of_plain_words if _is_plain(name) else TUNING.neighbours
    counts = shown.neighbours.copy()
    # A device has versions too, so those show software only with some other sign of it.
    if counts["software"] + bool(name.by_kind[CueKind.CODE]) + name.name.islower() > 1:
        counts["software"] += counts.pop("product", 0)
    if not _is_plain(name):
        del counts["team"]
    for kind, count in sorted(counts.items(), key=lambda each: (-each[1], each[0])):
        # "At" and "during" stand before all sorts of things.
        is_loose = kind not in ("software", "product")
        if count >= max(2 + is_loose, share * shown.sentences * (1 + 2 * is_loose)):
            yield kind


def _votes(name: Candidate, scale: float) -> Iterator[Vote]:
    if name.form is Form.NUMBERED:
        family = name.key.partition("-")[0]
        known = gazetteer.well_known().get(family)
        yield TypeCue(Sign.FAMILY, family), TUNING.certain
        # A tracker writes "OPS-88". "VPN 5" and "Devnet 3" are something else.
        is_key = _TRACKER_KEY.search(name.name) or name.subject
        shape = _form(name.form if is_key else "brand")
        yield (_kind(known.type) if known else shape), TUNING.own_word
        return
    if known := gazetteer.well_known().get(name.key):
        yield TypeCue(Sign.KIND, known.type), TUNING.certain
    yield from ((cue, TUNING.own_word * scale) for cue in own_cues(name))
    last = name.name.lower().rpartition(" ")[2]
    if last in descriptors.naming_nouns():
        yield _kind(descriptors.kinds()[last]), TUNING.own_word * scale
    commonest = max((n for cue, n in name.cues.items() if _may_say_kind(cue)), default=0)
    for cue, count in name.cues.items():
        if cue.kind is CueKind.LABEL:
            yield TypeCue(Sign.LABEL, cue.word), TUNING.label * count
        elif cue.kind is CueKind.FIELD and lexicon.fields().get(cue.word) != "person":
            yield TypeCue(Sign.FIELD, cue.word), TUNING.field * count
        elif cue.kind is CueKind.DEFINED_AS:
            yield (
                TypeCue(Sign.HEAD, descriptors.noun_of(cue.word) or cue.word),
                TUNING.defined_as * count,
            )
            yield TypeCue(Sign.JOB, cue.word), TUNING.defined_as * count
        elif cue == Cue(CueKind.HEAD, "city"):  # any name may also be some town's
            yield TypeCue(Sign.HEAD, cue.word), TUNING.head * count * 0.9
        elif (
            cue.kind is CueKind.HEAD
            and not _is_stray(count, commonest)
            and (cue.word not in BELONGINGS or _is_plain(name))
        ):
            yield TypeCue(Sign.HEAD, cue.word), TUNING.head * count


def _is_stray(count: int, commonest: int) -> bool:
    """Beside many of "the Heron tree", a few of "the Heron server" do not make Heron a server."""
    return commonest >= TUNING.settled and 2 * count < commonest


def _may_say_kind(cue: Cue) -> bool:
    is_noun = cue.word not in lexicon.FUNCTION_WORDS
    return cue.kind is CueKind.HEAD and is_noun and cue.word not in BELONGINGS


def own_cues(name: Candidate) -> Iterator[TypeCue]:
    """What a name says of itself: "Heron Gateway", "Bank of Ghana", "WG Storage", "Acme Ltd"."""
    words = name.name.lower().partition(" of ")[0].replace("-", " ").replace(".", "").split()
    if len(words) < 2 - (" of " in name.name):
        return
    yield TypeCue(Sign.FIRST, words[0])
    if words[-1] in lexicon.LEGAL_SUFFIXES:
        yield TypeCue(Sign.KIND, "organisation")
    else:
        yield TypeCue(Sign.HEAD, words[0] if words[0] == "team" else words[-1])


def _shape(name: Candidate) -> TypeCue:
    words, parts = words_of(name.name), name.name.split()
    is_plain = _is_plain(name)
    if keys.VERSION.search(name.name):
        return _form("version")
    if parts[1:]:
        if parts[-1].lower() in lexicon.tails() and not is_plain:
            return TypeCue(Sign.TAIL, parts[-1].lower())
        return _form("phrase" if is_plain else "brand")
    if name.form is Form.SYMBOL:
        is_code = (
            is_plain or _IN_CODE.search(name.name) or 3 * name.by_kind[CueKind.CODE] > name.docs
        )
        is_camel = keys.is_camel_case(name.name) and (name.name[:2].islower() or len(words) > 2)
        return _form(Form.SYMBOL if is_code or is_camel else "brand")
    if 3 * name.by_kind[CueKind.CODE] > name.docs:
        return _form(Form.SYMBOL)
    return _form(Form.ACRONYM if name.form is Form.ACRONYM else "word")


def _is_plain(name: Candidate) -> bool:
    return all(map(dictionary.is_everyday, words_of(name.name)))


def _kind(name: str) -> TypeCue:
    return TypeCue(Sign.KIND, name)


def _form(word: str) -> TypeCue:
    return TypeCue(Sign.FORM, word)
