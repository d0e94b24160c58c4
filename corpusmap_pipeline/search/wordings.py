"""Ranks the units and the passages for one wording of a question."""

from collections.abc import Callable
from functools import cached_property

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.search import baselines, phrases, question
from corpusmap_pipeline.search.evidence import scoring
from corpusmap_pipeline.search.evidence.candidates import Search
from corpusmap_pipeline.search.evidence.scoring import Scored
from corpusmap_pipeline.search.filters import Allowed
from corpusmap_pipeline.search.matching import Scores
from corpusmap_pipeline.search.ranking import chains
from corpusmap_pipeline.search.ranking.features import QueryFeatures
from corpusmap_pipeline.search.store.arrays import Array
from corpusmap_pipeline.search.store.index import Index

# A strategy scores the units that are allowed.
STRATEGIES: dict[str, Callable[[QueryFeatures, Array], Scores]] = {
    "map": chains.scores,
    "paper": baselines.paper,
    "bm25": baselines.bm25,
}


class Wording:
    """Units and passages are numbered in order of `doc_id`, which so decides between equals."""

    def __init__(self, index: Index, text: str, allowed: Allowed, strategy: str) -> None:
        if strategy not in STRATEGIES:
            raise CorpusMapError(
                f'unknown strategy "{strategy}"; {did_you_mean(strategy, STRATEGIES)}'
            )
        self.index, self.question = index, question.read(index, text)
        self.query, self.notes = QueryFeatures(index, self.question), [*self.question.notes]
        self._strategy, self._sections = STRATEGIES[strategy], allowed.sections
        self.allowed_units, self.has_phrases = allowed.units, False
        if self.question.insists_on_phrases:
            self._keep_to_phrases()

    def _keep_to_phrases(self) -> None:
        wanted = self.question.phrases
        holding, is_complete = phrases.holding(self.index, wanted, self.allowed_units)
        quoted = " and ".join(f'"{each}"' for each in wanted)
        if not is_complete:
            self.notes.append(
                f"Not every document was searched for {quoted}; add a word or a filter."
            )
        if holding.any():
            self.allowed_units, self.has_phrases = holding, True
        else:
            self.notes.append(f"No document has {quoted}, so the quotation marks were ignored.")

    @cached_property
    def units(self) -> Scores:
        if not self.question.terms and self.has_phrases:  # nothing to rank by but the date
            return Scores((self.index.last_day + 1.0) / 1e8 * self.allowed_units, {})
        return self._strategy(self.query, self.allowed_units)

    @cached_property
    def search(self) -> Search:
        return Search(self.query, self.units.of_units, self._sections)

    @cached_property
    def passages(self) -> Scored:
        return scoring.score(self.search)


def evidence(wordings: list[Wording]) -> Scored:
    """The passages that may answer any of the wordings, with their chances."""
    scored = scoring.together([(each.search, each.passages) for each in wordings])
    return scoring.with_sequels(scored, wordings[0].index)
