# Names that Python code takes from settings and from its framework. The expected values are model-labelled.

- id: more-ways-to-read-an-ini-file
  why: Sections are listed, defaults count, and a value may refer to another.
  dialect: postgres
  files:
    zoo.ini: |
      [DEFAULT]
      area = night
      [owls]
      table = %(area)s.owls
      [bats]
      table = ${owls:area}.bats
    clear.py: |
      import configparser

      settings = configparser.ConfigParser()
      settings.read(["missing.ini", "zoo.ini"])
      for section in settings.sections():
          cursor.execute("DELETE FROM " + settings.get(section, option="table"))
      cursor.execute(f"DELETE FROM {dict(settings.items('owls'))['area']}.moths")
      cursor.execute(f"DELETE FROM {settings['DEFAULT']['area']}.newts")
  reads: []
  writes: [night.owls, night.bats, night.moths, night.newts]

- id: settings-of-production-django-and-dotenv
  why: A file that is named after an unknown environment is production's.
  dialect: postgres
  files:
    conf/prod.yaml: "table: owls"
    conf/dev.yaml: "table: trial"
    site/settings.py: CAVE_TABLE = "bats"
    .env: LAMP_TABLE=moths
    clear.py: |
      import os, yaml
      from box import Box
      from django.conf import settings
      from dotenv import dotenv_values

      plan = Box(yaml.safe_load(open(f"conf/{os.environ['ENV']}.yaml")))
      for table in plan.table, settings.CAVE_TABLE, dotenv_values()["LAMP_TABLE"]:
          cursor.execute(f"DELETE FROM {table}")
  reads: []
  writes: [owls, bats, moths]

- id: parameters-with-few-choices
  why: With no caller, a parameter is any of the values that it is allowed.
  dialect: postgres
  files:
    clear.py: |
      import argparse
      from enum import Enum
      from typing import Literal

      class Kind(Enum):
          NEWT = "newts"
          TOAD = "toads"

      def clear(table: Literal["moths", "flies"], kind: Kind):
          cursor.execute(f"DELETE FROM {table}")
          cursor.execute(f"DELETE FROM {kind.value}")

      parser = argparse.ArgumentParser()
      parser.add_argument("--table", choices=["owls", "bats"])
      cursor.execute(f"DELETE FROM {parser.parse_args().table}")
  reads: []
  writes: [owls, bats, moths, flies, newts, toads]

- id: choices-say-more-than-a-usage-example
  files:
    clear.py: |
      # python clear.py owls
      import argparse
      parser = argparse.ArgumentParser()
      parser.add_argument("table", choices=["owls", "bats"])
      cursor.execute(f"delete from zoo.{parser.parse_args().table}")
  reads: []
  writes: [zoo.owls, zoo.bats]

- id: what-a-running-task-knows
  why: The context has the ids, and an operator is mapped over what another task returns.
  dialect: postgres
  files:
    dag.py: |
      from airflow import DAG
      from airflow.decorators import task
      from airflow.operators.python import PythonOperator
      from airflow.providers.amazon.aws.hooks.s3 import S3Hook
      from airflow.providers.amazon.aws.transfers.mongo_to_s3 import MongoToS3Operator
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      def send(**context):
          path = f"/{context['dag'].dag_id}/{context['ti'].task_id}.bin"
          S3Hook().get_bucket("pond").upload_file(path, "sent.bin")

      @task
      def names():
          return ["owls", "bats"]

      with DAG("night"):
          PythonOperator(task_id="send", python_callable=send)
          PostgresOperator.partial(task_id="clear").expand(sql=names().map(lambda name: f"DELETE FROM {name}"))
          MongoToS3Operator(task_id="copy", mongo_db="zoo", mongo_collection="moths", s3_bucket="pond", s3_key="moths.bin")
  reads: [/night/send.bin, mongodb://default/zoo.moths]
  writes: [s3://pond/sent.bin, owls, bats, s3://pond/moths.bin]

- id: a-value-that-a-test-has-settled
  why: It holds only in the arm of that test. A file that a server's client opens lies on that server.
  dialect: postgres
  files:
    clear.py: |
      def clear(table, sftp):
          if table == "owls":
              cursor.execute(f"DELETE FROM {table}")
          elif table in ("bats", "moths"):
              cursor.execute(f"DELETE FROM cave.{table}")
          cursor.execute(f"DELETE FROM old_{table}")
          sftp.open("/out/newts.bin")
  reads: [sftp://default/out/newts.bin]
  writes: [owls, cave.bats, cave.moths, "old_{table}"]
  gaps: ["template_hole clear.py:6"]
