"""An S3 server on loopback that notes its requests, cuts listings into pages and can fail."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlencode

from moto.moto_server.werkzeug_app import create_backend_app
from moto.s3.models import s3_backends
from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

KEY_ID, SECRET = "dummy-key-id", "dummy-secret"
NAME = "records"


def error(status, code):
    return Response(f"<Error><Code>{code}</Code><Message>{code}</Message></Error>", status)


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@dataclass
class Bucket:
    page_size: int = 2
    # It is asked first about each request, and may answer in the store's place.
    intercept: Callable[[Request], Response | None] = lambda _: None
    requests: list[tuple[str, str]] = field(default_factory=list)  # method and key

    def __post_init__(self):
        self.backend = s3_backends["123456789012"]["aws"]
        self.backend.reset()
        self.backend.create_bucket(NAME, "us-east-1")
        self.moto = create_backend_app("s3")
        self.server = make_server("127.0.0.1", 0, self.serve, True, request_handler=Quiet)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    @property
    def environment(self):
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server.port}",
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_MAX_ATTEMPTS": "1",
            "AWS_CONFIG_FILE": "absent",
            "AWS_SHARED_CREDENTIALS_FILE": "absent",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def serve(self, environ, respond):
        request = Request(environ)
        self.requests.append((request.method, request.path.partition(f"/{NAME}/")[2]))
        if "list-type" in request.args:
            environ["QUERY_STRING"] = urlencode({"max-keys": self.page_size, **request.args})
        return (self.intercept(request) or self.moto)(environ, respond)

    def write(self, files):
        for key, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            self.backend.put_object(NAME, key, data)

    def delete(self, *keys):
        for key in keys:
            self.backend.delete_object(NAME, key)

    def touched(self):
        """The objects that were asked for since the last call."""
        keys = {key for _, key in self.requests if key}
        self.requests.clear()
        return keys

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
