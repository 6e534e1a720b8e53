"""A small database of each engine, as its catalog views show it, and what a sweep should find there."""

from typing import NamedTuple

from lineage_pipeline_tests.sources.services.vendors.vendor import PLANTED


class Catalog(NamedTuple):
    """`views` are those whose answers a test breaks. `dropping` takes away the object behind the `dropped` facts."""

    script: str
    facts: set
    hidden: set
    views: tuple
    dropping: str
    dropped: set


# It puts a view's table beyond the 4,000th character, and beyond the first packet.
_PADDING = f"/* {'größer 🙂 ' * 900}*/"
_COUNTING = "WITH RECURSIVE counted(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM counted WHERE n < 2500)"

_LONG = {
    "büro/views/注文.sql reads shop.dbo.orders",
    "büro/views/注文.sql writes shop.büro.注文",
    "shop.dbo.orders.größe -> shop.büro.注文.größe",
}
SQL_SERVER = Catalog(
    f"""
ATTACH ':memory:' AS sys;
CREATE TABLE sys.schemas (schema_id, name);
INSERT INTO schemas VALUES (1, 'dbo'), (2, 'guest'), (4, 'sys'), (5, 'büro'), (16384, 'db_owner');
CREATE TABLE sys.stored (object_id, schema_id, name, type COLLATE RTRIM, is_ms_shipped, parent_object_id DEFAULT 0);
INSERT INTO stored (object_id, schema_id, name, type, is_ms_shipped) VALUES
  (1, 1, 'Orders', 'U ', 0), (2, 1, 'big', 'V ', 0), (3, 1, 'locked', 'P ', 0),
  (4, 1, 'ms', 'P ', 1), (5, 5, '注文', 'V ', 0), (6, 1, 'dotnet', 'PC', 0), (7, 1, 'lake', 'ET', 0),
  (8, 1, 'o', 'SN', 0), (9, 5, 'o', 'SN', 0);
CREATE VIEW sys.objects AS SELECT o.* FROM stored o JOIN schemas s USING (schema_id)
  WHERE HAS_PERMS_BY_NAME(QUOTENAME(s.name), 'SCHEMA', 'VIEW DEFINITION')
  AND object_id NOT IN (SELECT major_id FROM database_permissions WHERE state = 'D' AND type = 'VW  ');
CREATE TABLE sys.columns (object_id, column_id, name, user_type_id);
INSERT INTO columns VALUES (1, 2, 'Größe', 56), (1, 1, 'Id', 56), (7, 1, 'c1', 56);
{_COUNTING} INSERT INTO columns SELECT 7, n, 'c' || n, 56 FROM counted WHERE n <= 400;
CREATE TABLE sys.database_permissions (class, major_id, type, state);
CREATE TABLE sys.computed_columns (object_id, column_id, name, definition "nvarchar(max)", is_persisted);
INSERT INTO computed_columns VALUES (1, 2, 'Größe', '([Id]*(2))', 1);
CREATE TABLE sys.all_columns AS SELECT 'history_table_id' name;
CREATE VIEW sys.tables AS SELECT *, CASE name WHEN 'Orders' THEN 11 END history_table_id FROM objects WHERE type = 'U';
CREATE TABLE sys.types AS SELECT 56 user_type_id, 'int' name;
CREATE TABLE sys.extended_properties AS SELECT 1 class, 1 major_id, 2 minor_id, 'MS_Description' name, 'In m²' value;
CREATE TABLE sys.sql_modules (object_id, definition "nvarchar(max)");
INSERT INTO sql_modules VALUES (2, 'CREATE VIEW dbo.big AS SELECT * FROM dbo.o -- password = ''{PLANTED}'''),
  (3, NULL), (5, 'CREATE VIEW [büro].[注文] AS SELECT [Größe] {_PADDING} FROM dbo.Orders');
CREATE TABLE sys.triggers AS SELECT 10 object_id, 'audit' name, 0 parent_class, 0 is_ms_shipped;
INSERT INTO sql_modules VALUES (10, 'CREATE TRIGGER audit ON DATABASE FOR DROP_TABLE AS DELETE dbo.Orders');
CREATE VIEW sys.synonyms AS SELECT *, '[dbo].[Orders]' base_object_name FROM objects WHERE type = 'SN';
""",
    _LONG
    | {
        "dbo/views/big.sql reads shop.dbo.orders",
        "dbo/views/big.sql writes shop.dbo.big",
        "shop.dbo.orders.id -> shop.dbo.big.id",
        "shop.dbo.orders.größe -> shop.dbo.big.größe",
        "shop.dbo.orders.id -> shop.dbo.orders.größe",
        "table shop.dbo.lake",
        "triggers/audit.sql#audit writes shop.dbo.orders",
    },
    {"dbo/routines/locked.sql", "dbo/routines/dotnet.sql"},
    ("sys.columns", "sys.sql_modules", "sys.synonyms"),
    "DELETE FROM stored WHERE name = '注文'",
    _LONG,
)

