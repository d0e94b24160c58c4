"""The user's corrections and known entities, by key."""

from collections.abc import Container, Iterator

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.settings import Settings

SUPPRESSED = "suppressed in the settings"


class Corrected:
    def __init__(self, settings: Settings) -> None:
        self.given, self.entities = settings.corrections, settings.entities
        self.suppressed = set(map(keys.key, self.given.suppress))
        self.apart = [set(map(keys.key, names)) for names in self.given.keep_apart]
        self.renamed = {keys.key(old): new for old, new in self.given.rename.items()}
        self.types = {keys.key(each.name): each.type for each in self.entities if each.type}
        self.types |= {keys.key(name): kind for name, kind in self.given.retype.items()}
        self.groups = [*self.given.merge, *([each.name, *each.aliases] for each in self.entities)]
        # The names that the user says are entities, whatever the corpus suggests.
        self.declared = {
            keys.key(name): name
            for names in (
                self.given.rename,
                self.given.retype,
                *self.given.keep_apart,
                *self.groups,
            )
            for name in names
        }

    def keep_only(self, seen: Container[str]) -> None:
        """A corrected name that no document has may be that of a restricted one, so it goes."""
        known = {keys.key(name) for each in self.entities for name in (each.name, *each.aliases)}
        self.declared = {k: name for k, name in self.declared.items() if k in seen or k in known}
        groups = ([n for n in each if keys.key(n) in self.declared] for each in self.groups)
        self.groups = [each for each in groups if each]

    def ties(self) -> Iterator[Match]:
        for first, *others in self.groups:
            yield from (Match(keys.key(name), keys.key(first), "settings") for name in others)

    def unmatched(self, seen: Container[str]) -> list[str]:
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
            if keys.key(name) not in seen
        ]
