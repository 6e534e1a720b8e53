# Code that loops over the tree's definitions. The expected values are model-labelled.

- id: one-dag-for-each-folder
  why: The base folder is a path on the server, each folder is a DAG and a dataset, and a builder elsewhere makes the tasks.
  dialect: bigquery
  files:
    dags/resources/tables/birds/owls.json: |
      {
        "table": {"name": "owls"},
        "field": "hoots"
      }
    dags/resources/tables/birds/gulls.json: |
      {"table": {"name": "gulls"}, "field": "cries"}
    dags/resources/tables/bats/pipistrelles.json: |
      {"table": {"name": "pipistrelles"}, "field": "clicks"}
    dags/builder.py: |
      import json
      import os
      from glob import glob
      from airflow import DAG
      from airflow.operators.python import PythonOperator
      from google.cloud import bigquery

      def read_json(path):
          with open(path) as handle:
              return json.loads(handle.read())

      def build(dag_id, folder):
          dag = DAG(dag_id)
          dataset = "night_" + folder.split("/")[-1]

          def add(spec):
              def run():
                  bigquery.Client().query(
                      f"create or replace table {dataset}.{spec['table']['name']} as select {spec['field']} as n from raw.walks"
                  )
              PythonOperator(task_id=spec["table"]["name"], python_callable=run, dag=dag)

          for path in glob(os.path.join(folder, "*.json")):
              add(read_json(path))
          return dag
    dags/surveys.py: |
      import os
      from glob import glob
      from builder import build

      BASE = os.environ.get("DAGS_FOLDER", "/home/airflow/gcs/dags")
      for folder in glob(os.path.join(BASE, "resources/tables/*")):
          dag_id = f"count_{os.path.basename(folder)}"
          globals()[dag_id] = build(dag_id, folder)
  reads: [raw.walks]
  writes: [night_birds.owls, night_birds.gulls, night_bats.pipistrelles]
  columns:
  - raw.walks.hoots -> night_birds.owls.n
  - raw.walks.cries -> night_birds.gulls.n
  - raw.walks.clicks -> night_bats.pipistrelles.n
  jobs:
  - dags/surveys.py#count_birds.owls reads raw.walks
  - dags/surveys.py#count_birds.owls writes night_birds.owls
  - dags/surveys.py#count_birds.gulls reads raw.walks
  - dags/surveys.py#count_birds.gulls writes night_birds.gulls
  - dags/surveys.py#count_bats.pipistrelles reads raw.walks
  - dags/surveys.py#count_bats.pipistrelles writes night_bats.pipistrelles
  lines: {writes night_birds.owls: "dags/resources/tables/birds/owls.json:2"}
  editable: {night_birds.owls: "dags/resources/tables/birds/owls.json:2:22"}
  formats: {dags/resources/tables/birds/owls.json: settings}

- id: every-way-to-list-definitions
  why: Folders and files that a filter leaves out yield nothing, and neither does a folder with no file of its own.
  dialect: postgres
  files:
    specs/north/a.yaml: "source: raw.a"
    specs/north/_draft.yaml: "source: raw.draft"
    specs/south/b.yaml: "source: raw.b"
    specs/README.md: How to add one.
    load.py: |
      import os
      import re
      from pathlib import Path
      import psycopg2
      import yaml

      SPECS = Path(__file__).parent / "specs"

      def copy(path, target):
          source = yaml.safe_load(Path(path).read_text())["source"]
          psycopg2.connect("").cursor().execute(f"INSERT INTO {target} (c) SELECT c FROM {source}")

      for path in sorted(SPECS.rglob("*.yaml")):
          if not path.name.startswith("_"):
              copy(path, f"{path.parent.name}.{path.stem}_glob")
      for root, _, names in os.walk(SPECS):
          for name in [name for name in names if re.match(r"[a-z]+\.yaml", name)]:
              copy(os.path.join(root, name), f"{os.path.relpath(root, SPECS)}.{name[:-len('.yaml')]}_walk")
      for entry in os.scandir("specs"):
          if entry.is_dir():
              for name in os.listdir(entry.path):
                  if name.endswith((".yml", ".yaml")) and name[0] != "_":
                      copy(f"{entry.path}/{name}", f"{entry.name}.{name.split('.')[0]}_scan")
  reads: [raw.a, raw.b]
  writes: [north.a_glob, south.b_glob, north.a_walk, south.b_walk, north.a_scan, south.b_scan]

