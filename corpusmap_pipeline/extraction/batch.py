"""From a batch of documents to their mentions. This is what a worker runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import msgspec

from corpusmap_pipeline.extraction import blanking, claims, cues, grouping, labels, places, rules
from corpusmap_pipeline.extraction.identifiers import identifiers_in
from corpusmap_pipeline.extraction.spans import Extractor, Failure, Span
from corpusmap_pipeline.names import keys

# A phrase in quotes or the text of a link, which may be another document's title.
_CITED = re.compile(r"[\"“'\[|](?<!\w')([A-Z][\w-]*+(?: [\w&-]++){2,11})[\"”'\]>]")
_ENCODER = msgspec.json.Encoder()
_IGNORED = msgspec.json.Decoder(list[tuple[int, int]])
_METADATA = msgspec.json.Decoder(dict[str, str])


class Document(NamedTuple):
    """The columns of `contents` that extraction reads."""

    doc: int
    file: str
    key: str
    kind: str
    title: str
    channel: str
    metadata: str
    ignored: str
    text: str


class Extracted(NamedTuple):
    rows: bytearray  # JSON lines, which Polars takes in far faster than nested lists
    done: list[int]
    failures: list[str]


def extract(extractor: Extractor, documents: list[Document]) -> Extracted:
    texts = [
        blanking.evidence(each.text, _IGNORED.decode(each.ignored) if each.ignored else ())
        for each in documents
    ]
    proses = [blanking.prose(text) for text in texts]
    result = Extracted(bytearray(), [], [])
    for document, text, prose, names in zip(
        documents, texts, proses, extractor.find(proses), strict=True
    ):
        if isinstance(names, Failure):
            result.failures.append(names.reason)
            names = []
        else:
            result.done.append(document.doc)
        spans = [*_in_labels(document, prose), *_in_text(document, text, prose, names)]
        result.rows.extend(_ENCODER.encode_lines(grouping.mentions(document.doc, text, spans)))
    return result


def _in_labels(document: Document, prose: str) -> Iterator[Span]:
    title, is_message = document.title, document.kind == "message"
    if not is_message:
        yield from labels.own_name(document.key, document.file, title)
    if title:
        found = labels.combine(list(identifiers_in(title)), list(rules.names_in(title)))
        # The whole title goes first, as a mention takes its name from its first span.
        yield from reversed(list(labels.in_title(title, prose, found, whole=not is_message)))
    yield from labels.in_metadata(_METADATA.decode(document.metadata))


def _in_text(document: Document, text: str, prose: str, names: list[Span]) -> list[Span]:
    identifiers = list(identifiers_in(text))
    if prose is not text:  # of what stands in code, only keys and addresses count
        identifiers = [
            span
            for span in identifiers
            if prose[span.start] != " " or keys.form(span.surface) in ("numbered", "url", "address")
        ]
    spans = labels.combine(identifiers, names)
    has_code = "`" in document.text
    for span in spans:
        if not has_code and keys.is_camel_case(span.surface):
            span.cues += ("in prose",)
        if span.label:
            span.cues += (f"label {span.label}",) + ("is person",) * (span.label == "person")
        cues.add_cues(text, span)
    claims.add_claims(text, spans)
    places.read_places(text, spans)
    if document.channel:
        earlier = claims.earlier_channel_names(text, document.channel)
    else:
        earlier = claims.earlier_folder_names(text, document.file)
    return [*spans, *_cited_titles(prose, spans), *earlier]


def _cited_titles(prose: str, spans: list[Span]) -> Iterator[Span]:
    """Within a quoted title, capitals show no name."""
    for cited in _CITED.finditer(prose):
        first, last = (bisect_left(spans, at, key=attrgetter("start")) for at in cited.span(1))
        for span in spans[first:last]:
            span.sure &= bool(span.cues) or keys.form(span.surface) != "words"
        if all(span.surface != cited[1] for span in spans[first:last]):
            yield Span(cited.start(1), cited[1], sure=False)
