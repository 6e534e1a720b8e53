"""Live sources, against real servers."""

import json
from contextlib import closing

import psycopg2
import pytest

from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.sources.databases.source import DatabaseSource
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.trees import write_tree

POSTGRES = """
CREATE SCHEMA shop;
CREATE TABLE shop.orders (id int, "Net Total" numeric(9, 2));
COMMENT ON TABLE shop.orders IS 'It''s all orders';
COMMENT ON COLUMN shop.orders.id IS 'The key';
CREATE TABLE log (id int);
CREATE VIEW shop.big AS SELECT id FROM shop.orders WHERE "Net Total" > 9;
CREATE MATERIALIZED VIEW shop.sums AS SELECT sum("Net Total") FROM shop.orders;
CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  -- password=Sw0rdfish99
  INSERT INTO log VALUES (NEW.id);
  RETURN NEW;
END $$;
CREATE TRIGGER k AFTER INSERT ON shop.orders FOR EACH ROW EXECUTE FUNCTION keep();
CREATE TABLE lost (id int);
CREATE RULE r AS ON DELETE TO log DO ALSO INSERT INTO lost VALUES (OLD.id);
"""
MYSQL = (
    "CREATE DATABASE shop",
    "USE shop",
    "CREATE TABLE orders (id int COMMENT 'It''s the key', total int) COMMENT 'Orders'",
    "CREATE TABLE log (id int, total int)",
    "CREATE VIEW big AS SELECT id FROM orders WHERE total > 9",
    "CREATE PROCEDURE keep(IN n int) BEGIN INSERT INTO log (total) SELECT total + n FROM orders; END",
    "CREATE TRIGGER k AFTER INSERT ON orders FOR EACH ROW INSERT INTO log (id) VALUES (NEW.id)",
    "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO INSERT INTO log (total) SELECT id FROM orders",
    "ALTER USER reader IDENTIFIED BY 'Tr0ub4dor'",
    "GRANT SELECT ON shop.* TO reader",
)


def live(engine, connection=""):
    sources = f"sources:\n  live: {{type: {engine}, connection: db}}\n"
    return f"connections: {{db: {{url_env: DB_URL, {connection}}}}}\n{sources}"


def configure(operator, engine, more=""):
    operator.configure(live(engine) + more)


def schemas(operator):
    events = json.loads((operator.folder / "lineage-out/openlineage.json").read_text())["events"]
    datasets = (event["dataset"] for event in events if "dataset" in event)
    return {
        dataset["name"].split(".")[-1]: [
            (field["name"], field.get("type"), field.get("description"))
            for field in dataset["facets"]["schema"]["fields"]
        ]
        for dataset in datasets
        if "schema" in dataset["facets"]
    }


@pytest.fixture
def shop(operator, postgres, monkeypatch):
    return scanned_shop(operator, postgres, monkeypatch)


def scanned_shop(operator, postgres, monkeypatch):
    """The scanning account has no right on any table, and cannot write."""
    url = postgres.new_database()
    name = url.rpartition("/")[2]
    run_sql(url, f"{POSTGRES}; CREATE ROLE {name} LOGIN CONNECTION LIMIT 1")
    monkeypatch.setenv("DB_URL", url.replace("postgres@", f"{name}:Tr0ub4dor@"))
    configure(operator, "postgres")
    return url


def short(edges):
    return {" -> ".join(".".join(end.split(".")[-2:]) for end in edge.split(" -> ")) for edge in edges}


def test_postgres_resolves_the_stars_of_a_repository_on_its_connection(operator, every_postgres, monkeypatch):
    scanned_shop(operator, every_postgres, monkeypatch)
    configure(operator, "postgres", more="  etl: {type: folder, path: etl, connection: db}")
    outdated = "CREATE TABLE shop.orders (id int, gone int);"
    write_tree(operator.folder / "etl", {"v.sql": "CREATE VIEW copy AS SELECT * FROM shop.orders;", "t.sql": outdated})
    operator.run("sweep")
    assert short(operator.columns()) == {
        "orders.id -> big.id",
        "orders.Net Total -> sums.sum",
        "orders.id -> log.id",
        "log.id -> lost.id",
        "orders.id -> copy.id",
        "orders.Net Total -> copy.Net Total",
    }
    assert schemas(operator)["orders"] == [("id", "integer", "The key"), ("Net Total", "numeric(9,2)", None)]
    assert schemas(operator)["sums"] == [("sum", "numeric", None)]
    assert operator.gaps() == set()
    assert operator.files_holding("Tr0ub4dor") + operator.files_holding("Sw0rdfish99") == []


def test_a_dropped_view_is_retired_only_after_a_complete_sweep(operator, shop):
    operator.sweep("live")
    run_sql(shop, "DROP VIEW shop.big; CREATE VIEW a AS TABLE log; CREATE VIEW b AS TABLE log")
    operator.run("budget", "set", "live", "--objects", "1")
    assert (operator.sweep("live")["status"], operator.targets()) == ("halted", {"big", "sums", "log", "lost", "a"})
    operator.run("budget", "set", "live", "--objects", "2")
    assert (operator.sweep("live")["status"], operator.targets()) == ("complete", {"sums", "log", "lost", "a", "b"})


def test_a_scope_takes_qualified_names(operator, shop):
    answer = operator.ask("scope", "live", "--mode", "include", "--add", "db|SHOP.b*", "--preview")
    assert (answer["containers_admitted"], answer["objects_admitted"], answer["objects"]) == (1, 1, 8)


