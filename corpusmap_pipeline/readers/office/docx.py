"""Word documents as they stand after their tracked changes, with notes and comments."""

from collections.abc import Iterator

import mammoth

from corpusmap_pipeline.readers.content import Content, Unreadable
from corpusmap_pipeline.readers.office import ooxml
from corpusmap_pipeline.readers.office.html import to_text
from corpusmap_pipeline.readers.record import Record
from corpusmap_pipeline.readers.text.plain import first_heading

# Comments are left out unless their references have a style.
_STYLES = "comment-reference => sup\np[style-name='Title'] => h1:fresh"


def read(content: Content) -> Iterator[Record]:
    markup = mammoth.convert_to_html(
        ooxml.opened(content),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    # The arrows link back from each note to its reference.
    text = to_text(markup.replace(">↑</a>", "></a>"))
    if not text:
        raise Unreadable("holds no text")
    yield Record(text=text, title=first_heading(text) or content.stem, format="docx")
