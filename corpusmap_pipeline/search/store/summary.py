"""What the index knows of the map as a whole."""

from msgspec import Struct


class Field(Struct, frozen=True):
    """A metadata field, as a sample of the documents has it."""

    name: str
    share: float  # of the documents that have it
    values: list[str]  # the commonest first
    is_category: bool  # it has a few short values, such as a status, and none is in nearly all


class Summary(Struct, frozen=True):
    languages: tuple[str, ...]  # the commonest first
    months: dict[str, int]  # by the names that those languages have for them
    fields: list[Field]  # the commonest first, but bookkeeping last
