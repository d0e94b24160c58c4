"""Export the map as a static site, or its graph as GraphML or Parquet."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("format", choices=["html", "graphml", "parquet"])
    parser.add_argument(
        "out",
        type=Path,
        metavar="OUT",
        help="a new folder or NAME.graphml, or an earlier export",
    )


def run(args: Namespace) -> None:
    if args.format == "html":
        from corpusmap_pipeline.interfaces.site.export import export_html

        print(f"Open {export_html(map_dir(args), args.out).as_uri()}")
    else:
        from corpusmap_pipeline.interfaces.graph.export import export_graphml, export_parquet

        export = export_graphml if args.format == "graphml" else export_parquet
        print(f"Wrote {export(map_dir(args), args.out)}")
