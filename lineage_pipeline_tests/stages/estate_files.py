"""The kinds of file in a random estate, as templates. `random_estate.py` fills them in.

    <f>            the family: a folder and a schema of its own
    <a> <b> <c>    three different tables of the family, with their schema; <a_> and <b_> are their bare names
    <x> <y>        two different columns
    <n> <m>        two different small numbers, which name files, routines, models and jobs
    <k>            a larger number, so that two fillings seldom give the same text

The names are few, so that files meet: they read, redefine, rename and drop each other's tables.
"""

from typing import NamedTuple


class FileKind(NamedTuple):
    """A file is its `head` and from one to `most` of the `parts`. `weight` is how often the kind is chosen."""

    paths: tuple[str, ...]
    parts: tuple[str, ...]
    most: int = 1
    weight: int = 1
    head: str = ""
    encoding: str = "utf-8"


_TABLES = (
    "CREATE TABLE <a> (<x> int, <y> int, id int);",
    "CREATE TABLE <a> (id int, p text, q text, r text, s text);",
    "CREATE TABLE <a> (LIKE <b>);",
    "CREATE VIEW <a> AS SELECT * FROM <b>;",
    "CREATE VIEW <a> AS SELECT <x>, <y> + 1 AS z\n  FROM <b> JOIN <c> USING (id);",
    "CREATE TABLE <a> AS SELECT l.*, r.<x> AS more FROM <b> l, <c> r WHERE <y> > 0;",
    "INSERT INTO <a> SELECT * FROM <b>;",
    "INSERT INTO <a> (<x>, id) SELECT <y>, id FROM <b> WHERE <x> IS NOT NULL;",
    "UPDATE <a> SET <x> = o.<y> FROM <b> o WHERE o.id = <a_>.id;",
    "INSERT INTO <f>.m<n> (<x>) SELECT <y> FROM <f>.m<m>;",  # dbt's models
    "CREATE VIEW <f>_dev.<a_> AS SELECT <x> FROM <f>_dev.<b_>;",  # An alias may join these to the family's tables.
    "CREATE VIEW <f>.elsewhere<n> AS SELECT * FROM <f>_<a_>;",  # The settings may give this one a schema.
    "INSERT INTO <a> (<x>) SELECT <y> FROM {{ <f>_table }};",
)
_STARS = (
    "CREATE VIEW <f>.open<n> AS SELECT * FROM <f>.undeclared<m>;",
    "CREATE VIEW <f>.open<n> AS SELECT * FROM <f>.open<m>;",
    "CREATE VIEW <a> AS SELECT <x>, upper(<y>) AS <y> FROM <f>.open<n>;",
    "INSERT INTO <f>.undeclared<n> (<x>) SELECT <y> FROM <a>;",
)
_CHANGES = (
    "ALTER TABLE <a> RENAME COLUMN <x> TO <y>;",
    "ALTER TABLE <a> RENAME COLUMN <x> TO renamed;",
    "ALTER TABLE <a> RENAME TO <b_>;",
    "ALTER TABLE <a> RENAME TO old_<a_>;",
    "ALTER TABLE <a> ADD COLUMN extra int;",
    "ALTER TABLE <a> DROP COLUMN <x>;",
    "DROP TABLE <a>;",
    "DROP VIEW <f>.v<n>;",
    "CREATE OR REPLACE VIEW <f>.v<n> AS SELECT <x>, id FROM <a>;",
    "CREATE OR REPLACE VIEW <f>.v<n> AS SELECT <y> AS <x>, id FROM <b>;",
)
_SHARED_ROWS = (
    "CREATE TABLE <a> (id int, <x> text, <y> text) PARTITION BY RANGE (id);",
    "CREATE TABLE <a> PARTITION OF <b> FOR VALUES FROM (1) TO (9);",
    "ALTER TABLE <a> ATTACH PARTITION <b> DEFAULT;",
    "ALTER TABLE <a> DETACH PARTITION <b>;",
    "CREATE TABLE <a> (own int) INHERITS (<b>);",
    "CREATE SERVER <f>_far FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '<f><n>.example', dbname 'shop');",
    "CREATE FOREIGN TABLE <a> (id int, <x> text) SERVER <f>_far OPTIONS (table_name '<b_>');",
    "CREATE TABLE <a> (id int, <x> text, <y> text GENERATED ALWAYS AS (lower(<x>)) STORED);",
    "CREATE OR REPLACE VIEW <f>.v<n> AS SELECT <x>, id FROM <a>;\nINSERT INTO <f>.v<m> SELECT <y>, id FROM <b>;",
    "UPDATE <f>.v<n> SET <x> = <y>;",
    "IMPORT FOREIGN SCHEMA public FROM SERVER <f>_far INTO <f>;",
)
_ROUTINES = (
    "CREATE FUNCTION <f>.fn<n>() RETURNS int LANGUAGE sql AS $$ SELECT max(<x>) FROM <b> $$;",
    "CREATE FUNCTION <f>.fn<n>() RETURNS int LANGUAGE sql AS $$ SELECT <f>.fn<m>() + min(<x>) FROM <b> $$;",
    "CREATE VIEW <a> AS SELECT <f>.fn<n>() AS <x>;",
    "CREATE OR REPLACE PROCEDURE <f>.proc<n>(v text) LANGUAGE plpgsql AS $$\nBEGIN\n"
    "  INSERT INTO <a> (<x>, <y>) SELECT <y>, v FROM <b>;\n  CALL <f>.proc<m>(v);\nEND $$;",
    "CREATE OR REPLACE PROCEDURE <f>.proc<n>(v text) LANGUAGE plpgsql AS $$\nBEGIN\n"
    "  CREATE TEMP TABLE <f>_staged AS SELECT <x> FROM <a>;\n  CALL <f>.proc<m>(v);\nEND $$;",
    "CREATE OR REPLACE PROCEDURE <f>.proc<n>(v text) LANGUAGE plpgsql AS $$\nBEGIN\n"
    "  INSERT INTO <a> (<x>) SELECT <x> FROM <f>_staged;\nEND $$;",
    "CREATE OR REPLACE PROCEDURE <f>.proc<n>(v text) LANGUAGE plpgsql AS $$\nBEGIN\n"
    "  EXECUTE 'INSERT INTO ' || v || ' SELECT * FROM <b>';\nEND $$;",
    "CALL <f>.proc<n>('<a>');",
    "DO $$ DECLARE v text; BEGIN SELECT <x> INTO v FROM <a>; CALL <f>.proc<n>(v); END $$;",
    "DROP PROCEDURE <f>.proc<n>;",
    "CREATE FUNCTION <f>.log<n>() RETURNS trigger LANGUAGE plpgsql AS $$\n"
    "BEGIN INSERT INTO <a> (<x>) VALUES (NEW.<y>); RETURN NEW; END $$;",
    "CREATE TRIGGER logged AFTER INSERT ON <b> FOR EACH ROW EXECUTE FUNCTION <f>.log<n>();",
)
_PERSONAL_DATA = (
    "COMMENT ON COLUMN <a>.<x> IS '@pii';",
    "COMMENT ON COLUMN <a>.<x> IS '@masked';",
    "CREATE TABLE <a> (id int, p text, q text);\n"
    "COMMENT ON COLUMN <a>.p IS '@pii';\nCOMMENT ON COLUMN <a>.q IS '@pii';",
    "INSERT INTO <a> (id) SELECT id FROM <b> WHERE p = 'marigold';",
    "CREATE VIEW <a> AS SELECT id, coalesce(<x>, 'juniper') AS <x> FROM <b> WHERE q <> 'larkspur';",
    "INSERT INTO <a> (password, id) WITH c AS (SELECT 'foxglove' AS v, id FROM <b>) SELECT v, id FROM c;",
    "CREATE USER <f> PASSWORD 'Harbour-<k>-lantern';",
    "COPY <a> FROM 'https://etl:Harbour<k>lantern@<f>.example/in.csv';",
)
_ODDITIES = (
    "\\i <f>/part_<n>.sql",
    "\\ir part_<n>.sql",
    "-- A note, number <k>.\n",
    "SELECT FROM WHERE (;",
    "CREATE VIEW <a> AS SELECT <x>, FROM FROM <b>;",
)
_SQL = (*_TABLES, *_STARS, *_CHANGES, *_SHARED_ROWS, *_ROUTINES, *_PERSONAL_DATA, *_ODDITIES)
_SCRIPTS = ("<f>/part_<n>.sql", "<f>/more/part_<n>.sql")
_MIGRATIONS = ("<f>/migrations/V<n>__step.sql", "<f>/migrations/V1<n>__step.sql")

