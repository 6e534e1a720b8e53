# Work that Python describes, and something else runs.

- id: airflow-loads-by-a-stated-schema
  kind: airflow
  why: A schema gives the table its columns, so that a star over it resolves. JSON is loaded by name.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.providers.google.cloud.operators.bigquery import BigQueryCreateEmptyTableOperator
      from airflow.providers.google.cloud.transfers.gcs_to_bigquery import GCSToBigQueryOperator

      with DAG("d"):
          GCSToBigQueryOperator(
              task_id="load", bucket="yard", source_objects=["crates.json"], source_format="NEWLINE_DELIMITED_JSON",
              destination_project_dataset_table="raw.crates",
              schema_fields=[{"name": "id", "type": "INT64"}, {"name": "weight", "type": "INT64"}],
          )
          BigQueryCreateEmptyTableOperator(
              task_id="view", dataset_id="mart", table_id="crates", view={"query": "SELECT * FROM raw.crates"}
          )
  reads: [crates.json]
  writes: [raw.crates, mart.crates]
  columns: [crates.json.id -> raw.crates.id, crates.json.weight -> raw.crates.weight,
    raw.crates.id -> mart.crates.id, raw.crates.weight -> mart.crates.weight]
  schemas: {raw.crates: [id, weight]}
  gaps: []

- id: bigquery-client-and-hook
  kind: python
  why: The client's objects and the hook's configuration describe the same jobs.
  files:
    job.py: |
      from airflow.providers.google.cloud.hooks.bigquery import BigQueryHook
      from google.cloud import bigquery

      client = bigquery.Client()
      view = bigquery.Table("shop.mart.heavy")
      view.view_query = "SELECT id FROM shop.raw.crates WHERE weight > 9"
      client.create_table(view)
      BigQueryHook().insert_job(configuration={"query": {
          "query": "SELECT weight FROM shop.raw.crates",
          "destinationTable": {"projectId": "shop", "datasetId": "mart", "tableId": "weights"},
      }})
  reads: [shop.raw.crates]
  writes: [shop.mart.heavy, shop.mart.weights]
  columns: [raw.crates.id -> mart.heavy.id, raw.crates.weight -> mart.weights.weight]

- id: airflow-submits-work-to-a-cluster
  kind: airflow
  why: A request names a script and a query. A jar cannot be read.
  files:
    jobs/tidy.py: spark.sql("INSERT INTO mart.tidy (id) SELECT id FROM raw.crates")
    dag.py: |
      from airflow import DAG
      from airflow.providers.google.cloud.operators.dataproc import DataprocSubmitJobOperator as Submit

      with DAG("d"):
          Submit(task_id="a", job={"pyspark_job": {"main_python_file_uri": "gs://code/jobs/tidy.py"}})
          Submit(task_id="b", job={"hive_job": {"query_list": {"queries": ["INSERT INTO mart.n (id) SELECT id FROM mart.tidy"]}}})
          Submit(task_id="c", job={"spark_job": {"main_class": "org.example.Main"}})
  reads: [raw.crates]
  writes: [mart.tidy, mart.n]
  executes: [dag.py#d.a -> jobs/tidy.py]
  gaps: ['job_not_found dag.py:7']

- id: airflow-params-that-a-loop-reuses
  kind: airflow
  dialect: postgres
  why: Each task keeps the params that it was made with.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      params = {}
      with DAG("d"):
          for name in ("north", "south"):
              params["name"] = name
              PostgresOperator(task_id=name, params=params, sql="DELETE FROM raw.{{ params.name }}")
  reads: []
  writes: [raw.north, raw.south]
  jobs: [dag.py#d.north writes raw.north, dag.py#d.south writes raw.south]

- id: luigi-tasks-and-what-they-require
  kind: python
  why: A task is a job, whose input is the output of the task that it requires, with that one's parameters.
  files:
    flow.py: |
      import luigi

      class Fetch(luigi.Task):
          shop = luigi.Parameter()

          def output(self):
              return luigi.LocalTarget("data/" + self.shop + ".csv")

          def run(self):
              with self.output().open("w") as out:
                  out.write("id")

      class Total(luigi.Task):
          def requires(self):
              return Fetch(shop="north")

          def output(self):
              return luigi.LocalTarget("data/total.csv")

          def run(self):
              with self.input().open() as rows, self.output().open("w") as out:
                  out.write(rows.read())
  reads: []
  writes: [data/north.csv, data/total.csv]
  jobs: [flow.py#Fetch.run writes data/north.csv, flow.py#Total.run reads data/north.csv, flow.py#Total.run writes data/total.csv]
  relations: [flow.py#Total.run depends_on flow.py#Fetch.run]
  gaps: ['operation_unsupported flow.py:22']

- id: orm-inserts-the-records-of-a-frame
  kind: python
  dialect: postgres
  why: The frame's columns are the model's attributes, one of which has another name in the table.
  files:
    job.py: |
      import pandas as pd
      from sqlalchemy import Column, Integer
      from sqlalchemy.orm import Session, declarative_base

      class Crate(declarative_base()):
          __tablename__ = "crates"
          id = Column(Integer)
          weight = Column("kg", Integer)

      frame = pd.read_sql("SELECT id, weight FROM raw.boxes", engine)
      Session(engine).bulk_insert_mappings(Crate, frame.to_dict("records"))
  reads: [raw.boxes]
  writes: [crates]
  columns: [raw.boxes.id -> crates.id, raw.boxes.weight -> crates.kg]

- id: a-message-is-no-statement
  kind: shell
  why: Prose may start with a word of SQL. A real statement that goes to an unknown command is still a gap.
  files:
    a.sh: |
      announce "Create the tables first."
      announce "Select one of these options"
      send_on "DELETE FROM raw.crates WHERE note = 'the end.'"
  reads: []
  writes: []
  gaps: ['dynamic_sql a.sh:3']

- id: informix-is-not-sql-server
  kind: python
  why: An address that holds `informixserver=` names no SQL Server.
  files:
    job.py: |
      url = "jdbc:informix-sqli://db:9088/yard:INFORMIXSERVER=sqlserver1"
      spark.read.jdbc(url, "crates").write.saveAsTable("mart.crates")
  reads: [yard.crates]
  writes: [mart.crates]
  absent: [mssql]
  gaps: ["star_unresolved job.py:2"]
