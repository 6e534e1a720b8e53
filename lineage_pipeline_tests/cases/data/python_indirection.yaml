# Names that reach a read or a write by a longer way. The expected values are model-labelled.

- id: a-walk-over-nested-values
  why: A function may call itself with a part of what it was given, and any other recursion ends.
  dialect: postgres
  files:
    clear.py: |
      class Table:
          def __init__(self, name):
              self.name = name

          def clear(self):
              cursor.execute(f"DELETE FROM {self.name}")

      class Group:
          def __init__(self, members):
              self.members = members

          def clear(self):
              for member in self.members:
                  member.clear()

      def filled(value):
          if isinstance(value, dict):
              return {key: filled(member) for key, member in value.items()}
          return value.replace("ENV", "live")

      def forever(names):
          forever([*names, "more"])

      Group([Table("owls"), Group([Table("bats"), Group([Table("moths")])])]).clear()
      Table(filled({"target": {"table": "ENV_newts"}})["target"]["table"]).clear()
      forever([])
  reads: []
  writes: [owls, bats, moths, live_newts]

- id: a-dataclass-as-a-base
  why: Its generated constructor takes arguments by position and calls __post_init__.
  dialect: postgres
  files:
    clear.py: |
      from dataclasses import dataclass

      @dataclass
      class Base:
          kind: str

          def __post_init__(self):
              self.table = f"raw.{self.kind}"

      class Owls(Base):
          def __init__(self):
              super().__init__("owls")

      cursor.execute(f"DELETE FROM {Owls().table}")
  reads: []
  writes: [raw.owls]

