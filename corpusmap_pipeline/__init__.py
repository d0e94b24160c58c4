"""CorpusMap turns an organisation's documents into Entity Pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corpusmap_pipeline.errors import CorpusMapError
    from corpusmap_pipeline.interfaces.api import Map, open_map
    from corpusmap_pipeline.orchestration.building import Summary, build

__all__ = ["CorpusMapError", "Map", "Summary", "build", "open_map"]
_MODULES = {
    "CorpusMapError": "errors",
    "Map": "interfaces.api",
    "open_map": "interfaces.api",
    "Summary": "orchestration.building",
    "build": "orchestration.building",
}


def __getattr__(name: str) -> Any:
    """Import on use, so that a search never loads the build."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
