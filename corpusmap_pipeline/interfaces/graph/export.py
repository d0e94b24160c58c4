"""Writes the graph's files, and replaces nothing but an earlier export of the same format."""

import io
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces import files
from corpusmap_pipeline.interfaces.graph import graphml, tables
from corpusmap_pipeline.interfaces.site.output import Output, destination
from corpusmap_pipeline.storage.manifest import MapFolder


def export_parquet(map_dir: str | Path, out: str | Path) -> Path:
    """Write a file for each table into the folder `out`, and return that folder."""
    folder, root = _resolved(map_dir, out)
    output = _output(root, ".parquet")
    contents = {}
    for name, frame in tables.read(folder)._asdict().items():
        frame.write_parquet(buffer := io.BytesIO())
        contents[f"{name}.parquet"] = buffer.getvalue()
    output.replace(contents, contents.values())
    return root


def export_graphml(map_dir: str | Path, out: str | Path) -> Path:
    """Write the file `out`, or graph.graphml if that names a folder, and return the file."""
    folder, path = _resolved(map_dir, out)
    if path.suffix.lower() != ".graphml":
        output = _output(path, ".graphml")
        output.replace(["graph.graphml"], [graphml.encode(tables.read(folder))])
        return path / "graph.graphml"
    if path.exists() and not _is_graphml_export(path):
        raise CorpusMapError(f"{path} is not an earlier export; export to a new file")
    files.replace(path, graphml.encode(tables.read(folder)))
    return path


def _resolved(map_dir: str | Path, out: str | Path) -> tuple[MapFolder, Path]:
    folder = MapFolder(Path(map_dir).resolve())
    return folder, destination(folder.root, out)


def _output(root: Path, suffix: str) -> Output:
    output = Output(root)
    if not all(name.endswith(suffix) for name in output.earlier):
        raise CorpusMapError(f"{root} holds an export in another format; use another folder")
    return output


def _is_graphml_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(graphml.OPENING)) == graphml.OPENING
