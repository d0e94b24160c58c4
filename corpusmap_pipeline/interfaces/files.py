"""Writes the private files that lie outside a map: tokens, corrections and a GraphML export."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile


def replace(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Replace `path` in one step. The draft is hidden, so that no build reads it as a document."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        try:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            os.chmod(draft.name, mode)
        except OSError:
            os.unlink(draft.name)
            raise
    os.replace(draft.name, path)
