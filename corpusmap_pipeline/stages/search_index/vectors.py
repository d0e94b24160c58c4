"""Gives a new segment a vector for each passage of text, reusing any made before."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from corpusmap_pipeline.digests import of_file
from corpusmap_pipeline.search.store.arrays import Array, Strings, numbers, offsets, values_at
from corpusmap_pipeline.search.store.encoder import encoder
from corpusmap_pipeline.search.store.segment import TEXT, TITLE, Segment


class Vectors:
    def __init__(self, model: str, old: Sequence[Segment]) -> None:
        self.encoder = encoder(model)
        self.digest = of_file(self.encoder.weights)
        self._old = [each.arrays for each in old if len(each.arrays.get("vector", ()))]

    @cached_property
    def _orders(self) -> list[Array]:
        return [np.argsort(each["vector_key"]) for each in self._old]

    def of(self, segment: Mapping[str, Array]) -> dict[str, Array]:
        stored, first = Strings(segment, "text"), segment["doc.passage"]
        starts = np.repeat(first[:-1], np.diff(first))
        is_text = segment["kind"] == TEXT
        texts = [stored[starts[at] + TITLE] + stored[at] for at in np.flatnonzero(is_text).tolist()]
        keys = numbers(self.digest + text for text in texts)
        known = self._known(keys)
        missing = {
            key: text for key, text in zip(keys.tolist(), texts, strict=True) if key not in known
        }
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            known.update(
                zip(missing, threads.map(self.encoder.vector, missing.values()), strict=True)
            )
        vectors = np.array([known[key] for key in keys.tolist()], np.int8)
        return {
            "vector": vectors.ravel(),
            "vector.at": offsets(is_text * vectors.shape[-1]),
            "vector_key": keys,
            "vector_key.at": offsets(is_text),
        }

    def _known(self, keys: Array) -> dict[int, Array]:
        known: dict[int, Array] = {}
        for old, order in zip(self._old, self._orders, strict=True):
            rows = values_at(old["vector_key"][order], order + 1, keys)
            vectors = old["vector"].reshape(len(order), -1)[rows[rows > 0] - 1]
            known.update(zip(keys[rows > 0].tolist(), vectors, strict=True))
        return known