_HIVE = (
    "CREATE EXTERNAL TABLE <f>.ext<n> (id int, <x> string) LOCATION 's3://<f>/d<m>';",
    "INSERT OVERWRITE TABLE <f>.ext<n> SELECT id, <x> FROM <f>.ext<m>;",
    "INSERT OVERWRITE DIRECTORY 's3://<f>/d<n>' SELECT id, <x> FROM <f>.ext<m>;",
)
_BIGQUERY = (
    "CREATE TABLE <f>.day_<n> AS SELECT id, <x> FROM <f>.incoming;",
    "CREATE VIEW <f>.days<n> AS SELECT <x> FROM `<f>.day_*`;",
)

DBT_PROJECT = FileKind(
    ("<f>/dbt/dbt_project.yml",),
    (
        "vars: {<f>_column: <x>, <f>_source: <a_>}",
        "vars: {<f>_column: <y>}\nmodels: {<f>: {+materialized: ephemeral}}",
        "vars: {<f>_column: <x>, <f>_source: <b_>}\nmodels: {<f>: {m<n>: {+enabled: false}}}",
    ),
    head="name: <f>\nprofile: <f>\n",
)
DBT_PROFILE = FileKind(
    ("<f>/dbt/profiles.yml",), ("<f>: {target: dev, outputs: {dev: {type: postgres, schema: <f>}}}",)
)
DBT_MODEL = FileKind(
    ("<f>/dbt/models/m<n>.sql",),
    (
        "select * from {{ ref('m<m>') }}",
        "select id, p, q, r, s from {{ source('<f>', '<a_>') }}",
        "select id,\n  {{ cleaned('<x>') }} as <y>\nfrom {{ ref('m<m>') }}",
        "{{ config(materialized='ephemeral') }}\nselect id, <x>, <y> from <a> where <x> <> 'marigold'",
        "{{ config(materialized='ephemeral') }}\nselect * from {{ ref('m<m>') }}",
        "select id, {{ var('<f>_column') }} as <x> from {{ source('<f>', var('<f>_source', 't0')) }}",
        "select {% for c in adapter.get_columns_in_relation(ref('m<m>')) %}{{ c.name }}, {% endfor %}1 as one\n"
        "from {{ ref('m<m>') }}",
        "{{ config(post_hook='insert into <a> (<x>) select id from {{ this }}') }}\nselect id from <b>",
        "\0\0\0<k>",  # It cannot be read, so only its outline is linked.
        "select {{ broken( from {{ ref('m<m>') }}",
    ),
    weight=6,
)
DBT_MACROS = FileKind(
    ("<f>/dbt/macros/cleaning.sql",),
    (
        "{% macro cleaned(column) %}trim({{ column }}){% endmacro %}",
        "{% macro cleaned(column) %}coalesce({{ column }}, <x>){% endmacro %}",
        "{% macro cleaned(column) %}{{ hashed(column) }}{% endmacro %}\n"
        "{% macro hashed(column) %}md5({{ column }}){% endmacro %}",
    ),
)
DBT_SOURCES = FileKind(
    ("<f>/dbt/models/sources.yml",),
    (
        "sources: [{name: <f>, tables: [{name: t0}, {name: t1}, {name: t2}, {name: t3}]}]",
        "sources: [{name: <f>, tables: [{name: <a_>, columns: [{name: <x>, meta: {pii: true}}]}, {name: <b_>}]}]",
        "sources: [{name: <f>, schema: <f>_dev, tables: [{name: <a_>, identifier: <b_>}, {name: <b_>}]}]",
    ),
)
_DBT_PROPERTIES = FileKind(
    ("<f>/dbt/models/about_<n>.yml",),
    (
        "models: [{name: m<n>, description: Number <k>., columns: [{name: <x>, tags: [pii]}]}]",
        "models: [{name: m<n>, columns: [{name: p, meta: {source_columns: [<a_>.q]}}, {name: id, "
        "meta: {source_columns: [<a_>.id]}}]}]",
        "models: [{name: m0, columns: [&id {name: id, meta: {source_columns: [<a_>.id]}}]}, "
        "{name: m1, columns: [*id]}, {name: m2, columns: [*id]}]",
        "models: [{name: m<n>, config: {materialized: table, alias: m<m>}}]",
        "exposures: [{name: board<n>, type: dashboard, depends_on: [\"ref('m<m>')\"]}]",
        "models: [{name: m<n>",
    ),
    weight=2,
)

