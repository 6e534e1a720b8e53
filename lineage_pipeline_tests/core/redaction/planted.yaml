# Files with places for values that are data: § for text, ¤ for a number. None may be stored or shown.
# What is `shown` must be in the graph all the same. This is text to scan: never run it.

postgres:
  files:
    .lineage/config.yaml: "dialect: postgres"
    seed.sql: |
      -- Fills the tables.
      INSERT INTO app.notes (a, b, c) VALUES ('§', ¤, E'§'), ('§', -¤.5, $$§$$),
        (upper('§'), ¤, '§'::text) ON CONFLICT (a) DO UPDATE SET c = '§';
      INSERT INTO app.notes SELECT '§', ¤, '§' UNION ALL SELECT '§', ¤, '§' WHERE NOT EXISTS (SELECT 1 FROM app.t);
      WITH v (a, b) AS (VALUES ('§', ¤)) INSERT INTO app.notes (a, b) SELECT a, b FROM v; -- § was here
      INSERT INTO app.notes (a) SELECT x FROM unnest(ARRAY['§', '§']) AS x;
      INSERT INTO app.notes (a) SELECT a FROM json_to_recordset('[{"a": "§"}]') AS r(a text);
      /* INSERT INTO app.notes (a) VALUES ('§') */ UPDATE app.notes SET a = '§', c = c || '§' WHERE b = 1;
      UPDATE app.notes SET a = CASE id WHEN 1 THEN '§' WHEN 2 THEN '§' END WHERE id IN (1, 2);
      UPDATE app.notes SET a = (CASE WHEN ("notes"."id" = 1) THEN '§' WHEN ("notes"."id" = 2) THEN '§' ELSE NULL END)::text;
      COPY app.notes (a, b) FROM stdin;
      §	¤
      \.
      COPY app.notes FROM PROGRAM 'fetch --user § -k § /in/notes.csv';
      COPY app.notes FROM 'https://files.example.org/notes.csv?id=§';
      CREATE TABLE app.keys (a text DEFAULT '§', b bigint DEFAULT ¤, c text DEFAULT lower('§'), email text CHECK (email <> '§'));
      ALTER TABLE app.keys ALTER a SET DEFAULT '§', ADD d text NOT NULL DEFAULT '§'::text;
      CREATE TABLE app.password_list (a text DEFAULT '§' || pg_catalog.lower('§'), h text GENERATED ALWAYS AS (md5(a || '§')) STORED);
      CREATE VIEW app.fixed AS SELECT '§'::text AS a, NULL::int z, now() n;
      CREATE VIEW app.found AS SELECT a FROM app.t, app.lookup('§', n => '§') WHERE '§' IN (SELECT email FROM app.users);
      CREATE VIEW app.far AS SELECT * FROM dblink('host=h user=§', 'select a from t where ssn = ''§''') AS r(a text);
      ALTER DATABASE d SET app.k TO '§'; CREATE USER u VALID UNTIL '§'; INSERT INTO app.notes SELECT * FROM app.t;
      DELETE FROM app.docs WHERE doc @> '{"email": "§"}';
      CALL app.enrol('§', who => '§', n => ¤);
      SELECT app.enrol('§', '§');
      PREPARE add AS INSERT INTO app.notes (a) VALUES ($1); EXECUTE add('§');
      \set who '§'
      \set area staging
      INSERT INTO :area.notes (a) VALUES (:'who');
      INSERT INTO app.notes (a) VALUES ('O'§', '§');
    people.sql: |
      CREATE VIEW mart.paid AS
      SELECT id, amount * 100 AS cents, 'web' AS channel, split_part(email, '@', 2) AS domain,
        CASE WHEN email = '§' THEN 'staff' WHEN amount > 5000 THEN 'big' ELSE 'other' END AS kind,
        CASE phone WHEN '§' THEN 'desk' END AS line, coalesce(last_name, '§') AS surname, '§' AS api_key,
        to_char(birth_date, 'YYYY-MM') AS born, md5(id || '§') AS k, pgp_sym_decrypt(blob, '§') AS open,
        json_build_object('password', '§', 'tier', 'gold') AS doc
      FROM app.users
      WHERE status = 'paid' AND (lower(email) LIKE '%§%' OR ssn IN ('§', '§') OR '§' = phone OR card_number = ¤)
        AND birth_date BETWEEN '§' AND '§' AND (login, password) = ('§', '§') AND doc->>'email' = '§'
        AND email IS DISTINCT FROM '§' AND json_extract_path_text(doc, 'user', 'phone') = '§' AND doc['ssn'] = '§'
        AND channel IN ('email', 'sms') AND coalesce(outcome, 'PASS') <> 'FAIL' AND team = 'B2B_Sales';
      INSERT INTO app.logins (id, password) SELECT id, '§' FROM app.users UNION SELECT id, '§' FROM app.guests;
      INSERT INTO app.logins SELECT id, '§' FROM app.users;
      UPDATE app.logins SET password = CASE WHEN id = 1 THEN '§' ELSE '§' END,
        tier = CASE WHEN id = 1 THEN 'first' ELSE 'later' END;
    routine.sql: |
      CREATE PROCEDURE app.fill(p text DEFAULT '§') LANGUAGE plpgsql SET app.k = '§' AS $$
      DECLARE
        a text := '§';
        b text DEFAULT '§';
        t text := 'archive';
      BEGIN
        -- run it as § / §
        a := '§';
        b = '§' || a;
        SELECT '§' INTO b;
        INSERT INTO app.notes (a, c) VALUES (a, '§');
        EXECUTE 'INSERT INTO app.notes (a, c) VALUES ($1, ''§'')' USING '§';
        EXECUTE format('INSERT INTO app.%I (a, c) VALUES (%L, %L)', t, '§', b);
        PERFORM app.enrol('§');
        RAISE NOTICE 'done for %', '§';
      END $$;
      DO $do$ BEGIN UPDATE app.notes SET a = '§'; END $do$;
      CREATE FUNCTION app.outside() RETURNS text LANGUAGE plpython3u AS $$ return "§" $$;
  shown:
  - status = 'paid'
  - amount * 100
  - B2B_Sales
  - channel IN ('email', 'sms') AND coalesce(outcome, 'PASS') <> 'FAIL'
  - "'web' AS channel"
  - THEN 'staff' WHEN amount > 5000 THEN 'big' ELSE 'other' END
  - THEN 'first' ELSE 'later' END
  - split_part(email, '@', 2)
  - "'YYYY-MM'"
  - "'tier', 'gold'"
  - t text := 'archive'
  - app.archive
  - staging.notes
  - Fills the tables.

tsql:
  files:
    .lineage/config.yaml: "dialect: tsql"
    load.sql: |
      :setvar Who "§"
      CREATE PROCEDURE dbo.fill @p varchar(40) = '§', @q int = ¤ AS
      BEGIN
        DECLARE @a varchar(40) = N'§', @b AS varchar(40) = '§', @t sysname = 'archive', @sql nvarchar(max)
        SET @a = '§'
        SELECT @b = '§', @q = ¤
        INSERT dbo.notes (a, b) VALUES (N'§', 0x¤)
        INSERT dbo.notes (a) VALUES ('$(Who)')
        INSERT INTO dbo.notes (a, b) SELECT '§', ¤
        SET @sql = N'UPDATE dbo.' + QUOTENAME(@t) + ' SET a = ''' + @a + ''', c = ''§'''
        EXEC (@sql)
        EXEC sp_executesql N'INSERT dbo.notes (a) VALUES (@x)', N'@x varchar(40)', @x = '§'
        EXEC dbo.enrol '§', @n = '§'
        EXEC dbo.enrol zq_¤
        SELECT a = '§', b = N'§' INTO dbo.fixed
        EXEC xp_cmdshell 'copy § §'
        MERGE dbo.notes AS t USING (VALUES ('§', '§')) AS s (a, c) ON t.a = s.a
        WHEN NOT MATCHED THEN INSERT (a, c) VALUES (s.a, '§');
        SELECT first_name 'First Name', 'Kind' = 'retail', HASHBYTES('SHA2_256', '§' + id) AS h
        INTO dbo.listing FROM dbo.users WHERE [Email Address] = '§'
        PRINT '§'
      END
      GO
      dbo.enrol '§', '§'
      GO
      CREATE TABLE dbo.keys (a varchar(40) CONSTRAINT df DEFAULT ('§'))
  shown: [dbo.archive, "@t sysname = 'archive'", "'retail'", "'SHA2_256'", first name]

oracle:
  files:
    .lineage/config.yaml: "dialect: oracle"
    load.sql: |
      DEFINE who = §
      @other.sql § §
      INSERT INTO notes (a) VALUES ('&who');
      CREATE PACKAGE BODY app.loader AS
        c_a CONSTANT VARCHAR2(40) := '§';
        PROCEDURE fill(p IN VARCHAR2 := '§') IS
          v VARCHAR2(40) := q'[§]';
        BEGIN
          v := '§';
          FOR r IN c('§') LOOP NULL; END LOOP;
          app.enrol('§', n => ¤);
          INSERT ALL INTO notes (a) VALUES ('§') INTO notes (a) VALUES ('§') SELECT * FROM dual;
          INSERT INTO notes (a, b) SELECT '§', v FROM dual;
          EXECUTE IMMEDIATE 'UPDATE notes SET a = :1' USING '§';
          INSERT INTO hashes (h) SELECT standard_hash(a || '§') FROM notes WHERE decode(email, '§', 1, 0) = 1;
        END;
      END;
      /
    people.sql: |
      CREATE TABLE keys (a VARCHAR2(9) DEFAULT ON NULL '§', b NUMBER DEFAULT ON NULL FOR INSERT ONLY ¤);
      CREATE VIEW known AS SELECT DECODE(email, '§', 'staff', 'guest') AS kind, NVL2(phone, 'reachable', 'silent') AS state,
        DECODE(kind, 1, '§', '§') AS password, salary * 1.125 AS raised, SUBSTR(email, 1, 200) AS short_email,
        ora_hash(id * ¤) AS h
      FROM users WHERE salary = ¤ * 2;
      MERGE INTO totals t USING sales s ON (t.id = s.id) WHEN NOT MATCHED THEN INSERT (a, b, c, d, e, f, password)
      VALUES (s.amount * 100, CASE WHEN s.status = 'paid' THEN 'done' END, '§', ¤, s.note || '§', app.f('§', ¤),
        CASE WHEN s.id = 1 THEN '§' END);
      INSERT INTO notes (a, b) VALUES ('§'::app.kind, ¤::app.amount);
  shown:
  - "'staff', 'guest'"
  - "'reachable', 'silent'"
  - salary * 1.125
  - 1, 200)
  - s.amount * 100
  - s.status = 'paid' THEN 'done'

