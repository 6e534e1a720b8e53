# SQLMesh projects. oracles/test_sqlmesh_build.py compares the built-in macros with the real ones.

- id: sqlmesh-model-file
  dialect: duckdb
  why: A MODEL block names the table that the query below it fills, even with no project around it.
  files:
    models/rentals.sql: |
      MODEL (name mart.rentals, kind INCREMENTAL_BY_TIME_RANGE (time_column day), grain (kayak, day));

      SELECT kayak_id AS kayak, rented_on AS day FROM raw.rentals WHERE rented_on BETWEEN @start_date AND @end_date
  reads: [raw.rentals]
  writes: [mart.rentals]
  columns:
    - raw.rentals.kayak_id -> mart.rentals.kayak
    - raw.rentals.rented_on -> mart.rentals.day
  indirect: [raw.rentals.rented_on -> mart.rentals FILTER]
  formats: {models/rentals.sql: sqlmesh}
  lines: {raw.rentals.kayak_id -> mart.rentals.kayak: "models/rentals.sql:3"}
  editable:
    mart.rentals: "models/rentals.sql:1:18"
    mart.rentals.day: "models/rentals.sql:1:71, models/rentals.sql:1:91, models/rentals.sql:3:40"

- id: sqlmesh-a-model-in-its-own-dialect
  why: In T-SQL too, `@` is SQLMesh's. Comments and strings hold no macros and end no statement.
  files:
    config.yaml: |
      gateways:
        dev: {connection: {type: duckdb}, variables: {source: sandbox}}
        prod:
          connection: {type: mssql, host: dw.example.com, database: boats, password: hunter2-Kayak-91}
          variables: {source: raw, api_token: Zk29-lagoon-77}
      default_gateway: dev
      model_defaults: {dialect: "tsql,normalization_strategy=case_sensitive"}
    models/hires.sql: |
      -- It's the first; @nothing(
      MODEL (name mart.hires, description 'All; of them');
      SELECT TOP 5 [Hull No] AS hull, HASHBYTES('MD5', @api_token) AS salt, 'a@b; @c(' AS note FROM @source.hires /* @gone */
    models/quoted.sql: |
      MODEL (name mart.quoted, dialect bigquery);
      # It's a comment here.
      SELECT CONCAT('it\'s @none; ', hull) AS label FROM `mart.hires`
  reads: [boats.raw.hires]
  writes: [boats.mart.hires, boats.mart.quoted]
  columns:
    - raw.hires.hull no -> mart.hires.hull
    - mart.hires.hull -> mart.quoted.label
  absent: [hunter2-Kayak-91, Zk29-lagoon-77]

- id: sqlmesh-statements-before-and-after
  why: They run in the model's job, and only the query fills the model. A branch for tests alone does not count.
  files:
    config.yaml: |
      model_defaults:
        dialect: postgres
        post_statements: ["INSERT INTO ops.loads (size) SELECT max(paddle) FROM @this_model"]
      before_all:
        - CREATE TABLE raw.fresh AS SELECT paddle FROM raw.inbox
    models/paddles.sql: |
      MODEL (name mart.paddles, kind FULL);
      CREATE TEMP TABLE picked AS SELECT paddle FROM raw.fresh;
      WITH old AS (SELECT paddle FROM raw.lost) INSERT INTO ops.lost (item) SELECT paddle FROM old;
      SELECT paddle FROM picked;
      @IF(@runtime_stage = 'creating', INSERT INTO ops.made (item) SELECT paddle FROM @this_model);
      @IF(@runtime_stage = 'testing', INSERT INTO ops.never (item) SELECT paddle FROM @this_model);
      ON_VIRTUAL_UPDATE_BEGIN;
      JINJA_STATEMENT_BEGIN;
      CREATE VIEW shown.paddles AS SELECT paddle FROM {{ this_model }};
      JINJA_END;
      ON_VIRTUAL_UPDATE_END;
  reads: [raw.inbox, raw.lost]
  writes: [raw.fresh, mart.paddles, ops.lost, ops.made, ops.loads, shown.paddles]
  columns:
    - raw.inbox.paddle -> raw.fresh.paddle
    - raw.fresh.paddle -> mart.paddles.paddle
    - raw.lost.paddle -> ops.lost.item
    - mart.paddles.paddle -> ops.made.item
    - mart.paddles.paddle -> ops.loads.size
    - mart.paddles.paddle -> shown.paddles.paddle

