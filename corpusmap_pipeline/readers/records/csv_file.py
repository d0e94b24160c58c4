"""CSV and TSV, with whichever separator the spreadsheet's locale chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.formats import suffix_of
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.tables import read_tables

_DECLARED = re.compile(r'"?sep=(.)"?\n')
_END = "\0end"


def read(content: Content) -> Iterator[Record | Skip]:
    text = content.text()
    if not text.strip(" \n\t,;"):
        raise Unreadable("empty file")
    csv.field_size_limit(LIMITS.file_bytes)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        choices = ",;\t|" if suffix_of(content.name) == "csv" else "\t,;|"
        separator = separator_of(text, choices)
    unclosed: set[int] = set()

    def rows() -> Iterator[list[str]]:
        # A quotation mark that is never closed swallows the rest, and then the mark of the end.
        lines = chain(io.StringIO(text), ["\n", _END])
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        numbered = chain([([], 0)], ((row, reader.line_num) for row in reader))
        for (_, before), (row, _) in pairwise(numbered):
            if not row or not row[-1].endswith(_END):
                yield row
            elif row != [_END]:
                unclosed.add(before + 1)

    yield from read_tables(content, rows, "csv")
    for number in unclosed:
        yield Skip(
            "a quotation mark is never closed, so the rest of the file was not read",
            key=f"line {number}",
            readers=access.nobody_if_mentioned(text, content.source),
        )


def separator_of(text: str, choices: str = ",;\t|") -> str:
    """The separator that cuts most of the opening rows into the same number of cells."""
    return max(choices, key=lambda each: _regularity(text[:200_000], each))


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into the same number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 100)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
