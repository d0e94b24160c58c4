"""Writes the site as files that work from disk, wherever the folder is moved."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path, PurePosixPath

import msgspec

from corpusmap_pipeline.batching import batched
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.site import rendering
from corpusmap_pipeline.interfaces.site.addresses import Addresses, document_file, entity_name
from corpusmap_pipeline.interfaces.site.output import Output, destination
from corpusmap_pipeline.interfaces.site.rendering import Frame
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.interfaces.site.views import Views
from corpusmap_pipeline.runs.workers import Pool
from corpusmap_pipeline.search import periods
from corpusmap_pipeline.settings import Workers

View = Callable[[Views], str]

WORTH_WORKERS = 2000  # pages; each worker takes a second to start
BATCH_PAGES = 100


def export_html(map_dir: str | Path, out: str | Path) -> Path:
    """Write the site of a map into the folder `out`, and return the file to open."""
    found = Map(map_dir)
    root, published_at = destination(found.folder.root, out), found.folder.manifest().published_at
    output, snapshot = Output(root), Snapshot(found)
    pages = [*(dict(_redirects(snapshot, output.earlier)) | dict(_views(snapshot))).items()]
    static = {name: rendering.static(name) for name in rendering.STATIC}
    static["names.js"] = _names(snapshot)
    names = [*(f"static/{name}" for name in static), *(f"{name}.html" for name, _ in pages)]
    batches = batched(pages, lambda _: 1, BATCH_PAGES)
    with ExitStack() as stack:
        if len(pages) < WORTH_WORKERS:
            rendered: Iterator[list[bytes]] = map(partial(_render, snapshot), batches)
        else:
            work = partial(_render_in_worker, found.folder.root, published_at)
            rendered = Pool(Workers(), stack).map(work, batches)
        output.replace(names, chain(static.values(), chain.from_iterable(rendered)))
    return root / "index.html"


def _render(snapshot: Snapshot, pages: list[tuple[str, View]]) -> list[bytes]:
    return [
        view(Views(snapshot, Frame(Addresses.from_file(name)))).encode(errors="replace")
        for name, view in pages
    ]


def _render_in_worker(
    root: Path, published_at: float, pages: list[tuple[str, View]]
) -> list[bytes]:
    return _render(_reopened(root, published_at), pages)


@lru_cache(1)
def _reopened(root: Path, published_at: float) -> Snapshot:
    """Opens the map in a worker, in the state whose rows the pages refer to."""
    snapshot = Snapshot(Map(root))
    if snapshot.map.folder.manifest().published_at != published_at:
        raise CorpusMapError(f"{root} was refreshed as the export began; export again")
    return snapshot


def _views(snapshot: Snapshot) -> Iterator[tuple[str, View]]:
    index = snapshot.index
    yield "index", Views.home
    yield "search", Views.name_search
    for folder, entities in snapshot.folders.items():
        yield f"entities/{folder}", partial(Views.folder, name=folder)
        for entity in entities:
            if not (file := index.root / index.page[entity]).is_file():
                raise CorpusMapError(f"{file} is missing; run corpusmap build, then export again")
            yield entity_name(index.page[entity]), partial(Views.entity, entity=entity)
    for unit in range(index.units):
        yield document_file(snapshot.doc_id(unit)), partial(Views.document, unit=unit)


def _redirects(snapshot: Snapshot, earlier: Iterable[str]) -> Iterator[tuple[str, View]]:
    """A redirect for each entity's page in the last export, to the page that has its name now."""
    for file in map(PurePosixPath, earlier):
        is_page = len(file.parts) == 3 and file.parts[0] == "entities" and ".." not in file.parts
        if is_page and (successors := snapshot.successors(file.stem)):
            yield str(file.with_suffix("")), partial(_moved, successors=successors)


def _moved(views: Views, successors: list[int]) -> str:
    if len(successors) > 1:
        return views.choice(successors)
    successor = views.snapshot.listed(successors[0])
    return views.frame.render("moved", successor.label, entity=successor)


def _names(snapshot: Snapshot) -> bytes:
    """The names and titles that an export searches, as a script: a local page cannot fetch JSON."""
    index, at = snapshot.index, Addresses.from_file("search")
    paged = [entity for entities in snapshot.folders.values() for entity in entities]
    rows = [
        (at.entity(each.page), each.label, each.type, index.aliases(entity))
        for entity, each in sorted(
            ((entity, snapshot.listed(entity)) for entity in paged), key=lambda e: -e[1].documents
        )
    ]
    for unit in (-index.last_day.astype(int)).argsort(kind="stable").tolist():
        day = periods.as_text(int(index.first_day[unit]))
        rows.append((at.document(snapshot.doc_id(unit)), snapshot.title(unit), day, []))
    return b"const NAMES = %b;\n" % msgspec.json.encode(rows)
