"""The served pages and MCP, over HTTP."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from interfaces import corpora
from interfaces.serving import served
from sites import jsonl

from corpusmap_pipeline import open_map
from corpusmap_pipeline.interfaces.site import reading


@pytest.fixture(scope="module")
def server(built):
    with served(built / "map") as running:
        yield running


def texts(page, selector):
    return [each.text() for each in page.css(selector)]


def href(page, selector):
    return page.css_first(selector).attributes["href"]


def test_the_sdks_client_gets_the_same_answer_as_python(server, built):
    question = "why did the Kestrel launch slip"
    (reply,) = server.call(None, ("search", {"question": question}))
    assert "SEC-212" in reply
    assert reply == str(open_map(built / "map").search(question))


def test_each_passage_leads_to_its_own_lines_marked(server):
    quotations = server.page("/search?q=signing+key+penetration+test").css("blockquote")
    assert len(quotations) > 3
    for quotation in quotations:
        cited = " ".join(texts(server.page(href(quotation, "a")), ".cited"))
        assert re.findall(r"\w+", quotation.css_first("p").text())[-1] in cited
    assert "signing" in texts(quotations[0], "mark") + texts(quotations[1], "mark")


def test_filters_narrow_a_search_and_their_mistakes_are_explained(server):
    page = server.page("/search?by=Priya+Raman&since=2026-09&until=2026-09&sort=date")
    footers = texts(page, "blockquote footer")
    assert footers
    assert all(each.startswith("Priya Raman") and "2026-09-" in each for each in footers)
    assert "is not a date" in texts(server.page("/search?q=key&since=May"), ".problem")[0]


def test_the_next_page_goes_on_where_the_last_ended(server):
    first = server.page("/search?q=Frostline")
    second = server.page(href(first, "[rel=next]"))
    one, other = ({a.attributes["href"] for a in p.css(".hits h2 a")} for p in (first, second))
    assert len(one) == len(other) == 10
    assert not one & other


def test_a_briefings_citations_open_the_quoted_line(server):
    page = server.page("/entities/ticket/sec-212")
    quoted = [each for each in page.css(".briefing :is(p, li)") if each.css(".citation")]
    quoted = [each for each in quoted if '"' in each.text()]
    assert quoted
    for each in quoted:
        first_word = re.search(r'"\W*(\w+)', each.text())[1]
        cited = [server.page(a.attributes["href"]) for a in each.css(".citation")]
        assert any(first_word in " ".join(texts(one, ".cited")) for one in cited)


def test_a_month_lists_as_many_documents_as_its_cell_says(server):
    cells = server.page("/entities/person/priya-raman").css(".months td a")
    assert len(cells) > 1
    for cell in cells:
        month = cell.attributes["aria-label"][:7]
        dates = texts(server.page(cell.attributes["href"]), ".documents time")
        assert [each[:7] for each in dates] == [month] * int(cell.text())


def test_the_picture_shows_what_records_state(server):
    page = server.page("/entities/ticket/sec-212")
    stated = {
        href(page, f".relations a:nth-of-type({n})"): label
        for n, label in enumerate(texts(page, ".relations .relation"), 1)
    }
    assert "same documents" not in stated["/entities/person/priya-raman"]


def test_every_address_that_a_page_gives_opens(server):
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(address := waiting.pop())
        links = (a.attributes["href"].partition("#")[0] for a in server.page(address).css("a"))
        waiting |= {each.partition("?")[0] for each in links if each} - seen
    assert len(seen) > 100
    assert any("%232%2050%25" in each for each in seen), "the odd file name is linked"


def test_whatever_is_typed_stays_text_and_breaks_nothing(server):
    rng = random.Random(7)
    values = [*corpora.MARKUP, "", "\0", "-1", "9" * 30, "²", "2026-13", "a=b;;", '"', "Frostline"]
    names = ["q", "entity", "by", "where", "source", "since", "sort", "offset", "month", "lines"]
    paths = ["/search", "/entities/person/priya-raman", "/documents/tickets/SEC-212.md", "/review"]
    for _ in range(120):
        query = urlencode({name: rng.choice(values) for name in rng.sample(names, 3)})
        reply = server.get(f"{rng.choice(paths)}?{query}")
        assert reply.status_code in (200, 400), reply.url
        assert "<script>" not in reply.text
        assert "<img" not in reply.text


def test_a_long_document_comes_in_parts_and_odd_ids_have_addresses(site, monkeypatch):
    monkeypatch.setattr(reading, "PART_LINES", 10)
    text = "\n".join(f"Crate {n} went to Mira Osei." for n in range(1, 26))
    odd = [
        {"_id": each, "text": f"A walrus called {each}"} for each in ("a/../b", "/c//d?", "e%2F")
    ]
    site.write({"long.txt": text, "odd.jsonl": jsonl(*odd)}).refresh()
    with served(site.map) as server:
        page = server.page("/documents/long.txt?lines=13")
        assert texts(page, ".cited") == ["Crate 13 went to Mira Osei."]
        assert len(page.css(".lines li")) == 10
        assert len(server.page(href(page, "[rel=next]")).css(".lines li")) == 5
        links = server.page("/search?q=walrus").css(".hits h2 a")
        opened = " ".join(server.page(each.attributes["href"]).text() for each in links)
        assert all(each["text"] in opened for each in odd)


def test_it_follows_refreshes_with_no_failed_request_and_the_same_addresses(site):
    with served(site.map) as server, ThreadPoolExecutor(1) as pool:
        assert server.get("/").status_code == 503
        site.refresh()
        before = texts(server.page("/documents/notes/loan.md"), ".lines li")
        site.write({"notes/a-first.md": "The walrus was fed by Mira Osei."})
        (site.corpus / "notes/audit.md").unlink()
        refreshing = pool.submit(site.refresh)
        while not refreshing.done():
            server.page("/search?q=Mira+Osei")
            server.page("/entities/person/mira-osei")
        refreshing.result()
        assert "was fed" in server.page("/search?q=walrus").text()
        assert "was fed" in server.call(None, ("search", {"question": "walrus"}))[0]
        assert texts(server.page("/documents/notes/loan.md"), ".lines li") == before
        assert server.get("/documents/notes/audit.md").status_code == 404
