"""Names that most readers know: countries, big cities, companies and technologies."""

from functools import cache
from typing import NamedTuple

from corpusmap_pipeline.names import keys, lexicon

LANGUAGES = ("en", "de", "fr", "es")  # in which countries are known
_NO_PLACES = {"001", "EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}  # CLDR lists these as territories


class WellKnown(NamedTuple):
    type: str
    name: str  # the same for all the names of one thing
    is_region: bool = False  # a country or state, which may follow the name of a town


@cache
def well_known() -> dict[str, WellKnown]:
    """By the key of each name."""
    from babel import Locale

    english = Locale("en").territories
    known = {
        keys.key(name): WellKnown("place", english[code], is_region=True)
        for language in LANGUAGES
        for code, name in Locale(language).territories.items()
        if code not in _NO_PLACES
    }
    for kind, listed in lexicon.mapping("well_known").items():
        for names in (each.split("/") for each in listed.split(", ")):
            known |= dict.fromkeys(
                map(keys.key, names),
                WellKnown(
                    "place" if kind in ("region", "city") else kind, names[0], kind == "region"
                ),
            )
    return known


@cache
def languages() -> frozenset[str]:
    """The keys of the languages' English names, most of which are also adjectives."""
    from babel import Locale

    return frozenset(map(keys.key, Locale("en").languages.values()))
