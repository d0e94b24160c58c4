"""Who may read what. Every restriction that applies to a document must admit the audience."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pathspec import GitIgnoreSpec

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.settings import Source


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().strip()


def admits(readers: Iterable[str] | None, groups: Iterable[str]) -> bool:
    return readers is None or not {*map(fold, readers)}.isdisjoint(map(fold, groups))


def restricts(source: Source) -> bool:
    return source.readers is not None or bool(source.restrict or source.fields.readers)


def patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Compiles patterns as in .gitignore, for folded paths. A leading "#" is no comment."""
    plain = (fold(line).replace("\\", "/").removeprefix("./") for line in lines)
    try:
        return GitIgnoreSpec.from_lines(f"\\{line}" if line[:1] == "#" else line for line in plain)
    except ValueError as error:
        raise CorpusMapError(f"a path pattern in the settings is not valid: {error}") from None


def closed_patterns(source: Source, groups: list[str]) -> dict[str, GitIgnoreSpec]:
    rules = source.restrict.items()
    return {rule: patterns([rule]) for rule, readers in rules if not admits(readers, groups)}


def matches(pattern: GitIgnoreSpec, paths: Iterable[str], member: str = "") -> bool:
    """Whether the pattern matches a path. An archive or mail counts as its members' folder."""
    if member:
        paths = (member, *(f"{path}/{member}" for path in paths))
    spellings = {each for path in map(fold, paths) for each in (path, path.removesuffix(".gz"))}
    return any(map(pattern.match_file, spellings))


@dataclass(frozen=True)
class Gate:
    """Decides which of one source's files an audience's map may hold, by their corpus names."""

    source: Source
    groups: list[str]
    start: str  # how the source's names begin
    # Each source with restrictions that holds this one or is it, and the path from there to here.
    parent_sources: list[tuple[Source, str]]
    salt: str = ""  # the source's name, where another source's files may have the same names

    @cached_property
    def _is_open(self) -> bool:
        return all(admits(source.readers, self.groups) for source, _ in self.parent_sources)

    @cached_property
    def _closed(self) -> list[tuple[GitIgnoreSpec, str]]:
        return [
            (pattern, subpath)
            for source, subpath in self.parent_sources
            for pattern in closed_patterns(source, self.groups).values()
        ]

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        return patterns(self.source.exclude)

    def opens(self, name: str, member: str = "") -> bool:
        if not (self._is_open and self._closed):
            return self._is_open
        inner = name.removeprefix(self.start)
        return not any(
            matches(rule, (subpath + inner, name), member) for rule, subpath in self._closed
        )

    def excludes(self, name: str, member: str = "") -> bool:
        if not self.source.exclude:
            return False
        return matches(self._excluded, [name.removeprefix(self.start)], member)
