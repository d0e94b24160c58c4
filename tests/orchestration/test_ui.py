"""`corpusmap ui` with its real daemon, and a real browser."""

import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import dagster as dg
import pytest
from interfaces.test_browser import OFFLINE
from playwright.sync_api import Page, Route, expect, sync_playwright
from sites import COMMAND, NOTES, Site, holding

from corpusmap_pipeline import open_map
from corpusmap_pipeline.assets import STAGES
from corpusmap_pipeline.runs.project import locate

pytestmark = pytest.mark.system
PATIENCE_SECONDS = 400
NEVER = '[schedule]\ncron = "0 0 29 2 *"'


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)


def listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving() -> Iterator[tuple[str, dg.DagsterInstance]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*COMMAND, "ui", "--port", str(port)], stdout=subprocess.PIPE) as ui:
        try:
            wait_for(lambda: listens(port) or ui.poll() is not None)
            with dg.DagsterInstance.from_config(str(locate().instance)) as instance:
                assert not instance.telemetry_enabled
                yield f"http://127.0.0.1:{port}", instance
        finally:
            ui.terminate()
            ui.communicate(timeout=PATIENCE_SECONDS)  # ends once no process holds its output
    assert ui.returncode == 0
    assert not listens(port)


@contextmanager
def browsing(url: str) -> Iterator[Page]:
    """A page that must ask for nothing but this server."""
    elsewhere: list[str] = []

    def refuse(route: Route) -> None:
        elsewhere.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(base_url=url)
        page.set_default_timeout(60_000)
        page.route(lambda address: not address.startswith(url), refuse)
        yield page
    assert elsewhere == []


def test_a_scheduled_tick_refreshes_every_audience(site: Site) -> None:
    site.write({"hr/leave.md": "Anna Quorvex is leaving."})
    site.configure(
        '[sources.all]\npath = "."\nrestrict = { "hr/" = ["hr"] }\n'
        '[audiences.hr]\ngroups = ["hr"]\n'
        '[schedule]\ncron = "* * * * *"\ntimezone = "Asia/Tokyo"'
    )
    ticks = dg.RunsFilter(tags={"dagster/schedule_name": "corpusmap_nightly"})
    with serving() as (_, instance):
        wait_for(lambda: any(run.is_finished for run in instance.get_runs(ticks)))
        assert instance.get_runs(ticks)[-1].is_success
    assert site.doc_ids() == set(NOTES)
    assert open_map(site.home / "corpus-map-hr").search("Quorvex").hits
    assert holding(site.map, "quorvex") == []


def test_a_backfill_from_the_browser_is_followed_exactly_once(site: Site) -> None:
    sources = ["drive", "mail", "notes"]
    site.configure("".join(f'[sources.{name}]\npath = "{name}"\n' for name in sources) + NEVER)
    site.write({f"{name}/old.md": "Ask Mira Osei." for name in sources}).build()
    before = site.doc_ids()
    site.write({f"{name}/new.md": "Ask Mira Osei again." for name in sources})

    def shows(*texts: str) -> None:
        for text in texts:
            expect(page.get_by_text(text).first).to_be_visible(timeout=60_000)

    def evaluations() -> int:
        states = (each for each in instance.all_instigator_state() if "follow" in each.name)
        ticks = (instance.get_ticks(each.instigator_origin_id, each.selector_id) for each in states)
        return sum(tick.status.value != "STARTED" for each in ticks for tick in each)

    with serving() as (url, instance):
        wait_for(evaluations)
        with browsing(url) as page:
            page.goto("/runs")
            shows(instance.get_runs()[0].run_id[:8])
            page.goto("/assets/entity_pages?view=checks")
            shows("is_fresh", "keys_are_unique")
            page.goto("/assets/documents")
            shows("Row count", "Column name", "files skipped")
            page.get_by_role("button", name="Materialize").first.click()
            page.get_by_text("Select a partition").click()
            for name in "drive", "notes":
                page.get_by_text(name, exact=True).last.locator("..").click()
            page.get_by_text("Launch runs to materialize").click()
            page.get_by_role("button", name="Launch backfill").click()
            wait_for(instance.get_backfills)

        wait_for(lambda: site.doc_ids() != before)
        wait_for(lambda: all(run.is_finished for run in instance.get_runs()))
        settled = evaluations()
        wait_for(lambda: evaluations() >= settled + 2)
        follower, *backfilled, _ = (
            r for r in instance.get_runs() if "dagster/schedule_name" not in r.tags
        )
        assert {key.path[0] for key in follower.asset_selection or ()} == set(STAGES[1:])
        assert [run.asset_selection for run in backfilled] == [{dg.AssetKey("documents")}] * 2
        assert follower.is_success
    assert site.doc_ids() - before == {"drive/new.md", "notes/new.md"}
