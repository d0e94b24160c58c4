"""Each kind of evidence, and where it must not fire."""

import pytest

from corpusmap_pipeline.interfaces.reports.why import why


def uses(name, times=2):
    verbs = ["reviewed", "tested", "shipped", "paused", "priced", "renewed", "moved"]
    return [f"We {verb} {name} this week." for verb in verbs[:times]]


def dated(*notes):
    return [f"---\ndate: 2026-03-{day:02}\n---\n{note}" for day, note in enumerate(notes, 1)]


def chat(channel, *messages, **fields):
    return [
        {
            "_id": f"{channel}/{time}",
            "channel": channel,
            "author": "sam",
            "date": f"2026-{time}",
            "text": text,
            **fields,
        }
        for time, text in messages
    ]


@pytest.mark.parametrize(
    "statement",
    [
        "We now sell Larkspur, formerly Heron, in Europe.",
        "We now sell Larkspur (previously known as Heron) in Europe.",
        "Project Heron has been renamed to Larkspur.",
        'Last week we renamed "Heron" to "Larkspur".',
        "We now sell Larkspur (a.k.a. Heron) in Europe.",
        "Heron is the code name for Larkspur.",
    ],
)
def test_a_stated_rename_merges(built, statement):
    assert built([*uses("Heron"), statement, *uses("Larkspur")]).are_one("Heron", "Larkspur")


@pytest.mark.parametrize(
    "statement",
    [
        "We are glad that Larkspur replaces Heron.",
        "We see Larkspur, the successor to Heron, as done.",
        "We have not renamed Heron to Larkspur.",
        "We moved the data from Heron to Larkspur.",
        "We hear of Larkspur, formerly Heron's billing module, daily.",
    ],
)
def test_a_predecessor_or_a_denial_does_not_merge(built, statement):
    assert not built([*uses("Heron"), statement, *uses("Larkspur")]).are_one("Heron", "Larkspur")


@pytest.mark.parametrize(("later", "merged"), [("Larkspur", True), ("Heron", False)])
def test_a_proposed_rename_merges_once_the_new_name_takes_over(built, later, merged):
    proposal = "I suggest renaming it from Heron to Larkspur."
    assert (
        built(dated(*uses("Heron"), proposal, *uses(later, 3))).are_one("Heron", "Larkspur")
        is merged
    )


def test_a_stated_rename_is_refuted_by_an_old_name_that_lives_on(built):
    notes = dated("We sell Larkspur, formerly Heron, now.", "We like Larkspur.", *uses("Heron", 6))
    assert not built(notes).are_one("Heron", "Larkspur")


def test_a_channels_own_notice_shows_its_earlier_name(built):
    messages = chat(
        "dev-Larkspur", ("01-01T10:00", "@ann joined dev-Heron."), ("02-01T10:00", "Hi.")
    )
    files = {"chat.jsonl": messages} | {
        f"{n}.md": t for n, t in enumerate(uses("Heron") + uses("Larkspur"))
    }
    assert built(files).are_one("Heron", "Larkspur")
    sibling = chat("dev-Heron", ("03-01T10:00", "Hello."))
    assert not built(files | {"other.jsonl": sibling}).are_one("Heron", "Larkspur")


def test_a_folders_own_note_shows_its_earlier_name(built):
    files = {f"{n}.md": text for n, text in enumerate(uses("Heron") + uses("Larkspur"))}
    files["work/larkspur/about.md"] = "This folder was renamed from work/heron."
    assert built(files).are_one("Heron", "Larkspur")


def test_one_channel_id_under_two_names_shows_a_rename(built):
    messages = chat(
        "dev-heron",
        ("01-01T10:00", "We like Heron."),
        ("01-02T10:00", "So is Heron done?"),
        channel_id="C1",
    )
    messages += chat("dev-larkspur", ("02-01T10:00", "We like Larkspur."), channel_id="C1")
    assert built({"chat.jsonl": messages}).are_one("Heron", "Larkspur")


def test_an_acronym_means_its_definition_unless_it_has_rivals(built):
    notes = ["The Release Review Board (RRB) met.", *uses("RRB")]
    assert built(notes).entity("RRB")["name"] == "Release Review Board"
    rivals = built([*notes, "The Regional Risk Bureau (RRB) met."])
    assert rivals.entity("RRB", "1.md")["name"] == "RRB"


