"""Restrictions that an export states somewhere other than on the record itself."""

import json
import random

import pytest
from readers.samples import Folder, jsonl, zipped

from corpusmap_pipeline import readers
from corpusmap_pipeline.readers.record import Record


def readers_by_word(folder: Folder, name, value, *words):
    """For each word, the readers of every record that holds it anywhere."""
    items = folder.items(name, value if isinstance(value, str | bytes) else json.dumps(value))
    records = [each for each in items if isinstance(each, Record)]
    return [[each.readers for each in records if word in repr(each)] for word in words]


def limited(*groups):
    results = [{"type": "group", "name": each} for each in groups]
    return {"read": {"restrictions": {"group": {"results": results}, "user": {"results": []}}}}


def page(id_, text, **more):
    body = {"storage": {"representation": "storage", "value": f"<p>{text}</p>"}}
    return {"id": id_, "title": f"Page {id_}", "body": body, **more}


def test_a_page_is_under_the_restrictions_that_its_ancestors_carry(folder: Folder) -> None:
    ancestors = [
        {"id": "1", "title": "Home", "restrictions": limited()},
        {"id": "2", "title": "People", "restrictions": limited("hr", "board")},
        {"id": "3", "title": "Pay", "restrictions": limited("hr", "audit")},
    ]
    value = page("4", "raises", ancestors=ancestors, restrictions=limited())
    assert readers_by_word(folder, "a.json", value, "raises", "People") == [[["hr"]], [["hr"]]]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_restriction_reaches_all_descendants_in_the_file_in_any_order(folder: Folder, name):
    pages = [
        page("1", "welcome"),
        page("2", "salaries", parentId="1", restrictions=limited("hr")),
        page("3", "bonuses", parentId="2"),
        page("4", "clawback", parentId="3"),
        page("5", "leavers", ancestors=[{"id": "1"}, {"id": "2"}]),
        page("6", "canteen", parentId="1"),
        page("7", "looped", parentId="7"),
    ]
    words = ("bonuses", "clawback", "leavers", "welcome", "canteen", "looped")
    for seed in range(5):
        random.Random(seed).shuffle(pages)
        value = jsonl(*pages) if name == "a.jsonl" else {"results": pages}
        assert readers_by_word(folder, name, value, *words) == [[["hr"]]] * 3 + [[None]] * 3


def teams(text, **where):
    usual = {"id": text, "messageType": "message", "chatId": None, "channelIdentity": None}
    usual |= {"from": {"user": {"displayName": "Jon Li"}}, "createdDateTime": "2026-03-02"}
    return usual | {"body": {"contentType": "text", "content": text}} | where


def test_a_teams_chat_is_for_the_group_that_bears_its_id(folder: Folder) -> None:
    chat = {"id": "19:a@thread.v2", "chatType": "group", "topic": "Layoffs"}
    value = {"value": [teams("whisper", chatId="19:a@thread.v2"), chat]}
    found = readers_by_word(folder, "a.json", value, "whisper", "Layoffs")
    assert found == [[["19:a@thread.v2"]]] * 2


@pytest.mark.parametrize(("kind", "expected"), [("private", ["19:c"]), ("standard", None)])
@pytest.mark.parametrize("layout", ["lists", "nested", "beside"])
def test_a_private_teams_channel_restricts_its_messages(folder: Folder, layout, kind, expected):
    channel = {"id": "19:c", "displayName": "Deal", "membershipType": kind}
    messages = [teams("whisper", channelIdentity={"channelId": "19:c"})]
    value = {
        "lists": {"channels": [channel], "messages": messages},
        "nested": channel | {"messages": messages},
        "beside": {"channel": channel, "messages": messages},
    }[layout]
    assert readers_by_word(folder, "a.json", value, "whisper") == [[expected]]


@pytest.mark.parametrize(
    ("space", "more", "expected"),
    [
        ({"spaceType": "DIRECT_MESSAGE"}, {}, ["spaces/A"]),
        ({"spaceType": "SPACE", "accessSettings": {"accessState": "PRIVATE"}}, {}, ["spaces/A"]),
        ({"spaceType": "SPACE"}, {"privateMessageViewer": {"name": "users/7"}}, ["users/7"]),
        ({"spaceType": "SPACE"}, {}, None),
    ],
)
def test_google_chats_api_says_what_is_private(folder: Folder, space, more, expected) -> None:
    message = {"sender": {"displayName": "Jon Li"}, "createTime": "2026-03-02", "text": "whisper"}
    message |= {"space": {"name": "spaces/A", **space}, **more}
    assert readers_by_word(folder, "a.json", {"messages": [message]}, "whisper") == [[expected]]


