"""A corpus with its settings and its map, and ways to look at all that a map holds."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from refreshing import refresh_all

from corpusmap_pipeline import Summary, build, open_map
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, Report, open_run

CHECKOUT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "corpusmap_pipeline"]
NOTES = {
    "notes/kickoff.md": "Yesterday Mira Osei met Tomas Novak about the Larkspur service.",
    "notes/contract.md": "The contract was approved by Mira Osei of Northwind Logistics.",
    "notes/invoice.md": "Please ask Tomas Novak about SUP-12, or write to Northwind Logistics.",
    "notes/launch.md": "We moved the Larkspur service to January, pending SUP-12.",
    "notes/loan.md": "The loan was approved by Priya Raman of Halden Bank.",
    "notes/audit.md": "An audit of Halden Bank was led by Priya Raman.",
}
QUESTIONS = ("what did Mira Osei approve", "Larkspur SUP-12", "Northwind loan", "Priya")
# Entity ids are the one thing in which two maps of the same documents may differ.
TABLES = (
    "SELECT * EXCLUDE (metadata), metadata::TEXT FROM documents",
    "FROM skipped",
    "SELECT * EXCLUDE (entity_id, parents) FROM registry",
    "SELECT * EXCLUDE (entity_id) FROM mentions",
    "SELECT l.* EXCLUDE (entity_id), anchor FROM links l JOIN registry USING (entity_id)",
    "SELECT o.* EXCLUDE entity_id, anchor FROM occurrences o LEFT JOIN registry USING (entity_id)",
    "FROM sections",
    "FROM citations",
    "SELECT doc, char_start, anchor FROM stored.authors JOIN registry USING (entity_id)",
    "SELECT r.* EXCLUDE (entity_id, target_id), e.anchor, t.anchor AS t FROM relations r"
    " LEFT JOIN registry e USING (entity_id) LEFT JOIN registry t ON t.entity_id = target_id",
)


def jsonl(*records: Mapping[str, object]) -> str:
    return "".join(f"{json.dumps(each)}\n" for each in records)


@dataclass
class Site:
    home: Path

    def __post_init__(self) -> None:
        self.corpus, self.map = self.home / "corpus", self.home / "corpus-map"
        self.config = self.home / "corpusmap.toml"
        self.corpus.mkdir(parents=True, exist_ok=True)
        if not self.config.exists():
            self.configure("")

    def configure(self, settings: str) -> None:
        self.config.write_text(f'corpus = "corpus"\n{settings}', encoding="utf-8")

    def write(self, files: Mapping[str, str | bytes]) -> "Site":
        for name, content in files.items():
            (path := self.corpus / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def move(self, old: str, new: str) -> None:
        (self.corpus / new).parent.mkdir(parents=True, exist_ok=True)
        (self.corpus / old).rename(self.corpus / new)

    def build(self, **options: Any) -> Summary:
        map_dir = None if options.get("audience") else self.map
        return build(None, map_dir, self.config, **options)

    def refresh(self, *sources: str, audience: str | None = None, **options: Any) -> Report:
        """The stages in order, without Dagster's second of overhead."""
        project = locate(None, None if audience else self.map, self.config, audience=audience)
        with open_run(project, Options(**options)) as run:
            return refresh_all(run, sources)

    def rebuilt(self) -> Path:
        """A fresh map beside this one, with the same catalog."""
        shutil.rmtree(fresh := self.home / "fresh", ignore_errors=True)
        other = Site(self.home)
        other.map, other.config = fresh, self.home / "fresh.toml"
        types = {"types": open_map(self.map).table("catalog").to_dicts()}
        (self.home / "types.yaml").write_bytes(msgspec.yaml.encode(types))
        other.config.write_bytes(b'catalog = "types.yaml"\n' + self.config.read_bytes())
        other.refresh()
        return fresh

    def doc_ids(self) -> set[str]:
        return set(open_map(self.map).table("documents")["doc_id"])

    def command(self, *arguments: str, **more: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*COMMAND, *arguments], cwd=self.home, capture_output=True, encoding="utf-8", **more
        )


def plain_files(root: Path) -> dict[str, Path]:
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: path for name, path in files.items() if not name.startswith(".corpusmap/")}


def state(root: Path) -> dict[str, object]:
    """All that a reader can learn from a map, its catalog and entity ids apart."""
    opened = open_map(root)
    return {
        **{name: path.read_text(encoding="utf-8") for name, path in plain_files(root).items()},
        **{query: opened.sql(f"{query} ORDER BY ALL").rows() for query in TABLES},
        **{question: opened.search(question) for question in QUESTIONS},
    }


def holding(root: Path, secret: str) -> list[str]:
    """The files with the secret in their name or bytes, in any case, Parquet unpacked."""

    def content(path: Path) -> bytes:
        if path.suffix == ".parquet":
            return pl.read_parquet(path, glob=False).write_json().encode()
        return path.read_bytes() if path.is_file() else b""

    names = {path.relative_to(root).as_posix(): path for path in root.rglob("*")}
    wanted = secret.lower().encode()
    return [n for n, path in names.items() if wanted in (n.encode() + content(path)).lower()]
