"""Throw-away servers on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg2
import pytest

# Whether the test at hand has the marker `server`. conftest.py sets it.
test_is_marked = True


def _require_marker():
    assert test_is_marked, "this test starts a server, so it needs @pytest.mark.server"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(question, seconds=300):
    """The first answer that is true."""
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return answer


class Postgres:
    """`url` is that of its `postgres` database, as its superuser."""

    def __init__(self, folder):
        _require_marker()
        on_path = shutil.which("initdb")
        # Debian keeps the server's programs off the PATH.
        found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        if not found:
            pytest.skip("needs a server: PostgreSQL is not installed")
        # PostgreSQL refuses to run as root.
        self._programs, self._folder, self._user = found[-1].parent, folder, "postgres" if os.geteuid() == 0 else None
        try:
            shutil.chown(folder, self._user or os.geteuid())
        except LookupError:
            pytest.skip("needs a server: root can start PostgreSQL only through a user named postgres")
        self._port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        name = f"test_{uuid4().hex[:8]}"
        run_sql(self.url, f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def dump(self, url, *flags):
        """What pg_dump writes. With no flags, that is the DDL."""
        return subprocess.check_output([self._programs / "pg_dump", *(flags or ["--schema-only"]), url], text=True)

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


def run_sql(url, statements):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(statements)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def running_postgres():
    # Its own user cannot enter pytest's folders.
    with tempfile.TemporaryDirectory(prefix="lineage-postgres-") as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def running_mariadb(folder):
    """Gives its port. Anyone may log in as root, with no password."""
    server, port = _program("mariadbd"), free_port()
    common = ["--no-defaults", f"--datadir={folder}/data", *(["--user=root"] if os.geteuid() == 0 else [])]
    install = [_program("mariadb-install-db"), *common, "--auth-root-authentication-method=normal", "--skip-test-db"]
    subprocess.run(install, check=True, capture_output=True)
    with serving_on([server, *common, f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket"], port):
        yield port


@contextmanager
def running_redis():
    port = free_port()
    with serving_on([_program("redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""], port):
        yield f"redis://127.0.0.1:{port}/0"


def _program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(f"needs a server: no {name}")


@contextmanager
def serving_on(command, port, environment=None):
    def listens():
        assert process.poll() is None, f"{command[0]} has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    _require_marker()
    with subprocess.Popen(command, env=environment) as process:
        try:
            eventually(listens, 60)
            yield
        finally:
            process.kill()
