# The expected values are model-labelled. Every project and name here is made up.

- id: current-catalog-and-database
  files:
    load.py: |
      # Databricks notebook source
      spark.catalog.setCurrentCatalog("bay")
      spark.catalog.setCurrentDatabase("raw")
      table("nets").select("boat").write.saveAsTable("boats")
  reads: [bay.raw.nets]
  writes: [bay.raw.boats]

- id: session-of-a-batch
  why: "`sparkSession` is no column."
  files:
    load.py: |
      def upsert(batch, number):
          batch.createOrReplaceTempView("changes")
          batch.sparkSession.sql("INSERT INTO mart.boats (boat) SELECT boat FROM changes")

      spark.readStream.table("raw.nets").writeStream.foreachBatch(upsert).start()
  reads: [raw.nets]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat]

- id: session-and-writer-that-are-handed-in
  files:
    load.py: |
      import pyspark

      def load(ss, reader):
          ss.table("raw.nets").select("boat").write.saveAsTable("mart.boats")
          reader.format("csv").load("s3://bay/pots").show()

      def store(writer):
          writer.mode("append").saveAsTable("mart.pots")
  reads: [raw.nets, pots]
  writes: [mart.boats, mart.pots]
  gaps: [operation_unsupported load.py:8]

- id: table-stored-at-a-path
  files:
    load.py: |
      spark.table("raw.nets").select("boat").write.option("path", "s3://bay/boats").saveAsTable("mart.boats")
    report.py: |
      spark.table("mart.boats").write.saveAsTable("mart.fleet")
  reads: [raw.nets]
  writes: [mart.boats, mart.fleet]
  symlinks: [mart.boats -> bay/boats]
  columns: [raw.nets.boat -> mart.boats.boat, mart.boats.boat -> mart.fleet.boat]

