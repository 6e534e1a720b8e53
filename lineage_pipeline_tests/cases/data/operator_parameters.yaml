# Airflow's operators that start a program, with what they give it.

- id: pods-through-a-subclass-and-a-wrapper
  files:
    jobs/copy.py: &copy |
      import os
      import sys

      spark.sql(f"insert into {os.environ['TARGET']} (a) select a from {sys.argv[1]}")
    plugins/pods.py: |
      from airflow.providers.google.cloud.operators.kubernetes_engine import GKEStartPodOperator
      from kubernetes.client import models as k8s

      class TeamPod(GKEStartPodOperator):
          def __init__(self, target, *args, **kwargs):
              variables = [k8s.V1EnvVar(name="TARGET", value=target)]
              super().__init__(*args, image="team/jobs", env_vars=variables, **kwargs)

      def copy_task(name, extra=()):
          return TeamPod("{{ params.area }}." + name, task_id=name, arguments=["python", "jobs/copy.py", f"raw.{name}"] + list(extra))
    dags/night.py: |
      from airflow import DAG
      from plugins.pods import copy_task

      with DAG("night", params={"area": "north"}):
          for name in ["owls", "bats"]:
              copy_task(name)
  reads: [raw.owls, raw.bats]
  writes: [north.owls, north.bats]
  jobs:
    - dags/night.py#night.owls reads raw.owls
    - dags/night.py#night.owls writes north.owls
    - dags/night.py#night.bats reads raw.bats
    - dags/night.py#night.bats writes north.bats

- id: containers-of-docker-ecs-batch-and-a-pod-spec
  files:
    jobs/copy.py: *copy
    dag.py: |
      from airflow import DAG
      from airflow.providers.amazon.aws.operators.batch import BatchOperator
      from airflow.providers.amazon.aws.operators.ecs import EcsRunTaskOperator
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      from airflow.providers.docker.operators.docker import DockerOperator
      from kubernetes.client import models as k8s

      with DAG("d"):
          DockerOperator(task_id="a", image="jobs", command="python jobs/copy.py 'raw.a'", environment={"TARGET": "mart.a"})
          EcsRunTaskOperator(task_id="b", task_definition="jobs", overrides={"containerOverrides": [
              {"name": "jobs", "command": ["python", "-m", "jobs.copy", "raw.b"], "environment": [{"name": "TARGET", "value": "mart.b"}]}]})
          BatchOperator(task_id="c", job_definition="jobs", container_overrides={
              "command": ["sh", "-c", "python jobs/copy.py {{ dag_run.conf.get('source', 'raw.c') }}"],
              "environment": [{"name": "TARGET", "value": "mart.c"}]})
          KubernetesPodOperator(task_id="d", full_pod_spec=k8s.V1Pod(spec=k8s.V1PodSpec(containers=[k8s.V1Container(
              image="jobs", command=["python"], args=["jobs/copy.py", "raw.d"], env=[k8s.V1EnvVar(name="TARGET", value="mart.d")])])))
  reads: [raw.a, raw.b, raw.c, raw.d]
  writes: [mart.a, mart.b, mart.c, mart.d]
  columns: [raw.a.a -> mart.a.a, raw.b.a -> mart.b.a, raw.c.a -> mart.c.a, raw.d.a -> mart.d.a]

