"""Rows that are worked out one document at a time, and kept while its inputs stay the same."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.digests import digest, hash64
from corpusmap_pipeline.storage.parts import PART_BYTES, Parts, among
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, Table

DOCUMENT_CHARS = 500  # the cost of a document besides its text
# From some rows of a cache's inputs to those documents' rows of each of its tables.
Work = Callable[[pl.DataFrame], Sequence[pl.DataFrame]]


def documents(staging: Staging, *columns: str) -> pl.DataFrame:
    """`doc`, `chars` and these columns of `documents`, in the order in which the texts lie."""
    stored = staging.scan(CONTENTS).select("doc", "chars")
    wanted = staging.scan(DOCUMENTS).select("doc", *columns)
    return stored.join(wanted, on="doc", maintain_order="left").collect()


def with_digest(inputs: pl.DataFrame, name: str, rows: pl.LazyFrame) -> pl.DataFrame:
    """Add a column that digests each document's rows, whatever their order."""
    summed = rows.group_by("doc").agg(pl.struct(pl.exclude("doc")).hash().sum().alias(name))
    found = summed.collect(engine="streaming")
    return inputs.join(found, on="doc", how="left", maintain_order="left")


def batches(inputs: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Consecutive rows, with about a part's worth of text."""
    total = (inputs["chars"].cast(pl.Int64) + DOCUMENT_CHARS).cum_sum()
    start = 0
    for size in (total // PART_BYTES).rle().struct["len"]:
        yield inputs.slice(start, size)
        start += size


class Cache:
    """Some tables, and a `ledger` of the inputs that each document's rows in them came from.

    It starts empty if the `version` is another, or if its files are not those that it was sealed
    with, as after damage. Tables in `beside` are the caller's to write, and count for the seal.
    """

    def __init__(
        self,
        staging: Staging,
        ledger: Table,
        tables: Sequence[Table],
        version: object,
        beside: Sequence[Table] = (),
    ) -> None:
        self._staging, self._ledger, self._tables = staging, ledger, tables
        self._version, self._sealed = version, (ledger, *tables, *beside)
        if staging.notes.caches.pop(ledger.name, None) != self._seal():
            for table in self._sealed:
                staging.manifest.files.pop(table.name, None)
        self._done = staging.read(ledger)

    def unchanged(self, inputs: pl.DataFrame) -> pl.DataFrame:
        """Those of the inputs whose rows are cached."""
        is_cached = self._digests(inputs).join(self._done, on=["doc", "digest"], how="semi")["doc"]
        return inputs.filter(among(is_cached))

    def forget(self, docs: pl.Series) -> None:
        """Make these documents due, for a cause that their inputs do not show."""
        self._done = self._done.filter(~among(docs))

    def update(self, inputs: pl.DataFrame, prepare: Callable[[], Work]) -> int:
        """Drop the rows of documents that are gone or changed, and add those that are missing.

        `inputs` has `doc`, `chars`, and whatever else a document's rows depend on. `prepare` is
        called only if there is work to do. It returns the number of documents that were done.
        """
        kept = self.unchanged(inputs)["doc"]
        due = inputs.filter(~among(kept))
        outputs = [Parts(self._staging, table) for table in self._tables]
        for parts in outputs:
            parts.keep(kept)
        for frames in streamed(prepare(), batches(due)) if due.height else ():
            for parts, frame in zip(outputs, frames, strict=True):
                parts.add(frame)
        for parts in outputs:
            parts.flush()
        self._staging.write(self._ledger, self._digests(inputs).sort("doc"))
        return due.height

    def seal(self) -> None:
        """Let the next run use the tables as they are now."""
        self._staging.notes.caches[self._ledger.name] = self._seal()

    def _seal(self) -> str:
        return digest(self._version, [self._staging.manifest.entries(t.name) for t in self._sealed])

    def _digests(self, inputs: pl.DataFrame) -> pl.DataFrame:
        """The version is part of each digest, so that a later cache can take it as an input."""
        return inputs.select("doc", digest=pl.struct(pl.all()).hash(hash64(self._version)))
