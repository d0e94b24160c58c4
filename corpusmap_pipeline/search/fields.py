"""A document's fields by name, for `--where` and `--fields`, and those that bear on a question."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.names.keys import fold
from corpusmap_pipeline.search import cues, describing, periods
from corpusmap_pipeline.search.cues import Cue
from corpusmap_pipeline.search.question import Question
from corpusmap_pipeline.search.results import clipped
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TITLE

BUILT_IN = ("title", "author", "date", "path", "source", "doc_id")
MOST_TELLING, LONGEST_TELLING = 4, 80  # fields of a hit, and characters of each


@lru_cache(1 << 12)
def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", fold(name))


def _matching(name: str, names: Iterable[str]) -> list[str]:
    """In any case and spelling. Failing that, the last part of a dotted name will do."""
    key, names = _key(name), list(names)
    exact = [each for each in names if _key(each) == key]
    return exact or [each for each in names if _key(each).endswith(f".{key}")]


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
            return describing.author(index, section)
        case "date":
            return periods.as_text(int(index.sections.day[section]))
        case "path":
            return index.path[unit]
        case "source":
            return index.sources[index.unit_source[unit]]
        case "docid":
            return index.doc_id[doc]
    return ""


def check(index: Index, name: str) -> None:
    """Raises unless some document has this field."""
    known = [*BUILT_IN, *(each.name for each in index.summary.fields)]
    docs = range(len(index.doc_id))  # a rare field may be missing from the summary
    if not (_matching(name, known) or any(_matching(name, index.metadata(doc)) for doc in docs)):
        raise CorpusMapError(f'no document has the field "{name}"; {did_you_mean(name, known)}')


def usual_values(index: Index, name: str) -> list[str]:
    fields = {each.name: each.values for each in index.summary.fields}
    return [value for each in _matching(name, fields) for value in fields[each]]


def one_line(text: str) -> str:
    return " ".join(text.replace("\n", ", ").split())


def telling(index: Index, doc: int, questions: Sequence[Question], shown: str) -> dict[str, str]:
    """The fields that a question names or matches, and the record's state. None repeats `shown`."""
    scores, shown = {}, fold(shown)
    for name, text in index.metadata(doc).items():
        if len(text) > 3 * LONGEST_TELLING or fold(text.partition(" <")[0]) in shown:
            continue
        label = _HUMP.sub(" ", name)
        score = (
            2 * any(each.places(label) for each in questions)
            + (Cue.STATE in cues.found_in(label) and " " not in label.replace(".", " "))
            + max(_share_asked(each, text) for each in questions)
        )
        if score > 0.5:
            scores[name] = score, clipped(one_line(text), LONGEST_TELLING)
    best = sorted(scores, key=lambda name: -scores[name][0])[:MOST_TELLING]
    return {name: text for name, (_, text) in scores.items() if name in best}


_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


def _share_asked(question: Question, text: str) -> float:
    """The most of any one item of a value that the question gives."""
    items = [item.partition(" <")[0] for item in text.split("\n")[:10] if len(item) < 60]
    shares = (len(question.places(item)) / max(1, len(item.split())) for item in items)
    return min(1.0, max(shares, default=0.0))
