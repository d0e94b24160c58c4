"""From a mapping of fields to a Record, for JSON, tables and front matter alike."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import xxhash

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.dates import Dates
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.fields import USUAL, Layout, first, layout_of, plain
from corpusmap_pipeline.readers.records.values import LONG, Flat, address_lines, is_prose
from corpusmap_pipeline.settings import Source

Raw = Mapping[str, Any]
_LONGEST_CAPTION = 255


class Records:
    """Makes the records of one file. `again` goes through them anew, if a date is in doubt."""

    def __init__(
        self,
        source: Source,
        format: str,
        again: Callable[[], Iterable[Raw]] = tuple,
        readers: list[str] | None = None,
    ) -> None:
        self._fields = source.fields
        self._format = format
        self._again = again
        self._readers = readers  # a restriction on the whole file
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._dates = Dates(source.date_order, self._column)

    def make(self, raw: Raw) -> Record:
        values, layout, prose, readers = self._flatten(raw)
        if layout.directory and not prose and (row := self._row(values, layout)):
            row.readers = readers
            return row
        record = Record(text="", format=self._format, readers=readers)
        if layout.id:
            record.id = values.pop(layout.id[0]).strip()
        if layout.key:
            record.key = first(values, layout.key).strip()
        if layout.title or layout.caption:
            title = _take_title(values, layout)
            # Offsets into a record with an `_id` hold for the source too.
            record.title = title if record.id else " ".join(title.split())
        holds_thread = bool(layout.whole_thread) and bool(first(values, layout.whole_thread))
        record.text = _take_body(values, layout, prose)
        self._describe(record, values, layout)
        if record.channel and record.date and record.author and not holds_thread:
            record.kind = "message"
        if not record.text and not record.title and not record.id:
            record.text = "\n".join(f"{name}: {each}" for name, each in record.metadata.items())
            record.ignored = [(0, len(record.text))]
        if not record.id and not record.key:
            fields = (f"{name}={each}" for name, each in sorted(record.metadata.items()))
            record.key = digest(record.title, record.text, *fields)
        return record

    def annotate(self, record: Record, raw: Raw) -> None:
        """Gives a document its title, metadata and readers from its header's fields."""
        values, layout, _, record.readers = self._flatten(raw, tidy=False)
        title = next((name for name in layout.title if values[name].strip()), None)
        record.title = " ".join(values.pop(title).split()) if title else record.title
        self._describe(record, values, layout)

    def skips(self) -> Iterator[Skip]:
        return self._dates.skips()

    def _flatten(
        self, raw: Raw, *, tidy: bool = True
    ) -> tuple[dict[str, str], Layout, Collection[str], list[str] | None]:
        readers = self._readers
        prose: Collection[str] = ()
        for value in raw.values():
            if type(value) is not str:
                raw = _unwrapped(raw) if tidy else raw
                # A name that holds an empty object stays, for it may be the readers field.
                flat = Flat(raw, tidy=tidy)
                values, prose = dict.fromkeys(raw, "") | flat.values, flat.prose
                if flat.restricted_within and "." not in (self._fields.readers or ""):
                    readers = []
                break
        else:
            values = dict(raw)
        names = tuple(values)
        if (layout := self._layouts.get(names)) is None:
            layout = layout_of(names, self._fields)
            if len(self._layouts) < 1000:
                self._layouts[names] = layout
        for name in layout.readers:
            readers = access.both(readers, access.groups(raw.get(name, values[name])))
        if self._fields.readers and not layout.names_readers and self._readers is None:
            readers = []
        return values, layout, prose, readers

    def _row(self, values: dict[str, str], layout: Layout) -> Record | None:
        given = f"{first(values, layout.first_name)} {first(values, layout.last_name)}".strip()
        whole = first(values, layout.row_name).strip()
        # Beside a first and a last name, a name of one word is a login.
        name = " ".join((whole if " " in whole or " " not in given else given).split()) or given
        address = first(values, layout.row_address)
        key = (first(values, layout.row_id) or address).strip()
        remarks = layout.remark if given or address else ()
        has_body = any(values[each].strip() for each in layout.body if each not in remarks)
        if not name or not key or has_body or any(map(is_prose, values.values())):
            return None
        metadata = {field: text for field, each in values.items() if (text := each.strip())}
        return Record(
            text="", title=name, kind="row", format=self._format, key=key, metadata=metadata
        )

    def _describe(self, record: Record, values: dict[str, str], layout: Layout) -> None:
        metadata = {name: text for name, each in values.items() if (text := each.strip())}
        for name in layout.addresses:
            if name in metadata:
                metadata[name] = address_lines(metadata[name])
        record.metadata = metadata
        if not metadata:
            return
        for part, name in layout.copied:
            if name in metadata:
                setattr(record, part, metadata[name].replace("\n", ", "))
        for name in layout.date:
            date = name in metadata and self._dates.read(metadata[name], name, record.readers)
            if date or date is None:
                record.date = date or ""
                break

    def _column(self, field: str) -> Iterator[tuple[str, list[str] | None]]:
        for raw in islice(self._again(), LIMITS.date_sample):
            try:
                values, _, _, readers = self._flatten(raw)
            except RecursionError:
                continue
            yield values.get(field, ""), readers


def digest(*parts: str) -> str:
    return xxhash.xxh3_64_hexdigest("\0".join(parts).encode("utf-8", "replace"))[:12]


def _unwrapped(raw: Raw) -> Raw:
    """The record with the members of a wrapper such as Jira's "fields" as fields of its own."""
    lifted = dict(raw)
    for name, value in raw.items():
        if type(value) is not dict:
            continue
        if name == "_id" and len(value) == 1:  # MongoDB's {"$oid": "..."}
            (lifted[name],) = value.values()
        elif plain(name) in USUAL["wrapper"] and name != "source":
            lifted[name] = {key: each for key, each in value.items() if key in raw}
            lifted |= {key: each for key, each in value.items() if key not in raw}
    return lifted


def _take_title(values: dict[str, str], layout: Layout) -> str:
    for name in layout.title:
        if values.get(name, "").strip():
            return values.pop(name)
    for name in layout.caption:
        if 0 < len(values.get(name, "").strip()) <= _LONGEST_CAPTION and "\n" not in values[name]:
            return values.pop(name).strip()
    return ""


def _take_body(values: dict[str, str], layout: Layout, prose: Collection[str]) -> str:
    """The main text as it is, and after it every other field of prose under its name."""
    bodies = {name: values.pop(name) for name in layout.body if values.get(name)}
    others = [
        name
        for name, value in values.items()
        if (name in prose or (len(value) > LONG and is_prose(value)))
        and name not in layout.never_prose
    ]
    main = [bodies.pop(next(iter(bodies)))] if bodies else []
    if main and not bodies and not others:
        return main[0]
    bodies |= {name: values.pop(name) for name in others}
    return "\n\n".join(main + [f"{name}:\n{value}" for name, value in bodies.items()])
