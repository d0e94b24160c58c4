"""What reading a source found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from corpusmap_pipeline.stages.documents.listing import Listing
from corpusmap_pipeline.stages.documents.versions import Version
from corpusmap_pipeline.storage.parts import among


class Skipped(NamedTuple):
    """A row of the table `skipped`."""

    path: str
    reason: str
    source: str
    file: str


@dataclass
class Outcome:
    """What a source holds now. Nothing old has been dropped yet."""

    source: str
    listing: Listing
    before: pl.DataFrame  # doc, file, given_id, key and restricted, as the map holds them
    recorded: dict[str, Version]  # the files that those were read from
    restricts: bool  # whether the source carries restrictions of any kind
    hides_skips: bool  # whether only a file's content can tell who may know of it
    docs: list[pl.Series] = field(default_factory=list)
    arrivals: list[pl.DataFrame] = field(default_factory=list)  # file and given_id, of new docs
    # A file with withheld records has no entry, for its digest derives from them too.
    files: dict[str, Version] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    hidden_skips: list[Skipped] = field(default_factory=list)  # told only to whoever builds
    passed_over: Counter[tuple[str, str]] = field(default_factory=Counter)  # by file and reason
    withheld: dict[str, list[int]] = field(default_factory=dict)  # fingerprints, by file
    unread: set[str] = field(default_factory=set)  # files that could not be read to their end
    stale: set[str] = field(default_factory=set)  # those of them whose earlier text is kept
    reused: int = 0  # documents that were not read again
    entries: list[pl.DataFrame] = field(default_factory=list)  # rows of that table
    # Documents that were not read, each a `copy` of a `doc` that this map or a lender holds.
    copies: list[pl.DataFrame] = field(default_factory=list)
    restricted: set[str] = field(default_factory=set)  # files of which some part is restricted

    def reuse(self, docs: pl.Series, passed_over: pl.DataFrame) -> None:
        """Take over what an earlier reading of some files gave."""
        self.docs.append(docs)
        self.reused += docs.len()
        self.passed_over.update({(file, why): n for file, why, n in passed_over.iter_rows()})

    def kept(self) -> pl.Series:
        return pl.concat([self.before["doc"].clear(), *self.docs])

    def lost(self) -> pl.DataFrame:
        """The map's documents that are gone, and not merely edited."""
        gone = self.before.filter(~among(self.kept()))
        names = ["file", "given_id"]
        return gone.join(pl.concat([gone[names].clear(), *self.arrivals]), on=names, how="anti")

    def skip(self, file: str, reason: str, key: str = "", hidden: bool = False) -> None:
        row = Skipped(f"{file}#{key}" if key else file, reason, self.source, file)
        (self.hidden_skips if hidden else self.skipped).append(row)
        if hidden:
            self.withheld.setdefault(file, []).append(0)
