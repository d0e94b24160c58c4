"""A small corpus with its settings and map, and what every extractor must do with one."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from corpusmap_pipeline import Summary, build, open_map
from corpusmap_pipeline.extraction.spans import Failure, Metered, Span, Type
from corpusmap_pipeline.models import extractors
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, Run, open_run

TYPES = [Type(name, f"A {name}.") for name in ("person", "organisation", "place")]
DOCUMENTS = {
    "kickoff.md": "Yesterday Mira Osei met Tomas Novak in Lisbon. They agreed on a date.",
    "contract.md": "The report was approved by Mira Osei. We ship to Northwind Logistics.",
    "invoice.md": "Please ask Tomas Novak about the invoice, or write to Northwind Logistics.",
    "loan.md": "The loan was approved by Priya Raman of Halden Bank.",
}
HASHES = "\n".join(hashlib.sha256(str(n).encode()).hexdigest() for n in range(120))
ENDING = "Please ask Mira Osei about the invoice, or write to Northwind Logistics"
LONG = f"Résumé 🙂 of the\u200b build\n{HASHES}\n{'QUJD' * 2000}\n{HASHES[:640]}\n{ENDING}"


@dataclass
class Site:
    home: Path

    def __post_init__(self) -> None:
        self.corpus, self.map = self.home / "corpus", self.home / "map"
        self.config = self.home / "corpusmap.toml"
        self.corpus.mkdir()
        self.config.touch()
        self.write(DOCUMENTS)
        kinds = [{"name": each.name} for each in TYPES]
        (self.home / "types.yaml").write_text(json.dumps({"types": kinds}))

    def write(self, documents: dict[str, str]) -> None:
        for name, text in documents.items():
            (self.corpus / name).parent.mkdir(exist_ok=True)
            (self.corpus / name).write_text(text, encoding="utf-8")

    def configure(self, settings: str, pinned: bool = True) -> None:
        self.config.write_text('catalog = "types.yaml"\n' * pinned + settings)

    def name_llm(self, url: str, more: str = "", pinned: bool = True) -> None:
        self.configure(f'[llm]\nurl = "{url}"\nmodel = "small"\n{more}', pinned)

    def build(self, extractor: str | None = None, map_dir: Path | None = None) -> Summary:
        return build(self.corpus, map_dir or self.map, self.config, extractor=extractor)

    @contextmanager
    def run(self, extractor: str | None = None) -> Iterator[Run]:
        project = locate(self.corpus, self.map, self.config, extractor=extractor)
        with open_run(project, Options()) as run:
            yield run

    def find(self, name: str, *texts: str) -> list[list[Span]]:
        with self.run() as run:
            extractor = extractors.create(name, run, TYPES)
            if isinstance(extractor, Metered):
                extractor = extractor.reading(range(len(texts)))
            found = [each for each in extractor.find(texts) if not isinstance(each, Failure)]
        for text, spans in zip(texts, found, strict=True):
            assert all(text[span.start : span.end] == span.surface for span in spans)
        return found

    def typed(self) -> dict[str, str | None]:
        return dict(open_map(self.map).sql("SELECT name, type FROM registry").rows())

    def on_disk(self, text: str) -> list[Path]:
        files = (path for path in self.map.rglob("*") if path.is_file())
        return [path for path in files if text.encode() in path.read_bytes()]

    def check_the_end_of_a_long_document(self, name: str) -> None:
        (spans,) = self.find(name, LONG)
        assert {(span.start, span.surface, span.label) for span in spans} >= {
            (LONG.index("Mira Osei"), "Mira Osei", "person"),
            (LONG.index("Northwind"), "Northwind Logistics", "organisation"),
        }

    def refreshed_and_rebuilt(self, name: str) -> tuple[object, object]:
        """After an addition, an edit, a rename and a deletion, with the same cached replies."""
        self.build(name)
        (self.corpus / "loan.md").unlink()
        (self.corpus / "invoice.md").rename(self.corpus / "bill.md")
        self.write({"copy.md": DOCUMENTS["kickoff.md"], "contract.md": f"{ENDING}."})
        self.build(name)
        fresh = self.home / "new"
        (fresh / ".corpusmap").mkdir(parents=True)
        for replies in self.map.glob(".corpusmap/replies.*"):
            shutil.copy(replies, fresh / ".corpusmap")
        self.build(name, fresh)
        return _state(self.map), _state(fresh)


def _state(root: Path) -> object:
    pages = {path.relative_to(root): path.read_text() for path in root.glob("entities/*/*")}
    assert Path("entities/person/mira-osei.md") in pages
    names = "SELECT doc_id, field, char_start, surface FROM occurrences ORDER BY ALL"
    return pages, open_map(root).sql(names).rows(), str(open_map(root).search("Mira Osei"))
