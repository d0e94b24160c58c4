"""Builds or refreshes a map through its Dagster job."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.paths import StrPath
from corpusmap_pipeline.resolution.catalog import types
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, Progress, Work


@dataclass(frozen=True)
class Summary:
    map_dir: Path
    counts: dict[str, int]  # documents, entities, pages, skipped, repeated ids
    changes: dict[str, int]
    withheld: int  # restricted files and records that were left out
    warnings: list[str]
    seconds: float
    passed_over: dict[str, int]  # files and records left out by a stated rule, by reason
    work: dict[str, Work]  # by asset: the documents that were new, redone and reused


def build(
    corpus: StrPath | None = None,
    map_dir: StrPath | None = None,
    config: StrPath | None = None,
    *,
    catalog: StrPath | None = None,
    extractor: str | None = None,
    audience: str | None = None,
    sources: Sequence[str] = (),
    force: bool = False,
    since: str | None = None,
    until: str | None = None,
    allow_deletions: bool = False,
    strict: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Build a map, or refresh it. The arguments are those of `corpusmap build`."""
    started = time.monotonic()
    project = locate(
        corpus, map_dir, config, catalog=catalog, extractor=extractor, audience=audience
    )
    options = Options(force, since, until, allow_deletions, strict)
    for name in sources:
        if name not in project.sources:
            raise CorpusMapError(f'unknown source "{name}"; {did_you_mean(name, project.sources)}')
    advisers.check(project)
    if catalog and project.catalog:  # before the map comes to remember it
        types.load(project.catalog)

    from corpusmap_pipeline.assets.session import Session
    from corpusmap_pipeline.orchestration.job import materialise

    with Session(lambda: project, options, progress, wait=False) as session:
        run = session.run
        materialise(session, sources or list(project.sources))
    notes, warnings = run.staging.notes, list(dict.fromkeys(run.warnings))
    seconds = time.monotonic() - started
    return Summary(
        project.folder.root,
        notes.counts,
        notes.changes,
        run.withheld,
        warnings,
        seconds,
        notes.passed_over,
        {stage: Work.total(by_source.values()) for stage, by_source in session.work.items()},
    )
