"""What every stage is given: the project, the staged map, the workers and the run's options."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.paths import DEFAULT_MAP
from corpusmap_pipeline.runs.ledger import Ledger
from corpusmap_pipeline.runs.project import Project, remembered
from corpusmap_pipeline.runs.workers import Pool
from corpusmap_pipeline.storage.caching import Cache
from corpusmap_pipeline.storage.lending import Lender, lenders
from corpusmap_pipeline.storage.manifest import MapFolder
from corpusmap_pipeline.storage.replies import Replies
from corpusmap_pipeline.storage.staging import MODES, Staging, Step
from corpusmap_pipeline.storage.tables import Table

# What a stage reports, by label. Dagster records it, so it holds no document's text or name.
Report = dict[str, int | float | str]
# Called with a task's name, the work done and the work in all.
Progress = Callable[[str, int, int], None]


class Work(NamedTuple):
    """How many documents a stage did for the first time, did again, and took from its cache."""

    new: int
    redone: int
    reused: int

    @classmethod
    def total(cls, works: Iterable["Work"]) -> "Work":
        return cls(*map(sum, zip(cls(0, 0, 0), *works, strict=True)))

    def __str__(self) -> str:
        return f"{self.new:,} new or changed, {self.redone:,} redone, {self.reused:,} reused"


@dataclass(frozen=True)
class Options:
    force: bool = False  # redo cached work
    since: str | None = None  # with force: only for documents of these dates
    until: str | None = None
    allow_deletions: bool = False
    strict: bool = False
    is_run_config: bool = False  # they come from Dagster, not from the command line

    def __post_init__(self) -> None:
        for day in filter(None, (self.since, self.until)):
            try:
                valid = date.fromisoformat(day).isoformat() == day
            except ValueError:
                valid = False
            if not valid:
                raise CorpusMapError(f'"{day}" is not a date; write it as 2026-03-31')
            if not self.force:
                raise CorpusMapError(
                    f"since and until choose what force redoes; add {self.spelling('force')}"
                )
        if self.since and self.until and self.since > self.until:
            raise CorpusMapError(f"since ({self.since}) is after until ({self.until}); swap them")

    def spelling(self, switch: str) -> str:
        """How the user turns this option on, for a message."""
        if self.is_run_config:
            return f"`{switch}: true` in the run configuration"
        return f"--{switch.replace('_', '-')}"

    def forced(self) -> pl.Expr:
        """Whether a document's cached work must be redone."""
        day = pl.col("date").str.head(10)
        if not (self.since or self.until):
            return day.is_not_null() & self.force
        return day.is_between(pl.lit(self.since or "0"), pl.lit(self.until or "9"))


@dataclass
class Run:
    project: Project
    staging: Staging
    pool: Pool
    options: Options
    progress: Progress
    # Restricted files and records left out. This count is never stored in the map.
    withheld: int = 0
    warnings: list[str] = field(default_factory=list)
    # By stage and source: the documents that were worked on, and not taken from the cache.
    processed: Counter[tuple[str, str]] = field(default_factory=Counter)
    due: set[str] = field(default_factory=set)  # the steps that could not be reused

    @cached_property
    def ledger(self) -> Ledger:
        """What this run has asked of models."""
        return Ledger(Replies(self.project.folder))

    def lenders(self) -> list[Lender]:
        """The other audiences' maps, as they are now. A forced run copies nothing from them."""
        if self.options.force or not self.project.settings.audiences:
            return []
        everybody = MapFolder((self.project.home / DEFAULT_MAP).resolve())
        folders = dict.fromkeys(
            [everybody, *(each.folder for each in self.project.with_audiences())]
        )
        return lenders(self.staging, (each for each in folders if each != self.project.folder))

    @property
    def is_partial(self) -> bool:
        """Whether there are documents that the map's readers may not know of."""
        return self.staging.notes.partial

    @property
    def grace_seconds(self) -> float:
        """How long what the map no longer holds may stay on disk."""
        notes = self.staging.notes
        # After damage or an upgrade, a revocation may have gone unnoticed.
        return 0 if notes.revoked or notes.reread else self.project.settings.grace_hours * 3600

    def step(self, name: str, reads: Iterable[str], *depends_on: object) -> Step:
        if self.options.force:
            self.staging.manifest.steps.get(name, {}).pop("", None)
        step = self.staging.step(name, reads, *depends_on)
        if step.due:
            self.due.add(name)
        return step

    def cache(
        self, ledger: Table, tables: Sequence[Table], version: object, beside: Sequence[Table] = ()
    ) -> Cache:
        if self.options.force:
            self.staging.notes.caches.pop(ledger.name, None)
        return Cache(self.staging, self.lenders(), ledger, tables, version, beside)


@contextmanager
def open_run(
    project: Project, options: Options, progress: Progress | None = None, wait: bool = False
) -> Iterator[Run]:
    """Hold the map's lock and workers. With `wait`, let another writer finish first."""
    origin = remembered(project.folder)
    if origin and origin.audience != project.audience:
        owner = f'audience "{origin.audience}"' if origin.audience else "everybody"
        raise CorpusMapError(f"{project.folder.root} is the map for {owner}; use another folder")
    with ExitStack() as stack:
        staging = stack.enter_context(Staging.open(project.folder, wait, thorough=options.force))
        # A changed setting closes the folder. Publishing opens it again.
        if staging.notes.readable_by != project.readable_by:
            project.folder.root.chmod(MODES["owner"])
            staging.notes.readable_by = "owner"
        pool = Pool(project.settings.workers, stack)
        yield Run(project, staging, pool, options, progress or (lambda *_: None))
