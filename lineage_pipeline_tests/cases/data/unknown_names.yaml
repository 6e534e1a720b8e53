# A name that could be any dataset is a gap, and no dataset. What the statement says of its other side stays.

- id: two-scripts-do-not-meet-at-a-placeholder
  kind: python
  why: Each has a parameter called table, and that is all that they share.
  files:
    hr/backup.py: |
      import psycopg2
      def backup(table):
          psycopg2.connect("").cursor().execute(f"insert into {table} (id, note) select id, ssn from hr.staff")
    web/publish.py: |
      import psycopg2
      def publish(table):
          psycopg2.connect("").cursor().execute(f"insert into pub.feed (id, note) select id, note from {table}")
  reads: [hr.staff]
  writes: [pub.feed]
  columns: []
  results: [hr.staff.id -> result.id, hr.staff.ssn -> result.note]
  gaps: ["name_unknown hr/backup.py:3", "name_unknown web/publish.py:3"]

- {id: unknown-table-in-any-schema, kind: sql, dialect: postgres, why: A schema does not say which table is meant.,
  files: {a.sql: "INSERT INTO ${schema}.${table} (p) SELECT a FROM s;\nINSERT INTO public.${table} (p) SELECT b FROM s;\nINSERT INTO ${layer}_${table} (p) SELECT c FROM s;",
    b.sql: "INSERT INTO x (p) SELECT p FROM ${schema}.${table};\nINSERT INTO x (q) SELECT p FROM public.${table};\nINSERT INTO x (r) SELECT p FROM ${layer}_${table};"},
  reads: [s], writes: [x], columns: [], results: [s.a -> result.p, s.b -> result.p, s.c -> result.p],
  gaps: ["name_unknown a.sql:1", "name_unknown a.sql:2", "name_unknown a.sql:3", "name_unknown b.sql:1", "name_unknown b.sql:2", "name_unknown b.sql:3"]}

- {id: patterns-join-the-same-pattern, kind: sql, dialect: postgres, why: These say which table is meant.,
  files: {a.sql: "INSERT INTO sales_${region} (p) SELECT a FROM ${schema}.orders;", b.sql: "INSERT INTO x (p) SELECT p FROM sales_${region};"},
  reads: ["{schema}.orders", "sales_{region}"], writes: ["sales_{region}", x], columns: ["orders.a -> sales_{region}.p", "sales_{region}.p -> x.p"],
  gaps: ["template_hole a.sql:1", "template_hole b.sql:1"]}

- {id: known-table-joined-to-an-unknown-one, kind: sql, dialect: postgres, why: The known side keeps all its edges.,
  files: {a.sql: "INSERT INTO x (p, q) SELECT s.a, u.b FROM s JOIN ${table} u ON u.k = s.k;"},
  reads: [s], writes: [x], columns: [s.a -> x.p], indirect: [s.k -> x JOIN], gaps: ["name_unknown a.sql:1"]}

- {id: unknown-table-lends-no-columns, kind: sql, dialect: postgres, why: The DDL is of some other table.,
  files: {a.sql: "CREATE TABLE ${table} (ssn text);\nCOMMENT ON COLUMN ${table}.ssn IS '@pii';", b.sql: "CREATE VIEW v AS SELECT * FROM ${table};"},
  reads: [], writes: [v], columns: [], schemas: {v: []}, gaps: ["name_unknown a.sql:1", "name_unknown b.sql:1"]}

- {id: unknown-name-renamed, kind: sql, dialect: postgres, why: The known name stays in its schema.,
  files: {a.sql: "ALTER TABLE mart.${built} RENAME TO orders;\nALTER TABLE mart.visits RENAME TO ${old};"},
  reads: [mart.visits], writes: [mart.orders], gaps: ["name_unknown a.sql:1", "name_unknown a.sql:2", "star_unresolved a.sql:2"]}

- {id: unknown-files, kind: sql, dialect: duckdb, why: A bucket or an extension or a folder for scratch files does not say which file is meant.,
  files: {a.sql: "COPY (SELECT a FROM s) TO 's3://${bucket}/${key}';\nCOPY (SELECT a FROM s) TO 's3://landing/${key}';\nCOPY (SELECT a FROM s) TO '${dir}/${name}.csv.gz';\nCOPY (SELECT a FROM s) TO '/tmp/${name}.csv';",
    b.sql: "CREATE TABLE x AS SELECT a FROM read_csv('s3://${bucket}/${key}');\nCREATE TABLE y AS SELECT a FROM read_csv('s3://${bucket}/*.csv');"},
  reads: [s], writes: [x, y], columns: [],
  gaps: ["name_unknown a.sql:1", "name_unknown a.sql:2", "name_unknown a.sql:3", "name_unknown a.sql:4", "name_unknown b.sql:1", "name_unknown b.sql:2"]}

- {id: patterns-of-files, kind: sql, dialect: duckdb, why: Each says something of the file.,
  files: {a.sql: "COPY (SELECT a FROM s) TO 's3://${bucket}/orders.csv';\nCOPY (SELECT a FROM s) TO 's3://landing/${day}.csv';\nCOPY (SELECT a FROM s) TO 'orders/${day}';"},
  reads: [s], writes: ["{bucket}/orders.csv", "landing/{day}.csv", "orders/{day}"], gaps: ["template_hole a.sql:2", "template_hole a.sql:3"]}

- id: unknown-names-in-frames-and-clients
  kind: python
  why: Tables, objects and topics alike.
  files:
    a.py: |
      import boto3, kafka, pandas
      def export(bucket, key, table, team, topic, engine):
          rows = pandas.read_sql("select ssn from hr.staff", engine)
          rows.to_csv(f"s3://{bucket}/{key}")
          rows.to_sql(table, engine, schema="public")
          boto3.client("s3").upload_file("staff.csv", bucket, key)
          kafka.KafkaProducer().send(f"{team}.{topic}", b"")
  reads: [hr.staff, staff.csv]
  writes: []
  results: [hr.staff.ssn -> result.ssn]
  gaps: ["name_unknown a.py:4", "name_unknown a.py:5", "name_unknown a.py:6", "name_unknown a.py:7"]

- {id: routine-stores-its-argument-in-an-unknown-table, kind: procedure, dialect: postgres, why: The caller's values go there so the gap is the caller's too.,
  files: {p.sql: "CREATE FUNCTION store_it(v text) RETURNS int LANGUAGE sql AS $$ INSERT INTO ${table} (p) VALUES (v) RETURNING 1 $$;", a.sql: "SELECT store_it(ssn) FROM staff;"},
  reads: [staff], writes: [], gaps: ["name_unknown p.sql:1", "name_unknown a.sql:1"]}

- {id: unknown-routines-do-not-meet, kind: procedure, dialect: postgres, why: The call may mean any procedure.,
  files: {p.sql: "CREATE PROCEDURE ${name}() LANGUAGE sql AS $$ DELETE FROM t $$;", a.sql: "CALL ${name}();"},
  reads: [], writes: [t], executes: [], gaps: ["name_unknown p.sql:1", "routine_not_found a.sql:1"]}

- id: dbt-relation-from-a-query
  kind: dbt
  dialect: snowflake
  why: The name is nothing but the unknown answer of a query.
  files:
    dbt_project.yml: "name: pool\nprofile: pool\n"
    models/lanes.sql: |
      {% for name in run_query("show tables").columns[0].values() %}
      select swimmer from {{ name }} {% if not loop.last %}union all{% endif %}
      {% endfor %}
  reads: []
  writes: [lanes]
  columns: []
  gaps: ["dynamic_sql models/lanes.sql:1", "name_unknown models/lanes.sql:2"]
