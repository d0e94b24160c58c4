from pathlib import Path

import pytest
from operations.sites import NOTES, Site


@pytest.fixture
def site(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Site:
    """Six notes, not yet built, with their settings in the current folder."""
    made = Site(tmp_path / "home").write(NOTES)
    monkeypatch.chdir(made.home)
    return made
