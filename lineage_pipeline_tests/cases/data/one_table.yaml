# The expected values are model-labelled. Every project, name and credential here is made up.

- id: ddl-takes-the-server-that-a-driver-names
  why: The DDL and the view say no engine, and the only full name with their schema and table is the script's.
  files:
    schema.sql: create table yard.crates (id int, weight int);
    heavy.sql: create view yard.heavy as select * from yard.crates;
    load.py: |
      import psycopg2
      psycopg2.connect(host="dock", dbname="port").cursor().execute("insert into yard.crates select n, kg from yard.scans")
  reads: [yard.crates, yard.scans]
  writes: [yard.crates, yard.heavy]
  columns: [scans.n -> crates.id, scans.kg -> crates.weight, crates.id -> heavy.id, crates.weight -> heavy.weight]
  names: ["postgres://dock:5432 port.yard.crates", "postgres://dock:5432 port.yard.scans", "postgres://default yard.heavy"]
  confidence: {reads yard.crates: inferred, writes yard.crates: grounded}

- id: plain-ddl-takes-the-default-schema-and-the-case-of-the-engine
  why: Plain DDL cannot know that Snowflake stores its names in upper case.
  files:
    schema.sql: create table kilns (id int, heat int);
    load.py: |
      import snowflake.connector
      cursor = snowflake.connector.connect(account="clay", database="works", schema="public").cursor()
      cursor.execute("create table hot as select * from kilns where heat > 900")
  reads: [works.public.kilns]
  writes: [works.public.hot]
  columns: [kilns.id -> hot.id, kilns.heat -> hot.heat]
  indirect: [kilns.heat -> hot FILTER]

- id: parts-from-two-files-make-one-name
  why: One file knows the database and another the server, and neither has any other choice.
  dialect: tsql
  files:
    ddl.sql: |
      USE mill;
      CREATE TABLE dbo.sacks (id int);
    count.py: |
      import pyodbc
      pyodbc.connect("Driver={SQL Server};Server=wheel").execute("SELECT * INTO dbo.counted FROM dbo.sacks")
  reads: [mill.dbo.sacks]
  writes: [dbo.counted]
  names: ["mssql://wheel:1433 mill.dbo.sacks", "mssql://wheel:1433 dbo.counted"]

- id: spark-job-beside-an-athena-view
  why: Spark does not say whose metastore it uses.
  files:
    .lineage/config.yaml: "rules: [{files: '*.sql', dialect: athena}]"
    view.sql: CREATE VIEW bins.missed AS SELECT * FROM bins.rounds;
    job.py: |
      from pyspark.sql import SparkSession
      SparkSession.builder.getOrCreate().sql("CREATE TABLE bins.rounds AS SELECT street FROM landing.rounds_raw")
  reads: [bins.rounds, landing.rounds_raw]
  writes: [bins.rounds, bins.missed]
  columns: [rounds_raw.street -> rounds.street, rounds.street -> missed.street]

- id: catalog-from-a-widget-joins-the-one-named-catalog
  files:
    make.py: |
      # Databricks notebook source
      spark.sql("CREATE TABLE hive1.bees.frames AS SELECT honey FROM hive1.raw.weighings")
    use.py: |
      # Databricks notebook source
      catalog = dbutils.widgets.get("catalog")
      spark.sql(f"CREATE TABLE hive1.bees.jars AS SELECT * FROM {catalog}.bees.frames")
  reads: [hive1.raw.weighings, hive1.bees.frames]
  writes: [hive1.bees.frames, hive1.bees.jars]
  columns: [weighings.honey -> frames.honey, frames.honey -> jars.honey]
  confidence: {reads hive1.bees.frames: speculative}

- id: mysql-ddl-without-its-database
  files:
    schema.sql: CREATE TABLE loans (id int AUTO_INCREMENT, title text) ENGINE=InnoDB;
    copy.py: |
      import pymysql
      pymysql.connect(host="stacks", database="library").cursor().execute("CREATE TABLE late AS SELECT * FROM loans")
  reads: [library.loans]
  writes: [library.late]
  columns: [loans.id -> late.id, loans.title -> late.title]

