from email.message import EmailMessage

import pytest
from readers.samples import Folder, evidence, mail, mbox, pdf

from corpusmap_pipeline.readers.record import Record, Skip


def test_a_mail_has_decoded_headers_and_a_date_in_utc(folder: Folder) -> None:
    to = '"Müller, Zoë" <zoe@example.com>, jon@example.com'
    record = folder.record(
        "a.eml", mail("Grüße", Subject="Café ☕ plan", To=to, Message_ID="<1@x>")
    )
    assert (record.kind, record.title, record.text) == ("message", "Café ☕ plan", "Grüße")
    assert (record.key, record.thread, record.date) == ("", "1@x", "2026-03-02T14:00:00")
    assert record.metadata["To"] == "Müller, Zoë <zoe@example.com>\njon@example.com"


def test_replies_share_the_thread_of_the_first_message(folder: Folder) -> None:
    mails = [
        mail("From here on", Message_ID="<1@x>"),
        mail("b", Message_ID="<2@x>", In_Reply_To="<1@x>"),
        mail("c", Message_ID="<3@x>", In_Reply_To="<2@x>", References="<1@x> <2@x>"),
    ]
    records = folder.records("a.mbox", mbox(*mails))
    assert [each.thread for each in records] == ["1@x"] * 3
    assert [each.key for each in records] == ["1@x", "2@x", "3@x"]
    assert [each.text for each in records] == ["From here on", "b", "c"]


@pytest.mark.parametrize(
    "tail",
    [
        "On Mon, 2 Mar 2026 at 09:00, Jon Li\n<jon@example.com> wrote:\n\n> Ship Heron?\n> Jon",
        "-----Original Message-----\nShip Heron?",
        "From: Jon Li\nSent: Monday\nTo: Mira\n\nShip Heron?",
        "-- \nMira Osei, Acme",
        "Best regards,\nMira Osei\nHead of Billing\n\n> Ship Heron?",
        "Sent from my phone",
    ],
)
def test_earlier_messages_and_signatures_are_no_evidence(folder: Folder, tail: str) -> None:
    record = folder.record("a.eml", mail(f"Yes, in May.\n\n{tail}"))
    assert record.text.endswith(tail)
    assert evidence(record) == "Yes, in May."


def test_answers_between_quotations_are_evidence(folder: Folder) -> None:
    body = "> When?\nIn May.\n> Who?\nMira.\nThanks!\nWe will also tell the board."
    expected = "In May. Mira. Thanks! We will also tell the board."
    assert evidence(folder.record("a.eml", mail(body))) == expected


def test_a_forwarded_message_is_evidence(folder: Folder) -> None:
    body = "See below.\n\nFrom: Jon Li\nSent: Monday\n\nHeron slips."
    assert evidence(folder.record("a.eml", mail(body, Subject="FW: Heron"))).endswith("slips.")


def test_a_mail_in_html_alone_has_its_quotations_found(folder: Folder) -> None:
    message = EmailMessage()
    message.set_content("<div>Yes.</div><blockquote>Ship Heron?</blockquote>", subtype="html")
    assert evidence(folder.record("a.eml", message.as_bytes())) == "Yes."


def test_attachments_are_documents_of_their_own(folder: Folder) -> None:
    files = {"../plan.pdf": pdf("Heron"), "tool.exe": b"MZ\0"}
    _, plan, tool = folder.items("a.eml", mail("See these.", files, Message_ID="<1@x>"))
    assert isinstance(plan, Record)
    assert (plan.key, plan.kind, plan.text) == ("1@x/plan.pdf", "document", "[page 1]\nHeron")
    assert tool == Skip("unsupported file type", "1@x/tool.exe", member="tool.exe")


def test_a_mail_that_is_cut_off_is_reported(folder: Folder) -> None:
    cut = mail("Hello", {"a.txt": b"words " * 99})[:-120]
    assert folder.skip("a.eml", cut).reason.startswith("truncated")


@pytest.mark.parametrize("name", ["inbox/12.", "cur/1700000000.M1P2.example.org", "a.0001"])
def test_mail_is_recognised_under_any_name(folder: Folder, name: str) -> None:
    assert folder.record(name, mail("Hello")).kind == "message"


def test_a_mailbox_is_recognised_without_a_suffix(folder: Folder) -> None:
    assert [each.text for each in folder.records("Inbox", mbox(mail("a"), mail("b")))] == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_mail_saved_by_an_editor_is_decoded(folder: Folder, encoding: str) -> None:
    text = "From: Zoë Müller <z@x.org>\nSubject: Grüße aus Köln\n\nDie Prüfung läuft schön."
    record = folder.record("a.eml", text.encode(encoding))
    assert (record.author, record.text) == ("Zoë Müller <z@x.org>", "Die Prüfung läuft schön.")


def test_a_mailbox_without_messages_is_reported(folder: Folder) -> None:
    assert folder.skip("a.mbox", "\n\n").reason == "holds no messages"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基"),
        ("shift_jis", "cp932", "①髙橋"),
        ("ks_c_5601-1987", "cp949", "똠방"),
        ("iso-8859-1", "cp1252", "“5 €”"),
    ],
)
def test_a_charset_means_its_superset(folder: Folder, label: str, codec: str, text: str) -> None:
    head = f"From: a@x.org\nContent-Type: text/plain; charset={label}\n\n"
    assert folder.record("a.eml", head.encode() + text.encode(codec)).text == text


@pytest.mark.parametrize(
    "plain", ["Please open this in a browser.", "The weir opens on Monday at noon."]
)
def test_html_replaces_only_a_plain_placeholder(folder: Folder, plain: str) -> None:
    message = EmailMessage()
    message.set_content(plain)
    message.add_alternative("<p>The weir opens on Monday at noon</p>", subtype="html")
    text = folder.record("a.eml", message.as_bytes()).text
    assert text == (plain if "weir" in plain else "The weir opens on Monday at noon")


def test_a_readers_header_restricts_the_attachments_too(folder: Folder) -> None:
    data = mail("Hello", {"a.txt": b"words", "b.exe": b"MZ\0"}, Readers="hr, legal")
    assert [each.readers for each in folder.items("a.eml", data)] == [["hr", "legal"]] * 3


def test_an_attachment_that_is_sent_as_text_is_read_under_any_name(folder: Folder) -> None:
    message = EmailMessage()
    message.set_content("See this.")
    message.add_attachment("level = 3", filename="weir.setup")
    assert folder.records("a.eml", message.as_bytes())[1].text.strip() == "level = 3"


def test_every_restriction_in_the_header_and_the_opening_holds(folder: Folder) -> None:
    data = mail("Readers: hr, it, legal\n\nHello", {"a.txt": b"words"}, Readers="hr, it, pay")
    data = b"Readers: hr, legal, pay\n" + data
    assert [each.readers for each in folder.items("a.eml", data)] == [["hr"]] * 2
