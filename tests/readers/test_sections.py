import random

import pytest
from readers.samples import evidence, jsonl

from corpusmap_pipeline.readers.sections import placed


def paths(record):
    return [each.heading for each in placed(record) if each.kind == "heading"]


def speakers(record):
    return [each.author for each in placed(record) if each.kind == "turn"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Depot\n## Roof\nx\n### Cost ###\n```sh\n# no\n```\n<!--\n# no\n-->\n##Doors\n"),
        (
            "a.md",
            "Depot\n=====\n\n**Roof**\n------\n\n### [Cost](https://x.test/a_(b))\n## Doors {#d}",
        ),
        ("a.md", "# Depot\n## Roof [4:05](https://x.example)\n### `Cost`\n## _Doors_ <a id=d></a>"),
        (
            "a.rst",
            "=====\nDepot\n=====\n\nRoof\n====\n\n# no\n\n*Cost*\n~~~~~~\n\nDoors\n=====\n",
        ),
        ("a.adoc", "= Depot\n\n== Roof\n\n=== Cost\n\n== Doors\n"),
        ("a.org", "* Depot\n# no\n** Roof\n*** Cost\n** Doors\n"),
        ("a.txt", "Depot\n=====\n\nRoof\n----\n\nCost\n~~~~\n\nDoors\n-----\n"),
    ],
)
def test_headings_give_paths_without_markup(folder, name, text):
    expected = ["Depot", "Depot > Roof", "Depot > Roof > Cost", "Depot > Doors"]
    assert paths(folder.record(name, text)) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "# Depot\nx = 1\n"),
        ("a.yaml", "# Depot\nx: 1\n"),
        ("a.md", "We met on the roof\nand spoke of the doors.\n---\n"),
        ("a.txt", "# This file lists\n# the depot's doors.\nnorth\n"),
    ],
)
def test_comments_and_rules_are_no_headings(folder, name, text):
    assert paths(folder.record(name, text)) == []


