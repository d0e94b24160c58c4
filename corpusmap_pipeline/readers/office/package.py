"""The XML parts of a Word or PowerPoint file, for what their libraries do not read."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, TypeAlias

from lxml import etree

from corpusmap_pipeline.readers.office.properties import Properties

Element: TypeAlias = Any  # lxml has no types


class Relationship(NamedTuple):
    kind: str  # the last part of its type's address, such as "header"
    part: str


def parse(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute's value in any namespace, since Strict and Transitional files differ in it."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


class Package:
    def __init__(self, stream: IO[bytes]) -> None:
        self._archive = zipfile.ZipFile(stream)
        self._names = set(self._archive.namelist())

    def __contains__(self, part: str) -> bool:
        return part in self._names

    def data(self, part: str) -> bytes:
        return self._archive.read(part) if part in self else b""

    def xml(self, part: str) -> Element:
        """A part's root element. An absent part reads as an empty one."""
        return parse(self.data(part) if part in self else b"<absent/>")

    def relationships(self, part: str) -> dict[str, Relationship]:
        folder, name = posixpath.split(part)
        return {
            each.get("Id"): Relationship(
                each.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, each.get("Target", "")))[1:],
            )
            for each in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def related(self, part: str, *kinds: str) -> Iterator[Element]:
        found = self.relationships(part).values()
        return (self.xml(each.part) for each in found if each.kind in kinds)

    def rewritten(self, changed: dict[str, Element]) -> io.BytesIO:
        """A copy with some parts replaced, and without pictures or other binary parts."""
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as archive:
            for name in self._archive.namelist():
                if name in changed:
                    archive.writestr(name, etree.tostring(changed[name]))
                elif name.endswith((".xml", ".rels", "mimetype")):
                    archive.writestr(name, self._archive.read(name))
        return copy

    def properties(self) -> Properties:
        core = self.xml("docProps/core.xml")
        names = ("title", "creator", "modified", "description")
        return Properties(*(core.findtext(f"{{*}}{name}") or "" for name in names))
