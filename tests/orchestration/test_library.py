"""The assets in a team's own project: prefixes, upstream assets and the manual's snippets."""

import os
import re
import shlex
import subprocess
import sys
import tomllib

import dagster as dg
import pytest
from orchestration.driving import Sensor, instance_in, work
from sites import CHECKOUT, NOTES, Site

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.assets import STAGES
from corpusmap_pipeline.component import CorpusMapComponent
from corpusmap_pipeline.definitions import JOB, definitions
from corpusmap_pipeline.runs.project import locate

pytestmark = pytest.mark.slow

SOURCES = '[sources.notes]\npath = "notes"\n[sources.tickets]\npath = "tickets"\n'
DEPS = 'deps = ["warehouse/tickets"]\n'


def snippets(language, page="dagster.md"):
    manual = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL)


def test_two_maps_with_audiences_load_beside_an_asset_of_the_same_name(site):
    site.configure('[audiences.hr]\ngroups = ["hr"]')
    other = Site(site.home / "other")
    both = dg.Definitions.merge(
        definitions(locate(), key_prefix="kb"),
        definitions(locate(None, other.map, other.config), key_prefix=["legal", "eu"]),
        dg.Definitions([dg.asset(name="documents")(lambda: None)]),
    )
    dg.Definitions.validate_loadable(both)
    starts = "kb/", "kb/corpusmap_hr/", "legal/eu/"
    keys = {key.to_user_string() for key in both.resolve_all_asset_keys()}
    assert keys == {"documents", *(start + name for start in starts for name in STAGES)}
    configured = {key for key in both.resources if not key.startswith("one_map_per_folder")}
    assert configured == {"kb_corpusmap", "kb_corpusmap_hr", "legal_eu_corpusmap"}
    lineage = both.resolve_assets_def(["kb", "links"]).get_asset_spec().metadata
    (origin,) = lineage["dagster/column_lineage"].deps_by_column["doc"]
    assert origin == dg.TableColumnDep(dg.AssetKey(["kb", "mentions"]), "doc")


@pytest.mark.parametrize(("folder", "shared"), [("atlas", "atlas"), ("elsewhere", "corpus_map_hr")])
def test_two_maps_in_one_folder_do_not_load_together(site, folder, shared):
    site.configure('[audiences.hr]\ngroups = ["hr"]')
    (other := site.home / "other.toml").write_text(site.config.read_text())
    first = definitions(locate(None, "atlas", site.config), "kb")
    second = definitions(locate(None, folder, other), "legal")
    with pytest.raises(dg.DagsterInvariantViolationError, match=f"one_map_per_folder__{shared}"):
        dg.Definitions.merge(first, second)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"since": "2026-03-01"}, "add `force: true` in the run configuration"),
        ({"force": True, "since": "2026-03-02", "until": "2026-03-01"}, "is after until"),
    ],
)
def test_a_date_range_that_would_redo_nothing_fails_the_run(site, config, message):
    job = definitions(locate(), "kb").resolve_job_def(f"kb_{JOB}")
    with pytest.raises(dg.DagsterResourceFunctionError) as raised:
        job.execute_in_process({"resources": {"kb_corpusmap": {"config": config}}})
    assert message in str(raised.value.__cause__)


@pytest.mark.parametrize("prefix", ["my kb", "kb/", "1st", ["kb", ""], "wissen-ü"])
def test_a_prefix_that_makes_no_name_is_refused(site, prefix):
    with pytest.raises(CorpusMapError, match="key_prefix"):
        definitions(locate(), key_prefix=prefix)


def test_a_source_cannot_depend_on_its_own_map(site):
    site.configure(SOURCES + 'deps = ["documents"]')
    with pytest.raises(CorpusMapError, match=r"sources.tickets.*give the map a key_prefix"):
        definitions(locate())
    dg.Definitions.validate_loadable(definitions(locate(), key_prefix="kb"))


