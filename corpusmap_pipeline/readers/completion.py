"""Fills in what every reader may leave out: a record's language, sections and date."""

import re
from collections import Counter, defaultdict

from corpusmap_pipeline import language
from corpusmap_pipeline.readers.record import Record, SourceFile
from corpusmap_pipeline.readers.text import outline
from corpusmap_pipeline.readers.text.headings import Syntax

_DAY = re.compile(r"(?<!\d)(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)")
_SHORT_MESSAGE = 500  # characters
_SETTLED = 10  # texts that agree


class Completion:
    """Completes the records of one file, in their order."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        # By channel and by readers, so that no map derives from records that it may not hold.
        self._languages: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)

    def complete(self, record: Record) -> None:
        if record.kind == "row":
            return
        setting = self._file.source.language
        record.language = language.code_of(setting) if setting else self._language(record)
        if record.kind != "document":
            return
        if not (record.date or record.key or record.id):
            found = _DAY.search(self._file.name.rpartition("/")[2])
            record.date = found[0] if found else ""
        if not record.sections and "\n" in record.text and record.format != "yaml":
            record.sections = outline.sections(record.text, Syntax.MARKDOWN, record.ignored)

    def _language(self, record: Record) -> str:
        """A text that is too short to tell takes the language of those before it."""
        seen = self._languages[record.channel, record.readers is None, *(record.readers or ())]
        if record.channel and len(record.text) < _SHORT_MESSAGE and len(seen) == 1:
            ((only, count),) = seen.items()
            if count >= _SETTLED:
                return only
        if (
            found := language.detect(record.text)
            or language.detect(record.title)
            or record.language
        ):
            seen[found] += 1
            return found
        return max(seen, key=seen.__getitem__, default="")