def test_a_class_is_no_acronym_of_the_class_that_it_extends(built):
    notes = ["We wrote QuayPage(quokka.Page) today.", *uses("QuayPage"), *uses("quokka.Page")]
    assert not built(notes).are_one("QuayPage", "quokka.Page")


def test_a_common_abbreviation_has_a_page_only_if_its_definitions_agree(built):
    notes = [f"On day {n} we met the Pier Office Crew (POC)." for n in range(3)]
    notes += [f"On day {n} we wrote to POC about it." for n in range(20)]
    assert built(notes).entity("POC")["page"]
    rivals = [f"On day {n} we met the Port Owners Council (POC)." for n in range(3)]
    assert "POC" not in built([*notes, *rivals]).pages


def test_a_key_is_one_entity_in_every_spelling_and_link(built):
    notes = [
        "See PEP 484.",
        "See PEP-0484.",
        "See https://peps.example/pep-0484/.",
        "Also PEP 8 and PEP 20.",
    ]
    assert built(notes).are_one("PEP 484", "PEP-0484", "pep-0484")


@pytest.mark.parametrize(
    "pair",
    [("SearchFlow", "SearchForce"), ("SR-2023-052", "SR-2023-053"), ("Northwind", "Nortwhind")],
)
def test_established_names_never_merge_on_spelling(built, pair):
    made = built([*uses(pair[0], 6), *uses(pair[1])])
    assert made.entity(pair[0]) and made.entity(pair[1]) and not made.are_one(*pair)


def test_a_slip_joins_its_name_but_starts_no_chain(built):
    made = built(
        [*uses("Northwind", 6), *uses("Nortwhind", 1), *uses("Notrwhind", 1), *uses("Northwand", 1)]
    )
    assert made.are_one("Northwind", "Nortwhind")
    assert made.entity("Notrwhind") is made.entity("Northwand") is None


def test_a_plural_and_a_middle_initial_make_no_second_entity(built):
    notes = [*uses("Custom Route Draft (CRD)"), *uses("CRD", 7), *uses("CRDs")]
    made = built([*notes, *uses("Mira Osei"), *uses("Mira K. Osei")])
    assert made.are_one("CRD", "CRDs") and made.are_one("Mira Osei", "Mira K. Osei")


def test_a_bare_surname_is_a_person_only_if_nobody_else_bears_it(built):
    notes = [*uses("Mira Osei"), *uses("Osei")]
    assert built(notes).are_one("Mira Osei", "Osei")
    assert built([*notes, *uses("Kofi Osei")]).entity("Osei") is None


def test_headings_boilerplate_dates_and_first_names_get_no_page(built):
    template = "# Action Items\n\nSummary: {}\n\nWe thank Sarah on Monday.\n\n"
    template += "Never share this outside Vexmoor Holdings without written consent."
    made = built(
        [template.format(f"{'very ' * n}good work on Larkspur, take {n}.") for n in range(9)]
    )
    assert set(made.pages) == {"Larkspur"}


PEOPLE = [
    {"id": "E-1", "name": "Ada Okoro", "role": "Engineer", "email": "ada@acme.example"},
    {"id": "E-2", "name": "Ada Okoro", "role": "Lawyer", "email": "okoro@acme.example"},
    {"id": "C-7", "name": "Lev Brandt", "role": "Buyer", "company": "Northwind"},
]


def test_a_directory_joins_ids_to_names_and_its_rows_are_no_documents(built):
    made = built(
        {"people.jsonl": PEOPLE, "a.md": "We heard from C-7.", "b.md": "We rang Lev Brandt."}
    )
    assert made.are_one("C-7", "Lev Brandt")
    assert sorted(made.map.table("documents")["doc_id"]) == ["a.md", "b.md"]
    assert made.links("Northwind") == {"a.md": "member", "b.md": "member"}
    assert set(made.pages) == {"Lev Brandt", "Northwind"}
    assert "role Buyer" in made.page("Lev Brandt")


