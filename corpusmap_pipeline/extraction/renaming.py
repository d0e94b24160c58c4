"""The ways in which a text says that a thing has, or had, another name. They are English."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.extraction.spans import Claim, ClaimKind, Span
from corpusmap_pipeline.names import keys

_QUOTES = str.maketrans("", "", "\"'“”‘’`*")
WORDS = r" to |name|rebrand|formerly|previously|originally|known|called|k\W?a\b"
_MAY_STATE = re.compile(WORDS)
_ONCE_CALLED = re.compile(
    r"(?:,| \(| [-–—]| was|, which was) ?(?:(?:formerly|previously|originally)"
    r" (?:known as|called|named|code-?named)|f/?k/?a\.?|renamed from):? (?:the )?"
)
_FORMERLY = re.compile(r"(?:,| \(| [-–—]) ?(?:formerly|previously|née):? (?:the )?")
# After these, "A (formerly B)" tells who or what held a post before.
_FILLS_A_POST = re.compile(r"(?:\b(?:is|are|be|was|now|by|to|with|from|at|uses?|under)|[:|=]) *$")
_ALIAS = re.compile(
    r"(?:,| \(| is| was|, which is)? ?(?:a\.?k\.?a\.?|also (?:known as|called)"
    r"|(?:internal )?code[- ]?named?:?"
    r"|known internally as|internally (?:known as|called)) (?:the )?"
    r"| (?:is|was) (?:the|our) (?:old |former |internal )?(?:code ?|code-|working )name (?:for|of) "
)
_RENAMED = re.compile(
    r"(?: project| service| product)?"
    r"(?:,| \(| was| is| has been| has| got|(?P<planned> (?:will|should|could|is to) be))? ?"
    r"(?:now |later |since |officially )?"
    r"(?:(?:renamed|rebranded)(?: to| as)?|now (?:called|known as|named)) (?:the )?"
)
_RENAMING = re.compile(
    r"\b(?:renam|rebrand)(?P<tense>ed|ing|e)?(?: [a-z]+){0,3}? (?:from )?(?:the )?$|name from $",
    re.I,
)
_CLAUSE_END = re.compile(r"[.!?;\n] ?")
_DENIED = re.compile(r"\b(?:not|never|no|nobody|against|if|whether)\b|n['’]t\b", re.I)
# The name goes on in other words: "formerly Heron's module", "previously Heron customers".
_GOES_ON = re.compile(r"['’]s\b|[-/]\w")
_ENDS_CLAUSE = re.compile(r"[\"'”’`*]{0,2} ?(?:[,.;)–—-]|$)", re.MULTILINE)
# A chat system's own notices. People's words, such as "Ada left and joined sales", are none.
_OWN_CHANNEL = re.compile(
    r"(?:^(?:@\S+ (?:and )?)+(?:has |have )?joined|\bbeginning of(?: the)?"
    r"|\brenamed (?:the|this) channel from) [\"“'#]{0,2}(\w[\w-]{2,80})",
)
_OWN_FOLDER = re.compile(
    r"[Tt]his (?:folder|directory|repository) (?:was|has been) renamed from [`\"“']?(?:[\w-]+/)*+"
    r"(\w[\w-]{2,80})"
)


def stated(text: str, first: Span, gap: str, second: Span) -> tuple[Span, ClaimKind, Span] | None:
    """The claim that the words between two names make: who holds it, its kind, and the other."""
    if not _MAY_STATE.search(gap) or _GOES_ON.match(text, second.end):
        return None
    gap = gap.translate(_QUOTES)
    clause = _CLAUSE_END.split(text[max(0, first.start - 70) : first.start])[-1]
    clause = clause.translate(_QUOTES)
    if _DENIED.search(clause):
        return None
    if _ONCE_CALLED.fullmatch(gap) or (
        _FORMERLY.fullmatch(gap) and _means_a_name(text, clause, first, gap, second)
    ):
        return second, ClaimKind.RENAMED, first
    if _ALIAS.fullmatch(gap):
        return first, ClaimKind.ALIAS, second
    if renamed := _RENAMED.fullmatch(gap):
        return first, ClaimKind.PROPOSED if renamed["planned"] else ClaimKind.RENAMED, second
    if gap == " to " and (verb := _RENAMING.search(clause)):
        return first, ClaimKind.RENAMED if verb["tense"] == "ed" else ClaimKind.PROPOSED, second
    return None


def _means_a_name(text: str, clause: str, first: Span, gap: str, second: Span) -> bool:
    """A bare "formerly" may also bring in a predecessor, or a person's last employer."""
    if first.is_person or second.is_person:
        same_given_name = first.surface.split()[0] == second.surface.split()[0]
        return first.is_person and second.is_person and same_given_name and "previously" not in gap
    is_bare = "previously" in gap or _FILLS_A_POST.search(clause)
    return not is_bare and bool(_ENDS_CLAUSE.match(text, second.end))


def earlier_channel_names(text: str, channel: str) -> Iterator[Span]:
    """A channel's own notices call it by the name that it had then."""
    may_be_notice = "joined" in text or "beginning of" in text or " channel from " in text
    for notice in _OWN_CHANNEL.finditer(text) if may_be_notice else ():
        if change := changed_part(notice[1], channel):
            old, new = change
            claim = Claim(ClaimKind.CHANNEL, keys.key(new), keys.key(notice[1]))
            yield Span(notice.start(1) + notice[1].index(old), old, claims=(claim,))


def earlier_folder_names(text: str, file: str) -> Iterator[Span]:
    """A note in a folder may say what the folder was called."""
    folder = file.rpartition("/")[0].rpartition("/")[2]
    for notice in _OWN_FOLDER.finditer(text) if folder and " renamed from " in text else ():
        old, new = changed_part(notice[1], folder) or (notice[1], folder)
        claim = Claim(ClaimKind.RENAMED, keys.key(new))
        yield Span(notice.start(1) + notice[1].index(old), old, claims=(claim,))


def changed_part(old: str, new: str) -> tuple[str, str] | None:
    """The parts in which two names of a channel differ, if they have others in common."""
    before, after = old.split("-"), new.lstrip("#").split("-")
    parts = len(before)
    for end in 0, -1:
        while before and after and before[end].lower() == after[end].lower():
            del before[end], after[end]
    if before and after and len(before) < parts:
        return "-".join(before), "-".join(after)
    return None
