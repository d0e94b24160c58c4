"""Export the map as a static site, to open from disk."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("format", choices=["html"])
    parser.add_argument("out", type=Path, metavar="OUT", help="a new folder, or an earlier export")


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.site.export import export_html

    print(f"Open {export_html(map_dir(args), args.out).as_uri()}")
