import random
import re
from urllib.parse import unquote

import pytest

from corpusmap_pipeline.names.filenames import slug
from corpusmap_pipeline.stages.entity_pages import pages, writing
from corpusmap_pipeline.stages.entity_pages.excerpts import reading

NAMES = ["Larkspur", "Mira Osei", "OPS-88", "ledger_sync", "Иван Петров", "Northwind"]
WORDS = re.split(" ", "the plan was moved because we approved a gap in billing 42 rows über café")
NOISE = [
    *[""] * 8,
    *("[x](https://a.example)", "<b>", "**now**", "`code`", "{{ 7 * 7 }}", "2*3*4", "🙂"),
    *("\n# ", "\n- ", "e.g. Rows", "\r\n", "甲。乙。"),
]
STATEMENTS = [
    "Owner: Mira Osei",
    "Larkspur replaces Northwind.",
    "Mira Osei, head of billing, spoke.",
    "## Attendees\n- Иван Петров (Northwind)\n\n## Larkspur",
    "| Service | Owner |\n|---|---|\n| Larkspur | Иван Петров |",
]
QUOTED = re.compile(r'"(.+?)" \[[^][]*:(\d+)\]\((\S+)\)$', re.MULTILINE)


def random_corpus(seed):
    rng = random.Random(seed)

    def sentence():
        if rng.random() < 0.15:
            return f"\n\n{rng.choice(STATEMENTS)}\n\n"
        words = ["Yesterday", *rng.choices(WORDS, k=rng.randint(3, 25))]
        words.insert(rng.randint(1, len(words)), rng.choice(NOISE))
        if rng.random() < 0.4:
            words[0] = f"{rng.choice(NAMES)} was approved"
        else:
            words.insert(rng.randint(0, len(words)), rng.choice(NAMES))
        return "".join(word + rng.choice([" "] * 12 + ["\n"]) for word in words).strip() + "."

    def text():
        return "".join(
            sentence() + rng.choice([" ", "\n", "\n\n"]) for _ in range(rng.randint(1, 5))
        )

    def day():
        return f"2026-03-{rng.randint(1, 3):02}"

    files = {
        f"notes/{n}.md": f"---\nauthor: Mira Osei\ndate: {day()}\n---\n{text()}" for n in range(8)
    }
    files["records.jsonl"] = [
        {"_id": f"r{n % 7}", "title": sentence()[:40], "owner": "Иван Петров", "text": text()}
        for n in range(8)
    ]
    files["chat.jsonl"] = [
        {
            "_id": f"m{n}",
            "channel": rng.choice("ab"),
            "author": "sam",
            "date": f"{day()}T10:{rng.randint(10, 59)}",
            "text": text(),
        }
        for n in range(20)
    ]
    return files


def as_read(text):
    return " ".join(text.replace("[x](https://a.example)", "x").replace("**", "").split())


def files_of(made):
    return {
        path.relative_to(made.root): path.read_bytes()
        for pattern in ("entities/**/*.*", "documents/**/*.*", "index.md")
        for path in made.root.glob(pattern)
    }


@pytest.mark.parametrize("seed", range(6))
def test_every_quotation_starts_on_its_cited_line(built, seed):
    checked = 0
    for page in built(random_corpus(seed)).root.glob("entities/*/*.md"):
        for quotation, line, target in QUOTED.findall(page.read_text(encoding="utf-8")):
            lines = (page.parent / unquote(target)).read_text(encoding="utf-8").split("\n")
            cited, rest = (
                as_read(" ".join(each))
                for each in (lines[int(line) - 1 :][:1], lines[int(line) - 1 :])
            )
            fenced = re.fullmatch(r"(`+) ?(.*?) ?\1", quotation)
            assert any(
                0 <= rest.find(each) < len(cited)
                for each in (quotation, fenced and fenced[2])
                if each
            )
            checked += 1
    assert checked > 12


@pytest.mark.parametrize("seed", range(3))
def test_every_relation_stands_on_its_cited_line(built, seed):
    made = built(random_corpus(seed))
    relations = made.map.sql("SELECT path, line, value, evidence FROM relations").rows()
    for path, line, value, _ in relations:
        assert value in (made.root / path).read_text(encoding="utf-8").split("\n")[line - 1]
    assert len({evidence for *_, evidence in relations}) >= 4


@pytest.mark.parametrize("seed", range(3))
def test_a_refresh_gives_the_pages_of_a_rebuild(built, seed):
    files, changes = random_corpus(seed), random_corpus(seed + 10)
    made = built(files)
    for name in random.Random(seed).sample(sorted(changes), 2):
        files[name] = changes[name]
        made.refresh({name: changes[name]})
    assert files_of(made) == files_of(built(files))


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_records_does_not_change_the_map(built, seed):
    files = random_corpus(seed)
    shuffled = {
        name: random.Random(seed).sample(content, len(content))
        if isinstance(content, list)
        else content
        for name, content in reversed(files.items())
    }
    assert files_of(built(files)) == files_of(built(shuffled)) != {}


