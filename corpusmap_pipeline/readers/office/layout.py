"""Joins pages, slides and comments into a text and its sections."""

from corpusmap_pipeline.readers import dates
from corpusmap_pipeline.readers.record import Record, Section, SectionKind


class Layout:
    def __init__(self, opening: str = "") -> None:
        self._parts = [opening] if opening else []
        self._length = len(opening)
        self._sections: list[Section] = []

    def __bool__(self) -> bool:
        return bool(self._parts)

    def add_page(self, label: str, text: str, title: str = "") -> None:
        heading = f"{label}: {title}" if title else label
        self._add(f"[{label}]\n{text}", SectionKind.PAGE, (heading,))

    def add_comment(
        self, text: str, author: str, date: str, heading: tuple[str, ...] | None = None
    ) -> None:
        """Without a heading, the comment belongs to the page before it."""
        if text := text.strip():
            author = " ".join(author.split())
            label = f"[comment] {author}:" if author else "[comment]"
            self._add(f"{label} {text}", SectionKind.COMMENT, heading, author, dates.parse(date))

    def record(self, title: str, format: str) -> Record:
        text = "\n\n".join(self._parts)
        return Record(text=text, title=title, format=format, sections=self._sections)

    def _add(
        self,
        text: str,
        kind: SectionKind,
        heading: tuple[str, ...] | None,
        author: str = "",
        date: str | None = None,
    ) -> None:
        start = self._length + 2 if self._parts else 0
        self._sections.append(Section(start, kind, heading, author, date or ""))
        self._parts.append(text)
        self._length = start + len(text)
