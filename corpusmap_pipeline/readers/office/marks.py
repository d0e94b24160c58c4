"""Writes formatting as plain text: struck-out words, superscripts, subscripts and hyphens.

A reader wraps each run of text, and calls `resolve` once it has joined the runs.
"""

import re

TICKED, UNTICKED = "☒", "☐"

# Unicode reserves these code points for a program's own use.
_STRUCK = re.compile("\ufdd0([^\ufdd0\ufdd1]*)\ufdd1")
_SHIFTED = re.compile("([\ufdd2\ufdd4])([^\ufdd2-\ufdd5]*)[\ufdd3\ufdd5]")
_SEAM = re.compile("\ufdd1(\\s*)\ufdd0|\ufdd3\ufdd2|\ufdd5\ufdd4")
_SPECIAL = re.compile("[\xad\u200b\u2010\u2011\u2060\ufb00-\ufb06\ufdd0-\ufdd5\ufeff]")
_PLAIN = dict(
    zip("\u2010\u2011ﬀﬁﬂﬃﬄﬅﬆ", ["-", "-", "ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True)
)
_BETWEEN_SENTENCES = re.compile(r"((?<=[.!?])\s+|\n\s*)")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|[oa]s?")


def struck(text: str) -> str:
    return f"\ufdd0{text}\ufdd1"


def raised(text: str) -> str:
    return f"\ufdd2{text}\ufdd3"


def lowered(text: str) -> str:
    return f"\ufdd4{text}\ufdd5"


def resolve(text: str) -> str:
    """Gives "~~struck~~" and "450^2", without soft hyphens or other invisible breaks."""
    if text.isascii() or not _SPECIAL.search(text):
        return text
    text = _SEAM.sub(lambda seam: seam[1] or "", text)
    text = _STRUCK.sub(_strike, _SHIFTED.sub(_shift, text))
    return _SPECIAL.sub(lambda found: _PLAIN.get(found[0], ""), text)


def _strike(run: re.Match[str]) -> str:
    """Marks each sentence, since one may be quoted without its neighbours."""
    return "".join(
        part.replace(words, f"~~{words}~~", 1) if (words := part.strip()) else part
        for part in _BETWEEN_SENTENCES.split(run[1])
    )


def _shift(run: re.Match[str]) -> str:
    text, whole = run[2], run.string
    after_digit = whole[run.start() - 1 : run.start()].isdigit()
    if run[1] == "\ufdd4":
        return f"_{text}" if after_digit and text[:1].isdigit() else text
    if not (text[:1].isalnum() or text.startswith(("-", "−", "+"))):
        return text
    if after_digit and _ORDINAL.fullmatch(text.strip()):
        return text
    glued = text[-1].isalnum() and whole[run.end() : run.end() + 1].isalnum()
    return f"^{text} " if glued else f"^{text}"
