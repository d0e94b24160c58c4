"""Which names and accounts are people's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate, is_generic, words_of


@dataclass(frozen=True)
class Tuning:
    """Shares are of the documents that have the name at all."""

    share_taking_part: float = 0.25  # in which it writes, speaks or attends
    share_of_a_handle: float = 0.05  # a handle's letters are also used bare
    share_shaped: float = 0.2
    rare: float = 2.5  # on the Zipf scale
    lead_of_a_thing: int = 8  # times as many documents as a name that it is part of


TUNING = Tuning()


def is_person(
    name: Candidate, names: Mapping[str, Candidate], has_account: bool, language: str
) -> bool:
    """A team can attend and a product can head a speaker's turn, but mostly they are talked of."""
    taking_part = name.by_kind[CueKind.PERSON]
    if name.form is Form.ADDRESS:
        return not _is_a_shared_mailbox(name, names, language)
    if name.form is Form.NUMBERED or name.key in gazetteer.well_known() or is_generic(name):
        return has_account and taking_part >= TUNING.share_taking_part * name.spread
    # One word is a person's name only if something shows it: taking part, its shape or an @.
    if not (
        taking_part or name.as_handle or name.by_kind[CueKind.PERSONAL_NAME] or " " in name.name
    ):
        return False
    if not has_account and (_holds_a_thing(name, names) or _is_a_group(name, language)):
        return False
    is_shaped = name.by_kind[CueKind.PERSONAL_NAME] >= TUNING.share_shaped * max(name.docs, 1)
    if is_shaped and (taking_part or has_account or not _is_a_phrase(name, language)):
        return True
    if _is_an_unlisted_name(name, names, language):
        return True
    is_plain = _is_plain(name.name, language)
    share = TUNING.share_of_a_handle if taking_part and not is_plain else TUNING.share_taking_part
    is_coined = not is_plain and (dictionary.zipf(name.key) < 2.5 or people.is_given_name(name.key))
    if (taking_part or is_coined) and name.as_handle >= max(1, share * name.spread):
        return True
    is_word = is_plain and (" " in name.name or name.use.lower_docs > 2 * taking_part)
    is_active = taking_part >= max(1 + (name.spread > 2), TUNING.share_taking_part * name.spread)
    return is_active and (has_account or not is_word)


def _is_a_shared_mailbox(name: Candidate, names: Mapping[str, Candidate], language: str) -> bool:
    """It is called after a task, or after a team or product. An owner's name still claims it."""
    login, _, domain = name.key.partition("@")
    namesake = names.get(keys.key(login))
    if namesake and not people.is_given_name(login):
        taking_part = namesake.by_kind[CueKind.PERSON] / TUNING.share_taking_part
        if namesake.confident > max(name.docs, taking_part, 5):
            return True
    is_silent = not name.by_kind[CueKind.PERSON]
    if domain.startswith("lists.") or (is_silent and _is_plain(login, language)):
        return True
    return _is_called_after_a_topic(login, names, language)


def _is_called_after_a_topic(login: str, names: Mapping[str, Candidate], language: str) -> bool:
    """A list's address is its topic and a word or two, such as "heron-dev" and "web-sig"."""
    topic, *others = login.split("-")
    is_known = dictionary.is_word(topic, language) or topic in names
    is_personal = people.is_given_name(topic) or any(
        map(people.is_listed_surname, [topic, *others])
    )
    return bool(others) and is_known and not is_personal


def _is_a_group(name: Candidate, language: str) -> bool:
    """Fields of people also hold the likes of "@infra-support" and "Release Tooling"."""
    words = words_of(name.name)
    is_parted = bool(re.search("[ -]", name.name)) and len(words) > 1
    return is_parted and all(
        (dictionary.is_word(word, language) or word in lexicon.GENERIC)
        and not (people.is_given_name(word) or people.is_listed_surname(word))
        for word in words
    )


def _is_a_phrase(name: Candidate, language: str) -> bool:
    """Some phrases only look like a name: "Grant Money", "B. Finances", German "Per Kabel"."""
    words = words_of(name.name)
    if name.use.lower_docs and all(dictionary.is_everyday(word, language) for word in words):
        return True
    may_be_a_noun = language in dictionary.CAPITALISE_NOUNS or len(words[0]) == 1
    is_noun = may_be_a_noun and dictionary.is_word(words[-1], language)
    return is_noun and not people.is_listed_surname(words[-1])


def _holds_a_thing(name: Candidate, names: Mapping[str, Candidate]) -> bool:
    """People sign in as "Mira Northwind", and a much discussed Northwind is nobody's surname."""
    parts = (names.get(keys.key(word)) for word in name.name.split() if " " in name.name)
    return any(
        part.confident > TUNING.lead_of_a_thing * max(name.docs, part.by_kind[CueKind.PERSON], 1)
        and part.use.definite > 1
        and not (people.is_given_name(part.name) or people.is_listed_surname(part.name))
        for part in parts
        if part
    )


def _is_an_unlisted_name(name: Candidate, names: Mapping[str, Candidate], language: str) -> bool:
    """No list has every name. Someone may speak under its first word, or both may be rare."""
    words = name.name.split()
    if len(words) != 2 or not people.may_be_surname(words[1]):
        return False
    parts = [names.get(keys.key(word)) for word in words]
    first = parts[0]
    if first and first.by_kind[CueKind.PERSON] >= max(2, TUNING.share_taking_part * first.spread):
        return True
    is_rare = all(
        each.isalpha() and each.istitle() and dictionary.zipf(each, language) < TUNING.rare
        for each in words
    )
    stays_whole = all(part.docs <= name.docs for part in parts if part)
    is_called_a_thing = name.by_kind[CueKind.HEAD] or name.by_kind[CueKind.DEFINED_AS]
    return is_rare and stays_whole and name.confident > 1 and not is_called_a_thing


def _is_plain(name: str, language: str) -> bool:
    """Whether it is everyday words, as "support" and "Action Items" are."""
    return all(
        dictionary.is_everyday(word, language) and not people.is_given_name(word)
        for word in words_of(name)
    )
