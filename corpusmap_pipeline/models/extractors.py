"""The extractors by name. A module is imported on use, and imports its library later still."""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean, missing_extra
from corpusmap_pipeline.extraction.spans import Extractor, Type
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Run


class Backend(NamedTuple):
    module: str  # it has `create(run, types)`, and `check(project)` if it needs any library
    libraries: tuple[str, ...] = ()  # installed by the extra of the extractor's name


BACKENDS = {
    "rules": Backend("extraction.rules"),
    "spacy": Backend("models.spacy", ("spacy", "huggingface_hub")),
    "gliner": Backend("models.gliner", ("gliner", "onnx", "onnxruntime")),
    "llm": Backend("models.llm.mentions", ("requests",)),
}


def check(name: str, project: Project | None = None) -> None:
    """Raise unless the extractor can run. Nothing is loaded to find out."""
    if name not in BACKENDS:
        raise CorpusMapError(f'unknown extractor "{name}"; {did_you_mean(name, BACKENDS)}')
    backend = BACKENDS[name]
    if not all(map(find_spec, backend.libraries)):
        raise missing_extra(name)
    if project and backend.libraries:
        import_module(f"corpusmap_pipeline.{backend.module}").check(project)


def create(name: str, run: Run, types: Sequence[Type]) -> Extractor:
    check(name, run.project)
    module = import_module(f"corpusmap_pipeline.{BACKENDS[name].module}")
    extractor: Extractor = module.create(run, types)
    return extractor
