# Forms that public repositories use. The expected values are model-labelled, and the names are made up.

- id: spark-directory-in-a-format
  kind: sql
  dialect: spark
  why: The path stands before the format, or among its options.
  files:
    a.sql: |
      INSERT OVERWRITE DIRECTORY "/out/a" USING CSV OPTIONS ('sep' '\t', 'header' = 'true') SELECT p FROM t;
      WITH w AS (SELECT q FROM t)
      INSERT OVERWRITE LOCAL DIRECTORY USING org.acme.json OPTIONS (path '/out/b') SELECT q FROM w;
  reads: [t]
  writes: [/out/a, /out/b]
  columns: [t.p -> /out/a.p, t.q -> /out/b.q]
  gaps: []

- {id: spark-names-the-columns-of-values, kind: sql, dialect: spark, why: They are col1 and on.,
  files: {a.sql: "CREATE TABLE x AS SELECT t.a FROM t JOIN (VALUES (1, 2), (3, 4)) v ON v.col2 = t.k;"},
  reads: [t], writes: [x], columns: [t.a -> x.a], gaps: []}

- {id: postgis-adds-a-column, kind: sql, dialect: postgres, why: A function alters the table.,
  files: {a.sql: "CREATE TABLE lots (id int);\nSELECT AddGeometryColumn('public', 'lots', 'geom', 4326, 'POINT', 2);",
    b.sql: "CREATE TABLE x AS SELECT * FROM lots;"},
  reads: [lots], writes: [x], columns: [lots.id -> x.id, lots.geom -> x.geom], gaps: []}

- id: jinja-includes-and-imports
  kind: sql
  dialect: bigquery
  why: Other templates are found beside the file, above it, or by the end of their path.
  files:
    sql/marts/a.sql: |
      {% from 'money.j2' import cents %}{% import "lib/keys.j2" as keys %}
      CREATE TABLE m.x AS
      SELECT {{ cents('price') }} AS price, {{ keys.of('o') }} AS id
      FROM ({% include './parts/orders.j2' %}) o
    sql/marts/parts/orders.j2: SELECT price, order_id FROM raw.orders_{{ region }}
    sql/money.j2: "{% macro cents(c) %}{{ c }} * 100{% endmacro %}"
    shared/lib/keys.j2: "{% macro of(t) %}{{ t }}.order_id{% endmacro %}"
  reads: ['raw.orders_{region}']
  writes: [m.x]
  columns: ['orders_{region}.price -> x.price', 'orders_{region}.order_id -> x.id']
  gaps: ['template_hole sql/marts/a.sql:4', 'language_unsupported shared/lib/keys.j2:0',
    'language_unsupported sql/marts/parts/orders.j2:0', 'language_unsupported sql/money.j2:0']

- id: jinja-include-that-is-missing-or-circular
  kind: sql
  dialect: postgres
  why: What cannot be included is a gap, and the rest is read.
  files:
    a.sql: |
      {% include 'absent.sql' %};
      {% include 'b.sql' %}
    b.sql: |
      {% include 'b.sql' %};
      INSERT INTO x (p) SELECT a FROM t;
  reads: [t]
  writes: [x]
  columns: [t.a -> x.p]
  gaps: ['template_hole a.sql:1', 'template_hole a.sql:2', 'template_hole b.sql:1']

- id: airflow-template-includes-another
  kind: python
  why: An operator's template is rendered with its neighbours.
  files:
    dags/d.py: |
      from airflow import DAG
      from airflow.providers.postgres.operators.postgres import PostgresOperator
      with DAG("d"):
          PostgresOperator(task_id="t", sql="sql/load.sql", params={"to": "x"})
    dags/sql/load.sql: "INSERT INTO {{ params.to }} (p) {% include 'sql/rows.j2' %}"
    dags/sql/rows.j2: SELECT a FROM t
  reads: [t]
  writes: [x]
  columns: [t.a -> x.p]

- id: psql-copy-over-several-lines
  kind: shell
  why: As an argument, the command does not end with its line.
  files:
    run.sh: |
      psql -c "\COPY (
          SELECT a FROM t
      ) TO STDOUT CSV HEADER;" > out.csv
  reads: [t]
  writes: [out.csv]
  columns: [t.a -> out.csv.a]
  gaps: []

- id: script-among-dbt-models
  kind: dbt
  dialect: postgres
  why: dbt could not build it, so something else runs it.
  files:
    dbt_project.yml: "name: p\nmodel-paths: [sql]"
    sql/load.sql: "-- by hand\nDROP TABLE IF EXISTS x;\nSELECT a INTO x FROM t;"
  reads: [t]
  writes: [x]
  columns: [t.a -> x.a]
  gaps: []

