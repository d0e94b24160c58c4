import shutil
from pathlib import Path

import msgspec
import pytest

from corpusmap_pipeline import CorpusMapError, Map, build
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.encoder import Encoder

TEXTS = {
    "a.txt": "The physician prescribed antibiotics for the infection.",
    "b.txt": "Quarterly revenue rose by nine percent.",
    "c.txt": "Our lorry broke down on the motorway.",
}


def built(home: Path, name: str, settings: str = "[semantic]") -> Map:
    (home / "corpusmap.toml").write_text(settings)
    return Map(build(home / "corpus", home / name, home / "corpusmap.toml").map_dir)


@pytest.fixture
def home(tmp_path: Path) -> Path:
    (tmp_path / "corpus").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "corpus" / name).write_text(text)
    return tmp_path


@pytest.mark.models
def test_a_paraphrase_is_found_only_while_the_setting_is_on(home: Path) -> None:
    assert built(home, "map").doc_ids("truck trouble", 1) == ["c.txt"]
    assert built(home, "map", "").doc_ids("truck trouble") == []


@pytest.mark.models
def test_a_refresh_embeds_only_new_text_and_equals_a_rebuild(
    home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    built(home, "kept")
    (home / "corpus" / "moved").mkdir()
    shutil.move(home / "corpus" / "a.txt", home / "corpus" / "moved")
    (home / "corpus" / "b.txt").write_text("Sales fell.")
    embedded, vector = [], Encoder.vector

    def noting(self: Encoder, text: str) -> Array:
        embedded.append(text.strip())
        return vector(self, text)

    monkeypatch.setattr(Encoder, "vector", noting)
    kept = built(home, "kept")
    assert [text.endswith("Sales fell.") for text in embedded] == [True]
    both = kept, built(home, "fresh")
    assert len({msgspec.json.encode(each.search("a doctor's income")) for each in both}) == 1


def test_a_folder_without_a_model_is_an_error_and_never_a_silent_change(home: Path) -> None:
    with pytest.raises(CorpusMapError, match="semantic"):
        built(home, "map", '[semantic]\nmodel = "corpus"')
