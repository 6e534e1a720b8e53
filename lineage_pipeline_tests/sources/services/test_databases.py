"""SQLite on real files. SQL Server's and Oracle's queries run on copies of their catalog views in SQLite."""

import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

PASSWORD = "Zq7wXk2pLm"
SQL_SERVER = f"""
CREATE TABLE schemas AS SELECT 1 schema_id, 'dbo' name;
CREATE TABLE objects (object_id, schema_id, name, type, is_ms_shipped);
INSERT INTO objects VALUES (1, 1, 'Orders', 'U', 0), (2, 1, 'big', 'V', 0),
  (3, 1, 'locked', 'P', 0), (4, 1, 'ms', 'P', 1);
CREATE TABLE columns AS SELECT 1 object_id, 1 column_id, 'Id' name, 56 user_type_id;
CREATE TABLE types AS SELECT 56 user_type_id, 'int' name;
CREATE TABLE extended_properties (class, major_id, minor_id, name, value);
CREATE TABLE sql_modules (object_id, definition);
INSERT INTO sql_modules VALUES (2, 'CREATE VIEW dbo.big AS SELECT * FROM dbo.o -- password = ''{PASSWORD}'''),
  (3, NULL);
CREATE TABLE synonyms AS SELECT 1 schema_id, 'o' name, '[dbo].[Orders]' base_object_name, 0 is_ms_shipped;
"""
ORACLE = f"""
CREATE TABLE all_users AS SELECT 'HR' username, 'N' oracle_maintained;
CREATE TABLE all_tab_columns (owner, table_name, column_name, data_type, column_id);
INSERT INTO all_tab_columns VALUES ('HR', 'PAY', 'ID', 'NUMBER', 1), ('HR', 'BIG', 'KEY', 'NUMBER', 1),
  ('SYS', 'X', 'Y', 'DATE', 1);
CREATE TABLE all_col_comments (owner, table_name, column_name, comments);
CREATE TABLE all_views AS SELECT 'HR' owner, 'BIG' view_name, 'select id from pay' text;
CREATE TABLE all_mviews (owner, mview_name, query);
CREATE TABLE all_source (owner, name, type, line, text);
INSERT INTO all_source VALUES ('HR', 'TIDY', 'PROCEDURE', 2, 'BEGIN DELETE FROM pay; END;'),
  ('HR', 'TIDY', 'PROCEDURE', 1, 'PROCEDURE tidy IS -- password = ''{PASSWORD}''' || char(10)),
  ('HR', 'LOCKED', 'PROCEDURE', 1, 'PROCEDURE locked wrapped' || char(10));
INSERT INTO all_source VALUES ('HR', 'API', 'PACKAGE', 1, 'PACKAGE api IS FUNCTION f RETURN NUMBER; END;'),
  ('HR', 'T', 'TYPE BODY', 1, 'TYPE BODY t AS MEMBER PROCEDURE go IS BEGIN DELETE FROM far; END; END;');
CREATE TABLE all_synonyms AS SELECT 'HR' owner, 'FAR' synonym_name, 'GL' table_owner, 'X' table_name, 'ERP' db_link;
"""
ENGINES = {
    "mssql": (
        "mssql_python",
        SQL_SERVER,
        {
            "dbo/views/big.sql reads shop.dbo.orders",
            "dbo/views/big.sql writes shop.dbo.big",
            "shop.dbo.orders.id -> shop.dbo.big.id",
        },
        {"dbo/routines/locked.sql"},
    ),
    "oracle": (
        "oracledb",
        ORACLE,
        {
            "HR/views/BIG.sql reads SHOP.HR.PAY",
            "HR/views/BIG.sql writes SHOP.HR.BIG",
            "SHOP.HR.PAY.ID -> SHOP.HR.BIG.KEY",
            "HR/routines/TIDY.sql#TIDY writes SHOP.HR.PAY",
            "HR/routines/T.sql#T.GO writes GL.X",
        },
        {"HR/routines/LOCKED.sql", "HR/routines/API.sql"},
    ),
}


def run(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.parametrize("kind", ENGINES)
def test_a_catalog_is_read_and_resumed_and_a_failure_retires_nothing(kind, estate, monkeypatch, tmp_path_factory):
    module, catalog, facts, hidden = ENGINES[kind]
    run(path := tmp_path_factory.mktemp("catalog") / "catalog.db", catalog)

    def connect(*_, **__):
        session = sqlite3.connect(":memory:")
        session.execute("ATTACH ? AS sys", [str(path)])
        return session

    monkeypatch.setitem(sys.modules, module, SimpleNamespace(connect=connect, Error=sqlite3.Error))
    monkeypatch.setenv("DB_URL", f"{kind}://scan:{PASSWORD}@db1/shop")
    settings = f"connections: {{db: {{url_env: DB_URL}}}}\nsources: {{live: {{type: {kind}, connection: db, BUDGET}}}}"
    assert estate.sweep(settings.replace("BUDGET", "budget: {objects: 1}")).status == "halted"
    assert estate.sweep(settings.replace(", BUDGET", "")).status == "complete"
    assert (estate.facts, estate.gaps) == (facts, {("definition_hidden", each) for each in hidden})
    run(path, f"DROP TABLE {'synonyms' if kind == 'mssql' else 'all_synonyms'}")
    outcome = estate.sweep()
    assert (outcome.status, "The account needs" in outcome.detail, estate.facts) == ("failed", True, facts)
    assert estate.holds(PASSWORD) == []


def test_a_sqlite_file_is_followed_and_never_created(estate, lineage):
    path, settings = estate.folder / "a #1.db", "sources: {app: {type: sqlite, path: 'a #1.db'}}"
    assert (estate.sweep(settings).status, path.exists(), lineage("source", "test", "app").code) == ("failed", False, 3)
    run(path, "CREATE TABLE t (a); CREATE TABLE log (b); CREATE VIEW v AS SELECT * FROM t;")
    run(path, "CREATE TRIGGER keep AFTER INSERT ON t BEGIN INSERT INTO log VALUES (new.a); END;")
    estate.sweep()
    of_the_view = {"views/v.sql reads t", "views/v.sql writes v", "t.a -> v.a"}
    assert estate.facts == of_the_view | {
        "triggers/keep.sql#keep reads t",
        "triggers/keep.sql#keep writes log",
        "t.a -> log.b",
    }
    run(path, "DROP TRIGGER keep")
    assert (estate.sweep().objects_retired, estate.facts) == (1, of_the_view | {"table log"})
    assert lineage("source", "test").out == "app: readable, with 3 objects\n"
