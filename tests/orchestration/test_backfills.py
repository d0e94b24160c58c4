"""What a backfill does and says, and what the sensor makes of it."""

import shutil
import signal

import dagster as dg
import pytest
from dagster._core.test_utils import create_run_for_test
from orchestration.driving import Sensor, instance_in, materialise, shown, work
from sites import holding, jsonl

from corpusmap_pipeline import CorpusMapError, open_map
from corpusmap_pipeline.assets import STAGES, checks, liveness
from corpusmap_pipeline.assets.metadata import MADE_BY
from corpusmap_pipeline.definitions import JOB
from corpusmap_pipeline.orchestration.instance import instance_home, shipped
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.stages.registry import stage as registry
from corpusmap_pipeline.storage import tables

pytestmark = pytest.mark.slow

DAYS = ("2026-02-10", "2026-03-05", "2026-03-20")
MARCH = {"force": True, "since": "2026-03-01", "until": "2026-03-31"}


@pytest.fixture
def instance(site):
    """The instance of a built map of six notes, and three dated mails and minutes."""
    names = "mail", "minutes", "notes"
    site.configure("".join(f'[sources.{name}]\npath = "{name}"\n' for name in names))
    site.write({f"{n}/{day}.md": f"Ask Mira Osei, {n} {day}." for n in names[:2] for day in DAYS})
    site.refresh()
    with instance_in(site.home / "dagster") as opened:
        yield opened


def test_the_run_that_follows_a_forced_backfill_redoes_just_its_source_and_dates(instance):
    sensor = Sensor(instance)
    assert sensor.tick() == "Nothing has been materialised yet."
    materialise("documents", instance=instance, source="mail", **MARCH)
    assert work(instance, "documents", "mail") == (0, 2, 1)
    (follower,) = sensor.tick()
    assert follower.success
    assert work(instance, "mentions", "mail") == (0, 2, 1)
    assert work(instance, "mentions", "minutes") == (0, 0, 3)
    assert work(instance, "search_index") == (0, 4, 8)
    assert shown(instance, "registry")["result"] == "rebuilt"
    assert "nothing to follow" in sensor.tick()


def test_forced_backfills_are_each_followed_though_a_refresh_has_published_since(instance):
    sensor = Sensor(instance)
    sensor.tick()
    materialise("documents", instance=instance, source="mail", **MARCH)
    materialise("documents", instance=instance, source="minutes", force=True, until="2026-02-28")
    assert materialise(instance=instance).success
    assert shown(instance, "registry")["result"] == "reused"
    for redone in (2, 0), (0, 1):
        assert len(sensor.tick()) == 1
        assert tuple(work(instance, "mentions", name)[1] for name in ("mail", "minutes")) == redone
    assert "nothing to follow" in sensor.tick()


def test_a_build_says_what_it_read_redid_and_reused(site, instance):
    site.write({"mail/new.md": "Ask Tomas Novak."})
    done = site.build(sources=["mail", "minutes"], **MARCH).work
    assert done == dict.fromkeys(("documents", "mentions", "search_index"), (1, 4, 8))


def test_a_first_build_reuses_nothing_though_it_has_a_directory(site):
    site.write({"people.csv": "name,email\nMira Osei,mo@acme.example\nAnna Lund,al@acme.example\n"})
    assert list(site.build().work.values()) == [(8, 0, 0), (6, 0, 0), (6, 0, 0)]


def test_a_partition_shows_its_own_rows_and_skips_and_the_check_names_no_file(site, instance):
    files = checks.MOST_FILES_LISTED + 2
    site.write({f"mail/{n}.quorvex": b"\0\1" for n in range(files - 1)})
    site.write({"minutes/quorvex.jsonl": jsonl({"text": "Ask Mira Osei."}) + "{Quorvex\n" * 3})
    result = materialise(instance=instance)
    wanted = "dagster/partition_row_count", "files skipped", "records skipped"
    counts = {
        name: [shown(instance, "documents", name)[label] for label in wanted]
        for name in ("mail", "minutes", "notes")
    }
    assert counts == {"mail": [3, files - 1, 0], "minutes": [4, 0, 3], "notes": [6, 0, 0]}
    mentions = [shown(instance, "mentions", name)[wanted[0]] for name in counts]
    assert sum(mentions) == open_map(site.map).sql("FROM stored.mentions").height

    (check,) = [each for each in result.get_asset_check_evaluations() if not each.passed]
    assert result.success
    assert (check.check_name, check.severity) == ("nothing_skipped", dg.AssetCheckSeverity.WARN)
    listed = check.metadata["details"].value
    assert "| 1 | `minutes` | jsonl | 3 records |" in listed
    assert listed.count("the file |") == checks.MOST_FILES_LISTED - 1
    assert f"The first {checks.MOST_FILES_LISTED} of {files} files" in listed
    assert holding(site.home / "dagster", "quorvex") == []