_PYTHON = (
    "cursor.execute(\"INSERT INTO <a> (<x>) SELECT <y> FROM <b> WHERE p = 'juniper'\")",
    'cursor.execute(f"INSERT INTO <a> SELECT * FROM {<f>_names.TABLE}")',
    "<f>_names.load(cursor, '<a>')",
    "cursor.execute('CALL <f>.proc<n>(%s)', ('larkspur',))",
    "cursor.execute(open('<f>/part_<n>.sql').read())",
    "pandas.read_sql('SELECT id, <x> FROM <a>', db).to_parquet('s3://<f>/d<n>/rows.parquet')",
    "pandas.read_csv('<f>/rows_<n>.csv').to_sql('<a_>', db, schema='<f>')",
    "psycopg2.connect('postgres://etl:Harbour<k>lantern@<f>.example/shop').cursor().execute('DELETE FROM <a>')",
    "def broken(:",
)
_PYTHON_HEAD = "import pandas, psycopg2\nimport <f>_names\ndb = psycopg2.connect()\ncursor = db.cursor()\n"
PYTHON_MODULE = FileKind(
    ("<f>/jobs/<f>_names.py",),
    ("TABLE = '<a>'\ndef load(cursor, table):\n    cursor.execute(f'INSERT INTO {table} (<x>) SELECT <y> FROM <b>')",),
)
_DAG = FileKind(
    ("<f>/dags/dag_<n>.py", "<f>/copies/dag_<n>.py"),
    (
        "    TriggerDagRunOperator(task_id='start<k>', trigger_dag_id='<f>_<m>')",
        "    ExternalTaskSensor(task_id='wait<k>', external_dag_id='<f>_<m>')",
        "    SQLExecuteQueryOperator(task_id='load<k>', sql='INSERT INTO <a> SELECT * FROM <b>')",
        "    BashOperator(task_id='build<k>', bash_command='dbt run --select m<m>')",
    ),
    most=3,
    weight=2,
    head="from airflow import DAG\n"
    "from airflow.operators.bash import BashOperator\n"
    "from airflow.operators.trigger_dagrun import TriggerDagRunOperator\n"
    "from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator\n"
    "from airflow.sensors.external_task import ExternalTaskSensor\n"
    "with DAG('<f>_<n>', schedule='@daily'):\n",
)

