"""Joins pages, slides and comments into a text and its sections."""

from collections.abc import Iterable

from corpusmap_pipeline.readers import dates, restrictions
from corpusmap_pipeline.readers.record import Record, Section, SectionKind, Skip
from corpusmap_pipeline.settings import Source


class Layout:
    def __init__(self, opening: str = "") -> None:
        self._parts = [opening] if opening else []
        self._length = len(opening)
        self._sections: list[Section] = []
        # Page headers, notes and the like. A restriction in one counts wherever it stands.
        self.margins: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._parts)

    def add_margin(self, kind: str, lines: Iterable[str]) -> None:
        """Adds each distinct line of the page headers or footers once."""
        if distinct := [*dict.fromkeys(filter(None, lines))]:
            self.margins.append("\n".join(distinct))
        for line in distinct:
            self._append(f"[page {kind}] {line}")

    def hide(self, texts: list[str]) -> list[Skip]:
        """Notes text that is left out as hidden. A restriction in it holds all the same."""
        self.margins += texts
        return [Skip("documents' hidden text", "hidden text", by_rule=True)] if texts else []

    def add_page(self, label: str, text: str, title: str = "") -> None:
        heading = f"{label}: {title}" if title else label
        self._add(f"[{label}]\n{text}", SectionKind.PAGE, (heading,))

    def add_comment(
        self, text: str, author: str, date: str, heading: tuple[str, ...] | None = None
    ) -> None:
        """Without a heading, the comment belongs to the page before it."""
        if text := text.strip():
            self.margins.append(text)
            author = " ".join(author.split())
            label = f"[comment] {author}:" if author else "[comment]"
            self._add(f"{label} {text}", SectionKind.COMMENT, heading, author, dates.parse(date))

    def record(self, title: str, format: str, source: Source) -> Record:
        return Record(
            text="\n\n".join(self._parts),
            title=title,
            format=format,
            sections=self._sections,
            readers=restrictions.anywhere(self.margins, source),
        )

    def _add(
        self,
        text: str,
        kind: SectionKind,
        heading: tuple[str, ...] | None,
        author: str = "",
        date: str | None = None,
    ) -> None:
        self._sections.append(Section(self._append(text), kind, heading, author, date or ""))

    def _append(self, text: str) -> int:
        start = self._length + 2 if self._parts else 0
        self._parts.append(text)
        self._length = start + len(text)
        return start
