"""`corpusmap ui` with its real daemon, and a real browser."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import dagster as dg
import pytest
from interfaces.test_browser import OFFLINE
from orchestration.driving import instance_in
from playwright.sync_api import Page, Route, expect, sync_playwright
from sites import NOTES, Site, holding

from corpusmap_pipeline import open_map
from corpusmap_pipeline.assets import STAGES
from corpusmap_pipeline.assets.session import OPTIONS
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run

pytestmark = pytest.mark.system
PATIENCE_SECONDS = 400
SOURCES = ("drive", "mail", "notes")
NEVER = '[schedule]\ncron = "0 0 29 2 *"'

# The command, less what Windows lacks.
WITHOUT_POSIX = """
import os, signal, subprocess, sys
del os.fork, os.killpg, os.setsid, signal.SIGHUP
start = subprocess.Popen.__init__
subprocess.Popen.__init__ = lambda *args, **named: start(*args, preexec_fn=None, **named)
from corpusmap_pipeline.interfaces.cli import main
sys.exit(main())
"""


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)


def listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(stop: int = signal.SIGTERM) -> Iterator[tuple[str, dg.DagsterInstance]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-c", WITHOUT_POSIX, "ui", "--port", str(port)], stdout=subprocess.PIPE
    ) as ui:
        try:
            wait_for(lambda: listens(port) or ui.poll() is not None)
            with dg.DagsterInstance.from_config(str(locate().instance)) as instance:
                assert not instance.telemetry_enabled
                yield f"http://127.0.0.1:{port}", instance
        finally:
            ui.send_signal(stop)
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


def shows(page: Page, *texts: str | re.Pattern[str]) -> None:
    for text in texts:
        expect(page.get_by_text(text).first).to_be_visible(timeout=60_000)


def backfill(page: Page, *sources: str, config: str = "") -> None:
    page.goto("/assets/documents")
    page.get_by_role("button", name="Materialize").first.click()
    page.get_by_text("Select a partition").click()
    for name in sources:
        page.get_by_text(name, exact=True).last.locator("..").click()
    page.get_by_text("Launch runs to materialize").click()
    if config:
        page.get_by_role("dialog").get_by_text("Config", exact=True).click()
        page.get_by_role("button", name="Add config").click()
        shows(page, "takes force, since, until")
        page.locator(".CodeMirror").click()
        page.keyboard.insert_text(config)
        page.wait_for_timeout(1000)  # the editor passes its text on after a pause
        page.get_by_role("button", name="Save config").click()
    with page.expect_response(lambda reply: "Launch" in (reply.request.post_data or "")[:80]):
        page.get_by_role("button", name="Launch").click()


def evaluations(instance: dg.DagsterInstance) -> int:
    states = (each for each in instance.all_instigator_state() if "follow" in each.name)
    ticks = (instance.get_ticks(each.instigator_origin_id, each.selector_id) for each in states)
    return sum(tick.status.value != "STARTED" for each in ticks for tick in each)


def settle(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    """The runs that no schedule started, newest first, once the sensor has seen them all end."""
    wait_for(lambda: all(run.is_finished for run in instance.get_runs()))
    seen = evaluations(instance)
    wait_for(lambda: evaluations(instance) >= seen + 2)
    return [run for run in instance.get_runs() if "dagster/schedule_name" not in run.tags]


@pytest.fixture
def changed(site: Site) -> set[str]:
    """Build three sources, and add a file to each. Gives the documents of the built map."""
    site.configure("".join(f'[sources.{name}]\npath = "{name}"\n' for name in SOURCES) + NEVER)
    days = "2026-02-10", "2026-03-05"
    site.write({f"{n}/{day}.md": f"Ask Mira Osei, {n} {day}." for n in SOURCES for day in days})
    site.build()
    site.write({f"{name}/new.md": "Ask Mira Osei again." for name in SOURCES})
    return site.doc_ids()


def test_a_forced_backfill_from_the_browser_is_followed_once_with_its_dates(
    site: Site, changed: set[str], capfd: pytest.CaptureFixture[str]
) -> None:
    march = '{force: true, since: "2026-03-01", until: "2026-03-31"}'
    with serving() as (url, instance), browsing(url) as page:
        page.goto("/runs")
        shows(page, instance.get_runs()[0].run_id[:8])
        page.goto("/assets/entity_pages?view=checks")
        shows(page, "is_fresh", "keys_are_unique")
        page.goto("/locations/corpusmap/jobs/corpusmap_refresh/playground")
        for key in OPTIONS:
            expect(page.locator(".CodeMirror")).to_contain_text(f"{key}:", timeout=60_000)
        page.locator(".CodeMirror").get_by_text("since").click()
        shows(page, "the first date to redo")
        backfill(page, "drive", "notes", config=f"resources: {{corpusmap: {{config: {march}}}}}")

        wait_for(lambda: site.doc_ids() != changed)
        follower, *backfilled, _ = settle(instance)
        assert {key.path[0] for key in follower.asset_selection or ()} == set(STAGES[1:])
        assert [run.asset_selection for run in backfilled] == [{dg.AssetKey("documents")}] * 2
        assert follower.is_success
        for source, redone in ("drive", "1"), ("mail", "0"):
            page.goto(f"/assets/mentions?view=partitions&partition={source}")
            row = page.get_by_role("row").filter(has_text="documents redone")
            expect(row.get_by_role("cell").nth(1)).to_have_text(redone, timeout=60_000)
    assert site.doc_ids() - changed == {"drive/new.md", "notes/new.md"}
    printed = capfd.readouterr().err
    assert "mentions: 2 new or changed, 2 redone" in printed
    assert "DEBUG" not in printed


def test_ctrl_c_ends_a_run_and_the_next_backfill_is_published(
    site: Site, changed: set[str]
) -> None:
    started = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])
    # The run waits for this lock, so it is still at work when the UI is stopped.
    with open_run(locate(), Options()), serving(stop=signal.SIGINT) as (url, instance):
        with browsing(url) as page:
            backfill(page, "mail")
        wait_for(lambda: instance.get_runs(started))
        (cut_short,) = instance.get_runs(started)
    with dg.DagsterInstance.from_config(str(locate().instance)) as instance:
        assert instance.get_run_by_id(cut_short.run_id).status == dg.DagsterRunStatus.CANCELED

    with serving() as (url, instance), browsing(url) as page:
        page.goto(f"/runs/{cut_short.run_id}")
        shows(page, "Its process was stopped")
        backfill(page, "drive")
        wait_for(lambda: site.doc_ids() != changed)
        settle(instance)
        page.goto("/locations/corpusmap/sensors/corpusmap_follow")
        page.get_by_role("button", name="0 runs requested").nth(1).click()
        shows(page, re.compile("Skip reason: (The map is published|Waiting for run)"))
    assert site.doc_ids() - changed == {"drive/new.md"}


TWO_MAPS = """
import dagster as dg
from pathlib import Path
from corpusmap_pipeline.definitions import definitions
from corpusmap_pipeline.runs.project import locate

