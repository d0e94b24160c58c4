"""The spellings of the accepted names, and a matcher that finds them in any text."""

import re
from itertools import chain

import numpy as np
import polars as pl
from ahocorasick_rs import BytesAhoCorasick

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.reasons import Decision, Reason
from corpusmap_pipeline.settings import KnownEntity
from corpusmap_pipeline.storage.tables import SPELLINGS

# Patterns up to this length in all are first looked for by a regex, which is several times as
# fast. Beyond it, the regex outgrows its cache and is far slower.
SHORT_LIST_BYTES = 3500
# Scripts that put no space between words, and Korean, which joins its particles to a name.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
_FLAT_ASCII = bytes(b if b > 127 or chr(b).isalnum() else ord(" ") for b in range(256)).lower()


def of_names(names: pl.LazyFrame, registry: pl.LazyFrame, known: list[KnownEntity]) -> pl.DataFrame:
    """The table `spellings`. A name of everyday words is in it only where the user lists it."""
    listed = [keys.key(name) for each in known for name in (each.name, *each.aliases)]
    is_distinctive, spelling = pl.col("distinctive"), pl.col("spelling")
    stands_alone = is_distinctive | pl.col("key").is_in(listed)
    bare = spelling.str.strip_prefix("@")
    return SPELLINGS.conform(
        names.filter(
            pl.col("decision") != Decision.UNRESOLVED.value,
            pl.col("form") != Form.ADDRESS.value,
            stands_alone | (pl.col("reason") != Reason.SHORT_FORM.value),
        )
        .join(registry.select("entity_id", "type"), on="entity_id")
        .with_columns(spelling=pl.concat_list("name", pl.col("spellings").fill_null([])))
        .explode("spelling")
        .filter(
            ~spelling.str.contains(r"^_|[+#_]$"),
            stands_alone | spelling.str.contains(r"^\p{Lu}.*\P{Lu}..|^\p{Lu}{3,}"),
        )
        .select(
            "entity_id",
            "type",
            pattern=_flattened(bare).str.strip_chars(),
            exact=pl.when(~is_distinctive).then(bare),
            stands_alone=stands_alone,
        )
        .filter(pl.col("pattern") != "")
        .unique()
        .sort(pl.all())
        .collect()
    )


class Matcher:
    """Finds whole words, in any letter case and with any one mark or space between them."""

    def __init__(self, patterns: pl.Series) -> None:
        self._patterns = patterns.unique().sort()
        bounded = [_bounded(each) for each in self._patterns]
        self._automaton = BytesAhoCorasick([each.encode() for each in bounded] or [b"\0"])
        self._opens, self._closes = (
            np.array([each[edge] == " " for each in bounded], bool) for edge in (0, -1)
        )
        self._quick_test = None
        if 0 < self._patterns.str.len_bytes().sum() <= SHORT_LIST_BYTES:
            loose = self._patterns.str.escape_regex().str.replace_many([" ", "i"], [".", "[iİ]"])
            self._quick_test = f"(?is){'|'.join(loose)}"

    def docs_in(self, rows: pl.DataFrame, column: str) -> pl.Series:
        """The `doc` of each row that has a match in this column."""
        if self._quick_test:
            rows = rows.filter(pl.col(column).str.contains(self._quick_test))
        return rows["doc"].gather(self.matches(rows[column])["row"].unique().sort())

    def matches(self, texts: pl.Series) -> pl.DataFrame:
        """The `row` of the text, `start`, `end` and `pattern` of every match, even overlapping.

        All texts are searched in one call, during which another thread can run.
        """
        flat = _flat_bytes(texts)
        found = self._automaton.find_matches_as_indexes(flat, overlapping=True)
        number, *ends = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3).T
        # The later bytes of a character all start with the bits 10, and so are below -64.
        later = np.flatnonzero(np.frombuffer(flat, np.int8) < -64)
        start, end = (each - later.searchsorted(each) for each in ends)
        # A pattern's own spaces are no part of the match.
        start, end = start + self._opens[number], end - self._closes[number]
        lengths = texts.str.len_chars().cast(pl.Int64).to_numpy()
        firsts = (lengths + 1).cumsum() - lengths
        row = firsts.searchsorted(start, "right") - 1
        start, end = start - firsts[row], end - firsts[row]
        within = (start >= 0) & (end <= lengths[row])
        places = {"row": row[within], "start": start[within], "end": end[within]}
        return (
            pl.DataFrame(places)
            .cast(pl.UInt32)
            .with_columns(pattern=self._patterns.gather(number[within]))
        )


def _flattened(text: pl.Expr) -> pl.Expr:
    """In lower case, with a space for each mark, and as long as it was."""
    return (
        text.str.replace_all("İ", "I", literal=True)
        .str.replace_all(r"[^\w ]|_", " ")
        .str.to_lowercase()
    )


def _flat_bytes(texts: pl.Series) -> bytes:
    """The texts flattened, with a space before and after each."""
    flat = b" ".join([b"", *texts.cast(pl.Binary).to_list(), b""]).translate(_FLAT_ASCII)
    if not flat.isascii():  # the regex is quick now that it has only the other marks to replace
        text = pl.lit(pl.Series([flat])).cast(pl.String)
        flat = pl.select(_flattened(text).cast(pl.Binary)).item()
    return flat


def _bounded(pattern: str) -> str:
    before, after = ("" if _UNSPACED.match(edge) else " " for edge in (pattern[0], pattern[-1]))
    return f"{before}{pattern}{after}"
