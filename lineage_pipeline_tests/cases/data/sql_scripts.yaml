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
