"""Chooses an entity's type from the roles that its names play."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpusmap_pipeline.extraction.spans import Cue, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import words_of
from corpusmap_pipeline.resolution.catalog.types import EntityType, Sign, TypeCue
from corpusmap_pipeline.resolution.entities import Entity
from corpusmap_pipeline.resolution.profile import Name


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
    usual: float = 0.15  # of a name's documents
    shape: float = 0.5  # for one document, and as much again for each eight more


TUNING = Tuning()
# "The Quillon team" belongs to Quillon, and does not say what it is. "The Sales team" does.
BELONGINGS = {"api", "backend", "cluster", "dashboard", "government", "manager", "sdk"}
OCCASIONS = {"release", "upgrade"}
BELONGINGS |= {"team", *OCCASIONS}
Vote = tuple[TypeCue, float]


class Typer:
    def __init__(self, types: Sequence[EntityType]) -> None:
        self.by_cue = {cue: each.name for each in types for cue in each.implied_cues()}
        self.by_cue |= {cue: each.name for each in types for cue in each.own_cues()}
        self.by_cue |= {TypeCue(Sign.LABEL, each.name): each.name for each in types}

    def choose(self, entity: Entity, kind: str | None = None) -> str | None:
        """The type with the most evidence from all its names. `kind` is what a directory says."""
        kind = kind or (entity.row.kind if entity.row else "person" if entity.is_person else "")
        if known := self.by_cue.get(TypeCue(Sign.KIND, kind)):
            return known
        # The more documents a name has, the more stray cues it takes to outweigh its shape.
        by_shape = TUNING.shape * (1 + min(sum(name.docs for name in entity.names), 400) / 8)
        evidence = [vote for name in entity.names for vote in _votes(name)]
        votes: defaultdict[str, float] = defaultdict(float)
        for cue, weight in (*evidence, (_shape(entity.names[0]), by_shape)):
            if found := self.by_cue.get(cue):
                votes[found] += weight
        return min(votes, key=lambda each: (-votes[each], each), default=None)


def _votes(name: Name) -> Iterator[Vote]:
    if name.form is Form.NUMBERED:
        family = name.key.partition("-")[0]
        known = gazetteer.well_known().get(family)
        yield TypeCue(Sign.FAMILY, family), TUNING.certain
        yield (TypeCue(Sign.KIND, known.type) if known else _form(name.form)), TUNING.own_word
        return
    if known := gazetteer.well_known().get(name.key):
        yield TypeCue(Sign.KIND, known.type), TUNING.certain
    yield from ((cue, TUNING.own_word) for cue in own_cues(name))
    commonest = max((n for cue, n in name.cues.items() if _may_say_kind(cue)), default=0)
    for cue, count in name.cues.items():
        if cue.kind is CueKind.LABEL:
            yield TypeCue(Sign.LABEL, cue.word), TUNING.label * count
        elif cue.kind is CueKind.FIELD and lexicon.fields().get(cue.word) != "person":
            yield TypeCue(Sign.FIELD, cue.word), TUNING.field * count
        elif cue.kind is CueKind.DEFINED_AS:
            yield TypeCue(Sign.HEAD, _head_of(cue.word)), TUNING.defined_as * count
            yield TypeCue(Sign.JOB, cue.word), TUNING.defined_as * count
        elif cue == Cue(CueKind.HEAD, "city"):  # any name may also be some town's
            yield TypeCue(Sign.HEAD, cue.word), TUNING.head * count * 0.9
        elif cue.kind is CueKind.HEAD and not _is_stray(count, commonest):
            # What a name is seldom without is no mere belonging: "the Heron upgrade".
            is_usual = cue.word in OCCASIONS and count >= max(3, TUNING.usual * name.docs)
            if cue.word not in BELONGINGS or is_usual or _is_plain(name):
                yield TypeCue(Sign.HEAD, cue.word), TUNING.head * count


def _is_stray(count: int, commonest: int) -> bool:
    """Beside many of "the Heron tree", a few of "the Heron server" do not make Heron a server."""
    return commonest >= TUNING.settled and 2 * count < commonest


def _may_say_kind(cue: Cue) -> bool:
    is_noun = cue.word not in lexicon.FUNCTION_WORDS
    return cue.kind is CueKind.HEAD and is_noun and cue.word not in BELONGINGS


def _head_of(noun: str) -> str:
    """A "microframework" is a framework."""
    endings = (noun[at:] for at in range(len(noun) - 6))
    return next((ending for ending in endings if ending in lexicon.heads()), noun)


def own_cues(name: Name) -> Iterator[TypeCue]:
    """What a name says of itself: "Heron Gateway", "Bank of Ghana", "WG Storage", "Acme Ltd"."""
    words = name.name.lower().partition(" of ")[0].replace("-", " ").replace(".", "").split()
    if "_" in name.name or len(words) < 2 - (" of " in name.name):
        return
    yield TypeCue(Sign.FIRST, words[0])
    if words[-1] in lexicon.LEGAL_SUFFIXES and name.form is Form.WORDS:
        yield TypeCue(Sign.KIND, "organisation")
    else:
        yield TypeCue(Sign.HEAD, words[0] if words[0] in ("team", "lake") else words[-1])


def _shape(name: Name) -> TypeCue:
    words, parts = words_of(name.name), name.name.split()
    is_plain = _is_plain(name)
    if keys.VERSION.search(name.name):
        return _form("version")
    if parts[1:]:
        if parts[-1].lower() in lexicon.tails():
            return TypeCue(Sign.TAIL, parts[-1].lower())
        return _form("phrase" if is_plain else "brand")
    if name.form is Form.SYMBOL:
        is_code = is_plain or "_" in name.name or 3 * name.by_kind[CueKind.CODE] > name.docs
        is_camel = keys.is_camel_case(name.name) and (name.name[0].islower() or len(words) > 2)
        return _form(Form.SYMBOL if is_code or is_camel else "brand")
    return _form(Form.ACRONYM if name.form is Form.ACRONYM else "phrase" if is_plain else "word")


def _is_plain(name: Name) -> bool:
    return all(map(dictionary.is_everyday, words_of(name.name)))


def _form(word: str) -> TypeCue:
    return TypeCue(Sign.FORM, word)
