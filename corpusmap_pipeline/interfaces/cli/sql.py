"""Query the map's tables with DuckDB's SQL."""

import csv
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence

from corpusmap_pipeline.interfaces.cli import map_dir

Rows = Iterable[Sequence[object]]
WIDEST_CELL = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help='such as "SELECT name, type FROM registry"')
    parser.add_argument("--format", choices=FORMATS, default="table")


def run(args: Namespace) -> None:
    from corpusmap_pipeline.storage import sql
    from corpusmap_pipeline.storage.manifest import MapFolder

    with sql.connect(MapFolder(map_dir(args))) as connection:
        result = sql.query(connection, args.query)
        FORMATS[args.format](result.columns, result.iter_rows())


def _table(columns: list[str], rows: Rows) -> None:
    def shown(value: object) -> str:
        text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", "" if value is None else str(value)[:999])
        return text if len(text) <= WIDEST_CELL else f"{text[: WIDEST_CELL - 1]}…"

    cells = [[*map(shown, row)] for row in (columns, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells[0], ["-" * width for width in widths], *cells[1:]:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _csv(columns: list[str], rows: Rows) -> None:
    def inert(value: object) -> object:
        is_formula = isinstance(value, str) and re.match(r"[\t\r]|\s*[-=+@]", value)
        return f"'{value}" if is_formula else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(inert, row) for row in rows)


def _jsonl(columns: list[str], rows: Rows) -> None:
    for row in rows:
        print(json.dumps(dict(zip(columns, row, strict=True)), default=str))


FORMATS = {"table": _table, "csv": _csv, "jsonl": _jsonl}
