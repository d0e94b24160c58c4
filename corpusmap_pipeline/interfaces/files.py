"""Writes the private files that lie outside a map: tokens, corrections and a GraphML export."""

import os
from pathlib import Path
from tempfile import mkstemp


def replace(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Replace `path` in one step. The draft is hidden, so that no build reads it as a document."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = mkstemp(prefix=".", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        os.chmod(draft, mode)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
