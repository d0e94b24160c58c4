"""The exported site in Chromium, opened from disk."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from interfaces import corpora
from playwright.sync_api import Browser, Page, expect, sync_playwright

from corpusmap_pipeline import build, open_map
from corpusmap_pipeline.interfaces.site.export import export_html

pytestmark = pytest.mark.system
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture(scope="module")
def site(built: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return export_html(built / "map", tmp_path_factory.mktemp("site #1 é")).parent


@pytest.fixture
def page(browser: Browser, site: Path) -> Iterator[Page]:
    """The site's first page. No test may raise an error in it or load anything from elsewhere."""
    context = browser.new_context(offline=True)
    page, errors, loaded = context.new_page(), list[str](), list[str]()
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: loaded.append(request.url))
    page.goto((site / "index.html").as_uri())
    yield page
    context.close()
    assert not errors
    assert all(file_at(url).is_relative_to(site) for url in loaded)


def file_at(url: str) -> Path:
    assert url.startswith("file:///")
    return Path(url2pathname(urlsplit(url).path))


def find(page: Page, name: str) -> None:
    page.get_by_role("searchbox").fill(name)
    expect(page.locator("h1")).to_contain_text("match")
    page.keyboard.press("Enter")
    expect(page.locator(".documents")).to_be_visible()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("KESTREL", "Frostline"),
        ("ferrer lucia", "Lucía Ferrer"),
        ("lucja weissmuller", "Łucja Weißmüller"),
        ("sec 212", "SEC-212"),
        ("e-109", "Daniel Okafor (E-109)"),
    ],
)
def test_search_finds_any_name_whatever_its_case_or_accents(
    page: Page, typed: str, name: str
) -> None:
    find(page, typed)
    expect(page.locator("h1")).to_have_text(name)


def test_typing_a_search_is_one_step_of_history(page: Page) -> None:
    page.get_by_role("searchbox").press_sequentially("frostzz")
    expect(page.locator("h1")).to_have_text("No matches")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Entities")


def test_a_type_leads_to_a_page_and_on_to_its_namesake(page: Page) -> None:
    page.get_by_role("link", name="person", exact=True).click()
    page.get_by_role("link", name="Daniel Okafor (E-103)").click()
    page.get_by_role("link", name="E-109", exact=True).click()
    page.reload()
    expect(page.locator("h1")).to_have_text("Daniel Okafor (E-109)")


def test_a_bar_of_the_timeline_shows_the_documents_of_its_month(page: Page) -> None:
    find(page, "Frostline")
    rows = page.locator(".documents li")
    expect(rows).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    expect(rows.nth(20)).to_be_visible()
    bar = page.get_by_role("button", name="2026-08:")
    bar.click()
    count = int((bar.get_attribute("title") or "").split()[1])
    expect(rows).to_have_text([re.compile("^2026-08")] * count)
    expect(rows.filter(has_text="Frostline launch review")).to_have_count(1)


def test_every_page_is_text_that_links_to_real_files_and_fits_a_phone(
    page: Page, built: Path, site: Path
) -> None:
    page.set_viewport_size({"width": 320, "height": 640})
    shown = ""
    for path, name in open_map(built / "map").table("registry")["page", "name"].iter_rows():
        if not path:
            continue
        page.goto(f"{(site / 'index.html').as_uri()}#/{path}")
        page.reload()
        expect(page.locator("h1")).to_contain_text(name)
        assert not page.locator("main :is(script, img, iframe, [onerror])").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        for url in page.locator("main a").evaluate_all("links => links.map(a => a.href)"):
            assert file_at(url).is_file(), path
        shown += page.locator("main").inner_text()
    assert all(markup in shown for markup in corpora.MARKUP)


def test_the_colours_follow_the_system(page: Page) -> None:
    paper = "getComputedStyle(document.documentElement).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light


# Dagster cannot close its own event loop while Playwright's is running.
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_pasting_the_ticked_corrections_and_rebuilding_applies_them(page: Page, home: Path) -> None:
    page.get_by_role("link", name="Review", exact=True).click()
    for name, label in {
        "Maria Lindqivst": "It is not Maria Lindqvist",
        "Kestrel": "It is not Frostline",
        "RRB": "It is not Release Review Board",
        "Daniel Okafor": "It is always Daniel Okafor (E-109)",
        "Maria": "It is always Maria Lindqvist",
        "ingest-gateway": "It is an entity",
    }.items():
        doubt = page.locator(".doubt", has=page.locator(f'strong:text-is("{name}")'))
        doubt.get_by_label(label).check()
    (home / "corpusmap.toml").write_text(page.locator("pre").inner_text(), encoding="utf-8")

    assert build(map_dir=home / "map").warnings == []

    names = open_map(home / "map").table("names").drop_nulls("entity_id")
    entity = dict(names["name", "entity_id"].iter_rows())
    assert entity["Maria Lindqivst"] != entity["Maria Lindqvist"] == entity["Maria"]
    assert entity["Kestrel"] != entity["Frostline"]
    assert entity["RRB"] != entity["Release Review Board"]
    assert entity["E-103"] != entity["E-109"] == entity["Daniel Okafor"]
    assert list(home.glob("map/entities/*/ingest-gateway.md"))
