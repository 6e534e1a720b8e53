# Ibis, PyIceberg, SQLFrame, and data libraries that are not followed.

- id: ibis-deferred-columns-and-groups
  kind: python
  files:
    a.py: |
      import ibis
      from ibis import _
      con = ibis.connect("postgres://db/orchard")
      picks = con.table("picks", database="raw")
      sums = (
          picks.filter(_.grade != "x")
          .mutate(kilos=_.grams / 1000, size=ibis.ifelse(_.width > 8, _.big_label, "small"))
          .rename(kind="variety")
          .group_by("kind", "size")
          .agg(total=_.kilos.sum(), ripe=_.crates.sum(where=_.is_ripe), picks=_.count())
          .order_by(ibis.desc("kind"))
      )
      con.create_table("harvest", sums, database="mart", overwrite=True)
  reads: [orchard.raw.picks]
  writes: [orchard.mart.harvest]
  columns:
    - raw.picks.variety -> mart.harvest.kind
    - raw.picks.big_label -> mart.harvest.size
    - raw.picks.grams -> mart.harvest.total
    - raw.picks.crates -> mart.harvest.ripe
  subtypes: {raw.picks.grams -> mart.harvest.total: AGGREGATION}
  schemas: {mart.harvest: [kind, size, total, ripe, picks]}

- id: ibis-joins-and-unions
  kind: python
  dialect: duckdb
  files:
    ddl.sql: |
      CREATE TABLE trees (tree_id int, row_id int, note text);
      CREATE TABLE tree_rows (row_id int, note text, soil text);
    a.py: |
      import ibis
      con = ibis.duckdb.connect("orchard.ddb")
      trees, rows = con.tables.trees, con.tables["tree_rows"]
      both = trees.left_join(rows, trees.row_id == rows.row_id)
      con.create_view("planted", both.select("tree_id", "note_right", ground=rows.soil.upper()))
      paired = trees.join(rows, [("tree_id", "row_id")], rname="{name}_of_row")
      con.insert("pairs", paired[["note_of_row"]])
      ibis.union(trees.select("note"), rows.select(lambda row: row.soil.name("note"))).to_parquet("out/notes.parquet")
  reads: [trees, tree_rows]
  writes: [planted, pairs, out/notes.parquet]
  columns:
    - trees.tree_id -> planted.tree_id
    - tree_rows.note -> planted.note_right
    - tree_rows.soil -> planted.ground
    - tree_rows.note -> pairs.note_of_row
    - trees.note -> out/notes.parquet.note
    - tree_rows.soil -> out/notes.parquet.note
  indirect:
    - trees.row_id -> planted JOIN
    - tree_rows.row_id -> planted JOIN
    - trees.tree_id -> pairs JOIN
    - tree_rows.row_id -> pairs JOIN

- id: ibis-table-stands-for-its-columns
  kind: python
  files:
    a.py: |
      import ibis
      con = ibis.duckdb.connect()
      trees, soils = con.table("trees").select("tree_id", "plot"), con.table("soils").select("plot", "acid", "depth")
      con.create_table("planted", trees.left_join(soils, "plot").select([trees, "acid"]))
  reads: [trees, soils]
  writes: [planted]
  columns: [trees.tree_id -> planted.tree_id, trees.plot -> planted.plot, soils.acid -> planted.acid]

- id: ibis-files-sql-and-temporary-tables
  kind: python
  files:
    a.py: |
      import ibis
      con = ibis.duckdb.connect()
      con.read_csv("in/bees.csv", table_name="bees")
      hives = con.sql("select hive, sum(honey) as honey from bees group by hive")
      con.create_table("work", hives, temp=True)
      ranked = con.table("work").mutate(place=ibis.rank().over(order_by="honey"))
      ranked.select("hive", "place").execute().to_csv("out/hives.csv")
      stored = con.create_table("totals", obj=hives.drop("hive"))
      con.to_parquet(stored.select(jars=stored.honey.cases((0, "none"), else_=stored.honey)), "out/jars.parquet")
  reads: [in/bees.csv, totals]
  writes: [out/hives.csv, totals, out/jars.parquet]
  columns:
    - in/bees.csv.hive -> out/hives.csv.hive
    - in/bees.csv.honey -> totals.honey
    - totals.honey -> out/jars.parquet.jars

