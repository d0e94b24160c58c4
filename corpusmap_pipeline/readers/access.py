"""Who may read a record. A restriction that cannot be understood admits nobody."""

import re

from corpusmap_pipeline.settings import Source

# The groups that may read something. None is everybody, and an empty list is nobody.
Readers = list[str] | None


def groups(value: object) -> list[str]:
    """The groups in a `readers` field: a list, or a string with commas or semicolons."""
    if isinstance(value, str):
        # Brackets are a list or an object that was written out as text.
        if re.search(r"[\[\]{}]", value):
            return []
        value = re.split(r"[,;\n]", value)
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        return []
    return sorted({each.strip() for each in value} - {""})


def intersection(first: Readers, second: Readers) -> Readers:
    """The groups that both restrictions admit. None, which is no restriction, admits all."""
    if first is None or second is None:
        return second if first is None else first
    return sorted(set(first) & set(second))


def nobody_if_mentioned(unparsed: str, source: Source) -> Readers:
    """Admits nobody if text that could not be parsed names the readers field."""
    lowered = unparsed.lower()
    named = (source.fields.readers or "readers").lower().rpartition(".")[2]
    return [] if "readers" in lowered or named in lowered else None
