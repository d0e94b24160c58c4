"""Times each reader on a small and a large file, in CPU time, and prints a Markdown table.

    python benchmarks/readers.py [--msg FILE] [--growth] [WORD ...]

Words choose the rows whose labels hold them. No library writes Outlook's format, so it is timed
only on a file that is given. With --growth the small file is a quarter of the large one, so a
linear reader takes about a quarter of the time.
"""

import argparse
import gzip
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from corpusmap_pipeline.readers import pieces, read
from corpusmap_pipeline.readers.record import Skip, SourceFile
from corpusmap_pipeline.readers.secrets import mask

# The tests already know how to write a sample of each format.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "readers"))
import samples

LINE = "Mira Osei moved the Larkspur launch to January, pending review of SEC-212 in Zürich."
CHAT = {"channel": "ops", "author": "mira", "date": "2026-03-02T14:05:00", "text": LINE * 2}
Case = tuple[str, str, int, Callable[[int], str | bytes]]


def cases(scratch: Path) -> Iterator[Case]:
    """A label, a file name, the large file's count of units, and a maker of so many units."""

    def chat(count: int) -> list[dict[str, str]]:
        return [{"_id": f"m{n}", **CHAT} for n in range(count)]

    def table(count: int) -> list[list[str]]:
        return [["key", "title", "body"], *([f"K-{n}", "Launch", LINE] for n in range(count))]

    def slack(count: int) -> bytes:
        day = [
            {"type": "message", "user": "U1", "ts": f"1772460000.{n}", "text": LINE}
            for n in range(count)
        ]
        listing = '[{"id": "C1", "name": "ops"}]'
        return samples.zipped({"channels.json": listing, "ops/2026-03-02.json": json.dumps(day)})

    cue = f"00:01.000 --> 00:02.000\n<v Mira>{LINE}\n\n"
    cell = {"cell_type": "markdown", "source": LINE}
    mail = samples.mail(f"{LINE}\n" * 20 + f"> {LINE}\n" * 20)
    rows = f"SELECT range _id, '{LINE}' AS text FROM range"
    turns = f"## Launch\n\nMira Osei: I think so. {LINE}\n\nJon Aske: Thanks.\n\n"
    rtf = "Larkspur moved to January.\\par\n"
    yield "Log", "a.log", 600_000, lambda n: f"{LINE}\n" * n
    yield "Text on one line", "a.txt", 600_000, lambda n: LINE * n
    yield "Markdown", "a.md", 100_000, lambda n: "# Plan\n" + f"{LINE}\n" * n
    yield (
        "Markdown, front matter",
        "a.md",
        100_000,
        lambda n: "---\ntitle: Plan\ndate: 2026-03-02\n---\n" + f"{LINE}\n" * n,
    )
    yield "YAML", "a.yaml", 50_000, lambda n: "notes:\n" + f"- {LINE}\n" * n
    yield "JSONL", "a.jsonl", 100_000, lambda n: samples.jsonl(*chat(n))
    yield (
        "JSONL, gzipped",
        "a.jsonl.gz",
        50_000,
        lambda n: gzip.compress(samples.jsonl(*chat(n)).encode()),
    )
    yield "JSON", "a.json", 50_000, lambda n: json.dumps(chat(n))
    yield "CSV", "a.csv", 50_000, lambda n: "\n".join(map(";".join, table(n)))
    yield "XLSX", "a.xlsx", 20_000, lambda n: samples.xlsx({"S": table(n)})
    yield "Parquet", "a.parquet", 50_000, lambda n: samples.parquet(f"{rows}({n})", scratch)
    yield "Slack zip", "a.zip", 50_000, slack
    yield "Mail", "a.eml", 100_000, lambda n: samples.mail(f"{LINE}\n" * n)
    yield "mbox", "a.mbox", 5_000, lambda n: samples.mbox(mail) * n
    yield "PDF", "a.pdf", 3_000, lambda n: samples.pdf(*[f"{LINE}\n" * 50] * (n // 10))
    yield "DOCX", "a.docx", 5_000, lambda n: samples.docx(samples.paragraph(LINE) * n)
    yield "PPTX", "a.pptx", 2_000, lambda n: samples.pptx(*[("Plan", LINE, LINE)] * (n // 10))
    yield "RTF", "a.rtf", 20_000, lambda n: "{\\rtf1\\ansi " + rtf * n + "}"
    yield "HTML", "a.html", 50_000, lambda n: f"<p>{LINE}</p>" * n
    yield "HTML, tags left open", "a.html", 20_000, lambda n: f"<div><header>{LINE}" * n
    yield "Minutes with speakers", "a.md", 20_000, lambda n: turns * n
    yield "Notebook", "a.ipynb", 50_000, lambda n: json.dumps({"cells": [cell] * n})
    yield "VTT", "a.vtt", 50_000, lambda n: cue * n


def timed(file: SourceFile, repeats: int) -> str:
    """Table cells for the file's size, its count of records, and the best of some readings."""
    best, count = float("inf"), 0
    for _ in range(repeats):
        start, count = time.process_time(), 0
        for item in (item for piece in pieces(file) for item in read(piece)):
            if isinstance(item, Skip) and not item.key:
                return f"skipped: {item.reason} | "
            count += not isinstance(item, Skip)
        best = min(best, time.process_time() - start)
    size = file.path.stat().st_size
    amount = f"{size / 1e6:.1f} MB" if size > 1e6 else f"{size / 1e3:.1f} kB"
    records = f", {count:,} records" if count > 1 else ""
    return f"{amount}{records} | {best * 1e3:,.{2 if best < 0.01 else 0}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--msg", type=Path)
    parser.add_argument("--growth", action="store_true")
    arguments = parser.parse_args()
    print("| Reader | Small file | ms | Large file | ms |\n|---|---|--:|---|--:|")
    with TemporaryDirectory() as scratch:
        folder = samples.Folder(Path(scratch))
        for label, name, count, make in cases(Path(scratch)):
            if any(word in label for word in arguments.words):
                small = timed(folder.write(name, make(10)), 10)
                if arguments.growth:
                    small = timed(folder.write(name, make(count // 4)), 1)
                large = timed(folder.write(name, make(count)), 1)
                print(f"| {label} | {small} | {large} |", flush=True)
        if arguments.msg:
            print(f"| MSG | {timed(folder.write('a.msg', arguments.msg.read_bytes()), 10)} | | |")
    text = f"{LINE} See https://example.com/plan.\n" * 200_000
    start = time.process_time()
    mask(text)
    speed = len(text) / 1e6 / (time.process_time() - start)
    print(f"\nMasking: {speed:.0f} MB/s with a URL on every line")


if __name__ == "__main__":
    main()
