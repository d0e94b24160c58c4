"""The `links` stage: the tables `occurrences`, `authors`, `links`, `citations` and `pages`.

It has two passes, each cached by document. The first looks for the accepted names in the texts.
The second drops what was found in boilerplate, which takes the whole corpus to tell, and joins the
rest with the mentions.
"""

from functools import cached_property, partial

import polars as pl

from corpusmap_pipeline.batching import streamed
from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.resolution.decisions import meanings
from corpusmap_pipeline.runs.run import Report, Run
from corpusmap_pipeline.stages.links import (
    citations,
    containers,
    finding,
    occurrences,
    pages,
    roles,
    spellings,
)
from corpusmap_pipeline.storage import caching
from corpusmap_pipeline.storage.caching import Work, with_digest
from corpusmap_pipeline.storage.keyed import Keyed
from corpusmap_pipeline.storage.parts import Lookup
from corpusmap_pipeline.storage.staging import Tables
from corpusmap_pipeline.storage.tables import (
    AUTHORS,
    CHOICES,
    CITATIONS,
    CONTENTS,
    DOCUMENTS,
    EXTRACTED,
    FOUND,
    LINKED,
    LINKS,
    MENTIONS,
    NAMES,
    OCCURRENCES,
    PAGES,
    REGISTRY,
    SEARCHED,
    SECTIONS,
    SPELLINGS,
)

READS = ["contents", "documents", "sections", "mentions", "registry", "names", "choices"]


def refresh(run: Run) -> Report:
    code = of_code("stages.links", "extraction", "names")
    step = run.step("links", READS, code, run.project.settings.entities)
    if not step.due:
        return {"documents linked": 0}
    staging, linker = run.staging, _Linker(run, code)
    linker.find()
    count = linker.link()
    documents = staging.scan(DOCUMENTS)
    staging.write(CITATIONS, citations.cited(staging.scan(MENTIONS), documents))
    staging.write(PAGES, pages.recurring(staging.parts(LINKS), documents, linker.registry))
    step.done()
    return {"documents linked": count}


class _Linker:
    """What both passes share."""

    def __init__(self, run: Run, code: str) -> None:
        self.run, self.staging = run, run.staging
        self.version = code, run.staging.notes.extractors
        self.registry = run.staging.scan(REGISTRY).drop("attributes", "listed_in").collect()
        self.names = run.staging.scan(NAMES)
        self.meanings = meanings(self.names.select("key", "entity_id", "decision").collect())
        self.inputs = self._inputs()

    def _inputs(self) -> pl.DataFrame:
        """For each document, its mentions and what they mean."""
        staging = self.staging
        inputs = caching.documents(staging, "title")
        inputs = with_digest(inputs, "extracted", staging.scan(EXTRACTED))
        meant = self._described(self.meanings.lazy())
        keys = staging.scan(MENTIONS).select("doc", "key")
        inputs = with_digest(inputs, "named", keys.join(meant, on="key"))
        return with_digest(inputs, "chosen", self._described(staging.scan(CHOICES).drop("reason")))

    def _described(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """With a digest in place of `entity_id`, of all that links and relations take from it."""
        entity = pl.struct("entity_id", "type", "anchor", "parents").hash()
        entities = self.registry.select("entity_id", entity=entity)
        return rows.join(entities.lazy(), on="entity_id", how="left").drop("entity_id")

    @cached_property
    def resolved(self) -> occurrences.Resolved:
        return occurrences.Resolved(self.staging, self.meanings)

    @cached_property
    def contents(self) -> Lookup:
        return Lookup(self.staging, CONTENTS)

    def find(self) -> None:
        staging = self.staging
        cache = self.run.cache(SEARCHED, [FOUND], self.version, beside=[SPELLINGS])
        wanted = spellings.of_names(
            self.names, self.registry.lazy(), self.run.project.settings.entities
        )
        cache.update(self.inputs, partial(self._finder, wanted), partial(self._respelt, wanted))
        staging.write(SPELLINGS, wanted)
        cache.seal()

    def _respelt(self, wanted: pl.DataFrame, holder: Tables, inputs: pl.DataFrame) -> pl.Series:
        """The documents that have a spelling which has come or gone since the holder did them."""
        earlier, alike = holder.read(SPELLINGS), wanted.columns
        gone, new = (
            one.join(other, on=alike, how="anti", nulls_equal=True)["pattern"]
            for one, other in ((earlier, wanted), (wanted, earlier))
        )
        due = [inputs["doc"].clear()]
        if gone.len():
            matcher = spellings.Matcher(gone)
            spans = (part.select("doc", "surface").collect() for part in holder.parts(FOUND))
            due += (matcher.docs_in(each, "surface") for each in spans)
        if new.len():
            matcher, contents = spellings.Matcher(new), self.contents
            due.append(matcher.docs_in(inputs, "title"))
            due += streamed(
                lambda batch: matcher.docs_in(contents.rows(batch["doc"], "text"), "text"),
                caching.batches(inputs),
            )
        return pl.concat(due)

    def _finder(self, wanted: pl.DataFrame) -> Work:
        matcher = spellings.Matcher(wanted["pattern"])
        contents, resolved = self.contents, self.resolved
        types = Keyed(self.registry.select("entity_id", "type"), "entity_id")
        by_pattern = Keyed(wanted, "pattern")

        def work(batch: pl.DataFrame) -> list[pl.DataFrame]:
            docs = batch["doc"]
            texts = contents.rows(docs, "text", "ignored").join(batch, on="doc")
            mentions = types.added_to(resolved.rows(docs, "is_confident", "cues"))
            mentions = mentions.with_columns(is_personal=occurrences.is_personal()).drop("cues")
            return [finding.found(texts, occurrences.spans(mentions), matcher, by_pattern)]

        return work

    def link(self) -> int:
        staging = self.staging
        documents, found = staging.scan(DOCUMENTS), staging.scan(FOUND)
        repeated = finding.boilerplate(found, documents)
        is_evidence = ~pl.col("context").is_in(repeated.implode()).fill_null(False)
        distinctive = self.names.filter("distinctive").select("key", "entity_id", "decision")
        inherited = containers.inherited(documents, meanings(distinctive.collect()))
        inputs = with_digest(self.inputs, "found", self._described(found.filter(is_evidence)))
        inputs = with_digest(inputs, "inherited", self._described(inherited.lazy()))
        cache = self.run.cache(LINKED, [OCCURRENCES, AUTHORS, LINKS], self.version)
        count = cache.update(inputs, partial(self._joiner, is_evidence, inherited))
        cache.seal()
        return count

    def _joiner(self, is_evidence: pl.Expr, inherited: pl.DataFrame) -> Work:
        searched, sections = Lookup(self.staging, FOUND), Lookup(self.staging, SECTIONS)
        resolved, by_doc = self.resolved, Keyed(inherited, "doc")
        parents = self.registry.select("entity_id", parent="parents").explode("parent").drop_nulls()

        def work(batch: pl.DataFrame) -> list[pl.DataFrame]:
            docs = batch["doc"]
            mentions = resolved.rows(docs, "role", "start", "defines").drop_nulls("entity_id")
            found = searched.rows(docs).filter(is_evidence)
            every = occurrences.joined(mentions, found)
            return [
                every,
                occurrences.authors(sections.rows(docs, "char_start", "author"), every),
                roles.links(mentions, found, by_doc.having(docs), parents),
            ]

        return work
