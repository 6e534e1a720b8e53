# Names whose schema is only assumed, or is a hole. The expected values are model-labelled.

- id: assumed-oracle-routine-uses-the-one-owner-that-declares
  dialect: oracle
  files:
    tables.sql: |
      CREATE TABLE lab.assays (id NUMBER);
      CREATE TABLE lab.samples (id NUMBER);
      CREATE TABLE old.samples (id NUMBER);
      CREATE TABLE lab.results (id NUMBER);
      CREATE TABLE old.results (id NUMBER);
    synonyms.sql: |
      CREATE OR REPLACE SYNONYM "LOADER"."SAMPLES" FOR "LAB"."SAMPLES";
      CREATE OR REPLACE PUBLIC SYNONYM results FOR lab.results;
    load.sql: |
      CREATE OR REPLACE PROCEDURE loader.run AS BEGIN
        INSERT INTO results (id) SELECT id FROM assays UNION SELECT id FROM samples;
      END;
      /
  reads: [lab.assays, lab.samples]
  writes: [lab.results]

- id: assumed-oracle-views-of-several-owners-share-an-undeclared-table
  why: Code with no owner reads it by the same bare name, so it is public. What only one owner's code names stays its own.
  dialect: oracle
  files:
    ann.sql: CREATE VIEW ann.due AS SELECT id FROM pledges UNION SELECT id FROM notes;
    bob.sql: CREATE VIEW bob.paid AS SELECT id FROM pledges;
    all.sql: CREATE VIEW open_pledges AS SELECT id FROM pledges;
  reads: [default/pledges, ann.notes]
  writes: [ann.due, bob.paid, open_pledges]

- id: assumed-oracle-routine-uses-the-owner-that-other-code-names
  dialect: oracle
  files:
    load.sql: |
      CREATE OR REPLACE PROCEDURE loader.run AS BEGIN
        INSERT INTO loader.totals (id) SELECT id FROM gift_clubs;
        INSERT INTO gift_lists (id) SELECT id FROM donors.gift_lists;
      END;
      /
    lists.sql: CREATE TABLE donors.gift_lists (id NUMBER);
    report.sql: CREATE VIEW clubs AS SELECT id FROM donors.gift_clubs;
    bare.sql: CREATE VIEW more_clubs AS SELECT id FROM gift_clubs;
  reads: [donors.gift_clubs, donors.gift_lists]
  writes: [loader.totals, loader.gift_lists, clubs, more_clubs]

- id: assumed-postgres-function-does-not-keep-the-path-of-its-script
  why: A body looks names up when it runs. It finds what DDL declares elsewhere, but a copy is never its source.
  dialect: postgres
  files:
    tables.sql: |
      CREATE TABLE lab.assays (id int);
      CREATE TABLE lab.samples (id int);
      CREATE TABLE loader.runs (id int);
      CREATE TABLE lab.runs (id int);
    load.sql: |
      SET search_path = loader, pg_catalog;
      CREATE FUNCTION run() RETURNS void LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO runs (id) SELECT id FROM assays;
        INSERT INTO samples (id) SELECT id FROM lab.samples;
      END $$;
  reads: [lab.assays, lab.samples]
  writes: [loader.runs, loader.samples]

- id: assumed-postgres-function-finds-a-table-of-its-own-schema
  why: Only if the default schema has none. A script outside any routine keeps the default.
  dialect: postgres
  files:
    tables.sql: |
      CREATE TABLE loader.runs (id int);
      CREATE TABLE loader.steps (id int);
      CREATE TABLE public.steps (id int);
    load.sql: |
      CREATE FUNCTION loader.run() RETURNS void LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO runs (id) SELECT id FROM steps;
      END $$;
    count.sql: CREATE TABLE counted AS SELECT id FROM runs;
  reads: [public.steps, public.runs]
  writes: [loader.runs, public.counted]

- id: assumed-postgres-function-with-a-path-of-its-own
  dialect: postgres
  files:
    tables.sql: CREATE TABLE lab.assays (id int);
    load.sql: |
      CREATE FUNCTION lab.run() RETURNS void LANGUAGE plpgsql SET search_path = trial AS $$ BEGIN
        INSERT INTO runs (id) SELECT id FROM assays;
      END $$;
  reads: [trial.assays]
  writes: [trial.runs]

- id: assumed-two-declared-owners-decide-nothing
  dialect: oracle
  files:
    tables.sql: |
      CREATE TABLE north.catch_log (id NUMBER);
      CREATE TABLE south.catch_log (id NUMBER);
    view.sql: CREATE VIEW office.landed AS SELECT id FROM catch_log;
  reads: [office.catch_log]
  writes: [office.landed]
  gaps: [table_ambiguous view.sql:1]

