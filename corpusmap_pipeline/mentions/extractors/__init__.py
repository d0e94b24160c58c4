"""The extractors by name. Each module has `create(run, types)`, and is imported on use."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.mentions.spans import Extractor, Type

if TYPE_CHECKING:
    from corpusmap_pipeline.run import Run

NAMES = ("rules",)


def check(name: str) -> None:
    if name not in NAMES:
        raise CorpusMapError(f'unknown extractor "{name}"; {did_you_mean(name, NAMES)}')


def create(name: str, run: "Run", types: Sequence[Type]) -> Extractor:
    check(name)
    extractor: Extractor = import_module(f"{__name__}.{name}").create(run, types)
    return extractor
