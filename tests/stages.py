"""Runs the stages in order, without Dagster's second of overhead."""

from importlib import import_module

from corpusmap_pipeline.assets import STAGES


def refresh_all(run, sources=()):
    report = {}
    for name in STAGES:
        chosen = [sources or run.project.sources] if name in ("documents", "mentions") else []
        report |= import_module(f"corpusmap_pipeline.{name}.stage").refresh(run, *chosen)
    return report