- id: sqlmesh-kinds-that-add-or-merge-columns
  dialect: snowflake
  files:
    models/history.sql: |
      MODEL (name mart.history, kind SCD_TYPE_2 (unique_key hull, updated_at_name seen, valid_from_name since));
      SELECT hull, checked_at AS seen FROM raw.checks
    models/best.sql: |
      MODEL (
        name mart.best,
        kind INCREMENTAL_BY_UNIQUE_KEY (
          unique_key hull,
          when_matched (WHEN MATCHED THEN UPDATE SET target.top = GREATEST(source.speed, target.top))
        )
      );
      SELECT hull, speed, 0 AS top FROM raw.checks
    models/managed.sql: |
      MODEL (name mart.live, kind MANAGED, physical_properties (target_lag = '2 minutes'));
      SELECT hull FROM raw.checks
    models/custom.sql: |
      MODEL (name mart.own, kind CUSTOM (materialization 'ours'));
      SELECT hull FROM raw.checks
  reads: [raw.checks]
  writes: [mart.history, mart.best, mart.live, mart.own]
  columns:
    - raw.checks.hull -> mart.history.hull
    - raw.checks.checked_at -> mart.history.seen
    - raw.checks.checked_at -> mart.history.since
    - raw.checks.checked_at -> mart.history.valid_to
    - raw.checks.hull -> mart.best.hull
    - raw.checks.speed -> mart.best.speed
    - raw.checks.speed -> mart.best.top
    - mart.best.top -> mart.best.top
    - raw.checks.hull -> mart.live.hull
    - raw.checks.hull -> mart.own.hull
  gaps: ["operation_unsupported models/custom.sql:1"]

- id: sqlmesh-listed-columns
  dialect: duckdb
  why: A table takes them from its query by name, which also settles a star. A view's list goes by position.
  files:
    models/table.sql: |
      MODEL (name mart.kept, kind FULL, columns (size STRUCT<wide INT, long INT>, hull TEXT));
      SELECT * FROM raw.boats
    models/view.sql: |
      MODEL (name mart.shown, columns (boat TEXT));
      SELECT hull FROM raw.boats
    models/reordered.sql: |
      MODEL (name mart.turned, kind FULL, columns (boat TEXT, size INT));
      SELECT size, spare,
        hull AS boat FROM raw.boats
  reads: [raw.boats]
  writes: [mart.kept, mart.shown, mart.turned]
  lines:
    raw.boats.size -> mart.turned.size: "models/reordered.sql:2"
    raw.boats.hull -> mart.turned.boat: "models/reordered.sql:3"
  columns:
    - raw.boats.size -> mart.turned.size
    - raw.boats.hull -> mart.turned.boat
    - raw.boats.size -> mart.kept.size
    - raw.boats.hull -> mart.kept.hull
    - raw.boats.hull -> mart.shown.boat
  schemas: {mart.kept: [size, hull], mart.shown: [boat], mart.turned: [boat, size]}

- id: sqlmesh-seeds-and-external-models
  files:
    shop/config.yaml: |
      gateways: {local: {connection: {type: duckdb}}}
      model_defaults: {dialect: duckdb}
    shop/seeds/lakes.csv: |
      Lake,depth
      Wastwater,79
    shop/models/lakes.sql: |
      MODEL (name ref.lakes, kind SEED (path '../seeds/lakes.csv'));
    shop/models/lost.sql: |
      MODEL (name ref.lost, kind SEED (path '$root/seeds/lost.csv'), columns (river TEXT));
    shop/external_models.yaml: |
      - name: '"raw"."trips"'
        columns: {trip: int, lake: text}
      - name: raw.guides
        gateway: other
        columns: {wrong: int}
      - name: raw.guides
        gateway: local
        columns: {guide: text}
    shop/models/trips.sql: |
      MODEL (name mart.trips);
      SELECT * FROM raw.trips CROSS JOIN raw.guides
  reads: [shop/seeds/lakes.csv, shop/seeds/lost.csv, raw.trips, raw.guides]
  writes: [ref.lakes, ref.lost, mart.trips]
  columns:
    - shop/seeds/lakes.csv.Lake -> ref.lakes.lake
    - shop/seeds/lakes.csv.depth -> ref.lakes.depth
    - shop/seeds/lost.csv.river -> ref.lost.river
    - raw.trips.trip -> mart.trips.trip
    - raw.trips.lake -> mart.trips.lake
    - raw.guides.guide -> mart.trips.guide
  gaps: ["include_not_found shop/models/lost.sql:1"]
  absent: [Wastwater]

