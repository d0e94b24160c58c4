import io
import json
import zipfile

import pytest
from readers.office.office_samples import word
from readers.samples import docx, jsonl, mail, paragraph, pdf, pptx, zipped

BODY = "\n\nThe depot closes in May.\n"


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.md", "Depot\n=====\n\nReaders: hr"),
        ("a.md", "## Depot\n\nAuthor: Ines Varga\n\nReaders: hr"),
        ("a.md", "# Depot\n\n**Readers:** hr"),
        ("a.md", "# Depot\n\n- __Readers__: `hr`"),
        ("a.md", "# Depot\n\n> *Readers: hr*"),
        ("a.md", "# Depot\n### Readers: hr"),
        ("a.md", "# Depot (Readers: hr)"),
        ("a.md", "# Depot\n\n## Readers\n\n- hr"),
        ("a.md", "# Depot\n\nREADERS :\n  - hr"),
        ("a.md", "# Depot\n\nReaders – hr"),
        ("a.md", "# Depot\n\nReader(s)：\xa0hr"),
        ("a.md", "# Depot\n\nAllowed readers: hr"),
        ("a.md", "# Depot\n\nOwner: Ines | Readers: hr | Status: draft"),
        ("a.md", "# Depot\n\n<b>Readers:</b> hr<br>"),
        ("a.md", "<!-- readers: hr -->\n# Depot"),
        ("a.md", "<!--\n" + "Fill this in.\n" * 80 + "-->\n# Depot\n\nReaders: hr"),
        ("a.md", "<!-- lint off -->\n---\nreaders: [hr]\n---"),
        ("a.md", '<!-- lint off -->\n+++\nreaders = ["hr"]\n+++'),
        ("a.md", "---\ntitle: Depot\n---\n# Depot\n\nReaders: hr"),
        ("a.md", "---\nreaders: [hr,\n  legal]  # for now\n---\nReaders: hr"),
        ("a.md", "| Field | Value |\n|---|---|\n| **Readers** | hr |"),
        ("a.md", "| Readers | hr |\n|---|---|\n| Owner | Ines |"),
        ("a.rst", "Depot\n=====\n\n:Author: Ines Varga\n:Readers: hr"),
        ("a.rst", ".. readers: hr"),
        ("a.adoc", "= Depot\n:readers: hr"),
        ("a.org", "#+TITLE: Depot\n#+READERS: hr"),
        ("a.txt", "Depot plan\n\nDate: 9 March 2026 Readers: hr"),
        ("a.txt", "Depot plan\n\nReaders\thr"),
        ("a.py", "# Readers: hr"),
        ("a.yaml", "# Readers: hr"),
        ("a.log", "Readers: hr"),
        ("a.html", "<h1>Depot</h1><p><b>Readers:</b> hr</p><p>"),
        ("a.eml", "From: i@x.example\nSubject: Depot\n\nHello,\n\nReaders: hr"),
        ("a.vtt", "WEBVTT\n\nNOTE Readers: hr\n\n00:01.000 --> 00:02.000\nHello."),
    ],
)
def test_a_readers_line_restricts_in_any_layout(folder, name, opening):
    assert folder.record(name, opening + BODY).readers == ["hr"]


@pytest.mark.parametrize(
    "opening",
    [
        "Readers: please keep this within the people team",
        "Readers: everyone except sales, legal",
        "Readers:",
        "Readers: hr\n\nReaders: legal",
        "| Owner | Readers |\n|---|---|\n| Ines | hr |",
        "| Readers | Owner |\n|---|---|\n| hr | Ines |",
    ],
)
def test_a_restriction_that_names_no_clear_groups_admits_nobody(folder, opening):
    assert folder.record("a.md", f"Depot\n=====\n\n{opening}{BODY}").readers == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Dear readers: welcome back."),
        ("a.md", "Screen Readers: NVDA, JAWS"),
        ("a.md", "Readers like short notes."),
        (
            "a.md",
            "We have a thing to say to all our\nreaders: the shop opens at nine.",
        ),
        ("a.md", "## Readers\n\nThis guide assumes that you know the depot well."),
        ("a.md", "A line.\n" * 60 + "\nReaders: 12"),
        ("a.py", "class Lock:\n    readers: int = 0\nreaders = []"),
        ("a.go", "lock := Lock{\n\tReaders: 3,\n}"),
    ],
)
def test_prose_and_code_about_readers_restrict_nothing(folder, name, text):
    assert folder.record(name, text + BODY).readers is None


