"""The agent's tools. Every name is looked up in the index, so no other file can be reached."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from inspect import getdoc, signature
from itertools import islice
from typing import Unpack

import msgspec
import polars as pl
from pydantic import TypeAdapter, ValidationError

from corpusmap_pipeline.batching import batched
from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.search_options import Options, with_options
from corpusmap_pipeline.search import naming, showing

MOST_LINES = 60
CONTEXT_BYTES = 120
_ENTRY = re.compile(r"(?:\.\./)*[^/]*/?")


@dataclass(frozen=True)
class Tools:
    """Each tool's docstring is what the model reads. With `raw` there are only the documents."""

    map: Map
    raw: bool = False

    @with_options
    def search(
        self,
        query: str = "",
        wordings: Sequence[str] = (),
        offset: int = 0,
        **options: Unpack[Options],
    ) -> str:
        """Quote the evidence for a question. Add other `wordings` or sub-questions in one call.

        With `sort`, `by`, `where` or `fields` you get a list that says whether it is complete.
        `offset` skips so many hits.
        """
        return str(self.map.search([*filter(None, (query, *wordings))], offset=offset, **options))

    def outline(self, path: str) -> str:
        """List the sections of a long document or a conversation, each with its lines."""
        return self.map.outline(path)

    def ls(self, folder: str = "") -> str:
        """List the files and folders whose paths start with `folder`."""
        paths = [path for path in self._paths() if path.startswith(folder)]
        entries: Counter[str] = Counter()
        for path in paths:
            cut = len(folder) + path.startswith("/", len(folder))
            entries[path[:cut] + next(_ENTRY.finditer(path, cut))[0]] += 1
        return _listed(
            f"{name}  {count} files" if name.endswith("/") else name
            for name, count in sorted(entries.items())
        )

    def grep(self, pattern: str, folder: str = "") -> str:
        """Find the lines that match a regular expression, in any letter case, under `folder`."""
        try:
            return _listed(self._matches(f"(?im){pattern}", folder))
        except pl.exceptions.PolarsError:
            raise CorpusMapError(
                "that pattern is invalid or too big; write a plainer one"
            ) from None

    def read(self, path: str) -> str:
        """Read a file. Give PATH:5-19 for some of its lines."""
        if not self.raw:
            return self.map.show(path)
        if not (found := self.document(path)):
            raise CorpusMapError("there is no such document")
        unit, first, last = found
        return "\n".join(self.map.index.file_text(unit).split("\n")[max(first - 1, 0) : last])

    def document(self, name: str) -> tuple[int, int, int | None] | None:
        """The unit and lines that a path or doc_id stands for, with or without a range."""
        if (unit := naming.unit(self.map.index, name)) is not None:
            return unit, 1, None
        path, lines = naming.with_lines(name)
        if lines and (unit := naming.unit(self.map.index, path)) is not None:
            return unit, *lines
        return None

    @property
    def offered(self) -> dict[str, Callable[..., str]]:
        tools: list[Callable[..., str]] = [self.search, self.outline, self.ls, self.grep, self.read]
        needs_map = (self.search, self.outline)
        return {tool.__name__: tool for tool in tools if not (self.raw and tool in needs_map)}

    def described(self) -> list[object]:
        return [_described(name, tool) for name, tool in self.offered.items()]

    def call(self, name: str, arguments: str) -> str:
        """A mistake goes back to the model, which can put it right."""
        if name not in self.offered:
            return f"error: unknown tool; {did_you_mean(name, self.offered)}"
        try:
            given = _arguments(self.offered[name], arguments)
        except (msgspec.DecodeError, ValidationError, TypeError) as error:
            return f"error: bad arguments: {error}"
        try:
            return self.offered[name](**given)
        except CorpusMapError as error:
            return f"error: {error}"

    def _pages(self) -> Iterator[str]:
        index = self.map.index
        if not self.raw:
            yield from showing.GUIDES
            yield from filter(None, (index.page[entity] for entity in range(len(index.page))))

    def _paths(self) -> list[str]:
        index = self.map.index
        return [*(index.path[unit] for unit in range(index.units)), *self._pages()]

    def _texts(self, folder: str) -> Iterator[tuple[str, str]]:
        yield from ((path, text) for path, _, text in self.map.texts() if path.startswith(folder))
        for page in self._pages():
            if page.startswith(folder):
                yield page, self.map.show(page).partition("\n")[2]

    def _matches(self, pattern: str, folder: str) -> Iterator[str]:
        """Polars' regular expressions take time in proportion to the text, whatever the pattern."""
        for batch in batched(self._texts(folder), lambda each: len(each[1]), 1 << 22):
            lines = (
                pl.DataFrame(batch, ["path", "line"], orient="row")
                .with_columns(pl.col("line").str.split("\n"))
                .with_columns(number=pl.int_ranges(1, pl.col("line").list.len() + 1))
                .explode("line", "number")
                .with_columns(at=pl.col("line").str.find(pattern))
            )
            for path, line, number, at in lines.drop_nulls().iter_rows():
                around = line.encode()[max(0, at - CONTEXT_BYTES) : at + 2 * CONTEXT_BYTES]
                yield f"{path}:{number}: {around.decode(errors='ignore').strip()}"


def _listed(lines: Iterator[str]) -> str:
    shown = list(islice(lines, MOST_LINES + 1))
    shown[MOST_LINES:] = ["… and more; narrow it down"] * (len(shown) > MOST_LINES)
    return "\n".join(shown) or "Nothing matches."


def _arguments(tool: Callable[..., str], arguments: str) -> dict[str, object]:
    """Check a call against the tool's signature. A model may fill unused ones with null or ""."""
    sent = msgspec.json.decode(arguments or "{}", type=dict[str, object])
    given = {name: value for name, value in sent.items() if value not in (None, "", [])}
    expected = signature(tool)
    for name, value in expected.bind(**given).arguments.items():
        kind = expected.parameters[name].annotation
        if isinstance(value, str) and _schema(kind)["type"] == "array":
            value = [value]
        given[name] = TypeAdapter(kind).validate_python(value)
    return given


def _schema(kind: type[object]) -> dict[str, object]:
    """An optional value is described without its null, as some providers reject unions."""
    schema = TypeAdapter(kind).json_schema()
    return {**schema.pop("anyOf", [{}])[0], **schema}


def _described(name: str, tool: Callable[..., str]) -> object:
    parameters = signature(tool).parameters
    schema = {
        "type": "object",
        "properties": {each.name: _schema(each.annotation) for each in parameters.values()},
        "required": [each.name for each in parameters.values() if each.default is each.empty],
    }
    function = {"name": name, "description": getdoc(tool), "parameters": schema}
    return {"type": "function", "function": function}
