"""The assets in Dagster's own hands: alone, under another project, and with several audiences."""

from concurrent.futures import ThreadPoolExecutor, wait

import dagster as dg
import pytest
from orchestration.driving import instance_in, materialise
from sites import CHECKOUT, NOTES, Site, holding, state

from corpusmap_pipeline import CorpusMapError, build
from corpusmap_pipeline.assets import STAGES, history
from corpusmap_pipeline.definitions import JOB, definitions, in_checkout
from corpusmap_pipeline.orchestration.instance import shipped
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run

pytestmark = pytest.mark.slow

AUDIENCE = """
[sources.all]
path = "."
restrict = { "hr/" = ["hr"] }
[audiences.hr]
groups = ["hr"]
"""


def test_each_asset_runs_alone_and_the_last_publishes(site: Site) -> None:
    with pytest.raises(CorpusMapError, match="materialise documents, catalog before registry"):
        materialise("registry")
    site.refresh()
    site.write({"new.md": "Ask Mira Osei."})
    materialise("documents")
    with pytest.raises(
        CorpusMapError, match=r"materialise catalog, mentions, .* before entity_pages"
    ):
        materialise("entity_pages")
    for name in STAGES[1:]:
        assert site.doc_ids() == set(NOTES)
        with instance_in(site.home / "dagster") as instance:
            result = materialise(name, instance=instance, force=True)
        (made,) = result.asset_materializations_for_node(name)
        rows = "dagster/partition_row_count" if made.partition else "dagster/row_count"
        assert made.metadata.keys() >= {rows, "dagster/column_schema", "dagster/column_lineage"}
    assert state(site.map) == state(site.rebuilt())


def test_a_sudden_fall_and_a_stale_map_show_as_checks(site: Site) -> None:
    site.configure("[schedule]\nstale_after_hours = 1e-9")
    site.refresh()
    for name in "loan", "audit", "launch":
        (site.corpus / f"notes/{name}.md").unlink()
    result = materialise()
    failed = [each for each in result.get_asset_check_evaluations() if not each.passed]
    assert result.success
    assert {each.asset_check_key.to_user_string() for each in failed} == {
        "documents:no_sudden_fall",
        "registry:no_sudden_fall",
        "entity_pages:is_fresh",
    }


def test_freshness_is_also_checked_when_nothing_runs(site: Site) -> None:
    def is_fresh() -> bool:
        job = definitions(locate()).resolve_job_def("corpusmap_freshness")
        (check,) = job.execute_in_process().get_asset_check_evaluations()
        return check.passed

    assert not is_fresh()
    site.refresh()
    assert is_fresh()


def test_a_run_from_dagster_waits_for_another_writer(site: Site) -> None:
    with ThreadPoolExecutor() as threads:
        with open_run(locate(), Options()):
            run = threads.submit(materialise)
            assert not wait([run], timeout=1).done
        assert run.result().success


def test_an_instance_in_one_map_learns_nothing_of_another_audience(site: Site) -> None:
    site.write({"hr/quorvex.md": "Anna Quorvex is leaving."}).configure(AUDIENCE)
    site.refresh()
    with instance_in(site.map / ".corpusmap/dagster") as instance:
        result = materialise(instance=instance)
    assert result.get_failed_step_keys() == {"corpusmap_hr__documents"}
    assert holding(site.map, "quorvex") == []


def test_the_history_holds_no_text_and_no_name_even_of_a_failure(site: Site) -> None:
    site.write({"quorvex.md": "Anna Quorvex is leaving.", "quorvex.bin": b"\0\1"})
    failure = site.map / ".corpusmap/failure.txt"
    with instance_in(site.home / "dagster") as instance:
        (failed,) = materialise(instance=instance, strict=True).get_step_failure_events()
        assert str(failure) in failed.step_failure_data.error.to_string()
        assert "1 skipped, which `strict: true` in the run" in failure.read_text()
        assert "quorvex.bin" in failure.read_text()
        assert materialise(instance=instance).success
    assert not failure.exists()
    assert holding(site.home / "dagster", "quorvex") == []


def test_old_previews_leave_another_projects_instance(site: Site) -> None:
    def made(name: str) -> dg.AssetsDefinition:
        shown = {"preview": dg.MetadataValue.md(f"{history.PREVIEW} Anna Quorvex")}
        return dg.asset(name=name)(lambda: dg.MaterializeResult(metadata=shown))

    with instance_in(site.home / "dagster") as instance:
        ours, theirs = (
            dg.materialize([made(name)], instance=instance).run_id
            for name in ("documents", "sales")
        )
        assert materialise(instance=instance).success
        assert instance.has_run(ours) and not instance.all_logs(ours)
        assert instance.all_logs(theirs)


def test_the_checkout_shows_its_map_or_else_the_example(site: Site) -> None:
    def shown() -> set[str]:
        job = in_checkout().resolve_job_def(JOB)
        assert job.execute_in_process(partition_key="corpus").success
        return site.doc_ids()

    site.config.unlink()
    (example := site.home / "examples/company").mkdir(parents=True)
    (example / "a.md").write_text("Ask Mira Osei.")
    assert shown() == {"a.md"}
    example.rename(site.home / "moved")
    build(site.home / "moved")
    assert shown() == {"a.md"}


def test_the_checkout_and_the_package_set_dagster_up_alike() -> None:
    assert (CHECKOUT / "dagster.yaml").read_bytes() == shipped("dagster.yaml")
