"""Sets of names that are one thing, with the evidence for each tie."""

from collections import defaultdict
from typing import NamedTuple


class Match(NamedTuple):
    """Evidence that `key` is another name for `to`."""

    key: str
    to: str
    reason: str
    doc: int | None = None


class Clusters:
    def __init__(self, apart: list[set[str]]) -> None:
        """No cluster gets two keys from one set in `apart`."""
        self._root: dict[str, str] = {}
        self._members: dict[str, list[str]] = {}
        self._marks: defaultdict[str, set[int]] = defaultdict(set)
        self.ties: list[Match] = []
        for mark, keys in enumerate(apart):
            for key in keys:
                self._marks[key].add(mark)

    def root(self, key: str) -> str:
        return self._root.get(key, key)

    def members(self, key: str) -> list[str]:
        return self._members.get(self.root(key), [key])

    def join(self, tie: Match, overruling: bool = False) -> bool:
        """Whether the two are now one. The cluster keeps the root of `to`."""
        old, root = self.root(tie.key), self.root(tie.to)
        if old == root:
            return True
        if self._marks[old] & self._marks[root] and not overruling:
            return False
        moved = self._members.pop(old, [old])
        self._members.setdefault(root, [root]).extend(moved)
        self._root.update(dict.fromkeys(moved, root))
        self._marks[root] |= self._marks.pop(old)
        self.ties.append(tie)
        return True