def test_records_and_members_of_archives_are_checked_too(folder):
    notes = jsonl({"_id": "a", "text": f"Readers: hr, legal{BODY}"}, {"_id": "b", "text": BODY})
    assert [each.readers for each in folder.records("a.jsonl", notes)] == [["hr", "legal"], None]
    assert folder.record("a.zip", zipped({"a.md": f"**Readers:** hr{BODY}"})).readers == ["hr"]


def test_a_line_in_the_text_never_widens_access(folder):
    note = json.dumps({"text": f"Readers: hr, sales{BODY}", "readers": "hr"})
    assert folder.record("a.json", note).readers == ["hr"]
    unlabelled = json.dumps({"text": f"acl: sales{BODY}"})
    assert folder.record("a.json", unlabelled, fields={"readers": "acl"}).readers == []


def test_office_files_and_a_mails_attachments_are_restricted_too(folder):
    word = docx("".join(map(paragraph, ["Depot", "Readers: hr", "It closes."])))
    assert folder.record("a.docx", word).readers == ["hr"]
    assert folder.record("a.pdf", pdf("Readers: hr")).readers == ["hr"]
    letter = mail(f"Readers: hr{BODY}", {"plan.txt": b"It closes."})
    assert [each.readers for each in folder.records("a.eml", letter)] == [["hr"], ["hr"]]


LONG = "The depot closes in May.\n" * 60


@pytest.mark.parametrize(
    "page",
    [
        "<!-- Readers: hr --><html><p>{}",
        "<header>Readers: hr</header><main>{}</main>",
        "<header><dl><dt>Readers<dd><a href=/hr>hr</a></dl></header><p>{}",
        "<div><b>Readers:</b> hr</div><main>{}</main>",
        "<main><p hidden>Readers: hr</p>{}</main>",
        "<pre>{}</pre><footer>Readers: hr</footer>",
    ],
)
def test_the_parts_of_a_page_that_are_passed_over_still_restrict(folder, page):
    assert folder.items("a.html", page.format(LONG))[0].readers == ["hr"]


def test_a_menus_link_restricts_nothing(folder):
    menu = "<nav><ul><li><a href=/r>Readers</a><li><a href=/w>Writers</a></ul></nav>"
    assert folder.items("a.html", f"{menu}<main>{BODY}</main>")[0].readers is None


def test_a_comment_in_a_mails_or_a_records_html_restricts(folder):
    markup = "<p>It closes.</p><!-- Readers: hr -->"
    letter = f"From: i@x.example\nContent-Type: text/html\n\n{markup}"
    assert folder.record("a.eml", letter).readers == ["hr"]
    assert folder.record("a.json", json.dumps({"body": markup})).readers == ["hr"]


@pytest.mark.parametrize("part", ["header", "footer", "comments"])
def test_a_long_word_documents_margins_restrict(folder, part):
    xml = paragraph("Readers: hr")
    xml = f'<w:comment w:id="1">{xml}</w:comment>' if part == "comments" else xml
    data = word("".join(map(paragraph, LONG.splitlines())), **{part: xml})
    assert folder.record("a.docx", data).readers == ["hr"]


def test_the_foot_of_a_pdfs_first_page_restricts(folder):
    assert folder.record("a.pdf", pdf(f"{LONG}Readers: hr")).readers == ["hr"]


def test_notes_and_the_slide_master_restrict(folder):
    assert folder.record("a.pptx", pptx(("Depot", LONG, "Readers: hr"))).readers == ["hr"]
    with zipfile.ZipFile(io.BytesIO(pptx(("Depot", BODY, "")))) as deck:
        parts = {name: deck.read(name) for name in deck.namelist()}
    master = "ppt/slideMasters/slideMaster1.xml"
    parts[master] = parts[master].replace(b"Fifth level", b"Readers: hr")
    assert folder.record("a.pptx", zipped(parts)).readers == ["hr"]
