# The expected values in this file are model-labelled. Every project, name and credential here is made up.

- id: python-tiers-follow-how-the-text-was-made
  kind: python
  dialect: postgres
  why: A literal is grounded, a constant inferred, and what is formatted or overridable speculative. Each cites its own line.
  files:
    names.py: 'KILNS = "plant.kilns"'
    job.py: |
      import os
      from names import KILNS

      def run(cur):
          cur.execute("SELECT 1 "
                      "FROM plant.ovens")
          cur.execute("SELECT 1 FROM " + KILNS)
          cur.execute("SELECT 1 FROM %s" % "plant.trays")
          cur.execute("SELECT 1 FROM " + os.environ.get("RACKS", "plant.racks"))
          cur.execute("SELECT 1 FROM plant.belts WHERE id IN %s AND note LIKE '%s'", (1, 2))
  reads: [plant.ovens, plant.kilns, plant.trays, plant.racks, plant.belts]
  writes: []
  confidence:
    reads plant.ovens: grounded
    reads plant.kilns: inferred
    reads plant.trays: speculative
    reads plant.racks: speculative
    reads plant.belts: grounded
  lines: {reads plant.ovens: 'job.py:6', reads plant.kilns: 'job.py:7'}

- id: python-settings-class-and-branches
  kind: python
  dialect: postgres
  why: Names come from YAML and JSON in the tree, through attributes; both arms of an unknown test count, and settings are no data.
  files:
    conf/feeds.yaml: |
      password: fake-pass-1111
      feeds:
        - {source: raw.buses, target: mart.buses}
        - {source: raw.trams, target: mart.trams}
    conf/tables.json: '{"audit": "ops.audit"}'
    load.py: |
      import json, sys, yaml
      from pathlib import Path

      settings = yaml.safe_load((Path(__file__).parent / "conf" / "feeds.yaml").read_text())
      with open("conf/tables.json") as file:
          tables = json.load(file)

      class Loader:
          key = "id"

          def __init__(self, conn, source, target):
              self.conn, self.source, self.target = conn, source, target

          def load(self):
              self.conn.execute(f"INSERT INTO {self.target} (id, seal) SELECT {self.key}, '{settings['password']}' FROM {self.source}")

      for feed in settings["feeds"]:
          Loader(connect(), **feed).load()
      if sys.argv[1:]:
          log = tables["audit"]
      else:
          log = "ops.dry_runs"
      connect().execute("TRUNCATE {}".format(log))
  reads: [raw.buses, raw.trams]
  writes: [mart.buses, mart.trams, ops.audit, ops.dry_runs]
  columns: [raw.buses.id -> mart.buses.id, raw.trams.id -> mart.trams.id]
  absent: [fake-pass-1111]

- id: python-library-function-yields-only-its-callers
  kind: python
  dialect: postgres
  why: A function that another file fills gives that caller's edges; one that nothing calls keeps its holes.
  files:
    lib/moves.py: |
      def archive(cur, table):
          cur.execute(f"INSERT INTO old.{table} (id) SELECT id FROM live.{table}")

      def purge(cur, region):
          cur.execute(f"DELETE FROM sales_{region}")
    main.py: |
      from lib import moves
      moves.archive(cursor, "fees")
  reads: [live.fees]
  writes: [old.fees, 'sales_{region}']
  jobs: [main.py reads live.fees, main.py writes old.fees, 'lib/moves.py#purge writes sales_{region}']
  lines: {writes old.fees: 'lib/moves.py:2'}
  gaps: ['template_hole lib/moves.py:5']

- id: python-connections-name-the-server
  kind: python
  why: A connection string or its keywords give the dialect, the server and the database, and nothing else of it is kept.
  files:
    sync.py: |
      import pyodbc, snowflake.connector, sqlite3
      from psycopg2 import connect, sql

      pg = connect(host="pg.example.com", dbname="shop", password="fake-pass-2222")
      pg.cursor().execute(sql.SQL("SELECT a FROM {}").format(sql.Identifier("web", "carts")))
      ms = pyodbc.connect("DRIVER={ODBC Driver 18 for SQL Server};SERVER=ms.example.com,1444;DATABASE=erp;PWD=fake-pass-3333")
      ms.execute("SELECT TOP 1 a FROM [Parts] WHERE b = ?", 1)
      snowflake.connector.connect(account="org-acct", database="dw").cursor().execute("SELECT a FROM fin.ledger")
      sqlite3.connect("local.db").executescript("DELETE FROM cache;")
  reads: [web.carts, parts, fin.ledger]
  writes: [cache]
  names:
    - postgres://pg.example.com:5432 shop.web.carts
    - mssql://ms.example.com:1444 erp.dbo.parts
    - snowflake://org-acct DW.FIN.LEDGER
    - sqlite://default cache
  absent: [fake-pass-2222, fake-pass-3333]

