"""The user's corrections and known entities, by key."""

from collections.abc import Container, Iterator
from functools import cached_property
from itertools import combinations, permutations, product

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.reasons import Reason
from corpusmap_pipeline.resolution.clusters import Clusters, Match
from corpusmap_pipeline.settings import Settings


class Corrected:
    def __init__(self, settings: Settings) -> None:
        self.given, self.entities = settings.corrections, settings.entities
        self.suppressed = set(map(keys.key, self.given.suppress))
        self.renamed = {keys.key(old): new for old, new in self.given.rename.items()}
        self.types = {keys.key(each.name): each.type for each in self.entities if each.type}
        self.types |= {keys.key(name): kind for name, kind in self.given.retype.items()}
        self.groups = [*self.given.merge, *([each.name, *each.aliases] for each in self.entities)]
        self.known = {keys.key(n): n for each in self.entities for n in (each.name, *each.aliases)}
        # The names that the user says are entities, whatever the corpus suggests.
        lists = self.given.rename, self.given.retype, *self.given.keep_apart, *self.groups
        self.declared = {keys.key(name): name for names in lists for name in names}
        self.seen: Container[str] = ()
        self._merged = Clusters([])
        for match in self.matches():
            self._merged.join(match)
        if conflict := next(self._conflicts(), None):
            raise CorpusMapError(f"the corrections contradict each other: {conflict}; remove one")

    def _conflicts(self) -> Iterator[str]:
        merged = self._merged
        for names in self.given.keep_apart:
            for first, second in combinations(names, 2):
                if merged.root(keys.key(first)) == merged.root(keys.key(second)):
                    yield f'"{first}" and "{second}" are both one name and kept apart'
        for key in sorted(self.suppressed & self.declared.keys()):
            if not any(key in map(keys.key, names) for names in self.given.keep_apart):
                yield f'"{self.declared[key]}" is both suppressed and corrected'
        for verb, given in ("renamed", self.given.rename), ("retyped", self.given.retype):
            firsts: dict[object, str] = {}
            for name, value in given.items():
                first = firsts.setdefault(merged.root(keys.key(name)), name)
                if given[first] != value:
                    yield f'"{first}" and "{name}" are one, but {verb} differently'

    def apart(self) -> Iterator[tuple[str, str]]:
        """The pairs of keys that no evidence may join, also through a merge, in both orders."""
        for names in self.given.keep_apart:
            sides = [self._merged.keys(keys.key(name)) for name in names]
            for side, other in permutations(sides, 2):
                yield from product(side, other)

    def keep_only(self, seen: Container[str]) -> None:
        """A corrected name that no document has may be that of a restricted one, so it goes."""
        self.seen = seen
        self.declared = {k: n for k, n in self.declared.items() if k in seen or k in self.known}
        groups = ([n for n in each if keys.key(n) in self.declared] for each in self.groups)
        self.groups = [each for each in groups if each]

    @cached_property
    def firsts(self) -> set[str]:
        """The keys that the settings give as main names."""
        return {keys.key(first) for first, *_ in self.groups}

    def matches(self) -> Iterator[Match]:
        for first, *others in self.groups:
            yield from (Match(keys.key(name), keys.key(first), Reason.SETTINGS) for name in others)

    def unmatched(self) -> list[str]:
        """Each corrected name that no document or directory has."""
        named = {
            "merge": [name for names in self.given.merge for name in names],
            "keep_apart": [name for names in self.given.keep_apart for name in names],
            "rename": list(self.given.rename),
            "retype": list(self.given.retype),
            "suppress": self.given.suppress,
        }
        return [
            f'corrections.{kind}: "{name}" matches no name in the map'
            for kind, names in named.items()
            for name in names
            if keys.key(name) not in self.seen
        ]