- id: holed-schema-that-its-label-spells
  dialect: postgres
  files:
    a.sql: INSERT INTO vocab.concepts (id) SELECT id FROM raw.terms;
    b.sql: INSERT INTO mart.used (id) SELECT id FROM {{ vocab_schema }}.concepts;
  reads: [raw.terms, vocab.concepts]
  writes: [vocab.concepts, mart.used]
  confidence: {reads vocab.concepts: speculative}

- id: holed-schema-of-a-table-with-a-telling-name
  why: A label that says nothing joins the one table of that name, unless any database could have such a table.
  dialect: postgres
  files:
    a.sql: INSERT INTO housing.rent_officer_patches (id) SELECT id FROM housing.users;
    b.sql: INSERT INTO mart.used (id) SELECT id FROM {{ schema }}.rent_officer_patches UNION SELECT id FROM {{ schema }}.users;
  reads: [housing.users, "{schema}.users", housing.rent_officer_patches]
  writes: [housing.rent_officer_patches, mart.used]
  gaps: [template_hole b.sql:1]

- id: holed-schema-that-may-be-another
  why: Its label names another place; or two schemas have the table; or it is a copy of the one that has.
  dialect: postgres
  files:
    a.sql: |
      INSERT INTO mart.gate_counts (id) SELECT id FROM east.bus_stops UNION SELECT id FROM west.bus_stops;
    b.sql: INSERT INTO {{ staging_schema }}.gate_counts (id) SELECT id FROM {{ schema }}.bus_stops;
    c.sql: INSERT INTO {{ schema }}.tram_lines (id) SELECT id FROM east.tram_lines;
  reads: [east.bus_stops, west.bus_stops, "{schema}.bus_stops", east.tram_lines]
  writes: [mart.gate_counts, "{staging_schema}.gate_counts", "{schema}.tram_lines"]
  gaps: [template_hole b.sql:1, template_hole c.sql:1]

- id: holed-schema-for-staged-data-is-no-environment
  dialect: postgres
  files:
    load.sql: INSERT INTO {{ stage_schema }}.orders (id) SELECT id FROM raw.feed;
    report.sql: INSERT INTO mart.totals (id) SELECT id FROM prod.orders UNION SELECT id FROM stage.orders;
  reads: [raw.feed, prod.orders, stage.orders]
  writes: [stage.orders, mart.totals]

- id: holed-schema-of-an-archive-or-a-trial-is-not-the-original
  dialect: postgres
  files:
    keep.sql: |
      INSERT INTO {{ sales_archive_schema }}.orders (id) SELECT id FROM raw.feed;
      INSERT INTO {{ sales_dev_schema }}.refunds (id) SELECT id FROM raw.feed;
      INSERT INTO {{ sales_schema }}.tills (id) SELECT id FROM raw.feed;
      INSERT INTO lake_{{ dev_env }}.stock (id) SELECT id FROM raw.feed;
    report.sql: SELECT 1 FROM sales.orders, sales.refunds, sales_backup.tills, lake_prod.stock;
  reads: [raw.feed, sales.orders, sales.refunds, sales_backup.tills, lake_prod.stock]
  writes: ["{sales_archive_schema}.orders", "{sales_dev_schema}.refunds", "{sales_schema}.tills", "lake_{dev_env}.stock"]
  gaps: [template_hole keep.sql:1, template_hole keep.sql:2, template_hole keep.sql:3, template_hole keep.sql:4]

- id: holed-bucket-is-not-the-archive-at-the-end-of-its-pipeline
  kind: python
  files:
    clean.py: |
      import os
      open(f"s3://{os.environ['BUCKET']}/tides/high_water.bin").read()
    keep.py: |
      open("s3://harbour-archive/tides/high_water.bin", "w")
  reads: ["{BUCKET}/tides/high_water.bin"]
  writes: [harbour-archive/tides/high_water.bin]

- id: holed-schema-of-another-product-that-declares-its-own-table
  dialect: postgres
  files:
    shop/schema.sql: |
      CREATE TABLE {{ schema }}.audit_log (id int, basket text);
      INSERT INTO {{ schema }}.audit_log (id) SELECT id FROM shop.carts;
    blog/schema.sql: |
      CREATE TABLE blog.audit_log (id int, post text);
      CREATE VIEW blog.recent AS SELECT id FROM blog.audit_log;
  reads: [shop.carts, blog.audit_log]
  writes: ["{schema}.audit_log", blog.recent]
  gaps: [template_hole shop/schema.sql:1, template_hole shop/schema.sql:2]

- id: a-mysql-routine-looks-in-no-other-database
  dialect: mysql
  files:
    shop.sql: |
      DELIMITER //
      CREATE PROCEDURE shop.run() BEGIN INSERT INTO shop.totals (id) SELECT id FROM users; END //
    blog.sql: CREATE TABLE blog.users (id int);
  reads: [shop.users]
  writes: [shop.totals]

