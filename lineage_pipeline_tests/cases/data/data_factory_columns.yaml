# The expected values are model-labelled. Every project and name here is made up.

- id: flow-join-with-namesakes
  why: The steps are out of order, and both sides of the join have `id` and `name`.
  files:
    linkedService/quay.json: &quay '{"name": "quay", "properties": {"type": "SqlServer"}}'
    dataflow/fleet.json: |
      {"name": "fleet", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "boats", "linkedService": {"referenceName": "quay"}},
                    {"name": "ports", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": [
          "both derive(label = \"{boats@name} of {ports@name}\", size = iif(tons > 9, :double, 0),",
          "  double := {hull length} * 2) ~> labelled",
          "source(output(id as integer, name as string, port as integer, tons as decimal(9,2), {hull length} as double),",
          "  allowSchemaDrift: true, tableName: 'boats') ~> boats",
          "source(output(id as integer, name as string), allowSchemaDrift: true, tableName: 'ports') ~> ports",
          "boats, ports join(port == ports@id, joinType:'left', broadcast: 'auto')~> both",
          "labelled sink(tableName: 'fleet', mapColumn(",
          "  id = boats@id,",
          "  home = ports@name,",
          "  label, size), partitionBy('hash', 1)) ~> out"]}}}
  reads: [boats, ports]
  writes: [fleet]
  columns:
    - boats.id -> fleet.id
    - ports.name -> fleet.home
    - boats.name -> fleet.label
    - ports.name -> fleet.label
    - boats.hull length -> fleet.size
  indirect: [boats.port -> fleet JOIN, ports.id -> fleet JOIN, boats.tons -> fleet.size CONDITIONAL]
  subtypes: {ports.name -> fleet.home: IDENTITY, ports.name -> fleet.label: TRANSFORMATION}

- id: flow-drifted-columns
  why: A sink with no mapping takes the first of two namesakes, and the columns that only the DDL lists.
  files:
    linkedService/quay.json: *quay
    tables.sql: |
      CREATE TABLE dbo.boats (id int, flag varchar(9));
      CREATE TABLE dbo.crews (id int, hands int, cook varchar(9));
    dataflow/fleet.json: |
      {"name": "fleet", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "boats", "linkedService": {"referenceName": "quay"}},
                    {"name": "crews", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}],
        "script": "source(output(\n\t\tid as integer\n\t),\n\tallowSchemaDrift: true,\n\ttableName: 'boats') ~> boats\nsource(output(id as integer, hands as integer), allowSchemaDrift: false, tableName: 'crews') ~> crews\nboats, crews lookup(boats@id == crews@id, multiple: false)~> both\nboth derive(country = toString(byName('flag'))) ~> named\nnamed sink(tableName: 'fleet', skipDuplicateMapInputs: true) ~> out"}}}
  dialect: tsql
  reads: [dbo.boats, dbo.crews]
  writes: [dbo.fleet]
  allowed: {writes: [dbo.boats, dbo.crews]}
  columns:
    - boats.id -> fleet.id
    - boats.flag -> fleet.flag
    - boats.flag -> fleet.country
    - crews.hands -> fleet.hands

