"""Lets a model word a page's overview and facts. Each keeps the quotation that it rests on."""

from collections.abc import Mapping

from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.stages.entity_pages import facts
from corpusmap_pipeline.stages.entity_pages.facts import Chosen, Fact
from corpusmap_pipeline.stages.entity_pages.headers import Header


def written(
    run: Run, headers: Mapping[int, Header], found: Mapping[int, list[Fact]]
) -> dict[int, Chosen | None]:
    """By entity that has anything to quote. None is a page that failed tonight."""
    offered = {entity: best for entity in sorted(found) if (best := facts.ranked(found[entity]))}
    briefs = [
        advisers.Brief(
            headers[entity].name, headers[entity].type or "", [(f.doc, f.text) for f in best]
        )
        for entity, best in offered.items()
    ]
    pages = advisers.summarise(run, briefs)
    return {
        entity: page and _cited(page, best)
        for (entity, best), page in zip(offered.items(), pages, strict=True)
    }


def _cited(page: advisers.Written, offered: list[Fact]) -> Chosen:
    def fact(statement: advisers.Statement) -> Fact:
        return offered[statement.passage]._replace(said=statement.text)

    return page.overview and fact(page.overview), [*map(fact, page.facts)]
