"""The `catalog` stage: keep the catalog frozen, unless it is pinned or no longer fits."""

import msgspec
import polars as pl

from corpusmap_pipeline.digests import digest, hash64
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.names import lexicon
from corpusmap_pipeline.resolution.catalog import types
from corpusmap_pipeline.resolution.catalog.types import EntityType
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.storage.parts import Lookup
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import BASIS, CATALOG, CONTENTS

SAMPLES = 3
SAMPLE_CHARS = 1_500_000  # of all samples together
DOCUMENT_CHARS = 8_000


def refresh(run: Run) -> Report:
    staging, pinned = run.staging, run.project.catalog
    given = types.load(pinned) if pinned else None
    adviser = digest(advisers.version(run, "catalog") or lexicon.mapping("kinds"))
    step = run.step("catalog", ["contents"], given, adviser)
    if not step.due:
        return {"catalog": "unchanged"}
    ids = staging.scan(CONTENTS).select("given_id").collect().to_series()
    present = pl.Series("id_digest", [hash64(each) for each in ids], pl.UInt64)
    known = present.is_in(staging.read(BASIS)["id_digest"].implode()).sum()
    # A revoked document may have shaped the catalog, so nothing of that catalog is kept.
    is_sound = staging.notes.catalog_by == adviser and not staging.notes.revoked
    if given is not None:
        catalog, how, staging.notes.catalog_by = given, "pinned", "its file"
        # The file may come from a map for more readers than this one.
        if run.is_partial:
            _drop_lost_examples(run, catalog)
    elif is_sound and 2 * known >= present.len():
        catalog, how = types.of_rows(staging.read(CATALOG).to_dicts()), "frozen"
        _drop_lost_examples(run, catalog)
    else:
        catalog, how = _induced(run), "induced"
        staging.notes.catalog_by = None if advisers.incomplete(run) else adviser
    if how != "frozen":
        staging.write(BASIS, present.unique().sort().to_frame())
    staging.write(CATALOG, CATALOG.of([msgspec.structs.astuple(each) for each in catalog]))
    step.done(complete=not advisers.incomplete(run))
    return {"catalog": how}


def sampled(staging: Staging) -> list[list[str]]:
    """Disjoint samples. Each folder and each file of records has its turn, however small."""
    documents = staging.scan(CONTENTS).filter(pl.col("kind") != "row")
    folder = pl.col("file").str.replace("[^/]*$", "")
    stratum = pl.when(pl.col("given_id") == pl.col("file")).then(folder).otherwise("file")
    size = pl.col("chars").clip(100, DOCUMENT_CHARS).cast(pl.Int64)
    chosen = (
        documents.select("doc", "given_id", size=size, stratum=stratum)
        .collect()
        .with_columns(shuffled=pl.col("given_id").hash())
        .sort("shuffled", "doc")
        .with_columns(turn=pl.col("size").cum_sum().over("stratum"))
        .sort("turn", "shuffled", "doc")
        .filter(pl.col("size").cum_sum() <= SAMPLE_CHARS)
    )
    texts = Lookup(staging, CONTENTS).rows(chosen["doc"], "text").join(chosen, on="doc")
    rows = texts.sort("shuffled", "doc")["text"].str.head(DOCUMENT_CHARS)
    return [rows[turn::SAMPLES].to_list() for turn in range(SAMPLES)]


def _induced(run: Run) -> list[EntityType]:
    """The usual kinds, revised by a model if there is one. The registry adds the corpus's own."""
    kinds = [*map(types.usual, lexicon.kinds())]
    if advisers.version(run, "catalog") is None:
        return kinds
    return advisers.catalog(run, sampled(run.staging), kinds) or kinds


def _drop_lost_examples(run: Run, catalog: list[EntityType]) -> None:
    """An example stays only while some document still has it."""
    lost = {example for each in catalog for example in each.examples}
    for part in run.staging.parts(CONTENTS):
        for column in "title", "metadata", "text":
            if lost:
                found = pl.col(column).str.extract_many(sorted(lost), overlapping=True)
                lost -= set(part.select(found.explode().unique()).collect().to_series())
    for each in catalog:
        each.examples = [example for example in each.examples if example not in lost]
