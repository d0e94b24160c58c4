"""Names in a document's title and metadata, and the name of the document itself."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from corpusmap_pipeline.extraction import claims, participants, rules
from corpusmap_pipeline.extraction.identifiers import (
    combine,
    identifiers_in,
    is_a_family,
    numbered_in_path,
)
from corpusmap_pipeline.extraction.spans import (
    PERSONAL_NAME,
    TITLE,
    Claim,
    ClaimKind,
    Cue,
    CueKind,
    Span,
)
from corpusmap_pipeline.names import dictionary, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.roles import Role

LONGEST_TITLE = 12  # words; a longer one is a sentence
LONGEST_VALUE = 4  # words, of a field's value that is a name as a whole
AUTHORS = {"author", "creator", "from", "reporter", "sender", "user"}
ALIASES = {"aka", "alias", "aliase"}  # as `field_word` gives them
_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")
_NUMBER_FIELD = re.compile(r"([A-Za-z]{2,5})(?:[-_ ](?:number|no))?", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![^\s,])\d{1,8}(?![^\s,])")
_ITEM = re.compile(r"[^\s,;<>()\[\]](?:[^\n,;<>()\[\]]*[^\s,;<>()\[\]])?")
_PLAIN_VALUE = re.compile(r"(?=.*[^\W\d_])\w[\w .&+#-]*")


def own_name(record_key: str, file: str, title: str) -> Iterator[Span]:
    """A document is the subject of the key that it is filed under, or that opens its title."""
    for _, name in numbered_in_path(record_key or file.rpartition("/")[2]):
        yield Span(-1, "", name in (record_key or file), name=name, role=Role.SUBJECT)
    first = next(identifiers_in(title), None)
    if first and first.start <= 1 and keys.form(first.surface) is Form.NUMBERED:
        yield Span(first.start, first.surface, field=TITLE, role=Role.SUBJECT)


def in_title(title: str) -> list[Span]:
    spans = combine(list(rules.names_in(title)), list(identifiers_in(title)))
    is_title_case = _is_title_case(title)
    for span in spans:
        span.field, span.role = TITLE, Role.ABOUT
        span.is_confident &= not is_title_case or keys.form(span.surface) is not Form.WORDS
    claims.add_claims(title, spans)
    return spans


def subject(title: str, text: str, aliases: list[str]) -> Iterator[Span]:
    """The whole title, where it may be one name."""
    qualified = _QUALIFIED.fullmatch(title)
    name = qualified[1] if qualified else title
    if name.count(" ") >= LONGEST_TITLE or not keys.key(name):
        return
    span = Span(0, name, bool(aliases) or _opens_with(name, text), field=TITLE, role=Role.SUBJECT)
    span.claims = tuple(Claim(ClaimKind.ALIAS, keys.key(alias)) for alias in aliases)
    if span.is_confident:
        span.cues = (Cue(CueKind.OWN_TITLE),)
        if qualified and (words := qualified[2].split()):
            span.claims += (Claim(ClaimKind.QUALIFIED, keys.key(title), qualified[2]),)
            span.cues += (Cue(CueKind.DEFINED_AS, words[-1]),)
    if people.is_personal(name):
        span.cues += (PERSONAL_NAME,)
    if span.is_confident or _is_title_case(title):
        yield span


def _is_title_case(title: str) -> bool:
    return not any(word[0].islower() and len(word) > 4 for word in title.split())


def _opens_with(name: str, text: str) -> bool:
    """A title is a name if the first sentence is about it, perhaps in a fuller form."""
    lines = text[:600].lstrip().split("\n")
    prose = (line for line in lines if len(line) > len(name) + 15 and not line.startswith("#"))
    opening, words = next(prose, "")[: len(name) + 80], name.partition(",")[0].split()
    if name.islower() or not words:
        return False
    in_full = 1 < len(words) < 5 and all(word[0].isupper() for word in words)
    return name in opening or (in_full and opening.startswith(words[0]) and words[-1] in opening)


def aliases(metadata: dict[str, str]) -> list[str]:
    """The other names that a note's front matter gives its subject."""
    values = (value for field, value in metadata.items() if field_word(field) in ALIASES)
    return [item for value in values for item in _ITEM.findall(value) if "/" not in item]


