"""Which names and accounts are people's."""

from dataclasses import dataclass

from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate, is_generic, words_of


@dataclass(frozen=True)
class Tuning:
    """Shares are of the documents that have the name at all."""

    share_taking_part: float = 0.25  # in which it writes, speaks or attends
    share_of_a_handle: float = 0.05  # a handle's letters are also used bare
    share_shaped: float = 0.2


TUNING = Tuning()


def is_person(name: Candidate, has_account: bool, language: str) -> bool:
    """A team can attend and a product can head a speaker's turn, but mostly they are talked of."""
    taking_part = name.by_kind[CueKind.PERSON]
    if name.form is Form.ADDRESS:
        return taking_part > 0 or not _is_plain(name.key.partition("@")[0], language)
    if name.key in gazetteer.well_known() or name.form is Form.NUMBERED or is_generic(name):
        return has_account and taking_part >= TUNING.share_taking_part * name.spread
    if name.by_kind[CueKind.PERSONAL_NAME] >= TUNING.share_shaped * max(name.docs, 1):
        return True
    is_plain = _is_plain(name.name, language)
    share = TUNING.share_of_a_handle if taking_part and not is_plain else TUNING.share_taking_part
    if (taking_part or not is_plain) and name.as_handle >= max(1, share * name.spread):
        return True
    is_word = is_plain and (" " in name.name or name.use.lower_docs > 2 * taking_part)
    is_active = taking_part >= max(1, TUNING.share_taking_part * name.spread)
    return is_active and (has_account or not is_word)


def _is_plain(name: str, language: str) -> bool:
    """Whether it is everyday words, as "support" and "Action Items" are."""
    return all(
        dictionary.is_everyday(word, language) and not people.is_given_name(word)
        for word in words_of(name)
    )
