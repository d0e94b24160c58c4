"""The spellings of the accepted names, and a matcher that finds them in any text."""

import re
from collections.abc import Iterable

import polars as pl
from ahocorasick_rs import AhoCorasick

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
        self._find = AhoCorasick(bounded or ["\0"], store_patterns=False).find_matches_as_indexes
        self._opens, self._closes = (
            pl.Series([each[edge] == " " for each in bounded], dtype=pl.Int64) for edge in (0, -1)
        )

    def docs_in(self, rows: pl.DataFrame, column: str) -> pl.Series:
        """The `doc` of each row that has a match in this column."""
        if 0 < self._patterns.str.len_bytes().sum() <= SHORT_LIST_BYTES:
            loose = self._patterns.str.escape_regex().str.replace_many([" ", "i"], [".", "[iİ]"])
            rows = rows.filter(pl.col(column).str.contains(f"(?is){'|'.join(loose)}"))
        has_match = [bool(self._find(each)) for each in _padded(rows[column])]
        return rows["doc"].filter(pl.Series(has_match, dtype=pl.Boolean))

    def matches(self, texts: pl.Series) -> pl.DataFrame:
        """The `row` of the text, `start`, `end` and `pattern` of every match, even overlapping."""
        found = [self._find(each, overlapping=True) for each in _padded(texts)]
        columns = zip(*(match for each in found for match in each), strict=True)
        number, start, end = [pl.Series(each, dtype=pl.Int64) for each in [*columns] or [()] * 3]
        rows = pl.Series([at for at, each in enumerate(found) for _ in each], dtype=pl.UInt32)
        # The padding shifts every place by one, and a pattern's own spaces are no part of it.
        return pl.DataFrame(
            {
                "row": rows,
                "start": (start - 1 + self._opens.gather(number)).cast(pl.UInt32),
                "end": (end - 1 - self._closes.gather(number)).cast(pl.UInt32),
                "pattern": self._patterns.gather(number),
            }
        )


def _flattened(text: pl.Expr) -> pl.Expr:
    """In lower case, with a space for each mark, and as long as it was."""
    return (
        text.str.replace_all("İ", "I", literal=True)
        .str.replace_all(r"[^\w ]|_", " ")
        .str.to_lowercase()
    )


def _padded(texts: pl.Series) -> Iterable[str]:
    flat = texts.to_frame("text").select(_flattened(pl.col("text"))).to_series()
    return (f" {each} " for each in flat)


def _bounded(pattern: str) -> str:
    before, after = ("" if _UNSPACED.match(edge) else " " for edge in (pattern[0], pattern[-1]))
    return f"{before}{pattern}{after}"
