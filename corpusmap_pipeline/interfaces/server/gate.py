"""Decides who is asking, before any route sees the request."""

import ipaddress
import logging
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.interfaces.server.tokens import Grant, Tokens
from corpusmap_pipeline.interfaces.site.rendering import POLICY, STATIC, Frame

log = logging.getLogger(__name__)
LONGEST_ADDRESS = 16_000  # bytes
LOCAL_USER = Grant("", may_curate=True)
PUBLIC = {"/sign-in", *(f"/static/{name}" for name in STATIC)}
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
HEADERS = {
    "content-security-policy": f"{POLICY}; form-action 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",  # nothing may outlast a revocation in a browser or a proxy
}


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None


def is_loopback(host: str) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def cookie_name(request: Request) -> str:
    """A name with the port in it, since browsers share cookies between a host's ports."""
    return f"corpusmap-{request.url.port or 'token'}"


def sign_in_page(back: str, problem: str = "", status: int = 401) -> Response:
    page = Frame().render("sign_in", "Sign in", back=back, problem=problem)
    return HTMLResponse(page, status, {"www-authenticate": "Bearer"} if status == 401 else None)


class Gate:
    """Puts the caller's `Grant` in the request's state, or answers in the application's place."""

    def __init__(self, app: ASGIApp, tokens: Tokens, hosts: Iterable[str], is_local: bool) -> None:
        self.app, self.tokens = app, tokens
        self.hosts = {host.lower() for host in hosts}
        # Once it needs tokens it always does, even if their file is lost.
        self.needs_token = tokens.are_in_use or not is_local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        self.needs_token = self.needs_token or self.tokens.are_in_use
        request = Request(scope)
        refusal = self._check_address(request) or self._identify(request)
        return await (refusal or self.app)(scope, receive, with_headers)

    def _check_address(self, request: Request) -> Response | None:
        """Refuses requests from other sites' pages, also through DNS rebinding."""
        scope, headers = request.scope, request.headers
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return PlainTextResponse("That address is too long.", 414)
        authority, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            parts, origin_authority = urlsplit(f"//{authority}"), urlsplit(origin or "").netloc
            host, _ = parts.hostname or "", parts.port
        except ValueError:
            return PlainTextResponse("The Host or Origin header is malformed.", 400)
        is_proxied = any(name in headers for name in PROXY_HEADERS)
        if not self.needs_token and (is_proxied or not is_loopback(host)):
            return PlainTextResponse("Without tokens, only this machine is served.", 421)
        if not (is_loopback(host) or _ip_address(host) or host in self.hosts):
            return PlainTextResponse("Unknown host name; name it to serve with --allow-host.", 421)
        if origin is not None and origin_authority.lower() != authority:
            return PlainTextResponse("Requests from other sites are refused.", 403)
        return None

    def _identify(self, request: Request) -> Response | None:
        path, is_mcp = request.scope["path"], request.scope["path"].startswith("/mcp")
        if path in PUBLIC:
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            token = "" if is_mcp else request.cookies.get(cookie_name(request), "")
        try:
            grant = self.tokens.grant_of(token.strip()) if self.needs_token else LOCAL_USER
        except (CorpusMapError, OSError) as error:
            log.error("%s", error)
            return PlainTextResponse("The server cannot read its tokens.", 503)
        if grant:
            request.state.grant = grant
            return None
        if is_mcp:
            needed = "Send a valid token in the header Authorization: Bearer TOKEN."
            return PlainTextResponse(needed, 401, {"www-authenticate": "Bearer"})
        query = request.scope["query_string"].decode("latin-1")
        address = request.scope["raw_path"].decode("latin-1") + (query and f"?{query}")
        return sign_in_page(address if request.method == "GET" else "/")
