"""Gives entities their ids, and keeps them from run to run."""

from base64 import b32encode
from collections.abc import Mapping

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.resolution.entities import Entity


def assign(entities: list[Entity], before: Mapping[str, str]) -> dict[str, str]:
    """Ids by anchor. `before` gives last run's id for each anchor and unshared key.

    Through a merge or a split, an id stays with the main name.
    """
    ids: dict[str, str] = {}
    taken: set[str] = set()
    claims = [(each.anchor, each.anchor) for each in entities]
    claims += [(each.anchor, key) for each in entities for key in each.keys]
    for anchor, key in claims:
        old = before.get(key)
        if old and old not in taken and anchor not in ids:
            ids[anchor] = old
            taken.add(old)
    taken.update(before.values())
    for each in entities:
        seed = each.anchor
        while each.anchor not in ids:
            seed = "e" + b32encode(hash64(seed).to_bytes(8)).decode()[:11].lower()
            if seed not in taken:
                ids[each.anchor] = seed
                taken.add(seed)
    return ids
