"""Every hit quotes something, and cites lines that `show` can open."""

import random

import pytest
from maps import Built

PEOPLE = "Ysolde Marchetti", "Bram Oyelaran"
WORDS = "winch", "buoy", "hawser", "tender"
GAPS = "", "\n", "\n\n\n", "---\n", "<br>\n", "## Notes\n", "![](plan.png)\n"


def corpus(rng):
    def text():
        said = f"The {rng.choice(WORDS)} was mended.\n"
        return "".join(rng.choices([*GAPS, said], k=rng.randrange(4)))

    def fields(n):
        return {
            "title": f"{rng.choice(WORDS)} {n}",
            "author": rng.choice(PEOPLE),
            "date": f"2025-03-{n + 10}",
            "status": rng.choice(["Open", "Done"]),
        }

    def note(n):
        header = "".join(f"{name}: {value}\n" for name, value in fields(n).items())
        return rng.choice([f"---\n{header}---\n", f"{header}\n"]) + text()

    def ticket(n):
        comments = [{"author": rng.choice(PEOPLE), "body": text()} for _ in range(rng.randrange(3))]
        return {"key": f"DOCK-{n}", **fields(n), "description": text(), "comments": comments}

    def mail(n):
        return f"From: {rng.choice(PEOPLE)} <a@h.example>\nSubject: {WORDS[n]}\n\n{text()}"

    return {
        **{f"note{n}.md": note(n) for n in range(12)},
        **{f"{n}.eml": mail(n) for n in range(4)},
        "tickets.jsonl": [ticket(n) for n in range(12)],
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_hit_quotes_something_from_lines_that_exist(tmp_path, seed):
    rng = random.Random(seed)
    opened = Built(tmp_path, corpus(rng)).map
    ways = [{}, {"k": 30}, {"sort": "date"}, {"where": "status=Open"}, {"by": PEOPLE[0]}]
    for question in "", *WORDS, *PEOPLE, f"Who closed DOCK-{rng.randrange(12)}?":
        for how in ways:
            for hit in opened.search(question, budget=rng.choice([600, 9000]), **how).hits:
                assert hit.snippet
                for each in hit.excerpts:
                    first, last = each.lines
                    assert each.text
                    assert f":{first}-{last} of" in opened.show(f"{hit.path}:{first}-{last}")


def test_a_record_without_text_quotes_its_telling_fields(tmp_path):
    ticket = {"key": "DOCK-1", "title": "Winch", "description": "", "berth": "East 4", "size": "L"}
    (hit,) = Built(tmp_path, {"t.jsonl": [ticket]}).map.search("the berth of the winch").hits
    assert (hit.snippet, hit.fields) == ("berth: East 4", {})


def test_a_list_without_words_quotes_each_documents_opening(company):
    first = company.search(sort="date").hits[0]
    assert first.snippet in " ".join(company.show(first.path).split())
    assert len(first.snippet) > 20
