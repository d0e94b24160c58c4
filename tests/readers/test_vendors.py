import json

import pytest
from readers.samples import Folder, jsonl

from corpusmap_pipeline.readers.record import Record, SectionKind, Skip
from corpusmap_pipeline.readers.records import wiki

MIRA = {"name": "mosei", "displayName": "Mira Osei", "timeZone": "Africa/Accra", "active": True}
JON = {"accountId": "5b10ac8d82e05b22cc7d4aaa", "displayName": "Jon Li", "timeZone": "Asia/Macau"}


def read(folder: Folder, value, name="a.json", **settings) -> list[Record]:
    data = value if isinstance(value, str) else json.dumps(value)
    items = folder.items(name, data, **settings)
    assert [each for each in items if isinstance(each, Skip) and not each.by_rule] == []
    return [each for each in items if isinstance(each, Record)]


def issue(key="OPS-1", **fields) -> dict:
    return {"id": "10001", "key": key, "fields": {"summary": "Pump leaks", **fields}}


def comment(author, body, **more) -> dict:
    return {"id": "7", "author": author, "body": body, "created": "2026-03-03T10:00:00Z", **more}


def test_each_comment_is_a_section_under_its_authors_label(folder: Folder) -> None:
    comments = [comment(MIRA, "Seal it."), comment(JON, "Done, [~mosei]."), comment(None, "Me too")]
    comments.append({"author": JON, "created": "2026-03-04"})
    (record,) = read(folder, issue(description="It drips.", comment={"comments": comments}))
    assert list(record.metadata) == ["key"]
    authors = ["Mira Osei (@mosei)", "Jon Li", "anonymous"]
    assert [(each.kind, each.author, each.date) for each in record.sections] == [
        (SectionKind.COMMENT, author, "2026-03-03T10:00:00") for author in authors
    ]
    assert all(record.text.startswith(each.author, each.start) for each in record.sections)
    assert "\n\nJon Li, 2026-03-03 10:00:\nDone, @mosei.\n\n" in record.text


def test_an_issue_keeps_names_and_links_and_counts_its_plumbing(folder: Folder) -> None:
    kind = {"name": "Blocks", "inward": "is blocked by", "outward": "blocks"}
    raw = issue(
        reporter=MIRA | {"emailAddress": "mo@x.org", "avatarUrls": {"48x48": "http://x/a"}},
        status={"id": "3", "name": "Open", "statusCategory": {"colorName": "green"}},
        issuelinks=[
            {"id": "9", "type": kind, "outwardIssue": issue("OPS-2")},
            {"id": "8", "type": kind, "inwardIssue": issue("OPS-3")},
        ],
        parent=issue("OPS-4"),
        customfield_1=None,
        customfield_2="0|i00abc:",
        customfield_3={"id": "4", "value": "North", "self": "http://x/api"},
    )
    record, skip = folder.items("a.json", json.dumps(raw))
    assert skip.by_rule and record.author == "Mira Osei (@mosei) <mo@x.org>"
    assert record.metadata == {
        "key": "OPS-1",
        "reporter": record.author,
        "status": "Open",
        "blocks": "OPS-2",
        "is blocked by": "OPS-3",
        "parent": "OPS-4",
        "customfield_3": "North",
    }


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "h2. Cause\r\n* *very* _old_ {{seal_ring}}\n## two",
            "## Cause\n- very old `seal_ring`\n  1. two",
        ),
        ("a{code:java}\nx[0] *= *y*;\n{code}b", "a\n```java\nx[0] *= *y*;\n```\nb"),
        ("{quote}{code:a.js}x{code}{quote}mine", "a.js\n```\nx\n```\nmine"),
        ("{noformat}h1. raw", "```\nh1. raw\n```"),
        (
            "[the *plan*|http://x.org/a_b_c] [http://x.org]",
            "the plan (http://x.org/a_b_c) http://x.org",
        ),
        ("||a||b||\n|1|[c|http://x.org]|", "a | b\n1 | c (http://x.org)"),
        ("{color:red}due{color} -Monday- Friday", "due ~~Monday~~ Friday"),
        ("{quote}one\ntwo{quote}", "> one\n> two"),
        ("!shot.png|thumbnail! [^log.txt]", "[image: shot.png] log.txt"),
        (
            "[INFO] a_b_c 2 * 3 * 4 run -v -x well-known!",
            "[INFO] a_b_c 2 * 3 * 4 run -v -x well-known!",
        ),
    ],
)
def test_wiki_markup_becomes_text(markup: str, text: str) -> None:
    assert wiki.to_text(markup, str) == text


