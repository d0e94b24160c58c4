"""Names by a GLiNER model, with the catalog's types as its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib import metadata

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.extraction.spans import Placement, Span, Type
from corpusmap_pipeline.models import weights
from corpusmap_pipeline.models.gliner import loading
from corpusmap_pipeline.models.gliner.reader import Reader
from corpusmap_pipeline.models.spotting import Spotter
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Run

WITHOUT_A_CATALOG = ("person", "organisation", "place", "product")


@dataclass(frozen=True)
class Gliner:
    model: loading.Model
    threshold: float
    labels: tuple[str, ...]
    is_model = True

    @property
    def version(self) -> object:
        model = self.model.fingerprint, self.model.runtime
        return of_code("models"), metadata.version("gliner"), model, self.threshold, self.labels

    @property
    def placement(self) -> Placement:
        """Workers on a CPU, but this process on a GPU, which should hold one copy of the model."""
        return Placement.WORKERS if loading.device(self.model.runtime) == "cpu" else Placement.HERE

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        return _spotter(self).find(texts)


def check(project: Project) -> None:
    loading.folder(weights.named(project.settings.gliner.model, project.home))


def create(run: Run, types: Sequence[Type]) -> Gliner:
    settings = run.project.settings.gliner
    model = loading.Model.of(weights.named(settings.model, run.project.home), settings.runtime)
    return Gliner(model, settings.threshold, tuple(t.name for t in types) or WITHOUT_A_CATALOG)


@lru_cache(1)
def _spotter(extractor: Gliner) -> Spotter:
    reader, labels = Reader(loading.load(extractor.model)), extractor.labels
    return Spotter(
        partial(reader.cut, room=reader.room(labels)),
        partial(reader.read, labels=labels, threshold=extractor.threshold),
    )
