"""Whether a name is the name of a particular thing. An objection is stored as the reason."""

import re
from dataclasses import dataclass

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.resolution.profile import Name
from corpusmap_pipeline.resolution.words import Words, looks_derived


@dataclass(frozen=True)
class Tuning:
    """Shares are of a name's documents in which it is a name wherever it stands."""

    share_for_a_rare_word: float = 0.15
    share_for_a_compound: float = 0.25
    share_for_ordinary_words: float = 0.5
    share_called_a_thing: float = 0.2
    lead_over_lower_case: int = 3
    documents_beyond_chance: int = 5


TUNING = Tuning()
A_KIND, FIRST_NAME, ORDINARY = "a kind of thing", "a bare first name", "an ordinary word"
BY_POSITION, COMPOUND = "capitalised by position", "an ordinary compound"
# No stated tie makes an entity of a name with one of these objections.
FINAL = {"a date", A_KIND, FIRST_NAME, ORDINARY}
_THINGS = {"company", "customer", "product", "project", "service"}
NO_WORDS = Words.of([])
_PLACEHOLDER = re.compile(
    r"(?:[Ff]oo|[Mm]y|[Ss]ome|[Ee]xample|test)[A-Z_-]|[A-Z]{3,}(?:e[ds]|ing)$|.*[^_]_$"
)
_INFLECTED = re.compile(r"\w{3,}(?:ing|ed|[^aeiou]ts|al)")
_DATE = re.compile(
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|fy|q\d|h\d)-(?:19|20)\d\d.*"
)
_WORD = re.compile(r"[^\W\d_]+")


def objection(name: Name, words: Words) -> str | None:
    if reason := is_banned(name):
        return reason
    if name.form == "address":
        local = _WORD.findall(name.key.partition("@")[0])
        return "a shared mailbox" if all(_is_plain(word, NO_WORDS) for word in local) else None
    if name.form == "numbered":
        return None if name.sure or "own number" in name.cues else BY_POSITION
    if name.key in keys.well_known():
        return ORDINARY if words.is_ordinary(name.key) and not name.sure else None
    if _has_its_own_document(name, words) or _is_called_a_thing(name, words):
        return None
    if name.form in ("symbol", "handle"):
        return _against_a_symbol(name, words)
    is_phrase = " " in name.name or (
        "-" in name.name and name.form == "words" and not name.name.isupper()
    )
    return _against_a_phrase(name, words) if is_phrase else _against_a_word(name, words)


def is_banned(name: Name) -> str | None:
    word = name.key.replace("-", "")
    if word in lexicon.CALENDAR or _DATE.fullmatch(name.key):
        return "a date"
    if name.form == "numbered":
        return None
    if word in lexicon.GENERIC or word.removesuffix("s") in lexicon.GENERIC:
        return None if name.key in keys.well_known() else A_KIND
    is_claimed = name.subject or "named project" in name.cues
    if word in lexicon.GIVEN_NAMES and not is_claimed and not _called(name):
        return FIRST_NAME
    first, _, rest = name.name.lower().partition(" ")
    office = name.name.lower().partition(" of ")[0].rpartition(" ")[2]
    if (office in lexicon.HONORIFICS or office in lexicon.OFFICES) and not (
        (name.is_person and rest) or name.subject
    ):
        return A_KIND
    return (
        FIRST_NAME
        if first in lexicon.GIVEN_NAMES
        and rest
        and all(len(each.rstrip(".")) == 1 for each in rest.split())
        else None
    )


def needs_a_sure_mention(name: Name, words: Words) -> bool:
    """Mid-sentence "Apple" is a company; at the start of one it may be fruit."""
    is_word = name.form in ("words", "acronym") and " " not in name.name
    return is_word and not is_distinctive(name, words) and words.is_ordinary(name.key)


def is_distinctive(name: Name, words: Words) -> bool:
    """Whether the same letters in a path or in a longer name can only be this name."""
    if name.form in ("numbered", "address") or len(name.key) < (3 if name.key < "\u3000" else 2):
        return False
    if " " in name.name or name.form == "symbol":
        return name.is_person or name.subject > 0 or not _all_ordinary(name, words)
    dominant = name.sure > TUNING.lead_over_lower_case * words.lower(name.key)
    return not words.is_ordinary(name.key) or (dominant and not lexicon.is_common(name.key))


def _all_ordinary(name: Name, words: Words) -> bool:
    return all(_is_plain(part, words) for part in _WORD.findall(name.name.lower()))


def _is_plain(word: str, words: Words) -> bool:
    generic = word in lexicon.GENERIC or word.removesuffix("s") in lexicon.GENERIC
    generic |= word in lexicon.CALENDAR or word in lexicon.MODIFIERS
    return word not in keys.well_known() and (len(word) < 2 or generic or words.is_ordinary(word))


def _has_its_own_document(name: Name, words: Words) -> bool:
    """A title that its text is about. "Incident Report" is many things' title."""
    is_shared = name.subject > 1 or name.sure < TUNING.share_for_a_rare_word * name.docs
    is_template = is_shared and (_all_ordinary(name, words) or name.sure < 2 < name.docs / 4)
    return "own title" in name.cues and not is_template


