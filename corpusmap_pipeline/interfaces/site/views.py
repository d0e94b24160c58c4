"""The pages for reading. The server shows long lists a part at a time, and an export whole."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.site import briefing, questions, relations
from corpusmap_pipeline.interfaces.site.addresses import Lines
from corpusmap_pipeline.interfaces.site.reading import Reading
from corpusmap_pipeline.interfaces.site.rendering import Frame
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.interfaces.site.timeline import Timeline
from corpusmap_pipeline.search import periods

ENTITIES_ON_A_PAGE, DOCUMENTS_ON_A_PAGE = 200, 50
MOST_ENTITIES = 60  # beside a document


class Part(NamedTuple):
    """The part of a list that a page shows."""

    offset: int
    size: int
    total: int

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.size)


@dataclass(frozen=True)
class Views:
    snapshot: Snapshot
    frame: Frame

    def _part(self, offset: int, size: int, total: int) -> Part:
        return Part(0, total, total) if self.frame.at.is_export else Part(offset, size, total)

    def home(self) -> str:
        snapshot = self.snapshot
        return self.frame.render(
            "home",
            "Corpus map",
            briefing=briefing.render(snapshot, self.frame.at, "index.md"),
            folders={name: len(entities) for name, entities in snapshot.folders.items()},
        )

    def folder(self, name: str, offset: int = 0) -> str:
        entities = self.snapshot.folders[name]
        part = self._part(offset, ENTITIES_ON_A_PAGE, len(entities))
        listed = [*map(self.snapshot.listed, entities[part.rows])]
        return self.frame.render(
            "folder", listed[0].type if listed else name, name=name, entities=listed, part=part
        )

    def choice(self, entities: list[int]) -> str:
        listed = [*map(self.snapshot.listed, entities[:ENTITIES_ON_A_PAGE])]
        part = Part(0, len(listed), len(listed))
        return self.frame.render(
            "folder", "Several entities have this name", entities=listed, part=part
        )

    def entity(self, entity: int, month: str = "", offset: int = 0, **curation: object) -> str:
        """`curation` holds the values for a curator's forms."""
        snapshot, index, listed = self.snapshot, self.snapshot.index, self.snapshot.listed(entity)
        timeline, stated = Timeline(snapshot, entity), snapshot.relations.get(listed.page, [])
        rows = timeline.rows(month)
        part = self._part(offset, DOCUMENTS_ON_A_PAGE, len(rows))
        neighbours = relations.neighbours(index, entity, stated, snapshot.has_page)
        return self.frame.render(
            "entity",
            listed.label,
            entity=listed,
            is_author=entity in snapshot.authors,
            briefing=briefing.render(snapshot, self.frame.at, listed.page),
            neighbours=[(r, snapshot.listed(index.entity_by_page[r.page][0])) for r in neighbours],
            years=timeline.years(),
            month=month,
            entries=list(timeline.entries(rows[part.rows])),
            part=part,
            **curation,
        )

    def document(self, unit: int, cited: Lines | None = None) -> str:
        snapshot, index, at = self.snapshot, self.snapshot.index, self.frame.at
        reading = Reading(snapshot, unit)
        parts = [range(1, len(reading.texts) + 1)] if at.is_export else reading.parts()
        shown = next((each for each in parts if cited and cited[0] in each), parts[0])
        _, entities, roles, _ = index.links(np.array([unit]))
        entities = entities[np.lexsort((-index.entity_units.sizes(entities), roles))]
        days = index.first_day[unit], index.last_day[unit]
        return self.frame.render(
            "document",
            snapshot.title(unit),
            doc_id=snapshot.doc_id(unit),
            path=index.path[unit],
            dates=[*dict.fromkeys(periods.as_text(int(day)) for day in days if day)],
            is_conversation=bool(index.is_conversation[unit]),
            outline=reading.outline,
            entities=[*map(snapshot.listed, entities[snapshot.has_page[entities]][:MOST_ENTITIES])],
            lines=reading.html(at, shown, range(cited[0], cited[1] + 1) if cited else ()),
            parts=parts,
            shown=shown,
        )

    def name_search(self) -> str:
        """An export's search page, which a script fills."""
        return self.frame.render("names", "Search")

    def search(self, question: questions.Question, offset: int = 0) -> str:
        index, results, problem = self.snapshot.index, None, ""
        try:
            results = question.ask(self.snapshot.map, offset) if question.given else None
        except CorpusMapError as error:
            problem = str(error)
        size = len(results.hits) if results and results.is_list else question.page_size
        return self.frame.render(
            "search",
            question.q or "Search",
            question=question,
            sources=[index.sources[row] for row in range(len(index.sources))],
            fields=[each for each in index.summary.fields if each.is_category and each.values],
            results=results,
            problem=problem,
            marked=questions.marker(index, question.q[: questions.LONGEST]),
            part=Part(offset, size or question.page_size, results.total if results else 0),
        )