def conversation(name, text, /, **info):
    message = {"creator": {"name": "Jon Li"}, "created_date": "2026-03-02", "topic_id": "t"}
    members = [{"name": "Jon Li", "email": "jon@x.org"}, {"name": "Bot"}]
    return {
        f"Groups/{name}/messages.json": json.dumps({"messages": [message | {"text": text}]}),
        f"Groups/{name}/group_info.json": json.dumps({"members": members, **info}),
        f"Groups/{name}/File-plan.txt": f"{text} attached",
    }


TAKEOUT = {
    **conversation("DM a", "whisper"),
    **conversation("Space b", "huddle", name="Group Chat"),
    **conversation("Space c", "lunch", name="Canteen"),
    **conversation("Space d", "mystery", name="Board"),
    "Groups/Space d/group_info.json": '{"name": "Boa',
    "Users/User 1/user_info.json": '{"user": {"name": "Jon Li"}, "note": "memberships"}',
}
EXPECTED = {
    "whisper": [["DM a", "jon@x.org"]] * 2,
    "huddle": [["Space b", "jon@x.org"]] * 2,
    "lunch": [None] * 2,
    "mystery": [["Space d"]] * 2,
    "memberships": [[]],
}


@pytest.mark.parametrize("root", ["Takeout/Google Chat", "renamed"])
def test_takeouts_direct_messages_and_their_files_are_for_their_members(folder: Folder, root):
    members = {f"{root}/{name}": data for name, data in TAKEOUT.items()}
    assert readers_by_word(folder, "a.zip", zipped(members), *EXPECTED) == [*EXPECTED.values()]
    files = [folder.write(name, data) for name, data in members.items()]
    records = [each for file in files for each in readers.read(file) if isinstance(each, Record)]
    for word, expected in EXPECTED.items():
        assert [each.readers for each in records if word in each.text] == expected
    assert files[1].path in readers.companions(files[0].path)


@pytest.mark.parametrize(
    "header",
    [
        "Issue key,Status,Security Level",
        "Vorgangsschlüssel,Zusammenfassung,Sicherheitsstufe",
        "Clé de ticket,Description,Niveau de sécurité",
    ],
)
def test_a_security_level_holds_in_any_columns_and_language(folder: Folder, header) -> None:
    table = f"{header}\nOPS-1,leaking,\nOPS-2,layoffs,Board\n"
    assert readers_by_word(folder, "a.csv", table, "leaking", "layoffs") == [[None], [["Board"]]]


def test_a_rooms_security_level_restricts_nothing(folder: Folder) -> None:
    assert folder.record("a.csv", "Raum,Sicherheitsstufe\nLabor,hoch\n").readers is None


def test_an_open_issue_does_not_repeat_its_restricted_parents_summary(folder: Folder) -> None:
    table = (
        "Summary,Issue key,Security Level,Parent key,Parent summary\n"
        "Close the depot,OPS-1,Board,,\nCount the vans,OPS-2,,OPS-1,Close the depot\n"
    )
    assert readers_by_word(folder, "a.csv", table, "depot") == [[["Board"]]]


SPACE = (
    '<hibernate-generic datetime="2026-03-02"><object class="ContentPermissionSet">'
    '<id name="id">5</id><property name="type"><![CDATA[%s]]></property></object>'
)
ISSUES = "<!-- RSS generated by JIRA (9.4) --><rss><item>%s</item></rss>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SPACE % "View", []),
        (SPACE % "Edit", None),
        (ISSUES % '<security id="1">Board</security>', []),
        (ISSUES % '<comment id="1" rolelevel="Admins">hush</comment>', []),
        (ISSUES % '<comment id="1">Done</comment>', None),
        ('<portfolio><security id="2">Gilts</security></portfolio>', None),
    ],
)
def test_an_xml_export_with_anything_restricted_is_for_nobody(folder: Folder, text, expected):
    assert folder.record("a.xml", text).readers == expected
