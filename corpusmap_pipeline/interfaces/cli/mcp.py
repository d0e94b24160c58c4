"""Serve the map to an MCP client, over standard input and output."""

from argparse import ArgumentParser, Namespace

from corpusmap_pipeline.interfaces.cli import map_dir


def configure(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace) -> None:
    from corpusmap_pipeline.interfaces.api import open_map

    found = open_map(map_dir(args))  # a wrong folder is reported before the SDK's slow import

    from corpusmap_pipeline.interfaces.mcp_server import serving

    serving(found).run("stdio")
