"""The word lists in this folder."""

from pathlib import Path


def load(name: str) -> list[str]:
    return [word for line in lines(name) for word in line.split()]


def groups(name: str) -> dict[str, list[str]]:
    """A list whose lines are "group: word word ...". A group may take several lines."""
    found: dict[str, list[str]] = {}
    for line in lines(name):
        group, _, members = line.partition(":")
        found.setdefault(group, []).extend(members.split())
    return found


def lines(name: str) -> list[str]:
    text = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]