- id: entries-of-folders-of-data
  why: Each lies in the folder that was listed, and a test on a pattern may hold.
  files:
    load.py: |
      import glob, os
      from pathlib import Path
      from upath import UPath

      for path in Path("owls").iterdir():
          open(path)
      for folder, _, names in os.walk("bats"):
          for name in names:
              open(os.path.join(folder, name))
      for path in glob.glob("moths/*"):
          if path.endswith(".bin") and "2020" in path:
              open(path)
      open(max(glob.glob("newts/*.bin")))
      open(UPath("gs://pond/frogs") / "all.bin")
      open("Dockerfile")
      open("shapes/owl.avsc")
  reads: ["owls/{file}", "bats/{file}", "moths/*", "newts/*.bin", gs://pond/frogs/all.bin]
  writes: []
  gaps: ["template_hole load.py:6", "template_hole load.py:9"]

- id: names-that-are-bound-as-parameters
  why: Only a parameter in the place of a table is a name.
  dialect: postgres
  files:
    clear.py: |
      from psycopg2.extensions import AsIs

      cursor.execute("DELETE FROM %s WHERE kind = %s", (AsIs("owls"), "barn"))
      cursor.execute("DELETE FROM %(area)s.bats", {"area": AsIs("cave")})
      cursor.execute(cursor.mogrify("DELETE FROM moths WHERE id = %s", (1,)))
      for name in {"newts", "toads"} - {"toads"}:
          cursor.execute(f"DELETE FROM {name}")
  reads: []
  writes: [owls, cave.bats, moths, newts]
  absent: [barn]

- id: one-of-a-tasks-results
  why: The second task gets the path under that key, and depends on the first. dbt Cloud is started by a request.
  files:
    dag.py: |
      import requests
      from airflow.decorators import dag, task

      @dag
      def night():
          @task
          def plan():
              return {"path": "/in/owls.bin", "other": "/in/bats.bin"}

          @task
          def load(path):
              open(path)
              requests.post("https://cloud.getdbt.com/api/v2/accounts/1/jobs/77/run/")

          load(plan()["path"])

      night()
  reads: [/in/owls.bin]
  writes: []
  relations:
    - dag.py#night schedules dag.py#night.plan
    - dag.py#night schedules dag.py#night.load
    - dag.py#night.load depends_on dag.py#night.plan
  gaps: ["link_not_stated dag.py:13"]

- id: dagster-resources-of-the-project
  why: A factory makes the manager from its settings, and a package beside the assets binds it and the database.
  dialect: postgres
  files:
    zoo/stores.py: |
      from dagster import Field, IOManager, io_manager

      class Files(IOManager):
          def __init__(self, bucket, folder):
              self.base = f"gs://{bucket}/{folder}"

          def handle_output(self, context, value):
              open(f"{self.base}/{context.asset_key.path[-1]}.bin", "wb")

      @io_manager(config_schema={"bucket": Field(str, default_value="pond"), "folder": Field(str)})
      def files(context):
          return Files(context.resource_config["bucket"], context.resource_config["folder"])

      class Database:
          def clear(self, table):
              cursor.execute(f"DELETE FROM {table}")
    zoo/etl/__init__.py: |
      from zoo.stores import Database, files

      RESOURCES = {"io_manager": files.configured({"folder": "night"}), "database": Database()}
    zoo/core/assets.py: |
      from dagster import asset, op

      @asset
      def owls(database):
          database.clear("old_owls")
          return [1]

      @op
      def tidy(context):
          context.resources.database.clear("old_bats")
  reads: []
  writes: [gs://pond/night/owls.bin, old_owls, old_bats]

- id: more-clients-of-tables-and-queues
  why: Each call names its dataset, by itself or by the call that made its receiver.
  files:
    load.py: |
      import apache_beam as beam, boto3, dlt, petl
      from google.cloud import bigquery
      from pyiceberg.catalog import load_catalog

      petl.tocsv(petl.fromdb(connection, "SELECT id FROM raw.owls"), "out/owls.csv")
      dlt.pipeline(destination="bigquery", dataset_name="raw").run([], table_name="bats")
      load_catalog("lake").load_table("cave.moths").append([])
      boto3.resource("sqs").get_queue_by_name(QueueName="newts").send_message(MessageBody="")
      beam.io.WriteToAvro("gs://pond/frogs", file_name_suffix=".avro")

      def count(client, text):
          table = client.get_table("zoo.raw.toads")
          client.query(f"SELECT 1 FROM `{table.project}.{table.dataset_id}.{table.table_id}`")
          client.query(text)
  reads: [raw.owls, zoo.raw.toads]
  writes: [out/owls.csv, raw.bats, cave.moths, sqs://default/newts, "gs://pond/frogs*.avro"]
  gaps: ["operation_unsupported load.py:9", "dynamic_sql load.py:14"]

- id: defaults-of-an-event-and-sql-as-bytes
  why: A handler's default is a name, and psycopg takes a statement as bytes too.
  dialect: postgres
  files:
    handler.py: |
      def handle(event):
          cursor.execute(f"DELETE FROM {event.get('table', 'owls')}")
          cursor.execute(b"DELETE FROM bats")
  reads: []
  writes: [owls, bats]

- id: deployments-of-a-prefect-flow
  why: Each deployment and each schedule gives the flow its parameters, so the default is not used.
  dialect: postgres
  files:
    prefect.yaml: |
      deployments:
        - {entrypoint: "flows/clear.py:clear", parameters: {table: owls}}
        - entrypoint: flows/clear.py:clear
          schedules: [{cron: "0 1 * * *", parameters: {table: bats}}]
    flows/clear.py: |
      from prefect import flow

      @flow
      def clear(table="trial"):
          cursor.execute(f"DELETE FROM {table}")

      @flow
      def count(table):
          cursor.execute(f"SELECT 1 FROM {table}")

      count.serve(name="night", parameters={"table": "moths"})
  reads: [moths]
  writes: [owls, bats]

- id: objects-of-a-container
  why: A provider makes its object from other providers. A schema in a bucket is no dataset.
  files:
    store.py: |
      import boto3
      from dependency_injector import containers, providers

      class Store:
          def __init__(self, client, bucket):
              self.client, self.bucket = client, bucket

          def read(self, key):
              self.client.download_file(self.bucket, key, key)

      class Container(containers.DeclarativeContainer):
          client = providers.Singleton(boto3.client, "s3")
          store = providers.Factory(provides=Store, client=client, bucket="pond")

      Container().store().read("frogs.bin")
      Container().store().read("frogs.avsc")
  reads: [s3://pond/frogs.bin]
  writes: [frogs.bin]

- id: the-only-driver-gives-the-dialect
  why: No SQL file says otherwise, so both spellings mean one table of PostgreSQL.
  files:
    connect.py: import psycopg2
    clear.py: |
      def clear(cursor):
          cursor.execute("DELETE FROM owls")
          cursor.execute("DELETE FROM public.owls")
  reads: []
  writes: [owls]
  names: [postgres://default public.owls]

- id: results-of-a-mapped-task-and-a-tables-schema
  why: A mapped task gives a list with one result for each instance, and a table knows its schema.
  dialect: postgres
  files:
    dag.py: |
      from airflow.decorators import dag, task
      from sqlalchemy import MetaData, Table

      @task
      def plan(name):
          return {"name": f"old_{name}"}

      @task
      def clear(planned):
          table = Table(planned["name"], MetaData(schema="cave"))
          cursor.execute(f"DELETE FROM {table.schema}.{table.name}")

      @dag
      def night():
          clear.expand(planned=plan.expand(name=["owls", "bats"]))

      night()
  reads: []
  writes: [cave.old_owls, cave.old_bats]
