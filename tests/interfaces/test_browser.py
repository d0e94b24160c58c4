"""The site in Chromium: served, and exported and opened from disk."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from interfaces.serving import served
from playwright.sync_api import expect, sync_playwright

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
    "--no-proxy-server",
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture(scope="module")
def server(built):
    with served(built / "map") as running:
        yield running


@pytest.fixture(scope="module")
def moved(built, tmp_path_factory):
    """The address of an export that was zipped and unpacked elsewhere."""
    first, last = tmp_path_factory.mktemp("first"), tmp_path_factory.mktemp("site #1 é")
    export_html(built / "map", first / "site")
    shutil.unpack_archive(shutil.make_archive(first / "site", "zip", first / "site"), last)
    shutil.rmtree(first)
    return last.as_uri()


@pytest.fixture
def page(browser):
    """No test may raise an error in it, break its content policy or load from another site."""
    context = browser.new_context()
    page, errors, loaded = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: loaded.append(request.url))
    yield page
    context.close()
    assert not [each for each in errors if "status of 40" not in each]
    assert all(url.startswith(("file:///", "http://127.0.0.1:")) for url in loaded)


@pytest.fixture(params=["served", "exported"])
def start(request, server, moved):
    return server.address if request.param == "served" else f"{moved}/index.html"


def search(page, words):
    page.keyboard.press("/")
    page.keyboard.type(words)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def open_entity(page, name):
    search(page, name)
    with page.expect_navigation():
        page.locator(".chips a, #names a").first.click()


def test_a_question_leads_to_the_cited_line_by_keyboard(page, server):
    page.goto(server.address)
    search(page, "what did the penetration test find about the signing key")
    quotation = page.locator("blockquote", has_text="leaves the factory").first
    wanted = quotation.get_by_role("link")
    for _ in range(60):
        if wanted.evaluate("link => link === document.activeElement"):
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    cited = page.locator(".cited", has_text="leaves the factory")
    expect(cited).to_be_in_viewport()
    expect(cited).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.go_back()
    expect(quotation).to_be_visible()
    assert page.url.endswith("/search?q=what+did+the+penetration+test+find+about+the+signing+key")


def test_a_persons_mail_of_one_month_and_back(page, start):
    page.goto(start)
    open_entity(page, "Priya Raman")
    rows = page.locator(".documents li:visible")
    everything = rows.count()
    cell = page.get_by_role("link", name="2026-08:")
    count = int(cell.inner_text())
    cell.click()
    of_august = [re.compile("^2026-08")] * count
    expect(rows).to_have_text(of_august)
    rows.filter(has_text="Penetration test results").first.get_by_role("link").click()
    expect(page.locator(".cited")).to_be_in_viewport()
    expect(page.locator(".lines .head a", has_text="Priya Raman").first).to_be_visible()
    page.go_back()
    expect(rows).to_have_text(of_august)
    page.go_back()
    assert count < everything
    expect(rows).to_have_count(everything)


def test_a_citation_opens_its_line_and_a_click_on_a_number_cites_another(page, start):
    page.goto(start)
    open_entity(page, "SEC-212")
    citation = page.locator(".briefing .citation").first
    number = re.search(r"lines=(\d+)", citation.get_attribute("href"))[1]
    citation.click()
    expect(page.locator(".cited").first).to_have_id(f"L{number}")
    for line, keys in ("#L2", []), ("#L4", ["Shift"]):
        page.locator(line).scroll_into_view_if_needed()
        box = page.locator(line).bounding_box()
        for key in keys:
            page.keyboard.down(key)
        page.mouse.click(box["x"] - 10, box["y"] + 12)
    expect(page).to_have_url(re.compile(r"\?lines=2-4#L2$"))
    page.reload()
    expect(page.locator(".cited")).to_have_count(3)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("KESTREL", "Frostline"),
        ("ferrer lucia", "Lucía Ferrer"),
        ("lucja weissmuller", "Łucja Weißmüller"),
        ("e-109", "Daniel Okafor (E-109)"),
        ("autumn fitting", "Autumn fitting dates"),
    ],
)
def test_a_moved_export_finds_names_and_titles(page, moved, typed, name):
    page.goto(f"{moved}/index.html")
    open_entity(page, typed)
    expect(page.locator("h1")).to_have_text(name)


def test_pages_fit_a_phone_and_follow_the_systems_colours(page, server, built):
    page.set_viewport_size({"width": 320, "height": 640})
    largest = "SELECT page FROM registry WHERE page IS NOT NULL ORDER BY length(name) DESC LIMIT 6"
    paths = ["", "review", "search?q=given+owner&since=2026", "documents/3a", "entities/person"]
    for path in *paths, *open_map(built / "map").sql(largest)["page"]:
        assert page.goto(f"{server.address}/{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
    paper = "getComputedStyle(document.documentElement).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light


def test_a_curators_merge_split_and_suppression_show_after_the_next_build(page, home):
    def correct(name, button, into=""):
        open_entity(page, name)
        page.get_by_text("Correct this page").click()
        if into:
            page.get_by_label("Merge it into").fill(into)
        with page.expect_navigation():
            page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_role("status")).to_contain_text(name)
        return page.url

    with served(home / "map") as server:
        token = server.tokens.make("mira", may_curate=True)
        page.goto(f"{server.address}/review")
        page.get_by_label("Your token").fill(token)
        page.get_by_role("button", name="Sign in").click()
        item = page.locator(".review > li", has=page.locator('strong:text-is("RRB")'))
        with page.expect_navigation():
            item.get_by_role("button", name="Split it off").click()
        merged = correct("Colm Devlin", "Merge", into="Samir Haddad")
        split = correct("Frostline", "Split off “Kestrel”")
        suppressed = correct("Maria Lindqvist", "Suppress this page")
        page.get_by_role("link", name="Review", exact=True).click()
        expect(item.get_by_role("button", name="Undo")).to_be_visible()

        with ThreadPoolExecutor(1) as pool:  # Dagster cannot share Playwright's event loop
            assert pool.submit(build, map_dir=home / "map").result().warnings == []

        page.goto(merged)
        expect(page.locator("h1")).to_have_text("Samir Haddad")
        page.goto(split)
        open_entity(page, "Kestrel")
        expect(page.locator("h1")).to_have_text("Kestrel")
        assert page.goto(suppressed).status == 404
        names = open_map(home / "map").table("names")
        entity = dict(names["name", "entity_id"].iter_rows())
        assert entity["RRB"] != entity["Release Review Board"]
        assert entity["Lindqvist"] is None
