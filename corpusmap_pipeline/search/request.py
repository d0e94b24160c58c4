"""What a search is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.search.filters import Filters

BUDGET = 6000  # characters
LEAST_BUDGET = 300
BUDGET_PER_HIT = 700  # where a number of hits is asked for, and no budget
MOST_WORDINGS = 8
SORTS = ("date", "newest")


@dataclass(frozen=True)
class Request:
    wordings: Sequence[str]
    filters: Filters = field(default_factory=Filters)
    k: int | None = None  # with None, the budget decides
    offset: int = 0
    budget: int | None = None
    sort: str | None = None
    fields: Sequence[str] = ()
    strategy: str = "map"

    def __post_init__(self) -> None:
        if self.k is not None and self.k < 1:
            raise CorpusMapError(f"k is {self.k}, which asks for nothing; give 1 or more")
        if self.offset < 0:
            raise CorpusMapError(
                f"offset is {self.offset}, which is before the first hit; give 0 or more"
            )
        if self.room < LEAST_BUDGET:
            raise CorpusMapError(
                f"a budget of {self.budget} characters holds no hit; give {LEAST_BUDGET} or more"
            )
        if self.sort is not None and self.sort not in SORTS:
            raise CorpusMapError(f'unknown order "{self.sort}"; {did_you_mean(self.sort, SORTS)}')
        if len(self.wordings) > MOST_WORDINGS:
            raise CorpusMapError(
                f"{len(self.wordings)} wordings are too many; give {MOST_WORDINGS} at most"
            )

    @property
    def room(self) -> int:
        """The most characters to print."""
        if self.budget is not None:
            return self.budget
        return max(BUDGET, BUDGET_PER_HIT * ((self.k or 0) + 1))

    @property
    def is_asked(self) -> bool:
        return any(map(str.strip, self.wordings))

    @property
    def is_of_records(self) -> bool:
        """Whether it lists records by their fields, and asks nothing of their text."""
        only = self.filters
        return bool(self.fields or only.where) and not (self.is_asked or only.entity or only.by)

    @property
    def is_list(self) -> bool:
        """Whether each hit is one line, and the reply says whether it has them all."""
        is_bare = not self.is_asked and bool(self.filters)
        return bool(self.sort or self.fields or self.filters.by or self.filters.where or is_bare)
