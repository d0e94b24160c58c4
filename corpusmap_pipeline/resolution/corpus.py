"""All that resolution knows of a corpus."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import polars as pl

from corpusmap_pipeline.extraction.spans import ClaimKind
from corpusmap_pipeline.resolution import directory, labels, profile
from corpusmap_pipeline.resolution.profile import Statement
from corpusmap_pipeline.resolution.usage import Usage


class Corpus:
    def __init__(
        self,
        contents: pl.LazyFrame,
        documents: pl.DataFrame,
        sections: pl.LazyFrame,
        mentions: pl.LazyFrame,
    ) -> None:
        """`documents` are in the order of their ids."""
        self.documents, self.all_mentions = documents, mentions
        copies = documents.filter(profile.is_copy())["doc"].implode()
        self.mentions = mentions.filter(~pl.col("doc").is_in(copies))
        self.is_boilerplate = profile.boilerplate(self.mentions)
        self.spellings = profile.spellings(self.mentions, self.is_boilerplate)
        self.counted = profile.counts(self.spellings)
        self.claims = profile.claims(mentions)
        originals = self.claims.filter(~pl.col("doc").is_in(copies))
        self.statements = profile.statements(originals, documents)
        self.statements += profile.channel_renames(documents)
        self.rows = directory.rows(contents)
        self.usage = Usage(contents)
        self.labels = labels.Labels(documents, sections)

    def stated(self, *kinds: ClaimKind) -> list[Statement]:
        return [each for kind in kinds for each in self._by_kind.get(kind, ())]

    def documents_of(self, keys: Iterable[str]) -> defaultdict[str, set[int]]:
        named = self.mentions.filter(pl.col("key").is_in(list(keys))).group_by("key").agg("doc")
        return defaultdict(
            set, {key: set(docs) for key, docs in named.collect(engine="streaming").iter_rows()}
        )

    @cached_property
    def _by_kind(self) -> dict[ClaimKind, list[Statement]]:
        by_kind: dict[ClaimKind, list[Statement]] = {}
        for each in self.statements:
            by_kind.setdefault(each.kind, []).append(each)
        return by_kind
