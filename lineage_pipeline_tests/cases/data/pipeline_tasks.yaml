# What tasks and flows do through factories, other programs and clients. The expected values are model-labelled.

- id: each-flow-of-a-factory-is-a-job
  why: Every flow has the arguments of its own call, also where the factory is in another file. A subflow is part of its caller.
  dialect: postgres
  files:
    factory.py: |
      import psycopg2
      from prefect import flow

      def make(table):
          @flow(name=f"load_{table}")
          def run(table: str = table, schema: str = "night"):
              psycopg2.connect("").cursor().execute(f"INSERT INTO {schema}.{table} (n) SELECT n FROM raw.{table}")
          return run
    flows.py: |
      from factory import make

      owls = make("owls")
      gulls = make("gulls")
      make("bats")(schema="cave")
  jobs:
  - flows.py#load_owls reads raw.owls
  - flows.py#load_owls writes night.owls
  - flows.py#load_gulls reads raw.gulls
  - flows.py#load_gulls writes night.gulls
  - flows.py reads raw.bats
  - flows.py writes cave.bats
  reads: [raw.owls, raw.gulls, raw.bats]
  writes: [night.owls, night.gulls, cave.bats]

- id: each-closure-of-a-factory-is-followed
  why: A scheduler that is not known will call each of them.
  dialect: postgres
  files:
    jobs.py: |
      import psycopg2

      def make(table):
          def run():
              psycopg2.connect("").cursor().execute(f"DELETE FROM night.{table}")
          return run

      JOBS = [make("owls"), make("gulls")]
  reads: []
  writes: [night.owls, night.gulls]

- id: unknown-clients-that-move-data-are-gaps
  why: A name such as upload says so, and so does a verb with a data file. A model's download and a button move none.
  files:
    send.py: |
      import nltk
      import streamlit as st
      import warehouse_kit as kit

      kit.Storage("night").upload(path="/out/owls")
      kit.save_sheet("/out/owls.xlsx")
      nltk.download("punkt")
      st.download_button("Owls", file_name="owls.csv")
      kit.load_settings("config.json")
      kit.get_upload_status("7")
  reads: []
  writes: []
  gaps: ["operation_unsupported send.py:5", "operation_unsupported send.py:6"]

- id: swift-objects-and-workbooks
  why: An object keeps its name unless an option gives another.
  files:
    move.py: |
      import openpyxl
      from swiftclient.service import SwiftService, SwiftUploadObject

      swift = SwiftService()
      swift.download(container="feed", objects=["owls.zip"], options={"out_file": "/in/birds.zip"})
      swift.upload("public", [SwiftUploadObject("/out/gulls.zip", object_name="day/gulls.zip")])
      openpyxl.load_workbook("/in/terns.xlsx")
  reads: [feed/owls.zip, /out/gulls.zip, /in/terns.xlsx]
  writes: [/in/birds.zip, public/day/gulls.zip]

- id: an-imported-statement-by-its-name-in-globals
  why: Only the one that is named is run.
  dialect: postgres
  files:
    statements.py: |
      OWLS = "DELETE FROM night.owls"
      GULLS = "DELETE FROM night.gulls"
    run.py: |
      import psycopg2
      from statements import GULLS, OWLS

      psycopg2.connect("").cursor().execute(globals()["OWLS"])
  reads: []
  writes: [night.owls]

- id: ogr2ogr-between-files-and-tables
  why: The target comes first. A table is named by -nln or like its file, and an option's value is no path.
  files:
    load.sh: |
      ogr2ogr -overwrite -skipfailures -f PostgreSQL "PG:dbname=maps password=Tq7hoot9Zx41" /in/nests.shp -nln geo.nests -spat 1 -2 3 4
      ogr2ogr -lco SCHEMA=geo --config PG_USE_COPY YES PG:dbname=maps /vsis3/survey/ponds.geojson
      ogr2ogr -f GeoJSON /out/woods.geojson PG:dbname=maps -sql "SELECT geom FROM geo.woods"
      shp2pgsql -s 4326 -I /in/hedges.shp geo.hedges | psql maps
  reads: [/in/nests.shp, ponds.geojson, geo.woods, /in/hedges.shp]
  writes: [geo.nests, geo.ponds, /out/woods.geojson, geo.hedges]
  gaps: ["operation_unsupported load.sh:1", "operation_unsupported load.sh:2", "operation_unsupported load.sh:3", "operation_unsupported load.sh:4"]
  absent: [Tq7hoot9Zx41]

- id: a-dump-that-one-task-makes-and-another-runs
  why: The SQL file is not in the tree, and the command that makes it names its table.
  files:
    dags/maps.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator

      with DAG("maps"):
          BashOperator(task_id="dump", bash_command="ogr2ogr -f PGDump -nln geo.nests /work/nests.sql /in/nests.shp")
          BashOperator(task_id="load", bash_command="psql maps < /work/nests.sql")
  reads: [/in/nests.shp, /work/nests.sql]
  writes: [/work/nests.sql, geo.nests]
  gaps: ["operation_unsupported dags/maps.py:5"]

- id: options-of-an-unseen-program-inside-a-command-line
  why: A lone bucket holds the relative output, if an option tells its cloud. Without a bucket, that path names nothing.
  files:
    dags/export.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator

      with DAG("export"):
          KubernetesPodOperator(task_id="a", image="kit", cmds=["bash", "-c"], arguments=["kit export --gcs-bucket lake -o day/owls.txt && echo done"])
          BashOperator(task_id="b", bash_command="kit copy --input s3://feed/gulls.csv --output work/gulls.csv")
  reads: [feed/gulls.csv]
  writes: [lake/day/owls.txt]
  gaps: ["job_not_found dags/export.py:6", "job_not_found dags/export.py:7"]

- id: deployed-code-is-no-data
  why: Only the last command copies data.
  files:
    deploy.sh: |
      gsutil cp jobs/load.py gs://night/code/
      gsutil -m rsync -r dags gs://night/dags
      gsutil cp /out/owls.zip gs://night/in/owls.zip
  reads: [/out/owls.zip]
  writes: [night/in/owls.zip]

- id: a-bigquery-job-runs-in-its-project
  why: The two tasks name one table, though a table of that name is in another project too.
  files:
    dags/night.py: |
      from airflow import DAG
      from airflow.providers.google.cloud.operators.bigquery import BigQueryInsertJobOperator

      with DAG("night"):
          BigQueryInsertJobOperator(task_id="a", project_id="live", configuration={"query": {"query": "DELETE FROM night.owls WHERE true"}})
          BigQueryInsertJobOperator(task_id="b", configuration={"query": {"query": "INSERT INTO live.night.owls (n) SELECT n FROM trial.night.owls"}})
  reads: [trial.night.owls]
  writes: [live.night.owls]

- id: backticks-around-a-whole-name-mean-bigquery
  why: The client is not known, and no other engine reads this as three parts.
  files:
    count.py: |
      import warehouse_kit as kit

      kit.read_sql("SELECT n FROM `live-1.night.owls`")
  reads: [bigquery/live-1.night.owls]
  writes: []
