"""A locked table, a failing schema or a failing database is a gap of its own, and nothing in it is retired."""

from contextlib import closing

import psycopg2
import pytest

from lineage_pipeline.sources.databases.postgres import PostgresSource
from lineage_pipeline.sources.databases.source import DatabaseSource
from lineage_pipeline.workspace.registry import open_source, workspace_in
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.sources.databases.mocks.catalogs import CATALOGS
from lineage_pipeline_tests.sources.databases.test_drivers import certificate, start  # noqa: F401
from lineage_pipeline_tests.sources.databases.test_engines import live, short

POSTGRES = """
CREATE TABLE orders (id int DEFAULT 1);
CREATE TABLE people (email text, k text GENERATED ALWAYS AS (lower(email)) STORED);
CREATE TABLE days (day int) PARTITION BY LIST (day);
CREATE TABLE monday PARTITION OF days FOR VALUES IN (1);
CREATE VIEW big AS SELECT id FROM orders;
CREATE VIEW mails AS SELECT email FROM people;
CREATE VIEW dropped AS SELECT k FROM people;
CREATE PROCEDURE keep() BEGIN ATOMIC INSERT INTO days SELECT id FROM orders; END;
"""
MYSQL = (
    "CREATE DATABASE shop",
    "CREATE DATABASE crm",
    "CREATE TABLE shop.orders (id int)",
    "CREATE TABLE crm.leads (id int)",
    "CREATE VIEW shop.big AS SELECT id FROM shop.orders",
    "CREATE VIEW crm.hot AS SELECT id FROM crm.leads",
)


@pytest.fixture(autouse=True)
def _little_patience(monkeypatch):
    monkeypatch.setattr(DatabaseSource, "lock_wait_s", 0.1, raising=False)


@pytest.fixture
def shop(every_postgres, monkeypatch):
    url = every_postgres.new_database()
    run_sql(url, POSTGRES)
    monkeypatch.setenv("DB_URL", url)
    return url


def test_an_open_truncate_costs_only_what_reads_that_table(shop, estate):
    estate.sweep(live("postgres"))
    facts = estate.facts
    run_sql(shop, "DROP VIEW dropped")
    with closing(psycopg2.connect(shop)) as loader:
        loader.cursor().execute("TRUNCATE orders, monday")
        outcome = estate.sweep()
    assert (outcome.status, outcome.objects_retired) == ("complete", 1)
    assert estate.gaps == {("source_stale", "public/views/big"), ("source_stale", "public/routines/keep()")}
    assert all("lock timeout" in gap.reason for gap in estate.graph.gaps)
    assert estate.facts == {fact for fact in facts if "dropped" not in fact}
    estate.sweep()
    assert estate.gaps == set()


def test_a_table_that_is_locked_after_the_listing(shop, tmp_path):
    (tmp_path / "lineage.yaml").write_text(live("postgres"))
    source = open_source(workspace_in(tmp_path), "live")
    listing = source.list()
    with closing(psycopg2.connect(shop)) as loader:
        loader.cursor().execute("LOCK people")
        texts = source.fetch(list(listing.values()))
    unread = {path for path, text in texts.items() if not isinstance(text, str)}
    assert (texts.keys(), unread) == (
        listing.keys(),
        {"public/tables/people", "public/views/mails", "public/views/dropped"},
    )


def test_a_lost_connection_fails_the_source_and_retires_nothing(shop, estate, monkeypatch):
    def hang_up(source, session, seconds):
        if session.in_nested_transaction():
            session.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")

    estate.sweep(live("postgres"))
    facts = estate.facts
    monkeypatch.setattr(PostgresSource, "_wait_for_locks", hang_up)
    assert (estate.sweep().status, estate.facts, estate.gaps) == ("failed", facts, {("source_stale", "")})


def test_mysql_is_read_past_a_locked_table(every_mysql, estate, monkeypatch):
    """An account with narrow rights makes the source try each table."""
    every_mysql.run(*MYSQL, *(f"GRANT SELECT, SHOW VIEW ON shop.{name} TO reader" for name in ("orders", "big")))
    monkeypatch.setenv("DB_URL", every_mysql.url("reader"))
    with every_mysql.connect() as loader:
        loader.cursor().execute("LOCK TABLES shop.orders WRITE")
        assert estate.sweep(live("mysql")).status == "complete"
    assert short(fact for fact in estate.facts if "->" in fact) == {"orders.id -> big.id"}


def test_a_failing_mysql_database_keeps_its_facts(every_mysql, estate, monkeypatch, lineage):
    """No lock or grant was found to do it, so the query gets a condition that the server fails for one database."""
    every_mysql.run(*MYSQL)
    monkeypatch.setenv("DB_URL", every_mysql.url())
    estate.sweep(live("mysql"))
    facts, initialise = estate.facts, DatabaseSource.__init__

    def with_a_fault(source, settings):
        initialise(source, settings)
        source._objects += " WHERE (SELECT 1 UNION SELECT 2 FROM DUAL WHERE 'crm' IN :parts)"

    monkeypatch.setattr(DatabaseSource, "__init__", with_a_fault)
    every_mysql.run("DROP VIEW shop.big", "DROP VIEW crm.hot")
    assert estate.sweep().objects_retired == 1
    assert {fact for fact in estate.facts if "crm" in fact} == {fact for fact in facts if "crm" in fact}
    assert estate.gaps == {("source_stale", "crm/")}
    said = lineage("source", "test").out
    assert ("more than 1 row" in said, "The account needs" in said) == (True, False)


@pytest.mark.parametrize(("kind", "schema"), [("mssql", "büro"), ("oracle", "BÜRO")])
def test_a_failing_schema_keeps_its_facts_and_the_others_are_read(kind, schema, start, estate, lineage):  # noqa: F811
    database, catalog = start(kind), CATALOGS[kind]
    gaps = {("source_stale", f"{schema}/"), *(("definition_hidden", path) for path in catalog.hidden)}
    database.locked = "注文"
    assert (estate.sweep().status, estate.facts, estate.gaps) == ("complete", catalog.facts - catalog.dropped, gaps)
    database.locked = None
    estate.sweep()
    database.locked = "注文"
    assert (estate.sweep().objects_retired, estate.facts, estate.gaps) == (0, catalog.facts, gaps)


def test_a_failing_schema_is_a_gap_if_the_scope_could_hold_some_of_it(start, estate):  # noqa: F811
    start("oracle").locked = "注文"
    estate.sweep(live("oracle").replace("db}", "db, scope: {mode: include, patterns: ['*.注文']}}"))
    assert estate.gaps == {("source_stale", "BÜRO/")}
    estate.sweep(live("oracle").replace("db}", "db, scope: {mode: exclude, patterns: [BÜRO]}}"))
    assert {code for code, _ in estate.gaps} == {"definition_hidden"}
