"""Write a seeded corpus of any size, change a share of it, or write questions about it.

    python benchmarks/generate.py OUT --documents 100000 --questions 200
    python benchmarks/generate.py OUT --change 0.01

Of every 20 documents, 4 are Markdown tickets with comments, 3 are Markdown notes with headings, 1
is a meeting's minutes, 5 are JSONL records, 3 are a thread of mail and 4 are a thread of chat.
People go by a full name, a given name, initials, a login and an address. people.jsonl is a
directory, and is not counted.
"""

import argparse
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

import compose
import invent
import numpy as np
from compose import json_line
from invent import EPISODE_SIZE, Episode

ACTIONS = ["edited", "added", "renamed", "deleted"]
STATE_FILE = ".generated"
MAIL_START = re.compile(r"(?m)^(?=From \S+@)")
MESSAGE_ID = re.compile(r"Message-ID: <([^@]+)@")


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
        _write(out / STATE_FILE, json_line(asdict(self)))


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
    parts = {path: len(_records(path)) for path in sorted(out.glob("*/part-*"))}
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


def add(out: Path | str, count: int) -> None:
    """Write so many new documents, and change no other."""
    _grow(Path(out), State.load(Path(out)), count)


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
            f"What did {episode.people[0].name} say about the {topic} in {episode.project}?",
            f"Who changed the {topic} of {episode.original_name}, and why?",
            f"How is {episode.cast[3]} involved with {episode.project}?",
            f"What was decided about the {topic}?",
        ]
        lines.append(json_line({"_id": f"q{number + 1}", "text": forms[number % len(forms)]}))
    path = out.resolve().parent / "queries.jsonl"
    _write(path, "".join(lines))
    return path


def _grow(out: Path, state: State, count: int) -> None:
    """Write the next `count` documents, and the directory of everyone they can name."""
    wanted = range(state.written, state.written + count)
    last = (wanted.stop - 1) // EPISODE_SIZE
    for episode in range(wanted.start // EPISODE_SIZE, last + 1):
        texts: dict[str, str] = {}
        for number, path, text in compose.documents(Episode(state.seed, episode)):
            if number in wanted:
                texts[path] = texts.get(path, "") + text
        for path, text in texts.items():
            _write(out / path, text, append=True)
    people = range(invent.teams(last) * invent.TEAM_SIZE)
    _write(out / "people.jsonl", "".join(compose.employee(state.seed, n) for n in people))
    state.written = wanted.stop
    state.save(out)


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


def _records(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8")
    return MAIL_START.split(text)[1:] if path.suffix == ".mbox" else text.splitlines(keepends=True)


def _change_records(path: Path, actions: dict[int, str], state: State) -> None:
    records = _records(path)
    changed = _changed_mail if path.suffix == ".mbox" else _changed_line
    for row, action in actions.items():
        records[row] = "" if action == "deleted" else changed(records[row], action, state)
    _write(path, "".join(records))


def _changed_line(line: str, action: str, state: State) -> str:
    record = json.loads(line)
    if action == "edited":
        record["text"] += f" {_addition(record['_id'], state)}"
    else:
        record["_id"] = f"moved-{record['_id']}"
    return json_line(record)


def _changed_mail(mail: str, action: str, state: State) -> str:
    name = MESSAGE_ID.findall(mail)[0]
    if action == "edited":
        return mail.replace("\n\n", f"\n\n{compose.escaped(_addition(name, state))}\n\n", 1)
    return mail.replace(f"<{name}@", f"<moved-{name}@", 1)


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
