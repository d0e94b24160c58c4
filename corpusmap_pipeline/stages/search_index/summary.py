"""Sums up a map's languages and metadata fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from corpusmap_pipeline import language
from corpusmap_pipeline.readers.records.field_roles import FIELD_NAMES
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.segment import Segment
from corpusmap_pipeline.search.store.summary import Field, Summary
from corpusmap_pipeline.search.store.words import ENGLISH

SAMPLE = 3000  # documents whose fields are looked at
MOST_FIELDS, MOST_VALUES = 100, 12
MAIN_LANGUAGES = 3  # whose month names a question may use, besides English
LONGEST_CATEGORY = 24  # characters of a value
LEAST_POINTING = 0.8  # of a field's values, that are names of fields if it only describes others
_USUAL_NAMES = {name for role in ("title", "caption", "body") for name in FIELD_NAMES[role]}
_OPAQUE = re.compile(r"[\da-fA-F-]{20}|^(?=.*\d)[^\W_]{20,}$")  # a UUID, a hash or a token


def of_map(documents: pl.DataFrame, stored: Mapping[str, Array], segments: Sequence[Path]) -> Array:
    codes = documents["language"].replace("", ENGLISH).value_counts()
    languages = tuple(codes.sort("count", "language", descending=[True, False])["language"])
    months = {
        name: number
        for code in reversed([*languages[:MAIN_LANGUAGES], ENGLISH])
        for name, number in language.month_names(code).items()
    }
    # Sampling by a hash of the id keeps most of the sample when documents come and go.
    sampled = documents["doc_id"].hash().arg_sort().head(SAMPLE).to_numpy()
    homes, rows = stored["doc.segment"][sampled], stored["doc.row"][sampled]
    records = [
        msgspec.json.decode(fields)
        for home in np.unique(homes).tolist()
        for fields in Segment(segments[home]).fields.take(rows[homes == home])
    ]
    summary = Summary(languages or (ENGLISH,), months, _fields(records))
    return np.frombuffer(msgspec.json.encode(summary), np.uint8)


def _fields(records: list[dict[str, str]]) -> list[Field]:
    values: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for name, value in record.items():
            values[name].append(value)
    commonest = sorted(values, key=lambda name: (-len(values[name]), name))[:MOST_FIELDS]
    names = _USUAL_NAMES | {*map(_bare, values)}
    last = {name for name in commonest if _is_bookkeeping(values[name], len(records), names)}
    ordered = sorted(commonest, key=last.__contains__)
    return [_field(name, values[name], len(records)) for name in ordered]


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _is_bookkeeping(values: list[str], records: int, names: set[str]) -> bool:
    """Nobody filters by a constant, by opaque ids, or by a field that names other fields."""
    counts = Counter(values)
    pointing = sum(n for value, n in counts.items() if _bare(value.partition("\n")[0]) in names)
    return (
        (len(counts) == 1 and len(values) == records)
        or (len(counts) == len(values) and all(map(_OPAQUE.search, counts)))
        or pointing >= LEAST_POINTING * len(values)
    )


def _field(name: str, values: list[str], records: int) -> Field:
    counts = Counter(sorted(values)).most_common(MOST_VALUES)
    short = [each for each in counts if len(each[0]) <= LONGEST_CATEGORY and "\n" not in each[0]]
    is_category = sum(count for _, count in short) >= 0.9 * len(values) >= 2 * len(
        counts
    ) and counts[0][1] < 0.9 * len(values)
    shown = [
        value.partition("\n")[0][: 2 * LONGEST_CATEGORY]
        for value, _ in (short if is_category else counts)
    ]
    return Field(name, round(len(values) / records, 2), shown, is_category)
