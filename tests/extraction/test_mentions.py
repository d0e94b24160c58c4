"""What one document names."""

import random

import pytest

from corpusmap_pipeline.extraction import identifiers
from corpusmap_pipeline.extraction.batch import Document, extract
from corpusmap_pipeline.extraction.rules import Rules
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.storage.frames import unpack
from corpusmap_pipeline.storage.tables import MENTIONS


def mentions(text, title="", metadata="{}"):
    document = Document(1, text, "a.md", title=title, metadata=metadata)
    return unpack(extract(Rules(), [document]).mentions, MENTIONS.schema).to_dicts()


def groups(text):
    return [set(each["surfaces"]) for each in mentions(text) if each["is_confident"]]


@pytest.mark.parametrize(
    "name",
    [
        *("Mira Osei", "Łukasz Żuraw", "Иван Петров", "Γιώργος Νικολάου", "Anke van der Berg"),
        *("Bank of Ghana", "Grace O'Neill", "PEP 484", "SUP-2841", "SR-2023-052", "retryBudget"),
        *("ledger_sync", "ledger-api", "mira@acme.example", "@mosei", "SearchFlow", "C++"),
    ],
)
def test_a_name_is_found_whole(name):
    assert groups(f"We heard about {name} last week.") == [{name}]


@pytest.mark.parametrize(
    "text",
    [
        "Yesterday we met. Tomorrow we rest.",
        "It is due on Monday, 3 March.",
        "# Risks and Mitigations\n\nNone so far.",
        "a well-known, high-level and long-running job",
        "Run this:\n\n```\nclient = HttpClient(retry_count)\n```",
        "Nothing here. <!-- Ask the Zorvath Committee -->",
    ],
)
def test_ordinary_text_has_no_sure_name(text):
    assert groups(text) == []


@pytest.mark.parametrize(
    ("text", "together"),
    [
        ("We asked Mira Osei (MOS) first. We owe MOS a reply.", {"Mira Osei", "MOS"}),
        ("The Release Review Board (RRB) met. The RRB agreed.", {"Release Review Board", "RRB"}),
    ],
)
def test_names_of_one_thing_are_grouped(text, together):
    assert groups(text) == [together]


def test_a_surname_that_two_people_here_bear_joins_neither():
    found = groups("We met Mira Osei and Kofi Osei. Later we rang Osei again.")
    assert {"Osei"} in found


def test_a_person_is_not_joined_to_an_employer():
    assert groups("We met Mira Osei of Northwind today.") == [{"Mira Osei"}, {"Northwind"}]


def test_names_in_titles_and_metadata_are_found():
    found = mentions("Nothing.", "Outage of ledger-api", '{"assignee": "Kofi Mensah\\nMira Osei"}')
    spans = {(m["fields"][0], m["starts"][0], m["surfaces"][0], m["role"]) for m in found}
    assert {("title", 10, "ledger-api", "about"), ("assignee", 12, "Mira Osei", "field")} <= spans


def test_a_name_at_the_end_of_a_long_document_of_hashes_keeps_its_offset():
    rng = random.Random(0)
    text = " ".join(f"{rng.getrandbits(160):040x}" for _ in range(5000)) + " says Mira Osei"
    (found,) = (each for each in mentions(text) if each["name"] == "Mira Osei")
    assert found["starts"] == [len(text) - len("Mira Osei")]


def test_every_span_is_exact_in_random_text():
    pieces = [
        "Mira",
        "Osei",
        "É",
        "PEP",
        "484",
        "-",
        "_",
        " ",
        " ",
        "\n",
        "\\n",
        ". ",
        ", ",
        "`",
        "```",
    ]
    pieces += [
        "(",
        ")",
        "<a@b.co>",
        "of ",
        "Ohio",
        "🙂",
        "İ",
        "'",
        '"',
        "the ",
        "https://x.example/AB-1",
    ]
    rng, checked = random.Random(1), 0
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=40))
        for each in mentions(text):
            for start, surface in zip(each["starts"], each["surfaces"], strict=True):
                assert text[start : start + len(surface)] == surface
                checked += 1
    assert checked > 1000


@pytest.mark.parametrize(
    "spellings",
    [
        ("PEP 484", "PEP-0484", "pep484"),
        ("José Núñez", "JOSE NUNEZ"),
        ("Acme Corp.", "the Acme Corp", "ACME CORP"),
        ("Search Flow", "SearchFlow", "search-flow"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(keys.key, spellings))) == 1


@pytest.mark.parametrize(
    "names", [("C", "C++", "C#"), ("SR-2023-052", "SR-2023-053", "SR-20230-52"), ("v1.10", "v11.0")]
)
def test_different_names_keep_their_keys(names):
    assert len(set(map(keys.key, names))) == len(names)


def test_passing_over_words_without_a_sign_misses_no_identifier():
    chance = random.Random(0)
    parts = [*"-.:@_`/#\n\xa0   ", "kube", "Mira", "PEP", "A", "12", "https://", ":rfc:", "é"]
    for _ in range(20_000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 9)))
        everywhere = [each.span() for each in identifiers._IDENTIFIER.finditer(text)]
        assert [each.span() for each in identifiers._matches(text)] == everywhere, text


def test_a_name_that_a_wrapped_line_cuts_is_not_sure():
    opening = "After a long week of talks, the plan went at last to the Harbour Review"
    assert {"Harbour Review"} not in groups(f"{opening}\nBoard for a vote.")
    assert groups(f"{opening}\nand passed.") == [{"Harbour Review"}]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ('"rfc": "2616", "obsoletes": "2068, 2069", "pages": "176"', {"2616", "2068", "2069"}),
        ('"key": "RFC-2616", "parent": "10452"', {"2616"}),
    ],
)
def test_a_bare_number_in_a_field_of_references_is_of_the_documents_own_series(fields, named):
    found = {each["key"] for each in mentions("Nothing.", metadata=f"{{{fields}}}")}
    assert found == {f"rfc-{number}" for number in named}
