"""Small corpora for the site and the server."""

import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

# What a browser, GitHub or Obsidian would act on, were it not kept as text.
MARKUP = [
    "<script>document.title = 'ran'</script>",
    "<img src=planted.png onerror=\"document.title = 'ran'\">",
    "[click](javascript:document.title='ran') and ![see](planted.png)",
    "[[planted]] and ![[planted]] and [^1]",
    "https://planted.example/a and www.planted.example and bob@planted.example",
    "*one* **two** _three_ ~~four~~ ==five== %%six%%",
    "`open and ``double",
    "#planted and &lt;b&gt; and $5 or $6",
    "a | b \\",
    "{{ 6 * 7 }} and {% raw %}",
]


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def marked_up() -> dict[str, str]:
    """Each piece of markup in a title, a sentence and a directory row; and odd file names."""
    records, people = [], []
    for at, markup in enumerate(MARKUP):
        name = f"Quor{'abcdefghijklmnop'[at]}vex"
        text = f"We were told that the {name} service was given {markup} by its owner."
        records += [
            {"_id": f"{at}a", "title": f"Note {markup}", "text": text, "date": "2026-01-05"},
            {"_id": f"{at}b", "title": markup, "text": f"Bills for {name} went to E-{at}0."},
            {"_id": f"{at}c", "title": "Leave", "text": f"Leave of E-{at}0 is agreed."},
        ]
        people.append({"id": f"E-{at}0", "name": f"Anna {name}son", "role": markup})
    return {
        "notes.jsonl": "\n".join(map(json.dumps, records)),
        "people.jsonl": "\n".join(map(json.dumps, people)),
        "odd (1) #2 50% [é].md": "The plan that Łucja Weißmüller wrote is now in force.",
        "a&b's_c_.md": "The budget was cut by Łucja Weißmüller before the summer.",
    }


def doubtful() -> dict[str, str]:
    """A misspelling, a surname and a first name, which the example lacks."""
    deeds = ["signed", "drafted", "priced", "checked", "moved", "closed"]
    notes = [f"Later on Maria Lindqvist {deed} the order that we had {deed}." for deed in deeds]
    notes += [
        "The invoice went to Maria Lindqivst by post.",
        "It seems that Lindqvist wants a refund.",
        "Nobody has asked Lindqvist about the van.",
        "We should thank Maria for the cake.",
        "The keys are with Maria until noon.",
    ]
    return {f"extra/{at}.md": note for at, note in enumerate(notes)}