def test_a_document_tree_keeps_dates_ticks_and_struck_words(folder: Folder) -> None:
    def text(words, *marks):
        return {"type": "text", "text": words, "marks": [{"type": each} for each in marks]}

    day = {"type": "date", "attrs": {"timestamp": "1772409600000"}}
    who = {"type": "mention", "attrs": {"id": JON["accountId"]}}
    tasks = [
        {"type": "taskItem", "attrs": {"state": state}, "content": [text(state.lower())]}
        for state in ("DONE", "TODO")
    ]
    nodes = [
        {"type": "paragraph", "content": [who, text(" by "), day, text(" "), text("no", "strike")]},
        {"type": "taskList", "content": tasks},
    ]
    (record,) = read(folder, issue(assignee=JON, description={"type": "doc", "content": nodes}))
    assert record.text == "Jon Li by 2026-03-02 ~~no~~\n- [x] done\n- [ ] todo"


@pytest.mark.parametrize(
    ("level", "readers"), [(None, None), ({"name": "Board"}, ["Board"]), ({"id": "4"}, [])]
)
def test_a_security_level_restricts_an_issue(folder: Folder, level, readers) -> None:
    assert [each.readers for each in read(folder, issue(security=level))] == [readers]


def test_a_security_level_holds_within_another_record(folder: Folder) -> None:
    secret = issue(description="hush", security={"name": "Board"})
    outer, apart = read(folder, {"title": "Sprint 4", "issues": [issue("OPS-2"), secret]})
    assert "hush" not in repr(outer) and (apart.text, apart.readers) == ("hush", ["Board"])


def test_a_restriction_beside_a_list_covers_its_records(folder: Folder) -> None:
    found = read(folder, {"notice": "Readers: hr", "items": [{"text": "a"}]})
    assert [each.readers for each in found] == [["hr"], ["hr"]]


def test_a_security_that_is_traded_restricts_nothing(folder: Folder) -> None:
    assert read(folder, {"title": "Buy", "security": {"name": "Gilts"}})[0].readers is None


@pytest.mark.parametrize(("level", "readers"), [(None, ["Admins"]), ({"name": "Board"}, [])])
def test_a_restricted_comment_is_a_document_of_its_own(folder: Folder, level, readers) -> None:
    hidden = comment(JON, "hush", visibility={"type": "role", "value": "Admins"})
    raw = issue(security=level, comment={"comments": [hidden, comment(MIRA, "open")]})
    raw["renderedFields"] = {"comment": {"comments": [{"body": "<p>hush</p>"}]}}
    record, apart = read(folder, raw)
    assert "hush" not in repr(record) and "Jon" not in repr(record) and "open" in record.text
    assert (apart.text, apart.author, apart.readers) == ("hush", "Jon Li", readers)


def test_jiras_csv_names_people_and_restricts(folder: Folder) -> None:
    table = (
        "Summary,Issue key,Assignee,Assignee Id,Description,Security Level,Comment\n"
        "Leak,OPS-1,,,[~accountid:111] and [~accountid:222],,13/Mar/26 9:00 AM;111;Done; really\n"
        "Seal,OPS-2,Jon Li,111,,,\n"
        "Pay,OPS-3,Ada Roe,222,,Board,\n"
    )
    leak, _, pay = read(folder, table, "a.csv")
    assert leak.text == "Jon Li and account 222\n\nJon Li, 2026-03-13 09:00:\nDone; really"
    assert (leak.readers, pay.readers) == (None, ["Board"])


def test_github_has_logins_and_a_count_is_no_comment(folder: Folder) -> None:
    raw = {"node_id": "I", "html_url": "http://x/1", "number": 1, "title": "T", "comments": 3}
    raw |= {"user": {"login": "mosei", "id": 5, "type": "User"}, "author_association": "MEMBER"}
    raw |= {"labels": [{"name": "bug", "color": "f00"}], "body": None}
    (record,) = read(folder, [raw])
    assert (record.text, record.author, record.metadata["labels"]) == ("", "@mosei", "bug")
    assert not {"MEMBER", "f00", "User", "5"} & set(record.metadata.values())


