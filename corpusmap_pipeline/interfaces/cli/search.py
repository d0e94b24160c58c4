"""Find the evidence for a question."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="*", metavar="QUESTION", help='any text; a "quoted phrase" must match')
    add("-k", type=int, default=10, metavar="N", help="how many hits (default: 10)")
    add("--offset", type=int, default=0, metavar="N", help="pass over the first N hits")
    add("--strategy", default="map", metavar="NAME", help="map (the default), paper or bm25")
    add("--entity", action="append", metavar="NAME", help="only documents with this entity")
    add("--source", metavar="NAME", help="only documents of this source")
    add("--since", metavar="DATE", help="only documents of this year, month or day, or later")
    add("--until", metavar="DATE", help="only documents of this year, month or day, or earlier")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="print the results as JSON")
    form("--paths", action="store_true", help="print only paths and titles")
    form("--queries", type=Path, metavar="FILE", help="search for each question in a BEIR file")
    add("--run", type=Path, dest="run_file", metavar="FILE", help="with --queries: the TREC run")


def run(args: Namespace) -> None:
    # A search never needs BLAS's threads, and starting them is a good part of its time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import msgspec

    from corpusmap_pipeline.interfaces.api import Map

    if bool(args.question) == bool(args.queries) or bool(args.queries) != bool(args.run_file):
        raise CorpusMapError('give either a "QUESTION", or both --queries FILE and --run FILE')
    opened = Map(map_dir(args))
    how = {name: getattr(args, name) for name in ("strategy", "entity", "source", "since", "until")}
    if args.queries:
        from corpusmap_pipeline.interfaces.evaluation import questions, runs

        asked = questions.read(args.queries)
        found = {each.id: opened.doc_ids(each.text, args.k, **how) for each in asked}
        runs.write(args.run_file, found, args.strategy)
        return
    results = opened.search(" ".join(args.question), args.k, offset=args.offset, **how)
    if args.json:
        print(msgspec.json.encode(results).decode())
    else:
        print(results.paths() if args.paths else results)
