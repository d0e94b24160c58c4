"""Lets a model word a page's overview and facts. Each keeps the quotation that it rests on."""

from collections.abc import Mapping

from msgspec.structs import replace

from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages.facts import Chosen, Fact
from corpusmap_pipeline.stages.entity_pages.outline import Outline


def written(run: Run, outlines: Mapping[int, Outline]) -> dict[int, Chosen | None]:
    """By entity that has anything to quote. None is a page that failed tonight."""
    offered = {entity: outline.offered for entity, outline in outlines.items() if outline.offered}
    briefs = []
    for entity, best in offered.items():
        header = outlines[entity].header
        briefs.append(
            advisers.Brief(header.name, header.type or "", [(f.doc, f.text) for f in best])
        )
    pages = advisers.summarise(run, briefs)
    return {
        entity: page and _cited(page, best)
        for (entity, best), page in zip(offered.items(), pages, strict=True)
    }


def _cited(page: advisers.Written, offered: list[Fact]) -> Chosen:
    def fact(statement: advisers.Statement) -> Fact:
        return replace(offered[statement.passage], said=statement.text)

    return Chosen(page.overview and fact(page.overview), [*map(fact, page.facts)])
