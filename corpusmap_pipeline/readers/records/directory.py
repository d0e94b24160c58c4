"""Rows of a directory: tables and lists in which each entry is another person or organisation."""

from collections.abc import Collection, Iterable

from corpusmap_pipeline.readers.record import Record
from corpusmap_pipeline.readers.records.field_roles import FieldRoles, first
from corpusmap_pipeline.readers.records.values import is_prose

_LEAST_DISTINCT = 0.8  # a real directory lists a few people twice


def row(values: dict[str, str], roles: FieldRoles, rich: Collection[str] = ()) -> Record | None:
    """The entry as a row, without its prose, or None if it is no directory's."""
    if not roles.directory:
        return None
    given = f"{first(values, roles.first_name)} {first(values, roles.last_name)}".strip()
    whole = first(values, roles.row_name).strip()
    # Beside a first and a last name, a name of one word is a login.
    name = " ".join((whole if " " in whole or " " not in given else given).split()) or given
    key = _key(values, roles)
    prose = {field for field, each in values.items() if field in rich or is_prose(each)}
    is_person = given or first(values, roles.row_address) or first(values, roles.login)
    remarks = roles.remark if is_person else ()
    has_body = any(values[each].strip() for each in roles.body if each not in remarks)
    by_login = first(values, roles.login) and not (given or first(values, roles.row_address))
    if by_login and not first(values, roles.row_id) and not is_full_name(name):
        return None  # settings, too, have a name and a user name
    if not name or not key or has_body or (prose and not is_person):
        return None
    short = {field: each.strip() for field, each in values.items() if field not in prose}
    metadata = {field: text for field, text in short.items() if text}
    return Record(text="", title=name, kind="row", key=key, metadata=metadata)


def are_distinct(entries: Iterable[tuple[dict[str, str], FieldRoles]]) -> bool:
    """Whether the rows are mostly different people. A ledger names the same ones again."""
    rows = {
        (first(values, roles.row_address).strip() or _key(values, roles), *values.values())
        for values, roles in entries
    }
    keys = [key for key, *_ in rows if key]
    return len(set(keys)) >= _LEAST_DISTINCT * len(keys)


def is_full_name(name: str) -> bool:
    words = name.split()
    return len(words) > 1 and not words[0].islower() and not words[-1].islower()


def _key(values: dict[str, str], roles: FieldRoles) -> str:
    return first(values, (*roles.row_id, *roles.row_address, *roles.login)).strip()
