"""A worker remembers how a script reads by itself, for as long as the files that it rests on stay the same."""

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree

SCRIPT = """import argparse, psycopg2
from defaults import TABLE
parser = argparse.ArgumentParser()
parser.add_argument("--table", default=TABLE)
table = parser.parse_args().table
psycopg2.connect().cursor().execute(f"INSERT INTO {table} SELECT id FROM staging")
"""
CALLERS = dict.fromkeys(["daily.sh", "hourly.sh"], "python load.py --table orders\n")


def writes(root):
    edges = lineage_pipeline.analyze(root, "postgres").graph.edges
    return {(edge.job.name, edge.node.name) for edge in edges if edge.kind == "writes"}


def test_an_edit_of_an_imported_module_reaches_every_caller(tmp_path):
    write_tree(tmp_path, {"load.py": SCRIPT, "defaults.py": 'TABLE = "orders"', **CALLERS})
    assert writes(tmp_path) == {("load.py", "public.orders")}
    write_tree(tmp_path, {"defaults.py": 'TABLE = "refunds"'})
    assert writes(tmp_path) == {("daily.sh", "public.orders"), ("hourly.sh", "public.orders")}
