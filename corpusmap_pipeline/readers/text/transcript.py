"""WebVTT and SubRip transcripts, as a line of "Speaker: words" for each turn."""

import re
from collections.abc import Iterator
from html import unescape

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.record import Record

_CUE = re.compile(r"^[ \t]*[\d:.,]+ *--> *[\d:.,]+.*\n((?:[ \t]*\S.*(?:\n|\Z))*)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_LABEL = re.compile(r"(?:>> ?|- )?\[?([^\W\d_][^\s:\]]{0,40}(?: [^\s:\]]{1,40}){0,3})\]?: +")
_TAG = re.compile(r"<[^<>]*>|\{\\[^{}]*\}")
_LONG_TURN = 60  # cues, after which a line is ended even within a sentence


def read(content: Content) -> Iterator[Record]:
    turns: list[tuple[str, list[str]]] = []
    for cue in _CUE.finditer(content.text()):
        for speaker, said in _utterances(cue[1]):
            last, so_far = turns[-1] if turns else ("", [])
            # A cue with no speaker carries on the sentence before it, if that is unfinished.
            goes_on = speaker == last if speaker else so_far and so_far[-1][-1] not in ".?!。"
            if goes_on and len(so_far) < _LONG_TURN:
                so_far.append(said)
            else:
                turns.append((speaker, [said]))
    if not turns:
        raise Unreadable("holds no text")
    speakers = "\n".join(dict.fromkeys(who for who, _ in turns if who))
    yield Record(
        text="\n".join((f"{who}: " if who else "") + " ".join(said) for who, said in turns),
        title=content.stem,
        format="transcript",
        metadata={"participants": speakers} if speakers else {},
    )


def _utterances(payload: str) -> Iterator[tuple[str, str]]:
    parts = ["", *_VOICE.split(payload)]
    for speaker, marked in zip(parts[::2], parts[1::2], strict=True):
        said = " ".join(unescape(_TAG.sub("", marked)).split())
        label = None if speaker else _LABEL.match(said)
        if label and not label[1].split()[-1].islower():
            speaker, said = label[1], said[label.end() :]
        if said:
            yield " ".join(unescape(speaker).split()), said
