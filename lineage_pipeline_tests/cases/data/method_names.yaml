# Methods of other libraries that share a name with one that moves data. The expected values are model-labelled.

- id: java-json-and-jdbc-objects-are-not-s3
  kind: jvm
  why: Jackson's putObject builds JSON and JDBC's getObject takes a column, also in a file that uses S3 too.
  files:
    Export.java: |
      import com.amazonaws.services.s3.AmazonS3;
      import com.fasterxml.jackson.databind.node.ObjectNode;

      public class Export {
        void run(ObjectNode top, java.sql.ResultSet row, AmazonS3 store, java.io.File file) throws Exception {
          top.putObject("header").put("id", 1);
          row.getObject("total");
          row.getObject("day", java.time.LocalDate.class);
          store.getObject("lake", "in/day.csv");
          store.putObject("lake", "out/day.csv", file);
        }
      }
  reads: [lake/in/day.csv]
  writes: [lake/out/day.csv]

- id: java-s3-is-known-by-its-client
  kind: jvm
  why: With a wildcard import, the field's type or the variable's name says that it is S3.
  files:
    Export.java: |
      public class Export {
        private AmazonS3 store;
        void run(Object s3Client) {
          store.getObject("lake", "a.csv");
          s3Client.putObject("lake", "b.csv", "text");
        }
      }
  reads: [lake/a.csv]
  writes: [lake/b.csv]

- id: java-other-object-store-is-a-gap
  kind: jvm
  why: Alibaba's client has S3's methods, and writes no S3 bucket.
  files:
    Export.java: |
      import com.aliyun.oss.OSS;

      public class Export {
        void run(OSS store, java.io.File file, Parcel parcel, ResourceBundle texts) {
          store.putObject("lake", "out/day.csv", file);
          parcel.readString("title");
          texts.getObject("greeting");
        }
      }
  reads: []
  writes: []
  gaps: [operation_unsupported Export.java:5]

- id: python-namesakes-that-move-no-dataset
  kind: python
  why: None of these is a file, a table, a bucket or a topic.
  files:
    office.py: |
      import openpyxl, pdfplumber, mechanize, safetensors, ui

      sheet = openpyxl.Workbook().active
      sheet.insert_rows(2)
      sheet.insert_rows(3, 4)
      page.extract_table()
      page.extract_table({"vertical_strategy": "lines"})
      mechanize.Browser().open("https://example.com/login")
      ui.dialogs.open("settings")
      chart.get_data("sales")
      vault.load_file("model.bin", api_key="k")
      event.data.object.get("id")
      current_style.copy_from("heading", "title")
      widget.read_text("caption")
  reads: []
  writes: []

- id: python-namesakes-that-may-move-data
  kind: python
  why: These clients are not known, so what they move is a gap and no guess.
  files:
    sync.py: |
      from vendor import box_client, catalog, loader

      box_client.upload_file("out.csv", "reports", "out.csv")
      box_client.download_file("reports", "in.csv", "in.csv")
      catalog.read_table("sales")
      loader.run_copy("staging", "live")
      loader.run_extract("orders", "daily")
  reads: []
  writes: []
  gaps:
  - operation_unsupported sync.py:3
  - operation_unsupported sync.py:4
  - operation_unsupported sync.py:5
  - operation_unsupported sync.py:6
  - operation_unsupported sync.py:7

- id: python-other-query-languages
  kind: python
  why: A spreadsheet's title is no file, and Salesforce's, InfluxDB's and Cosmos DB's queries name no table of a SQL database.
  files:
    pull.py: |
      import gspread
      from azure.cosmos import CosmosClient
      from influxdb import InfluxDBClient
      from simple_salesforce import Salesforce

      gspread.service_account().open("Budget 2024").sheet1.get_all_records()
      Salesforce().query("SELECT Id, Name FROM Account")
      InfluxDBClient().query("SELECT value FROM cpu_load")
      CosmosClient("u").get_database_client("d").get_container_client("c").query_items("SELECT c.id FROM c WHERE c.a = 1")
  reads: [gsheets://default/Budget 2024]
  writes: []
  gaps:
  - operation_unsupported pull.py:7
  - operation_unsupported pull.py:8
  - operation_unsupported pull.py:9

- id: python-clients-that-a-function-is-handed
  kind: python
  why: The file's imports, the receiver's name or the path say what a method means.
  files:
    jobs.py: |
      import boto3

      def run(client, hook, storage, reader, rows):
          client.upload_file("out.csv", "lake", "out.csv")
          hook.insert_rows("mart.visits", rows)
          storage.open("in/a.csv").read()
          reader.read_parquet("in/b")
  reads: [out.csv, in/a.csv, in/b]
  writes: [lake/out.csv, mart.visits]
  gaps: ["star_unresolved jobs.py:4"]