- id: python-unknown-things-are-gaps
  kind: python
  dialect: postgres
  why: Unknown SQL, an unknown path, an unknown operation and a line that does not parse each give a gap, and the rest stands.
  files:
    odd.py: |
      import pandas as pd

      def run(cur, statement, path):
          cur.execute(statement)
          pd.read_csv(path).to_csv("out/copy.csv")

      x = = 1
      print "old style"
      pd.read_csv("in/wide.csv").stack().to_frame().to_csv("out/long.csv")
  reads: [in/wide.csv]
  writes: [out/copy.csv, out/long.csv]
  columns: []
  gaps: ['dynamic_sql odd.py:4', 'name_unknown odd.py:5', 'syntax_error odd.py:7', 'operation_unsupported odd.py:9']

- id: python-endless-code-is-cut-short
  kind: python
  dialect: postgres
  why: Recursion ends, a string that doubles meets a limit, and the statements after it are still read.
  files:
    spin.py: |
      def spin(n):
          return spin(n + 1)

      def double(s):
          for _ in "abcdefghijklmnopqrstuvwxyz".replace("", " ").split() or [1] * 9:
              s = s + s
          for _ in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25]:
              s = s + s

      spin(0)
      double("x")
      cur.execute("TRUNCATE ops.done")
  reads: []
  writes: [ops.done]
  gaps: ['evaluation_limit spin.py:11']

- id: python-buckets-warehouses-and-queues
  kind: python
  why: Each client's method names its two ends, and a frame keeps its columns through a buffer.
  files:
    ship.py: |
      import io, boto3, duckdb, pandas as pd
      from google.cloud import bigquery, storage

      body = boto3.client("s3").get_object(Bucket="drop", Key="in/tolls.csv")["Body"]
      tolls = pd.read_csv(io.BytesIO(body.read()))[["lane", "fee"]]
      buffer = io.StringIO()
      tolls.to_csv(buffer, index=False)
      storage.Client().bucket("lake").blob("tolls.csv").upload_from_string(buffer.getvalue())
      client = bigquery.Client()
      client.load_table_from_dataframe(duckdb.sql("SELECT lane, sum(fee) AS due FROM tolls GROUP BY 1").df(), "p.road.dues")
      config = bigquery.QueryJobConfig(destination="p.road.top")
      client.query("SELECT lane FROM `p.road.dues`", job_config=config).result()
      boto3.client("sqs").send_message(QueueUrl="https://sqs.example.com/1/done", MessageBody="ok")
  reads: [drop/in/tolls.csv, p.road.dues]
  writes: [lake/tolls.csv, p.road.dues, p.road.top, done]
  columns:
    - in/tolls.csv.lane -> lake/tolls.csv.lane
    - in/tolls.csv.fee -> lake/tolls.csv.fee
    - in/tolls.csv.lane -> road.dues.lane
    - in/tolls.csv.fee -> road.dues.due
    - road.dues.lane -> road.top.lane

- id: python-orm-open-and-sql-file
  kind: python
  dialect: postgres
  why: Models name their tables, open() reads and writes data, and a SQL file that is run as it is stays its own job.
  files:
    sql/rebuild.sql: INSERT INTO mart.totals (n) SELECT count(*) FROM shop.users;
    app.py: |
      import csv
      from sqlalchemy import select

      class User(Base):
          __tablename__ = "users"
          __table_args__ = {"schema": "shop"}
          name = Column(String)

      rows = session.execute(select(User.name).where(User.name != "")).all()
      with open("out/users.csv", "w") as file:
          csv.writer(file).writerows(rows)
      with open("sql/rebuild.sql") as file:
          cur.execute(file.read())
  reads: [shop.users]
  writes: [out/users.csv, mart.totals]
  jobs: [app.py reads shop.users, app.py writes out/users.csv, sql/rebuild.sql reads shop.users, sql/rebuild.sql writes mart.totals]
  executes: [app.py -> sql/rebuild.sql]
  gaps: ['operation_unsupported app.py:11']

- id: pandas-changes-in-place-and-suffixes
  kind: python
  why: In-place changes, masks, row functions, suffixes and an index that is not written are all followed.
  files:
    data/now.csv: "id,qty,price,kind,note\n1,2,3,a,x\n"
    data/then.csv: "id,qty\n1,2\n"
    stock.py: |
      import numpy as np, pandas as pd

      def band(row):
          if row["kind"] == "a":
              return row.price * 2
          return 0

      now = pd.read_csv("data/now.csv")
      now.drop(columns=["note"], inplace=True)
      now["band"] = now.apply(band, axis=1)
      now["big"] = np.where(now.qty > 5, now.price, 0)
      now.loc[now.kind == "b", "price"] = now["qty"]
      both = pd.merge(now, pd.read_csv("data/then.csv"), on="id", suffixes=("", "_old"))
      both["delta"] = both.qty - both["qty_old"]
      both.query("delta > 0").set_index("id")[["band", "big", "price", "delta"]].to_csv("out.csv", index=False)
  reads: [data/now.csv, data/then.csv]
  writes: [out.csv]
  columns:
    - now.csv.price -> out.csv.band
    - now.csv.price -> out.csv.big
    - now.csv.price -> out.csv.price
    - now.csv.qty -> out.csv.price
    - now.csv.qty -> out.csv.delta
    - then.csv.qty -> out.csv.delta
  indirect:
    - now.csv.kind -> out.csv.band CONDITIONAL
    - now.csv.qty -> out.csv.big CONDITIONAL
    - now.csv.kind -> out.csv.price CONDITIONAL
    - now.csv.id -> out.csv JOIN
    - then.csv.id -> out.csv JOIN
    - now.csv.qty -> out.csv FILTER
    - then.csv.qty -> out.csv FILTER
  references: [now.csv.note]

