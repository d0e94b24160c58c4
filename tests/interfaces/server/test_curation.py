"""Corrections from the site, and what the next build makes of them."""

import stat
import tomllib

import pytest
from interfaces.serving import served
from sites import holding

from corpusmap_pipeline import build, open_map

AUDIENCES = """
[sources.all]
path = "."
[audiences.hr]
groups = ["hr"]
"""


@pytest.fixture
def server(site):
    site.refresh()
    with served(site.map) as running:
        yield running


def saved(site, name="corpusmap.corrections.toml"):
    return tomllib.loads((site.home / name).read_text("utf-8"))


def address_of(site, name):
    page = open_map(site.map).sql(f"SELECT page FROM registry WHERE name = '{name}'").item()
    return f"/{page.removesuffix('.md')}"


def test_an_old_address_leads_to_the_merged_renamed_or_retyped_page(server, site):
    before = {name: address_of(site, name) for name in ("Tomas Novak", "Halden Bank", "SUP-12")}
    server.correct("merge", "Tomas Novak", into="mira osei")
    server.correct("rename", "Halden Bank", "A typo")
    server.correct("rename", "Halden Bank", 'Ærø "Savings" \\ Bank')
    server.correct("retype", "SUP-12", "incident")
    assert "Merge “Tomas Novak” into “Mira Osei”" in server.page(before["Tomas Novak"]).text()
    site.refresh()
    for old, new in zip(before, ["Mira Osei", 'Ærø "Savings" \\ Bank', "SUP-12"], strict=True):
        assert server.get(before[old]).headers["location"] == address_of(site, new)
    assert address_of(site, "SUP-12") == "/entities/incident/sup-12"
    assert server.get("/entities/person/mira-osei-e-7").status_code == 404, "a namesake is not she"
    assert server.correct("merge", "Northwind Logistics", into="ærø savings bank").is_redirect
    assert ["Halden Bank", "Northwind Logistics"] in saved(site)["corrections"]["merge"]


def test_a_contradiction_is_refused_with_its_cause_until_the_first_choice_is_undone(server, site):
    pair = "Mira Osei", "Tomas Novak"
    server.correct("merge", *pair)
    refused = server.correct("split", *pair)
    assert refused.status_code == 400
    assert "both one name and kept apart" in refused.text
    assert saved(site) == {"corrections": {"merge": [[*pair]]}}
    server.correct("merge", *pair, undo="")
    assert server.correct("split", *pair).status_code == 303
    assert saved(site) == {"corrections": {"keep_apart": [[*pair]]}}


def test_a_save_may_not_contradict_the_settings_either(server, site):
    site.configure('[corrections]\nsuppress = ["Halden Bank"]')
    assert "both suppressed and corrected" in server.correct("retype", "Halden Bank", "bank").text


@pytest.mark.parametrize(
    ("kind", "names", "fields", "cause"),
    [
        ("merge", ["Mira Osei"], {}, "a name is missing"),
        ("merge", ["Mira Osei"], {"into": "Nobody Known"}, "no entity is called"),
        ("merge", ["Mira Osei"], {"into": "mira osei"}, "the same name"),
        ("rename", ["Mira Osei", " - "], {}, "no letter or digit"),
        ("rename", ["Mira Osei", "a" * 201], {}, "up to 200"),
        ("rename", ["Mira Osei", "a\0b"], {}, "printable"),
        ("delete", ["Mira Osei"], {}, "no kind of correction"),
    ],
)
def test_a_faulty_correction_is_explained_and_not_saved(server, site, kind, names, fields, cause):
    reply = server.correct(kind, *names, **fields)
    assert reply.status_code == 400
    assert cause in reply.text
    assert not list(site.home.glob("*.corrections.toml"))


def test_only_a_curators_token_saves_and_only_to_its_own_map(site):
    site.configure(AUDIENCES)
    site.config.chmod(0o640)
    site.refresh(), site.refresh(audience="hr")
    with served(site.map) as server:
        reader = server.tokens.make("reader", "hr")
        assert server.correct("suppress", "Mira Osei", token=reader).status_code == 403
        assert server.get("/review", reader).status_code == 403
        assert not server.page("/entities/person/mira-osei", reader).css(".correct")
        curators = {each: server.tokens.make(f"of {each}", each, True) for each in (None, "hr")}
        server.correct("rename", "Halden Bank", "Marzipan Holdings", token=curators["hr"])
        server.correct("rename", "SUP-12", "Zeppelin Fault", token=curators[None])
        assert "Marzipan" not in server.page("/review", curators[None]).text()
    file = site.home / "corpusmap.hr.corrections.toml"
    assert stat.S_IMODE(file.stat().st_mode) == 0o640
    site.write({file.name: file.read_bytes()})  # as if the settings lay in the corpus
    site.refresh(), site.refresh(audience="hr")
    for own, other in [("marzipan", "zeppelin"), ("zeppelin", "marzipan")]:
        root = site.home / ("corpus-map-hr" if own == "marzipan" else "corpus-map")
        assert holding(root, own)
        assert not holding(root, other)


def test_a_map_without_settings_can_be_curated(site):
    site.config.unlink()
    build(site.corpus, site.map)
    with served(site.map) as server:
        server.correct("suppress", "Mira Osei")
        assert saved(site, "corpus-map.corrections.toml")
        build(map_dir=site.map)
        assert server.get("/entities/person/mira-osei").status_code == 404


def test_the_review_lists_the_most_affected_first_and_keeps_a_choice(home):
    with served(home / "map") as server:
        page = server.page("/review")
        counts = [int(each.text().split()[0]) for each in page.css(".review small a")]
        assert counts == sorted(counts, reverse=True)
        items = {each.css_first("strong").text(): each for each in page.css(".review > li")}
        assert {"Kestrel", "RRB", "Daniel Okafor"} <= items.keys()
        assert "It is always Colm Devlin" in items["Colm"].text()
        assert "CUST-31" not in items, "a directory's ids are no inference"
        form = items["Daniel Okafor"].css("form")[1]
        assert form.css_first("button").text() == "It is always Daniel Okafor (E-109)"
        server.correct("merge", *(each.attributes["value"] for each in form.css("[name=name]")))
        assert "Merge “E-109” into" in server.page("/review").css_first(".review .saved").text()


def test_the_review_offers_to_merge_pages_that_are_a_keystroke_apart(site):
    notes = ["The van was signed for by Tomas Novek.", "Yesterday Tomas Novek met Priya Raman."]
    site.write({f"more/{n}.md": note for n, note in enumerate(notes)}).refresh()
    with served(site.map) as server:
        (item,) = [e for e in server.page("/review").css(".review > li") if "Novek" in e.text()]
        form = item.css_first("form")
        assert form.css_first("button").text() == "Merge them"
        server.correct("merge", *(each.attributes["value"] for each in form.css("[name=name]")))
        site.refresh()
        assert not any("Novek" in each.text() for each in server.page("/review").css(".review p"))
        assert len(list(site.map.glob("entities/person/tomas-*.md"))) == 1
