"""The chance that a name is that of one particular thing: a logistic model over its signals.

`benchmarks/names_fit.py` fits the weights, and checks them with each corpus left out.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from importlib.resources import files
from itertools import compress, starmap
from math import log1p

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution import counting
from corpusmap_pipeline.resolution.candidates import Candidate, is_generic, is_given_name, words_of
from corpusmap_pipeline.resolution.corpus import Corpus
from corpusmap_pipeline.resolution.counting import Columns, Counts

ESTABLISHED_NAMES = 1000
BATCH = 1 << 13  # names
Signals = dict[str, float]
_DERIVED = re.compile(r".{3,}(?:[ts]ions?|ments?|ing|ness|ity|ive|ous|ed|ize|[ai]ble|ly|ful|ung)")
_FILE_OR_HOST = re.compile(r"\.(?:[a-z]{1,3}|yaml|json|html)$")
_INHABITANT = re.compile(r"(?:er[ns]?|e?n)$")


class Scorer:
    def __init__(self, corpus: Corpus, names: Mapping[str, Candidate]) -> None:
        self.names, self.usage, self.language = names, corpus.usage, corpus.usage.language
        self.weights = Counter(json.loads((files(__package__) / "weights.json").read_bytes()))
        confident = [name for name in names.values() if name.confident > 1]
        self.established: defaultdict[str, list[str]] = defaultdict(list)
        for name in nlargest(ESTABLISHED_NAMES, confident, key=lambda each: each.confident):
            self.established[name.key[0]].append(name.key)
        # A capital shows a name in news, reference works and a few notes, but less amid code.
        symbols = sum(name.form in (Form.SYMBOL, Form.NUMBERED) for name in confident)
        self.is_prose = max(0, 1 - 8 * symbols / (len(confident) + 100))
        self.capitalises_nouns = self.usage.main_language in dictionary.CAPITALISE_NOUNS
        if self.capitalises_nouns:  # in any but a few notes, many nouns are in no dictionary
            self.is_prose *= max(0, 1 - len(confident) / 100)

    def chances(self, names: Sequence[Candidate]) -> Iterator[float]:
        for start in range(0, len(names), BATCH):
            signals = self.signals(names[start : start + BATCH])
            totals = sum(self.weights[signal] * values for signal, values in signals.items())
            yield from (1 / (1 + np.exp(-np.asarray(totals)))).tolist()

    def signals(self, names: Sequence[Candidate]) -> Columns:
        """Some signals count differently for dictionary words, so they have a second weight."""
        stop_words = self.usage.stop_words
        split = [
            (name, [word for word in words_of(name.name) if word not in stop_words] or [name.key])
            for name in names
        ]
        rarest = np.array([min(map(self._zipf, words)) for _, words in split])
        is_one_word = np.array([len(words) == 1 for _, words in split])
        is_plain = np.array(
            [name.form is Form.WORDS and all(map(self._is_plain, words)) for name, words in split]
        )
        counts = Counts(names)
        shared = (
            counting.capitals(counts, self.is_prose)
            | counting.structure(counts)
            | counting.rarity(counts, rarest, is_one_word, self.usage)
        )
        signals = shared | counting.grammar(counts, self.usage.main_language)
        signals |= {f"{signal}, if plain": is_plain * values for signal, values in shared.items()}
        for part in self._shape, self._inflection:
            signals |= _columns([*starmap(part, split)])
        is_phrase = np.array([" " in name.name for name in names])
        phrases = _columns([*starmap(self._phrase, compress(split, is_phrase))])
        for signal, values in phrases.items():
            signals[signal] = np.zeros(len(names))
            signals[signal][is_phrase] = values
        return signals

    def _zipf(self, word: str) -> float:
        return dictionary.zipf(word, self.language)

    def _is_plain(self, word: str) -> bool:
        return dictionary.is_word(word, self.language) or dictionary.is_noun(word, self.language)

    def _shape(self, name: Candidate, words: list[str]) -> Signals:
        spelt, is_one = name.name, " " not in name.name
        is_word = spelt.isalpha() and len(words) == 1
        is_camel_case = keys.is_camel_case(spelt)
        return {
            "very short": len(name.key) < 3,
            "short": len(name.key) == 3,
            "short with a digit": is_one and len(name.key) < 6 and name.key[-1].isdigit(),
            "opens with no letter": not spelt[0].isalpha(),
            "lower-case word": is_word and spelt.islower(),
            "CamelCase": is_camel_case and spelt[0].isupper(),
            "camelCase": is_camel_case and spelt[0].islower(),
            "snake_case": "_" in spelt,
            "long symbol": name.form is Form.SYMBOL and len(words) > 2,
            "dotted": is_one and "." in spelt,
            "file or host": bool(_FILE_OR_HOST.search(spelt)) and 20 * name.undotted < name.docs,
            "version": bool(keys.VERSION.search(spelt)),
            "a language": name.key in gazetteer.languages(),
            "a noun with its capital": self.capitalises_nouns
            and dictionary.is_word(words[-1], self.language),
            "native compound": is_word and dictionary.ends_natively(words[0], self.language),
            "well known": name.key in gazetteer.well_known() and not self._is_ordinary(name, words),
            "given name": is_word and is_given_name(name),
            "like a commoner name": self._is_near_a_commoner_name(name),
            "generic": is_generic(name),
        }

    def _is_ordinary(self, name: Candidate, words: list[str]) -> bool:
        is_everyday = all(dictionary.is_everyday(word, self.language) for word in words)
        return is_everyday and name.use.lower_docs > 2 * name.confident

    def _is_near_a_commoner_name(self, name: Candidate) -> bool:
        """Typists and transcripts misspell a much used name in the same few ways."""
        if len(name.key) < 5 or not name.key.isalpha() or not name.confident:
            return False
        edits = 1 + (len(name.key) > 5) + (len(name.key) > 11)
        near = process.extract(
            name.key, self.established[name.key[0]], scorer=OSA.distance, score_cutoff=edits
        )
        return any(self.names[key].confident > 4 * name.confident for key, *_ in near)

    def _inflection(self, name: Candidate, words: list[str]) -> Signals:
        """A common noun is inflected, or derived from another word."""
        use, last = name.use, words[-1]
        singular = self.names.get(name.key[:-1]) if name.key.endswith("s") else None
        lemma = dictionary.lemma(last, self.language)
        return {
            "is a plural": singular is not None and 2 * singular.confident >= name.confident,
            "derived": bool(_DERIVED.fullmatch(last)) or self._is_from_a_commoner_word(name),
            "ends in a kind": bool(words[1:])
            and (last in lexicon.heads() or last in lexicon.tails()),
            "ends in a title": lemma in people.TITLES and dictionary.is_everyday(last),
            "one who acts": lemma.endswith(("er", "or"))
            and dictionary.is_everyday(lemma)
            and min(1, 4 * (use.definite + use.counted) / (use.times + 5)),
        }

    def _is_from_a_commoner_word(self, name: Candidate) -> bool:
        """As "Londoner" is from London."""
        stem = self.names.get(_INHABITANT.sub("", name.key))
        return stem is not None and stem.spread > 2 * name.spread

    def _phrase(self, name: Candidate, words: list[str]) -> Signals:
        """A phrase about a thing, such as "Heron Setup", is no further thing."""
        parts, ends_plainly = name.name.split(), self._is_plain(words[-1])
        inner = filter(None, (self.names.get(keys.key(part)) for part in (parts[0], parts[-1])))
        commoner = max(
            (each.confident for each in inner if each.confident > each.use.lower_docs), default=0
        )
        return {
            "phrase": 1,
            "ends in a generic word": lexicon.singular(words[-1]) in lexicon.GENERIC,
            "ends in a rare word": not ends_plainly,
            "ends in a plural": (lexicon.singular(parts[-1]) != parts[-1])
            * (1 - self.is_prose)
            / (1 + name.confident / 10),
            "is a heading": name.in_labels.whole > 0 and name.use.docs <= name.in_labels.labels + 2,
            "ends in a letter": len(parts[-1]) == 1,
            "opens with an acronym": parts[0].isupper() and ends_plainly,
            "holds a commoner name": min(1, log1p(commoner / (name.spread + 1)) / 3)
            * (1 - self.is_prose),
        }


def _columns(rows: list[Signals]) -> Columns:
    """The same signals of many names, as an array to a signal."""
    values = np.array([[*row.values()] for row in rows], float)
    return dict(zip(rows[0], values.T, strict=True)) if rows else {}
