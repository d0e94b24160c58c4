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


def choose(run: Run, doubts: list[AmbiguousMention]) -> list[int | None]:
    """Choices are cached, so that a refresh loads the model only for new doubts."""
    extractor, book = gliner.create(run, []), run.ledger
    version = key_of(extractor.version, of_code("extraction", "models.gliner"))
    keys = [key_of(version, *doubt[1:]) for doubt in doubts]
    known = book.replies.recall((key, [d.doc]) for key, d in zip(keys, doubts, strict=True))
    book.use["choices from the cache"] += len(known)
    for done, (key, doubt) in enumerate(zip(keys, doubts, strict=True), 1):
        if key not in known:
            found = scores(Reader(loading.load(extractor.model)), doubt)
            known[key] = str(clear_winner(found, extractor.threshold))
            book.replies.keep([(key, [doubt.doc], known[key])])
            book.use["choices made"] += 1
            run.progress("choosing among namesakes", done, len(doubts))
    return [int(known[key]) if known[key].isdecimal() else None for key in keys]


def clear_winner(found: list[float], threshold: float) -> int | None:
    best, second = sorted([*found, 0, 0], reverse=True)[:2]
    return found.index(best) if best >= threshold and best - second >= LEAD else None


def scores(reader: Reader, doubt: AmbiguousMention) -> list[float]:
    """How well the name, where it stands, fits each candidate, if they can be compared."""
    described = (_WORD.findall(reader.legible(each)[0]) for each in doubt.candidates)
    labels = [" ".join(words[:DESCRIPTION_WORDS]) for words in described]
    room = reader.spare(labels)
    text, words, costs = reader.legible(doubt.passage)
    name = re.search(r"\s+".join(map(re.escape, doubt.name.split())), text, re.IGNORECASE)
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
