import json

import pytest
from readers.samples import Folder, jsonl, pdf, xlsx

from corpusmap_pipeline.readers.record import Record


@pytest.mark.parametrize(
    ("fields", "readers"),
    [
        ({}, None),
        ({"readers": ["hr", "legal"]}, ["hr", "legal"]),
        ({"READERS": "legal; hr,"}, ["hr", "legal"]),
        ({"metadata": {"readers": "hr"}}, ["hr"]),
        ({"readers": "hr, legal", "Readers": "hr"}, ["hr"]),
        ({"readers": []}, []),
        ({"readers": None}, []),
        ({"readers": 7}, []),
        ({"readers": {}}, []),
        ({"readers": ["hr", 7]}, []),
        ({"readers": "['hr']"}, []),
        ({"comments": [{"body": "hush", "readers": ["hr"]}]}, []),
    ],
)
def test_a_restriction_that_is_not_understood_admits_nobody(
    folder: Folder, fields: dict[str, object], readers: list[str] | None
) -> None:
    assert folder.record("a.jsonl", jsonl({"text": "x"} | fields)).readers == readers


@pytest.mark.parametrize(
    ("name", "text", "readers"),
    [
        ("a.md", "---\nreaders: [hr]\n---\nx", ["hr"]),
        ("a.md", "---\nreaders: [hr\n---\nx", []),
        ("a.md", "---\ntitle: a\n\nreaders: hr\nx", []),
        ("a.md", "---\ntitle: [a\n---\nOur readers like it.", None),
        ("a.txt", "Title: a\nReaders: hr\n\nx", ["hr"]),
        ("a.txt", "Title: a\nstray line\nReaders: hr\n\nx", []),
        ("a.yaml", "readers:\n- hr\n", ["hr"]),
        ("a.yaml", "- {a: 1, readers: hr}\n- {a: 2, readers: legal}\n", []),
        ("a.html", "<meta name=Readers content=hr>x", ["hr"]),
        ("a.json", '{"readers": "hr", "items": [{"text": "x"}]}', ["hr"]),
        ("a.json", '{"about": {"readers": "hr"}, "items": [{"text": "x"}]}', []),
        ("a.json", '{"readers": "hr", "text": ', []),
        ("a.json", '{"readers": "hr", "items": [\n{"text": "x"},\n{"te', []),
        ("a.jsonl", '{"Readers": "hr", "text": ', []),
        ("a.csv", "title,readers\na,\n", []),
        ("a.csv", "title,readers\na,b,hr\n", []),
        ("a.csv", "id,name,readers\ne1,Mira Osei,hr\n", ["hr"]),
    ],
)
def test_every_format_with_fields_carries_its_restriction(
    folder: Folder, name: str, text: str, readers: list[str] | None
) -> None:
    assert [each.readers for each in folder.items(name, text)] == [readers]


def test_a_named_readers_field_must_be_there(folder: Folder) -> None:
    named = {"readers": "acl.groups"}
    data = jsonl({"text": "a", "acl": {"groups": ["hr"]}}, {"text": "b"})
    assert [each.readers for each in folder.records("a.jsonl", data, fields=named)] == [["hr"], []]
    assert folder.record("a.pdf", pdf("x"), fields=named).readers == []


def test_a_sheet_of_figures_is_split_by_its_readers_column(folder: Folder) -> None:
    rows: list[list[object]] = [
        ["Pay"],
        ["who", "sum", "Readers"],
        ["a", 1, "hr"],
        ["b", 2, "ops"],
        ["c", 3, "hr"],
    ]
    hr, ops = folder.records("a.xlsx", xlsx({"S": rows}))
    assert (hr.readers, hr.text) == (["hr"], "Pay\nwho | sum | Readers\na | 1 | hr\nc | 3 | hr")
    assert (ops.readers, ops.text) == (["ops"], "Pay\nwho | sum | Readers\nb | 2 | ops")
    assert hr.key != ops.key


def test_the_skip_of_a_restricted_record_is_restricted(folder: Folder) -> None:
    items = folder.items("a.json", json.dumps({"text": "x", "date": "1/2/2026", "readers": "hr"}))
    assert [(isinstance(each, Record), each.readers) for each in items] == [
        (True, ["hr"]),
        (False, ["hr"]),
    ]
