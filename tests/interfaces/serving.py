"""The real server in a thread, on a free port of loopback."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from selectolax.lexbor import LexborHTMLParser

from corpusmap_pipeline.interfaces.server import app
from corpusmap_pipeline.interfaces.server.tokens import Tokens
from corpusmap_pipeline.runs.project import locate


def bearer(token):
    return {"authorization": f"Bearer {token}"} if token else {}


@dataclass
class Served:
    address: str
    tokens: Tokens
    http: httpx2.Client

    def get(self, path, token=None, **headers):
        return self.http.get(path, headers=bearer(token) | headers)

    def page(self, path, token=None):
        reply = self.get(path, token)
        assert reply.status_code == 200, reply.text
        return LexborHTMLParser(reply.text)

    def correct(self, kind, *names, token=None, **fields):
        form = {"kind": kind, "name": names, **fields}
        return self.http.post("/corrections", data=form, headers=bearer(token))

    def call(self, token, *calls):
        """The replies to (tool, arguments) pairs, through the SDK's own client."""

        async def replies():
            async with (
                httpx2.AsyncClient(headers=bearer(token), trust_env=False, timeout=60) as http,
                Client(streamable_http_client(f"{self.address}/mcp", http_client=http)) as client,
            ):
                return [(await client.call_tool(*each)).content[0].text for each in calls]

        return anyio.run(replies)


@contextmanager
def served(map_dir, config=None, allowed_hosts=()):
    project = locate(None, map_dir, config)
    tokens = Tokens.of(project.folder.root)
    server = app.server(app.application(project, tokens, allowed_hosts=allowed_hosts))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as http:
                yield Served(address, tokens, http)
        finally:
            server.should_exit = True
            thread.join()