- id: mysql-variables-carry-values-between-rows
  kind: sql
  dialect: mysql
  why: A variable holds what the query assigns to it. One that is only compared decides, and does not flow.
  files:
    a.sql: |
      CREATE TABLE x AS SELECT
        @prev_id := @cur_id AS prev_id,
        @cur_id := id AS cur_id,
        CASE WHEN @prev_id = @cur_id THEN @prev_day := @cur_day ELSE @prev_day := NULL END AS prev_day,
        CASE WHEN a THEN @cur_day := CASE WHEN b THEN @z := day END END AS cur_day,
        @gap := IF(@prev_id = @cur_id, n, 0) AS gap,
        @gap AS again
      FROM t;
  reads: [t]
  writes: [x]
  columns: [t.id -> x.prev_id, t.id -> x.cur_id, t.day -> x.prev_day, t.day -> x.cur_day, t.n -> x.gap, t.n -> x.again]

- {id: spark-create-with-cte-and-no-as, kind: sql, dialect: spark, why: AS may be left out.,
  files: {a.sql: "CREATE TABLE x\nWITH w AS (SELECT a FROM t)\nSELECT a FROM w;"},
  reads: [t], writes: [x], columns: [t.a -> x.a]}

- {id: hole-in-a-set-list, kind: sql, dialect: snowflake, why: The other assignments still count.,
  files: {a.sql: "UPDATE x SET p = t.a, ${more} FROM t WHERE t.k = x.k;"},
  reads: [t], writes: [x], columns: [t.a -> x.p], gaps: ['template_hole a.sql:1']}

- {id: copy-through-a-program, kind: sql, dialect: postgres, why: Unpacking is followed. Another program is a gap.,
  files: {a.sql: "COPY x FROM PROGRAM 'gzip -dc /in/x.csv.gz' CSV;\nCOPY (SELECT a FROM t) TO PROGRAM 'gzip > /out/t.gz';\nCOPY y FROM PROGRAM 'make_rows 9';"},
  reads: [/in/x.csv.gz, t], writes: [x, y, /out/t.gz], columns: [t.a -> /out/t.gz.a],
  gaps: ['star_unresolved a.sql:1', 'target_columns_unknown a.sql:1', 'statement_unsupported a.sql:3']}

- id: plsql-types-and-nested-routines
  kind: procedure
  dialect: oracle
  why: A constructor's header holds AS, and a nested function sees its package's constants.
  files:
    a.sql: |
      CREATE TYPE BODY ty AS
        CONSTRUCTOR FUNCTION ty (p IN VARCHAR2) RETURN SELF AS RESULT AS BEGIN RETURN; END;
        MEMBER PROCEDURE save AS BEGIN INSERT INTO y (q) SELECT b FROM t; END;
      END;
      /
      CREATE PACKAGE BODY k AS
        g_prefix CONSTANT VARCHAR2(9) := 'x';
        PROCEDURE p (kinds numbers) IS
          PROCEDURE fill IS BEGIN INSERT INTO x (p) SELECT g_prefix || a FROM t WHERE kind MEMBER OF kinds; END;
        BEGIN fill; END;
      END;
  reads: [t]
  writes: [x, y]
  columns: [t.a -> x.p, t.b -> y.q]

- id: snowpark-calls-a-function-by-name
  kind: python
  why: The first argument is no column.
  files:
    a.py: |
      import snowflake.snowpark.functions as F
      def main(session):
          rows = session.table("t").select(F.call_builtin("ZEROIFNULL", F.col("a")).alias("p"))
          rows.write.save_as_table("x")
  reads: [t]
  writes: [x]
  columns: [t.a -> x.p]

- id: plsql-outer-parameters-and-compilation-directives
  kind: procedure
  dialect: oracle
  why: The outer routine's parameter is no column, and both branches may be compiled.
  files:
    a.sql: |
      CREATE PROCEDURE p (p_id NUMBER) IS
        PROCEDURE fill IS BEGIN INSERT INTO x (k, q) SELECT p_id, b FROM t; END;
      BEGIN
      $IF DBMS_DB_VERSION.VER_LE_11 $THEN
        fill;
      $ELSE
        INSERT INTO y (q) SELECT DBMS_XMLGEN.CONVERT(c, DBMS_XMLGEN.ENTITY_ENCODE) FROM t;
      $END
      END;
  reads: [t]
  writes: [x, y]
  columns: [t.b -> x.q, t.c -> y.q]

