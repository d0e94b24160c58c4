"""Digests, which name files and tell when work must be done again."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
import xxhash


def number(*values: object) -> int:
    """A 64-bit digest of plain values and structs."""
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(values, order="deterministic"))


def digest(*values: object) -> str:
    return f"{number(*values):016x}"


def of_file(path: str | Path) -> str:
    total = xxhash.xxh3_128()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):
            total.update(block)
    return total.hexdigest()


@cache
def of_code(*packages: str) -> str:
    """A digest of these subpackages' files, so that an upgrade redoes the stages it changes."""
    roots = [Path(str(files(f"corpusmap_pipeline.{package}"))) for package in packages]
    return digest(
        [
            of_file(path)
            for root in roots
            for path in sorted(root.rglob("*.*"))
            if "__pycache__" not in path.parts
        ]
    )
