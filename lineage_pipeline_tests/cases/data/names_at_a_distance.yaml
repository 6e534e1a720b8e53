# Names that stand somewhere else than the read or the write. The expected values are model-labelled.

- id: a-function-takes-its-arguments-as-assignments
  kind: shell
  files:
    load.sh: |
      copy_table () {
        local source target
        local "$@"
        psql -c "INSERT INTO ${target} (ring) SELECT ring FROM ${source}"
      }
      copy_table target=mart.owls source=raw.owls
      declare "source=raw.bats"
      psql -c "DELETE FROM $source"
  reads: [raw.owls]
  writes: [mart.owls, raw.bats]

- id: dumps-and-restores
  kind: shell
  files:
    move.sh: |
      pg_restore -d zoo -n keep -t owls -t bats nightly.dump
      mongoexport --db=zoo --collection=moths --out=out/moths.json
      mongoimport -d zoo -c newts --file in/newts.json
  reads: [nightly.dump, zoo.moths, in/newts.json]
  writes: [zoo.keep.owls, zoo.keep.bats, out/moths.json, zoo.newts]
  gaps: [operation_unsupported move.sh:1]

- id: a-restore-of-unnamed-tables
  kind: shell
  files:
    move.sh: pg_restore -d zoo nightly.dump
  reads: []
  writes: []
  gaps: [name_unknown move.sh:1]

- id: a-guard-says-which-names-are-allowed
  dialect: postgres
  files:
    clear.py: |
      import argparse
      import sys

      KEYS = {"owls": "ring", "bats": "tag"}

      def clear(table):
          if table not in ("moths", "newts"):
              raise ValueError(table)
          cursor.execute(f"DELETE FROM raw.{table}")

      parser = argparse.ArgumentParser()
      parser.add_argument("--table")
      options = parser.parse_args()
      if options.table not in KEYS:
          print("no such table")
          sys.exit(1)
      cursor.execute(f"DELETE FROM mart.{options.table}")
  reads: []
  writes: [raw.moths, raw.newts, mart.owls, mart.bats]

- id: a-warning-is-no-guard
  dialect: postgres
  files:
    clear.py: |
      def clear(table):
          if table not in ("moths", "newts"):
              log.error("unusual table")
          cursor.execute(f"DELETE FROM raw.{table}")
  reads: []
  writes: []
  gaps: [name_unknown clear.py:4]

- id: named-binds-of-numbers
  dialect: clickhouse
  files:
    count.py: |
      client.execute("INSERT INTO heavy (ring) SELECT ring FROM owls WHERE age = %(age)d AND mass > %(mass)f", limits)
  reads: [owls]
  writes: [heavy]
  columns:
    - owls.ring -> heavy.ring

- id: a-file-of-sql-on-one-line-inside-a-statement
  why: The file is another server's SQL, so it gives nothing by itself.
  dialect: bigquery
  files:
    owls.sql: |
      SELECT "ring"::text AS ring
      FROM owls WHERE kind = \'barn\'
    load.py: |
      with open("owls.sql") as file:
          query = " ".join([line.strip() for line in file.readlines()])
      client.query(f"""
          INSERT INTO lake.owls_of_the_whole_country (ring)
          SELECT ring FROM EXTERNAL_QUERY('zoo.eu.birds', ''' {query} ''')
      """)
  reads: [owls]
  writes: [lake.owls_of_the_whole_country]
  jobs:
    - load.py reads owls
    - load.py writes lake.owls_of_the_whole_country

- id: a-task-names-the-folder-of-its-program
  dialect: postgres
  files:
    jobs/owls/main.py: cursor.execute("DELETE FROM owls")
    jobs/bats/main.py: cursor.execute("DELETE FROM bats")
    dags/night.py: |
      from airflow import DAG
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator

      class ServicePod(KubernetesPodOperator):
          def __init__(self, service_path, **kwargs):
              self.service_path = service_path
              super().__init__(image="python", cmds=["sh", "-c", "cd /app && uv run main.py"], **kwargs)

      with DAG("night"):
          ServicePod(task_id="owls", service_path="jobs/owls")
  reads: []
  writes: [owls, bats]
  executes:
    - dags/night.py#night.owls -> jobs/owls/main.py

- id: a-param-that-holds-a-template
  dialect: mysql
  files:
    dags/stage.sql: |
      SET @country = {{ params.country }};
      INSERT INTO staged (ring) SELECT ring FROM owls WHERE country = @country;
    dags/night.py: |
      from airflow import DAG
      from airflow.providers.mysql.operators.mysql import MySqlOperator

      with DAG("night"):
          MySqlOperator(task_id="stage", sql="stage.sql", params={"country": "{{ dag_run.conf['country'] }}"})
  reads: [owls]
  writes: [staged]
  gaps: [template_hole dags/stage.sql:1]