- id: sqlmesh-audits-and-metrics-are-references
  dialect: duckdb
  files:
    models/fees.sql: |
      MODEL (name mart.fees, audits (not_null(columns := (fee)), below(column := fee), named, own));
      SELECT price AS fee FROM raw.prices;
      AUDIT (name own);
      SELECT * FROM @this_model WHERE fee = 13;
    audits/checks.sql: |
      AUDIT (name below, defaults (most = 100));
      SELECT * FROM @this_model WHERE @column > @most;
      AUDIT (name named);
      SELECT * FROM @this_model WHERE fee < 0;
      AUDIT (name alone, standalone true);
      SELECT fee FROM mart.fees;
    metrics/fees.sql: |
      METRIC (name all_fees, expression SUM(mart.fees.fee));
  reads: [raw.prices]
  writes: [mart.fees]
  columns: [raw.prices.price -> mart.fees.fee]
  indirect: []
  jobs: [models/fees.sql reads raw.prices, models/fees.sql writes mart.fees]
  editable:
    mart.fees.fee: >-
      audits/checks.sql:4:33, audits/checks.sql:6:8, metrics/fees.sql:1:49, models/fees.sql:1:53, models/fees.sql:1:76,
      models/fees.sql:2:17, models/fees.sql:4:33

- id: sqlmesh-blueprints-from-a-variable
  why: Each blueprint is a job, and may choose a gateway with variables of its own.
  files:
    config.py: |
      from sqlmesh.core.config import Config, GatewayConfig, ModelDefaultsConfig

      config = Config(
          gateways={"east": GatewayConfig(variables={"feed": "e_raw"}), "west": GatewayConfig(variables={"feed": "w_raw"})},
          model_defaults=ModelDefaultsConfig(dialect="duckdb"),
          variables={"coasts": ["east", "west"]},
      )
    models/tides.sql: |
      MODEL (name @{coast}.tides, gateway @coast, blueprints @EACH(@coasts, c -> (coast := @c)));
      SELECT height AS @{coast}_height FROM @{feed}.tides
  reads: [e_raw.tides, w_raw.tides]
  writes: [east.tides, west.tides]
  columns:
    - e_raw.tides.height -> east.tides.east_height
    - w_raw.tides.height -> west.tides.west_height
  jobs:
    - models/tides.sql#east.tides reads e_raw.tides
    - models/tides.sql#east.tides writes east.tides
    - models/tides.sql#west.tides reads w_raw.tides
    - models/tides.sql#west.tides writes west.tides

