"""A .doc, .odt or .rtf file, made ready for anydoc."""

from dataclasses import dataclass, field
from typing import Literal

from corpusmap_pipeline.readers.office.properties import Properties


@dataclass
class Prepared:
    format: Literal["doc", "odt", "rtf"]
    data: bytes
    properties: Properties = field(default_factory=Properties)
    hidden: list[str] = field(default_factory=list)  # hidden text that was taken out of `data`
    bold_is_hidden: bool = False  # `data` marks its hidden text as bold, which anydoc reports
    boxes: str = ""  # text boxes that the body leaves out
    margins: dict[str, list[str]] = field(default_factory=dict)  # by kind, such as "header"
    comments: list[tuple[str, str, str]] = field(default_factory=list)  # text, author and date
