"""The table `relations`: what fields, directories, layout and plain sentences state."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import polars as pl

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.extraction.spans import TEXT, TITLE
from corpusmap_pipeline.names.roles import Role
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.relations import fields, layout, lines, sentences, vocabulary
from corpusmap_pipeline.stages.relations.lines import Line, Name
from corpusmap_pipeline.stages.relations.statements import Source, Statement
from corpusmap_pipeline.storage import caching
from corpusmap_pipeline.storage.caching import Work, with_digest
from corpusmap_pipeline.storage.keyed import Keyed
from corpusmap_pipeline.storage.parts import Lookup, Parts, among
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    CONTENTS,
    LINKED,
    LINKS,
    OCCURRENCES,
    REGISTRY,
    RELATED,
    RELATIONS,
    SECTIONS,
)

Row = tuple[object, ...]  # of the table
Subjects = Mapping[int, list[str]]  # the things that each document is the record of
Reader = Callable[[Line, list[str]], Iterator[Statement]]


def refresh(run: Run) -> Report:
    staging, code = run.staging, of_code("stages.relations", "extraction", "names")
    reads = ["contents", "documents", "sections", "registry", "occurrences", "links", "linked"]
    step = run.step("relations", reads, code)
    if not step.due:
        return {}
    cache = run.cache(RELATED, [RELATIONS], code)
    inputs = caching.documents(staging, "line", "date", "kind")
    inputs = with_digest(inputs, "linked", staging.scan(LINKED))
    sections = staging.scan(SECTIONS).filter(~pl.col("is_evidence")).select("doc", "char_start")
    cache.update(with_digest(inputs, "boilerplate", sections), partial(_reader, staging))
    # These rows belong to no document, so the cache has dropped the earlier ones.
    listed = fields.of_directory(staging.read(REGISTRY))
    parts = Parts(staging, RELATIONS)
    parts.add(_once_each([(*each, None, None, "", Source.DIRECTORY) for each in listed]))
    parts.flush()
    cache.seal()
    step.done()
    return {}


def _reader(staging: Staging) -> Work:
    described = staging.scan(REGISTRY).select("entity_id", "type", "anchor")
    entities = Keyed(described.collect(), "entity_id")
    contents, sections, occurrences, links = (
        Lookup(staging, table) for table in (CONTENTS, SECTIONS, OCCURRENCES, LINKS)
    )

    def work(batch: pl.DataFrame) -> list[pl.DataFrame]:
        docs = batch["doc"]
        texts = contents.rows(docs, "metadata", "head", "text")
        texts = texts.join(batch.select("doc", "line", "date", "kind"), on="doc")
        names = entities.added_to(occurrences.rows(docs))
        own = links.rows(docs, "entity_id", "role").filter(role=Role.SUBJECT.value)
        subjects = _subjects(entities.added_to(own))
        named = lines.with_names(texts, names, sections.rows(docs))
        rows = _once_each([*_in_fields(texts, names, subjects), *_in_lines(named, subjects)])
        # "Author: Mira" in a message is about something that it quotes, not about the message.
        is_message = among(batch.filter(kind="message")["doc"])
        return [rows.filter(pl.col("entity_id").is_not_null() | ~is_message)]

    return work


def _once_each(rows: list[Row]) -> pl.DataFrame:
    """Each relation once for each document that states it, at its first line there."""
    item = pl.when(pl.col("evidence") == Source.HEADING.value).then("line")
    return (
        RELATIONS.of(rows)
        .with_columns(said=pl.coalesce("target_id", "value"), item=item)
        .sort("doc", "line", "evidence", "relation", "value", "entity_id", "target_id")
        .unique(["doc", "entity_id", "relation", "said", "item"], keep="first", maintain_order=True)
    )


def _subjects(links: pl.DataFrame) -> Subjects:
    own = links.filter(pl.col("type").ne_missing("person"))
    return dict(own.sort("anchor").group_by("doc").agg("entity_id").iter_rows())


def _in_fields(texts: pl.DataFrame, occurrences: pl.DataFrame, subjects: Subjects) -> Iterator[Row]:
    """A message's fields only say who wrote to whom, which `links` has."""
    records = texts.filter(pl.col("kind") != "message", pl.col("metadata") != "{}")
    spans = (
        occurrences.filter(~pl.col("field").is_in([TEXT, TITLE]))
        .join(records, on="doc", how="semi")
        .with_columns(end=pl.col("start") + pl.col("surface").str.len_chars())
        .sort("start", "end", "anchor", descending=[False, True, False])
    )
    names: defaultdict[int, dict[str, list[Name]]] = defaultdict(dict)
    for doc, field, *name in spans.select("doc", "field", *Name._fields).iter_rows():
        names[doc].setdefault(field, []).append(Name._make(name))
    for doc, metadata, date, first, top in records.select(
        "doc",
        "metadata",
        pl.col("date").str.head(10),
        pl.col("line") - pl.col("head").str.count_matches("\n"),
        pl.col("head") + pl.col("text").str.head(fields.TOP),
    ).iter_rows():
        for line, each in fields.of_record(metadata, top, names[doc], subjects.get(doc, [])):
            yield (*each, doc, first + line, date, Source.FIELD)


def _in_lines(named: pl.DataFrame, subjects: Subjects) -> Iterator[Row]:
    named = named.with_columns(pl.col("date").str.head(10))
    for evidence, read, may_state in _readers():
        below = evidence is Source.SIGNATURE
        for line in lines.rows(named.filter(may_state)):
            for each in read(line, subjects.get(line.doc, [])):
                yield (*each, line.doc, line.line + below, line.date, evidence)


def _readers() -> list[tuple[Source, Reader, pl.Expr]]:
    """Each kind of evidence, with a quick test that spares it most lines."""
    text, person = pl.col("text"), pl.col("has_person")
    job = rf"(?i)(?-u:\b){vocabulary.either(vocabulary.jobs())}(?-u:\b)"
    phrase = rf"(?i){vocabulary.either(vocabulary.phrases())} "
    label = text.str.head(50).str.extract(layout.LABEL)
    is_part = label.map_batches(_are_parts, pl.Boolean)
    return [
        (Source.LABEL, layout.labelled, is_part),
        (Source.HEADING, layout.presented, person & text.str.starts_with("#")),
        (Source.TABLE, layout.tabled, pl.col("header") != ""),
        (Source.LIST, layout.listed, person & text.str.contains(r"^\s*[-*+•\d].{0,250}$")),
        (
            Source.SIGNATURE,
            layout.signed,
            person & pl.col("below").str.head(80).str.contains(job),
        ),
        (Source.SENTENCE, sentences.phrased, text.str.contains(phrase)),
        (Source.SENTENCE, sentences.titled, person & text.str.contains(job)),
    ]


def _are_parts(labels: pl.Series) -> pl.Series:
    distinct = labels.drop_nulls().unique()
    return labels.is_in(
        [n for n in distinct if vocabulary.is_part(vocabulary.of_field(n).relation)]
    )
