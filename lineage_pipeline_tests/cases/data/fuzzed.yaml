# Odd input that once crashed or hung the scan.

- {id: column-number-zero, kind: sql, dialect: snowflake, why: Columns count from one.,
  files: {a.sql: "CREATE TABLE t (a int);\nCREATE VIEW v AS SELECT $0 AS p, $1 AS q FROM t;"},
  reads: [t], writes: [v], columns: [t.a -> v.q], gaps: ["column_not_found a.sql:2"]}

- id: task-that-defines-itself
  kind: airflow
  dialect: postgres
  why: Its body is read a few times and no more.
  files:
    dag.py: |
      from airflow.operators.python import PythonOperator
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      def again():
          PostgresHook().run("DELETE FROM t")
          PythonOperator(task_id="again", python_callable=again)
  reads: []
  writes: [t]
  gaps: ["evaluation_limit dag.py:6"]

- {id: star-of-a-pattern-variable, kind: sql, dialect: snowflake, why: It counts the rows that the variable matched.,
  files: {a.sql: "CREATE VIEW v AS SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES COUNT(up.*) AS n PATTERN (up+) DEFINE up AS price > 1 AND my_count(up.*) < 9);"},
  reads: [t], writes: [v], columns: [t.k -> v.k]}