- id: spark-on-every-service
  files:
    jobs/copy.py: |
      import sys

      spark.sql(f"insert into {spark.conf.get('spark.target')} (a) select a from {sys.argv[1]}")
    dag.py: |
      from airflow import DAG
      from airflow.providers.amazon.aws.operators.emr import EmrAddStepsOperator, EmrServerlessStartJobOperator
      from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
      from airflow.providers.google.cloud.hooks.dataproc import DataProcJobBuilder
      from airflow.providers.google.cloud.operators.dataproc import DataprocCreateBatchOperator, DataprocSubmitJobOperator

      with DAG("d"):
          SparkSubmitOperator(task_id="a", application="/opt/jobs/copy.py", application_args=["raw.a"], conf={"spark.target": "mart.a"})
          DataprocSubmitJobOperator(task_id="b", job={"pyspark_job": {
              "main_python_file_uri": "gs://code/jobs/copy.py", "args": ["raw.b"], "properties": {"spark.target": "mart.b"}}})
          DataprocCreateBatchOperator(task_id="c", batch={
              "pyspark_batch": {"main_python_file_uri": "gs://code/jobs/copy.py", "args": ["raw.c"]},
              "runtime_config": {"properties": {"spark.target": "mart.c"}}})
          EmrAddStepsOperator(task_id="d", steps=[{"HadoopJarStep": {
              "Jar": "command-runner.jar", "Args": ["spark-submit", "--conf", "spark.target=mart.d", "s3://code/jobs/copy.py", "raw.d"]}}])
          EmrServerlessStartJobOperator(task_id="e", job_driver={"sparkSubmit": {
              "entryPoint": "s3://code/jobs/copy.py", "entryPointArguments": ["raw.e"], "sparkSubmitParameters": "--conf spark.target=mart.e"}})
          builder = DataProcJobBuilder(job_type="pyspark_job")
          builder.set_python_main("gs://code/jobs/copy.py")
          builder.add_args(["raw.f"])
          DataprocSubmitJobOperator(task_id="f", job=builder.build()["job"])
  reads: [raw.a, raw.b, raw.c, raw.d, raw.e, raw.f]
  writes: [mart.a, mart.b, mart.c, mart.d, mart.e]
  gaps: [name_unknown jobs/copy.py:3]

