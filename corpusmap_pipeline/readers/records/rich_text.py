"""Rich text in a record's fields: HTML, Atlassian's document trees, and Notion's runs of text."""

import html
import json
import re
from datetime import UTC, datetime
from typing import Any

from corpusmap_pipeline.readers.records import wiki
from corpusmap_pipeline.readers.records.values import scalar
from corpusmap_pipeline.readers.records.wiki import NameOf

_OPENS_AS_HTML = re.compile(
    r"\s*<(?:!doctype html|html|body|div|p|span|h[1-6]|[uo]l|table|b|i|strong|em|br|blockquote)"
    r"(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
# Confluence's and Teams' own elements, rewritten as the HTML that shows the same words.
_OWN_ELEMENTS = [
    (re.compile(pattern, re.DOTALL), replacement)
    for pattern, replacement in (
        (r'<ac:parameter ac:name="(?!title"|key")[^<>]*>[^<]*</ac:parameter>', ""),
        (r"<ac:task-(id|uuid)>[^<]*</ac:task-\1>", ""),
        (r"<ac:task-status>complete</ac:task-status>", "<br>[x] "),
        (r"<ac:task-status>incomplete</ac:task-status>", "<br>[ ] "),
        (r"<(/?)ac:plain-text-body>", r"<\1pre>"),
        (r"</ac:parameter>", r"\g<0> "),
        (r'<ri:[^<>]*?ri:(?:content-title|filename)="([^"<>]*)"[^<>]*>', r"\1 "),
        (r'<ri:user [^<>]*?ri:username="([^"<>]*)"[^<>]*>', r"@\1"),
        (r'<time datetime="([^"<>]*)" ?/>', r"\1"),
        (r'<emoji [^<>]*?alt="([^"<>]*)"[^<>]*>', r"\1"),
    )
]
_ACCOUNT = re.compile(r'<ri:user [^<>]*?ri:(?:account-id|userkey)="([^"<>]*)"[^<>]*>')
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_TICKS = {"TODO": "[ ] ", "DONE": "[x] "}
_PARAGRAPHS = {"paragraph", "blockCard", "embedCard", "mediaSingle", "caption", "decisionItem"}


def to_text(value: object, name_of: NameOf) -> str | None:
    """The text of a value that declares itself rich text, and None for any other value."""
    match value:
        case {"type": "doc", "content": nodes}:
            return _tree(nodes, name_of).strip()
        case {"representation": str(form), "value": str(text)}:
            return _declared(form, text, name_of)
        case {"contentType": "html" | "text" as form, "content": str(text)}:
            return _declared(form, text, name_of)
        case [{"plain_text": str()}, *_]:
            return "".join(_run(each) for each in value if isinstance(each, dict))
    return None


def is_html(text: str) -> bool:
    return bool(_OPENS_AS_HTML.match(text)) and text.rstrip().endswith(">")


def from_html(markup: str, name_of: NameOf) -> str:
    from corpusmap_pipeline.readers.office.html import to_text

    markup = _CDATA.sub(lambda found: html.escape(found[1]), markup)
    markup = _ACCOUNT.sub(lambda found: html.escape(name_of(found[1])), markup)
    for pattern, replacement in _OWN_ELEMENTS:
        markup = pattern.sub(replacement, markup)
    return to_text(markup)


def _declared(form: str, text: str, name_of: NameOf) -> str:
    match form:
        case "text" | "plain" | "raw":
            return text
        case "wiki":
            return wiki.to_text(text, name_of)
        case "atlas_doc_format" if text:
            return _tree(json.loads(text), name_of).strip()
    return from_html(text, name_of)


def _run(run: dict[str, Any]) -> str:
    text = scalar(run.get("plain_text"))
    struck = (run.get("annotations") or {}).get("strikethrough")
    return _linked(f"~~{text}~~" if struck else text, scalar(run.get("href")))


def _linked(text: str, url: str) -> str:
    return f"{text} ({url})" if url and url != text else text


def _tree(node: object, name_of: NameOf) -> str:
    """A node of the Atlassian Document Format, which follows ProseMirror's. Blocks end a line."""
    if isinstance(node, list):
        return "".join(_tree(each, name_of) for each in node)
    if not isinstance(node, dict):
        return scalar(node)
    kind, attributes = scalar(node.get("type")), node.get("attrs") or {}
    if kind == "tableRow":
        cells = (" ".join(_tree(each, name_of).split()) for each in node.get("content") or ())
        return " | ".join(cells) + "\n"
    text = _own_text(node, attributes, name_of) + _tree(node.get("content"), name_of)
    match kind:
        case "heading":
            return f"{'#' * min(int(attributes.get('level') or 1), 6)} {text}\n"
        case "codeBlock":
            return f"```{scalar(attributes.get('language'))}\n{text}\n```\n"
        case "blockquote":
            return "> " + text.strip().replace("\n", "\n> ") + "\n"
        case "listItem" | "taskItem":
            tick = _TICKS.get(scalar(attributes.get("state")), "")
            return f"- {tick}" + text.strip().replace("\n", "\n  ") + "\n"
        case "expand" | "nestedExpand":
            return f"{scalar(attributes.get('title'))}\n{text}"
    return f"{text}\n" if kind in _PARAGRAPHS or kind in ("hardBreak", "rule") else text


def _own_text(node: dict[str, Any], attributes: dict[str, Any], name_of: NameOf) -> str:
    if (stamp := scalar(attributes.get("timestamp"))).isdecimal():
        seconds = int(stamp) // 1000 if len(stamp) > 10 else int(stamp)
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    shown = (attributes.get(name) for name in ("text", "url", "shortName", "alt"))
    text = scalar(node.get("text") or next(filter(None, shown), ""))
    if node.get("type") == "mention":
        return text.removeprefix("@") or name_of(scalar(attributes.get("id")))
    for mark in node.get("marks") or ():
        match mark:
            case {"type": "strike"}:
                text = f"~~{text}~~"
            case {"type": "code"}:
                text = f"`{text}`"
            case {"type": "subsup", "attrs": {"type": "sup"}}:
                text = f"^{text}"
            case {"type": "link", "attrs": {"href": str(url)}}:
                text = _linked(text, url)
    return text
