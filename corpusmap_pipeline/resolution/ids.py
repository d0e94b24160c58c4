"""Gives entities their ids, and keeps them from run to run."""

from base64 import b32encode
from collections.abc import Mapping

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.resolution.entities import Entity


def assign(
    entities: list[Entity], by_anchor: Mapping[str, str], by_key: Mapping[str, str]
) -> dict[str, str]:
    """Ids by anchor. The two mappings give last run's ids.

    Through a merge or a split, an id stays with the main name.
    """
    ids: dict[str, str] = {}
    taken: set[str] = set()
    claims = [(each.anchor, by_anchor.get(each.anchor)) for each in entities]
    claims += [(each.anchor, by_anchor.get(key)) for each in entities for key in each.keys]
    claims += [(each.anchor, by_key.get(key)) for each in entities for key in each.keys]
    for anchor, old in claims:
        if old and old not in taken and anchor not in ids:
            ids[anchor] = old
            taken.add(old)
    taken.update(by_anchor.values())
    for each in entities:
        seed = each.anchor
        while each.anchor not in ids:
            seed = "e" + b32encode(hash64(seed).to_bytes(8)).decode()[:11].lower()
            if seed not in taken:
                ids[each.anchor] = seed
                taken.add(seed)
    return ids
