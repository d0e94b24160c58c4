"""Rows that are worked out one document at a time, and kept while its inputs stay the same."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import polars as pl

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.digests import digest, hash64
from corpusmap_pipeline.storage import lending
from corpusmap_pipeline.storage.parts import PART_BYTES, SMALL_PART_BYTES, Lookup, Parts, among
from corpusmap_pipeline.storage.staging import Staging, Tables
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, Table

THREADS = 2
DOCUMENT_CHARS = 500  # the cost of a document besides its text
# From some rows of a cache's inputs to those documents' rows of each of its tables.
Work = Callable[[pl.DataFrame], Sequence[pl.DataFrame]]
# Given a map and inputs that it has cached: the documents due for a cause that inputs do not show.
Outdated = Callable[[Tables, pl.DataFrame], pl.Series]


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
    """Consecutive rows, with about a part's worth of text, or less to give each thread some."""
    total = (inputs["chars"].cast(pl.Int64) + DOCUMENT_CHARS).cum_sum()
    share = total.tail(1).sum() // THREADS + 1
    start = 0
    for size in (total // min(PART_BYTES, max(share, SMALL_PART_BYTES))).rle().struct["len"]:
        yield inputs.slice(start, size)
        start += size


class Cache:
    """Some tables, and a `ledger` of the inputs that each document's rows in them came from.

    A map's rows serve only if they are of this `version`, and its files are those that it was
    sealed with. Tables in `beside` are the caller's to write, and count for the seal.
    """

    def __init__(
        self,
        staging: Staging,
        lenders: Sequence[Tables],
        ledger: Table,
        tables: Sequence[Table],
        version: object,
        beside: Sequence[Table] = (),
    ) -> None:
        self._staging, self._ledger, self._tables = staging, ledger, tables
        self._version, self._sealed = version, (ledger, *tables, *beside)
        self._lenders = [each for each in lenders if self._is_sealed(each)]
        if not self._is_sealed(staging):
            for table in self._sealed:
                staging.manifest.files.pop(table.name, None)

    def update(
        self, inputs: pl.DataFrame, prepare: Callable[[], Work], outdated: Outdated | None = None
    ) -> int:
        """Drop the rows of documents that are gone or changed, and add those that are missing.

        `inputs` has `doc`, `chars`, and whatever else a document's rows depend on. `prepare` is
        called only if there is work to do. It returns the number of documents that were worked on.
        """
        # The version is part of each digest, so that a later cache can take that as an input.
        inputs = inputs.with_columns(digest=pl.struct(pl.all()).hash(hash64(self._version)))
        outputs = [Parts(self._staging, table) for table in self._tables]

        def add(frames: Sequence[pl.DataFrame]) -> None:
            for parts, frame in zip(outputs, frames, strict=True):
                parts.add(frame)

        kept = self._cached(self._staging, inputs, outdated)["doc"]
        for parts in outputs:
            parts.keep(kept)
        due = inputs.filter(~among(kept))
        for lender in self._lenders:
            lent = [kept.clear()]
            for docs, frames in self._lent(lender, due, outdated):
                add(frames)
                lent.append(docs)
            due = due.filter(~among(pl.concat(lent)))
        for made in streamed(prepare(), batches(due), THREADS) if due.height else ():
            add(made)
        for parts in outputs:
            parts.flush()
        self._staging.write(self._ledger, inputs.select("doc", "digest").sort("doc"))
        return due.height

    def seal(self) -> None:
        """Let later runs use the tables as they are now."""
        self._staging.notes.caches[self._ledger.name] = self._seal(self._staging)

    def _cached(
        self, holder: Tables, inputs: pl.DataFrame, outdated: Outdated | None
    ) -> pl.DataFrame:
        """Those of the inputs whose rows the map has."""
        done = holder.read(self._ledger)
        same = inputs.join(done, on=["doc", "digest"], how="semi", maintain_order="left")
        return same.filter(~among(outdated(holder, same))) if outdated and same.height else same

    def _lent(
        self, lender: Tables, due: pl.DataFrame, outdated: Outdated | None
    ) -> Iterator[tuple[pl.Series, list[pl.DataFrame]]]:
        """In batches, the documents that the lender has done from the same inputs, and its rows."""
        with suppress(*lending.FAILURES):
            if due.height and (same := self._cached(lender, due, outdated)).height:
                theirs = [Lookup(lender, table) for table in self._tables]
                for batch in batches(same):
                    yield batch["doc"], [each.rows(batch["doc"]) for each in theirs]

    def _is_sealed(self, holder: Tables) -> bool:
        return holder.notes.caches.get(self._ledger.name) == self._seal(holder)

    def _seal(self, holder: Tables) -> str:
        return digest(self._version, [holder.manifest.entries(t.name) for t in self._sealed])
