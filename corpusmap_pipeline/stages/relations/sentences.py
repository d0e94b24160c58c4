"""Relations in a few plain forms of sentence."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.stages.relations import vocabulary
from corpusmap_pipeline.stages.relations.lines import Line, Name
from corpusmap_pipeline.stages.relations.statements import Statement, affiliation, is_job, stated
from corpusmap_pipeline.stages.relations.vocabulary import (
    BETWEEN_THINGS,
    OF_A_PERSON,
    Meaning,
    Relation,
    either,
    entries,
    words,
)

EMPLOYERS = ("organisation", "team", "project", "product", "software", "thing")
REACH = 120  # characters looked at on either side of a name
_MARKS = re.compile(r"\]\([^()\s]*\)|[*`\[\]“”\"]")
_SENTENCE_START = re.compile(r".*(?:[.!?:|]\s+|^[\s>#+-]*)", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)|\Z")
_NEXT_WORD = re.compile(r" ?(?:[.,;:!(|]|\s*\Z)| (\w+)")
# A job before a name, after an abbreviation that is no entity: "NW Sales Manager Mira Osei".
_ABBREVIATED_JOB = re.compile(r"\b([A-Z]{2,5}(?: [A-Z][A-Za-z]+){1,3}) \Z")
_ARTICLE = re.compile(r" (?:the|dem|der|den)\Z")


def _bare(text: str) -> str:
    return _MARKS.sub("", text)


def _opening(text: str, at: int) -> str:
    """The words of the sentence before this place."""
    return _SENTENCE_START.sub("", _bare(text[max(0, at - REACH) : at]), 1).strip().lower()


def _is_asserted(text: str, first: int, last: Name) -> bool:
    """No question or supposition, and the last name does not merely qualify a following noun."""
    after = _bare(text[last.end : last.end + REACH])
    following, end = _NEXT_WORD.match(after), _SENTENCE_END.search(after)
    return bool(
        following
        and (not following[1] or following[1] in lexicon.FUNCTION_WORDS)
        and not (end and end[0].startswith("?"))
        and set(_opening(text, first).split()).isdisjoint(entries(words().doubts))
    )


def phrased(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """ "A replaces B", where A opens the sentence. In a ticket, "Duplicate of B" needs no A."""
    text = line.text
    for first, second in pairwise(line.names):
        gap = _bare(text[first.end : second.start][:REACH]).strip(" ,")
        meaning = vocabulary.phrases().get(_ARTICLE.sub("", gap))
        if (
            meaning
            and _opening(text, first.start) in ("", *entries(words().openers))
            and _fits(meaning, first, second)
            and _is_asserted(text, first.start, second)
        ):
            yield from stated(first.entity_id, meaning, second, text)
    for name in line.names if len(subjects) == 1 else ():
        if keys.form(text[name.start : name.end]) is keys.Form.NUMBERED:
            found = _about_itself().fullmatch(_opening(text, name.start))
            meaning = vocabulary.phrases()[found[1]] if found else None
            if meaning and meaning.relation in BETWEEN_THINGS and _is_asserted(text, 0, name):
                yield from stated(subjects[0], meaning, name, text)


@cache
def _about_itself() -> re.Pattern[str]:
    return re.compile(f"(?:{either(entries(words().openers))} )?({either(vocabulary.phrases())})")


def _fits(meaning: Meaning, first: Name, second: Name) -> bool:
    subject, target = (second, first) if meaning.is_inverse else (first, second)
    if meaning.relation in BETWEEN_THINGS:
        # A program "blocks" and "fixes" things too.
        is_tracked = meaning.relation in (Relation.PART_OF, Relation.REPLACES)
        is_tracked |= "ticket" in (subject.type, target.type)
        return is_tracked and not (subject.is_person or target.is_person)
    if meaning.relation in OF_A_PERSON:
        return subject.is_person and target.is_person == (meaning.relation == Relation.REPORTS_TO)
    return not subject.is_person and target.type in ("person", "team", "organisation")


def titled(line: Line, subjects: list[str]) -> Iterator[Statement]:
    """ "Mira Osei, head of billing at Acme," and "Acme engineer Mira Osei"."""
    text, names = line.text, line.names
    for at, person in enumerate(names):
        if person.is_person:
            after = [*_titled_after(text, person, names[at + 1 : at + 4])]
            yield from after or _titled_before(text, person, names[at - 1] if at else None)


def _titled_after(text: str, person: Name, following: list[Name]) -> Iterator[Statement]:
    found = _job_after().match(_bare(text[person.end : person.end + REACH]))
    job = found[found.lastindex or 0] if found else ""
    if job and is_job(job) and _is_a_title(job) and _is_plain(text, person):
        yield Statement(person.entity_id, Relation.ROLE, None, job)
        for body in following:
            if job.endswith(f" at {text[body.start : body.end]}"):
                yield from affiliation(person, body, text)


def _titled_before(text: str, person: Name, body: Name | None) -> Iterator[Statement]:
    """The title opens with the name before the person's, or else with an abbreviation."""
    if body and not body.is_person and person.start - body.end < REACH:
        name, job = text[body.start : body.end], _bare(text[body.end : person.start])
        is_title = job[:1] == " " and job.count(" ") <= 4 and _is_a_title(job)
        if job == " " and is_job(name):
            yield Statement(person.entity_id, Relation.ROLE, None, name)
        elif is_title and is_job(job.strip()) and keys.form(name) is not keys.Form.NUMBERED:
            yield Statement(person.entity_id, Relation.ROLE, None, name + job.rstrip(" ,"))
            # A "Python developer" is no member of Python. A "board chair" may be of any board.
            if _may_employ(body) and job.count(" ") == 2 and not name.islower():
                yield from affiliation(person, body, text)
            return
    start = max(person.start - REACH, body.end if body else 0)
    if (found := _ABBREVIATED_JOB.search(text, start, person.start)) and is_job(found[1]):
        yield Statement(person.entity_id, Relation.ROLE, None, found[1])


def _may_employ(body: Name) -> bool:
    """A type of the corpus's own, such as a client or a working group, may have members too."""
    return body.type in EMPLOYERS or body.type not in lexicon.kinds()


def _is_plain(text: str, person: Name) -> bool:
    return set(_opening(text, person.start).split()).isdisjoint(entries(words().doubts))


def _is_a_title(job: str) -> bool:
    """Up to the job's own word, a title has no function words: those make it a clause."""
    for word in job.lower().replace(",", " ").split():
        if word in vocabulary.jobs():
            return True
        if word in lexicon.FUNCTION_WORDS:
            return False
    return False


@cache
def _job_after() -> re.Pattern[str]:
    verb, article = either(entries(words().job_verbs)), either(entries(words().job_articles))
    job = r"(\w[\w &/'’-]{1,70}?)"
    return re.compile(
        r", ([A-Z]\w+, [A-Z][\w &-]{1,50})\Z"
        rf"|, (?:{article} )?{job}(?:[,.;)](?:\s|\Z)|\Z)"
        rf"| \((?:{article} )?{job}\)"
        rf"| {verb} {article} {job}(?:[,.;](?:\s|\Z)| (?:and|who) )"
    )
