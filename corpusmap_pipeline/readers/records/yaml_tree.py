"""YAML as plain strings, lists and dicts.

Reading the parser's events keeps "1.10" and "no" as written, expands no alias, and cannot
overflow the stack.
"""

from typing import Any

import yaml

from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.records.values import is_prose
from corpusmap_pipeline.readers.text.markup import Span

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_TYPED_SPACES = str.maketrans("\t\xa0", "  ")  # people type these where YAML wants a space


class Mapping(dict[str, Any]):
    start = 0  # where it begins in the text, with its key if it has one


def parse(text: str, prose: list[Span] | None = None) -> list[Any] | None:
    """The text's documents, or None if it is not YAML.

    If `prose` is given, values that are prose are left out and their spans are added to it.
    """
    documents = _parse(text, prose)
    if documents is None and (spaced := text.translate(_TYPED_SPACES)) != text:
        return _parse(spaced, prose)
    return documents


def _parse(text: str, prose: list[Span] | None) -> list[Any] | None:
    if prose:
        prose.clear()
    stack: list[list[Any]] = [[]]
    opened: list[tuple[bool, int]] = [(False, 0)]  # whether each is a mapping, and its start
    previous = 0
    try:
        for event in yaml.parse(text, _LOADER):
            marks: Any = (event.start_mark, event.end_mark)
            if isinstance(event, yaml.ScalarEvent):
                value = None if not event.style and event.value in _NULLS else event.value
                if prose is not None and value and (is_prose(value) or "\n" in value.strip()):
                    prose.append((marks[0].index, marks[1].index))
                    value = None
                stack[-1].append(value)
            elif isinstance(event, yaml.AliasEvent):
                stack[-1].append(None)
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
                start = previous if opened[-1][0] else marks[0].index
                opened.append((isinstance(event, yaml.MappingStartEvent), start))
                if len(stack) > LIMITS.nesting:
                    return None
            elif isinstance(event, yaml.CollectionEndEvent):
                items = stack.pop()
                is_mapping, start = opened.pop()
                stack[-1].append(_mapping(items, start) if is_mapping else items)
            previous = marks[0].index
    except (yaml.YAMLError, UnicodeError):
        return None
    return stack[0]


def _mapping(items: list[Any], start: int) -> Mapping:
    """Pairs keys with values. A key that is given twice keeps both its values."""
    found: dict[str, list[Any]] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        found.setdefault(str(key), []).append(value)
    mapping = Mapping({key: each[0] if len(each) == 1 else each for key, each in found.items()})
    mapping.start = start
    return mapping
