"""Tables of people or accounts, which join ids to names."""

import msgspec
import polars as pl

from corpusmap_pipeline.extraction.labels import field_word
from corpusmap_pipeline.names import dictionary, keys, lexicon, people
from corpusmap_pipeline.resolution.clusters import RowNode

PERSONAL_FIELDS = {"department", "email", "job", "manager", "position", "role", "title"}
HANDLE_FIELDS = {"github", "gitlab", "handle", "login", "nick", "nickname", "username"}


class Row(msgspec.Struct, frozen=True):
    id: str
    name: str
    file: str
    kind: str
    accounts: list[str]  # the id, addresses and handles that a document may call it by
    parents: list[tuple[str, str]]  # the name and kind of each organisation or team
    attributes: dict[str, str]

    @property
    def node(self) -> RowNode:
        return RowNode(keys.key(self.name), keys.key(self.id))


def rows(contents: pl.LazyFrame) -> list[Row]:
    listed = contents.filter(pl.col("kind") == "row").select("key", "title", "file", "metadata")
    return [
        _row(*each)
        for each in listed.collect(engine="streaming").sort(pl.all()).iter_rows()
        if keys.key(each[1])
    ]


def _row(id_: str, name: str, file: str, metadata: str) -> Row:
    name = people.plain(name) if name.count(",") == 1 and not _is_corporate(name) else name
    fields = msgspec.json.decode(metadata, type=dict[str, str])
    words = {field: field_word(field) for field in fields}
    # An id such as 17 or "ops" would be seen wherever that number or word stands.
    distinctive = not id_.isdecimal() and not _is_a_word(id_)
    accounts = [id_] if distinctive else []
    accounts += [
        value
        for field, value in fields.items()
        if keys.form(value) is keys.Form.ADDRESS
        or (words[field] in HANDLE_FIELDS and not _is_a_word(value))
    ]
    parents = [
        (value, kind)
        for kind in ("organisation", "team")
        for field, value in fields.items()
        if words[field] in lexicon.kinds()[kind].fields.split()
        and "id" not in field.lower()[-2:]
        and keys.key(value) not in ("", keys.key(name))
        and not value.isdecimal()
    ]
    personal = people.is_personal(name) or (
        not _is_corporate(name)
        and (bool(parents) or not PERSONAL_FIELDS.isdisjoint(words.values()))
    )
    attributes = {field: value for field, value in fields.items() if value != name}
    return Row(
        id_, name, file, "person" if personal else "organisation", accounts, parents, attributes
    )


def _is_corporate(name: str) -> bool:
    return name.lower().replace(".", "").rpartition(" ")[2] in lexicon.LEGAL_SUFFIXES


def merged(rows: list[Row]) -> Row:
    """One person's rows in several directories. The one that tells their job leads."""
    first, *others = sorted(
        rows, key=lambda row: -len(PERSONAL_FIELDS.intersection(map(field_word, row.attributes)))
    )
    attributes, parents = dict(first.attributes), list(first.parents)
    for row in others:
        parents += [parent for parent in row.parents if parent not in parents]
        for field, value in row.attributes.items():
            if value not in attributes.values():
                attributes[f"other {field}" if field in attributes else field] = value
    return msgspec.structs.replace(first, attributes=attributes, parents=parents)


def _is_a_word(text: str) -> bool:
    return (
        (len(text) < 3 and text.isalpha())
        or dictionary.is_everyday(text.lower())
        or people.is_common_given_name(text)
    )
