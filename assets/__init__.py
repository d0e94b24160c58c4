"""One thin Dagster asset to a stage."""
