"""Have the LLM named in the settings answer a question from the map."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="+", metavar="QUESTION")
    add("--budget", type=int, metavar="TOKENS", help="the most to spend (default: 100000)")
    add("--json", action="store_true", help="print the answer, its documents and its use as JSON")


def run(args: Namespace) -> None:
    import msgspec

    from corpusmap_pipeline.interfaces.agent import answering
    from corpusmap_pipeline.interfaces.agent.tools import Tools
    from corpusmap_pipeline.interfaces.api import Map
    from corpusmap_pipeline.models.llm.endpoint import Endpoint
    from corpusmap_pipeline.runs.project import locate
    from corpusmap_pipeline.search.results import printable

    question = " ".join(args.question).encode(errors="replace").decode().strip()
    if not question:
        raise CorpusMapError('the question is empty; run corpusmap ask "QUESTION"')
    tools = Tools(Map(map_dir(args)))
    budget = answering.BUDGET_TOKENS if args.budget is None else args.budget
    with Endpoint(locate(None, args.map, args.config).settings.llm) as endpoint:
        answer = answering.answer(endpoint, tools, question, budget)
    use = f"{answer.input_tokens:,} input and {answer.output_tokens:,} output tokens"
    if answer.failure:
        raise CorpusMapError(f"{answer.failure} (after {use})")
    if args.json:
        print(msgspec.json.encode(answer).decode())
        return
    sources = (
        "\n  ".join(["Documents:", *answer.paths]) if answer.paths else "It cites no document."
    )
    print(printable(f"{answer.text}\n\n{sources}\n{use}, {answer.tool_calls} tool calls"))
