import gzip

import pytest
from readers.samples import Folder, mail, mbox, pdf, zipped

from corpusmap_pipeline.readers.formats import needs_own_process

PAGE = "<html><body><h1>Sluice</h1><p>Grüße vom Wehr.</p></body></html>"


@pytest.mark.parametrize("name", ["7.txt", "7.md", "7.msg", "7.doc", "7.json"])
def test_mail_is_known_whatever_it_is_called(folder: Folder, name: str) -> None:
    assert folder.record(name, mail("Shut.", Message_ID="<1@x>")).format == "mail"
    assert needs_own_process(folder.write(name, mail("Shut.")))


@pytest.mark.parametrize(
    "text",
    [
        "From: Oda <o@x.org>\nTo: Jon\nDate: 2026-03-02\nSubject: Weir\n\nShut.",
        "From Monday 9:00 until May 2026\nNote: the weir is shut.",
        "Title: Weir\nContent-Type: text/x-rst\n\nShut.",
    ],
)
def test_a_text_that_opens_with_typed_headers_is_read_in_place(folder: Folder, text: str) -> None:
    record = folder.record("memo.txt", text)
    assert (record.format, record.text, record.in_place) == ("text", text, True)
    assert not needs_own_process(folder.write("memo.txt", text))


def test_a_saved_web_page_named_doc_is_read(folder: Folder) -> None:
    data = (
        'Subject: Exported\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n'
        f"--b\nContent-Type: text/html; charset=windows-1252\n\n{PAGE}\n"
        "--b\nContent-Type: image/png\n\nxx\n--b--\n"
    )
    record = folder.record("page.doc", data.encode("cp1252"))
    assert (record.kind, record.title) == ("document", "Sluice")
    assert "Grüße vom Wehr." in record.text


@pytest.mark.parametrize("name", ["page.doc", "page.xls"])
def test_html_under_an_office_name_is_read(folder: Folder, name: str) -> None:
    assert folder.record(name, PAGE).format == "html"


def test_a_pdf_is_known_without_its_suffix(folder: Folder) -> None:
    assert folder.record("download", pdf("Sluice")).format == "pdf"


def test_the_setting_overrides_name_and_content(folder: Folder) -> None:
    assert folder.record("a.txt", "Subject: Weir\n\nShut.", format="EML").kind == "message"
    assert folder.record("a.eml", mail("Shut."), format="text").format == "text"
    assert folder.record("a.dat", PAGE, format=".html").format == "html"


def test_the_setting_reaches_into_archives_but_not_attachments(folder: Folder) -> None:
    data = gzip.compress(mbox(mail("a", {"b.pdf": pdf("Sluice")})))
    assert [each.format for each in folder.records("a.gz", data, format="mbox")] == ["mail", "pdf"]
    assert folder.record("a.dat", zipped({"b.txt": "Shut."}), format="zip").text == "Shut."


def test_an_unknown_setting_names_the_choices(folder: Folder) -> None:
    reason = folder.skip("a.txt", "Shut.", format="letters").reason
    assert '"letters"' in reason
    assert "eml" in reason


def test_hidden_members_of_an_archive_are_counted(folder: Folder) -> None:
    skip = folder.skip("a.zip", zipped({"a.txt": "Shut.", ".old/b.txt": "Open."}))
    assert (skip.key, skip.by_rule) == (".old/b.txt", True)
