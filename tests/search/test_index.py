import json
import random
from pathlib import Path

import msgspec
import pytest

from corpusmap_pipeline import CorpusMapError, Map, build
from corpusmap_pipeline.stages.search_index import stage

WORDS = ["valve", "pump", "gasket", "leak", "order", "delay", "audit", "budget", "发布", "naïve"]
NAMES = "Odile Varenne", "Casimir Brandt", "Norvik Components", "OPS-12", "PumpWatch"
QUESTIONS = [
    *WORDS[:3],
    "Who at Norvik Components caused the pump order delay?",
    "pumpwatch leak",
    '"valve pump"',
]


def record(chance: random.Random, number: int) -> dict[str, str]:
    """Few words, so that scores tie; some long enough for several passages; some in a chat."""
    words = chance.choices(
        [*WORDS, *(f"and {name} said" for name in NAMES)], k=chance.choice([2, 2, 9, 300])
    )
    fields = {
        "_id": f"r{number}",
        "text": " ".join(words),
        "date": f"2026-03-{chance.randint(1, 3):02}",
    }
    chat = {"channel": "ops", "author": chance.choice(NAMES[:2])}
    return fields | (chat if chance.random() < 0.3 else {"title": chance.choice(NAMES)})


def write(folder: Path, records: list[dict[str, str]]) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "records.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))


def answers(opened: Map) -> list[bytes]:
    return [
        msgspec.json.encode(opened.search(question, 100, strategy=strategy))
        for question in QUESTIONS
        for strategy in ("map", "paper", "bm25")
    ]


@pytest.mark.slow
def test_a_refreshed_index_answers_exactly_as_a_fresh_one(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    chance, corpus, catalog = random.Random(7), tmp_path / "corpus", tmp_path / "catalog.yaml"
    catalog.write_text("types: [{name: person, definition: A human., identity: The same name.}]")
    records = [record(chance, number) for number in range(60)]
    write(corpus, records)
    with monkeypatch.context() as patched:
        patched.setattr(stage, "SEGMENT_BYTES", 8000)
        opened = Map(build(corpus, tmp_path / "kept", catalog=catalog).map_dir)
    assert len(opened.index.segments) > 2
    monkeypatch.setattr(stage, "MOST_SMALL_SEGMENTS", len(opened.index.segments))
    for night in 1, 2:
        chance.shuffle(records)
        edited = [record(chance, int(each["_id"][1:])) for each in records[:4]]
        records = [*edited, *records[9:], *(record(chance, 100 * night + n) for n in range(5))]
        write(corpus, records)
        build(corpus, tmp_path / "kept", catalog=catalog)
        fresh = Map(build(corpus, tmp_path / f"fresh{night}", catalog=catalog).map_dir)
        assert answers(opened) == answers(fresh)
        assert list(opened.texts()) == list(fresh.texts())
    assert len(opened.index.segments) == 1


def test_a_deleted_document_leaves_no_trace_and_an_open_map_notices(tmp_path: Path) -> None:
    corpus, chance = tmp_path / "corpus", random.Random(1)
    records = [record(chance, number) for number in range(20)]
    write(corpus, [*records, {"_id": "gone", "title": "quokka", "text": "The quokka escaped."}])
    opened = Map(build(corpus, tmp_path / "map").map_dir)
    before = opened.index
    assert opened.doc_ids("quokka") == ["gone"]
    assert opened.index is before

    write(corpus, records)
    build(corpus, tmp_path / "map")
    assert opened.doc_ids("quokka") == []
    assert len(opened.index.segments[0].terms) < len(before.segments[0].terms)
    manifest = opened.folder.manifest()
    files = [
        path
        for entry in ("search_segments", "search_graph")
        for path in opened.folder.paths(manifest, entry)
    ]
    assert files and not any(b"quokka" in path.read_bytes() for path in files)

    files[0].write_bytes(b"cut short")
    with pytest.raises(CorpusMapError, match="damaged"):
        Map(tmp_path / "map").search("pump")


@pytest.mark.parametrize("text", ["lonely", "the", "?!"])
def test_a_corpus_of_one_tiny_document_can_be_searched(tmp_path: Path, text: str) -> None:
    write(tmp_path / "corpus", [{"_id": "only", "text": text}])
    opened = Map(build(tmp_path / "corpus", tmp_path / "map").map_dir)
    assert [hit.doc_ids for hit in opened.search("lonely").hits] == [["only"]] * (text == "lonely")
    assert text in opened.show("only")
