import shutil
from pathlib import Path

import pytest
from interfaces import corpora

from corpusmap_pipeline import build


@pytest.fixture(scope="session")
def built(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with `corpus`, its settings and its `map`, which no test changes."""
    home = tmp_path_factory.mktemp("faces")
    shutil.copytree(corpora.EXAMPLES / "company", home / "corpus")
    corpora.write(home / "corpus", corpora.doubtful())
    corpora.write(home / "corpus" / "marked", corpora.marked_up())
    (home / "corpusmap.toml").touch()
    build(home / "corpus", home / "map", home / "corpusmap.toml")
    return home


@pytest.fixture
def home(built: Path, tmp_path: Path) -> Path:
    """A copy of that folder, to change and refresh."""
    return shutil.copytree(built, tmp_path / "home")
