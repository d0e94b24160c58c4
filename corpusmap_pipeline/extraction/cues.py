"""What the words around a name say about its type and its part in the document."""

import re

from corpusmap_pipeline.extraction.spans import Span

_AFTER = re.compile(
    r"""[`*"”]{0,2}(?:
      (?:\s?\([^()\n]{0,120}\))?
      (?:\ (?:is|was)\ (?:an?|the|our)|,\ (?:an?|our))\ (?P<phrase>[\w ,-]{3,90})
    | \ (?P<word>[a-z]{3,20})\b
    | (?P<colon>:\ )
    )""",
    re.VERBOSE,
)
_PHRASE_END = re.compile(
    r"\b(?:that|which|who|where|for|of|in|on|to|with|by|from|and|or|as|at|but|we"
    r"|\w{2,}ed(?= \w\w\b| for| with| from| around)|\w{3,}ing(?= the| an?\b))\b"
    r"|,(?= \w+(?:ing|ed)\b)"
)
_HEAD_BEFORE = re.compile(
    r"\b(customer|company|project|product|ticket|vendor|service) [`'\"“]?$", re.I
)


def add_cues(text: str, span: Span) -> None:
    start = span.start
    before = text[max(0, start - 12) : start]
    after = _AFTER.match(text, start + len(span.surface))
    if after is None:
        pass
    elif after["word"]:
        if before.rstrip('`*"“').endswith(("the ", "The ", "our ", "Our ")):
            span.cues += (f"the {after['word']}",)
    elif after["phrase"]:
        # "X is a ..." defines X only where X is the subject.
        is_object = before.rstrip('`*"“').endswith(
            (" of ", " in ", " for ", " to ", " with ", " on ")
        )
        if not is_object and (span.sure or after[0][0] != ","):
            span.cues += _defined_as(after["phrase"])
    elif before[-1:] in "\n" and "is person" in span.cues:
        span.role = "speaker"
    if (
        before[-2:-1] in "rytde "
        and span.surface[-1].islower()
        and (head := _HEAD_BEFORE.search(before))
    ):
        span.cues += (f"the {head[1].lower()}",)


def _defined_as(phrase: str) -> tuple[str, ...]:
    """The head of a noun phrase is its last word before a clause or a preposition."""
    words = _PHRASE_END.split(phrase, maxsplit=1)[0].replace(",", " ").split()
    head = words[-1] if words else ""
    return (f"is {head}",) if head.isalpha() and head.islower() and len(head) > 2 else ()
