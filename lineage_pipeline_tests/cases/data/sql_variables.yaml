# The expected values in this file are model-labelled. Names are made up.

- id: hive-clients-give-variables-and-a-database
  dialect: hive
  why: Each client has its own options. A later call does not see the variables of an earlier one.
  files:
    q/load.hql: "INSERT OVERWRITE TABLE ${hivevar:out} (a) SELECT a FROM src;"
    q/impala.sql: "INSERT INTO ${var:out} (a) SELECT a FROM src;"
    q/spark.sql: "INSERT INTO ${out} (a) SELECT a FROM ${etl.db}.src;"
    q/later.hql: "INSERT INTO ${out} (a) SELECT a FROM ${db}.src;"
    run.sh: |
      hive --database first --hivevar out=mart.by_hive -f q/load.hql
      beeline -u jdbc:hive2://h:10000/second --hivevar out=by_beeline -f q/load.hql
      impala-shell -i h -d third --var=out=mart.by_impala -f q/impala.sql
      spark-sql --name x -d out=mart.by_spark --conf etl.db=fourth -f q/spark.sql
      hive -d db=fifth -f q/later.hql
  reads: [first.src, second.src, third.src, fourth.src, fifth.src]
  writes: [mart.by_hive, second.by_beeline, mart.by_impala, mart.by_spark]
  gaps: ["name_unknown q/later.hql:1"]

- id: hive-set-without-a-prefix
  dialect: hive
  why: A plain SET fills `${hiveconf:name}`. One that is only compared with is data.
  files:
    load.hql: |
      set hive.exec.dynamic.partition=true;
      set etl.db=zoo;
      set keeper=marguerite;
      INSERT INTO ${hiveconf:etl.db}.meals (a) SELECT a FROM ${etl.db}.feeds WHERE who = '${hiveconf:keeper}';
  reads: [zoo.feeds]
  writes: [zoo.meals]
  absent: [marguerite]

- id: psql-variables-reach-a-file-on-its-input
  dialect: postgres
  files:
    load.sql: 'INSERT INTO :out (a) SELECT a FROM :"area".src;'
    run.sh: psql -v out=mart.sales -v area=raw < load.sql
  reads: [raw.src]
  writes: [mart.sales]

- id: sqlplus-arguments-by-position
  dialect: oracle
  why: From the shell and from another script. A password among them is not shown.
  files:
    outer.sql: |
      define tgt = &1
      CREATE USER reader IDENTIFIED BY &3;
      INSERT INTO &tgt (a) SELECT a FROM &2..src;
      @@inner.sql mart.copies walrusglue
    inner.sql: INSERT INTO &1 (a) SELECT a FROM raw.other;
    run.sh: sqlplus -s /nolog @outer.sql mart.sales landing tigerlily
  reads: [landing.src, raw.other]
  writes: [mart.sales, mart.copies]
  absent: [tigerlily, walrusglue]

- id: snowflake-clients-give-variables-and-a-schema
  dialect: snowflake
  files:
    old.sql: INSERT INTO &out (a) SELECT a FROM src;
    new.sql: INSERT INTO <% out %> (a) SELECT a FROM src;
    run.sh: |
      snowsql -d lake -s raw -D out=mart.by_snowsql -f old.sql
      snow sql --database lake --schema web -D "out=mart.by_snow" -f new.sql
  reads: [lake.raw.src, lake.web.src]
  writes: [lake.mart.by_snowsql, lake.mart.by_snow]

- id: bq-parameter-names-a-table
  files:
    run.sh: |
      bq query --parameter=t::mart.sales 'EXECUTE IMMEDIATE "insert into " || @t || " (a) select a from raw.x"'
  reads: [raw.x]
  writes: [mart.sales]

- id: airflow-gives-hive-and-spark-their-variables
  files:
    dags/q/a.hql: "INSERT INTO ${hiveconf:out} (a) SELECT a FROM src WHERE who = '${hiveconf:who}';"
    dags/q/b.sql: "INSERT INTO ${out} (a) SELECT a FROM web.src;"
    dags/d.py: |
      from airflow import DAG
      from airflow.providers.apache.hive.operators.hive import HiveOperator
      from airflow.providers.apache.spark.operators.spark_sql import SparkSqlOperator
      with DAG("d"):
          HiveOperator(task_id="a", hql="q/a.hql", hiveconfs={"out": "mart.a", "who": "marguerite"}, schema="raw")
          SparkSqlOperator(task_id="b", sql="q/b.sql", conf="out=mart.b,spark.x=1")
          SparkSqlOperator(task_id="c", sql="q/b.sql", conf={"out": "mart.c"})
  reads: [raw.src, web.src]
  writes: [mart.a, mart.b, mart.c]
  absent: [marguerite]

- id: identifier-is-the-target-of-any-statement
  dialect: databricks
  files:
    a.sql: |
      INSERT INTO IDENTIFIER('f.h.added') (a) SELECT a FROM f.r.s;
      INSERT OVERWRITE TABLE IDENTIFIER('f.h.' || 'replaced') (a) SELECT a FROM IDENTIFIER('f.r').s;
      UPDATE IDENTIFIER('f.h.changed') SET a = 1;
      DELETE FROM IDENTIFIER('`f-1`.h.emptied') WHERE a = 1;
      DECLARE OR REPLACE tgt = 'f.h.merged';
      MERGE INTO IDENTIFIER(tgt) t USING f.r.s s ON t.a = s.a WHEN MATCHED THEN UPDATE SET t.b = s.b;
      DELETE FROM IDENTIFIER(:unknown);
  reads: [f.r.s]
  writes: [f.h.added, f.h.replaced, f.h.changed, f-1.h.emptied, f.h.merged]
  editable: {f.h.added: "a.sql:1:29"}
  gaps: ["name_unknown a.sql:7"]