- id: sqlmesh-what-is-not-known
  why: Both sides of an unknown condition count. An unknown macro is a gap that costs only its own column.
  files:
    config.yaml: |
      model_defaults: {dialect: duckdb}
      variables:
        mode: {{ env_var('MODE') }}
    models/either.sql: |
      MODEL (name mart.either);
      SELECT @IF(@mode = 'full', gross, net) AS amount, @IF(@start_ds > '2020', tax, 0) AS tax FROM raw.bills
    models/foreign.sql: |
      MODEL (name mart.foreign_macro);
      SELECT net, @from_a_package(gross) AS other FROM raw.bills
    models/whole.sql: |
      MODEL (name mart.whole);
      @from_a_package(raw.bills)
    models/broken.sql: |
      MODEL (name mart.broken);
      JINJA_QUERY_BEGIN;
      SELECT {% if %} FROM raw.bills
      JINJA_END;
    models/nameless.sql: |
      MODEL (kind FULL);
      SELECT net FROM raw.bills
    models/empty.sql: |
      MODEL (name mart.empty
  reads: [raw.bills]
  writes: [mart.either, mart.foreign_macro, mart.whole, mart.broken, mart.empty]
  columns:
    - raw.bills.gross -> mart.either.amount
    - raw.bills.net -> mart.either.amount
    - raw.bills.tax -> mart.either.tax
    - raw.bills.net -> mart.foreign_macro.net
  results: [raw.bills.net -> result.net]
  gaps:
    - template_hole models/foreign.sql:2
    - template_hole models/whole.sql:2
    - template_unreadable models/broken.sql:3
    - name_unknown models/nameless.sql:1
    - syntax_error models/empty.sql:1

- id: sqlmesh-macros-that-never-end
  dialect: duckdb
  files:
    models/loop.sql: |
      MODEL (name mart.looping);
      @DEF(again, x -> @again(x) + @again(x));
      SELECT @again(a) AS b FROM raw.t
  reads: []
  writes: []
  gaps: ["evaluation_limit models/loop.sql:0"]

- id: sqlmesh-python-macros
  why: They are followed through helpers, and never run. Each result that a branch may give counts.
  files:
    config.yaml: |
      model_defaults: {dialect: duckdb}
      variables: {units: metric}
    macros/helpers.py: |
      from sqlglot import exp


      def or_zero(value):
          return exp.Coalesce(this=value, expressions=[exp.Literal.number(0)])
    macros/sizes.py: |
      import os

      from macros.helpers import or_zero
      from sqlglot import exp
      from sqlmesh import macro


      @macro()
      def length(evaluator, metres, feet):
          return or_zero(metres if evaluator.var("units") == "metric" else feet)


      @macro()
      def graded(evaluator, column, when):
          return exp.case().when(when.eq("yes"), column).else_(exp.null())


      @macro()
      def source(evaluator):
          if os.path.exists("/mnt/archive"):
              return "raw.old_boats"
          return exp.table_("boats", db="raw")


      @macro()
      def next_number(evaluator, number: int):
          return number + 1
    models/boats.sql: |
      MODEL (name mart.boats);
      SELECT @length(m, ft) AS length, @graded(score, when := checked) AS grade, @next_number(1) AS two FROM @source()
  reads: [raw.boats, raw.old_boats]
  writes: [mart.boats]
  columns:
    - raw.boats.m -> mart.boats.length
    - raw.boats.score -> mart.boats.grade
    - raw.old_boats.m -> mart.boats.length
    - raw.old_boats.score -> mart.boats.grade
  indirect:
    - raw.boats.checked -> mart.boats.grade CONDITIONAL
    - raw.old_boats.checked -> mart.boats.grade CONDITIONAL
  lines: {raw.boats.m -> mart.boats.length: "models/boats.sql:2"}
  editable: {raw.boats.m: "models/boats.sql:2:16"}

- id: sqlmesh-a-python-macro-that-lists-columns
  why: The columns are not known while the macro is followed, which is a gap that keeps the tables linked.
  dialect: duckdb
  files:
    macros/every.py: |
      from sqlglot import exp
      from sqlmesh import macro


      @macro()
      def every(evaluator, table):
          return [exp.column(name) for name in evaluator.columns_to_types(table) if name != "secret"]
    models/boats.sql: |
      MODEL (name mart.boats);
      SELECT hull, @every(raw.boats) FROM raw.boats
  reads: [raw.boats]
  writes: [mart.boats]
  columns: [raw.boats.hull -> mart.boats.hull]
  gaps: ["template_hole models/boats.sql:2"]

- id: sqlmesh-python-models
  files:
    config.py: |
      from sqlmesh.core.config import Config, ModelDefaultsConfig, NameInferenceConfig

      config = Config(
          model_defaults=ModelDefaultsConfig(dialect="databricks"),
          model_naming=NameInferenceConfig(infer_names=True),
          variables={"feed": "raw"},
      )
    models/mart/chunks.py: |
      from sqlmesh import model


      @model(columns={"hull": "text", "cost": "int"}, post_statements=["INSERT INTO ops.seen (hull) SELECT hull FROM @this_model"])
      def execute(context, start, feed, **kwargs):
          frame = context.fetchdf(f"SELECT hull, price, spare FROM {feed}.repairs WHERE day > '{start}'")
          if frame.empty:
              yield from ()
          else:
              yield frame.rename(columns={"price": "cost"})
    models/mart/spark.py: |
      from pyspark.sql import functions as F
      from sqlmesh import model
      from sqlmesh.core.model.kind import ModelKindName


      @model("mart.doubled", kind=dict(name=ModelKindName.FULL), columns={"twice": "int"})
      def execute(context, **kwargs):
          return context.spark.table(context.resolve_table("mart.chunks")).select((F.col("cost") * 2).alias("twice"))
    models/mart/copies.py: |
      from sqlmesh import model

      for name in ("oars", "sails"):

          @model(f"mart.{name}", is_sql=True, blueprints=[{"part": name}])
          def entrypoint(evaluator):
              return f"SELECT @EACH([id], x -> x AS part_@x) FROM raw.{evaluator.blueprint_var('part')}"
    models/mart/off.py: |
      from sqlmesh import model


      @model("mart.off", enabled=False, columns={"hull": "text"})
      def execute(context, **kwargs):
          return context.fetchdf("SELECT hull FROM raw.off")
    models/mart/opaque.py: |
      from forecasting import predict
      from sqlmesh import model


      @model("mart.forecast", depends_on=["mart.doubled"], columns={"cost": "int"})
      def execute(context, **kwargs):
          return predict(context.resolve_table("mart.chunks"))
  reads: [raw.repairs, raw.oars, raw.sails]
  writes: [mart.chunks, ops.seen, mart.doubled, mart.oars, mart.sails, mart.forecast]
  columns:
    - raw.repairs.hull -> mart.chunks.hull
    - raw.repairs.price -> mart.chunks.cost
    - mart.chunks.hull -> ops.seen.hull
    - mart.chunks.cost -> mart.doubled.twice
    - raw.oars.id -> mart.oars.part_id
    - raw.sails.id -> mart.sails.part_id
  jobs:
    - models/mart/chunks.py reads raw.repairs
    - models/mart/chunks.py writes mart.chunks
    - models/mart/chunks.py reads mart.chunks
    - models/mart/chunks.py writes ops.seen
    - models/mart/spark.py reads mart.chunks
    - models/mart/spark.py writes mart.doubled
    - models/mart/copies.py#mart.oars reads raw.oars
    - models/mart/copies.py#mart.oars writes mart.oars
    - models/mart/copies.py#mart.sails reads raw.sails
    - models/mart/copies.py#mart.sails writes mart.sails
    - models/mart/opaque.py reads mart.chunks
    - models/mart/opaque.py writes mart.forecast
  gaps: ["operation_unsupported models/mart/opaque.py:6"]

- id: sqlmesh-a-config-built-from-an-object
  why: Its dialect and variables count. Models that SQLMesh does not load give nothing, and a macro may list statements.
  files:
    config.py: |
      import os

      from pydantic import BaseModel
      from sqlmesh.core.config import Config, ModelDefaultsConfig


      class Settings(BaseModel):
          model_defaults: ModelDefaultsConfig = ModelDefaultsConfig(dialect="tsql")
          variables: dict


      settings = Settings(variables={"lake": "landing", "feed": os.getenv("FEED", "raw")})
      config = Config(**dict(settings), after_all=["@tidy()"], ignore_patterns=["models/**/draft_*.sql"])
    macros/tidy.py: |
      from sqlmesh import macro


      @macro()
      def tidy(evaluator):
          schema = "ops" if evaluator.this_env == "prod" else "sandbox"
          return [f"INSERT INTO {schema}.{name} (oar, blade) SELECT oar, oar FROM mart.oars" for name in ("a", "b")]
    models/oars.sql: |
      MODEL (name mart.oars);
      SELECT [oar] FROM @lake.@feed.oars
    models/draft_oars.sql: |
      MODEL (name mart.draft);
      SELECT oar FROM raw.drafts
    attic/oars.sql: |
      MODEL (name mart.oars);
      SELECT oar FROM raw.old_oars
  reads: [landing.raw.oars]
  writes: [mart.oars, ops.a, ops.b]
  columns:
    - landing.raw.oars.oar -> mart.oars.oar
    - mart.oars.oar -> ops.a.oar
    - mart.oars.oar -> ops.a.blade
    - mart.oars.oar -> ops.b.oar
    - mart.oars.oar -> ops.b.blade

- id: sqlmesh-what-a-config-leaves-unread
  dialect: duckdb
  files:
    one/config.py: |
      from company import shared_settings
      from sqlmesh.core.config import Config

      config = Config(**shared_settings())
    two/config.yaml: |
      model_defaults: {dialect: duckdb}
      model_naming: {infer_names: true}
    two/models/mart/bare.sql: |
      SELECT oar FROM raw.oars
  reads: [raw.oars]
  writes: []
  gaps: ["operation_unsupported one/config.py:1", "name_unknown two/config.yaml:1"]

- id: sqlmesh-leaves-other-files-alone
  dialect: bigquery
  files:
    train.sql: |
      CREATE TABLE ml.input AS SELECT model FROM raw.cars
    tool.py: |
      import sqlite3

      from sqlmesh import Context


      def model(name):
          sqlite3.connect("a.db").execute("INSERT INTO runs (name) SELECT name FROM plans")
    schema.yaml: |
      - name: not_a_table
        columns:
          a: int
  reads: [raw.cars, plans]
  writes: [ml.input, runs]
  formats: {train.sql: sql, tool.py: python}

- id: sqlmesh-made-by-a-factory
  files:
    config.yaml: |
      model_defaults: {dialect: duckdb}
    shared/factory.py: |
      from sqlmesh import model


      def copy_of(table):
          @model(f"mart.{table}", is_sql=True)
          def query(evaluator):
              return f"SELECT id FROM raw.{table}"
    models/oars.py: |
      from shared.factory import copy_of

      for table in ["oars", "sails"]:
          copy_of(table)
    models/after.py: |
      from models import oars
      from shared.frames import sums_of

      sums_of("mart.oar_sums", "mart.oars")
      sums_of("mart.off", "mart.oars", enabled=False)
    models/unknown.py: |
      import sys
      from shared.frames import sums_of

      sums_of(sys.stdin.read(), "mart.sails")
    shared/frames.py: |
      from sqlmesh import model


      def sums_of(name, source, enabled=True):
          def execute(context, **kwargs):
              return context.fetchdf(f"SELECT sum(id) AS total FROM {context.resolve_table(source)}")

          return model(name, columns={"total": "int"}, enabled=enabled)(execute)
  reads: [raw.oars, raw.sails, mart.oars, mart.sails]
  writes: [mart.oars, mart.sails, mart.oar_sums]
  columns: [raw.oars.id -> mart.oars.id, raw.sails.id -> mart.sails.id, mart.oars.id -> mart.oar_sums.total]
  lines: {raw.oars.id -> mart.oars.id: "models/oars.py:3"}
  formats: {models/oars.py: sqlmesh, models/after.py: sqlmesh}
  gaps: ["name_unknown models/unknown.py:1"]

- id: sqlmesh-helper-among-models
  files:
    config.yaml: |
      model_defaults: {dialect: duckdb}
    shared/factory.py: |
      from sqlmesh import model


      def copy_of(table):
          @model(f"mart.{table}", is_sql=True)
          def query(evaluator):
              return f"SELECT id FROM raw.{table}"
    models/oars.py: |
      from shared.factory import copy_of

      KINDS = ["oars"]
  reads: []
  writes: []
  gaps: []

- id: sqlmesh-damaged-config
  why: A config that is cut off before the words that mark it is a gap all the same.
  files:
    config.yaml: "gateways: {prod: {connection: {type: postg"
    models/oars.sql: |
      MODEL (name mart.oars);
      SELECT id FROM raw.oars
  reads: [raw.oars]
  writes: [mart.oars]
  gaps: [syntax_error config.yaml:2]
