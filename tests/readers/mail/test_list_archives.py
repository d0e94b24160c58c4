import base64
import quopri

import pytest
from readers.samples import Folder, evidence, mail


def posted(body: str, number: int = 1, **headers: str) -> str:
    usual = {"From": "oda at mill.example (Oda Lind)", "Date": "Tue Feb  3 08:00:00 2015"}
    usual |= {"Subject": "[millers] Sluice", "Message-ID": f"<{number}@mill.example>"}
    lines = "".join(f"{name}: {value}\n" for name, value in (usual | headers).items())
    return f"From oda at mill.example  Wed Feb  4 09:30:00 2015\n{lines}\n{body}\n\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_archive_named_txt_is_its_messages(folder: Folder, encoding: str, newline: str) -> None:
    body = "Shut.\n\nFrom Monday 9:00 until spring 2016 it stays shut."
    archive = (posted(body) + posted("Open.", 2)).replace("\n", newline)
    first, second = folder.records("2015-February.txt", archive.encode(encoding))
    assert (first.text, second.text) == (body, "Open.")
    assert (first.author, first.date) == ("Oda Lind <oda@mill.example>", "2015-02-03T08:00:00")


@pytest.mark.parametrize(
    ("headers", "author"),
    [
        ({"From": "o at mill.example (Lind, Oda (Ops))"}, "Lind, Oda (Ops) <o@mill.example>"),
        ({"From": "o at mill.example (=?utf-8?q?=C3=85sa?=)"}, "Åsa <o@mill.example>"),
        ({"From": "o at mill.example (o at mill.example)"}, "o@mill.example"),
        ({"From": "Oda at Home <o@mill.example>"}, "Oda at Home <o@mill.example>"),
        ({"From": "millers@mill.example (Oda Lind)"}, "Oda Lind"),
        (
            {"From": "Oda via All <all@x.org>", "List-Id": "all", "Reply-To": "Oda <o@x.org>"},
            "Oda <o@x.org>",
        ),
        ({"From": "Oda <IMCEANOTES-o+40mill+2Eexample@x.org>"}, "Oda <o@mill.example>"),
    ],
)
def test_the_author_is_the_writer(folder: Folder, headers: dict[str, str], author: str) -> None:
    assert folder.record("a.txt", posted("Shut.", **headers)).author == author


@pytest.mark.parametrize("date", ["Fri, 4 Jan 1980 10:00:00 +0000", "1 Jan 4501 00:00", "soon"])
def test_an_absurd_date_gives_way_to_the_envelopes(folder: Folder, date: str) -> None:
    assert folder.record("a.txt", posted("Shut.", Date=date)).date == "2015-02-04T09:30:00"


@pytest.mark.parametrize("separator", [b"From \r\n", b"From -\n", b"From oda@mill.example\n"])
def test_a_bare_from_line_separates_messages(folder: Folder, separator: bytes) -> None:
    data = separator + mail("a") + b"\n" + separator + mail("b")
    for name in ("Inbox", "a.eml"):
        assert [each.text for each in folder.records(name, data)] == ["a", "b"]


TEXT = "Die Mühle läuft, wenn level = 3 ist, und das Wehr bleibt bis zum Frühjahr geschlossen."


@pytest.mark.parametrize(
    "body",
    [
        base64.encodebytes(TEXT.encode()).decode(),
        quopri.encodestring(TEXT.encode()).decode(),
        f"--b1\nContent-Type: text/plain; charset=utf-8\n\n{TEXT}\n--b1--",
    ],
)
def test_a_body_is_decoded_though_the_archive_dropped_its_headers(
    folder: Folder, body: str
) -> None:
    assert folder.record("a.txt", posted(body)).text == TEXT


def test_code_is_not_taken_for_an_encoding(folder: Folder) -> None:
    body = "colour=FF0000\nif a == b: pass"
    assert folder.record("a.txt", posted(body)).text == body


def test_what_the_list_adds_is_no_evidence(folder: Folder) -> None:
    part = "-------------- next part --------------"
    body = (
        f"Shut.\n\nCheers,\nOda\n{'_' * 47}\nMillers mailing list\nmillers at mill.example\n\n"
        f"{part}\nA non-text attachment was scrubbed...\nName: a.png\nURL: <http://x.org/a>\n"
        f"{part}\nlevel 3"
    )
    assert evidence(folder.record("a.txt", posted(body))) == "Shut. level 3"
