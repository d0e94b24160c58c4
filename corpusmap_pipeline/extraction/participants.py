"""The people that a document's structure shows: authors, speakers, attendees and signatures."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from corpusmap_pipeline.extraction.spans import PERSON, Claim, ClaimKind, Cue, CueKind, Span
from corpusmap_pipeline.language import lines
from corpusmap_pipeline.names import dictionary, keys, lexicon, people
from corpusmap_pipeline.names.roles import Role
from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.readers.sections import PATH_SEPARATOR, PlacedSection

LONGEST_NAME = 5  # words
_LINE = re.compile(r"[^\n]+")
_ACCOUNT = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+|(?<![\w/])@\w[\w.-]{0,60}\b")
_URL = re.compile(r"\bhttps?://[^\s()<>,;]+")
_ASIDE = re.compile(
    r"\([^()]*\)|<[^<>]*>|\s[-–—]\s.*|:\s.*|\s(?:aka|a\.k\.a\.|via|on behalf of)\s.*"
)
_AFFILIATION = re.compile(r"\|[^@|]*(?=\||$)")  # "Mira Osei | Acme", where a label is one person's
_PART = re.compile(r"[^;]+")
_ITEM = re.compile(r"[^,;|/+]+")
_CONJUNCTION = re.compile(r"(?<!\S)(?:and|und|et|&)(?=\s)")
_NAME = re.compile(r"\w(?:[\w .,'’\"“”-]*\w)?")
_NICKNAME = re.compile(r"(?:\baka |a\.k\.a\. |\w [\"“])(\w[\w-]+)")
_TAG = re.compile(r" \((\w[\w-]+)\)")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
_LABELLED = re.compile(
    rf"^\W{{0,6}}+(?=[^:]{{0,{max(map(len, lexicon.ATTENDEES)) + 3}}}+:)"  # a quick test first
    rf"(?:{'|'.join(sorted(lexicon.ATTENDEES))})\W{{0,3}}:(.*(?:\n\s?[-*+•] .*)*)",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(r"^[-~ \t]{0,20}([^\W\d][\w.-]{1,25}(?: [\w.-]{1,25}){1,2})[ \t]*$", re.M)
_ATTENDEE = Cue(CueKind.FIELD, "attendee")


def has_account(value: str) -> bool:
    return "@" in value and bool(_ACCOUNT.search(value))


def listed(value: str, offset: int = 0, role: Role = Role.FIELD, field: str = "text") -> list[Span]:
    """The people in a field's value or a label, and their accounts."""
    return [
        replace(span, start=offset + line.start() + span.start, role=role, field=field)
        for line in _LINE.finditer(value)
        for span in _in_line(line[0][:2000])
    ]


@lru_cache(1 << 14)
def _in_line(line: str) -> list[Span]:
    """One person as "Osei, Mira (@mosei) <mo@acme.example>", or several between commas."""
    line = _URL.sub(_spaces, line)
    accounts = [Span(each.start(), each[0], cues=(PERSON,)) for each in _ACCOUNT.finditer(line)]
    bare = _ASIDE.sub(_spaces, _ACCOUNT.sub(_spaces, line))
    if accounts and len(bare.split()) <= LONGEST_NAME and bare.count(",") < 2:
        items = [(0, bare.rstrip(", "))]
    else:
        items = list(_items(_CONJUNCTION.sub(lambda found: ";" * len(found[0]), bare)))
    names = [span for start, item in items if (span := _name(start, item))]
    if len(names) == 1 and len({keys.form(each.surface) for each in accounts}) == len(accounts):
        accounts += [Span(each.start(1), each[1]) for each in _NICKNAME.finditer(line)]
        names[0].claims = tuple(Claim(ClaimKind.ACCOUNT, keys.key(a.surface)) for a in accounts)
        tags = (Claim(ClaimKind.TAGGED, keys.key(tag)) for tag in _TAG.findall(line))
        names[0].claims += tuple(tags)
    return names + accounts


