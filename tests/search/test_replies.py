"""The default reply: what it quotes, and how it keeps to its budget."""

import json
import random
import re

import pytest
from maps import Built

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.search.store.segment import TEXT

FILLER = "".join(f"Item {n} on the list was noted without any remark.\n\n" for n in range(60))
POLICY = "# Travel\n\nA sleeper berth is repaid for any journey longer than nine hours.\n"
MINUTES = f"""# Harbour board 2025-05-06

## Dredging
**Ysolde Marchetti**: I think our first tender for the dredger came to 81,000 crowns.

**Bram Oyelaran**: I doubt that a **dredger** can pass the [lock](https://x.example/lock).

**Ysolde Marchetti**: Then we ask again.

**Bram Oyelaran**: Yes, I agree with you.

**Ysolde Marchetti**: Okay, thank you.

**Bram Oyelaran**: So we can move on.

## Other business
{FILLER}
## Accounts
In the end the dredger was hired for 64,500 crowns.
"""


def mail(number, sender, day, text, quoted=""):
    quote = quoted and f"On Monday, someone wrote:\n> {quoted}\n\n"
    reply = "In-Reply-To: <1@h.example>\n" * (number > 1)
    return (
        f"From: {sender} <{sender[0].lower()}@h.example>\nTo: board@h.example\n"
        f"Subject: Pontoon\nDate: {day} Jun 2025 09:00:00 +0000\n"
        f"Message-ID: <{number}@h.example>\n{reply}\n{quote}{text}\n"
    )


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    said = "The north pontoon lists badly whenever the spring tide runs out past the mole."
    files = {
        "minutes.md": MINUTES,
        **{f"team{n}/travel.md": POLICY for n in range(4)},
        "news.md": "# News\n\nFrom autumn a sleeper berth needs the purser's consent.\n",
        "1.eml": mail(1, "Ysolde Marchetti", 2, said),
        "2.eml": mail(2, "Bram Oyelaran", 3, "New floats will right the pontoon.", said),
        "tickets.jsonl": [
            {"_id": "T-1", "title": "Winch", "text": "The winch jams.", "status": "Parked"},
            {"_id": "T-2", "title": "Buoy", "text": "A buoy drifts.", "berth": "East 4"},
        ],
        **{
            f"survey{n}.md": f"---\ndate: 202{n}-02-03\n---\nThe quay was sounded.\n" for n in "345"
        },
    }
    return Built(tmp_path_factory.mktemp("harbour"), files).map


def test_a_long_document_answers_in_several_places(harbour):
    hit = harbour.search("What did the dredger cost in crowns?").hits[0]
    by_heading = {each.heading: each.text for each in reversed(hit.excerpts)}
    assert "81,000 crowns" in by_heading["Dredging"]
    assert by_heading["Accounts"] == "In the end the dredger was hired for 64,500 crowns."
    assert "Item 30" not in str(hit)


def test_a_turn_comes_with_its_speaker_and_lines_and_without_markup(harbour):
    hit = harbour.search("What did Bram Oyelaran say about the dredger?").hits[0]
    assert hit.snippet == "I doubt that a dredger can pass the lock."
    assert (hit.lines, hit.date) == ((6, 6), "2025-05-06")
    assert f"Bram Oyelaran: {hit.snippet}" in str(hit)


def test_copies_take_one_place(harbour):
    hits = harbour.search("sleeper berth", 2).hits
    assert sorted(len(hit.copies) for hit in hits) == [0, 3]
    assert "and 2 more)" in str(harbour.search("sleeper berth"))


def test_a_quoted_repeat_is_left_out_of_the_reply_and_of_the_thread(harbour):
    results = harbour.search("Why does the pontoon list, and what will right it?")
    assert str(results).count("spring tide") == 1
    assert "Bram Oyelaran: New floats" in str(results)
    thread = harbour.show(results.hits[0].path)
    assert thread.count("spring tide") == 1
    assert thread.index("2025-06-02  Ysolde") < thread.index("2025-06-03  Bram")


