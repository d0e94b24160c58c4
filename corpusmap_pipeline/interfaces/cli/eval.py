"""Score the map's search on your own questions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.cli import map_dir

FIELDS = {"id": "each question's id", "question": "its text", "gold": "the ids of its evidence"}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", type=Path, metavar="QUESTIONS", help="JSONL, JSON, CSV, TSV or a BEIR folder")
    add("--qrels", type=Path, metavar="FILE", help="BEIR or TREC judgements of those questions")
    for part, meaning in FIELDS.items():
        add(f"--{part}-field", metavar="NAME", help=f"the field that holds {meaning}")
    add("-k", type=int, action="append", metavar="N", help="a rank to score at (default: 5 and 10)")
    add("--strategy", action="append", metavar="NAME", help="map, paper or bm25 (default: all)")
    add("--plot", type=Path, metavar="FILE.svg", help="draw evidence found against words read")
    add("--agent", action="store_true", help="compare an LLM's answers with and without the map")
    add("--json", action="store_true", help="print the figures as JSON")


def run(args: Namespace) -> None:
    import msgspec

    from corpusmap_pipeline.interfaces.api import Map
    from corpusmap_pipeline.interfaces.evaluation import plot, questions, scoring
    from corpusmap_pipeline.search.searching import STRATEGIES

    if args.plot and args.plot.suffix.lower() != ".svg":
        raise CorpusMapError(f"{args.plot}: the plot is an SVG; give a name that ends in .svg")
    named = {part: getattr(args, f"{part}_field") for part in FIELDS}
    if args.agent:
        _compare_agents(args, named)
        return
    asked = questions.labelled(args.questions, args.qrels, named)
    cuts, strategies = sorted(set(args.k or (5, 10))), args.strategy or list(STRATEGIES)
    evaluation = scoring.evaluate(Map(map_dir(args)).index, asked, cuts, strategies)
    print(msgspec.json.encode(evaluation).decode() if args.json else evaluation)
    if args.plot:
        args.plot.write_text(plot.svg(evaluation.curves), encoding="utf-8")


def _compare_agents(args: Namespace, named: dict[str, str | None]) -> None:
    import msgspec

    from corpusmap_pipeline.interfaces.agent import comparison, tasks
    from corpusmap_pipeline.interfaces.api import Map
    from corpusmap_pipeline.runs.project import locate

    if args.k or args.strategy or args.plot:
        raise CorpusMapError(
            "-k, --strategy and --plot score a search; leave them out with --agent"
        )
    opened, settings = Map(map_dir(args)), locate(None, args.map, args.config).settings.llm
    asked = tasks.read(opened, args.questions, args.qrels, named)
    scores = comparison.compare(opened, settings, asked)
    print(msgspec.json.encode(scores).decode() if args.json else comparison.table(scores))
