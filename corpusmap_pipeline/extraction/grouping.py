"""Gathers the spans that name one thing within a document into one mention."""

import re
from collections import defaultdict
from functools import lru_cache

import msgspec
from xxhash import xxh3_64_intdigest

from corpusmap_pipeline.extraction.spans import TEXT, Claim, ClaimKind, Cue, CueKind, Span
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.names.roles import ROLES, Role

CONTEXT_CHARS = 30
_LEAD = re.compile(r"(?:\s|#[^\n]*+){0,2000}+(?:[^\n]|\n(?!\n)){0,300}+")
_NO_DEFINITION = lexicon.NOT_TYPES | {"person", "city", "team"}
Groups = defaultdict[str, list[Span]]


class Mention(msgspec.Struct, gc=False):
    """A row of `mentions`."""

    doc: int
    key: str
    name: str
    form: Form
    is_confident: bool
    role: Role
    cues: tuple[Cue, ...]
    claims: tuple[Claim, ...]
    context: int | None = None
    start: int | None = None
    defines: bool = False
    fields: list[str] = []
    starts: list[int] = []
    surfaces: list[str] = []


def mentions(doc: int, text: str, spans: list[Span]) -> list[Mention]:
    groups: Groups = defaultdict(list)
    for span in spans:
        groups[keys.key(span.name or span.surface)].append(span)
    groups.pop("", None)
    if len(groups) > 1:
        _join_abbreviations(groups)
        _claim_short_forms(groups)
    lead = lead_end(text)
    return [_mention(doc, text, key, group, lead) for key, group in groups.items()]


def lead_end(text: str) -> int:
    """Where the opening paragraph ends. It is the document's news, however many repeat it."""
    lead = _LEAD.match(text)
    return lead.end() if lead else 0


def context(text: str, start: int, end: int) -> int:
    """A digest of the words around a name, which a template repeats."""
    around = text[start - CONTEXT_CHARS if start > CONTEXT_CHARS else 0 : end + CONTEXT_CHARS]
    return xxh3_64_intdigest(around.encode().translate(None, b" \t\n"))


def _join_abbreviations(groups: Groups) -> None:
    """An abbreviation means what this document says that it does."""
    meanings: defaultdict[str, set[str]] = defaultdict(set)
    for key, group in groups.items():
        for span in group:
            for claim in span.claims:
                if claim.kind is ClaimKind.ACRONYM and claim.other != key:
                    meanings[claim.other].add(key)
    for short, (full, *rivals) in meanings.items():
        if not rivals and short in groups and full not in meanings:
            groups[full] += groups.pop(short)


def _claim_short_forms(groups: Groups) -> None:
    """A surname or given name may stand for the one full name here that has it."""
    fuller: defaultdict[str, list[str]] = defaultdict(list)
    for key, group in groups.items():
        name = group[0].name or group[0].surface
        if " " not in name:
            continue
        if any(span.is_person for span in group):
            forms = people.short_forms(name)
        else:
            forms = (keys.key(name.split()[-1]),) if _may_be_a_person(name) else ()
        for short in groups.keys() & forms:
            fuller[short].append(key)
    for short, bearers in fuller.items():
        full = [key for key in bearers if key not in fuller]  # "Mira O" is itself short
        if len(full) == 1:
            groups[short][0].claims += (Claim(ClaimKind.SHORT_FOR, full[0]),)


@lru_cache(1 << 16)
def _may_be_a_person(name: str) -> bool:
    """Two words that are nothing else are often a name that no list has."""
    words = name.lower().split()
    return (
        len(words) == 2
        and name.istitle()
        and keys.key(name) not in gazetteer.well_known()
        and not any(dictionary.is_everyday(w) or w in gazetteer.well_known() for w in words)
    )


def _mention(doc: int, text: str, key: str, group: list[Span], lead: int) -> Mention:
    """The first span gives the name, so the one that has it in full comes first."""
    span = group[0]
    name = span.name or span.surface
    if len(group) > 1:
        if not span.name and (name.isupper() or not span.is_confident):
            spellings = (each.surface for each in group if each.is_confident and not each.name)
            name = next((each for each in spellings if keys.key(each) == key), name)
        span = _as_one(group)
        by_place = {(each.field, each.start): each for each in reversed(group)}
        group = [by_place[place] for place in sorted(by_place)]
    name, form = _spelling(name)
    mention = Mention(doc, key, name, form, span.is_confident, span.role, span.cues, span.claims)
    around, best = 0, -1
    for each in group:
        if surface := each.surface:
            start = each.start
            mention.fields.append(each.field)
            mention.starts.append(start)
            mention.surfaces.append(surface)
            if each.field == TEXT:
                defines = bool(each.cues) and any(map(_is_definition, each.cues))
                if (worth := 2 * defines + each.is_confident) > best:
                    best, mention.start, mention.defines = worth, start, defines
                around ^= context(text, start, start + len(surface))
    if best >= 0 and mention.starts[0] >= lead and span.role is Role.MENTION:
        mention.context = around
    return mention


def _as_one(group: list[Span]) -> Span:
    """All that the spans say, in one."""
    whole = Span(0, "", is_confident=False)
    cues: set[Cue] = set()
    claims: set[Claim] = set()
    for span in group:
        whole.is_confident |= span.is_confident
        cues.update(span.cues)
        claims.update(span.claims)
        if span.role is not whole.role:
            whole.role = min(span.role, whole.role, key=ROLES.index)
    if cues or claims:
        whole.cues, whole.claims = tuple(sorted(cues)), tuple(sorted(claims))
    return whole


@lru_cache(1 << 16)
def _spelling(name: str) -> tuple[str, Form]:
    name = " ".join(name.split())
    return name, keys.form(name)


def _is_definition(cue: Cue) -> bool:
    return bool(cue.word) and cue.kind is CueKind.DEFINED_AS and cue.word not in _NO_DEFINITION
