"""The JSON files of Slack's export: days of messages, people and channels."""

import re
from collections.abc import Iterator
from typing import Any

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.chat.slack_export import (
    DAY,
    LISTINGS,
    Channel,
    Export,
    with_profile,
)
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.record import Record, Skip
from corpusmap_pipeline.readers.records.builder import Records, digest
from corpusmap_pipeline.readers.records.values import scalar

Entry = dict[str, Any]
_CODE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_CHANNEL_ID = re.compile(r"[CGD][A-Z0-9]+")


def items(content: Content, value: object) -> Iterator[Record | Skip] | None:
    """The file's items, or None if its name and shape are not those of an export's file."""
    name = content.name.rpartition("/")[2]
    if not isinstance(value, list) or not (name in LISTINGS or DAY.fullmatch(name)):
        return None
    entries = [each for each in value if isinstance(each, dict)]
    if name == "users.json":
        return _users(content, entries) if any("profile" in each for each in entries) else None
    if name in LISTINGS:
        export = content.export(1)
        listed = all(_CHANNEL_ID.fullmatch(str(each.get("id"))) for each in entries)
        has_members = len(export.listings) > 1 and any("members" in each for each in entries)
        return _channels(export, entries, name) if listed or has_members else None
    if any(_is_message(each) for each in entries):
        return _day(content, entries)
    return None


def _is_message(entry: Entry) -> bool:
    return "ts" in entry and (entry.get("type") == "message" or entry.keys() >= {"user", "text"})


def _users(content: Content, users: list[Entry]) -> Iterator[Record]:
    records = Records(content.source, "slack")
    return (records.make(with_profile(user)) for user in users)


def _channels(export: Export, entries: list[Entry], listing: str) -> Iterator[Record]:
    """A document for each channel that says what it is for."""
    for entry in entries:
        channel = export.channel(entry, listing)
        said = {part: _field(entry.get(part), "value") for part in ("purpose", "topic")}
        if text := "\n".join(f"{part}: {each}" for part, each in said.items() if each):
            yield Record(
                text=_resolved(text, export, channel),
                title=f"#{channel.name}",
                format="slack",
                key=channel.id,
                date=dates.parse(scalar(entry.get("created"))) or "",
                metadata={"channel": channel.name, "channel_id": channel.id},
                readers=channel.readers,
            )


def _day(content: Content, messages: list[Entry]) -> Iterator[Record]:
    export, folder = content.export(2), content.folder(1)
    channel = export.folders.get(folder) or Channel("", folder, [])
    for message in messages:
        if not (text := _resolved(_words(message), export, channel)):
            continue
        ts, user = scalar(message.get("ts")), scalar(message.get("user"))
        author = (
            export.real_name(user)
            or _field(message.get("user_profile"), "real_name")
            or scalar(message.get("username"))
            or _field(message.get("bot_profile"), "name")
            or user
        )
        date = dates.parse(ts) or ""
        metadata = {"author": author, "user": user, "date": date, "channel": channel.name}
        metadata |= {"channel_id": channel.id, "subtype": scalar(message.get("subtype"))}
        yield Record(
            text=text,
            kind="message",
            format="slack",
            key=ts or digest(user, text),
            date=date,
            author=author,
            channel=channel.name,
            channel_id=channel.id,
            thread=scalar(message.get("thread_ts")),
            metadata={name: each for name, each in metadata.items() if each},
            readers=channel.readers,
        )


def _words(message: Entry) -> str:
    """A message's text, with that of its cards and the names of its files."""
    lines = [scalar(message.get("text")) or "\n".join(_block_texts(message.get("blocks")))]
    for card in _list(message.get("attachments")):
        # A shared message is a copy, and perhaps of one in a private channel.
        if not (card.get("is_share") or card.get("is_msg_unfurl")):
            parts = [_field(card, name) for name in ("pretext", "title", "text")]
            for field in _list(card.get("fields")):
                parts.append(f"{_field(field, 'title')}: {_field(field, 'value')}")
            lines += parts if any(parts) else [_field(card, "fallback")]
    for file in _list(message.get("files")):
        if name := _field(file, "title") or _field(file, "name"):
            lines.append(f"[file: {name}]")
    return "\n".join(line for line in lines if line)


def _block_texts(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(node.get("text"), str):
            yield node["text"]
        node = list(node.values())
    if isinstance(node, list):
        for each in node:
            yield from _block_texts(each)


def _resolved(text: str, export: Export, here: Channel) -> str:
    def spelled(code: re.Match[str]) -> str:
        sigil, target, label = code.groups("")
        if sigil == "@":
            return f"@{export.real_name(target) or label or target}"
        if sigil == "#":
            named = export.folders.get(target)
            visible = named and (named.readers is None or named == here)
            return f"#{named.name}" if named and visible else "#private-channel"
        if sigil == "!":
            return label or f"@{target}"
        target = target.removeprefix("mailto:")
        return f"{label} ({target})" if label and label not in target else target

    text = _CODE.sub(spelled, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _field(entry: object, name: str) -> str:
    return scalar(entry.get(name)) if isinstance(entry, dict) else ""


def _list(value: object) -> list[Entry]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
