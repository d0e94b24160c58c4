"""Sets of names that are one thing, with the evidence for each match."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.names.reasons import Reason


class RowNode(msgspec.Struct, frozen=True, gc=False):
    """A directory's row. Rows with the same name and id are one, in whatever files they stand."""

    key: str
    id: str

    def __str__(self) -> str:
        return f"{self.key}={self.id}"


class TitleNode(msgspec.Struct, frozen=True, gc=False):
    """The subject of a document with a title such as "Heron (film)"."""

    key: str
    qualifier: str

    def __str__(self) -> str:
        return f"{self.key}({self.qualifier})"


Node = str | RowNode | TitleNode  # a plain string is a name's key
_UNMARKED = frozenset[int]()


class Match(NamedTuple):
    """Evidence that `node` is another name for `to`."""

    node: Node
    to: Node
    reason: Reason
    doc: int | None = None


class Clusters:
    def __init__(self, apart: Iterable[Iterable[Node]]) -> None:
        """No cluster gets two nodes from one set in `apart`."""
        self._root: dict[Node, Node] = {}
        self._members: dict[Node, list[Node]] = {}
        self._marks: dict[Node, frozenset[int]] = {}
        self.matches: list[Match] = []
        for mark, nodes in enumerate(apart):
            for node in nodes:
                self._marks[node] = self._marks.get(node, _UNMARKED) | {mark}

    def root(self, node: Node) -> Node:
        return self._root.get(node, node)

    def members(self, node: Node) -> list[Node]:
        return self._members.get(self.root(node), [node])

    def keys(self, node: Node) -> list[str]:
        return [each for each in self.members(node) if isinstance(each, str)]

    def join(self, match: Match, overruling: bool = False) -> bool:
        """Whether the two are now one. The cluster keeps the root of `to`."""
        old, root = self.root(match.node), self.root(match.to)
        if old == root:
            return True
        marks, own = self._marks.get(old, _UNMARKED), self._marks.get(root, _UNMARKED)
        if marks & own and not overruling:
            return False
        moved = self._members.pop(old, [old])
        self._members.setdefault(root, [root]).extend(moved)
        self._root.update(dict.fromkeys(moved, root))
        if marks:
            self._marks[root] = marks | own
        self.matches.append(match)
        return True
