"""Throw-away servers on loopback."""

import os
import shutil
import socket
import stat
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import psycopg2
import pymysql
import pytest

from lineage_pipeline_tests.sources.databases.mocks.certificate import write_certificates

# Whether the test at hand has the marker `server`. conftest.py sets it.
test_is_marked = True
_ENVIRONMENTS = Path(__file__).parents[1] / ".venv"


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

    def __init__(self, folder, programs):
        _require_marker()
        # PostgreSQL refuses to run as root.
        self._programs, self._folder, self._user = programs, folder, "postgres" if os.geteuid() == 0 else None
        try:
            shutil.chown(folder, self._user or os.geteuid())
        except LookupError:
            pytest.skip("needs a server: root can start PostgreSQL only through a user named postgres")
        self.port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self._options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def offer_tls(self):
        """Before it starts. The role `certified` has to show the `client_file`."""
        self.ca_file = self._folder / "ca.pem"
        own, self.client_file = write_certificates(self.ca_file)
        shutil.chown(own, self._user or os.geteuid())
        self._options += f" -c ssl=on -c ssl_ca_file={self.ca_file} -c ssl_cert_file={own} -c ssl_key_file={own}"
        rules = self._folder / "data/pg_hba.conf"
        certified = "hostssl all certified all trust clientcert=verify-ca\nhostnossl all certified all reject\n"
        rules.write_text(certified + rules.read_text())

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "--options", self._options)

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
    """The system's, without TLS."""
    on_path = shutil.which("initdb")
    # Debian keeps the server's programs off the PATH.
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.skip("needs a server: PostgreSQL is not installed")
    with _postgres_folder() as folder, _started(Postgres(folder, found[-1].parent)) as server:
        yield server


@contextmanager
def running_postgres_18():
    """With TLS."""
    installed = _from_conda_forge("postgresql", "PostgreSQL 18")
    with _postgres_folder() as folder:
        # As root it runs under another user, who may not be let into this folder. A plain copy would not run.
        if os.geteuid() == 0 and not all(above.stat().st_mode & stat.S_IXOTH for above in installed.resolve().parents):
            clone = ["create", "--yes", "--quiet", "--offline", "--clone", installed, "--prefix", folder / "programs"]
            subprocess.run([_program("micromamba"), *clone], check=True)
            installed = folder / "programs"
        server = Postgres(folder, installed / "bin")
        server.offer_tls()
        with _started(server):
            yield server


@contextmanager
def _postgres_folder():
    """Its own user cannot enter pytest's folders."""
    with tempfile.TemporaryDirectory(prefix="lineage-postgres-") as folder:
        yield Path(folder)


@contextmanager
def _started(server):
    server.start()
    try:
        yield server
    finally:
        server.stop()


class Mysql(NamedTuple):
    """MySQL or MariaDB. Anyone may log in as root, with no password."""

    port: int
    is_mariadb: bool
    ca_file: Path | None = None
    client_file: Path | None = None

    def url(self, login="root", database=""):
        return f"mysql://{login}@127.0.0.1:{self.port}/{database}"

    def connect(self):
        return pymysql.connect(host="127.0.0.1", port=self.port, user="root", autocommit=True)

    def run(self, *statements):
        with self.connect() as root:
            for statement in statements:
                root.cursor().execute(statement)


@contextmanager
def running_mariadb(folder):
    """Without TLS."""
    server, port, common = _program("mariadbd"), free_port(), _mysql_options(folder)
    install = [_program("mariadb-install-db"), *common, "--auth-root-authentication-method=normal", "--skip-test-db"]
    subprocess.run(install, check=True, capture_output=True)
    with serving_on([server, *common, *_mysql_address(folder, port), "--skip-ssl"], port):
        yield Mysql(port, is_mariadb=True)


@contextmanager
def running_mysql_9(folder):
    """With TLS."""
    port, ca_file = free_port(), folder / "ca.pem"
    own, client_file = write_certificates(ca_file)
    command = [_from_conda_forge("mysql", "MySQL 9") / "bin/mysqld", *_mysql_options(folder)]
    command += [f"--ssl-ca={ca_file}", f"--ssl-cert={own}", f"--ssl-key={own}", "--mysqlx=OFF", "--skip-log-bin"]
    command += ["--innodb-flush-method=nosync", "--innodb-doublewrite=OFF"]
    subprocess.run([*command, "--initialize-insecure"], check=True, capture_output=True)
    with serving_on([*command, *_mysql_address(folder, port)], port):
        yield Mysql(port, is_mariadb=False, ca_file=ca_file, client_file=client_file)


def _mysql_options(folder):
    return ["--no-defaults", f"--datadir={folder}/data", *(["--user=root"] if os.geteuid() == 0 else [])]


def _mysql_address(folder, port):
    return [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket"]


def _from_conda_forge(name, title):
    if not (_ENVIRONMENTS / name / "installed").exists():
        pytest.skip(f"needs a server: `make test` installs {title} only where micromamba is on the PATH")
    return _ENVIRONMENTS / name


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
