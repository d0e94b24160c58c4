"""Find the evidence for a question."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.cli import map_dir
from corpusmap_pipeline.runs.process import collect_garbage_rarely

FILTERS = ("entity", "by", "where", "source", "since", "until")
RUN_DEPTH = 10


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="*", metavar="WORDING", help='any text; a "quoted phrase" must match')
    add("--budget", type=int, metavar="CHARS", help="the most to print (default: 6000)")
    add("-k", type=int, metavar="N", help="how many hits (default: as many as deserve a place)")
    add("--offset", type=int, default=0, metavar="N", help="pass over the first N hits")
    add("--strategy", default="map", metavar="NAME", help="map (the default), paper or bm25")
    add("--entity", action="append", metavar="NAME", help="only documents with this entity")
    add("--by", action="append", metavar="NAME", help="list what this person wrote or said")
    add("--where", action="append", metavar="FIELD=VALUE", help="list records; also != and ~")
    add("--sort", metavar="ORDER", help="list in order: date (oldest first) or newest")
    add("--fields", action="append", metavar="A,B", help="list these fields of each record")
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
    collect_garbage_rarely()
    import msgspec

    from corpusmap_pipeline.interfaces.api import Map

    how = {name: getattr(args, name) for name in ("strategy", *FILTERS)}
    is_list = args.sort or args.fields or any(how[name] for name in FILTERS)
    is_asked = bool(args.question or (is_list and not args.queries))
    if is_asked == bool(args.queries) or bool(args.queries) != bool(args.run_file):
        raise CorpusMapError('give either a "QUESTION", or both --queries FILE and --run FILE')
    opened = Map(map_dir(args))
    if args.queries:
        from corpusmap_pipeline.interfaces.evaluation import questions, runs

        asked, k = questions.read(args.queries), RUN_DEPTH if args.k is None else args.k
        found = {each.id: opened.doc_ids(each.text, k, **how) for each in asked}
        runs.write(args.run_file, found, args.strategy)
        return
    how |= {name: getattr(args, name) for name in ("budget", "sort", "fields", "offset")}
    results = opened.search(_wordings(args.question, bool(args.sort)), args.k, **how)
    if args.json:
        print(msgspec.json.encode(results).decode())
    else:
        print(results.paths() if args.paths else results)


def _wordings(arguments: list[str], is_sorted: bool) -> list[str]:
    """Single words are one question that was typed without quotation marks, except in a list."""
    is_bare = not is_sorted and all(" " not in each for each in arguments)
    return [" ".join(arguments)] if is_bare else arguments