- id: pandas-concat-series-and-the-next-script
  kind: python
  why: A loop's frames are stacked, a grouped Series becomes a frame, and the file's columns reach the script that reads it.
  files:
    a.py: |
      import pandas as pd
      parts = []
      for year in (2024, 2025):
          parts.append(pd.read_parquet(f"rain/{year}.parquet", columns=["gauge", "mm"]))
      pd.concat(parts).groupby("gauge")["mm"].sum().reset_index(name="total").to_parquet("rain/all.parquet")
    b.py: |
      import pandas as pd
      pd.read_parquet("rain/all.parquet").dropna().to_csv("rain/all.csv")
  reads: [rain/2024.parquet, rain/2025.parquet, rain/all.parquet]
  writes: [rain/all.parquet, rain/all.csv]
  columns:
    - 2024.parquet.gauge -> all.parquet.gauge
    - 2025.parquet.gauge -> all.parquet.gauge
    - 2024.parquet.mm -> all.parquet.total
    - 2025.parquet.mm -> all.parquet.total
    - all.parquet.gauge -> all.csv.gauge
    - all.parquet.total -> all.csv.total

- id: pyspark-aliases-windows-and-udfs
  kind: python
  dialect: spark
  why: Aliases and bound columns tell the sides of a join apart; a window and a condition are indirect.
  files:
    rank.py: |
      from pyspark.sql import Window
      from pyspark.sql.functions import *

      tidy = udf(lambda text: text.strip())
      runs, runners = spark.table("race.runs").alias("r"), spark.read.table("race.runners")
      (
          runs.join(runners, col("r.runner") == runners.id)
          .select(
              tidy(runners["name"]).alias("who"),
              row_number().over(Window.partitionBy("r.heat").orderBy(col("r.secs").desc())).alias("place"),
              when(runs.fouls > 0, lit(None)).otherwise(round("r.secs", 1)).alias("secs"),
              expr("r.lane + 1 AS lane"),
          )
          .withColumnRenamed("who", "runner")
          .write.format("delta").mode("append").save("s3://meet/ranks")
      )
  reads: [race.runs, race.runners]
  writes: [meet/ranks]
  columns:
    - race.runners.name -> ranks.runner
    - race.runs.secs -> ranks.secs
    - race.runs.lane -> ranks.lane
  indirect:
    - race.runs.runner -> ranks JOIN
    - race.runners.id -> ranks JOIN
    - race.runs.heat -> ranks.place WINDOW
    - race.runs.secs -> ranks.place WINDOW
    - race.runs.fouls -> ranks.secs CONDITIONAL

- id: pyspark-delta-merge-jdbc-and-kafka
  kind: python
  dialect: spark
  why: A merge writes the columns that its clauses set, and options name a JDBC table and a topic.
  files:
    upsert.py: |
      from delta.tables import DeltaTable

      fresh = spark.read.format("jdbc").option("url", "jdbc:postgresql://db.example.com/crm").option("dbtable", "app.people").load()
      fresh = fresh.select("id", "mail")
      (
          DeltaTable.forName(spark, "silver.people").alias("t")
          .merge(fresh.alias("s"), "t.id = s.id")
          .whenMatchedUpdate(set={"email": "lower(s.mail)"})
          .whenNotMatchedInsertAll()
          .execute()
      )
      fresh.selectExpr("mail AS value").writeStream.format("kafka").option("topic", "mails").start()
  reads: [crm.app.people]
  writes: [silver.people, mails]
  columns:
    - app.people.mail -> silver.people.email
    - app.people.id -> silver.people.id
    - app.people.mail -> silver.people.mail
    - app.people.mail -> mails.value

