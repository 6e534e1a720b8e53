# SQL in files whose names say that they are settings or text.

- id: sql-under-a-template-suffix
  kind: settings
  dialect: postgres
  why: A template of SQL is SQL, whereas a list of requirements is not.
  files:
    ext--1.0.sql.in: "CREATE VIEW a AS SELECT id FROM t;"
    b.sql.erb: "CREATE VIEW b AS SELECT id FROM t;"
    c.sql.tftpl: "CREATE VIEW c AS SELECT id FROM t;"
    d.sql.txt: "TRUNCATE d;"
    e.conf: "CREATE VIEW e AS SELECT id FROM t;"
    notice: "INSERT INTO f (id) SELECT id FROM t;"
    requirements.in: "sqlalchemy"
  reads: [t]
  writes: [a, b, c, d, e, f]
  confidence: {writes a: grounded}

- id: autoconf-placeholders
  kind: sql
  dialect: postgres
  why: "`@name@` is a placeholder, and no part of a table's name."
  files:
    .lineage/config.yaml: "variables: {extschema: ext}"
    a.sql.in: "CREATE VIEW @extschema@.v AS SELECT a, '@VERSION@' AS b FROM @SOURCE@.t;"
  reads: ["{source}.t"]
  writes: [ext.v]
  gaps: ["template_hole a.sql.in:1"]

- id: short-statements-under-any-key
  kind: settings
  why: No key says that these are SQL, and no label is written so.
  files:
    app.yaml: |
      people: select id, name from people
      big: Select a From Orders Where b > 1
      clear: truncate table stage
      comments: select id from comments
      dbtable: (select a from s.t) x
  reads: [people, orders, comments, s.t]
  writes: [stage]

