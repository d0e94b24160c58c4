"""Reads questions, and the documents that are known to answer them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.interfaces.evaluation import records

# The fields that usually hold each part, without letter case and punctuation.
USUAL = {
    "id": ("id", "questionid", "queryid", "qid"),
    "question": ("question", "query", "text"),
    "gold": ("expecteddocids", "articleids", "goldids", "docids", "gold"),
}
ANSWER = ("goldanswer", "answer", "groundtruth", "reference")
JUDGEMENT = {
    "question": ("queryid", "qid", "questionid", "query"),
    "document": ("corpusid", "docid", "documentid", "document"),
    "grade": ("score", "relevance", "rel", "grade"),
}
_GRADE = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    gold: dict[str, float] = field(default_factory=dict)  # each document's grade, above 0
    answer: str = ""


def read(path: Path, named: Mapping[str, str | None] = {}) -> list[Question]:
    """`named` gives the fields that hold the `id`, `question` and `gold`, if not the usual ones."""
    wanted = {
        part: (_plain(name),) if (name := named.get(part)) else usual
        for part, usual in USUAL.items()
    }
    rows, asked = list(_rows(path, wanted["question"])), {}
    present = {name for _, row in rows for name in row}
    for part in USUAL:
        is_needed = named.get(part) or part == "question"
        if rows and is_needed and not {*map(_plain, present)} & {*wanted[part]}:
            name = named.get(part) or part
            raise CorpusMapError(
                f'{path} has no field "{name}"; {did_you_mean(name, present)} (--{part}-field)'
            )
    for number, (line, row) in enumerate(rows, 1):
        given_id, text, gold = (_value(row, names) for names in wanted.values())
        if not isinstance(text, str | int | float):
            raise CorpusMapError(f"{path}:{line} has no question; give one or remove the row")
        key = str(number if given_id in (None, "") else given_id).strip()
        if key in asked:
            raise CorpusMapError(
                f'{path}:{line} repeats the id "{key}"; give each question its own'
            )
        answer = str(_value(row, ANSWER) or "")
        asked[key] = Question(key, str(text), dict.fromkeys(_ids(gold), 1.0), answer)
    if not asked:
        raise CorpusMapError(
            f'{path} holds no question; give rows like {{"_id": "q1", "text": "Who?"}}'
        )
    return list(asked.values())


def labelled(
    path: Path, qrels: Path | None = None, named: Mapping[str, str | None] = {}
) -> list[Question]:
    """`path` is a file of questions, or a folder in BEIR's layout."""
    if path.is_dir():
        splits = sorted(path.glob("qrels/*.tsv"))
        if not qrels and len(splits) > 1:
            raise CorpusMapError(
                f"{path} has several sets of judgements; choose one, as in --qrels {splits[0]}"
            )
        path, qrels = path / "queries.jsonl", qrels or next(iter(splits), None)
    asked = read(path, named)
    return _with_qrels(asked, qrels) if qrels else asked


def _with_qrels(asked: list[Question], path: Path) -> list[Question]:
    """The questions with the evidence that BEIR's or TREC's judgements give them."""
    gold: dict[str, dict[str, float]] = defaultdict(dict)
    for line, question, document, grade in _judgements(path):
        if not (question and document and _GRADE.fullmatch(grade)):
            raise CorpusMapError(
                f"{path}:{line} is no judgement; give a question's id, a document's id and a number"
            )
        if (value := float(grade.replace(",", "."))) > 0:
            gold[question][document] = value
    return [replace(each, gold=gold[each.id]) for each in asked]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _value(row: Mapping[str, object], names: tuple[str, ...]) -> object:
    plain = {_plain(name): value for name, value in row.items()}
    return next((plain[name] for name in names if name in plain), None)


def _ids(value: object) -> list[str]:
    """A list, or a spreadsheet's cell that holds one."""
    if isinstance(value, list | dict):
        return [str(each) for each in value]
    parts = [] if value is None else re.split(r"[,;|\n]", str(value).strip().strip("[]"))
    return [each for part in parts if (each := part.strip(" '\""))]


def _rows(path: Path, needed: tuple[str, ...]) -> Iterator[tuple[int, dict[str, object]]]:
    """A table's header is its first row that names one of the `needed` fields."""
    text = records.text_of(path)
    if records.is_json(text):
        yield from records.objects(path, text)
        return
    rows = list(records.cells(path, text))
    at = next((at for at, (_, row) in enumerate(rows) if {*map(_plain, row)} & {*needed}), 0)
    for line, row in rows[at + 1 :]:
        if row != rows[at][1]:
            yield line, dict(zip(rows[at][1], row, strict=False))


def _judgements(path: Path) -> Iterator[tuple[int, str, str, str]]:
    named = list(_rows(path, JUDGEMENT["document"]))
    if named and _value(named[0][1], JUDGEMENT["document"]) is not None:
        for line, row in named:
            question, document, grade = (_value(row, names) for names in JUDGEMENT.values())
            yield line, _cell(question), _cell(document), "1" if grade is None else _cell(grade)
        return
    # With no header that is known, the columns are TREC's, whose second is unused, or BEIR's.
    for nth, (line, cells) in enumerate(records.cells(path, records.text_of(path))):
        question, document, grade = (
            cells[:1] + cells[2:] if len(cells) == 4 else [*cells, "1", ""]
        )[:3]
        if nth or _GRADE.fullmatch(grade):
            yield line, question, document, grade


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()
