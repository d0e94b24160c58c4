"""Write a seeded corpus of any size, change a share of it, or write questions about it.

    python benchmarks/generate.py OUT --documents 100000 --questions 200
    python benchmarks/generate.py OUT --change 0.01

Of every 20 documents, 4 are Markdown tickets, 4 are Markdown notes, 7 are JSONL records and 5 are
the messages of one chat conversation. people.jsonl is a directory, and is not counted.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path

import invent
import numpy as np
from invent import EPISODE_SIZE, EPISODE_TICKETS, Episode

LAYOUT = ["ticket"] * EPISODE_TICKETS + ["note"] * 4 + ["record"] * 7 + ["chat"] * 5
# Chosen so that the mean over all documents is 3.2 KB of text.
MEAN_WORDS = {"ticket": 330, "note": 930, "record": 715, "chat": 24}
DOCUMENTS_PER_PART = 8_000  # 2,800 records in one file and 2,000 messages in another.
ACTIONS = ["edited", "added", "renamed", "deleted"]
STATE_FILE = ".generated"


@dataclass
class State:
    """What `change` and `questions` need to carry on from an earlier call."""

    seed: int
    written: int = 0
    revision: int = 0

    @classmethod
    def load(cls, out: Path) -> "State":
        # Also the guard that keeps `change` away from real documents.
        if not (out / STATE_FILE).is_file():
            raise ValueError(f"{out} is not a generated corpus; make one with --documents")
        return cls(**json.loads((out / STATE_FILE).read_text(encoding="utf-8")))

    def save(self, out: Path) -> None:
        _write(out / STATE_FILE, _line(asdict(self)))


def generate(out: Path | str, documents: int, seed: int = 0) -> None:
    """Write a corpus into a new or empty folder. A larger one begins with the smaller one."""
    out = Path(out)
    if documents < 1 or seed < 0:
        raise ValueError(f"need documents >= 1 and seed >= 0, not {documents} and {seed}")
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise ValueError(f"{out} is not an empty folder; remove it or choose another")
    _grow(out, State(seed), documents)


def change(out: Path | str, share: float, seed: int = 0) -> dict[str, int]:
    """Edit, add, rename and delete `share` of the documents, a quarter each; return the counts."""
    out = Path(out)
    if not 0 <= share <= 1:
        raise ValueError(f"the share to change must be from 0 to 1, not {share}")
    state = State.load(out)
    state.revision += 1
    # As strings, which sort alike on every platform and take less memory than paths.
    files = sorted(path.as_posix() for path in out.rglob("*.md"))
    parts = {path: _count_lines(path) for path in sorted(out.glob("*/part-*.jsonl"))}
    total = len(files) + sum(parts.values())
    rng = np.random.default_rng([seed, state.revision])
    chosen = rng.permutation(total)[: round(share * total)].tolist()
    plan = {place: ACTIONS[turn % len(ACTIONS)] for turn, place in enumerate(chosen)}
    counts = Counter(plan.values())
    plan = {place: action for place, action in plan.items() if action != "added"}

    for place, file in enumerate(files):
        if place in plan:
            _change_file(Path(file), plan[place], state)
    first = len(files)
    for path, size in parts.items():
        if actions := {row: plan[first + row] for row in range(size) if first + row in plan}:
            _change_records(path, actions, state)
        first += size
    _grow(out, state, counts["added"])
    return {action: counts[action] for action in ACTIONS}


def questions(out: Path | str, count: int, seed: int = 0) -> Path:
    """Write BEIR queries beside the corpus. They are for timing, and have no gold answers."""
    out = Path(out)
    if count < 1:
        raise ValueError(f"need at least 1 question, not {count}")
    state = State.load(out)
    lines = []
    for number, document in enumerate(np.random.default_rng(seed).choice(state.written, count)):
        episode = Episode(state.seed, int(document) // EPISODE_SIZE)
        topic = episode.topic(2)
        forms = [
            f"What did {episode.people[0]} say about the {topic} in {episode.project}?",
            f"Who changed the {topic} of {episode.original_name}, and why?",
            f"How is {episode.cast[3]} involved with {episode.project}?",
            f"What was decided about the {topic}?",
        ]
        lines.append(_line({"_id": f"q{number + 1}", "text": forms[number % len(forms)]}))
    path = out.resolve().parent / "queries.jsonl"
    _write(path, "".join(lines))
    return path


def _grow(out: Path, state: State, count: int) -> None:
    """Write the next `count` documents, and the directory of everyone they can name."""
    wanted = range(state.written, state.written + count)
    last = (wanted.stop - 1) // EPISODE_SIZE
    for episode in range(wanted.start // EPISODE_SIZE, last + 1):
        texts: dict[str, str] = {}
        for number, path, text in _documents(state.seed, episode):
            if number in wanted:
                texts[path] = texts.get(path, "") + text
        for path, text in texts.items():
            _write(out / path, text, append=True)
    people = (
        {
            "id": f"EMP-{number + 1}",
            "name": invent.person(state.seed, number),
            "role": invent.ROLES[number % len(invent.ROLES)],
        }
        for number in range(invent.teams(last) * invent.TEAM_SIZE)
    )
    _write(out / "people.jsonl", "".join(map(_line, people)))
    state.written = wanted.stop
    state.save(out)


def _documents(seed: int, episode_number: int) -> Iterator[tuple[int, str, str]]:
    """The number, path and written form of each document of one episode."""
    episode = Episode(seed, episode_number)
    # Log-normal with a mean of one: most documents are short and a few are very long.
    scales = episode.rng.lognormal(-0.32, 0.8, EPISODE_SIZE)
    for place, kind in enumerate(LAYOUT):
        number = episode_number * EPISODE_SIZE + place
        text = episode.prose(8 + int(MEAN_WORDS[kind] * scales[place]))
        author = episode.people[place % 3]
        date = episode.date + timedelta(minutes=2 * place)
        part = f"part-{number // DOCUMENTS_PER_PART:04}.jsonl"
        if kind == "chat":
            channel = f"team-{episode.team}"
            message = {"channel": channel, "author": author, "date": date.isoformat(), "text": text}
            yield number, f"chat/{part}", _line({"_id": f"message-{number + 1}", **message})
            continue
        topic = episode.topic(3)
        title = f"{episode.project} {topic}" if place % 2 == 0 else topic.capitalize()
        fields = {"title": title, "author": author, "date": date.date().isoformat()}
        if kind == "record":
            record = {"_id": f"record-{number + 1}", **fields, "text": text}
            yield number, f"records/{part}", _line(record)
        elif kind == "note":
            if place == EPISODE_TICKETS:
                text = f"{_definition(episode)} {text}"
            path = f"notes/{episode.team}/{date:%Y}/{topic.replace(' ', '-')}-{number + 1}.md"
            yield number, path, _markdown(fields, f"# {title}\n\n{text}")
        else:
            key = invent.ticket(seed, number)
            fields = {
                "key": key,
                "title": title,
                "reporter": author,
                "assignee": episode.people[3 + place],
                "status": "done" if place else "open",
                "created": fields["date"],
            }
            yield number, f"tickets/{episode.team}/{key}.md", _markdown(fields, text)


def _definition(episode: Episode) -> str:
    renamed = episode.project != episode.original_name
    formerly = f" (formerly {episode.original_name})" if renamed else ""
    return f"{episode.project}{formerly} is a service for {episode.topic(2)}."


def _addition(name: str, state: State) -> str:
    """New text for the document whose id or file stem, which ends in its number, is `name`."""
    number = int(name.rpartition("-")[2]) - 1
    return Episode(state.seed, number // EPISODE_SIZE, state.revision).prose(30)


def _change_file(path: Path, action: str, state: State) -> None:
    if action == "edited":
        _write(path, f"\n{_addition(path.stem, state)}\n", append=True)
    elif action == "renamed":
        path.rename(path.with_name(f"moved-{path.name}"))
    else:
        path.unlink()


def _change_records(path: Path, actions: dict[int, str], state: State) -> None:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    for row, action in actions.items():
        record = json.loads(lines[row])
        if action == "edited":
            record["text"] += f" {_addition(record['_id'], state)}"
        elif action == "renamed":
            record["_id"] = f"moved-{record['_id']}"
        lines[row] = "" if action == "deleted" else _line(record)
    _write(path, "".join(lines))


def _markdown(fields: dict[str, str], body: str) -> str:
    front_matter = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return f"---\n{front_matter}---\n\n{body}\n"


def _line(record: object) -> str:
    return json.dumps(record) + "\n"


def _count_lines(path: Path) -> int:
    return path.read_bytes().count(b"\n")


def _write(path: Path, text: str, *, append: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # As bytes, so that line ends are the same on every platform.
    with path.open("ab" if append else "wb") as file:
        file.write(text.encode())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="the corpus folder")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--documents", type=int, metavar="N", help="write a new corpus of N")
    mode.add_argument("--change", type=float, metavar="SHARE", help="change this share of OUT")
    parser.add_argument("--questions", type=int, metavar="K", help="write K queries beside OUT")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    args = parser.parse_args()
    if args.documents is None and args.change is None and args.questions is None:
        parser.error("give --documents, --change or --questions")
    try:
        if args.documents is not None:
            generate(args.out, args.documents, args.seed)
            print(f"{args.documents:,} documents in {args.out}")
        if args.change is not None:
            counts = change(args.out, args.change, args.seed)
            print(", ".join(f"{count:,} {action}" for action, count in counts.items()))
        if args.questions is not None:
            path = questions(args.out, args.questions, args.seed)
            print(f"{args.questions:,} questions in {path}")
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
