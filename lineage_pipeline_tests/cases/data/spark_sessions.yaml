# The expected values are model-labelled. Every project and name here is made up.

- id: views-of-an-included-notebook
  why: A view that %run brings is no table. One that the notebook does not read gives it no edge.
  files:
    views.py: |
      # Databricks notebook source
      spark.table("bay.raw.nets").select("boat").createOrReplaceTempView("nets")
      spark.table("bay.raw.pots").createOrReplaceTempView("pots")
      # COMMAND ----------
      # MAGIC %sql
      # MAGIC CREATE TEMP VIEW boats AS SELECT boat FROM nets
    load.py: |
      # Databricks notebook source
      # MAGIC %run ./views
      # COMMAND ----------
      spark.table("boats").select("boat").write.saveAsTable("bay.mart.boats")
  reads: [bay.raw.nets, bay.raw.pots]
  writes: [bay.mart.boats]
  columns: [bay.raw.nets.boat -> bay.mart.boats.boat]
  jobs:
    - views.py reads bay.raw.nets
    - views.py reads bay.raw.pots
    - load.py reads bay.raw.nets
    - load.py writes bay.mart.boats

- id: view-of-another-function
  files:
    steps.py: |
      def stage(spark):
          spark.table("raw.nets").createOrReplaceGlobalTempView("nets")

      def publish(spark):
          spark.sql("INSERT INTO mart.boats (boat) SELECT boat FROM global_temp.nets")
  reads: [raw.nets]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat]

- id: view-of-another-session-is-not-taken
  files:
    one.py: |
      spark.table("raw.nets").createOrReplaceTempView("nets")
    other.py: |
      spark.sql("INSERT INTO mart.boats (boat) SELECT boat FROM nets")
  reads: [raw.nets, default.nets]
  writes: [mart.boats]
  columns: [default.nets.boat -> mart.boats.boat]

- id: views-that-a-helper-registers
  files:
    job.py: |
      from awsglue.context import GlueContext
      from awsglue import DynamicFrame

      def sparkSqlQuery(glueContext, query, mapping, transformation_ctx) -> DynamicFrame:
          for alias, frame in mapping.items():
              frame.toDF().createOrReplaceTempView(alias)
          return DynamicFrame.fromDF(spark.sql(query), glueContext, transformation_ctx)

      glue = GlueContext(sc)
      spark = glue.spark_session
      nets = glue.create_dynamic_frame.from_catalog(database="raw", table_name="nets")
      boats = sparkSqlQuery(glue, query="select boat from myDataSource", mapping={"myDataSource": nets}, transformation_ctx="q")
      glue.write_dynamic_frame.from_catalog(frame=boats, database="mart", table_name="boats")
  reads: [raw.nets]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat]

- id: pipeline-view-is-looked-through
  files:
    flow.py: |
      import dlt

      @dlt.table
      def boats():
          return spark.sql("SELECT boat FROM LIVE.hauled")

      @dlt.view(name="hauled")
      def second():
          return dlt.read("nets").select("boat")

      @dlt.view
      def nets():
          return spark.table("raw.nets")
  reads: [raw.nets]
  writes: [boats]
  columns: [raw.nets.boat -> boats.boat]

- id: pipeline-view-that-another-file-reads-keeps-the-path
  files:
    flow/bronze/nets.py: |
      from pyspark import pipelines as dp

      @dp.temporary_view
      def hauled():
          return spark.table("raw.nets").select("boat")

      @dp.table
      def counts():
          return spark.table("hauled").select("boat")
    flow/silver/boats.py: |
      from pyspark import pipelines as dp

      @dp.materialized_view
      def boats():
          return spark.read.table("hauled").select("boat")
  reads: [raw.nets, hauled]
  writes: [hauled, counts, boats]
  columns: [raw.nets.boat -> hauled.boat, hauled.boat -> counts.boat, hauled.boat -> boats.boat]

- id: mount-of-a-synapse-session
  files:
    load.py: |
      import pandas as pd
      from notebookutils import mssparkutils

      mssparkutils.fs.mount("abfss://raw@bay.dfs.core.windows.net/catch/", "/in", {"linkedService": "lake"})
      job = mssparkutils.env.getJobId()
      pd.read_csv(f"/synfs/{job}/in/nets.csv")[["boat"]].to_csv(mssparkutils.fs.getMountPath("/in") + "/boats.csv")
      spark.read.csv(f"synfs:/{job}/in/nets.csv").select("boat").write.saveAsTable("mart.boats")
      spark.read.csv(f"synfs:/{job}/inbox/pots.csv").select("pot").write.saveAsTable("mart.pots")
  reads: [catch/nets.csv, "/synfs/{job}/inbox/pots.csv"]
  writes: [catch/boats.csv, mart.boats, mart.pots]
  gaps: [template_hole load.py:8]

- id: unknown-azure-host-that-ends-in-a-slash
  files:
    load.py: |
      host = find_host()
      spark.read.parquet(f"abfss://raw@{host}catch/nets").select("a").write.parquet(f"abfss://mart@{host}boats")
      spark.read.parquet(f"abfss://raw@{host}/catch/nets").select("a").write.parquet(f"abfss://mart@{host}lake.dfs.core.windows.net/pots")
  reads: [catch/nets]
  writes: [boats, pots]

- id: options-that-a-helper-declares-from-tuples
  why: A position past the end of a tuple is not its flag or its help text.
  files:
    load.py: |
      import argparse

      def options(*declared):
          parser = argparse.ArgumentParser()
          for option in declared:
              parser.add_argument(option[0], help=option[1], default=option[2] if len(option) > 2 else None)
          return parser.parse_args()

      args = options(("--source", "Where the nets are"), ("--target", "Where boats go", "mart.boats"))
      spark.read.parquet(args.source).write.saveAsTable(args.target)
  reads: []
  writes: [mart.boats]
  gaps: [name_unknown load.py:10]