def test_a_hub_stays_small_and_keeps_its_full_list_beside_it(built):
    long = "a folder with a long name/" * 3
    made = built(
        {
            f"{long}{n}.md": f"# =Note {n} {'on matters ' * 20}\n\nWe saw Larkspur {'fail ' * n}."
            for n in range(60)
        }
    )
    page = made.root / made.pages["Larkspur"]["page"]
    rows = [line.split("\t") for line in page.with_suffix(".tsv").read_text().splitlines()[1:]]
    assert page.stat().st_size < 4096
    assert len(rows) == 60 and all((made.root / row[2]).exists() for row in rows)
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_overview_is_a_definition_and_facts_do_not_repeat(built):
    notes = [
        "Larkspur is a billing service that replaces the old one.",
        *[f"We agreed that Larkspur launches in week {n}." for n in range(4)],
    ]
    head, _, rest = built(notes).page("Larkspur").partition("## Key facts")
    assert notes[0] in head
    assert rest.count("launches in week") == 1


def test_versions_of_a_document_stand_together_newest_first(built):
    titles = ["Design v1", "Budget", "Design v2", "Rota"]
    made = built(
        [
            f"---\ntitle: {title}\ndate: 2026-03-0{day}\n---\nWe like Larkspur."
            for day, title in enumerate(titles, 1)
        ]
    )
    assert re.findall(r"^- \[(.*?)\]", made.page("Larkspur"), re.MULTILINE) == [
        "Rota",
        "Design v2",
        "Design v1",
        "Budget",
    ]


def test_a_page_does_not_change_with_unrelated_documents(built):
    made = built(["We like Larkspur.", "We test Larkspur."])
    before = made.page("Larkspur")
    made.refresh({"x.md": "We like Heron.", "y.md": "We test Heron."})
    assert "Heron" in made.pages and made.page("Larkspur") == before


def test_a_refresh_reads_only_what_changed_and_keeps_nothing_withdrawn(built, monkeypatch):
    gone = "Larkspur was approved by the quorvex board."
    made = built({"a.md": gone, "b.md": "We like Larkspur.", "c.md": "We test Larkspur."})
    assert gone in made.page("Larkspur")
    read, excerpts = [], reading.excerpts
    monkeypatch.setattr(
        reading, "excerpts", lambda batch: read.extend(batch.texts["text"]) or excerpts(batch)
    )
    made.refresh({"a.md": "We ship Larkspur."})
    assert read == ["We ship Larkspur."]
    assert gone not in made.map.sql("FROM stored.excerpts")["text"]


def test_pages_are_the_same_in_batches_of_any_size(built, monkeypatch):
    whole = files_of(built(random_corpus(1)))
    monkeypatch.setattr(pages, "LINKS_AT_ONCE", 50)
    assert files_of(built(random_corpus(1))) == whole


def test_a_page_that_a_failed_run_wrote_is_put_back_with_its_document(built, monkeypatch):
    made = built({"a.md": "We like Larkspur.", "b.md": "We test Larkspur."})
    before = made.page("Larkspur")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(writing.Files, "finish", lambda _: 1 / 0)
        made.refresh({"a.md": "Larkspur was approved by the board."})
    assert made.page("Larkspur") != before
    made.refresh({"a.md": "We like Larkspur."})
    assert made.page("Larkspur") == before


def test_the_guide_for_agents_is_short(built):
    assert len((built(["Hello."]).root / "AGENTS.md").read_text().split()) < 300


@pytest.mark.parametrize("name", ["CON", "../x", "a:b?", "山田太郎", "🙂", "trailing. ", "x" * 999])
def test_a_file_name_is_safe_everywhere(name):
    assert re.fullmatch(r"(?!con$)[a-z0-9_][a-z0-9_-]{0,63}", slug(name))


def test_entities_whose_names_make_one_file_name_get_a_page_each(built):
    made = built([f"We {verb} Иван Петров and Ivan Petrov." for verb in ("met", "rang")])
    assert len(list(made.root.glob("entities/*/ivan-petrov*.md"))) == 2


def test_a_citation_opens_by_its_target(built):
    made = built(
        {
            "deep/down/a.md": "Intro.\n\nWe agreed that Larkspur ships first.",
            "b.md": "We like Larkspur.",
        }
    )
    assert "[a.md:3](../../../corpus/deep/down/a.md)" in made.page("Larkspur")
    assert "Larkspur ships first" in made.map.show("../../../corpus/deep/down/a.md:3")
