import pytest
import wordfreq

from corpusmap_pipeline.names import dictionary


@pytest.mark.parametrize("language", ["en", "da"])  # a large list and a small one
def test_frequencies_are_those_that_wordfreq_gives(language):
    assert dictionary._frequencies(language) == wordfreq.get_frequency_dict(language)


def test_a_language_without_a_list_has_only_the_english_words():
    assert dictionary.zipf("harbour", "xx") == dictionary.zipf("harbour") > 3


def test_a_german_noun_is_known_in_its_rarer_forms():
    assert not dictionary.is_everyday("kränen", "de")
    assert dictionary.is_noun("kränen", "de")
    assert not dictionary.is_noun("quokka", "de")
