# What scripts and procedures do around their queries: links, clients' files, and statements that a query makes.

- id: oracle-link-with-a-domain
  kind: sql
  dialect: oracle
  why: The dots after the `@` belong to the link.
  files:
    a.sql: |
      INSERT INTO reaches (id) SELECT id FROM reach@river.example.org;
      INSERT INTO gauges (id) SELECT gauge.id FROM hydro.gauge@river.north.example.org;
  reads: [reach, hydro.gauge]
  writes: [reaches, gauges]
  columns: [reach.id -> reaches.id, hydro.gauge.id -> gauges.id]
  editable: {reach: "a.sql:1:41"}
  names:
    - oracle://river.example.org REACH
    - oracle://river.north.example.org HYDRO.GAUGE
    - oracle://default REACHES
    - oracle://default GAUGES

- id: oracle-view-with-functions
  kind: sql
  dialect: oracle
  why: The semicolons of a function in the WITH clause do not end the view.
  files:
    a.sql: |
      CREATE OR REPLACE VIEW levels AS
      WITH FUNCTION in_metres(feet NUMBER) RETURN NUMBER IS
          factor NUMBER;
        BEGIN
          SELECT ratio INTO factor FROM units;
          RETURN feet * factor;
        END;
        FUNCTION doubled(n NUMBER) RETURN NUMBER IS BEGIN RETURN 2 * n; END doubled;
        latest AS (SELECT height FROM readings)
      SELECT doubled(in_metres(height)) AS height FROM latest
      /
      WITH FUNCTION one RETURN NUMBER IS BEGIN RETURN 1; END;
      SELECT id FROM gauges
      /
  reads: [readings, units, gauges]
  writes: [levels]
  columns: [readings.height -> levels.height, units.ratio -> levels.height]

