"""A live system's definitions are stored until they are read. No value in them is."""

import sqlite3
from contextlib import closing

import pytest

from lineage_pipeline import open_scanner
from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals.withholding import without_data
from lineage_pipeline.core.config.services import Service
from lineage_pipeline.core.model import records
from lineage_pipeline.sources.connectors import connector_for
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.sources.services.test_contract import SECRET, account, settings

# No pattern could tell it from a name.
VALUE = "quillharbour"
DAG = f"""from airflow import DAG
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
WHO = "{VALUE}"
with DAG("a"):
    SQLExecuteQueryOperator(task_id="add", sql="insert into s.notes (a, b) select a, %s from s.t", parameters=[WHO])
"""
POWER_QUERY = f"""let
  S = Sql.Database("db1", "shop", [Query = "select net, email from dbo.orders#(lf)where phone = '{VALUE}'"]), // {VALUE}
  Staff = #table({{"who"}}, {{{{"{VALUE}"}}}}),
  Named = Table.RenameColumns(S, {{{{"net", "amount"}}}})
in Table.SelectRows(Named, each [email] <> "{VALUE}")"""


def sweep_vendor(kind, ending, reply, estate, monkeypatch):
    monkeypatch.setenv("VENDOR_SECRET", SECRET)
    with account(kind) as server:
        server.fault = lambda request: reply if request.path.endswith(ending) else None
        assert estate.sweep(settings(kind, server)).status == "complete"


def test_postgres(estate, postgres, monkeypatch):
    url = postgres.new_database()
    run_sql(
        url,
        f"""
        CREATE TABLE users (id int, email text DEFAULT '{VALUE}');
        CREATE TABLE archive (id int, note text);
        CREATE VIEW staff AS SELECT id FROM users WHERE email = '{VALUE}';
        CREATE PROCEDURE keep(who text DEFAULT '{VALUE}') LANGUAGE plpgsql AS $$
        DECLARE target text := 'archive'; note text := '{VALUE}';
        BEGIN
          INSERT INTO users VALUES (1, '{VALUE}'); -- {VALUE}
          EXECUTE format('INSERT INTO %I (id) SELECT id FROM users WHERE email IN (%L, ''{VALUE}'')', target, note);
        END $$;
        """,
    )
    monkeypatch.setenv("DB_URL", url)
    estate.sweep("sources: {live: {type: postgres, connection: db}}\nconnections: {db: {url_env: DB_URL}}")
    flows = {".".join(fact.split(".")[-2:]) for fact in estate.facts if " -> " in fact}
    assert (flows, estate.holds(VALUE)) == ({"staff.id", "archive.id"}, [])


# Until the routine is read, each of these strings could be a part of a statement.
DYNAMIC = f"""CREATE PROCEDURE keep() LANGUAGE plpgsql AS $$
DECLARE note text := 'from {VALUE}'; tail text := '({VALUE})'; target text := 'archive';
BEGIN
  INSERT INTO notes VALUES (note || tail);
  EXECUTE 'INSERT INTO ' || target || ' (id) SELECT id FROM users';
END $$"""


def test_a_live_routine_with_dynamic_sql(estate, postgres, monkeypatch):
    assert VALUE in without_data(DYNAMIC, dialect_named("postgres"))
    run_sql(url := postgres.new_database(), DYNAMIC)
    monkeypatch.setenv("DB_URL", url)
    estate.sweep("sources: {live: {type: postgres, connection: db}}\nconnections: {db: {url_env: DB_URL}}")
    flows = {".".join(fact.split(".")[-2:]) for fact in estate.facts if " -> " in fact}
    assert (flows, estate.holds(VALUE)) == ({"archive.id"}, [])
    assert {(job.extractor_id, job.dialect) for job in estate.graph.jobs} == {("sql", "postgres")}
    assert estate.sweep().spend.objects == 0


