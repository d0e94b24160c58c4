"""Reads questions, and the documents that are known to answer them."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.record import SourceFile
from corpusmap_pipeline.readers.records import csv_file, json_file
from corpusmap_pipeline.readers.records.field_roles import normalised_name
from corpusmap_pipeline.settings import Source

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
_REMARK = re.compile(r"^(?:```\w*|(?://|#) .*)$", re.MULTILINE)  # a code fence, or a comment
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
        part: (normalised_name(name),) if (name := named.get(part)) else usual
        for part, usual in USUAL.items()
    }
    rows, asked = _rows(path, wanted["question"]), {}
    present = {name for row in rows for name in row}
    for part in USUAL:
        is_needed = named.get(part) or part == "question"
        if rows and is_needed and not {*map(normalised_name, present)} & {*wanted[part]}:
            name = named.get(part) or part
            raise CorpusMapError(
                f'{path} has no field "{name}"; {did_you_mean(name, present)} (--{part}-field)'
            )
    for number, row in enumerate(rows, 1):
        given_id, text, gold = (_value(row, names) for names in wanted.values())
        if not isinstance(text, str | int | float):
            raise CorpusMapError(
                f"{path}: row {number} has no question; give one or remove the row"
            )
        key = str(number if given_id in (None, "") else given_id).strip()
        if key in asked:
            raise CorpusMapError(
                f'{path}: row {number} repeats the id "{key}"; give each question its own'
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
    for number, (question, document, grade) in enumerate(_judgements(path), 1):
        if not (question and document and _GRADE.fullmatch(grade)):
            raise CorpusMapError(
                f"{path}: row {number} is no judgement; "
                "give a question's id, a document's id and a number"
            )
        if (value := float(grade.replace(",", "."))) > 0:
            gold[question][document] = value
    return [replace(each, gold=gold[each.id]) for each in asked]


def _value(row: Mapping[str, object], names: tuple[str, ...]) -> object:
    normalised = {normalised_name(name): value for name, value in row.items()}
    return next((normalised[name] for name in names if name in normalised), None)


def _ids(value: object) -> list[str]:
    """A list, or a spreadsheet's cell that holds one."""
    if isinstance(value, list | dict):
        return [str(each) for each in value]
    parts = [] if value is None else re.split(r"[,;|\n]", str(value).strip().strip("[]"))
    return [each for part in parts if (each := part.strip(" '\""))]


def _text(path: Path) -> str:
    try:
        return _REMARK.sub("", Content.of(SourceFile(path, path.name, Source(path="."))).text())
    except OSError as error:
        raise CorpusMapError(f"{path}: {error.strerror}; check the path") from None
    except Unreadable as error:
        raise CorpusMapError(f"{path}: {error}; give JSON, JSONL, CSV or TSV") from None


def _rows(path: Path, needed: tuple[str, ...]) -> list[dict[str, object]]:
    """A table's header is its first row that names one of the `needed` fields."""
    text = _text(path)
    if text.lstrip().startswith(("{", "[")):
        return _objects(path, text)
    rows = _cells(path, text)
    at = next((at for at, row in enumerate(rows) if {*map(normalised_name, row)} & {*needed}), 0)
    return [dict(zip(rows[at], row, strict=False)) for row in rows[at + 1 :] if row != rows[at]]


def _objects(path: Path, text: str) -> list[dict[str, object]]:
    try:
        value = json_file.values(text)
    except json.JSONDecodeError as error:
        raise CorpusMapError(f"{path}:{error.lineno}: {error.msg}; correct the JSON") from None
    rows = value if isinstance(value, list) else [value]
    if others := [row for row in rows if not isinstance(row, dict)]:
        raise CorpusMapError(f"{path}: {others[0]!r:.40} has no fields; give JSON objects")
    return rows


def _cells(path: Path, text: str) -> list[list[str]]:
    separator = csv_file.separator_of(text, "\t;,|")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [cells for row in reader if any(cells := [cell.strip() for cell in row])]
    except csv.Error as error:
        raise CorpusMapError(f"{path}:{reader.line_num}: {error}; check its quotes") from None


def _judgements(path: Path) -> Iterator[tuple[str, str, str]]:
    named = _rows(path, JUDGEMENT["document"])
    if named and _value(named[0], JUDGEMENT["document"]) is not None:
        for row in named:
            question, document, grade = (_value(row, names) for names in JUDGEMENT.values())
            yield _cell(question), _cell(document), "1" if grade is None else _cell(grade)
        return
    # With no header that is known, the columns are TREC's, whose second is unused, or BEIR's.
    for nth, line in enumerate(_cells(path, _text(path))):
        cells = line[0].split() if len(line) == 1 else line
        question, document, grade = (
            cells[:1] + cells[2:] if len(cells) == 4 else [*cells, "1", ""]
        )[:3]
        if nth or _GRADE.fullmatch(grade):
            yield question, document, grade


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()
