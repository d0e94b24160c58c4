"""Every table, declared once: its grain, its key and its columns.

Writers, Dagster's column metadata, the key checks and docs/tables.md all derive from here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl
from polars import Boolean, List, String, UInt32, UInt64

Column = tuple[pl.DataType | type[pl.DataType], str]


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    key: tuple[str, ...]
    columns: dict[str, Column]
    # For Dagster's column lineage: the columns, as `table.column`, that each one is made from.
    made_from: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema({name: kind for name, (kind, _) in self.columns.items()})

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.schema)

    def of(self, rows: Sequence[tuple[object, ...]]) -> pl.DataFrame:
        """A frame of rows whose values are in the order of the columns."""
        return pl.DataFrame(list(zip(*rows, strict=True)) or None, self.schema, orient="col")

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        return frame.select(self.schema.names()).cast(self.schema)


def _strings(*fields: str) -> pl.Struct:
    return pl.Struct(dict.fromkeys(fields, String))


DOC: Column = (UInt64, "Digest of the document's place and content; an edit changes it.")
KEY: Column = (String, "The name with case, accents and spacing folded away.")
ENTITY_ID: Column = (String, "The entity's id, kept from run to run.")


def _ledger(name: str, tables: str) -> Table:
    digest = (UInt64, "Digest of all that those rows were worked out from.")
    grain = f"One row per document whose rows of {tables} are cached."
    return Table(name, grain, ("doc",), {"doc": DOC, "digest": digest})


FILES = Table(
    "files",
    "One row per source file whose reading is cached.",
    ("file",),
    {
        "file": (String, "Path within the corpus."),
        "digest": (
            String,
            "Digest of the readers' code, the source's settings and its companions.",
        ),
        "content": (String, "Digest of its bytes."),
        "stamp": (UInt64, "Digest of its size, inode and times; 0 if it must be hashed again."),
        "groups": (String, "Digest of the audience's groups, if some part of it is restricted."),
    },
)
ENTRIES = Table(
    "entries",
    "One row per document of a JSON line or a mail that need not be parsed again.",
    (),
    {
        "entry": (UInt64, "Digest of the line's or mail's bytes, and of its file's setup."),
        "doc": DOC,
        "language": (String, "The document's language."),
        "start": (UInt64, "The first byte of the piece of its file that held it."),
    },
)
CONTENTS = Table(
    "contents",
    "One row per document or directory row, as its reader gave it.",
    ("doc",),
    {
        "doc": DOC,
        "source": (String, "The source that it came from."),
        "file": (String, "Path of its file within the corpus."),
        "given_id": (String, "Its id before repeats are told apart."),
        "key": (String, "Its key within the file."),
        "kind": (String, "`document`, `message` or `row`."),
        "format": (String, "The reader that read it."),
        "title": (String, "Its title, or a row's name; may be empty."),
        "date": (String, "ISO date, or date and time; may be empty."),
        "author": (String, "Its author as written; may be empty."),
        "url": (String, "Its address; may be empty."),
        "channel": (String, "A message's channel; may be empty."),
        "channel_id": (String, "The channel's id; may be empty."),
        "thread": (String, "A message's thread; may be empty."),
        "message_id": (String, "A mail's Message-ID; may be empty."),
        "metadata": (String, "Its other fields, as a JSON object of strings."),
        "in_place": (Boolean, "Whether an agent can read the source file itself."),
        "restricted": (Boolean, "Whether only some groups may read it."),
        "ignored": (String, "JSON list of the spans of text that are no evidence."),
        "lines": (UInt32, "Lines of text."),
        "chars": (UInt32, "Characters of text."),
        "opening": (String, "Its first words of prose."),
        "language": (String, "Its language, as an ISO 639-1 code."),
        "sections": (String, "JSON list of its sections; empty if its text is not divided."),
        "fingerprint": (UInt64, "Digest of its text alone, which its copies share."),
        "ocr": (String, "JSON object of what OCR gave, by a digest of the image; may be empty."),
        "head": (String, "What stands before its text in a copy under `documents/`."),
        "text": (String, "Its text, with secrets masked."),
    },
)
DOCUMENTS = Table(
    "documents",
    "One row per file, or per record in one.",
    ("doc_id",),
    {
        "doc_id": (String, "A record's `_id`, else its path, with `#` and its key."),
        "doc": DOC,
        **{
            name: CONTENTS.columns[name]
            for name in ("source", "file", "key", "kind", "format", "title", "date", "author")
        },
        **{name: CONTENTS.columns[name] for name in ("url", "channel", "channel_id", "opening")},
        **{name: CONTENTS.columns[name] for name in ("language", "fingerprint")},
        "path": (String, "The file to open, from the map. A conversation's messages share one."),
        "line": (UInt32, "The line of `path` on which its text starts."),
        "lines": CONTENTS.columns["lines"],
        "in_place": CONTENTS.columns["in_place"],
        "address": (String, "Where its file lies in an object store; else empty."),
        "unit": (UInt64, "Digest of what an agent opens: the document, or its conversation."),
    },
)
SECTIONS = Table(
    "sections",
    "One row per section: a heading's text, a speaker's turn, a comment, a page or a whole text.",
    ("doc", "char_start"),
    {
        "doc": DOC,
        "char_start": (UInt32, "Its first character in the document's text."),
        "char_end": (UInt32, "The character after its last."),
        "line": (UInt32, "The line of the document's `path` on which it starts."),
        "kind": (String, "`text`, `heading`, `turn`, `comment` or `page`."),
        "heading": (String, "Its headings from the top, joined by ` > `; may be empty."),
        "author": (String, "Its author or speaker as written, else the document's."),
        "date": (String, "Its own date, else the document's."),
        "is_evidence": (Boolean, "False for a template's text that many documents repeat."),
    },
)

SKIPPED = Table(
    "skipped",
    "One row per file or record that was not read.",
    (),
    {
        "path": (String, "Path within the corpus, with `#` and the record if it is one."),
        "reason": (String, "Why it was not read."),
        "source": CONTENTS.columns["source"],
        "file": CONTENTS.columns["file"],
    },
)
PASSED_OVER = Table(
    "passed_over",
    "One row per file and rule by which something in it was left out on purpose.",
    (),
    {
        "file": (String, "Path of the file whose reading is cached; else empty."),
        "reason": (String, "What the rule leaves out."),
        "count": (UInt32, "How many files or records."),
    },
)
CATALOG = Table(
    "catalog",
    "One row per type of entity that extractors are told of.",
    ("name",),
    {
        "name": (String, "The type, and its folder under `entities/`."),
        "definition": (String, "What a thing of this type is."),
        "identity": (String, "What makes two instances the same."),
        "cues": (List(String), "Head words, fields and identifier families that show the type."),
        "examples": (List(String), "Some names of this type."),
    },
    made_from=dict.fromkeys(("name", "definition", "cues", "examples"), ("contents.text",)),
)
TYPES = Table(
    "types",
    "One row per type in use: the catalog's, and those that the whole corpus adds to it.",
    CATALOG.key,
    CATALOG.columns,
)

BASIS = Table(
    "basis",
    "One row per document that the corpus held when its catalog was induced.",
    ("id_digest",),
    {"id_digest": (UInt64, "Digest of the document's id.")},
)
MENTIONS = Table(
    "mentions",
    "One row per thing that a document names, with every span that names it.",
    ("doc", "key"),
    {
        "doc": DOC,
        "key": KEY,
        "name": (String, "Its fullest name in the document."),
        "form": (String, "The shape of the name, such as `words`, `acronym` or `numbered`."),
        "is_confident": (Boolean, "Whether some span is a name wherever it stands."),
        "role": (String, "`subject`, `about`, `author`, `field`, `speaker` or `mention`."),
        "cues": (List(_strings("kind", "word")), "Hints that it is a name, and of what type."),
        "claims": (
            List(_strings("kind", "other", "detail")),
            "What is stated of it and another name.",
        ),
        "context": (UInt64, "Digest of the words around its spans; boilerplate repeats it."),
        "start": (UInt32, "The place in the text that is best to quote, or null."),
        "defines": (Boolean, "Whether the text there says what the thing is."),
        "fields": (List(String), "For each span: `text`, `title` or a metadata field."),
        "starts": (List(UInt32), "For each span: its first character."),
        "surfaces": (List(String), "For each span: its exact text."),
    },
    made_from={
        "doc": ("documents.doc",),
        **dict.fromkeys(
            ("key", "name", "form", "is_confident", "role", "fields", "starts", "surfaces"),
            ("contents.text", "contents.metadata", "documents.title", "documents.author"),
        ),
        **dict.fromkeys(("claims", "context", "start", "defines"), ("contents.text",)),
        "cues": ("contents.text", "contents.metadata", "catalog.name"),
    },
)
EXTRACTED = Table(
    "extracted",
    "One row per document whose mentions are complete, and so cached.",
    ("doc",),
    {
        "doc": DOC,
        "title": (String, "The title that it had then."),
        "digest": (UInt64, "Digest of its mentions; null if it has none."),
    },
)
REGISTRY = Table(
    "registry",
    "One row per entity.",
    ("entity_id",),
    {
        "entity_id": ENTITY_ID,
        "name": (String, "Its main name."),
        "type": (String, "Its type in the catalog, or null."),
        "anchor": (String, "Its main name's key. Sort by this: a rebuild gives other ids."),
        "qualifier": (String, "What tells it from its namesakes, such as an id; may be empty."),
        "attributes": (String, "Its directory row, as a JSON object of strings."),
        "listed_in": (String, "The directory file that holds that row, or null."),
        "parents": (List(String), "Ids of the organisations that inherit its links."),
    },
    made_from={
        **dict.fromkeys(("entity_id", "anchor", "parents"), ("mentions.key", "mentions.claims")),
        "name": ("mentions.name",),
        "type": ("catalog.name", "catalog.cues", "mentions.cues"),
        **dict.fromkeys(("qualifier", "attributes"), ("contents.metadata",)),
        "listed_in": ("documents.file",),
    },
)
NAMES = Table(
    "names",
    "One row per name and entity that it may stand for; namesakes give a name several rows.",
    ("key", "entity_id"),
    {
        "key": KEY,
        "name": (String, "Its commonest spelling."),
        "form": MENTIONS.columns["form"],
        "distinctive": (Boolean, "Whether it is this name in any letter case and position."),
        "docs": (UInt32, "About how many documents have it."),
        "score": (pl.Float32, "The chance that it names one particular thing, if it was weighed."),
        "entity_id": (String, "The entity, or null if the name is none."),
        "decision": (String, "`ADD`, `LINK` or `UNRESOLVED`."),
        "reason": (String, "The kind of evidence that decided it."),
        "via": (String, "The key that the evidence ties it to, or null."),
        "evidence": (UInt64, "The document that gave the evidence, or null."),
        "spellings": (List(String), "Its usual spellings, if it is an entity's."),
    },
)
CHOICES = Table(
    "choices",
    "One row per mention that its document decides, where the name alone does not.",
    ("doc", "key"),
    {
        "doc": DOC,
        "key": KEY,
        "entity_id": NAMES.columns["entity_id"],
        "reason": NAMES.columns["reason"],
    },
)
OCCURRENCES = Table(
    "occurrences",
    "One row per span that names an entity.",
    ("doc", "field", "start", "entity_id"),
    {
        "doc": DOC,
        "field": (String, "`text`, `title` or a metadata field."),
        "start": (UInt32, "Its first character."),
        "surface": (String, "Its exact text."),
        "entity_id": ENTITY_ID,
    },
)
SPELLINGS = Table(
    "spellings",
    "One row per spelling of an entity that is looked for in every text.",
    (),
    {
        "pattern": (String, "Its words in lower case, with a space for each mark."),
        "exact": (String, "The only form that counts, or null if any letter case does."),
        "stands_alone": (Boolean, "False if it counts only at the start of a longer name."),
        "entity_id": ENTITY_ID,
        "type": REGISTRY.columns["type"],
    },
)
FOUND = Table(
    "found",
    "One row per span that has a spelling of an entity, and that no mention gives.",
    OCCURRENCES.key,
    {
        **OCCURRENCES.columns,
        "context": (UInt64, "Digest of the words around it; null if repeating them shows nothing."),
    },
)
SEARCHED = _ledger("searched", "`found`")
LINKED = _ledger("linked", "`occurrences`, `authors` and `links`")
RELATED = _ledger("related", "`relations`")
EXCERPTED = _ledger("excerpted", "`excerpts`")
AUTHORS = Table(
    "authors",
    "One row per entity that wrote or spoke a section.",
    ("doc", "char_start", "entity_id"),
    {"doc": DOC, "char_start": SECTIONS.columns["char_start"], "entity_id": ENTITY_ID},
)

LINKS = Table(
    "links",
    "One row per entity in a document.",
    ("entity_id", "doc"),
    {
        "entity_id": ENTITY_ID,
        "doc": DOC,
        "role": (
            String,
            "`subject` or `about` if the document is about it; else `author`, `field`, `speaker` "
            "or `mention`; or inherited from a `member` or a `container`.",
        ),
        "count": (UInt32, "Spans that name it; 0 if inherited."),
        "start": MENTIONS.columns["start"],
        "defines": MENTIONS.columns["defines"],
    },
    made_from={
        "entity_id": ("registry.entity_id", "registry.parents", "mentions.key"),
        **{name: (f"mentions.{name}",) for name in ("doc", "role", "start", "defines")},
        "count": ("mentions.starts", "contents.text"),
    },
)
CITATIONS = Table(
    "citations",
    "One row per document that another refers to by its id, address or title.",
    ("doc", "target"),
    {"doc": DOC, "target": (UInt64, "The `doc` of the document referred to.")},
)
RELATIONS = Table(
    "relations",
    "One row per relation that a document or a directory states.",
    ("entity_id", "relation", "target_id", "value", "doc", "line"),
    {
        "entity_id": (String, "The entity that it is stated of; null for the document itself."),
        "relation": (String, "Such as `owner`, `works for` or `replaces`; else the field's name."),
        "target_id": (String, "The other entity; null for a plain value, such as a status."),
        "value": (String, "The name or value that states it, as written."),
        "doc": (UInt64, "The document that states it; null for a directory."),
        "line": (UInt32, "The line of the document's `path` on which `value` stands."),
        "date": (String, "The day of its section or document; may be empty."),
        "evidence": (
            String,
            "`field`, `directory`, `label`, `heading`, `table`, `list`, `signature` or `sentence`.",
        ),
    },
    made_from={
        **dict.fromkeys(("entity_id", "target_id"), ("links.entity_id",)),
        **dict.fromkeys(("relation", "value"), ("contents.text", "contents.metadata")),
        **{name: (f"documents.{name}",) for name in ("doc", "line", "date")},
    },
)
PAGES = Table(
    "pages",
    "One row per entity in two or more documents; a conversation counts once.",
    ("entity_id",),
    {
        "entity_id": ENTITY_ID,
        "page": (String, "Path of its Entity Page, from the map."),
        "units": (UInt32, "Documents and conversations that it links to."),
    },
    made_from={
        "entity_id": ("links.entity_id",),
        "page": ("registry.type", "registry.name", "registry.qualifier"),
        "units": ("links.doc", "documents.unit"),
    },
)
EXCERPTS = Table(
    "excerpts",
    "One row per sentence, phrase or heading that a page may show.",
    (),
    {
        "doc": DOC,
        "kind": (String, "Such as `definition`, `fact` or `descriptor`."),
        "entity_id": (String, "The entity that it tells of."),
        "text": (String, "Its text, as a reader sees it."),
        "detail": (String, "A descriptor's head noun, or the title that a heading gives."),
        "score": (pl.Float32, "How well it would serve the page; for a heading, its length."),
        "line": (UInt32, "Lines before it in the document's text."),
        "page": (String, "Such as `page 3`, in a document that has pages."),
        "day": (String, "The day of its section; may be empty."),
        "topic": (String, "The heading that it stands under."),
        "speaker_id": (String, "The entity that said it, in a turn, a comment or a message."),
    },
)
SEARCH_INDEX = Table(
    "search_index",
    "One row per segment of the search index, which holds some documents' text and terms.",
    ("segment",),
    {
        "segment": (String, "Its file."),
        "documents": (UInt32, "Documents in it."),
        "passages": (UInt32, "Passages that they are cut into, titles and metadata included."),
        "terms": (UInt32, "Different terms in them."),
    },
    made_from={
        "documents": ("documents.doc",),
        **dict.fromkeys(("passages", "terms"), ("contents.text", "contents.metadata")),
    },
)
WRITTEN = Table(
    "written",
    "One row per file that a build has written into the map.",
    ("path",),
    {
        "path": (String, "Path from the map."),
        "digest": (UInt64, "Digest of all that went into it; null while it is being written."),
    },
)
