"""Which reader takes which file, and the guard that turns a reader's failure into a Skip."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.documents.readers import words
from corpusmap_pipeline.documents.readers.content import Content, Unreadable, too_large
from corpusmap_pipeline.documents.readers.limits import LIMITS
from corpusmap_pipeline.documents.record import Record, Skip
from corpusmap_pipeline.errors import CorpusMapError

Reader = Callable[[Content], Iterator[Record | Skip]]


class Format(NamedTuple):
    module: str  # in this package, with a function `read(content)`
    label: str
    suffixes: str
    plain: bool = False  # parsing it can neither hang nor crash the process
    streamed: bool = False  # it is never held in memory whole


FORMATS = (
    Format("text", "text", " ".join(words.load("text_suffixes")), plain=True),
    Format("jsonl", "JSON Lines", "jsonl ndjson", plain=True, streamed=True),
)
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def format_of(name: str) -> Format | None:
    return _BY_SUFFIX.get(suffix_of(name))


def is_plain(name: str) -> bool:
    """Whether the file is read by pure text parsing, which needs no process of its own."""
    found = format_of(name)
    return found is not None and found.plain


def read_content(content: Content) -> Iterator[Record | Skip]:
    found = format_of(content.name)
    if found is None:
        return iter([Skip("unsupported file type")])
    return guarded(found.label, _read(found, content))


def guarded(label: str, items: Iterator[Record | Skip]) -> Iterator[Record | Skip]:
    """The items as valid Unicode, and then a Skip if their reader fails."""
    try:
        for item in items:
            yield _encodable(item)
    except Unreadable as error:
        yield Skip(str(error))
    except CorpusMapError as error:
        yield Skip(str(error), passing=True)
    except MemoryError:
        yield Skip("needs more memory than workers.memory_gb allows", passing=True)
    except RecursionError:
        yield Skip(f"nested too deeply: the limit is {LIMITS.nesting} levels")
    except Exception as error:
        # Libraries raise errors of every kind for a bad file, and their messages quote it.
        if isinstance(error, OSError) and error.errno:
            yield Skip(f"cannot be read: {error.strerror}", passing=True)
        else:
            yield Skip(f"damaged, truncated or not {label} ({type(error).__name__})")


def _read(found: Format, content: Content) -> Iterator[Record | Skip]:
    if content.depth > LIMITS.containers:
        raise Unreadable(f"nested too deeply: the limit is {LIMITS.containers} archives or mails")
    if content.file:
        size = content.file.path.stat().st_size
        limit = LIMITS.streamed_bytes if found.streamed else LIMITS.file_bytes
        if size > limit:
            raise too_large(limit)
        if size == 0:
            raise Unreadable("empty file")
    yield from _reader(found.module)(content)


@cache
def _reader(module: str) -> Reader:
    reader: Reader = import_module(f"{__package__}.{module}").read
    return reader


_pack = msgspec.msgpack.Encoder().encode
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")


def _encodable(item: Record | Skip) -> Record | Skip:
    """File names, mail headers and JSON escapes can all carry half of a surrogate pair."""
    try:
        _pack(item)
    except UnicodeEncodeError:
        for name in item.__struct_fields__:
            setattr(item, name, _repaired(getattr(item, name)))
    return item


def _repaired(value: object) -> object:
    match value:
        case str():
            return value.translate(_SURROGATES)
        case list():
            return [_repaired(each) for each in value]
        case dict():
            return {_repaired(key): _repaired(each) for key, each in value.items()}
    return value
