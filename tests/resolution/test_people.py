"""The forms that one person's name takes in mail, minutes and tickets."""

import pytest

from corpusmap_pipeline.resolution.clusters import Clusters


def written_by(*authors):
    return [f"---\nauthor: '{author}'\n---\nNote {n} is done." for n, author in enumerate(authors)]


def minutes(*attendees, said=""):
    listed = "\n".join(f"- {name}" for name in attendees)
    return f"# Weekly\n\n## Attendees\n\n{listed}\n\n## Notes\n\n{said}\n"


@pytest.mark.parametrize(
    "other",
    [
        "Voss, Katherine",
        "Dr. Katherine Voss",
        "Kate Voss",
        "K. Voss",
        "katherine.voss@acme.example",
        "@kvoss",
    ],
)
def test_the_forms_of_a_name_share_a_page(built, other):
    made = built(written_by(*["Katherine Voss"] * 3, other, other))
    assert list(made.pages) == ["Katherine Voss"]
    assert len(made.links("Katherine Voss")) == 5


@pytest.mark.parametrize(
    ("value", "names"),
    [
        ("Lee, David", {"David Lee"}),
        ("van Dijk, Mira; Rossi, Kofi", {"Mira van Dijk", "Kofi Rossi"}),
        ("Al Rossi, Kofi Mensah", {"Al Rossi", "Kofi Mensah"}),
        ("Martin, Anna", {"Martin", "Anna"}),
        ("Rossi, Ferrari", {"Rossi", "Ferrari"}),
    ],
)
def test_a_comma_parts_two_people_unless_it_follows_a_surname(built, value, names):
    assert built(written_by(value, value)).pages.keys() == names


def test_two_who_attend_together_are_two(built):
    made = built([minutes("Katherine Voss", "Kate Voss", said=f"Item {n}.") for n in range(3)])
    assert {"Katherine Voss", "Kate Voss"} <= made.pages.keys()


def test_an_attendee_lists_abbreviation_holds_in_its_own_document(built):
    notes = [
        minutes(f"{name} (MO)", said=f"MO: I will send part {n}.")
        for n, name in enumerate(["Mira Osei", "Mira Osei", "Martin Olsen", "Martin Olsen"])
    ]
    made = built(notes)
    assert made.entity("MO", "0.md")["name"] == "Mira Osei"
    assert made.entity("MO", "3.md")["name"] == "Martin Olsen"


def test_placeholders_and_code_are_nobody(built):
    code = "Use image logo@2x.png like so:\n\n@classmethod\ndef part{}(cls): pass"
    notes = written_by("anonymous", "anonymous", "account 17", "account 17")
    made = built([*notes, code.format(1), code.format(2)])
    assert [name for name, page in made.pages.items() if page["type"] == "person"] == []


def test_rows_with_one_name_are_not_compared_in_pairs(built, monkeypatch):
    looked_up, root = [], Clusters.root
    monkeypatch.setattr(Clusters, "root", lambda *each: looked_up.append(1) or root(*each))
    rows = [
        {"id": f"E{n}", "name": "Ada Okoro", "email": f"a{n}@acme.example"} for n in range(2000)
    ]
    made = built({"people.jsonl": rows, "a.md": "We rang E7.", "b.md": "We rang E7 again."})
    assert made.pages["Ada Okoro"]["qualifier"] == "E7"
    assert len(looked_up) < 100 * len(rows)


@pytest.mark.parametrize("together", [False, True])
def test_a_nickname_that_alternates_with_a_name_is_one_person(built, together):
    regulars = ["Ada Okoro", "Kofi Mensah", "Mira Osei", "Ines Duarte", "Paul Brandt"]
    lists = [["Matti", "Matilda"] if together else [("Matti", "Matilda")[n % 2]] for n in range(24)]
    made = built([minutes(*regulars, *both, said=f"Item {n}.") for n, both in enumerate(lists)])
    assert len({"Matti", "Matilda"} & made.pages.keys()) == 1 + together


@pytest.mark.parametrize(
    "group",
    [
        "@infra-support",
        "Release Tooling",
        "board@lists.acme.example",
        "billing-wg@acme.example",
        "https://forum.acme.example/list/plans@acme.example/thread/7",
    ],
)
def test_a_group_in_a_field_of_people_is_no_person(built, group):
    fields = [f"---\nreviewers: ['Mira Osei', '{group}']\n---\nNote {n} is done." for n in range(4)]
    made = built(fields)
    assert [name for name, row in made.pages.items() if row["type"] == "person"] == ["Mira Osei"]


def test_a_job_title_has_no_page(built):
    asked = [f"On day {n} we asked a Business Partner about Quillon." for n in range(6)]
    assert list(built(asked).pages) == ["Quillon"]


