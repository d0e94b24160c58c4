"""The search form, and the marking of its words in the passages that come back."""

from collections.abc import Callable, Mapping

from markupsafe import Markup
from msgspec import Struct, structs

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.search.results import Results
from corpusmap_pipeline.search.store import words
from corpusmap_pipeline.search.store.index import Index

HITS, LIST_ROWS = 10, 30  # on one page
BUDGET = 16_000
LONGEST = 2000  # characters in a field of the form


class Question(Struct, frozen=True):
    """The fields of the form, which are the options of `corpusmap search`."""

    q: str = ""
    entity: str = ""
    by: str = ""
    where: str = ""  # several conditions are parted by ";"
    source: str = ""
    since: str = ""
    until: str = ""
    sort: str = ""

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Question":
        return cls(*(query.get(name, "").strip() for name in cls.__struct_fields__))

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in structs.asdict(self).items() if value}

    @property
    def is_narrowed(self) -> bool:
        return bool(self.given.keys() - {"q"})

    @property
    def page_size(self) -> int:
        return LIST_ROWS if self.sort or self.by or self.where or not self.q else HITS

    def ask(self, found: Map, offset: int) -> Results:
        if any(len(value) > LONGEST for value in self.given.values()):
            raise CorpusMapError(f"that is too long to search for; give {LONGEST:,} characters")
        return found.search(
            self.q,
            self.page_size,
            budget=BUDGET if self.page_size == LIST_ROWS else None,
            offset=offset,
            entity=self.entity or None,
            by=self.by or None,
            where=[each for each in self.where.split(";") if each.strip()] or None,
            source=self.source or None,
            since=self.since or None,
            until=self.until or None,
            sort=self.sort or None,
        )


def marker(index: Index, question: str) -> Callable[[str], Markup]:
    """A function that marks the question's words in a text, in any of their forms."""
    asked = {term for word in words.asked(question) for term in index.terms(word)}

    def marked(text: str) -> Markup:
        pieces, done = [], 0
        for word in words.WORD.finditer(text):
            if not asked.isdisjoint(index.terms(word[0].lower())):
                pieces += [text[done : word.start()], Markup("<mark>{}</mark>").format(word[0])]
                done = word.end()
        return Markup("").join([*pieces, text[done:]])

    return marked
