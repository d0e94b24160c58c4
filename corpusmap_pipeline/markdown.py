"""Escapes a document's text for Markdown, so that it cannot become a link, tag or format."""

import re
from urllib.parse import quote

_BRACKETS = str.maketrans("[]<>", "()‹›")
_CODE = re.compile(r"(?<![`\\])(`+)(?!`)[^`]+\1(?!`)")
# What Markdown, GitHub or Obsidian would turn into a link, a tag or formatting.
_LIVE = re.compile(
    r"[`*\\~\[\]<>]|://|www\.|[\w.+:/-]@[\w.-]|(?<!\w)[#_]|&#?\w+;|%%|==|\$.*\$|\{[{%]",
    re.IGNORECASE,
)


def escape(text: str, longest: int = 100) -> str:
    """A name, title or value on one line, with nothing that could open a link or a tag."""
    line = " ".join(text.split()).translate(_BRACKETS)
    line = "".join(filter(str.isprintable, line)) if not line.isprintable() else line
    return verbatim(f"{line[: longest - 1]}…" if len(line) > longest else line)


def verbatim(line: str) -> str:
    """Text letter for letter: as code if it would otherwise come alive."""
    if not _LIVE.search(_CODE.sub("", line) if "`" in line else line):
        return line
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def href(path: str, up: int = 2) -> str:
    """A path from the map, as a link from a file `up` folders deep."""
    return "../" * up + quote(path)
