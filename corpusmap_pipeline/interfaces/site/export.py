"""Puts the site together: one HTML file, its scripts, and the data that they load on demand."""

import os
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import msgspec
from jinja2 import Template

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.site import entities, review
from corpusmap_pipeline.interfaces.site.output import Output
from corpusmap_pipeline.storage import sql
from corpusmap_pipeline.storage.manifest import MapFolder

ASSETS = files("corpusmap_pipeline.templates.site")
ENTITIES_IN_A_FILE = 200
DOCUMENTS_IN_A_FILE = 2000


def export_html(map_dir: str | Path, out: str | Path) -> Path:
    """Write the site of a map into the folder `out`, and return the file to open."""
    folder, root = MapFolder(Path(map_dir).resolve()), Path(out).resolve()
    if root.is_relative_to(folder.root):
        raise CorpusMapError(
            f"{root} lies in the map's folder, where it would outlast revoked documents; "
            "export to a folder outside it"
        )
    output = Output(root)
    built = datetime.fromtimestamp(folder.manifest().published_at)
    with sql.connect(folder) as connection:
        listing = entities.listing(connection, folder.root)
        doubts = review.sections(connection)

    data = {
        "index": {
            "map": _address(folder.root, root),
            "entities": listing.entities,
            "days": listing.days,
            "perFile": {"pages": ENTITIES_IN_A_FILE, "documents": DOCUMENTS_IN_A_FILE},
        },
        "review": doubts,
        **_split("pages", listing.pages, ENTITIES_IN_A_FILE),
        **_split("documents", listing.documents, DOCUMENTS_IN_A_FILE),
    }
    shell = Template((ASSETS / "index.html.jinja").read_text(encoding="utf-8"), autoescape=True)
    output.replace(
        {
            **{f"data/{name}.js": _script(name, value) for name, value in data.items()},
            **{
                f"app/{asset.name}": asset.read_bytes()
                for asset in ASSETS.iterdir()
                if asset.name.endswith((".js", ".css"))
            },
            "index.html": shell.render(name=folder.root.name, built=built).encode(errors="replace"),
        }
    )
    return root / "index.html"


def _split(name: str, rows: list[entities.Row], size: int) -> dict[str, list[entities.Row]]:
    return {f"{name}-{at // size}": rows[at : at + size] for at in range(0, len(rows), size)}


def _script(name: str, value: object) -> bytes:
    """A page opened from disk may run a script that lies beside it, but may not fetch JSON."""
    return b"receive(%b,%b);\n" % (msgspec.json.encode(name), msgspec.json.encode(value))


def _address(target: Path, start: Path) -> str:
    """A relative address survives moving both folders; there is none between Windows drives."""
    if target.anchor != start.anchor:
        return f"{target.as_uri()}/"
    return f"{quote(os.fsencode(Path(os.path.relpath(target, start)).as_posix()))}/"
