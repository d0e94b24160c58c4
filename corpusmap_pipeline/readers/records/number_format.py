"""A number as a spreadsheet shows it under a format code such as `0.0%` or `"INV-"0000`."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

from corpusmap_pipeline.readers.records.values import scalar

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|(?P<unseen>[_*].|\[[A-Za-z][^\]]*\])|(?P<digits>[0#?][0#?,.]*|\.[0#?]+)|(?P<other>.)"
)
_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;])*)(?:;|\Z)')
_NOT_APPLIED = re.compile(r"[A-Za-z/\[]")


def shown(value: float, code: str) -> str:
    """Formats a number. With a fraction, exponent or condition in the code, it stays as stored."""
    sections = _SECTION.findall(code)[:-1] or [""]
    has_sign = value < 0 and len(sections) > 1  # the second section is for negative numbers
    found = _TOKEN.finditer(sections[has_sign])
    tokens = [(each.lastgroup, each[each.lastgroup or 0]) for each in found]
    others = "".join(text for kind, text in tokens if kind == "other")
    groups = [text for kind, text in tokens if kind == "digits"]
    if not groups or _NOT_APPLIED.search(others):
        return scalar(value)
    digits = _digits(Decimal(repr(abs(value))).scaleb(2 * others.count("%")), "".join(groups))
    parts = []
    for kind, text in reversed(tokens):  # digits fill a pattern such as 000-0000 from the right
        if kind == "digits":
            groups.pop()
            cut = max(len(digits) - len(text), 0) if groups else 0
            parts.append(digits[cut:])
            digits = digits[:cut]
        elif kind != "unseen":
            parts.append(text)
    text = "".join(reversed(parts)).strip()
    # A negative number that only its colour marks would read as a positive one.
    return f"-{text}" if value < 0 and not (has_sign and {*text} & {*"-(−"}) else text


def _digits(number: Decimal, pattern: str) -> str:
    unscaled = pattern.rstrip(",")  # each comma at the end divides by a thousand
    whole, _, fraction = unscaled.partition(".")
    number = number.scaleb(-3 * (len(pattern) - len(unscaled)))
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{number:{',' * (',' in whole)}.{len(fraction)}f}"
    before, _, after = text.partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")
