"""A record's nested and typed values as flat text."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Any

from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.records.fields import USUAL, first, layout_of, plain
from corpusmap_pipeline.settings import Fields

LONG = 200  # characters, past which a value with spaces in it is prose
_WORDS_IN_A_SENTENCE = 9
_ADDRESS = re.compile(r'\s*((?:"[^"]*"|[^,;<>"\n])*)(?:<([^<>\n]*)>)?')
_BLOCKS = {"paragraph", "heading", "codeBlock", "hardBreak", "tableRow"}


def scalar(value: object) -> str:
    match value:
        case str():
            return value
        case None | bytes():
            return ""
        case bool():
            return str(value).lower()
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
    return str(value)


def is_prose(value: str) -> bool:
    """Whether a value reads as sentences. A list of names or ids does not, however long."""
    if len(value) <= LONG:
        return False
    lines = value.count("\n") + 1
    if value.count(" ") + lines >= lines * _WORDS_IN_A_SENTENCE:
        return True
    # Paragraphs are prose, and so are the long lines of a script that is written without spaces.
    return "\n\n" in value or (not value.isascii() and len(value) > lines * 50)


def address_lines(value: str) -> str:
    """A list of people, one to a line. "Osei, Mira" is one person."""
    if "," not in value and ";" not in value and '"' not in value:
        return value
    people = []
    surname = ""
    matches = [(m[1].strip(), m[2]) for m in _ADDRESS.finditer(value) if m[1].strip() or m[2]]
    # A lone word is a surname before its comma, unless the value is a list of such words.
    has_surnames = len(matches) == 2 or ";" in value or "<" in value
    for name, address in matches:
        name = name.strip('"')
        if surname:
            name, surname = f"{surname}, {name}", ""
        elif not address and name.isalpha() and has_surnames:
            surname = name
            continue
        people.append(f"{name} <{address}>".lstrip() if address else name)
    return "\n".join([*people, surname] if surname else people)


class Flat:
    """Nested fields under names joined with ".", and one list item to a line.

    With `tidy`, the shapes that APIs export are undone: an object stands under its own name,
    and a list of comments becomes lines of talk.
    """

    def __init__(self, raw: Mapping[str, Any], *, tidy: bool) -> None:
        self._tidy = tidy
        self._items: dict[str, list[str]] = {}
        self.prose: set[str] = set()  # the fields that hold comments or rich text
        self.restricted_within = False  # some part has readers of its own
        for name, value in raw.items():
            self._add(name, value, 1)
        self.values = {name: "\n".join(items) for name, items in self._items.items()}

    def _add(self, name: str, value: object, depth: int) -> None:
        if depth > LIMITS.nesting:
            raise RecursionError
        if isinstance(value, dict):
            self._add_object(name, value, depth)
        elif isinstance(value, list | tuple) and value:
            for each in value:
                self._add(name, each, depth + 1)
        else:
            items = self._items.setdefault(name, [])
            if value not in ([], ()) and (text := scalar(value)):
                items.append(text)

    def _add_object(self, name: str, value: dict[Any, Any], depth: int) -> None:
        value = {str(key): each for key, each in value.items()}
        self.restricted_within |= any(plain(key) == "readers" for key in value)
        if self._tidy:
            if _is_rich_text(value):
                self._add(name, _rich_text(value).strip(), depth)
                self.prose.add(name)
                return
            value = {k: v for k, v in value.items() if plain(k) not in USUAL["plumbing"]}
            if not self._add_comment(name, value):
                self._add(name, _take_label(value), depth)
        for key, each in value.items():
            self._add(f"{name}.{key}", each, depth + 1)

    def _add_comment(self, name: str, value: dict[str, Any]) -> bool:
        """Moves the words of a comment or a turn of talk to a line that says whose they are."""
        layout = layout_of(tuple(value), Fields())
        spoken = [each for each in layout.body if each not in ("description", "summary")]
        bodies = [k for k in spoken if isinstance(value[k], str) or _is_rich_text(value[k])]
        if not bodies:
            return False
        about = {
            key: _take_label(dict(each)) if isinstance(each := value[key], dict) else scalar(each)
            for key in (*layout.author, *layout.date)
        }
        who, when = first(about, layout.author), first(about, layout.date)
        lead = f"{who} ({when})" if who and when else who or when
        said = "\n".join(_rich_text(value.pop(key)).strip() for key in bodies).strip()
        if said:
            self._items.setdefault(name, []).append(f"{lead}: {said}" if lead else said)
            self.prose.add(name)
        return True


def _take_label(value: dict[str, Any]) -> str:
    """Removes and returns what an object is called, as "Name <address>" where it has both."""
    spelled = {plain(key): key for key, each in value.items() if each and isinstance(each, str)}
    name, address = (
        next((value.pop(spelled[each]) for each in USUAL[part] if each in spelled), "")
        for part in ("label", "row_address")
    )
    return f"{name} <{address}>" if name and address else name or address


def _is_rich_text(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") == "doc" and "content" in value


def _rich_text(node: object) -> str:
    """The words of a tree in the form that Jira, Confluence and ProseMirror editors store."""
    if isinstance(node, list):
        return "".join(map(_rich_text, node))
    if not isinstance(node, dict):
        return scalar(node)
    attributes = node.get("attrs") or {}
    own = node.get("text") or attributes.get("text") or attributes.get("url")
    end = "\n" if node.get("type") in _BLOCKS else ""
    return scalar(own) + _rich_text(node.get("content")) + end
