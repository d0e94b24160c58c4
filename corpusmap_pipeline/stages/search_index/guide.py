"""What `AGENTS.md` says of one map: its fields, and a condition that holds in it."""

import re

import msgspec

from corpusmap_pipeline.search.fields import BUILT_IN
from corpusmap_pipeline.search.store.arrays import load
from corpusmap_pipeline.search.store.index import GRAPH
from corpusmap_pipeline.search.store.summary import Field, Summary
from corpusmap_pipeline.storage.staging import Staging

MOST_FIELDS = 20
LEAST_SHARE = 0.02  # of the documents
# Documents choose these names and values, and an agent runs the examples in a shell.
_HARMLESS = re.compile(r"[^\W_][\w.-]{0,29}(?: [\w.-]{1,20})?")


def _is_state(field: Field) -> bool:
    return field.name.lower() in ("status", "state")


def context(staging: Staging) -> dict[str, list[str] | str]:
    summary = msgspec.json.decode(load(staging.paths(GRAPH)[0])["summary"].data, type=Summary)
    fields = [
        each
        for each in summary.fields
        if each.name.lower() not in BUILT_IN
        and each.share >= LEAST_SHARE
        and _HARMLESS.fullmatch(each.name)
    ][:MOST_FIELDS]
    categories = [
        f for f in fields if (f.is_category or _is_state(f)) and _HARMLESS.fullmatch(f.values[0])
    ]
    example = min(categories, key=lambda each: not _is_state(each), default=None)
    return {
        "fields": [each.name for each in fields],
        "field": example.name if example else "",
        "value": example.values[0] if example else "",
    }
