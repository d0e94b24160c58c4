"""From a mapping of fields to a Record, for JSON, tables and front matter alike."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import xxhash
from msgspec.structs import replace

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.dates import Dates
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Section, Skip
from corpusmap_pipeline.readers.records import directory, rich_text
from corpusmap_pipeline.readers.records.fields import USUAL, Layout, first, layout_of, plain
from corpusmap_pipeline.readers.records.flat import Comment, Flat, FlatRecord
from corpusmap_pipeline.readers.records.people import Person, accounts_in
from corpusmap_pipeline.readers.records.values import LONG, address_lines, is_prose
from corpusmap_pipeline.readers.records.vendors import (
    GENERIC,
    Raw,
    Vendor,
    may_be_special,
    vendor_of,
)
from corpusmap_pipeline.settings import Source

Readers = list[str] | None
PLUMBING = Skip("files' ids, time zones and other fields that only serve a program", key="fields")
NOT_CONTENT = Skip("files' deleted records and system notices", key="notices")
_LONGEST_CAPTION = 255


class _Parsed(NamedTuple):
    values: dict[str, str]
    layout: Layout
    readers: Readers
    vendor: Vendor = GENERIC
    flat: FlatRecord | None = None  # None for a record of plain strings


class Records:
    """Makes the records of one file.

    `again` goes through them anew, for what one record cannot tell: the order of day and month,
    whose an account id is, and whether the rows are distinct people.
    """

    def __init__(
        self,
        source: Source,
        format: str,
        again: Callable[[], Iterable[Raw]] = tuple,
        readers: Readers = None,
        folder: str = "",
    ) -> None:
        self._fields = source.fields
        self._format = format
        self._again = again
        self._readers = readers  # a restriction on the whole file
        self._folder = folder  # names the channel of messages that name none
        self._layouts: dict[tuple[str, ...], tuple[Layout, bool]] = {}
        self._dates = Dates(source.date_order, self._column)
        self._passed_over: dict[tuple[str, str], Skip] = {}

    def make(self, raw: Raw) -> Record:
        """The one record for a mapping that holds no comments, such as a user's profile."""
        parsed = self._parse(raw)
        return self._row(parsed) or self._document(parsed)

    def read(self, raw: Raw) -> list[Record]:
        """A mapping's row or document, or both, and a document for each restricted comment."""
        parsed = self._parse(raw)
        if any(map(raw.get, parsed.vendor.passed_over_if)):
            self.pass_over(NOT_CONTENT, parsed.readers)
            return []
        row = self._row(parsed) if parsed.layout.directory else None
        records = [row] if row else []
        if not row or len(row.metadata) < sum(bool(v.strip()) for v in parsed.values.values()):
            records.append(self._document(parsed))
        if parsed.flat:
            if parsed.flat.left_out:
                self.pass_over(PLUMBING, parsed.readers)
            for each in parsed.flat.restricted_comments:
                records.append(self._restricted_comment(each, records[0], parsed.vendor))
        return records

    def annotate(self, record: Record, raw: Raw) -> None:
        """Gives a document its title, metadata and readers from its header's fields."""
        flat = Flat(raw)
        values = dict.fromkeys(raw, "") | flat.values
        layout = layout_of(tuple(values), self._fields)
        record.readers = self._readers_of(raw, values, layout, flat)
        title = next((name for name in layout.title if values[name].strip()), None)
        record.title = " ".join(values.pop(title).split()) if title else record.title
        self._describe(record, values, layout)

    def pass_over(self, rule: Skip, readers: Readers) -> None:
        """Notes, once for the file, that a rule left something out."""
        self._passed_over[rule.key, repr(readers)] = replace(rule, by_rule=True, readers=readers)

    def skips(self) -> Iterator[Skip]:
        yield from self._dates.skips()
        yield from self._passed_over.values()

    def _parse(self, raw: Raw, vendor: Vendor | None = None, *, resolve: bool = True) -> _Parsed:
        for value in raw.values():
            if type(value) is not str:
                break
        else:
            layout, special = self._layout(tuple(raw))
            if not special and not vendor:
                values = dict(raw)
                return _Parsed(values, layout, self._readers_of(raw, values, layout, None))
        vendor = vendor or vendor_of(raw)
        whole, raw = raw, _unwrapped(vendor.reshaped(raw))
        restriction = vendor.restriction(raw)
        accounts = _Accounts(whole, partial(self._account, restriction) if resolve else {}.get)
        flat = FlatRecord(raw, vendor, accounts.get)
        # A name that holds an empty object stays, for it may be the readers field.
        values = dict.fromkeys(raw, "") | flat.values
        layout, _ = self._layout(tuple(values))
        readers = access.both(self._readers_of(raw, values, layout, flat), restriction)
        return _Parsed(values, layout, readers, vendor, flat)

    def _layout(self, names: tuple[str, ...]) -> tuple[Layout, bool]:
        if (found := self._layouts.get(names)) is None:
            found = layout_of(names, self._fields), may_be_special(names)
            if len(self._layouts) < 1000:
                self._layouts[names] = found
        return found

    def _readers_of(
        self, raw: Raw, values: dict[str, str], layout: Layout, flat: Flat | None
    ) -> Readers:
        readers = self._readers
        if flat and flat.restricted_within and "." not in (self._fields.readers or ""):
            readers = []
        for name in layout.readers:
            readers = access.both(readers, access.groups(raw.get(name, values[name])))
        if self._fields.readers and not layout.names_readers and self._readers is None:
            readers = []
        return readers

    def _row(self, parsed: _Parsed) -> Record | None:
        if parsed.flat and parsed.flat.comments:
            return None
        row = directory.row(parsed.values, parsed.layout, parsed.flat.prose if parsed.flat else ())
        if row is None or not self._rows_are_distinct:
            return None
        row.format, row.readers = self._format, parsed.readers
        return row

    def _document(self, parsed: _Parsed) -> Record:
        values, layout, readers, vendor, flat = parsed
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
        if not record.id:
            _convert_bodies(values, layout, flat)
        record.text = _take_body(values, layout, flat.prose if flat else ())
        self._describe(record, values, layout)
        if flat and flat.comments:
            self._append_comments(record, flat.comments)
        if vendor.chat:
            self._place_in_chat(record)
        elif record.channel and (layout.ticket or (record.title and not record.id)):
            record.channel = ""  # how a ticket came in, such as by mail or phone
        elif record.channel and record.date and record.author:
            record.kind = "document" if holds_thread or record.sections else "message"
        if not record.text and not record.title and not record.id:
            record.text = "\n".join(f"{name}: {each}" for name, each in record.metadata.items())
            record.ignored = [(0, len(record.text))]
        if not record.id and not record.key:
            fields = (f"{name}={each}" for name, each in sorted(record.metadata.items()))
            record.key = digest(record.title, record.text, *fields)
        return record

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

    def _append_comments(self, record: Record, comments: list[Comment]) -> None:
        """Each comment is a section under a label such as "Mira Osei, 2026-03-02 14:05:"."""
        if not record.id and comments[0].text == record.text.strip():
            record.text = ""  # a ticket's description repeats its first comment
        parts, end = [record.text] * bool(record.text), len(record.text)
        column = first({name: name for name in record.metadata}, self._date_fields(record))
        for kind, author, written, text, internal in comments:
            date = (written and self._dates.read(written, column, record.readers)) or ""
            when = date[:16].replace("T", " ") or written
            label = ", ".join(filter(None, [author, when, "internal note" * internal]))
            start = end + 2 * bool(parts)
            record.sections.append(Section(start, kind, (), author, date))
            parts.append(f"{label}:\n{text}")
            end = start + len(parts[-1])
        record.text = "\n\n".join(parts)
        record.date = record.date or record.sections[0].date

    def _date_fields(self, record: Record) -> tuple[str, ...]:
        return layout_of(tuple(record.metadata), self._fields).date

    def _restricted_comment(self, raw: Raw, parent: Record, vendor: Vendor) -> Record:
        parsed = self._parse(raw, vendor)
        readers = access.both(parent.readers, vendor.restriction(raw))
        record = self._document(parsed._replace(readers=readers))
        record.title, record.id = parent.title, ""
        record.key = f"{parent.id or parent.key}/comment-{record.key}"
        record.metadata["comment on"] = parent.id or parent.key
        return record

    def _place_in_chat(self, record: Record) -> None:
        record.kind = "message"
        record.channel = record.channel or self._folder or "chat"
        if record.title:
            record.text, record.title = f"{record.title}\n{record.text}", ""
        # Some products give every message a thread, even where nobody can reply in one.
        if self._thread_sizes and max(self._thread_sizes) == 1:
            record.thread = ""

    def _sample(self) -> Iterator[tuple[Raw, _Parsed]]:
        for raw in islice(self._again(), LIMITS.date_sample):
            try:
                yield raw, self._parse(raw, resolve=False)
            except RecursionError:
                continue

    def _column(self, field: str) -> Iterator[tuple[str, Readers]]:
        return ((each.values.get(field, ""), each.readers) for _, each in self._sample())

    @cached_property
    def _rows_are_distinct(self) -> bool:
        return directory.are_distinct((each.values, each.layout) for _, each in self._sample())

    @cached_property
    def _thread_sizes(self) -> set[int]:
        threads = Counter(first(each.values, each.layout.thread) for _, each in self._sample())
        return set(threads.values()) if threads.total() > 2 else set()

    @cached_property
    def _accounts(self) -> dict[tuple[str, str], Person]:
        return {
            (id_, repr(each.readers)): person
            for raw, each in self._sample()
            for id_, person in accounts_in(raw)
        }

    def _account(self, restriction: Readers, id_: str) -> Person | None:
        """A restricted record explains no id to an open one, so that no map derives from it."""
        allowed = (self._readers, access.both(self._readers, restriction))
        return next(filter(None, (self._accounts.get((id_, repr(who))) for who in allowed)), None)


