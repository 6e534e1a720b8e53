# What a running Airflow task knows, and more of its transfers. The expected values are model-labelled.

- id: params-reach-python
  why: A DAG's params reach each kind of task, and a task's own win. A switch that a run may set decides nothing.
  dialect: postgres
  files:
    dags/night.py: |
      from airflow import DAG
      from airflow.decorators import task
      from airflow.models import BaseOperator
      from airflow.models.param import Param
      from airflow.operators.python import PythonOperator, get_current_context
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      def clear(table):
          PostgresHook().run(f"DELETE FROM {table}")

      class ClearOperator(BaseOperator):
          def execute(self, context):
              clear(context["params"]["area"] + ".owls")

      def gulls(**context):
          if context["params"]["full"]:
              clear(context["params"]["area"] + ".gulls")
          clear("night." + context["dag_run"].conf.get("table", "moths"))

      with DAG("night", params={"area": Param("night"), "full": False}):
          ClearOperator(task_id="owls")
          PythonOperator(task_id="gulls", python_callable=gulls, params={"area": "sea"})

          @task
          def bats(params=None):
              clear(params["area"] + ".bats")
              clear(get_current_context()["params"]["area"] + ".voles")

          @task
          def terns(params):
              clear(params["area"] + ".terns")

          bats()
          terns({"area": "shore"})
  reads: []
  writes: [night.owls, sea.gulls, night.moths, night.bats, night.voles, shore.terns]

- id: macros-and-defaults-in-sql
  why: A macro of the DAG is followed. A default is printed, but decides no test.
  dialect: postgres
  files:
    variables.json: '{"stage": "trial"}'
    dags/night.py: |
      from airflow import DAG
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      with DAG("night", user_defined_macros={"table": lambda name: f"night.{name}"}):
          PostgresOperator(task_id="a", sql="DELETE FROM {{ table('owls') }}")
          PostgresOperator(task_id="b", sql="DELETE FROM {{ dag_run.conf.get('table', 'night.gulls') }}")
          PostgresOperator(task_id="c", sql="DELETE FROM {% if dag_run.conf.get('way', 'a') == 'a' %} night.bats {% else %} night.voles {% endif %}")
          PostgresOperator(task_id="d", sql="DELETE FROM {% if var.value.stage == 'live' %} night.terns {% else %} {{ var.value.stage }}.terns {% endif %}")
  reads: []
  writes: [night.owls, night.gulls, night.bats, night.voles, night.terns, trial.terns]

- id: transfers-by-their-buckets
  why: The bucket of an operator that has no row is known by its arguments. Salesforce's query names no table.
  files:
    dags/move.py: |
      from airflow import DAG
      from airflow.decorators import task
      from airflow.providers.microsoft.azure.hooks.wasb import WasbHook
      from operators import SalesforceToGcsOperator, SFTPOperator, SnowflakeToS3Operator

      with DAG("move"):
          SalesforceToGcsOperator(task_id="a", query="SELECT Id FROM Account", bucket_name="lake", object_name="accounts.json")
          SnowflakeToS3Operator(task_id="b", sql="SELECT n FROM night.owls", s3_bucket="out", s3_key="owls.csv")
          SFTPOperator(task_id="c", remote_filepath="/outbox/gulls.zip", local_filepath="/in/gulls.zip", operation="get")

          @task
          def upload():
              WasbHook().load_file("/in/gulls.zip", "public", "day/gulls.zip")

          upload()
  reads: [night.owls, /outbox/gulls.zip, /in/gulls.zip]
  writes: [lake/accounts.json, out/owls.csv, /in/gulls.zip, public/day/gulls.zip]
  gaps: ["operation_unsupported dags/move.py:7"]

- id: a-date-is-a-date-however-it-is-made
  why: Yesterday's file and today's are one pattern.
  files:
    move.py: |
      import shutil
      from datetime import date, timedelta

      shutil.copy("/in/owls.zip", f"/out/owls_{date.today()}.zip")
      shutil.copy(f"/out/owls_{date.today() - timedelta(days=1)}.zip", "/old/owls.zip")
  reads: [/in/owls.zip, "/out/owls_{date}.zip"]
  writes: ["/out/owls_{date}.zip", /old/owls.zip]
  gaps: ["template_hole move.py:4", "template_hole move.py:5"]

