"""Recognises spam, trash and drafts, which are left out."""

import re
import unicodedata
from functools import cache
from pathlib import PurePath

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.mail.headers import Headers

SPAM = "mails marked as spam"
DELETED = "deleted mails"
DRAFT = "unsent drafts"
HEADERS = (
    *("x-gmail-labels", "x-folder", "x-status", "x-unsent", "x-spam-flag"),
    *("x-mozilla-status", "x-mozilla-status2", "x-mozilla-keys", "x-keywords"),
)
_MOZILLA_EXPUNGED = 0x8
_MOZILLA_IMAP_DELETED = 0x200000
_MAILDIR_FLAGS = re.compile(r"[:;!_]2,([A-Za-z]*)(?:\.eml)?$")
_FOLDER_SUFFIX = re.compile(r"(?:\.(?:mbox|mbx|sbd|txt|gz))+$")


def by_headers(headers: Headers) -> str | None:
    """The reason to leave a mail out, from what its mail program noted in it."""
    if _flags(headers, "x-mozilla-status") & _MOZILLA_EXPUNGED:
        return DELETED
    if _flags(headers, "x-mozilla-status2") & _MOZILLA_IMAP_DELETED:
        return DELETED
    status = headers.get("x-status", "")
    if re.fullmatch("[ADFT]+", status) and ("D" in status or "T" in status):
        return DELETED if "D" in status else DRAFT
    if headers.get("x-unsent") == "1":
        return DRAFT
    keywords = f"{headers.get('x-mozilla-keys', '')} {headers.get('x-keywords', '')}"
    marks = set(re.findall(r"\w+", keywords.lower()))
    # A server's guess holds only until the owner has said otherwise.
    is_cleared = marks & {"nonjunk", "notjunk"} or "x-gmail-labels" in headers
    if "junk" in marks or (headers.get("x-spam-flag", "").lower() == "yes" and not is_cleared):
        return SPAM
    labels = headers.get("x-gmail-labels", "").split(",")
    return by_folders([*labels, *headers.get("x-folder", "").split("\\")])


def by_path(content: Content, *, is_mailbox: bool) -> str | None:
    """The reason to leave mail out, from its folders, its mailbox's name or its maildir flags."""
    parts = content.name.split("/")
    if (flags := _MAILDIR_FLAGS.search(parts[-1])) and ("T" in flags[1] or "D" in flags[1]):
        return DELETED if "T" in flags[1] else DRAFT
    if content.file:  # the name may start with the source's, which is no folder's
        parts = list(content.file.path.parts[-len(parts) :])
    # Whoever names such a folder as a source wants it read.
    if (source := PurePath(content.source.path).name) in parts:
        parts = parts[parts.index(source) + 1 :]
    names = [_FOLDER_SUFFIX.sub("", each) for each in (parts if is_mailbox else parts[:-1])]
    # IMAP servers store a nested folder as ".Trash.Old" or "INBOX.Trash".
    nested = [each for each in names if each.upper().startswith((".", "INBOX.", "[GMAIL]."))]
    return by_folders([*names, *(part for each in nested for part in each.split("."))])


def by_folders(names: list[str]) -> str | None:
    reasons = _folder_reasons()
    keys = (unicodedata.normalize("NFC", each).strip().lower().replace(" ", "_") for each in names)
    return next((reasons[key] for key in keys if key in reasons), None)


def _flags(headers: Headers, name: str) -> int:
    value = headers.get(name, "")
    return int(value, 16) if re.fullmatch("[0-9a-fA-F]{1,8}", value) else 0


@cache
def _folder_reasons() -> dict[str, str]:
    """Each folder's name, also in the variant of UTF-7 in which IMAP servers store it."""
    groups = words.groups("mail_folders")
    return {
        spelling: reason
        for group, reason in (("spam", SPAM), ("trash", DELETED), ("drafts", DRAFT))
        for name in groups[group]
        for spelling in (name, _imap_name(name), _imap_name(name.capitalize()))
    }


def _imap_name(name: str) -> str:
    def encoded(run: re.Match[str]) -> str:
        return "&" + run[0].encode("utf-7").decode()[1:].replace("/", ",")

    return re.sub(r"[^ -~]+", encoded, name).lower()
