"""One thin Dagster asset to a stage. Each module's `define` makes the asset for one map."""

STAGES = (
    "documents",
    "catalog",
    "mentions",
    "registry",
    "links",
    "relations",
    "search_index",
    "entity_pages",
)
