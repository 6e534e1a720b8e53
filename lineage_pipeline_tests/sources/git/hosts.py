"""Git hosts on loopback. Git's own programs serve the repositories, behind HTTPS and behind SSH."""

import asyncio
import gzip
import os
import shlex
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from subprocess import PIPE

import asyncssh


@contextmanager
def serving_https(folder, tls, authorization):
    """Gives its URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.headers["Authorization"] != authorization:
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="git"')
                self.end_headers()
                return
            path, _, query = self.path.partition("?")
            request = {
                "PATH": os.environ["PATH"],
                "GIT_PROJECT_ROOT": str(folder),
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            }
            body = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
            answer = subprocess.check_output(["git", "http-backend"], env=request, input=body)
            headers, _, content = answer.partition(b"\r\n\r\n")
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\n%s\r\nContent-Length: %d\r\n\r\n%s" % (headers, len(content), content)
            )

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def serving_ssh(folder, host_key, client_key):
    """Gives its port. Like a Git host, it runs nothing but `git-upload-pack`."""

    async def upload_pack(session):
        program, path = shlex.split(session.command)
        assert program == "git-upload-pack"
        git = await asyncio.create_subprocess_exec("git", "upload-pack", f"{folder}{path}", stdin=PIPE, stdout=PIPE)
        asking = asyncio.create_task(_copy(session.stdin, git.stdin))
        await _copy(git.stdout, session.stdout)
        asking.cancel()
        session.exit(await git.wait())

    async def listen():
        return await asyncssh.listen(
            "127.0.0.1",
            0,
            server_host_keys=[host_key],
            authorized_client_keys=asyncssh.import_authorized_keys(client_key.export_public_key().decode()),
            process_factory=upload_pack,
            encoding=None,
        )

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield server.get_port()
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()


async def _copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.write_eof()