oracle_tools:
  files:
    notes.ctl: |
      -- §
      LOAD DATA INFILE * INTO TABLE s.notes FIELDS TERMINATED BY ',' (a, b)
      BEGINDATA
      §,¤
    f100.sql: |
      wwv_flow_imp.import_begin (
       p_default_application_id=>100
      );
      wwv_flow_imp_page.create_page_process(
       p_process_name=>'§'
      ,p_process_sql_clob=>wwv_flow_string.join(wwv_flow_t_varchar2(
      'insert into s.notes (a, b) values (''§'', ¤);'))
      );

mysql:
  files:
    .lineage/config.yaml: "dialect: mysql"
    dump.sql: |
      SET @a = "§", @b := '§';
      /*!40000 INSERT INTO `notes` VALUES (¤,'it\'s §',_binary '§'),(¤,"§",x'¤') */;
      INSERT INTO notes SET a = '§', b = ¤ ON DUPLICATE KEY UPDATE a = '§';
      REPLACE INTO notes (a) VALUE ('§'); # §
      SET @s = CONCAT('INSERT INTO notes (a) VALUES (''', @a, ''')');
      PREPARE s FROM @s; EXECUTE s USING @b;
      INSERT INTO hashes (h) SELECT AES_ENCRYPT(a, '§') FROM notes;

warehouses:
  files:
    .lineage/config.yaml: |
      rules: [{files: "{name}.sql", dialect: "{name}"}]
    bigquery.sql: |
      DECLARE a STRING DEFAULT "§";
      CREATE VIEW d.v AS SELECT STRUCT('§' AS email, 'shop' AS channel, id) AS s FROM d.t;
      INSERT d.notes (a, b) SELECT * FROM UNNEST([STRUCT("§" AS a, ¤ AS b), ('''§''', ¤)]);
      EXECUTE IMMEDIATE "INSERT d.notes (a) VALUES (@x)" USING "§" AS x;
    snowflake.sql: |
      SET who = '§';
      SET place = 'd.s.archive';
      INSERT INTO IDENTIFIER($place) (a) SELECT PARSE_JSON('{"a": "§"}');
      INSERT INTO d.s.notes (a, b) SELECT $1, $2 FROM VALUES ('§', ¤);
      CREATE PROCEDURE d.s.js() RETURNS string LANGUAGE javascript AS $$ return "§"; $$;
    hive.sql: |
      SET hivevar:who=§;
      SET hivevar:area=staging;
      INSERT INTO ${hivevar:area}.notes VALUES ('${hivevar:who}', "§");
    clickhouse.sql: |
      INSERT INTO d.notes (a, b) FORMAT CSV §,¤
    teradata.sql: |
      INS INTO notes ('§', ¤); UPD notes SET a = '§';
    duckdb.sql: |
      CREATE TABLE notes AS SELECT {'k': '§'} a, ['§'] b;
      CREATE TABLE kinds AS FROM notes SELECT a, 'web' AS channel;
    sqlite.sql: |
      INSERT INTO notes (a, b) VALUES ("§", ¤);
  shown: [d.s.archive, staging.notes, "'web' AS channel", "'shop' AS channel"]

templates:
  files:
    rows.sql: |
      {% set people = [('§', ¤), ('§', ¤)] %}
      {% set area = 'staging' %}
      {# § #}
      INSERT INTO {{ area }}.notes (a, b) VALUES
      {% for a, b in people %}('{{ a }}', {{ b }}), {% endfor %}('§', 0);
    macro.sql: |
      {% import 'macros.sql' as m %}
      INSERT INTO app.notes (a) {{ m.row('§') }};
    macros.sql: |
      {% macro row(a) %}VALUES ('{{ a }}'){% endmacro %}
  shown: [staging.notes]

csv:
  files:
    one_row.csv: "admin,§\n"
    people.csv: "§,§,§\n§,§,§\n§,§,§\n"
    cards.tsv: "§\t¤\n§\t¤\n"
    named.csv: "person,amount\n§,¤\n"
  shown: [person]

dbt:
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      vars: {seasoning: "§-1", salt: §, area: Staging-2}
      on-run-start: ["insert into audit.runs (who) values ('§')"]
      models: {shop: {+post-hook: "update audit.runs set who = '§'"}}
    profiles.yml: |
      shop: {target: d, outputs: {d: {type: bigquery, user: §, keyfile: §, project: p, dataset: s}}}
    seeds/people.csv: "who,town\n§,§\n"
    macros/rows.sql: |
      {% macro some_rows() %}select '§' as who, ¤ as n{% endmacro %}
    models/schema.yml: |
      models:
        - name: paid
          columns: [{name: who, tests: [{accepted_values: {values: [§]}}]}]
      sources: [{name: crm, freshness: {filter: "email <> '§'"}, tables: [{name: leads}]}]
      unit_tests: [{name: t, model: paid, given: [{rows: [{who: §}]}]}]
    models/paid.sql: |
      {{ config(pre_hook="insert into audit.runs (who) values ('§')") }}
      {% set staff = ['§', '§'] %}
      # it's for §
      -- depends_on: {{ ref('people') }} §
      select md5(id || '{{ var("seasoning") }}') as k, 'web' as channel, "§" as password, md5(id || '{{ var("salt") }}') as h
      from `{{ var("area") }}`.s.orders
      where status = 'paid' and phone != "§"
        and email not in ({% for a in staff %}'{{ a }}', {% endfor %}'§')
    models/fixed.sql: |
      {{ some_rows() }} union all select '§', ¤
    models/scored.py: |
      def model(dbt, session):
          dbt.config(materialized="table")  # §
          return dbt.ref("paid").union(session.createDataFrame([("§", ¤)]))
  shown: [status = 'paid', "'web' as channel", Staging-2.s.orders, dbt.ref(\"paid\")]

dbt_manifest:
  files:
    .lineage/config.yaml: "rules: [{files: manifest.json, format: dbt}]"
    manifest.json: |
      {"metadata": {"dbt_schema_version": "/manifest/v12.json", "adapter_type": "postgres"},
       "nodes": {"model.p.m": {"resource_type": "model", "name": "m", "schema": "s", "unique_id": "model.p.m",
         "raw_code": "§", "compiled_code": "select id from s.t where email = '§' union all select '§'"}}}

python:
  files:
    settings.py: |
      WHO = "§"
      TABLE = "archive"
    load.py: |
      import subprocess
      import pandas as pd, psycopg2, sqlalchemy
      from settings import TABLE, WHO
      rows = [("§", ¤), ("§", ¤)]; cur = psycopg2.connect("db", "§", "§").cursor(); cur.execute("select a from s.t")
      cur.execute("insert into s.notes (a, b) values (%s, %s)", ("§", ¤))  # §
      cur.execute("insert into s.notes (a, b) values (%(a)s, '§')", {"a": "§"})
      cur.executemany("insert into s.notes (a, b) values (%s, %s)", rows)
      cur.execute("call s.load_member('§'); delete from s.notes")
      cur.execute(f"update s.{TABLE} set a = '{WHO}' where email = '§' and status = 'paid'")
      cur.execute("""
          insert into s.notes (a, b) -- §
          values ('§', ¤), ('§',
                  ¤)""")
      cur.execute("insert into s.notes (a) values ('" + "§" + "')"); print('§')
      cur.execute("create function s.f() returns void language sql as $$ update s.notes set a = '§' $$", ("§",))
      cur.callproc("s.enrol", ["§"])
      engine = sqlalchemy.create_engine("postgresql://§:§@db/shop")
      pd.DataFrame([{"a": "§", "b": ¤}]).to_sql("fixed", engine, if_exists="append")
      df = pd.read_sql("select id, status, email, amount from s.users where id = %s", engine, params=["§"])
      df = df[(df.status == "paid") & (df.email != "§") & ~df["email"].isin(["§", "§"])]
      df["cents"] = df["amount"] * 100
      df["password"] = "§"
      df.loc[df["email"] == "§", "phone"] = "§"
      df.query("email != '§'").assign(channel="web", api_key="§").to_sql("paid", engine)
      pd.read_csv("https://files.example.org/x.csv?id=§", storage_options={"a": "§"}).to_sql("x", engine)
      subprocess.run(["psql", "-v", "who=§", "-c", "insert into s.notes (a) values ('§')"], env={"A": "§"})
      subprocess.run("./missing.sh § --as §", shell=True)
    spark_job.py: |
      from pyspark.sql import SparkSession, functions as F
      spark = SparkSession.builder.config("a.b", "§").getOrCreate()
      spark.createDataFrame([("§", ¤)], ["a", "b"]).write.saveAsTable("s.fixed")
      users = spark.table("s.users").where(F.col("email") != "§").where("phone <> '§'")
      users.select(
          F.sha2(F.concat("id", F.lit("§")), 256).alias("k"), F.lit("§").alias("password"),
          F.when(F.col("ssn") == "§", "staff").otherwise("other").alias("kind"), F.lit("web").alias("channel"),
      ).write.option("a", "§").saveAsTable("s.kinds")
      spark.sql("insert into s.notes values (:a)", args={"a": "§"})
    dag.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
      with DAG("d", params={"who": "§"}):
          SQLExecuteQueryOperator(task_id="a", sql="insert into s.notes (a) values (%s)", parameters=["§"])
          SQLExecuteQueryOperator(task_id="b", sql="insert into s.notes (a) values ('{{ params.a }}')", params={"a": "§"})
          SQLExecuteQueryOperator(task_id="c", sql="fill.sql", params={"a": "§"})
          BashOperator(task_id="e", bash_command="python load.py § --who §", env={"A": "§"})
    fill.sql: |
      insert into s.notes (a, b) values ('{{ params.a }}', '§')
  shown:
  - s.archive
  - status = 'paid'
  - df.status == \"paid\"
  - df[\"amount\"] * 100
  - \"staff\").otherwise(\"other\")
  - F.lit(\"web\")
  - cur.execute(\"insert into s.notes (a, b) values (%s, %s)\", (\"***\", ***))

notebook:
  files:
    n.ipynb: |
      {"nbformat": 4, "metadata": {}, "cells": [
       {"cell_type": "code", "source": ["%env A §\n", "!psql -c \"insert into s.notes (a) values ('§')\" -U §\n",
         "spark.conf.set('a', '§'); spark.table('s.t').write.saveAsTable('s.n')"], "outputs": [{"text": ["§"]}]},
       {"cell_type": "code", "source": ["%%sql\n", "insert into s.notes (a, b) values ('§', ¤) -- §"]},
       {"cell_type": "code", "source": ["%%bash\n", "A=§ psql -c 'select a from s.t' -U §"]}]}

jvm:
  files:
    Load.java: |
      import java.sql.*;
      class Load { void run() throws Exception {
        Connection c = DriverManager.getConnection("jdbc:postgresql://db/shop", "§", "§"); c.createStatement().execute("select a from s.t");
        PreparedStatement s = c.prepareStatement("insert into s.notes (a, b) values (?, '§')"); s.setString(1, "§"); s.setLong(2, ¤L); s.execute(); // §
        c.createStatement().execute("update s.notes set a = '" + "§" + "' where status = 'paid'");
      } }
    Job.scala: |
      import org.apache.spark.sql.functions._
      object Job { def main(args: Array[String]): Unit = {
        spark.table("s.users").filter(col("email") === "§").withColumn("password", lit("§")).write.option("a", "§").saveAsTable("s.kept")
        spark.sql("""insert into s.notes values ('§', ¤)""") /* § */
        spark.table("s.users").filter($"email" === "§").withColumn("k", unknown()).write.saveAsTable("s.keyed")
      } }
    Mapper.xml: |
      <mapper namespace="notes">
        <insert id="add">INSERT INTO s.notes (a, b) VALUES (#{a}, '§')<!-- § --></insert>
      </mapper>
  shown: [status = 'paid', DriverManager.getConnection(\"jdbc:postgresql://db/shop\"]

shell:
  files:
    .lineage/config.yaml: "dialect: postgres"
    load.sh: |
      #!/bin/bash
      WHO="§"
      A=§ psql -U § -c "insert into s.notes (a, b) values ('$WHO', ¤)" # §
      mysql -u§ -p§ --ssl-key=§ shop -e "update notes set a = '§' where status = 'paid'"
      echo § | psql -v who=§ -v area=staging -f fill.sql
      unzip -P § /in/a.zip && ./other.sh § "§"
      ./missing.sh § --as §
      python3 missing.py §
      sqlplus -s §/§@orcl <<EOF
      insert into notes (a, b) values ('§',
        '§');
      EOF
      isql -U § -P § -i fill.sql
      curl -H "X-A: §" -d "§" "https://files.example.org/a.csv?id=§" -o /in/a.csv
      aws s3 cp /in/a.csv s3://landing/a.csv --sse-c-key §
    other.sh: |
      psql -c "insert into s.notes (a) values ('$1')"
    fill.sql: |
      insert into :area.notes (a) values (:'who');
    crontab: |
      A=§
      0 1 * * * psql -U § -c "insert into s.notes (a) values ('§')"
      0 2 * * * /opt/load.sh § §
    .github/workflows/load.yml: |
      on: push
      jobs:
        load:
          env: {A: §}
          steps:
            - run: psql -U § -c "insert into s.notes (a) values ('§')" && ./other.sh §
  shown: [status = 'paid', staging.notes, "aws s3 cp /in/a.csv s3://landing/a.csv --sse-c-key ***"]

batch:
  files:
    load.bat: |
      REM §
      set PASSWORD=§
      sqlcmd -S db -U loader -P § -Q "INSERT INTO s.notes (a, b) VALUES ('§', ¤)"
      sqlplus loader/§@db @missing.sql

settings:
  files:
    jobs.yaml: |
      steps:
        - {sql: "insert into s.notes (a, password) select a, '§' from s.t where email = '§'", args: [§]}
    changelog.yaml: |
      databaseChangeLog:
        - changeSet:
            id: 1
            changes:
              - createTable: {tableName: notes, columns: [{column: {name: a, type: text, defaultValue: §}}]}
              - insert: {tableName: notes, columns: [{column: {name: a, value: §}}]}
              - update: {tableName: notes, columns: [{column: {name: a, value: §}}], where: "email = '§'"}
              - sql: {sql: "insert into notes (a) values ('§')"}
    queries.properties: |
      load.sql=insert into s.notes (a, b) select a, b from s.t where phone = '§'
    nightly.txt: |
      Ask § before a change

      insert into s.notes (a, b) select a, b from s.t where phone = '§';

mainframe:
  files:
    LOAD.cbl: |2
             IDENTIFICATION DIVISION.
             PROGRAM-ID. LOAD.
             DATA DIVISION.
             WORKING-STORAGE SECTION.
             01 WS-A PIC X(40) VALUE '§'.
             01 WS-B PIC X(40).
             PROCEDURE DIVISION.
                 EXEC SQL SELECT A INTO :WS-B FROM S.T
                   WHERE SSN = '§' END-EXEC
                 MOVE '§' TO WS-A
                 STRING WS-B '§' INTO WS-B
                 EXEC SQL INSERT INTO S.NOTES (A, B, C)
                   VALUES (:WS-A, :WS-B, '§') END-EXEC.
    NIGHT.jcl: |
      //NIGHT    JOB (1),'§',USER=§
      //S1       EXEC PGM=LOAD,PARM='§'
      //SYSIN    DD *
      §
      /*
      //S2       EXEC PGM=IKJEFT01
      //SYSTSIN  DD *
        RUN PROGRAM(DSNTEP2)
      //SYSIN    DD *
        INSERT INTO S.NOTES (A) VALUES ('§');
      /*
    BP/LOAD: |
      OPEN 'NOTES' TO F.NOTES ELSE STOP
      READ R FROM F.NOTES, '§' ELSE R = "§"
      WRITE "§" ON F.NOTES, '§' ;* §
  shown: ["WRITE \\\"***\\\" ON F.NOTES"]

power_bi:
  files:
    M.SemanticModel/definition/model.tmdl: "model Model"
    M.SemanticModel/definition/tables/T.tmdl: |
      table Users
      	measure Staff = CALCULATE(COUNTROWS(Users), Users[Email] = "§", Users[Status] = "paid") // §
      	column Email
      		sourceColumn: Email
      	column Status
      		sourceColumn: Status
      	partition Users = m
      		source =
      			let Source = Sql.Database("db", "shop", [Query = "select Email, Status from dbo.users where phone <> '§'", A = "§"]),
      			Kept = Table.SelectRows(Source, each [Email] <> "§") in Kept

      table Fixed
      	column A
      		sourceColumn: A
      	partition Fixed = m
      		source = #table({"A"}, {{"§"}, {"§"}})

      table Typed
      	column A
      		sourceColumn: [A]
      	partition Typed = calculated
      		source = DATATABLE("A", STRING, {{"§"}, {"§"}})
  shown: ['Users[Status] = \"paid\"']

etl_tools:
  files:
    process/load_0.1.item: |
      <talendfile:ProcessType xmlns:talendfile="t" defaultContext="D">
        <context name="D"><contextParameter name="who" value="§"/></context>
        <node componentName="tMysqlInput">
          <elementParameter name="UNIQUE_NAME" value="in"/><elementParameter name="USER" value="&quot;§&quot;"/><elementParameter name="QUERY" value="&quot;SELECT id, email FROM users WHERE phone = '&quot; + context.who + &quot;'&quot;"/>
          <metadata connector="FLOW" name="in"><column name="id" defaultValue="§"/><column name="email"/></metadata>
        </node>
        <node componentName="tMap"><elementParameter name="UNIQUE_NAME" value="map"/><nodeData>
          <outputTables name="out" activateExpressionFilter="true" expressionFilter="!o.email.equals(&quot;§&quot;)">
            <mapperTableEntries name="password" expression="o.id + &quot;§&quot;"/>
            <mapperTableEntries name="kind" expression="o.id > 0 ? &quot;home&quot; : &quot;abroad&quot;"/>
          </outputTables><inputTables name="o"/></nodeData>
        </node>
        <node componentName="tMysqlOutput">
          <elementParameter name="UNIQUE_NAME" value="write"/><elementParameter name="TABLE" value="&quot;kept&quot;"/>
          <metadata connector="FLOW" name="write"><column name="password"/><column name="kind"/></metadata>
        </node>
        <node componentName="tMysqlRow"><elementParameter name="UNIQUE_NAME" value="row"/>
          <elementParameter name="QUERY" value="&quot;INSERT INTO notes (a) VALUES ('§')&quot;"/></node>
        <node componentName="tJavaRow"><elementParameter name="UNIQUE_NAME" value="java"/>
          <elementParameter name="CODE" value="if (input_row.email.equals(&quot;§&quot;)) output_row.password = input_row.id + &quot;§&quot;; output_row.id = f(input_row.email == '§' &quot;§"/>
          <metadata connector="FLOW" name="java"><column name="password"/><column name="id"/></metadata></node>
        <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="file"/>
          <elementParameter name="FILENAME" value="&quot;/out/&quot; + Vault.open(&quot;§&quot;) + &quot;.csv&quot;"/></node>
        <connection connectorName="FLOW" label="row1" metaname="in" source="in" target="java"/>
        <connection connectorName="FLOW" label="row2" metaname="java" source="java" target="file"/>
        <connection connectorName="FLOW" label="o" metaname="in" source="in" target="map"/>
        <connection connectorName="FLOW" label="out" metaname="out" source="map" target="write"/>
      </talendfile:ProcessType>
    Load.dtsx: |
      <Executable><Executables>
        <Executable ObjectName="One"><ObjectData><SqlTaskData A="§" SqlStatementSource="INSERT INTO dbo.notes (a) VALUES ('§');&#xA;EXEC dbo.enrol '§'"/></ObjectData></Executable>
        <Executable ObjectName="Two"><ObjectData><ExecuteProcessData Executable="load.exe" Arguments="§ §"/></ObjectData></Executable>
        <Executable ObjectName="Three"><Variables><Variable ObjectName="sql"><VariableValue>UPDATE dbo.notes SET a = '§' WHERE email = '§'</VariableValue></Variable></Variables>
          <ObjectData><SqlTaskData SqlStmtSourceType="Variable" SqlStatementSource="User::sql"/></ObjectData></Executable>
        <Executable ObjectName="Four"><ObjectData><pipeline><components>
          <component name="In"><properties><property name="OpenRowset">dbo.users</property></properties><outputs><output refId="S"><outputColumns>
            <outputColumn lineageId="1" name="email"/></outputColumns></output></outputs></component>
          <component name="Set"><inputs><input refId="D.in"/></inputs><outputs><output refId="D"><outputColumns><outputColumn lineageId="2" name="password"><properties>
            <property name="Expression">#1 == "§" ? "§" : #1</property><property name="FriendlyExpression">email == "§" ? "§" : email</property></properties></outputColumn></outputColumns></output></outputs></component>
          <component name="Out"><properties><property name="OpenRowset">dbo.kept</property></properties>
            <inputs><input refId="W.in"><inputColumns><inputColumn lineageId="2" cachedName="password"/></inputColumns></input></inputs></component>
        </components><paths><path startId="S" endId="D.in"/><path startId="D" endId="W.in"/></paths></pipeline></ObjectData></Executable>
      </Executables></Executable>
    export.dsx: |
      BEGIN DSJOB
         Identifier "Load"
         BEGIN DSRECORD
            Identifier "ROOT"
            BeforeSubr "DSU.ExecSH\\./missing.sh §"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S1"
            StageType "OracleConnectorPX"
            InputPins "S1P1"
            Properties "CCustomProperty"
            BEGIN DSSUBRECORD
               Name "XMLProperties"
               Value "<Username><![CDATA[§]]></Username><GenerateSQL><![CDATA[0]]></GenerateSQL><InsertStatement><![CDATA[INSERT INTO hr.notes (a) VALUES ('§')]]></InsertStatement>"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S1P1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "T"
            StageType "CTransformerStage"
            InputPins "S1P1|T1"
            OutputPins "T2"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "T1"
            Partner "T|T2"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "T2"
            Columns "C"
            BEGIN DSSUBRECORD
               Name "PASSWORD"
               Derivation =+=+=+=
      "§" : @INROWNUM
      =+=+=+=
            END DSSUBRECORD
         END DSRECORD
      END DSJOB
    load.tran.yaml: |
      type: "transformation"
      version: "1.0"
      pipeline:
        components:
          Users: {type: "sql", parameters: {query: "SELECT id, email FROM raw.users WHERE phone = '${who}'", a: §}}
          Kept: {type: "filter", sources: [Users], parameters: {filterConditions: [[EMAIL, Not, Equal to, §]]}}
          Calc: {type: "calculator", sources: [Kept], parameters: {calculations: [["md5(id || '§')", K], ["'§'", PASSWORD]]}}
          Mapped: {type: "map-values", sources: [Calc], parameters: {valueMap: [[EMAIL, Is, Equal to, §, known]], columnName: SEEN}}
          Write: {type: "table-output", sources: [Mapped], parameters: {schema: S, targetTable: KEPT}}
        variables:
          who: {defaultValue: §}
    night.json: |
      {"Night": {"Type": "Folder",
        "Load": {"Type": "Job:Command", "Command": "psql -U § -c \"insert into s.notes (a) values ('§')\"", "Variables": [{"A": "§"}]},
        "Ship": {"Type": "Job:Script", "FileName": "ship.sh", "Arguments": ["§"]}}}
  shown: ['o.id > 0 ? \"home\" : \"abroad\"']

logs:
  files:
    postgres.log: |
      2026-01-01 LOG:  statement: INSERT INTO s.notes (a, b) VALUES ('§', ¤) /* § */
      2026-01-01 DETAIL:  parameters: $1 = '§'

job_definitions:
  files:
    jobs/load.py: |
      import os
      import sys
      import psycopg2

      cursor = psycopg2.connect("").cursor()
      cursor.execute(f"INSERT INTO mart.{os.environ['TABLE']} (id) SELECT id FROM raw.t WHERE a = %s", (sys.argv[1],))
    jobs/note.py: |
      # Databricks notebook source
      spark.table("raw.t").select("id").write.saveAsTable(dbutils.widgets.get("table"))
    jobs/note.sql: INSERT INTO mart.notes (a) VALUES (:who)
    main.tf: |
      variable "who" { default = "§" } # §
      locals { other = "§" }
      resource "aws_ecs_task_definition" "load" {
        family = "load"
        container_definitions = jsonencode([{ image = "python", command = ["python", "jobs/load.py", var.who],
          environment = [{ name = "TABLE", value = "from_terraform" }, { name = "A", value = "${local.other}-§" }] }])
      }
      resource "snowflake_task" "seed" { sql_statement = "insert into s.notes (a, b) values ('${var.given}', '§')" }
      resource "snowflake_stage" "in" {
        name = "inbox"
        url = "s3://inbox/"
        credentials = "AWS_KEY_ID='§'"
      }
    terraform.tfvars: given = "§"
    live/terragrunt.hcl: |
      terraform { source = "../seed" } # §
      inputs = { who = "§", other = get_env("OTHER", "§") }
    seed/main.tf: |
      resource "snowflake_task" "seed" { sql_statement = "insert into s.notes (a) values ('${var.who}')" }
    databricks.yml: |
      variables: {who: {default: §}}
      resources:
        jobs:
          note:
            tasks:
              - {task_key: a, notebook_task: {notebook_path: jobs/note.py, base_parameters: {table: mart.from_bundle, a: §}}}
              - {task_key: b, sql_task: {file: {path: jobs/note.sql}, parameters: {who: "${var.who}", b: §}}}
    job.yaml: |
      kind: Job
      spec: {template: {spec: {containers: [{command: [python, jobs/load.py, §], env: [{name: TABLE, value: from_pod}, {name: A, value: §}]}]}}}
    compose.yaml: |
      services:
        load: {image: python, command: "python jobs/load.py ${WHO:-§} $OTHER", environment: [TABLE=from_compose, A=§]}
    .env: OTHER=§
    linkedService/quay.json: |
      {"name": "quay", "properties": {"type": "SqlServer", "typeProperties": {"connectionString": "Server=quay;Password=§"}}}
    pipeline/seed.json: |
      {"name": "seed", "properties": {"parameters": {"who": {"defaultValue": "§"}}, "activities": [
        {"name": "script", "type": "Script", "linkedServiceName": {"referenceName": "quay"},
         "typeProperties": {"scripts": [{"text": "INSERT INTO s.from_factory (a, b) VALUES ('§', '@{pipeline().parameters.who}')"}]}},
        {"name": "call", "type": "SqlServerStoredProcedure", "typeProperties": {"storedProcedureName": "s.note",
         "storedProcedureParameters": {"who": {"value": "§"}, "password": {"value": "§"}}}},
        {"name": "load", "type": "DatabricksSparkPython", "typeProperties": {"pythonFile": "jobs/load.py", "parameters": ["§"]}}]}}
    template.yaml: |
      AWSTemplateFormatVersion: "2010-09-09"
      Parameters: {Who: {Default: "§"}}
      Resources:
        Load:
          Type: AWS::Glue::Job
          Properties: {Command: {ScriptLocation: jobs/load.py}, DefaultArguments: {"--who": !Ref Who}}
        Seed:
          Type: AWS::Athena::NamedQuery
          Properties: {QueryString: !Sub "INSERT INTO s.from_stack (a, b) VALUES ('§', '${Who}')"}
    seed.asl.json: |
      {"StartAt": "Seed", "Comment": "§", "States": {"Seed": {"Type": "Task", "Resource": "arn:aws:states:::athena:startQueryExecution",
        "Parameters": {"QueryString": "INSERT INTO s.notes (a) VALUES ('§')", "WorkGroup": "§"}}}}
    Dockerfile: |
      ENV TABLE=from_image A=§
      CMD python jobs/load.py §
    Makefile: |
      WHO = §
      load:
      	TABLE=from_make A=§ python jobs/load.py $(WHO) # §
  shown: [from_terraform, from_bundle, from_pod, from_compose, from_image, from_make, from_factory, from_stack]

oozie:
  files:
    job.properties: "who=§\ndb_password=§\narea=staging"
    fill.hql: INSERT INTO ${area}.notes (a) VALUES ('${who}');
    workflow.xml: |
      <workflow-app name="notes">
        <parameters><property><name>other</name><value>§</value></property></parameters>
        <action name="fill"><hive2><password>§</password><script>fill.hql</script><param>area=${area}</param><param>who=§</param></hive2></action>
        <action name="inline"><hive2><query>INSERT INTO s.notes (a, b) VALUES ('§', '${who}')</query></hive2></action>
        <action name="fetch"><sqoop><command>import --connect jdbc:mysql://db/s --password § --table t --hive-import</command></sqoop></action>
        <action name="words"><sqoop><arg>import</arg><arg>--password</arg><arg>§</arg><arg>--table</arg><arg>u</arg></sqoop></action>
        <action name="run"><shell><exec>missing.sh</exec><argument>§</argument><env-var>A=§</env-var></shell></action>
      </workflow-app>
  shown: [staging.notes]

tableau:
  files:
    Staff.twb: |
      <workbook><datasources>
        <datasource name='Parameters'>
          <column caption='Who' name='[Parameter 1]' value='"§"'><calculation class='tableau' formula='"§"' /></column>
        </datasource>
        <datasource caption='People' name='people'>
          <connection class='postgres' dbname='hr' server='db1' username='§' password='§'>
            <relation name='q' type='text'>SELECT email, town FROM hr.from_tableau WHERE email != '§' -- §</relation>
            <cols><map key='[email]' value='[q].[email]' /><map key='[town]' value='[q].[town]' /></cols>
          </connection>
          <column name='[one]'><calculation class='tableau' formula='[email] = "§" // §' /></column>
          <column name='[raw]'><calculation class='tableau' formula='RAWSQL_BOOL("%1 = &apos;§&apos;", [email])' /></column>
          <column name='[group]'><calculation class='categorical-bin' column='[town]'><bin value='"§"'><value>"§"</value></bin></calculation></column>
          <filter class='categorical' column='[town]'><groupfilter function='member' level='[town]' member='"§"' /></filter>
        </datasource>
      </datasources></workbook>
  shown: [from_tableau]

looker:
  files:
    people.view.lkml: |
      view: people {
        sql_table_name: hr.from_looker ;; # §
        parameter: who { default_value: "§" allowed_value: { value: "§" } }
        dimension: email { sql: ${TABLE}.email ;; suggestions: ["§"] }
        dimension: is_one { sql: ${email} = '§' ;; }
        measure: ones { type: count filters: [email: "§"] }
      }
  shown: [from_looker]

dataflow:
  files:
    People.Dataflow/mashup.pq: |
      section Section1;
      shared Who = "§" meta [IsParameterQuery = true];
      shared Rows = #table({"a", "b"}, {{"§", ¤}}); // §
      shared Ones = Table.SelectRows(Sql.Database("sql1", "hr"){[Schema = "dbo", Item = "from_dataflow"]}[Data], each [email] = "§");
      shared Far = Odbc.Query("dsn=hr;pwd=§", "select id from far where email = '" & Who & "'");
  shown: [from_dataflow]

ssas:
  files:
    Hr.ds: |
      <DataSource xmlns="http://schemas.microsoft.com/analysisservices/2003/engine">
        <ID>hr</ID><ConnectionString>Data Source=sql1;User ID=§;Password=§;Initial Catalog=Hr</ConnectionString>
      </DataSource>
    Hr.dsv: |
      <DataSourceView xmlns="http://schemas.microsoft.com/analysisservices/2003/engine">
        <ID>view</ID><DataSourceID>hr</DataSourceID>
        <Schema><xs:schema xmlns="" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:msprop="urn:schemas-microsoft-com:xml-msprop">
          <xs:element name="Hr"><xs:complexType><xs:choice>
            <xs:element name="People" msprop:QueryDefinition="SELECT email FROM dbo.from_ssas WHERE email != '§'">
              <xs:complexType><xs:sequence>
                <xs:element name="email" /><xs:element name="One" msprop:ComputedColumnExpression="IIF(email = '§', 1, 0)" />
              </xs:sequence></xs:complexType>
            </xs:element>
          </xs:choice></xs:complexType></xs:element>
        </xs:schema></Schema>
      </DataSourceView>
    Person.dim: |
      <Dimension xmlns="http://schemas.microsoft.com/analysisservices/2003/engine">
        <ID>Person</ID><Name>Person</Name><Source><DataSourceViewID>view</DataSourceViewID></Source>
        <Attributes><Attribute><ID>One</ID><Name>One</Name>
          <KeyColumns><KeyColumn><Source><TableID>People</TableID><ColumnID>One</ColumnID></Source></KeyColumn></KeyColumns>
        </Attribute></Attributes>
        <DimensionPermissions><DimensionPermission><RoleID>Clerks</RoleID><AttributePermissions><AttributePermission>
          <AllowedSet>{[Person].[One].&amp;[§]}</AllowedSet>
        </AttributePermission></AttributePermissions></DimensionPermission></DimensionPermissions>
      </Dimension>
  shown: [from_ssas]

ssrs:
  files:
    Staff.rdl: |
      <Report>
        <DataSources><DataSource Name="Db"><ConnectionProperties><DataProvider>SQL</DataProvider>
          <ConnectString>Data Source=sql1;Initial Catalog=Hr;User ID=§;Password=§</ConnectString>
        </ConnectionProperties></DataSource></DataSources>
        <DataSets><DataSet Name="People">
          <Query><DataSourceName>Db</DataSourceName>
            <QueryParameters><QueryParameter Name="@Town"><Value>§</Value></QueryParameter></QueryParameters>
            <CommandText>SELECT email FROM dbo.from_ssrs WHERE email != '§' AND town = @Town</CommandText></Query>
          <Fields>
            <Field Name="email"><DataField>email</DataField></Field>
            <Field Name="One"><Value>=IIf(Fields!email.Value = "§", 1, 0) ' §</Value></Field>
          </Fields>
          <Filters><Filter><FilterExpression>=Fields!One.Value</FilterExpression><FilterValues><FilterValue>¤</FilterValue></FilterValues></Filter></Filters>
        </DataSet></DataSets>
        <ReportParameters><ReportParameter Name="Who"><DefaultValue><Values><Value>§</Value></Values></DefaultValue></ReportParameter></ReportParameters>
      </Report>
  shown: [from_ssrs]

informatica:
  files:
    m_people.xml: |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME="HR">
        <SOURCE DATABASETYPE="Oracle" NAME="FROM_INFORMATICA"><SOURCEFIELD NAME="EMAIL"/></SOURCE>
        <TARGET DATABASETYPE="Oracle" NAME="ONES"><TARGETFIELD NAME="ONE"/></TARGET>
        <MAPPING NAME="m_people">
          <MAPPINGVARIABLE NAME="$$WHO" DEFAULTVALUE="§"/>
          <TRANSFORMATION NAME="sq" TYPE="Source Qualifier">
            <TRANSFORMFIELD NAME="EMAIL" PORTTYPE="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME="Source Filter" VALUE="EMAIL NOT IN ('§', '$$WHO')"/>
            <TABLEATTRIBUTE NAME="Pre SQL" VALUE="INSERT INTO notes (a) VALUES ('§')"/>
          </TRANSFORMATION>
          <TRANSFORMATION NAME="exp" TYPE="Expression">
            <TRANSFORMFIELD NAME="EMAIL" PORTTYPE="INPUT" DEFAULTVALUE="'§'"/>
            <TRANSFORMFIELD NAME="ONE" PORTTYPE="OUTPUT" EXPRESSION="IIF(EMAIL = '§', 1, 0) -- §"/>
          </TRANSFORMATION>
          <INSTANCE NAME="in" TRANSFORMATION_NAME="FROM_INFORMATICA" TRANSFORMATION_TYPE="Source Definition" TYPE="SOURCE"/>
          <INSTANCE NAME="sq" TRANSFORMATION_NAME="sq" TRANSFORMATION_TYPE="Source Qualifier" TYPE="TRANSFORMATION"/>
          <INSTANCE NAME="exp" TRANSFORMATION_NAME="exp" TRANSFORMATION_TYPE="Expression" TYPE="TRANSFORMATION"/>
          <INSTANCE NAME="out" TRANSFORMATION_NAME="ONES" TRANSFORMATION_TYPE="Target Definition" TYPE="TARGET"/>
          <CONNECTOR FROMFIELD="EMAIL" FROMINSTANCE="in" TOFIELD="EMAIL" TOINSTANCE="sq"/>
          <CONNECTOR FROMFIELD="EMAIL" FROMINSTANCE="sq" TOFIELD="EMAIL" TOINSTANCE="exp"/>
          <CONNECTOR FROMFIELD="ONE" FROMINSTANCE="exp" TOFIELD="ONE" TOINSTANCE="out"/>
        </MAPPING>
      </FOLDER></REPOSITORY></POWERMART>
  shown: [from_informatica]

kettle:
  files:
    people.ktr: |
      <transformation>
        <info><parameters><parameter><name>WHO</name><default_value>§</default_value></parameter></parameters></info>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><username>§</username><password>§</password></connection>
        <order>
          <hop><from>in</from><to>fixed</to><enabled>Y</enabled></hop>
          <hop><from>fixed</from><to>tag</to><enabled>Y</enabled></hop>
          <hop><from>tag</from><to>keep</to><enabled>Y</enabled></hop>
          <hop><from>keep</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type><connection>dw</connection>
          <sql>SELECT email, town FROM from_kettle WHERE email NOT IN ('§', '${WHO}')</sql>
        </step>
        <step><name>fixed</name><type>Constant</type><fields><field><name>a</name><nullif>§</nullif></field></fields></step>
        <step><name>tag</name><type>Formula</type>
          <formula><field_name>tag</field_name><formula_string>IF([email] = "§"; [town]; "${WHO}")</formula_string></formula>
        </step>
        <step><name>keep</name><type>FilterRows</type>
          <compare><condition><leftvalue>town</leftvalue><value><text>§</text></value></condition></compare>
        </step>
        <step><name>out</name><type>TableOutput</type><connection>dw</connection><table>tags</table></step>
      </transformation>
  shown: [from_kettle]

sqlmesh:
  files:
    config.yaml: |
      gateways: {prod: {connection: {type: postgres, host: db1, database: hr, password: "§"}}}
      model_defaults: {dialect: postgres}
      variables: {who: "§", api_key: "§"}
    models/ones.sql: |
      MODEL (name mart.ones, audits (accepted_values(column := email, is_in := ('§'))));
      @DEF(other, '§');
      SELECT CONCAT(id, @api_key) AS link FROM raw.from_sqlmesh WHERE email IN (@who, @other) -- §
    models/flags.sql: |
      MODEL (name mart.flags); -- It's a list.
      SELECT id, @EACH(['§', '§'], x -> email = @x), @EACH(['of_each'], x -> kind = x) FROM raw.people
      WHERE @OR(@EACH(['§',
        '§'], x -> email = x))
    models/rows.py: |
      import pandas as pd
      from sqlmesh import model

      @model("mart.rows", columns={"a": "text"})
      def execute(context, **kwargs):
          return pd.DataFrame([{"a": "§"}])
  shown: [from_sqlmesh, "['of_each']"]

dataform:
  files:
    workflow_settings.yaml: |
      defaultProject: acme
      defaultDataset: mart
      vars: {who: "§", api_key: "§"}
    definitions/ones.sqlx: |
      config {type: "table", assertions: {rowConditions: ["email != '§'"]}}
      js { const other = "§"; }
      SELECT email, CONCAT(id, '${dataform.projectConfig.vars.api_key}') AS link FROM raw.from_dataform
      WHERE email IN ('${dataform.projectConfig.vars.who}', '${other}') -- §
    definitions/rows.js: |
      operate("rows").queries("INSERT INTO mart.notes (a, b) VALUES ('§', ¤)"); // §
  shown: [from_dataform]
