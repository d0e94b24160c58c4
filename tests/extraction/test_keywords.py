import pytest

from corpusmap_pipeline.extraction.labels import in_metadata


@pytest.mark.parametrize(("topic", "language"), [("Backups", "en"), ("Sécurité", "fr")])
def test_an_ordinary_word_among_keywords_is_no_evidence_of_a_name(topic, language):
    spans = in_metadata({"keywords": f"{topic}, Quokka"}, "", language)
    assert [span.surface for span in spans if span.cues] == ["Quokka"]