def test_namesakes_are_told_apart_or_left_unresolved(built):
    made = built(
        {
            "people.jsonl": PEOPLE,
            "address.md": "Write to Ada Okoro <okoro@acme.example> about it.",
            "id.md": "---\nparticipants: [E-1]\n---\nWe asked Ada Okoro about Larkspur and OPS-1.",
            "around.md": "We asked Ada Okoro if Larkspur fixes OPS-1.",
            "both.md": "---\nparticipants: [E-1, E-2]\n---\nWe asked Ada Okoro about it.",
            "bare.md": "We thank Ada Okoro.",
        }
    )
    meant = {
        name: made.entity("Ada Okoro", f"{name}.md") for name in ("address", "id", "both", "bare")
    }
    assert {name: each and each["qualifier"] for name, each in meant.items()} == {
        "address": "E-2",
        "id": "E-1",
        "both": None,
        "bare": None,
    }
    assert {path.name for path in made.root.glob("entities/person/*")} == {
        "ada-okoro-e-1.md",
        "ada-okoro-e-2.md",
    }
    explained = why(made.map.folder, "Ada Okoro")
    assert "2 candidates" in explained and "UNRESOLVED" in explained


def test_the_entities_around_a_namesake_decide(built):
    notes = {
        "id.md": "We asked Ada Okoro (E-1) about Larkspur and OPS-1.",
        "around.md": "We asked Ada Okoro if Larkspur fixes OPS-1.",
    }
    assert (
        built({"people.jsonl": PEOPLE, **notes}).entity("Ada Okoro", "around.md")["qualifier"]
        == "E-1"
    )


@pytest.mark.parametrize(("second", "people"), [("ada@globex.example", 2), ("ada.o@gmail.com", 1)])
def test_two_employers_make_two_people_but_a_private_address_does_not(built, second, people):
    made = built(
        [
            f"{verb} Ada Okoro <{at}> now."
            for at in ("ada@acme.example", second)
            for verb in ("Ask", "Tell")
        ]
    )
    assert len(made.meanings("Ada Okoro") - {None}) == people


def test_a_shared_mailbox_joins_nobody(built):
    made = built(
        [
            f"{verb} {name} <bot7@acme.example> now."
            for name in ("Ada Okoro", "Lev Brandt")
            for verb in ("Ask", "Tell")
        ]
    )
    assert not made.are_one("Ada Okoro", "Lev Brandt")


def test_a_conversation_is_one_file_counts_once_and_inherits_its_channel(built):
    messages = chat(
        "plan-larkspur",
        ("01-01T10:00", "Is OPS-1 done?"),
        ("01-01T10:05", "Yes, OPS-1 is."),
        ("01-01T15:00", "Lunch?"),
    )
    made = built(
        {
            "chat.jsonl": messages,
            "a.md": "We like Larkspur.",
            "b.md": "We test Larkspur.",
            "larkspur/c.md": "Fine.",
        }
    )
    assert len(list(made.root.glob("documents/**/*.md"))) == 2
    assert "OPS-1" not in made.pages
    inherited = {doc for doc, role in made.links("Larkspur").items() if role == "container"}
    assert inherited == {*(message["_id"] for message in messages), "larkspur/c.md"}


def test_a_link_says_whether_the_document_is_about_the_entity(built):
    made = built(
        {
            "OPS-1.md": "# Disk full\n\nIt is.",
            "a.md": "# Cause of OPS-1\n\nLogs.",
            "b.md": "See OPS-1.",
        }
    )
    assert made.links("OPS-1") == {"OPS-1.md": "subject", "a.md": "about", "b.md": "mention"}


def test_an_id_an_address_or_a_title_cites_its_document(built):
    spec = {
        "_id": "spec",
        "title": "Retention Policy For Backups",
        "url": "https://wiki.example/7",
        "text": "Keep them.",
    }
    notes = {
        "url.md": "See https://wiki.example/7.",
        "title.md": 'Read "Retention Policy For Backups" first.',
        "key.md": "See OPS-1.",
    }
    made = built({"docs.jsonl": [spec], "OPS-1.md": "Disk full.", **notes})
    assert set(made.map.table("citations").rows()) == {
        ("url.md", "spec"),
        ("title.md", "spec"),
        ("key.md", "OPS-1.md"),
    }


def test_known_and_directory_names_are_linked_in_chinese_and_japanese(built):
    files = {
        "people.jsonl": [{"id": "E-1", "name": "山田太郎", "role": "技師"}],
        "a.md": "昨日は山田太郎さんが飞鹭を見た。",
        "b.md": "山田太郎负责飞鹭项目。",
    }
    made = built(files, '[[entities]]\nname = "飞鹭"\ntype = "project"')
    assert set(made.links("山田太郎")) == set(made.links("飞鹭")) == {"a.md", "b.md"}


