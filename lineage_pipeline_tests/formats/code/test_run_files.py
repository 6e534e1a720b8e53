"""How sure it is that code runs a SQL file."""

import pytest

from lineage_pipeline import analyze
from lineage_pipeline_tests.trees import write_tree


@pytest.mark.parametrize(
    ("name", "code", "tier"),
    [
        ("run.sql", "\\i sql/load.sql", "grounded"),
        ("run.sql", "\\i :folder/load.sql", "inferred"),
        ("run.py", "cursor.execute(open('sql/load.sql').read())", "grounded"),
        ("run.py", "cursor.execute(open('/opt/other/load.sql').read())", "inferred"),
    ],
)
def test_a_file_that_is_found_by_its_base_name_is_inferred(tmp_path, name, code, tier):
    files = {name: code, "sql/load.sql": "INSERT INTO a (p) SELECT q FROM t"}
    edges = analyze(write_tree(tmp_path, files), "postgres").graph.edges
    assert {(edge.job.name, edge.kind, edge.basis.confidence) for edge in edges} == {
        (name, "executes", tier),
        ("sql/load.sql", "reads", "grounded"),
        ("sql/load.sql", "writes", "grounded"),
    }
