"""Turns a mapping of fields into a Record, for JSON, tables and front matter alike."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import xxhash
from msgspec.structs import replace

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.dates import Dates
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records import body, directory
from corpusmap_pipeline.readers.records.field_roles import (
    FIELD_NAMES,
    FieldRoles,
    first,
    normalised_name,
    roles_of,
)
from corpusmap_pipeline.readers.records.flat import Flat, FlatRecord
from corpusmap_pipeline.readers.records.inheritance import Inheritance
from corpusmap_pipeline.readers.records.sample import Accounts, Parsed, Sample
from corpusmap_pipeline.readers.records.values import address_lines
from corpusmap_pipeline.readers.records.vendors import (
    GENERIC,
    Raw,
    Vendor,
    may_be_vendors,
    vendor_of,
)
from corpusmap_pipeline.settings import Source

TECHNICAL_FIELDS = Skip(
    "files' technical fields, such as internal ids (the files are read)", key="fields"
)
NOT_CONTENT = Skip("files' deleted records and system notices", key="notices")


class Records:
    """Makes the records of one file.

    `reread` gives the file's mappings again from the start, for what one record cannot tell alone,
    such as the order of day and month in a column.
    """

    def __init__(
        self,
        source: Source,
        format: str,
        reread: Callable[[], Iterable[Raw]] = tuple,
        readers: Readers = None,
        folder: str = "",
        inheritance: Inheritance | None = None,
    ) -> None:
        self._fields = source.fields
        self._format = format
        self._reread = reread
        self._inheritance = inheritance or Inheritance(reread)
        self._readers = readers  # a restriction on the whole file
        self._folder = folder  # names the channel of messages that name none
        self._roles_by_names: dict[tuple[str, ...], tuple[FieldRoles, bool]] = {}
        self._sample = Sample(self._parse_sample)
        self._dates = Dates(source.date_order, self._sample.column)
        self._passed_over: dict[tuple[str, str], Skip] = {}

    def make(self, raw: Raw) -> Record:
        """The one record for a mapping that holds no comments, such as a user's profile."""
        parsed = self._parse(raw)
        return self._row(parsed) or self._document(parsed)

    def read(self, raw: Raw) -> list[Record]:
        """A mapping's row or document, or both, and a document for each restricted comment."""
        parsed = self._parse(raw)
        if not parsed.flat and not parsed.roles.directory:
            return [self._document(parsed)]
        if any(map(raw.get, parsed.vendor.passed_over_if)):
            self.pass_over(NOT_CONTENT, parsed.readers)
            return []
        row = self._row(parsed) if parsed.roles.directory else None
        records = [row] if row else []
        if not row or len(row.metadata) < sum(bool(v.strip()) for v in parsed.values.values()):
            records.append(self._document(parsed))
        if parsed.flat:
            if parsed.flat.left_out:
                self.pass_over(TECHNICAL_FIELDS, parsed.readers)
            for each in parsed.flat.restricted_parts:
                records.append(self._restricted_part(each, records[0], parsed.vendor))
        return records

    def annotate(self, record: Record, raw: Raw) -> None:
        """Gives a document its title, metadata and readers from its header's fields."""
        flat = Flat(raw)
        values = dict.fromkeys(raw, "") | flat.values
        roles = roles_of(tuple(values), self._fields)
        record.readers = self._readers_of(raw, values, roles, flat)
        title = next((name for name in roles.title if values[name].strip()), None)
        record.title = " ".join(values.pop(title).split()) if title else record.title
        self._describe(record, values, roles)

    def pass_over(self, rule: Skip, readers: Readers) -> None:
        """Notes, once for the file, that a rule left something out."""
        self._passed_over[rule.key, repr(readers)] = replace(rule, by_rule=True, readers=readers)

    def skips(self) -> Iterator[Skip]:
        yield from self._dates.skips()
        yield from self._passed_over.values()

    def _parse(self, raw: Raw, vendor: Vendor | None = None, *, resolve: bool = True) -> Parsed:
        for value in raw.values():
            if type(value) is not str:
                break
        else:
            names = tuple(raw)
            roles, is_vendors = self._roles_by_names.get(names) or self._roles(names)
            if not is_vendors and not vendor:
                values, readers = dict(raw), self._readers
                if roles.readers or self._fields.readers:
                    readers = self._readers_of(raw, values, roles, None)
                return Parsed(values, roles, readers)
        vendor = vendor or vendor_of(raw)
        whole, raw = raw, _unwrapped(vendor.reshaped(raw))
        restriction = self._inheritance.restriction(vendor, raw)
        allowed = (
            [self._readers, access.intersection(self._readers, restriction)] if resolve else []
        )
        accounts = Accounts(whole, self._sample, allowed)
        flat = FlatRecord(raw, vendor, accounts.get, self._inheritance)
        # A name that holds an empty object stays, for it may be the readers field.
        values = dict.fromkeys(raw, "") | flat.values
        roles, _ = self._roles(tuple(values))
        readers = access.intersection(self._readers_of(raw, values, roles, flat), restriction)
        return Parsed(values, roles, readers, vendor, flat)

    def _roles(self, names: tuple[str, ...]) -> tuple[FieldRoles, bool]:
        if (found := self._roles_by_names.get(names)) is None:
            found = roles_of(names, self._fields), may_be_vendors(names)
            if len(self._roles_by_names) < 1000:
                self._roles_by_names[names] = found
        return found

    def _readers_of(
        self, raw: Raw, values: dict[str, str], roles: FieldRoles, flat: Flat | None
    ) -> Readers:
        readers = self._readers
        if flat and flat.restricted_within and "." not in (self._fields.readers or ""):
            readers = []
        for name in roles.readers:
            readers = access.intersection(readers, access.groups(raw.get(name, values[name])))
        if self._fields.readers and not roles.names_readers and self._readers is None:
            readers = []
        return readers

    def _row(self, parsed: Parsed) -> Record | None:
        if parsed.flat and parsed.flat.comments:
            return None
        row = directory.row(parsed.values, parsed.roles, parsed.flat.prose if parsed.flat else ())
        if row is None or not self._sample.are_distinct(parsed.roles):
            return None
        row.format, row.readers = self._format, parsed.readers
        return row

    def _document(self, parsed: Parsed) -> Record:
        values, roles, readers, flat = parsed.values, parsed.roles, parsed.readers, parsed.flat
        record = Record(text="", format=self._format, readers=readers)
        if roles.id:
            record.id = values.pop(roles.id[0]).strip()
        if roles.key:
            record.key = first(values, roles.key).strip()
        if roles.title or roles.caption:
            title = body.take_title(values, roles)
            # Offsets into a record with an `_id` hold for the source too.
            record.title = title if record.id else " ".join(title.split())
        holds_thread = bool(roles.whole_thread) and bool(first(values, roles.whole_thread))
        if not record.id:
            body.convert_bodies(values, roles, flat)
        record.text = body.take_body(values, roles, flat.prose if flat else ())
        self._describe(record, values, roles)
        if flat and flat.comments:
            # The record's own dates show the order of day and month in those of its comments.
            field = next(iter(roles.date), "")
            body.append_comments(
                record, flat.comments, lambda date: self._dates.read(date, field, readers) or ""
            )
        if parsed.vendor.chat:
            self._place_in_chat(record, parsed.vendor)
        elif record.channel and (roles.ticket or (record.title and not record.id)):
            record.channel = ""  # how a ticket came in, such as by mail or phone
        elif record.channel and record.date and record.author:
            record.kind = "document" if holds_thread or record.sections else "message"
        if not record.text and not record.title and not record.id:
            record.text = "\n".join(f"{name}: {each}" for name, each in record.metadata.items())
            record.ignored = [(0, len(record.text))]
            record.title = record.key
        if not record.id and not record.key:
            fields = (f"{name}={each}" for name, each in sorted(record.metadata.items()))
            record.key = content_key(record.title, record.text, *fields)
        return record

    def _describe(self, record: Record, values: dict[str, str], roles: FieldRoles) -> None:
        metadata = {name: text for name, each in values.items() if (text := each.strip())}
        for name in roles.addresses:
            if name in metadata:
                metadata[name] = address_lines(metadata[name])
        record.metadata = metadata
        if not metadata:
            return
        for part, name in roles.copied:
            if text := metadata.get(name, ""):
                setattr(record, part, text.replace("\n", ", "))
        for name in roles.date:
            date = name in metadata and self._dates.read(metadata[name], name, record.readers)
            if date or date is None:
                record.date = date or ""
                break

    def _restricted_part(self, raw: Raw, parent: Record, vendor: Vendor) -> Record:
        vendor = vendor_of(raw) if vendor is GENERIC else vendor
        parsed = self._parse(raw, vendor)
        readers = access.intersection(parent.readers, self._inheritance.restriction(vendor, raw))
        if parsed.flat and (parsed.flat.restricted_within or parsed.flat.restricted_parts):
            readers = []
        if parsed.roles.readers:
            readers = access.intersection(readers, parsed.readers)
        record = self._document(replace(parsed, readers=readers))
        record.title, record.id = record.title or parent.title, ""
        record.key = f"{parent.id or parent.key}/{record.key}"
        record.metadata["part of"] = parent.id or parent.key
        return record

    def _place_in_chat(self, record: Record, vendor: Vendor) -> None:
        record.kind = "message"
        record.channel = record.channel or self._folder or "chat"
        if record.title:
            record.text, record.title = f"{record.title}\n{record.text}", ""
        if vendor.whole_threads and self._sample.thread_sizes[record.thread] == 1:
            record.thread = ""

    def _parse_sample(self) -> Iterator[tuple[Raw, Parsed]]:
        for raw in islice(self._reread(), LIMITS.date_sample):
            try:
                yield raw, self._parse(raw, resolve=False)
            except RecursionError:
                continue


def content_key(*parts: str) -> str:
    """A short digest, as the key of a record that has no id."""
    return xxhash.xxh3_64_hexdigest("\0".join(parts).encode("utf-8", "replace"))[:12]


def _unwrapped(raw: Raw) -> Raw:
    """The record with the members of a wrapper such as Jira's "fields" as fields of its own."""
    lifted = dict(raw)
    for name, value in raw.items():
        if not isinstance(value, dict):
            continue
        if name == "_id" and len(value) == 1:  # MongoDB's {"$oid": "..."}
            (lifted[name],) = value.values()
        elif normalised_name(name) in FIELD_NAMES["wrapper"] and name != "source":
            lifted[name] = {key: each for key, each in value.items() if key in lifted}
            lifted |= {key: each for key, each in value.items() if key not in lifted}
    return lifted