- id: notebook-run-magics-and-one-line-json
  kind: python
  dialect: postgres
  why: '%run lends names, a SQL magic takes Python variables, and a notebook on one line still parses.'
  files:
    setup.ipynb: '{"cells": [{"cell_type": "code", "source": "TABLE = ''lab.samples''"}], "metadata": {}}'
    study.ipynb: '{"cells": [{"cell_type": "code", "source": "%run ./setup.ipynb"}, {"cell_type": "code", "source": "%%sql found <<\nSELECT ph FROM {{TABLE}}"}, {"cell_type": "code", "source": "found.to_csv(''ph.csv'')\n!gsutil cp ph.csv gs://lab/ph.csv"}], "metadata": {}}'
  reads: [lab.samples, ph.csv]
  writes: [project/ph.csv, lab/ph.csv]
  columns: [lab.samples.ph -> project/ph.csv.ph, project/ph.csv.ph -> lab/ph.csv.ph]
  executes: [study.ipynb -> setup.ipynb]

- id: notebook-fabric-and-databricks-sql
  kind: python
  why: A Fabric notebook's cells and a Databricks SQL notebook's commands are read in order, without their comments.
  files:
    Load.Notebook/notebook-content.py: |
      # Fabric notebook source

      # METADATA ********************

      # META {"kernel_info": {"name": "synapse_pyspark"}}

      # CELL ********************

      spark.read.csv("Files/bins.csv").select("bin").createOrReplaceTempView("bins")

      # CELL ********************

      # MAGIC %%sql
      # MAGIC CREATE TABLE lake.bins AS SELECT bin FROM bins
    tidy.sql: |
      -- Databricks notebook source
      CREATE TABLE a.b.one AS SELECT x FROM a.b.zero

      -- COMMAND ----------

      -- MAGIC %python
      -- MAGIC spark.table("a.b.one").write.saveAsTable("a.b.two")
  reads: [files/bins.csv, a.b.zero, a.b.one]
  writes: [lake.bins, a.b.one, a.b.two]
  columns: [bins.csv.bin -> lake.bins.bin, b.zero.x -> b.one.x, b.one.x -> b.two.x]

- id: python-state-that-another-function-sets
  kind: python
  dialect: postgres
  why: A None or a flag that another function changes hides nothing, and a base class runs for each of its heirs.
  files:
    job.py: |
      conn = None

      def sweep():
          if conn:
              conn.execute("DELETE FROM ops.locks")

      def connect():
          global conn
          conn = open_connection()

      class Loader:
          table = None

          def __init__(self):
              self.cursor, self.is_ready = None, False

          def load(self):
              if not self.is_ready:
                  raise ValueError
              self.cursor.execute(f"INSERT INTO {self.table} (id) SELECT id FROM raw.boats")

          def start(self):
              self.is_ready = True

      class Ferries(Loader):
          table = "mart.ferries"

      class Tugs(Loader):
          table = "mart.tugs"
  reads: [raw.boats]
  writes: [ops.locks, mart.ferries, mart.tugs]
  columns: [raw.boats.id -> mart.ferries.id, raw.boats.id -> mart.tugs.id]

- id: python-code-that-libraries-call
  kind: python
  dialect: postgres
  why: Lambdas, threads and commands run with their arguments, after those that a decorator supplies. A break keeps what it set.
  files:
    job.py: |
      import click, sys, threading

      def connected(function):
          def wrapper(*args):
              return function(connect(), *args)
          return wrapper

      @connected
      def clear(conn, table):
          conn.execute("DELETE FROM " + table)

      def again():
          later(lambda: again())

      retry(lambda: clear("ops.a"))
      threading.Thread(target=clear, args=("ops.b",)).start()

      @click.command()
      @click.option("--log-table", default="ops.c")
      def main(log_table):
          for word in sys.argv:
              if word == "--dry":
                  log_table = "ops.d"
                  break
          clear(log_table)
  reads: []
  writes: [ops.a, ops.b, ops.c, ops.d]

- id: pandas-series-chunks-and-fallbacks
  kind: pandas
  why: A computed Series is written with its index, and chunks, elements, fallbacks and changes in place keep their columns.
  files:
    job.py: |
      import pandas as pd

      try:
          trips = pd.read_csv("trips.csv")
      except OSError:
          trips = pd.ExcelFile("trips.xlsx").parse("all")
      trips.groupby("line")["fare"].sum().round(2).rename("total").to_csv("totals.csv")

      stops = pd.read_csv("stops.csv", usecols=["id", "name", "code"])
      stops.columns = [name.lower() for name in stops.columns]
      stops["name"].fillna(stops["code"], inplace=True)
      stops["tag"] = [f for f in stops["id"]]
      stops[[name for name in stops.columns if name not in ("id", "code")]].to_csv("named.csv", index=False)

      for chunk in pd.read_csv("taps.csv", chunksize=1000):
          (chunk["cents"] / 100).to_csv("euros.csv")
  reads: [trips.csv, trips.xlsx, stops.csv, taps.csv]
  writes: [totals.csv, named.csv, euros.csv]
  columns:
    - trips.csv.line -> totals.csv.line
    - trips.csv.fare -> totals.csv.total
    - trips.xlsx.line -> totals.csv.line
    - trips.xlsx.fare -> totals.csv.total
    - stops.csv.name -> named.csv.name
    - stops.csv.code -> named.csv.name
    - stops.csv.id -> named.csv.tag
    - taps.csv.cents -> euros.csv.cents

