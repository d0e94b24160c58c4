"""Run Dagster's UI and daemon on loopback, with the nightly schedule on."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="?", metavar="CORPUS", help="if no map remembers it yet")
    parser.add_argument("--port", type=int, default=3000)


def run(args: Namespace) -> None:
    from corpusmap_pipeline.orchestration.ui import serve
    from corpusmap_pipeline.runs.project import locate

    serve(locate(args.corpus, args.map, args.config), args.port)