def test_a_record_gives_its_state_and_the_fields_that_are_asked_about(harbour):
    assert harbour.search("winch").hits[0].fields == {"status": "Parked"}
    assert harbour.search("At which berth does a buoy drift?").hits[0].fields == {"berth": "East 4"}


def test_several_wordings_share_one_reply(harbour, command):
    reply = command(harbour, "search", "winch jams", "buoy drifts", "--budget", 600)[1]
    assert "The winch jams." in reply and "A buoy drifts." in reply
    with pytest.raises(CorpusMapError, match="too many"):
        harbour.search([f"word {n}" for n in range(9)])


@pytest.mark.parametrize("date", ["3 February 2024", "Feb 3rd, 2024", "2024-02", "Q1 2024", "2024"])
def test_a_date_in_the_question_counts(harbour, date):
    assert harbour.search(f"Was the quay sounded in {date}?").hits[0].date == "2024-02-03"


def test_a_reply_is_short_when_little_is_relevant_and_says_which_words_are_unknown(harbour):
    reply = str(harbour.search("winch kraken"))
    assert reply.startswith("Not in any document: kraken.")
    assert len(reply) < 300


def test_a_reply_fits_any_budget_with_whole_hits(company):
    chance, words = random.Random(3), company.show("Frostline").split()
    for _ in range(40):
        budget, how = chance.randrange(700, 5000), chance.choice([{}, {"sort": "date"}])
        wordings = [" ".join(chance.sample(words, chance.randint(1, 6))) for _ in range(2)]
        results = company.search(wordings, budget=budget, **how)
        assert len(str(results)) < budget
        assert str(results).endswith(results.advice)
    assert len(str(company.search("Frostline launch", budget=300))) < 300
    with pytest.raises(CorpusMapError, match="300 or more"):
        company.search("launch", budget=10)


def test_each_excerpt_stands_on_the_lines_that_it_gives(company):
    def letters(text):
        return re.sub(r"\W", "", re.sub(r" \[[^\]]*\]", "", text))

    hits = company.search("Why did the Frostline launch slip, and who pays?", 20).hits
    for hit in hits:
        lines = (company.folder.root / hit.path).read_text("utf-8").split("\n")
        for each in hit.excerpts:
            assert letters(each.text) in letters(
                "\n".join(lines[each.lines[0] - 1 : each.lines[1]])
            )


def test_an_outline_gives_each_section_with_its_lines_and_speakers(harbour, command):
    lines = command(harbour, "show", "minutes.md", "--outline")[1].splitlines()
    assert "3-14  # Dredging  Ysolde Marchetti, Bram Oyelaran" in lines
    assert lines[-1].endswith("# Accounts")


def test_a_name_brings_the_line_of_its_page_that_no_hit_quotes(company):
    results = company.search("Frostline")
    (name,) = results.names
    assert name.page_lines and name.page_lines[0] in str(results)
    (line,) = company.search("Priya Raman engineer").names[0].page_lines
    assert line == "Role: Security Engineer"


def test_json_gives_the_excerpts(harbour, command):
    (hit,) = json.loads(command(harbour, "search", "tender", "--json")[1])["hits"]
    assert hit["excerpts"][0]["author"] == "Ysolde Marchetti"
    assert hit["snippet"] in [each["text"] for each in hit["excerpts"]]


def test_what_follows_the_best_passage_is_quoted_before_weaker_hits(tmp_path):
    news = (
        "We have stopped selling the blue dinghy at the chandlery on the north quay, as of this "
        "very morning, and we have written to all those who had one on order to tell them so."
    )
    reason = "Its seams split in every frost, and nobody could mend them for a fair price."
    files = {
        f"{n}.md": f"Crew {n} stopped to watch a blue dinghy pass buoy {n}." for n in range(30)
    }
    files["news.md"] = f"# News\n\n{news}\n\n{reason}\n"
    reply = Built(tmp_path, files).map.search("stopped selling blue dinghy", budget=450)
    assert reason in str(reply)


