import pytest

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.resolution.catalog import types

SERIES = [f"We follow RFC {n} and RFC {n + 1}, says Mira Osei." for n in range(1, 13)]
GROUPS = {
    f"g{n}.md": f"---\nwg: wg-{name}\n---\n{name.title()}Boost is a flag."
    f" It was agreed with `wg-{name}`."
    for n, name in enumerate(["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"] * 4)
}


def test_each_corpus_gets_the_types_that_it_bears_out(built):
    series, groups = built(SERIES), built(GROUPS)
    assert series.types() == {"person", "rfc"}
    assert {"wg", "flag"} <= groups.types() and "rfc" not in groups.types()
    assert series.pages["RFC 2"]["type"] == "rfc"


def test_a_kind_that_first_appears_in_a_later_refresh_gets_its_type(built):
    made = built(SERIES)
    made.refresh({"a.md": "See OPS-1.", "b.md": "OPS-1 is done."})
    assert made.pages["OPS-1"]["type"] == "ticket"
    made.refresh(GROUPS)
    assert "wg" in made.types()


def test_a_printed_catalog_pins_the_types(built, tmp_path):
    pinned = tmp_path / "catalog.yaml"
    pinned.write_text(types.dump(types.of_rows(built(SERIES).map.table("catalog").to_dicts())))
    made = built(SERIES, catalog=pinned)
    made.refresh(GROUPS)
    assert made.types() == {"person", "rfc"}
    made.refresh({}, catalog="auto")
    assert "wg" in made.types()


def test_a_type_needs_only_a_name(built, tmp_path):
    (pinned := tmp_path / "catalog.yaml").write_text("types: [{name: person}, {name: ship}]")
    made = built(
        ["We saw the Zorvath ship with Mira Osei.", "We told Mira Osei of Zorvath."], catalog=pinned
    )
    assert {name: page["type"] for name, page in made.pages.items()} == {
        "Zorvath": "ship",
        "Mira Osei": "person",
    }


def test_a_broken_catalog_is_refused_with_its_cause(built, tmp_path):
    (pinned := tmp_path / "catalog.yaml").write_text("types: [{nmae: person}]")
    with pytest.raises(CorpusMapError, match="nmae"):
        built(SERIES, catalog=pinned)


def test_the_usual_word_for_a_thing_outweighs_a_stray_one(built):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    made = built(
        [f"On {day} we planned the Zorvath upgrade and pruned the Quillix tree." for day in days]
        + ["We restarted the Quillix server.", "Nobody has seen the Quillix server since."]
        + ["Brindlo is a microframework for forms.", "We like Brindlo."]
    )
    found = {name: made.pages[name]["type"] for name in ("Zorvath", "Quillix", "Brindlo")}
    assert found == {"Zorvath": "release", "Quillix": "technology", "Brindlo": "software"}


def test_a_thing_is_typed_by_its_folder_its_neighbours_and_the_things_listed_with_it(built):
    notes = [
        f"We rent a rack from the company Quillix. We saw Brindlo, Zorvath and Tarnix {n} times."
        f" We have met Vexholm and Plurnix."
        for n in ("two", "three")
    ]
    notes += ["Brindlo is a library.", "Tarnix is a library.", "We saw Zorvath and Brindlo fail."]
    made = built(
        {f"{n}.md": text for n, text in enumerate(notes)} | {"events/Vexholm/plan.md": "We go."}
    )
    types = {name: page["type"] for name, page in made.pages.items()}
    assert types == {
        "Quillix": "organisation",
        "Vexholm": "event",
        "Plurnix": "thing",
        **dict.fromkeys(("Brindlo", "Tarnix", "Zorvath"), "software"),
    }


def test_a_noun_that_classifies_many_things_becomes_a_type(built):
    names = ["Brindlo", "Tarnix", "Zorvath", "Quillix", "Plurnix"]
    made = built(
        [f"We {verb} the {name} emulator." for name in names for verb in ("ran", "built", "fixed")]
    )
    assert {made.pages[name]["type"] for name in names} == {"emulator"}


def test_a_name_after_the_word_project_is_a_project(built):
    made = built([f"On day {n} we reviewed Project Quillon with care." for n in range(5)])
    assert made.pages["Project Quillon"]["type"] == "project"
