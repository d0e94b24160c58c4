"""Lists and histories: one line for each record, message or section that matches."""

import posixpath

import numpy as np
from msgspec.structs import replace

from corpusmap_pipeline.search import advice, fields, quoting, rows
from corpusmap_pipeline.search.quoting import Quoter
from corpusmap_pipeline.search.ranking.weights import TUNING
from corpusmap_pipeline.search.reported import Scope
from corpusmap_pipeline.search.request import Request
from corpusmap_pipeline.search.results import Hit, Results, Table, clipped
from corpusmap_pipeline.search.rows import Grain, Matcher, Rows
from corpusmap_pipeline.search.store.arrays import Array, among, highest, run_places
from corpusmap_pipeline.search.store.index import Index
from corpusmap_pipeline.search.store.segment import TEXT
from corpusmap_pipeline.search.wordings import Wording, evidence

ADVICE_CHARS = 100  # kept free for the last line
LONGEST_VALUE = 300  # characters of a field
OPENING_CHARS = 160  # of a row's quotation, where no words were asked for
NEAREST_FIRST = 3  # rows that come before any is lengthened, where none has every word
SHORTEST_ROW = 20  # characters
MOST_FURTHER = 30  # passages that are added to rows
# A strong match is among so many best rows, and within this gap of the best score, a log chance.
MOST_STRONG, STRONG_GAP = 20, 2.5
FEW_ROWS, SHORT_FOLDER = 2, 5  # with no more rows or characters, a heading would save nothing


