"""What a page says, and what it leaves out."""

import re

import pytest
from readers import samples

BACKGROUND = ["We like Larkspur.", "We test Larkspur."]


def note(day, text, title="Planning"):
    return f"---\ntitle: {title}\ndate: 2026-{day}\n---\n{text}\n"


def unlinked(page):
    return re.sub(r"\[([^][]*)\]\([^)]*\)", r"\1", page)


def quotations(page):
    return re.findall(r'"(.+)" \[', page)


def test_nothing_but_whole_sentences_is_quoted(built):
    junk = [
        "# Larkspur is on the agenda for this week.",
        "To: Larkspur team, billing team and the other teams.",
        "Thanks to everyone on Larkspur for all the work.",
        "Is it true that Larkspur was approved last week?",
        "| Larkspur | is | a | row | of | cells |",
        "```\nLarkspur is a word in a block of code.\n```",
        "and then Larkspur was the end of some other sentence.",
        "Larkspur was moved to",
        "Open Larkspur and click through the first two screens.",
        "Links to the dashboards for Larkspur and other such tools.",
        "Larkspur is set by retry(count = 3) in the job.",
        "The file lies in old-Larkspur-notes on the disk.",
    ]
    good = "Larkspur was approved for all paying customers."
    assert quotations(built([*junk, good, *BACKGROUND]).page("Larkspur")) == [good]


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("Larkspur was approved by the board of\ndirectors.", None),
        (
            "今日は晴れです。我们昨天批准了 Larkspur 的发布计划。",
            "我们昨天批准了 Larkspur 的发布计划。",
        ),
        ("Larkspur was approved, e.g. by Dr. Lund of the board.", None),
        ("Larkspur wurde am 3. Mai für alle Kunden beschlossen.", None),
        (
            "- Larkspur wurde für alle Kunden beschlossen",
            "Larkspur wurde für alle Kunden beschlossen",
        ),
        ("**Larkspur** was [approved](https://a.example) in May.", "Larkspur was approved in May."),
        ("| 1 | It rained. Larkspur was approved in May. |", "Larkspur was approved in May."),
    ],
)
def test_a_sentence_is_quoted_as_a_reader_sees_it(built, written, quoted):
    page = built([written, *BACKGROUND]).page("Larkspur")
    assert quotations(page) == [quoted or " ".join(written.split())]


def test_an_opinion_is_no_definition(built):
    page = built(["Larkspur is a bit of a worry to the auditors.", *BACKGROUND]).page("Larkspur")
    assert not quotations(page.partition("## ")[0])


def test_a_ticket_gives_its_title_state_people_and_last_word(built):
    said = {
        "02": ("Mira Osei", "The cause lies in the lock on the table."),
        "09": ("Lev Brandt", "The vendor has a patch ready for the next window."),
    }
    ticket = {
        "key": "OPS-88",
        "title": "The queue stalls",
        "assignee": "Mira Osei",
        "status": "blocked",
        "created": "2026-03-01",
        "description": "The queue stalls whenever a worker restarts.",
        "comments": [
            {"author": who, "created": f"2026-03-{day}", "body": body}
            for day, (who, body) in said.items()
        ],
    }
    made = built({"tickets.jsonl": [ticket], "a.md": "Mira Osei has OPS-88."})
    top, _, history = unlinked(made.page("OPS-88")).partition("## History")
    for line in "Title: The queue stalls", '"The queue stalls when', "Status: blocked":
        assert f"\n{line}" in top
    assert "Assignee: Mira Osei" in top
    assert re.search(r'- 2026-03-09 .*"The vendor has a patch', history)
    assert "Assignee of: [The queue stalls](../ticket/ops-88.md)" in made.page("Mira Osei")


def test_a_history_gives_each_section_about_a_thing_with_its_outcome(built):
    def minutes(day, item, outcome):
        return note(
            day,
            f"## Larkspur {item}\n\nThe room went through the open points.\n\n"
            f"### Conclusion\n\n{outcome}\n\n## Parking\n\nThe new barrier was approved today.",
        )

    made = built(
        [
            minutes("03-02", "review", "The design waits for an audit of the links."),
            minutes("06-11", "launch", "The launch goes ahead for all plans in July."),
            *BACKGROUND,
        ]
    )
    history = made.page("Larkspur").partition("## History\n")[2].partition("\n\n")[0]
    assert [line.partition(" [")[0] for line in history.split("\n")] == [
        '- 2026-06-11 Larkspur launch — "The launch goes ahead for all plans in July."',
        '- 2026-03-02 Larkspur review — "The design waits for an audit of the links."',
    ]


def test_a_person_has_each_employer_with_its_dates(built):
    firms = {"01-05": "Northwind", "02-05": "Northwind", "06-05": "Halden", "07-05": "Halden"}
    made = built(
        [
            note(day, f"## Attendees\n- Mira Osei ({firm} Ltd)\n- Lev Brandt")
            for day, firm in firms.items()
        ]
    )
    assert re.search(
        r"\nWorks for: Halden.* \(2026-06 to 2026-07\) 3.md:6; Northwind.* \(2026-01 to 2026-02\)",
        unlinked(made.page("Mira Osei")),
    )


