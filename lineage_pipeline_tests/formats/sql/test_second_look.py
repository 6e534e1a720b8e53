"""Files whose names say that they hold no lineage, and that do."""

import gzip
import io
import json
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import lineage_pipeline
from lineage_pipeline.formats.sql import in_settings as embedded_sql
from lineage_pipeline_tests.trees import write_tree

SQL = "INSERT INTO mart.x (p) SELECT q FROM raw.t"


def statuses(root):
    return {file.path: str(file.status) for file in lineage_pipeline.analyze(root).graph.files}


def zipped(*names):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, SQL)
    return data.getvalue()


def tarred(name):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo(name))
    return data.getvalue()


def test_an_archive_or_a_binary_file_with_code_is_a_gap(tmp_path):
    with_code = {
        "dump.sql.gz": gzip.compress(SQL.encode()),
        "jobs.zip": zipped("a.csv", "etl/load.py"),
        "jobs.tar.gz": tarred("load.sql"),
        "sales.xlsx": zipped("xl/connections.xml"),
        "project.ispac": zipped("a"),
    }
    without = {
        "rows.csv.gz": gzip.compress(b"a,b"),
        "feed.zip": zipped("stops.txt", "__MACOSX/._a.sql"),
        "rows.tgz": tarred("a.csv"),
        "plain.xlsx": zipped("xl/workbook.xml"),
        "cut.zip": zipped("a.sql")[:40],
        "cut.tgz": tarred("a.sql")[:30],
    }
    write_tree(tmp_path, with_code | without)
    for name, statement in {"views.db": "CREATE VIEW v AS SELECT 1", "rows.sqlite": "CREATE TABLE t (a)"}.items():
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(statement)
    gaps, skipped = dict.fromkeys([*with_code, "views.db"], "gap"), dict.fromkeys([*without, "rows.sqlite"], "skipped")
    assert statuses(tmp_path) == gaps | skipped


def test_sql_is_found_anywhere_in_settings_and_the_others_stay_skipped(tmp_path):
    files = {
        "late.json": json.dumps({"padding": "x" * 100_000, "sql": SQL}),
        "many_columns.yaml": f"sql: select {', '.join(f'column_{n}' for n in range(1000))} from t",
        "wide.toml": f'sql = "{SQL}"'.encode("utf-16"),
        "huge.json": json.dumps({"padding": "x" * embedded_sql.MOST_CHARACTERS, "sql": SQL}),
        "huge_prose.json": json.dumps({"padding": "x" * embedded_sql.MOST_CHARACTERS, "a": "select one from here"}),
        "plain.toml": "a = 1",
        "prose.yaml": "a: select one from the list",
        "NOTICE": "Select any licence from the list.",
    }
    expected = {"late.json": "read", "many_columns.yaml": "read", "wide.toml": "read", "huge.json": "gap"}
    assert statuses(write_tree(tmp_path, files)) == dict.fromkeys(files, "skipped") | expected


def test_a_routine_in_settings_or_a_notebook_is_quoted_from_its_own_lines(tmp_path):
    routine = ["CREATE PROCEDURE p() LANGUAGE sql AS $$", f"{SQL};", "$$"]
    files = {
        "a.yaml": "owner: etl\nretries: 3\nsql: |\n  " + "\n  ".join(routine),
        "b.json": json.dumps({"sql": "\n".join(routine)}),
        "c.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ["%%sql", *routine]}]}, indent=1),
    }
    graph = lineage_pipeline.analyze(write_tree(tmp_path, files), "postgres").graph
    assert {(edge.evidence.file, edge.evidence.snippet) for edge in graph.edges} == {
        ("a.yaml", f"{SQL};"),
        ("b.json", f"{SQL};"),
        ("c.ipynb", f"cell 1, line 3: {SQL};"),
    }


def test_a_pipeline_that_is_written_as_settings_is_a_gap(tmp_path):
    files = {
        "cdc.properties": "connector.class=io.debezium.connector.postgresql.PostgresConnector",
        "task.yml": "operator: operators.ExternalTable",
        "catalog.yml": "orders:\n  type: pandas.CSVDataset",
        "replication.yaml": "source: shop\ntarget: lake\nstreams:\n  public.orders:",
    }
    assert statuses(write_tree(tmp_path, files)) == dict.fromkeys(files, "gap")


def test_settings_over_the_size_limit_do_not_make_a_scan_partial(tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    files = {"rows.json": json.dumps(["x"] * 1000), "rows.zip": zipped(*map(str, range(100)))}
    assert statuses(write_tree(tmp_path, files)) == dict.fromkeys(files, "skipped")


def test_a_built_copy_of_a_package_is_skipped_only_beside_its_original(tmp_path):
    package = "<Executable/>"
    files = dict.fromkeys(["Load.dtsx", "obj/Development/Load.dtsx", "bin/packages/Only.dtsx"], package)
    assert statuses(write_tree(tmp_path, files)) == dict.fromkeys(files, "read") | {
        "obj/Development/Load.dtsx": "skipped"
    }


def over_the_cap():
    """Files of more than 1 KB: those that hold code, and those that are data."""
    rows = [{"id": number, "note": "select one from the list"} for number in range(50)]
    names = [f"part_{number}.csv" for number in range(20)]
    with_code = {
        "jobs.json": json.dumps({"rows": rows, "sql": SQL}),
        "wide.toml": f'a = "{"x" * 2000}"\nsql = "{SQL}"'.encode("utf-16"),
        "across_pieces.yaml": f"a: {'x' * (1024**2 - 20)}\nsql: {SQL}",
        "jobs.zip": zipped(*names, "load.sql"),
    }
    data = {"rows.json": json.dumps(rows), "notes.txt": "Some words.\n" * 200, "rows.zip": zipped(*names)}
    return with_code, data | {"spec.json": json.dumps({"openapi": "3.0", "rows": rows, "example": SQL})}


def test_settings_and_archives_over_the_cap_are_searched_and_leave_the_scan_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    with_code, data = over_the_cap()
    assert statuses(write_tree(tmp_path, with_code | data)) == (
        dict.fromkeys(with_code, "gap") | dict.fromkeys(data, "skipped")
    )
    assert {gap.code for gap in lineage_pipeline.analyze(tmp_path).gaps} == {"language_unsupported"}
