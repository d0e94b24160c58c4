"""Finds keys by their own form, and credentials in URLs, headers and commands.

A key runs to the end of its token, whatever its length: issuers lengthen their keys, and no part
of one should be left.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.secrets.values import Span, is_reference, looks_random

_WORDS = words.groups("secrets")
_SHORTEST_BODY = 16
_SHORTEST_RANDOM_BODY = 24
_LONGEST_TEST = 256  # characters that are looked at before a token is known to be a key
# A full stop belongs to the token only if much more of it follows, or a short checksum does.
_BODY = re.compile(
    r"(?:[\w~-]|%[0-9A-F]{2}|[+/](?=[\w+/=-]{4})|=(?=\w{8})"
    r"|\.(?=[\w-]{16}|\d\w\.|\d\w{8}))*+=*",
    re.ASCII,
)
_LONG_PIECE = re.compile(r"[A-Za-z0-9]{16,}")
# A key starts a word, or follows an escape such as \n or %3D.
_START = re.compile(r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=/bot)")

# Literals, the pattern of the whole key, and how far before the literal the key may start.
_SHAPES = (
    ("AKIA ASIA ABIA ACCA A3T", r"[A-Z0-9]{20}(?![A-Za-z0-9])", 0),  # AWS
    ("AIza", r"AIza[\w-]{35}", 0),  # Google
    (
        "eyJ",
        r"eyJ[\w=-]{8,2000}+\.(?:eyJ|[\w=-]{8})[\w=-]*+(?:\.(?=[\w.-]))?",
        0,
    ),  # a JSON Web Token
    ("dapi", r"dapi[a-f0-9]{32}", 0),  # Databricks
    ("EAAA EAAM EAAC", r"EAA[AMC](?![\w+/]{0,99}AAAA)[\w-]{56,}+(?![+/])", 0),  # Square, Meta
    ("sig=", r"(?<=[?&;])sig=[\w%+/-]{40}", 0),  # a shared access signature of Azure
    ("LTAI", r"LTAI[A-Za-z0-9]{17}", 0),  # Alibaba
    ("ABSK", r"ABSK[A-Za-z0-9+/]{100}", 0),  # Bedrock
    ("cmVmdGtu", r"cmVmdGtu[A-Za-z0-9]{50}", 0),  # Artifactory
    ("A3-", r"A3-[A-Z0-9]{6}-[A-Z0-9-]{29}", 0),  # 1Password
    ("7Q~ 8Q~", r"[\w~.]{3}\dQ~[\w~.-]{30,33}[\w~-]", 3),  # Entra ID
    (".atlasv1.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60}", 14),  # Terraform
    (" ".join(f"-us{n}" for n in range(1, 10)), r"[0-9a-f]{32}-us\d", 32),  # Mailchimp
    (":AA", r"\d{8,10}:AA[\w-]{33}", 10),  # Telegram
    ("hooks.slack.com/", r"(?:https://)?hooks\.slack\.com/[a-z]+/[\w/]{24}", 8),
    ("api/webhooks/", r"api/webhooks/\d+/[\w-]{40}", 0),  # Discord
)
# A password may hold any sign but a space. Digits before a "/" are a port.
_IN_URL = re.compile(
    r"""://(?:[^\s:/?#\[\]"<>]{0,200}+:(?!\d{1,5}[/?#)\]"',;>])
        (?P<password>[^\s"<>]{1,200}?(?:@[^\s"<>/?,;]{0,100})?)@(?!sha256:)[\w\[$<{%/]
      | (?P<token>[\w-]{24,200}+)@)""",
    re.VERBOSE,
)
_CREDENTIAL = re.compile(r" +([\w.~+/-]{12,4096}+=*)", re.ASCII)
_USER_AND_PASSWORD = re.compile(r"""[ =]["']?[\w.@+-]{1,100}+:([^\s"']{4,200})""")


def _prefixed(text: str, start: int, end: int) -> Iterator[Span]:
    if _START.match(text, start) and (last := _token_end(text, end)) - end >= _SHORTEST_BODY:
        yield start, last


def _short_prefixed(text: str, start: int, end: int) -> Iterator[Span]:
    if not _START.match(text, start):
        return
    body = text[end : _token_end(text, end, _LONGEST_TEST)].partition("/")[0]
    piece = _LONG_PIECE.search(body) if len(body) >= _SHORTEST_RANDOM_BODY else None
    if piece and piece.start() < _SHORTEST_RANDOM_BODY and looks_random(piece[0]):
        yield start, _token_end(text, end)


def _shaped(pattern: re.Pattern[str], lead: int, text: str, start: int, end: int) -> Iterator[Span]:
    for first in _START.finditer(text, max(0, start - lead), start):
        match = pattern.match(text, first.start())
        if match and match.end() >= end:
            yield match.start(), _token_end(text, match.end())
            return


def _token_end(text: str, start: int, longest: int = 1 << 20) -> int:
    match = _BODY.match(text, start, start + longest)
    return match.end() if match else start


def _in_url(text: str, start: int, _end: int) -> Iterator[Span]:
    match = _IN_URL.match(text, start)
    if match and match["password"] and not is_reference(match["password"]):
        yield match.span("password")
    elif match and match["token"] and looks_random(match["token"]):
        yield match.span("token")


def _after_scheme(text: str, _start: int, end: int) -> Iterator[Span]:
    """The credential in an Authorization header."""
    match = _CREDENTIAL.match(text, end)
    if match and (looks_random(match[1]) or match[1].endswith("=")):
        yield match.start(1), match.start(1) + len(match[1].rstrip("."))


def _after_user(text: str, start: int, end: int) -> Iterator[Span]:
    """The password in curl's `-u USER:PASSWORD`."""
    match = _USER_AND_PASSWORD.match(text, end)
    if match and "curl" in text[max(0, start - 300) : start] and not is_reference(match[1]):
        yield match.span(1)


FINDERS: dict[str, Callable[[str, int, int], Iterator[Span]]] = {
    **dict.fromkeys(_WORDS["prefixes"], _prefixed),
    **dict.fromkeys(_WORDS["short prefixes"], _short_prefixed),
    **{
        literal: partial(_shaped, re.compile(pattern, re.ASCII), lead)
        for literals, pattern, lead in _SHAPES
        for literal in literals.split()
    },
    "://": _in_url,
    **dict.fromkeys(("Bearer", "bearer", ": Basic", '"Basic', "'Basic"), _after_scheme),
    **dict.fromkeys((" -u", " --user"), _after_user),
}
