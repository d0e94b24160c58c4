import tomllib

import polars as pl
import pytest

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.interfaces.reports.suggestions import suggested_corrections
from corpusmap_pipeline.resolution.suggestions import duplicates

MAILS = {
    f"{n}.md": f"---\nauthor: {author}\n---\nWe shipped part {n}, as Osei and Kofi Mensah asked."
    for n, author in enumerate(
        ["Mira Osei <mira@acme.example>"] * 3 + ["mira@acme.example", "@quokka7"] * 2
    )
}


def test_a_merge_only_adds_to_a_page(built):
    before = built(MAILS)
    after = built(MAILS, '[corrections]\nmerge = [["Mira Osei", "@quokka7"]]')
    assert "@quokka7" in before.pages and "@quokka7" not in after.pages
    assert after.links("Mira Osei").keys() >= {
        *before.links("Mira Osei"),
        *before.links("@quokka7"),
    }
    assert after.are_one("Mira Osei", "mira@acme.example", "Osei")
    assert after.links("Kofi Mensah") == before.links("Kofi Mensah")


@pytest.mark.parametrize("other", ["Mira Osei", "@quokka7"])
def test_a_short_form_that_is_kept_apart_stays_apart_in_every_document(built, other):
    corrections = f'merge = [["Mira Osei", "@quokka7"]]\nkeep_apart = [["Osei", "{other}"]]'
    made = built(MAILS, f"[corrections]\n{corrections}")
    assert made.are_one("Mira Osei", "@quokka7") and made.are_one("Osei")
    assert not made.are_one("Osei", "Mira Osei")


@pytest.mark.parametrize(
    ("corrections", "cause"),
    [
        ('merge = [["Ash", "Elm"], ["Elm", "Yew"]]\nkeep_apart = [["Ash", "Yew"]]', "kept apart"),
        ('merge = [["Ash", "Elm"]]\nsuppress = ["Elm"]', "suppressed"),
        ('merge = [["Ash", "Elm"]]\nrename = { Ash = "A", Elm = "B" }', "renamed differently"),
    ],
)
def test_contradictory_corrections_are_an_error(built, corrections, cause):
    with pytest.raises(CorpusMapError, match=cause):
        built(MAILS, f"[corrections]\n{corrections}")


def test_status_suggests_corrections_that_work_as_printed(built, monkeypatch):
    monkeypatch.setattr("corpusmap_pipeline.resolution.suggestions.LEAST_CHANCE", 0)
    verbs = ["reviewed", "tested", "shipped", "paused", "priced", "renewed"]
    notes = [f"We {verb} Northwind this week." for verb in verbs]
    notes += [f"They {verb} Northwand today." for verb in verbs[:3]]
    notes += [f"Some {verb} the frobnitz at last, for a frobnitz is due." for verb in verbs]
    printed = "\n".join(suggested_corrections(built(notes).map.folder))
    assert tomllib.loads(printed) == {
        "entities": [{"name": "frobnitz"}],
        "corrections": {"merge": [["Northwind", "Northwand"]]},
    }
    corrected = built(notes, printed)
    assert corrected.are_one("Northwind", "Northwand") and len(corrected.links("frobnitz")) == 6


def test_names_with_another_initial_are_not_suggested_as_one():
    names = ["Northwind", "Northwand", "ZPlatform", "QPlatform", "Harbour A", "Harbour B"]
    pages = pl.DataFrame({"name": names, "type": "product", "qualifier": "", "docs": range(6)})
    assert duplicates(pages, 9) == [("Northwind", "Northwand", 0)]
