"""The database servers that live sources are tested on. A test of `every_` one runs once on each release."""

import pytest

from lineage_pipeline_tests import servers

_OWN_DATABASES = "'mysql', 'sys', 'information_schema', 'performance_schema'"


@pytest.fixture(scope="session")
def postgres_18():
    with servers.running_postgres_18() as server:
        yield server


@pytest.fixture(params=["postgres", "postgres_18"])
def every_postgres(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def running_mariadb(tmp_path_factory):
    with servers.running_mariadb(tmp_path_factory.mktemp("mariadb")) as server:
        yield server


@pytest.fixture(scope="session")
def running_mysql_9(tmp_path_factory):
    with servers.running_mysql_9(tmp_path_factory.mktemp("mysql")) as server:
        yield server


@pytest.fixture
def mariadb(running_mariadb):
    return _emptied(running_mariadb)


@pytest.fixture
def mysql_9(running_mysql_9):
    return _emptied(running_mysql_9)


@pytest.fixture(params=["mariadb", "mysql_9"])
def every_mysql(request):
    return request.getfixturevalue(request.param)


def _emptied(server):
    """It has no database, and the user `reader` has no right."""
    with server.connect() as root, root.cursor() as cursor:
        cursor.execute(
            f"SELECT schema_name FROM information_schema.schemata WHERE schema_name NOT IN ({_OWN_DATABASES})"
        )
        drops = [f"DROP DATABASE `{name}`" for (name,) in cursor]
    server.run(*drops, "DROP USER IF EXISTS reader", "DROP ROLE IF EXISTS scanning", "CREATE USER reader")
    return server
