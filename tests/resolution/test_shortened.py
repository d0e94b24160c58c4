"""Names that people shorten: abbreviations, head words and prefixes."""

import pytest


def uses(name, times):
    return [f"On day {n} we talked about {name} for {n + 2} minutes." for n in range(times)]


@pytest.mark.parametrize("short", ["Infra Ops", "InfraOps"])
def test_two_clipped_words_abbreviate_a_name(built, short):
    made = built(uses("the Infrastructure Operations team", 6) + uses(f"the {short} team", 4))
    assert len(made.links("Infrastructure Operations")) == 10


@pytest.mark.parametrize(("together", "merged"), [(True, True), (False, False)])
def test_initials_mean_the_name_only_if_the_two_are_used_together(built, together, merged):
    both = [f"We ask Quillon Vesper Relay in week {n}. We rely on QVR daily." for n in range(4)]
    made = built((both if together else uses("Quillon Vesper Relay", 4)) + uses("QVR", 4))
    assert (len(made.links("Quillon Vesper Relay")) == 8) is merged


def test_a_longer_word_is_not_abbreviated_by_its_own_start(built):
    made = built([f"In week {n} we moved from QVR to QVRx for good." for n in range(5)])
    assert {"QVR", "QVRx"} <= made.pages.keys()


def test_a_head_word_that_several_names_share_has_no_page(built):
    names = ("Quillon Studio", "Vesper Studio", "Studio")
    made = built([text for name in names for text in uses(name, 12)])
    assert set(made.pages) == {"Quillon Studio", "Vesper Studio"}


def test_a_team_is_called_by_its_common_word_but_a_product_is_not_its_team(built):
    names = ("Finance", "Finance Team", "Quillon", "Quillon Team")
    made = built([text for name in names for text in uses(name, 12)])
    assert len(made.links("Finance")) == 24
    assert {"Quillon", "Quillon Team"} <= made.pages.keys()


def test_a_word_that_is_mostly_part_of_paths_is_not_linked_in_them(built):
    paths = [f"The log of run {n} is at /opt/quillon/run{n}.log" for n in range(40)]
    made = built(uses("Quillon", 3) + paths)
    assert len(made.links("Quillon")) == 3


def test_the_numbered_items_of_an_agenda_get_no_pages(built):
    items = "\n\n".join(f"## TOP{n}\n\nSee TOP{n} and Quillon." for n in range(1, 6))
    made = built([f"# Meeting {n}\n\nWe met in room {n}.\n\n{items}" for n in range(5)])
    assert not any(name.startswith("TOP") for name in made.pages)


@pytest.mark.parametrize(("other", "merged"), [("Quillon.js", True), ("QuillonJS", False)])
def test_a_library_may_have_its_languages_ending_but_a_port_is_another(built, other, merged):
    made = built(uses("Quillon", 6) + uses(other, 6))
    assert (len(made.pages) == 1) is merged


@pytest.mark.parametrize(("others", "merged"), [(0, True), (60, False)])
def test_a_well_known_prefix_adds_nothing_only_in_a_corpus_about_it(built, others, merged):
    names = ("Python", "Python", "Python Quillon Board", "Quillon Board")
    about = [f"{text} We use Python for it." for name in names for text in uses(name, 6)]
    made = built(about + uses("the weather", others))
    assert made.are_one("Python Quillon Board", "Quillon Board") is merged


def test_a_label_of_several_numbers_gets_no_page_but_a_numbered_model_does(built):
    made = built(uses("`v2beta1`", 12) + uses("Quillon400", 12))
    assert set(made.pages) == {"Quillon400"}


@pytest.mark.parametrize("is_counted", [False, True])
def test_a_compound_that_the_corpus_counts_is_a_kind_of_thing(built, is_counted):
    counted = [f"In week {n} we rent a sandyard, as sandyards are cheap." for n in range(4)]
    made = built(uses("Sandyard", 20) + counted * is_counted)
    assert ("Sandyard" in made.pages) is not is_counted


@pytest.mark.parametrize(
    ("words", "names"), [("a Multi-tenant host", []), ("the Series A", ["Series A"])]
)
def test_a_name_is_not_cut_short(built, words, names):
    made = built([f"On day {n} we talked of {words} with care." for n in range(8)])
    assert list(made.pages) == names
