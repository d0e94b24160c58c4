"""Each file to read, with what is known of it already, which its reader need not do again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace

from corpusmap_pipeline import readers
from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import OcrContext, SourceFile
from corpusmap_pipeline.settings import Source
from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.stages.documents.versions import Version
from corpusmap_pipeline.storage.parts import among
from corpusmap_pipeline.storage.staging import Tables
from corpusmap_pipeline.storage.tables import CONTENTS, ENTRIES

MOST_KNOWN = 50_000  # a longer list of a file's documents costs more to send than it saves
NEARBY_PIECES = 2  # how far an entry may have moved within its file, and still be recalled
RECALL_EFFORT = 0.1  # of passing over an entry, as a share of parsing it
BYTES_PER_CHAR = 2  # of an entry, to its text: fields and headers take about as much again


class SourceFiles:
    def __init__(
        self,
        outcome: Outcome,
        names: list[str],
        source: Source,
        cached: Mapping[str, Version],
        own: Tables,
        holders: Sequence[Tables],
    ) -> None:
        """`names` are the files to read, and `holders` the maps whose entries may be recalled."""
        self._outcome, self._source, self._cached = outcome, source, cached
        self._names, self._own, self._holders = names, own, holders

    def pieces(self, names: list[str]) -> Iterator[SourceFile]:
        for name in names:
            file = SourceFile(
                Path(self._outcome.listing.readable[name]),
                name,
                self._source,
                known=frozenset(self._known.get(name, ())),
                ocr=OcrContext(self._ocr_texts.get(name, {})),
                seed=hash64(name, self._outcome.files[name].digest),
            )
            entries = self._entries.get(name)
            for piece in readers.pieces(file):
                yield piece if entries is None else _with_entries(piece, entries)

    def effort(self, name: str, size: int) -> float:
        """About what share of the cost of parsing the whole file is left, after its entries."""
        setup = self._cached.get(name, Version()).digest
        if setup != self._outcome.files[name].digest or name not in self._entries:
            return 1
        recalled = self._entries[name]["chars"].cast(pl.Int64).sum() * BYTES_PER_CHAR
        return max(RECALL_EFFORT, 1 - float(recalled) / (size or 1))

    @cached_property
    def _is_named(self) -> pl.Expr:
        return pl.col("file").is_in(pl.Series(self._names).implode())

    @cached_property
    def _known(self) -> dict[str, list[int]]:
        by_file = self._outcome.before.filter(self._is_named).group_by("file").agg("doc")
        return dict(by_file.filter(pl.col("doc").list.len() < MOST_KNOWN).iter_rows())

    @cached_property
    def _entries(self) -> dict[str, pl.DataFrame]:
        """By file, the entries that it had, each as the first map that knows it has it."""
        source, columns = self._outcome.source, ("doc", "file", "chars")
        found = ENTRIES.empty().join(CONTENTS.empty().select(columns), on="doc")
        for holder in self._holders:
            files = holder.scan(CONTENTS, source).select(columns).filter(self._is_named).collect()
            rows = complete(holder.read(ENTRIES, source), files["doc"])
            new = rows.filter(~pl.col("entry").is_in(found["entry"].implode()))
            found = pl.concat([found, new.join(files, on="doc", maintain_order="left")])
        return {name: rows for (name,), rows in found.partition_by("file", as_dict=True).items()}

    @cached_property
    def _ocr_texts(self) -> dict[str, dict[str, str]]:
        """By file, what OCR gave for it before. A file that was moved is known by its bytes."""
        rows = self._own.scan(CONTENTS, self._outcome.source).select("file", "ocr")
        texts: dict[str, dict[str, str]] = defaultdict(dict)
        for name, pages in rows.filter(pl.col("ocr") != "").collect().iter_rows():
            texts[name] |= msgspec.json.decode(pages)
        cached = {name: self._cached[name] for name in texts if name in self._cached}
        by_content = {each.content: texts[name] for name, each in cached.items() if each.content}
        return {
            name: texts[name] if name in cached else by_content[content]
            for name in self._names
            if (content := self._outcome.files[name].content) in by_content or name in cached
        }


def complete(entries: pl.DataFrame, docs: pl.Series) -> pl.DataFrame:
    """The entries that gave no documents but these."""
    lacking = entries.filter(~among(docs))["entry"]
    return entries.filter(~pl.col("entry").is_in(lacking.implode()))


def _with_entries(piece: SourceFile, entries: pl.DataFrame) -> SourceFile:
    distance = (pl.col("start").cast(pl.Int64) - piece.start).abs()
    near = entries.filter(distance < (NEARBY_PIECES + 0.5) * LIMITS.piece_bytes)
    return replace(piece, entries=near.select("entry", "doc", "language").rows())
