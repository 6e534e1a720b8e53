import pytest

from lineage_pipeline.core.state.postgres import PostgresDatabase
from lineage_pipeline.core.state.sqlite import SqliteDatabase


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.server)])
def database(request, tmp_path):
    if request.param == "sqlite":
        opened = SqliteDatabase(tmp_path / "store")
    else:
        opened = PostgresDatabase(request.getfixturevalue("postgres").new_database().replace(":", "+psycopg2:", 1))
    with opened:
        yield opened
