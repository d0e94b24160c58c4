"""A catalog in four steps: propose from samples, merge, verify on other text, revise."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec
import polars as pl

from corpusmap_pipeline.batching import batched
from corpusmap_pipeline.extraction.spans import Type
from corpusmap_pipeline.models.llm import names
from corpusmap_pipeline.models.llm.asking import consult
from corpusmap_pipeline.models.llm.prompts import Request, instructions
from corpusmap_pipeline.resolution.catalog.types import EntityType, Sign, TypeCue, usual
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.tables import CONTENTS

EXCERPTS_PER_REQUEST = 6
REQUESTS_PER_SAMPLE = 2  # to propose, and as many to verify
MOST_TYPES = 16
EXAMPLES = 5
MOST_UNTYPED = 30
OPENING_CHARS = 40
LISTED = ("organisation", "team")  # as directories list them


class Kind(msgspec.Struct):
    name: str
    definition: str
    identity: str
    head_words: list[str]
    replaces: list[str]


class Kinds(msgspec.Struct):
    types: list[Kind]

    def __post_init__(self) -> None:
        for kind in self.types:
            kind.name = " ".join(re.findall(r"[^\W_]+", kind.name.lower())[:4])[:40].strip()
        named = {k.name: k for k in self.types if k.name not in ("", names.UNTYPED)}
        self.types = list(named.values())[:MOST_TYPES]


def induce(
    run: Run, samples: list[list[str]], induced: list[EntityType]
) -> list[EntityType] | None:
    room, docs = run.project.settings.llm.window_chars, _documents(run, samples)
    packs = [_packs(sample, room) for sample in samples]
    proposing = [text for each in packs for text in each[:REQUESTS_PER_SAMPLE]]
    held_out = [text for each in packs for text in each[REQUESTS_PER_SAMPLE:]] or proposing
    if not proposing:
        return induced

    def step(name: str, materials: Sequence[object]) -> list[Kind] | None:
        prompt = instructions(f"catalog_{name}", most=MOST_TYPES)
        replies = consult(
            run, f"catalog, {name}", [Request(prompt, m, Kinds, docs) for m in materials]
        )
        return (
            None if None in replies else [kind for each in replies if each for kind in each.types]
        )

    by_rule = {each.name: each.definition for each in induced}
    if (proposed := step("propose", proposing)) is None:
        return None
    brief = list(dict.fromkeys(f"{kind.name}: {kind.definition}" for kind in proposed))
    if (merged := step("merge", [{"proposed": brief, "found_by_rule": by_rule}])) is None:
        return None
    if (seen := _verify(run, held_out, merged, docs)) is None:
        return None
    found = {kind.name: _commonest(seen[kind.name], EXAMPLES) for kind in merged}
    untyped = _commonest(seen[""], MOST_UNTYPED)
    trial = {"types": merged, "names_found": found, "names_without_a_type": untyped}
    if (revised := step("revise", [{**trial, "found_by_rule": by_rule}])) is None:
        return None
    return _catalog(revised, found, induced)


def _packs(sample: list[str], room: int) -> list[str]:
    excerpts = (text[: room // EXCERPTS_PER_REQUEST].strip() for text in sample)
    packs = batched(filter(None, excerpts), len, room - room // EXCERPTS_PER_REQUEST)
    return ["\n\n---\n\n".join(pack) for pack in packs][: 2 * REQUESTS_PER_SAMPLE]


def _verify(
    run: Run, texts: list[str], kinds: list[Kind], docs: list[int]
) -> defaultdict[str, Counter[str]] | None:
    """The names that really stand in the texts, by the type that the model gives them."""
    types = [Type(kind.name, kind.definition) for kind in kinds]
    replies = consult(run, "catalog, verify", names.requests(((t, docs) for t in texts), types))
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, reply in zip(texts, replies, strict=True):
        if reply is None:
            return None
        for span in names.spans(text, reply.things, types):
            if span.is_confident and not span.name and "\n" not in span.surface:
                seen[span.label][span.surface] += 1
    return seen


def _commonest(counts: Counter[str], most: int) -> list[str]:
    return [name for name, _ in counts.most_common(most)]


def _catalog(
    kinds: list[Kind], found: dict[str, list[str]], induced: list[EntityType]
) -> list[EntityType]:
    """The final types.

    Each inherits the cues of those that it replaces, for names found by rule.
    """
    left, catalog = {each.name: each for each in induced}, []
    kept = {kind.name for kind in kinds}
    for kind in kinds:
        former = [kind.name, *(name for name in kind.replaces if name not in kept)]
        replaced = [left.pop(name) for name in former if name in left]
        heads = [
            str(TypeCue(Sign.HEAD, word.lower())) for word in kind.head_words if word.isalpha()
        ]
        cues = [*usual(kind.name).cues, *heads, *(cue for each in replaced for cue in each.cues)]
        examples = [name for each in former for name in found.get(each, ())]
        examples += [name for each in replaced for name in each.examples]
        # A type that was tried on the samples and fitted nothing is dropped.
        if examples or replaced or kind.name not in found:
            described = (
                kind.name,
                " ".join(kind.definition.split()),
                " ".join(kind.identity.split()),
            )
            catalog.append(
                EntityType(
                    *described, [*dict.fromkeys(cues)], [*dict.fromkeys(examples)][:EXAMPLES]
                )
            )
    return [*filter(_read_by_rule, left.values()), *catalog] if catalog else induced


def _read_by_rule(kind: EntityType) -> bool:
    """Whether identifiers or directories need this type, whatever the model proposed."""
    return any(cue.sign is Sign.FORM for cue in kind.implied_cues()) or kind.name in LISTED


def _documents(run: Run, samples: list[list[str]]) -> list[int]:
    """The documents that the samples came from. A cached reply is erased with any of them."""
    openings = {text[:OPENING_CHARS] for sample in samples for text in sample}
    found = (
        run.staging.scan(CONTENTS)
        .select("doc", opening=pl.col("text").str.head(OPENING_CHARS))
        .filter(pl.col("opening").is_in(list(openings)))
        .collect(engine="streaming")
    )
    # No document is 0, so a reply to text of unknown origin lasts only until the map is published.
    return [*found["doc"], *([0] if openings - set(found["opening"]) else [])]
