from itertools import count
from pathlib import Path

import pytest
from maps import Built
from sites import NOTES, Site


@pytest.fixture
def site(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Site:
    """Six notes, not yet built, with their settings in the current folder."""
    made = Site(tmp_path / "home").write(NOTES)
    monkeypatch.chdir(made.home)
    return made


@pytest.fixture
def built(tmp_path):
    numbers = count()
    return lambda *args, **options: Built(tmp_path / str(next(numbers)), *args, **options)
