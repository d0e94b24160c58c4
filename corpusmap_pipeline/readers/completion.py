"""Fills in what every reader may leave out: restrictions, language, title, date and sections."""

from collections import Counter, defaultdict

from corpusmap_pipeline import language
from corpusmap_pipeline.readers import access, dates, restrictions
from corpusmap_pipeline.readers.memo import Memo
from corpusmap_pipeline.readers.record import Record, SourceFile
from corpusmap_pipeline.readers.text import structure
from corpusmap_pipeline.readers.text.dating import Dating
from corpusmap_pipeline.readers.text.headings import syntax_of

_SHORT_MESSAGE = 500  # characters
_SETTLED = 10  # texts that agree


class Completion:
    """Completes the records of one file, in their order."""

    def __init__(self, file: SourceFile, memo: Memo) -> None:
        self._file, self._memo = file, memo
        self._source = file.source
        self._setting = language.code_of(file.source.language) if file.source.language else ""
        # By channel and by readers, so that no map derives from records that it may not hold.
        self._languages: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
        self._languages["", True] = memo.languages

    def complete(self, record: Record) -> None:
        # Where the settings name a readers field, a document without it is for nobody.
        if record.readers is None and self._source.fields.readers:
            record.readers = []
        if record.kind == "row":
            return
        path = record.member or self._file.name
        record.readers = access.intersection(
            record.readers, restrictions.of(record, path, self._source)
        )
        record.language = self._setting or self._language(record)
        if record.date and dates.is_absurd(record.date, is_message=record.kind == "message"):
            record.date = ""
        if record.kind == "document":
            self._describe(record, path)

    def _describe(self, record: Record, path: str) -> None:
        dating = Dating(record.language, self._source.date_order)
        # A member's key is its place in the archive, and then its key within itself, if any.
        if record.id or "#" in record.key or (record.key and not record.member):
            structure.describe_record(record, dating)
            return
        if syntax := syntax_of(record.format, path):
            structure.describe_file(record, syntax, dating, path)
        elif "log" in path.lower().split(".")[-3:]:
            structure.describe_log(record, dating)
        # An old letter may have been saved today, so a file's own property comes last.
        saved = dates.parse(record.metadata.get("saved", "")) or ""
        record.date = (
            record.date or dating.of_path(path) or ("" if dates.is_absurd(saved) else saved)
        )
        name = path.rpartition("/")[2].encode(errors="surrogateescape").decode(errors="replace")
        record.title = record.title or name.rpartition(".")[0] or name

    def _language(self, record: Record) -> str:
        """The record's language. A text too short to tell takes that of those before it."""
        seen = self._languages[record.channel, record.readers is None, *(record.readers or ())]
        if record.channel and len(record.text) < _SHORT_MESSAGE and len(seen) == 1:
            ((only, count),) = seen.items()
            if count >= _SETTLED:
                return only
        found = language.detect(record.text) or language.detect(record.title) or record.language
        if found:
            seen[found] += 1
        else:
            self._memo.forget_entry()
        return found or max(seen, key=seen.__getitem__, default="")
