"""Chooses what a page quotes: an overview, and facts that are informative, recent and unlike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from rapidfuzz import fuzz, process

from corpusmap_pipeline.names.roles import ROLES
from corpusmap_pipeline.stages.entity_pages import quotes


@dataclass(frozen=True)
class Tuning:
    closest: int = 3  # documents read for being about the entity, or defining it
    newest: int = 7  # and for being recent
    facts: int = 5
    alike: int = 70  # per cent of similarity at which two facts are one


TUNING = Tuning()
SUBJECT, ABOUT, AUTHOR, MEMBER = map(ROLES.index, ("subject", "about", "author", "member"))
_SUMMARY = re.compile(
    r"\n#* ?(?:Summary|Abstract|Overview)\n(?:[-=]+\n|\s|<!--(?s:.{0,4000}?)-->)*+(?=\w)"
)
_TELLING = re.compile(r"\b(?:\w{3,}ed|is|are|was|will|must|owns?|has|needs?|because)\b")
_SMALL_TALK = re.compile(r"^(?:hi|hey|hello|thanks|thank you)\b|\?$|\bjoined\b", re.IGNORECASE)
_STATE = re.compile(r"^(?:status|state|assignee|owner|authors?|priority|stage): *\S", re.I | re.M)


class Fact(NamedTuple):
    score: float
    date: str
    path: str
    line: int
    text: str
    doc: int
    page: str = ""
    defines: bool = False
    of: str = ""  # for a field's value: the title of its document
    wrote: bool = False  # the entity's own words
    said: str = ""  # a model's words for it


class Link(NamedTuple):
    entity: int
    doc: int
    rank: int  # of its role
    start: int | None
    defines: bool
    path: str
    line: int
    date: str
    title: str
    format: str
    opening: str
    message: bool


def candidates(links: pl.DataFrame) -> pl.DataFrame:
    """The few links of each entity whose documents are worth opening. `order` is newest first."""
    role = pl.col("rank")
    # A message's other fields, such as its recipients, tell too little to quote.
    is_field = (role <= ROLES.index("field")) & (~pl.col("message") | (role == AUTHOR))
    usable = links.filter(pl.col("start").is_not_null() | is_field)
    closeness = pl.when(role == SUBJECT).then(0).when("defines").then(1).otherwise(2)
    closest = (
        usable.filter((role <= ABOUT) | pl.col("defines"))
        .sort(closeness, role, "order", "doc")
        .group_by("entity")
        .head(TUNING.closest)
    )
    newest = (
        usable.sort(role == MEMBER, pl.col("start").is_null(), "order", "line", "doc")
        .unique(["entity", "order"], keep="first", maintain_order=True)
        .group_by("entity")
        .head(TUNING.newest)
    )
    return pl.concat([closest, newest]).unique(["entity", "doc"])


def gather(
    wanted: pl.DataFrame, parts: Iterable[pl.LazyFrame], names: Mapping[int, list[str]]
) -> dict[int, list[Fact]]:
    """The facts that the links in `wanted` offer, by entity."""
    by_doc: defaultdict[int, list[Link]] = defaultdict(list)
    for link in map(Link._make, wanted.select(Link._fields).iter_rows()):
        by_doc[link.doc].append(link)
    facts: defaultdict[int, list[Fact]] = defaultdict(list)
    is_wanted = pl.col("doc").is_in(wanted["doc"].unique().implode())
    for part in parts if by_doc else ():
        texts = part.filter(is_wanted).select("doc", "head", "text").collect()
        for doc, head, text in texts.iter_rows():
            links = by_doc[doc]
            for link, fact in _statements(links, text):
                facts[link.entity].append(fact)
            for link in links:
                facts[link.entity] += _field_values(link, head, text, names[link.entity])
    return facts


def _statements(links: list[Link], text: str) -> Iterator[tuple[Link, Fact]]:
    quoted = [
        (quotes.sentence_at(text, at), link)
        for link in links
        if (at := _place(link, text)) is not None
    ]
    places = quotes.Places(text, paged=links[0].format in ("pdf", "pptx"))
    for quote, link in sorted(quoted, key=lambda each: each[0].start):
        line, page = places.of(quote.start)
        is_subject, wrote = link.rank == SUBJECT, link.start is None and link.message
        nearness = 3 * is_subject + (link.rank == ABOUT) - (wrote or link.rank == MEMBER)
        cited = (link.date[:10], link.path, link.line + line)
        defines = link.defines or is_subject
        yield (
            link,
            Fact(
                _worth(quote) + nearness, *cited, quote.text, link.doc, page, defines, wrote=wrote
            ),
        )


def _place(link: Link, text: str) -> int | None:
    """Where the entity is named, its own document is summed up, or its own message starts."""
    if link.rank == SUBJECT and not link.defines:
        return None if link.format == "yaml" else _summary(text, link.opening, link.start)
    return 0 if link.start is None and link.message else link.start


def _summary(text: str, opening: str, otherwise: int | None) -> int | None:
    """Where a document says what it is about: under such a heading, else in its first prose."""
    if heading := _SUMMARY.search(text, 0, 20_000):
        return heading.end()
    at = text.find(" ".join(opening.split()[:4]), 0, 20_000) if opening else -1
    return at if at >= 0 else otherwise


def _field_values(link: Link, head: str, text: str, names: list[str]) -> Iterator[Fact]:
    """The state of the entity's own document, or the field in which another names it."""
    if link.rank == SUBJECT:
        places = [match.start() for match in _STATE.finditer(head + text[:1500])][:3]
    elif ROLES[link.rank] in ("author", "field") and link.start is None and not link.message:
        places = [at for name in names if (at := (head + text[:3000]).find(name)) >= 0][:1]
    else:
        return
    for at in places:
        quote = quotes.line_at(top := head + text[:4000], at)
        line = link.line - head.count("\n") + top.count("\n", 0, quote.start)
        place = (link.date[:10], link.path, line)
        score, title = (3, "") if link.rank == SUBJECT else (1, link.title)
        yield Fact(score, *place, quote.text, link.doc, of=title)


def _worth(quote: quotes.Quote) -> float:
    """A whole statement of some length tells more than a fragment, a list or a greeting."""
    words = quote.text.split()
    lower = sum(map(str.islower, words))
    if (len(words) < 5 or lower < 2) and quote.text.isascii():
        return -1
    return (
        1
        + 1.5 * quote.whole
        + min(lower, 16) / 16
        + 0.5 * min(len(_TELLING.findall(quote.text)), 2)
        - 4 * bool(_SMALL_TALK.search(quote.text))
    )


Chosen = tuple[Fact | None, list[Fact]]  # the overview, and the key facts from the best down


def ranked(facts: list[Fact]) -> list[Fact]:
    return sorted((fact for fact in facts if fact.text), reverse=True)


def choose(facts: list[Fact]) -> Chosen:
    best = ranked(facts)
    overview = next((fact for fact in best if fact.defines and fact.score > 1), None)
    seen = [overview.text] if overview else []
    chosen: list[Fact] = []
    for fact in best:
        if len(chosen) == TUNING.facts or (fact.score <= 0 and (seen or fact.wrote)):
            break
        if not process.extractOne(
            fact.text + fact.of, seen, scorer=fuzz.ratio, score_cutoff=TUNING.alike
        ):
            chosen.append(fact)
            seen.append(fact.text + fact.of)
    return overview, chosen
