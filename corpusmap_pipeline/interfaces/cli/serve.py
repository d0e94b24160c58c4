"""Serve the site and MCP over HTTP, for people and their agents."""

import logging
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmap_pipeline.errors import CorpusMapError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="where to listen; any but loopback needs tokens")
    add("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name of this server")
    add("--tokens", type=Path, metavar="FILE", help="the tokens (default: beside the map)")


def run(args: Namespace) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="corpusmap: %(message)s")
    from corpusmap_pipeline.interfaces.server.app import application, serve
    from corpusmap_pipeline.interfaces.server.maps import locate_served
    from corpusmap_pipeline.interfaces.server.tokens import Tokens

    project = locate_served(args.map, args.config)
    tokens = Tokens.of(project.folder.root, args.tokens)
    if args.tokens and not tokens.are_in_use:  # a typo must not switch the tokens off
        raise CorpusMapError(f"{args.tokens}: no such file; make it with corpusmap token --tokens")
    app = application(project, tokens, args.host, args.allow_host)
    who = "Every request needs a token" if tokens.are_in_use else "Only this machine is served"

    def announce(address: str) -> None:
        print(f"Serving {address}/ and MCP at {address}/mcp\n{who}. Ctrl-C stops.", flush=True)

    serve(app, args.host, args.port, announce)
