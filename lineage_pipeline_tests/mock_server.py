"""An HTTP server on loopback whose answers a test decides."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit


class Reply(NamedTuple):
    body: object = None
    status: int = 200
    headers: dict | None = None


@contextmanager
def serving(answer):
    """`answer(request)` gives a `Reply`, or a body. Yields the server, with its `url` and its `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            url, text = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            body = json.loads(text) if text.startswith(("{", "[")) else dict(parse_qsl(text))
            request = SimpleNamespace(
                method=self.command,
                path=unquote(url.path),
                query=dict(parse_qsl(url.query)),
                body=body,
                headers=self.headers,
            )
            server.requests.append(request)
            reply = given if isinstance(given := answer(request), Reply) else Reply(given)
            data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(data), **(reply.headers or {})}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
