# The expected values are model-labelled. Every project and name here is made up.

- id: copy-for-each-table-that-a-trigger-names
  why: The pipeline gives up its holed copy, and no credential is kept.
  files:
    adf/linkedService/quay.json: |
      {"name": "quay", "properties": {"type": "AzureSqlDatabase", "typeProperties": {
        "connectionString": "Data Source=quay;Initial Catalog=bay;Password=Tr0ub4dor9x"}}}
    adf/linkedService/lake.json: |
      {"name": "lake", "properties": {"type": "AzureBlobFS", "typeProperties": {"url": "https://lake.dfs.core.windows.net/"}}}
    adf/dataset/any_table.json: |
      {"name": "any_table", "properties": {"type": "AzureSqlTable", "linkedServiceName": {"referenceName": "quay"},
        "parameters": {"name": {"type": "string"}},
        "typeProperties": {"schema": "dbo", "table": {"value": "@dataset().name", "type": "Expression"}}}}
    adf/dataset/raw_file.json: |
      {"name": "raw_file", "properties": {"type": "Parquet", "linkedServiceName": {"referenceName": "lake"},
        "typeProperties": {"location": {"type": "AzureBlobFSLocation", "fileSystem": "raw",
          "fileName": "@{toLower(dataset().name)}.parquet"}}}}
    adf/pipeline/land.json: |
      {"name": "land", "properties": {"parameters": {"tables": {"type": "array"}}, "activities": [
        {"name": "each", "type": "ForEach", "typeProperties": {"items": "@pipeline().parameters.tables", "activities": [
          {"name": "copy", "type": "Copy",
           "inputs": [{"referenceName": "any_table", "parameters": {"name": "@item().table"}}],
           "outputs": [{"referenceName": "raw_file", "parameters": {"name": "@concat('all_', item()['table'])"}}],
           "typeProperties": {"source": {"type": "AzureSqlSource"}, "sink": {"type": "ParquetSink"},
             "translator": {"mappings": [{"source": {"name": "boat"}, "sink": {"name": "vessel"}}]}}}]}}]}}
    adf/trigger/nightly.json: |
      {"name": "nightly", "properties": {"pipelines": [{"pipelineReference": {"referenceName": "land"},
        "parameters": {"tables": [{"table": "Nets"}, {"table": "Pots"}]}}]}}
  reads: [bay.dbo.nets, bay.dbo.pots]
  writes: [all_nets.parquet, all_pots.parquet]
  names:
    - mssql://quay:1433 bay.dbo.nets
    - mssql://quay:1433 bay.dbo.pots
    - abfss://raw@lake.dfs.core.windows.net all_nets.parquet
    - abfss://raw@lake.dfs.core.windows.net all_pots.parquet
  columns: [bay.dbo.nets.boat -> all_nets.parquet.vessel, bay.dbo.pots.boat -> all_pots.parquet.vessel]
  absent: [Tr0ub4dor9x]

- id: only-values-that-name-something-are-passed-on
  why: A label for log rows leaves the work with the pipelines. A table's name gets through a variable and a child.
  files:
    adf/pipeline/log.json: |
      {"name": "log", "properties": {"activities": [{"name": "note", "type": "Script", "typeProperties": {"scripts": [
        {"text": "INSERT INTO runs (label) VALUES ('@{pipeline().parameters.label}'); DELETE FROM locks WHERE label = '@{pipeline().parameters.label}'"}]}}]}}
    adf/pipeline/clear.json: |
      {"name": "clear", "properties": {"activities": [{"name": "empty", "type": "Script", "typeProperties": {"scripts": [
        {"text": "DELETE FROM @{pipeline().parameters['table']} WHERE label = '@{pipeline().parameters.label}'"}]}}]}}
    adf/pipeline/top.json: |
      {"name": "top", "properties": {"activities": [
        {"name": "set", "type": "SetVariable", "typeProperties": {"variableName": "full", "value": "old_@{pipeline().parameters.kind}"}},
        {"name": "clear", "type": "ExecutePipeline", "dependsOn": [{"activity": "set"}], "typeProperties": {"pipeline": {"referenceName": "clear"},
          "parameters": {"table": "@variables('full')", "label": "@pipeline().parameters.label"}}},
        {"name": "log", "type": "ExecutePipeline", "typeProperties": {"pipeline": {"referenceName": "log"},
          "parameters": {"label": "@pipeline().parameters.label"}}}]}}
    adf/trigger/nets.json: |
      {"name": "nets", "properties": {"pipelines": [{"pipelineReference": {"referenceName": "top"}, "parameters": {"kind": "nets", "label": "north"}}]}}
  reads: []
  writes: [runs, locks, old_nets]
  jobs:
    - adf/pipeline/log.json#note writes runs
    - adf/pipeline/log.json#note writes locks
    - adf/trigger/nets.json writes old_nets