- id: glue-databricks-and-papermill-operators
  files:
    glue/tidy.py: |
      import sys
      from awsglue.utils import getResolvedOptions

      options = getResolvedOptions(sys.argv, ["source", "target"])
      spark.sql(f"insert into {options['target']} (a) select a from {options['source']}")
    notebooks/fill.py: |
      # Databricks notebook source
      given = dbutils.widgets.getAll()
      spark.sql(f"insert into {given['target']} (a) select a from {dbutils.widgets.get('source')}")
    pyproject.toml: |
      [project]
      name = "shop-jobs"
      [project.entry-points.packages]
      run = "shop_jobs.main:start"
    shop_jobs/main.py: |
      import argparse

      def start():
          parser = argparse.ArgumentParser()
          parser.add_argument("--area")
          spark.sql(f"insert into {parser.parse_args().area}.c (a) select a from raw.c")
    report.ipynb: |
      {"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "metadata": {}, "source": ["spark.sql(f'insert into {target} (a) select a from raw.d')"]}]}
    dag.py: |
      from airflow import DAG
      from airflow.providers.amazon.aws.operators.glue import GlueJobOperator
      from airflow.providers.databricks.operators.databricks import DatabricksSubmitRunOperator
      from airflow.providers.papermill.operators.papermill import PapermillOperator

      with DAG("d"):
          GlueJobOperator(task_id="a", job_name="x", script_location="s3://code/glue/tidy.py", script_args={"--target": "mart.a"},
                          create_job_kwargs={"DefaultArguments": {"--source": "raw.a", "--target": "mart.overridden"}})
          DatabricksSubmitRunOperator(task_id="b", notebook_task={
              "notebook_path": "/Repos/etl/notebooks/fill", "base_parameters": {"source": "raw.b", "target": "mart.b"}})
          DatabricksSubmitRunOperator(task_id="c", json={"tasks": [{"python_wheel_task": {
              "package_name": "shop_jobs", "entry_point": "run", "named_parameters": {"area": "mart"}}}]})
          PapermillOperator(task_id="d", input_nb="report.ipynb", parameters={"target": "mart.d"})
  reads: [raw.a, raw.b, raw.c, raw.d]
  writes: [mart.a, mart.b, mart.c, mart.d]
  columns: [raw.a.a -> mart.a.a, raw.b.a -> mart.b.a, raw.c.a -> mart.c.a, raw.d.a -> mart.d.a]

- id: no-task-is-silent-unless-it-moves-no-data
  files:
    dag.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      from airflow.providers.amazon.aws.operators.ecs import EcsRunTaskOperator
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      from airflow.providers.databricks.operators.databricks import DatabricksRunNowOperator
      from platform_team import SparkJob, make_command

      with DAG("d"):
          KubernetesPodOperator(task_id="a", image="elsewhere/loader:1")
          KubernetesPodOperator(task_id="b", image="elsewhere/loader:1", arguments=["--all"])
          KubernetesPodOperator(task_id="c", image="elsewhere/loader:1", cmds=["loader"], arguments=["sync"])
          BashOperator(task_id="d", bash_command="cd /opt && loader sync")
          BashOperator(task_id="e", bash_command=make_command())
          DatabricksRunNowOperator(task_id="f", job_id=42)
          EcsRunTaskOperator(task_id="g", task_definition="loader:3", overrides={})
          SparkJob(task_id="h")
          BashOperator(task_id="quiet", bash_command="mkdir -p /tmp/x && echo done && sleep 5; exit 0")
  reads: []
  writes: []
  gaps:
    - job_not_found dag.py:9
    - job_not_found dag.py:10
    - job_not_found dag.py:11
    - job_not_found dag.py:12
    - job_not_found dag.py:13
    - job_not_found dag.py:14
    - job_not_found dag.py:15
    - operation_unsupported dag.py:16

- id: options-of-an-unseen-program-name-its-data
  why: Only an option that says which way the data goes counts, and the gap stays.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.providers.google.cloud.operators.kubernetes_engine import GKEStartPodOperator

      with DAG("d"):
          GKEStartPodOperator(task_id="a", image="elsewhere/report", arguments=[
              "report", "--input_bq_table", "lake.raw.owls", "--output-bucket", "public", "--output-prefix", "owls",
              "--table", "lake.raw.either", "--to", "ada.lovelace", "--log-output", "gs://logs/x", "--source-table", "bare"])
          GKEStartPodOperator(task_id="b", image="elsewhere/query", arguments=[
              "query", "--destination_table=daily${{ ds_nodash }}", "--dataset_id=mart", "--project_id=lake"])
  reads: [lake.raw.owls]
  writes: [public/owls, lake.mart.daily]
  confidence: {writes lake.mart.daily: speculative}
  gaps: [job_not_found dag.py:5, job_not_found dag.py:8]
  absent: [lovelace]

- id: a-script-as-bash-command-is-a-template-or-a-job
  files:
    dags/templated.sh: psql -c "delete from {{ params.area }}.a"
    dags/plain.sh: psql -c "delete from $AREA.b"
    dags/dag.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator

      with DAG("d"):
          BashOperator(task_id="a", bash_command="templated.sh", params={"area": "north"})
          BashOperator(task_id="b", bash_command="plain.sh", env={"AREA": "south"})
  reads: []
  writes: [north.a, south.b]
  jobs: [dags/dag.py#d.a writes north.a, dags/dag.py#d.b writes south.b]

- id: an-argument-with-two-values-deep-in-a-description
  files:
    copy.py: |
      import sys

      spark.sql(f"insert into {sys.argv[1]}.b (a) select a from {sys.argv[2]}")
    dag.py: |
      import os
      from airflow import DAG
      from airflow.providers.google.cloud.operators.dataproc import DataprocSubmitJobOperator

      area = "trial" if os.getenv("TRIAL") else "live"
      with DAG("d"):
          DataprocSubmitJobOperator(task_id="a", job={"job": {"pyspark_job": {
              "main_python_file_uri": "gs://code/copy.py", "args": [area, f"{area}.a"]}}})
  reads: [trial.a, live.a]
  writes: [trial.b, live.b]
  columns: [trial.a.a -> trial.b.a, live.a.a -> live.b.a]
