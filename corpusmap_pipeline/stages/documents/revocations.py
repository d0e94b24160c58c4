"""Finds the documents that the map holds and that its audience may no longer read."""

from collections import Counter
from os.path import isfile
from posixpath import basename

import polars as pl

from corpusmap_pipeline.readers import is_plain
from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents.rows import fingerprint
from corpusmap_pipeline.stages.documents.source import Outcome, file_digest
from corpusmap_pipeline.storage.tables import CONTENTS, FILES, SKIPPED


def revoked(run: Run, own: Outcome, outcomes: list[Outcome]) -> pl.Series:
    """The source's lost documents that are withheld now, where they were or anywhere else."""
    lost = own.lost()
    if lost.is_empty() or not any(each.restricts or each.withheld for each in outcomes):
        return lost["doc"].clear()
    files = [*own.withheld, *(own.unread if own.restricts else ()), *_moved(run, own, outcomes)]
    hidden = {value for each in outcomes for values in each.withheld.values() for value in values}
    is_lost = pl.col("doc").is_in(lost["doc"].implode()) & (pl.col("text") != "")
    records = [
        doc
        for part in run.staging.parts(CONTENTS, own.source)
        for doc, *said in part.filter(is_lost).select("doc", "date", "text").collect().iter_rows()
        if fingerprint(*said) in hidden
    ]
    same_record = pl.col("doc").is_in(pl.Series(records, dtype=pl.UInt64).implode())
    return lost.filter(pl.col("file").is_in(files) | same_record)["doc"]


def unchecked(own: Outcome, gate: Gate) -> pl.Series:
    """When access changes: the lost documents whose names alone do not show that they may stay."""
    lost = own.lost()
    names = [] if gate.source.fields.readers else lost["file"].unique().to_list()
    # Any file but a plain one may have members that a pattern closes.
    safe = [
        name for name in names if gate.opens(name) and (is_plain(name) or not gate.parent_sources)
    ]
    return lost.filter(pl.col("restricted") | ~pl.col("file").is_in(safe))["doc"]


def lost_skips(run: Run, own: Outcome) -> pl.DataFrame:
    """Rows of `skipped` that are gone. They hold no text, but a name can be a secret too."""
    tonight = pl.Series([row[0] for row in own.skipped], dtype=pl.String).implode()
    return run.staging.read(SKIPPED, own.source).filter(~pl.col("path").is_in(tonight))


def _moved(run: Run, own: Outcome, outcomes: list[Outcome]) -> list[str]:
    """Files that a withheld file equals, in its bytes or in a name that no other file had."""
    withheld = {name: path for each in outcomes for name, path in each.listing.withheld.items()}
    contents = {file_digest(path) for path in withheld.values() if isfile(path)}
    known = dict(run.staging.read(FILES, own.source).iter_rows())
    unique = {name for name, count in Counter(map(basename, known)).items() if count == 1}
    names = unique.intersection(map(basename, withheld))
    return [
        name
        for name, digest in known.items()
        if digest.partition(".")[0] in contents
        or (basename(name) in names and name not in own.listing.readable)
    ]
