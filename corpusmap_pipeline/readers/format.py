"""Describes a file format. Each family lists its formats in its `__init__.py`."""

from typing import NamedTuple


class Format(NamedTuple):
    module: str  # under `readers`, with a function `read(content)`
    label: str
    suffixes: str
    plain: bool = False  # parsing it can neither hang nor crash the process
    streamed: bool = False  # it is never held in memory whole