- id: delta-table-at-a-path-is-on-dbfs
  files:
    load.py: |
      # Databricks notebook source
      DeltaTable.forPath(spark, "/mnt/bay/boats").delete("sunk")
      spark.read.load("/mnt/bay/boats").show()
      DeltaTable.forName(spark, "raw.nets").clone("old.nets")
  reads: [raw.nets]
  writes: [/mnt/bay/boats, old.nets]
  names: [dbfs /mnt/bay/boats, unitycatalog://default raw.nets, unitycatalog://default old.nets]
  gaps: [star_unresolved load.py:4]

- id: notebook-file-system
  why: "`put` takes a path and then the content, which is no file."
  files:
    load.py: |
      # Databricks notebook source
      dbutils.fs.put("/mnt/bay/done.json", "finished", True)
      for entry in dbutils.fs.ls("/mnt/bay/nets/"):
          spark.read.csv(entry.path).show()
  reads: ["/mnt/bay/nets/{name}"]
  writes: [/mnt/bay/done.json]
  gaps: [template_hole load.py:4]

- id: names-in-sql-parameters
  files:
    load.py: |
      spark.conf.set("bay.schema", "mart")
      spark.sql("INSERT INTO ${bay.schema}.boats (boat) SELECT boat FROM IDENTIFIER(:source)", {"source": "raw.nets"})
  reads: [raw.nets]
  writes: [mart.boats]

- id: connectors-name-their-engine
  files:
    load.py: |
      nets = spark.read.format("bigquery").option("dataset", "raw").load("nets").select("boat")
      (nets.write.format("sqlserver").option("host", "quay").option("database", "bay").option("dbtable", "dbo.boats")
          .option("postactions", "INSERT INTO dbo.fleet (boat) SELECT boat FROM dbo.boats").save())
      nets.write.parquet("hdfs:///bay/boats")
  reads: [raw.nets]
  writes: [bay.dbo.boats, bay.dbo.fleet, /bay/boats]
  names:
    - bigquery raw.nets
    - mssql://quay:1433 bay.dbo.boats
    - mssql://quay:1433 bay.dbo.fleet
    - hdfs /bay/boats

- id: pipeline-table-declared-by-a-call
  files:
    tables.py: |
      import dlt
      dlt.table(name="boats")(lambda: spark.table("raw.nets").select("boat"))
  reads: [raw.nets]
  writes: [default.boats]

- id: feature-tables
  files:
    features.py: |
      # Databricks notebook source
      from databricks.feature_engineering import FeatureEngineeringClient
      store = FeatureEngineeringClient()
      store.write_table(name="bay.ml.boats", df=store.read_table(name="bay.ml.nets").select("boat"))
  reads: [bay.ml.nets]
  writes: [bay.ml.boats]
  columns: [bay.ml.nets.boat -> bay.ml.boats.boat]

- id: glue-stream-to-a-frames-own-write
  files:
    job.py: |
      from awsglue.context import GlueContext
      nets = GlueContext(sc).create_dynamic_frame.from_options("kafka", {"topicName": "nets"})
      nets.select_fields(["boat"]).write(connection_type="s3", connection_options={"path": "s3://bay/boats"})
  reads: [nets]
  writes: [boats]
  names: [kafka://default nets, s3://bay boats]

- id: cell-that-starts-with-an-indent
  files:
    load.py: |
      # Databricks notebook source
       nets = spark.table("raw.nets")
      nets.select("boat").write.saveAsTable("mart.boats")
  reads: [raw.nets]
  writes: [mart.boats]

- id: settings-by-environment
  why: Only production's are read where the environment is unknown.
  files:
    load.py: |
      import os
      CATALOGS = {"dev": "bay_dev", "qa": "bay_qa", "prod": "bay"}
      spark.table(CATALOGS[os.environ["STAGE"]] + ".raw.nets").show()
      spark.table(CATALOGS["dev"] + ".raw.pots").show()
  reads: [bay.raw.nets, bay_dev.raw.pots]
  writes: []

- id: rows-that-an-unknown-method-stores
  files:
    Load.scala: |
      object Load extends App { spark.table("raw.nets").saveToLedger("boats") }
  reads: [raw.nets]
  writes: []
  gaps: [operation_unsupported Load.scala:1]

- id: pipeline-table-at-a-path
  files:
    tables.py: |
      import dlt
      @dlt.table(path="s3://bay/boats")
      def boats():
          return spark.table("raw.nets").select("boat")
  reads: [raw.nets]
  writes: [default.boats]
  symlinks: [default.boats -> bay/boats]

- id: writer-that-is-set-up-in-steps
  files:
    load.py: |
      writer = spark.table("raw.nets").select("boat").write.format("mongodb")
      writer.option("database", "bay")
      writer.option("collection", "boats")
      writer.save()
  reads: [raw.nets]
  writes: [bay.boats]
  names: [hive://default raw.nets, mongodb://default bay.boats]

- id: tables-that-a-frame-lists
  files:
    load.py: |
      tables = spark.createDataFrame([("nets", "seines"), ("pots", "creels")], "source string, target string")
      for row in tables.collect():
          spark.table(f"raw.{row['source']}").select("boat").write.saveAsTable(f"mart.{row.target}")
  reads: [raw.nets, raw.pots]
  writes: [mart.seines, mart.creels]
  columns: [raw.nets.boat -> mart.seines.boat, raw.pots.boat -> mart.creels.boat]

- id: python-job-that-fills-in-a-base-class
  files:
    base.py: |
      class Job:
          def run(self):
              self.change(spark.table(self.source)).write.saveAsTable(self.target)
    boats.py: |
      from base import Job

      class Boats(Job):
          source, target = "raw.nets", "mart.boats"

          def change(self, rows):
              return rows.select("boat")
  reads: [raw.nets]
  writes: [mart.boats]
  jobs: [boats.py#Boats.run reads raw.nets, boats.py#Boats.run writes mart.boats]

- id: temporary-view-over-jdbc
  dialect: spark
  files:
    load.sql: |
      CREATE TEMPORARY VIEW nets USING jdbc OPTIONS (url 'jdbc:postgresql://quay/bay?password=Tr0ub4dor9x', dbtable 'raw.nets');
      CREATE TABLE mart.boats AS SELECT boat FROM nets;
  reads: [bay.raw.nets]
  writes: [mart.boats]
  names: [postgres://quay:5432 bay.raw.nets, hive://default mart.boats]
  columns: [bay.raw.nets.boat -> mart.boats.boat]
  absent: [Tr0ub4dor9x]

- id: flink-tables-over-a-topic-and-jdbc
  files:
    load.sql: |
      CREATE TABLE hauls (boat STRING) WITH ('connector' = 'kafka', 'topic' = 'nets');
      CREATE TABLE fleet (boat STRING) WITH ('connector' = 'jdbc', 'url' = 'jdbc:mysql://quay/bay', 'table-name' = 'boats');
      INSERT INTO fleet SELECT boat FROM hauls;
    other.sql: |
      CREATE TABLE hauls (boat STRING) WITH ('connector' = 'kafka', 'topic' = 'pots');
      CREATE TEMPORARY TABLE alerts (vessel STRING) WITH ('connector' = 'upsert-kafka', 'topic' = 'late');
      INSERT INTO alerts SELECT boat FROM hauls;
  reads: [default/nets, default/pots]
  writes: [bay.boats, default/late]
  columns: [default/nets.boat -> bay.boats.boat, default/pots.boat -> default/late.vessel]

- id: notebook-of-unit-tests
  files:
    tests/boats_test.py: |
      # Databricks notebook source
      # MAGIC %run ../boats
      # COMMAND ----------
      def test_count():
          assert count("made.up") == 1
    boats.py: |
      # Databricks notebook source
      def count(table):
          return spark.table(table).count()
      count("mart.boats")
  reads: [mart.boats]
  writes: []

- id: files-that-hadoop-lists
  files:
    Load.scala: |
      object Load extends App {
        val files = fs.globStatus(new Path("s3://bay/nets/*.csv")).filter(_.isFile).map(_.getPath.toString)
        spark.read.csv(files: _*).show()
      }
  reads: [nets/*.csv]
  writes: []

- id: pandas-on-spark
  files:
    load.py: |
      import pyspark.pandas as ps
      ps.read_table("raw.nets")[["boat"]].to_table("mart.boats")
  reads: [raw.nets]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat]
