import pytest

from lineage_pipeline.defs.instance import open_instance
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline_tests.defs.in_process import InProcess
from lineage_pipeline_tests.trees import let_files_rest, write_tree

FILES = {
    "lineage.yaml": """
        vendor: false
        parallel: 1
        sources:
          shop: {type: folder, path: shop, dialect: postgres}
          marts: {type: folder, path: marts, dialect: postgres}
    """,
    "shop/orders.sql": "CREATE TABLE orders (id int, total numeric);",
    "shop/ids.sql": "CREATE VIEW ids AS SELECT id FROM orders;",
    "marts/sales.sql": "CREATE VIEW sales AS SELECT * FROM orders;",
    "marts/export.sas": "run;",
}


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The current folder, with two sources. The star in one needs the table in the other."""
    let_files_rest(write_tree(tmp_path, FILES))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    return tmp_path


@pytest.fixture
def dagster(workspace):
    with open_instance(load_workspace()) as instance:
        yield InProcess(instance)
