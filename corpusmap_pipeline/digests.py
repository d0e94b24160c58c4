"""Digests, which name files and tell when work must be done again."""

import os
import re
import sys
import time
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
import xxhash

# A file that changed this recently can change again within the same tick of its disk's clock.
SETTLING_NS = 3 * 10**9
# Python's docstrings, comments and empty lines. Strings are matched too, so as to be kept whole.
_COMMENTARY = re.compile(
    # A docstring opens the module or a block. A closing bracket or operator shows a mere value.
    rb"""(?=[\s#"'])(?:"""
    rb'(?:\A|(?<=:))(?:\s*#[^\n]*+)*+(?:\A|\n)\s*(?>"{3}.*?"{3})(?!\s*[]}),.%+])'
    rb"""|("{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    rb"|\s*+#[^\n]*|\n(?= *\n))",
    re.DOTALL,
)


def hash64(*values: object) -> int:
    """A 64-bit digest of plain values and structs."""
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(values, order="deterministic"))


def digest(*values: object) -> str:
    return f"{hash64(*values):016x}"


def of_file(path: str | Path) -> str:
    total = xxhash.xxh3_128()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):
            total.update(block)
    return total.hexdigest()


def stamp(status: os.stat_result) -> int:
    """A digest of a file's size, inode and times, or 0 if they cannot vouch for its bytes."""
    # On Windows, st_ctime is the time of creation.
    if time.time_ns() - status.st_ctime_ns <= SETTLING_NS or sys.platform == "win32":
        return 0
    return hash64(f"{status.st_size} {status.st_ino} {status.st_ctime_ns} {status.st_mtime_ns}")


def of_source(path: str | Path) -> str:
    """A digest of a file of this package. Editing a comment or a docstring leaves it the same."""
    content = Path(path).read_bytes()
    if Path(path).suffix == ".py":
        content = _COMMENTARY.sub(rb"\1", content).strip()
    return xxhash.xxh3_128_hexdigest(content)


def of_code(*packages: str) -> str:
    """A digest of these subpackages' code and data, so that an upgrade redoes what it affects."""
    return digest([each for package in packages for each in _of_package(package)])


@cache
def _of_package(package: str) -> list[str]:
    paths = Path(str(files(f"corpusmap_pipeline.{package}"))).rglob("*.*")
    return [of_source(path) for path in sorted(paths) if "__pycache__" not in path.parts]
