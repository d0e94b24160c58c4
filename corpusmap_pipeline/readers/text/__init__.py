"""Plain text, Markdown, notebooks and transcripts."""

from corpusmap_pipeline.readers import words
from corpusmap_pipeline.readers.format import Format

FORMATS = (
    Format("text.plain", "text", " ".join(words.load("text_suffixes")), plain=True),
    Format("text.notebook", "a notebook", "ipynb"),
    Format("text.transcript", "a transcript", "vtt srt"),
)