def in_metadata(metadata: dict[str, str], author: str, language: str) -> Iterator[Span]:
    for field, value in metadata.items():
        if field_word(field) not in lexicon.UNNAMED_FIELDS:
            is_author = bool(author) and value.replace("\n", ", ") == author
            yield from map(replace, _in_field(field, value, is_author, language))


def of_its_series(metadata: dict[str, str], labelled: list[Span]) -> Iterator[Span]:
    """Beside the field "rfc: 2616", the field "obsoletes: 2068" names RFC 2068."""
    numbers = {
        keys.key(f"{family[1]} {value}"): family[1]
        for field, value in metadata.items()
        if value.isdecimal() and (family := _NUMBER_FIELD.fullmatch(field))
    }
    own = (keys.key(span.name or span.surface) for span in labelled if span.role is Role.SUBJECT)
    series = next(filter(None, map(numbers.get, own)), "")
    for field, value in metadata.items() if series else ():
        for number in _NUMBER.finditer(value) if field_word(field) in lexicon.REFERENCES else ():
            name = f"{series.upper()} {int(number[0])}"
            yield Span(number.start(), number[0], name=name, field=field, role=Role.FIELD)


@lru_cache(1 << 10)
def field_word(field: str) -> str:
    """The word of a field's name that says what it holds."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", field)
    words = [lexicon.singular(part.lower()) for part in parts]
    if words[-1:] in (["at"], ["on"]):
        return "date"
    words = words[:-1] if words[1:] and words[-1] in ("name", "by") else words
    known = (w for w in reversed(words) if w in lexicon.fields() or w in lexicon.UNNAMED_FIELDS)
    return next(known, words[-1] if words else "")


@lru_cache(1 << 14)
def _in_field(field: str, value: str, is_author: bool, language: str) -> list[Span]:
    if value.isdecimal():
        return list(_own_number(field, value))
    word = field_word(field)
    role, cue = (
        Role.AUTHOR if is_author or word in AUTHORS else Role.FIELD,
        Cue(CueKind.FIELD, word),
    )
    if is_author or lexicon.fields().get(word) == "person" or _holds_accounts(value):
        found = participants.listed(value, role=role, field=field)
        return [replace(span, cues=(*span.cues, cue)) for span in found]
    items = {item.span(): item[0] for item in _ITEM.finditer(value)}
    items = {at: item for at, item in items.items() if not _is_a_topic(item, word, language)}
    whole = [Span(at, item, False) for (at, _), item in items.items() if _is_short(item)]
    spans = combine([*rules.names_in(value), *identifiers_in(value)], whole)
    for span in spans:
        span.field = field
        if (span.start, span.end) in items:
            span.role, span.cues = role, (*span.cues, cue)
            span.is_confident |= word in ALIASES
        if word in ("key", "id") and span.surface == value and "." not in field:
            span.role = Role.SUBJECT
    claims.add_claims(value, spans)
    return spans


def _holds_accounts(value: str) -> bool:
    """Whatever its field is called, a list of "Name <address>" is a list of people."""
    lines = value.split("\n") if "@" in value else [""]
    return all(participants.has_account(line) and line[-1] in ")>" for line in lines)


def _is_short(value: str) -> bool:
    return len(value.split()) <= LONGEST_VALUE and bool(_PLAIN_VALUE.fullmatch(value))


def _is_a_topic(value: str, word: str, language: str) -> bool:
    """A value such as "Backups" or "very high" names nothing, unless its field holds names."""
    words = value.lower().split()
    holds_names = word in lexicon.fields() or word in ALIASES or (words[1:] and value.istitle())
    return not holds_names and all(dictionary.is_everyday(each, language) for each in words)


def _own_number(field: str, value: str) -> Iterator[Span]:
    """The field "rfc: 2119" makes its document the subject of RFC 2119."""
    family = _NUMBER_FIELD.fullmatch(field)
    if family and len(value) <= 8 and is_a_family(family[1].lower(), spaced=True):
        name, cues = f"{family[1].upper()} {int(value)}", (Cue(CueKind.OWN_NUMBER),)
        yield Span(0, value, False, name=name, field=field, role=Role.SUBJECT, cues=cues)