def test_a_full_server_throttles(operator, shop):
    with closing(psycopg2.connect(shop.replace("postgres@", shop.rpartition("/")[2] + "@"))):
        assert operator.sweep("live")["stop_reason"] == "throttled"


def test_a_fetch_is_tried_three_times_and_then_dropped(operator, shop, monkeypatch):
    calls = []

    def fetch(source, objects):
        calls.extend(listed.path for listed in objects)
        raise SourceError("the line is down")

    operator.sweep("live")
    run_sql(shop, "COMMENT ON VIEW shop.big IS 'New'")
    monkeypatch.setattr(DatabaseSource, "fetch", fetch)
    assert (operator.sweep("live")["objects_dropped"], calls) == (1, ["shop/views/big"] * 3)
    assert ("big" in operator.targets(), operator.gaps()) == (True, {("worker_failed", "shop/views/big")})


def test_mysql_and_what_it_hides(operator, every_mysql, monkeypatch):
    every_mysql.run(*MYSQL)
    monkeypatch.setenv("DB_URL", every_mysql.url(database="shop"))
    configure(operator, "mysql")
    operator.sweep("live")
    edges = {"orders.id -> big.id", "orders.total -> log.total", "orders.id -> log.id", "orders.id -> log.total"}
    assert (short(operator.columns()), operator.gaps()) == (edges, set())
    integer = "int(11)" if every_mysql.is_mariadb else "int"
    assert schemas(operator)["orders"] == [("id", integer, "It's the key"), ("total", integer, None)]

    monkeypatch.setenv("DB_URL", every_mysql.url("reader:Tr0ub4dor", "shop"))
    operator.sweep("live")
    hidden = {
        ("definition_hidden", f"shop/{path}")
        for path in ("views/big", "triggers/", "procedures/", "functions/", "events/")
    }
    assert (short(operator.columns()), operator.gaps()) == (edges, hidden)


def test_mysql_is_read_whole_with_the_least_rights_as_it_stores_things(estate, every_mysql, monkeypatch):
    """It qualifies a view's alias with a database, unescapes a program's strings, and gives a broken view no column."""
    every_mysql.run(
        *("CREATE DATABASE shop", "USE shop", "CREATE TABLE orders (id int)", "CREATE TABLE gone (id int)"),
        "CREATE TABLE log (a text, b text, c text, d text)",
        "CREATE VIEW big AS SELECT id FROM orders",
        "CREATE VIEW bigger AS SELECT b.id FROM big b",
        "CREATE VIEW broken AS SELECT id FROM gone",
        "DROP TABLE gone",
        *(
            rf"CREATE {program} INSERT INTO log ({column}) SELECT concat('it''s \\', id) FROM orders"
            for column, program in {
                "a": "PROCEDURE p() COMMENT 'Logs'",
                "b": "TRIGGER k AFTER INSERT ON orders FOR EACH ROW",
                "c": "EVENT e ON SCHEDULE EVERY 1 DAY DO",
            }.items()
        ),
        "GRANT SELECT, SHOW VIEW, TRIGGER, EVENT ON shop.* TO reader",
        f"GRANT {'EXECUTE ON shop.*' if every_mysql.is_mariadb else 'SHOW_ROUTINE ON *.*'} TO reader",
        *(["GRANT SELECT ON mysql.proc TO reader"] if every_mysql.is_mariadb else []),
    )
    monkeypatch.setenv("DB_URL", every_mysql.url("reader", "shop"))
    estate.sweep(live("mysql"))
    assert short(fact for fact in estate.facts if "->" in fact) == {
        "orders.id -> big.id",
        "big.id -> bigger.id",
        "gone.id -> broken.id",
        *(f"orders.id -> log.{column}" for column in "abc"),
    }
    assert estate.gaps == set()


def test_an_empty_database_can_be_tested(lineage, tmp_path, postgres, mariadb, monkeypatch):
    mariadb.run("CREATE DATABASE shop")
    for engine, url in ("postgres", postgres.new_database()), ("mysql", mariadb.url()):
        monkeypatch.setenv("DB_URL", url)
        (tmp_path / "lineage.yaml").write_text(live(engine))
        assert lineage("source", "test").out.startswith("live: it shows no object")


def test_code_without_a_connection_joins_the_one_database_that_fits(operator, shop):
    write_tree(operator.folder, {"etl/copy.sql": "CREATE TABLE shop.copy AS SELECT * FROM shop.big"})
    configure(operator, "postgres", more="  etl: {type: folder, path: etl}")
    assert "Note:" not in operator.run("sweep").out
    assert "shop.big.id -> shop.copy.id" in {
        edge.replace(f"{shop.rpartition('/')[2]}.", "") for edge in operator.columns()
    }


def test_code_that_seems_to_be_for_another_engine_is_told_how_to_join_the_database(operator, shop):
    write_tree(
        operator.folder, {"etl/copy.sql": "CREATE TABLE shop.copy AS SELECT * FROM shop.big WHERE ROWNUM < NVL(id, 1)"}
    )
    configure(operator, "postgres", more="  etl: {type: folder, path: etl}")
    advice = "lineage source update etl --connection db"
    assert f"`{advice}`" in " ".join(operator.run("sweep").out.split())
    assert operator.run(*advice.split()[1:]).code == 0
    assert "Note:" not in operator.run("sweep").out
    assert "shop.big.id -> shop.copy.id" in {
        edge.replace(f"{shop.rpartition('/')[2]}.", "") for edge in operator.columns()
    }