- id: pandas-through-a-pushed-value
  kind: pandas
  why: What a task pushes under a key is what another pulls.
  files:
    dag.py: |
      import pandas as pd
      from airflow import DAG
      from airflow.operators.python import PythonOperator

      def fetch(ti):
          ti.xcom_push(key="rows", value=pd.read_csv("buoys.csv", usecols=["id"]).to_json())

      def store(ti):
          pd.read_json(ti.xcom_pull(task_ids="fetch", key="rows")).to_csv("copy.csv", index=False)

      with DAG("buoys"):
          PythonOperator(task_id="fetch", python_callable=fetch) >> PythonOperator(task_id="store", python_callable=store)
  reads: [buoys.csv]
  writes: [copy.csv]
  columns: [buoys.csv.id -> copy.csv.id]

- id: pyspark-typed-session-and-frames-in-sql
  kind: pyspark
  why: A parameter's type shows a session, a frame may be a keyword of the SQL, and names are listed by a comprehension.
  files:
    job.py: |
      from pyspark.sql import SparkSession

      def run(ss: SparkSession):
          owls = ss.table("raw.owls").select("id", "ring", "note")
          kept = owls.select([name for name in owls.columns if name != "note"])
          train, _ = kept.randomSplit([0.8, 0.2])
          ss.sql("SELECT * FROM {rows}", rows=train).write.saveAsTable("mart.owls")
  reads: [raw.owls]
  writes: [mart.owls]
  columns: [raw.owls.id -> mart.owls.id, raw.owls.ring -> mart.owls.ring]

- id: pyspark-glue-transforms-and-sinks
  kind: pyspark
  why: Dynamic frames keep their columns through mappings and conversions, to each kind of sink.
  files:
    job.py: |
      from awsglue.context import GlueContext
      from awsglue.dynamicframe import DynamicFrame
      from awsglue.transforms import *

      context = GlueContext(sc)
      owls = context.create_dynamic_frame.from_catalog(database="raw", table_name="owls")
      mapped = ApplyMapping.apply(frame=owls, mappings=[("ring", "string", "tag", "long")])
      context.write_dynamic_frame.from_options(frame=mapped, connection_type="s3", connection_options={"path": "s3://lake/tags"})
      context.getSink(connection_type="s3", path="s3://lake/ids").writeFrame(SelectFields.apply(owls, ["id"]))
      nests = context.create_dynamic_frame_from_options("s3", {"paths": ["s3://lake/nests"]}).toDF().select("tree")
      context.write_dynamic_frame.from_jdbc_conf(DynamicFrame.fromDF(nests, context, "n"), "db", {"dbtable": "mart.nests"})
  reads: [raw.owls, lake/nests]
  writes: [lake/tags, lake/ids, mart.nests]
  columns: [raw.owls.ring -> lake/tags.tag, raw.owls.id -> lake/ids.id, lake/nests.tree -> mart.nests.tree]

- id: pyspark-a-readers-schema-names-the-columns
  kind: pyspark
  why: A schema says which columns a file has, as a StructType or as text.
  files:
    job.py: |
      from pyspark.sql.types import StringType, StructField, StructType

      schema = StructType([StructField("id", StringType())]).add("ring", "string")
      spark.read.schema(schema).csv("s3://lake/owls").write.saveAsTable("mart.owls")
      spark.read.json("s3://lake/nests", schema="tree STRING, eggs MAP<STRING, INT>").write.saveAsTable("mart.nests")
  reads: [lake/owls, lake/nests]
  writes: [mart.owls, mart.nests]
  columns:
    - lake/owls.id -> mart.owls.id
    - lake/owls.ring -> mart.owls.ring
    - lake/nests.tree -> mart.nests.tree
    - lake/nests.eggs -> mart.nests.eggs

- id: pandas-whole-frame-steps-and-a-handlers-flag
  kind: pandas
  why: Steps on every value keep each column's own source, and a flag that a handler sets leaves both outcomes open.
  files:
    job.py: |
      import pandas as pd

      try:
          tides = pd.read_csv("tides.csv", usecols=["day", "low", "high"])
          is_read = True
      except OSError:
          is_read = False
      if not is_read:
          pd.DataFrame({"note": ["no tides"]}).to_csv("failed.csv")
      tides[["low", "high"]] = tides[["low", "high"]].apply(pd.to_numeric)
      tides = tides.where(tides.notnull(), None)
      tides["both"] = tides[["low", "high"]].agg("-".join, axis=1)
      tides.set_index("day").resample("W")[["low", "both"]].max().to_csv("weeks.csv")
  reads: [tides.csv]
  writes: [failed.csv, weeks.csv]
  columns:
    - tides.csv.day -> weeks.csv.day
    - tides.csv.low -> weeks.csv.low
    - tides.csv.low -> weeks.csv.both
    - tides.csv.high -> weeks.csv.both

