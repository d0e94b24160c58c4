"""Stops a vanished source from emptying the map, without ever holding up a revocation."""

import polars as pl

from corpusmap_pipeline.documents.source import Outcome, file_digest
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.run import Run
from corpusmap_pipeline.storage.tables import FILES

# Losing most of fewer documents than this is ordinary editing.
FEW_DOCUMENTS = 5


def hold_back_losses(run: Run, outcomes: list[Outcome], access_changed: set[str]) -> bool:
    """Apply the guard to tonight's outcomes, and say whether a document may have been revoked."""
    gone = {each.source: _gone(each) for each in outcomes}
    withholding = bool(access_changed) or any(each.withheld for each in outcomes)
    if not run.options.allow_deletions:
        losers = [each for each in outcomes if _lost_most(each)]
        revoked = {
            each.source: _revoked(run, each, outcomes) if losers else []
            for each in outcomes
        }
        for each in losers:
            lost = gone[each.source].filter(~pl.col("file").is_in(revoked[each.source]))
            if not each.listing.missing and 2 * lost.height <= each.before.height:
                continue
            if not (any(revoked.values()) or access_changed):
                raise CorpusMapError(_complaint(run, each, lost.height))
            run.failures.append(_complaint(run, each, lost.height))
            if each.source not in access_changed:
                each.keep_old(pl.col("doc").is_in(lost["doc"].implode()) & ~pl.col("restricted"))
    # A document that leaves while anything is withheld may have moved behind a restriction.
    return any(
        gone[each.source].height and (withholding or each.restricts) for each in outcomes
    )


def _gone(outcome: Outcome) -> pl.DataFrame:
    return outcome.before.filter(~pl.col("doc").is_in(outcome.kept().implode()))


def _lost_most(outcome: Outcome) -> bool:
    before, now = outcome.before.height, outcome.kept().len()
    if outcome.listing.missing:
        return True
    return 2 * now < before and (before >= FEW_DOCUMENTS or not now)


def _revoked(run: Run, own: Outcome, outcomes: list[Outcome]) -> list[str]:
    """The source's files that are now withheld in whole or part, here or under another name."""
    gone = set(_gone(own)["file"])
    if not gone:
        return []
    hidden = {file_digest(path) for each in outcomes for path in each.listing.withheld.values()}
    known = run.staging.read(FILES, own.source).iter_rows()
    moved = {name for name, digest in known if digest.partition(".")[0] in hidden}
    unread = {file for *_, file in own.skipped} if own.restricts else set()
    return sorted(gone & (own.withheld.keys() | moved | unread))


def _complaint(run: Run, outcome: Outcome, lost: int) -> str:
    location = run.project.location(outcome.source)
    if not outcome.listing.missing:
        trouble = f"has lost {lost:,} of its {outcome.before.height:,} documents"
    elif outcome.before.height:
        trouble = f"is missing ({location})"
    else:
        return f'source "{outcome.source}": no such folder: {location}'
    return f'source "{outcome.source}" {trouble}; if that is meant, add --allow-deletions'
