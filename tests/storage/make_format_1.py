"""Makes format_1.tar.xz: a small corpus, its settings, and its map as commit 3ad18d1 wrote it.

Install that commit with the `llm` extra in an environment of its own. Then, in this checkout:

    PYTHONPATH=tests python tests/storage/make_format_1.py THAT_ENVIRONMENT/bin/corpusmap
"""

import re
import socket
import sqlite3
import subprocess
import sys
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from models.scripted import Scripted

ARCHIVE = Path(__file__).with_name("format_1.tar.xz")
SETTINGS = """\
corpus = "../corpus"

[sources.letters]
path = "letters"
extractor = "llm"

[sources.notes]
path = "notes"

[corrections]
merge = [["Ilse Brandt", "Ilse Varga"]]

[llm]
url = "URL"
model = "small"
"""
FIRST = {
    "types.yaml": "types: [{name: person}, {name: organisation}, {name: place}, {name: vessel}]",
    "corpus/letters/loan.md": "The loan was approved by Priya Raman of Halden Bank.",
    "corpus/letters/audit.md": "An audit of Halden Bank was led by Priya Raman in Lisbon.",
    "corpus/notes/quay.md": "Yesterday Ilse Varga met Tomas Novak on the quay.",
    "corpus/notes/crane.md": "Please ask Ilse Varga about the crane, or write to Tomas Novak.",
    "corpus/notes/deal.md": "The deal with Tomas Novak was signed by Anna Quorvex.",
    "corpus/notes/calls.jsonl": '{"_id": "call-1", "text": "We spoke with Tomas Novak."}\n',
}
# Her new name becomes the main one, so her id is not the one that a fresh build would give.
SECOND = {
    f"corpus/notes/{thing}.md": f"The order for the {thing} was approved by Ilse Brandt."
    for thing in ("ropes", "buoys", "pumps")
}


def main(command: str) -> None:
    with TemporaryDirectory() as folder, Scripted() as server:
        home = Path(folder)
        settings = {"settings/map.toml": SETTINGS.replace("URL", server.url)}
        arguments = ["--config", "settings/map.toml", "--catalog", "types.yaml"]
        for files in settings | FIRST, SECOND:
            for name, text in files.items():
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_text(text, encoding="utf-8")
            subprocess.run([command, "build", *arguments], cwd=home, check=True)
        paths = sorted(path for path in home.rglob("*") if path.is_file())
        local = [folder, str(Path(command).parents[2]), str(Path.home()), socket.gethostname()]
        telling = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, local))})(?!\w)")
        for path in paths:
            if any(map(telling.search, texts(path))):
                sys.exit(f"{path} holds a path or the name of this machine")
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            for path in paths:
                archive.add(path, str(path.relative_to(home)), filter=anonymous)


def texts(path: Path) -> Iterator[str]:
    """A file's runs of printable bytes, and what it holds in compressed form."""
    yield from map(bytes.decode, re.findall(rb"[ -~]{12,}", path.read_bytes()))
    if path.suffix == ".parquet":
        yield pl.read_parquet(path).write_json()
    if path.suffix in (".db", ".sqlite"):
        with closing(sqlite3.connect(path)) as connection:
            dump = "\n".join(connection.iterdump())
        yield dump
        for blob in re.findall(r"X'([0-9A-F]+)'", dump):
            with suppress(zlib.error):
                yield zlib.decompress(bytes.fromhex(blob)).decode()


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    main(sys.argv[1])