- id: nearer-module-of-the-same-name-lacks-the-function
  files:
    utils/io.py: |
      def read(path):
          return spark.read.parquet(path)

      def save(frame, name):
          frame.write.saveAsTable(name)
    catch/utils/io.py: |
      def tidy(frame):
          return frame
    catch/jobs/load.py: |
      from utils import io
      from utils.io import save

      save(io.read("s3://bay/nets").select("boat"), "mart.boats")
  reads: [nets]
  writes: [mart.boats]
  columns: [nets.boat -> mart.boats.boat]

- id: image-that-bake-names
  why: Two scripts have one name, and only the image's Dockerfile says which of them is run.
  files:
    docker-bake.hcl: |
      target "first" {
        dockerfile = "images/a/Dockerfile"
        tags = ["${REGISTRY}/bay/nets_job:${TAG}"]
      }
    images/a/Dockerfile: |
      FROM python
      WORKDIR /app
      COPY nets/load.py /app/load.py
      ENTRYPOINT ["python"]
    nets/load.py: |
      import sys
      spark.table("raw.nets").select("boat").write.saveAsTable(sys.argv[1])
    pots/load.py: |
      print("pots")
    deploy/job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: nets}
      spec:
        template:
          spec:
            containers:
              - {name: nets, image: "registry.example/bay/nets_job:1", args: [load.py, mart.nets]}
  reads: [raw.nets]
  writes: [mart.nets]
  gaps: [language_unsupported docker-bake.hcl:0]

- id: repeated-calls-keep-their-edges
  why: Only a call that records nothing may be passed over after a few times.
  files:
    load.py: |
      def secret(name):
          return vault.read(name)["data"]

      def refresh(name):
          spark.sql(f"INSERT INTO mart.boats (boat) SELECT boat FROM {name}")
          return secret("host")

      def first():
          for _ in "a b c d e f".split():
              refresh("raw.nets")

      def second():
          refresh("raw.nets")
  reads: [raw.nets]
  writes: [mart.boats]
  jobs: [load.py#first reads raw.nets, load.py#first writes mart.boats, load.py#second reads raw.nets, load.py#second writes mart.boats]

- id: empty-default-of-a-glue-option
  why: It is no database called nothing, and no folder at the root.
  files:
    job.py: |
      import sys
      from awsglue.utils import getResolvedOptions

      def option(key, default=None):
          if f"--{key}" in sys.argv:
              return getResolvedOptions(sys.argv, [key])[key]
          return default

      nets = glue.create_data_frame.from_catalog(database=option("db", ""), table_name="nets")
      nets.select("boat").write.saveAsTable("mart.boats" + option("suffix", ""))
  reads: ["{db}.nets"]
  writes: [mart.boats]
  gaps: [template_hole job.py:9]

- id: synapse-notebooks-that-are-given-parameters
  files:
    copy.json: |
      {"name": "copy", "properties": {"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": ["name = ''"]},
        {"cell_type": "code", "source": ["spark.table(f'raw.{name}').select('a').write.saveAsTable(f'mart.{name}')"]}]}}
    main.json: |
      {"name": "main", "properties": {"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "source": ["%run /steps/copy {\"name\": \"nets\", \"day\": 3}"]},
        {"cell_type": "code", "source": [
          "mssparkutils.notebook.runMultiple({'activities': [{'name': 'p', 'path': 'copy', 'args': {'name': 'pots'}}]})"]}]}}
  reads: [raw.nets, raw.pots]
  writes: [mart.nets, mart.pots]
  columns: [raw.nets.a -> mart.nets.a, raw.pots.a -> mart.pots.a]

- id: command-that-a-state-builds
  files:
    flow.asl.json: |
      {"StartAt": "Load", "States": {"Load": {"Type": "Task", "End": true,
        "Resource": "arn:aws:states:::elasticmapreduce:addStep.sync",
        "Parameters": {"Step": {"HadoopJarStep": {
          "Args.$": "States.Array('spark-submit', 'load.py', States.Format('{}.nets', 'raw'), $.day, 'mart.boats')"}}}}}}
    load.py: |
      import sys
      spark.table(sys.argv[1]).select("boat").write.saveAsTable(sys.argv[3])
  reads: [raw.nets]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat]

- id: nameless-file-joins-the-folder-that-is-read
  why: A file with a name of its own stays apart, and so does one whose folder nothing names.
  files:
    write.py: |
      rows = spark.table("raw.nets").select("boat").toPandas()
      rows.to_parquet("s3://bay/boats/file.parquet")
      rows.to_parquet("s3://bay/boats/sunk.parquet")
      rows.to_parquet("s3://bay/pots/data.parquet")
    read.py: |
      spark.read.parquet("s3://bay/boats/").select("boat").write.saveAsTable("mart.boats")
  reads: [raw.nets, bay/boats]
  writes: [bay/boats, bay/boats/sunk.parquet, bay/pots/data.parquet, mart.boats]

- id: name-that-is-qualified-twice-takes-no-others
  files:
    slip.py: |
      spark.sql("CREATE TABLE mart.mart.boats AS SELECT boat FROM raw.nets")
    load.py: |
      spark.sql("INSERT INTO mart.boats (boat) SELECT boat FROM raw.pots")
  names: ["hive://default mart.mart.boats", "hive://default mart.boats", "hive://default raw.nets", "hive://default raw.pots"]
  reads: [raw.nets, raw.pots]
  writes: [mart.mart.boats, mart.boats]
