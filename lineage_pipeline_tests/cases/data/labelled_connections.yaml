# Connections that code knows only by an id or by a setting. The expected values are model-labelled.

- id: labels-a-copy-between-two-airflow-connections
  kind: airflow
  why: The copy is not its source, in any DAG. Other tables keep their names, and the DDL stays with the copy.
  files:
    schema.sql: CREATE TABLE public.hives (id serial, keeper text);
    copy.py: |
      from airflow import DAG
      from airflow.operators.python import PythonOperator
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      def move():
          rows = PostgresHook(postgres_conn_id="apiary").get_records("SELECT number AS id, owner AS keeper FROM hives")
          PostgresHook("reporting").insert_rows("hives", rows, target_fields=["id", "keeper"])

      with DAG("copy"):
          PythonOperator(task_id="move", python_callable=move)
    use.py: |
      from airflow import DAG
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      with DAG("use"):
          PostgresOperator(task_id="a", postgres_conn_id="apiary", sql="CREATE TABLE owners AS SELECT owner FROM hives")
          PostgresOperator(task_id="b", postgres_conn_id="reporting", sql="CREATE TABLE keepers AS SELECT * FROM hives")
  reads: ["{apiary}/public.hives", default/public.hives]
  writes: [default/public.hives, public.owners, public.keepers]
  columns:
  - "{apiary}/public.hives.number -> default/public.hives.id"
  - "{apiary}/public.hives.owner -> default/public.hives.keeper"
  - "{apiary}/public.hives.owner -> owners.owner"
  - default/public.hives.id -> keepers.id
  - default/public.hives.keeper -> keepers.keeper

- id: labels-a-transfer-operator
  kind: airflow
  files:
    dag.py: |
      from airflow import DAG
      from airflow.operators.generic_transfer import GenericTransfer

      with DAG("copy"):
          GenericTransfer(task_id="t", source_conn_id="till", destination_conn_id="office",
                          sql="SELECT id FROM shop.receipts", destination_table="shop.receipts")
  reads: ["{till}/shop.receipts"]
  writes: [default/shop.receipts]

- id: labels-engines-from-two-settings
  kind: python
  files:
    copy.py: |
      import os
      import pandas as pd
      from sqlalchemy import create_engine

      source = create_engine(os.environ["CLINIC_URL"])
      target = create_engine(os.environ["MART_URL"])
      pd.read_sql("SELECT id FROM care.visits", source).to_sql("visits", target, schema="care")
  reads: ["{CLINIC_URL}/care.visits"]
  writes: [default/care.visits]
  columns: ["{CLINIC_URL}/care.visits.id -> default/care.visits.id"]

- id: labels-two-databases-of-one-server
  kind: python
  files:
    copy.py: |
      import os
      import pandas as pd
      from sqlalchemy import create_engine

      source = create_engine(f"postgresql://etl:{os.environ['SECRET']}@barn/{os.environ['LIVE']}")
      target = create_engine(f"postgresql://etl:{os.environ['SECRET']}@barn/{os.environ['ARCHIVE']}")
      pd.read_sql("SELECT id FROM goats", source).to_sql("goats", target)
  reads: ["{LIVE}.public.goats"]
  writes: ["barn:5432/public.goats"]
  gaps: [template_hole copy.py:7]

- id: labels-two-sqlite-files
  kind: python
  files:
    copy.py: |
      import sqlite3
      import pandas as pd

      rows = pd.read_sql("SELECT id FROM firms", sqlite3.connect("data/registry.db"))
      rows.to_sql("firms", sqlite3.connect("data/search.db"))
    fill.py: |
      import sqlite3
      import sys

      link = sqlite3.connect(f"data/registry_{sys.argv[1]}.db")
      link.execute("INSERT INTO firms (id) SELECT id FROM filings")
  reads: ["{registry}/firms", default/filings]
  writes: [default/firms, "{registry}/firms"]

- id: labels-logins-to-one-database-split-nothing
  kind: airflow
  why: No job moves rows between the two bots, and a replica is the database that it mirrors.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.operators.python import PythonOperator
      from airflow.providers.postgres.hooks.postgres import PostgresHook
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      def repeat():
          rows = PostgresHook(postgres_conn_id="roads_read_replica").get_records("SELECT id FROM trips")
          PostgresHook(postgres_conn_id="roads").insert_rows("trips", rows, target_fields=["id"])

      with DAG("roads"):
          PostgresOperator(task_id="a", postgres_conn_id="counter_bot", sql="INSERT INTO counts (id) SELECT id FROM trips")
          PostgresOperator(task_id="b", postgres_conn_id="report_bot", sql="INSERT INTO totals (id) SELECT id FROM counts")
          PythonOperator(task_id="c", python_callable=repeat)
  reads: [public.trips, public.counts]
  writes: [public.trips, public.counts, public.totals]
  names: [postgres://default public.trips, postgres://default public.counts, postgres://default public.totals]

- id: labels-read-modify-write-is-one-table
  kind: python
  why: Two settings of one database, and an update, which copies no rows.
  files:
    rewrite.py: |
      import os
      import pandas as pd
      import psycopg2
      from sqlalchemy import create_engine

      link = psycopg2.connect(host=os.environ["DB_HOST"], dbname=os.environ["DB_NAME"])
      rows = pd.read_sql("SELECT id FROM public.fines", link)
      rows.to_sql("fines", create_engine(os.environ["DATABASE_URL"]), schema="public")
    mark.py: |
      import os
      import psycopg2

      psycopg2.connect(os.environ["POLLER_DSN"]).cursor().execute("SELECT id FROM loans")
      psycopg2.connect(os.environ["MARKER_DSN"]).cursor().execute("UPDATE loans SET seen = true")
  reads: [public.fines, public.loans]
  writes: [public.fines, public.loans]
  names: [postgres://default public.fines, postgres://default public.loans]
