"""Atlassian's wiki markup as text, with Markdown's marks for headings, lists and code."""

import re
from collections.abc import Callable

from corpusmap_pipeline.readers.content import unix_lines

NameOf = Callable[[str], str]  # from an account's id to what the person is called

# A block that is never closed runs to the end, as it does in Jira.
_VERBATIM = re.compile(
    r"(?<![{\\])\{(code|noformat)(?::([^{}\n]{0,200}))?\}(.*?)(?:\{\1\}|\Z)|(^```.*?(?:```|\Z))",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_QUOTE = re.compile(r"\{quote\}(.*?)\{quote\}", re.DOTALL)
_PANEL = re.compile(r"\{(?:panel|info|note|tip|warning)(?::([^{}\n]{0,300}))?\}")
_TITLE = re.compile(r"(?i)(?:^|\|) *(?:title *[=:] *|(?=[^|=]*[./][^|=]*$))([^|]+)")
_STYLE = re.compile(r"\{(?:color|anchor)(?::[^{}\n]{0,60})?\}|\{([*_+-])\}")
_LINE_START = re.compile(
    r"^[ \t]*(?:[hH](?P<level>[1-6])\.[ \t]*|(?P<quote>bq\.)[ \t]+|(?P<item>[*#]{1,6}|-)[ \t]+)",
    re.MULTILINE,
)
_ROW = re.compile(r"^[ \t]*\|.*", re.MULTILINE)
_CELL_BORDER = re.compile(r"\|\|?")
_INLINE = re.compile(
    r"\{\{(?P<code>[^\n]{1,300}?)\}\}(?!\})"
    r"|\[~(?P<user>[^\[\]\n]{1,130})\]"
    r"|\[\^(?P<file>[^\[\]\n]{1,250})\]"
    r"|\[(?:(?P<label>[^\[\]|\n]{0,300})\|)? ?"
    r"(?P<target>(?:https?://|ftp://|mailto:)[^\[\]|\n]{1,2000})(?:\|[^\[\]\n]{0,200})?\]"
    r"|!(?P<image>[^\s!|][^!|\n]{0,250}\.(?i:png|jpe?g|gif|svg|bmp|mov|mp4))(?:\|[^!\n]{0,200})?!"
    r"|(?P<kept>https?://[^\s|]+|`[^`\n]{1,300}`)"
    r"|(?<!\S)(?P<newline>\\\\)(?!\S)"
    r"|\\(?P<escaped>[\[\]{}*_!|#+-])"
    r"|(?<![^\s(|])(?P<mark>[*_+-])(?P<marked>[^\s*_+-](?:(?!(?P=mark))[^\n]){0,300})(?<!\s)"
    r"(?P=mark)(?![^\s.,:;!?)|])"
)


def to_text(markup: str, name_of: NameOf) -> str:
    markup = unix_lines(markup)
    parts, end = [], 0
    for block in _VERBATIM.finditer(markup):
        parts += [_prose(markup[end : block.start()], name_of), block[4] or _fenced(block)]
        end = block.end()
    parts.append(_prose(markup[end:], name_of))
    return "\n".join(filter(None, parts))


def _fenced(block: re.Match[str]) -> str:
    options = block[2] or ""
    language = options if options.isalnum() else ""
    code = block[3].strip("\n").rstrip()
    return f"{_title(options)}```{language}\n{code}\n```".lstrip("\n")


def _title(options: str) -> str:
    title = _TITLE.search(options)
    return f"\n{title[1]}\n" if title else "\n"


def _prose(text: str, name_of: NameOf) -> str:
    if "{" in text:
        text = _STYLE.sub(lambda style: style[1] or "", text)
        text = _PANEL.sub(lambda panel: _title(panel[1] or ""), text)
    text = _inline(_LINE_START.sub(_line_mark, text), name_of)
    text = _ROW.sub(_row, text)
    text = _QUOTE.sub(lambda quote: "\n> " + quote[1].strip().replace("\n", "\n> ") + "\n", text)
    # A quotation around a code block has its two marks in different stretches of prose.
    return re.sub(r"\n{3,}", "\n\n", text.replace("{quote}", "\n")).strip()


def _line_mark(start: re.Match[str]) -> str:
    if start["level"]:
        return "#" * int(start["level"]) + " "
    if start["quote"]:
        return "> "
    return "  " * (len(start["item"]) - 1) + ("1. " if start["item"][-1] == "#" else "- ")


def _row(row: re.Match[str]) -> str:
    return " | ".join(cell.strip() for cell in _CELL_BORDER.split(row[0].strip().strip("|")))


def _inline(text: str, name_of: NameOf) -> str:
    def replacement(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "code":
                return f"`{found['code']}`"
            case "user":
                kind, _, account = found["user"].partition(":")
                return name_of(account) if kind == "accountid" else f"@{found['user']}"
            case "target":
                target = found["target"].strip().removeprefix("mailto:")
                label = _inline(found["label"] or "", name_of).strip()
                return f"{label} ({target})" if label and label != target else target
            case "image":
                return f"[image: {found['image']}]"
            case "newline":
                return "\n"
            case "marked":
                inner = _inline(found["marked"], name_of)
                return f"~~{inner}~~" if found["mark"] == "-" else inner
        return found[found.lastgroup or 0]

    return _INLINE.sub(replacement, text)
