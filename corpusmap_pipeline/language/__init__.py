"""What depends on a text's language: detection, stemming, stop words and month names.

A language is its ISO 639-1 code. "" is an undetected language, which is treated as English.
Each library is imported on first use.
"""

from corpusmap_pipeline.language.detection import code_of, detect
from corpusmap_pipeline.language.vocabulary import month_names, stemmer, stop_words

__all__ = ["code_of", "detect", "month_names", "stemmer", "stop_words"]