def _called(name: Name) -> bool:
    calls = sum(name.cues.get(f"the {thing}", 0) for thing in _THINGS)
    return calls + name.cues.get("named project", 0) >= TUNING.share_called_a_thing * max(
        name.docs, 1
    )


def _is_called_a_thing(name: Name, words: Words) -> bool:
    """ "Project Heron" and "the Heron service" name something, even if herons are birds."""
    if " " in name.name.removeprefix("Project ") or name.name.islower():
        return False
    return _called(name) and name.sure > words.lower(name.key) * lexicon.is_common(name.key)


def _against_a_symbol(name: Name, words: Words) -> str | None:
    if name.form == "handle":
        return ORDINARY if words.is_ordinary(name.key) or len(name.key) < 3 else None
    if not name.sure or name.sure < TUNING.share_for_a_compound * name.docs:
        return None if _called(name) and not _all_ordinary(name, words) else COMPOUND
    if _PLACEHOLDER.match(name.name):
        return "a placeholder"
    return "a common field" if _is_a_common_field(name, words) else None


def _is_a_common_field(name: Name, words: Words) -> bool:
    """Every system has a `request_id`, and `input_tokens` is plain words unless set as code."""
    parts = re.split("[_-]|(?<=[a-z])(?=[A-Z])", name.name)
    last = parts[-1].lower()
    if (
        not (name.name[0].islower() and all(parts) and 1 < len(parts) < 4)
        or last in lexicon.heads()
    ):
        return False
    if len(parts) == 2 and not lexicon.ATTRIBUTES.isdisjoint((last, lexicon.singular(last))):
        return True
    if not (words.is_large and all(_is_plain(part.lower(), words) for part in parts)):
        return False
    if "-" in name.name:
        return not lexicon.FUNCTION_WORDS.isdisjoint(parts)
    as_code = sum(count for cue, count in name.cues.items() if cue.startswith(("in code", "field")))
    return "_" in name.name and 2 * as_code < name.docs


def _against_a_word(name: Name, words: Words) -> str | None:
    stem = name.name.removesuffix("s") if name.form == "acronym" else name.name
    if sum(map(str.isalpha, stem)) < 3 and len(stem) < 4:
        return "too short to tell"
    lower = words.lower(name.key)
    if lexicon.is_common(name.key) or looks_derived(name.key):
        leads = name.sure > max(1, TUNING.lead_over_lower_case * lower)
        often = name.sure >= TUNING.share_for_ordinary_words * name.docs
        is_a_label = name.key in lexicon.kinds()["person"].fields.split()
        return None if leads and often and name.form == "words" and not is_a_label else ORDINARY
    # A large corpus capitalises many a word twice by chance.
    is_slight = words.is_large and name.sure < TUNING.documents_beyond_chance and not name.cues
    if lower > name.sure or (is_slight and (lower or _INFLECTED.fullmatch(name.name))):
        return ORDINARY
    if is_slight and name.form == "acronym" and len(stem) < 5:
        return "an abbreviation that nothing explains"
    is_defined = any(cue.startswith("is ") for cue in name.cues)
    often = name.sure > 0 and name.sure >= TUNING.share_for_a_rare_word * name.docs
    return None if often or (is_defined and not lower) else BY_POSITION


def _against_a_phrase(name: Name, words: Words) -> str | None:
    """Ordinary words make a heading or a topic, unless something says what they name."""
    if name.is_person:
        return None
    if not name.sure or name.sure < TUNING.share_for_a_compound * name.docs:
        return BY_POSITION
    parts = _WORD.findall(name.name.lower())
    plain = [_is_plain(part, words) for part in parts]
    if not any(plain) or _has_a_place(name) or (" of " in name.name and not plain[-1]):
        return None
    head = _WORD.findall(name.name.lower().partition(" of ")[0])[-1:]
    is_described = any(word in lexicon.heads() for word in head) or any(
        cue.startswith(("is ", "field ", "label ")) for cue in name.cues
    )
    if not all(plain):
        # "Kafka Setup" speaks of Kafka, and is no further thing.
        leader = name.name.partition(" ")[0]
        leads = not (plain[0] or leader.isupper()) and not (
            parts[0] in keys.well_known() and plain[-1]
        )
        return None if is_described or leads else "a name among ordinary words"
    # "Star Wars" is always written so, and ends in no word that headings are made of.
    is_fixed = name.sure == name.docs > 1 and len(parts) == 2 and not name.subject
    is_fixed &= not (
        any(map(looks_derived, parts)) or all(_is_plain(part, NO_WORDS) for part in parts[-1:])
    )
    often = name.sure >= TUNING.share_for_ordinary_words * name.docs
    is_role = any(
        part in lexicon.HONORIFICS or part in lexicon.FUNCTION_WORDS for part in parts[:1]
    )
    return None if often and (is_described or is_fixed) and not is_role else "ordinary words"


def _has_a_place(name: Name) -> bool:
    """As "Boston Globe" and "Real Madrid" do."""
    known = keys.well_known()
    return any(
        known[keys.key(part)].type == "place" for _, part in keys.known_parts(name.name, known)
    )
