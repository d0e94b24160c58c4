"""A type of entity, and the catalog as YAML."""

from pathlib import Path

import msgspec
import yaml

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names import lexicon


class EntityType(msgspec.Struct, forbid_unknown_fields=True):
    """The cues are explained in docs/entities.md."""

    name: str
    definition: str = ""
    identity: str = ""
    cues: list[str] = []
    examples: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    types: list[EntityType]


def usual(name: str) -> EntityType:
    """A type as the word lists describe it, or else shown by its own name."""
    word = name.lower().replace("organization", "organisation")
    if kind := lexicon.kinds().get(word):
        return EntityType(name, kind.definition, kind.identity, [f"kind {word}"])
    return EntityType(name, cues=[f"{cue} {word}" for cue in ("head", "field", "family")])


def implied(cue: str) -> list[str]:
    """The cues that "kind person" stands for."""
    kind = lexicon.kinds().get(cue.removeprefix("kind "))
    listed = {
        name: getattr(kind, f"{name}s", "") for name in ("head", "tail", "job", "field", "form")
    }
    return [f"{name} {word}" for name, words in listed.items() for word in words.split()]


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
