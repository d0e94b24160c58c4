"""Runs the stages in order, without Dagster's second of overhead."""

from importlib import import_module

from corpusmap_pipeline.assets import STAGES
from corpusmap_pipeline.stages.publishing import publish


def refresh_all(run, sources=()):
    report = {}
    for name in STAGES:
        chosen = [sources or run.project.sources] if name in ("documents", "mentions") else []
        last = import_module(f"corpusmap_pipeline.stages.{name}.stage").refresh(run, *chosen)
        report |= last
    return report | publish(run, last)
