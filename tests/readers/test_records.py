import gzip
import json

import pytest
from readers.samples import Folder, jsonl

from corpusmap_pipeline.readers.record import Record, Skip

PROSE = "The retry logic sends each of the invoices twice when the gateway is slow. " * 4


def test_a_records_text_is_unchanged_and_its_other_fields_are_metadata(folder: Folder) -> None:
    raw = {"_id": "d1", "text": " a\r\nb ", "Created At": 1772460000, "tags": ["x", "y"], "n": 2.0}
    record = folder.record("a.jsonl", jsonl(raw))
    assert (record.id, record.key, record.title, record.text) == ("d1", "", "", " a\r\nb ")
    assert record.date == "2026-03-02T14:00:00"
    assert record.metadata == {"Created At": "1772460000", "tags": "x\ny", "n": "2"}


def test_prose_in_other_fields_is_appended_under_its_name(folder: Folder) -> None:
    people = [f"Person Number{n}" for n in range(40)]
    record = folder.record("a.jsonl", jsonl({"body": "Main.", "cause": PROSE, "seen_by": people}))
    assert record.text == f"Main.\n\ncause:\n{PROSE}"
    assert list(record.metadata) == ["seen_by"]


def test_a_jira_export_keeps_keys_people_and_comments(folder: Folder) -> None:
    rich = {"type": "doc", "content": [{"type": "paragraph", "content": [{"text": "It is down."}]}]}
    comment = {"author": {"displayName": "Jon Li"}, "created": "2026-03-03", "body": "Fixed."}
    fields = {
        "summary": "Outage",
        "description": rich,
        "created": "2026-03-02T10:00:00.000+0100",
        "reporter": {"displayName": "Mira Osei", "emailAddress": "m@x.org", "self": "http://api"},
        "status": {"name": "Done"},
        "comment": {"comments": [comment]},
    }
    export = {"total": 1, "issues": [{"id": "10", "key": "OPS-1", "fields": fields}]}
    record, plumbing = folder.items("jira.json", json.dumps(export))
    assert plumbing.by_rule
    assert (record.key, record.title, record.date) == ("OPS-1", "Outage", "2026-03-02T09:00:00")
    assert (record.author, record.metadata["status"]) == ("Mira Osei <m@x.org>", "Done")
    assert record.text == "It is down.\n\nJon Li, 2026-03-03:\nFixed."


def test_every_list_in_an_exports_outer_object_is_read(folder: Folder) -> None:
    export = {"tickets": [{"id": 1, "body": "a"}], "replies": [{"id": 2, "body": "b"}]}
    assert [each.text for each in folder.records("a.json", json.dumps(export))] == ["a", "b"]


def test_the_settings_name_unusual_fields(folder: Folder) -> None:
    raw = {"ref": 7, "Kopf": "T", "a": "one", "b": "two", "by": {"login": "mo"}, "title": "Dr"}
    fields = {"id": "ref", "title": "kopf", "text": ["a", "b"], "author": "by.login"}
    record = folder.record("a.jsonl", jsonl(raw), fields=fields)
    assert (record.id, record.title, record.author) == ("7", "T", "@mo")
    assert record.text == "one\n\nb:\ntwo"


def test_a_record_without_an_id_has_the_same_key_wherever_it_stands(folder: Folder) -> None:
    one, two = {"text": "one"}, {"text": "two"}
    keys = [each.key for each in folder.records("a.jsonl", jsonl(one, two))]
    assert [each.key for each in folder.records("b.jsonl", jsonl(two, one))] == keys[::-1]
    assert len(set(keys) - {""}) == 2


def test_records_that_share_an_id_are_all_kept(folder: Folder) -> None:
    records = folder.records("a.jsonl", jsonl({"_id": "x", "text": "a"}, {"_id": "x", "text": "b"}))
    assert [(each.id, each.text) for each in records] == [("x", "a"), ("x", "b")]


def test_a_file_that_is_one_record_has_no_key(folder: Folder) -> None:
    record = folder.record("a.json", json.dumps({"key": "OPS-1", "title": "T", "body": "b"}))
    assert (record.key, record.metadata) == ("", {"key": "OPS-1"})


CHAT = {"channel": "ops", "user": "mo", "date": "2026-03-02"}


@pytest.mark.parametrize(
    ("raw", "kind"),
    [
        (CHAT | {"text": "hi"}, "message"),
        (CHAT | {"messages": [{"user": "mo", "text": "hi"}]}, "document"),
        ({"id": "e1", "name": "Mira Osei", "title": "CTO"}, "row"),
        ({"Email": "m@x.org", "First Name": "Mira", "Last Name": "Osei", "Notes": "ok"}, "row"),
        ({"_id": "e1", "name": "Mira Osei", "text": ""}, "document"),
        ({"id": "p1", "name": "Heron", "description": "A service."}, "document"),
        ({"id": "p1", "name": "Heron", "history": PROSE}, "document"),
        ({"name": "Mira Osei", "role": "CTO"}, "document"),
    ],
)
def test_the_fields_decide_the_kind(folder: Folder, raw: dict[str, object], kind: str) -> None:
    assert folder.record("a.jsonl", jsonl(raw)).kind == kind


def test_a_row_keeps_all_its_fields(folder: Folder) -> None:
    raw = {"id": "e1", "name": "Mira Osei", "role": "CTO"}
    expected = Record(
        text="", title="Mira Osei", kind="row", format="jsonl", key="e1", metadata=raw
    )
    assert folder.record("a.jsonl", jsonl(raw)) == expected


def test_a_broken_line_is_skipped_alone_and_is_not_quoted(folder: Folder) -> None:
    items = folder.items("a.jsonl", '{"text": "a"}\n\n{"text": "hush\n[1]\n{"text": "b"}')
    assert [each.text for each in items if isinstance(each, Record)] == ["a", "b"]
    assert [each for each in items if isinstance(each, Skip)] == [
        Skip("not valid JSON", "line 3"),
        Skip("not a JSON object with fields", "line 4"),
    ]


def test_half_an_emoji_and_nan_do_not_lose_the_record(folder: Folder) -> None:
    assert folder.record("a.jsonl", r'{"text": "a\ud83d", "n": NaN}').text == "a\ufffd"


PAIR = [{"_id": "1", "text": "Grüße aus Köln"}, {"_id": "2", "text": "Café für Zoë"}]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", jsonl(*PAIR).encode("utf-16")),
        ("a.jsonl", jsonl(*PAIR).encode("cp1252")),
        ("a.jsonl", b"".join(jsonl(each).encode("utf-8-sig") for each in PAIR)),
        ("a.jsonl", jsonl(*PAIR).replace("\n", "\r")),
        ("a.jsonl", jsonl(*PAIR).replace("\n", ",\n")),
        ("a.jsonl", json.dumps(PAIR, indent=2)),
        ("a.jsonl", "\n".join(json.dumps(each, indent=2) for each in PAIR)),
        ("a.json", jsonl(*PAIR)),
        ("a.jsonl.gz", gzip.compress(jsonl(*PAIR).encode(), mtime=0)),
    ],
    ids=range(9),
)
def test_records_read_the_same_however_they_were_saved(
    folder: Folder, name: str, data: str | bytes
) -> None:
    assert [{"_id": each.id, "text": each.text} for each in folder.records(name, data)] == PAIR


def test_a_file_that_ends_within_a_line_is_damaged(folder: Folder) -> None:
    record, skip = folder.items("a.jsonl", '{"text": "a"}\n{"text": "b')
    assert (record.text, skip) == ("a", Skip("cut short in line 2", damaged=True))