- id: oracle-routines-and-views-look-in-their-own-schema
  dialect: oracle
  files:
    tables.sql: |
      CREATE TABLE north.catch (kilos NUMBER);
      CREATE TABLE south.catch (tonnes NUMBER);
    view.sql: CREATE VIEW south.landed AS SELECT * FROM catch;
    load.sql: |
      CREATE OR REPLACE PACKAGE BODY north.loading AS
        PROCEDURE run IS BEGIN INSERT INTO totals (kilos) SELECT kilos FROM catch; END;
      END;
      /
  reads: [north.catch, south.catch]
  writes: [south.landed, north.totals]
  columns: [south.catch.tonnes -> south.landed.tonnes, north.catch.kilos -> north.totals.kilos]

- id: sql-server-takes-the-routine-s-schema-only-for-what-it-has
  dialect: tsql
  files:
    tables.sql: |
      CREATE TABLE etl.batch (id int);
      CREATE TABLE dbo.batch (other int);
    load.sql: CREATE PROCEDURE etl.load AS INSERT INTO history (id) SELECT id FROM batch;
  reads: [etl.batch]
  writes: [dbo.history]
  columns: [etl.batch.id -> dbo.history.id]

- id: routine-is-found-from-any-server-that-it-may-be-on
  dialect: postgres
  files:
    tidy.sql: CREATE PROCEDURE ops.tidy() LANGUAGE sql AS $$ DELETE FROM ops.litter $$;
    run.py: |
      import psycopg2
      psycopg2.connect(host="east", dbname="park").cursor().execute("CALL ops.tidy()")
      psycopg2.connect(host="west", dbname="park").cursor().execute("CALL ops.tidy()")
  reads: []
  writes: [ops.litter]
  executes: [run.py -> tidy.sql#ops.tidy]

# What must not join.

- id: two-known-servers
  why: Each has the DDL's columns, since it may run on both. The view could read either.
  dialect: postgres
  files:
    schema.sql: create table app.visits (at date);
    days.sql: create view app.days as select at from app.visits;
    east.py: |
      import psycopg2
      psycopg2.connect(host="east", dbname="zoo").cursor().execute("create table app.e as select * from app.visits")
    west.py: |
      import psycopg2
      psycopg2.connect(host="west", dbname="zoo").cursor().execute("create table app.w as select * from app.visits")
  reads: [default/app.visits, "east:5432/zoo.app.visits", "west:5432/zoo.app.visits"]
  writes: [app.days, app.e, app.w]
  columns:
  - default/app.visits.at -> app.days.at
  - east:5432/zoo.app.visits.at -> app.e.at
  - west:5432/zoo.app.visits.at -> app.w.at
  gaps: [table_ambiguous schema.sql:1, table_ambiguous days.sql:1]

- id: two-databases-with-the-same-schemas
  dialect: tsql
  files:
    live.sql: USE live; CREATE TABLE dbo.fares (pence int);
    trial.sql: USE trial; CREATE TABLE dbo.fares (pence int);
    sum.sql: SELECT pence INTO dbo.takings FROM dbo.fares;
    other.sql: SELECT pence INTO trial.dbo.checked FROM trial.dbo.fares;
  reads: [default/dbo.fares, trial.dbo.fares]
  writes: [dbo.takings, trial.dbo.checked]
  gaps: [table_ambiguous sum.sql:1]

- id: two-products-each-keep-their-own-table
  why: Each folder declares its own users, so each declaration takes the server of its own code.
  dialect: postgres
  files:
    shop/schema.sql: create table users (id int, card text);
    shop/export.py: |
      import psycopg2
      psycopg2.connect(host="till", dbname="shop").cursor().execute("create table buyers as select * from users")
    blog/schema.sql: create table users (id int, bio text);
    blog/export.py: |
      import psycopg2
      psycopg2.connect(host="press", dbname="blog").cursor().execute("create table authors as select * from users")
  reads: [shop.public.users, blog.public.users]
  writes: [buyers, authors]
  columns:
  - shop.public.users.id -> buyers.id
  - shop.public.users.card -> buyers.card
  - blog.public.users.id -> authors.id
  - blog.public.users.bio -> authors.bio

- id: a-product-does-not-take-the-server-of-its-neighbour
  dialect: postgres
  files:
    shop/schema.sql: create table users (id int, card text);
    shop/buyers.sql: create view buyers as select * from users;
    blog/schema.sql: create table users (id int, bio text);
    blog/export.py: |
      import psycopg2
      psycopg2.connect(host="press", dbname="blog").cursor().execute("create table authors as select * from users")
  reads: [default/public.users, blog.public.users]
  writes: [buyers, authors]
  columns:
  - default/public.users.id -> buyers.id
  - default/public.users.card -> buyers.card
  - blog.public.users.id -> authors.id
  - blog.public.users.bio -> authors.bio

- id: two-engines
  files:
    app/schema.sql: CREATE TABLE sales.orders (id int AUTO_INCREMENT) ENGINE=InnoDB;
    app/open.sql: CREATE VIEW sales.open_orders AS SELECT id FROM sales.orders;
    report.py: |
      import psycopg2
      psycopg2.connect(host="dw").cursor().execute("create table sales.kept as select id from sales.orders")
  reads: ["mysql://default/sales.orders", "postgres://dw:5432/sales.orders"]
  writes: [sales.open_orders, sales.kept]

- id: a-copy-is-not-its-source
  why: The one fuller name is the table that this one is filled from, in one statement or through a temporary table.
  dialect: tsql
  files:
    clients.sql: INSERT INTO dbo.clients (id) SELECT id FROM crm.dbo.clients;
    deals.sql: |
      SELECT id INTO #new FROM crm.dbo.deals;
      INSERT INTO dbo.deals (id) SELECT id FROM #new;
    report.sql: SELECT id INTO dbo.listed FROM dbo.clients;
  reads: [crm.dbo.clients, crm.dbo.deals, default/dbo.clients]
  writes: [default/dbo.clients, default/dbo.deals, dbo.listed]
  columns:
  - crm.dbo.clients.id -> default/dbo.clients.id
  - crm.dbo.deals.id -> default/dbo.deals.id
  - default/dbo.clients.id -> dbo.listed.id

- id: a-linked-server-is-elsewhere
  dialect: tsql
  files:
    far.sql: SELECT id INTO dbo.theirs FROM head_office.hr.dbo.staff;
    near.sql: SELECT id INTO dbo.ours FROM dbo.staff;
  reads: [head_office/hr.dbo.staff, default/dbo.staff]
  writes: [dbo.theirs, dbo.ours]

- id: a-base-name-alone-joins-nothing
  dialect: snowflake
  files:
    a.sql: create table ferry.old.tickets as select id from ferry.raw.sales;
    b.sql: create table ferry.core.used as select id from tickets;
  reads: [ferry.raw.sales, default/tickets]
  writes: [ferry.old.tickets, ferry.core.used]

- id: two-holes-are-two-places
  dialect: snowflake
  files:
    promote.sql: insert into {{ target }}.core.plans (id) select id from {{ origin }}.core.plans;
    use.sql: create table prod.core.copy as select id from prod.core.plans;
  reads: ["{origin}.core.plans", prod.core.plans]
  writes: ["{target}.core.plans", prod.core.copy]
  gaps: [template_hole promote.sql:1]

- id: database-project-deployed-under-another-name
  why: The project file's name is only a default. Its own view reads another database, whose table is not the project's.
  files:
    db/Depot.Database.sqlproj: <Project/>
    db/bays.sql: CREATE TABLE dbo.bays (id int);
    db/vans.sql: CREATE TABLE dbo.vans (id int);
    db/hired.sql: CREATE VIEW dbo.hired AS SELECT id FROM rentals.dbo.vans;
    jobs/count.py: |
      import pyodbc
      pyodbc.connect("Driver={SQL Server};Server=yard;Database=depot").execute("SELECT * INTO dbo.seen FROM dbo.bays")
  reads: [depot.dbo.bays, rentals.dbo.vans]
  writes: [depot.dbo.seen, dbo.hired]
  columns: [bays.id -> seen.id, rentals.dbo.vans.id -> hired.id]
  schemas: {'"depot.database".dbo.vans': [id]}

- id: mysql-name-takes-the-one-database
  dialect: mysql
  files:
    a.sql: CREATE TABLE clinic.visits_kept AS SELECT id FROM clinic.visits;
    b.sql: CREATE TABLE counted AS SELECT id FROM visits;
  reads: [clinic.visits]
  writes: [clinic.visits_kept, counted]

- id: a-doubled-schema-in-spark-stays-alone
  dialect: spark
  files:
    a.sql: CREATE TABLE mart.x AS SELECT id FROM sales.sales.orders;
    b.sql: CREATE TABLE mart.y AS SELECT id FROM sales.orders;
  reads: [sales.sales.orders, default/sales.orders]
  writes: [mart.x, mart.y]

- id: partitions-join-their-folder
  why: Rain is read as a folder, and wind by another day. The partitions that name a dataset stay apart.
  files:
    write.py: |
      import sys
      import pandas as pd
      day, kind = sys.argv[1:3]
      rows = pd.read_csv("s3://met/in.csv")
      rows.to_parquet(f"s3://met/rain/dt={day}/part-0.parquet")
      rows.to_parquet(f"s3://met/wind/dt={day}")
      rows.to_parquet("s3://met/site=coast/dataset=tides")
    read.py: |
      import sys
      import pandas as pd
      pd.read_parquet("s3://met/rain")
      pd.read_parquet(f"s3://met/wind/dt={sys.argv[1]}-01")
      pd.read_parquet("s3://met/site=coast/dataset=waves")
      pd.read_parquet("s3://met/site=coast")
  reads: [met/in.csv, met/rain, met/wind, met/site=coast/dataset=waves, met/site=coast]
  writes: [met/rain, met/wind, met/site=coast/dataset=tides]
  gaps: [star_unresolved write.py:5, star_unresolved write.py:6, star_unresolved write.py:7]

- id: one-pattern-under-several-labels
  why: A day is a day whatever its variable is called. Two folders or regions that are given apart may well be two.
  files:
    write.py: |
      import sys
      import pandas as pd
      day, target_dir, region = sys.argv[1:4]
      rows = pd.read_csv("s3://met/in.csv", usecols=["mm"])
      rows.to_csv(f"s3://met/rain/{day}.csv")
      rows.to_csv(f"{target_dir}/frost.csv")
      rows.to_csv(f"s3://met/by_{region}.csv")
      rows.to_sql(f"gusts_{day}", engine, schema="met")
    read.py: |
      import sys
      import pandas as pd
      run_date, source_dir, sensor = sys.argv[1:4]
      pd.read_csv(f"s3://met/rain/{run_date}.csv")
      pd.read_csv(f"{source_dir}/frost.csv")
      pd.read_csv(f"s3://met/by_{sensor}.csv")
      pd.read_sql(f"select mm from met.gusts_{run_date}", engine)
  reads: [met/in.csv, "met/rain/{day}.csv", "{source_dir}/frost.csv", "met/by_{sensor}.csv", "met.gusts_{day}"]
  writes: ["met/rain/{day}.csv", "{target_dir}/frost.csv", "met/by_{region}.csv", "met.gusts_{day}"]
  gaps: [template_hole read.py:4, template_hole read.py:5, template_hole read.py:6, template_hole read.py:7,
    template_hole write.py:5, template_hole write.py:6, template_hole write.py:7, template_hole write.py:8]

- id: a-wildcard-joins-the-folder-or-prefix-that-code-names
  why: The inbox holds files of two types, one made from the other, so they stay apart.
  files:
    write.py: |
      import sys
      from pyspark.sql import SparkSession
      spark, (year, month) = SparkSession.builder.getOrCreate(), sys.argv[1:3]
      rows = spark.read.csv("s3://met/in.csv").select("mm")
      rows.write.json("s3://met/rain")
      rows.write.format("avro").save("s3://met/export/wind")
      rows.write.json("s3://met/inbox")
      rows.toPandas().to_csv(f"s3://met/hail/{year}-{month}.csv")
    read.py: |
      import sys
      import pandas as pd
      day = sys.argv[1]
      pd.read_json("s3://met/rain/*/*.json")
      pd.read_parquet("s3://met/export/wind*.avro")
      pd.read_json(f"s3://met/inbox/{day}.json")
      pd.read_csv(f"s3://met/inbox/{day}.csv")
      pd.read_csv("s3://met/hail/*.csv")
  reads: [met/in.csv, met/rain, met/export/wind, "met/inbox/{day}.json", "met/inbox/{day}.csv", "met/hail/*.csv"]
  writes: [met/rain, met/export/wind, met/inbox, "met/hail/*.csv"]
  gaps: [template_hole read.py:6, template_hole read.py:7]

- id: oracle-s-dictionary-belongs-to-no-package-s-owner
  dialect: oracle
  files:
    sizes.sql: |
      CREATE PROCEDURE north.count_rows AS BEGIN
        INSERT INTO sizes (n) SELECT t.num_rows FROM user_tables t, v$instance, user_quotas;
      END;
      /
  reads: [sys.user_tables, sys.v$instance, north.user_quotas]
  writes: [north.sizes]

- id: spark-s-session-catalog-adds-nothing-to-a-name
  dialect: spark
  files:
    fill.sql: INSERT INTO spark_catalog.met.rain (mm) SELECT mm FROM met.gauges;
    sum.sql: INSERT INTO met.totals (mm) SELECT sum(mm) FROM met.rain;
  reads: [met.gauges, met.rain]
  writes: [met.rain, met.totals]

- id: a-schema-variable-that-scripts-always-set-alike
  why: Two scripts agree on the owner, so a third takes it. They disagree on the archive, and only one sets the spare.
  dialect: oracle
  files:
    one.sql: |
      define app_schema = DAMS
      define old_schema = DAMS_2019
      define spare_schema = SPARE
    two.sql: |
      define APP_SCHEMA = 'DAMS'
      define old_schema = DAMS_2020
    load.sql: |
      INSERT INTO &app_schema..levels (cm) SELECT cm FROM &old_schema..gauges;
      DELETE FROM &spare_schema..readings;
  reads: ["{old_schema}.gauges"]
  writes: [dams.levels, "{spare_schema}.readings"]
  gaps: [template_hole load.sql:1, template_hole load.sql:2]

- id: routines-that-call-each-other-settle
  why: The route of a value goes round the cycle, and must not keep changing its order.
  dialect: oracle
  files:
    p.sql: |
      CREATE PACKAGE BODY codes AS
        FUNCTION a(n NUMBER) RETURN NUMBER IS v NUMBER; BEGIN SELECT x INTO v FROM ta; RETURN b(n) + c(n) + v; END;
        FUNCTION b(n NUMBER) RETURN NUMBER IS v NUMBER; BEGIN SELECT y INTO v FROM tb; RETURN c(n) + v; END;
        FUNCTION c(n NUMBER) RETURN NUMBER IS v NUMBER; BEGIN SELECT z INTO v FROM tc; RETURN a(n) + b(n) + v; END;
      END;
      /
    use.sql: INSERT INTO made (code) SELECT codes.a(1) FROM dual;
  reads: [ta, tb, tc]
  writes: [made]
  columns: [ta.x -> made.code, tb.y -> made.code, tc.z -> made.code]
