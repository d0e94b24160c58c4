"""Say what the map holds, what its last run changed, and what you may want to correct."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.reports.status import status
    from corpusmap_pipeline.interfaces.reports.suggestions import suggested_corrections
    from corpusmap_pipeline.storage.manifest import MapFolder

    folder = MapFolder(map_dir(args))
    print(*status(folder), sep="\n")
    for line in suggested_corrections(folder):
        print(line)
