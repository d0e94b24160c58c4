"""Tells a value that may be a secret from a word, a variable or a placeholder."""

import re

Span = tuple[int, int]  # the start and end of a secret in its text

_PIECE = re.compile(r"[A-Za-z0-9]{8,}")
# Words in any of the usual cases, with perhaps a number or a version after each.
_WORDS = re.compile(
    r"\d?(?:(?:[A-Z]{0,4}[a-z]{3,20}|[A-Z][a-z]|[A-Z]{2,14})(?![a-z])\d{0,4}+){1,8}"
)
_REFERENCE = re.compile(
    r"""\$[({].* | \$[A-Za-z_]+ | \$[A-Z_][A-Z_\d]* | %[(\w].*[)%]s? | [<\[{].*[>\]}] | \{[{%].*
      | [*xX.…_#-]+ | [~.]{0,2}/[\w./-]+ | \w+://.* | [A-Z]+(?:_[A-Z]+)+ | [ ]?\+.*\+[ ]?
      | (?i:(?:your|my|the|some)?[-_ ]?(?:[a-z]+[-_])?
            (?:pass(?:word|wd)?|pwd?|secret|token)(?:[-_]here)?)
    """,
    re.VERBOSE,
)
_CODE = re.compile(
    r"[&*!]?[A-Za-z_][\w.:]*[(\[{].*|[&*]?[A-Za-z_]+(?:\.[A-Za-z_]+)+(?:@[0-9a-f]+)?"
    r"|\[\]\w+|<[a-z].*|[{\[][\"'].*|\[.*\]\(.*"
)


def looks_random(value: str) -> bool:
    """Whether it holds a long run of letters and digits that is neither words nor a number."""
    return any(
        len(piece) >= 32 or not (piece.isdigit() or _WORDS.fullmatch(piece))
        for piece in _PIECE.findall(value)
    )


def is_reference(value: str) -> bool:
    """Whether the value only refers to a secret, as a variable, path or placeholder does."""
    if value.startswith("/") and looks_random(value):
        return False  # base64 may start with a slash
    return _REFERENCE.fullmatch(value) is not None


def is_code(value: str) -> bool:
    """Whether it is a call, an index, an attribute, a tag or a link."""
    return _CODE.fullmatch(value) is not None