- id: flow-totals-windows-and-pivots
  files:
    linkedService/quay.json: *quay
    dataflow/catch.json: |
      {"name": "catch", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "hauls", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "wide", "linkedService": {"referenceName": "quay"}},
                  {"name": "tall", "linkedService": {"referenceName": "quay"}},
                  {"name": "ranked", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": [
          "source(output(boat as string, fish as string, kilos as double, crates as double), tableName: 'hauls') ~> hauls",
          "hauls pivot(groupBy(boat), pivotBy(fish, ['cod', 'ling']), kg = sum(kilos), columnNaming: '$V_$N') ~> turned",
          "turned sink(tableName: 'wide') ~> wide",
          "hauls unpivot(output(unit as string, amount as double), ungroupBy(boat, fish), lateral: true) ~> folded",
          "folded sink(tableName: 'tall', mapColumn(unit, amount)) ~> tall",
          "hauls aggregate(groupBy(vessel = boat), cod = sumIf(fish == 'cod', kilos)) ~> totals",
          "totals window(over(vessel), asc(cod, true), before = lag(cod, 1)) ~> compared",
          "compared keyGenerate(output(id as long), startAt: 1L) ~> keyed",
          "keyed sink(tableName: 'ranked') ~> ranked"]}}}
  reads: [hauls]
  writes: [wide, tall, ranked]
  columns:
    - hauls.boat -> wide.boat
    - hauls.kilos -> wide.cod_kg
    - hauls.kilos -> wide.ling_kg
    - hauls.kilos -> tall.amount
    - hauls.crates -> tall.amount
    - hauls.boat -> ranked.vessel
    - hauls.kilos -> ranked.cod
    - hauls.kilos -> ranked.before
  subtypes: {hauls.kilos -> wide.cod_kg: AGGREGATION, hauls.kilos -> ranked.cod: AGGREGATION}

- id: flow-rules-splits-and-unions
  files:
    linkedService/quay.json: *quay
    dataflow/gear.json: |
      {"name": "gear", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "nets", "linkedService": {"referenceName": "quay"}},
                    {"name": "pots", "linkedService": {"referenceName": "quay"}},
                    {"name": "bans", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": ["parameters{", "  layer as string (\"mart\")", "}",
          "source(output(tag as string, mesh as integer), tableName: 'nets') ~> nets",
          "source(output(code as string, depth as integer), tableName: 'pots') ~> pots",
          "source(output(banned as string), tableName: 'bans') ~> bans",
          "nets split(mesh < 4, disjoint: false) ~> sorted@(fine, coarse)",
          "sorted@coarse, pots union(byName: false)~> gear",
          "gear, bans exists(tag == banned, negate:true)~> legal",
          "legal derive(each(match(type == 'string'), $$ = trim($$))) ~> trimmed",
          "trimmed select(mapColumn(each(match(true()), 'gear_' + $$ = $$))) ~> renamed",
          "renamed sink(tableName: (\"{$layer}_gear\")) ~> out"]}}}
  reads: [nets, pots, bans]
  writes: [mart_gear]
  columns:
    - nets.tag -> mart_gear.gear_tag
    - pots.code -> mart_gear.gear_tag
    - nets.mesh -> mart_gear.gear_mesh
    - pots.depth -> mart_gear.gear_mesh
  indirect:
    - nets.mesh -> mart_gear FILTER
    - nets.tag -> mart_gear JOIN
    - pots.code -> mart_gear JOIN
    - bans.banned -> mart_gear JOIN
  subtypes: {nets.tag -> mart_gear.gear_tag: TRANSFORMATION, nets.mesh -> mart_gear.gear_mesh: IDENTITY}

- id: flow-rules-on-names-and-a-sink-without-drift
  why: Older scripts put a stream's name inside the braces. No rule matches `notes`, and the sink does not take `tag`.
  files:
    linkedService/quay.json: *quay
    dataflow/crew.json: |
      {"name": "crew", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "hands", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": ["parameters{", "  target as string", "}",
          "source(output(id as long, {Home Phone} as string, pay_net as double, notes as string), tableName: 'hands') ~> hands",
          "hands select(mapColumn(badge = {hands@id}, tag = id,",
          "  each(match(instr(name, 'Phone') > 0), 'phone' = $$),",
          "  each(match(like(name, 'pay%') && position >= 2), left($$, 3) = $$))) ~> chosen",
          "chosen sink(input(badge as long, phone as string, pay as double, rank as string),",
          "  allowSchemaDrift: false, tableName: ($target)) ~> out"]}}}
    pipeline/load.json: |
      {"name": "load", "properties": {"activities": [{"name": "flow", "type": "ExecuteDataFlow",
        "typeProperties": {"dataflow": {"referenceName": "crew", "parameters": {"target": "concat('cr', 'ew')"}}}}]}}
  reads: [hands]
  writes: [crew]
  columns: [hands.id -> crew.badge, hands.home phone -> crew.phone, hands.pay_net -> crew.pay]