def test_a_person_has_their_subjects_and_those_who_answer_them(built):
    said = [("Mira Osei", "We moved Larkspur today."), ("Lev Brandt", "Good to know.")]
    chat = [
        {"channel": "ops", "author": who, "date": f"2026-03-0{day}T10:0{at}", "text": text}
        for day in (1, 4, 7)
        for at, (who, text) in enumerate(said)
    ]
    page = unlinked(built({"chat.jsonl": chat}).page("Mira Osei"))
    assert "Chief subjects: Larkspur (3)" in page and "Works most with: Lev Brandt (3)" in page


def test_copies_count_and_appear_once(built):
    report = note("03-02", "Larkspur was approved for all paying customers.", "Report")
    page = built({"a/r.md": report, "b/r.md": report, "c.md": "We like Larkspur."}).page("Larkspur")
    assert "· 2 documents" in page and page.count("[Report]") == page.count("was approved") == 1


def test_a_hub_lists_its_most_important_documents_and_not_its_newest(built):
    passing = [note(f"05-{n:02}", f"We saw Larkspur {n} times.", f"Log {n}") for n in range(1, 15)]
    old = note("01-01", "Intro.\n\n## Larkspur pricing\n\nWe priced Larkspur.", "Board")
    first = built([*passing, old]).page("Larkspur").partition("## Documents\n")[2].split("\n")[0]
    assert unlinked(first) == "- Board 2026-01-01, line 7: Larkspur pricing"


def test_the_index_orients_a_newcomer(built):
    tickets = [
        {"_id": f"t{n}", "status": ["open", "done"][n % 2], "date": f"2026-0{n}-01", "text": text}
        for n, text in enumerate([*BACKGROUND * 3, "Mira Osei, head of billing, agreed."], 1)
    ]
    files = {"tickets.jsonl": tickets, "wiki/a.md": "Larkspur is a billing service for Mira Osei."}
    index = unlinked((built(files).root / "index.md").read_text(encoding="utf-8"))
    assert "In tickets.jsonl: 7 documents (jsonl), 2026-01 to 2026-07" in index
    assert "Field status, in 88%: done, open" in index
    assert "Mira Osei 2 · head of billing" in index
    assert 'Larkspur 7 · "Larkspur is a billing service for Mira Osei."' in index


def test_the_index_names_no_few_files_of_an_archive_that_has_many_alike(built):
    files = {
        f"archive/{month}.jsonl": [{"_id": f"{month}-{n}", "text": f"{month}: {n}"} for n in (1, 2)]
        for month in range(20)
    }
    index = (built(files).root / "index.md").read_text(encoding="utf-8")
    assert "40 documents (jsonl)" in index
    assert "archive/" not in index


def test_a_numbered_proposal_takes_its_title_from_headings_that_agree(built):
    items = ["Bulk export", "Bulk export", "Open questions"]
    made = built(
        [
            note(
                f"03-0{day}",
                f"## RFC-12: {item}\n\nWe read RFC-12.\n\n### Conclusion\n\n- Stage {day} reached",
            )
            for day, item in enumerate(items, 1)
        ]
    )
    assert "\nTitle: Bulk export\n" in made.page("RFC-12")
    assert '- 2026-03-03 RFC-12: Open questions — "Stage 3 reached"' in made.page("RFC-12")


def test_a_quotation_from_a_pdf_is_cited_with_its_page(built):
    made = built(BACKGROUND)
    said = "Larkspur was approved for all paying customers."
    (made.corpus / "report.pdf").write_bytes(samples.pdf("The year went well for us.", said))
    made.refresh({})
    assert re.search(rf'"{said}" \[[^]]*:\d+, page 2\]', made.page("Larkspur"))


@pytest.mark.parametrize(
    "remark",
    [
        "Tested with Larkspur on two phones and it was fine.",
        "Install the Larkspur build that was released on Monday.",
        "I have spent my whole weekend on the Larkspur settings.",
        "The figures for Larkspur are in the table below.",
        "It was removed from Larkspur on Monday.",
        "The old Larkspur stuff was removed on Monday.",
        "However the invoices are kept in Larkspur for a year.",
        "Larkspur was approved on Monday.The rest is still open.",
        "Larkspur wurde von der Gruppe beschlossen bzgl.",
    ],
)
def test_a_remark_that_needs_its_surroundings_is_not_quoted(built, remark):
    good = "Larkspur was approved for all paying customers."
    assert quotations(built([remark, good, *BACKGROUND]).page("Larkspur")) == [good]


@pytest.mark.parametrize(
    "definition",
    [
        "Larkspur is simply a ledger for the invoices of small depots.",
        "Larkspur is designed to keep the invoices of small depots.",
        "The Larkspur library is a ledger for the invoices of small depots.",
    ],
)
def test_a_definition_may_be_loosely_worded(built, definition):
    page = built([definition, *BACKGROUND]).page("Larkspur")
    assert quotations(page.partition("\n## ")[0]) == [definition]