def test_a_hyphen_in_a_persons_address_makes_no_list(built):
    made = built(written_by(*["anne-marie@acme.example"] * 3))
    assert made.pages["anne-marie@acme.example"]["type"] == "person"


def test_a_generation_belongs_to_the_name_before_it(built):
    header = "Title: Note {0}\nAuthor: Kofi Mensah, Jr. <km@acme.example>\n\nNote {0} is done."
    made = built([header.format(n) for n in range(3)])
    assert list(made.pages) == ["Kofi Mensah Jr"]


@pytest.mark.parametrize(
    "text",
    [
        "We put `@memoizer` on it.",
        "@ivar size: how large it is.",
        "Mira: I think we wait.\nproposed_change: I would split it.\n" * 2,
    ],
)
def test_a_tag_or_label_from_code_is_nobody(built, text):
    made = built([f"Step {n} is done.\n\n{text}" for n in range(3)])
    assert [name for name, page in made.pages.items() if page["type"] == "person"] in ([], ["Mira"])


@pytest.mark.parametrize(
    ("meaning", "has_page"), [("Quality Analyst", False), ("Quillon Archive", True)]
)
def test_an_acronym_of_a_job_has_no_page(built, meaning, has_page):
    short = "".join(word[0] for word in f"Regional {meaning}".split())
    notes = [f"On day {n} we wrote to {short} about it." for n in range(6)]
    made = built([*notes, f"We have a Regional {meaning} ({short}) now."])
    assert bool(made.pages) is has_page


@pytest.mark.parametrize(("item", "people"), [("B. Inventories", 0), ("B. Lindqvist", 1)])
def test_the_letter_of_an_outline_is_no_initial(built, item, people):
    made = built([f"On day {n} we came to {item} and stopped." for n in range(3)])
    assert sum(page["type"] == "person" for page in made.pages.values()) == people


def test_a_well_known_company_that_sends_one_note_is_no_person(built):
    used = [f"On day {n} we moved a project to GitHub." for n in range(12)]
    made = built([*written_by("GitHub <github@mailer.example>"), *used])
    assert made.pages["GitHub"]["type"] != "person"


@pytest.mark.parametrize("name", ["GitLab", "DevOps"])
def test_a_product_or_topic_that_someone_takes_for_a_login_is_not_that_person(built, name):
    used = [f"On day {n} we read about {name} again." for n in range(5)]
    made = built([*written_by(*[f"Mira Osei <{name.lower()}@osei.example>"] * 6), *used])
    assert len(made.links("Mira Osei")) == 6


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("miller@miller.example", "david.miller@acme.example", True),
        ("quokka@northwind.example", "quokka@acme.example", True),
        ("dmiller@northwind.example", "david.miller@acme.example", False),
    ],
)
def test_two_employers_at_once_mean_two_people_unless_the_addresses_show_one(
    built, first, second, are_one
):
    mails = [
        f"From: David Miller <{address}>\nDate: {day} Mar 2026 10:00 +0000\nSubject: Day {day}\n\n."
        for day, address in enumerate([first, second] * 3, 1)
    ]
    assert built(mails).are_one(first, second) is are_one


def test_an_address_stays_its_owners_when_she_also_signs_with_her_given_name(built):
    made = built(written_by(*["Mira Osei <mo@acme.example>", "Mira <mo@acme.example>"] * 3))
    assert list(made.pages) == ["Mira Osei"]


def test_an_address_of_two_surnames_is_no_mailing_list(built):
    made = built(written_by(*["baker-smith@acme.example"] * 3))
    assert made.pages["baker-smith@acme.example"]["type"] == "person"


def test_an_office_before_a_surname_is_no_part_of_the_name(built):
    notes = [f"On day {n} we met {who} Rossi." for n, who in enumerate(["Senator", "Mira"] * 3)]
    assert list(built(notes).pages) == ["Mira Rossi"]


def test_two_rare_words_that_are_called_a_thing_are_nobody(built):
    made = built([f"On day {n} we ran the Zorvex Quillon service." for n in range(5)])
    assert made.pages["Zorvex Quillon"]["type"] != "person"


def test_what_follows_a_bar_after_a_name_is_an_employer_and_no_person(built):
    said = "**Mira Osei | Quillon:** We are ready.\n\n**Kofi Mensah:** So are we.\n\n" * 3
    notes = [
        minutes("Mira Osei | Quillon", "Kofi Mensah", said=f"Call {n}.\n\n{said}") for n in "123"
    ]
    made = built([*notes, "We heard Mira Osei (Quillon) there."])
    people = {name for name, page in made.pages.items() if page["type"] == "person"}
    assert people == {"Mira Osei", "Kofi Mensah"}
    assert not made.are_one("Mira Osei", "Quillon")
