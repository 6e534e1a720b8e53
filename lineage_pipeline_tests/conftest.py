"""Fixtures that every test may use, and the markers that follow from them."""

import os
from types import SimpleNamespace
from uuid import uuid4

import pytest

from lineage_pipeline_tests import servers
from lineage_pipeline_tests.operating import Operator

# A test that uses one of these fixtures, directly or through another, gets the marker.
_SERVERS = ("postgres", "postgres_18", "every_postgres", "mariadb", "mysql_9", "every_mysql", "browser")
_MARKER_OF_FIXTURE = dict.fromkeys(_SERVERS, "server") | {"operator": "slow"}


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects by the markers.
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in _MARKER_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(_MARKER_OF_FIXTURE[fixture])


@pytest.hookimpl(tryfirst=True)  # Before any fixture is set up.
def pytest_runtest_setup(item):
    servers.test_is_marked = item.get_closest_marker("server") is not None


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's settings or touches their cache folder."""
    for name in [name for name in os.environ if name.startswith(("LINEAGE_", "DAGSTER_"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    monkeypatch.setenv("COLUMNS", "120")  # Answers fit the terminal.
    monkeypatch.setenv("LINEAGE_CACHE_DIR", str(tmp_path_factory.mktemp(f"cache-{uuid4().hex}", numbered=False)))


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    """A mock that fails on purpose is not waited for."""
    monkeypatch.setattr("lineage_pipeline.core.web.retries.FIRST_PAUSE_S", 0.001)


@pytest.fixture
def lineage(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder."""
    from lineage_pipeline.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return SimpleNamespace(code=code, **capsys.readouterr()._asdict())

    return run


@pytest.fixture
def estate(tmp_path):
    """A workspace in an empty folder, which is swept without Dagster."""
    from lineage_pipeline_tests.swept import Swept

    return Swept(tmp_path)


@pytest.fixture
def operator(lineage, tmp_path):
    """A workspace in an empty folder, which is swept through the command line and Dagster."""
    return Operator(lineage, tmp_path)


@pytest.fixture(scope="session")
def postgres():
    with servers.running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_url(postgres):
    return postgres.url