- id: python-downloads-renames-and-stores-that-are-not-followed
  kind: python
  dialect: postgres
  why: A downloaded file, a rename and a reflected table are edges. A store that is not followed is a gap.
  files:
    job.py: |
      import os, pymongo, requests, sqlalchemy
      requests.get("https://example.com/api/status")
      requests.get("https://example.com/rates.csv?day=1")
      os.rename("in/new.csv", "done/new.csv")
      meta = sqlalchemy.MetaData()
      connection.execute(meta.tables["ops.runs"].delete())
      pymongo.MongoClient().shop.orders.insert_one({"id": 1})
      "text".find("x")
      spark.catalog.createTable("lake.events", path="s3://lake/events")
  reads: [rates.csv, in/new.csv]
  writes: [done/new.csv, ops.runs, shop.orders]
  gaps: ['star_unresolved job.py:4', 'operation_unsupported job.py:9']

- id: python-orm-statement-filtered-by-a-frames-column
  kind: python
  dialect: postgres
  why: A statement that is compared with a column of a frame still reads its table.
  files:
    job.py: |
      import pandas as pd
      from sqlalchemy import select
      class Trip(Base):
          __tablename__ = "trips"
      feeds = pd.read_csv("feeds.csv")["key"].tolist()
      pd.read_sql(select(Trip).where(Trip.feed.in_(feeds)), engine)
  reads: [feeds.csv, trips]
  writes: []

- id: python-web-responses-that-are-stored
  kind: python
  dialect: postgres
  why: An API is no dataset, so each request whose data reaches one is a gap. A token or a status reaches none.
  files:
    to_frame.py: |
      import io, httpx, pandas as pd, requests
      token = requests.post("https://example.com/login").json()["token"]
      reply = requests.Session().post("https://example.com/api/orders?account=A-17", headers={"X-Auth": token})
      pd.read_csv(io.StringIO(reply.text)).to_sql("orders", engine)
      seen = pd.read_json(httpx.get("https://example.com/api/status").text)
      print(seen.dropna())
    to_file.py: |
      import shutil, urllib.request, requests
      with open("out/rates.json", "wb") as file:
          file.write(requests.request("GET", url).content)
      with urllib.request.urlopen(urllib.request.Request("https://example.com/export")) as reply:
          shutil.copyfileobj(reply, open("out/export.zip", "wb"))
    to_table.py: |
      import httpx
      async def load(cursor):
          async with httpx.AsyncClient() as client:
              reply = await client.get("https://example.com/api/stops")
          for stop in reply.json()["stops"]:
              cursor.execute("INSERT INTO stops (id) VALUES (%s)", (stop["id"],))
    to_bucket.py: |
      import boto3, requests
      body = requests.get("https://example.com/api/feed").content
      boto3.client("s3").put_object(Bucket="lake", Key="feed.pb", Body=body)
  reads: []
  writes: [orders, out/rates.json, out/export.zip, stops, lake/feed.pb]
  columns: []
  gaps: ['source_not_a_dataset to_frame.py:3', 'source_not_a_dataset to_file.py:3', 'source_not_a_dataset to_file.py:4',
    'source_not_a_dataset to_table.py:4', 'source_not_a_dataset to_bucket.py:2',
    'operation_unsupported to_file.py:3', 'operation_unsupported to_file.py:5', 'operation_unsupported to_table.py:6']

- id: python-web-requests-beside-datasets
  kind: python
  why: A data file is a dataset by any client, and what a request is given still feeds what is stored.
  files:
    job.py: |
      import httpx, pandas as pd, requests, urllib.request
      urllib.request.urlopen(urllib.request.Request("https://example.com/a.json"))
      httpx.stream("GET", "https://example.com/b.json")
      places = open("places.txt").read()
      open("located.txt", "w").write(requests.post("https://example.com/geocode", data=places).text)
  reads: [a.json, b.json, places.txt]
  writes: [located.txt]
  gaps: ['source_not_a_dataset job.py:5', 'operation_unsupported job.py:5']

