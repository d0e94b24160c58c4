import json

import pytest
import yaml
from readers.samples import Folder, evidence

STORY = "She rebuilt the pump house after the flood and has run the harbour works since. " * 3
PEOPLE = {
    "mira_osei": {"name": "Mira Osei", "email": "mo@x.org", "description": STORY},
    "vacancy": {"role": "Diver"},
    "jon_li": {"name": "Jon Li", "github": "jli"},
}


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ("Customer ID,Customer Name,City\nC1,Heron Ltd,Hull\nC2,Tern Ltd,Leeds", "row"),
        ("ID,Name,Role,Status\n1,Mira Osei,CTO,Active\n2,Jon Li,Diver,Left", "row"),
        ("Customer ID,Customer Name,Amount\nC1,Heron Ltd,5\nC2,Tern Ltd,6", "document"),
        ("Employee ID,Name,Hours\nE1,Mira Osei,5\nE1,Mira Osei,6", "document"),
        ("Name,ID,Status\nSeal The Pump,T-1,Done\nOrder Rope,T-2,Open", "document"),
        ("name,username,host\nmain db,admin,a\nspare db,root,b", "document"),
    ],
)
def test_only_distinct_people_or_organisations_are_a_directory(folder: Folder, table, kind) -> None:
    assert [each.kind for each in folder.records("a.csv", table)] == [kind, kind]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("team.yml", yaml.safe_dump(PEOPLE, sort_keys=False)),
        ("team.yml", yaml.safe_dump({"staff": [*PEOPLE.values()]}, sort_keys=False)),
        ("team.json", json.dumps(PEOPLE)),
    ],
    ids=["mapping", "list", "json"],
)
def test_a_file_of_people_gives_rows_and_keeps_its_prose(folder: Folder, name, data) -> None:
    records = folder.records(name, data)
    assert [each.title for each in records if each.kind == "row"] == ["Mira Osei", "Jon Li"]
    (whole,) = (each for each in records if each.kind == "document")
    assert STORY.strip() in evidence(whole)
    first, _, last = whole.sections
    assert (first.heading, last.heading) == (("Mira Osei",), ("Jon Li",))
    assert "jli" in whole.text[last.start :] and "Diver" not in whole.text[last.start :]


def test_one_persons_readers_restrict_the_rows_too(folder: Folder) -> None:
    people = PEOPLE | {"jon_li": PEOPLE["jon_li"] | {"readers": "hr"}}
    for name in ("a.yml", "a.json"):
        assert [each.readers for each in folder.records(name, json.dumps(people))] == [[]] * 3


def test_a_listed_person_with_a_biography_is_a_row_and_a_document(folder: Folder) -> None:
    row, document = folder.records("a.json", json.dumps([PEOPLE["mira_osei"]]))
    assert (row.kind, row.key, document.text) == ("row", "mo@x.org", STORY)
