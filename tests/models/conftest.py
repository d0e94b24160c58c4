from collections.abc import Iterator
from pathlib import Path

import pytest
from models.scripted import Scripted
from models.sites import Site


@pytest.fixture
def site(tmp_path: Path) -> Site:
    return Site(tmp_path)


@pytest.fixture
def server(site: Site) -> Iterator[Scripted]:
    """The site's settings name it."""
    with Scripted() as server:
        site.name_llm(server.url)
        yield server
