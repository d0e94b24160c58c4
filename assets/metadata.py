"""What Dagster shows of an asset. It is all counts, and the names of sources and columns."""

from collections.abc import Callable

import dagster as dg
import polars as pl

from corpusmap_pipeline.names.reasons import Decision
from corpusmap_pipeline.runs.run import Report, Run, Work
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, NAMES, SKIPPED, Table

# The assets that make the tables whose name is not an asset's.
MADE_BY = {"contents": "documents", "pages": "entity_pages"}


def count(frame: pl.LazyFrame) -> int:
    return int(frame.select(pl.len()).collect(engine="streaming").item())


def of_table(table: Table, key: Callable[[str], dg.AssetKey]) -> dict[str, object]:
    """The table's columns and their lineage. `key` gives an asset's key by its name."""

    def dep(origin: str) -> dg.TableColumnDep:
        name, column = origin.split(".")
        return dg.TableColumnDep(key(MADE_BY.get(name, name)), column)

    columns = [dg.TableColumn(n, str(kind), text) for n, (kind, text) in table.columns.items()]
    shown: dict[str, object] = {"dagster/column_schema": dg.TableSchema(columns)}
    if lineage := {name: [*map(dep, origins)] for name, origins in table.made_from.items()}:
        shown["dagster/column_lineage"] = dg.TableColumnLineage(lineage)
    return shown


def docs(frame: pl.LazyFrame) -> pl.Series:
    return frame.select("doc").collect().to_series()


def work(run: Run, stage: str, cached: pl.Series, source: str = "") -> Work:
    """What a stage did with a source's documents, or with all. `cached` are those it had before."""
    # A directory's rows are read, but no later stage takes them for documents.
    every = run.staging.scan(CONTENTS if stage == "documents" else DOCUMENTS)
    present = docs(every.filter(source=source) if source else every)
    processed = run.processed.pop((stage, source), 0)
    new = min(processed, int((~present.is_in(cached.implode())).sum()))
    return Work(new, processed - new, present.len() - processed)


def of_work(work: Work) -> Report:
    return {
        "documents new or changed": work.new,
        "documents redone": work.redone,
        "documents reused": work.reused,
    }


def of_partition(rows: pl.LazyFrame) -> Report:
    return {"dagster/partition_row_count": count(rows)}


def of_skips(run: Run, source: str) -> Report:
    skipped = run.staging.read(SKIPPED, source)
    records = skipped.filter(is_record()).height
    return {"files skipped": skipped.height - records, "records skipped": records}


def is_record() -> pl.Expr:
    """Whether a row of `skipped` is one record of a file, and not the whole of it."""
    return (pl.col("file") != "") & (pl.col("path") != pl.col("file"))


def of_map(run: Run) -> Report:
    """The totals that Dagster plots from run to run."""
    names = run.staging.scan(NAMES).filter(pl.col("decision") == Decision.UNRESOLVED.value)
    counts = run.staging.notes.counts
    return {
        "documents": counts["documents"],
        "entities": counts["entities"],
        "unresolved names": count(names.unique("key")),
    }
