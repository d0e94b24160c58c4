"""Each kind of evidence for a relation, and where it must not fire."""

import pytest
from maps import Built

PEOPLE = ("Mira Osei", "Lev Brandt", "Anna Lund")
SETTINGS = "".join(
    f'[[entities]]\nname = "{name}"\ntype = "{kind}"\n'
    for kind, names in {
        "person": PEOPLE,
        "product": ("Larkspur", "Heron"),
        "organisation": ("Northwind",),
    }.items()
    for name in names
)
TICKET = "---\nkey: OPS-{}\ndate: 2026-03-02\n{}\n---\n{}"
CASES = {
    TICKET.format(1, "assignee: Mira Osei\nstatus: open\nqa_lead: Lev Brandt", "It fails."): [
        ("OPS-1", "assignee", "Mira Osei"),
        ("OPS-1", "status", "open"),
        ("OPS-1", "qa lead", "Lev Brandt"),
    ],
    TICKET.format(2, "blocked_by: OPS-1", "Duplicate of OPS-3."): [
        ("OPS-1", "blocks", "OPS-2"),
        ("OPS-2", "duplicates", "OPS-3"),
    ],
    TICKET.format(3, "remark: we asked Mira Osei about it", "Maybe a duplicate of OPS-1?"): [],
    "# Rules\n\nSome text.\n\n**Approved by:** Anna Lund": [(None, "approver", "Anna Lund")],
    "# Parts\n\n## Plan\n\nWe keep Heron.\n\n## Heron\n\nIt runs at night.\n\nOwner: Lev Brandt": [
        ("Heron", "owner", "Lev Brandt")
    ],
    "# Day\n\n## Plan\nWe keep Heron.\n\n## Heron for the next stage\n\nPresenter: Anna Lund": [
        ("Heron", "presenter", "Anna Lund")
    ],
    "| Plan | Champion | Stage |\n|-|-|-|\n| Larkspur | Mira Osei | 3 |": [
        ("Larkspur", "champion", "Mira Osei"),
        ("Larkspur", "stage", "3"),
    ],
    "Some text.\n\nOwner: ask Lev Brandt first": [],
    "Some text.\n\n```\nowner: Lev Brandt\n```": [],
    "| Service | Owner | Remark |\n|-|-|-|\n| Larkspur | Mira Osei | Lev Brandt |": [
        ("Larkspur", "owner", "Mira Osei")
    ],
    "| Name | Company |\n|-|-|\n| Anna Lund | Northwind |": [
        ("Anna Lund", "works for", "Northwind")
    ],
    "## Attendees\n- Mira Osei (Northwind)\n- Lev Brandt (late)\n- Anna Lund, Head of Sales": [
        ("Mira Osei", "works for", "Northwind"),
        ("Anna Lund", "role", "Head of Sales"),
    ],
    "## To call\n- Mira Osei (Northwind)": [],
    "---\ndate: 2026-03-02\n---\n# Minutes\n\n## Budget (Anna Lund)\n\nIt is tight.": [
        (None, "presenter", "Anna Lund")
    ],
    "We agree.\n\nLev Brandt\nSenior Counsel": [("Lev Brandt", "role", "Senior Counsel")],
    "Larkspur replaces Heron.": [("Larkspur", "replaces", "Heron")],
    "Heron was replaced by Larkspur in May.": [("Larkspur", "replaces", "Heron")],
    "Mira Osei reports to Anna Lund.": [("Mira Osei", "reports to", "Anna Lund")],
    "Mira Osei leads Larkspur.": [("Larkspur", "owner", "Mira Osei")],
    "We met Mira Osei, an engineer at Northwind, today.": [
        ("Mira Osei", "role", "engineer at Northwind"),
        ("Mira Osei", "works for", "Northwind"),
    ],
    "Then Northwind analyst Lev Brandt spoke.": [
        ("Lev Brandt", "role", "Northwind analyst"),
        ("Lev Brandt", "works for", "Northwind"),
    ],
    "Then Halden northwind analyst Lev Brandt spoke.": [
        ("Lev Brandt", "role", "northwind analyst")
    ],
    "Larkspur ersetzt Heron.": [("Larkspur", "replaces", "Heron")],
    "If Larkspur replaces Heron, we save money.": [],
    "Larkspur replaces Heron?": [],
    "Larkspur replaces Heron logs with its own.": [],
    "A part of Larkspur replaces Heron.": [],
    "Mira Osei and Lev Brandt saw Larkspur at Northwind.": [],
    "Thanks Mira Osei, you are the lead.": [],
}
DIRECTORY = (
    "id,name,role,company,manager\nE-1,Ida Falk,Buyer,Northwind,E-2\nE-2,Olaf Berg,Director,,\n"
)
NAMED = """
SELECT doc_id, e.name, relation, coalesce(t.name, value) FROM relations r
LEFT JOIN registry e USING (entity_id) LEFT JOIN registry t ON t.entity_id = target_id
"""


@pytest.fixture(scope="module")
def stated(tmp_path_factory):
    files = {f"{number}.md": text for number, text in enumerate(CASES)} | {"people.csv": DIRECTORY}
    return Built(tmp_path_factory.mktemp("relations"), files, SETTINGS).map.sql(NAMED).rows()


@pytest.mark.parametrize(("number", "text"), list(enumerate(CASES)))
def test_a_document_states_just_these(stated, number, text):
    assert {tuple(row) for doc_id, *row in stated if doc_id == f"{number}.md"} == set(CASES[text])


def test_a_directory_gives_job_employer_and_manager(stated):
    assert {tuple(row[1:]) for doc_id, *row in stated if not doc_id and row[0] == "Ida Falk"} == {
        ("role", "Buyer"),
        ("works for", "Northwind"),
        ("reports to", "Olaf Berg"),
    }
