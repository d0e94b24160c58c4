"""The table `relations`: what fields, directories, layout and plain sentences state."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import polars as pl

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.extraction.spans import TEXT, TITLE
from corpusmap_pipeline.names.roles import Role
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.relations import fields, layout, lines, sentences, vocabulary
from corpusmap_pipeline.stages.relations.lines import Line, Name
from corpusmap_pipeline.stages.relations.statements import Source, Statement
from corpusmap_pipeline.storage.staging import Staging
from corpusmap_pipeline.storage.tables import (
    CONTENTS,
    DOCUMENTS,
    LINKS,
    OCCURRENCES,
    REGISTRY,
    RELATIONS,
    SECTIONS,
)

Row = tuple[object, ...]  # of the table
Subjects = Mapping[int, list[str]]  # the things that each document is the record of
Reader = Callable[[Line, list[str]], Iterator[Statement]]


def refresh(run: Run) -> Report:
    reads = ["contents", "documents", "sections", "registry", "occurrences", "links"]
    step = run.step("relations", reads, of_code("stages.relations", "extraction", "names"))
    if step.due:
        run.staging.write(RELATIONS, stated(run.staging))
        step.done()
    return {}


def stated(staging: Staging) -> pl.DataFrame:
    """Each relation once for each document that states it, at its first line there."""
    registry, documents = staging.read(REGISTRY), staging.read(DOCUMENTS)
    entities = registry.select("entity_id", "type", "anchor")
    occurrences = staging.read(OCCURRENCES).join(entities, on="entity_id")
    subjects = _subjects(staging.read(LINKS).join(entities, on="entity_id"))
    sections = staging.read(SECTIONS)
    rows: list[Row] = [
        (*each, None, None, "", Source.DIRECTORY) for each in fields.of_directory(registry)
    ]
    for part in staging.parts(CONTENTS):
        texts = part.select("doc", "metadata", "head", "text").collect()
        texts = texts.join(documents.select("doc", "line", "date", "kind"), on="doc")
        own = pl.col("doc").is_in(texts["doc"].implode())
        rows += _in_fields(texts, occurrences.filter(own), subjects)
        rows += _in_lines(
            lines.with_names(texts, occurrences.filter(own), sections.filter(own)), subjects
        )
    # "Author: Mira" in a message is about something that it quotes, not about the message.
    messages = documents.filter(kind="message")["doc"].implode()
    item = pl.when(pl.col("evidence") == Source.HEADING.value).then("line")
    return (
        RELATIONS.of(rows)
        .filter(pl.col("entity_id").is_not_null() | ~pl.col("doc").is_in(messages))
        .with_columns(said=pl.coalesce("target_id", "value"), item=item)
        .sort("doc", "line", "evidence", "relation", "value", "entity_id", "target_id")
        .unique(["doc", "entity_id", "relation", "said", "item"], keep="first", maintain_order=True)
    )


def _subjects(links: pl.DataFrame) -> Subjects:
    own = links.filter(pl.col("type").ne_missing("person"), role=Role.SUBJECT.value)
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
