"""Runs the Dagster job for `build`, and starts Dagster's UI."""
