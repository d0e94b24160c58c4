"""The `corpusmap` command.

Each module here is one command: its docstring is the help, `configure` adds its arguments, and
`run` calls one plain function and prints. It imports that function inside `run`, so that every
command starts at once.
"""

import argparse
import io
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.paths import DEFAULT_MAP


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def parser() -> argparse.ArgumentParser:
    top = Parser(prog="corpusmap", description="Turn documents into Entity Pages for an agent.")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{found.name}")
        command = commands.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.add_argument(
            "--map", type=Path, metavar="DIR", help=f"the map's folder (default: {DEFAULT_MAP})"
        )
        command.add_argument(
            "--config", type=Path, metavar="FILE", help="the settings (default: corpusmap.toml)"
        )
        command.set_defaults(run=module.run)
    return top


def map_dir(args: argparse.Namespace) -> Path:
    return Path(args.map or DEFAULT_MAP)


def main(argv: list[str] | None = None) -> int:
    # Paths reach Polars, DuckDB and the settings as UTF-8, whatever the locale says.
    if argv is None and sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = parser().parse_args(argv)
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CorpusMapError, OSError) as error:
        print(f"corpusmap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