def test_corrections_apply_and_one_that_matches_nothing_is_reported(built):
    notes = [
        *uses("Heron"),
        *uses("Larkspur"),
        "We sell Larkspur, formerly Heron, now.",
        *uses("Zorvath"),
        *uses("Quillon"),
        *uses("Vexmoor"),
    ]
    notes += ["the tally job failed", "we fixed tally"]
    settings = """
        [corrections]
        merge = [["Zorvath", "Quillon"]]
        keep_apart = [["Heron", "Larkspur"]]
        rename = { Zorvath = "Zorvath One" }
        retype = { Heron = "bird" }
        suppress = ["Vexmoor", "Nonesuch"]
        [[entities]]
        name = "Tally Billing"
        aliases = ["tally"]
    """
    made = built(notes, settings)
    assert set(made.pages) == {"Heron", "Larkspur", "Zorvath One", "Tally Billing"}
    assert made.are_one("Zorvath", "Quillon")
    assert made.pages["Heron"]["page"] == "entities/bird/heron.md"
    assert made.warnings == ['corrections.suppress: "Nonesuch" matches no name in the map']


def test_why_quotes_the_evidence_for_a_merge_and_names_the_cause_of_a_split(built):
    made = built(
        [
            "We sell Larkspur, formerly Heron, now.",
            *uses("Larkspur"),
            *uses("OPS-1"),
            *uses("OPS-2"),
        ]
    )
    assert '0.md:1 "We sell Larkspur, formerly Heron, now."' in why(
        made.map.folder, "Heron", "Larkspur"
    )
    assert "digits differ" in why(made.map.folder, "OPS-1", "OPS-2")


def test_any_prefix_may_be_a_trackers_but_a_month_and_year_is_a_date(built):
    made = built([*uses("PM-123"), *uses("API-7"), *uses("MAR-2026")])
    assert set(made.pages) == {"PM-123", "API-7"}


def test_rows_of_one_person_in_two_directories_add_up(built):
    staff = {"id": "E1", "name": "Lev Brandt", "email": "lev@acme.example", "role": "Buyer"}
    account = {"id": "U0A7", "name": "Lev Brandt", "email": "lev@acme.example"}
    made = built(
        {"a.jsonl": [account], "z.jsonl": [staff], "a.md": "We rang E1.", "b.md": "We rang U0A7."}
    )
    assert "role Buyer" in made.page("Lev Brandt") and "U0A7" in made.page("Lev Brandt")


def test_another_makers_product_and_a_town_are_not_our_project(built):
    ours = ["We like the Phoenix project.", "We test Phoenix."]
    made = built([*ours, "We tried MongoDB Phoenix and MongoDB.", "We flew to Phoenix, Arizona."])
    assert set(made.links("Phoenix")) == {"0.md", "1.md"}


def test_a_rename_is_cited_at_its_line(built):
    made = built(["# News\n\nWe sell Larkspur, formerly Heron, now.", *uses("Larkspur")])
    assert "0.md:3]" in made.page("Larkspur").partition("Also: ")[2].partition("\n")[0]


def test_a_note_is_dated_by_a_line_under_its_title_or_by_its_name(built):
    made = built({"a.md": "# Review\nDate: 2026-03-05\n\nFine.", "2026-03-02-b.md": "Fine too."})
    assert made.map.sql("SELECT title, date FROM documents ORDER BY date").rows() == [
        ("2026-03-02-b", "2026-03-02"),
        ("Review", "2026-03-05"),
    ]


def test_an_acronym_is_no_given_name_and_takes_the_ordinary_words_that_it_stands_for(built):
    verbs = ["audited", "patched", "moved", "restarted", "measured", "renewed", "priced", "shipped"]
    notes = [f"# SAM on day {verb}\n\nWe {verb} it with SAM and went home." for verb in verbs]
    notes += [f"They {verb} the storage access manager at night." for verb in verbs]
    made = built([*notes, "We use the Storage Access Manager (SAM) daily."])
    assert made.are_one("SAM", "Storage Access Manager")


def test_a_folder_named_after_its_files_format_links_nothing(built):
    files = {f"export-yaml/{n}.yaml": f"title: Note {n}\ntext: It is done.\n" for n in range(3)}
    files |= {"yaml/plan.md": "It is planned.", "a.md": "We like YAML.", "b.md": "We read YAML."}
    assert set(built(files).links("YAML")) == {"a.md", "b.md", "yaml/plan.md"}