- id: unplaced-model-is-not-the-table-that-its-source-is-loaded-from
  kind: dbt
  dialect: postgres
  files:
    dbt/dbt_project.yml: "name: bees"
    dbt/models/sources.yml: "sources: [{name: raw, tables: [{name: hive_checks}]}]"
    dbt/models/hive_checks.sql: SELECT id FROM {{ source('raw', 'hive_checks') }}
    jobs/load.sql: INSERT INTO raw.hive_checks (id) SELECT id FROM app.hive_checks;
  reads: [app.hive_checks, raw.hive_checks]
  writes: [raw.hive_checks, public.hive_checks]

- id: a-delete-or-an-unrelated-temporary-table-shows-no-copy
  dialect: mysql
  files:
    refresh.sql: |
      CREATE TEMPORARY TABLE queue AS SELECT id FROM clinic.summary;
      DELETE s FROM summary s JOIN queue USING (id);
      INSERT INTO summary (id) SELECT id FROM clinic.visits;
  reads: [clinic.summary, clinic.visits]
  writes: [clinic.summary]

- id: a-frame-that-is-written-back-under-an-unknown-project
  kind: python
  files:
    top_up.py: |
      import os
      import pandas as pd

      rows = pd.read_gbq("SELECT id FROM polls.answers")
      rows.to_gbq(f"{os.environ['PROJECT']}.polls.answers", if_exists="append")
  reads: ["{PROJECT}.polls.answers"]
  writes: ["{PROJECT}.polls.answers"]
  gaps: [template_hole top_up.py:4, template_hole top_up.py:5]

- id: a-renamed-table-is-where-other-code-finds-its-new-name
  dialect: postgres
  files:
    migrate.sql: ALTER TABLE shows RENAME TO old_shows;
    load.py: |
      import psycopg2
      psycopg2.connect(host="hall", dbname="museum").cursor().execute("INSERT INTO seen (id) SELECT id FROM old_shows")
  reads: [public.shows, museum.public.old_shows]
  writes: [museum.public.old_shows, museum.public.seen]
  gaps: [star_unresolved migrate.sql:1]

- id: an-unknown-engine-s-bare-name-is-in-the-default-schema
  files:
    a.sql: INSERT INTO public.datasets (id) SELECT id FROM staging.drafts;
    b.sql: INSERT INTO listed (id) SELECT id FROM datasets UNION SELECT id FROM drafts;
  reads: [staging.drafts, public.datasets, default/drafts]
  writes: [public.datasets, listed]

- id: holed-schema-is-not-one-for-trials
  dialect: postgres
  files:
    a.sql: INSERT INTO housing_dev.rent_patches (id) SELECT id FROM staging.rent_books;
    b.sql: INSERT INTO {{ schema }}.rent_patches (id) SELECT id FROM {{ staging_schema }}.rent_books;
  reads: [staging.rent_books]
  writes: [housing_dev.rent_patches, "{schema}.rent_patches"]
  gaps: [template_hole b.sql:1]

- id: holed-environment-is-production-s-or-the-only-one
  why: Literal environments stay apart, and a word that is no environment fills nothing.
  dialect: bigquery
  files:
    known.sql: |
      INSERT INTO shop.raw_prod.sales (id) SELECT id FROM trial.raw_dev.sales;
      INSERT INTO shop_dev.mart.totals (id) SELECT id FROM shop.raw_old.refunds;
    holed.sql: |
      INSERT INTO `shop_{{ env }}.mart.totals` (id)
      SELECT id FROM `{{ project }}.raw_{{ env }}.sales` UNION ALL SELECT id FROM `shop.raw_{{ env }}.refunds`;
  reads: [trial.raw_dev.sales, shop.raw_prod.sales, shop.raw_old.refunds, "shop.raw_{env}.refunds"]
  writes: [shop.raw_prod.sales, shop_dev.mart.totals]
  gaps: [template_hole holed.sql:2]

- id: holed-bucket-joins-the-one-that-has-the-path
  why: Not where the path says little, the label names another bucket, or the code names both.
  kind: python
  files:
    known.py: |
      open("https://harbour.s3.fr-par.scw.cloud/tides/high_water.bin").read()
      open("s3://harbour/boats.bin").read()
      open("s3://harbour/tides/low_water.bin").read()
      open("gs://lake-prod/winds.bin").read()
      open("gs://lake-dev/winds.bin").read()
    holed.py: |
      import os
      bucket = os.environ["S3_BUCKET"]
      open(f"s3://{bucket}/tides/high_water.bin", "w")
      open(f"s3://{bucket}/boats.bin", "w")
      open(f"s3://{os.environ['ARCHIVE_BUCKET']}/tides/low_water.bin", "w")
      open(f"gs://lake-{os.environ['ENV']}/winds.bin", "w")
      open("s3://harbour/tides/slack_water.bin").read()
      open(f"s3://{bucket}/tides/slack_water.bin", "w")
  reads:
  - harbour/tides/high_water.bin
  - harbour/boats.bin
  - harbour/tides/low_water.bin
  - harbour/tides/slack_water.bin
  - lake-prod/winds.bin
  - lake-dev/winds.bin
  writes:
  - harbour/tides/high_water.bin
  - "{S3_BUCKET}/boats.bin"
  - "{ARCHIVE_BUCKET}/tides/low_water.bin"
  - "{S3_BUCKET}/tides/slack_water.bin"
  - lake-prod/winds.bin

