"""MCP over streamable HTTP. Each caller has a server of its own, which knows of one map."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskStatus
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from corpusmap_pipeline.interfaces.api import Map
from corpusmap_pipeline.interfaces.mcp_server import serving
from corpusmap_pipeline.interfaces.queues import Queues
from corpusmap_pipeline.interfaces.server.maps import Maps


class McpEndpoint:
    def __init__(self, maps: Maps, queues: Queues, largest_body: int) -> None:
        self._maps, self._queues, self._largest_body = maps, queues, largest_body
        self._apps: dict[tuple[Map, str], ASGIApp] = {}
        self._starting = anyio.Lock()

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        grant = Request(scope).state.grant
        key = self._maps.snapshot(grant.audience).map, grant.name
        async with self._starting:
            if key not in self._apps:
                self._apps[key] = await self._tasks.start(self._run, *key)
        await self._apps[key](scope, receive, send)

    async def _run(self, found: Map, caller: str, *, task_status: TaskStatus[ASGIApp]) -> None:
        server = serving(found, self._queues, caller)
        app = server.streamable_http_app(
            stateless_http=True,
            json_response=True,
            max_request_body_size=self._largest_body,
            # The gate has checked Host and Origin.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        async with server.session_manager.run():
            task_status.started(app)
            await anyio.sleep_forever()