- id: snowflake-accounts-stay-apart
  files:
    adf/linkedService/north.json: |
      {"name": "north", "properties": {"type": "SnowflakeV2", "typeProperties": {"accountIdentifier": "ab123.west-europe.azure", "database": "BAY"}}}
    adf/linkedService/south.json: |
      {"name": "south", "properties": {"type": "SnowflakeV2", "typeProperties": {
        "accountIdentifier": "QUAY-SOUTH", "host": "QUAY-SOUTH.snowflakecomputing.com", "database": "BAY"}}}
    adf/pipeline/clear.json: |
      {"name": "clear", "properties": {"activities": [
        {"name": "north", "type": "Script", "linkedServiceName": {"referenceName": "north"}, "typeProperties": {"scripts": [{"text": "DELETE FROM raw.nets"}]}},
        {"name": "south", "type": "Script", "linkedServiceName": {"referenceName": "south"}, "typeProperties": {"scripts": [{"text": "SELECT 1 FROM raw.nets"}]}}]}}
  reads: [bay.raw.nets]
  writes: [bay.raw.nets]
  names: [snowflake://ab123.west-europe.azure BAY.RAW.NETS, snowflake://quay-south BAY.RAW.NETS]

- id: notebook-with-a-pipelines-variable
  files:
    pipeline/load.json: |
      {"name": "load", "properties": {"activities": [
        {"name": "publish", "type": "Script", "dependsOn": [{"activity": "pause"}],
         "typeProperties": {"scripts": [{"text": "INSERT INTO dbo.fleet (boat) SELECT boat FROM dbo.@{variables('table')}"}]}},
        {"name": "pause", "type": "Wait", "dependsOn": [{"activity": "clean"}]},
        {"name": "clean", "type": "DatabricksNotebook", "dependsOn": [{"activity": "choose"}],
         "typeProperties": {"notebookPath": "/Shared/notebooks/clean", "baseParameters": {"table": "@variables('table')"}}},
        {"name": "choose", "type": "SetVariable", "typeProperties": {"variableName": "table", "value": "nets"}},
        {"name": "old", "type": "Custom", "state": "Inactive"},
        {"name": "batch", "type": "Custom"}]}}
    notebooks/clean.py: |
      # Databricks notebook source
      spark.table("raw." + dbutils.widgets.get("table")).select("boat").write.saveAsTable("mart.boats")
  reads: [raw.nets, dbo.nets]
  writes: [mart.boats, dbo.fleet]
  relations:
    - pipeline/load.json#publish depends_on pipeline/load.json#clean
    - pipeline/load.json schedules pipeline/load.json#publish
    - pipeline/load.json schedules pipeline/load.json#clean
    - pipeline/load.json schedules pipeline/load.json#batch
  gaps: [operation_unsupported pipeline/load.json:9]

- id: fabric-pipeline
  files:
    load.DataPipeline/pipeline-content.json: |
      {"properties": {"activities": [
        {"name": "copy", "type": "Copy", "typeProperties": {
          "source": {"type": "SqlServerSource", "sqlReaderQuery": "SELECT boat FROM dbo.nets",
            "datasetSettings": {"type": "SqlServerTable", "typeProperties": {"database": "quay"}}},
          "sink": {"type": "LakehouseTableSink", "datasetSettings": {"type": "LakehouseTable",
            "linkedService": {"name": "bay", "properties": {"type": "Lakehouse"}}, "typeProperties": {"table": "nets"}}}}},
        {"name": "clean", "type": "TridentNotebook", "typeProperties": {"notebookId": "4c1d"}}]}}
    clean.Notebook/.platform: '{"config": {"logicalId": "4c1d"}}'
    clean.Notebook/notebook-content.py: |
      # Fabric notebook source
      spark.table("bay.nets").select("boat").write.saveAsTable("bay.boats")
  reads: [quay.dbo.nets]
  writes: [bay.nets, bay.boats]
  columns: [quay.dbo.nets.boat -> bay.nets.boat, bay.nets.boat -> bay.boats.boat]
  executes: ["load.DataPipeline/pipeline-content.json#clean -> clean.Notebook/notebook-content.py"]

- id: fabric-items-by-their-ids
  why: An id names the lakehouse, also from a library. The label that Fabric makes up for an expression names nothing.
  files:
    bay.Lakehouse/.platform: '{"config": {"logicalId": "77aa"}}'
    settings.VariableLibrary/variables.json: '{"variables": [{"name": "lake", "value": "77aa"}]}'
    tidy.Dataflow/.platform: '{"config": {"logicalId": "9e0f"}}'
    tidy.Dataflow/mashup.pq: |
      section Section1;
      shared boats = let Source = Sql.Database("pier", "quay"){[Schema="dbo", Item="boats"]}[Data] in Table.SelectColumns(Source, {"hull"});
    load.DataPipeline/pipeline-content.json: |
      {"properties": {"libraryVariables": {"lake_id": {"libraryName": "settings", "variableName": "lake"}}, "activities": [
        {"name": "known", "type": "Copy", "typeProperties": {
          "source": {"type": "FabricSqlDatabaseSource", "sqlReaderQuery": "SELECT boat FROM dbo.nets", "datasetSettings": {
            "type": "FabricSqlDatabaseTable", "connectionSettings": {"name": "harbour", "properties": {"type": "FabricSqlDatabase"}}}},
          "sink": {"type": "LakehouseTableSink", "datasetSettings": {"type": "LakehouseTable", "typeProperties": {"table": "nets"},
            "linkedService": {"name": "0a1b2c3d_0000_4000_8000_0a1b2c3d4e5f", "properties": {"type": "Lakehouse",
              "typeProperties": {"artifactId": "@pipeline().libraryVariables.lake_id"}}}}}}},
        {"name": "unknown", "type": "Lookup", "typeProperties": {"source": {"type": "LakehouseTableSource"},
          "datasetSettings": {"type": "LakehouseTable", "typeProperties": {"table": "pots"},
            "linkedService": {"name": "1a1b2c3d_0000_4000_8000_0a1b2c3d4e5f", "properties": {"type": "Lakehouse",
              "typeProperties": {"artifactId": "@item().lake"}}}}}},
        {"name": "tidy", "type": "RefreshDataflow", "typeProperties": {"dataflowId": "9e0f"}},
        {"name": "show", "type": "PBISemanticModelRefresh", "typeProperties": {"datasetId": "5b5b"}}]}}
  reads: [harbour.dbo.nets, "{lake}.pots", quay.dbo.boats]
  writes: [bay.nets, boats]
  executes: ["load.DataPipeline/pipeline-content.json#tidy -> tidy.Dataflow/mashup.pq#boats"]
  gaps: ["template_hole load.DataPipeline/pipeline-content.json:8"]

- id: mapping-data-flow
  files:
    linkedService/quay.json: '{"name": "quay", "properties": {"type": "SqlServer"}}'
    dataflow/fleet.json: |
      {"name": "fleet", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "nets", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": ["parameters{", "  target as string", "}",
          "source(allowSchemaDrift: true,", "  query: 'SELECT boat FROM dbo.nets WHERE kind = \\'seine\\'') ~> nets",
          "nets split(isNull(boat), disjoint: false) ~> sorted@(lost, kept)",
          "sorted@kept sink(schemaName: 'mart',", "  tableName: ($target)) ~> out"]}}}
    pipeline/load.json: |
      {"name": "load", "properties": {"activities": [{"name": "flow", "type": "ExecuteDataFlow",
        "typeProperties": {"dataflow": {"referenceName": "fleet", "parameters": {"target": "'boats'"}}}}]}}
  reads: [dbo.nets]
  writes: [mart.boats]
  columns: [dbo.nets.boat -> mart.boats.boat]

- id: synapse-sql-script
  files:
    sqlscript/boats.json: |
      {"name": "boats", "properties": {"content": {"query": "CREATE VIEW dbo.boats AS SELECT boat FROM dbo.nets",
        "currentConnection": {"databaseName": "bay"}}, "type": "SqlQuery"}}
  reads: [bay.dbo.nets]
  writes: [bay.dbo.boats]

- id: unused-linked-service-is-no-gap
  files:
    linkedService/spare.json: |
      {"name": "spare", "type": "Microsoft.DataFactory/factories/linkedservices", "properties": {"type": "SqlServer"}}
  reads: []
  writes: []