- id: flow-drifts-only-into-a-table-that-it-makes
  files:
    linkedService/quay.json: *quay
    dataflow/crew.json: |
      {"name": "crew", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "hands", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "old", "linkedService": {"referenceName": "quay"}}, {"name": "new", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": ["source(output(id as long, notes as string), allowSchemaDrift: true, tableName: 'hands') ~> hands",
          "hands sink(input(id as long), allowSchemaDrift: true, tableName: 'kept') ~> old",
          "hands sink(input(id as long), allowSchemaDrift: true, recreate: true, tableName: 'made') ~> new"]}}}
  reads: [hands]
  writes: [kept, made]
  columns: [hands.id -> kept.id, hands.id -> made.id, hands.notes -> made.notes]
  gaps: [target_columns_unknown dataflow/crew.json:5]

- id: flow-cached-lookup-and-nested-values
  files:
    linkedService/quay.json: *quay
    dataflow/sales.json: |
      {"name": "sales", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "lots", "linkedService": {"referenceName": "quay"}},
                    {"name": "prices", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}, {"name": "known"}],
        "scriptLines": [
          "source(output(fish as string, body as string, bids as (buyer as string)[]), tableName: 'lots') ~> lots",
          "source(output(kind as string, price as double), tableName: 'prices') ~> prices",
          "lots parse(origin = body ? (sea as string, zone as string), format: 'json') ~> parsed",
          "parsed foldDown(unroll(bids), mapColumn(fish, sea = origin.sea, buyer = bids.buyer)) ~> flat",
          "flat derive(worth = known#lookup(fish).price, pair = @(who = buyer)) ~> priced",
          "priced cast(output(worth as integer), errors: true) ~> rounded",
          "rounded sink(tableName: 'sales', mapColumn(sea, worth, pair),",
          "  postSQLs:['INSERT INTO seas (sea) SELECT sea FROM sales']) ~> out",
          "prices sink(keys:['kind'], store: 'cache', format: 'inline') ~> known"]}}}
  reads: [lots, prices]
  writes: [sales, seas]
  columns: [lots.body -> sales.sea, prices.price -> sales.worth, lots.bids -> sales.pair, sales.sea -> seas.sea]

- id: flow-with-an-unknown-transformation
  why: It is a gap, the tables stay linked, and no column is guessed.
  files:
    linkedService/quay.json: *quay
    dataflow/fleet.json: |
      {"name": "fleet", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "boats", "linkedService": {"referenceName": "quay"}}],
        "sinks": [{"name": "out", "linkedService": {"referenceName": "quay"}}],
        "scriptLines": ["source(output(name as string), tableName: 'boats') ~> boats",
          "boats compose(mapColumn(name), composition: 'tidy') ~> tidied@(output1)",
          "tidied@output1 sink(tableName: 'fleet', mapColumn(name)) ~> out",
          "tidied@output1 sink(tableName: 'cut"]}}}
  reads: [boats]
  writes: [fleet]
  columns: []
  gaps: [operation_unsupported dataflow/fleet.json:5, syntax_error dataflow/fleet.json:7]