@pytest.mark.parametrize("content", [DYNAMIC, [records.Sql("keep", DYNAMIC, "postgres")]], ids=["file", "record"])
def test_a_routine_with_dynamic_sql_in_a_listing(content, estate, monkeypatch, tmp_path):
    path = "routines/keep.sql" if content is DYNAMIC else "jobs/keep"
    monkeypatch.setattr(type(connector_for(Service(name="app", type="sqlite"))), "objects", lambda _: [(path, content)])
    for fetched in 1, 0:
        outcome = estate.sweep("sources: {app: {type: sqlite, path: app.db, dialect: postgres}}")
        flows = {".".join(fact.split(".")[-2:]) for fact in estate.facts if " -> " in fact}
        assert (flows, estate.holds(VALUE), outcome.spend.objects) == ({"archive.id"}, [], fetched)


def test_sqlite(estate, tmp_path_factory):
    path = tmp_path_factory.mktemp("outside") / "app.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            f"""CREATE TABLE t (a DEFAULT '{VALUE}'); CREATE TABLE log (b, c);
            CREATE TRIGGER keep AFTER INSERT ON t BEGIN INSERT INTO log VALUES (new.a, '{VALUE}'); END;"""
        )
    estate.sweep(f"sources: {{app: {{type: sqlite, path: '{path}'}}}}")
    assert ({fact for fact in estate.facts if " -> " in fact}, estate.holds(VALUE)) == ({"t.a -> log.b"}, [])


def test_a_custom_scanner(estate):
    estate.sweep("sources: {pushed: {type: custom}}")
    item = {"type": "sql", "job": "j", "text": f"INSERT INTO s.x (a) SELECT a FROM s.t WHERE ssn = '{VALUE}'"}
    with open_scanner("pushed", estate.folder) as scanner:
        scanner.register("erp", ["table"])
        scanner.open("erp")
        scanner.add([item])
        scanner.end()
    estate.sweep()
    assert ({fact for fact in estate.facts if " -> " in fact}, estate.holds(VALUE)) == ({"s.t.a -> s.x.a"}, [])


def test_airflow(estate, monkeypatch):
    sweep_vendor("airflow", ("dagSources/a", "dagSources/t.a"), {"content": DAG}, estate, monkeypatch)
    assert ({fact for fact in estate.facts if " -> " in fact}, estate.holds(VALUE)) == ({"s.t.a -> s.notes.a"}, [])
    assert {record.format for record in estate.graph.files} == {"python"}


def test_dbt_cloud(estate, monkeypatch):
    model = {"unique_id": "model.p.m", "resource_type": "model", "name": "m", "schema": "s", "raw_code": VALUE}
    model["compiled_code"] = f"select id from s.t where email = '{VALUE}'"
    manifest = {
        "metadata": {"dbt_schema_version": "/manifest/v12.json", "adapter_type": "postgres", "env": {"A": VALUE}},
        "nodes": {"model.p.m": model, "test.p.t": {"resource_type": "test", "compiled_code": f"select '{VALUE}'"}},
        "unit_tests": {"u": {"given": [{"rows": [{"id": VALUE}]}]}},
    }
    sweep_vendor("dbt_cloud", "manifest.json", manifest, estate, monkeypatch)
    assert ({fact for fact in estate.facts if " -> " in fact}, estate.holds(VALUE)) == ({"s.t.id -> s.m.id"}, [])


def test_power_bi(estate, monkeypatch):
    measure = {"name": "Own", "expression": f'CALCULATE(SUM(Sales[amount]), Sales[email] = "{VALUE}")'}
    table = {"name": "Sales", "columns": [{"name": "amount"}, {"name": "email"}], "measures": [measure]}
    model = {"id": "d", "name": "Shop", "tables": [table | {"source": [{"expression": POWER_QUERY}]}]}
    sweep_vendor("powerbi", "scanResult/s", {"workspaces": [{"name": "W", "datasets": [model]}]}, estate, monkeypatch)
    assert {fact for fact in estate.facts if " -> " in fact} == {
        "shop.dbo.orders.net -> Shop.Sales.amount",
        "shop.dbo.orders.email -> Shop.Sales.email",
        "Shop.Sales.amount -> Shop.Sales.Own",
    }
    assert estate.holds(VALUE) == []
