"""Puts the server together, and runs it."""

import gc
import logging
import socket
from collections.abc import Callable, Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.queues import Queues
from corpusmap_pipeline.interfaces.server.agents import McpEndpoint
from corpusmap_pipeline.interfaces.server.gate import Gate, is_loopback
from corpusmap_pipeline.interfaces.server.maps import Maps, Unavailable
from corpusmap_pipeline.interfaces.server.routes import Site, frame_of
from corpusmap_pipeline.interfaces.server.tokens import Grant, Tokens
from corpusmap_pipeline.runs.project import Project

log = logging.getLogger(__name__)
LARGEST_BODY = 128 * 1024
MOST_CONNECTIONS = 500
NOT_FOUND = "This map has nothing at that address. It may have been removed; try a search."
UNAVAILABLE = "The server cannot do that just now. Try again later; its log has the cause."


def application(
    project: Project, tokens: Tokens, host: str = "127.0.0.1", allowed_hosts: Sequence[str] = ()
) -> ASGIApp:
    if not tokens.are_in_use and not is_loopback(host):
        raise CorpusMapError(
            f"without tokens, anyone who can reach {host or 'this machine'} could read the map; "
            "run corpusmap token NAME first, or leave out --host"
        )
    if not tokens.are_in_use and project.audience:
        raise CorpusMapError(
            f"{project.folder.root} is the map of audience {project.audience}, which is served "
            "only with tokens; run corpusmap token NAME with the same --map"
        )
    maps = Maps(project)
    maps.warm()
    queues = Queues()
    agents = McpEndpoint(maps, queues, LARGEST_BODY)
    app = Starlette(
        routes=[Route("/mcp", agents), *Site(maps, tokens).routes(queues)],
        exception_handlers={
            HTTPException: _refused,
            Unavailable: _unavailable,
            CorpusMapError: _unavailable,
        },
        lifespan=agents.lifespan,
        max_body_size=LARGEST_BODY,
    )
    return Gate(app, tokens, [host, socket.gethostname(), *allowed_hosts], is_loopback(host))


def _message(request: Request, status: int, title: str, message: str) -> Response:
    if request.scope["path"] == "/mcp":
        return PlainTextResponse(message, status)
    frame = frame_of(getattr(request.state, "grant", Grant("")))
    return HTMLResponse(frame.render("message", title, message=message, back=""), status)


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 404:
        return _message(request, 404, "Not found", NOT_FOUND)
    return _message(request, error.status_code, "Refused", error.detail)


def _unavailable(request: Request, error: Exception) -> Response:
    log.warning("%s", error)
    return _message(request, 503, "Not available", UNAVAILABLE)


def server(app: ASGIApp) -> uvicorn.Server:
    """A Uvicorn server that logs no requests, since their addresses hold questions and names."""
    config = uvicorn.Config(
        app,
        http="h11",  # it bounds a request's headers
        ws="none",
        lifespan="on",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        limit_concurrency=MOST_CONNECTIONS,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def serve(app: ASGIApp, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the address once it takes connections."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except (OSError, OverflowError) as error:
        raise CorpusMapError(
            f"cannot listen on {host} port {port}: {error}; give another --host or --port"
        ) from None
    with listener:
        # A reply's head and body are written apart, and must not wait for each other.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        gc.freeze()  # what is loaded by now stays, so no collection need look at it again
        server(app).run([listener])