def test_without_a_definition_a_page_gives_the_usual_word_for_the_thing(built):
    made = built(
        [
            "We started the Zorvath emulator. We read the Zorvath wiki.",
            "Nobody could read the Zorvath wiki. Nobody could stop the Zorvath emulator.",
            "We asked the Zorvath team. They restarted the Zorvath emulator.",
        ]
    )
    assert "\nDescribed as: Zorvath emulator [" in made.page("Zorvath")


def described(page):
    found = re.search(r"^Described as: (.*)", unlinked(page), re.MULTILINE)
    return [each.rpartition(" ")[0] for each in found[1].split("; ")] if found else []


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("I hear that they run an invoice server (Zorvath) there.", "invoice server"),
        ("I tried ledger tools such as Zorvath.", "ledger tool"),
        ("I hope that Zorvath is a ledger library.", "ledger library"),
        ("- Funk-Protokoll: Zorvath", "Funk-Protokoll"),
        ("I hope that Zorvath is a good library.", None),
        ("On the matter of Zorvath, a ledger tool failed.", None),
        ("I hope that the author of Zorvath is a ledger tool.", None),
    ],
)
def test_a_phrase_beside_the_name_describes_it(built, sentence, phrase):
    made = built([sentence, "I like Zorvath.", "I test Zorvath."])
    assert described(made.page("Zorvath")) == [phrase] * bool(phrase)


@pytest.mark.parametrize(
    "entry",
    [
        "## What is Larkspur?\n\n{}",
        "## Larkspur\n\n{}",
        "| Term | Meaning |\n|---|---|\n| Larkspur | {} |",
    ],
)
def test_a_glossary_defines_its_entries(built, entry):
    gloss = "A ledger for the invoices of small depots."
    page = built([f"# Terms\n\n{entry.format(gloss)}", *BACKGROUND]).page("Larkspur")
    assert quotations(page.partition("\n## ")[0]) == [gloss]


def test_specimens_and_undated_news_are_not_quoted(built):
    guide = "# Style\n\n## Wrong\n\nLarkspur is a ledger for the invoices of small depots."
    page = built([guide, "Larkspur is currently open to ten depots.", *BACKGROUND]).page("Larkspur")
    assert quotations(page) == []


def test_a_german_purpose_is_no_filler(built):
    said = "Zorvath ist ein Werkzeug, um die Rechnungen der Lager zu prüfen."
    assert said in built([said, "Wir testen Zorvath.", "Wir mögen Zorvath."]).page("Zorvath")


def test_without_a_definition_a_page_gives_the_headings_that_name_the_thing(built):
    items = ["Invoices in Zorvath", "Zorvath updates", "Zorvath and the depot ledger"]
    made = built(
        [note(f"03-0{n}", f"## {item}\n\nWe met on Zorvath.") for n, item in enumerate(items, 1)]
    )
    line = re.search("Sections about it: .*", made.page("Zorvath"))[0]
    assert [item in line for item in items] == [True, False, True]


def test_a_person_has_the_part_that_their_activity_shows(built):
    said = [
        ("Mira Osei", "We moved the depot today."),
        ("Lev Brandt", "I am the auditor and lead."),
    ]
    chat = [
        {"channel": "ops", "author": who, "date": f"2026-03-0{day}T10:0{at}", "text": text}
        for day in (1, 4, 7)
        for at, (who, text) in enumerate(said)
    ]
    made = built({"chat.jsonl": chat, "contacts.md": "# Contacts\n\n## Billing\n\n- Mira Osei\n"})
    assert "Activity: starts 3 conversations\n" in made.page("Mira Osei")
    assert "Listed under: Contacts › Billing" in made.page("Mira Osei")
    assert "Activity: answers in 3 conversations\n" in made.page("Lev Brandt")


def test_a_record_is_not_listed_under_its_own_inverse_field(built):
    tickets = [
        {"key": "OPS-1", "title": "The queue stalls", "duplicated_by": "OPS-2", "text": "Slow."},
        {"key": "OPS-2", "title": "Workers hang", "duplicate_of": "OPS-1", "text": "Stuck."},
    ]
    assert "\nDuplicated by: Workers hang\n" in unlinked(built({"t.jsonl": tickets}).page("OPS-1"))


def test_a_language_without_word_lists_still_gets_quotations(built):
    good = "Larkspur gestisce le fatture di tutti i clienti della nostra azienda."
    others = [
        note("03-02", f"Nella riunione numero {n} abbiamo parlato a lungo di Larkspur con tutti.")
        for n in range(8)
    ]
    assert quotations(built([note("03-01", good), *others]).page("Larkspur")) == [good]


def test_the_tickets_that_someone_wrote_or_reported_are_counted_together(built):
    tickets = [
        {"key": f"OPS-{n}", "title": f"Fault {n}", "text": f"It fails {n} times."}
        | {"creator": "Mira Osei" if n else "Lev Brandt", "reporter": "Mira Osei"}
        for n in range(9)
    ]
    page = built({"tickets.jsonl": tickets}).page("Mira Osei")
    assert "Author of 9" in page and "Reporter" not in page
