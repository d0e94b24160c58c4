"""How the corpus's prose uses words and phrases, counted on a sample of its documents."""

from collections.abc import Iterable
from math import log10
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusmap_pipeline.extraction import blanking
from corpusmap_pipeline.language import stop_words
from corpusmap_pipeline.names import dictionary, lexicon

SAMPLE_CHARS = 10_000_000
DOCUMENT_CHARS = 30_000
SMALL_CORPUS_WORDS = 300_000  # below which a word's count says little of its frequency
SHARE_OF_A_LANGUAGE = 0.1  # of the text, for its words to count as ordinary
_ADDRESSES = r"\S*(?:://|@)\S*"
_OUTLINE_NUMBER = r"\n[ #*-]*[0-9]+(?:\.[0-9]+)+"  # which is no version of the word before it
_MARKS = bytes(c if c > 127 or chr(c).isalnum() else ord(" ") for c in range(256))
TOKEN = r"\w+(?:[-+.'’/]\w+)*|[^\w\s]"  # a word, or a mark that parts two words


class WordUse(NamedTuple):
    """Of one word or phrase, in any letter case. Counts are scaled to the whole corpus."""

    docs: int = 0
    lower_docs: int = 0  # that write it in lower case
    times: int = 0
    counted: int = 0  # times that it stands as "a WORD", with no noun after it
    definite: int = 0  # times that it stands as "the WORD"
    bare: int = 0  # times that it stands as "with WORD", with no noun after it
    measured: int = 0  # times that it follows a number
    versioned: int = 0  # times that a version number follows it


