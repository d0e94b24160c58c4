"""Chooses what a page quotes: an overview, and facts that are informative, recent and unlike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from rapidfuzz import fuzz

from corpusmap_pipeline.entity_pages import quotes
from corpusmap_pipeline.storage.tables import ROLES


@dataclass(frozen=True)
class Tuning:
    closest: int = 3  # documents read for being about the entity, or defining it
    newest: int = 7  # and for being recent
    facts: int = 5
    alike: int = 70  # per cent of similarity at which two facts are one


TUNING = Tuning()
_TELLING = re.compile(r"\b(?:\w{3,}ed|is|are|was|will|must|owns?|has|needs?|because)\b")
_SMALL_TALK = re.compile(r"^(?:hi|hey|hello|thanks|thank you)\b|\?$|\bjoined\b", re.IGNORECASE)
_STATE = re.compile(r"^(?:status|state|assignee|owner|authors?|priority|stage): *\S", re.I | re.M)


class Fact(NamedTuple):
    score: float
    date: str
    path: str
    line: int
    text: str
    page: str = ""
    defines: bool = False
    of: str = ""  # for a field's value: the title of its document


def candidates(links: pl.DataFrame) -> pl.DataFrame:
    """The few links of each entity whose documents are worth opening. `order` is newest first."""
    role = pl.col("rank")
    usable = links.filter(
        role <= ROLES.index("mention"), pl.col("start").is_not_null() | ~pl.col("message")
    )
    closeness = pl.when(role == 0).then(0).when("defines").then(1).otherwise(2)
    closest = (
        usable.filter((role <= ROLES.index("about")) | pl.col("defines"))
        .sort(closeness, role, "order", "doc")
        .group_by("entity")
        .head(TUNING.closest)
    )
    newest = (
        usable.sort(pl.col("start").is_null(), "order", "doc")
        .unique(["entity", "order"], keep="first", maintain_order=True)
        .group_by("entity")
        .head(TUNING.newest)
    )
    return pl.concat([closest, newest]).unique(["entity", "doc"])


def gather(
    wanted: pl.DataFrame, parts: Iterable[pl.LazyFrame], names: Mapping[int, list[str]]
) -> dict[int, list[Fact]]:
    """The facts that `wanted` offers, by entity. `wanted` has its documents' columns too."""
    columns = (
        "entity",
        "rank",
        "start",
        "defines",
        "path",
        "line",
        "date",
        "title",
        "format",
        "opening",
    )
    by_doc: defaultdict[int, list[tuple]] = defaultdict(list)  # type: ignore[type-arg]
    for doc, *row in wanted.select("doc", *columns).iter_rows():
        by_doc[doc].append(tuple(row))
    facts: defaultdict[int, list[Fact]] = defaultdict(list)
    is_wanted = pl.col("doc").is_in(wanted["doc"].unique().implode())
    for part in parts if by_doc else ():
        for doc, head, text in (
            part.filter(is_wanted).select("doc", "head", "text").collect().iter_rows()
        ):
            for entity, *link in by_doc[doc]:
                facts[entity] += _from_document(head, text, names[entity], *link)
    return facts


def _from_document(
    head: str,
    text: str,
    names: list[str],
    rank: int,
    start: int | None,
    defines: bool,
    path: str,
    line: int,
    date: str,
    title: str,
    format_: str,
    opening: str,
) -> Iterator[Fact]:
    day, is_subject = date[:10], ROLES[rank] == "subject"
    if (
        is_subject
        and not defines
        and (first := re.search(r"\s+".join(map(re.escape, opening.split()[:6])), text[:20_000]))
    ):
        start = first.start()
    if start is not None:
        quote = quotes.sentence_at(text, start, paged=format_ in ("pdf", "pptx"))
        score = _worth(quote) + (rank <= ROLES.index("about")) + 2 * is_subject
        yield Fact(
            score, day, path, line + quote.line, quote.text, quote.page, defines or is_subject
        )
    header, first_line = (head + text[:3000]), line - head.count("\n")
    if is_subject:
        places = [match.start() for match in _STATE.finditer(header[:1500])][:3]
    elif ROLES[rank] in ("author", "field") and start is None:
        places = [at for name in names if (at := header.find(name)) >= 0][:1]
    else:
        places = []
    for at in places:
        quote = quotes.line_at(header, at)
        yield Fact(
            3 if is_subject else 1,
            day,
            path,
            first_line + quote.line,
            quote.text,
            of="" if is_subject else title,
        )


def _worth(quote: quotes.Quote) -> float:
    """A whole statement of some length tells more than a fragment, a list or a greeting."""
    words = quote.text.split()
    lower = sum(map(str.islower, words))
    if (len(words) < 5 or lower < 2) and quote.text.isascii():
        return -1
    return (
        1
        + quote.whole
        + min(lower, 16) / 16
        + 0.5 * min(len(_TELLING.findall(quote.text)), 2)
        - 2 * bool(_SMALL_TALK.search(quote.text))
    )


def choose(facts: list[Fact]) -> tuple[Fact | None, list[Fact]]:
    """The overview, and the key facts from the best down."""
    ranked = sorted((fact for fact in facts if fact.text), reverse=True)
    overview = next((fact for fact in ranked if fact.defines and fact.score > 1), None)
    chosen = [overview] if overview else []
    for fact in ranked:
        unlike = all(
            fuzz.ratio(fact.text + fact.of, each.text + each.of) < TUNING.alike for each in chosen
        )
        if unlike and len(chosen) <= TUNING.facts and (fact.score > 0 or not chosen):
            chosen.append(fact)
    return overview, chosen[bool(overview) :][: TUNING.facts]