- id: spark-each-column-of-a-frame
  kind: python
  dialect: spark
  why: Code that goes through a frame's names takes all its columns. A frame that only lends its names lends no values.
  files:
    ddl.sql: CREATE TABLE yard.boats (id INT, name STRING, note STRING); CREATE TABLE yard.slips (id INT, size INT);
    job.py: |
      from pyspark.sql import functions as F

      boats, slips = spark.table("yard.boats"), spark.table("yard.slips")
      boats.select([F.trim(F.col(c)).alias(c) for c in boats.columns if c != "note"]).write.saveAsTable("out.a")
      both = boats.alias("b").join(slips.alias("s"), F.col("b.id") == F.col("s.id"))
      both.select(
          *[F.col(f"b.{c}") for c in boats.columns if c not in ["note", "name"]],
          *[F.col(f"s.{c}") for c in slips.columns if c != "id"],
      ).write.saveAsTable("out.b")
      spark.table("yard.spare").select(boats.columns).write.saveAsTable("out.c")
      for c in slips.columns:
          slips = slips.withColumn(c, F.abs(c))
      slips.write.saveAsTable("out.d")
  reads: [yard.boats, yard.slips, yard.spare]
  writes: [out.a, out.b, out.c, out.d]
  columns:
    - yard.boats.id -> out.a.id
    - yard.boats.name -> out.a.name
    - yard.boats.id -> out.b.id
    - yard.slips.size -> out.b.size
    - yard.slips.id -> out.d.id
    - yard.slips.size -> out.d.size
  subtypes: {yard.boats.name -> out.a.name: TRANSFORMATION, yard.slips.size -> out.b.size: IDENTITY}
  gaps: ['operation_unsupported job.py:10']

- id: spark-unknown-frames-and-connectors
  kind: python
  dialect: spark
  why: What is handed column expressions is a frame, so its write counts. A connector's argument need not be a path.
  files:
    job.py: |
      from pyspark.sql import functions as F

      notes = spark.read.format("iceberg").load("lake.raw.notes").select("id")
      model.transform(notes).select(F.col("id"), F.size("words")).write.parquet("s3://desk/scored")
      notes.write.format("org.elasticsearch.spark.sql").save("notes/doc")
      notes.write.format("snowflake").options(sfDatabase="DW", sfSchema="DESK", dbtable="NOTES").save()
  reads: [lake.raw.notes]
  writes: [scored, dw.desk.notes, default/notes]
  columns: [lake.raw.notes.id -> dw.desk.notes.id, lake.raw.notes.id -> default/notes.id]
  gaps: ['operation_unsupported job.py:4']

- id: snowpark-stages-merges-and-views
  kind: python
  why: Snowpark's own ways to store rows, with its quoted names, its units of time and its lists of new columns.
  files:
    job.py: |
      import pandas as pd
      import snowflake.snowpark.functions as F

      def main(session):
          session.use_schema("ORCHARD")
          session.file.put("picks.csv", "@inbox")
          session.write_pandas(pd.read_csv("crates.csv")[["ID"]], "CRATES")
          picks = session.table("PICKS").select("ID", "KILOS", "PICKED", "SOLD")
          aged = picks.with_columns(["AGE", "HALF"], [F.datediff("day", "PICKED", "SOLD"), F.col('"KILOS"') / 2])
          aged.select("AGE", "HALF").create_or_replace_view("AGES")
          picks.select("ID").write.copy_into_location("@outbox/ids")
          stock = session.table(["STORE", "STOCK"])
          stock.merge(picks, stock["ID"] == picks["ID"], [
              F.when_matched().update({"WEIGHT": picks["KILOS"]}),
              F.when_not_matched().insert({"ID": picks["ID"]}),
          ])
          session.table("OLD").delete(F.col("ID") < 0)
  reads: [picks.csv, crates.csv, orchard.picks]
  writes: ['@ORCHARD.INBOX/picks.csv', orchard.crates, orchard.ages, '@ORCHARD.OUTBOX/ids', store.stock, orchard.old]
  columns:
    - crates.csv.id -> orchard.crates.id
    - orchard.picks.picked -> orchard.ages.age
    - orchard.picks.sold -> orchard.ages.age
    - orchard.picks.kilos -> orchard.ages.half
    - orchard.picks.id -> @ORCHARD.OUTBOX/ids.id
    - orchard.picks.kilos -> store.stock.weight
    - orchard.picks.id -> store.stock.id
  gaps: ["star_unresolved job.py:6"]

- id: glue-joins-filters-and-actions
  kind: python
  why: A dynamic frame's join names its keys first, a sink may fill the catalog, and a load runs its actions.
  files:
    job.py: |
      from awsglue.transforms import *

      owls = glue.create_dynamic_frame.from_catalog(database="wood", table_name="owls").select_fields(paths=["nest", "age"])
      nests = glue.create_dynamic_frame.from_catalog(database="wood", table_name="nests").select_fields(["id", "tree"])
      both = Filter.apply(frame=Join.apply(owls, nests, "nest", "id"), f=lambda row: row["age"] > 1)
      sink = glue.getSink(connection_type="s3", path="s3://wood/homes")
      sink.setCatalogInfo(catalogDatabase="wood", catalogTableName="lodgings")
      sink.writeFrame(both.rename_field("tree", "home").drop_fields(paths=["id", "nest", "age"]))
      glue.write_dynamic_frame.from_jdbc_conf(
          frame=owls.join(["nest"], ["id"], nests).select_fields(["tree"]),
          catalog_connection="dw",
          connection_options={"dbtable": "stage.trees", "postactions": "INSERT INTO mart.trees (tree) SELECT tree FROM stage.trees"},
      )
  reads: [wood.owls, wood.nests]
  writes: [homes, wood.lodgings, stage.trees, mart.trees]
  columns:
    - wood.nests.tree -> homes.home
    - wood.nests.tree -> wood.lodgings.home
    - wood.nests.tree -> stage.trees.tree
    - stage.trees.tree -> mart.trees.tree

