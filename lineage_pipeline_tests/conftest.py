"""Fixtures that every test may use."""

import os
from types import SimpleNamespace

import pytest

from lineage_pipeline_tests.operating import Operator
from lineage_pipeline_tests.servers import running_postgres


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
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_url(postgres):
    return postgres.url