_THROUGH_A_PUBLIC_SYNONYM = {
    "BÜRO/views/注文.sql reads SHOP.HR.PAY",
    "BÜRO/views/注文.sql writes SHOP.BÜRO.注文",
    "SHOP.HR.PAY.HÖHE -> SHOP.BÜRO.注文.HÖHE",
}
ORACLE = Catalog(
    f"""
CREATE TABLE all_users (user_id, username, oracle_maintained);
INSERT INTO all_users VALUES (101, 'HR', 'N'), (102, 'BÜRO', 'N'), (0, 'SYS', 'Y');
CREATE TABLE user_users AS SELECT 'SCAN' username;
CREATE TABLE session_privs (privilege);
INSERT INTO session_privs VALUES ('CREATE SESSION'), ('SELECT ANY TABLE'), ('DEBUG ANY PROCEDURE');
CREATE TABLE all_tab_columns (owner, table_name, column_name, data_type, column_id);
INSERT INTO all_tab_columns VALUES ('HR', 'PAY', 'HÖHE', 'NUMBER', 2), ('HR', 'PAY', 'ID', 'NUMBER', 1),
  ('HR', 'BIG', 'KEY', 'NUMBER', 1), ('HR', 'KEPT', 'ID', 'NUMBER', 1), ('SYS', 'X', 'Y', 'DATE', 1);
CREATE TABLE all_tab_cols (
  owner, table_name, column_name, data_default LONG, virtual_column, user_generated, internal_column_id);
INSERT INTO all_tab_cols VALUES ('HR', 'PAY', 'ID', '0', 'NO', 'YES', 1),
  ('HR', 'PAY', 'HÖHE', '"ID"*2', 'YES', 'YES', 2), ('HR', 'PAY', 'SYS_NC3$', 'ABS("ID")', 'YES', 'NO', 3);
CREATE TABLE all_col_comments AS SELECT 'HR' owner, 'PAY' table_name, 'HÖHE' column_name, 'In m²' comments;
CREATE TABLE all_views (owner, view_name, text LONG);
INSERT INTO all_views VALUES ('HR', 'BIG', 'select id from pay'), ('HR', 'BLANK', NULL),
  ('BÜRO', '注文', 'select höhe {_PADDING} from wages');
CREATE TABLE all_mviews (owner, mview_name, query LONG);
INSERT INTO all_mviews VALUES ('HR', 'KEPT', 'select id from pay');
CREATE TABLE all_source (owner, name, type, line, text);
INSERT INTO all_source VALUES ('HR', 'TIDY', 'PROCEDURE', 2501, 'BEGIN DELETE FROM pay; END;'),
  ('HR', 'TIDY', 'PROCEDURE', 1, 'PROCEDURE tidy IS -- password = ''{PLANTED}''' || char(10)),
  ('HR', 'LOCKED', 'PROCEDURE', 1, 'PROCEDURE locked wrapped' || char(10)),
  ('HR', 'API', 'PACKAGE', 1, 'PACKAGE api IS FUNCTION f RETURN NUMBER; END;'),
  ('HR', 'T', 'TYPE BODY', 1, 'TYPE BODY t AS MEMBER PROCEDURE go IS BEGIN DELETE FROM far; END; END;');
{_COUNTING} INSERT INTO all_source SELECT 'HR', 'TIDY', 'PROCEDURE', n, char(10) FROM counted;
CREATE TABLE all_synonyms (owner, synonym_name, table_owner, table_name, db_link);
INSERT INTO all_synonyms VALUES ('HR', 'FAR', 'GL', 'X', 'ERP'), ('PUBLIC', 'WAGES', 'HR', 'PAY', NULL),
  ('PUBLIC', 'DUAL', 'SYS', 'DUAL', NULL);
CREATE TABLE all_dependencies (owner, referenced_owner, referenced_name);
INSERT INTO all_dependencies VALUES ('BÜRO', 'PUBLIC', 'WAGES'), ('HR', 'PUBLIC', 'DUAL'), ('HR', 'HR', 'FAR');
""",
    _THROUGH_A_PUBLIC_SYNONYM
    | {
        "HR/views/BIG.sql reads SHOP.HR.PAY",
        "HR/views/BIG.sql writes SHOP.HR.BIG",
        "SHOP.HR.PAY.ID -> SHOP.HR.BIG.KEY",
        "SHOP.HR.PAY.ID -> SHOP.HR.PAY.HÖHE",
        "HR/views/KEPT.sql reads SHOP.HR.PAY",
        "HR/views/KEPT.sql writes SHOP.HR.KEPT",
        "SHOP.HR.PAY.ID -> SHOP.HR.KEPT.ID",
        "HR/routines/TIDY.sql#TIDY writes SHOP.HR.PAY",
        "HR/routines/T.sql#T.GO writes GL.X",
    },
    {"HR/routines/LOCKED.sql", "HR/routines/API.sql", "HR/views/BLANK.sql"},
    ("all_views", "all_source", "all_synonyms"),
    "DELETE FROM all_views WHERE view_name = '注文'",
    _THROUGH_A_PUBLIC_SYNONYM,
)
CATALOGS = {"mssql": SQL_SERVER, "oracle": ORACLE}