- {id: mysql-assigns-a-number-without-spaces, kind: sql, dialect: mysql, why: It is no query that is missing.,
  files: {a.sql: "select @n:=0; INSERT INTO x (p) SELECT a FROM t;"}, reads: [t], writes: [x], columns: [t.a -> x.p]}

- id: snowflake-notebook
  kind: python
  why: A cell's language stands in its metadata, and other cells use its result by its name.
  files:
    n.ipynb: |
      {"metadata": {"kernelspec": {"name": "streamlit"}}, "cells": [
       {"cell_type": "code", "metadata": {"language": "sql", "name": "base"}, "source": "select a, b from t"},
       {"cell_type": "code", "metadata": {"language": "sql", "name": "c2"},
        "source": "create compute pool p min_nodes = 1;\ncreate table x as select a from {{base}};"},
       {"cell_type": "code", "metadata": {"language": "python", "name": "c3"},
        "source": "base.to_df().select('b').write.save_as_table('y')\nbase.to_pandas()[['A']].to_csv('z.csv')"},
       {"cell_type": "code", "metadata": {"language": "sql", "name": "c4"}, "source": "select k from u"}]}
  reads: [t, u]
  writes: [x, y, z.csv]
  columns: [t.a -> x.a, t.b -> y.b, t.a -> z.csv.a]

- id: databricks-flows
  kind: sql
  dialect: databricks
  why: A flow fills a streaming table.
  files:
    a.sql: |
      CREATE FLOW f AS AUTO CDC INTO x FROM STREAM(t) KEYS (k) APPLY AS DELETE WHEN op = 'D' SEQUENCE BY at COLUMNS k, a;
      CREATE FLOW g COMMENT 'once' AS
      INSERT INTO ONCE y BY NAME
      SELECT b FROM STREAM u;
  reads: [t, u]
  writes: [x, y]
  columns: [t.k -> x.k, t.a -> x.a, u.b -> y.b]

- id: declared-pipeline-flows
  kind: python
  why: Changes are applied from a source that is named, and a flow appends what it returns.
  files:
    t.sql: CREATE TABLE t (k INT, a INT, op STRING) USING DELTA;
    p.py: |
      import dlt
      from pyspark import pipelines as dp
      dlt.apply_changes(target="x", source="t", keys=["k"], sequence_by="a", except_column_list=["op"])
      dp.create_auto_cdc_flow("y", "t", ["k"], column_list=["k"])
      @dp.append_flow(target="z", name="more")
      def more():
          return spark.readStream.table("t").select("a")
  reads: [t]
  writes: [x, y, z]
  columns: [t.k -> x.k, t.a -> x.a, t.k -> y.k, t.a -> z.a]

- {id: hole-for-a-whole-query, kind: sql, dialect: postgres, why: The rest of the statement is read.,
  files: {a.sql: "CREATE TABLE x AS WITH w AS ({{ inner }}) SELECT t.a, w.b FROM t JOIN w ON w.k = t.k;"},
  reads: [t], writes: [x], columns: [t.a -> x.a], gaps: ['template_hole a.sql:1']}

