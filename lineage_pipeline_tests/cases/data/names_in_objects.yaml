# Names that classes, asset keys and a framework's settings hold. The expected values are model-labelled.

- id: enums-records-and-special-methods
  why: Each name is spelled in the tree, behind an enum, a record or a class's own methods.
  dialect: postgres
  files:
    names.py: |
      from collections import namedtuple
      from dataclasses import dataclass, field, replace
      from enum import Enum

      class Tier(str, Enum):
          GOLD = "au"

          def table(self, name):
              return f"{self.value}.{name}"

      class Constants(Enum):
          FEED = {"schema": "mart", "tables": ["b"]}

      Pair = namedtuple("Pair", "schema name")

      @dataclass
      class Table:
          name: str
          schema: str = field(default="mart")

          def __str__(self):
              return f"{self.schema}.{self.name}"

      class Base:
          @classmethod
          def table(cls):
              return "mart." + cls.__name__.lower()

      class Ferries(Base):
          pass
    load.py: |
      import psycopg2
      from dataclasses import replace
      from names import Constants, Ferries, Pair, Table, Tier

      def fill(target):
          psycopg2.connect("").cursor().execute("INSERT INTO {target} (c) SELECT c FROM raw.t".format(**locals()))

      fill(f"{Tier.GOLD.name.lower()}.a")
      fill(Tier("au").table("a"))
      for name in Constants.FEED.value["tables"]:
          fill(Constants["FEED"].value["schema"] + "." + name)
      schema, name = Pair("mart", name="c")
      fill(f"{schema}.{name}")
      fill(Table("d"))
      fill(str(replace(Table("e"), schema="old")))
      fill(Ferries.table())
  reads: [raw.t]
  writes: [gold.a, au.a, mart.b, mart.c, mart.d, old.e, mart.ferries]

- id: parameter-of-a-class-of-the-tree
  why: The annotation says whose method is called. A switch of the unknown object decides nothing.
  dialect: postgres
  files:
    db.py: |
      from dataclasses import dataclass
      import psycopg2

      @dataclass
      class Warehouse:
          schema: str = "mart"
          archives: bool = False

          def fill(self, table):
              psycopg2.connect("").cursor().execute(f"INSERT INTO {self.schema}.{table} (c) SELECT c FROM raw.t")
    steps.py: |
      from db import Warehouse

      def nightly(warehouse: Warehouse):
          warehouse.fill("a")
          if warehouse.archives:
              warehouse.fill("a_old")
  reads: [raw.t]
  writes: [mart.a, mart.a_old]

- id: root-of-the-source-is-the-package
  why: The repository is cloned under its own name, which its imports start with. Another package's `config` is not ours.
  dialect: postgres
  files:
    config.py: 'TABLE = "mart.a"'
    jobs/load.py: |
      import psycopg2
      from project.config import TABLE
      from vendor.config import TABLE as OTHER
      cursor = psycopg2.connect("").cursor()
      cursor.execute(f"INSERT INTO {TABLE} (c) SELECT c FROM raw.t")
      cursor.execute(f"INSERT INTO mart.b_{OTHER} (c) SELECT c FROM raw.t")
  reads: [raw.t]
  writes: [mart.a, "mart.b_{other}"]
  gaps: [template_hole jobs/load.py:6]

- id: holes-are-never-cut
  why: No edit of a text reaches into the part that is unknown.
  dialect: postgres
  files:
    edit.py: |
      import os, psycopg2
      cursor = psycopg2.connect("").cursor()
      name = f"a_{os.environ['ZONE']}"
      cursor.execute(f"INSERT INTO mart.{name.replace('o', '0').upper()} (c) SELECT c FROM raw.t")
      cursor.execute(f"INSERT INTO mart.b{name.strip('ax')} (c) SELECT c FROM raw.t")
      cursor.execute(f"INSERT INTO mart.c_{name.upper()[:6]} (c) SELECT c FROM raw.t")
    edit.sh: |
      NAME="d_$ZONE"
      psql -c "INSERT INTO mart.${NAME//o/0} (c) SELECT c FROM raw.t"
      psql -c "INSERT INTO mart.e${NAME%x} (c) SELECT c FROM raw.t"
    edit.sql: |
      INSERT INTO mart.{{ ('f_' ~ zone) | replace('o', '0') }} (c) SELECT c FROM raw.t;
      INSERT INTO mart.g_{{ ('g' ~ zone)[:5] }} (c) SELECT c FROM raw.t;
    dag.py: |
      from airflow import DAG
      from airflow.operators.empty import EmptyOperator
      with DAG(__file__.replace("/", "_"), description=__file__):
          EmptyOperator(task_id=__file__)
  reads: [raw.t]
  writes: ["mart.a_{zone}", "mart.b_{zone}", "mart.c_{part}", "mart.d_{zone}", "mart.ed_{zone}", "mart.f_{zone}", "mart.g_{part of gzone}"]
  gaps:
  - template_hole edit.py:4
  - template_hole edit.py:5
  - template_hole edit.py:6
  - template_hole edit.sh:2
  - template_hole edit.sh:3
  - template_hole edit.sql:1
  - template_hole edit.sql:2

