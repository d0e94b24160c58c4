"""Sentences that set two names side by side without saying that they are one."""

from itertools import product
from pathlib import Path
from string import Template

SENTENCES = Path(__file__).with_name("ordinary_sentences.txt").read_text().splitlines()
GIVEN = ["Maria", "Peter", "Anna", "David", "Laura", "Thomas", "Julia", "Robert", "Sofia", "Oscar"]
WORDS = [
    "".join(parts)
    for parts in product(
        ["Zor", "Quil", "Vex", "Brum", "Kal", "Drov", "Plin", "Fesk", "Gorb", "Yul"],
        ["ab", "em", "id", "ot", "ush", "ark", "ent", "ilv"],
        ["ath", "oor", "ium", "enko", "ax"],
    )
]


def test_no_ordinary_business_sentence_merges_anything(built):
    notes, named = [], []
    for at, sentence in enumerate(SENTENCES):
        a, b, p, q = WORDS[at :: len(SENTENCES)]
        names = {"A": a, "B": b, "P": f"{GIVEN[at % 10]} {p}", "Q": f"{GIVEN[at % 7]} {q}"}
        used = [names[each] for each in Template(sentence).get_identifiers()]
        notes += [Template(sentence).substitute(names)]
        notes += [f"We {verb} {name} today." for name in used for verb in ("praised", "thanked")]
        named.append(used)
    made = built(notes)
    assert len(SENTENCES) == 100
    wrong = [
        sentence
        for sentence, names in zip(SENTENCES, named, strict=True)
        if not all(name in made.pages for name in names)
    ]
    assert wrong == []
