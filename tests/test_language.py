import subprocess
import sys

import pytest
from readers.samples import Folder, jsonl

from corpusmap_pipeline import language
from corpusmap_pipeline.errors import CorpusMapError

GERMAN = "Das Dach des Lagers ist undicht und muss vor dem Winter repariert werden."


@pytest.mark.parametrize(
    ("code", "text", "forms", "stop_word", "march"),
    [
        ("en", "The roof leaks and must be mended before winter.", "roof roofs", "the", "march"),
        ("de", GERMAN, "haus häusern", "für", "märz"),
        ("fr", "Le toit fuit et doit être réparé avant l'hiver.", "cheval chevaux", "les", "mars"),
        ("es", "El tejado tiene goteras y hay que repararlo.", "tejado tejados", "los", "marzo"),
    ],
)
def test_four_languages_work_as_installed(code, text, forms, stop_word, march):
    assert language.detect(f"{text}\x00\x85\ufffe") == code
    assert len(set(map(language.stemmer(code), forms.split()))) == 1
    assert stop_word in language.stop_words(code)
    assert language.month_names(code)[march] == 3


def test_markup_is_not_taken_for_a_rare_language():
    assert language.detect("### Navigation <<GlobalTOC()>>") in ("", "en")
    assert language.detect("Dach magazynu przecieka i trzeba go naprawić przed zimą.") == "pl"


def test_a_language_without_data_is_left_alone():
    assert language.stemmer("zu")("roofs") == "roofs"
    assert not language.stop_words("zu")


def test_a_short_text_takes_the_language_of_its_file_but_not_of_restricted_records(tmp_path):
    notes = jsonl({"text": "?"}, {"text": GERMAN}, {"text": "!"})
    assert [each.language for each in Folder(tmp_path).records("a.jsonl", notes)] == [
        "",
        "de",
        "de",
    ]
    notes = jsonl({"text": GERMAN, "readers": "hr"}, {"text": "!"})
    assert Folder(tmp_path).records("a.jsonl", notes)[1].language == ""


def test_a_sources_language_overrides_detection_and_must_be_known(tmp_path):
    assert Folder(tmp_path).record("a.md", GERMAN, language="pt-BR").language == "pt"
    with pytest.raises(CorpusMapError, match=r'"French" .* such as "fr"'):
        Folder(tmp_path).record("a.md", GERMAN, language="French")


def test_stop_words_load_no_large_library():
    code = (
        "import sys; from corpusmap_pipeline import language; language.stop_words('de');"
        "print(sorted({'babel', 'bm25s', 'numpy', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
