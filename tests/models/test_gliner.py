import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from models import tiny_gliner
from models.sites import DOCUMENTS, ENDING, HASHES, LONG, Site

from corpusmap_pipeline import CorpusMapError, open_map
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.models.advisers import AmbiguousMention
from corpusmap_pipeline.models.gliner import choosing, loading
from corpusmap_pipeline.models.gliner.reader import Reader

pytestmark = pytest.mark.models
LABELS = ["person", "organisation", "place"]


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    home = tmp_path_factory.mktemp("gliner")
    folder = tiny_gliner.train(home / "model")
    with pytest.MonkeyPatch.context() as patch:  # for this process, and for those that it starts
        patch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(home))
        patch.setenv("HF_ASSETS_CACHE", str(home))
        yield folder


@pytest.fixture
def site(site: Site, model: Path) -> Site:
    site.configure(f"[gliner]\nmodel = '{model}'")
    return site


def test_names_at_the_end_of_a_long_document_are_found(site: Site) -> None:
    site.check_the_end_of_a_long_document("gliner")


def test_no_window_passes_the_encoders_limit_whatever_the_labels(model: Path) -> None:
    reader = Reader(loading.load(loading.Model.of(str(model), "auto")))
    labels = [f"kind of thing number {n}" for n in range(40)]
    shown, windows = reader.cut(LONG, reader.room(labels))
    for window in windows:
        ready = reader.model.prepare_batch(shown[window.start : window.end], labels)
        batch = reader.model.collate_batch(ready["input_x"], labels)
        assert batch["words_mask"].max() == len(ready["tokens"][0])
    with pytest.raises(CorpusMapError, match="pin a smaller catalog"):
        reader.room([f"kind of thing number {n}" for n in range(80)])


def test_an_invisible_character_shifts_no_offset(site: Site) -> None:
    (spans,) = site.find("gliner", f"\u200b \ufeff \x00 {ENDING}")
    assert [span.surface for span in spans] == ["Mira Osei", "Northwind Logistics"]


def test_the_folded_export_scores_every_span_as_the_library_does(model: Path) -> None:
    texts = [" ".join(DOCUMENTS.values()), "Oslo", f"{HASHES[:200]} {ENDING}"]

    def scores(runtime: str) -> dict[object, float]:
        loaded = loading.load(loading.Model.of(str(model), runtime))
        assert loaded.onnx_model == (runtime == "onnx")
        ready = loaded.prepare_batch(texts, LABELS)
        batch = loaded.collate_batch(ready["input_x"], LABELS)
        logits = loaded.run_batch(batch)[0].reshape(len(texts), -1, len(LABELS))
        return dict(enumerate(logits[batch["span_mask"].numpy()].flatten().tolist()))

    assert scores("onnx") == pytest.approx(scores("torch"), abs=0.01)


def test_refresh_equals_rebuild(site: Site) -> None:
    refreshed, rebuilt = site.refreshed_and_rebuilt("gliner")
    assert refreshed == rebuilt
    assert site.typed()["Northwind Logistics"] == "organisation"


def test_workers_find_what_one_process_does(site: Site, monkeypatch: pytest.MonkeyPatch) -> None:
    site.build("gliner")
    monkeypatch.setattr("corpusmap_pipeline.runs.workers.WORTH_PROCESSES_BYTES", 0)
    shared = site.build("gliner", site.home / "shared").map_dir
    names = "SELECT doc_id, char_start, surface FROM occurrences ORDER BY ALL"
    assert open_map(shared).sql(names).equals(open_map(site.map).sql(names))


def test_nothing_is_loaded_when_there_is_nothing_to_extract(site: Site) -> None:
    site.build("gliner")
    script = "import sys, corpusmap_pipeline as c; c.build(None, sys.argv[1]); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script, site.map], text=True).split()
    assert "corpusmap_pipeline.models.gliner" in imported
    assert not {"torch", "gliner", "onnxruntime"} & {*imported}


def test_a_candidate_is_chosen_by_its_description_and_only_once(site: Site) -> None:
    passage = f"{HASHES[:2000]} {ENDING}. {HASHES[:2000]}"
    kinds = ["organisation that <<SEP>> ships", "person in finance"]
    doubts = [
        AmbiguousMention(1, "Mira Osei", passage, kinds),
        AmbiguousMention(1, "Northwind Logistics", passage, kinds),
        AmbiguousMention(1, "Mira Osei", passage, [kinds[1]] * 2),
        AmbiguousMention(1, "Tomas Novak", passage, kinds),
    ]
    for made in 4, 0:
        with site.run("gliner") as run:
            assert advisers.choose(run, doubts) == [1, 0, None, None]
            assert advisers.report(run).get("model choices made", 0) == made


def test_a_close_or_weak_winner_is_none() -> None:
    found: tuple[list[float], ...] = [0.2, 0.9], [0.8, 0.9], [0.0, 0.4], []
    assert [choosing.clear_winner(each, 0.5) for each in found] == [1, None, None, None]


def test_a_missing_model_is_an_error_before_any_work(
    site: Site, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name, remedy in ("ours/absent", "hf download ours/absent"), ("corpus", "holds no gliner_"):
        site.configure(f'[gliner]\nmodel = "{name}"')
        with pytest.raises(CorpusMapError, match=remedy):
            site.build("gliner")
    assert not site.map.exists()