- id: ibis-backend-that-is-handed-in
  kind: python
  why: A method that is not followed keeps the tables linked.
  files:
    a.py: |
      import ibis
      def build(con):
          presses = con.table("presses")
          con.create_table("juice", presses.select(litres=presses.ml / 1000))
          con.create_table("wide", presses.pivot_wider(names_from="day", values_from="ml"))
  reads: [presses]
  writes: [juice, wide]
  columns: [presses.ml -> juice.litres]
  gaps: [operation_unsupported a.py:5]

- id: pyiceberg-scan-and-write
  kind: python
  files:
    a.py: |
      import pyarrow as pa
      from pyiceberg.catalog import load_catalog
      from pyiceberg.expressions import And, GreaterThan, NotNull
      catalog = load_catalog("lake")
      gusts = catalog.load_table(("raw", "gusts"))
      strong = gusts.scan(row_filter=And(GreaterThan("knots", 30), NotNull("mast")), selected_fields=("site", "knots"))
      rows = strong.to_pandas()
      rows["kmh"] = rows["knots"] * 1.852
      storms = catalog.create_table_if_not_exists("mart.storms", schema=SCHEMA)
      with storms.transaction() as change:
          change.overwrite(pa.Table.from_pandas(rows[["site", "kmh"]]))
      calm = gusts.scan().filter("knots < 3").select("site").to_arrow()
      catalog.load_table("mart.calm").upsert(df=calm, join_cols=["site"])
      catalog.load_table("mart.old").delete("site = 'x'")
  reads: [raw.gusts]
  writes: [mart.storms, mart.calm, mart.old]
  columns:
    - raw.gusts.site -> mart.storms.site
    - raw.gusts.knots -> mart.storms.kmh
    - raw.gusts.site -> mart.calm.site
  indirect:
    - raw.gusts.knots -> mart.storms FILTER
    - raw.gusts.mast -> mart.storms FILTER
    - raw.gusts.knots -> mart.calm FILTER

- id: pyiceberg-with-files-and-polars
  kind: python
  files:
    a.py: |
      import polars as pl
      import pyarrow.parquet as pq
      from pyiceberg.catalog.glue import GlueCatalog
      def load(catalog: GlueCatalog):
          tides = catalog.load_table("raw.tides")
          tides.append(pq.read_table("in/tides.parquet", columns=["port", "metres"]))
          highs = pl.scan_iceberg(tides).group_by("port").agg(pl.col("metres").max()).collect()
          highs.write_iceberg(catalog.load_table("mart.highs"), mode="append")
          catalog.load_table("mart.ports").append(highs.select("port").to_arrow())
  reads: [in/tides.parquet, raw.tides]
  writes: [raw.tides, mart.highs, mart.ports]
  columns:
    - in/tides.parquet.port -> raw.tides.port
    - in/tides.parquet.metres -> raw.tides.metres
    - raw.tides.port -> mart.highs.port
    - raw.tides.metres -> mart.highs.metres
    - raw.tides.port -> mart.ports.port

- id: sqlframe-on-postgres
  kind: python
  files:
    a.py: |
      import psycopg2
      from sqlframe.postgres import PostgresSession, Window
      from sqlframe.postgres import functions as F
      db = PostgresSession(conn=psycopg2.connect(host="db", dbname="mill"))
      sacks = db.sql("select miller, kilos from raw.sacks")
      sacks.groupBy("miller").agg(F.sum("kilos").alias("kilos")).write.mode("overwrite").saveAsTable("mart.millers")
      db.read.table("raw.wheels").select(F.upper("name").alias("wheel")).write.saveAsTable("mart.wheels")
      stock = db.table("mart.stock")
      stock.update(set_={"left": stock["held"] - 1}, where=stock["held"] > 0).execute()
  reads: [mill.raw.sacks, mill.raw.wheels, mill.mart.stock]
  writes: [mill.mart.millers, mill.mart.wheels, mill.mart.stock]
  columns:
    - raw.sacks.miller -> mart.millers.miller
    - raw.sacks.kilos -> mart.millers.kilos
    - raw.wheels.name -> mart.wheels.wheel
    - mart.stock.held -> mart.stock.left

