"""A type of entity, the cues that show it, and the catalog as YAML."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import msgspec
import yaml

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names import lexicon


class Sign(StrEnum):
    """What a cue looks at. docs/entities.md has an example of each."""

    HEAD = "head"
    TAIL = "tail"
    JOB = "job"
    FIELD = "field"
    FORM = "form"
    FIRST = "first"
    FAMILY = "family"
    KIND = "kind"
    LABEL = "label"


class TypeCue(NamedTuple):
    """Users write one as its sign and its word: "head gateway"."""

    sign: Sign
    word: str

    def __str__(self) -> str:
        return f"{self.sign} {self.word}"


class EntityType(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    definition: str = ""
    identity: str = ""
    cues: list[str] = []
    examples: list[str] = []

    def own_cues(self) -> list[TypeCue]:
        parts = (cue.partition(" ") for cue in self.cues)
        return [TypeCue(Sign(sign), word) for sign, _, word in parts if sign in tuple(Sign)]

    def implied_cues(self) -> list[TypeCue]:
        """Those that a cue such as "kind person" stands for."""
        kinds = (lexicon.kinds().get(cue.word) for cue in self.own_cues() if cue.sign is Sign.KIND)
        return [
            TypeCue(sign, word)
            for kind in filter(None, kinds)
            for sign in (Sign.HEAD, Sign.TAIL, Sign.JOB, Sign.FIELD, Sign.FORM)
            for word in getattr(kind, f"{sign}s").split()
        ]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    types: list[EntityType]


def usual(name: str) -> EntityType:
    """A type as the word lists describe it, or else shown by its own name."""
    word = name.lower().replace("organization", "organisation")
    if kind := lexicon.kinds().get(word):
        return EntityType(name, kind.definition, kind.identity, [str(TypeCue(Sign.KIND, word))])
    signs = Sign.HEAD, Sign.FIELD, Sign.FAMILY
    return EntityType(name, cues=[str(TypeCue(sign, word)) for sign in signs])


def of_rows(rows: list[dict[str, object]]) -> list[EntityType]:
    return msgspec.convert(rows, list[EntityType])


def load(path: Path) -> list[EntityType]:
    try:
        types = msgspec.convert(yaml.safe_load(path.read_bytes()), _File).types
    except OSError as error:
        raise CorpusMapError(f"{path}: cannot read the catalog: {error.strerror}") from None
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        cause = " ".join(str(error).split())
        raise CorpusMapError(f"{path}: {cause}; `corpusmap catalog` shows the format") from None
    if len({each.name for each in types}) < len(types):
        raise CorpusMapError(f"{path}: two types have the same name")
    for each in types:
        each.cues = each.cues or usual(each.name).cues
    return types


def dump(types: list[EntityType]) -> str:
    content = msgspec.to_builtins(_File(types))
    return yaml.safe_dump(
        content, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )
