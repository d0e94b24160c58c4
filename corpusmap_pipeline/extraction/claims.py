"""What a document states about two names that stand side by side."""

import re
from itertools import pairwise

from corpusmap_pipeline.extraction import renaming
from corpusmap_pipeline.extraction.spans import PERSON, Claim, ClaimKind, Span
from corpusmap_pipeline.names import dictionary, keys, people
from corpusmap_pipeline.names.keys import Form

_LONGEST_GAP = 48
# Most gaps have neither one of the marks below nor a word of renaming.
_MAY_CLAIM = re.compile(rf"\(|<|\||:|-|–|—|{renaming.WORDS}")
_OPENS_BRACKETS = re.compile(r"[*`\"”\]]{0,3} ?(?:\(<?|<)[*`\"“\[]{0,2}")
_CLOSES_BRACKETS = re.compile(r"s?[*`\"”]{0,2}[)>\]]")
_NEXT_CELL = re.compile(r" *\| *")
_AS_HEADING = re.compile(r"[*\]]{0,2}(?::| [-–—]) [*\[]{0,2}")
_ENDS_TITLE = re.compile(r"[*\]]{0,2}[ \t]*(?:\n|\Z|\(http|\|)")
_PROFILE = re.compile(
    r"https?://[^/]+/(?:in/|u/|users?/)?[@~]?(?!\w*\d[A-Z])([A-Za-z][\w-]{2,39})/?"
)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\WA-Z_]*")


def add_claims(text: str, spans: list[Span]) -> None:
    """`spans` are in the order of the text. A profile's address adds the span of its handle."""
    handles = []
    for first, second in pairwise(spans):
        end = first.start + len(first.surface)
        if not 0 < second.start - end <= _LONGEST_GAP:
            continue
        gap = text[end : second.start]
        if not _MAY_CLAIM.search(gap):
            continue
        if (
            first.is_person
            and gap.endswith("](")
            and (profile := _PROFILE.fullmatch(second.surface))
        ):
            handles.append(Span(second.start + profile.start(1), profile[1], field=second.field))
            claim(first, ClaimKind.ACCOUNT, handles[-1])
        elif _OPENS_BRACKETS.fullmatch(gap) and _CLOSES_BRACKETS.match(text, second.end):
            _in_brackets(first, second)
        elif first.is_person and _NEXT_CELL.fullmatch(gap):
            _beside_a_person(first, second)
        elif _AS_HEADING.fullmatch(gap):
            if _ENDS_TITLE.match(text, second.end):
                _number_and_title(first, second)
        elif stated := renaming.stated(text, first, gap, second):
            holder, kind, other = stated
            claim(holder, kind, other)
            first.is_confident = second.is_confident = True
    spans += handles


def claim(span: Span, kind: ClaimKind, other: Span) -> None:
    span.claims += (Claim(kind, keys.key(other.name or other.surface)),)


def _in_brackets(first: Span, second: Span) -> None:
    form = keys.form(second.surface)
    if keys.form(first.surface) in (Form.ADDRESS, Form.URL) or form is Form.URL:
        return
    if form is Form.ADDRESS and _is_own_address(first.surface, second.surface):
        claim(first, ClaimKind.ACCOUNT, second)
        first.is_confident = True
        first.cues += (PERSON,) if " " in first.surface else ()
    elif first.is_person:
        _beside_a_person(first, second)
    elif abbreviates(second.surface, first.surface):
        claim(first, ClaimKind.ACRONYM, second)
        first.is_confident = True
    elif not second.is_person and abbreviates(first.surface, second.surface):
        claim(second, ClaimKind.ACRONYM, first)
        second.is_confident = True
    else:
        _number_and_title(first, second)
        _number_and_title(second, first)


def _beside_a_person(person: Span, other: Span) -> None:
    form = keys.form(other.surface)
    if form in (Form.HANDLE, Form.ADDRESS):
        claim(person, ClaimKind.ACCOUNT, other)
    elif " " in person.surface and people.is_abbreviation(other.surface, person.surface):
        claim(person, ClaimKind.ACRONYM, other)
    elif " " not in other.surface:
        claim(person, ClaimKind.TAGGED, other)


def _number_and_title(number: Span, title: Span) -> None:
    is_title = keys.form(title.surface) in (Form.WORDS, Form.SYMBOL, Form.ACRONYM)
    if keys.form(number.surface) is Form.NUMBERED and is_title and not title.is_person:
        claim(title, ClaimKind.NUMBERED, number)


def _is_own_address(name: str, address: str) -> bool:
    """In prose, a name may stand beside anyone's address, so the address must show it."""
    local, words = keys.key(address.partition("@")[0]), keys.fold(name).split()
    if all(map(dictionary.is_everyday, words)) and not people.is_personal(name):
        return False
    is_spelt = any(word[:4] in local for word in words if len(word) > 1)
    return is_spelt or (len(words) > 1 and not dictionary.is_everyday(local))


def abbreviates(short: str, name: str) -> bool:
    """Whether the name has the letters of `short` in order, with its capitals as initials."""
    words, capitals = _PARTS.findall(name), "".join(filter(str.isupper, short))
    initials = (
        "".join(word[0] for word in words if word[0].isupper()),
        "".join(word[0] for word in words).upper(),
        "".join(filter(str.isupper, name)),
    )
    if not (len(words) > 1 and 2 <= len(capitals) <= len(short) <= 8 and capitals in initials):
        return False
    letters = iter(name.lower())
    return all(each in letters for each in short.removesuffix("s").lower() if each.isalpha())
