"""Outlook's data files, .pst and .ost, through the `pst` extra."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from corpusmap_pipeline.errors import missing_extra
from corpusmap_pipeline.readers.content import Content, Damaged, UnpackBudget
from corpusmap_pipeline.readers.formats import guarded
from corpusmap_pipeline.readers.mail import discarded, mapi
from corpusmap_pipeline.readers.record import Record, Skip

_WANTED = frozenset(mapi.Tag)
_EMBEDDED_OBJECT = 0x000D
_MAIL_CLASSES = ("ipm.note", "ipm.post", "ipm.schedule", "report.")


def read(content: Content) -> Iterator[Record | Skip]:
    try:
        import pypff
    except ImportError:
        raise missing_extra("pst") from None
    with content.open() as stream:
        file = pypff.file()
        try:
            file.open_file_object(stream)
        except OSError:
            raise Damaged("damaged, truncated or not an Outlook data file") from None
        yield from _folder(content, file.root_folder, [])


def _folder(content: Content, folder: Any, names: list[str]) -> Iterator[Record | Skip]:
    reason = discarded.by_folders(names)
    for index in range(folder.number_of_sub_messages):
        if reason:
            yield Skip(reason, by_rule=True)
            continue
        for item in guarded("an Outlook item", _message(content, folder, index)):
            item.key = item.key or f"{'/'.join(names)}/item {index + 1}"
            yield item
    for each in folder.sub_folders:
        yield from _folder(content, each, [*names, each.name or ""])


def _message(content: Content, folder: Any, index: int) -> Iterator[Record | Skip]:
    message = _item(folder.get_sub_message(index))
    if message.text(mapi.Tag.MESSAGE_CLASS).lower().startswith(_MAIL_CLASSES):
        yield from mapi.records(replace(content, unpack_budget=UnpackBudget()), message)
    else:
        yield Skip("Outlook items that are not mail, such as appointments", by_rule=True)


def _item(message: Any) -> mapi.Item:
    item = _properties(message.get_record_set(0))
    if message.recipients:
        item.recipients = [_properties(each) for each in message.recipients.record_sets]
    for attachment in message.attachments:
        part = _properties(attachment.get_record_set(0))
        if attachment.number_of_sub_items:
            part.embedded = _item(attachment.get_sub_item(0))
        item.attachments.append(part)
    return item


def _properties(record_set: Any) -> mapi.Item:
    return mapi.Item(
        {
            each.entry_type: (each.value_type, each.data or b"")
            for each in record_set.entries
            if each.entry_type in _WANTED and each.value_type != _EMBEDDED_OBJECT
        }
    )
