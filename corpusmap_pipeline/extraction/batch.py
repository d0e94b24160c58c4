"""From a batch of documents to their mentions. This is what a worker runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.extraction import (
    blanking,
    claims,
    cues,
    grouping,
    labels,
    participants,
    renaming,
)
from corpusmap_pipeline.extraction.identifiers import combine, identifiers_in
from corpusmap_pipeline.extraction.spans import (
    PERSONAL_NAME,
    Cue,
    CueKind,
    Extractor,
    Failure,
    Span,
)
from corpusmap_pipeline.language import stop_words
from corpusmap_pipeline.names import dictionary, keys, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.readers.sections import PlacedSection
from corpusmap_pipeline.storage import columns

# A phrase in quotes or the text of a link, which may be another document's title.
_CITED = re.compile(r"[\"“'\[|](?<!\w')([A-Z][\w-]*+(?: [\w&-]++){2,11})[\"”'\]>]")
_METADATA = msgspec.json.Decoder(dict[str, str])
_SECTIONS = msgspec.json.Decoder(list[PlacedSection])
_COUNT_IN_CODE = (Form.NUMBERED, Form.URL, Form.ADDRESS)


class Document(NamedTuple):
    """The columns of `contents` that extraction reads."""

    doc: int
    text: str
    file: str = ""
    key: str = ""
    kind: str = "document"
    title: str = ""
    author: str = ""
    channel: str = ""
    language: str = ""
    metadata: str = "{}"
    ignored: str = ""
    sections: str = ""


class Extracted(NamedTuple):
    mentions: bytes  # from `columns.pack`, which leaves a worker far faster than a pickle
    done: list[int]
    failures: list[str]


def extract(extractor: Extractor, documents: list[Document]) -> Extracted:
    texts = [blanking.evidence(each.text, each.ignored) for each in documents]
    proses = [blanking.prose(text) for text in texts]
    mentions, done, failures = [], [], []
    for document, text, prose, names in zip(
        documents, texts, proses, extractor.find(proses), strict=True
    ):
        if isinstance(names, Failure):
            failures.append(names.reason)
            names = []
        else:
            done.append(document.doc)
        spans = [*_in_labels(document, prose), *_in_text(document, text, prose, names)]
        mentions += grouping.mentions(document.doc, text, spans)
    return Extracted(columns.pack(mentions), done, failures)


def _in_labels(document: Document, prose: str) -> list[Span]:
    title, metadata = document.title, _METADATA.decode(document.metadata)
    spans: list[Span] = []
    if document.kind != "message":
        spans += labels.own_name(document.key, document.file, title)
        spans += labels.subject(title, prose, labels.aliases(metadata))
    if title:
        spans += _in_language(labels.in_title(title), document.language)
    spans += labels.in_metadata(metadata, document.author, document.language)
    return [*spans, *labels.of_its_series(metadata, spans)]


def _in_text(document: Document, text: str, prose: str, names: list[Span]) -> list[Span]:
    identifiers = list(identifiers_in(text))
    if prose is not text:
        identifiers = [
            span
            for span in identifiers
            if prose[span.start] != " " or keys.form(span.surface) in _COUNT_IN_CODE
        ]
    for span in names:
        if span.label:
            span.cues += (Cue(CueKind.LABEL, span.label),)
            span.cues += (PERSONAL_NAME,) if span.label == "person" else ()
    names = _in_language(names, document.language)
    spans = combine([*_participants(document, prose), *names], identifiers)
    for span in spans:
        cues.add_cues(text, span)
    cited = list(_cited_titles(prose, spans))
    cues.join_towns_to_regions(text, spans)
    claims.add_claims(text, spans)
    if document.channel:
        earlier = renaming.earlier_channel_names(text, document.channel)
    else:
        earlier = renaming.earlier_folder_names(text, document.file)
    return [*spans, *cited, *earlier]


def _participants(document: Document, prose: str) -> Iterator[Span]:
    if document.kind != "message":
        sections = _SECTIONS.decode(document.sections) if document.sections else []
        yield from participants.speakers(prose, sections)
        yield from participants.attendees(prose, sections)
    elif not document.channel:
        ignored = blanking.spans(document.ignored)
        yield from participants.signature(document.text, document.author, ignored)


def _in_language(spans: list[Span], language: str) -> list[Span]:
    """Without the function words of a language other than English, and its ordinary capitals."""
    if language in ("", dictionary.ENGLISH):
        return spans
    kept = []
    for span in spans:
        first, _, rest = span.surface.partition(" ")
        if first.lower() in stop_words(language) and not span.is_person:
            if not rest[:1].isupper():
                continue
            span.start, span.surface, span.is_confident = span.start + len(first) + 1, rest, True
        if language in dictionary.CAPITALISE_NOUNS and not span.is_person:
            words = re.split("[ -]", span.surface.lower())
            is_noun = (
                dictionary.is_noun(w, language) and not people.is_given_name(w) for w in words
            )
            span.is_confident &= not all(is_noun)
        kept.append(span)
    return kept


def _cited_titles(prose: str, spans: list[Span]) -> Iterator[Span]:
    """Within a quoted title, capitals show no name."""
    for cited in _CITED.finditer(prose):
        first, last = (bisect_left(spans, at, key=attrgetter("start")) for at in cited.span(1))
        for span in spans[first:last]:
            span.is_confident &= bool(span.cues) or keys.form(span.surface) is not Form.WORDS
        if all(span.surface != cited[1] for span in spans[first:last]):
            yield Span(cited.start(1), cited[1], is_confident=False)
