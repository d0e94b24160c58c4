"""An OpenAI-compatible server on loopback that answers as a test tells it to."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
USAGE = {"prompt_tokens": 100, "completion_tokens": 10}
CAST = {
    "Mira Osei": "person",
    "Tomas Novak": "person",
    "Priya Raman": "person",
    "Northwind Logistics": "organisation",
    "Halden Bank": "organisation",
    "Lisbon": "place",
}


@dataclass
class Raw:
    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)


def says(content: object, finish: str = "stop", usage: Json = USAGE, **message: object) -> Raw:
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    return Raw(200, json.dumps({"choices": [choice], "usage": usage}))


def calls(tool: str, **arguments: object) -> Raw:
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return says(
        None, "tool_calls", tool_calls=[{"id": "c", "type": "function", "function": function}]
    )


def reasons(script: Callable[[Json], Raw]) -> Callable[[Json], Raw]:
    """A model that takes neither `max_tokens` nor a temperature, and thinks for 3,000 tokens."""

    def reply(request: Json) -> Raw:
        for name, hint in ("max_tokens", "Use max_completion_tokens."), ("temperature", ""):
            if name in request:
                return Raw(400, json.dumps({"error": {"message": hint, "param": name}}))
        if (limit := request["max_completion_tokens"]) > 3000:
            return script(request)
        details = {"completion_tokens_details": {"reasoning_tokens": limit}}
        return says("", "length", {"completion_tokens": limit, **details})

    return reply


def thing(name: str, kind: str = "person", *other_names: str) -> Json:
    return {"name": name, "type": kind, "other_names": other_names}


def material(request: Json) -> str:
    return str(request["messages"][-1]["content"])


def lists_the_cast(request: Json) -> Raw:
    text = " ".join(material(request).split())
    return says({"things": [thing(name, kind) for name, kind in CAST.items() if name in text]})


class Scripted(ThreadingHTTPServer):
    """It gives the replies in `first`, in order, and then what `script` makes of each request."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.first: list[Raw | None] = []  # None never answers
        self.script: Callable[[Json], Raw] = lists_the_cast
        self.requests: list[Json] = []
        self.headers: list[dict[str, str]] = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self) -> None:
        self.closing.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Scripted

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(dict(self.headers))
        if self.path != "/v1/chat/completions":
            reply: Raw | None = Raw(404)
        else:
            reply = self.server.first.pop(0) if self.server.first else self.server.script(request)
        if reply is None:
            self.server.closing.wait()
            return
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def log_message(self, format: str, *args: object) -> None:
        """A test's output stays its own."""
