"""The site's addresses. They hold names and ids, so each means the same after a refresh."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, urlencode

from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.names.filenames import slug

Lines = tuple[int, int]  # the first and the last


def entity_name(page: str) -> str:
    return page.removesuffix(".md")


@lru_cache(1 << 16)
def _entity_path(page: str) -> str:
    return quote(entity_name(page))


@lru_cache(1 << 16)
def document_file(doc_id: str) -> str:
    """A document's name in an export, which any disk can hold."""
    return f"documents/{slug(doc_id[-48:])}-{digest(doc_id)[:10]}"


@dataclass(frozen=True)
class Addresses:
    """The addresses as one page writes them. Those of an export are relative paths of files."""

    root: str = "/"
    is_export: bool = False

    @classmethod
    def from_file(cls, name: str) -> "Addresses":
        return cls("../" * name.count("/"), is_export=True)

    def of(self, name: str, fragment: str = "", **query: object) -> str:
        path = f"{name or 'index'}.html" if self.is_export else name
        given = query and {key: value for key, value in query.items() if value}
        asked = urlencode(given, doseq=True) if given else ""
        return self.root + path + (asked and f"?{asked}") + (fragment and f"#{fragment}")

    def asset(self, name: str) -> str:
        return f"{self.root}static/{name}"

    def entity(self, page: str, fragment: str = "", **query: object) -> str:
        return self.of(_entity_path(page), fragment, **query)

    def document(self, doc_id: str, lines: Lines | None = None) -> str:
        if self.is_export:
            name = document_file(doc_id)
        else:  # a browser would step out of a folder at ".."
            has_dots = not {".", ".."}.isdisjoint(doc_id.split("/"))
            name = f"documents/{quote(doc_id, safe='@' if has_dots else '@/')}"
        if not lines:
            return self.of(name)
        first, last = lines
        return f"{self.of(name)}?lines={first}{f'-{last}' if last > first else ''}#L{first}"
