"""Gathers the spans that name one thing within a document into one mention."""

import re
from collections import defaultdict
from functools import lru_cache

import msgspec
from xxhash import xxh3_64_intdigest

from corpusmap_pipeline.extraction.spans import Span
from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.names.roles import ROLES

CONTEXT_CHARS = 30
_LEAD = re.compile(r"(?:\s|#[^\n]*+){0,2000}+(?:[^\n]|\n(?!\n)){0,300}+")
_NO_DEFINITION = lexicon.NOT_TYPES | {"person", "city", "team"}


class Mention(msgspec.Struct, gc=False):
    """A row of `mentions`."""

    doc: int
    key: str
    name: str
    form: str
    sure: bool
    role: str
    cues: tuple[str, ...]
    claims: tuple[str, ...]
    context: int | None = None
    start: int | None = None
    defines: bool = False
    fields: list[str] = []
    starts: list[int] = []
    surfaces: list[str] = []


def mentions(doc: int, text: str, spans: list[Span]) -> list[Mention]:
    groups: defaultdict[str, list[Span]] = defaultdict(list)
    for span in spans:
        groups[keys.key(span.name or span.surface)].append(span)
    groups.pop("", None)
    if len(groups) > 1:
        for short, full in _short_forms(groups).items():
            groups[full] += groups.pop(short)
    lead = _LEAD.match(text)
    lead_end = lead.end() if lead else 0
    return [_mention(doc, text, key, group, lead_end) for key, group in groups.items()]


def _short_forms(groups: dict[str, list[Span]]) -> dict[str, str]:
    """A surname, given name or defined acronym stands for the one full name here that has it."""
    fuller: defaultdict[str, set[str]] = defaultdict(set)
    for key, group in groups.items():
        name = group[0].name or group[0].surface
        if " " not in name:
            continue
        for span in group:
            for claim in span.claims:
                if claim.startswith("acronym "):
                    fuller[claim[8:]].add(key)
        words = name.split()
        if any("is person" in span.cues for span in group):
            parts = [words[0], words[-1], f"{words[0]} {words[-1]}"]
        elif len(words) == 2 and _may_be_a_person(key, words):
            parts = [words[-1]]
        else:
            continue
        for part in map(keys.key, parts):
            if part != key and part in groups:
                fuller[part].add(key)
    short = {part: min(full) for part, full in fuller.items() if len(full) == 1 and part in groups}
    short = {part: full for part, full in short.items() if full not in short}
    # Other documents call a person by the title of the document about them, not by the full name.
    for title, full in list(short.items()):
        span = groups[title][0]
        if span.role == "subject" and " " in span.surface and short.get(title) == full:
            short = {
                part: title if to == full else to for part, to in short.items() if part != title
            }
            short[full] = title
    return short


def _may_be_a_person(key: str, words: list[str]) -> bool:
    return key not in keys.well_known() and all(
        word.istitle()
        and not lexicon.is_common(word.lower())
        and word.lower() not in lexicon.heads()
        and word.lower() not in keys.well_known()
        for word in words
    )


def _mention(doc: int, text: str, key: str, group: list[Span], lead_end: int) -> Mention:
    """The first span gives the name, so the one that has it in full comes first."""
    span = group[0]
    name = span.name or span.surface
    own_title = (
        ("own title",) if span.role == "subject" and span.sure and span.field == "title" else ()
    )
    if len(group) > 1:
        if not span.name and (name.isupper() or not span.sure):
            spellings = (each.surface for each in group if each.sure and not each.name)
            name = next((each for each in spellings if keys.key(each) == key), name)
        span = _as_one(group)
        group = [
            each for _, each in sorted({(s.field, s.start): s for s in reversed(group)}.items())
        ]
    mention = Mention(
        doc, key, *_spelling(name), span.sure, span.role, span.cues + own_title, span.claims
    )
    around, best = key, -1
    for each in group:
        if each.surface:
            mention.fields.append(each.field)
            mention.starts.append(start := each.start)
            mention.surfaces.append(each.surface)
            if each.field == "text":
                defines = bool(each.cues) and any(map(_is_definition, each.cues))
                if (worth := 2 * defines + each.sure) > best:
                    best, mention.start, mention.defines = worth, start, defines
                left = start - CONTEXT_CHARS if start > CONTEXT_CHARS else 0
                around += text[left : start + len(each.surface) + CONTEXT_CHARS]
    # What a document opens with is its news, however many others say the same.
    if best >= 0 and span.role == "mention" and mention.starts[0] >= lead_end:
        mention.context = xxh3_64_intdigest(around.encode().translate(None, b" \t\n"))
    return mention


def _as_one(group: list[Span]) -> Span:
    """All that the spans say, in one."""
    whole = Span(0, "", sure=False)
    cues: set[str] = set()
    claims: set[str] = set()
    for span in group:
        whole.sure |= span.sure
        cues.update(span.cues)
        claims.update(span.claims)
        if span.role != whole.role:
            whole.role = min(span.role, whole.role, key=ROLES.index)
    whole.cues, whole.claims = tuple(sorted(cues)), tuple(sorted(claims))
    return whole


@lru_cache(1 << 16)
def _spelling(name: str) -> tuple[str, str]:
    return " ".join(name.split()), keys.form(name)


def _is_definition(cue: str) -> bool:
    return cue.startswith("is ") and cue[3:] not in _NO_DEFINITION
