# Clients of buckets and of stores that have no SQL. The expected values are model-labelled.

- id: objects-that-a-listing-gives
  why: Each lies below the prefix of its listing, in that listing's bucket.
  files:
    pull.py: |
      import boto3
      from google.cloud import storage

      s3 = boto3.client("s3")
      for page in s3.get_paginator("list_objects_v2").paginate(Bucket="harbour", Prefix="tides/"):
          for entry in page["Contents"]:
              s3.get_object(Bucket="harbour", Key=entry["Key"])
      for blob in storage.Client().list_blobs("pier", prefix="winds"):
          blob.download_as_text()
  reads: ["s3://harbour/tides/{key}", "gs://pier/winds/{key}"]
  writes: []
  gaps: ["template_hole pull.py:7", "template_hole pull.py:9"]

- id: objects-that-earlier-calls-name
  why: The account, the container and the key come from the calls that made the client.
  files:
    push.py: |
      import s3fs
      from azure.storage.blob import BlobClient, BlobServiceClient
      from azure.storage.filedatalake import DataLakeServiceClient
      from google.cloud import storage

      service = BlobServiceClient("https://port.blob.core.windows.net")
      service.get_container_client("raw").upload_blob("a.bin", b"")
      BlobClient.from_connection_string(secret, container_name="raw", blob_name="b.bin").download_blob()
      lake = DataLakeServiceClient("https://port.dfs.core.windows.net").get_file_system_client("mart")
      lake.get_directory_client("day").get_file_client("c.bin").upload_data(b"")
      bucket = storage.Client().bucket("pier")
      bucket.copy_blob(bucket.blob("d.bin"), bucket, "e.bin")
      bucket.blob("f.bin").open("w")
      s3fs.S3FileSystem().open("harbour/g.bin", "wb")
  reads: [wasbs://raw/b.bin, gs://pier/d.bin]
  writes:
    - abfss://raw@port.dfs.core.windows.net/a.bin
    - abfss://mart@port.dfs.core.windows.net/day/c.bin
    - gs://pier/e.bin
    - gs://pier/f.bin
    - s3://harbour/g.bin

- id: stores-that-have-no-sql
  why: Collections, indices, sheets and remote files are datasets. A mapping that is named after a server is none.
  files:
    stores.py: |
      import boto3, gspread, pymongo
      from elasticsearch import Elasticsearch
      from sodapy import Socrata

      def work(sftp, sftp_settings, collection):
          pymongo.MongoClient()["port"].ferries.find({})
          boto3.resource("dynamodb").Table("berths").put_item(Item={})
          Elasticsearch().index(index="crossings", document={})
          gspread.service_account().open("Fares").worksheet("Winter").get_all_records()
          Socrata("data.example.org", None).upsert("abcd-1234", [])
          sftp.get("/out/tides.bin", "in/tides.bin")
          sftp_settings.get("host", "ferry")
          collection.insert_many([])
  reads: [mongodb://default/port.ferries, gsheets://default/Fares/Winter, sftp://default/out/tides.bin]
  writes: [dynamodb://default/berths, elasticsearch://default/crossings, socrata://default/abcd-1234, in/tides.bin]
  gaps: ["name_unknown stores.py:13"]

- id: files-of-other-libraries-and-rows-sent-to-the-web
  why: Each call moves data, so each is an edge or a gap.
  files:
    files.py: |
      import xml.etree.ElementTree as ET
      import arcpy, joblib, requests, xlsxwriter

      ET.parse("in/piers.xml")
      joblib.load("in/model.pkl")
      xlsxwriter.Workbook("out/fares.xlsx")
      requests.get("https://example.org/maps/coast.zip")
      arcpy.da.SearchCursor("links/gis.sde/sea.buoys", ["id"])
      requests.post("https://example.org/rows", data=open("in/rows.bin", "rb"))
  reads: [in/piers.xml, in/model.pkl, maps/coast.zip, sea.buoys, in/rows.bin]
  writes: [out/fares.xlsx]
  gaps: ["operation_unsupported files.py:9"]

- id: luigi-tasks-of-a-database
  why: A task that has only attributes runs its query, and a parameter has its default.
  files:
    tasks.py: |
      import luigi
      from luigi.contrib import postgres

      class Export(luigi.ExternalTask):
          kind = luigi.Parameter(default="tides")

          def output(self):
              return luigi.LocalTarget(f"out/{self.kind}.bin")

      class Load(postgres.CopyToTable):
          table = "raw.tides"

          def requires(self):
              return Export()
    queries.py: |
      from luigi.contrib import postgres

      class Refresh(postgres.PostgresQuery):
          query = "INSERT INTO mart.tides (height) SELECT height FROM raw.tides"
  reads: [out/tides.bin, raw.tides]
  writes: [raw.tides, mart.tides]
  gaps: ["operation_unsupported tasks.py:13"]

- id: many-joins-with-no-condition
  why: The parser would take exponential time over them, so the statement is a gap that keeps its tables.
  dialect: postgres
  files:
    wide.sql: |
      SELECT 1 FROM t JOIN t b JOIN t c JOIN t d JOIN t e JOIN t f JOIN t g JOIN t h JOIN t i JOIN t j JOIN t k JOIN t l
        JOIN t m JOIN t n JOIN t o JOIN t p JOIN t q JOIN t r JOIN t s JOIN t u JOIN t v JOIN t w JOIN t x JOIN t y;
  reads: [t]
  writes: []
  gaps: ["statement_unreadable wide.sql:1"]

- id: file-systems-of-buckets-and-a-hook-for-the-web
  why: A path with no scheme is in the file system's bucket, and a reply that is stored is a gap.
  files:
    copy.py: |
      import s3fs
      from airflow.providers.http.hooks.http import HttpHook

      s3fs.S3FileSystem().put("out/owls.bin", "pond/owls.bin")
      open("out/bats.bin", "wb").write(HttpHook().run("v1/bats").content)
  reads: [out/owls.bin]
  writes: [s3://pond/owls.bin, out/bats.bin]
  gaps: ["source_not_a_dataset copy.py:5", "operation_unsupported copy.py:5"]

- id: resources-of-a-dlt-pipeline
  why: Each is loaded into the table of its name. A mode is no path, and a device no dataset.
  files:
    load.py: |
      import dlt
      from dlt.sources.rest_api import rest_api_source
      from dlt.sources.sql_database import sql_database

      @dlt.resource(name="owls")
      def night_birds():
          yield {}

      @dlt.resource
      def bats():
          yield {}

      @dlt.source
      def zoo():
          return night_birds(), bats

      pipeline = dlt.pipeline(destination="snowflake", dataset_name="raw")
      pipeline.run(zoo())
      pipeline.run(rest_api_source({"resources": ["moths", {"name": "flies"}]}))
      pipeline.run(sql_database("mysql://pond/life").with_resources("newts"))
      open("/dev/null", "w")
      open("wb")
  reads: [life.newts]
  writes: [raw.owls, raw.bats, raw.moths, raw.flies, raw.newts]
  gaps: ["star_unresolved load.py:20", "name_unknown load.py:22"]

- id: calls-that-only-resemble-those-of-clients
  why: None of them moves data.
  files:
    other.py: |
      import requests
      from elasticsearch import Elasticsearch

      def work(collection, frame, slack_hook, message):
          collection.find("div")
          frame.count(index=1)
          slack_hook.run(message)
          requests.get("https://github.com/zoo/tool/releases/download/v1/tool.zip")
  reads: []
  writes: []
