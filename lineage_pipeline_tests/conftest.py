"""Fixtures that every test may use."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's settings or touches their cache folder."""
    for name in [name for name in os.environ if name.startswith(("LINEAGE_", "DAGSTER_"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    monkeypatch.setenv("LINEAGE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def lineage(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder."""
    from lineage_pipeline.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return SimpleNamespace(code=code, **capsys.readouterr()._asdict())

    return run


@pytest.fixture(scope="session")
def postgres_url():
    """The `postgres` database of a throw-away server on loopback, as its superuser."""
    programs = _postgres_programs()
    # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="lineage-postgres-") as folder:
        if user:
            try:
                shutil.chown(folder, user)
            except LookupError:
                pytest.skip("needs a server: root can start PostgreSQL only through a user named postgres")

        def run(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = _free_port()
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options)
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def _postgres_programs():
    on_path = shutil.which("initdb")
    # Debian keeps the server's programs off the PATH.
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.skip("needs a server: PostgreSQL is not installed")
    return found[-1].parent


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
