"""Gathers the spans that name one thing within a document into one mention."""

from collections import defaultdict

from corpusmap_pipeline.mentions.spans import Span
from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.storage.digests import number

ROLES = ("subject", "about", "author", "field", "speaker", "mention")
CONTEXT_CHARS = 30


def mentions(doc: int, text: str, spans: list[Span]) -> list[tuple[object, ...]]:
    """Rows of `mentions`."""
    groups: defaultdict[str, list[Span]] = defaultdict(list)
    for span in spans:
        groups[keys.key(span.name or span.surface)].append(span)
    groups.pop("", None)
    if len(groups) > 1:
        for short, full in _short_forms(groups).items():
            groups[full] += groups.pop(short)
    return [_row(doc, text, key, group) for key, group in groups.items()]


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
    return {part: full for part, full in short.items() if full not in short}


def _may_be_a_person(key: str, words: list[str]) -> bool:
    return key not in keys.well_known() and all(
        word.istitle()
        and not lexicon.is_common(word.lower())
        and word.lower() not in lexicon.heads()
        and word.lower() not in keys.well_known()
        for word in words
    )


def _row(doc: int, text: str, key: str, group: list[Span]) -> tuple[object, ...]:
    first = group[0]
    name = first.name or first.surface
    if len(group) == 1:
        sure, role, cues, claims = first.sure, first.role, first.cues, first.claims
    else:
        sure = any(span.sure for span in group)
        role = min({span.role for span in group}, key=ROLES.index)
        cues = tuple(sorted({cue for span in group for cue in span.cues}))
        claims = tuple(sorted({claim for span in group for claim in span.claims}))
        if not first.name and (name.isupper() or not first.sure):
            spellings = (span for span in group if span.sure and not span.name)
            name = next((s.surface for s in spellings if keys.key(s.surface) == key), name)
        places = {(span.field, span.start): span for span in reversed(group)}
        group = [span for _, span in sorted(places.items())]
    if first.role == "subject" and first.sure and first.field == "title":
        cues += ("own title",)
    group = [span for span in group if span.surface]
    in_text = [span for span in group if span.field == "text"]
    best = max(in_text, key=lambda span: (_defines(span), span.sure), default=None)
    context = None
    if role == "mention" and in_text:
        around = (text[max(0, s.start - CONTEXT_CHARS) : s.end + CONTEXT_CHARS] for s in in_text)
        context = number(key, "".join("".join(around).split()))
    return (
        *(doc, key, " ".join(name.split()), keys.form(name), sure, role, cues, claims, context),
        best and best.start,
        bool(best and _defines(best)),
        [span.field for span in group],
        [span.start for span in group],
        [span.surface for span in group],
    )


def _defines(span: Span) -> bool:
    return bool(span.cues) and any(cue[:3] == "is " and cue != "is person" for cue in span.cues)
