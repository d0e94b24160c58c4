"""Print the catalog in use, as YAML that build --catalog takes back."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.api import open_map
    from corpusmap_pipeline.resolution.catalog import types

    print(types.dump(types.of_rows(open_map(map_dir(args)).table("catalog").to_dicts())), end="")
