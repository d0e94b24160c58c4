"""The JSON files of Slack's export: days of messages, people and channels."""

from collections.abc import Iterator

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.chat import slack_text
from corpusmap_pipeline.readers.chat.slack_listings import (
    CHANNEL_LISTINGS,
    DAY,
    USER_LISTINGS,
    Channel,
    Entry,
    Export,
    entries,
    with_profile,
)
from corpusmap_pipeline.readers.chat.slack_text import field
from corpusmap_pipeline.readers.chat.trees import Archive
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records, content_key

_DELETED = ("message_deleted", "tombstone")


def items(content: Content, value: object) -> Iterator[Record | Skip] | None:
    """The file's items, or None if its name and shape are not those of an export's file."""
    name = content.name.rpartition("/")[2]
    if not isinstance(value, list):
        return None
    if name in USER_LISTINGS and any("profile" in each for each in entries(value)):
        records = Records(content.source, "slack")
        return (records.make(with_profile(user)) for user in entries(value))
    if name in CHANNEL_LISTINGS and (export := _export(content, 1)):
        return _channels(export, entries(value), name)
    if DAY.fullmatch(name) and any(map(_is_message, entries(value))):
        return _day(_export(content, 2) or Export(Archive({}), ()), content.folder(1), value)
    return None


def _export(content: Content, levels: int) -> Export | None:
    return next((each for each, path in content.slack_places() if len(path) == levels), None)


def _is_message(entry: Entry) -> bool:
    return "ts" in entry and (entry.get("type") == "message" or entry.keys() >= {"user", "text"})


def _channels(export: Export, listed: list[Entry], listing: str) -> Iterator[Record | Skip]:
    """A document for each channel that says what it is for."""
    for entry in listed:
        channel = export.channel(entry, listing)
        said = {part: field(entry.get(part), "value") for part in ("purpose", "topic")}
        if text := "\n".join(f"{part}: {each}" for part, each in said.items() if each):
            yield Record(
                text=slack_text.resolved(text, export, channel),
                title=f"#{channel.name}",
                format="slack",
                key=channel.id,
                date=dates.parse(field(entry, "created")) or "",
                metadata={"channel": channel.name, "channel_id": channel.id},
                readers=channel.readers,
            )
        else:
            reason = "empty descriptions of Slack channels"
            yield Skip(reason, channel.id, by_rule=True, readers=channel.readers)


def _day(export: Export, folder: str, messages: list[object]) -> Iterator[Record | Skip]:
    channel = export.listed(folder) or Channel("", folder, [])
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict):
            yield Skip("not a Slack message", f"item {number}", readers=channel.readers)
            continue
        for item in _message(export, channel, message):
            item.readers = channel.readers
            yield item


def _message(export: Export, channel: Channel, message: Entry) -> Iterator[Record | Skip]:
    ts, user, subtype = (field(message, name) for name in ("ts", "user", "subtype"))
    if subtype in _DELETED:
        yield Skip("deleted Slack messages", ts, by_rule=True)
        return
    shared = filter(slack_text.is_shared, entries(message.get("attachments")))
    if is_cut := not all(slack_text.may_quote(card, export, channel) for card in shared):
        yield Skip("a message shared from a private or unknown channel is left out", f"{ts}/shared")
    if not (text := slack_text.words(message, export, channel)):
        if not is_cut:
            yield Skip("Slack messages without text", ts, by_rule=True)
        return
    author = (
        export.real_name(user)
        or field(message.get("user_profile"), "real_name")
        or field(message, "username")
        or field(message.get("bot_profile"), "name")
        or user
    )
    date = dates.parse(ts) or ""
    metadata = {"author": author, "user": user, "date": date, "channel": channel.name}
    metadata |= {"channel_id": channel.id, "subtype": subtype}
    yield Record(
        text=text,
        kind="message",
        format="slack",
        key=ts or content_key(user, text),
        date=date,
        author=author,
        channel=channel.name,
        channel_id=channel.id,
        thread=field(message, "thread_ts"),
        metadata={name: each for name, each in metadata.items() if each},
    )
