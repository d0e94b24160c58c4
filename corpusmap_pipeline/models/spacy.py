"""Names by any spaCy pipeline, with its labels mapped to the catalog's types."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import metadata
from importlib.util import find_spec
from typing import Any

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.extraction.spans import Placement, Span, Type
from corpusmap_pipeline.models import weights, windows
from corpusmap_pipeline.models.spotting import Hit, Spotter
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Run

WINDOW_CHARS = 10_000
BATCH_WINDOWS = 16
# OntoNotes' and WikiNER's labels. One that is not here stands for the type of its own name.
LABELS = {
    **dict.fromkeys(("PERSON", "PER"), "person"),
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **{"ORG": "organisation", "WORK_OF_ART": "work", "LAW": "standard"},
    **dict.fromkeys(("CARDINAL", "DATE", "MONEY", "NORP", "ORDINAL", "PERCENT"), ""),
    **dict.fromkeys(("LANGUAGE", "QUANTITY", "TIME"), ""),
}
GRAMMAR = {"attribute_ruler", "lemmatizer", "morphologizer", "parser", "senter", "tagger"}
GRAMMAR |= {"textcat", "textcat_multilabel", "trainable_lemmatizer"}
RULERS = {"entity_ruler", "span_ruler"}


@dataclass(frozen=True)
class Spacy:
    model: str
    fingerprint: str
    labels: tuple[tuple[str, str], ...]
    types: tuple[str, ...]
    is_model = True
    placement = Placement.WORKERS

    @property
    def version(self) -> object:
        code = of_code("models"), metadata.version("spacy")
        return code, self.fingerprint, self.labels, self.types

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        return _spotter(self).find(texts)


def check(project: Project) -> None:
    _fingerprint(weights.named(project.settings.spacy.model, project.home))


def create(run: Run, types: Sequence[Type]) -> Spacy:
    settings = run.project.settings.spacy
    model, labels = weights.named(settings.model, run.project.home), LABELS | settings.labels
    return Spacy(model, _fingerprint(model), tuple(labels.items()), tuple(t.name for t in types))


def load(model: str) -> Any:
    """The pipeline, with only what finding names needs."""
    import spacy

    try:
        nlp = spacy.load(
            model if model.isidentifier() else weights.folder(model, "config.cfg", "spacy")
        )
    except (OSError, ValueError, ImportError) as error:
        raise CorpusMapError(f"spaCy cannot load {model}: {str(error).splitlines()[0]}") from None
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if {*factories.values()} <= GRAMMAR | {"sentencizer", "tok2vec", "transformer"}:
        raise CorpusMapError(f'{model} finds no names; choose a pipeline with an "ner" component')
    # A ruler's patterns may ask for any attribute of a word.
    unused = (
        set()
        if RULERS & {*factories.values()}
        else {n for n in factories if factories[n] in GRAMMAR}
    )
    for name, component in nlp.pipeline:
        listeners = getattr(component, "listening_components", None)
        if name in unused or (listeners is not None and unused.issuperset(listeners)):
            nlp.disable_pipe(name)
    nlp.max_length = 1 << 31  # windows bound the words; blanked text may lie between them
    return nlp


def _fingerprint(model: str) -> str:
    if not model.isidentifier():
        return weights.fingerprint(weights.folder(model, "config.cfg", "spacy"))
    if not find_spec(model):
        raise CorpusMapError(
            f'spaCy pipeline "{model}" is not installed; run python -m spacy download {model}'
        )
    return f"{model} {metadata.version(model)}"


@lru_cache(1)
def _spotter(extractor: Spacy) -> Spotter:
    nlp, labels = load(extractor.model), dict(extractor.labels)
    types = {_folded(name): name for name in extractor.types}

    def read(texts: list[str]) -> Iterator[list[Hit]]:
        for doc in nlp.pipe(texts, batch_size=BATCH_WINDOWS):
            kinds = ((each, labels.get(each.label_, each.label_)) for each in doc.ents)
            yield [(e.start_char, e.end_char, types.get(_folded(k), "")) for e, k in kinds if k]

    return Spotter(lambda text: (text, windows.by_characters(text, WINDOW_CHARS)), read)


def _folded(kind: str) -> str:
    return kind.lower().replace("_", " ").replace("organization", "organisation")
