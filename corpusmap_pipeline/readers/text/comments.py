"""Comments that open with a name and a date, as in a ticket that is kept as text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpusmap_pipeline.language import lines
from corpusmap_pipeline.readers import date_patterns
from corpusmap_pipeline.readers.text.dating import Dating
from corpusmap_pipeline.readers.text.headings import Heading
from corpusmap_pipeline.readers.text.markup import Spans
from corpusmap_pipeline.readers.text.turns import has_given_name, may_be_name

# A label ends at a colon, or where its bold type does.
_LABEL = re.compile(
    r"""^(?=[^\n\d]{0,77}+\d)  # a quick test comes first
    [ \t]{0,3}+(?:[-*+][ ]{1,3})?(?=[^\n]{0,70}\d\d)
    (?: (?P<label>[^\s>#|](?:[^\n:]|:(?=\d)){8,90}):(?=[*_]{0,2}(?:\s|\Z))
      | (?P<bold>\*\*[^\n*]{9,90}\*\*|__[^\n_]{9,90}__)(?=[ ]?[-–—][ ]|[ \t]*$) )""",
    re.MULTILINE | re.VERBOSE,
)
_NUMERIC_DATE = re.compile(r"\d\d?([-/.])\d\d?\1(?:\d\d){1,2}")
_AROUND_NAME = re.compile(
    r"(?:\b(?:at|um) )?T?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?(?:Z| ?UTC| Uhr)?"
    r"|\b(?:commented|on|am)\b|\*\*|__|[()\[\]·]|(?<!\w)[-–—]"
)
_COMMENTS = re.compile(r"(?:comments|kommentare|commentaires|comentarios)\W*\d*\W*", re.IGNORECASE)


class Comment(NamedTuple):
    start: int
    author: str
    date: str  # "" if its day and month could be either way round


def find(text: str, passed_over: Spans, headings: list[Heading], dating: Dating) -> list[Comment]:
    """Finds the comments.

    An unusual name needs an `@`, or a heading such as "Comments" above it.
    """
    opens = next((each.start for each in headings if _COMMENTS.fullmatch(each.text)), len(text))
    return [
        Comment(start, name.removeprefix("@"), date)
        for start, name, date in _labels(text.replace("\xa0", " "), dating)
        if start not in passed_over
        and may_be_name(name.removeprefix("@"))
        and (has_given_name(name) or name.startswith("@") or start > opens)
    ]


def _labels(text: str, dating: Dating) -> Iterator[tuple[int, str, str]]:
    """The start, name and date of each label that has a date at one end and words at the other."""
    for match in lines.finditer(_LABEL, text):
        label = match["label"] or match["bold"]
        if dates := date_patterns.find(label, dating.language, dating.order):
            start, end, date = dates[0]
        elif numeric := _NUMERIC_DATE.search(label):
            (start, end), date = numeric.span(), ""
        else:
            continue
        sides = (_AROUND_NAME.sub(" ", side).strip(" ,") for side in (label[:start], label[end:]))
        names = [side for side in sides if side]
        if len(names) == 1 and re.fullmatch(r"@?[\w.'’, -]+", names[0]):
            yield match.start(), names[0], date
