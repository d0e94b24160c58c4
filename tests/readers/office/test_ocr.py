import io
import random
import shutil
import sys

import pypdfium2
import pytest
from msgspec.structs import replace
from PIL import Image
from readers.office.office_samples import scan
from readers.samples import Folder, pdf, zipped
from sites import Site, state

from corpusmap_pipeline.readers import read
from corpusmap_pipeline.readers.office import tessdata
from corpusmap_pipeline.readers.record import OcrContext

SENTENCE = "The harbour crane needs oil"
needs_tesseract = pytest.mark.skipif(
    not {"eng", "deu"} <= set(tessdata.installed_models() or ()),
    reason="needs the ocr extra, and Tesseract's files for English and German",
)


def joined(*files):
    whole = pypdfium2.PdfDocument.new()
    for each in files:
        whole.import_pages(pypdfium2.PdfDocument(each))
    whole.save(buffer := io.BytesIO())
    return buffer.getvalue()


@needs_tesseract
@pytest.mark.parametrize(("kind", "degrees"), [("PDF", 0), ("PNG", 180), ("JPEG", 90)])
def test_a_scan_is_read_whichever_way_up(folder: Folder, kind, degrees) -> None:
    data = scan(SENTENCE, kind=kind, degrees=degrees)
    assert folder.record(f"a.{kind.lower()}", data, language="en").text == f"[page 1]\n{SENTENCE}"


@needs_tesseract
def test_a_fax_has_a_section_for_each_page(folder: Folder) -> None:
    data = scan(SENTENCE, "We keep it in the ware-\nhouse now", kind="TIFF")
    record = folder.record("a.tif", data, language="en")
    assert record.text[record.sections[1].start :] == "[page 2]\nWe keep it in the warehouse now"


@needs_tesseract
def test_only_the_scanned_pages_of_a_pdf_go_through_ocr(folder: Folder) -> None:
    record = folder.record("a.pdf", joined(pdf("Typed"), scan(SENTENCE)), language="en")
    assert record.text == f"[page 1]\nTyped\n\n[page 2]\n{SENTENCE}"
    assert list(record.ocr.values()) == [SENTENCE]


@needs_tesseract
def test_the_cache_serves_the_same_bytes_in_the_same_language(folder: Folder) -> None:
    data, recognised = scan(SENTENCE), []
    cached = folder.record("a.pdf", data, language="en").ocr
    context = OcrContext(cached, heartbeat=lambda: recognised.append(1))

    def pages_recognised(name, data, language):
        recognised.clear()
        (record,) = read(replace(folder.write(name, data, language=language), ocr=context))
        assert "crane" in record.text
        return len(recognised)

    assert pages_recognised("moved/b.pdf", data, "en") == 0
    assert pages_recognised("c.zip", zipped({"b.pdf": data}), "en") == 0
    assert pages_recognised("a.pdf", data, "de") == 1
    assert pages_recognised("a.pdf", scan("A new crane"), "en") == 1


@needs_tesseract
def test_a_picture_without_words_gives_no_text(folder: Folder) -> None:
    noise = Image.frombytes("L", (100, 60), random.Random(1).randbytes(6000)).resize((500, 300))
    noise.save(buffer := io.BytesIO(), "PNG")
    (skip,) = folder.items("a.png", buffer.getvalue(), language="en")
    assert skip.reason == "OCR found no words"


@needs_tesseract
def test_a_missing_language_file_is_named(folder: Folder, monkeypatch, tmp_path) -> None:
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert "tesseract-ocr-deu" in folder.skip("a.pdf", scan(SENTENCE), language="de").reason


def test_without_the_extra_scans_are_reported(folder: Folder, monkeypatch) -> None:
    monkeypatch.setitem(sys.modules, "tesserocr", None)
    assert "[ocr]" in folder.skip("a.png", scan(SENTENCE, kind="PNG")).reason
    assert folder.skip("a.pdf", scan(SENTENCE)).reason.startswith("no text layer")
    record, skip = folder.items("a.pdf", pdf("One", "", "Three"))
    assert record.text == "[page 1]\nOne\n\n[page 3]\nThree"
    assert skip.reason.startswith("no text layer on 1 of its pages")


def test_a_logo_is_passed_over(folder: Folder) -> None:
    Image.new("L", (120, 40)).save(buffer := io.BytesIO(), "PNG")
    assert folder.skip("logo.png", buffer.getvalue()).by_rule


@needs_tesseract
@pytest.mark.slow
def test_a_build_recognises_a_scan_once_and_forgets_it_with_its_file(
    site: Site, monkeypatch, tmp_path
) -> None:
    english, model = tessdata.installed_models()["eng"], tmp_path / "models" / "eng.traineddata"
    model.parent.mkdir()
    monkeypatch.setenv("TESSDATA_PREFIX", str(model.parent))
    site.write({"a.pdf": scan(SENTENCE), **{f"{n}.md": f"Note {n}." for n in range(5)}}).refresh()
    assert "a.pdf" not in site.doc_ids()

    shutil.copy(english, model)
    site.refresh()
    assert "a.pdf" in site.doc_ids()

    model.write_bytes(b"broken")  # from here on, only the cache can give the text
    site.move("a.pdf", "filed/b.pdf")
    site.refresh()
    assert "filed/b.pdf" in site.doc_ids()

    shutil.copy(english, model)
    assert state(site.map) == state(site.rebuilt())

    data = (site.corpus / "filed/b.pdf").read_bytes()
    (site.corpus / "filed/b.pdf").unlink()
    site.refresh()
    model.write_bytes(b"broken")
    site.write({"filed/b.pdf": data}).refresh()
    assert "filed/b.pdf" not in site.doc_ids()
