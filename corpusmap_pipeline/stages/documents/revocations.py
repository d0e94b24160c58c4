"""Finds the documents that the map holds and that its audience may no longer read."""

from collections import Counter
from os.path import isfile
from posixpath import basename

import polars as pl

from corpusmap_pipeline.runs.access import Gate
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.documents.outcome import Outcome
from corpusmap_pipeline.stages.documents.rows import fingerprint
from corpusmap_pipeline.stages.documents.versions import content_digest
from corpusmap_pipeline.storage.parts import among
from corpusmap_pipeline.storage.tables import CONTENTS, SKIPPED


def revoked(run: Run, own: Outcome, outcomes: list[Outcome]) -> pl.Series:
    """The source's lost documents that are withheld now, where they were or anywhere else."""
    lost = own.lost()
    has_restrictions = any(each.restricts or each.withheld for each in outcomes)
    if lost.is_empty() or own.listing.failed or not has_restrictions:
        return lost["doc"].clear()
    files = [*own.withheld, *(own.unread if own.restricts else ()), *_moved(run, own, outcomes)]
    hidden = {value for each in outcomes for values in each.withheld.values() for value in values}
    is_lost = among(lost["doc"]) & (pl.col("text") != "")
    records = [
        doc
        for part in run.staging.parts(CONTENTS, own.source)
        for doc, *said in part.filter(is_lost).select("doc", "date", "text").collect().iter_rows()
        if fingerprint(*said) in hidden
    ]
    same_record = among(pl.Series(records, dtype=pl.UInt64))
    folders = [name for name in own.withheld if name[-1:] in ("", "/")]
    within = (pl.col("file").str.starts_with(folder) for folder in folders)
    return lost.filter(pl.any_horizontal(pl.col("file").is_in(files), same_record, *within))["doc"]


def unchecked(run: Run, own: Outcome, gate: Gate) -> pl.Series:
    """When access changes: the lost documents whose names alone do not show that they may stay."""
    lost = own.lost()
    names_tell = run.project.readable_by == "owner" and not gate.source.fields.readers
    names = lost["file"].unique().to_list() if names_tell else []
    safe = [name for name in names if gate.opens(name)]
    # A record with a key may come from an attachment or an archive's member that a pattern closes.
    may_be_member = (pl.col("key") != "") & bool(gate.parent_sources)
    return lost.filter(pl.col("restricted") | may_be_member | ~pl.col("file").is_in(safe))["doc"]


def lost_skips(run: Run, own: Outcome) -> pl.DataFrame:
    """Rows of `skipped` that are gone. They hold no text, but a name can be a secret too."""
    now = pl.Series([row.path for row in own.skipped], dtype=pl.String).implode()
    return run.staging.read(SKIPPED, own.source).filter(~pl.col("path").is_in(now))


def _moved(run: Run, own: Outcome, outcomes: list[Outcome]) -> list[str]:
    """Files that a withheld file equals, in its bytes or in a name that no other file had."""
    withheld = [name for each in outcomes for name in each.listing.withheld]
    contents = {
        each.listing.mirror.version(path)
        if each.listing.mirror
        else content_digest(path, run.project.sources[each.source])
        for each in outcomes
        for path in each.listing.withheld.values()
        if isfile(path)
    } - {""}
    known = own.recorded
    unique = {name for name, count in Counter(map(basename, known)).items() if count == 1}
    names = unique.intersection(map(basename, withheld))
    return [
        name
        for name, version in known.items()
        if version.content in contents
        or (basename(name) in names and name not in own.listing.readable)
    ]
