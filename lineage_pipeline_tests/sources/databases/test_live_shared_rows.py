"""Partitions, inheritance, generated columns and foreign tables of real servers."""

import random

import pytest

import lineage_pipeline
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.sources.databases.test_engines import configure, live, short
from lineage_pipeline_tests.trees import write_tree

POSTGRES = """
CREATE EXTENSION postgres_fdw;
CREATE EXTENSION file_fdw;
CREATE TABLE signups (email text);
CREATE TABLE people (email text DEFAULT 'none', "Key" text GENERATED ALWAYS AS (lower(email)) STORED);
CREATE SERVER erp FOREIGN DATA WRAPPER postgres_fdw
  OPTIONS (host '127.0.0.1', port '1', dbname 'books', sslcert 'Tr0ub4dor');
CREATE FOREIGN TABLE staff (mail text OPTIONS (column_name 'email')) SERVER erp
  OPTIONS (schema_name 'hr', table_name 'crew');
CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
CREATE FOREIGN TABLE leads (email text) SERVER files OPTIONS (filename '/data/leads.csv', format 'csv');
CREATE FOREIGN TABLE piped (email text) SERVER files OPTIONS (program 'unpack Sw0rdfish99');
CREATE PROCEDURE load() LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO people (email) SELECT mail FROM staff;
  COPY (SELECT email FROM signups) TO '/data/leads.csv';
END $$;
CREATE VIEW prospects AS SELECT email FROM leads;
"""


def sources_of(queries, name):
    found = (row["dataset"] for row in queries.upstream(name, direct_only=True)["results"])
    return {dataset.rpartition(".")[2] for dataset in found if dataset}


def random_family(dice, prefix):
    """DDL, and for each table the keys of the rows that it can take. A leaf of a partitioned table takes one."""
    parents = {0: None} | {number: dice.randrange(number) for number in range(1, 7)}
    keys = {number: {number} for number in parents if number not in parents.values()}
    for number in reversed(range(1, 7)):
        keys.setdefault(parents[number], set()).update(keys[number])
    ddl = []
    for number, parent in parents.items():
        name, create = f"{prefix}{number}", f"CREATE TABLE {prefix}{number} (k int, v text)"
        divided = " PARTITION BY LIST (k)" if prefix == "part" and number in parents.values() else ""
        bounds = f"FOR VALUES IN ({', '.join(map(str, sorted(keys[number])))})"
        if parent is None:
            ddl.append(create + divided)
        elif prefix == "part":
            attached = f"{create}{divided}; ALTER TABLE ONLY part{parent} ATTACH PARTITION {name} {bounds}"
            ddl.append(dice.choice([attached, f"CREATE TABLE {name} PARTITION OF part{parent} {bounds}{divided}"]))
        else:
            ddl.append(
                dice.choice([f"{create}; ALTER TABLE {name} INHERIT heir{parent}", f"{create} INHERITS (heir{parent})"])
            )
    return ddl, {f"{prefix}{number}": keys[number] for number in parents}


def random_estate(dice):
    """Each source holds its own name as its value, so a row tells where it came from."""
    ddl, loads, views = [], [], {}
    for prefix in ("part", "heir"):
        tables, keys = random_family(dice, prefix)
        ddl += tables
        for table in dice.sample(sorted(keys), 4):
            ddl.append(f"CREATE TABLE src_{table} AS SELECT k, 'src_{table}' AS v FROM unnest(ARRAY{[*keys[table]]}) k")
            loads.append(f"INSERT INTO {table} (k, v) SELECT k, v FROM src_{table}")
        views |= {f"all_{table}": table for table in keys}
    views |= {f"only_{table}": f"ONLY {table}" for table in keys}
    ddl += (f"CREATE VIEW {view} AS SELECT v FROM {table}" for view, table in views.items())
    ddl += (f"CREATE PROCEDURE load{at}() LANGUAGE sql AS $$ {load} $$" for at, load in enumerate(loads))
    return ddl, len(loads), views


