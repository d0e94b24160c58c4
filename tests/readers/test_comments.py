import pytest

from corpusmap_pipeline.readers.sections import placed

TICKET = "---\nauthor: Mira Osei\ndate: 2026-05-05\n---\n\nThe roof leaks.\n\n"


def comments(record):
    return [(each.author, each.date) for each in placed(record) if each.kind == "comment"]


@pytest.mark.parametrize(
    "label",
    [
        "**Tom Adler, 2026-05-19:** ",
        "**Tom Adler, 2026-05-19**: ",
        "**Tom Adler** (2026-05-19): ",
        "**2026-05-19, Tom Adler:** ",
        "**Tom Adler – 19 May 2026**\n",
        "__Tom Adler, May 19, 2026:__ ",
        "Tom Adler, 2026-05-19: ",
        "Tom Adler (2026-05-19 14:05): ",
        "- 2026-05-19 Tom Adler: ",
        "[19.05.2026] Tom Adler: ",
        "Tom Adler commented on 19 May 2026 at 2:05 PM:\n",
    ],
)
def test_a_name_and_a_date_open_a_comment(folder, label):
    record = folder.record("a.md", f"{TICKET}{label}I have mended it.\n")
    assert comments(record) == [("Tom Adler", "2026-05-19")]
    assert (record.author, record.date) == ("Mira Osei", "2026-05-05")
    assert record.text[placed(record)[-1].char_start :].startswith(label)


@pytest.mark.parametrize(
    "line",
    [
        "**Update, 2026-05-19:** It is mended.",
        "**Larkspur Launch, 2026-05-19:** It is put off.",
        "Due 2026-05-19: mend it.",
        "On 19 May 2026, Tom Adler wrote:",
        "Tom Adler left on 2026-05-19: nobody has his keys.",
        "> Tom Adler, 2026-05-19: It is mended.",
        "```\nTom Adler, 2026-05-19: It is mended.\n```",
    ],
)
def test_other_dated_labels_open_none(folder, line):
    assert comments(folder.record("a.md", f"{TICKET}{line}\n")) == []


def test_an_unusual_name_counts_among_comments_or_as_a_handle(folder):
    text = "@zorv, 2026-05-18: Seen.\n\n## Comments\n\n**Quorv Zanth, 2026-05-19:** Mended.\n"
    found = comments(folder.record("a.md", TICKET + text))
    assert found == [("zorv", "2026-05-18"), ("Quorv Zanth", "2026-05-19")]


def test_an_ambiguous_date_still_gives_the_author(folder):
    record = folder.record("a.md", f"{TICKET}Tom Adler, 06/07/2026: I have mended the roof.\n")
    assert comments(record) == [("Tom Adler", "2026-05-05")]
