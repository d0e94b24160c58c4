"""Build a map of a corpus, or refresh it."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corpusmap_pipeline.runs.process import tune_for_building

VERBS = {"documents": "Read", "mentions": "Extracted", "search_index": "Indexed"}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="?", metavar="CORPUS", help="the folder to read; a map remembers it")
    add("--catalog", metavar="FILE", help='pin the types to this YAML file; "auto" unpins them')
    add("--extractor", metavar="NAME", help="rules (the default), spacy, gliner or llm")
    add("--audience", metavar="NAME", help="build this audience's map")
    add(
        "--source",
        dest="sources",
        action="append",
        default=[],
        metavar="NAME",
        help="refresh only this source",
    )
    add("--force", action="store_true", help="redo cached work")
    add("--since", metavar="DATE", help="with --force: only documents of this date or later")
    add("--until", metavar="DATE", help="with --force: only documents of this date or earlier")
    add("--allow-deletions", action="store_true", help="accept a missing or shrunken source")
    add("--strict", action="store_true", help="fail if any file or record is skipped")


def run(args: Namespace) -> None:
    tune_for_building()
    from corpusmap_pipeline.interfaces.reports.status import describe
    from corpusmap_pipeline.orchestration.building import build
    from corpusmap_pipeline.storage.manifest import MapFolder

    passed = {name: value for name, value in vars(args).items() if name not in ("run", "map")}
    with _bars() as progress:
        summary = build(map_dir=args.map, progress=progress, **passed)
    print(f"Built {summary.map_dir} in {summary.seconds:.1f} s")
    print(*describe(MapFolder(summary.map_dir).manifest().notes), sep="\n")
    for stage, work in summary.work.items():
        print(f"{VERBS[stage]}: {work}")
    if summary.withheld:
        print(f"{summary.withheld:,} restricted files and records were left out")
    for warning in summary.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    is_usual = not (args.map or args.audience)
    where = "" if is_usual else f" --map {shlex.quote(str(args.map or summary.map_dir))}"
    print(f'Next: corpusmap search "QUESTION"{where}, or read {summary.map_dir / "index.md"}')


@contextmanager
def _bars() -> Iterator[Callable[[str, int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), transient=True) as bars:

        def advance(name: str, done: int, total: int) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(name)
            bars.update(tasks[name], completed=done, total=total)

        yield advance
