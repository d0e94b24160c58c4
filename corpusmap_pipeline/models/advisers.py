"""Where the catalog, resolution and pages can ask a model. A backend is imported on use."""

from typing import Literal, NamedTuple

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.models import extractors
from corpusmap_pipeline.resolution.catalog.types import EntityType
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.storage.tables import CONTENTS

Stage = Literal["catalog", "resolution", "pages"]
ADD = -1  # the name means none of the candidates


class AmbiguousMention(NamedTuple):
    doc: int
    name: str
    passage: str
    candidates: list[str]  # a short description of each


class Brief(NamedTuple):
    name: str
    type: str
    passages: list[tuple[int, str]]  # the `doc` and exact text of each, the best first


class Statement(NamedTuple):
    text: str
    passage: int  # an index into the brief's passages
    quotation: str  # stands exactly in that passage


class Written(NamedTuple):
    overview: Statement | None
    facts: list[Statement]


def check(project: Project) -> None:
    """Raise if an extra, model or endpoint that the settings need is lacking. Call it first."""
    names = {project.extractor(source) for source in project.sources}
    for name in sorted(names | ({"llm"} if project.settings.llm.stages else set())):
        extractors.check(name, project)


def version(run: Run, stage: Stage) -> object | None:
    """Plain values that the stage's results depend on, or None if no model serves it."""
    project, llm = run.project, run.project.settings.llm
    if stage in llm.stages:
        if stage == "catalog":  # it stays frozen through an upgrade, as new types redo all mentions
            return llm.model
        return llm.model, llm.options, llm.window_chars, of_code("models.llm", "templates.prompts")
    has_gliner = any(project.extractor(source) == "gliner" for source in project.sources)
    if stage == "resolution" and has_gliner and project.settings.gliner.resolve:
        return extractors.create("gliner", run, []).version, of_code("extraction", "models.gliner")
    return None


def catalog(
    run: Run, samples: list[list[str]], induced: list[EntityType]
) -> list[EntityType] | None:
    """Has the LLM induce a catalog from samples of documents' openings. None means it failed."""
    from corpusmap_pipeline.models.llm import catalog

    return catalog.induce(run, samples, induced)


def choose(run: Run, mentions: list[AmbiguousMention]) -> list[int | None]:
    """For each mention: the index of the candidate meant, ADD, or None to leave it unresolved."""
    if "resolution" in run.project.settings.llm.stages:
        from corpusmap_pipeline.models.llm import resolution

        return resolution.choose(run, mentions)
    from corpusmap_pipeline.models.gliner import choosing

    return choosing.choose(run, mentions)


def summarise(run: Run, pages: list[Brief]) -> list[Written | None]:
    """Has the LLM write each page's overview and facts. None means that it failed for a page."""
    from corpusmap_pipeline.models.llm import pages as writer

    return writer.summarise(run, pages)


def incomplete(run: Run) -> bool:
    """Whether any request of this run failed, or was held back by the budget."""
    return run.ledger.incomplete


def report(run: Run) -> Report:
    return {f"model {name}": count for name, count in run.ledger.use.items()}


def prune(run: Run) -> None:
    """Drop the replies that drew on a lost document. Call it whether or not a model is in use."""
    replies = run.ledger.replies
    if replies.path.exists():
        present = set(run.staging.scan(CONTENTS).select("doc").collect().to_series())
        # A type or name from a revoked document may stand in a reply about any other.
        replies.prune(present, only_used=bool(run.staging.notes.revoked))
