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


HANG_UP = Reply(status=0)


@contextmanager
def serving(answer, tls=None):
    """`answer(request)` gives a `Reply`, a body or `HANG_UP`. Yields the server, with its `url` and its `requests`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle_any(self):
            url, text = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            body = json.loads(text) if text.startswith(("{", "[")) else dict(parse_qsl(text))
            request = SimpleNamespace(
                method=self.command,
                path=unquote(url.path),
                query=dict(parse_qsl(url.query)),
                body=body,
                headers=self.headers,
                client_port=self.client_address[1],
            )
            server.requests.append(request)
            reply = given if isinstance(given := answer(request), Reply) else Reply(given)
            if reply is HANG_UP:
                self.close_connection = True
                return
            data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(data), **(reply.headers or {})}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_DELETE = do_GET = do_POST = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.requests, server.url = [], f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
