# The expected values in this file are model-labelled. Names are made up.

- id: spellings-of-a-path-on-databricks
  why: Spark and dbutils mean DBFS by a bare path, and Python means the driver's disk.
  files:
    copy.py: |
      # Databricks notebook source
      spark.read.parquet("/tmp/in").select("a").write.parquet("dbfs:///tmp/out")
      spark.sql("CREATE TABLE t AS SELECT a FROM parquet.`/tmp/out`")
      with open("/dbfs/tmp/out", "w") as shared, open("/tmp/out", "w") as local:
          shared.write("")
          local.write("")
      dbutils.fs.cp("file:/tmp/out", "/tmp/out")
      dbutils.fs.cp("dbfs:/Volumes/a/b/c", "file:///tmp/out")
      spark.read.parquet("/Volumes/a/b/c").select("a").write.parquet("/tmp/out")
  reads: [dbfs/tmp/in, Volumes/a/b/c]
  writes: [dbfs/tmp/out, file/tmp/out, t]
  names:
    - dbfs /tmp/in
    - dbfs /tmp/out
    - file /tmp/out
    - file /Volumes/a/b/c
    - unitycatalog://default default.t

- id: spellings-of-an-object-in-a-bucket
  why: Another container or account is another object.
  files:
    job.py: |
      import pandas as pd
      for path in [
          "wasbs://raw@lake.blob.core.windows.net/in/a.csv",
          "abfs://raw@lake.dfs.core.windows.net/in/a.csv",
          "azure://lake.blob.core.windows.net/raw/in/a.csv",
          "https://lake.blob.core.windows.net/raw/in/a.csv",
          "wasbs://raw@pond.blob.core.windows.net/in/a.csv",
          "https://depot.s3.eu-west-1.amazonaws.com/b.csv",
          "https://s3.amazonaws.com/depot/b.csv",
          "https://storage.googleapis.com/depot/c.csv",
      ]:
          pd.read_csv(path)
  reads: [raw@lake.dfs.core.windows.net/in/a.csv, raw@pond.dfs.core.windows.net/in/a.csv, b.csv, c.csv]
  writes: []
  names:
    - abfss://raw@lake.dfs.core.windows.net in/a.csv
    - abfss://raw@pond.dfs.core.windows.net in/a.csv
    - s3://depot b.csv
    - gs://depot c.csv

- id: a-stage-is-its-url-for-airflow-and-dbt
  dialect: snowflake
  why: A bare stage is in the operator's schema, and not in another that has one of its name.
  files:
    stages.sql: |
      CREATE STAGE raw.inbox URL = 's3://depot/inbox/';
      CREATE STAGE old.inbox URL = 's3://attic/';
      CREATE TABLE raw.pallets (a int);
    d.py: |
      from airflow import DAG
      from airflow.providers.snowflake.transfers.s3_to_snowflake import S3ToSnowflakeOperator
      with DAG("depot"):
          S3ToSnowflakeOperator(task_id="load", table="pallets", schema="raw", stage="inbox", prefix="day/", s3_keys=["a.csv"])
    dbt/dbt_project.yml: "name: p"
    dbt/models/sources.yml: |
      sources:
        - name: raw
          tables:
            - name: crates
              external: {location: "@raw.inbox/crates/"}
  reads: [depot/inbox/day/a.csv]
  writes: [raw.pallets]
  symlinks: [raw.crates -> depot/inbox/crates]

- id: talend-sql-is-in-the-logins-schema-only
  why: Talend does not apply a connection's schema to SQL. It counts where the login has its name, or the URL sets it.
  files:
    P/process/purge_0.1.item: |
      <?xml version="1.0" encoding="UTF-8"?>
      <talendfile:ProcessType xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:talendfile="platform:/resource/org.talend.model/model/TalendFile.xsd" defaultContext="Default">
        <context name="Default">
          <contextParameter name="dw_Login" type="id_String" value="dock"/>
          <contextParameter name="dw_Schema" type="id_String" value="DOCK"/>
        </context>
        <node componentName="tOracleRow">
          <elementParameter name="UNIQUE_NAME" value="tOracleRow_1"/>
          <elementParameter name="SCHEMA_DB" value="context.dw_Schema"/>
          <elementParameter name="USER" value="context.dw_Login"/>
          <elementParameter name="QUERY" value="&quot;delete from cranes&quot;"/>
        </node>
        <node componentName="tPostgresqlRow">
          <elementParameter name="UNIQUE_NAME" value="tPostgresqlRow_1"/>
          <elementParameter name="SCHEMA_DB" value="&quot;survey&quot;"/>
          <elementParameter name="USER" value="&quot;loader&quot;"/>
          <elementParameter name="QUERY" value="&quot;delete from soundings&quot;"/>
        </node>
        <node componentName="tPostgresqlRow">
          <elementParameter name="UNIQUE_NAME" value="tPostgresqlRow_2"/>
          <elementParameter name="PROPERTIES" value="&quot;currentSchema=tides&quot;"/>
          <elementParameter name="QUERY" value="&quot;delete from gauges&quot;"/>
        </node>
      </talendfile:ProcessType>
  reads: []
  writes: [dock.cranes, public.soundings, tides.gauges]
  absent: [loader]

