"""Writes the site as files that work from disk, wherever the folder is moved."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.site import rendering
from corpusmap_pipeline.interfaces.site.addresses import Addresses, document_file, entity_name
from corpusmap_pipeline.interfaces.site.output import Output
from corpusmap_pipeline.interfaces.site.rendering import Frame
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.interfaces.site.views import Views
from corpusmap_pipeline.search import periods

View = Callable[[Views], str]


def export_html(map_dir: str | Path, out: str | Path) -> Path:
    """Write the site of a map into the folder `out`, and return the file to open."""
    found, root = Map(map_dir), Path(out).resolve()
    if root.is_relative_to(found.folder.root):
        raise CorpusMapError(
            f"{root} lies in the map's folder, where it would outlast revoked documents; "
            "export to a folder outside it"
        )
    output, snapshot = Output(root), Snapshot(found)

    def rendered(name: str, view: View) -> bytes:
        return view(Views(snapshot, Frame(Addresses.from_file(name)))).encode(errors="replace")

    views = dict(_redirects(snapshot, output.earlier)) | dict(_views(snapshot))
    output.replace(
        {
            **{f"{name}.html": partial(rendered, name, view) for name, view in views.items()},
            **{f"static/{name}": partial(rendering.static, name) for name in rendering.STATIC},
            "static/names.js": partial(_names, snapshot),
        }
    )
    return root / "index.html"


def _views(snapshot: Snapshot) -> Iterator[tuple[str, View]]:
    index = snapshot.index
    yield "index", Views.home
    yield "search", lambda views: views.frame.render("names", "Search")
    for folder, entities in snapshot.folders.items():
        yield f"entities/{folder}", partial(Views.folder, name=folder)
        for entity in entities:
            if not (file := index.root / index.page[entity]).is_file():
                raise CorpusMapError(f"{file} is missing; run corpusmap build, then export again")
            yield entity_name(index.page[entity]), partial(Views.entity, entity=entity)
    for unit in range(index.units):
        yield document_file(snapshot.doc_id(unit)), partial(Views.document, unit=unit)


def _redirects(snapshot: Snapshot, earlier: Iterable[str]) -> Iterator[tuple[str, View]]:
    """An entity's page in the last export leads on to whatever bears its name now."""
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
    """What an export searches. A page on disk may run a script beside it, but not fetch JSON."""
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
