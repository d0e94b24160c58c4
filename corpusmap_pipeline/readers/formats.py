"""Which reader takes which file, and the guard that turns a reader's failure into a Skip."""

import errno
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

import msgspec
from msgspec.structs import replace

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.readers import access, archives, mail, office, records, text
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.chat import google_takeout, slack_access
from corpusmap_pipeline.readers.content import TOO_DEEP, Content, Damaged, Unreadable, too_large
from corpusmap_pipeline.readers.format import Format
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.recognition import HEAD_BYTES, sniff
from corpusmap_pipeline.readers.record import Record, Skip, SourceFile

Reader = Callable[[Content], Iterator[Record | Skip]]


FORMATS = (*text.FORMATS, *records.FORMATS, *office.FORMATS, *mail.FORMATS, *archives.FORMATS)
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}

_SYNONYMS = {"mail": "eml", "email": "eml", "maildir": "eml", "mailbox": "mbox", "outlook": "msg"}
_SYNONYMS |= {"plain": "txt", "word": "docx", "excel": "xlsx", "powerpoint": "pptx"}
_MAILDIR = re.compile(r"(?:^|/)(?:cur|new|tmp)/\d{9,}\.[^/]*$")


def suffix_of(name: str) -> str:
    stem, dot, suffix = name.rpartition("/")[2].rpartition(".")
    if suffix.isdigit() and stem.endswith(".log"):  # a rotated log
        return "log"
    return suffix.lower() if dot else ""


def format_of(name: str) -> Format | None:
    """The format that the name alone gives. A maildir's names end in a host's, not a suffix."""
    return None if _MAILDIR.search(name) else _BY_SUFFIX.get(suffix_of(name))


def suffix_for(setting: str) -> str:
    """The suffix that a source's `format` setting stands for."""
    name = setting.strip().lower().lstrip("*.")
    suffix = _SYNONYMS.get(name, name)
    if suffix not in _BY_SUFFIX:
        usual = ", ".join(sorted({"txt", "md", *(each.suffixes.split()[0] for each in FORMATS)}))
        raise CorpusMapError(
            f'the format "{setting}" in the settings is unknown; use one of {usual}'
        )
    return suffix


def recognise(content: Content) -> tuple[Format, Content]:
    """The format by the source's setting, else by the first bytes, else by the name.

    Readers tell dialects apart by suffix, so the content comes back under a name that fits.
    """
    named = format_of(content.name)
    given = suffix_of(content.name) if named else ""
    suffix = suffix_for(content.format) if content.format else ""
    if suffix and _BY_SUFFIX[suffix] in archives.FORMATS:
        content = replace(content, format=None)  # it says nothing of the members
    elif not suffix or named in archives.FORMATS:
        suffix = sniff(content.head(HEAD_BYTES), given) or given
    if suffix == "mbox" and given == "eml" and not content.format:
        suffix = given  # one message may keep the line that opened it in its mailbox
    if not suffix and suffix_of(content.name):
        raise Unreadable("unsupported file type")
    if suffix != given:
        stem = content.name.rpartition(".")[0] if named else content.name
        content = replace(content, name=f"{stem}.{suffix}")
    return _BY_SUFFIX[suffix or "txt"], content


def is_plain(name: str) -> bool:
    """Whether the file is read by pure text parsing, which needs no process of its own."""
    found = format_of(name)
    return found is not None and found.plain


def needs_own_process(file: SourceFile) -> bool:
    """Whether the file's reader could hang or crash. Its content decides, not its name."""
    try:
        return not recognise(Content.of(file))[0].plain
    except (OSError, Unreadable, CorpusMapError):
        return False  # reading it only reports the cause


def read_content(content: Content) -> Iterator[Record | Skip]:
    """Everything in the content, under the restriction of the chat that it belongs to."""
    found = format_of(content.name)
    items = guarded(found.label if found else "a mail", _read(content))
    if (readers := chat_restriction(content)) is None:
        return items
    return (replace(each, readers=access.intersection(each.readers, readers)) for each in items)


def chat_restriction(content: Content) -> Readers:
    """Who may read a file that lies in a chat export."""
    return access.intersection(
        slack_access.restriction(content), google_takeout.restriction(content)
    )


def read_inner(content: Content, key: str) -> Iterator[Record | Skip]:
    """The items of an attachment or an archive's member, with keys that say where they lie."""
    for item in read_content(content):
        if not (isinstance(item, Record) and item.kind == "row"):
            item.key = f"{key}#{item.key}" if item.key else key
        item.member = f"{content.name}/{item.member}" if item.member else content.name
        yield item


def guarded(label: str, items: Iterator[Record | Skip]) -> Iterator[Record | Skip]:
    """Passes a reader's items on as valid Unicode, and turns its failure into a Skip."""
    try:
        for item in items:
            yield _encodable(item)
    except Unreadable as error:
        yield Skip(str(error), damaged=isinstance(error, Damaged))
    except CorpusMapError as error:
        yield Skip(str(error), transient=True)
    except MemoryError:
        yield Skip("needs more memory than workers.memory_gb allows", transient=True)
    except RecursionError:
        yield Skip(TOO_DEEP)
    except Exception as error:
        # Libraries raise errors of every kind for a bad file, and their messages quote it.
        # A damaged archive makes its library seek to before the file's start, which is EINVAL.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            yield Skip(f"cannot be read: {error.strerror}", transient=True)
        else:
            yield Skip(f"damaged, truncated or not {label} ({type(error).__name__})", damaged=True)


def _read(content: Content) -> Iterator[Record | Skip]:
    found, content = recognise(content)
    if encoding := content.source.encoding:
        try:
            b"a".decode(encoding, "replace")
        except LookupError:
            raise CorpusMapError(f'the encoding "{encoding}" in the settings is unknown') from None
    content.check_depth()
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
    """Replaces half surrogate pairs, which file names, mail headers and JSON can all hold."""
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
