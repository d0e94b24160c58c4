"""Gives entities their ids, and keeps them from run to run."""

from base64 import b32encode
from collections.abc import Mapping
from itertools import product

import polars as pl

from corpusmap_pipeline.digests import hash64
from corpusmap_pipeline.names import keys
from corpusmap_pipeline.resolution.entities import Entity


def assign(
    entities: list[Entity], by_anchor: Mapping[str, str], names: pl.LazyFrame
) -> dict[str, str]:
    """Ids by anchor. `by_anchor` and `names` are last run's ids and unshared names.

    Through a merge or a split, an id stays with the main name.
    """
    ids = {each.anchor: by_anchor[each.anchor] for each in entities if each.anchor in by_anchor}
    taken = set(ids.values())
    unclaimed = names.filter(~pl.col("entity_id").is_in(list(taken)))
    rows = unclaimed.select("key", "name", "entity_id").collect().rows()
    # An upgrade may have changed a name's key.
    by_key = {keys.key(name): old for _, name, old in rows} | {key: old for key, _, old in rows}
    entities = [each for each in entities if each.anchor not in ids]
    for before, each in product((by_anchor, by_key), entities):
        for old in map(before.get, each.keys):
            if old and old not in taken and each.anchor not in ids:
                ids[each.anchor] = old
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
