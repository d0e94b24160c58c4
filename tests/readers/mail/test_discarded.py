import pytest
from readers.samples import Folder, mail, mbox, zipped

from corpusmap_pipeline.readers.mail.discarded import DELETED, DRAFT, SPAM
from corpusmap_pipeline.readers.record import Record, Skip


def outcomes(items: list[Record | Skip]) -> list[str]:
    assert all(each.by_rule for each in items if isinstance(each, Skip))
    return [each.reason if isinstance(each, Skip) else each.text for each in items]


@pytest.mark.parametrize(
    ("header", "value", "outcome"),
    [
        ("X-Gmail-Labels", "Unread,Spam", SPAM),
        ("X-Gmail-Labels", "Geöffnet,Entwürfe", DRAFT),
        ("X-Gmail-Labels", "Corbeille", DELETED),
        ("X-Gmail-Labels", "Inbox,Contracts/Drafts,Spam filters", "b"),
        ("X-Mozilla-Status", "001b", DELETED),
        ("X-Mozilla-Status", "0011", "b"),
        ("X-Mozilla-Status2", "00200000", DELETED),
        ("X-Mozilla-Keys", "junk", SPAM),
        ("X-Mozilla-Keys", "nonjunk", "b"),
        ("X-Status", "AD", DELETED),
        ("X-Status", "AF", "b"),
        ("X-Spam-Flag", "YES", SPAM),
        ("X-Unsent", "1", DRAFT),
    ],
)
def test_a_header_leaves_a_mail_out(folder: Folder, header: str, value: str, outcome: str) -> None:
    data = mbox(mail("a"), mail("b", None, **{header: value}))
    assert outcomes(folder.items("all.mbox", data)) == ["a", outcome]


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("box/cur/1700000000.M1.host:2,ST", DELETED),
        ("box/cur/1700000000.M1.host!2,D", DRAFT),
        ("box/cur/1700000000.M1.host:2,FS", "a"),
        ("box/.Junk/cur/1700000000.M1.host:2,S", SPAM),
        ("box/.INBOX.Entw&APw-rfe/new/1700000000.M1.host", DRAFT),
        ("E\u0301le\u0301ments supprime\u0301s/old/a.eml", DELETED),
        ("Correo no deseado/a.eml", SPAM),
        ("Inbox/draft.eml", "a"),
    ],
)
def test_its_place_leaves_a_mail_out(folder: Folder, name: str, outcome: str) -> None:
    assert outcomes(folder.items(name, mail("a"))) == [outcome]
    assert outcomes(folder.items("all.zip", zipped({name: mail("a")}))) == [outcome]


@pytest.mark.parametrize("name", ["Trash", "Papierkorb.mbox", "Trash.sbd/Old", "Trash.mbox/mbox"])
def test_each_mail_of_a_discarded_mailbox_is_counted(folder: Folder, name: str) -> None:
    assert outcomes(folder.items(name, mbox(mail("a"), mail("b")))) == [DELETED] * 2


def test_a_folder_that_is_named_as_a_source_is_read(folder: Folder) -> None:
    assert folder.record("Drafts/a.eml", mail("a"), path="Drafts").text == "a"


def test_other_documents_in_such_a_folder_are_read(folder: Folder) -> None:
    assert folder.record("Drafts/plan.md", "Raise the weir.").text == "Raise the weir."