- id: a-callers-value-is-a-reference-to-the-table
  dialect: hive
  files:
    load.hql: "INSERT INTO ${out} (a) SELECT a FROM raw.src;"
    run.sh: hive -d out=mart.sales -f load.hql
  reads: [raw.src]
  writes: [mart.sales]
  editable: {mart.sales: "run.sh:1:18"}

- id: usage-example-is-speculative
  dialect: spark
  why: Only what stands for a name is taken from it.
  files:
    load.hql: |
      /* Usage:
         beeline -f load.hql --hivevar out=mart.sales --hivevar db='raw' --hivevar other=<table> */
      INSERT INTO ${out} (a) SELECT a FROM ${db}.src;
      DELETE FROM ${other};
  reads: [raw.src]
  writes: [mart.sales]
  confidence: {writes mart.sales: speculative, reads raw.src: speculative}
  editable: {mart.sales: "load.hql:2:43"}
  gaps: ["name_unknown load.hql:4"]

- id: usage-example-yields-to-a-caller
  dialect: spark
  why: Also for a variable whose value the caller does not show.
  files:
    load.hql: |
      -- spark-sql -f load.hql -d out=sandbox.trial -d src=sandbox.sample
      INSERT INTO ${out} (a) SELECT a FROM ${src};
    run.sh: spark-sql -f load.hql -d out=mart.sales -d src=$1
  reads: []
  writes: [mart.sales]
  gaps: ["name_unknown load.hql:2"]

- id: sqlproj-variables-and-database-references
  why: A reference names the other project's database. A script's own value wins, and a password is no name.
  files:
    Mart/Mart.sqlproj: |
      <Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
        <ItemGroup>
          <ProjectReference Include="..\Staging\Staging.sqlproj">
            <DatabaseSqlCmdVariable>Stage</DatabaseSqlCmdVariable>
          </ProjectReference>
          <SqlCmdVariable Include="Stage"><DefaultValue>Staging_Dev</DefaultValue></SqlCmdVariable>
          <SqlCmdVariable Include="Archive"><DefaultValue>History</DefaultValue></SqlCmdVariable>
          <SqlCmdVariable Include="Owner"><DefaultValue>marguerite</DefaultValue></SqlCmdVariable>
        </ItemGroup>
      </Project>
    Mart/Views/Sales.sql: |
      CREATE VIEW dbo.Sales AS SELECT * FROM [$(Stage)].dbo.Orders
      UNION ALL SELECT Id FROM [$(Archive)].dbo.Orders WHERE Owner = '$(Owner)'
    Mart/Scripts/Purge.sql: |
      :setvar Archive Attic
      DELETE FROM [$(Archive)].dbo.Notes
    Staging/Staging.sqlproj: <Project />
    Staging/Orders.sql: CREATE TABLE dbo.Orders (Id int)
    Staging/Old.sql: DELETE FROM [$(Archive)].dbo.Logs
  reads: [Staging.dbo.Orders, History.dbo.Orders]
  writes: [Mart.dbo.Sales, Attic.dbo.Notes, "{Archive}.dbo.Logs"]
  columns: [Staging.dbo.Orders.Id -> Sales.Id, History.dbo.Orders.Id -> Sales.Id]
  absent: [marguerite]
  gaps: ["template_hole Staging/Old.sql:1"]

- id: flyway-placeholders-of-each-project
  dialect: postgres
  why: From flyway.conf, TOML and Spring's settings, and never from another project's.
  files:
    a/conf/flyway.conf: "flyway.placeholders.target=sales\nflyway.defaultSchema=first"
    a/sql/V1__load.sql: "INSERT INTO ${flyway:defaultSchema}.${target} (a) SELECT a FROM raw.src;"
    b/flyway.toml: "[flyway.placeholders]\narea = \"second\""
    b/sql/R__load.sql: "INSERT INTO ${area}.t (a) SELECT a FROM raw.src;"
    c/resources/application.yml: "spring:\n  flyway:\n    placeholders:\n      area: ${AREA:third}"
    c/resources/db/V1__load.sql: "INSERT INTO ${area}.t (a) SELECT a FROM raw.src;"
    d/V1__load.sql: "INSERT INTO ${area}.other (a) SELECT a FROM raw.src;"
  reads: [raw.src]
  writes: [first.sales, second.t, third.t, "{area}.other"]
  editable: {first.sales: "a/conf/flyway.conf:1:28"}
  gaps: ["template_hole d/V1__load.sql:1"]

- id: liquibase-parameters-fill-formatted-sql
  dialect: postgres
  files:
    liquibase.properties: "parameter.area=mart"
    db/master.xml: |
      <databaseChangeLog>
        <property name="landing" value="raw"/>
        <changeSet id="1"><sql>DELETE FROM ${area}.old</sql></changeSet>
      </databaseChangeLog>
    db/load.sql: |
      --liquibase formatted sql
      --property name:table value:sales
      --changeset kim:1
      INSERT INTO ${area}.${table} (a) SELECT a FROM ${landing}.src;
  reads: [raw.src]
  writes: [mart.sales, mart.old]

- id: a-comparison-with-a-space-in-it
  dialect: tsql
  files:
    v.sql: CREATE VIEW dbo.v AS SELECT a FROM dbo.t WHERE b > = 2020 AND c < > 1 AND d ! = 2
  reads: [dbo.t]
  writes: [dbo.v]
  columns: [t.a -> v.a]
