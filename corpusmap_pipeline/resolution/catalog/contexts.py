"""What the corpus's prose and folders show of each thing's kind."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution.catalog import descriptors
from corpusmap_pipeline.resolution.catalog.descriptors import LETTER, Pattern, any_of
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.entities import Entity

SHORTEST_NAME = 3
_SENTENCE_END = r"([.!?|])[ \n]|\n[ \t]*(?:\n|[-*+#>] )"
_VERSION = r"^[ -](?:v[0-9]|[0-9]+\.[0-9])"
_YEAR = r"^[ -]((?:19|20)[0-9][0-9])(?:$|[^.0-9-]|\.$)"


@dataclass
class Shown:
    """Counts are of different sentences."""

    sentences: int = 0
    nouns: Counter[tuple[Pattern, str]] = field(default_factory=Counter)  # of its descriptors
    neighbours: Counter[str] = field(default_factory=Counter)  # by the kind that they point to
    years: int = 0  # different ones that follow it, as they do a yearly event
    folders: list[str] = field(default_factory=list)  # such as "event", for one in "Events/"
    peers: Counter[str] = field(default_factory=Counter)  # the anchors of those listed with it
    staff: int = 0  # people whose address is at its domain


def shown(corpus: Corpus, entities: Sequence[Entity]) -> defaultdict[str, Shown]:
    """By the entity's anchor."""
    found: defaultdict[str, Shown] = defaultdict(Shown)
    anchors = {key: entity.anchor for entity in entities for key in entity.keys}
    spelt = {name.name.lower(): entity.anchor for entity in entities for name in entity.names}
    spelt = {name.replace(".", ""): anchor for name, anchor in spelt.items()} | spelt
    contexts = _contexts(corpus.usage.texts, spelt)
    for anchor, sentences, years, neighbours in _neighbours(contexts).iter_rows():
        found[anchor] = Shown(sentences, Counter(), +Counter(neighbours), years)
    described = descriptors.find(contexts).group_by("anchor", "pattern", "noun").len()
    for anchor, pattern, noun, count in described.iter_rows():
        found[anchor].nouns[Pattern(pattern), noun] = count
    for anchor, peer, count in _coordinated(contexts, spelt).iter_rows():
        found[anchor].peers[peer] += count
        found[peer].peers[anchor] += count
    for folder, inner in _folders(corpus.documents):
        if (anchor := anchors.get(keys.key(inner))) and (noun := descriptors.noun_of(folder)):
            found[anchor].folders += [noun] * (noun != folder.lower())
    for domain, people in _domains(corpus.counted):
        if anchor := anchors.get(domain):
            found[anchor].staff += people
    return found


def _contexts(texts: pl.Series, anchors: dict[str, str]) -> pl.DataFrame:
    """The text `before` and `after` each name, in each different sentence that has it."""
    names = sorted(
        (name for name in anchors if len(name) >= SHORTEST_NAME), key=lambda n: (-len(n), n)
    )
    text, around = pl.col("text"), pl.col("text").str.splitn(pl.col("surface"), 2).struct
    sentences = (
        texts.str.replace_all(_SENTENCE_END, "$1\x00").str.split("\x00").explode().unique()
    ).to_frame("text")
    return (
        sentences.filter(text.str.len_bytes().is_between(SHORTEST_NAME, 600))
        .select(text.str.replace_all(r"[ \t\n]{2,}|\n", " ").str.strip_chars())
        .with_columns(
            surface=text.str.extract_many(
                names or ["\x00"], ascii_case_insensitive=True, leftmost=True
            )
        )
        .explode("surface")
        .drop_nulls()
        .select("surface", before=around[0], after=around[1])
        .filter(
            ~pl.col("before").str.contains(f"[{LETTER}0-9_.-]$"),
            ~pl.col("after").str.contains(f"^[._/]?[{LETTER}0-9]"),
        )
        .with_columns(
            anchor=pl.col("surface")
            .str.to_lowercase()
            .replace_strict(anchors, default=None, return_dtype=pl.String)
        )
        .drop_nulls()
    )


def _neighbours(contexts: pl.DataFrame) -> pl.DataFrame:
    """For each name, how often the words beside it are those that go with each kind."""
    before, after = pl.col("before"), pl.col("after")
    counts = {"product": after.str.contains(_VERSION)}
    for name, kind in descriptors.words().kinds.items():
        tests = []
        if kind.before:
            is_modifier = after.str.contains(f"^-[{LETTER}]")
            tests += [before.str.contains(f"(?:^| )(?i-u:{any_of(kind.before)}) $") & ~is_modifier]
        if kind.after:
            tests += [after.str.contains(f"^[ -](?i-u:{any_of(kind.after)})(?:$|[^{LETTER}])")]
        if tests:
            counts[name] = pl.any_horizontal(tests)
    return (
        contexts.select("anchor", year=after.str.extract(_YEAR), **counts)
        .group_by("anchor")
        .agg(pl.len(), pl.col("year").drop_nulls().n_unique(), pl.col(list(counts)).sum())
        .select("anchor", "len", "year", neighbours=pl.struct(list(counts)))
    )


def _coordinated(contexts: pl.DataFrame, anchors: dict[str, str]) -> pl.DataFrame:
    """How often each name is followed by each other in a list: "Heron, Larkspur and Osprey"."""
    conjunction = any_of(descriptors.words().conjunctions)
    following = (
        f"^(?:,? {conjunction} |, | vs\\.? )([{LETTER}][{LETTER}0-9]+)(?:$|[,;)]|\\.$| [a-z])"
    )
    peer = pl.col("after").str.extract(following).str.to_lowercase()
    return (
        contexts.select(
            "anchor", peer=peer.replace_strict(anchors, default=None, return_dtype=pl.String)
        )
        .filter(pl.col("peer") != pl.col("anchor"))
        .group_by("anchor", "peer")
        .len()
    )


def _folders(documents: pl.DataFrame) -> list[tuple[str, str]]:
    """Each folder's name, with the name of each folder or file in it: "events", "spring-fair"."""
    steps = (pl.col("file").unique().str.replace(r"\.[A-Za-z0-9]+$", "") + "/").str.split("/")
    pairs = documents.select(folder=steps.explode()).with_columns(inner=pl.col("folder").shift(-1))
    pairs = pairs.filter(pl.col("folder") != "", pl.col("inner") != "").unique()
    kinds = [folder for folder in pairs["folder"].unique() if descriptors.noun_of(folder)]
    return pairs.filter(pl.col("folder").is_in(kinds)).sort("folder", "inner").rows()


def _domains(counted: pl.DataFrame) -> list[tuple[str, int]]:
    """The first label of each commercial domain, and how many addresses it has."""
    domain = (
        pl.col("name")
        .str.to_lowercase()
        .str.extract(r"@([a-z0-9]+)\.(?:com|co\.[a-z]{2}|[a-z]{2})$")
    )
    return counted.select(domain=domain).drop_nulls().group_by("domain").len().rows()
