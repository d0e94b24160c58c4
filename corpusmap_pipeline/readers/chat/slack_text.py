"""What a Slack message shows: its text or blocks, its cards and its files."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.readers.chat.slack_listings import Channel, Entry, Export, entries
from corpusmap_pipeline.readers.records.values import scalar

_CODE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
# The inline elements of rich text that have no `text`, as the codes that stand for them.
_ELEMENTS = {
    "user": ("user_id", "<@{}>"),
    "channel": ("channel_id", "<#{}>"),
    "usergroup": ("usergroup_id", "<!subteam^{}>"),
    "broadcast": ("range", "<!{}>"),
    "emoji": ("name", ":{}:"),
    "date": ("fallback", "{}"),
    "color": ("value", "{}"),
}
_RUNS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_CONTROLS = ("button", "workflow_button", "overflow", "static_select", "multi_static_select")


def words(message: Entry, export: Export, here: Channel) -> str:
    """The whole text of a message, with its cards and the names of its files."""
    lines = [*_own_words(message)]
    for card in entries(message.get("attachments")):
        if not is_shared(card):
            lines += _card(card)
        elif may_quote(card, export, here):
            author = field(card, "author_name") or field(card, "author_subname")
            lines.append(f"[shared from {author}]" if author else "[shared]")
            lines += _card(card)
    for file in entries(message.get("files")):
        if name := field(file, "title") or field(file, "name"):
            lines += [
                f"[file: {name}]",
                _escaped(field(file, "plain_text") or field(file, "preview")),
            ]
    return resolved("\n".join(filter(None, lines)), export, here)


def is_shared(card: Entry) -> bool:
    return bool(card.get("is_share") or card.get("is_msg_unfurl"))


def may_quote(card: Entry, export: Export, here: Channel) -> bool:
    """Whether all who may read this channel may read the one that the message was shared from."""
    return _is_visible(export.listed(field(card, "channel_id")), here)


def resolved(text: str, export: Export, here: Channel) -> str:
    """The text with names in place of Slack's codes for people, channels and links."""

    def spelled(code: re.Match[str]) -> str:
        sigil, target, label = code.groups("")
        if sigil == "@":
            return f"@{export.real_name(target) or label or target}"
        if sigil == "#":
            named = export.listed(target)
            return f"#{named.name}" if named and _is_visible(named, here) else "#private-channel"
        if sigil == "!":
            return label or f"@{target}"
        target = target.removeprefix("mailto:")
        return f"{label} ({target})" if label and label not in target else target

    text = _CODE.sub(spelled, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def field(entry: object, name: str) -> str:
    return scalar(entry.get(name)) if isinstance(entry, dict) else ""


def _is_visible(channel: Channel | None, here: Channel) -> bool:
    return channel is not None and (channel.readers is None or channel == here)


def _own_words(message: Entry) -> Iterator[str]:
    """The message's text, without cards or files.

    What a person types is in `text` and again in blocks, so it is read once. An app's `text` is
    only a summary of its blocks.
    """
    text, blocks = field(message, "text"), entries(message.get("blocks"))
    if text:
        is_typed = all(each.get("type") == "rich_text" for each in blocks)
        is_typed = is_typed and not (
            message.get("bot_id") or message.get("subtype") == "bot_message"
        )
        blocks = [] if is_typed else blocks
    shown = "\n".join(filter(None, _block_lines(blocks)))
    if not shown or not {*re.findall(r"\w+", text)} <= {*re.findall(r"\w+", shown)}:
        yield text
    yield shown


def _card(card: Entry) -> list[str]:
    lines = [field(card, "pretext"), field(card, "title"), *_own_words(card)]
    lines += [
        f"{field(each, 'title')}: {field(each, 'value')}" for each in entries(card.get("fields"))
    ]
    return lines if any(lines) else [field(card, "fallback")]


def _block_lines(node: object) -> Iterator[str]:
    if isinstance(node, list):
        for each in node:
            yield from _block_lines(each)
    elif isinstance(node, dict) and (kind := field(node, "type")) not in _CONTROLS:
        if kind in _RUNS:
            yield "".join(map(_inline, entries(node.get("elements")))).strip("\n")
        elif kind == "table" and isinstance(node.get("rows"), list):
            for row in node["rows"]:
                yield " | ".join(" ".join(_block_lines(cell)) for cell in entries(row))
        elif isinstance(node.get("text"), str):
            yield node["text"] if kind in ("mrkdwn", "plain_text") else _escaped(node["text"])
        else:
            yield from _block_lines(list(node.values()))


def _inline(element: Entry) -> str:
    kind, text = field(element, "type"), _escaped(field(element, "text"))
    if kind in _ELEMENTS:
        name, code = _ELEMENTS[kind]
        return code.format(_escaped(field(element, name)))
    if kind == "link":
        return f"<{_escaped(field(element, 'url'))}|{text}>"
    return f"~{text}~" if field(element.get("style"), "strike") == "true" else text


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