LAYOUTS = [
    "{}: {}",
    "{} (Stores): {}",
    "    * {}: {}",
    "{} - {}",
    "**{}**\n* {}",
    "**{}**: {}",
    "**{}:** {}",
    "**{}** (6:28) - {}",
    "**{} (6:28) -** {}",
    "**{}**[6:28](https://x.example/?t=388): {}",
    "**[{} (Stores)](https://x.example)** {}",
    "[**{} - Stores**](https://x.example)\n{}",
    "{}  6:28\n{}",
    "* {}\n  * {}",
    "[14:05] {}: {}",
    "09:10:02 From {} to Everyone:\n\t{}",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_turn_has_its_speakers_bare_name(folder, layout):
    names = ["Anna Vargas", "Peter van Dool"] * 2
    turns = "\n".join(layout.format(name, "I have seen the roof.") for name in names)
    record = folder.record("a.md", f"# Depot\n\n{turns}\n")
    assert speakers(record) == names
    assert {each.heading for each in placed(record)} == {"Depot"}


def test_a_no_break_space_is_a_space(folder):
    record = folder.record("a.md", "#\xa0Depot\nAnna\xa0Vargas: I\xa0pay.\nPeter:\xa0Good.")
    assert (paths(record), speakers(record)) == (["Depot"], ["Anna\xa0Vargas", "Peter"])


def test_a_chat_logs_lines_have_nicks_and_days(folder):
    log = "2026-03-09 23:58 <@zarl> is my build ok?\n2026-03-10 00:01 < quib_> yes, I ran it\n"
    found = [(each.author, each.date) for each in placed(folder.record("ops.log", log))]
    assert found == [("zarl", "2026-03-09"), ("quib_", "2026-03-10")]


def test_a_label_between_turns_is_nobodys(folder):
    text = "**Zarl**: I agree.\n**Action item**: I will ask.\n**Quib**: Thanks.\n**Note:** I left."
    found = [(each.kind, each.author) for each in placed(folder.record("a.md", text))]
    assert found == [("turn", "Zarl"), ("text", ""), ("turn", "Quib"), ("text", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left.\nWarning: I locked up.\nNote: my key is lost.",
        "**Upside**: it is dry.\n**Downside**: it is dear.\n" * 3,
        "- Anna Vargas - stores\n- Peter Dool - fleet\n",
        "Anna Vargas\nPeter Dool\n\nWe spoke of the roof and doors.",
        "12:00:01 ERROR: down\n12:00:02 kernel: up\n12:00:03 cron: ran\n",
        "```\nAnna: I agree.\nPeter: I do too.\n```",
    ],
)
def test_labels_and_lists_of_people_are_no_turns(folder, text):
    assert speakers(folder.record("a.md", text)) == []


def test_a_records_transcript_is_divided_but_not_changed(folder):
    text = "Transcript\r\nAnna Vargas: Who pays?\r\nPeter Dool: The depot.\r\n"
    record = folder.record("a.jsonl", jsonl({"_id": "m1", "text": text}))
    assert (record.text, speakers(record)) == (text, ["Anna Vargas", "Peter Dool"])


def test_subtitles_name_speakers_with_pronouns_or_in_lower_case(folder):
    cues = [
        "Anna Vargas: Who pays",
        "Peter Dool (he/him): We do",
        "zarl: Good",
        "<v Dool, Peter>Yes",
    ]
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    record = folder.record("a.vtt", text)
    assert speakers(record) == ["Anna Vargas", "Peter Dool", "zarl", "Dool, Peter"]


@pytest.mark.parametrize(
    ("name", "furniture"),
    [
        ("a.md", "<!--\nSay why.\n-->"),
        ("a.md", "- [Roof](#roof)\n  - [Cost](#cost)\n- [Doors](#doors)"),
        ("a.txt", "Roof ........ 2\nCost ........ 3\nDoors ....... 9"),
        ("a.rst", ".. Say why,\n   in brief.\n\n.. contents::\n   :depth: 2"),
        ("a.adoc", "////\nSay why.\n////"),
    ],
)
def test_comments_and_tables_of_contents_are_no_evidence(folder, name, furniture):
    assert (
        evidence(folder.record(name, f"It leaks.\n\n{furniture}\n\nMend it."))
        == "It leaks. Mend it."
    )


@pytest.mark.parametrize(
    "text", ["Write `<!--` first, `-->` last.", "```\n<!-- x -->\n```", "<!-- x"]
)
def test_a_comment_in_code_or_without_an_end_stays_evidence(folder, text):
    assert folder.record("a.md", text).ignored == []


@pytest.mark.parametrize("seed", range(40))
def test_sections_tile_the_text_and_stand_at_their_lines(folder, seed):
    rng = random.Random(seed)
    blocks = ["# Depot", "### Roof 2026-03-09", "Cost\n----", "", "Grüße 🙂.", "```", "<!--", "-->"]
    for layout in rng.sample(LAYOUTS, 3):
        blocks += (layout.format(name, "I have seen it.") for name in ("Anna Vargas", "Peter"))
    lines = ["Depot\n=====\n", *rng.choices(blocks, k=rng.randint(1, 60))]
    text = "\n".join(lines).replace("\n", rng.choice(["\n", "\r\n"]))
    record = folder.record(f"a.{rng.choice(['md', 'txt', 'rst'])}", text)
    sections = placed(record)
    assert "".join(record.text[each.char_start : each.char_end] for each in sections) == record.text
    for each in sections:
        first_line = text.splitlines()[each.line]
        assert record.text.count("\n", 0, each.char_start) == each.line
        assert record.text.startswith(first_line, each.char_start)
        assert each.kind != "turn" or each.author in first_line


@pytest.mark.parametrize(
    ("name", "line"),
    [("a.txt", "{}/03/2026, 09:12 - {}: {}"), ("a.log", "2026-03-{} 09:12\t{}\t{}")],
)
def test_a_chats_log_has_turns_and_the_date_of_the_first(folder, name, line):
    said = [(14, "pia", "did you fix it"), (15, "olle", "yes I did"), (16, "pia", "thanks")]
    record = folder.record(name, "\n".join(line.format(*each) for each in said))
    assert (record.date, speakers(record)) == ("2026-03-14", ["pia", "olle", "pia"])


def test_a_programs_log_has_no_turns(folder):
    lines = ("INFO\tstarted", "WARN\tdisk is slow", "INFO\tready", "kubelet\tsynced")
    assert not speakers(folder.record("a.log", "".join(f"09:12:01\t{each}\n" for each in lines)))
