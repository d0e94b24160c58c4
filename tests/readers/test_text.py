import os

import pytest
from readers.samples import Folder, evidence

from corpusmap_pipeline.readers import read
from corpusmap_pipeline.readers.formats import is_plain
from corpusmap_pipeline.readers.record import Skip

NOTE = (
    "---\ntitle: Café plan\nauthors: [Zoë Müller, Mira Osei]\ndate: 2026-03-02\n---\n"
    "# Why\nGrüße.\n"
)


def test_front_matter_becomes_metadata_and_stays_in_the_text(folder: Folder) -> None:
    record = folder.record("note.md", NOTE)
    assert (record.text, record.title, record.date) == (NOTE, "Café plan", "2026-03-02")
    assert record.metadata == {"authors": "Zoë Müller\nMira Osei", "date": "2026-03-02"}
    assert evidence(record) == "# Why Grüße."


@pytest.mark.parametrize(
    ("encoding", "newline", "in_place"),
    [
        ("utf-8", "\r\n", True),
        ("utf-8-sig", "\n", True),
        ("utf-8", "\r", False),
        ("utf-16", "\r\n", False),
        ("cp1252", "\n", False),
    ],
)
def test_any_encoding_gives_the_same_text_but_only_utf8_is_in_place(
    folder: Folder, encoding: str, newline: str, in_place: bool
) -> None:
    record = folder.record("note.md", NOTE.replace("\n", newline).encode(encoding))
    assert (record.text, record.in_place) == (NOTE, in_place)


def test_the_settings_may_name_the_encoding(folder: Folder) -> None:
    assert folder.record("a.txt", "Да".encode("koi8-r"), encoding="koi8-r").text == "Да"
    assert "is unknown" in folder.skip("a.txt", "x", encoding="no-such").reason


def test_a_header_block_has_one_address_to_a_line(folder: Folder) -> None:
    text = (
        'Title: Hints\nAuthor: A Bo <a@x.org>,\n  "Do, Cy" <c@x.org>\nCreated: 29-Sep-2014\n\nBody.'
    )
    record = folder.record("a.rst", text)
    assert (record.title, record.date, evidence(record)) == ("Hints", "2014-09-29", "Body.")
    assert record.metadata["Author"] == "A Bo <a@x.org>\nDo, Cy <c@x.org>"


def test_a_tickets_description_line_is_evidence(folder: Folder) -> None:
    record = folder.record("t.txt", "Title: Outage\nDescription: Heron is down.\nStatus: open\n")
    assert evidence(record) == "Description: Heron is down."
    assert record.metadata == {"Status": "open"}


def test_talk_with_colons_is_no_header(folder: Folder) -> None:
    record = folder.record("call.txt", "Mira: hello\nJon: hi\n")
    assert (record.metadata, record.ignored, record.title) == ({}, [], "call")


def test_front_matter_that_is_nearly_yaml_is_still_read(folder: Folder) -> None:
    assert folder.record("a.md", "---\ntitle: Plan: phase 2\n---\nx").title == "Plan: phase 2"


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "```\n# comment\n```\n<!--\n# hint\n-->\n## Real ##\n", "Real"),
        ("a.rst", "=====\n Real\n=====\n", "Real"),
        ("a.md", '+++\ntitle = "Real"\n+++\n# Other', "Real"),
        ("tool.py", "# comment\n", "tool"),
        ("README", "Plain words.\n", "README"),
    ],
)
def test_the_title_is_a_field_else_a_heading_else_the_stem(
    folder: Folder, name: str, text: str, title: str
) -> None:
    assert folder.record(name, text).title == title


def test_yaml_keeps_only_its_prose_as_evidence(folder: Folder) -> None:
    text = (
        "title: Zoë\n# hint\nstage:\n  beta: 1.10\nwhy: |\n  It is slow.\n  Users left.\nok: no\n"
    )
    record = folder.record("k.yaml", text)
    assert (record.title, record.text, record.in_place) == ("Zoë", text, True)
    assert record.metadata == {"stage.beta": "1.10", "ok": "no"}
    assert evidence(record) == "| It is slow. Users left."


def test_yaml_indented_with_tabs_is_understood(folder: Folder) -> None:
    assert folder.record("k.yml", "a:\n\tb:\xa0c\n").metadata == {"a.b": "c"}


def test_a_template_that_is_not_yaml_is_plain_text(folder: Folder) -> None:
    assert evidence(folder.record("k.yaml", "a: {{- if x }}: [\n")) == "a: {{- if x }}: ["


def test_a_rotated_log_with_colour_codes_is_text(folder: Folder) -> None:
    log = "\x1b[31mERROR\x1b[0m down\n" * 50
    assert folder.record("app.log.1", log).text == log


def test_a_word_that_spells_the_mark_of_a_tar_file_is_text(folder: Folder) -> None:
    for before in range(250, 262):
        text = f"{'.' * before}gustar mucho, señora\n"
        assert folder.record(f"{before}.txt", text).text == text


def test_a_file_name_that_is_not_unicode_gives_a_valid_title(folder: Folder) -> None:
    assert folder.record(os.fsdecode(b"caf\xe9.txt"), "words").title == "caf\ufffd"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b"", "empty file"),
        ("a.md", b" \n", "empty file"),
        ("a.gif", b"GIF89a", "unsupported file type"),
        ("a.txt", bytes(range(256)) * 4, "not text: it holds binary data"),
    ],
)
def test_a_file_without_text_is_skipped(
    folder: Folder, name: str, data: bytes, reason: str
) -> None:
    assert folder.items(name, data) == [Skip(reason)]


def test_a_file_that_has_gone_may_be_readable_next_time(folder: Folder) -> None:
    file = folder.write("a.txt", "words")
    file.path.unlink()
    assert list(read(file)) == [Skip("cannot be read: No such file or directory", transient=True)]


def test_only_pure_text_parsing_is_plain() -> None:
    names = ["a.MD", "a.txt", "a.rst", "a.json", "a.jsonl", "a.pdf", "a.jsonl.gz", "a.eml", "a"]
    assert [name for name in names if is_plain(name)] == names[:5]


def test_bytes_that_are_also_utf8_keep_their_escaped_encoding(folder: Folder) -> None:
    text = "ポンプは火曜日から動いています。"
    assert folder.record("a.txt", text.encode("iso2022_jp")).text == text
