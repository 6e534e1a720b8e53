# Airflow's Variables, as the repository's files set them. The expected values are model-labelled.

- id: variables-of-production
  why: Code, templates and SQL files all get production's values, and a key that only development has stays a hole.
  dialect: postgres
  files:
    airflow_variables_prod.json: |
      {
        "lake": "night",
        "birds": {"owls": "raw.owls", "gulls": "raw.gulls"},
        "nested": "{\"bats\": \"raw.bats\"}",
        "stage": "live",
        "db_password": "Tq7hoot9Zx41"
      }
    airflow_variables_dev.json: |
      {"lake": "scratch", "birds": {"owls": "trial.owls"}, "extra": "moths", "stage": "trial"}
    dags/sql/bats.sql: |
      INSERT INTO {{ var.value.lake }}.bats (n) SELECT n FROM {{ var.json.nested.bats }}
    dags/night.py: |
      import json
      from airflow import DAG
      from airflow.models import Variable
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      with DAG("night"):
          for name, source in Variable.get("birds", deserialize_json=True).items():
              PostgresOperator(task_id=name, sql=f"INSERT INTO {Variable.get('lake')}.{name} (n) SELECT n FROM {source}")
          PostgresOperator(task_id="bats", sql="sql/bats.sql")
          owls = json.loads(Variable.get("birds"))["owls"]
          PostgresOperator(task_id="extra", sql=f"INSERT INTO night.x_{Variable.get('extra')} (n) SELECT n FROM {owls}")
          PostgresOperator(task_id="secret", sql=f"DELETE FROM night.owls WHERE n = '{Variable.get('db_password')}'")
          if Variable.get("stage") != "live":
              PostgresOperator(task_id="trial", sql="DELETE FROM night.trial")
  reads: [raw.owls, raw.gulls, raw.bats]
  writes: [night.owls, night.gulls, night.bats, "night.x_{var.value.extra}"]
  gaps: [template_hole dags/night.py:11]
  absent: [Tq7hoot9Zx41]
  editable: {raw.gulls: "airflow_variables_prod.json:3:47"}

- id: variables-of-astronomer-and-of-the-environment
  why: A file that names no environment may be a laptop's, so its values decide no test.
  dialect: postgres
  files:
    airflow_settings.yaml: |
      airflow:
        variables:
          - {variable_name: lake, variable_value: night}
          - {variable_name: stage, variable_value: trial}
    docker-compose.yml: |
      x-common:
        environment:
          AIRFLOW_VAR_SOURCE: raw.owls
          AIRFLOW_VAR_LIST: '["gulls", "terns"]'
    dags/night.py: |
      from airflow import DAG
      from airflow.models import Variable
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      with DAG("night"):
          for name in Variable.get("list", deserialize_json=True):
              if Variable.get("stage") == "live":
                  PostgresOperator(task_id=name, sql="INSERT INTO {{ var.value.get('lake', 'day') }}." + name + " (n) SELECT n FROM {{ var.value.source }}")
  reads: [raw.owls]
  writes: [night.gulls, night.terns]

- id: variables-of-other-tools-and-of-tests-give-nothing
  why: A Variable that no file of Airflow sets has one label, in code and in templates. So has a variable of the environment.
  dialect: postgres
  files:
    ansible/group_vars/vars.yml: "lake: ansible"
    tests/variables.json: '{"lake": "tested"}'
    variables.example.json: '{"lake": "shown"}'
    variables.json: '{"lake": "<your lake>"}'
    dags/night.py: |
      import os
      from airflow import DAG
      from airflow.models import Variable
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      with DAG("night", user_defined_macros={"env_var": os.environ.get}):
          PostgresOperator(task_id="a", sql=f"INSERT INTO {Variable.get('lake')}.owls (n) SELECT n FROM {os.environ['RAW']}.owls")
          PostgresOperator(task_id="b", sql="INSERT INTO {{ var.value.lake }}.owls (n) SELECT n FROM {{ env_var('RAW') }}.owls")
          PostgresOperator(task_id="c", sql="DELETE FROM {{ var.value.get('lake') }}.owls")
  reads: ["{RAW}.owls"]
  writes: ["{var.value.lake}.owls"]
  gaps: [template_hole dags/night.py:7, template_hole dags/night.py:8, template_hole dags/night.py:9]

- id: defaults-of-environs
  why: The object that environs and django-environ make reads the environment when it is called.
  files:
    export.py: |
      import pandas as pd
      from environs import Env

      env = Env()
      pd.read_csv(env("INBOX", "/inbox") + "/owls.csv").to_csv(env.str("OUTBOX", "/outbox") + "/owls.csv")
  reads: [/inbox/owls.csv]
  writes: [/outbox/owls.csv]
  gaps: [star_unresolved export.py:5]
