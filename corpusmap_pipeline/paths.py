"""Paths as the map stores and shows them."""

import os

DEFAULT_MAP = "corpus-map"
StrPath = str | os.PathLike[str]


def relative(path: StrPath, start: StrPath) -> str:
    """`path` from `start`, with forward slashes. On another Windows drive it stays absolute."""
    try:
        found = os.path.relpath(path, start)
    except ValueError:
        found = os.path.abspath(path)
    return found.replace(os.sep, "/")