class Usage:
    def __init__(self, contents: pl.LazyFrame) -> None:
        """Each document joins the sample or not by its own text, whatever it is called."""
        texts = contents.filter(pl.col("chars") > 0).select("fingerprint", "chars", "language")
        sizes = texts.unique("fingerprint").with_columns(pl.col("chars").cast(pl.Int64)).collect()
        total = int(sizes["chars"].clip(0, DOCUMENT_CHARS).sum())
        self.scale = 1 << (total // SAMPLE_CHARS).bit_length()
        by_size = sizes.group_by("language").agg(pl.col("chars").sum()).sort("chars", "language")
        self.main_language: str = (total and by_size["language"][-1]) or dictionary.ENGLISH
        # The dictionaries always know English, so their other language is the next commonest.
        others = by_size.filter(
            ~pl.col("language").is_in(["", dictionary.ENGLISH]),
            pl.col("chars") >= SHARE_OF_A_LANGUAGE * pl.sum("chars"),
        )
        self.language: str = others["language"][-1] if others.height else self.main_language
        self.stop_words = lexicon.FUNCTION_WORDS | stop_words(self.language)
        sampled = contents.filter(pl.col("fingerprint") % self.scale == 0).select(
            "fingerprint", pl.col("text").str.head(DOCUMENT_CHARS), "ignored", "metadata"
        )
        sample = (
            sampled.collect(engine="streaming")
            .sort("fingerprint", "ignored", "metadata", "text")
            .filter(pl.col("fingerprint").is_first_distinct())
        )
        evidence = [blanking.evidence(*row) for row in sample.select("text", "ignored").iter_rows()]
        prose = [*map(blanking.prose, evidence)]
        self._flat = pl.Series("text", [*map(_flattened, evidence)], pl.String)
        self._metadata = sample["metadata"]
        self.texts = pl.Series("text", prose, pl.String).str.replace_all(_ADDRESSES, "/")
        self.documents = len(prose) * self.scale
        self.words, length = self._count_words()
        self.zipf_of_one_use = log10(1e9 / (length + SMALL_CORPUS_WORDS))

    def _count_words(self) -> tuple[pl.DataFrame, int]:
        """Each different token is looked at once, and the text is counted as their numbers."""
        # The closing mark keeps a document's last word from standing before the next one's first.
        closed = (self.texts.str.replace_all(_OUTLINE_NUMBER, ".") + " .").str.extract_all(TOKEN)
        tokens = closed.to_frame().with_row_index("doc").explode("text")
        spellings = tokens["text"].unique()
        lowered = spellings.str.to_lowercase()
        words = lowered.unique().alias("word")
        spelling = _places(tokens["text"], spellings)
        word = _places(lowered, words)[spelling]
        in_document = word * len(closed) + tokens["doc"].to_numpy()

        def beside(step: int, fits: pl.Series) -> NDArray[np.bool_]:
            return np.roll(fits.to_numpy()[word], -step)

        def documents(pairs: NDArray[np.int64]) -> NDArray[np.int64]:
            pairs = np.sort(pairs)
            return pairs[np.diff(pairs, prepend=-1) > 0] // len(closed)

        def follows(kind: str) -> NDArray[np.bool_]:
            return beside(-1, words.is_in(grammar.get(kind, "").split()))

        grammar = lexicon.mapping("grammar").get(self.main_language, {})
        ends_phrase = beside(1, words.is_in(self.stop_words) | (words.str.len_bytes() == 1))
        uses = {
            "docs": documents(in_document),
            "lower_docs": documents(in_document[(spellings == lowered).to_numpy()[spelling]]),
            "times": word,
            "counted": word[follows("indefinite") & ends_phrase],
            "definite": word[follows("definite")],
            "bare": word[follows("bare") & ends_phrase],
            "measured": word[beside(-1, words.str.contains(r"^\d[\d.]*$"))],
            "versioned": word[beside(1, words.str.contains(r"^v?\d+\.\d"))],
        }
        counts = {
            name: np.bincount(each, minlength=len(words)) * self.scale
            for name, each in uses.items()
        }
        return pl.DataFrame({"word": words, **counts}), (len(word) - len(closed)) * self.scale

    def keyness(self, use: WordUse, zipf: float) -> float:
        """By how many powers of ten a word is commoner here than in the language."""
        return log10(use.times + 1) + self.zipf_of_one_use - zipf

    def of(self, spellings: Iterable[str]) -> dict[str, WordUse]:
        """By lower-case word or phrase, for those that the sample has."""
        wanted = set(spellings)
        words = self.words.filter(pl.col("word").is_in(list(wanted)))
        uses = {word: WordUse(*counts) for word, *counts in words.iter_rows()}
        return uses | self._of_phrases(sorted(each for each in wanted if " " in each))

    def reach(self, spellings: Iterable[str]) -> dict[str, int]:
        """The documents that have each anywhere: also in code, an address or a longer name."""
        flat = {each: _flattened(each) for each in spellings}
        found = self._flat.str.extract_many(sorted({*flat.values()}) or ["\0"], overlapping=True)
        docs = self._documents_with(found)
        return {each: docs.get(pattern, 0) for each, pattern in flat.items()}

    def field_values(self) -> dict[str, int]:
        """By lower-case word, the documents that have it as the whole value of a field."""
        values = self._metadata.str.to_lowercase().str.extract_all(r':"\w+"')
        return self._documents_with(values.list.eval(pl.element().str.strip_chars(':"')))

    def _documents_with(self, found: pl.Series) -> dict[str, int]:
        counts = found.list.unique().explode().drop_nulls().value_counts()
        return {each: docs * self.scale for each, docs in counts.iter_rows()}

    def _of_phrases(self, phrases: list[str]) -> dict[str, WordUse]:
        if not phrases:
            return {}
        found = pl.col("text").str.extract_many(
            [f" {each}" for each in phrases], ascii_case_insensitive=True, overlapping=True
        )
        phrase = pl.col("text").str.to_lowercase()
        counts = (
            self.texts.to_frame()
            .with_row_index("doc")
            .with_columns(found)
            .explode("text")
            .drop_nulls()
            .group_by(phrase.str.slice(1).alias("phrase"))
            .agg(
                docs=pl.col("doc").n_unique(),
                lower_docs=pl.col("doc").filter(pl.col("text") == phrase).n_unique(),
                times=pl.len(),
            )
        )
        return {
            each: WordUse(*(n * self.scale for n in totals)) for each, *totals in counts.iter_rows()
        }


def _places(values: pl.Series, among: pl.Series) -> NDArray[np.int64]:
    return values.cast(pl.Enum(among)).to_physical().cast(pl.Int64).to_numpy()


def _flattened(text: str) -> str:
    """In lower case, with a space for each mark and at each end."""
    return f" {text.lower()} ".encode().translate(_MARKS).decode()
