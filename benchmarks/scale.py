"""Builds generated corpora of growing size, searches each, changes 1% and refreshes.

    python benchmarks/scale.py 10000 100000 500000

Run it on an idle machine. 500,000 documents need about 12 GB in the temporary folder.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import generate
from measure import corpusmap
from speed import seconds, spread

from corpusmap_pipeline import open_map


def report(documents, scratch):
    corpus, folder = scratch / "corpus", scratch / "map"
    generate.generate(corpus, documents, 0)
    size = sum(path.stat().st_size for path in corpus.rglob("*") if path.is_file())
    os.sync()  # so that the generator's writes are not charged to the build
    whole = corpusmap("build", corpus, "--map", folder)
    print(f"{documents:,} documents, {size / 1e6:,.0f} MB")
    print(f"  build: {whole}, {1000 * whole.wall / documents:.2f} ms a document")
    generate.change(corpus, 0.01, 1)
    os.sync()
    refresh = corpusmap("build", "--map", folder)
    print(f"  after a 1% change: {refresh}")
    print(
        f"    {refresh.wall / whole.wall:.0%} of the time, {refresh.cpu / whole.cpu:.0%} of the CPU"
    )
    print(f"  nothing changed: {corpusmap('build', '--map', folder)}")
    generate.questions(corpus, 200, 0)
    asked = [
        json.loads(line)["text"] for line in (scratch / "queries.jsonl").read_text().splitlines()
    ]
    opened = open_map(folder)
    for question in asked[:100]:
        opened.search(question)
    times = [seconds(opened.search, each) for each in asked[100:]]
    print(f"  warm search, new questions: {spread(times)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sizes", nargs="+", type=int)
    for count in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as temporary:
            report(count, Path(temporary))
