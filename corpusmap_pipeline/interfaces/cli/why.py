"""Explain why a name was merged, kept apart or left unresolved."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="a name to compare it with")


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.reports.why import why
    from corpusmap_pipeline.storage.manifest import MapFolder

    print(why(MapFolder(map_dir(args)), args.name, args.other))
