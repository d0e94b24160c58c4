import gzip
import json
import subprocess
import sys
from collections.abc import Callable, Iterator

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from readers.samples import Folder, docx, jsonl, mail, mbox, paragraph, zipped

from corpusmap_pipeline.readers import pieces, read
from corpusmap_pipeline.readers.limits import LIMITS
from corpusmap_pipeline.readers.record import Record, Skip

Lower = Callable[..., None]
quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "body", "x", "type", "id"]), inner, max_size=3)
    ),
    max_leaves=6,
)
names = st.sampled_from(
    ["_id", "id", "name", "title", "text", "date", "author", "channel", "fields", "comments", "to"]
)


@pytest.fixture
def lower() -> Iterator[Lower]:
    """Lowers limits, so that a small file meets them."""
    before = dict(vars(LIMITS))
    yield vars(LIMITS).update
    vars(LIMITS).update(before)


def test_a_large_file_is_refused_unless_it_is_streamed(folder: Folder, lower: Lower) -> None:
    lower(file_bytes=100)
    assert folder.skip("a.txt", "x" * 101).reason.startswith("too large")
    assert len(folder.records("a.jsonl", jsonl({"text": "x"}) * 50)) == 50
    assert folder.skip("a.jsonl", jsonl({"text": "x" * 101})).reason.startswith("a line is too")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.zip", zipped({"a.txt": "x" * 5000})),
        ("a.zip", zipped({f"{n}.zip": zipped({"a.txt": "x" * 2000}) for n in range(2)})),
        ("a.txt.gz", gzip.compress(b"x" * 5000)),
        ("a.docx", docx(paragraph("x" * 5000))),
    ],
    ids=["zip", "inner zips together", "gzip", "docx"],
)
def test_what_unpacks_to_too_much_is_refused(
    folder: Folder, lower: Lower, name: str, data: bytes
) -> None:
    lower(unpacked_bytes=4000)
    assert folder.skip(name, data).reason.startswith("unpacks to too much")


def test_archives_nest_only_so_deep(folder: Folder) -> None:
    data = zipped({"a.txt": "words"})
    assert folder.record("a.zip", zipped({"in.zip": data})).key == "in.zip#a.txt"
    for _ in range(LIMITS.containers):
        data = zipped({"in.zip": data})
    assert folder.skip("a.zip", data).reason.startswith("nested too deeply")


@pytest.mark.parametrize("depth", [100, 100_000])
def test_deep_nesting_crashes_nothing(folder: Folder, depth: int) -> None:
    deep = "[" * depth + "1" + "]" * depth
    assert folder.skip("a.jsonl", f'{{"a": {deep}}}').reason.startswith("nested too deeply")
    assert folder.record("a.md", f"---\na: {deep}\n---\n# Title").title == "Title"


def test_yaml_aliases_are_not_expanded(folder: Folder) -> None:
    lines = ["a0: &a0 [x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 50))]
    assert folder.record("a.yaml", "\n".join(lines)).metadata == {"a0": "x"}


@quick
@given(
    records=st.lists(st.dictionaries(names, values, min_size=1, max_size=4), min_size=1, max_size=6)
)
def test_any_json_object_becomes_a_record(folder: Folder, records: list[dict[str, object]]) -> None:
    items = folder.items("a.jsonl", "\n".join(map(json.dumps, records)))
    assert sum(isinstance(each, Record) for each in items) == len(records)


@quick
@given(
    texts=st.lists(st.sampled_from(["a", "é" * 90, "From x", "", "{"]), min_size=2, max_size=12),
    size=st.integers(60, 400),
    as_mail=st.booleans(),
)
def test_pieces_read_the_same_as_the_whole(
    folder: Folder, lower: Lower, texts: list[str], size: int, as_mail: bool
) -> None:
    lower(piece_bytes=size)
    lines = [each + "\n" if each in "{" else jsonl({"text": each}) for each in ["a", *texts]]
    file = (
        folder.write("a.mbox", mbox(*map(mail, texts)))
        if as_mail
        else folder.write("a.jsonl", "".join(lines))
    )
    cut = pieces(file)
    assert len(cut) > 1 or file.path.stat().st_size <= size + 400
    assert [each for piece in cut for each in read(piece)] == list(read(file))


def test_a_file_that_is_not_lines_of_utf8_stays_whole(folder: Folder, lower: Lower) -> None:
    lower(piece_bytes=50)
    wide = folder.write("a.jsonl", (jsonl({"text": "x"}) * 50).encode("utf-16"))
    indented = folder.write("b.jsonl", json.dumps([{"text": "x"}] * 50, indent=1))
    assert (pieces(wide), pieces(indented)) == ([wide], [indented])


SAMPLES = {
    "a.md": b"---\ntitle: a\nreaders: [hr]\n---\n# b\n",
    "a.yaml": b"a: |\n  b\n  c\nd: [e]\n",
    "a.json": b'{"items": [{"title": "a", "date": "1/2/2026"}]}',
    "a.csv": b'title,body\na,"b"\n',
    "a.html": b"<table><tr><td>a<td>b</table>",
    "a.mbox": mbox(mail("Yes.\n> No?\n-- \nMira", {"a.txt": b"b"}, To="Zoë <z@x.org>")),
    "a.zip": zipped({"a.txt": "b"}),
}


@settings(quick, max_examples=250)
@given(name=st.sampled_from(sorted(SAMPLES)), at=st.integers(0, 600), noise=st.binary(max_size=6))
def test_a_damaged_file_gives_valid_items(folder: Folder, name: str, at: int, noise: bytes) -> None:
    at %= len(SAMPLES[name])
    items = folder.items(name, SAMPLES[name][:at] + noise + SAMPLES[name][at + 3 :])
    assert items
    for item in items:
        if isinstance(item, Skip):
            assert item.reason.encode()
            assert not item.transient
        else:
            "".join([item.text, item.title, item.key, *item.metadata.values()]).encode()
            edges = [0, *(edge for span in item.ignored for edge in span), len(item.text)]
            assert edges == sorted(edges)


def test_importing_the_readers_loads_no_heavy_library() -> None:
    code = (
        "import sys, corpusmap_pipeline.readers, corpusmap_pipeline.readers.secrets;"
        "print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"polars", "dagster", "duckdb", "detect_secrets", "chardet", "yaml", "pypdfium2"}
    assert heavy.isdisjoint(loaded.stdout.split())