def _items(line: str) -> Iterator[tuple[int, str]]:
    """Each name and its start. A comma parts two, except in "Osei, Mira; Mensah, Kofi"."""
    for part in _PART.finditer(line):
        items = [part] if people.is_family_first(part[0]) else _ITEM.finditer(line, *part.span())
        yield from ((item.start(), item[0]) for item in items)


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _name(start: int, item: str) -> Span | None:
    found = _NAME.search(item)
    if not found or "  " in found[0] or not any(map(str.isalpha, found[0])):
        return None
    words = found[0].split()
    lower = [word for word in words if word.islower() and word not in people.PARTICLES]
    is_remark = len(words) > 1 and any(map(dictionary.is_everyday, lower))
    if len(words) > LONGEST_NAME or len(found[0]) < 2 or is_remark:
        return None
    name = people.plain(found[0])
    return Span(start + found.start(), found[0], name=name * (name != found[0]), cues=(PERSON,))


def speakers(text: str, sections: Sequence[PlacedSection]) -> Iterator[Span]:
    """The name in the label that opens each turn or comment."""
    for section in sections:
        if section.kind in (SectionKind.TURN, SectionKind.COMMENT) and section.author:
            at = text.find(section.author, section.char_start, section.char_start + 400)
            role = Role.SPEAKER if section.kind is SectionKind.TURN else Role.AUTHOR
            yield from (
                listed(_AFFILIATION.sub(_spaces, section.author), at, role) if at >= 0 else ()
            )


def attendees(text: str, sections: Sequence[PlacedSection]) -> Iterator[Span]:
    """The entries of a list under a heading or label such as "Attendees"."""
    lists = [found.span(1) for found in lines.finditer(_LABELLED, text)] if ":" in text else []
    for section in sections:
        if section.kind is SectionKind.HEADING and _lists_attendees(section.heading):
            heading_end = text.find("\n", section.char_start, section.char_end)
            lists += [(heading_end, section.char_end)] if heading_end >= 0 else []
    for start, end in lists:
        for line in _LINE.finditer(text, start, end):
            entry = _entry(line[0])
            for span in listed(entry, line.start()):
                yield replace(span, cues=(*span.cues, _ATTENDEE))


@lru_cache(1 << 12)
def _lists_attendees(path: str) -> bool:
    words = re.findall(r"[^\W\d]+", path.rpartition(PATH_SEPARATOR)[2].lower())
    return len(words) <= 3 and not lexicon.ATTENDEES.isdisjoint(words)


def _entry(line: str) -> str:
    """The part of a list's line that holds names, in its place: a table's is its first cell."""
    if bullet := _BULLET.match(line):
        return _AFFILIATION.sub(_spaces, line[bullet.end() :]).rjust(len(line))
    if line.lstrip().startswith("|"):
        end = line.find("|", line.index("|") + 1)
        return line[:end] if " " in line[:end].strip("| ") else ""
    return line


def signature(text: str, author: str, ignored: Sequence[tuple[int, int]]) -> Iterator[Span]:
    """The full name under a mail, where it resembles the sender's name or address."""
    sender = listed(author)
    known = {part[:4] for each in sender for part in re.findall(r"[^\W\d_]{3,}", _own(each))}
    accounts = [keys.key(each.surface) for each in sender if "@" in each.surface]
    for edge in sorted({*(start for start, _ in ignored), len(text)})[-3:]:
        start = text.rfind("\n", 0, max(0, edge - 60)) + 1
        for line in lines.finditer(_SIGN_OFF, text, start, edge + 80):
            name = line[1]
            if people.is_personal(name) and any(p[:4] in known for p in keys.fold(name).split()):
                claims = tuple(Claim(ClaimKind.ACCOUNT, each) for each in accounts)
                yield Span(line.start(1), name, role=Role.AUTHOR, cues=(PERSON,), claims=claims)


def _own(span: Span) -> str:
    return keys.fold(span.surface.lstrip("@").partition("@")[0])