- id: the-body-of-an-object-by-get
  files:
    load.py: |
      import boto3
      import pandas as pd

      reply = boto3.client("s3").get_object(Bucket="zoo", Key="owls.csv")
      pd.read_csv(reply.get("Body"))[["ring"]].to_csv("rings.csv")
  reads: [s3://zoo/owls.csv]
  writes: [rings.csv]
  columns:
    - s3://zoo/owls.csv.ring -> rings.csv.ring

- id: rows-go-to-listed-columns-by-position
  dialect: postgres
  files:
    load.py: |
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      hook = PostgresHook("zoo")
      rows = hook.get_records("SELECT number, mass FROM raw.owls")
      hook.insert_rows("mart.owls", rows, target_fields=["id", "grams"])
  reads: [raw.owls]
  writes: [mart.owls]
  columns:
    - raw.owls.number -> mart.owls.id
    - raw.owls.mass -> mart.owls.grams

- id: a-copy-by-the-older-azure-client
  why: Google's client has a method of the same name.
  files:
    copy.py: |
      from azure.storage.blob import BlockBlobService

      BlockBlobService(account_name=account).copy_blob("zoo", "kept/owls.csv", "https://example.org/owls.csv")
  reads: [https://example.org/owls.csv]
  writes: [wasbs://zoo/kept/owls.csv]
  gaps: [star_unresolved copy.py:3]

- id: an-account-that-is-kept-as-a-secret
  why: The key names the hole, so the two scripts meet.
  files:
    fill.py: |
      target = dbutils.secrets.get("zoo", "lake-account")
      spark.table("birds").select("ring").write.parquet(f"abfss://raw@{target}.dfs.core.windows.net/owls")
    use.py: |
      source = dbutils.secrets.get(scope="zoo", key="lake-account")
      spark.read.parquet(f"abfss://raw@{source}.dfs.core.windows.net/owls").select("ring").write.saveAsTable("rings")
  reads: [birds, "abfss://raw@{lake-account}.dfs.core.windows.net/owls"]
  writes: ["abfss://raw@{lake-account}.dfs.core.windows.net/owls", rings]

- id: a-cell-pasted-into-a-file
  dialect: spark
  files:
    owls.sql: |
      %sql
      INSERT INTO rings (ring) SELECT ring FROM owls;
  reads: [owls]
  writes: [rings]

- id: a-loader-fills-placeholders-in-settings
  dialect: postgres
  files:
    tables.yaml: |
      - {name: owls, schema: raw}
      - {name: bats, schema: "${AREA}_raw"}
    clear.py: |
      import os
      import re
      import yaml

      PLACEHOLDER = re.compile(r"\$\{(\w+)\}")

      def filled(value):
          return PLACEHOLDER.sub(lambda found: os.environ.get(found.group(1), "north"), value)

      for table in yaml.safe_load(open("tables.yaml")):
          cursor.execute(f"DELETE FROM {filled(table['schema'])}.{filled(table['name'])}")
      cursor.execute("DELETE FROM " + filled("${AREA}_raw.moths"))
  reads: []
  writes: [raw.owls, "{AREA}_raw.bats", north_raw.moths]
  gaps: [template_hole clear.py:11]

- id: an-empty-key-is-not-the-whole-bucket
  files:
    load.py: |
      import boto3

      boto3.resource("s3").Object("zoo", "").get()
  reads: []
  writes: []
  gaps: [name_unknown load.py:3]

- id: tabs-and-spaces-as-python-2-takes-them
  dialect: postgres
  files:
    clear.py: "def clear():\n    for table in ['owls']:\n        print table\n\tcursor.execute('DELETE FROM ' + table)\n"
  reads: []
  writes: [owls]

- id: an-import-that-one-branch-replaces
  why: The name is worked out on first use, and must not reach a table's name as the evaluator's own object.
  dialect: postgres
  files:
    names.py: TABLE = "owls"
    clear.py: |
      from names import TABLE

      if is_night():
          TABLE = "bats"
      cursor.execute(f"DELETE FROM {TABLE}")
  reads: []
  writes: [owls, bats]

- id: a-client-of-a-store-that-nobody-knows
  why: Its methods say that it moves data. Those of other libraries and of plain objects do not.
  files:
    store.py: |
      import aviary

      aviary.Client(url).collection("owls").upsert_many(rows)
    draw.py: |
      import easel

      easel.Canvas().insert(0, shape)
      cache.upsert(key)
  reads: []
  writes: []
  gaps: [operation_unsupported store.py:3]