def test_a_source_is_refreshed_once_after_its_upstream_asset(site):
    @dg.asset(
        key=["warehouse", "tickets"], partitions_def=dg.DailyPartitionsDefinition("2026-01-01")
    )
    def tickets(context):
        site.write({f"tickets/{context.partition_key}.md": "Ask Mira Osei."})

    site.write({"tickets/first.md": "Ask Tomas Novak."}).configure(SOURCES)
    site.refresh()
    site.write({"notes/later.md": "Ask Priya Raman."}).configure(SOURCES + DEPS)
    defs = dg.Definitions.merge(definitions(locate(), "kb"), dg.Definitions([tickets]))
    assert (
        tickets.key in defs.resolve_asset_graph().get(dg.AssetKey(["kb", "documents"])).parent_keys
    )
    with instance_in(site.home / "dagster") as instance:
        sensor = Sensor(instance, "kb_corpusmap_upstream", defs)
        assert "No upstream asset" in sensor.tick()
        dg.materialize([tickets], instance=instance, partition_key="2026-01-02")
        assert sensor.tick()[0].success
        assert site.doc_ids() == {*NOTES, "tickets/first.md", "tickets/2026-01-02.md"}
        assert work(instance, "kb/documents", "tickets") == (1, 0, 1)
        assert "No upstream asset" in sensor.tick()

        # Another run has read the source since.
        dg.materialize([tickets], instance=instance, partition_key="2026-01-03")
        defs.resolve_job_def(f"kb_{JOB}").execute_in_process(instance=instance)
        assert "No upstream asset" in sensor.tick()


@pytest.fixture
def team(site):
    """A project as the manual has it."""
    site.write({"tickets/first.md": "Ask Tomas Novak."})
    site.config.write_text(snippets("toml")[0])
    return site


@pytest.mark.system
def test_the_manuals_commands_run_the_manuals_definitions(team):
    team.write({"notes/2026-03-05.md": "Ask Priya Raman."})
    (team.home / "definitions.py").write_text(snippets("python")[0])
    (team.home / "march.yaml").write_text(snippets("yaml")[0])
    instance_in(team.home / "dagster").dispose()
    environment = {**os.environ, "DAGSTER_HOME": str(team.home / "dagster")}
    commands = snippets("sh")[0].splitlines()
    assert len(commands) == 3
    for command in commands:
        arguments = [sys.executable, "-m", *shlex.split(command, comments=True)]
        subprocess.run(arguments, env=environment, check=True)
    assert team.doc_ids() == {*NOTES, "tickets/first.md", "notes/2026-03-05.md"}
    with instance_in(team.home / "dagster") as instance:
        assert work(instance, "kb/documents", "notes") == (0, 1, len(NOTES))


def test_the_manuals_run_configuration_is_valid(site):
    (config,) = snippets("yaml", "operations.md")
    job = definitions(locate()).resolve_job_def(JOB)
    assert dg.validate_run_config(job, dg.config_from_yaml_strings([config]))


def test_the_manuals_defs_yaml_loads_from_any_folder(team, monkeypatch):
    (folder := team.home / "team_project/defs/knowledge").mkdir(parents=True)
    (folder / "defs.yaml").write_text(snippets("yaml")[1])
    project = (
        '[tool.dg]\ndirectory_type = "project"\n[tool.dg.project]\nroot_module = "team_project"'
    )
    (team.home / "pyproject.toml").write_text(project)
    monkeypatch.syspath_prepend(team.home)
    monkeypatch.chdir(folder)
    defs = dg.load_from_defs_folder(path_within_project=folder)
    assert defs.resolve_job_def(f"kb_{JOB}").execute_in_process().success
    assert team.doc_ids() == {*NOTES, "tickets/first.md"}


def test_dg_finds_the_component_by_its_entry_point():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    modules = project["entry-points"]["dagster_dg_cli.registry_modules"].values()
    assert list(modules) == [CorpusMapComponent.__module__]
