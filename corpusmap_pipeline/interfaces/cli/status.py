"""Say what the map holds and what its last run changed."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.reports.status import status
    from corpusmap_pipeline.storage.manifest import MapFolder

    print(*status(MapFolder(map_dir(args))), sep="\n")
