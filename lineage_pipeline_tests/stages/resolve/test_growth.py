"""Linking does no more work than a large cycle or a long procedure needs. Work is counted, and never timed."""

from unittest import mock

import lineage_pipeline
from lineage_pipeline.compiler.resolver import values
from lineage_pipeline.stages.resolve.linking.catalog import Catalog
from lineage_pipeline_tests.trees import write_tree


def test_a_column_goes_round_a_cycle_of_stars_in_one_pass(tmp_path):
    count = 100
    files = {f"t{at}.sql": f"CREATE TABLE t{at} AS SELECT * FROM t{at - 1};" for at in range(1, count)}
    write_tree(tmp_path, files | {"t0.sql": f"CREATE TABLE t0 AS SELECT 1 AS a, * FROM t{count - 1};"})
    with mock.patch.object(Catalog, "answer", autospec=True, side_effect=Catalog.answer) as answer:
        graph = lineage_pipeline.analyze(tmp_path, "postgres").graph
    assert [[column.name for column in dataset.schema.columns] for dataset in graph.datasets] == [["a"]] * count
    assert answer.call_count < 60 * count


def test_each_update_of_a_temporary_table_is_cited_and_looked_at_only_a_few_times(tmp_path, monkeypatch):
    count, looked_at, indexed = 300, [], values._indexed

    def counting(origins, first):
        looked_at.append(len(origins := list(origins)))
        return indexed(origins, first)

    monkeypatch.setattr(values, "_indexed", counting)
    lines = [
        "SELECT id, a INTO #t FROM start WHERE is_open = 1;",
        *["UPDATE t SET a = s.v FROM #t t JOIN source s ON s.id = t.id;"] * count,
        "INSERT INTO result (a) SELECT a FROM #t;",
    ]
    graph = lineage_pipeline.analyze(write_tree(tmp_path, {"load.sql": "\n".join(lines)}), "tsql").graph
    cited = {(edge.src_column, edge.dst_column, edge.evidence.line) for edge in graph.column_edges if edge.dst}
    updates = {(*columns, line) for columns in [("v", "a"), ("id", "")] for line in range(2, count + 2)}
    assert cited == {("a", "a", count + 2), ("is_open", "", 1), *updates}
    assert sum(looked_at) < 60 * count
