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


def patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Patterns as in .gitignore, to match against folded paths."""
    try:
        return GitIgnoreSpec.from_lines(
            fold(line).replace("\\", "/").removeprefix("./") for line in lines
        )
    except ValueError as error:
        raise CorpusMapError(f"a path pattern in the settings is not valid: {error}") from None


@dataclass(frozen=True)
class Gate:
    """A source's restrictions, for the files under its folder."""

    source: Source
    groups: list[str]

    @cached_property
    def _closed(self) -> list[GitIgnoreSpec]:
        rules = self.source.restrict.items()
        return [patterns([rule]) for rule, readers in rules if not admits(readers, self.groups)]

    @property
    def restricts(self) -> bool:
        return self.source.readers is not None or bool(self.source.restrict)

    def opens(self, *spellings: str) -> bool:
        """Whether the audience may read a file, given its path from the source and the corpus."""
        return admits(self.source.readers, self.groups) and not any(
            rule.match_file(fold(path)) for rule in self._closed for path in spellings
        )
