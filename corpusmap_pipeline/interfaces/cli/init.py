"""Write a commented corpusmap.toml, with a source for each top-level folder."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="?", default=".", metavar="CORPUS", help="default: here")


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.starter import write_settings

    path = args.config or Path("corpusmap.toml")
    sources = write_settings(Path(args.corpus), path)
    print(f"Wrote {path} with the sources {', '.join(sources)}")
    print("Next: corpusmap build" + (f" --config {shlex.quote(str(path))}" if args.config else ""))