- id: copies-with-each-kind-of-mapping
  files:
    linkedService/quay.json: *quay
    dataset/boats.json: |
      {"name": "boats", "properties": {"type": "SqlServerTable", "linkedServiceName": {"referenceName": "quay"},
        "schema": [{"name": "id"}, {"name": "hull"}], "typeProperties": {"table": "boats"}}}
    dataset/any.json: |
      {"name": "any", "properties": {"type": "SqlServerTable", "linkedServiceName": {"referenceName": "quay"},
        "schema": [{"name": "stale"}], "typeProperties": {"table": "@dataset().name"}}}
    pipeline/load.json: |
      {"name": "load", "properties": {
        "parameters": {"map": {"defaultValue": "{\"mappings\": [{\"source\": {\"name\": \"id\"}, \"sink\": {\"name\": \"f\"}}]}"}},
        "activities": [
        {"name": "by name", "type": "Copy", "inputs": [{"referenceName": "boats"}],
         "outputs": [{"referenceName": "any", "parameters": {"name": "same"}}],
         "typeProperties": {"sink": {"type": "SqlSink"}, "source": {"type": "SqlSource",
           "additionalColumns": [{"name": "a", "value": "$$COLUMN:id"}, {"name": "run", "value": "@pipeline().RunId"}]}}},
        {"name": "older", "type": "Copy", "inputs": [{"referenceName": "boats"}],
         "outputs": [{"referenceName": "any", "parameters": {"name": "older"}}],
         "typeProperties": {"source": {"type": "SqlSource"}, "sink": {"type": "SqlSink"},
           "translator": {"columnMappings": "id: b, hull: c"}}},
        {"name": "by path", "type": "Copy", "inputs": [{"referenceName": "boats"}],
         "outputs": [{"referenceName": "any", "parameters": {"name": "flat"}}],
         "typeProperties": {"source": {"type": "SqlSource"}, "sink": {"type": "SqlSink"},
           "translator": {"collectionReference": "$['hull']", "mappings": [
             {"source": {"ordinal": 1}, "sink": {"name": "d"}}, {"source": {"path": "['plank']"}, "sink": {"name": "e"}}]}}},
        {"name": "passed", "type": "Copy", "inputs": [{"referenceName": "boats"}],
         "outputs": [{"referenceName": "any", "parameters": {"name": "passed"}}],
         "typeProperties": {"source": {"type": "SqlSource"}, "sink": {"type": "SqlSink"},
           "translator": {"value": "@json(pipeline().parameters.map)", "type": "Expression"}}},
        {"name": "looked up", "type": "Copy", "inputs": [{"referenceName": "boats"}],
         "outputs": [{"referenceName": "any", "parameters": {"name": "unknown"}}],
         "typeProperties": {"source": {"type": "SqlSource"}, "sink": {"type": "SqlSink"},
           "translator": {"value": "@json(activity('maps').output.map)", "type": "Expression"}}}]}}
  reads: [boats]
  writes: [same, older, flat, passed, unknown]
  columns:
    - boats.id -> same.id
    - boats.hull -> same.hull
    - boats.id -> same.a
    - boats.id -> older.b
    - boats.hull -> older.c
    - boats.id -> flat.d
    - boats.hull -> flat.e
    - boats.id -> passed.f
  gaps: [operation_unsupported pipeline/load.json:23]

