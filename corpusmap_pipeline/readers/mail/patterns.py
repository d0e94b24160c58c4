"""Patterns for what mail programs add to a message. Their words are in `words/mail.txt`."""

import re
from functools import cache

from corpusmap_pipeline.readers import words

_COLON = r"\*{0,2}[ \xa0]?[:：]"
_LABEL = r"^[ \t]{0,40}\*{0,2}"
_TAGS = r"\s*(?:\[[^\[\]:]{1,60}\]\s*|\*{1,3}\w{1,20}\*{1,3}\s*|ext(?:ernal)?:\s*){0,4}"
_RULE = r"(?:^[ \t]{0,4}[-_]{10,200}[ \t]*\n{1,2})?"


class Patterns:
    def __init__(self) -> None:
        any_of = {
            group: "(?:{})".format("|".join(re.escape(each).replace("_", " ") for each in members))
            for group, members in words.groups("mail").items()
        }

        def compiled(shape: str) -> re.Pattern[str]:
            return re.compile(shape % any_of, re.MULTILINE | re.IGNORECASE)

        self.reply_subject = compiled(rf"{_TAGS}%(reply)s(?:\[\d+\])?{_COLON}")
        self.forward_subject = compiled(rf"{_TAGS}\[?%(forward)s{_COLON}|.{{0,300}}\(fwd\)$")
        self.subject_prefixes = compiled(rf"(?:{_TAGS}(?:%(reply)s|%(forward)s){_COLON})*{_TAGS}")
        self.forwarded = compiled(
            r"^[ \t]{0,4}(?:-{2,40} {0,2}%(forwarded)s\b|%(forwarded)s ?:\s*$)"
        )
        self.original = compiled(r"^[ \t]{0,4}-{2,40} ?%(original)s ?-{2}")
        self.from_line = compiled(rf"{_RULE}{_LABEL}%(from)s{_COLON}(?P<who>.{{1,300}})$")
        self.sent_line = compiled(rf"{_LABEL}%(sent)s{_COLON}")
        self.date_line = compiled(rf"{_LABEL}%(date)s{_COLON}")
        self.to_line = compiled(rf"{_LABEL}%(to)s{_COLON}")
        self.subject_line = compiled(rf"{_LABEL}%(subject)s{_COLON}\**(?P<subject>.*)")
        # Lotus Notes gives the writer and the time without labels.
        self.notes_time = compiled(
            r"\d\d?[/.]\d\d?[/.]\d{2,4} \d\d?:\d\d(?::\d\d)?(?: [AP]M)?.{0,6}$"
        )
        self.quoted = compiled(r"^(?:[ \t]{0,4}>.*\n?)+")
        self.quoted_or_piped = compiled(r"^(?:[ \t]{0,4}[>|].*\n?)+")
        self.quotes_with_pipes = compiled(r"\b%(wrote)s:\s{1,4}\|")
        self.wrote = compiled(r"(?<![a-z])%(wrote)s(?![a-z])")
        self.opens_attribution = compiled(r"[- \t]{0,8}(?:%(on)s\b.{0,40}\d|\d{4}[-/年])")
        self.dated_attribution = compiled(
            rf"^[- \t]{{0,8}}%(on)s [^\n]{{0,40}}\d(?:.{{0,200}}\n)??"
            rf".{{0,200}}?\b%(wrote)s\b.{{0,100}}{_COLON}[ \t]*$"
        )
        self.signature = compiled(r"^(?:(?P<bare>--)|--[ \xa0]|%(device)s .{1,40})$")
        self.closing = compiled(r"^%(closing)s[,.!]?[ \t]*$")
        self.footer = compiled(r"^[-_]{20,100} ?\n(?:.{1,200}(?:\n|\Z)){1,5}")
        self.footer_word = compiled(r"%(footer)s")
        self.machine_note = re.compile(
            r"^(?:Skipped content of type \S{1,60}?)?-{14} next part -{14}$"
            r"|^Skipped content of type \S{1,60}$"
            r"|^An? [\w -]{1,60} was scrubbed\.\.\.(?:\n(?:(?:Name|Type|Size|Desc|U[Rr][Ll]|From"
            r"|Subject|Date) ?:|<?http|[ \t]+\S).*)*"
            r"|^-----BEGIN PGP SIGNED MESSAGE-----(?:\nHash: .*)?"
            r"|^-----BEGIN PGP SIGNATURE-----\n(?:.{0,200}\n){0,40}?-----END PGP SIGNATURE-----",
            re.MULTILINE,
        )


@cache
def patterns() -> Patterns:
    return Patterns()
