"""The corrections that would change most documents, as lines to paste into the settings."""

import json

import polars as pl

from corpusmap_pipeline.resolution import suggestions
from corpusmap_pipeline.storage.manifest import MapFolder

MOST = 5


def suggested_corrections(folder: MapFolder) -> list[str]:
    manifest = folder.manifest()
    names, registry, pages = (
        pl.read_parquet(folder.paths(manifest, table)) for table in ("names", "registry", "pages")
    )
    if "score" not in names.columns:  # a map of an earlier format
        return []
    paged = registry.join(pages, on="entity_id").rename({"units": "docs"})
    missing = [
        f"[[entities]]\nname = {_quoted(name)}  # {docs:,} documents"
        for name, docs in suggestions.unresolved(names, MOST)
    ]
    twins = [
        f"  [{_quoted(other)}, {_quoted(name)}],  # {docs:,} documents"
        for name, other, docs in suggestions.duplicates(paged, MOST)
    ]
    lines = []
    if missing:
        lines += ["", "# Frequent names with no page. Copy any that should have one:", *missing]
    if twins:
        lines += ["", "# Pages that may be one. Copy any that are:", "[corrections]"]
        lines += ["merge = [", *twins, "]"]
    return lines


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
