# Names that Python code works out. The expected values are model-labelled.

- id: urls-numbers-and-dates-in-names
  why: Each part follows from constants. An unknown path has an unknown folder, and None is no part of a name.
  files:
    load.py: |
      import datetime
      from pathlib import Path
      from urllib.parse import urljoin, urlparse
      import pandas as pd

      YEAR = 2020
      url = urlparse("s3://harbour/in/tides.csv")
      pd.read_csv(f"s3://{url.netloc}/old{url.path}")
      pd.read_csv(urljoin("https://example.org/data/index.html", "piers.csv"))
      pd.read_csv(f"in/fares_{YEAR + 1}_{7:02d}_{str(3).zfill(2)}.csv")
      pd.read_csv(datetime.date.today().strftime("in/winds_%Y%m%d.csv"))
      pd.read_csv("in/buoys_{region}.csv".format(region=None))

      def beside(path):
          pd.read_csv(Path(path).parent / "notes.csv")
  reads:
    - s3://harbour/old/in/tides.csv
    - https://example.org/data/piers.csv
    - in/fares_2021_07_03.csv
    - "in/winds_{date}.csv"
    - "in/buoys_{region}.csv"
    - "{folder}/notes.csv"
  writes: []
  gaps: ["template_hole load.py:11", "template_hole load.py:12", "template_hole load.py:15"]

- id: a-copy-of-options-is-its-own
  why: Each task keeps the table that its own copy was given.
  dialect: postgres
  files:
    dag.py: |
      import copy
      from airflow import DAG
      from airflow.operators.python import PythonOperator

      def clear(options):
          cursor.execute(f"DELETE FROM {options['target']['table']}")

      BASE = {"target": {"table": "unset"}}
      with DAG("night"):
          for name in ["owls", "bats"]:
              options = copy.deepcopy(BASE)
              options["target"]["table"] = name
              PythonOperator(task_id=name, python_callable=clear, op_kwargs={"options": options})
  reads: []
  writes: [owls, bats]

- id: libraries-quote-names-with-capitals
  why: PostgreSQL keeps the case of what SQLAlchemy and psycopg quote, so the SQL file means the same tables.
  dialect: postgres
  files:
    load.py: |
      import pandas as pd
      from psycopg2 import sql

      pd.DataFrame({"id": [1]}).to_sql("NightFerries", engine, index=False)
      cursor.execute(sql.SQL("DELETE FROM {}").format(sql.Identifier("Piers")))
    report.sql: SELECT 1 FROM "NightFerries", "Piers";
  reads: [NightFerries, Piers]
  writes: [NightFerries, Piers]
  names: ["postgres://default public.NightFerries", "postgres://default public.Piers"]

- id: syntax-of-python-3-12-and-cells-of-one-name
  why: Type parameters and quotes inside an f-string parse, and each function called `_` is followed.
  files:
    cells.py: |
      import pandas as pd

      NAMES = {"first": "owls"}

      def _[T](rows: T):
          pd.read_csv(f"in/{NAMES["first"]}.csv")

      def _():
          pd.read_csv("in/bats.csv")
  reads: [in/owls.csv, in/bats.csv]
  writes: []

- id: the-environment-that-the-repository-sets
  why: A variable that names data takes the value of the repository's files, unless that is for trials or a placeholder.
  files:
    docker-compose.yml: |
      services:
        worker:
          environment:
            - PLAN_FILE=/srv/app/plans/night.yaml
            - SPARE_BUCKET=spare-dev
    .env: LAKE_BUCKET=harbour
    .env.example: COLD_BUCKET=cold
    plans/night.yaml: "object: tides.csv"
    load.py: |
      import os
      import pandas as pd
      import yaml

      plan = yaml.safe_load(open(os.environ["PLAN_FILE"]))
      pd.read_csv(f"s3://{os.getenv('LAKE_BUCKET')}/{plan['object']}")
      pd.read_csv(f"s3://{os.getenv('SPARE_BUCKET')}/piers.csv")
      pd.read_csv(f"s3://{os.getenv('COLD_BUCKET', 'unset_COLD')}/fares.csv")
  reads: [s3://harbour/tides.csv, "s3://{SPARE_BUCKET}/piers.csv", "s3://{COLD_BUCKET}/fares.csv"]
  writes: []

- id: the-id-of-a-connection-names-its-engine
  why: Only a whole word of the id counts.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

      with DAG("night"):
          SQLExecuteQueryOperator(task_id="a", conn_id="mysql_shop", sql="DELETE FROM shop.carts")
          SQLExecuteQueryOperator(task_id="b", conn_id="archive", sql="DELETE FROM old.baskets")
  reads: []
  writes: [shop.carts, old.baskets]
  names: ["mysql://default shop.carts", "sql://default old.baskets"]

- id: an-escape-inside-a-field
  why: Python 3.12 allows it.
  dialect: postgres
  files:
    count.py: |
      cursor.execute(f"""
          SELECT {",\n".join(["id", "age"])}
          FROM owls
      """)
  reads: [owls]
  writes: []
