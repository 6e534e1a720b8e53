# The expected values in this file are model-labelled. Names are made up.

- id: a-dbt-cloud-job-runs-what-the-settings-say
  dialect: postgres
  why: The job that no link names stays a gap, and runs nothing.
  files:
    .lineage/config.yaml: |
      links:
        - dbt_cloud_job: 41
          runs: {dbt: transform, select: "tag:daily +marts.sums"}
    dags/d.py: |
      from airflow import DAG
      from airflow.providers.dbt.cloud.operators.dbt import DbtCloudRunJobOperator
      with DAG("d"):
          DbtCloudRunJobOperator(task_id="known", job_id=41)
          DbtCloudRunJobOperator(task_id="other", job_id=411)
    transform/dbt_project.yml: "name: p"
    transform/models/base.sql: select k from raw.t
    transform/models/marts/sums.sql: "select k from {{ ref('base') }}"
    transform/models/marts/later.sql: "select k from {{ ref('sums') }}"
    transform/models/today.sql: "{{ config(tags=['daily']) }} select k from raw.t"
  reads: [raw.t]
  writes: [base, sums, later, today]
  executes:
    - dags/d.py#d.known -> transform/models/base.sql
    - dags/d.py#d.known -> transform/models/marts/sums.sql
    - dags/d.py#d.known -> transform/models/today.sql
  gaps: ["link_not_stated dags/d.py:5"]

- id: a-job-runs-the-script-that-the-settings-say
  dialect: postgres
  why: A link that names nothing is a gap at its own line.
  files:
    .lineage/config.yaml: |
      links:
        - job: dags/d.py#d.go
          runs: {script: jobs/load.sql}
        - job: dags/d.py#d.gone
          runs: {script: jobs/load.sql}
        - job: dags/d.py#d.go
          runs: {dbt: nowhere}
    dags/d.py: |
      from airflow import DAG
      from airflow.operators.trigger_dagrun import TriggerDagRunOperator
      with DAG("d"):
          TriggerDagRunOperator(task_id="go", trigger_dag_id="kept_elsewhere")
    jobs/load.sql: insert into mart.x (k) select k from raw.t
  reads: [raw.t]
  writes: [mart.x]
  executes: ["dags/d.py#d.go -> jobs/load.sql"]
  gaps: ["reference_not_found .lineage/config.yaml:4", "reference_not_found .lineage/config.yaml:6"]
