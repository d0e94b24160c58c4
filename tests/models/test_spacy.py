from pathlib import Path
from typing import Any

import pytest
from models.sites import Site

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.models import spacy as backend

pytestmark = pytest.mark.models


def save_ruler(folder: Path, **labels: str) -> None:
    import spacy

    nlp = spacy.blank("en")
    ruler: Any = nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"label": label, "pattern": word} for word, label in labels.items()])
    folder.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(folder)


def test_names_at_the_end_of_a_long_document_are_found(site: Site) -> None:
    site.check_the_end_of_a_long_document("spacy")


def test_refresh_equals_rebuild(site: Site) -> None:
    site.configure("")
    refreshed, rebuilt = site.refreshed_and_rebuilt("spacy")
    assert refreshed == rebuilt
    assert site.typed()["Northwind Logistics"] == "organisation"


def test_only_the_recogniser_runs() -> None:
    assert backend.load("en_core_web_sm").pipe_names == ["ner"]


def test_a_folders_labels_are_mapped_to_the_catalog(site: Site) -> None:
    save_ruler(site.home / "ours", Oslo="GPE", Heron="BIRD", Acme="FIRM", May="DATE", Mira="PERSON")
    site.configure('[spacy]\nmodel = "ours"\nlabels = {FIRM = "organisation", PERSON = ""}')
    (spans,) = site.find("spacy", "Oslo, Heron, Acme, May, Mira")
    labels = {span.surface: span.label for span in spans}
    assert labels == {"Oslo": "place", "Heron": "", "Acme": "organisation"}


def test_a_changed_model_extracts_again(site: Site) -> None:
    site.configure('[spacy]\nmodel = "ours"')
    for label, kind in ("GPE", "place"), ("ORG", "organisation"):
        save_ruler(site.home / "ours", Northwind=label)
        site.build("spacy")
        assert site.typed()["Northwind"] == kind


def test_a_pipeline_in_the_hubs_cache_loads_by_name(
    site: Site, monkeypatch: pytest.MonkeyPatch
) -> None:
    repository, commit = site.home / "hub/models--ours--places", "a" * 40
    save_ruler(repository / "snapshots" / commit, Oslo="GPE")
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(site.home / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    site.configure('[spacy]\nmodel = "ours/places"')
    assert [span.surface for span in site.find("spacy", "in Oslo")[0]] == ["Oslo"]


def test_a_missing_pipeline_is_an_error_before_any_work(site: Site) -> None:
    site.configure('[spacy]\nmodel = "xx_not_here"')
    with pytest.raises(CorpusMapError, match="run python -m spacy download xx_not_here"):
        site.build("spacy")
    assert not site.map.exists()