- {id: databricks-copy-from-a-query-of-files, kind: sql, dialect: databricks, why: A path in quotes is no table.,
  files: {a.sql: "CREATE TABLE x (a int);\nCOPY INTO x FROM (SELECT a FROM 's3://bucket/in') FILEFORMAT = CSV;"},
  reads: [s3://bucket/in], writes: [x], columns: [in.a -> x.a]}

- id: ordinality-of-a-function
  kind: sql
  dialect: postgres
  why: The counter comes from no column, whether the alias names it or not.
  files:
    a.sql: |
      CREATE TABLE x AS SELECT e.v, e.ordinality AS n, f.w, f.m, g.value, g.ordinality AS k
      FROM t CROSS JOIN LATERAL jsonb_array_elements(t.a) WITH ORDINALITY AS e (v)
      CROSS JOIN jsonb_array_elements_text(t.b) WITH ORDINALITY f (w, m), jsonb_each(t.c) WITH ORDINALITY g;
  reads: [t]
  writes: [x]
  columns: [t.a -> x.v, t.b -> x.w, t.c -> x.value]

- id: dbt-function-in-a-database-that-is-not-known
  kind: dbt
  dialect: snowflake
  why: The name starts with a dot.
  files:
    dbt_project.yml: "name: p"
    models/x.sql: "select k, {{ target.database }}.lib.f(a) as p from {{ target.database }}.raw.t"
  reads: [raw.t]
  writes: [x]
  columns: [t.k -> x.k, t.a -> x.p]

- id: mysql-name-that-starts-out-empty
  kind: procedure
  dialect: mysql
  why: Neither an alias nor its star is a table.
  files:
    a.sql: |
      CREATE PROCEDURE p(kind text) BEGIN
        SET @queue = '';
        IF kind = 'build' THEN SET @queue = 'q'; END IF;
        SET @s = CONCAT('delete t1.* from x t1 join ', @queue, ' t2 using (id)');
        PREPARE s FROM @s; EXECUTE s;
      END
  reads: [q]
  writes: [x]
  columns: []

- {id: hole-for-the-start-of-a-with, kind: sql, dialect: postgres, why: The CTEs after it are no tables.,
  files: {a.sql: "{base},\nw AS (SELECT a FROM t)\nINSERT INTO x (p)\nSELECT a FROM w;"},
  reads: [t], writes: [x], columns: [t.a -> x.p], gaps: ['template_hole a.sql:1']}

- {id: postgres-words-that-sqlglot-refuses, kind: sql, dialect: postgres, why: PostgreSQL takes them all.,
  files: {a.sql: "CREATE TABLE x AS SELECT drop, TRIM(FROM a, '{}') AS p, generate_series AS n FROM t, generate_series(1, 2) WHERE drop = 'D';"},
  reads: [t], writes: [x], columns: [t.drop -> x.drop, t.a -> x.p]}

- id: escaped-line-breaks-in-dynamic-sql
  kind: procedure
  dialect: postgres
  why: One ends a comment, and taking them out leaves the spaces.
  files:
    a.sql: |
      DO $$ BEGIN
        EXECUTE E'-- first\nINSERT INTO x (p) SELECT a FROM t';
        EXECUTE replace('INSERT INTO y (q) SELECT b FROM t', E'\r', '');
      END $$;
  reads: [t]
  writes: [x, y]
  columns: [t.a -> x.p, t.b -> y.q]

- id: go-template
  kind: sql
  dialect: redshift
  why: Both branches are read, and a field is filled like any variable.
  files:
    .lineage/config.yaml: "variables: {scratch: tmp}"
    a.sql: |
      {{/* a note */}}
      CREATE TABLE {{.scratch}}.x AS
      SELECT a {{if eq (or .wide false) true}}, b{{else}}, c{{end}}
      FROM t_{{ .region | lower }}
  reads: ['t_{region}']
  writes: [tmp.x]
  columns: ['t_{region}.a -> x.a', 't_{region}.b -> x.b', 't_{region}.c -> x.c']
  gaps: ['template_hole a.sql:4']

- id: tsql-identity-bare-hints-and-delete-through-a-join
  kind: sql
  dialect: tsql
  why: INT is no column, and of a table and a subquery only the table can lose rows.
  files:
    a.sql: |
      SELECT k = IDENTITY(INT, 1, 1), s.a INTO x FROM [db].[dbo].[t](NoLock) s JOIN [db].[dbo].[u](NoLock) p ON p.k = s.k;
      WITH w AS (SELECT d.k FROM y d JOIN (SELECT k FROM t) m ON m.k = d.k) DELETE FROM w WHERE k > 1;
  reads: [db.dbo.t, db.dbo.u]
  writes: [x, y]
  columns: [t.a -> x.a]

- id: sqlplus-habits
  kind: procedure
  dialect: oracle
  why: A hyphen continues a line, a number may touch a keyword, and the unit's name is no column.
  files:
    a.sql: |
      INSERT INTO x (p, q) SELECT a-
      , b FROM t;
      BEGIN IF 2 < 1THEN INSERT INTO y (p, q) SELECT $$PLSQL_UNIT, c FROM t; END IF; END;
  reads: [t]
  writes: [x, y]
  columns: [t.a -> x.p, t.b -> x.q, t.c -> y.q]

- id: clickhouse-in-a-table
  kind: sql
  dialect: clickhouse
  why: A table's name may stand after IN, and settings after a mutation.
  files:
    a.sql: |
      CREATE TABLE d.banned (w String) ENGINE = Memory;
      INSERT INTO d.x (p) WITH few AS (SELECT k FROM d.u) SELECT w FROM d.t WHERE w NOT IN d.banned AND k IN few;
      ALTER TABLE d.y DELETE WHERE id = 1 SETTINGS mutations_sync = 2;
  reads: [d.t, d.u, d.banned]
  writes: [d.x, d.y]
  columns: [t.w -> x.p]
