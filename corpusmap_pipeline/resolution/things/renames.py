"""Weighs stated, proposed and channel renames against how the two names are used afterwards."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.profile import Statement
from corpusmap_pipeline.resolution.state import Resolution


@dataclass(frozen=True)
class Tuning:
    documents_to_refute: int = 4
    lead_to_refute: int = 3  # times as many later documents with the old name as with the new
    rise_to_take_over: int = 4  # times as many documents with the new name after as before


TUNING = Tuning()
REASONS = {
    ClaimKind.CHANNEL: Reason.CHANNEL_RENAMED,
    ClaimKind.RENAMED: Reason.RENAMED,
    ClaimKind.PROPOSED: Reason.RENAME_TOOK_EFFECT,
}
Uses = defaultdict[str, dict[int, str]]  # by key: the date of each document that uses it


def renames(corpus: Corpus, state: Resolution) -> Iterator[Match]:
    """A stated rename holds if the new name takes the old one's place."""
    mentions, documents = corpus.mentions, corpus.documents
    claims = corpus.stated(*REASONS)
    channels = {keys.key(channel) for channel in documents["channel"].unique()} - {""}
    # A notice that names another existing channel speaks of a sibling.
    stated = [claim for claim in claims if claim.detail not in channels]
    if not stated:
        return
    involved = {key for claim in stated for key in (claim.key, claim.other)}
    written, housed = _in_text(mentions, documents, involved), _in_channels(documents, involved)
    held = [claim for claim in stated if _holds(claim, written, housed)]
    support = Counter[tuple[str, str]]()
    for claim in held:
        support[claim.key, claim.other] += claim.docs
    pairs: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for old, new in support:
        pairs[old].append((old, new))
        pairs[new].append((old, new))
    # Of the claims for one pair, "renamed" sorts last and says it best.
    for (old, new), claim in {(each.key, each.other): each for each in sorted(held)}.items():
        # A thing has one next name, and one name at a time. Rivals give way to the most repeated.
        rivals = [
            (before, after)
            for before, after in {*pairs[old], *pairs[new]} - {(old, new)}
            if before == old
            or (after == new and _coexist(written[before] | housed[before], housed[old]))
        ]
        if all(support[rival] < support[old, new] for rival in rivals):
            yield Match(old, new, REASONS[claim.kind], claim.doc)


def _coexist(first: dict[int, str], second: dict[int, str]) -> bool:
    """Whether one name was in use while a channel bore the other."""
    days = [sorted(filter(None, uses.values())) for uses in (first, second)]
    return all(days) and days[0][0] < days[1][-1] and days[1][0] < days[0][-1]


def _holds(claim: Statement, written: Uses, housed: Uses) -> bool:
    """A rename holds unless the old name lives on; a proposed one only once the new takes over."""
    old, new = (written[key] | housed[key] for key in (claim.key, claim.other))
    day = old.get(claim.doc) or new.get(claim.doc, "")
    old_since = sum(date > day for doc, date in old.items() if doc not in new)
    new_since = sum(date > day for doc, date in new.items() if doc not in old)
    if claim.kind is ClaimKind.PROPOSED:
        # An export gives a channel its latest name throughout, so only text tells of the past.
        new_before = sum("" < date < day for date in written[claim.other].values())
        return new_since > max(old_since, TUNING.rise_to_take_over * new_before)
    lives_on = old_since > max(TUNING.documents_to_refute - 1, TUNING.lead_to_refute * new_since)
    return not (day and lives_on)


def _in_text(mentions: pl.LazyFrame, documents: pl.DataFrame, involved: set[str]) -> Uses:
    named = mentions.filter(pl.col("key").is_in(list(involved)), pl.col("start").is_not_null())
    return _uses(named.select("doc", "key").collect(engine="streaming").join(documents, on="doc"))


def _in_channels(documents: pl.DataFrame, involved: set[str]) -> Uses:
    parts = [
        (channel, keys.key(part))
        for channel in documents["channel"].unique()
        for _, part in keys.known_parts(channel, involved)
    ]
    named = pl.DataFrame(parts, {"channel": pl.String, "key": pl.String}, orient="row")
    return _uses(documents.join(named, on="channel"))


def _uses(frame: pl.DataFrame) -> Uses:
    grouped = frame.group_by("key").agg("doc", "date").iter_rows()
    return defaultdict(
        dict, {key: dict(zip(docs, dates, strict=True)) for key, docs, dates in grouped}
    )