- id: own-operators-that-are-mapped
  why: Each instance runs the class's own code, and a template may use the operator's arguments and the DAG's name.
  dialect: postgres
  files:
    dags/night.py: |
      from airflow import DAG
      from airflow.models import BaseOperator
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      class ClearOperator(BaseOperator):
          def __init__(self, area, table, **kwargs):
              super().__init__(**kwargs)
              self.area, self.table = area, table

          def execute(self, context):
              PostgresHook().run(f"DELETE FROM {self.area}.{self.table}")

      with DAG("night"):
          ClearOperator.partial(task_id="clear", area="{{ dag.dag_id }}").expand(table=["owls", "gulls"])
          ClearOperator(task_id="bats", area="cave", table="{{ task.area }}_bats")
  reads: []
  writes: [night.owls, night.gulls, cave.cave_bats]
  jobs:
  - dags/night.py#night.clear writes night.owls
  - dags/night.py#night.clear writes night.gulls
  - dags/night.py#night.bats writes cave.cave_bats

- id: helpers-that-libraries-call-leave-no-holed-twins
  why: Pools, asyncio and schedulers pass the arguments on, and an inner function keeps those of its maker.
  dialect: postgres
  files:
    helpers.py: |
      import psycopg2
      import retrying

      def clear(table, area="night"):
          psycopg2.connect("").cursor().execute(f"DELETE FROM {area}.old_{table}")

      def clear_again(table):
          def attempt():
              psycopg2.connect("").cursor().execute(f"DELETE FROM night.new_{table}")
          retrying.call(attempt)
    run.py: |
      import asyncio
      import schedule
      from joblib import Parallel, delayed
      from multiprocessing import Pool
      from helpers import clear, clear_again

      Parallel()(delayed(clear)(table) for table in ["owls"])
      asyncio.to_thread(clear, "gulls")
      schedule.every().day.do(clear, table="bats")
      Pool().starmap(clear, [("terns", "sea")])
      Pool().apply_async(clear, ("voles",))
      clear_again("moths")
  reads: []
  writes: [night.old_owls, night.old_gulls, night.old_bats, sea.old_terns, night.old_voles, night.new_moths]

- id: script-args-override-the-defaults-of-terraform
  why: The task gets its own table and the job's other default. The job keeps what it does when it is started as it is.
  files:
    infra/main.tf: |
      resource "aws_glue_job" "copy" {
        name = "copy-birds"
        command { script_location = "s3://code/jobs/copy_table.py" }
        default_arguments = { "--table" = "owls", "--area" = "night" }
      }
    jobs/copy_table.py: |
      import sys
      from awsglue.utils import getResolvedOptions

      args = getResolvedOptions(sys.argv, ["table", "area"])
      spark.sql(f"DELETE FROM {args['area']}.{args['table']}")
    dags/night.py: |
      from airflow import DAG
      from airflow.providers.amazon.aws.operators.glue import GlueJobOperator

      with DAG("night"):
          GlueJobOperator(task_id="gulls", job_name="copy-birds", script_args={"--table": "gulls"})
  reads: []
  writes: [night.owls, night.gulls]
  jobs:
  - infra/main.tf#aws_glue_job.copy writes night.owls
  - dags/night.py#night.gulls writes night.gulls

- id: names-that-templates-pull-from-other-tasks
  why: A task's result names a table or an object. A macro whose arguments are not known has one label everywhere.
  dialect: postgres
  files:
    dags/night.py: |
      from airflow import DAG
      from airflow.operators.python import PythonOperator
      from airflow.providers.amazon.aws.transfers.local_to_s3 import LocalFilesystemToS3Operator
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      with DAG("night", user_defined_macros={"month": lambda day: day[:7]}):
          PostgresOperator(task_id="a", sql="DELETE FROM {{ ti.xcom_pull(task_ids='plan')['table'] }}")
          PostgresOperator(task_id="b", sql="DELETE FROM night.gulls_{{ month(ds) }}")
          PythonOperator(task_id="plan", python_callable=lambda: {"table": "night.owls", "path": "/out/owls.zip"})
          LocalFilesystemToS3Operator(task_id="c", filename="{{ ti.xcom_pull('plan')['path'] }}", dest_key="s3://lake/owls.zip")
  reads: [/out/owls.zip]
  writes: [night.owls, "night.gulls_{month}", lake/owls.zip]
  gaps: ["template_hole dags/night.py:8"]
