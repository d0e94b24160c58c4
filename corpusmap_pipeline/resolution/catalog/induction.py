"""Finds the types that a corpus bears out: the usual kinds that it has, and kinds of its own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from corpusmap_pipeline.extraction.spans import Cue, CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.catalog import contexts, descriptors, typing
from corpusmap_pipeline.resolution.catalog.contexts import Shown
from corpusmap_pipeline.resolution.catalog.types import EntityType, Sign, TypeCue, usual
from corpusmap_pipeline.resolution.catalog.typing import BELONGINGS, Typer
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.entities import Entity


@dataclass(frozen=True)
class Tuning:
    names_for_a_new_type: int = 5
    most_new_types: int = 8
    share_with_a_head: float = 0.04  # of a name's documents, for the head to be no accident
    share_counted: float = 0.01  # of a word's uses that follow "a", for it to be a noun
    examples: int = 5


TUNING = Tuning()
NOTHING = Shown()
_DEFINITIONS = {
    Sign.FAMILY: ('An item of the numbered series "{}".', "The same number."),
    Sign.FIRST: ('A thing whose name starts with "{}".', "The same name."),
    Sign.HEAD: ('A thing that the documents call "the ... {}".', "The same name."),
}


def assign_types(
    corpus: Corpus, entities: list[Entity], catalog: list[EntityType], may_add: bool
) -> list[EntityType]:
    """Give each entity its type, and return the types in use."""
    taken = {each.name for each in catalog} | {c.word for each in catalog for c in each.own_cues()}
    shown = contexts.shown(corpus, [entity for entity in entities if _may_be_described(entity)])
    proposed = []
    if may_add:
        proposed = [*map(usual, lexicon.kinds()), *_new_types(corpus, entities, shown)]
    added = [each for each in proposed if each.name not in taken]
    typer = Typer([*added, *catalog])
    kinds = {keys.key(name): kind for row in corpus.rows for name, kind in row.parents}
    members = defaultdict(list)
    for entity in entities:
        listed = next(filter(None, map(kinds.get, entity.keys)), None)
        entity.type = typer.choose(entity, shown.get(entity.anchor, NOTHING), listed)
    unsure = (*typing.VAGUE, "place")  # all sorts of things are named after places
    sure = {each.anchor: each.type for each in entities if each.type not in unsure}
    for entity in entities:
        if entity.type == typing.UNKNOWN:
            entity.type = typing.by_peers(shown.get(entity.anchor, NOTHING), sure) or entity.type
        members[entity.type].append((-entity.names[0].docs, entity.name))
    if not may_add:
        return catalog
    for each in *catalog, *added:
        each.examples = [name for _, name in sorted(members[each.name])[: TUNING.examples]]
    return [each for each in (*catalog, *added) if each.examples]


def _may_be_described(entity: Entity) -> bool:
    return not (entity.is_person or entity.row or entity.names[0].form is Form.NUMBERED)


def _new_types(corpus: Corpus, entities: list[Entity], shown: dict[str, Shown]) -> list[EntityType]:
    names: defaultdict[TypeCue, set[str]] = defaultdict(set)
    for entity in entities:
        for name in () if entity.is_person else entity.names:
            for cue in _proposals(name):
                names[cue].add(entity.anchor)
        if entity.anchor in shown and (noun := _usual_noun(entity, shown[entity.anchor])):
            names[TypeCue(Sign.HEAD, noun)].add(entity.anchor)
    common = [cue for cue in names if len(names[cue]) >= TUNING.names_for_a_new_type]
    uses = corpus.usage.of(cue.word for cue in common)
    nouns = {word for word, use in uses.items() if use.counted >= TUNING.share_counted * use.times}
    nouns |= descriptors.naming_nouns()
    taken = {*lexicon.kinds(), *lexicon.heads(), *lexicon.NOT_TYPES}
    types: dict[str, EntityType] = {}
    for cue in sorted(common, key=lambda cue: (-len(names[cue]), cue)):
        if cue.word not in taken and (cue.sign is not Sign.HEAD or cue.word in nouns):
            definition, identity = _DEFINITIONS[cue.sign]
            new = EntityType(cue.word, definition.format(cue.word), identity)
            new.cues = [str(TypeCue(Sign.FIELD, cue.word))]
            types.setdefault(cue.word, new).cues.append(str(cue))
    return list(types.values())[: TUNING.most_new_types]


def _usual_noun(entity: Entity, shown: Shown) -> str | None:
    """The noun that descriptors give it most often, if that can classify a name."""
    weights = typing.nouns(entity.names[0], shown)
    noun = max(filter(weights.get, weights), key=weights.__getitem__, default=None)
    return noun if noun in descriptors.naming_nouns() - typing.WEAK_NOUNS else None


def _proposals(name: Candidate) -> Iterator[TypeCue]:
    first = name.name.replace("-", " ").split()[0].lower()
    if name.form is Form.NUMBERED:
        # A series of documents is written "RFC 2119", or has a field for its number.
        is_series = " " in name.name or name.by_kind[CueKind.OWN_NUMBER]
        if is_series and first not in gazetteer.well_known():
            yield TypeCue(Sign.FAMILY, first)
        return
    if first != name.name.lower() and Cue(CueKind.FIELD, first) in name.cues:
        yield TypeCue(Sign.FIRST, first)  # "wg-storage" is what the field "wg" holds
    for cue, count in name.cues.items():
        is_known = cue.word in BELONGINGS or cue.word in descriptors.kinds()
        if count < TUNING.share_with_a_head * name.docs or is_known:
            continue
        if cue.kind in (CueKind.HEAD, CueKind.DEFINED_AS) and _is_singular(cue.word):
            yield TypeCue(Sign.HEAD, cue.word)


def _is_singular(word: str) -> bool:
    return word not in lexicon.FUNCTION_WORDS and dictionary.lemma(word) == word
