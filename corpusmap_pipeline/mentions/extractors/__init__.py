"""The extractors by name. A module is imported on use, and imports its library later still.

Each has `create(run, types)`. One that needs a model or an endpoint also has `check(project)`.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean, missing_extra
from corpusmap_pipeline.mentions.spans import Extractor, Type

if TYPE_CHECKING:
    from corpusmap_pipeline.runs.project import Project
    from corpusmap_pipeline.runs.run import Run

# What each one imports. Its extra has its name.
NEEDS: dict[str, tuple[str, ...]] = {
    "rules": (),
    "spacy": ("spacy", "huggingface_hub"),
    "gliner": ("gliner", "onnx", "onnxruntime"),
    "llm": ("requests",),
}


def check(name: str, project: "Project | None" = None) -> None:
    """Raise unless the extractor can run. Nothing is loaded to find out."""
    if name not in NEEDS:
        raise CorpusMapError(f'unknown extractor "{name}"; {did_you_mean(name, NEEDS)}')
    if not all(map(find_spec, NEEDS[name])):
        raise missing_extra(name)
    if project and NEEDS[name]:
        import_module(f"{__name__}.{name}").check(project)


def create(name: str, run: "Run", types: Sequence[Type]) -> Extractor:
    check(name, run.project)
    extractor: Extractor = import_module(f"{__name__}.{name}").create(run, types)
    return extractor
