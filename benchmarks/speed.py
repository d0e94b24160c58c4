"""Times every command through the CLI, Python, Dagster and MCP, beside GraphRAG's extraction.

    python benchmarks/speed.py CORPUS [CORPUS ...] [--peer PYTHON]

PYTHON is an interpreter with graphrag and spaCy's en_core_web_md. Questions come from a
queries.jsonl beside the corpus, else from the map's own openings. Run it on an idle machine.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import mcp_client
from measure import corpusmap, measured

from corpusmap_pipeline import build, open_map

PEER = """
import json, sys, time
from graphrag.config.models.extract_graph_nlp_config import TextAnalyzerConfig
from graphrag.index.operations.build_noun_graph.np_extractors import factory
config = TextAnalyzerConfig(extractor_type="cfg", model_name="en_core_web_md")
extractor = factory.create_noun_phrase_extractor(config)
texts = json.load(open(sys.argv[1]))
started = time.process_time()
for text in texts:
    extractor.extract(text)
print(time.process_time() - started)
"""
DAGSTER = """
import sys
from corpusmap_pipeline import definitions
from corpusmap_pipeline.runs import project
loaded = definitions.definitions(project.locate(None, sys.argv[1]))
loaded.get_repository_def().load_all_definitions()
"""


def questions(corpus, opened):
    given = corpus.parent / "queries.jsonl"
    if given.exists():
        texts = [json.loads(line)["text"] for line in given.read_text("utf-8").splitlines()]
    else:
        texts = opened.sql("SELECT opening FROM documents ORDER BY doc_id")["opening"].to_list()
    return random.Random(0).sample(texts, min(200, len(texts)))


def seconds(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def spread(times):
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {1000 * median:.0f} ms, p95 {1000 * p95:.0f} ms"


def report(corpus, scratch, peer):
    folders = [scratch / f"map{n}" for n in range(3)]
    builds = [corpusmap("build", corpus, "--map", each) for each in folders]
    folder, whole = folders[0], sorted(builds, key=lambda each: each.cpu)[1]
    print(f"\n{corpus}\n  CLI build, the middle one of three: {whole}")
    print(f"  CLI build, nothing changed: {corpusmap('build', '--map', folder)}")
    opened = open_map(folder)
    asked = questions(corpus, opened)
    page = opened.sql("SELECT min(page) FROM registry").item()
    name = opened.sql(f"SELECT name FROM registry WHERE page = '{page}'").item()
    searches = [corpusmap("search", "--map", folder, "--", each).wall for each in asked[:20]]
    print(f"  CLI search: {spread(searches)}")
    commands = {
        "--help": [],
        "status": [],
        "show": [page],
        "catalog": [],
        "why": [name],
        "sql": ["SELECT count(*) FROM occurrences"],
        "export": ["html", scratch / "site"],
    }
    for command, arguments in commands.items():
        print(f"  CLI {command}: {corpusmap(command, *arguments, '--map', folder).wall:.2f} s")
    opened.search(asked[0])
    print(f"  Python search: {spread([seconds(opened.search, each) for each in asked])}")
    print(f"  Python table links: {seconds(opened.table, 'links'):.2f} s")
    build(None, folder)
    print(f"  Python build, nothing changed: {seconds(build, None, folder):.2f} s")
    loading = measured(sys.executable, "-c", DAGSTER, folder)
    print(f"  Dagster loads the definitions: {loading.wall:.2f} s")
    through_mcp = mcp_client.timings(folder, asked[:100])
    print("  MCP:", ", ".join(f"{what} {1000 * took:.0f} ms" for what, took in through_mcp.items()))
    if peer:
        texts = scratch / "texts.json"
        texts.write_text(json.dumps(opened.sql("SELECT text FROM documents")["text"].to_list()))
        theirs = float(measured(peer, "-c", PEER, texts).output.split()[-1])
        print(
            f"  GraphRAG's extraction: {theirs:.0f} CPU s, {theirs / whole.cpu:.1f} times the build"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--peer", metavar="PYTHON")
    args = parser.parse_args()
    for each in args.corpora:
        with tempfile.TemporaryDirectory() as temporary:
            report(each.resolve(), Path(temporary), args.peer)
