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
