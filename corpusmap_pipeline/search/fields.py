"""A document's fields by name, for `--where` and `--fields`, and those that bear on a question."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.names.keys import fold, key
from corpusmap_pipeline.search import cues, describing, periods
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.question import Question
from corpusmap_pipeline.search.results import clipped
from corpusmap_pipeline.search.store.arrays import Array, values_at
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TITLE

BUILT_IN = ("title", "author", "date", "path", "source", "doc_id")
MOST_TELLING, LONGEST_TELLING = 4, 80  # fields of a hit, and characters of each
LONGEST_ITEM = 5  # words; a line with a longer part is prose
_SEPARATOR = re.compile(r";|(?<!\d),|,(?!\d{3}\b)")  # but not the comma of "1,000"


@lru_cache(1 << 12)
def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", fold(name))


def _matching(name: str, names: Iterable[str]) -> list[str]:
    """In any case and spelling. Failing that, the last part of a dotted name will do."""
    wanted, names = _key(name), list(names)
    exact = [each for each in names if _key(each) == wanted]
    return exact or [each for each in names if _key(each).endswith(f".{wanted}")]


def records(index: Index, docs: Array) -> Array:
    """For each document, the one with its fields: itself, or the settings file beside a README."""
    sidecars = values_at(index.readmes, index.sidecars + 1, docs)
    return np.where(sidecars, sidecars - 1, docs)


def value(index: Index, doc: int, name: str) -> str:
    """The field's items, one to a line, or "" if the document lacks it."""
    metadata, unit = index.metadata(doc), index.doc_unit[doc]
    if _key(name) != "date" and (found := _matching(name, metadata)):
        return "\n".join(metadata[each] for each in found)
    section = index.passages.section[index.doc_passage[doc]]
    match _key(name):
        case "title":
            own = index.stored(doc, TITLE, TITLE + 1).strip() * bool(index.is_conversation[unit])
            return own or index.title[unit]
        case "author":
            return "\n".join(describing.authors(index, section))
        case "date":
            return periods.as_text(int(index.sections.day[section]))
        case "path":
            return index.path[unit]
        case "source":
            return index.sources[index.unit_source[unit]]
        case "docid":
            return index.doc_id[doc]
    return ""


def items(name: str, text: str) -> list[str]:
    """A value's lines, and the parts of a line that lists a few words at a time, as "a, b" does."""
    lines = text.split("\n")
    if _key(name) in ("title", "path", "docid"):
        return lines
    lists = (_SEPARATOR.split(line) for line in lines)
    short = (each for each in lists if all(len(part.split()) <= LONGEST_ITEM for part in each))
    return [*dict.fromkeys(chain(lines, filter(str.strip, chain.from_iterable(short))))]


def may_contain(index: Index, name: str, texts: list[str]) -> Array:
    """False for documents whose field has none of the texts, so that they need not be read."""
    found = index.fields_may_contain(texts)
    match _key(name):
        case "title":  # a message has a title of its own
            return found | (index.title.may_contain(texts) | index.is_conversation)[index.doc_unit]
        case "path":
            return found | index.path.may_contain(texts)[index.doc_unit]
        case "docid":
            return found | index.doc_id.may_contain(texts)
    return found | (_key(name) in BUILT_IN)


def check(index: Index, name: str) -> None:
    """Raises unless some document has this field."""
    known = [*BUILT_IN, *(each.name for each in index.summary.fields)]
    docs = range(len(index.doc_id))  # a rare field may be missing from the summary
    if not (_matching(name, known) or any(_matching(name, index.metadata(doc)) for doc in docs)):
        raise CorpusMapError(f'no document has the field "{name}"; {did_you_mean(name, known)}')


def is_free_text(index: Index, name: str) -> bool:
    """Whether the field is no path, date or category, so that a text may give its value too."""
    categories = [each.name for each in index.summary.fields if each.is_category]
    return name == "title" or not _matching(name, [*BUILT_IN, *categories])


def usual_values(index: Index, name: str) -> list[str]:
    fields = {each.name: each.values for each in index.summary.fields}
    return [value for each in _matching(name, fields) for value in fields[each]]


def not_in(fields: dict[str, str], quoted: str) -> dict[str, str]:
    """Less those that a quotation of the record gives by name."""
    return {name: text for name, text in fields.items() if f"{name.split('.')[-1]}: " not in quoted}


def one_line(text: str) -> str:
    return " ".join(text.replace("\n", ", ").split())


def digest(index: Index, doc: int, questions: Sequence[Question]) -> str:
    """The telling fields on one line, or else the first few."""
    opening, unit = islice(index.metadata(doc).items(), MOST_TELLING), index.doc_unit[doc]
    chosen = telling(index, doc, questions, f"{index.path[unit]} {index.title[unit]}") or {
        name: clipped(one_line(text), LONGEST_TELLING) for name, text in opening
    }
    return "; ".join(f"{name}: {text}" for name, text in chosen.items())


def telling(index: Index, doc: int, questions: Sequence[Question], shown: str) -> dict[str, str]:
    """The fields that a question names or matches, the record's state, and its links to others.

    None repeats `shown`, or another of them.
    """
    scores, shown = {}, fold(shown)
    for name, text in index.metadata(doc).items():
        if len(text) > 3 * LONGEST_TELLING or fold(_ACCOUNT.sub("", text)) in shown:
            continue
        label = _HUMP.sub(" ", name)
        score = (
            2 * any(each.places(label) for each in questions)
            + (Cue.STATE in cues.found_in(label) and " " not in label.replace(".", " "))
            + max((_share_asked(each, text) for each in questions), default=0)
            + _names_a_record(index, text)
        )
        if score > 0.5:
            shown += f" {fold(text)}"
            scores[name] = score, clipped(one_line(text), LONGEST_TELLING)
    best = sorted(scores, key=lambda name: -scores[name][0])[:MOST_TELLING]
    return {name: text for name, (_, text) in scores.items() if name in best}


_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_ACCOUNT = re.compile(r" (?:<|\(@).*")
_RECORD_ID = re.compile(r"[A-Z]\w*-\d+$", re.MULTILINE)


def _names_a_record(index: Index, text: str) -> bool:
    found = _RECORD_ID.match(text)
    return bool(found and len(index.entity_by_key[key(found[0])]))


def _share_asked(question: Question, text: str) -> float:
    """The most of any one item of a value that the question gives."""
    items = [item.partition(" <")[0] for item in text.split("\n")[:10] if len(item) < 60]
    shares = (len(question.places(item)) / max(1, len(item.split())) for item in items)
    return min(1.0, max(shares, default=0.0))
