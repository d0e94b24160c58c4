"""Takes the reading of a file from another audience's map, where it is the same for everyone."""

from collections.abc import Iterator, Sequence

import polars as pl

from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.storage.parts import among, compact
from corpusmap_pipeline.storage.staging import Tables
from corpusmap_pipeline.storage.tables import CONTENTS, ENTRIES, FILES, PASSED_OVER, SKIPPED


def whole_files(outcome: Outcome, names: list[str], lenders: Sequence[Tables]) -> list[str]:
    """Add to the outcome what lenders have read of these files, and return the other files.

    The listing has admitted each of them for this audience. A lender's reading serves if the bytes
    and the setup are the same, and no part of the file is restricted or was skipped.
    """
    if not (names and lenders):
        return names
    source = outcome.source
    wanted = FILES.of([(name, *outcome.files[name]) for name in names]).filter(
        pl.col("digest") != ""
    )
    lent: set[str] = set()
    for lender in lenders:
        if wanted.is_empty():
            break
        same = wanted.join(lender.read(FILES, source), on=["file", "digest", "content", "groups"])
        files = same.select("file").join(lender.read(SKIPPED, source), on="file", how="anti")
        if files.is_empty():
            continue
        is_lent = pl.col("file").is_in(files["file"].implode())
        docs = lender.scan(CONTENTS, source).filter(is_lent).select("doc").collect()["doc"]
        counted = lender.read(PASSED_OVER, source).filter(is_lent)
        outcome.reuse(docs, counted)
        outcome.entries.append(lender.read(ENTRIES, source).filter(among(docs)))
        outcome.copies.append(pl.DataFrame({"doc": docs, "copy": docs}))
        wanted = wanted.filter(~is_lent)
        lent.update(files["file"])
    return [name for name in names if name not in lent]


def copies(outcome: Outcome, holders: Sequence[Tables]) -> Iterator[pl.DataFrame]:
    """The rows of `contents` for `outcome.copies`, from the first map that has each original."""
    if not outcome.copies:
        return
    held = outcome.before.select(copy="doc")
    wanted = pl.concat(outcome.copies).join(held, on="copy", how="anti")
    for holder in holders:
        for part in holder.parts(CONTENTS, outcome.source) if wanted.height else ():
            rows = (
                part.filter(among(wanted["doc"]))
                .collect()
                .join(wanted, on="doc", maintain_order="left")
            )
            wanted = wanted.filter(~among(rows["doc"]))
            yield compact(CONTENTS.conform(rows.with_columns(doc="copy")))
    if wanted.height:
        raise OSError("a map no longer has the documents that were to be copied from it")