@pytest.mark.parametrize(("seed", "release"), [(0, "postgres"), (1, "postgres"), (2, "postgres_18")])
@pytest.mark.server
def test_paths_are_those_that_rows_take_on_a_server(seed, release, request, operator, monkeypatch, tmp_path_factory):
    postgres = request.getfixturevalue(release)
    ddl, loads, views = random_estate(random.Random(seed))
    url = postgres.new_database()
    run_sql(url, ";".join([*ddl, *(f"CALL load{at}()" for at in range(loads))]))
    seen = {view: {value for (value,) in run_sql(url, f"TABLE {view}")} for view in views}
    seen |= {table: seen[view] for view, table in views.items() if view.startswith("all_")}
    monkeypatch.setenv("DB_URL", url)
    configure(operator, "postgres")
    operator.run("sweep")
    graphs = [lineage_pipeline.open_graph(operator.folder / "lineage-out")]
    for files in ({f"s{at}.sql": statement for at, statement in enumerate(ddl)}, {"dump.sql": postgres.dump(url)}):
        graphs.append(lineage_pipeline.analyze(write_tree(tmp_path_factory.mktemp("ddl"), files), "postgres").queries())
    for queries in graphs:
        with queries:
            found = {
                name: {s for s in sources_of(queries, f"public.{name}.v") if s.startswith("src_")} for name in seen
            }
        assert found == seen


def test_postgres_generated_columns_and_foreign_tables(operator, every_postgres, monkeypatch):
    url = every_postgres.new_database()
    run_sql(url, POSTGRES)
    monkeypatch.setenv("DB_URL", url)
    configure(operator, "postgres")
    operator.run("sweep")
    with lineage_pipeline.open_graph(operator.folder / "lineage-out") as queries:
        assert sources_of(queries, "people.Key") == {"people", "staff", "crew"}
        assert sources_of(queries, "prospects.email") == {"leads", "csv", "signups"}
        assert {(row["dataset"], row["column"]) for row in queries.upstream("people.email")["results"]} == {
            (f"{url.rpartition('/')[2]}.public.staff", "mail"),
            ("books.hr.crew", "email"),
        }
    assert operator.gaps() == {("statement_unsupported", "public/tables/piped")}
    assert operator.files_holding("Tr0ub4dor") + operator.files_holding("Sw0rdfish99") == []


def test_a_virtual_column_of_postgres_18(estate, postgres_18, monkeypatch):
    url = postgres_18.new_database()
    run_sql(url, "CREATE TABLE people (email text, k text GENERATED ALWAYS AS (lower(email)) VIRTUAL)")
    monkeypatch.setenv("DB_URL", url)
    estate.sweep(live("postgres"))
    assert (short(fact for fact in estate.facts if "->" in fact), estate.gaps) == ({"people.email -> people.k"}, set())


def test_mysql_generated_columns_and_merged_tables(operator, every_mysql, monkeypatch):
    every_mysql.run(
        "CREATE DATABASE shop",
        "USE shop",
        "CREATE TABLE signups (mail varchar(99)) ENGINE = MyISAM",
        "CREATE TABLE merged (mail varchar(99)) ENGINE = MERGE UNION = (signups)",
        "CREATE TABLE people (email varchar(99), k text AS (concat(email, 'it''s')) STORED, v int AS (length(k)))",
        "CREATE PROCEDURE keep() INSERT INTO people (email) SELECT mail FROM signups",
    )
    monkeypatch.setenv("DB_URL", every_mysql.url(database="shop"))
    configure(operator, "mysql")
    operator.run("sweep")
    assert short(operator.columns()) == {
        "signups.mail -> people.email",
        "signups.mail -> people.k",
        "people.email -> people.k",
        "people.k -> people.v",
    }
    assert operator.gaps() == {("statement_unsupported", "shop/tables/merged")}
