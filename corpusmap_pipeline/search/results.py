"""What a search returns, and how it is printed."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

MOST_MEANINGS = 5  # of one name, in print
MOST_NAMES = 3  # in print
ROOMY = 4000  # characters; a smaller budget has no line that only points to a page
SPELT = 30  # letters of a title that, in the path, make it needless
LONGEST_LABEL = 90  # characters of a title or a heading, in print
_LIST_TAG = re.compile(r"^\[[^\W\d][^\W\d_]*(?:-[^\W\d]+)+\] *")  # "[dev-team]"
# Control characters, and the marks that reorder text on a screen.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _span(lines: tuple[int, int]) -> str:
    first, last = lines
    return f":{first}-{last}" if last > first else f":{first}"


class Entity(Struct, frozen=True):
    name: str
    type: str
    qualifier: str  # what tells it from its namesakes; may be empty
    page: str | None  # an entity in only one document has none
    role: str | None = None  # the part that it plays in a document, where one is meant

    def __str__(self) -> str:
        details = ", ".join(filter(None, (self.type, self.qualifier)))
        return self.name + (details and f" ({details})") + (f"  {self.page}" if self.page else "")


class Reading(Struct, frozen=True):
    """How a span of the question was read. Several entities share a name or an attribute."""

    text: str
    entities: list[Entity]  # the most cited first, and no more than are printed
    count: int
    is_attribute: bool
    page_lines: list[str] = []  # what its page says that bears on the question

    def __str__(self) -> str:
        if self.count == 1:
            (entity,) = self.entities
            meaning = f"{self.text} = {entity}" if self.text != entity.name else str(entity)
            return "\n  ".join([meaning, *self.page_lines])
        more = f" and {self.count - len(self.entities)} more" * (self.count > len(self.entities))
        if self.is_attribute:
            return f"{self.text} = any of {', '.join(each.name for each in self.entities)}{more}"
        lines = [f"{self.text} may be any of {self.count}:", *map(str, self.entities), more.strip()]
        return "\n  ".join(filter(None, lines))


class Excerpt(Struct, frozen=True):
    """Whole sentences from one section, on one line and without their markup."""

    lines: tuple[int, int]
    heading: str  # its path below the title
    author: str  # or speaker
    date: str
    text: str
    entities: list[str]  # the names of those that it mentions


class Hit(Struct, frozen=True):
    """A document or a conversation. In a list, it is one record, message or section."""

    rank: int
    score: float
    path: str  # from the map
    lines: tuple[int, int]  # the part of the file that matches best
    doc_ids: list[str]  # several for a conversation
    title: str
    date: str
    source: str
    snippet: str  # the text of that part
    via: list[str]  # the entities that led to it
    excerpts: list[Excerpt] = []  # in reading order
    fields: dict[str, str] = {}  # those asked for, or those that bear on the question
    copies: list[str] = []  # the paths of other files that say the same
    bridge: str = ""  # the entity that leads to it from another hit
    is_in_series: bool = False  # other documents have its title, with other figures

    def __str__(self) -> str:
        place = self._place("", self._title(), self.bridge and f"via {self.bridge}")
        lines = [f"{self.rank} {place}{self._copies()}", self._fields(), *self._quotations(2)]
        return "\n  ".join(filter(None, lines))

    def row(self, table: "Table") -> str:
        """The hit as one line of a list."""
        folder = table.folder
        if table.columns:
            values = " | ".join(self.fields.values()) if table.has_heading else self._fields()
            text = self.excerpts[0].text
            return self._place(folder, values, text and f'"{text}"')
        quoted = " ".join(self._quotations(1))
        return self._place(folder, self._title(), self._fields(), quoted) + self._copies()

    def _quotations(self, levels: int) -> Iterator[str]:
        """Each excerpt, with those of its labels that the one before it does not share."""
        before = replace(self.excerpts[0], heading="", author="")
        for nth, each in enumerate(self.excerpts):
            parts = (
                nth and _span(each.lines),
                each.date != before.date and each.date,
                _bracketed(each.heading, before.heading, levels),
                each.author and each.author != before.author and f"{each.author}:",
                each.text,
            )
            yield " ".join(part for part in parts if part)
            before = each

    def _place(self, folder: str, *labels: str) -> str:
        first, path = self.excerpts[0], self.path.removeprefix(folder)
        is_dated = first.date in re.sub("[_.]", "-", path) or "date" in self.fields
        parts = path + _span(first.lines), "" if is_dated else first.date, *labels
        return "  ".join(filter(None, parts)).replace("\n", " ")

    def _title(self) -> str:
        """Nothing, where the path spells most of it, or the path and date tell it from a series."""
        title = _LIST_TAG.sub("", self.title)
        letters, path = _letters(title), _letters(self.path)
        stem = _letters(self.path.rpartition("/")[2].partition(".")[0])
        is_spelt = letters[: max(SPELT, 3 * len(letters) // 4)] in path
        is_numbered = re.fullmatch(r"[^\W\d]{4,}\d+", stem) and letters.endswith(stem)
        is_dated = self.is_in_series and _figures(title) <= _figures(f"{self.path} {self.date}")
        return "" if is_spelt or is_numbered or is_dated else clipped(title, LONGEST_LABEL)

    def _fields(self) -> str:
        return "; ".join(
            f"{name}: " * (name != "title") + text for name, text in self.fields.items()
        )

    def _copies(self) -> str:
        more = f" and {len(self.copies) - 1} more" * (len(self.copies) > 1)
        return f"  (also in {self.copies[0]}{more})" if self.copies else ""


def _figures(text: str) -> set[str]:
    return {each.lstrip("0") for each in re.findall(r"\d+", text)}


def _bracketed(heading: str, before: str, levels: int) -> str:
    """The last levels of a heading path, which say the most, less those just given."""
    if not heading or heading == before:
        return ""
    *above, own = heading.split(" > ")[-levels:]
    new = [each for each in above if each not in before.split(" > ")]
    return f"[{' > '.join(clipped(each, LONGEST_LABEL * 2 // 3) for each in [*new, own])}]"


class Table(Struct, frozen=True):
    """What the lines of a list have in common, and so is said once above them."""

    folder: str = ""
    columns: list[str] = []  # the fields that were asked for
    has_heading: bool = False  # which names them, so that no line need

    def __str__(self) -> str:
        folder = self.folder and f"Paths are in {self.folder}"
        columns = f"Fields: {' | '.join(self.columns)}" if self.has_heading else ""
        return f"{folder}\n{columns}".strip()


class Results(Struct, frozen=True):
    question: str
    names: list[Reading]
    notes: list[str]  # where the question was not taken literally
    hits: list[Hit]
    total: int  # documents and conversations that match at all; in a list, its rows
    with_all_names: int | None  # those of them that have every name, if the question has any
    budget: int  # the most characters that are printed
    is_list: bool = False
    is_complete: bool = False  # it is a list, and holds every match
    advice: str = ""  # how much is left out, and how to get it
    table: Table = Table()

    def __str__(self) -> str:
        hits = [hit.row(self.table) if self.is_list else str(hit) for hit in self.hits]
        lines = [*self.notes, self._names(), str(self.table), *hits, self.advice]
        return clipped(printable("\n".join(filter(None, lines))), self.budget - 1)

    def paths(self) -> str:
        """Only what to open, with its title: the pages, and then the documents."""
        pages = [f"{e.page}  {e.name}" for name in self.names for e in name.entities if e.page]
        files = [f"{hit.path}  {hit.title}".rstrip() for hit in self.hits]
        return printable("\n".join([*pages, *dict.fromkeys(files)]))

    def _names(self) -> str:
        """Those that say something new, in as many lines as fit a part of the budget."""
        is_asked_about = [self.question] == [name.text for name in self.names]
        most = self.budget // (2 if is_asked_about else 5)
        has_room = not self.is_list and (self.budget >= ROOMY or is_asked_about)

        def is_new(name: Reading) -> bool:
            is_alias = not _letters(name.entities[0].name).endswith(_letters(name.text))
            is_only = len(self.names) == 1 and name.entities[0].page and has_room
            is_quoted = name.page_lines and len(str(name)) <= most
            return bool(name.count > 1 or is_alias or is_quoted or is_only)

        lines = "\n".join([str(name) for name in self.names if is_new(name)][:MOST_NAMES])
        return lines[: lines.rfind("\n", 0, most) + 1].rstrip() if len(lines) > most else lines