- id: statements-that-a-cursor-selects
  kind: procedure
  dialect: tsql
  why: Each arm of the union is a statement. What the rows add to it is a value.
  files:
    a.sql: |
      CREATE PROCEDURE dbo.sort_birds AS
      DECLARE @statement nvarchar(max);
      DECLARE statements CURSOR FOR
        SELECT 'INSERT INTO dbo.waders (ring) SELECT ring FROM dbo.birds WHERE kind = ''' + k.code + '''' FROM dbo.kinds k
        UNION
        SELECT 'INSERT INTO dbo.gulls (ring) ' + 'SELECT ring FROM dbo.birds' AS text FROM dbo.kinds;
      OPEN statements;
      FETCH NEXT FROM statements INTO @statement;
      WHILE @@FETCH_STATUS = 0
      BEGIN
        EXEC sp_executesql @statement;
        FETCH NEXT FROM statements INTO @statement;
      END
  reads: [dbo.kinds, dbo.birds]
  writes: [dbo.waders, dbo.gulls]
  columns: [dbo.birds.ring -> dbo.waders.ring, dbo.birds.ring -> dbo.gulls.ring]

- id: statements-in-the-field-of-a-record
  kind: procedure
  dialect: oracle
  why: A later loop with the same record runs what a table holds, which is not known.
  files:
    a.sql: |
      BEGIN
        FOR r IN (SELECT code, 'INSERT INTO waders (ring) SELECT ring FROM birds' text FROM kinds) LOOP
          EXECUTE IMMEDIATE r.text;
        END LOOP;
        FOR r IN (SELECT text FROM chores) LOOP
          EXECUTE IMMEDIATE r.text;
        END LOOP;
      END;
  reads: [kinds, birds, chores]
  writes: [waders]
  columns: [birds.ring -> waders.ring]
  gaps: [dynamic_sql a.sql:6]

- id: statements-that-a-query-assigns
  kind: procedure
  dialect: tsql
  why: A selected string that is no statement stays unknown.
  files:
    a.sql: |
      DECLARE @statement nvarchar(max), @other nvarchar(max);
      SELECT @statement = 'INSERT INTO dbo.waders (ring) SELECT ring FROM dbo.birds WHERE kind = ''' + code + ''''
      FROM dbo.kinds;
      EXEC (@statement);
      SET @other = (SELECT TOP 1 'DELETE FROM dbo.gulls WHERE kind = ''' + code + '''' FROM dbo.kinds);
      EXEC (@other);
      SELECT @other = 'x' + code FROM dbo.kinds;
      EXEC (@other);
  reads: [dbo.kinds, dbo.birds]
  writes: [dbo.waders, dbo.gulls]
  gaps: [dynamic_sql a.sql:8]

- id: spooled-rows
  kind: sql
  dialect: oracle
  why: Only the queries before `SPOOL OFF` fill the file, and a log is no dataset.
  files:
    a.sql: |
      SPOOL /out/rings.csv
      SELECT ring FROM birds;
      SPOOL OFF
      SELECT code FROM kinds;
      SPOOL /out/run.log
      SELECT id FROM nests;
      SPOOL /out/next.sql
      SELECT text FROM chores;
  reads: [birds, kinds, nests, chores]
  writes: [/out/rings.csv]
  columns: [birds.ring -> /out/rings.csv.ring]
  gaps: [statement_unsupported a.sql:7]

- id: files-to-and-from-a-stage
  kind: sql
  dialect: snowflake
  files:
    a.sql: |
      CREATE STAGE raw.inbox URL = 's3://inbox/birds';
      PUT file:///in/rings.csv @raw.inbox/new AUTO_COMPRESS = FALSE;
      GET @raw.inbox/done 'file:///out/done';
  reads: [/in/rings.csv, birds/done]
  writes: [birds/new, /out/done]
  gaps: [star_unresolved a.sql:2, star_unresolved a.sql:3]

- id: copy-from-a-download
  kind: sql
  dialect: postgres
  files:
    a.sql: |
      \copy kinds (code) FROM PROGRAM 'curl -s https://example.org/kinds.csv' CSV
  reads: [kinds.csv]
  writes: [kinds]
  gaps: [star_unresolved a.sql:1]

- id: a-long-description-is-no-mark-of-a-dialect
  kind: sql
  files:
    a.sql: |
      CREATE OR REPLACE TRANSIENT TABLE raw.birds (ring int, seen timestamp_ntz);
    notes/b.sql: |
      COMMENT ON TABLE raw.birds IS 'It''s outdated.
      Use `mart.birds` instead.';
    notes/c.sql: |
      INSERT INTO mart.birds (ring) SELECT ring FROM raw.birds;
  reads: [raw.birds]
  writes: [mart.birds]
  dialects: {notes/c.sql: snowflake}

- id: altered-procedure-with-no-suffix
  kind: procedure
  dialect: tsql
  files:
    SortBirds: |
      ALTER PROC SortBirds
      AS
      INSERT INTO dbo.waders (ring) SELECT ring FROM dbo.birds;
  reads: [dbo.birds]
  writes: [dbo.waders]

- id: marks-that-the-neighbours-dialect-has-too
  kind: sql
  why: Snowflake has TOP and may have a schema `dbo`. An alias, a column, a comment or a lone slash is no mark.
  files:
    a.sql: CREATE OR REPLACE TRANSIENT TABLE raw.birds (ring int, seen timestamp_ntz);
    b.sql: CREATE OR REPLACE SECURE VIEW raw.waders AS SELECT ring FROM raw.birds;
    c.sql: SELECT TOP 5 ring FROM dbo.rings;
    d.sql: |
      // We perform this daily.
      SELECT ROW_NUMBER() OVER (ORDER BY serial) AS rownum FROM raw.tags;
    e.sql: |
      SELECT weight
      /
      2 FROM raw.tags;
  reads: [raw.birds, dbo.rings, raw.tags]
  writes: [raw.waders]
  dialects: {c.sql: snowflake, d.sql: snowflake, e.sql: snowflake}

- id: sqlplus-commands-with-dots
  kind: sql
  why: "`@@` at the start of a line runs a script, and a dictionary view is one with or without SYS."
  files:
    run.sql: |
      @@steps/count.sql
    steps/count.sql: |
      PROMPT ...counting
      SPOOL ../logs/count.txt
      SELECT owner FROM sys.all_tables;
      SELECT owner FROM all_tables;
  reads: [sys.all_tables]
  writes: []
  names: [oracle://default SYS.ALL_TABLES]
  dialects: {run.sql: oracle}

- id: local-procedures-of-one-name
  kind: procedure
  dialect: oracle
  why: Each trigger calls the procedure that it declares.
  files:
    a.sql: |
      CREATE TRIGGER on_birds AFTER UPDATE ON birds FOR EACH ROW
      DECLARE
        PROCEDURE keep(value VARCHAR2) IS BEGIN INSERT INTO old_birds (ring) VALUES (value); END;
      BEGIN keep(:old.ring); END;
      /
      CREATE TRIGGER on_nests AFTER UPDATE ON nests FOR EACH ROW
      DECLARE
        PROCEDURE keep(value VARCHAR2) IS BEGIN INSERT INTO old_nests (site) VALUES (value); END;
        PROCEDURE keep_all(value VARCHAR2) IS BEGIN keep(value); END;
      BEGIN keep_all(:old.site); END;
      /
  reads: [birds, nests]
  writes: [old_birds, old_nests]
  columns: [birds.ring -> old_birds.ring, nests.site -> old_nests.site]

- id: hundreds-of-nested-replacements
  kind: sql
  dialect: postgres
  files:
    a.sql: |
      CREATE VIEW clean AS SELECT {% for _ in range(150) %}replace({% endfor %}name
        {% for _ in range(150) %}, 'a', 'b'){% endfor %} AS name FROM birds;
  reads: [birds]
  writes: [clean]
  columns: [birds.name -> clean.name]

- id: apex-export
  kind: sql
  why: Each page's queries, code and forms count. Help texts and JavaScript do not.
  files:
    f100.sql: |
      begin
      wwv_flow_imp.import_begin (
       p_default_application_id=>100
      );
      wwv_flow_imp_shared.create_list_of_values(
       p_id=>wwv_flow_imp.id(1)
      ,p_lov_query=>'select name, code from "#OWNER#".kinds'
      );
      wwv_flow_imp_page.create_page(
       p_id=>2
      ,p_help_text=>'Select one from rumours.today'
      );
      wwv_flow_imp_page.create_page_plug(
       p_id=>wwv_flow_imp.id(7)
      ,p_query_table=>'BIRDS'
      );
      wwv_flow_imp_page.create_page_process(
       p_region_id=>wwv_flow_imp.id(7)
      ,p_process_type=>'NATIVE_FORM_DML'
      );
      wwv_flow_imp_page.create_page_process(
       p_process_type=>'NATIVE_PLSQL'
      ,p_process_sql_clob=>wwv_flow_string.join(wwv_flow_t_varchar2(
      ':P2_DONE := ''Y'';',
      'insert into waders (ring)',
      'select ring from bir'
      ||'ds where kind = :P2_KIND;'))
      );
      wwv_flow_imp_page.create_page_da_action(
       p_action=>'NATIVE_JAVASCRIPT_CODE'
      ,p_attribute_01=>'alert("select one from rumours.today");'
      );
      end;
  reads: [kinds, birds]
  writes: [birds, waders]
  columns: [birds.ring -> waders.ring]
  jobs:
    - f100.sql reads kinds
    - f100.sql#page 2 reads birds
    - f100.sql#page 2 writes birds
    - f100.sql#page 2 writes waders
  lines: {writes waders: "f100.sql:25"}

- id: included-from-another-working-folder
  kind: sql
  dialect: oracle
  why: A path with a folder may start anywhere. A bare name may not.
  files:
    releases/deploy.sql: |
      @@"./steps/waders.sql"
      @@gulls.sql
    db/steps/waders.sql: INSERT INTO waders (ring) SELECT ring FROM birds;
    db/steps/gulls.sql: INSERT INTO gulls (ring) SELECT ring FROM birds;
  reads: [birds]
  writes: [waders, gulls]
  executes: [releases/deploy.sql -> db/steps/waders.sql]
  gaps: [include_not_found releases/deploy.sql:2]

- id: a-folder-for-each-database
  kind: sql
  dialect: tsql
  why: Names with three parts show which folders are databases. `adhoc` is none, and `lab` has no layout of one.
  files:
    north/field/views/waders.sql: CREATE VIEW field.waders AS SELECT ring FROM field.birds;
    south/Views/waders.sql: CREATE VIEW field.waders AS SELECT ring FROM field.birds;
    lab/count.sql: SELECT id FROM dbo.notes;
    adhoc/field/all.sql: |
      SELECT ring FROM north.field.waders UNION SELECT ring FROM south.field.waders;
      SELECT id FROM lab.dbo.samples;
  reads: [north.field.birds, south.field.birds, north.field.waders, south.field.waders, lab.dbo.samples, dbo.notes]
  writes: [north.field.waders, south.field.waders]
  columns: [north.field.birds.ring -> north.field.waders.ring, south.field.birds.ring -> south.field.waders.ring]
  absent: [lab.dbo.notes]

- id: spark-migrations-that-are-cut-at-go
  kind: sql
  files:
    1_birds.sql: |
      CREATE TABLE IF NOT EXISTS raw.birds (ring int) USING DELTA
      GO
    2_waders.sql: |
      DROP VIEW IF EXISTS mart.waders
      GO
      CREATE VIEW IF NOT EXISTS mart.waders AS SELECT ring FROM raw.birds
      GO
  reads: [raw.birds]
  writes: [mart.waders]
  dialects: {2_waders.sql: databricks}

- id: hive-script-that-adds-a-jar-first
  kind: sql
  dialect: hive
  files:
    waders.q: |
      ADD JAR /lib/rings.jar;
      CREATE DATABASE IF NOT EXISTS mart;
      CREATE TABLE mart.waders AS SELECT ring FROM raw.birds;
  reads: [raw.birds]
  writes: [mart.waders]

- id: a-looked-up-name-is-called-after-its-variable
  kind: procedure
  dialect: postgres
  files:
    a.sql: |
      DO $$ DECLARE site text := (SELECT value FROM settings WHERE name = 'site');
      BEGIN EXECUTE 'DELETE FROM birds_' || site; END $$;
  reads: [settings]
  writes: ["birds_{site}"]
  gaps: [dynamic_sql a.sql:2, template_hole a.sql:2]

- id: variable-named-like-a-command-of-sqlplus
  kind: procedure
  dialect: oracle
  files:
    a.sql: |
      CREATE PACKAGE BODY rings AS
      PROCEDURE idle IS
        var varchar2(100);
        host birds.ring%TYPE;
      BEGIN NULL; END;
      PROCEDURE sort_birds IS BEGIN INSERT INTO waders (ring) SELECT ring FROM birds; END;
      END;
  reads: [birds]
  writes: [waders]
  jobs: [a.sql#RINGS.SORT_BIRDS reads birds, a.sql#RINGS.SORT_BIRDS writes waders]

- id: legacy-sql-of-bigquery
  kind: sql
  files:
    a.sql: |
      #legacySQL
      SELECT b.ring FROM [marsh-lab:field.birds] b JOIN [field.kinds] k ON b.kind = k.code
  reads: [marsh-lab.field.birds, field.kinds]
  writes: []
  dialects: {a.sql: bigquery}

- id: statements-that-a-procedure-is-handed
  kind: procedure
  dialect: oracle
  why: A routine that logs only keeps the text, and a sentence is no statement.
  files:
    a.sql: |
      CREATE PROCEDURE run_step(text VARCHAR2) IS BEGIN EXECUTE IMMEDIATE text; END;
      /
      CREATE PROCEDURE log_step(text VARCHAR2) IS BEGIN NULL; END;
      /
      DECLARE statement VARCHAR2(200) := 'INSERT INTO gulls (ring) SELECT ring FROM birds';
      BEGIN
        run_step('INSERT INTO waders (ring) SELECT ring FROM birds');
        run_step(statement);
        run_step('Update the list of rumours');
        log_step('DELETE FROM rumours WHERE old = 1');
      END;
  reads: [birds]
  writes: [waders, gulls]
  confidence: {writes waders: speculative}
  gaps: [dynamic_sql a.sql:1]

- id: statements-in-javascript
  kind: procedure
  dialect: snowflake
  files:
    a.sql: |
      CREATE PROCEDURE sort_birds(KIND VARCHAR) RETURNS VARCHAR LANGUAGE JAVASCRIPT AS $$
        // It's run "nightly".
        var first = `INSERT INTO mart.waders (ring)
          SELECT ring FROM raw.birds WHERE kind = '${KIND}'`;
        var second = "INSERT INTO mart.gulls (ring) " + "SELECT ring ";
        second += "FROM raw.birds WHERE kind = '" + KIND + "'";
        snowflake.execute({sqlText: first});
        snowflake.execute({sqlText: second});
        return "Select from the list";
      $$;
  reads: [raw.birds]
  writes: [mart.waders, mart.gulls]
  columns: [raw.birds.ring -> mart.waders.ring, raw.birds.ring -> mart.gulls.ring]
  lines: {reads raw.birds: "a.sql:4", writes mart.gulls: "a.sql:5"}
  gaps: [language_unsupported a.sql:1]

- id: placeholders-that-nearby-settings-give
  kind: sql
  dialect: postgres
  why: Settings for development and those of another project do not count, nor values that disagree.
  files:
    birds/conf/live.yml: "variables:\n  raw_schema: landing\n  suffix: \"\"\n  mart_schema: mart\n"
    birds/conf/other.cfg: "[names]\nraw_schema = landing\nmart_schema = shop\n"
    birds/conf/dev.yml: "raw_schema: sandbox\n"
    nests/config.yml: "raw_schema: nesting\n"
    birds/sql/a.sql: |
      INSERT INTO {{ mart_schema }}.waders (ring) SELECT ring FROM {{ raw_schema }}.birds{{ suffix }};
      CALL {{ raw_schema }}.clear();
    birds/sql/b.sql: |
      CREATE PROCEDURE {{ raw_schema }}.clear() LANGUAGE sql AS $$ DELETE FROM {{ raw_schema }}.birds $$;
  reads: [landing.birds]
  writes: ["{mart_schema}.waders", landing.birds]
  confidence: {reads landing.birds: speculative}
  gaps: [template_hole birds/sql/a.sql:1]

- id: options-right-after-a-path
  dialect: tsql
  files:
    load.sql: BULK INSERT dbo.wards FROM 'wards.csv'WITH (FIRSTROW = 2)
  reads: [wards.csv]
  writes: [dbo.wards]
  gaps: [star_unresolved load.sql:1, target_columns_unknown load.sql:1]
