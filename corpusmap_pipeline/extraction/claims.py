"""What a document states about two of its names. The registry decides what to believe.

A claim is "KIND KEY", held by one name about the other:

    account   the other is this person's address or handle
    tagged    the other stands in brackets after this person, and may be their id
    acronym   the other is short for this
    alias     the other is another name for this
    renamed   this is now called the other
    proposed  this may come to be called the other
    channel   the message's channel once had this where it now has the other
    qualified this is a title, which goes on in brackets as the other does
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from corpusmap_pipeline.extraction.spans import Span
from corpusmap_pipeline.names import keys, lexicon

_QUOTES = str.maketrans("", "", "\"'“”‘’`*")
_LONGEST_GAP = 48
_MAY_STATE = re.compile(r" to |name|rebrand|formerly|previously|originally|known|called|k\W?a\b")
_FORMERLY = re.compile(
    r"(?:,| \(| [-–—]| was|, which was) ?(?:formerly|previously|originally|f/?k/?a\.?)"
    r"(?: (?:known as|called|named|code-?named))?:? (?:the )?|(?:,| \(| was) ?renamed from "
)
_ALIAS = re.compile(
    r"(?:,| \(| is| was|, which is)? ?(?:a\.?k\.?a\.?|also (?:known as|called)"
    r"|(?:internal )?code[- ]?named?:?"
    r"|known internally as|internally (?:known as|called)) (?:the )?"
    r"| (?:is|was) (?:the|our) (?:old |former |internal )?(?:code ?|code-|working )name (?:for|of) "
)
_RENAMED = re.compile(
    r"(?: project| service| product)?(?:,| \(| was| is| has been| has| got)? ?"
    r"(?:now |later |since |officially )?"
    r"(?:(?:renamed|rebranded)(?: to| as)?|now (?:called|known as|named)) (?:the )?"
)
_WILL_BE = re.compile(r" (?:will|should|could|is to) be (?:renamed|rebranded)(?: to| as)? ")
_RENAMING = re.compile(
    r"\b(?:renam|rebrand)(?P<tense>ed|ing|e)?(?: [a-z]+){0,3}? (?:from )?(?:the )?$|name from $",
    re.I,
)
_DENIED = re.compile(r"\b(?:not|never|no|against|if|whether)\b|n['’]t\b", re.I)
_OWN_CHANNEL = re.compile(
    r"(?:\bjoined|beginning of(?: the)?|renamed (?:the|this) channel from) "
    r"[\"“'#]{0,2}(\w[\w-]{2,80})"
)
_OWN_FOLDER = re.compile(
    r"[Tt]his (?:folder|directory|repository) (?:was|has been) renamed from [`\"“']?(?:[\w-]+/)*+"
    r"(\w[\w-]{2,80})"
)


def add_claims(text: str, spans: list[Span]) -> None:
    """`spans` are in the order of the text."""
    for first, second in pairwise(spans):
        end = first.start + len(first.surface)
        if 0 < second.start - end <= _LONGEST_GAP:
            gap = text[end : second.start]
            if gap in (" <", " (", " (<"):
                _in_brackets(first, second, text[second.end : second.end + 2])
            elif _MAY_STATE.search(gap):
                _stated(text, first, gap.translate(_QUOTES), second)


def _claim(span: Span, kind: str, other: Span) -> None:
    span.claims += (f"{kind} {keys.key(other.name or other.surface)}",)


def _in_brackets(first: Span, second: Span, after: str) -> None:
    form = keys.form(second.surface)
    if not after.startswith((")", ">", "s)")) or keys.form(first.surface) in ("address", "url"):
        return
    personal = "is person" in first.cues
    if form == "address" and is_own_address(first.surface, second.surface):
        _claim(first, "account", second)
        first.sure = True
        first.cues += ("is person",) if " " in first.surface else ()
    elif personal and form in ("handle", "numbered", "symbol"):
        _claim(first, "account" if form == "handle" else "tagged", second)
    elif not personal and _abbreviates(second.surface, first.surface):
        _claim(first, "acronym", second)
        first.sure = True
    elif "is person" not in second.cues and _abbreviates(first.surface, second.surface):
        _claim(second, "acronym", first)
        second.sure = True


def is_own_address(name: str, address: str) -> bool:
    """Many names send from a shared mailbox, so the name must be a full one or show in it."""
    local = keys.key(address.partition("@")[0])
    words = keys.fold(name).split()
    if all(map(lexicon.is_common, words)) or local in ("noreply", "donotreply", "notifications"):
        return False
    return any(word[:4] in local for word in words if len(word) > 1) or (
        len(words) > 1 and not lexicon.is_common(local)
    )


def _abbreviates(short: str, name: str) -> bool:
    words = re.split(r"[ -]", name)
    capitals = "".join(filter(str.isupper, short))
    initials = (
        "".join(word[0] for word in words if word[:1].isupper()),
        "".join(word[:1] for word in words).upper(),
    )
    return (
        len(words) > 1
        and 2 <= len(capitals) <= len(short) <= 8
        and capitals in (*initials, "".join(filter(str.isupper, name)))
    )


def _stated(text: str, first: Span, gap: str, second: Span) -> None:
    if text.startswith(("'s", "’s"), second.end):
        return
    clause = re.split(r"[.!?;\n] ?", text[max(0, first.start - 70) : first.start])[-1]
    clause = clause.translate(_QUOTES)
    if _FORMERLY.fullmatch(gap):
        # "Mira Osei, formerly Northwind" tells where she worked.
        if ("is person" in first.cues) != ("is person" in second.cues):
            return
        _claim(second, "renamed", first)
    elif _ALIAS.fullmatch(gap):
        _claim(first, "alias", second)
    elif _DENIED.search(clause):
        return
    elif _RENAMED.fullmatch(gap):
        _claim(first, "renamed", second)
    elif _WILL_BE.fullmatch(gap):
        _claim(first, "proposed", second)
    elif gap == " to " and (verb := _RENAMING.search(clause)):
        _claim(first, "renamed" if verb["tense"] == "ed" else "proposed", second)
    else:
        return
    first.sure = second.sure = True


def earlier_channel_names(text: str, channel: str) -> Iterator[Span]:
    """A channel's own notices call it by the name that it had then."""
    for notice in _OWN_CHANNEL.finditer(text):
        if change := changed_part(notice[1], channel):
            old, new = change
            claim = f"channel {keys.key(new)} {keys.key(notice[1])}"
            yield Span(notice.start(1) + notice[1].index(old), old, claims=(claim,))


def earlier_folder_names(text: str, file: str) -> Iterator[Span]:
    """A note in a folder may say what the folder was called."""
    folder = file.rpartition("/")[0].rpartition("/")[2]
    for notice in _OWN_FOLDER.finditer(text) if folder and " renamed from " in text else ():
        old, new = changed_part(notice[1], folder) or (notice[1], folder)
        yield Span(
            notice.start(1) + notice[1].index(old), old, claims=(f"renamed {keys.key(new)}",)
        )


def changed_part(old: str, new: str) -> tuple[str, str] | None:
    """The parts in which two names of a channel differ, if they have others in common."""
    before, after = old.split("-"), new.lstrip("#").split("-")
    parts = len(before)
    for end in 0, -1:
        while before and after and before[end].lower() == after[end].lower():
            del before[end], after[end]
    if before and after and len(before) < parts:
        return "-".join(before), "-".join(after)
    return None