@dg.asset
def documents():
    Path("corpus/notes/export.md").write_text("Mira Osei has closed SUP-12.")

defs = dg.Definitions.merge(
    definitions(locate(), key_prefix="kb"),
    definitions(locate(None, "legal/corpus-map", "legal/corpusmap.toml"), key_prefix="legal"),
    dg.Definitions([documents]),
)
"""


def test_a_daemon_refreshes_one_of_two_maps_after_its_upstream_asset(site: Site) -> None:
    site.configure(f'[sources.notes]\npath = "notes"\ndeps = ["documents"]\n{NEVER}')
    (legal := Site(site.home / "legal").write(NOTES)).configure(NEVER)
    for each in site, legal:
        each.refresh()
    legal.write({"unread.md": "Ask Priya Raman."})
    (site.home / "team.py").write_text(TWO_MAPS)
    dagster = [sys.executable, "-m", "dagster"]
    environment = {**os.environ, "DAGSTER_HOME": str(site.home / "dagster")}
    with (
        instance_in(site.home / "dagster") as instance,
        subprocess.Popen(
            [sys.executable, "-m", "dagster._daemon", "run", "-f", "team.py"], env=environment
        ) as daemon,
    ):
        try:
            upstream = ["asset", "materialize", "-f", "team.py", "--select", "documents"]
            subprocess.run([*dagster, *upstream], env=environment, check=True)
            wait_for(lambda: "notes/export.md" in site.doc_ids() or daemon.poll() is not None)
            refresh, _ = settle(instance)
        finally:
            daemon.terminate()
    assert (refresh.job_name, refresh.is_success) == ("kb_corpusmap_refresh", True)
    assert legal.doc_ids() == set(NOTES)
