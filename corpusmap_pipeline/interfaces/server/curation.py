"""A curator's corrections to one map, kept in that map's corrections file."""

import stat
from collections.abc import Iterator, Sequence
from enum import StrEnum

import msgspec
from msgspec import structs

from corpusmap_pipeline import settings
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces import files
from corpusmap_pipeline.interfaces.site.snapshot import Snapshot
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.names.filenames import slug
from corpusmap_pipeline.resolution.corrections import Corrected
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.search import naming
from corpusmap_pipeline.settings import Corrections, Curated, KnownEntity

LONGEST_NAME, MOST_NAMES, MOST_CORRECTIONS = 200, 200, 10_000
HEADER = (
    b"# Written by corpusmap serve, and read by every build of its map. Comments are not kept.\n\n"
)


class Kind(StrEnum):
    MERGE = "merge"  # the first name is the main one
    SPLIT = "split"
    RENAME = "rename"  # a name, and the new one
    RETYPE = "retype"  # a name, and the type
    SUPPRESS = "suppress"
    ACCEPT = "accept"  # the name is an entity


SETTING_A_VALUE = Kind.RENAME, Kind.RETYPE


class Correction(msgspec.Struct, frozen=True):
    kind: Kind
    names: tuple[str, ...]

    @classmethod
    def checked(cls, kind: str, names: Sequence[str]) -> "Correction":
        """A correction from a form."""
        if kind not in tuple(Kind):
            raise CorpusMapError("that is no kind of correction")
        made = cls(Kind(kind), tuple(" ".join(name.split()) for name in names))
        least = 1 if kind in (Kind.SUPPRESS, Kind.ACCEPT) else 2
        most = MOST_NAMES if kind in (Kind.MERGE, Kind.SPLIT, Kind.SUPPRESS) else least
        if not least <= len(names) <= most or not all(map(keys.key, made.names)):
            raise CorpusMapError("a name is missing, or has no letter or digit")
        if not all(len(name) <= LONGEST_NAME and name.isprintable() for name in made.names):
            raise CorpusMapError(f"a name may have up to {LONGEST_NAME} printable characters")
        return made

    @property
    def keys(self) -> set[str]:
        """The keys of the names that it corrects."""
        return set(map(keys.key, self.names[:1] if self.kind in SETTING_A_VALUE else self.names))

    def __str__(self) -> str:
        first, *others = (f"“{name}”" for name in self.names)
        return {
            Kind.MERGE: "Merge {1} into {0}",
            Kind.SPLIT: "Keep {0} apart from {1}",
            Kind.RENAME: "Rename {0} to {1}",
            Kind.RETYPE: "Give {0} the type {1}",
            Kind.SUPPRESS: "Suppress {0}",
            Kind.ACCEPT: "Treat {0} as an entity",
        }[self.kind].format(first, ", ".join(others))


def own_name(snapshot: Snapshot, typed: str) -> str:
    """A name that stands only for the entity that a curator means by `typed`."""
    typed = typed[:LONGEST_NAME]
    # No document need have the name that a page was renamed to.
    entities = naming.entities(snapshot.index, typed).tolist() or snapshot.successors(slug(typed))
    if not entities:
        raise CorpusMapError(f'no entity is called "{typed}"; check its spelling')
    if len(entities) > 1 or not (own := snapshot.own_names(entities[0])):
        labels = ", ".join(snapshot.listed(each).label for each in entities[:10])
        raise CorpusMapError(f'"{typed}" may be {labels}; give the id or address of the one meant')
    return own[0]


def in_use_first(names: list[str], saved: list[Correction]) -> list[str]:
    """Sorts first the name that an earlier rename or retype used, so a new one replaces it."""
    in_use = {key for each in saved if each.kind in SETTING_A_VALUE for key in each.keys}
    return sorted(names, key=lambda name: keys.key(name) not in in_use)


class Curation:
    """Reads and edits a corrections file. Callers must not use two at the same time."""

    def __init__(self, project: Project) -> None:
        self.project, self.path = project, project.corrections_file
        self._curated = settings.load_curated(self.path)
        self.saved = list(_listed(self._curated))

    def about(self, names: Sequence[str]) -> list[Correction]:
        wanted = set(map(keys.key, names))
        return [each for each in self.saved if each.keys & wanted]

    def add(self, correction: Correction) -> None:
        if len(self.saved) >= MOST_CORRECTIONS:
            raise CorpusMapError(f"the file holds {MOST_CORRECTIONS:,} corrections; remove some")
        if correction.kind in SETTING_A_VALUE:  # the later choice replaces the earlier
            same = correction.kind, correction.keys
            self.saved = [each for each in self.saved if (each.kind, each.keys) != same]
        curated = self._as_file([*self.saved, *_singly(correction)])
        shared = self.project.shared_settings
        audience = shared.audiences.get(self.project.audience or "")
        Corrected(settings.including(shared, audience, curated))  # raises on a contradiction
        self._write(curated)

    def undo(self, correction: Correction) -> None:
        undone = set(_singly(correction))
        self._write(self._as_file([each for each in self.saved if each not in undone]))

    def _as_file(self, corrections: list[Correction]) -> Curated:
        def of(kind: Kind) -> list[list[str]]:
            return [[*each.names] for each in dict.fromkeys(corrections) if each.kind is kind]

        known = {each.name: each for each in self._curated.entities}
        return Curated(
            corrections=Corrections(
                merge=of(Kind.MERGE),
                keep_apart=of(Kind.SPLIT),
                rename=dict(of(Kind.RENAME)),
                retype=dict(of(Kind.RETYPE)),
                suppress=[name for (name,) in of(Kind.SUPPRESS)],
            ),
            entities=[known.get(name, KnownEntity(name=name)) for (name,) in of(Kind.ACCEPT)],
        )

    def _write(self, curated: Curated) -> None:
        """Writes the file with the settings file's permissions, since a build reads both."""
        tables = {
            "corrections": _stated(curated.corrections),
            "entities": [*map(_stated, curated.entities)],
        }
        content = msgspec.toml.encode({name: table for name, table in tables.items() if table})
        model = self.path if self.path.exists() else self.project.config
        mode = stat.S_IMODE(model.stat().st_mode) & 0o664 | 0o600 if model else 0o600
        files.replace(self.path, HEADER + content, mode)
        self._curated, self.saved = curated, list(_listed(curated))


def _stated(table: msgspec.Struct) -> dict[str, object]:
    return {name: value for name, value in structs.asdict(table).items() if value}


def _singly(correction: Correction) -> list[Correction]:
    """Splits a suppression of several names into one for each, as the file stores them."""
    if correction.kind is not Kind.SUPPRESS:
        return [correction]
    return [Correction(Kind.SUPPRESS, (name,)) for name in correction.names]


def _listed(curated: Curated) -> Iterator[Correction]:
    given = curated.corrections
    yield from (Correction(Kind.MERGE, (*names,)) for names in given.merge)
    yield from (Correction(Kind.SPLIT, (*names,)) for names in given.keep_apart)
    yield from (Correction(Kind.RENAME, pair) for pair in given.rename.items())
    yield from (Correction(Kind.RETYPE, pair) for pair in given.retype.items())
    yield from _singly(Correction(Kind.SUPPRESS, (*given.suppress,)))
    yield from (Correction(Kind.ACCEPT, (each.name,)) for each in curated.entities)
