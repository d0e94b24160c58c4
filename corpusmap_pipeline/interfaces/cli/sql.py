"""Query the map's tables with DuckDB's SQL."""

import csv
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from itertools import count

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
    from corpusmap_pipeline.interfaces import terminal

    print(terminal.table(columns, rows, WIDEST_CELL))


def _csv(columns: list[str], rows: Rows) -> None:
    def inert(value: object) -> object:
        is_formula = isinstance(value, str) and re.match(r"[\t\r]|\s*[-=+@]", value)
        return f"'{value}" if is_formula else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(inert, row) for row in rows)


def _jsonl(columns: list[str], rows: Rows) -> None:
    keys = _distinct(columns)
    for row in rows:
        print(json.dumps(dict(zip(keys, row, strict=True)), default=str))


def _distinct(columns: list[str]) -> list[str]:
    """A repeated name gets `_1`, `_2` and so on, as in DuckDB's own exports."""
    names: list[str] = []
    for column in columns:
        numbered = (f"{column}_{number}" for number in count(1))
        free = (name for name in numbered if name not in names and name not in columns)
        names.append(next(free) if column in names else column)
    return names


FORMATS = {"table": _table, "csv": _csv, "jsonl": _jsonl}
