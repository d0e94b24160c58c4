"""Each kind of evidence that two names are one thing. Its reason is stored with the decision."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, groupby

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.names import keys, lexicon
from corpusmap_pipeline.resolution.clusters import Match
from corpusmap_pipeline.resolution.namesakes import rival_addresses
from corpusmap_pipeline.resolution.profile import Claim, Name


@dataclass(frozen=True)
class Tuning:
    lead_of_an_expansion: int = 3  # times as many definitions as the next one
    documents_of_a_known_spelling: int = 5
    shortest_misspelling: int = 8


TUNING = Tuning()
BY_SURNAME = "only person of that surname"


def well_known_names(names: Mapping[str, Name]) -> Iterator[Match]:
    """ "UK" is "United Kingdom" in every corpus."""
    present: defaultdict[str, list[str]] = defaultdict(list)
    for key, known in keys.well_known().items():
        if key in names:
            present[known.names[0]].append(key)
    for first, *others in present.values():
        yield from (Match(key, first, "well-known name") for key in others)


def defined_acronyms(claims: list[Claim]) -> Iterator[Match]:
    """An acronym means what the corpus defines it as, unless it has rival definitions."""
    meanings: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.kind == "acronym":
            meanings[claim.other].append(claim)
    for short, rivals in meanings.items():
        first, *others = sorted(rivals, key=lambda claim: -claim.docs)
        if all(first.docs >= TUNING.lead_of_an_expansion * other.docs for other in others):
            yield Match(short, first.key, "defined acronym", first.doc)


def stated_aliases(claims: list[Claim]) -> Iterator[Match]:
    """ "A, also known as B" joins them, unless other things are said to be known as B too."""
    stated = [claim for claim in claims if claim.kind == "alias"]
    owners = Counter(claim.other for claim in stated)
    for claim in stated:
        if owners[claim.other] == 1:
            yield Match(claim.other, claim.key, "stated alias", claim.doc)


def plurals(entities: Mapping[str, Name]) -> Iterator[Match]:
    """ "CRDs" are things of the kind CRD. A word or a person's name may end in s by itself."""
    for key, name in entities.items():
        one = entities.get(key[:-1]) if name.name[-1] == "s" else None
        if one and one.name == name.name[:-1] and not name.is_person:
            is_term = name.form == "acronym" or keys.is_camel_case(name.name)
            if not name.subject and (
                is_term or lexicon.is_common(one.name.lower().rpartition(" ")[2])
            ):
                yield Match(key, one.key, "plural")


def spelt_addresses(entities: Mapping[str, Name]) -> Iterator[Match]:
    """mira.osei@ is Mira Osei's, unless addresses at rival employers spell her name."""
    spelt: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in entities.items():
        if name.form == "address":
            spelt[keys.key(key.partition("@")[0])].append(key)
    for key, addresses in spelt.items():
        person = entities.get(key)
        if not (person and person.is_person and " " in person.name):
            continue
        if not any(rival_addresses(*pair) for pair in combinations(addresses, 2)):
            yield from (Match(address, key, "address spells the name") for address in addresses)


def middle_names(entities: Mapping[str, Name]) -> Iterator[Match]:
    """ "Ada M. Byrne" is "Ada Byrne", unless the corpus has her with another middle name too."""
    longer: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in entities.items():
        words = name.name.split()
        if len(words) > 2 and name.is_person and words[1][0].isupper():
            longer[keys.key(f"{words[0]} {words[-1]}")].append(key)
    for short, (key, *rivals) in longer.items():
        plain = None if rivals else entities.get(short)
        if plain and plain.is_person and not (plain.subject and entities[key].subject):
            yield Match(key, short, "middle name")


def surnames(entities: Mapping[str, Name]) -> Iterator[Match]:
    """A bare surname is its one bearer's, unless it is far commoner than their full name."""
    for surname, bearers in bearers_by_surname(entities).items():
        bare = entities.get(surname)
        if (
            bare
            and len(bearers) == 1
            and bare.docs <= 2 * bearers[0].docs
            and is_bare_surname(bare)
        ):
            yield Match(surname, bearers[0].key, BY_SURNAME)


def bearers_by_surname(entities: Mapping[str, Name]) -> dict[str, list[Name]]:
    bearers: defaultdict[str, list[Name]] = defaultdict(list)
    for name in entities.values():
        if " " in name.name and name.is_person:
            bearers[keys.key(name.name.rpartition(" ")[2])].append(name)
    return bearers


def is_bare_surname(name: Name) -> bool:
    said = set(name.cues) - {"is person"}
    return (
        name.form == "words" and not said and not name.subject and name.key not in keys.well_known()
    )


def misspellings(rare: pl.DataFrame, entities: Mapping[str, Name]) -> Iterator[Match]:
    """A name seen once is a slip for an established one that is a single inner keystroke away."""
    blocks: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in entities.items():
        if name.docs >= TUNING.documents_of_a_known_spelling and key.isalpha():
            blocks[key[:2] + key[-2:]].append(key)
    key_column = pl.col("key")
    near = rare.with_columns(block=key_column.str.head(2) + key_column.str.tail(2)).filter(
        pl.col("block").is_in(list(blocks)),
        pl.col("sure") > 0,
        key_column.str.len_chars() >= TUNING.shortest_misspelling,
    )
    for key, name, block in near.sort("key").select("key", "name", "block").iter_rows():
        close = process.extract(key, blocks[block], scorer=OSA.distance, score_cutoff=1)
        if len(close) == 1 and _is_a_slip(name, entities[close[0][0]].name):
            yield Match(key, close[0][0], "misspelling")


def _is_a_slip(name: str, known: str) -> bool:
    """Swapped or doubled letters. Any other change may well make another name."""
    first, known_first = (keys.fold(each).split()[0] for each in (name, known))
    if first != known_first and first in lexicon.GIVEN_NAMES:
        return False
    key, known_key = keys.key(name), keys.key(known)
    undoubled = {"".join(letter for letter, _ in groupby(each)) for each in (key, known_key)}
    return sorted(key) == sorted(known_key) or len(undoubled) == 1
