"""WebVTT and SubRip transcripts, as a line of "Speaker: words" for each turn."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.record import Record, Section, SectionKind
from corpusmap_pipeline.readers.restrictions import stated
from corpusmap_pipeline.readers.text.turns import may_be_name

_CUE = re.compile(r"^[ \t]*[\d:.,]+ *--> *[\d:.,]+.*\n((?:[ \t]*\S.*(?:\n|\Z))*)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_LABEL = re.compile(
    r"(?:>> ?|- )?\[?([^\W\d_][^\s:\]]{0,40}(?: [^\s:\](]{1,40}){0,4}(?: \([^():]{1,40}\))?)\]?: +"
)
_AFTER_NAME = re.compile(r" ?[(\[|].*")  # pronouns, a team, or "(External)"
_TAG = re.compile(r"<[^<>]*>|\{\\[^{}]*\}")
_LONG_TURN = 60  # cues, after which a line is ended even within a sentence


class _Utterance(NamedTuple):
    speaker: str
    said: str


def read(content: Content) -> Iterator[Record]:
    source = content.text()
    turns: list[tuple[str, list[str]]] = []
    for speaker, said in _utterances(source):
        last, so_far = turns[-1] if turns else ("", [])
        # A cue with no speaker carries on the sentence before it, if that is unfinished.
        goes_on = speaker == last if speaker else so_far and so_far[-1][-1] not in ".?!。"
        if goes_on and len(so_far) < _LONG_TURN:
            so_far.append(said)
        else:
            turns.append((speaker, [said]))
    if not turns:
        raise Unreadable("holds no text")
    lines = [(f"{who}: " if who else "") + " ".join(said) for who, said in turns]
    sections, start = [], 0
    for (who, _), line in zip(turns, lines, strict=True):
        if who:
            sections.append(Section(start, SectionKind.TURN, author=_name(who)))
        start += len(line) + 1
    speakers = "\n".join(dict.fromkeys(each.author for each in sections))
    yield Record(
        text="\n".join(lines),
        format="transcript",
        metadata={"participants": speakers} if speakers else {},
        sections=sections,
        readers=stated(source, content.source),  # a NOTE is not in the text
    )


def _utterances(source: str) -> Iterator[_Utterance]:
    voiced = [each for cue in _CUE.finditer(source) for each in _voices(cue[1])]
    labels = [None if each.speaker else _LABEL.match(each.said) for each in voiced]
    # Where a program has named every cue's speaker, any label is one.
    all_labelled = sum(map(bool, labels)) > max(2, 0.9 * len(voiced))
    for utterance, label in zip(voiced, labels, strict=True):
        if label and (all_labelled or may_be_name(_name(label[1]))):
            utterance = _Utterance(label[1], utterance.said[label.end() :])
        yield utterance


def _name(speaker: str) -> str:
    return _AFTER_NAME.sub("", speaker) or speaker


def _voices(payload: str) -> Iterator[_Utterance]:
    parts = ["", *_VOICE.split(payload)]
    for speaker, marked in zip(parts[::2], parts[1::2], strict=True):
        if said := " ".join(unescape(_TAG.sub("", marked)).split()):
            yield _Utterance(" ".join(unescape(speaker).split()), said)
