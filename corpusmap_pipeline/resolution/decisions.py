"""Sets a resolution down as the tables `registry` and `names`."""

from collections.abc import Iterator

import msgspec
import polars as pl

from corpusmap_pipeline.names import dictionary, keys
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Decision, Reason
from corpusmap_pipeline.resolution.candidates import Candidate, words_of
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.entities import Entity
from corpusmap_pipeline.resolution.state import Resolution
from corpusmap_pipeline.resolution.usage import Usage
from corpusmap_pipeline.storage.tables import NAMES, REGISTRY

KEYNESS = 1.7  # a word that is fifty times as common here as in the language means our thing
MOSTLY_INSIDE = 5  # times as many documents have it within code, addresses or other names
USES_TO_TELL = 10
DOCUMENTS_OF_A_PHRASE = 3  # that show ordinary words to be a name, for lower case to be it too
SHARE_OF_A_SPELLING = 0.1
_UNRESOLVED = Decision.UNRESOLVED.value


def is_unshared() -> pl.Expr:
    """Over `names`: whether a key has exactly one entity."""
    return pl.col("decision") != _UNRESOLVED


def meanings(names: pl.DataFrame) -> pl.DataFrame:
    return names.filter(is_unshared()).select("key", "entity_id")


def registry(entities: list[Entity], id_of: dict[str, str]) -> pl.DataFrame:
    by_key = {key: id_of[each.anchor] for each in entities for key in each.keys}

    def row(entity: Entity) -> tuple[object, ...]:
        own = id_of[entity.anchor], entity.name, entity.type, entity.anchor, entity.qualifier
        if not (listed := entity.row):
            return *own, "{}", None, ""
        parents = filter(None, {by_key.get(keys.key(name)) for name, _ in listed.parents})
        attributes = msgspec.json.encode(listed.attributes).decode()
        return *own, attributes, listed.file, " ".join(sorted(parents))

    # Polars makes lists from text many times faster than from Python's.
    schema = dict.fromkeys(REGISTRY.schema, pl.String)
    rows = pl.DataFrame([*map(row, entities)], schema, orient="row")
    return rows.with_columns(pl.col("parents").str.extract_all(r"\S+"))


def names(
    corpus: Corpus, state: Resolution, entities: list[Entity], id_of: dict[str, str]
) -> pl.DataFrame:
    weighed = pl.DataFrame(
        list(_weighed(corpus, state, entities, id_of)),
        {name: kind for name, kind in NAMES.schema.items() if name != "spellings"},
        orient="row",
    )
    rest = corpus.counted.join(weighed, on="key", how="anti").select(
        *("key", "name", "form", "docs"),
        distinctive=False,
        decision=pl.lit(_UNRESOLVED),
        reason=pl.when(pl.col("docs") > 1)
        .then(pl.lit(Reason.BY_POSITION.value))
        .when(pl.col("docs") > 0)
        .then(pl.lit(Reason.ONCE.value))
        .otherwise(pl.lit(Reason.BOILERPLATE.value)),
    )
    usual = pl.col("docs") >= SHARE_OF_A_SPELLING * pl.col("docs").sum().over("key")
    spellings = corpus.spellings.join(meanings(weighed), on="key", how="semi").filter(usual)
    weighed = weighed.join(spellings.group_by("key").agg(spellings="name"), on="key", how="left")
    return pl.concat([weighed, rest], how="diagonal_relaxed").sort("key", "entity_id")


def _weighed(
    corpus: Corpus, state: Resolution, entities: list[Entity], id_of: dict[str, str]
) -> Iterator[tuple[object, ...]]:
    matches = {match.node: match for match in reversed(state.clusters.matches)}
    by_root = {each.root: id_of[each.anchor] for each in entities}
    by_key = {key: each for each in entities for key in each.keys}
    for key, name in state.names.items():
        entity, match = by_key.get(key), matches.get(key)
        is_short = bool(match and match.reason is Reason.SHORT_FORM)
        distinctive = bool(entity) and not is_short and is_distinctive(name, state, corpus.usage)
        spelt = (key, name.name, name.form.value, distinctive, name.spread, state.scores.get(key))
        roots = state.roots(state.namesakes[key]) if key in state.namesakes else ()
        bearers = [by_root[root] for root in roots if root in by_root]
        if bearers:
            for each in bearers:
                yield *spelt, each, _UNRESOLVED, Reason.NAMESAKES.value, None, None
        elif entity is None:
            reason = state.rejected.get(key, Reason.SUPPRESSED)
            yield *spelt, None, _UNRESOLVED, reason.value, None, None
        elif name is entity.names[0] and not entity.row:
            yield (
                *spelt,
                by_root[entity.root],
                Decision.ADD.value,
                Reason.OWN_NAME.value,
                None,
                None,
            )
        else:
            why = (
                (match.reason.value, str(match.to), match.doc)
                if match
                else (Reason.OTHER_NAMES.value, None, None)
            )
            yield *spelt, by_root[entity.root], Decision.LINK.value, *why


def is_distinctive(name: Candidate, state: Resolution, usage: Usage) -> bool:
    """Whether the same letters, in any case and anywhere, mean this name."""
    if name.form is Form.ADDRESS or len(name.key) < (3 if name.key < "\u0900" else 2):
        return False
    if name.form is Form.NUMBERED:
        return True
    words = words_of(name.name)
    if len(words) > 1 and name.key in state.people:
        return True
    is_mostly_inside = name.reach > MOSTLY_INSIDE * (name.spread + 2) and "." not in name.name
    if is_mostly_inside and name.key not in state.declared:
        return False
    rarest = min((dictionary.zipf(word, usage.language) for word in words), default=0)
    if len(words) > 1:
        is_plain = all(dictionary.is_everyday(word, usage.language) for word in words)
        shown = max(name.confident, name.in_labels.labels) >= DOCUMENTS_OF_A_PHRASE
        return not is_plain or " " not in name.name or shown or name.key in state.declared
    if not words or (not dictionary.is_word(words[0], usage.language) and rarest < 3.5):
        return name.key not in state.short_forms
    return (
        name.name.islower()
        or (name.use.times >= USES_TO_TELL and usage.keyness(name.use, rarest) >= KEYNESS)
        or (
            name.confident > 3 * name.use.lower_docs
            and rarest < 4
            and not dictionary.is_everyday(words[0], usage.language)
        )
    )