# The field that is read has the name of the one that another program writes, or it does not.
_COBOL = """\
       PROGRAM-ID. <f><n>.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  I-REC.  05 F-<x> PIC X(3).
       01  O-REC.  05 F-<y> PIC X(3).
       PROCEDURE DIVISION.
           EXEC CICS READ FILE('<f><n>') INTO(I-REC) END-EXEC
           MOVE F-<x> TO F-<y>
           EXEC CICS WRITE FILE('<f><m>') FROM(O-REC) END-EXEC."""
_RUN_EVENT = (
    '{"eventType": "COMPLETE", "eventTime": "2024-05-1<n>T02:00:00Z", "producer": "https://example.com/runner", '
    '"run": {"runId": "<k>"}, "job": {"namespace": "<f>", "name": "load<n>"}, '
    '"inputs": [{"namespace": "postgres://default", "name": "<a>"}], '
    '"outputs": [{"namespace": "postgres://default", "name": "<b>"}]}'
)
_RECORDS = (
    '{"type": "page", "namespace": "wiki://<f>", "name": "page<n>", "text": "See <a> and <f>.m<m>."}',
    '{"type": "link", "kind": "navigation", "source": {"namespace": "wiki://<f>", "name": "page<n>"}, '
    '"target": {"namespace": "wiki://<f>", "name": "page<m>"}}',
    '{"type": "link", "kind": "navigation", "source": {"namespace": "postgres://default", "name": "<a>"}, '
    '"target": {"namespace": "postgres://default", "name": "<b>"}}',
)

