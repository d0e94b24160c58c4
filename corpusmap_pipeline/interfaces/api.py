"""A built map, for Python programs. Each call sees the latest refresh."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.storage.manifest import MapFolder

if TYPE_CHECKING:
    import polars as pl

    from corpusmap_pipeline.search.results import Entity, Results
    from corpusmap_pipeline.search.store.index import Index

TABLES = (
    "documents",
    "catalog",
    "mentions",
    "registry",
    "links",
    "skipped",
    "occurrences",
    "names",
    "citations",
    "sections",
    "relations",
)


class Text(NamedTuple):
    """A file that an agent can read, line for line as the map holds it."""

    path: str
    doc_ids: list[str]
    text: str


class Map:
    def __init__(self, map_dir: str | Path = "corpus-map") -> None:
        self.folder = MapFolder(Path(map_dir).resolve())
        self.folder.manifest()
        self._opened: tuple[tuple[int, int, int], Index] | None = None

    @property
    def index(self) -> Index:
        """The published index, opened again only after a build has replaced the manifest."""
        from corpusmap_pipeline.search.store.index import Index

        while (stamp := self._stamp()) != (self._opened and self._opened[0]):
            try:
                self._opened = stamp, Index(self.folder)
            except CorpusMapError:
                # A build that revokes a document removes the old files as it publishes.
                if stamp == self._stamp():
                    raise
        assert self._opened
        return self._opened[1]

    def _stamp(self) -> tuple[int, int, int]:
        try:
            stat = self.folder.published.stat()
        except FileNotFoundError:
            return 0, 0, 0
        return stat.st_ino, stat.st_mtime_ns, stat.st_size

    def search(
        self,
        question: str | Sequence[str] = "",
        k: int | None = None,
        *,
        budget: int | None = None,
        strategy: str = "map",
        entity: str | Sequence[str] | None = None,
        by: str | Sequence[str] | None = None,
        where: str | Sequence[str] | Mapping[str, object] | None = None,
        source: str | None = None,
        since: str | None = None,
        until: str | None = None,
        sort: str | None = None,
        fields: str | Sequence[str] | None = None,
        offset: int = 0,
    ) -> Results:
        """The evidence for one or several wordings. `str` of the result is what the CLI prints.

        The arguments are the options of `corpusmap search`. `where` may also map each field to
        its value, or to a list of values of which any will do.
        """
        from corpusmap_pipeline.search import searching
        from corpusmap_pipeline.search.filters import Filters, as_conditions, as_list
        from corpusmap_pipeline.search.request import Request

        conditions = as_conditions(where) if isinstance(where, Mapping) else where
        only = Filters(entity, source, since, until, by, conditions)
        names = [name.strip() for each in as_list(fields) for name in each.split(",")]
        request = Request(
            as_list(question), only, k, offset, budget, sort, [*filter(None, names)], strategy
        )
        return searching.search(self.index, request)

    def doc_ids(
        self, question: str, k: int = 10, *, strategy: str = "map", **only: str | None
    ) -> list[str]:
        """Only the ids of the best `k` documents. Each message of a conversation counts as one."""
        from corpusmap_pipeline.search import filters, searching

        index = self.index
        docs = searching.best_docs(index, question, k, strategy, filters.Filters(**only))
        return [index.doc_id[doc] for doc in docs]

    def show(self, *names: str) -> str:
        """Pages by name, id or path; documents by doc_id or path; `PATH:5-19` for some lines."""
        from corpusmap_pipeline.search import showing

        index = self.index
        return "\n\n".join(showing.show(index, name) for name in names)

    def outline(self, *names: str) -> str:
        """The sections of documents or conversations, each with its lines."""
        from corpusmap_pipeline.search import outlines

        index = self.index
        return "\n\n".join(outlines.outline(index, name) for name in names)

    def entities_of(self, document: str) -> list[Entity]:
        """The entities of a doc_id or a path, each with its role there, the closest first."""
        from corpusmap_pipeline.search import showing

        return showing.entities_of(self.index, document)

    def texts(self) -> Iterator[Text]:
        index = self.index
        for unit in range(index.units):
            doc_ids = [index.doc_id[doc] for doc in index.docs(unit)]
            yield Text(index.path[unit], doc_ids, index.file_text(unit))

    def sql(self, query: str) -> pl.DataFrame:
        import polars as pl

        from corpusmap_pipeline.storage import sql

        with sql.connect(self.folder) as connection:
            result = sql.query(connection, query)
            if len(set(result.columns)) < len(result.columns):
                raise CorpusMapError("two columns of the result have one name; rename one with AS")
            return pl.DataFrame(result)

    def table(self, name: str) -> pl.DataFrame:
        if name not in TABLES:
            raise CorpusMapError(f'unknown table "{name}"; {did_you_mean(name, TABLES)}')
        return self.sql(f"FROM {name}")


def open_map(map_dir: str | Path = "corpus-map") -> Map:
    return Map(map_dir)
