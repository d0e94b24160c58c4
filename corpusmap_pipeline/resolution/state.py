"""What resolution has decided so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.candidates import Candidate
from corpusmap_pipeline.resolution.clusters import Clusters, Match, Node


@dataclass
class Resolution:
    names: dict[str, Candidate]
    declared: set[str]  # keys that a directory or the settings vouch for
    clusters: Clusters
    people: set[str] = field(default_factory=set)  # keys of people's names and accounts
    scores: dict[str, float] = field(default_factory=dict)  # the chance that each names a thing
    rejected: dict[str, Reason] = field(default_factory=dict)
    # By a name that several things bear: a node of each. Each document decides among them.
    namesakes: dict[str, list[Node]] = field(default_factory=dict)
    # The same for a given name or surname, which is listed on nobody's page.
    short_forms: dict[str, list[Node]] = field(default_factory=dict)
    # Short forms that mean the full name in their document, whatever they mean elsewhere.
    local: set[str] = field(default_factory=set)
    # By shared name: what a correction says that it means where no document decides.
    defaults: dict[str, Node] = field(default_factory=dict)

    def accepted(self) -> dict[str, Candidate]:
        return {key: name for key, name in self.names.items() if key not in self.rejected}

    def docs(self, node: Node) -> int:
        """The documents of the most used name in the node's cluster."""
        return max((name.docs for name in self.members(node)), default=0)

    def members(self, node: Node) -> list[Candidate]:
        return [self.names[key] for key in self.clusters.keys(node) if key in self.names]

    def roots(self, nodes: Iterable[Node]) -> list[Node]:
        return sorted(set(map(self.clusters.root, nodes)), key=str)

    def under_the_usual(
        self, key: str, other: str, reason: Reason, doc: int | None = None
    ) -> Match:
        """A match of two names, of which the accepted and more used one gives the title."""
        rarer, usual = sorted(
            (key, other), key=lambda each: (each not in self.rejected, self.names[each].spread)
        )
        return Match(rarer, usual, reason, doc)