- id: sqlframe-changes-a-table-that-it-has-read
  kind: python
  why: Its reader gives the same table as its session does.
  files:
    a.py: |
      from sqlframe.duckdb import DuckDBSession
      stock = DuckDBSession().read.table("mart.stock")
      stock.delete(where=stock["held"] == 0).execute()
  reads: [mart.stock]
  writes: [mart.stock]
  columns: []

- id: ibis-shows-its-sql
  kind: python
  why: Unlike that of pandas, this `to_sql` stores nothing.
  files:
    a.py: |
      import ibis
      sacks = ibis.duckdb.connect().table("sacks").select("kilos")
      print(ibis.to_sql(sacks))
  reads: [sacks]
  writes: []
  columns: []

- id: sqlframe-in-place-of-pyspark
  kind: python
  why: The table is the one that BigQuery's SQL reads.
  files:
    a.py: |
      from sqlframe import activate
      activate(engine="bigquery")
      from pyspark.sql import SparkSession, functions as F
      session = SparkSession.builder.getOrCreate()
      session.table("mill.raw.sacks").select(F.col("kilos").alias("weight")).write.saveAsTable("mill.mart.sacks")
    b.py: |
      from google.cloud import bigquery
      bigquery.Client().query("insert into mill.mart.loads (weight) select weight from mill.mart.sacks")
  reads: [mill.raw.sacks, mill.mart.sacks]
  writes: [mill.mart.sacks, mill.mart.loads]
  columns: [raw.sacks.kilos -> mart.sacks.weight, mart.sacks.weight -> mart.loads.weight]

- id: data-libraries-that-are-not-followed
  kind: python
  why: Each gives one gap in a job. An import that is never used gives none.
  files:
    a.py: |
      import vaex
      from datafusion import SessionContext
      context = SessionContext()
      context.table("sacks").write_table("loads")
    b.py: |
      import silo
      silo.open_store().load_table("sacks")
  reads: []
  writes: []
  gaps: [operation_unsupported a.py:3, operation_unsupported b.py:2]

- id: declarative-views-between-tables
  kind: python
  files:
    a.py: |
      from pyspark import pipelines as dp
      from pyspark.sql import functions as F

      @dp.materialized_view(name="flock_sizes")
      def sizes():
          return spark.read.table("counted").groupBy("flock").agg(F.sum("heads").alias("heads"))

      @dp.table(name="counted", private=True)
      def count():
          return spark.sql("select flock, ewes + rams as heads from sheep")

      @dp.temporary_view
      def sheep():
          return spark.readStream.table("farm.raw.sheep")
  reads: [farm.raw.sheep]
  writes: [flock_sizes]
  columns:
    - raw.sheep.flock -> flock_sizes.flock
    - raw.sheep.ewes -> flock_sizes.heads
    - raw.sheep.rams -> flock_sizes.heads

- id: declarative-view-feeds-changes
  kind: python
  files:
    a.py: |
      import dlt

      @dlt.view(name="changes", comment="as they arrive")
      @dlt.expect_or_drop("tagged", "tag is not null")
      def arrivals():
          return spark.readStream.table("farm.raw.tags").selectExpr("tag", "upper(pen) as pen")

      dlt.create_streaming_table("pens")
      dlt.apply_changes(target="pens", source="changes", keys=["tag"], sequence_by="tag")

      @dlt.table
      def used_pens():
          return spark.table("LIVE.changes").select("pen")
  reads: [farm.raw.tags]
  writes: [pens, used_pens]
  columns: [raw.tags.tag -> pens.tag, raw.tags.pen -> pens.pen, raw.tags.pen -> used_pens.pen]

- id: notebook-bare-sql-call
  kind: notebook
  files:
    a.py: |
      # Databricks notebook source
      oars = sql("select blade from silver.oars")

      # COMMAND ----------

      oars.union(table("silver.paddles").select("blade")).write.saveAsTable("gold.blades")
    b.scala: |
      // Databricks notebook source
      table("silver.rafts").select("deck").write.saveAsTable("gold.decks")
  reads: [silver.oars, silver.paddles, silver.rafts]
  writes: [gold.blades, gold.decks]
  columns:
    - silver.oars.blade -> gold.blades.blade
    - silver.paddles.blade -> gold.blades.blade
    - silver.rafts.deck -> gold.decks.deck
