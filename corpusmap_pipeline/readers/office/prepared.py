"""A .doc, .odt or .rtf file, made ready for anydoc."""

from dataclasses import dataclass, field
from typing import Literal

from corpusmap_pipeline.readers.office.properties import Properties


@dataclass
class Prepared:
    format: Literal["doc", "odt", "rtf"]
    data: bytes
    properties: Properties = field(default_factory=Properties)
    boxes: str = ""  # text boxes that the body leaves out
    margins: dict[str, list[str]] = field(default_factory=dict)  # by kind, such as "header"
    comments: list[tuple[str, str, str]] = field(default_factory=list)  # text, author and date
