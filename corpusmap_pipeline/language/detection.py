"""Tells a text's language, with Compact Language Detector 2."""

import re
from functools import cache

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.language.vocabulary import STOP_LISTS

_SAMPLE_CHARS = 1_000
_SAMPLES = 3
_SURE_PERCENT, _SURE_BYTES = 90, 100
# The detector refuses control characters and non-characters, and takes addresses for words.
# `re` finds a pattern fastest if it opens with a literal, or with one character of a set.
_ADDRESS = re.compile(r"://\S+")
_REFUSED = re.compile(r"[^ -~\xa0-\ud7ff][^ -~\xa0-\ud7ff]*")
_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "nb": "no", "un": ""}


def detect(text: str) -> str:
    """The text's main language, or "" if it has too few words to tell."""
    import pycld2

    if len(text) > _SAMPLES * _SAMPLE_CHARS:
        starts = (len(text) * part // _SAMPLES for part in range(_SAMPLES))
        text = " ".join(text[start : start + _SAMPLE_CHARS] for start in starts)
    sample = _REFUSED.sub(" ", _ADDRESS.sub(" ", text))
    _, size, found = pycld2.detect(sample, isPlainText=True)
    for _, name, percent, _ in sorted(found, key=lambda each: -each[2] * each[3]):
        code: str = _RENAMED.get(name, name)
        # Code and identifiers pass for rare languages, such as Latin or Faroese.
        is_sure = percent >= _SURE_PERCENT and size >= _SURE_BYTES
        if len(code) == 2 and (code in STOP_LISTS or is_sure or not sample.isascii()):
            return code
    return ""


@cache
def code_of(setting: str) -> str:
    """The language that a setting such as "de", "DE" or "pt-BR" names."""
    import pycld2

    known = {name.lower(): _RENAMED.get(code, code) for name, code in pycld2.LANGUAGES}
    code = re.split("[-_]", setting.strip().lower())[0]
    if len(code) == 2 and _RENAMED.get(code, code) in set(known.values()) - {""}:
        return _RENAMED.get(code, code)
    raise CorpusMapError(
        f'the language "{setting}" in the settings is unknown; '
        f'give its two-letter ISO 639-1 code, such as "{known.get(code) or "de"}"'
    )
