"""A refresh gives what a rebuild would, at the cost of what changed."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from sites import CHECKOUT, NOTES, Site, holding, jsonl, plain_files, state

from corpusmap_pipeline import open_map

PEOPLE = ["Mira Osei", "Mira Lund", "Tomas Novak", "Priya Raman"]
NAMES = [*PEOPLE, "Mira", "E-1", "E-2", "Larkspur", "Heron", "Northwind Logistics", "SUP-12"]
SENTENCES = [
    "The report was approved by {} after a call with {}.",
    "We hear that {} is now called {}.",
    "Please ask {} ({}) about the loan.",
    "It was {} that replaced {} in the spring.",
]
CORRECTIONS = [
    'merge = [["Heron", "Larkspur"]]',
    'keep_apart = [["Heron", "Larkspur"]]',
    'suppress = ["Tomas Novak"]',
    'rename = { "Mira Osei" = "Mira Osei-Lund" }',
    'retype = { "Larkspur" = "person" }',
    "",
]
FILES = ["notes/a.md", "notes/A b.md", "notes/kickoff.md", "notes/loan.md", "data/c.md"]
RECORD_FILES = ["data/tickets.jsonl", "data/chat.jsonl", "data/people.jsonl", "notes/more.jsonl"]
SOURCES = '[sources.notes]\npath = "notes"\n[sources.data]\npath = "data"\n'

names, people = st.sampled_from(NAMES), st.sampled_from(PEOPLE)
texts = st.builds(str.format, st.sampled_from(SENTENCES), names, names)
days = st.sampled_from(["2026-03-02T09:00:00", "2026-03-02T09:10:00", "2026-03-05T14:00:00"])
channels = st.sampled_from(["ops", "planning-larkspur"])
records = st.one_of(
    st.fixed_dictionaries({"_id": st.sampled_from("abc"), "title": names, "text": texts}),
    st.fixed_dictionaries({"channel": channels, "author": people, "date": days, "text": texts}),
    st.fixed_dictionaries(
        {"id": st.sampled_from(["E-1", "E-2", "E-3"]), "name": people, "role": st.just("Engineer")}
    ),
)
picks = st.integers(0, 99)
changes = st.one_of(
    st.tuples(st.just("write"), st.sampled_from(FILES), texts),
    st.tuples(st.just("append"), st.sampled_from(RECORD_FILES), st.lists(records, max_size=4)),
    st.tuples(st.just("drop_line"), picks, picks),
    st.tuples(st.just("edit_unseen"), picks),
    st.tuples(st.just("rename"), picks, st.sampled_from(["notes/new", "data/new", "data/x/y"])),
    st.tuples(st.just("delete"), picks),
    st.tuples(st.just("correct"), st.sampled_from(CORRECTIONS)),
)


class Nights(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.site = Site(Path(tempfile.mkdtemp())).write(NOTES)
        said = {"channel": "ops", "author": "Mira Osei", "date": "2026-03-02T09:05:00"}
        self.append("data/chat.jsonl", [{**said, "text": "Ask E-1 about Heron."}] * 2)
        self.append("data/people.jsonl", [{"id": "E-1", "name": "Tomas Novak", "role": "Buyer"}])
        self.append("data/tickets.jsonl", [{"_id": "a", "text": "We replaced Heron in SUP-12."}])
        self.correct("")
        self.site.refresh()
        self.files, self.ids = self._files(), self._ids()

    def teardown(self) -> None:
        shutil.rmtree(self.site.home)

    def write(self, name: str, text: str) -> None:
        self.site.write({name: text})

    def append(self, name: str, added: list[dict[str, str]]) -> None:
        path = self.site.corpus / name
        self.write(name, (path.read_text() if path.exists() else "") + jsonl(*added))

    def drop_line(self, pick: int, line: int) -> None:
        lines = (path := self._picked(pick)).read_text().splitlines(keepends=True) or [""]
        del lines[line % len(lines)]
        path.write_text("".join(lines))

    def edit_unseen(self, pick: int) -> None:
        before = (path := self._picked(pick)).stat()
        path.write_text(path.read_text().replace("Osei", "Lund").replace("SUP-12", "SUP-13"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def rename(self, pick: int, stem: str) -> None:
        path = self._picked(pick)
        self.site.move(str(path), stem + path.suffix)

    def delete(self, pick: int) -> None:
        self._picked(pick).unlink()

    def correct(self, corrections: str) -> None:
        self.site.configure(f"{SOURCES}[corrections]\n{corrections}")

    @rule(day=st.lists(changes, min_size=1, max_size=4))
    def night(self, day: list[tuple[str, ...]]) -> None:
        for name, *arguments in day:
            if len(plain_files(self.site.corpus)) > 3 or name != "delete":
                getattr(self, name)(*arguments)
        self.site.refresh(allow_deletions=True)
        assert state(self.site.map) == state(self.site.rebuilt())

    @invariant()
    def a_file_is_written_only_if_its_text_changes(self) -> None:
        before, self.files = self.files, self._files()
        for name in before.keys() & self.files.keys():
            assert (before[name][0] == self.files[name][0]) == (before[name] == self.files[name])

    @invariant()
    def an_entity_keeps_its_id(self) -> None:
        before, self.ids = self.ids, self._ids()
        assert all(before[each] == self.ids[each] for each in before.keys() & self.ids.keys())

    def _picked(self, pick: int) -> Path:
        paths = sorted(plain_files(self.site.corpus).values())
        return paths[pick % len(paths)]

    def _files(self) -> dict[str, tuple[bytes, int]]:
        files = plain_files(self.site.map).items()
        return {name: (path.read_bytes(), path.stat().st_ctime_ns) for name, path in files}

    def _ids(self) -> dict[str, str]:
        return dict(open_map(self.site.map).sql("SELECT anchor, entity_id FROM registry").rows())


TestNights = pytest.mark.system(Nights.TestCase)
TestNights.settings = settings(
    max_examples=int(os.environ.get("REFRESH_EXAMPLES", 3)),
    stateful_step_count=5,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def test_only_what_changed_is_extracted_indexed_and_written(site: Site) -> None:
    site.refresh()
    work = ("documents extracted", "documents indexed", "files written")
    assert [*map(site.refresh().get, work)] == [0, 0, 0]
    site.write({"notes/loan.md": "The loan was refused by Priya Raman of Halden Bank."})
    assert [*map(site.refresh().get, work)] == [1, 1, 2]


def test_force_redoes_the_documents_of_a_date_range(site: Site) -> None:
    days = ["2026-01-31", "2026-02-01", "2026-02-28T23:00:00", "2026-03-01"]
    site.write(
        {"log.jsonl": jsonl(*({"_id": d, "date": d, "text": "Ask Mira Osei."} for d in days))}
    )
    site.refresh()
    before = state(site.map)
    february = site.refresh(force=True, since="2026-02-01", until="2026-02-28")
    assert (february["documents extracted"], february["documents indexed"]) == (2, 2)
    assert site.refresh(force=True)["documents extracted"] == len(NOTES) + len(days)
    assert state(site.map) == before


def test_only_the_chosen_sources_are_refreshed(site: Site) -> None:
    site.configure("".join(f'[sources.{name}]\npath = "{name}"\n' for name in "abc"))
    site.write({f"{name}/old.md": "Ask Mira Osei." for name in "abc"}).refresh()
    site.write({f"{name}/new.md": "Ask Mira Osei again." for name in "abc"})
    (site.corpus / "b/old.md").unlink()
    assert site.build(sources=["c", "a"]).changes["documents added"] == 2
    assert site.doc_ids() == {"a/old.md", "a/new.md", "b/old.md", "c/old.md", "c/new.md"}
    site.refresh()
    assert state(site.map) == state(site.rebuilt())


def test_deleted_text_leaves_the_map_at_once_and_the_disk_after_the_grace(site: Site) -> None:
    secret = "The order was signed by Anna Quorvex of Quorvex Holdings."
    site.write({"a.jsonl": jsonl(*({"_id": f"a{n}", "text": f"{secret} {n}"} for n in range(4)))})
    site.build()
    assert "Quorvex" in str(open_map(site.map).table("catalog").rows())
    (site.corpus / "a.jsonl").unlink()
    site.build()
    opened = open_map(site.map)
    assert "quorvex" not in str([state(site.map), opened.table("catalog").rows()]).lower()
    assert not opened.search("Quorvex").hits
    assert {Path(name).suffix for name in holding(site.map, "quorvex")} >= {".parquet"}
    site.configure("grace_hours = 0")
    site.build()
    assert holding(site.map, "quorvex") == []


@pytest.mark.system
def test_the_script_shows_the_same_on_any_corpus() -> None:
    script = CHECKOUT / "benchmarks" / "refresh_equals_rebuild.py"
    command = [sys.executable, str(script), str(CHECKOUT / "examples/company"), "--nights", "1"]
    assert b"identical" in subprocess.run(command, capture_output=True, check=True).stdout
