# Files that hold no data are no datasets. The expected values are model-labelled.

- id: bookkeeping-state-markers-and-settings
  kind: python
  files:
    job.py: |
      import json
      import pathlib
      import boto3
      import requests

      s3 = boto3.client("s3")
      s3.download_file("lake", "tides/latest_load_date.json", "/tmp/latest_load_date.json")
      since = json.load(open("/tmp/latest_load_date.json"))["date"]
      known = requests.get("https://example.com/tides/metadata.json").json()
      rules = json.load(open("/opt/job/config/rivers/thames.json"))
      s3.upload_file("/tmp/tides.csv", "lake", "tides/tides.csv")
      with open("/tmp/sync_state.json", "w") as state:
          json.dump({"date": since}, state)
      s3.upload_file("/tmp/sync_state.json", "lake", "tides/sync_state.json")
      s3.upload_file("/tmp/client.crt", "lake", "client.crt")
      s3.put_object(Bucket="lake", Key="tides/_SUCCESS", Body=b"")
      pathlib.Path("/tmp/tides.done").write_text("yes")
  reads: [/tmp/tides.csv]
  writes: [lake/tides/tides.csv]
  gaps: [star_unresolved job.py:11]

- id: bookkeeping-names-that-are-data
  kind: python
  why: Each is loaded into a table, is tabular, or only has such a word in its name.
  files:
    job.py: |
      import boto3, json
      import pandas as pd
      import sqlite3

      link = sqlite3.connect("a.db")
      pd.DataFrame(json.load(open("in/metadata.json"))).to_sql("papers", link)
      json.load(open("in/sales_by_state.json"))
      json.load(open("in/paper_metadata.json"))
      open("in/state.csv").read()
      pd.read_json("in/status.json")
      boto3.client("s3").upload_file("out/token_transfers.json", "lake", "user_settings/all.json")
  reads: [in/metadata.json, in/sales_by_state.json, in/paper_metadata.json, in/state.csv, in/status.json, out/token_transfers.json]
  writes: [papers, lake/user_settings/all.json]
  gaps: [operation_unsupported job.py:6]

- id: bookkeeping-names-that-get-rows-or-are-copied
  kind: python
  why: The same kind of name is a note on the run where it gets no dataset's rows.
  files:
    job.py: |
      import boto3, json, pathlib, sqlite3

      s3 = boto3.client("s3")
      s3.download_file("lake", "in/order_state.json", "/tmp/order_state.json")
      rows = sqlite3.connect("a.db").execute("SELECT title FROM books").fetchall()
      s3.put_object(Bucket="lake", Key="books/metadata.json", Body=json.dumps(rows))
      s3.put_object(Bucket="lake", Key="tech-conf/talks.json", Body=json.dumps(rows))
      with open("out/status.json", "w") as out:
          json.dump(rows, out)
      pathlib.Path("out/manifest.json").write_text(json.dumps(rows))
      s3.put_object(Bucket="lake", Key="books/manifest.json", Body=json.dumps({"parts": 1}))
      with open("out/progress.json", "w") as out:
          json.dump({"done": True}, out)
      pathlib.Path("out/books.csv.done").write_text("yes")
  reads: [lake/in/order_state.json, books]
  writes: [/tmp/order_state.json, lake/books/metadata.json, lake/tech-conf/talks.json, out/status.json, out/manifest.json]
  gaps:
  - operation_unsupported job.py:6
  - operation_unsupported job.py:7
  - operation_unsupported job.py:9
  - operation_unsupported job.py:10

- id: bookkeeping-names-that-a-shell-script-exports-and-copies
  kind: shell
  files:
    run.sh: |
      psql -At -c "SELECT reading FROM devices" > device_state.json
      gsutil cp device_state.json gs://example-lake/raw/
      gsutil cp gs://example-inbox/orders.csv.ready gs://example-lake/orders.csv
  reads: [public.devices, device_state.json, example-inbox/orders.csv.ready]
  writes: [device_state.json, example-lake/raw/device_state.json, example-lake/orders.csv]

- id: bookkeeping-name-that-a-warehouse-loads
  kind: airflow
  files:
    dag.py: |
      from airflow import DAG
      from airflow.providers.amazon.aws.transfers.s3_to_redshift import S3ToRedshiftOperator

      with DAG("load"):
          S3ToRedshiftOperator(task_id="t", s3_bucket="lake", s3_key="app/settings.json", schema="raw", table="settings")
  reads: [lake/app/settings.json]
  writes: [raw.settings]
  gaps: [star_unresolved dag.py:5]

- id: bookkeeping-in-a-shell-script
  kind: shell
  files:
    run.sh: |
      psql -c "SELECT max(day) FROM tides" > last_run_date.txt
      gsutil cp last_run_date.txt gs://example-lake/tides/
      gsutil -m cp -r dags/* gs://example-deploy/code/
      cp conf/solr/fields.xml /srv/search/fields.xml
      gsutil cp tides.json gs://example-lake/tides/
  reads: [public.tides, tides.json]
  writes: [example-lake/tides/tides.json]
