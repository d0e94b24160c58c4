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
# The start of a tag that runs, loads or hides something by its name, or has an attribute that may.
_ACTIVE_TAG = re.compile(
    r"""<(?=(?:script|style|img|image|picture|source|svg|math|video|audio|iframe|frame|frameset
              |object|embed|applet|link|meta|base|form|input|button|textarea|plaintext|xmp|title
              |noscript|noembed|noframes|template)(?:[\s/>]|\Z)
          | [a-z][a-z0-9-]*+[\s/](?:\n[ >]*+|[^<>=])*+=)""",
    re.IGNORECASE | re.VERBOSE,
)
_IMAGE = re.compile(r"!\[")
# Without a definition to refer to, "![word]" is no image. Code is full of these.
_INLINE_IMAGE = re.compile(r"!\[(?![^\[\]\\`<]{0,200}\](?!\())")


def disarm(text: str) -> str:
    """Replaces the opening bracket of each active tag and image with a look-alike."""
    if "<" in text:
        text = _ACTIVE_TAG.sub("‹", text)
    if "![" in text:
        text = (_IMAGE if "]:" in text else _INLINE_IMAGE).sub("!［", text)
    return text


def escape(text: str, longest: int = 100) -> str:
    """A name, title or value on one line, with nothing that could open a link or a tag."""
    line = " ".join(text.split()).translate(_BRACKETS)
    line = "".join(filter(str.isprintable, line)) if not line.isprintable() else line
    return verbatim(f"{line[: longest - 1]}…" if len(line) > longest else line)


def verbatim(line: str) -> str:
    """The text unchanged, but as a code span if Markdown would make a link or tag of it."""
    if not _LIVE.search(_CODE.sub("", line) if "`" in line else line):
        return line
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def href(path: str, up: int = 2) -> str:
    """A path from the map, as a link from a file `up` folders deep."""
    return "../" * up + quote(path)
