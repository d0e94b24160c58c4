"""What somebody said may stand only in another's words, as it does in a meeting's summary."""

from typing import NamedTuple

from corpusmap_pipeline.search.filters import Allowed, as_list, counted
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.rows import Grain, Matcher
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.wordings import Wording


class Scope(NamedTuple):
    """Where a search looks, and for what."""

    allowed: Allowed
    wordings: list[Wording]
    caveat: str = ""  # for the last line of a list
    is_widened: bool = False

    @property
    def asked(self) -> list[Wording]:
        return [each for each in self.wordings if each.question.text]

    def matches(self, index: Index, grain: Grain = Grain.SECTION) -> int:
        return Matcher(index, self.allowed, grain).count(self.asked)


def scope(index: Index, request: Request) -> Scope:
    """With `by`, it takes in the sections that name the person if only those match."""
    allowed = request.filters.allowed(index)
    if request.is_of_records:  # a later comment does not date its ticket
        allowed = allowed.of(index, allowed.sections & index.sections.of_own_date())
    texts = [each for each in dict.fromkeys(request.wordings) if each.strip()] or [""]

    def within(allowed: Allowed, name: str = "") -> Scope:
        asked = (f"{text} {name}" if text and name else text for text in texts)
        return Scope(allowed, [Wording(index, each, allowed, request.strategy) for each in asked])

    own = within(allowed)
    if allowed.reported is None or not allowed.reported.any():
        return own
    names = as_list(request.filters.by)
    who = " or ".join(names)
    count = within(allowed.of(index, allowed.reported)).matches(index) if request.is_asked else 0
    if not allowed.sections.any() or (count and not own.matches(index)):
        both = allowed.of(index, allowed.sections | allowed.reported)
        lack = f"by {who} has every word" if allowed.sections.any() else f"is signed by {who}"
        caveat = f"Incomplete: nothing {lack}, so text that names them is added."
        # The name finds the place in another's text, but in a person's own only the signature.
        widened = within(both, who if len(names) == 1 and not allowed.sections.any() else "")
        return widened._replace(caveat=caveat, is_widened=True)
    if count:
        caveat = f" Not listed: {counted(count, 'section')} in which others name {who}."
        return own._replace(caveat=caveat)
    return own