FAMILY_KINDS = (
    FileKind(_SCRIPTS, _SQL, most=4, weight=8),
    FileKind(_SCRIPTS, _TABLES + _STARS, most=3, weight=3),
    FileKind(_SCRIPTS, _STARS, most=4, weight=2),
    FileKind(_SCRIPTS, _SHARED_ROWS, most=3, weight=3),
    FileKind(_SCRIPTS, _ROUTINES, most=4, weight=4),
    FileKind(_SCRIPTS, _PERSONAL_DATA, most=3, weight=3),
    FileKind(_MIGRATIONS, _TABLES + _CHANGES + _CHANGES + _ROUTINES, most=4, weight=7),
    FileKind(("<f>/swap/V1__view.sql",), ("CREATE VIEW <f>.v<n> AS SELECT <x>, <y> FROM <f>.t0;",), weight=2),
    FileKind(("<f>/swap/V2__rename.sql",), ("ALTER TABLE <f>.t0 RENAME TO <b_>;", "ALTER TABLE <f>.t0 RENAME p TO z;")),
    FileKind(("<f>/migrations/U<n>__step.sql",), _CHANGES),
    FileKind(("<f>/lake_<n>.hql",), _HIVE, most=4, weight=2),
    FileKind(("<f>/legacy_<n>.sql",), ("CREATE TABLE <a> AS SELECT <x> AS цена FROM <b>;",), encoding="cp1251"),
    FileKind(("<f>/shards_<n>.bq.sql",), _BIGQUERY, most=3),
    FileKind(("<f>/part_<n>.sql",), ("\0\0\0<k>", "/* <k> CREATE VIEW <a> AS SELECT 1;")),
    FileKind(("<f>/report_<n>.sas",), ("proc sql; select <x> from <a>; quit;",)),
    FileKind(("<f>/rows_<n>.csv",), ("id,<x>,<y>\n1,2,<k>",)),
    DBT_PROJECT,
    DBT_MODEL,
    DBT_MACROS,
    DBT_SOURCES,
    _DBT_PROPERTIES,
    FileKind(("<f>/jobs/job_<n>.py",), _PYTHON, most=3, weight=4, head=_PYTHON_HEAD),
    PYTHON_MODULE,
    _DAG,
    FileKind(("<f>/dags/named_<n>.py", "<f>/copies/named_<n>.py"), _DAG.parts, head=_DAG.head.replace("<n>", "0")),
    FileKind(("<f>/cobol/<f><n>.cbl",), (_COBOL,), weight=2),
    FileKind(("<f>/runs_<n>.ndjson",), (_RUN_EVENT,), most=2),
    FileKind(("<f>/wiki_<n>.records",), _RECORDS, most=3),
)

# These two apply to every family.
SETTINGS = FileKind(
    (".lineage/config.yaml",),
    (
        "variables: {north_table: north.t<n>, south_table: south.t<m>}",
        "schema: <f>",
        "encoding: cp1251",
        "- {files: <f>/more/, format: skip}",
        "- {files: <f>/part_<n>.sql, dialect: redshift}",
        "- {files: <f>/migrations/, database: shop}",
    ),
    head="rules:\n"
    "- {files: '*.hql', dialect: hive}\n"
    "- {files: '*.bq.sql', dialect: bigquery}\n"
    "- {files: '*.records', format: records}\n",
)
ALIASES = FileKind(
    (".lineage/aliases.yaml",),
    (
        '- {from: {name: "<f>_dev.*"}, to: {name: "<f>.*"}}',
        '- {from: {name: "<a>"}, to: {name: "<b>"}}',
        '- {from: {namespace: "hive://default"}, to: {namespace: "postgres://default"}}',
    ),
    most=2,
    head="aliases:\n",
)