def test_a_zendesk_note_is_marked_and_its_author_is_looked_up(folder: Folder) -> None:
    said = {"author_id": 2, "created_at": "2026-03-03", "public": False, "html_body": "<p>No</p>"}
    ticket = {"id": 2, "subject": "T", "raw_subject": "T", "description": "Help", "requester_id": 1}
    ticket["comments"] = [said | {"body": "No"}, said | {"body": "Yes", "author_id": 3}]
    users = [
        {"id": n, "name": name, "role": "agent"} for n, name in ((1, "Ada Roe"), (2, "Jon Li"))
    ]
    record, *_ = read(folder, {"tickets": [ticket], "users": users})
    assert (record.author, record.readers) == ("Ada Roe", None)
    assert "Help\n\nJon Li, 2026-03-03, internal note:\nNo\n\naccount 3" in record.text


def test_a_confluence_page_is_text_under_its_restriction(folder: Folder) -> None:
    markup = (
        '<p>See <ac:link><ri:page ri:content-title="Pumps" /></ac:link></p><ac:structured-macro>'
        '<ac:parameter ac:name="language">sh</ac:parameter>'
        "<ac:plain-text-body><![CDATA[a > b]]></ac:plain-text-body></ac:structured-macro>"
    )
    page = {
        "id": "1",
        "title": "T",
        "body": {"storage": {"representation": "storage", "value": markup}},
    }
    page["restrictions"] = {"read": {"restrictions": {"group": {"results": [{"name": "ops"}]}}}}
    (record,) = read(folder, {"results": [page]})
    assert record.text.replace("```", "").split() == ["See", "Pumps", "a", ">", "b"]
    assert record.readers == ["ops"]


def test_a_notion_page_has_its_properties(folder: Folder) -> None:
    owner = {"object": "user", "name": "Jon Li", "type": "person", "person": {"email": "j@x.org"}}
    properties = {
        "Task": {"id": "title", "type": "title", "title": [{"plain_text": "Seal the pump"}]},
        "Stage": {"id": "a", "type": "select", "select": {"name": "Open", "color": "red"}},
        "Owner": {"id": "b", "type": "people", "people": [owner]},
    }
    page = {"object": "page", "id": "p1", "created_time": "2026-03-02", "properties": properties}
    (record,) = read(folder, {"object": "list", "results": [page, page | {"in_trash": True}]})
    assert (record.title, record.author, record.date) == ("Seal the pump", "Jon Li", "2026-03-02")
    assert record.metadata["Stage"] == "Open" and "red" not in record.metadata.values()


def test_teams_messages_form_a_thread(folder: Folder) -> None:
    def message(id_, html, **more):
        usual = {"messageType": "message", "channelIdentity": {"channelId": "c"}, "id": id_}
        usual |= {"from": {"user": {"displayName": "Jon Li"}}, "createdDateTime": "2026-03-02"}
        return usual | {"body": {"contentType": "html", "content": html}} | more

    value = [
        message("1", '<at id="0">Mira</at>&nbsp;knows', subject="Pump"),
        message("2", "<p>Yes</p>", replyToId="1"),
        message("3", "", deletedDateTime="2026-03-03"),
    ]
    assert [(r.kind, r.author, r.thread, r.text) for r in read(folder, {"value": value})] == [
        ("message", "Jon Li", "1", "Pump\nMira knows"),
        ("message", "Jon Li", "1", "Yes"),
    ]


def test_a_google_chat_topic_is_a_thread_if_it_has_a_reply(folder: Folder) -> None:
    usual = {"creator": {"name": "Jon Li", "email": "j@x.org"}, "created_date": "2026-03-02"}
    messages = [usual | {"text": f"m{n}", "topic_id": topic} for n, topic in enumerate("aab")]
    found = read(folder, {"messages": messages}, "Space one/messages.json")
    assert [(each.kind, each.channel, each.thread) for each in found] == [
        ("message", "Space one", thread) for thread in ("a", "a", "")
    ]


def test_a_channel_column_does_not_make_tickets_chat(folder: Folder) -> None:
    raw = {
        "subject": "Leak",
        "text": "Help",
        "from": "Jon",
        "channel": "Email",
        "date": "2026-03-02",
    }
    assert folder.record("a.jsonl", jsonl(raw)).kind == "document"


def test_html_becomes_text_unless_the_record_has_an_id(folder: Folder) -> None:
    raw = {"text": "<p>a &amp; b</p>"}
    found = folder.records("a.jsonl", jsonl(raw, raw | {"_id": "x"}))
    assert [each.text for each in found] == ["a & b", raw["text"]]