- id: copies-into-a-folder-and-out-of-it
  why: A file keeps its name, unless the copy merges. The flow's query looks in the schema of its Snowflake dataset.
  files:
    linkedService/lake.json: |
      {"name": "lake", "properties": {"type": "AzureBlobFS", "typeProperties": {"url": "https://lake.dfs.core.windows.net/"}}}
    linkedService/snow.json: |
      {"name": "snow", "properties": {"type": "SnowflakeV2", "typeProperties": {"accountIdentifier": "quay", "database": "BAY"}}}
    dataset/nets.json: |
      {"name": "nets", "properties": {"type": "DelimitedText", "linkedServiceName": {"referenceName": "lake"}, "schema": [{"name": "mesh"}],
        "typeProperties": {"location": {"fileSystem": "raw", "fileName": "nets.tsv"}}}}
    dataset/folder.json: |
      {"name": "folder", "properties": {"type": "Parquet", "linkedServiceName": {"referenceName": "lake"},
        "typeProperties": {"location": {"fileSystem": "silver", "folderPath": "@dataset().name"}}}}
    dataset/gear.json: |
      {"name": "gear", "properties": {"type": "SnowflakeV2Table", "linkedServiceName": {"referenceName": "snow"},
        "typeProperties": {"schema": "MART", "table": "GEAR"}}}
    pipeline/land.json: |
      {"name": "land", "properties": {"activities": [
        {"name": "keep", "type": "Copy", "inputs": [{"referenceName": "nets"}], "outputs": [{"referenceName": "folder", "parameters": {"name": "kept"}}],
         "typeProperties": {"source": {"type": "DelimitedTextSource"}, "sink": {"type": "ParquetSink"}}},
        {"name": "merge", "type": "Copy", "inputs": [{"referenceName": "nets"}], "outputs": [{"referenceName": "folder", "parameters": {"name": "merged"}}],
         "typeProperties": {"source": {"type": "DelimitedTextSource"}, "sink": {"type": "ParquetSink", "storeSettings": {"copyBehavior": "MergeFiles"}}}}]}}
    dataflow/load.json: |
      {"name": "load", "properties": {"type": "MappingDataFlow", "typeProperties": {
        "sources": [{"name": "kept", "dataset": {"referenceName": "folder", "parameters": {"name": "kept"}}}, {"name": "last", "dataset": {"referenceName": "gear"}}],
        "sinks": [{"name": "out", "dataset": {"referenceName": "gear"}}],
        "scriptLines": ["source(output(mesh as string)) ~> kept", "source(output(ID as long), query: 'SELECT max(id) AS id FROM stock') ~> last",
          "kept, last join(true(), joinType: 'cross') ~> both", "both sink(mapColumn(MESH = mesh, ID)) ~> out"]}}}
  reads: [nets.tsv, kept, kept/nets.parquet, bay.mart.stock]
  writes: [kept/nets.parquet, merged, bay.mart.gear]
  columns:
    - nets.tsv.mesh -> kept/nets.parquet.mesh
    - nets.tsv.mesh -> merged.mesh
    - kept.mesh -> gear.mesh
    - kept/nets.parquet.mesh -> gear.mesh
    - bay.mart.stock.id -> gear.id

