"""Open pages, documents, conversations or ranges of lines."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="+", metavar="NAME_OR_ID", help="a name, an id, a path, or PATH:5-19"
    )
    parser.add_argument("--outline", action="store_true", help="print only a document's sections")


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.api import Map

    opened = Map(map_dir(args))
    print(opened.outline(*args.names) if args.outline else opened.show(*args.names))