def test_the_last_asset_gives_the_totals_to_plot(site, instance):
    materialise(instance=instance)
    totals, sql = shown(instance, "entity_pages"), open_map(site.map).sql
    unresolved = sql("SELECT DISTINCT key FROM stored.names WHERE decision = 'UNRESOLVED'")
    assert totals["documents"] == 12
    assert totals["entities"] == sql("FROM registry").height > 0
    assert totals["unresolved names"] == unresolved.height > 0


def test_column_lineage_names_real_columns_of_earlier_assets():
    declared = {each.name: each for each in vars(tables).values() if isinstance(each, tables.Table)}

    def stage(table):
        return STAGES.index(MADE_BY.get(table, table))

    for table in declared.values():
        for column, origins in table.made_from.items():
            assert column in table.columns
            for name, origin in (each.split(".") for each in origins):
                assert origin in declared[name].columns
                assert stage(name) < stage(table.name)


def test_a_missing_source_is_accepted_once_and_the_error_names_the_key(site, instance):
    shutil.rmtree(site.corpus / "mail")
    (failed,) = materialise(instance=instance).get_step_failure_events()
    told = failed.step_failure_data.error.to_string()
    assert 'source "mail" is missing; if that is meant, add `allow_deletions: true`' in told
    assert "--allow" not in told + (site.map / ".corpusmap/failure.txt").read_text()
    site.refresh(allow_deletions=True)
    assert materialise(instance=instance).success
    site.write({"mail/back.md": "Ask Mira Osei."}).refresh()
    shutil.rmtree(site.corpus / "mail")
    with pytest.raises(CorpusMapError, match=r"is missing.*--allow-deletions"):
        site.refresh()


def test_the_sensor_says_why_it_skips(site, instance, monkeypatch):
    sensor = Sensor(instance)
    site.write({"mail/new.md": "Ask Tomas Novak."})
    materialise("documents", instance=instance, source="mail")
    job = sensor.defs.resolve_job_def(JOB)
    other = instance.create_run_for_job(job)
    assert f"Waiting for run {other.run_id[:8]}" in sensor.tick()
    instance.report_run_canceled(other)

    with monkeypatch.context() as patch:
        patch.setattr(registry, "refresh", lambda run: 1 / 0)
        (follower,) = sensor.tick()
    assert f"Run {follower.run_id[:8]} did not succeed" in sensor.tick()
    materialise("documents", instance=instance, source="notes")
    assert sensor.tick()[0].success
    assert "mail/new.md" in site.doc_ids()


def test_a_killed_run_is_failed_and_a_living_one_is_left(site, instance):
    folder = locate().folder
    killed, living = (
        create_run_for_test(instance, status=dg.DagsterRunStatus.STARTED).run_id for _ in range(2)
    )
    with liveness.alive(folder, killed):
        shutil.copytree(folder.internal / "runs", site.home / "as-a-kill-leaves-it")
    shutil.copytree(site.home / "as-a-kill-leaves-it", folder.internal / "runs", dirs_exist_ok=True)
    with liveness.alive(folder, living):
        Sensor(instance).tick()
    assert instance.get_run_by_id(killed).is_failure
    assert not instance.get_run_by_id(living).is_finished
    assert list((folder.internal / "runs").iterdir()) == []


@pytest.mark.parametrize("moment", ["create_run_for_job", "step"])
def test_an_interrupted_build_leaves_no_run_unfinished(site, monkeypatch, moment):
    create = dg.DagsterInstance.create_run_for_job

    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    if moment == "step":
        monkeypatch.setattr(registry, "refresh", interrupt)
    else:
        monkeypatch.setattr(dg.DagsterInstance, moment, lambda *a, **k: interrupt(create(*a, **k)))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            site.build()
    finally:
        signal.signal(signal.SIGINT, before)
    with dg.DagsterInstance.from_config(str(locate().instance)) as instance:
        (run,) = instance.get_runs()
    assert run.is_finished and not run.is_success


def test_an_older_instance_gains_the_new_settings_and_keeps_its_own(site, capfd):
    site.refresh()
    (home := locate().instance).mkdir()
    own = "# Ours.\ntelemetry:\n  enabled: false\nretention: {}\n"
    (home / "dagster.yaml").write_text(own)
    for _ in range(2):
        with instance_home(locate()):
            pass
    assert (home / "dagster.yaml").read_text() == own + "\n" + (
        shipped("dagster.yaml").decode().partition("\n\n")[2]
    )
    with dg.DagsterInstance.from_config(str(home)) as instance:
        materialise("documents", instance=instance)
    printed = capfd.readouterr().err
    assert "documents: 0 new or changed, 0 redone, 6 reused" in printed
    assert "DEBUG" not in printed