- id: python-rows-inserted-one-by-one
  kind: python
  dialect: postgres
  why: Each placeholder takes one value of a row, which is picked by position or by name.
  files:
    job.py: |
      import pandas as pd

      source = connection.cursor()
      source.execute("SELECT id, colour, size FROM raw.kites")
      for row in source.fetchall():
          cur.execute("INSERT INTO mart.kites (size, id, kind) VALUES (%s, %s, %s)", (row[2], row[0], "kite"))
          cur.execute("INSERT INTO mart.odd (a, b) VALUES ('a, (', coalesce(%s, %s))", (row[1], row[2]))
      for _, row in next(pd.read_csv("lines.csv", chunksize=9)).iterrows():
          cur.execute("INSERT INTO mart.lines (metres) VALUES (?)", [row["feet"] * 0.3])
      client.execute("INSERT INTO mart.tails (id) VALUES", [(1,)])
  reads: [raw.kites, lines.csv]
  writes: [mart.kites, mart.odd, mart.lines, mart.tails]
  columns:
    - raw.kites.size -> mart.kites.size
    - raw.kites.id -> mart.kites.id
    - raw.kites.colour -> mart.odd.b
    - raw.kites.size -> mart.odd.b
    - lines.csv.feet -> mart.lines.metres

- id: python-more-clients
  kind: python
  why: MinIO, Arrow's datasets and the catalog of awswrangler give edges, and the clients that are not followed give gaps.
  files:
    job.py: |
      import awswrangler as wr, dlt, ftplib, pyarrow.dataset as ds
      from minio import Minio

      Minio("store").fput_object("mill", "in/flour.json", "flour.json")
      ds.write_dataset(ds.dataset("s3://mill/grain"), "s3://mill/sorted")
      sacks = wr.athena.read_sql_query("SELECT id FROM sacks", database="mill")
      wr.s3.to_parquet(sacks, "s3://mill/full", database="shop", table="stock")
      ftplib.FTP("files").retrbinary("RETR a.csv", print)
      dlt.pipeline(destination="duckdb").run([], table_name="bread")
  reads: [flour.json, grain, mill.sacks, a.csv]
  writes: [in/flour.json, sorted, full, shop.stock, bread]
  columns: [mill.sacks.id -> full.id, mill.sacks.id -> shop.stock.id]
  gaps: ['name_unknown job.py:8']

- id: notebook-magics-below-other-magics
  kind: notebook
  why: A cell's magic may follow line magics or a timer. Code that a cell writes to a file is a gap.
  files:
    a.ipynb: |
      {"cells": [
        {"cell_type": "code", "source": ["%glue_version 4.0\n", "%%configure\n", "{\n", "\"--flag\": true,\n", "no code"]},
        {"cell_type": "code", "source": ["url = 'postgresql://db/dairy'\n", "%sql $url"]},
        {"cell_type": "code", "source": ["%%time\n", "%%sql\n", "INSERT INTO cheese (id) SELECT id FROM milk"]},
        {"cell_type": "code", "source": ["%%writefile app.py\n", "cur.execute('SELECT 1 FROM whey')"]}
      ]}
  reads: [dairy.public.milk]
  writes: [dairy.public.cheese]
  gaps: ['include_not_found a.ipynb:5']

- id: python-positions-in-rows-of-unknown-columns
  kind: python
  dialect: postgres
  why: Where a star hides the order of a query's columns, a position names none of them.
  files:
    job.py: |
      source = connection.cursor()
      source.execute("SELECT * FROM raw.kites")
      for row in source.fetchall():
          cur.execute("INSERT INTO mart.kites (size) VALUES (%s)", (row[2],))
  reads: [raw.kites]
  writes: [mart.kites]
  columns: []
  gaps: ['star_unresolved job.py:2']

- id: spark-names-of-an-earlier-frame
  kind: python
  dialect: spark
  why: A column that was set since the names were taken no longer has its old values.
  files:
    ddl.sql: CREATE TABLE yard.boats (id INT, name STRING, note STRING);
    job.py: |
      from pyspark.sql.functions import col

      boats = spark.table("yard.boats")
      boats.withColumn("name", col("note")).select(boats.columns).write.saveAsTable("out.a")
  reads: [yard.boats]
  writes: [out.a]
  columns: [yard.boats.id -> out.a.id, yard.boats.note -> out.a.note]
  gaps: ['operation_unsupported job.py:4']