def test_a_wording_is_read_in_the_light_of_the_others(tmp_path):
    files = {f"{n}.md": f"The order for crate {n} was cancelled." for n in range(20)}
    files["z.md"] = (
        "The tram to the observatory was to open in the spring, and its rails had been laid as "
        "far as the second bend of the hill when the money ran out and the diggers went home.\n\n"
        "A year later, and after much talk, the whole order was cancelled for good.\n"
    )
    found = Built(tmp_path, files).map.search(["observatory tram", "order cancelled"], budget=450)
    assert "cancelled for good" in str(found)


def test_lines_of_a_thread_leave_out_what_they_quote_unless_that_is_all(tmp_path):
    files = {
        "1.eml": mail(1, "Ysolde Marchetti", 2, "The rope frays\nat both ends."),
        "2.eml": mail(2, "Bram Oyelaran", 3, "Splice it.", "The rope frays\n> at both ends."),
    }
    opened = Built(tmp_path, files).map
    path = opened.search("splice").hits[0].path
    shown = opened.show(f"{path}:1-99")
    assert shown.count("frays") == 1 and "Splice it." in shown
    lines = re.search(r"\[lines (\d+-\d+) are quoted", shown)[1]
    assert opened.show(f"{path}:{lines}").endswith("\n> The rope frays\n> at both ends.")


def test_by_falls_back_on_what_others_report_and_otherwise_counts_it(tmp_path):
    report = "Bram Oyelaran said that the crane is unsafe, and the slipway too."
    files = {
        "1.eml": mail(1, "Ysolde Marchetti", 2, f"{report} Odo Finch finds the crane ugly."),
        "2.eml": mail(2, "Bram Oyelaran", 3, "The slipway is cracked."),
    }
    opened = Built(tmp_path, files).map
    for name in "Bram Oyelaran", "Odo Finch":
        results = opened.search("crane", by=name)
        assert f"Ysolde Marchetti: {report}" in str(results) and not results.is_complete
    results = opened.search("slipway", by="Bram Oyelaran")
    assert [hit.snippet for hit in results.hits] == ["The slipway is cracked."]
    assert results.advice.endswith("Not listed: 1 section in which others name Bram Oyelaran.")


@pytest.mark.parametrize(
    ("byline", "label"),
    [
        ("Ysolde Marchetti <y@h.example>, Bram Oyelaran", "Ysolde Marchetti, Bram Oyelaran"),
        (
            "Ysolde Marchetti, Bram Oyelaran, Ilse Brandvold, Tomaso Quill",
            "Ysolde Marchetti, Bram Oyelaran and 2 more",
        ),
        ("Marchetti, Ysolde <y@h.example>", "Ysolde Marchetti"),
    ],
)
def test_joint_text_is_credited_to_all_its_authors(tmp_path, byline, label):
    files = {
        "joint.md": f"---\nauthor: {byline}\n---\nThe slipway needs tar.\n",
        "own.md": "---\nauthor: Ysolde Marchetti\n---\nThe crane is idle.\n",
    }
    reply = Built(tmp_path, files).map.search("slipway", by="Ysolde Marchetti")
    assert f"  {label}: The slipway needs tar." in str(reply)


@pytest.mark.parametrize("short", ["Dr.", "Prof.", "Mme.", "approx.", "(cf."])
def test_a_title_or_an_abbreviation_ends_no_passage(tmp_path, short):
    text = f"{'The board met and talked, ' * 7}and heard {short} Quill on the tides. {FILLER}"
    index = Built(tmp_path, {"board.md": text}).map.index
    assert f"{short} Quill on the tides." in index.stored(0, TEXT, TEXT + 1)


def test_marks_alone_are_left_to_grep(harbour):
    assert "not indexed. To find them in the files: grep -rnF -e '$(' " in str(harbour.search("$("))
    assert "grep" not in str(harbour.search("winch := buoy"))