- id: dagster-factory-and-keys
  why: Assets that share the last part of their keys stay apart, and the factory itself yields nothing.
  dialect: snowflake
  files:
    factory.py: |
      import dagster as dg
      from dagster_snowflake import SnowflakeResource

      def copy_of(region, table):
          @dg.asset(name=table, key_prefix=["club", region])
          def _copy(context, snowflake: SnowflakeResource):
              target = context.asset_key.to_user_string().replace("/", ".")
              with snowflake.get_connection() as conn:
                  conn.cursor().execute(f"INSERT INTO {target} (c) SELECT c FROM club.raw.{context.asset_key.path[-1]}")
          return _copy
    assets.py: |
      import dagster as dg
      from factory import copy_of

      copies = [copy_of(region, "members") for region in ("north", "south")]

      @dg.multi_asset(outs={"a": dg.AssetOut(key_prefix="mart"), "b": dg.AssetOut(key=["mart", "bees"])}, deps=[dg.AssetKey(["club", "north", "members"])])
      def totals(context, snowflake):
          for name in ("a", "b"):
              target = ".".join(context.asset_key_for_output(name).path)
              snowflake.get_connection().cursor().execute(f"INSERT INTO club.{target} (c) SELECT c FROM club.north.members")
  reads: [club.raw.members, club.north.members]
  writes: [club.north.members, club.south.members, club.mart.a, club.mart.bees]
  relations: [assets.py#totals depends_on assets.py#club/north/members]

- id: dagster-io-managers
  why: A library's manager makes a table of the key, the project's own a path, and with none the value is handed on.
  files:
    shop/definitions.py: |
      from dagster import Definitions
      from dagster_snowflake_pandas import SnowflakePandasIOManager
      from shop.storage import Lake

      warehouse = SnowflakePandasIOManager(database="shop")
      defs = Definitions(resources={"warehouse": warehouse, "lake": Lake(bucket="s3://shop-lake")})
    shop/storage.py: |
      import pandas as pd
      from dagster import ConfigurableIOManager

      class Lake(ConfigurableIOManager):
          bucket: str

          def handle_output(self, context, obj):
              obj.to_parquet(f"{self.bucket}/{'/'.join(context.asset_key.path)}.parquet")
    shop/assets.py: |
      import pandas as pd
      from dagster import Output, asset

      @asset
      def tills():
          return pd.read_csv("s3://inbox/tills.csv")[["paid"]]

      @asset(key_prefix="core", io_manager_key="warehouse")
      def sales(tills):
          return tills

      @asset(key_prefix="export", io_manager_key="lake")
      def takings(sales):
          return Output(sales[["paid"]])
  reads: [inbox/tills.csv, shop.core.sales]
  writes: [shop.core.sales, shop-lake/export/takings.parquet]
  columns:
  - inbox/tills.csv.paid -> shop.core.sales.paid
  - shop.core.sales.paid -> shop-lake/export/takings.parquet.paid

- id: spring-settings-in-every-place
  why: The live profile overrides the base, and another module's settings do not count.
  files:
    other/src/main/resources/application.properties: "app.out=wrong"
    app/src/main/resources/application.yml: |
      app:
        in: scans
        out: base_out
        topics:
          late-parcels: ${app.in}_late
      ---
      spring.config.activate.on-profile: prod
      app.out: live_out
    app/src/main/resources/application-test.properties: "app.out=test_out"
    app/src/main/java/app/AppProperties.java: |
      @Data
      @ConfigurationProperties(prefix = "app")
      public class AppProperties {
        private Topics topics = new Topics();
        private String spare = "spare_out";
      }
    app/src/main/java/app/Scans.java: |
      public class Scans {
        private final String out;
        private String lost;
        private AppProperties properties;
        private Environment env;
        private KafkaTemplate<String, String> kafka;

        public Scans(@Value("${app.out}") String out) { this.out = out; }

        @Value("${app.lost:lost_parcels}")
        public void setLost(String lost) { this.lost = lost; }

        @KafkaListener(topics = {"${app.in}", "returns"})
        public void receive(String body) {
          kafka.send(out, "x");
          kafka.send(lost, "x");
          kafka.send(properties.getTopics().getLateParcels(), "x");
          kafka.send(properties.getSpare(), "x");
          kafka.send(env.getProperty("app.in") + "_copy", "x");
        }
      }
  reads: [scans, returns]
  writes: [live_out, lost_parcels, scans_late, spare_out, scans_copy]

- id: typesafe-config-and-properties
  why: Both kinds of file are on the class path. A secret among them is not shown.
  files:
    src/main/resources/application.conf: |
      area = "mart"
      job {
        input = "raw.trips"  # all of them
        input = ${?INPUT}
        output { table = ${area}".trips" }
        password = "Xk29fjq81LmzP0"
      }
    src/main/resources/db.properties: "target.table = mart.stops"
    src/main/scala/Trips.scala: |
      import com.typesafe.config.ConfigFactory
      object Trips {
        def main(args: Array[String]): Unit = {
          val job = ConfigFactory.load().getConfig("job")
          spark.table(job.getString("input")).select("fare").write.saveAsTable(job.getString("output.table"))
        }
      }
    src/main/java/Stops.java: |
      public class Stops {
        void run(java.sql.Statement statement) throws Exception {
          Properties settings = new Properties();
          settings.load(Stops.class.getResourceAsStream("/db.properties"));
          statement.executeUpdate("INSERT INTO " + settings.getProperty("target.table") + " (c) SELECT c FROM raw.stops");
        }
      }
  reads: [raw.trips, raw.stops]
  writes: [mart.trips, mart.stops]
  absent: [Xk29fjq81LmzP0]
