"""The documents of one episode, in the forms that an organisation keeps them, for generate.py."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime

import invent
from invent import EPISODE_SIZE, EPISODE_TICKETS, Episode, Person

DOCUMENTS_PER_PART = 8_000  # 2,000 records in one file, 1,200 mails and 1,600 messages in others
HEADINGS = ["Background", "Proposal", "Risks", "Rollout", "Open questions"]


@dataclass
class Draft:
    """What every kind of document is made from."""

    episode: Episode
    number: int  # in the corpus, from 1
    turn: int  # among the episode's documents of this kind, from 0
    date: datetime
    words: int

    def __post_init__(self) -> None:
        self.author = self.episode.people[self.number % 3]
        self.topic = self.episode.topic(3)
        about_project = self.number % 2
        self.title = (
            f"{self.episode.project} {self.topic}" if about_project else self.topic.capitalize()
        )
        self.fields = {"title": self.title, "author": self.author.name, "date": f"{self.date:%F}"}
        self.part = f"part-{(self.number - 1) // DOCUMENTS_PER_PART:04}"

    def speaker(self, turn: int) -> Person:
        return self.episode.people[(self.number + 1 + turn) % 5]

    def sections(self) -> str:
        """Prose with a heading before every third paragraph, every other one a usual heading."""
        blocks = []
        for at, paragraph in enumerate(self.episode.paragraphs(self.words)):
            if at % 6 == 1:
                blocks.append(f"## {HEADINGS[at // 6 % len(HEADINGS)]}")
            elif at % 6 == 4:
                blocks.append(f"## {self.episode.topic(2).capitalize()}")
            blocks.append(paragraph)
        return "\n\n".join(blocks)

    def discussion(self) -> tuple[str, list[tuple[Person, datetime, str]]]:
        """A description, and the comments that make up the second half of the words."""
        paragraphs = self.episode.paragraphs(self.words, 3)
        half = (len(paragraphs) + 1) // 2
        comments = [
            (self.speaker(turn), self.date + timedelta(hours=9 * turn + 1), text)
            for turn, text in enumerate(paragraphs[half:])
        ]
        return "\n\n".join(paragraphs[:half]), comments

    def note_path(self, folder: str) -> str:
        name = f"{self.topic.replace(' ', '-')}-{self.number}"
        return f"{folder}/{self.episode.team}/{self.date:%Y}/{name}.md"


def ticket(draft: Draft) -> tuple[str, str]:
    key = invent.ticket(draft.episode.seed, draft.number - 1)
    fields = {
        "key": key,
        "title": draft.title,
        "reporter": draft.author.name,
        "assignee": draft.episode.people[3 + draft.turn].login,
        "status": "done" if draft.turn else "open",
        "created": draft.fields["date"],
    }
    text, comments = draft.discussion()
    said = [f"**{who.name}, {when:%F}:** {what}" for who, when, what in comments]
    body = "\n\n".join([text, *["## Comments"][: len(said)], *said])
    return f"tickets/{draft.episode.team}/{key}.md", _markdown(fields, body)


def note(draft: Draft) -> tuple[str, str]:
    opening = "" if draft.turn else f"{_definition(draft.episode)} "
    body = f"# {draft.title}\n\n{opening}{draft.sections()}"
    return draft.note_path("notes"), _markdown(draft.fields, body)


def minutes(draft: Draft) -> tuple[str, str]:
    """Agenda items, in which the attendees speak under their initials."""
    present = ", ".join(f"{each.name} ({each.initials})" for each in draft.episode.people[:5])
    blocks = [f"# {draft.episode.project} meeting", f"Date: {draft.date:%F}\nAttendees: {present}"]
    for turn, paragraph in enumerate(draft.episode.paragraphs(draft.words, 3)):
        if turn % 6 == 0:
            blocks.append(f"## {draft.episode.topic(2).capitalize()}")
        blocks.append(f"{draft.speaker(turn).initials}: {paragraph}")
    return draft.note_path("minutes"), "\n\n".join(blocks) + "\n"


def record(draft: Draft) -> tuple[str, str]:
    """Wiki pages with headings alternate with issues that have comments."""
    fields: dict[str, object] = {"_id": f"record-{draft.number}", **draft.fields}
    if draft.turn % 2 == 0:
        return f"records/{draft.part}.jsonl", json_line(fields | {"text": draft.sections()})
    text, comments = draft.discussion()
    fields["text"] = text
    fields["comments"] = [
        {"author": {"login": who.login}, "created": when.isoformat(), "body": what}
        for who, when, what in comments
    ]
    return f"records/{draft.part}.jsonl", json_line(fields)


def mail(draft: Draft, earlier: str) -> tuple[str, str, str]:
    """The path, the message, and the quotation of it that a reply carries."""
    sender, first = draft.author, draft.number - draft.turn
    others = [each.mailbox for each in draft.episode.people[:4] if each != sender]
    ids = [f"<mail-{number}@corp.example>" for number in range(first, draft.number + 1)]
    subject = f"{draft.episode.project} {invent.spell(draft.episode.jargon + first % 40)}"
    headers = {
        "From": sender.mailbox,
        "To": ", ".join(others),
        "Date": format_datetime(draft.date),
        "Subject": f"Re: {subject}" if draft.turn else subject,
        "Message-ID": ids[-1],
        "References": " ".join(ids[:-1]),
        "Content-Type": "text/plain; charset=utf-8",
    }
    own = f"{draft.episode.prose(draft.words)}\n\n{sender.given}\n"
    head = "".join(f"{name}: {value}\n" for name, value in headers.items() if value)
    body = escaped(own + earlier)
    message = f"From {sender.address} {draft.date:%a %b %d %T %Y}\n{head}\n{body}\n"
    quoted = "".join(f"> {line}\n" for line in own.splitlines())
    quotation = f"\nOn {draft.date:%d %b %Y}, {sender.name} wrote:\n{quoted}"
    return f"mail/{draft.part}.mbox", message, quotation


def escaped(body: str) -> str:
    """In a mailbox, a line that starts with "From " would open another message."""
    return re.sub("(?m)^From ", ">From ", body)


def chat(draft: Draft) -> tuple[str, str]:
    message = {
        "_id": f"message-{draft.number}",
        "channel": f"team-{draft.episode.team}",
        "thread": f"thread-{draft.episode.number}",
        "author": draft.author.login,
        "date": draft.date.isoformat(),
        "text": draft.episode.prose(draft.words),
    }
    return f"chat/{draft.part}.jsonl", json_line(message)


# Each kind's documents in an episode, and its mean words. That is 3.4 KB a document on disk.
KINDS = {
    ticket: (EPISODE_TICKETS, 380),
    note: (3, 900),
    minutes: (1, 900),
    record: (5, 700),
    mail: (3, 170),
    chat: (4, 24),
}


def documents(episode: Episode) -> Iterator[tuple[int, str, str]]:
    """The place in the corpus, the path and the written form of each document."""
    # Log-normal with a mean of one: most documents are short and a few are very long.
    scales = episode.rng.lognormal(-0.32, 0.8, EPISODE_SIZE)
    layout = [
        (kind, turn, words) for kind, (count, words) in KINDS.items() for turn in range(count)
    ]
    quotation = ""
    for place, ((kind, turn, words), scale) in enumerate(zip(layout, scales, strict=True)):
        at = episode.number * EPISODE_SIZE + place
        date = episode.date + timedelta(minutes=2 * place)
        draft = Draft(episode, at + 1, turn, date, 8 + int(words * scale))
        if kind is mail:
            path, text, quotation = mail(draft, quotation)
        else:
            path, text = kind(draft)
        yield at, path, text


def employee(seed: int, number: int) -> str:
    person = invent.person(seed, number)
    row = {"id": f"EMP-{number + 1}", "name": person.name, "email": person.address}
    return json_line(
        row | {"login": person.login, "role": invent.ROLES[number % len(invent.ROLES)]}
    )


def json_line(value: object) -> str:
    return json.dumps(value) + "\n"


def _definition(episode: Episode) -> str:
    renamed = episode.project != episode.original_name
    formerly = f" (formerly {episode.original_name})" if renamed else ""
    return f"{episode.project}{formerly} is a service for {episode.topic(2)}."


def _markdown(fields: dict[str, str], body: str) -> str:
    front_matter = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return f"---\n{front_matter}---\n\n{body}\n"
