"""Fit the weights that decide which names get pages, and check them with each corpus left out.

Each CORPUS is a folder with the name that it has in name_labels.json. That file holds digests
of model-labelled candidates: those that name one particular thing, and those that do not.
Needs scikit-learn.
"""

import argparse
import json
import tempfile
from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from xxhash import xxh32_hexdigest

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution import resolver
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.corrections import Corrected
from corpusmap_pipeline.resolution.scoring import Scorer
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run
from corpusmap_pipeline.stages.catalog import stage as catalog
from corpusmap_pipeline.stages.documents import stage as documents
from corpusmap_pipeline.stages.mentions import stage as mentions
from corpusmap_pipeline.storage.tables import CONTENTS, DOCUMENTS, MENTIONS, SECTIONS

LABELS = json.loads(Path(__file__).with_name("name_labels.json").read_text())
WEIGHT_OF_A_KEY_ENTITY = 4


class Example(NamedTuple):
    corpus: str
    signals: dict
    is_a_name: bool
    weight: float


def weighed(folder):
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_run(locate(folder, Path(scratch, "map")), Options()) as run,
    ):
        documents.refresh(run, run.project.sources)
        catalog.refresh(run)
        mentions.refresh(run, run.project.sources)
        scan = run.staging.scan
        corpus = Corpus(scan(CONTENTS), scan(DOCUMENTS), scan(SECTIONS), scan(MENTIONS))
        return corpus, resolver.weigh(corpus, Corrected(run.project.settings))


def key_entities(path):
    rows = map(json.loads, path.read_text().splitlines()) if path.exists() else ()
    return {keys.key(row["names"][0]) for row in rows if row["type"] != "person"}


def examples(folder, important):
    """A mistake on a name in many documents counts for more."""
    corpus, state = weighed(folder)
    scorer, labels = Scorer(corpus, state.names), LABELS[folder.name]
    names, others = set(labels["names"].split()), set(labels["others"].split())
    as_a_person = Counter()
    for each in corpus.stated(ClaimKind.SHORT_FOR):
        as_a_person[each.key] += each.docs
    signals = scorer.signals([state.names[key] for key in state.scores])
    for at, key in enumerate(state.scores):
        name, digest = state.names[key], xxh32_hexdigest(key.encode())
        is_a_name, size = digest in names or key in important, np.log1p(name.spread) / 3
        if (is_a_name or digest in others) and 4 * as_a_person[key] <= name.docs:
            weight = np.clip(size, 0.5, 1.5) if is_a_name else np.clip(name.spread**0.5 / 5, 1, 4)
            weight = 1.5 if is_a_name and labels["is_prose"] else weight
            weight *= WEIGHT_OF_A_KEY_ENTITY if key in important else 1
            own = {signal: values[at] for signal, values in signals.items()}
            yield Example(folder.name, own, is_a_name, weight)


def fit(rows):
    columns = DictVectorizer(sparse=False)
    model = LogisticRegression(fit_intercept=False, max_iter=2000).fit(
        columns.fit_transform(row.signals for row in rows),
        [row.is_a_name for row in rows],
        [row.weight for row in rows],
    )
    return dict(zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument(
        "--key-entities", type=Path, default=Path(), help="a folder of NAME/entities.jsonl"
    )
    parser.add_argument("--left-out", type=Path, help="write each fit without one corpus here")
    args = parser.parse_args()
    rows = [
        row
        for folder in args.corpora
        for row in examples(
            folder, key_entities(args.key_entities / folder.name / "entities.jsonl")
        )
    ]
    for name in (folder.name for folder in args.corpora):
        weights = fit([row for row in rows if row.corpus != name])
        tally = Counter(
            (row.is_a_name, sum(weights.get(k, 0) * v for k, v in row.signals.items()) > 0)
            for row in rows
            if row.corpus == name
        )
        right = tally[True, True]
        precision, recall = (
            right / max(1, right + tally[miss, not miss]) for miss in (False, True)
        )
        print(f"{name:24} {tally.total():5} labels  precision {precision:.0%}  recall {recall:.0%}")
        if args.left_out:
            (args.left_out / f"{name}.json").write_text(json.dumps(weights))
    target = Path(str(files("corpusmap_pipeline.resolution") / "weights.json"))
    target.write_text(json.dumps(fit(rows), indent=1) + "\n")


if __name__ == "__main__":
    main()
