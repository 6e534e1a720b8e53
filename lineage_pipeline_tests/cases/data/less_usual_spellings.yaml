# Usual reads and writes, in the less usual ways that production code has of saying them. The values are model-labelled.

- id: alibaba-buckets
  why: The bucket's name comes third in `oss2.Bucket`, and a client that is passed around still names its key.
  files:
    sync.py: |
      import oss2
      from airflow.providers.alibaba.cloud.hooks.oss import OSSHook

      tides = oss2.Bucket(auth, "https://oss.example.com", "harbour")
      tides.get_object("in/tides.bin")
      tides.put_object(key="out/tides.bin", data=b"")
      tides.copy_object("pier", "winds.bin", "out/winds.bin")
      hook = OSSHook(region="north")
      hook.get_bucket("pier").put_object_from_file("out/rain.bin", "rain.bin")
      hook.load_string("out/fog.bin", "", "pier")
  reads: [oss://harbour/in/tides.bin, oss://pier/winds.bin, rain.bin]
  writes: [oss://harbour/out/tides.bin, oss://harbour/out/winds.bin, oss://pier/out/rain.bin, oss://pier/out/fog.bin]

- id: boto-beside-oss2-stays-in-s3
  files:
    sync.py: |
      import boto3
      import oss2

      boto3.resource("s3").Bucket("harbour").put_object(Key="tides.bin", Body=b"")
  reads: []
  writes: [s3://harbour/tides.bin]

- id: pangres-upserts-a-frame
  files:
    load.py: |
      import pandas as pd
      from pangres import upsert
      from sqlalchemy import create_engine

      tides = pd.read_csv("tides.csv", usecols=["port", "height"])
      upsert(create_engine("mysql://db1/harbour"), df=tides, table_name="tides", if_row_exists="update")
  reads: [tides.csv]
  writes: [harbour.tides]
  columns: [tides.csv.port -> harbour.tides.port, tides.csv.height -> harbour.tides.height]

- id: unknown-library-is-given-a-table-or-an-object
  why: Neither call is followed, so each is a gap. Asking whether a table exists moves nothing.
  files:
    load.py: |
      import warehouse_kit

      warehouse_kit.merge_rows(rows, table_name="tides")
      warehouse_kit.store().put_object("tides.bin", rows)
      warehouse_kit.exists(table_name="tides")
  reads: []
  writes: []
  gaps: ["operation_unsupported load.py:3", "operation_unsupported load.py:4"]

- id: graph-vector-and-document-stores-are-gaps
  why: None is followed. Neo4j's session shows itself by its methods, even where the driver comes from elsewhere.
  files:
    stores.py: |
      import requests
      from azure.cosmos import CosmosClient
      from llama_index.readers.google import GoogleDriveReader
      from neo4j import GraphDatabase
      from qdrant_client import QdrantClient
      from shared import driver

      GraphDatabase.driver(address).session().run("MERGE (p:Port {id: 1})")
      driver.session().execute_write(save_ports)
      QdrantClient(address).upsert("ports", points)
      GoogleDriveReader().load_data(folder_id=folder)
      CosmosClient(address).get_database_client("a").get_container_client("b").scripts.execute_stored_procedure("bulk")
      requests.post("https://find.example.com/indexes/ports/docs/index?api-version=1", json=documents)
      requests.post("https://chat.example.com/hooks", json=message)
  reads: []
  writes: []
  gaps:
    - operation_unsupported stores.py:8
    - operation_unsupported stores.py:9
    - operation_unsupported stores.py:10
    - operation_unsupported stores.py:11
    - operation_unsupported stores.py:12
    - operation_unsupported stores.py:13

- id: urllibs-opener-fetches-an-address
  files:
    fetch.py: |
      import urllib.request

      opener = urllib.request.build_opener()
      opener.open(urllib.request.Request("https://sea.example.com/tides.csv")).read()
  reads: [https://sea.example.com/tides.csv]
  writes: []

- id: azure-pipeline-of-any-name-is-a-gap
  why: Its steps may move data, so it is no mere file of settings.
  files:
    nightly.yml: |
      steps:
      - task: PythonScript@0
        inputs: {scriptSource: inline, script: "print(1)"}
    chores.yml: |
      - task: water the plants
  reads: []
  writes: []
  gaps: ["language_unsupported nightly.yml:0"]

- id: dbt-on-oracle-quotes-nothing
  why: So a model and the SQL that names it mean one table.
  files:
    dbt_project.yml: "{name: port, profile: port}"
    profiles.yml: "port: {target: prod, outputs: {prod: {type: oracle, schema: harbour}}}"
    models/tides.sql: select height from sea.levels
    models/peaks.sql: select height from harbour.tides
  reads: [sea.levels, harbour.tides]
  writes: [harbour.tides, harbour.peaks]
  names: [oracle://default SEA.LEVELS, oracle://default HARBOUR.TIDES, oracle://default HARBOUR.PEAKS]

- id: notebook-that-runs-its-namesake-and-asserts
  kind: notebook
  why: It is a test, so what it passes names no table. `ab_tests` runs no `ab`, and is a pipeline.
  files:
    load.py: |
      # Databricks notebook source
      dbutils.widgets.text("schema", "lib")
      spark.sql(f"DELETE FROM {dbutils.widgets.get('schema')}.loans")
    load_tests.py: |
      # Databricks notebook source
      dbutils.notebook.run("./load", 0, {"schema": "scratch"})
      assert spark.table("scratch.loans").count() == 0
    ab_tests.py: |
      # Databricks notebook source
      spark.sql("DELETE FROM lib.trials")
      assert spark is not None
  reads: []
  writes: [lib.loans, lib.trials]

- id: inputs-of-moreutils-parallel
  why: They follow `--`, which is no argument of the script.
  files:
    all.sh: |
      parallel -j 2 sh one.sh -- north south
    one.sh: |
      psql -c "DELETE FROM tides_$1"
  reads: []
  writes: ["tides_{1}"]
  gaps: ["template_hole one.sh:1"]

- id: keys-and-notes-of-a-run-are-no-data
  files:
    task.py: |
      open("/tmp/id_ed25519", "w").write(key)
      open("/tmp/tides_job_run_id.txt", "w").write(run)
      open("/airflow/xcom/return.json", "w").write(answer)
  reads: []
  writes: []

- id: cursor-that-set-assigns
  dialect: tsql
  why: The commas are the query's, and part no assignments.
  files:
    a.sql: |
      CREATE PROCEDURE copy_tides AS
      DECLARE @tides CURSOR, @port int, @height int;
      SET @tides = CURSOR FOR SELECT port, ISNULL(height, 0) AS height FROM dbo.tides;
      OPEN @tides;
      FETCH NEXT FROM @tides INTO @port, @height;
      INSERT INTO dbo.peaks (port, height) VALUES (@port, @height);
  reads: [dbo.tides]
  writes: [dbo.peaks]
  columns: [tides.port -> peaks.port, tides.height -> peaks.height]

- id: psql-variable-ends-a-name
  dialect: postgres
  why: A slice's bound and a quoted name are no variables.
  files:
    a.sql: |
      INSERT INTO tides_:port (height) SELECT levels[low_:high] FROM sea WHERE "ref_:code" > 0;
  reads: [sea]
  writes: ["tides_{port}"]
  gaps: ["template_hole a.sql:1"]

- id: oracle-query-among-tsql
  why: SQL Server has no such dates, so the file leaves its neighbours' dialect.
  files:
    a.sql: SELECT TOP 1 port FROM dbo.tides WITH (NOLOCK)
    b.sql: SELECT TOP 1 port FROM dbo.winds WITH (NOLOCK)
    c.sql: SELECT port FROM calls WHERE trunc(seen) > trunc(sysdate)
  reads: [dbo.tides, dbo.winds, calls]
  writes: []
  names: [mssql://default dbo.tides, mssql://default dbo.winds, oracle://default CALLS]

- id: ibm-i-is-db2
  why: Its table is not in the PostgreSQL that the other code uses.
  files:
    pull.py: |
      import psycopg2
      import pyodbc

      pyodbc.connect("DRIVER=IBM i Access ODBC Driver;SYSTEM=yard;").execute("SELECT crate FROM dock.crates")
      psycopg2.connect("").cursor().execute("DELETE FROM tides")
  reads: [dock.crates]
  writes: [tides]
  names: [sql://default dock.crates, postgres://default public.tides]

- id: jvm-paths-from-separators-and-splits
  files:
    Load.scala: |
      import java.io.File
      object Load {
        def main(args: Array[String]): Unit = {
          val table = "sea.tides".split("\\.").last
          spark.read.parquet("/lake" + File.separator + table).select("port").write.parquet("/mart/ports")
        }
      }
  reads: [/lake/tides]
  writes: [/mart/ports]

- id: duckdb-view-of-unknown-rows
  why: What `register` names is no table, whatever its rows are.
  files:
    load.py: |
      import duckdb

      def store(conn, rows):
          conn.register("batch", rows)
          conn.execute("INSERT INTO sea.tides SELECT * FROM batch")
  reads: []
  writes: [sea.tides]
  gaps: ["operation_unsupported load.py:4"]

- id: downloaded-archive
  why: An archive of data is a dataset, as it is in Python. A release on GitHub is software.
  files:
    get.sh: |
      curl -o /tmp/tides.zip https://sea.example.com/tides.zip
      curl -s https://github.com/some/tool/releases/download/1/tool.zip
  reads: [https://sea.example.com/tides.zip]
  writes: [/tmp/tides.zip]

- id: names-in-snake-case
  why: The two libraries part a run of capitals differently.
  files:
    export.py: |
      import pandas as pd
      from inflection import underscore
      from stringcase import snakecase

      pd.read_csv(f"{underscore('DailyCSVLoad')}.csv", usecols=["port"]).to_csv(f"{snakecase('DailyCSVLoad')}.csv")
  reads: [daily_csv_load.csv]
  writes: [daily_c_s_v_load.csv]

- id: client-side-copy-follows-cd
  why: psql opens these files itself, so they are those that the shell names. A here-document may start with one.
  files:
    bin/load.sh: |
      cd ../stock
      cp raw.csv tides.csv
      psql -c "\copy tides from tides.csv with (format csv)"
      psql <<SQL
      \copy (select port from tides where kind = 'a;b') to 'out/ports.csv' csv
      \copy winds (speed) from '/srv/winds.csv' csv
      SQL
  reads: [stock/raw.csv, stock/tides.csv, /srv/winds.csv, tides]
  writes: [stock/tides.csv, stock/out/ports.csv, tides, winds]
  gaps:
    - star_unresolved bin/load.sh:2
    - star_unresolved bin/load.sh:3
    - star_unresolved bin/load.sh:6
    - target_columns_unknown bin/load.sh:3

- id: odbc-source-names-its-engine
  why: The driver of a DSN is not in the files. The DSN's name or the manager's tells it, by a whole word.
  files:
    Clear.dtsx: |
      <Executable>
        <ConnectionManager ObjectName="a" CreationName="ODBC"><ObjectData><C ConnectionString="Dsn=Shop MySQL;"/></ObjectData></ConnectionManager>
        <ConnectionManager ObjectName="PG_Billing" CreationName="ODBC"><ObjectData><C ConnectionString="Dsn=Billing;"/></ObjectData></ConnectionManager>
        <ConnectionManager ObjectName="c" CreationName="ODBC"><ObjectData><C ConnectionString="Dsn=Archive;"/></ObjectData></ConnectionManager>
        <Executables>
          <Executable ObjectName="A"><ObjectData><SqlTaskData Connection="a" SqlStatementSource="DELETE FROM shop.`carts`"/></ObjectData></Executable>
          <Executable ObjectName="B"><ObjectData><SqlTaskData Connection="PG_Billing" SqlStatementSource="DELETE FROM bills"/></ObjectData></Executable>
          <Executable ObjectName="C"><ObjectData><SqlTaskData Connection="c" SqlStatementSource="DELETE FROM boxes"/></ObjectData></Executable>
        </Executables>
      </Executable>
  reads: []
  writes: [shop.carts, public.bills, dbo.boxes]
  names: [mysql://default shop.carts, postgres://default public.bills, mssql://default dbo.boxes]

- id: databricks-py-magic
  kind: notebook
  why: "`%py` is `%python`, so its view is no table."
  files:
    a.sql: |
      -- Databricks notebook source
      -- MAGIC %py
      -- MAGIC spark.table("lib.loans").select("branch").createOrReplaceTempView("recent")

      -- COMMAND ----------

      CREATE TABLE lib.branches AS SELECT branch FROM recent
  reads: [lib.loans]
  writes: [lib.branches]
  columns: [lib.loans.branch -> lib.branches.branch]

- id: notebook-without-its-first-line
  kind: notebook
  why: The marks between its cells show what it is.
  files:
    a.sql: |
      CREATE TEMPORARY VIEW recent AS SELECT branch FROM lib.loans

      -- COMMAND ----------

      -- MAGIC %python
      -- MAGIC spark.table("recent").write.saveAsTable("lib.branches")
  reads: [lib.loans]
  writes: [lib.branches]
  columns: [lib.loans.branch -> lib.branches.branch]
  names: [unitycatalog://default lib.loans, unitycatalog://default lib.branches]

- id: code-straight-after-markdown
  kind: notebook
  why: Markdown is saved as comments, so the statement is no part of it.
  files:
    a.sql: |
      -- Databricks notebook source
      -- MAGIC %md # Branches
      -- MAGIC DELETE FROM lib.prose

      CREATE TABLE lib.branches AS SELECT branch FROM lib.loans
  reads: [lib.loans]
  writes: [lib.branches]
  columns: [lib.loans.branch -> lib.branches.branch]
