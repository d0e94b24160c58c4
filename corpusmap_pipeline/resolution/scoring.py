"""The chance that a name is that of one particular thing: a logistic model over its signals.

`benchmarks/names_fit.py` fits the weights, and checks them with each corpus left out.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from heapq import nlargest
from importlib.resources import files
from math import exp, log1p
from operator import mul

from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpusmap_pipeline.extraction.spans import CueKind
from corpusmap_pipeline.names import dictionary, gazetteer, keys, lexicon, people
from corpusmap_pipeline.names.keys import Form
from corpusmap_pipeline.resolution.candidates import Candidate, is_generic, words_of
from corpusmap_pipeline.resolution.corpus import Corpus

ESTABLISHED_NAMES = 1000
Signals = dict[str, float]
_DERIVED = re.compile(r".{3,}(?:[ts]ions?|ments?|ing|ness|ity|ive|ous|ed|ize|[ai]ble|ly|ful|ung)")
_FILE_OR_HOST = re.compile(r"\.(?:[a-z]{1,3}|yaml|json|html)$")
_SHOWS_A_KIND = (CueKind.HEAD, CueKind.DEFINED_AS, CueKind.FIELD)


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

    def chance(self, name: Candidate) -> float:
        signals = self.signals(name)
        total = sum(map(mul, map(self.weights.__getitem__, signals), signals.values()))
        return 1 / (1 + exp(-total))

    def signals(self, name: Candidate) -> Signals:
        """Some signals count differently for dictionary words, so they have a second weight."""
        words = [w for w in words_of(name.name) if w not in self.usage.stop_words] or [name.key]
        shared = self._capitals(name) | _structure(name) | self._rarity(name, words)
        signals = shared | self._shape(name, words) | self._grammar(name, words)
        signals |= self._phrase(name, words) if " " in name.name else {}
        if name.form is Form.WORDS and all(map(self._is_plain, words)):
            signals |= {f"{signal}, if plain": value for signal, value in shared.items()}
        return signals

    def _is_plain(self, word: str) -> bool:
        return dictionary.is_word(word, self.language) or dictionary.is_noun(word, self.language)

    def _capitals(self, name: Candidate) -> Signals:
        """A name keeps its capital in the middle of a sentence, and is not part of a longer one."""
        use = name.use
        capitalised = name.confident / (name.confident + use.lower_docs + 0.5)
        return {
            "base": 1,
            "capitalised": capitalised,
            "confident documents": log1p(min(name.confident, 30)),
            "never in lower case in prose": self.is_prose * (name.docs > 0 == use.lower_docs),
            "stands alone": min(1, (name.docs + 1) / (use.docs - use.lower_docs + 1)),
            "own document in prose": min(1, name.by_kind[CueKind.OWN_TITLE]) * self.is_prose,
        }

    def _rarity(self, name: Candidate, words: list[str]) -> Signals:
        """A thing's name is commoner here than in the language."""
        rarest = min(dictionary.zipf(word, self.language) for word in words)
        keyness = self.usage.keyness(name.use, max(rarest, 1)) if not words[1:] else 0
        return {
            "rarest word": rarest / 3,
            "keyness": max(-1, min(3, keyness)) / 2,
            "documents": log1p(name.spread) / 2,
            "in most documents": min(1, 2 * name.spread / (self.usage.documents + 100)),
            "commonplace": max(0, rarest - 4),
            "repeats within documents": log1p(name.use.times / (name.use.docs + 2)),
        }

    def _shape(self, name: Candidate, words: list[str]) -> Signals:
        spelt, is_one = name.name, " " not in name.name
        is_word = spelt.isalpha() and len(words) == 1
        is_everyday = all(dictionary.is_everyday(word, self.language) for word in words)
        capitalised = name.use.docs - name.use.lower_docs
        return {
            "very short": len(name.key) < 3,
            "short": len(name.key) == 3,
            "short with a digit": is_one and len(name.key) < 6 and name.key[-1].isdigit(),
            "opens with no letter": not spelt[0].isalpha(),
            "lower-case word": is_word and spelt.islower(),
            "CamelCase": keys.is_camel_case(spelt) and spelt[0].isupper(),
            "camelCase": keys.is_camel_case(spelt) and spelt[0].islower(),
            "snake_case": "_" in spelt,
            "long symbol": name.form is Form.SYMBOL and len(words) > 2,
            "dotted": is_one and "." in spelt,
            "file or host": bool(_FILE_OR_HOST.search(spelt)) and 20 * name.undotted < name.docs,
            "version": bool(keys.VERSION.search(spelt)),
            "a language": name.key in gazetteer.languages(),
            "seldom shown": 1 - min(1, 3 * (name.confident + 1) / (capitalised + 1)),
            "a noun with its capital": self.language in dictionary.CAPITALISE_NOUNS
            and dictionary.is_word(words[-1], self.language),
            "native compound": is_word and dictionary.ends_natively(words[0], self.language),
            "well known": name.key in gazetteer.well_known()
            and not (is_everyday and name.use.lower_docs > 2 * name.confident),
            "given name": is_word and people.is_common_given_name(spelt),
            "like a commoner name": self._is_near_a_commoner_name(name),
            "generic": is_generic(name),
        }

    def _is_near_a_commoner_name(self, name: Candidate) -> bool:
        """Typists and transcripts misspell a much used name in the same few ways."""
        if len(name.key) < 5 or not name.key.isalpha() or not name.confident:
            return False
        edits = 1 + (len(name.key) > 5) + (len(name.key) > 11)
        near = process.extract(
            name.key, self.established[name.key[0]], scorer=OSA.distance, score_cutoff=edits
        )
        return any(self.names[key].confident > 4 * name.confident for key, *_ in near)

    def _grammar(self, name: Candidate, words: list[str]) -> Signals:
        """One counts and inflects a common noun. A name needs no article, and may have versions."""
        use, last = name.use, words[-1]
        singular = self.names.get(name.key[:-1]) if name.key.endswith("s") else None
        lemma = dictionary.lemma(last, self.language)
        return {
            "counted": min(1, 10 * use.counted / (use.times + 5)),
            "counted, if nouns have capitals": min(1, 20 * use.counted / (use.times + 5))
            * (self.language in dictionary.CAPITALISE_NOUNS),
            "bare": min(1, 5 * use.bare / (use.times + 5)),
            "a unit": min(1, use.measured / (use.times + 3)),
            "versioned": min(1, 20 * use.versioned / (use.times + 10)),
            "has a plural": min(1, 3 * name.plural_count / (use.times + name.plural_count + 2)),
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
        stem = self.names.get(re.sub(r"(?:er[ns]?|e?n)$", "", name.key))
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


def _structure(name: Candidate) -> Signals:
    """Things are what documents are about, so they recur in different titles and headings."""
    labels, cues, spread = name.in_labels, name.by_kind, max(name.spread, 1)
    called = cues[CueKind.LABEL] + sum(
        count
        for cue, count in name.cues.items()
        if cue.kind in _SHOWS_A_KIND
        and (cue.word in lexicon.heads() or cue.word in lexicon.fields())
    )
    return {
        "labels": log1p(labels.labels),
        "fills a label": log1p(labels.whole),
        "paths": log1p(labels.paths),
        "template heading": min(1, max(0, labels.repeats - 1) / spread),
        "a state": min(1, 4 * max(0, name.as_value - 2 * cues[CueKind.FIELD]) / (spread + 20)),
        "mostly inside other names": min(1, max(0, name.reach - 2 * spread) / (3 * spread + 10)),
        "ends a dotted name": log1p(min(name.qualified, spread // 4, 20)),
        "own document": min(1, cues[CueKind.OWN_TITLE]),
        "abbreviated": log1p(min(name.abbreviated, 5)),
        "field value": min(1, cues[CueKind.FIELD] / min(spread, 40)),
        "link text": min(1, 2 * cues[CueKind.LINK_TEXT] / spread),
        "set as code": min(1, 2 * cues[CueKind.CODE] / spread),
        "defined": min(1, 4 * cues[CueKind.DEFINED_AS] / spread),
        "called a kind": min(1, 3 * called / spread),
    }
