"""Each kind of evidence that two names of things are one. Its reason is stored with the match."""

from collections.abc import Callable, Iterator

from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.state import Resolution
from corpusmap_pipeline.resolution.things import renames, shortened, spelling, stated

# The firmest first, as a later match gives way to `keep_apart`.
EVIDENCE: tuple[Callable[[Corpus, Resolution], Iterator[Match]], ...] = (
    stated.well_known_names,
    renames.renames,
    stated.aliases,
    stated.acronyms,
    spelling.legal_forms,
    stated.numbers_and_titles,
    shortened.bare_numbers,
    spelling.plurals,
    spelling.suffixed_names,
    shortened.prefixed_names,
    shortened.abbreviations,
    spelling.misspellings,
    shortened.head_words,
    shortened.common_nouns,
)
