"""Checks the readers against sample files whose content is known.

    python benchmarks/formats.py FOLDER

FOLDER holds `files/`, `EXPECTED.tsv` (a file, and a phrase that it must yield or "SKIP: reason")
and `UNWANTED.tsv` (a file, and a phrase that it must not yield). Exits with 1 on any miss.
OCR is off, so the result does not depend on what is installed.
"""

import argparse
import os
import sys
from functools import cache
from pathlib import Path

from corpusmap_pipeline.readers import read
from corpusmap_pipeline.readers.record import Skip, SourceFile
from corpusmap_pipeline.settings import Source


@cache
def yielded(path: Path) -> str:
    """All that the file gives, with white space collapsed."""
    parts = []
    for item in read(SourceFile(path, path.name, Source(path=str(path.parent)))):
        if isinstance(item, Skip):
            parts.append(f"SKIP: {item.reason}")
        else:
            parts += [item.title, item.text, *item.metadata.values()]
    return " ".join(" ".join(parts).split())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    os.environ["TESSDATA_PREFIX"] = os.devnull
    checks = misses = 0
    for table, wanted in (("EXPECTED.tsv", True), ("UNWANTED.tsv", False)):
        for row in (folder / table).read_text(encoding="utf-8").splitlines()[1:]:
            name, phrase = row.split("\t")
            checks += 1
            if (phrase in yielded(folder / "files" / name)) != wanted:
                misses += 1
                print(f"{name}: {'lacks' if wanted else 'holds'} {phrase!r}")
    print(f"{checks - misses} of {checks} checks passed")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