- id: sql-in-yaml
  kind: settings
  why: Each value is a job, cited at its own lines in any style of scalar and in any document.
  files:
    jobs.yaml: |
      steps:
        - name: load
          sql: |
            insert into s.a (p)
            select q from s.t
        - run: >
            insert into s.b (p)
            select q from s.u
        - &shared {source: select q from s.v}
        - *shared
    two.yml: |
      kind: first
      ---
      query: !sql
        select q
        from s.w
  reads: [s.t, s.u, s.v, s.w]
  writes: [s.a, s.b]
  columns: [s.t.q -> s.a.p, s.u.q -> s.b.p]
  jobs: [jobs.yaml#steps.0.sql reads s.t, jobs.yaml#steps.0.sql writes s.a, jobs.yaml#steps.1.run reads s.u,
    jobs.yaml#steps.1.run writes s.b, jobs.yaml#steps.2.source reads s.v, two.yml#1.query reads s.w]
  lines: {writes s.a: "jobs.yaml:4", reads s.t: "jobs.yaml:5", reads s.u: "jobs.yaml:8", reads s.w: "two.yml:5"}
  confidence: {s.t.q -> s.a.p: inferred}

- id: sql-in-json
  kind: settings
  why: Evidence quotes the statement and not its neighbours on the line. A list may be lines, or statements.
  files:
    one.json: '{"host": "db-7.internal", "steps": [{"query": "insert into s.a (p)\nselect q\nfrom s.t"}]}'
    lists.json: |
      {"lines": ["insert into s.b (p)",
                 "select q",
                 "from s.u"],
       "each": ["delete from s.c", "delete from s.d"]}
  reads: [s.t, s.u]
  writes: [s.a, s.b, s.c, s.d]
  columns: [s.t.q -> s.a.p, s.u.q -> s.b.p]
  lines: {reads s.t: "one.json:1", reads s.u: "lists.json:3"}
  absent: [db-7.internal]

- id: sql-in-assignments
  kind: settings
  why: TOML, properties, INI, HOCON and Logstash each continue a value in their own way. A comment is no value.
  files:
    jobs.toml: |
      # sql = "delete from s.never"
      [[step]]
      note = "it's first"
      sql = """
      insert into s.a (p)
      select q from s.t"""
      [[step]]
      sql = ['delete from s.b', "delete from s.c"]
    queries.properties: |
      owner=Bo's team
      load.sql=insert into s.d (p) \
          select q from s.u where kind = 'x'
      ! old=delete from s.never
    etl.ini: |
      [orders]
      query = insert into s.e (p)
          select q
          from s.v
      retries = 3
    app.conf: |
      etl {
        // sql = "delete from s.never"
        daily { sql = """select q from s.w""" }
      }
    logstash.conf: |
      input { jdbc { statement => "select q from s.x where id > :sql_last_value" } }
  reads: [s.t, s.u, s.v, s.w, s.x]
  writes: [s.a, s.b, s.c, s.d, s.e]
  jobs: [jobs.toml#step.0.sql reads s.t, jobs.toml#step.0.sql writes s.a, jobs.toml#step.1.sql.0 writes s.b,
    jobs.toml#step.1.sql.1 writes s.c, queries.properties#load.sql reads s.u, queries.properties#load.sql writes s.d,
    etl.ini#orders.query reads s.v, etl.ini#orders.query writes s.e, app.conf#etl.daily.sql reads s.w,
    logstash.conf#input.jdbc.statement reads s.x]
  gaps: ["language_unsupported logstash.conf:0"]
  lines: {reads s.t: "jobs.toml:6", reads s.u: "queries.properties:3", reads s.v: "etl.ini:4"}

- id: sql-in-xml
  kind: settings
  why: In an attribute or as text. JPQL names classes, which are not tables.
  files:
    batch.xml: |
      <beans>
        <bean id="writer">
          <description>select q from s.never</description>
          <property name="sql"
                    value="insert into s.a (p) select q from s.t where r &gt; ?"/>
        </bean>
        <bean id="reader"><property name="sql"><value><![CDATA[
          select q
          from s.u]]></value></property></bean>
        <!-- <sql>delete from s.never</sql> -->
      </beans>
    orm.xml: |
      <entity-mappings><named-query name="all"><query>select u.name from User u</query></named-query></entity-mappings>
    App.config: |
      <configuration><add key="Purge" value="DELETE FROM s.b"/></configuration>
  reads: [s.t, s.u]
  writes: [s.a, s.b]
  lines: {reads s.t: "batch.xml:5", reads s.u: "batch.xml:9"}
  gaps: ["language_unsupported orm.xml:1"]

- id: steps-that-depend-on-their-record
  kind: settings
  why: A setting beside a query may name its target. Temporary tables and a tool's frames are no datasets.
  files:
    loads.yaml: |
      - {target: mart.a, sql: select q from s.t}
      - {target_schema: mart, target_table: b, sql: select q from s.t}
      - {target: warehouse, sql: select q from s.t}
      - sql: create temp table recent as select q from s.u
      - sql: insert into mart.c (p) select q from recent
      - {dataFrameName: second, sql: select q from first}
    one_line.conf: 'input { jdbc { clean_run => true statement => "select q from s.v" } }'
    sphinx.conf: "sql_query select q from s.w"
  reads: [s.t, s.u, s.v]
  writes: [mart.a, mart.b, mart.c]
  columns: [s.t.q -> mart.a.q, s.t.q -> mart.b.q, s.u.q -> mart.c.p]
  gaps: ["operation_unsupported loads.yaml:3", "language_unsupported loads.yaml:6", "language_unsupported sphinx.conf:0",
    "language_unsupported one_line.conf:0"]

- id: settings-that-code-runs-count-once
  kind: python
  why: The script is the job of what it runs. A value that it leaves alone is still read.
  files:
    jobs.yaml: |
      steps:
        - sql: insert into s.a (p) select q from s.t
      spare: delete from s.b
    jobs.json: '{"purge": "delete from s.{}", "other": "delete from s.d"}'
    etl.ini: |
      [db]
      Purge = delete from s.e
    run.py: |
      import configparser, json, psycopg2, yaml
      cursor = psycopg2.connect("").cursor()
      for step in yaml.safe_load(open("jobs.yaml"))["steps"]:
          cursor.execute(step["sql"])
      cursor.execute(json.load(open("jobs.json"))["purge"].format("c"))
      ini = configparser.ConfigParser()
      ini.read("etl.ini")
      cursor.execute(ini["db"]["purge"])
  reads: [s.t]
  writes: [s.a, s.b, s.c, s.d, s.e]
  jobs: [run.py reads s.t, run.py writes s.a, run.py writes s.c, run.py writes s.e, jobs.yaml#spare writes s.b,
    jobs.json#other writes s.d]

- id: settings-whose-sql-cannot-be-read
  kind: settings
  why: SQL inside a command, in a file that does not parse, or beside steps of other kinds is never lost in silence.
  files:
    cron.yaml: |
      command: loader --run "insert into s.a (p) select q from s.t"
    chart.yaml: |
      {{- if .Values.on }}
      sql: insert into s.b (p) select q from s.t
      {{- end }}
    commented.json: '{ // Daily

      "sql": "select q from s.t"}'
    dynamic.xml: <query>select q from s.t <if test="x">join s.v using (k)</if></query>
    steps.yaml: |
      jobs:
        - sql: insert into s.c (p) select q from s.u
  reads: [s.u]
  writes: [s.c]
  gaps: ["language_unsupported cron.yaml:1", "language_unsupported chart.yaml:0", "language_unsupported steps.yaml:0",
    "language_unsupported commented.json:0", "language_unsupported dynamic.xml:1"]

- id: sql-below-prose
  kind: settings
  why: A script with a note above it is read. SQL among prose may be a quotation, so it is a gap.
  files:
    nightly_load.txt: |
      Nightly load, run by ops.
      Update the wiki after a change

      insert into s.a (p)
      select q from s.t;
    runbook.txt: |
      If it fails, look at the last rows:
      select q from s.u;
      Then call Bo
    hints.txt: |
      For example
      select q from s.v;
    README.txt: |
      Run this once
      insert into s.never (p) select q from s.t;
  reads: [s.t]
  writes: [s.a]
  lines: {reads s.t: "nightly_load.txt:5"}
  gaps: ["language_unsupported runbook.txt:0", "language_unsupported hints.txt:0"]

- id: text-that-only-resembles-a-job
  kind: settings
  why: Labels, examples, API specs, data, lock files and dbt's own YAML move no data.
  files:
    ui.properties: |
      pick=Select items from list
      remove=Delete from favourites
      many=Select files, folders from disk
      new=Create table of contents
      drop=drop table here
      query.hint=select a from my_table
    labels.json: '{"queryTitle": "Select rows from table", "call": "call us (free)", "cut": "truncate text"}'
    tool.yaml: |
      description: insert into s.never (p) select q from s.t
      examples: [{sql: select q from s.t}]
      validation: SELECT 1
    api.yaml: |
      openapi: 3.0.0
      x: {default: select q from s.t}
    schema.json: '{"$schema": "http://json-schema.org/draft-07/schema#", "default": "select q from s.t"}'
    train.json: '[{"question": "How many?", "query": "SELECT count(*) FROM singer"}]'
    package-lock.json: '{"script": "select q from s.t"}'
    docs/sample.yaml: "sql: select q from s.t"
    macros.yml: |
      version: 2
      macros:
        - name: m
          arguments: [{default: select q from s.t}]
  reads: []
  writes: []
  gaps: []

- id: settings-below-a-dbt-project
  kind: settings
  why: dbt's own YAML is dbt's, and other settings in its folder are searched as any are.
  files:
    dbt_project.yml: "name: shop"
    models/a.sql: "select id from raw.t"
    models/schema.yml: |
      unit_tests:
        - {name: one, model: a, given: [{format: sql, rows: select id from raw.never}]}
    ops/purge.yml: "sql: delete from raw.old"
  reads: [raw.t]
  writes: [a, raw.old]

- id: liquibase-yaml
  kind: liquibase
  dialect: postgres
  why: Changes build schemas and views. A replaced view, a rollback and a row's values are not lineage.
  files:
    db/changelog.yaml: |
      databaseChangeLog:
        - property: {name: area, value: mart}
        - changeSet:
            id: 1
            changes:
              - createTable:
                  tableName: t
                  columns:
                    - column: {name: a, type: int, constraints: {primaryKey: true}}
                    - column: {name: b, type: "${text}"}
              - renameColumn: {tableName: t, oldColumnName: b, newColumnName: c}
              - createView: {viewName: v, selectQuery: select a from never}
              - insert: {tableName: t, columns: [{column: {name: c, value: Ada Lovelace}}]}
        - changeSet:
            id: 2
            changes:
              - createView:
                  viewName: v
                  selectQuery: select * from t
              - sql:
                  sql: insert into ${area}.x (p) select a from t
              - customChange: {class: acme.Load}
            rollback:
              - sql: delete from never
  reads: [t]
  writes: [t, v, mart.x]
  columns: [t.a -> v.a, t.c -> v.c, t.a -> mart.x.p]
  lines: {t.a -> v.a: "db/changelog.yaml:19"}
  gaps: ["operation_unsupported db/changelog.yaml:22"]
  absent: [Lovelace]

- id: liquibase-xml-and-json
  kind: liquibase
  dialect: postgres
  why: A changelog runs its SQL files, fills its views from files, and loads CSV files.
  files:
    db/master.xml: |
      <databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog">
        <include file="more.json" relativeToChangelogFile="true"/>
        <include file="gone.xml"/>
        <changeSet id="1" author="a">
          <preConditions><sqlCheck expectedResult="0">select count(*) from never</sqlCheck></preConditions>
          <createView viewName="v" schemaName="mart">
            select a from t
          </createView>
          <createView viewName="w" path="w.sql"/>
          <update tableName="t"><column name="a" valueComputed="select max(b) from u"/><where>a is null</where></update>
          <loadData tableName="rates" file="rates.csv"/>
          <sqlFile path="load.sql"/>
          <createIndex tableName="t" indexName="i"><column name="a"/></createIndex>
          <rollback><sqlFile path="unload.sql"/></rollback>
        </changeSet>
      </databaseChangeLog>
    db/more.json: '{"databaseChangeLog": [{"changeSet": {"changes": [{"delete": {"tableName": "y"}}]}}]}'
    db/w.sql: "select b from u"
    db/rates.csv: "code\n"
    db/load.sql: "insert into x (p) select a from t"
    db/unload.sql: "delete from never"
  reads: [t, u, db/rates.csv]
  writes: [mart.v, w, t, rates, x, y]
  columns: [t.a -> mart.v.a, u.b -> w.b, u.b -> t.a, t.a -> x.p]
  executes: [db/master.xml -> db/load.sql]
  lines: {t.a -> mart.v.a: "db/master.xml:7"}
  gaps: ["include_not_found db/master.xml:3"]

- id: liquibase-numbered-changelogs
  kind: liquibase
  dialect: postgres
  why: Ten comes after nine, and its view replaces the earlier one.
  files:
    9-view.yaml: "databaseChangeLog: [{changeSet: {changes: [{createView: {viewName: v, selectQuery: select a from never}}]}}]"
    10-view.yaml: "databaseChangeLog: [{changeSet: {changes: [{createView: {viewName: v, selectQuery: select a from t}}]}}]"
  reads: [t]
  writes: [v]

- id: synapse-notebook-and-script-in-json
  kind: notebook
  why: Synapse keeps its notebooks and SQL scripts in Git as .json files.
  files:
    notebook/load.json: |
      {"name": "load", "properties": {"nbformat": 4, "metadata": {"language_info": {"name": "python"}},
       "cells": [{"cell_type": "code", "source": ["%%sql\r\n", "INSERT INTO s.a (p) SELECT q FROM s.t"]}]}}
    sqlscript/view.json: '{"name": "view", "properties": {"content": {"query": "CREATE VIEW s.v AS\nSELECT q FROM s.u"}}}'
  reads: [s.t, s.u]
  writes: [s.a, s.v]
  columns: [s.t.q -> s.a.p, s.u.q -> s.v.q]
