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


def readers_by_file(folder: Folder, files: Mapping[str, object], packed: bool) -> dict[str, object]:
    items = read_export(folder, files, packed)
    return {name.removeprefix("export/").partition("#")[0]: each.readers for name, each in items}


@pytest.mark.parametrize("packed", [False, True])
def test_a_file_is_as_restricted_as_the_messages_that_share_it(
    folder: Folder, packed: bool
) -> None:
    files = {
        "ops/2026-03-05.json": [said("See", files=[{"id": "F1"}])],
        "hush/2026-03-05.json": [said("See", files=[{"id": "F1"}, {"id": "F2"}])],
        **{f"__uploads/F{number}/a.txt": "words" for number in (1, 2, 3)},
        **dict.fromkeys(["ops/a.txt", "notes.txt", "FC:F9:Plan/deep/er/a.txt"], "words"),
    }
    readers = readers_by_file(folder, EXPORT | files, packed)
    assert [readers[name] for name in files if name.endswith(".txt")] == [
        *(None, ["U1", "m@x.org", "mira"], []),
        *(None, [], []),
    ]


def test_an_upload_is_withheld_once_its_public_message_is_gone(folder: Folder) -> None:
    read_export(folder, EXPORT | {"ops/2026-03-05.json": [said("See", files=[{"id": "F1"}])]})
    upload = folder.write("__uploads/F1/a.txt", "words")
    assert [each.readers for each in read(upload)] == [None]
    assert folder.root / "ops/2026-03-05.json" in companions(upload.path)
    folder.write("ops/2026-03-05.json", "[]")
    assert [each.readers for each in read(upload)] == [[]]


@pytest.mark.parametrize("packed", [False, True])
def test_the_text_export_shows_only_general_to_be_public(folder: Folder, packed: bool) -> None:
    names = ["channels/general.txt", "channels/pay.txt", "dms/jon.txt", "files/a.txt"]
    files = dict.fromkeys(names, "[2026-03-02 09:00:00] mira: Hello")
    assert [*readers_by_file(folder, files, packed).values()] == [None, [], [], []]


@pytest.mark.parametrize("packed", [False, True])
def test_folders_and_listings_of_other_programs_are_read(folder: Folder, packed: bool) -> None:
    files = {
        "channels.json": [{"id": "C1", "name": "Retail", "description": "Shops sell Heron."}],
        "groups.json": [{"id": "sales", "name": "Sales", "description": "Sells it."}],
        "dms/manual.txt": "How to file a document.",
        "Retail/plan.txt": "Open a shop.",
    }
    items = read_export(folder, files, packed)
    assert [(type(each), each.readers) for _, each in items] == [(Record, None)] * 4
    assert "Shops sell Heron." in repr(items)


@pytest.mark.parametrize("packed", [False, True])
def test_a_grid_workspace_has_the_organisations_people(folder: Folder, packed: bool) -> None:
    files = {
        "org_users.json": EXPORT["users.json"],
        "channels.json": [],
        "teams/north/channels.json": [{"id": "C2", "name": "büro"}],
        "teams/north/groups.json": EXPORT["groups.json"],
        "teams/north/bu\u0308ro/2026-03-02.json": [said("Ask <@U2>")],
        "teams/north/hush/2026-03-02.json": [said("hush")],
    }
    found = [each for _, each in read_export(folder, files, packed) if isinstance(each, Record)]
    assert [(each.author, each.text, each.readers) for each in found if each.channel] == [
        ("Mira Osei", "Ask @Jon Li", None),
        ("Mira Osei", "hush", ["U1", "m@x.org", "mira"]),
    ]


def day(folder: Folder, *messages: object) -> list[Record | Skip]:
    items = read_export(folder, EXPORT | {"ops/2026-03-09.json": list(messages)})
    return [each for name, each in items if name == "ops/2026-03-09.json"]


def test_an_apps_message_is_what_its_blocks_say(folder: Folder) -> None:
    run = [{"type": "user", "user_id": "U2"}, {"type": "text", "text": ": level <3"}]
    blocks = [
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "Alarm at the weir"}]},
        {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": run}]},
        {"type": "actions", "elements": [{"type": "button", "text": {"text": "Dismiss"}}]},
    ]
    (record,) = day(folder, said("Alarm", blocks=blocks))
    assert record.text == "Alarm at the weir\n@Jon Li: level <3"


def test_a_shared_message_is_read_only_from_a_public_channel(folder: Folder) -> None:
    card = {"is_share": True, "author_name": "Jon Li", "text": "It leaks"}
    record, skip = day(
        folder, *(said("", attachments=[card | {"channel_id": id}]) for id in ("C1", "G1"))
    )
    assert record.text == "[shared from Jon Li]\nIt leaks"
    assert (type(skip), skip.by_rule) == (Skip, False)


def test_every_entry_of_a_day_is_accounted_for(folder: Folder) -> None:
    items = day(folder, said(""), said("Old", subtype="message_deleted"), "stray")
    assert [each.by_rule for each in items] == [True, True, False]
