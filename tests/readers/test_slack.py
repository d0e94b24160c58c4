import json
from collections.abc import Mapping
from pathlib import Path

import pytest
from readers.samples import Folder, zipped

from corpusmap_pipeline.readers import companions, read
from corpusmap_pipeline.readers.record import Record, Skip


def said(text: str, ts: str = "1772460000.000100", **more: object) -> dict[str, object]:
    return {"type": "message", "user": "U1", "ts": ts, "text": text, **more}


EXPORT: dict[str, object] = {
    "users.json": [
        {"id": "U1", "name": "mira", "profile": {"real_name": "Mira Osei", "email": "m@x.org"}},
        {"id": "U2", "name": "jon", "real_name": "Jon Li", "profile": {"title": "CTO"}},
    ],
    "channels.json": [{"id": "C1", "name": "ops", "purpose": {"value": "Run Heron"}}],
    "groups.json": [{"id": "G1", "name": "hush", "members": ["U1"], "topic": {"value": "hush"}}],
    "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    "integration_logs.json": [{"channel": "hush", "service": "alerts"}],
    "ops/2026-03-02.json": [
        said("<@U2> see <#C1> &amp; <#G1|hush> <https://x.org|it>", thread_ts="1772460000.000100"),
        said("Done", "1772460060.000200", thread_ts="1772460000.000100"),
        said("Look", "1772460070.000300", attachments=[{"is_share": True, "text": "hush"}]),
    ],
    "hush/2026-03-02.json": [said("hush")],
    "hush/2026-03-03.json": "hush, cut off",
    "hush/2026-03-04.json": "",
    "hush/canvas.md": "hush",
    "hush/attachments/plan.txt": "hush",
    "D1/2026-03-02.json": [said("hush, direct")],
    "unlisted/2026-03-02.json": [said("hush, unlisted")],
}


def read_export(
    folder: Folder, files: Mapping[str, object], packed: bool = False
) -> list[tuple[str, Record | Skip]]:
    """Each item with the place that it came from."""
    texts = {n: each if isinstance(each, str) else json.dumps(each) for n, each in files.items()}
    if packed:
        archive = zipped({f"export/{name}": text for name, text in texts.items()})
        return [(each.key, each) for each in folder.items("slack.zip", archive)]
    written = [folder.write(name, text) for name, text in texts.items()]
    return [(file.name, each) for file in written for each in read(file)]


@pytest.mark.parametrize("packed", [False, True])
def test_messages_have_real_names_and_threads(folder: Folder, packed: bool) -> None:
    records = [each for _, each in read_export(folder, EXPORT, packed) if isinstance(each, Record)]
    first, reply, alone = (each for each in records if each.channel == "ops")
    assert first.text == "@Jon Li see #ops & #private-channel it (https://x.org)"
    assert (first.kind, first.author, first.metadata["user"]) == ("message", "Mira Osei", "U1")
    assert (first.date, first.channel_id) == ("2026-03-02T14:00:00", "C1")
    assert (reply.thread, alone.thread) == (first.thread, "")
    rows = [(each.key, each.title) for each in records if each.kind == "row"]
    assert rows == [("U1", "Mira Osei"), ("U2", "Jon Li")]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("damage", [{}, {"groups.json": '[{"name": "hush'}, {"users.json": "["}])
def test_nothing_private_is_unrestricted(
    folder: Folder, packed: bool, damage: dict[str, str]
) -> None:
    items = read_export(folder, EXPORT | damage, packed)
    public = repr([pair for pair in items if pair[1].readers is None])
    assert "Done" in public
    assert "hush" not in public


def test_private_messages_are_for_their_members(folder: Folder) -> None:
    readers = {name: each.readers for name, each in read_export(folder, EXPORT)}
    assert readers["hush/2026-03-02.json"] == ["U1", "m@x.org", "mira"]
    assert readers["hush/2026-03-03.json"] == ["U1", "m@x.org", "mira"]
    assert readers["D1/2026-03-02.json"] == ["U1", "U2", "jon", "m@x.org", "mira"]
    assert readers["unlisted/2026-03-02.json"] == []


def test_a_change_of_members_shows_in_the_next_reading(folder: Folder) -> None:
    read_export(folder, EXPORT)
    revoked = EXPORT | {"groups.json": [{"id": "G1", "name": "hush", "members": ["U2"]}]}
    assert dict(read_export(folder, revoked))["hush/2026-03-02.json"].readers == ["U2", "jon"]


def test_a_day_depends_on_the_listings_that_are_not_links(folder: Folder, tmp_path: Path) -> None:
    read_export(folder, EXPORT)
    (tmp_path / "outside.json").write_text("[]")
    (folder.root / "mpims.json").symlink_to(tmp_path / "outside.json")
    found = companions(folder.root / "ops/2026-03-02.json")
    assert [each.name for each in found] == [
        "users.json",
        "channels.json",
        "groups.json",
        "dms.json",
    ]
    assert companions(tmp_path / "elsewhere/notes.json") == []


def test_other_json_named_by_its_day_is_no_slack(folder: Folder) -> None:
    record = folder.record("diary/2026-03-02.json", json.dumps([{"text": "Rain."}]))
    assert (record.format, record.readers) == ("json", None)