- id: a-mount-is-its-bucket-in-other-notebooks
  why: "`/mnt/rawer` is not below `/mnt/raw`, and a mount of an unknown place keeps its own path."
  files:
    setup.py: |
      # Databricks notebook source
      dbutils.fs.mount(source="wasbs://raw@lake.blob.core.windows.net/in", mount_point="/mnt/raw/", extra_configs={})
      dbutils.fs.mount(f"s3a://{dbutils.secrets.get('s', 'bucket')}", "/mnt/secret")
    load.py: |
      # Databricks notebook source
      spark.read.parquet("/mnt/raw/a").select("k").write.parquet("dbfs:/mnt/rawer/b")
      spark.read.parquet("abfss://raw@lake.dfs.core.windows.net/in/a").select("k").write.parquet("/mnt/secret/c")
      open("/dbfs/mnt/raw/a").read()
  reads: [in/a]
  writes: [mnt/rawer/b, mnt/secret/c]
  names: ["abfss://raw@lake.dfs.core.windows.net in/a", dbfs /mnt/rawer/b, dbfs /mnt/secret/c]

- id: two-mounts-of-one-folder
  why: A notebook means its own mount. For any other it is not known which.
  files:
    live.py: |
      # Databricks notebook source
      dbutils.fs.mount("s3a://live", "/mnt/lake")
      spark.read.parquet("/mnt/lake/a").select("k").write.saveAsTable("c.s.own")
    trial.py: |
      # Databricks notebook source
      dbutils.fs.mount("s3a://trial", "/mnt/lake")
    load.py: |
      # Databricks notebook source
      spark.read.parquet("/mnt/lake/b").select("k").write.saveAsTable("c.s.other")
  reads: [live/a, mnt/lake/b]
  writes: [c.s.own, c.s.other]
  gaps: ["name_ambiguous load.py:2"]

- id: composer-folder-is-only-composers-bucket
  why: The bucket that Composer named is the mount. Another with the same path in it is a copy.
  files:
    dags/a.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      with DAG("a"):
          BashOperator(task_id="out", bash_command="gsutil cp /home/airflow/gcs/data/x.bin gs://partner/data/x.bin")
    dags/b.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      with DAG("b"):
          BashOperator(task_id="in", bash_command="gsutil cp gs://feed/x.bin gs://us-east1-main-0a1b2c3d-bucket/data/x.bin")
  reads: [feed/x.bin]
  writes: [partner/data/x.bin, us-east1-main-0a1b2c3d-bucket/data/x.bin]

- id: composer-folder-stays-local-without-its-bucket
  files:
    dags/a.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      with DAG("a"):
          BashOperator(task_id="out", bash_command="gsutil cp /home/airflow/gcs/data/x.bin gs://partner/data/x.bin")
  reads: [home/airflow/gcs/data/x.bin]
  writes: [partner/data/x.bin]

- id: matillion-sql-in-the-environments-default-schema
  dialect: snowflake
  why: A component leaves that schema out, so SQL that spells it names the same table.
  files:
    purge.orch.yaml: |
      type: "orchestration"
      version: "1.0"
      pipeline:
        components:
          Purge:
            type: "sql-executor"
            parameters:
              componentName: "Purge"
              sqlScript: 'DELETE FROM "${environment_default_schema}"."ORDERS"'
  reads: []
  writes: [orders]
  names: ["snowflake://default ORDERS"]

- id: a-file-of-the-source-where-it-is-installed
  kind: python
  why: Not a file that shares only its name, a sample of it, or one in a store or in an output folder.
  files:
    dags/maps/roads.csv: "road,miles\nA1,410\n"
    dags/maps/rails.csv: "line,miles\nL1,12\n"
    samples/in/trams.csv: "line\nT1\n"
    dags/load.py: |
      import os
      open("/opt/airflow/dags/maps/roads.csv").read()
      open(f"{os.environ['DAG_DIR']}/maps/rails.csv").read()
      open("/data/roads.csv").read()
      open("/srv/samples/in/trams.csv").read()
      open("/mnt/lake/dags/maps/roads.csv").read()
      open(f"{os.environ['OUT']}/maps/roads.csv", "w")
  reads: [project/dags/maps/roads.csv, project/dags/maps/rails.csv, /data/roads.csv, /srv/samples/in/trams.csv, /mnt/lake/dags/maps/roads.csv]
  writes: ["{OUT}/maps/roads.csv"]
  gaps: [template_hole dags/load.py:7]
