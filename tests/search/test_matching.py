"""Which spellings find which, and how text is cut into passages."""

import random

import numpy as np
import polars as pl
import pytest
from maps import Built

from corpusmap_pipeline.search import periods
from corpusmap_pipeline.search.store.arrays import Strings
from corpusmap_pipeline.search.store.segment import HEADING, IGNORED, TEXT
from corpusmap_pipeline.stages.search_index import cutting

FILES = {
    "cpp.md": "The solver is in C++17 these days.",
    "sharp.md": "The kiosk was redone in F#.",
    "letters.md": "Gates C and F are shut.",
    "iban.md": "Send it to NL91 0417 1643 0022 before noon.",
    "plain.md": "The meter read 7654321 at dusk.",
    "sum.md": "The barge cost 2,350,000 in all.",
    "version.md": "We froze at v4.12.3 last spring.",
    "other-version.md": "Lanes 4 and 12 use 12.4 now.",
    "soft.md": "The light\u00adhouse keeper retired.",
    "joined.md": "Our tidetable is reprinted yearly.",
    "ar.md": "تَأَخَّرَتِ السَّفِينَةُ فِي المِينَاءِ بسبب العاصفة التي وصلت أمس",
    "de.md": "Die Leuchttürme an der Küste werden im Sommer neu gestrichen, und der Hafen auch.",
    "ru.md": "Старые корабли стоят в гавани уже несколько долгих зимних месяцев.",
    "quic.md": "The proxy speaks HTTP/3 now.",
    "http.md": "We saw 3 faults in the HTTP layer.",
    "p1.md": "The mast was stepped by Karin Holm.",
    "p2.md": "We thanked Karin Holm for the mast and the rigging.",
}


@pytest.fixture(scope="module")
def spellings(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("spellings"), FILES).map


@pytest.mark.parametrize(
    ("wording", "file"),
    [
        ("C++", "cpp.md"),
        ('"f#"', "sharp.md"),
        ("C", "letters.md"),
        ("NL91041716430022", "iban.md"),
        ("7,654,321", "plain.md"),
        ("765 4321", "plain.md"),
        ("2350000", "sum.md"),
        ("2.350.000", "sum.md"),
        ("4.12", "version.md"),
        ("lighthouse", "soft.md"),
        ("tide table", "joined.md"),
        ("السفينة", "ar.md"),
        ("Leuchtturm", "de.md"),
        ("der Hafensommer", "de.md"),
        ("кораблей", "ru.md"),
        ("der Turm", "de.md"),
        ("rigigng", "p2.md"),
    ],
)
def test_a_wording_finds_just_its_file(spellings, wording, file):
    assert spellings.doc_ids(wording) == [file]


def test_the_parts_of_an_identifier_or_a_phrase_must_stand_together_in_a_list(spellings):
    for wording, count in ("HTTP/3", 1), ("HTTP 3", 2), ('"HTTP layer"', 1):
        assert spellings.search(wording, sort="date").total == count


@pytest.mark.parametrize("wording", ["Karim Holm", "karim holm", "Karinn", "What did Kariin do?"])
def test_a_name_is_never_respelt_into_a_persons(spellings, wording):
    results = spellings.search(wording)
    assert (results.question, results.names) == (wording, [])


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("am 4. März 2026", (20260304, 20260304)),
        ("on 04.03.2026", (20260304, 20260304)),
        ("since 2018", (20180000, periods.LATEST)),
        ("before März 2020", (periods.EARLIEST, 20200229)),
        ("until März 2020", (periods.EARLIEST, 20200399)),
        ("after 2019", (20200101, periods.LATEST)),
        ("after the 2019 audit", (20190000, periods.LATEST)),
        ("between 2019 and 2022", (20190000, 20229999)),
        ("RFC-2019, #2020 or 2021.4", None),
    ],
)
def test_a_questions_period(text, period):
    assert periods.in_question(text, {"märz": 3}) == period


def test_passages_cover_the_text_and_keep_to_sections_and_ignored_spans():
    chance, bits = random.Random(5), ["word ", "naïve. ", "发布。", "\n", "\n\n", "x" * 700, "- "]
    texts = ["".join(chance.choices(bits, k=chance.choice([0, 3, 90]))) for _ in range(40)]
    marks = [sorted(chance.randint(0, len(text)) for _ in range(3)) for text in texts]
    contents = pl.DataFrame(
        {
            **{name: [""] * len(texts) for name in cutting.COLUMNS},
            "text": texts,
            "sections": [f'[{{"char_start": {at[0]}, "heading": "H"}}]' for at in marks],
            "ignored": [str([at[1:]]) for at in marks],
        }
    )
    cut = cutting.into_passages(contents)
    stored, first = Strings(cut, "text"), cut["doc.passage"]
    for doc, (text, (section, opens, closes)) in enumerate(zip(texts, marks, strict=True)):
        body = np.arange(first[doc] + TEXT, first[doc + 1] - 1)
        assert cut["kind"][body[-1] + 1] == HEADING
        assert "".join(stored[at] for at in body) == text + "\n"
        assert all((text + "\n").startswith(stored[at], cut["start"][at]) for at in body)
        assert max(len(stored[at].encode()) for at in body) <= cutting.LONGEST_WORD
        assert section in [*cut["start"][body], len(text)]
        ignored = "".join(stored[at] for at in body if cut["kind"][at] == IGNORED)
        assert ignored.rstrip("\n") == text[opens:closes].rstrip("\n")