- id: definitions-in-models-toml-and-csv
  why: Nested models keep their defaults and properties, and a list that is empty or absent yields nothing.
  dialect: postgres
  files:
    conf/jobs.toml: |
      [[feeds]]
      area = "mart"
      tables = [{name = "tolls"}, {name = "fines", origin = "old"}]

      [[feeds]]
      area = "spare"
      tables = []
    conf/tables.csv: |
      source_table,target_table,enabled
      raw.buses,mart.buses,Y
      raw.trams,mart.trams,N
    load.py: |
      import csv
      import tomllib
      import pandas as pd
      import psycopg2
      from pydantic import BaseModel, Field

      class Table(BaseModel):
          name: str
          origin: str = Field(default="raw")

          @property
          def source(self):
              return f"{self.origin}.{self.name}"

      class Feed(BaseModel):
          area: str
          tables: list[Table]

      def copy(source, target):
          psycopg2.connect("").cursor().execute(f"INSERT INTO {target} (c) SELECT c FROM {source}")

      with open("conf/jobs.toml", "rb") as handle:
          for stated in tomllib.load(handle)["feeds"]:
              feed = Feed.model_validate(stated)
              for table in feed.tables:
                  copy(table.source, f"{feed.area}.{table.name}")
              for extra in stated.get("extras", []):
                  copy("raw.never", f"mart.extra_{extra}")
      with open("conf/tables.csv") as handle:
          for row in csv.DictReader(handle):
              if row["enabled"] == "Y":
                  copy(row["source_table"], row["target_table"])
      for _, row in pd.read_csv("conf/tables.csv").iterrows():
          copy(row["source_table"], row.target_table + "_all")
  reads: [raw.tolls, old.fines, raw.buses, raw.trams]
  writes: [mart.tolls, mart.fines, mart.buses, mart.buses_all, mart.trams_all]
  lines: {writes mart.buses: "conf/tables.csv:2"}

- id: json-data-is-no-definition
  why: These files are records, of which more may come. Their values name nothing, and the pattern is the dataset.
  files:
    inbox/one.json: '{"visitor": "quillon"}'
    inbox/two.json: '{"visitor": "marrowby"}'
    split.py: |
      import glob
      import shutil

      for path in glob.glob("inbox/*.json"):
          shutil.copy(path, "/archive/visits.json")
  reads: [inbox/*.json]
  writes: [archive/visits.json]
  absent: [quillon, marrowby]

- id: secret-in-a-definition
  why: A definition's password is not shown, although its line is cited.
  dialect: postgres
  files:
    jobs/a.json: '{"table": "tolls", "password": "Xk29fjq81LmzP0", "note": "marrowby"}'
    load.py: |
      import glob, json, psycopg2
      for path in glob.glob("jobs/*.json"):
          job = json.load(open(path))
          psycopg2.connect(password=job["password"]).cursor().execute(f"INSERT INTO mart.{job['table']} (c) SELECT c FROM raw.t")
  reads: [raw.t]
  writes: [mart.tolls]
  absent: [Xk29fjq81LmzP0, marrowby]

- id: gusty-folder-of-tasks
  why: The folder is the DAG, and each YAML or SQL file a task, also with an operator of the project's own.
  dialect: postgres
  files:
    dags/dags.py: |
      from pathlib import Path
      from gusty import create_dag

      for child in Path(__file__).parent.iterdir():
          if child.is_dir():
              globals()[child.name] = create_dag(str(child))
    dags/ferries/METADATA.yml: "schedule_interval: '0 2 * * *'"
    dags/ferries/stage.yml: |
      operator: operators.CopyOperator
      table: sailings
    dags/ferries/total.sql: |
      ---
      operator: airflow.providers.postgres.operators.postgres.PostgresOperator
      dependencies:
        - stage
      ---
      INSERT INTO mart.totals (n) SELECT n FROM stage.sailings
    plugins/operators/__init__.py: |
      from airflow.models import BaseOperator
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      class CopyOperator(BaseOperator):
          def __init__(self, table, **kwargs):
              super().__init__(**kwargs)
              self.table = table

          def execute(self, context):
              PostgresHook().run(f"INSERT INTO stage.{self.table} (n) SELECT n FROM raw.{self.table}")
  reads: [raw.sailings, stage.sailings]
  writes: [stage.sailings, mart.totals]
  relations:
  - dags/dags.py#ferries schedules dags/dags.py#ferries.stage
  - dags/dags.py#ferries schedules dags/dags.py#ferries.total
  - dags/dags.py#ferries.total depends_on dags/dags.py#ferries.stage

- id: dag-factory-yaml
  why: Each top-level key but `default` is a DAG, and its tasks are a mapping or a list.
  dialect: postgres
  files:
    dags/load.py: |
      from dagfactory import load_yaml_dags
      load_yaml_dags(globals_dict=globals())
    dags/steps.py: |
      import psycopg2
      def publish(table):
          psycopg2.connect("").cursor().execute(f"INSERT INTO pub.{table} (n) SELECT n FROM mart.{table}")
    dags/locks.yml: |
      default:
        default_args: {owner: canals}
      locks:
        tasks:
          - task_id: count
            operator: airflow.providers.postgres.operators.postgres.PostgresOperator
            sql: INSERT INTO mart.locks (n) SELECT n FROM raw.locks
          - task_id: publish
            operator: airflow.operators.python.PythonOperator
            python_callable_name: publish
            python_callable_file: /usr/local/airflow/dags/steps.py
            op_kwargs: {table: locks}
            dependencies: [count]
  reads: [raw.locks, mart.locks]
  writes: [mart.locks, pub.locks]
  jobs:
  - dags/load.py#locks.count reads raw.locks
  - dags/load.py#locks.count writes mart.locks
  - dags/load.py#locks.publish reads mart.locks
  - dags/load.py#locks.publish writes pub.locks
