"""Finds secrets that only a name gives away: that of a setting, a field or a table's column."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.secrets.values import Span, is_code, is_reference, looks_random


class Kind(Enum):
    PASSWORD = auto()  # any word can be one
    KEY = auto()  # "api key" or "client secret": people make some of these up, too
    TOKEN = auto()  # "token" or "secret" alone, which have everyday senses


_WORDS = {group: frozenset(members) for group, members in words.groups("secrets").items()}
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*")
_PLAIN = re.compile(r"[^\W\d_]+(?:[-_'’./ ][^\W\d_]+)*[!?:]?")
_MADE_UP = re.compile(r"(?=.*[A-Za-z])(?:(?=.*[A-Z]).*\d|.*[!@#$%^&*])")
# A date, or the address by which a blockchain's token is known.
_PUBLIC = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|0x[0-9a-fA-F]{40}")
_SHORTEST, _LONGEST_LINE, _MOST_COLUMNS = 4, 4000, 300

_NOT_IN_NAME = re.compile(r"[^\w. -]")
_LINE_START = re.compile(r"""[\s>#*+"'`-]*(?:(?:export|set|ENV) )?(?:[\w.-]+ )?[\w.-]*""")
_ASSIGNMENT = re.compile(
    r"""(?P<sign>
          (?:\\?["']|[*`\]]{1,2})?\]?[ \t]{0,20}+(?::=|=>|[:=](?![:=]))(?:\*\*(?=[ ]))?[ \t]{0,40}+
        | ["'][ ]+value= | ["']?\n[ ]+value:[ ] | >(?=[^<\n]{1,200}</)
        | (?P<prose>[ ](?:is|ist|was):?[ ] | [ ]))
        (?: \\?"(?P<double>(?:[^"\\\n]|\\[^"\n]){1,4096}+)\\?" | '(?P<single>[^'\n]{1,4096}+)'
          | `(?P<code>[^`\n]{1,4096}+)` | (?P<bare>[^\s"'`]\S{0,255}+))""",
    re.VERBOSE,
)
_BARE_END = re.compile(r"</|<br|\\[nr]|,[\"']|[&;][\w ]{1,30}=|[\"'`][,;)\]}/>]|[.,;:)\]}\"'`|]*\Z")
_REST = re.compile(r"(?<=\S{200})[\w+/=.-]+")
_LINE_END = re.compile(r"[\"'`,;]{0,2}[ \t]*(?:#|\r?\n|\Z)")
_CELL_END = re.compile(r"[*\"`]{0,2}(?: ?\([^)\n]{0,30}\))?(?: *(?:[|\t\r\n]|\Z)|[,;]\S)")
_CELLS = {
    "|": re.compile(r"(?:^|\|)((?:\\\||[^|])*)"),
    **{sign: re.compile(rf'(?:^|{sign})("[^"]*"|[^{sign}]*)') for sign in "\t,;"},
}


@lru_cache(1 << 12)
def kind_of(name: str) -> Kind | None:
    """What kind of secret a name announces, by its last words."""
    found = [word.lower() for word in _NAME_WORD.findall(name.partition("(")[0][-80:])]
    if found[-1:] in (["data"], ["value"], ["base"], ["hash"]):
        found.pop()
    before, last = ["", "", *found][-2:]
    if before in _WORDS["verbs"] or name.lower().endswith("1password"):
        return None
    if last in ("pass", "pwd", "passe"):  # also a boarding pass, or the working directory
        is_setting = before in _WORDS["before pass"] or (name.isupper() and "_" in name)
        return Kind.PASSWORD if is_setting or (before, last) == ("de", "passe") else Kind.KEY
    if last in _WORDS["passwords"] or last.endswith(("password", "passwd", "passwort")):
        return Kind.PASSWORD
    if last == "key":
        return Kind.KEY if before in _WORDS["before key"] else None
    if last == "apikey" or (last in ("secret", "token") and before in _WORDS["before key"]):
        return Kind.KEY
    return Kind.TOKEN if last in _WORDS["keys"] else None


def is_secret_field(kind: Kind, value: str) -> bool:
    """Whether the whole value of a field or a cell is a secret. A sentence is none."""
    return value.count(" ") < 4 and _is_secret(kind, value.strip(), may_be_plain=True)


def _is_secret(kind: Kind, value: str, may_be_plain: bool) -> bool:
    if len(value) < _SHORTEST or is_reference(value) or value.lower() in _WORDS["no values"]:
        return False
    if _PUBLIC.fullmatch(value):
        return False
    if kind is Kind.PASSWORD:
        is_plain = _PLAIN.fullmatch(value) and not looks_random(value)
        return any(map(str.isalnum, value)) and (may_be_plain or not is_plain)
    if " " in value:
        return False
    if kind is Kind.KEY:
        return len(value) >= 8 and (looks_random(value) or bool(_MADE_UP.match(value)))
    return len(value) >= 16 and looks_random(value)


def _after_name(text: str, start: int, end: int) -> Iterator[Span]:
    if text[end : end + 1].isalnum():
        return
    if _CELL_END.match(text, end):
        yield from _in_table(text, start)
    if (match := _ASSIGNMENT.match(text, end)) and (span := _assigned(text, start, match)):
        yield span


def _assigned(text: str, start: int, match: re.Match[str]) -> Span | None:
    """The value after a name, if it is a secret. In prose, it must look like one."""
    sign, group = match["sign"], match.lastgroup or "bare"
    value, first = match[group], match.start(group)
    if sign == " " and value.isalpha() and len(value) < 16:
        return None  # by far the most usual case
    line = text[max(0, start - 80) : match.start()].rpartition("\n")[2]
    name = " ".join(_NOT_IN_NAME.split(line)[-1].split()[-3:])
    if (kind := kind_of(name)) is None:
        return None
    if group == "bare":
        is_variable = line.removeprefix("export ").isidentifier()
        is_whole_line = "=" in sign and is_variable and ";" not in value
        if not is_whole_line and (stop := _BARE_END.search(value)):
            value = value[: stop.start()]
        if is_code(value):
            return None
    last = first + len(value)
    if match["prose"]:
        is_secret = _is_secret_in_prose(kind, name, sign, value)
    else:
        is_setting = bool(_LINE_START.fullmatch(line) and _LINE_END.match(text, last))
        is_name = " =" in sign and value.isidentifier() and not value.isalpha()
        is_marked = group != "bare" or sign in ("=", ">") or "value" in sign
        is_literal = is_marked or (is_setting and not is_name)
        is_secret = value.count(" ") < 4 and _is_secret(kind, value, is_literal)
    if is_secret and group == "bare" and (rest := _REST.match(text, last)):
        last = rest.end()  # only the start of a long value was judged
    return (first, last) if is_secret else None


def _is_secret_in_prose(kind: Kind, name: str, sign: str, value: str) -> bool:
    """Whether a value is a secret after "password is", `--password` or a bare name."""
    is_option = name.rpartition(" ")[2].startswith("--")
    if kind is not Kind.PASSWORD or (sign == " " and not is_option):
        return len(value) >= 20 and value.isalnum() and _is_secret(kind, value, False)
    has_signs = re.search(r"[\d!@#$%^&]", value.rstrip("!")) is not None
    return len(value) >= 6 and has_signs and " " not in value and _is_secret(kind, value, False)


def _in_table(text: str, at: int) -> Iterator[Span]:
    """The cells below a name in a table's first line, or the one beside it in a row of two."""
    start = text.rfind("\n", max(0, at - _LONGEST_LINE), at) + 1
    if at - start > _LONGEST_LINE:
        return
    end = _line_end(text, start)
    line = text[start:end]
    sign = next((each for each in _CELLS if each in line), None)
    if sign is None or (sign in ",;" and f"{sign} " in line):
        return
    above = text[max(0, start - _LONGEST_LINE) : max(0, start - 1)].rpartition("\n")[2]
    if line.count(sign) > (3 if sign in above else _MOST_COLUMNS):
        return
    cells = _cells(sign, text, start, end)
    column = next((n for n, (first, last) in enumerate(cells) if first <= at < last), None)
    name = "" if column is None else text[slice(*cells[column])]
    if column is None or name.count(" ") > 3 or (kind := kind_of(name)) is None:
        return
    filled = [cell for cell in cells if cell[0] < cell[1]]
    is_label = len(filled) == 2 and filled[0] == cells[column]
    if is_label and " " not in (beside := text[slice(*filled[1])]):
        yield from [filled[1]] if _is_secret(kind, beside, may_be_plain=False) else []
    if sign in above:
        return
    while sign in text[(start := end + 1) : (end := _line_end(text, start))]:
        row = _cells(sign, text, start, end)
        if column < len(row):
            # The secret may hold the separator itself, and then fills the cells that are too many.
            cell = row[column][0], row[column + max(0, len(row) - len(cells))][1]
            yield from [cell] if is_secret_field(kind, text[slice(*cell)]) else []


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start, start + 10 * _LONGEST_LINE)
    return end if end >= 0 else min(len(text), start + 10 * _LONGEST_LINE)


def _cells(sign: str, text: str, start: int, end: int) -> list[Span]:
    """A line's cells, without the spaces and quotation marks around them."""
    cells = []
    line = f" {text[start:end]}"  # so that an empty first cell counts
    for match in _CELLS[sign].finditer(line):
        first = start - 1 + match.end(1) - len(match[1].lstrip(' "`'))
        cells.append((first, first + len(match[1].strip(' "`\r'))))
    return cells


FINDERS: dict[str, Callable[[str, int, int], Iterator[Span]]] = {
    spelling: _after_name
    for word in sorted({*_WORDS["passwords"], *_WORDS["keys"], "key-data", "key_base"})
    for spelling in (word, word.capitalize(), word.upper())
}