- id: arm-template-of-a-factory
  why: The child and the flow take their callers' values, and the values file names the server.
  files:
    ARMTemplateParametersForFactory.json: |
      {"parameters": {"quay_connectionString": {"value": "Data Source=quay;Initial Catalog=bay;Password=Tr0ub4dor9x"}}}
    ARMTemplateForFactory.json: &template |
      {"$schema": "http://schema.management.azure.com/schemas/2015-01-01/deploymentTemplate.json#",
       "parameters": {"factoryName": {"type": "string", "metadata": "Data Factory name"},
         "quay_connectionString": {"type": "secureString"}, "layer": {"type": "string", "defaultValue": "mart"}},
       "resources": [
        {"name": "[concat(parameters('factoryName'), '/quay')]", "type": "Microsoft.DataFactory/factories/linkedServices",
         "properties": {"type": "SqlServer", "typeProperties": {"connectionString": "[parameters('quay_connectionString')]"}}},
        {"name": "[concat(parameters('factoryName'), '/any')]", "type": "Microsoft.DataFactory/factories/datasets",
         "properties": {"type": "SqlServerTable", "linkedServiceName": {"referenceName": "quay"},
           "typeProperties": {"schema": "[parameters('layer')]", "table": "@dataset().name"}}},
        {"name": "[concat(parameters('factoryName'), '/tidy')]", "type": "Microsoft.DataFactory/factories/dataflows",
         "properties": {"type": "MappingDataFlow", "typeProperties": {
           "sources": [{"name": "rows", "dataset": {"referenceName": "any"}}],
           "sinks": [{"name": "out", "dataset": {"referenceName": "any"}}],
           "script": "source(output(boat as string)) ~> rows\nrows sink(mapColumn(vessel = boat)) ~> out"}}},
        {"name": "[concat(parameters('factoryName'), '/child')]", "type": "Microsoft.DataFactory/factories/pipelines",
         "properties": {"parameters": {"table": {"type": "string"}}, "activities": [
           {"name": "copy", "type": "Copy", "inputs": [{"referenceName": "any"}],
            "outputs": [{"referenceName": "any", "parameters": {"name": "@pipeline().parameters.table"}}],
            "typeProperties": {"source": {"type": "SqlSource", "sqlReaderQuery": "SELECT boat FROM raw.nets"},
              "sink": {"type": "SqlSink"}}},
           {"name": "flow", "type": "ExecuteDataFlow", "typeProperties": {"dataflow": {"referenceName": "tidy",
             "type": "DataFlowReference", "datasetParameters": {"rows": {"name": "nets"}, "out": {"name": "fleet"}}}}},
           {"name": "log", "type": "SqlServerStoredProcedure", "linkedServiceName": {"referenceName": "quay"},
            "typeProperties": {"storedProcedureName": "[[mart].[log]"}}]}},
        {"name": "[concat(parameters('factoryName'), '/nightly')]", "type": "Microsoft.DataFactory/factories/triggers",
         "properties": {"pipelines": [{"pipelineReference": {"referenceName": "child", "type": "PipelineReference"},
           "parameters": {"table": "nets"}}]}}]}
    linkedTemplates/ArmTemplate_0.json: *template
    log.sql: CREATE PROCEDURE mart.log AS SELECT 1
  dialect: tsql
  reads: [bay.raw.nets]
  writes: [bay.mart.nets, bay.mart.fleet]
  columns: [bay.raw.nets.boat -> bay.mart.nets.boat, bay.mart.nets.boat -> bay.mart.fleet.vessel]
  executes:
    - ARMTemplateForFactory.json#trigger/nightly -> ARMTemplateForFactory.json#pipeline/child
    - ARMTemplateForFactory.json#pipeline/child/flow -> ARMTemplateForFactory.json#dataflow/tidy
    - ARMTemplateForFactory.json#pipeline/child/log -> log.sql#mart.log
  absent: [Tr0ub4dor9x]

- id: arm-template-of-a-synapse-workspace
  why: Its notebook is a gap, and a pipeline that runs itself with ever longer names is stopped.
  files:
    TemplateForWorkspace.json: |
      {"contentVersion": "1.0.0.0", "$schema": "http://schema.management.azure.com/schemas/2015-01-01/deploymentTemplate.json#",
       "parameters": {"workspaceName": {"type": "string", "metadata": "Workspace name"}},
       "resources": [
        {"name": "[concat(parameters('workspaceName'), '/tidy')]", "type": "Microsoft.Synapse/workspaces/notebooks",
         "properties": {"nbformat": 4, "cells": [{"cell_type": "code", "source": ["spark.table('nets')"]}]}},
        {"name": "[concat(parameters('workspaceName'), '/boats')]", "type": "Microsoft.Synapse/workspaces/sqlscripts",
         "properties": {"content": {"query": "CREATE VIEW dbo.boats AS SELECT boat FROM dbo.nets",
           "currentConnection": {"databaseName": "bay"}}}},
        {"name": "[concat(parameters('workspaceName'), '/again')]", "type": "Microsoft.Synapse/workspaces/pipelines",
         "properties": {"activities": [{"name": "self", "type": "ExecutePipeline", "typeProperties": {
           "pipeline": {"referenceName": "again", "type": "PipelineReference"},
           "parameters": {"name": "@concat(pipeline().parameters.name, 'x')"}}},
           {"name": "pause", "type": "Until", "typeProperties": {"expression": "@equals(pipeline().parameters.name, 'x')"}}]}}]}
  reads: [bay.dbo.nets]
  writes: [bay.dbo.boats]
  columns: [bay.dbo.nets.boat -> bay.dbo.boats.boat]
  gaps: [operation_unsupported TemplateForWorkspace.json:5, evaluation_limit TemplateForWorkspace.json:11]