- id: holed-labels-that-differ-in-spacing
  kind: python
  files:
    a.py: |
      def save(data_dir):
          open(f"{data_dir}/rain.bin", "w")
    b.py: |
      def load(datadir):
          open(f"{datadir}/rain.bin").read()
  reads: ["{data_dir}/rain.bin"]
  writes: ["{data_dir}/rain.bin"]
  gaps: [template_hole a.py:2, template_hole b.py:2]

- id: a-test-for-rows-that-exist-shows-no-copy
  why: An insert looks at its own table. An update that takes a value from a namesake does show two tables.
  dialect: tsql
  files:
    add.sql: INSERT INTO dbo.pupils (id) SELECT id FROM dbo.intake WHERE id NOT IN (SELECT id FROM school.dbo.pupils);
    sync.sql: UPDATE dbo.rooms SET seats = (SELECT max(r.seats) FROM estate.dbo.rooms r);
  reads: [dbo.intake, school.dbo.pupils, estate.dbo.rooms]
  writes: [school.dbo.pupils, default/dbo.rooms]

- id: unplaced-model-is-where-other-code-reads-it
  kind: dbt
  why: With no profile, the schema is a guess. A model is not its source, a table that a loader fills, or any `users`.
  dialect: postgres
  files:
    dbt/dbt_project.yml: "name: bees"
    dbt/models/sources.yml: "sources: [{name: raw, tables: [{name: hive_checks}]}]"
    dbt/models/staged.sql: SELECT id FROM {{ source('raw', 'hive_checks') }}
    dbt/models/hive_checks.sql: SELECT id FROM {{ ref('staged') }}
    dbt/models/honey_yields.sql: SELECT id FROM {{ ref('hive_checks') }}
    dbt/models/wax_sales.sql: SELECT id FROM {{ ref('honey_yields') }}
    dbt/models/queens.sql: SELECT id FROM legacy.queen_lines
    dbt/models/queen_lines.sql: SELECT id FROM {{ ref('queens') }}
    dbt/models/users.sql: SELECT id FROM {{ ref('staged') }}
    jobs/export.sql: |
      INSERT INTO landing.wax_sales (id)
      SELECT id FROM analytics.honey_yields UNION SELECT id FROM raw.hive_checks UNION SELECT id FROM app.users;
  reads: [raw.hive_checks, public.staged, public.hive_checks, analytics.honey_yields, legacy.queen_lines, public.queens, app.users]
  writes:
  - public.staged
  - public.hive_checks
  - analytics.honey_yields
  - public.wax_sales
  - public.queens
  - public.queen_lines
  - public.users
  - landing.wax_sales

- id: unplaced-table-of-a-pipeline-is-where-other-code-reads-it
  kind: python
  files:
    pipeline.py: |
      # Databricks notebook source
      import dlt

      @dlt.table
      def honey_yields():
          return spark.table("farm.raw.combs").select("id")
    more.sql: |
      -- Databricks notebook source
      CREATE OR REFRESH LIVE TABLE wax_yields AS SELECT id FROM farm.raw.combs
    report.py: |
      # Databricks notebook source
      spark.sql("CREATE TABLE farm.mart.totals AS SELECT * FROM farm.silver.honey_yields JOIN farm.silver.wax_yields USING (id)")
  reads: [farm.raw.combs, farm.silver.honey_yields, farm.silver.wax_yields]
  writes: [farm.silver.honey_yields, farm.silver.wax_yields, farm.mart.totals]

- id: words-that-a-deployment-replaces
  dialect: bigquery
  files:
    load.sql: INSERT INTO shop.raw.till_rolls (id) SELECT id FROM shop.raw.tills;
    view.sql: |
      CREATE VIEW `PROJECT.DATASET.takings` AS
      SELECT id FROM `PROJECT.DATASET.till_rolls` UNION ALL SELECT id FROM `PROJECT_ID.raw.tills`;
  reads: [shop.raw.tills, shop.raw.till_rolls]
  writes: [shop.raw.till_rolls, PROJECT.DATASET.takings]
