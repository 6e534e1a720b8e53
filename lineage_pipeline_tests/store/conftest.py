import pytest

from lineage_pipeline.store.database import Database


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "store") as database:
        yield database
