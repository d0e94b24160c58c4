"""Compares CorpusMap's GLiNER path with plain `inference()`: same weights, windows and threads.

OMP_NUM_THREADS=1 python benchmarks/backends_gliner.py CORPUS.jsonl MODEL --documents 40

CORPUS.jsonl is in BEIR's form. Loading and the one export to ONNX are left out of both times.
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

from corpusmap_pipeline.models import weights
from corpusmap_pipeline.models.gliner import loading
from corpusmap_pipeline.models.gliner.reader import Reader
from corpusmap_pipeline.models.spotting import Hit, Spotter

LABELS = ("person", "organisation", "place", "team", "project", "product", "component", "ticket")
DOCUMENTS_PER_TURN = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a JSONL file, or a folder of them")
    parser.add_argument("model", help="a name on the hub, or a folder")
    parser.add_argument("--documents", type=int, default=40, help="size of the sample")
    parser.add_argument("--threshold", type=float, default=0.5)
    args = parser.parse_args()
    files = sorted(args.corpus.glob("*.jsonl")) or [args.corpus]
    texts = [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()]
    texts = random.Random(0).sample(texts, min(args.documents, len(texts)))

    name = weights.named(args.model, Path.cwd())
    plain = loading.load(loading.Model.of(name, "torch"))
    reader = Reader(loading.load(loading.Model.of(name, "auto")))
    for model in plain, reader.model:
        model.inference(["The first call sets things up."], LABELS)
    ours: dict[str, list[Hit]] = {}

    def read(windows: list[str]) -> list[list[Hit]]:
        found = reader.read(windows, LABELS, args.threshold)
        ours.update(zip(windows, found, strict=True))
        return found

    spotter = Spotter(lambda text: reader.cut(text, reader.room(LABELS)), read)
    seconds = {"ours": 0.0, "plain": 0.0}
    counts: Counter[str] = Counter()
    # They take turns, so that a busy spell on the machine slows both.
    for at in range(0, len(texts), DOCUMENTS_PER_TURN):
        ours.clear()
        started = time.process_time()
        spotter.find(texts[at : at + DOCUMENTS_PER_TURN])
        between = time.process_time()
        theirs = plain.inference(list(ours), LABELS, threshold=args.threshold)
        seconds["ours"] += between - started
        seconds["plain"] += time.process_time() - between
        for hits, found in zip(ours.values(), theirs, strict=True):
            expected = {(each["start"], each["end"], each["label"]) for each in found}
            counts.update(windows=1, plain=len(expected), ours=len(hits))
            counts.update(same=len(expected.intersection(hits)))

    size = sum(map(len, texts))
    print(f"{len(texts)} documents, {size:,} characters, {counts['windows']} windows")
    for path, took in seconds.items():
        print(f"{path}: {took:.1f} CPU s, {size / took:,.0f} characters/s, {counts[path]} spans")
    print(f"{seconds['plain'] / seconds['ours']:.2f} times as fast")
    print(f"{counts['same'] / max(counts['plain'], 1):.1%} of plain's spans found")


if __name__ == "__main__":
    main()
