"""Whether a name is the name of a particular thing. Each objection is stored as the reason."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.registry.profile import Name

SAMPLE_CHARS = 4_000_000
DOCUMENT_CHARS = 20_000
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Words:
    """In how many documents the corpus writes each word in lower case."""

    documents: Counter[str]
    scale: int = 1

    @classmethod
    def of(cls, texts: Iterable[str], scale: int = 1) -> "Words":
        documents: Counter[str] = Counter()
        for text in texts:
            documents.update(set(text.split()))
        return cls(documents, scale)

    @classmethod
    def sampled(cls, contents: pl.LazyFrame) -> "Words":
        """From a sample that each document joins or not by its own digest."""
        size = contents.select(pl.col("chars").clip(0, DOCUMENT_CHARS).cast(pl.Int64).sum())
        stride = 1 << (size.collect().item() // SAMPLE_CHARS).bit_length()
        sample = contents.filter(pl.col("doc") % stride == 0)
        return cls.of(
            sample.select(pl.col("text").str.head(DOCUMENT_CHARS)).collect()["text"], stride
        )

    def lower(self, word: str) -> int:
        return self.documents[word] * self.scale

    def is_ordinary(self, word: str) -> bool:
        return (
            lexicon.is_common(word)
            or self.documents[word] + self.documents[lexicon.singular(word)] > 1
        )


def is_banned(name: Name) -> str | None:
    """What no amount of capitals or stated ties makes an entity."""
    if name.key in lexicon.CALENDAR or name.key.partition("-")[0] in lexicon.CALENDAR:
        return "a date"
    if name.key in keys.well_known():
        return None
    if name.key in lexicon.GENERIC or name.key.removesuffix("s") in lexicon.GENERIC:
        return "a kind of thing"
    if name.key in lexicon.GIVEN_NAMES and not name.subject and not _is_called_a_thing(name):
        return "a bare first name"
    return None


def objection(name: Name, words: Words) -> str | None:
    if reason := is_banned(name):
        return reason
    if name.form == "address" or (name.form == "numbered" and name.sure):
        return None
    if (
        name.subject
        and name.cues.get("own title", 0) * 4 >= min(name.docs, 4)
        and not _is_template(name, words)
    ):
        return None
    if not name.sure and name.key not in keys.well_known() and not _is_called_a_thing(name):
        return "capitalised by position" if name.name[0].isupper() else "an ordinary compound"
    if name.key in keys.well_known():
        return None if name.sure or not words.is_ordinary(name.key) else "an ordinary word"
    if " " not in name.name:
        return _against_a_word(name, words)
    return _against_a_phrase(name, words)


def needs_a_sure_mention(name: Name, words: Words) -> bool:
    """ "Apple" is a company mid-sentence; at the start of one it may be fruit."""
    return (
        name.form in ("words", "acronym") and " " not in name.name and words.is_ordinary(name.key)
    )


def is_distinctive(name: Name, words: Words) -> bool:
    """Whether the same letters in a path or in a longer name can only be this name."""
    if len(name.key) < 3 or name.form in ("numbered", "address"):
        return len(name.key) == 2 and name.key[0] > "\u3000"
    if " " in name.name or name.form == "symbol":
        parts = _WORD.findall(name.name.lower())
        return (
            "is person" in name.cues or not all(map(words.is_ordinary, parts)) or name.subject > 0
        )
    return not words.is_ordinary(name.key) or name.sure > 4 * words.lower(name.key) > 0


def _is_called_a_thing(name: Name) -> bool:
    if name.name.startswith("Project "):
        return True
    return any(
        cue[:4] == "the "
        and cue[4:] in ("project", "product", "service", "customer", "company")
        and 5 * count >= name.docs
        for cue, count in name.cues.items()
    )


def _is_template(name: Name, words: Words) -> bool:
    """Many documents share a title such as "Incident Report" without being about one thing."""
    return name.subject > 1 and all(map(words.is_ordinary, _WORD.findall(name.name.lower())))


def _against_a_word(name: Name, words: Words) -> str | None:
    if name.form == "handle":
        return "an ordinary word" if words.is_ordinary(name.key) else None
    if name.form == "symbol":
        return (
            "an ordinary compound"
            if "-" in name.name
            and 4 * name.sure < name.docs
            and name.name.islower()
            and not _is_called_a_thing(name)
            else None
        )
    if len(name.key) < 2 or (len(name.key) < 3 and name.form == "words"):
        return "too short to tell"
    if lexicon.is_common(name.key):
        named = name.sure > 1 and name.sure > 3 * words.lower(name.key) and name.form == "words"
        return (
            None
            if named or (_is_called_a_thing(name) and name.sure > words.lower(name.key))
            else "an ordinary word"
        )
    return "an ordinary word" if words.lower(name.key) > name.sure else None


def _against_a_phrase(name: Name, words: Words) -> str | None:
    """A phrase of ordinary words is a heading or a topic, unless something says what it names."""
    parts = _WORD.findall(name.name.lower())
    if "is person" in name.cues or name.name.startswith("Project "):
        return None
    plain = [part for part in parts if words.is_ordinary(part) or part in lexicon.GENERIC]
    if len(plain) < len(parts):
        return None
    head = _WORD.findall(name.name.lower().partition(" of ")[0])[-1:]
    said = any(cue.startswith(("is ", "field ", "label ")) for cue in name.cues)
    if (head and head[0] in lexicon.heads()) or said:
        return None if 2 * name.sure >= name.docs else "a heading"
    return "ordinary words"
