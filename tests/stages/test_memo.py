"""A changed mailbox or file of records is parsed only where it changed, with the same result."""

import random
from email.message import EmailMessage

import polars as pl
import pytest
from sites import jsonl

from corpusmap_pipeline.runs import workers
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run
from corpusmap_pipeline.stages.documents import intake, stage
from corpusmap_pipeline.storage.tables import CONTENTS, PASSED_OVER, SKIPPED

TEXTS = [
    "The pump in the north hall was replaced, and the new one has been running since Tuesday.",
    "Die Pumpe in der Halle wurde ausgetauscht, und die neue läuft seit Dienstag ohne Störung.",
    "La pompe du hall nord a été remplacée, et la nouvelle fonctionne sans problème depuis mardi.",
    "42",  # too short to tell, so it takes the language of those before it
]


@pytest.fixture(autouse=True)
def without_workers(monkeypatch):
    monkeypatch.setattr(intake, "needs_own_process", lambda file: False)


def read(site, name="map", **options):
    """The stored tables of the `documents` stage, and how many documents it parsed."""
    project = locate(None, site.home / name, site.config)
    with open_run(project, Options(allow_deletions=True, **options)) as run:
        stage.refresh(run, project.sources)
        tables = [
            run.staging.read(t).sort(pl.all()).rows() for t in (CONTENTS, SKIPPED, PASSED_OVER)
        ]
        return tables, run.processed["documents", "corpus"]


def mail(number, text, attached=()):
    message = EmailMessage()
    message["From"], message["Message-ID"] = "mira@acme.example", f"<{number}@acme.example>"
    message.set_content(text)
    for each in attached:
        message.add_attachment(each, filename="note.txt")
    if attached:
        message.set_boundary("cut")
    return f"From mira@acme.example Mon Mar  2 09:00:00 2026\n{message}\n"


def some_mail(chance):
    return mail(
        chance.randrange(9), chance.choice(TEXTS), chance.choices(TEXTS, k=chance.randrange(3))
    )


def some_line(chance):
    plain = {"title": f"Pump {chance.randrange(5)}", "text": chance.choice(TEXTS)}
    more = [
        *[{}] * 6,
        {"date": "01/02/2026"},  # another record settles the order
        {"date": "25/02/2026"},
        {"date": "02/25/2026"},
        {"readers": ["hr"]},
        {"channel": "ops", "author": "Mira", "date": "2026-03-02", "title": ""},
        {"comments": [{"author": {"accountId": "a17"}, "body": "Done."}]},
        {"assignee": {"accountId": "a17", "displayName": "Mira Osei", "timeZone": "UTC"}},
    ]
    return "not JSON\n" if chance.random() < 0.05 else jsonl(plain | chance.choice(more))


@pytest.mark.parametrize(("name", "entry"), [("a.mbox", some_mail), ("a.jsonl", some_line)])
def test_after_any_edit_the_reading_equals_a_fresh_one(site, name, entry):
    chance = random.Random(3)
    entries = [entry(chance) for _ in range(3)]
    for night in range(10):
        for _ in range(2):
            entries.insert(chance.randrange(len(entries)), entry(chance))
        for _ in range(1 + (len(entries) > 6)):
            del entries[chance.randrange(len(entries))]
        entries += entries[-1:] * (night % 5 == 0)
        site.write({name: "".join(entries)})
        assert read(site)[0] == read(site, f"fresh-{night}")[0]


def test_only_new_entries_are_parsed_unless_the_run_is_forced(site):
    def write(count):
        lines = jsonl(*({"_id": f"r{n}", "text": TEXTS[0]} for n in range(count)))
        site.write(
            {
                "a.jsonl": lines,
                "a.mbox": "".join(mail(n, TEXTS[0], TEXTS[1:2]) for n in range(count)),
            }
        )

    write(5)
    _, at_first = read(site)
    write(6)
    assert read(site)[1] == 3
    assert read(site, force=True)[1] == at_first + 3


def test_a_changed_setting_reaches_entries_whose_bytes_are_the_same(site):
    site.write({"a.jsonl": jsonl({"_id": "a", "text": TEXTS[0]})})
    read(site)
    site.configure('[sources.corpus]\npath = "."\nlanguage = "nl"')
    assert read(site)[0] == read(site, "fresh")[0]


@pytest.fixture
def sent(monkeypatch):
    """The names of the files that go to workers, which here run in this process."""
    names = []

    def here(self, work, batches, on_crash):
        for batch in batches:
            names.extend(file.name for file in batch)
            yield intake.read_batch(*work.args[:2], None, batch)

    monkeypatch.setattr(workers.Pool, "map", here)
    return names


def test_a_large_file_goes_to_workers_only_if_much_of_it_is_new(site, monkeypatch, sent):
    monkeypatch.setattr(workers, "WORTH_PROCESSES_BYTES", 10_000)
    lines = [jsonl({"title": f"Pump {number}", "text": TEXTS[0]}) for number in range(1000)]
    for count, is_sent in (100, True), (101, False), (1000, True):
        sent.clear()
        site.write({"a.jsonl": "".join(lines[:count])})
        read(site)
        assert ("a.jsonl" in sent) == is_sent


def test_a_file_that_needs_a_worker_takes_no_others_with_it(site, monkeypatch, sent):
    monkeypatch.setattr(intake, "needs_own_process", lambda file: file.name == "a.mbox")
    site.write({"a.mbox": mail(1, TEXTS[0]), "b.txt": TEXTS[1]})
    (contents, *_), _ = read(site)
    assert {"a.mbox", "b.txt"} <= {row[2] for row in contents}
    assert sent == ["a.mbox"]
