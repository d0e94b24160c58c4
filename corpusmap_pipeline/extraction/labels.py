"""Names in a document's title and metadata, and the name of the document itself."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corpusmap_pipeline.extraction import claims, rules
from corpusmap_pipeline.extraction.identifiers import identifiers_in, numbered_in_path
from corpusmap_pipeline.extraction.spans import Span
from corpusmap_pipeline.names import keys, lexicon

LONGEST_TITLE = 12  # words; a longer one is a sentence
AUTHORS = {"author", "creator", "from", "reporter", "sender", "user"}

_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")
_NUMBER_FIELD = re.compile(r"([A-Za-z]{2,5})(?:[-_ ](?:number|no))?", re.IGNORECASE)
_ITEM = re.compile(r"[^\n,;<>()]+")


def own_name(record_key: str, file: str, title: str) -> Iterator[Span]:
    """A document is the subject of the key that it is filed under, or that opens its title."""
    for _, name in numbered_in_path(record_key or file.rpartition("/")[2]):
        yield Span(-1, "", sure=name in (record_key or file), name=name, role="subject")
    first = next(identifiers_in(title), None)
    if first and first.start <= 1 and keys.form(first.surface) == "numbered":
        yield Span(first.start, first.surface, field="title", role="subject")


def in_title(title: str, text: str, spans: list[Span], whole: bool) -> Iterator[Span]:
    """`spans` are the names found in the title. With `whole`, it may be one name itself."""
    cased_as_title = sum(word[0].islower() and len(word) > 4 for word in title.split()) == 0
    for span in spans:
        span.field, span.role = "title", "about"
        span.sure &= not cased_as_title or keys.form(span.surface) != "words"
        yield span
    qualified = _QUALIFIED.fullmatch(title)
    name = qualified[1] if qualified else title
    if not (whole and name.count(" ") < LONGEST_TITLE and keys.key(name)):
        return
    subject = Span(0, name, _opens_with(name, text), field="title", role="subject")
    if qualified and subject.sure:
        subject.claims = (f"qualified {keys.key(title)} {qualified[2]}",)
        subject.cues = (f"is {qualified[2].split()[-1]}",) if qualified[2].strip() else ()
    if keys.is_personal(name):
        subject.cues += ("is person",)
    if subject.sure or cased_as_title:
        yield subject


def _opens_with(name: str, text: str) -> bool:
    """A title is a name if the first sentence is about it, perhaps in a fuller form."""
    lines = text[:600].lstrip().split("\n")
    prose = (line for line in lines if len(line) > len(name) + 15 and not line.startswith("#"))
    opening, words = next(prose, "")[: len(name) + 80], name.partition(",")[0].split()
    if name.islower() or not words:
        return False
    in_full = 1 < len(words) < 5 and all(word[0].isupper() for word in words)
    return name in opening or (in_full and opening.startswith(words[0]) and words[-1] in opening)


def in_metadata(metadata: dict[str, str]) -> Iterator[Span]:
    for field, value in metadata.items():
        head = field_word(field)
        if head not in lexicon.UNNAMED_FIELDS:
            for start, surface, name, sure, role, cues, ties in _in_field(field, head, value):
                yield Span(start, surface, sure, "", name, field, role, cues, ties)


@lru_cache(1 << 10)
def field_word(field: str) -> str:
    """The word of a field's name that says what it holds."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", field)
    words = [lexicon.singular(part.lower()) for part in parts]
    if words[-1:] in (["at"], ["on"]):
        return "date"
    known = {
        word for kind in lexicon.kinds().values() for word in kind.fields.split()
    } | lexicon.UNNAMED_FIELDS
    return next((word for word in reversed(words) if word in known), words[-1] if words else "")


@lru_cache(1 << 14)
def _in_field(
    field: str, head: str, value: str
) -> list[tuple[int, str, str, bool, str, tuple[str, ...], tuple[str, ...]]]:
    if value.isdecimal():
        family = _NUMBER_FIELD.fullmatch(field)
        if not family or len(value) > 8 or lexicon.is_common(family[1].lower()):
            return []
        return [
            (0, value, f"{family[1].upper()} {int(value)}", False, "subject", ("own number",), ())
        ]
    spans = combine(list(identifiers_in(value)), list(rules.names_in(value)))
    items = {item[0].strip() for item in _ITEM.finditer(value)}
    of_people = head in lexicon.kinds()["person"].fields.split()
    holds_names = of_people or any(head in kind.fields.split() for kind in lexicon.kinds().values())
    for span in spans:
        if span.surface in items:  # the whole value, so its capital is not from position
            span.role = "author" if head in AUTHORS else "field"
            span.cues += (f"field {head}",)
            span.sure |= holds_names or span.surface.startswith(f"{head}-")
        if head in ("key", "id") and span.surface == value and "." not in field:
            span.role = "subject"
    claims.add_claims(value, spans)
    return [(s.start, s.surface, s.name, s.sure, s.role, s.cues, s.claims) for s in spans]


def combine(identifiers: list[Span], names: list[Span]) -> list[Span]:
    """Both in the order of the text. Where they overlap, a name wins only if it holds the other."""
    spans: list[Span] = []
    reach, in_url = 0, False
    for span in sorted(names + identifiers, key=lambda each: (each.start, -len(each.surface))):
        if span.start >= reach:
            spans.append(span)
            reach, in_url = span.start + len(span.surface), "://" in span.surface
        elif in_url and span.name:
            spans.append(span)
    return spans
