"""Masks keys and tokens of well-known forms, keeping the text's length and lines.

The patterns are detect-secrets', with a few newer forms. One pass looks for the literals that
such keys hold, and a pattern is loaded and tried only where its literal stands in a long token.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

Span = tuple[int, int]


class Form(NamedTuple):
    literals: str  # every key of this form holds one of these
    detector: str = ""  # a class in detect_secrets.plugins,
    pattern: str = ""  # or a pattern, whose group "secret" is the part to mask if it has one
    lead: int = 0  # how far before the literal the key may start


_FORMS = (
    Form("AKIA ASIA ABIA ACCA A3T", "aws.AWSKeyDetector"),
    Form("AccountKey=", "azure_storage_key.AzureStorageKeyDetector"),
    Form("ghp_ gho_ ghu_ ghs_ ghr_", "github_token.GitHubTokenDetector"),
    Form(
        "glpat- gldt- glft- glsoat- glrt- GR1348941 glcbt- glimt- glptt- glagent- gloas-",
        "gitlab_token.GitLabTokenDetector",
    ),
    Form("eyJ", "jwt.JwtTokenDetector"),
    Form(" ".join(f"-us{n}" for n in range(1, 10)), "mailchimp.MailchimpDetector", lead=32),
    Form("T3BlbkFJ", "openai.OpenAIDetector", lead=200),
    Form("pypi-AgE", "pypi_token.PypiTokenDetector"),
    Form("SG.", "sendgrid.SendGridDetector"),
    Form("xoxa- xoxb- xoxp- xoxo- xoxs- xoxr-", "slack.SlackDetector"),
    Form("hooks.slack.com/services/", "slack.SlackDetector", lead=8),
    Form("sq0csp-", "square_oauth.SquareOAuthDetector"),
    Form("sk_live_ rk_live_", "stripe.StripeDetector"),
    Form(":AA", "telegram_token.TelegramBotTokenDetector", lead=10),
    Form("AKCp", pattern=r"AKCp[A-Za-z0-9]{60}"),
    Form("AIza", pattern=r"AIza[\w-]{35}"),
    Form("github_pat_", pattern=r"github_pat_\w{82}"),
    Form("hf_", pattern=r"hf_[A-Za-z]{34}\b"),
    Form("npm_", pattern=r"npm_[A-Za-z0-9]{36}\b"),
    Form("sk-ant- sk-proj-", pattern=r"sk-(?:ant|proj)-[\w-]{40}"),
    Form("xapp-", pattern=r"xapp-\d-\w+-\d+-\w+"),
)
# These follow a name, so the literal itself stands in no long token.
_NAMED = (
    Form("://", pattern=r"://[^\s:/?#@]{0,200}:(?P<secret>[^\s/?#@<>{}$][^\s/?#@]{0,200})@"),
    Form("_authToken", pattern=r"_authToken\s?=\s?(?P<secret>[\w-]{36,})"),
    Form(
        "secret_access_key SECRET_ACCESS_KEY SecretAccessKey secretAccessKey",
        pattern=r"\w{15,17}[\"']? {0,9}[:=] {0,9}[\"']?(?P<secret>[A-Za-z0-9/+]{40})",
    ),
    Form("Private-Lines:", pattern=r"Private-Lines: \d+\s+(?P<secret>(?:[A-Za-z0-9+/=]+\r?\n)+)"),
)
_PRIVATE_KEY = "PRIVATE KEY"
_BY_LITERAL = {each: form for form in _FORMS + _NAMED for each in form.literals.split()}
_LITERALS = [*_BY_LITERAL, _PRIVATE_KEY]
_find = AhoCorasick(
    _LITERALS, MatchKind.LeftmostLongest, implementation=Implementation.DFA
).find_matches_as_indexes

_SHORTEST_KEY = 20
_LONGEST_KEY = 16_384
_ENDLESS = 1024
_WORD = re.compile(r"[\w=-]*", re.ASCII)
_TOKEN = re.compile(r"[\w+/=.:-]*", re.ASCII)
_REST = re.compile(r"(?:[\w-]|\.(?=[\w-]{16}))*", re.ASCII)
# A key starts a word, or follows an escape such as \n or %3D.
_START = re.compile(r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=/bot))[A-Za-z0-9]")
_BEGIN = re.compile(r"-{4,5} ?BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
# Lines of base64, as they stand or quoted, indented or escaped; the end line may be cut off.
_KEY_BODY = re.compile(
    r"(?:(?:[\s>#\"',]|\\[nr])*+"
    r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+|[A-Za-z0-9+/=]{16,}+))*+"
    r"(?:(?:[\s>#\"',A-Za-z0-9+/=]|\\[nr]){0,100}-{4,5} ?END [A-Z0-9 ]{0,40}-{4,5})?"
)
_MASKED = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def mask(text: str) -> str:
    """The text with each key's characters as "*"; the same object if it holds none."""
    if len(text) < 10 or not (hits := _find(text)):
        return text
    parts = []
    done = 0
    for start, end in sorted(_secrets(text, hits)):
        if end > done:
            start = max(start, done)
            parts += [text[done:start], _MASKED.sub("*", text[start:end])]
            done = end
    return "".join([*parts, text[done:]]) if parts else text


def _secrets(text: str, hits: list[tuple[int, int, int]]) -> Iterator[Span]:
    passed = 0
    for index, start, _ in hits:
        if start < passed:
            continue
        form = _BY_LITERAL.get(_LITERALS[index])
        if form is None:
            span = _private_key(text, start)
        elif form in _NAMED:
            match = _patterns(form)[0].match(text, start)
            span = match.span("secret") if match else None
        else:
            span = _token(text, start, form)
            # Trying each of a thousand literals in one endless word would take quadratic time.
            if not span and _end(_WORD, text, start, _ENDLESS) == start + _ENDLESS:
                passed = start + _ENDLESS
        if span:
            passed = span[1]
            yield span


def _private_key(text: str, at: int) -> Span | None:
    begin = _BEGIN.search(text, max(0, at - 32), at + 24)
    body = begin and _KEY_BODY.match(text, begin.end())
    return (begin.start(), body.end()) if begin and body and body[0] else None


def _token(text: str, at: int, form: Form) -> Span | None:
    # A pattern that starts before its literal backtracks, so it gets no more text than it needs.
    window_end = at + (form.lead + 100 if form.lead else _LONGEST_KEY)
    for first in _START.finditer(text, max(0, at - form.lead), at + 1):
        start = first.start()
        if _end(_TOKEN, text, start, _SHORTEST_KEY) - start < _SHORTEST_KEY:
            continue
        for pattern in _patterns(form):
            match = pattern.match(text, start, window_end)
            if match and match.end() > at:
                # Keys grow longer than their patterns, and no part of one should be left.
                return start, _end(_REST, text, match.end(), _LONGEST_KEY)
    return None


def _end(run: re.Pattern[str], text: str, start: int, longest: int) -> int:
    match = run.match(text, start, start + longest)
    return match.end() if match else start


@cache
def _patterns(form: Form) -> list[re.Pattern[str]]:
    if form.pattern:
        return [re.compile(form.pattern, re.ASCII)]
    module, _, name = form.detector.partition(".")
    return list(getattr(import_module(f"detect_secrets.plugins.{module}"), name).denylist)