def fill(index: Index, request: Request, scope: Scope, results: Results) -> Results:
    for name in request.fields:
        fields.check(index, name)
    asked, grain = scope.asked, rows.grain(request)
    matcher = Matcher(index, scope.allowed, grain)
    matching = matcher.with_every_word(asked)
    is_exact = bool(matching.any()) or not asked
    if is_exact:
        found = matcher.rows(matching, asked, as_evidence=not request.fields)
    else:
        found = rows.nearest(matcher, asked)
    if grain != Grain.SECTION:
        found = rows.one_to_a_record(index, found)
    day = index.sections.day[index.passages.section[found.passages]].astype(np.int64)
    # Undated rows come last in either order.
    by_date = np.where(day > 0, day, 2**31) if request.sort == "date" else -day
    order = _by_relevance(index, found) if asked else np.argsort(by_date, kind="stable")
    if asked and request.sort:
        order = _with_origin(order, found.scores, day)
    wanted = order[request.offset :][: request.k][: request.room // SHORTEST_ROW]

    results = replace(results, table=_table(index, request, found.passages[wanted]))
    listed = index.doc_of(found.passages)
    caveat = scope.caveat + advice.in_text_only(index, request.filters, listed)
    room = request.room - len(str(results)) - ADVICE_CHARS - len(caveat)
    quoter = Quoter(index, [each.question for each in asked])
    lines = _Lines(quoter, request, results.table, found)
    further = _further(matcher, found, asked) if lines.is_quoted else []
    lines.fill(wanted[: None if is_exact else NEAREST_FIRST].tolist(), further, room)
    lines.add_rows(wanted[len(lines.hits) :].tolist())

    hits = lines.hits
    shown = sorted(hits, key=lambda row: (by_date[row], row)) if request.sort else list(hits)
    ranked = [replace(hits[row], rank=n) for n, row in enumerate(shown, request.offset + 1)]
    is_complete = is_exact and len(ranked) == len(order) and not scope.is_widened
    results = replace(results, hits=ranked, total=len(order), is_complete=is_complete)
    verdict = "" if scope.is_widened else advice.of_list(request, results, grain, is_exact)
    return replace(results, advice=verdict + caveat)


def _by_relevance(index: Index, found: Rows) -> Array:
    """Each unit's best row comes before any unit's second."""
    unit = index.passages.unit[found.passages]
    nth = np.empty(len(unit), int)
    nth[np.lexsort((-found.scores, unit))] = run_places(unit)
    return np.lexsort((-found.scores, nth > 0))


def _with_origin(order: Array, scores: Array, day: Array) -> Array:
    """The earliest strong match comes second, so that a history that is cut keeps its beginning."""
    strong = order[:MOST_STRONG]
    strong = strong[(scores[strong] >= scores.max(initial=0) - STRONG_GAP) & (day[strong] > 0)]
    if not len(strong) or (origin := strong[day[strong].argmin()]) == order[0]:
        return order
    return np.insert(order[order != origin], 1, origin)


def _table(index: Index, request: Request, passages: Array) -> Table:
    columns = list(dict.fromkeys(request.fields))
    if len(passages) <= FEW_ROWS:
        return Table(columns=columns)
    units = index.passages.unit[passages]
    folder = posixpath.commonpath([*map(posixpath.dirname, index.path.take(units))])
    return Table(f"{folder}/" * (len(folder) > SHORT_FOLDER), columns, len(columns) > 1)


def _further(matcher: Matcher, found: Rows, asked: list[Wording]) -> list[tuple[int, int]]:
    """Likely passages that no row starts with, the best first, each after its row's place."""
    passages, chances = evidence(asked)
    own, listed = matcher.row_of(passages), matcher.row_of(found.passages)
    is_new = among(listed, own) & ~np.isin(passages, found.passages)
    is_new &= matcher.index.passages.kind[passages] == TEXT
    best = highest((chances - TUNING.least_further) * is_new, MOST_FURTHER)
    return list(zip(listed.searchsorted(own[best]).tolist(), passages[best].tolist(), strict=True))


class _Lines:
    """A list's lines by row, in the order in which they were added."""

    def __init__(self, quoter: Quoter, request: Request, table: Table, found: Rows) -> None:
        self.quoter, self.request, self.questions = quoter, request, quoter.questions
        self.table, self.found, self.room = table, found, 0
        self.is_quoted = bool(self.questions) and not request.fields
        self.hits: dict[int, Hit] = {}
        self._passages: dict[int, list[int]] = {}  # of the rows that are no longer brief

    def fill(self, rows: list[int], further: list[tuple[int, int]], room: int) -> None:
        """Many rows get a brief line. The room that is left goes to the best, in whole passages."""
        self.room = room
        if not self.add_rows(rows) and further:
            while self.room < room * (1 - TUNING.brief_share) and len(self.hits) > 1:
                self.room += len(self.hits.popitem()[1].row(self.table)) + 1
        whole = [(row, int(self.found.passages[row])) for row in self.hits]
        for row, passage in [*whole, *further] if self.is_quoted else ():
            passages = [*self._passages.get(row, ()), passage]
            if row in self.hits and self._put(row, passages):
                self._passages[row] = passages

    def add_rows(self, rows: list[int]) -> bool:
        """Stops at the first that does not fit, so that `--offset` can go on from there."""
        return all(self._put(row, []) for row in rows)

    def _put(self, row: int, passages: list[int]) -> bool:
        """Gives the row a line with these passages, or a brief one, if there is room."""
        hit = self._hit(row, passages)
        had = len(self.hits[row].row(self.table)) if row in self.hits else -1
        if (needed := len(hit.row(self.table)) - had) > self.room and self.hits:
            return False
        self.hits[row], self.room = hit, self.room - needed
        return True

    def _hit(self, row: int, passages: list[int]) -> Hit:
        index, request, best = self.quoter.index, self.request, int(self.found.passages[row])
        hit = self.quoter.hit(0, self.found.scores[row], passages or [best])
        doc = int(index.doc_of(np.array(best)))
        # A condition that does not give its field's value has it printed.
        tested = [each.field for each in request.filters.conditions if each.operator != "="]
        names = request.fields or [name for name in tested if name not in ("path", "title", "date")]
        values = {name: fields.one_line(fields.value(index, doc, name)) for name in names}
        brief = replace(hit.excerpts[0], text=self._brief(hit.snippet, " ".join(values.values())))
        return replace(
            hit,
            doc_ids=[index.doc_id[doc]],
            excerpts=hit.excerpts if passages else [brief],
            fields={name: clipped(value, LONGEST_VALUE) or "-" for name, value in values.items()},
        )

    def _brief(self, text: str, values: str) -> str:
        """Fields stand in place of a quotation, unless that alone shows why the row matches."""
        if not self.questions:
            return "" if self.request.fields else clipped(text, OPENING_CHARS)
        is_shown = all({*each.places(text)} <= {*each.places(values)} for each in self.questions)
        return "" if self.request.fields and is_shown else quoting.around(text, self.questions)
