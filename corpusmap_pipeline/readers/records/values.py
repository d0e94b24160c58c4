"""Single values as text, and whether a text is prose or a list of people."""

import re
from datetime import date, datetime, time

from corpusmap_pipeline.names.people import GENERATIONS, PARTICLES

LONG = 200  # characters, past which a value with spaces in it is prose
_WORDS_IN_A_SENTENCE = 9
_ADDRESS = re.compile(r'\s*((?:"[^"]*"|[^,;<>"\n])*)(?:<([^<>\n]*)>)?')


def scalar(value: object) -> str:
    match value:
        case str():
            return value
        case None | bytes():
            return ""
        case bool():
            return str(value).lower()
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
    return str(value)


def is_prose(value: str) -> bool:
    """Whether a value reads as sentences. A list of names or ids does not, however long."""
    if len(value) <= LONG:
        return False
    lines = value.count("\n") + 1
    if value.count(" ") + lines >= lines * _WORDS_IN_A_SENTENCE:
        return True
    # Paragraphs are prose, and so are the long lines of a script that is written without spaces.
    return "\n\n" in value or (not value.isascii() and len(value) > lines * 50)


def address_lines(value: str) -> str:
    """A list of people, one to a line. "Osei, Mira" is one person, as is "Kofi Osei, Jr."."""
    if "," not in value and ";" not in value and '"' not in value:
        return value
    people: list[str] = []
    surname = ""
    matches = [(m[1].strip(), m[2]) for m in _ADDRESS.finditer(value) if m[1].strip() or m[2]]
    # A lone word is a surname before its comma, unless the value is a list of such words.
    has_surnames = len(matches) == 2 or ";" in value or "<" in value
    for name, address in matches:
        name = name.strip('"')
        if surname:
            name, surname = f"{surname}, {name}", ""
        elif people and not people[-1].endswith(">") and name.lower().rstrip(".") in GENERATIONS:
            name = f"{people.pop()}, {name}"
        elif not address and has_surnames and _is_one_name(name):
            surname = name
            continue
        people.append(f"{name} <{address}>".lstrip() if address else name)
    return "\n".join([*people, surname] if surname else people)


def _is_one_name(name: str) -> bool:
    """Whether it is a single word with its particles, such as "O'Neil" or "van Dijk"."""
    *particles, last = name.split() or [""]
    letters = re.sub("['’-]", "", last) if last[:1].isupper() else last
    return letters.isalpha() and PARTICLES.issuperset(particles)
