"""Open pages, documents, conversations or ranges of lines."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="+", metavar="NAME_OR_ID", help="a name, an id, a path, or PATH:5-19"
    )


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.api import Map

    print(Map(map_dir(args)).show(*args.names))
