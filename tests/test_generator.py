"""The benchmarks' corpus generator is repeatable, and its corpora grow as real ones do."""

import json
import mailbox
import re
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from sites import Site, state

from corpusmap_pipeline.stages.documents import intake
from corpusmap_pipeline.stages.mentions import stage as mentions
from corpusmap_pipeline.storage import caching, parts

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
# The benchmarks are scripts that import their neighbours, not a package.
sys.path.append(str(BENCHMARKS))
from generate import change, generate, questions  # noqa: E402


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def texts(folder):
    """Each document's text, without its metadata, by doc_id."""
    found = {
        path.relative_to(folder).as_posix(): path.read_text().split("---\n", 2)[-1]
        for path in folder.rglob("*.md")
    }
    for path in folder.glob("*/*.jsonl"):
        records = map(json.loads, path.read_text().splitlines())
        for record in records:
            comments = (each["body"] for each in record.get("comments", ()))
            found[record["_id"]] = " ".join([record["text"], *comments])
    for path in folder.glob("*/*.mbox"):
        with closing(mailbox.mbox(path)) as mails:
            found.update((mail["Message-ID"], mail.get_payload().strip()) for mail in mails)
    return found


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """The texts of three corpora, each twice the size of the last."""
    root = tmp_path_factory.mktemp("corpora")
    for size in (500, 1000, 2000):
        generate(root / str(size), size, seed=1)
    return [texts(root / str(size)) for size in (500, 1000, 2000)]


def test_the_same_seed_gives_the_same_bytes_in_another_process(tmp_path):
    here, there = tmp_path / "here/corpus", tmp_path / "there/corpus"
    generate(here, 130, seed=7)
    change(here, 0.2, seed=7)
    questions(here, 8, seed=7)
    command = [sys.executable, BENCHMARKS / "generate.py", there, "--seed=7"]
    subprocess.run([*command, "--documents=130"], check=True)
    subprocess.run([*command, "--change=0.2", "--questions=8"], check=True)
    assert contents(here.parent) == contents(there.parent)


def test_another_seed_gives_other_documents(tmp_path, corpora):
    generate(tmp_path, 100, seed=2)
    assert set(texts(tmp_path).values()).isdisjoint(corpora[0].values())


@pytest.mark.parametrize("pattern", [r"\b[a-z]+\b", r"Project \w+", r"[A-Z]\w+a [A-Z]\w+ey"])
def test_words_projects_and_people_keep_growing_but_slower_than_the_corpus(corpora, pattern):
    small, medium, large = (len(set(re.findall(pattern, " ".join(c.values())))) for c in corpora)
    assert 1.2 < medium / small < 1.95
    assert 1.2 < large / medium < 1.95


def test_no_two_documents_are_equal(corpora):
    assert len(set(corpora[-1].values())) == 2000


def test_documents_average_over_three_kilobytes(corpora):
    assert 3000 < sum(map(len, corpora[-1].values())) / 2000 < 3500


def test_one_service_is_a_hub_and_most_are_local(corpora):
    services = (set(re.findall(r"[A-Z][a-z]+[A-Z][a-z]+", text)) for text in corpora[-1].values())
    documents = sorted(Counter(name for names in services for name in names).values())
    assert documents[-1] > 500
    assert documents[len(documents) // 2] < 100


def test_each_change_does_what_it_reports_and_nothing_else(tmp_path):
    generate(tmp_path, 400)
    for _ in range(3):
        before = texts(tmp_path)
        assert change(tmp_path, 0.1) == {"edited": 10, "added": 10, "renamed": 10, "deleted": 10}
        after = texts(tmp_path)
        gone = {before[doc_id] for doc_id in before.keys() - after.keys()}
        new = {after[doc_id] for doc_id in after.keys() - before.keys()}
        assert sum(before[doc_id] != after[doc_id] for doc_id in before.keys() & after.keys()) == 10
        assert (len(new - gone), len(new & gone), len(gone - new)) == (10, 10, 10)


def test_questions_lie_beside_the_corpus(tmp_path):
    generate(tmp_path / "corpus", 40)
    before = contents(tmp_path / "corpus")
    questions(tmp_path / "corpus", 6)
    queries = [json.loads(line) for line in (tmp_path / "queries.jsonl").read_text().splitlines()]
    assert len({query["_id"] for query in queries if query["text"].endswith("?")}) == 6
    assert contents(tmp_path / "corpus") == before


def test_a_folder_of_real_documents_is_left_alone(tmp_path):
    (tmp_path / "plan.md").write_text("Ours.")
    with pytest.raises(ValueError, match="not an empty folder"):
        generate(tmp_path, 10)
    with pytest.raises(ValueError, match="not a generated corpus"):
        change(tmp_path, 1)
    assert contents(tmp_path) == {Path("plan.md"): b"Ours."}


@pytest.mark.system
def test_a_refresh_of_a_corpus_in_many_parts_equals_a_rebuild(tmp_path, monkeypatch):
    for module in caching, parts, intake, mentions:
        monkeypatch.setattr(module, "PART_BYTES", 200_000)
    monkeypatch.setattr(mentions, "BATCH_CHARS", 100_000)
    site = Site(tmp_path)
    generate(site.corpus, 500)
    site.refresh()
    for night in range(2):
        change(site.corpus, 0.04, night)
        report = site.refresh()
        assert 15 == report["documents extracted"] <= report["documents linked"] < 400
    assert state(site.map) == state(site.rebuilt())
