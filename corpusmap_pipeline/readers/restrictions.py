"""Finds a `Readers: hr` line in a text's opening, however it is laid out.

What looks like a restriction restricts. If its value is no list of groups, it admits nobody.
"""

import re
from collections.abc import Iterable
from functools import cache, reduce
from html import unescape
from itertools import islice

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.record import Record
from corpusmap_pipeline.readers.text import markup
from corpusmap_pipeline.readers.text.headings import syntax_of
from corpusmap_pipeline.readers.text.opening import WORDS, words_in
from corpusmap_pipeline.settings import Source

OPENING_LINES = 40  # that hold words; front matter and comments are not counted
_OPENING_CHARS = 50_000
_LONGEST_LINE = 500
_WORDS_IN_A_GROUP = 4
_WORDED_LINE = re.compile(r"^[^\w\n]*\w.*", re.MULTILINE)
_INVISIBLE = re.compile("[\xa0\u2009\u200b\u202f\ufeff]")
_TAG = re.compile(r"</?[a-zA-Z]\w*(?:\s[^<>]*)?/?>")
_SEPARATOR = re.compile(r"(?:\(s\))?[*_`\"'\])]* *(?P<mark>[:：=|\t]|[-–—] |$)[*_:| \t]*")
_COMMENT = re.compile(r"#|//|/\*|--|[;%*]|\"\"\"")
_VALUE_END = re.compile(r"-->|\*/|[|\t]| [#·•]| \w+:")
_ITEM = re.compile(r"[ \t]*(?:[-*+•]|\d+\.)[ \t]|[ \t]+\S")


def of(record: Record, path: str, source: Source) -> Readers:
    """The groups that the record's title and text admit, or None if they restrict nothing."""
    label = _label(source.fields.readers)
    text, titled = record.text, None
    if record.title and label.search(record.title):
        titled = stated(record.title, source)
    if label is _label(None) and not is_mentioned(text[:_OPENING_CHARS]):
        return titled
    if record.readers is not None:
        # A header's fields have been parsed already, by rules that know their syntax better.
        blanked = list(text[:_OPENING_CHARS])
        for start, end in record.ignored:
            blanked[start:end] = re.sub(".", " ", text[start : min(end, _OPENING_CHARS)])
        text = "".join(blanked)
        if record.key:  # a table that is split by its readers column still shows that column
            text = re.sub(r"(?im)(?:(?<=\| )readers(?= \||$)|^readers(?= \|))", "", text)
    is_code = syntax_of(record.format, path) is None and record.format != "yaml"
    return access.intersection(titled, stated(text, source, record.ignored, is_code=is_code))


def stated(
    text: str, source: Source, uncounted: list[markup.Span] | None = None, *, is_code: bool = False
) -> Readers:
    """The groups that every restriction in the text's opening admits, or None if it has none."""
    text, label = text[:_OPENING_CHARS], _label(source.fields.readers)
    if label is _label(None) and not is_mentioned(text):
        return None
    text = _INVISIBLE.sub(" ", text)
    if not label.search(text):
        return None
    passed_over = markup.Spans([*(uncounted or ()), *markup.code_and_comments(text)[1]])
    counted = (line.end() for line in _WORDED_LINE.finditer(text))
    ends = (end for end in counted if end - 1 not in passed_over)
    end = next(islice(ends, OPENING_LINES - 1, None), len(text))
    found = (_restriction(text, each, is_code) for each in label.finditer(text, 0, end))
    return reduce(access.intersection, found, None)


def anywhere(parts: Iterable[str], source: Source) -> Readers:
    """Like `stated`, but in every line of each part. It is for page headers and comments."""
    label = _label(source.fields.readers)
    texts = (_INVISIBLE.sub(" ", part) for part in parts)
    found = (_restriction(text, each, False) for text in texts for each in label.finditer(text))
    return reduce(access.intersection, found, None)


def is_mentioned(text: str) -> bool:
    """A quick test. A text that fails it restricts nothing, unless the settings name a field."""
    return "reader" in text.lower()


@cache
def _label(field: str | None) -> re.Pattern[str]:
    own = f"|{re.escape(field.rpartition('.')[2])}" if field else ""
    return re.compile(rf"(?<![^\W_])(?:readers|reader(?=\(s\)){own})(?![^\W_])", re.IGNORECASE)


def _restriction(text: str, label: re.Match[str], is_code: bool) -> Readers:
    """The groups that follow one "Readers" label, or None if the word is no label there."""
    *above, before = text[max(label.start() - _LONGEST_LINE, 0) : label.start()].split("\n")
    after, *below = text[label.end() : label.end() + 4 * _LONGEST_LINE].split("\n")
    before, after = _TAG.sub("", before), unescape(_TAG.sub("", after.replace("</t", "|</t")))
    separator = _SEPARATOR.match(after)
    if not separator:
        return None
    mark, leading = separator["mark"], words_in(before)
    is_marked_out = label[0][0].isupper() or bool(_COMMENT.search(before))
    if (is_code or (mark == "=" and "+++" not in above)) and not is_marked_out:
        return None  # a variable
    if is_code and not _COMMENT.search(before) and before:
        return None
    value = _VALUE_END.split(after[separator.end() :])[0].strip(" *_")
    is_cell = mark in ("|", "\t") or before.rstrip(" *_").endswith(("|", "\t"))
    is_whole_cell = is_cell and mark not in (":", "：") and not before.rstrip(" *_")[-1:].isalnum()
    if is_whole_cell and (leading or (_is_rule(below[:1]) and not value.islower())):
        return []  # a column's header, whose value may stand beside it or under it
    groups = _groups(value) if value else _groups_below(below)
    opens_field = not leading or before.rstrip(" *_")[-1:] in tuple("|\t;,([·•-–—/.")
    if mark not in (":", "：", "=", "|", "\t"):
        # A heading or a dash is weaker evidence than a colon, so the value must be groups.
        return (groups or None) if not leading and is_marked_out else None
    if opens_field:
        is_wrapped = label[0].islower() and not before and above[-1:] > [""] and _runs_on(above[-1])
        return None if is_wrapped and not groups else groups
    if leading[-1] in WORDS["before_readers"]:
        return None
    if len(leading) == 1 or ":" in before:  # "Allowed readers:", or fields run into one line
        return groups if is_marked_out or len(leading) == 1 else None
    return (groups or None) if label[0][0].isupper() else None


def _is_rule(lines: list[str]) -> bool:
    return any("--" in line and not line.strip("|-: ") for line in lines)


def _runs_on(line: str) -> bool:
    """Whether a line looks like prose that wraps onto the next."""
    return ":" not in line and line.count(" ") > 5 and line[-1].isalpha()


def _groups_below(lines: list[str]) -> list[str]:
    """The items of the list under a label, else the next line."""
    first, *rest = [*(line for line in lines if re.search(r"\w", line)), ""]
    items = [first]
    for line in rest if _ITEM.match(first) else ():
        if not _ITEM.match(line) or ":" in line:
            break
        items.append(line)
    return _groups(",".join(re.sub(r"^\s*(?:[-*+•]|\d+\.)\s", "", item) for item in items))


def _groups(value: str) -> list[str]:
    """The names in a list, or none if it is a sentence or says who may not read."""
    names = [name.strip(" \"'[]().") for name in re.split("[,;]", markup.strip(value))]
    is_list = all(
        name.count(" ") < _WORDS_IN_A_GROUP and not set(name) & set(":#") for name in names
    )
    if not is_list or not WORDS["exclusion"].isdisjoint(value.lower().replace(",", " ").split()):
        return []
    return access.groups(names)
