"""A record's title and text, put together from its fields and its comments."""

from collections.abc import Callable, Collection

from corpusmap_pipeline.readers.record import Record, Section
from corpusmap_pipeline.readers.records import rich_text
from corpusmap_pipeline.readers.records.field_roles import FieldRoles
from corpusmap_pipeline.readers.records.flat import Comment, FlatRecord
from corpusmap_pipeline.readers.records.values import LONG, is_prose

_LONGEST_CAPTION = 255


def take_title(values: dict[str, str], roles: FieldRoles) -> str:
    for name in roles.title:
        if values.get(name, "").strip():
            return values.pop(name)
    for name in roles.caption:
        if 0 < len(values.get(name, "").strip()) <= _LONGEST_CAPTION and "\n" not in values[name]:
            return values.pop(name).strip()
    return ""


def convert_bodies(values: dict[str, str], roles: FieldRoles, flat: FlatRecord | None) -> None:
    """Turns HTML into text, and sets a count of comments apart from the comments."""
    for name in roles.body:
        text = values.get(name, "")
        if text[:1] == "<" and not (flat and name in flat.prose) and rich_text.is_html(text):
            values[name] = rich_text.from_html(text, "account {}".format)
        elif text.isdecimal() and name.endswith("s"):
            values[f"number of {name}"] = values.pop(name)


def take_body(values: dict[str, str], roles: FieldRoles, prose: Collection[str]) -> str:
    """The main text as it is, and after it every other field of prose under its name."""
    bodies = {}
    for name in roles.body:
        if values.get(name):
            bodies[name] = values.pop(name)
    if len(bodies) == 1 and not prose and len("".join(values.values())) <= LONG:
        return bodies.popitem()[1]  # the usual case, which millions of messages take
    others = [
        name
        for name, value in values.items()
        if ((name in prose and value) or (len(value) > LONG and is_prose(value)))
        and name not in roles.never_prose
    ]
    main = [bodies.pop(next(iter(bodies)))] if bodies else []
    if main and not bodies and not others:
        return main[0]
    bodies |= {name: values.pop(name) for name in others}
    return "\n\n".join(main + [f"{name}:\n{value}" for name, value in bodies.items()])


def append_comments(record: Record, comments: list[Comment], iso: Callable[[str], str]) -> None:
    """Each comment is a section under a label such as "Mira Osei, 2026-03-02 14:05:"."""
    if not record.id and comments[0].text == record.text.strip():
        parts = []  # a ticket's description repeats its first comment
    else:  # even an empty description has a section, so that the commenter is not the author
        is_signed = record.title and (record.author or record.date)
        parts = [record.text] * bool(record.text or is_signed)
    end = len("".join(parts))
    for kind, author, written, text, internal in comments:
        date = written and iso(written)
        when = date[:16].replace("T", " ") or written
        label = ", ".join(filter(None, [author, when, "internal note" * internal]))
        start = end + 2 * bool(parts)
        record.sections.append(Section(start, kind, (), author, date))
        parts.append(f"{label}:\n{text}")
        end = start + len(parts[-1])
    record.text = "\n\n".join(parts)
    record.date = record.date or record.sections[0].date
