"""Past a reader's limit, what matters most is kept, and a gap says what is not."""

import lineage_pipeline
from lineage_pipeline.formats.sql import log
from lineage_pipeline_tests.trees import write_tree


def scan(root, files):
    graph = lineage_pipeline.analyze(write_tree(root, files), "postgres").graph
    tables = {edge.node.name for edge in graph.edges if edge.kind in ("reads", "writes")}
    return tables, sorted({(gap.code, gap.reason) for gap in graph.gaps})


def test_variants_of_one_query_do_not_crowd_a_table_out_of_a_log(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MOST_SHAPES", 5)
    statements = [*(f"SELECT c{number} FROM s.busy" for number in range(8)), "DELETE FROM s.rare"]
    assert scan(tmp_path, {"db.log": "".join(f"LOG:  statement: {sql}\n" for sql in statements)}) == (
        {"s.busy", "s.rare"},
        [("evaluation_limit", "only 5 of 9 shapes of statement are read, first one for each set of tables")],
    )


def test_a_loop_over_many_sql_files_runs_them_all(tmp_path):
    files = {f"sql/{number}.sql": f"DELETE FROM s.t{number}" for number in range(320)}
    script = "import glob\nfor path in glob.glob('sql/*.sql'):\n    cursor.execute(open(path).read())"
    graph = lineage_pipeline.analyze(write_tree(tmp_path, files | {"run.py": script}), "postgres").graph
    assert {edge.node.name for edge in graph.edges if edge.kind == "executes"} == set(files)


def test_a_mapped_task_with_too_many_instances(tmp_path):
    dag = (
        "from airflow.decorators import dag, task\n"
        "@task\ndef purge(a, b):\n    cursor.execute('DELETE FROM s.t')\n"
        f"@dag\ndef nightly():\n    purge.expand(a={list(range(30))}, b={list(range(30))})\nnightly()"
    )
    assert scan(tmp_path, {"dag.py": dag}) == (
        {"s.t"},
        [("evaluation_limit", "only 500 instances of this task are read")],
    )


def test_a_call_with_too_many_ways(tmp_path):
    choices = "".join(
        f"if c{number}: source = 'in/{number}.bin'\nif d{number}: target = 'out/{number}.bin'\n" for number in range(5)
    )
    _, gaps = scan(tmp_path, {"copy.py": f"import shutil\n{choices}shutil.copy(source, target)"})
    assert gaps == [("evaluation_limit", "branches make this call in more than 16 ways, and only that many are read")]
