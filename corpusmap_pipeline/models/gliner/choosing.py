"""Chooses among namesakes as GLinker does: each candidate's description is a label."""

import re
from bisect import bisect_right
from itertools import accumulate

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.models import gliner
from corpusmap_pipeline.models.advisers import AmbiguousMention
from corpusmap_pipeline.models.gliner import loading
from corpusmap_pipeline.models.gliner.reader import LEAST_ROOM, Reader
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.replies import key_of

DESCRIPTION_WORDS = 16
LEAD = 0.25  # of the best candidate's score over the next; a wrong link is worse than none
# Without brackets and quotes, a description is shorter and cannot hold the model's own markers.
_WORD = re.compile(r'[^\s<>\[\]{}":]+')


def choose(run: Run, mentions: list[AmbiguousMention]) -> list[int | None]:
    """Chooses a candidate for each mention. The model loads only if a choice is not cached."""
    extractor, ledger = gliner.create(run, []), run.ledger
    version = key_of(extractor.version, of_code("extraction", "models.gliner"))
    keys = [key_of(version, *mention[1:]) for mention in mentions]
    known = ledger.replies.recall((key, [d.doc]) for key, d in zip(keys, mentions, strict=True))
    ledger.use["choices from the cache"] += len(known)
    for done, (key, mention) in enumerate(zip(keys, mentions, strict=True), 1):
        if key not in known:
            found = scores(Reader(loading.load(extractor.model)), mention)
            known[key] = str(clear_winner(found, extractor.threshold))
            ledger.replies.keep([(key, [mention.doc], known[key])])
            ledger.use["choices made"] += 1
            run.progress("choosing among namesakes", done, len(mentions))
    return [int(known[key]) if known[key].isdecimal() else None for key in keys]


def clear_winner(found: list[float], threshold: float) -> int | None:
    best, second = sorted([*found, 0, 0], reverse=True)[:2]
    return found.index(best) if best >= threshold and best - second >= LEAD else None


def scores(reader: Reader, mention: AmbiguousMention) -> list[float]:
    """How well the mention fits each candidate, or [] if the model cannot compare them."""
    described = (_WORD.findall(reader.tokenisable(each)[0]) for each in mention.candidates)
    labels = [" ".join(words[:DESCRIPTION_WORDS]) for words in described]
    room = reader.text_budget(labels)
    text, words, costs = reader.tokenisable(mention.passage)
    name = re.search(r"\s+".join(map(re.escape, mention.name.split())), text, re.IGNORECASE)
    if not (name and words and all(labels)) or room < LEAST_ROOM or len({*labels}) < len(labels):
        return []
    # The model scores whole words, and sees as much around them as there is room for.
    starts = [start for start, _ in words]
    first, last = (max(0, bisect_right(starts, at) - 1) for at in (name.start(), name.end() - 1))
    left, right = _reach(costs[:first][::-1], room // 3), _reach(costs[last + 1 :], room // 3)
    start, end = words[first - left][0], words[last + right][1]
    place = {"start": words[first][0] - start, "end": words[last][1] - start}
    (found,) = reader.model.inference(
        [text[start:end]], labels, threshold=1e-6, multi_label=True, input_spans=[[place]]
    )
    by_label = {each["label"]: each["score"] for each in found}
    return [by_label.get(label, 0) for label in labels]


def _reach(costs: list[int], room: int) -> int:
    return bisect_right(list(accumulate(costs)), room)