class _Accounts:
    """The people behind account ids: those in the record itself, else those elsewhere."""

    def __init__(self, raw: Raw, elsewhere: Callable[[str], Person | None]) -> None:
        self._raw = raw
        self._elsewhere = elsewhere

    @cached_property
    def _own(self) -> dict[str, Person]:
        return dict(accounts_in(self._raw))

    def get(self, id_: str) -> Person | None:
        return self._own.get(id_) or self._elsewhere(id_)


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
            lifted[name] = {key: each for key, each in value.items() if key in lifted}
            lifted |= {key: each for key, each in value.items() if key not in lifted}
    return lifted


def _take_title(values: dict[str, str], layout: Layout) -> str:
    for name in layout.title:
        if values.get(name, "").strip():
            return values.pop(name)
    for name in layout.caption:
        if 0 < len(values.get(name, "").strip()) <= _LONGEST_CAPTION and "\n" not in values[name]:
            return values.pop(name).strip()
    return ""


def _convert_bodies(values: dict[str, str], layout: Layout, flat: FlatRecord | None) -> None:
    """Turns HTML into text, and sets a count of comments apart from the comments."""
    for name in layout.body:
        text = values.get(name, "")
        if text[:1] == "<" and not (flat and name in flat.prose) and rich_text.is_html(text):
            values[name] = rich_text.from_html(text, "account {}".format)
        elif text.isdecimal() and name.endswith("s"):
            values[f"number of {name}"] = values.pop(name)


def _take_body(values: dict[str, str], layout: Layout, prose: Collection[str]) -> str:
    """The main text as it is, and after it every other field of prose under its name."""
    bodies = {name: values.pop(name) for name in layout.body if values.get(name)}
    others = [
        name
        for name, value in values.items()
        if ((name in prose and value) or (len(value) > LONG and is_prose(value)))
        and name not in layout.never_prose
    ]
    main = [bodies.pop(next(iter(bodies)))] if bodies else []
    if main and not bodies and not others:
        return main[0]
    bodies |= {name: values.pop(name) for name in others}
    return "\n\n".join(main + [f"{name}:\n{value}" for name, value in bodies.items()])
