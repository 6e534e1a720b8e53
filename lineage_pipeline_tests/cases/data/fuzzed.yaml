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
