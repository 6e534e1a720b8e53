# The expected values in this file are model-labelled. Names and secrets are made up.

- id: mysql-prepare-from-concat
  kind: procedure
  dialect: mysql
  why: A prepared statement runs the text that CONCAT builds from constants.
  files:
    p.sql: |
      SET @t = 'visits';
      SET @s = CONCAT('INSERT INTO arch.', @t, ' (ip) SELECT v.ip FROM live.', @t, ' v WHERE v.id > ?');
      PREPARE stmt FROM @s;
      EXECUTE stmt USING @low;
      DEALLOCATE PREPARE stmt;
  reads: [live.visits]
  writes: [arch.visits]
  columns: [live.visits.ip -> arch.visits.ip]

- id: bigquery-execute-immediate-format
  kind: procedure
  dialect: bigquery
  why: FORMAT over a triple-quoted string and constants folds.
  files:
    s.sql: |
      DECLARE ds STRING DEFAULT 'mart';
      EXECUTE IMMEDIATE FORMAT("""
        CREATE OR REPLACE TABLE `%s.plays` AS
        SELECT track FROM raw.plays WHERE n > @least
      """, ds) USING 5 AS least;
  reads: [raw.plays]
  writes: [mart.plays]
  columns: [raw.plays.track -> mart.plays.track]

- id: snowflake-identifier-of-variables
  kind: procedure
  dialect: snowflake
  why: IDENTIFIER() and TABLE() name the table that a constant holds.
  files:
    s.sql: |
      SET src = 'raw.clicks';
      INSERT INTO IDENTIFIER('dw.clicks') (url) SELECT url FROM IDENTIFIER($src);
      EXECUTE IMMEDIATE $$
      DECLARE t VARCHAR DEFAULT 'dw.taps'; q VARCHAR;
      BEGIN
        DELETE FROM IDENTIFIER(:t);
        q := 'INSERT INTO ' || t || ' (x) SELECT x FROM raw.taps';
        EXECUTE IMMEDIATE :q;
      END $$;
  reads: [raw.clicks, raw.taps]
  writes: [dw.clicks, dw.taps]
  columns: [raw.clicks.url -> dw.clicks.url, raw.taps.x -> dw.taps.x]

- id: plpgsql-for-in-execute-and-quote-ident
  kind: procedure
  dialect: postgres
  why: A loop over a folded query gives its record that query's columns.
  files:
    p.sql: |
      DO $do$ DECLARE r record; t text := 'wells'; BEGIN
        FOR r IN EXECUTE $q$SELECT w.depth FROM geo.$q$ || quote_ident(t) || ' w WHERE w.id > $1' USING 4 LOOP
          INSERT INTO geo.deep (m) VALUES (r.depth);
        END LOOP;
      END $do$;
  reads: [geo.wells]
  writes: [geo.deep]
  columns: [wells.depth -> deep.m]

- id: tsql-exec-of-text-from-a-table
  kind: procedure
  dialect: tsql
  why: Text read from a table cannot be known, so it is a gap and invents nothing.
  files:
    p.sql: |
      DECLARE @sql nvarchar(max)
      SELECT @sql = s.Body FROM ctl.Step s
      EXEC (@sql)
  reads: [ctl.step]
  writes: []
  columns: []
  gaps: ["dynamic_sql p.sql:3"]

- id: tsql-text-chosen-in-branches
  kind: procedure
  dialect: tsql
  why: Either constant may reach EXEC, and REPLACE and += fold.
  files:
    p.sql: |
      CREATE PROC etl.Pick @Full bit AS
      DECLARE @s nvarchar(max) = N'INSERT dw.Bus (No) SELECT b.No FROM '
      IF @Full = 1 SET @s += N'<db>.BusFull b' ELSE SET @s += N'<db>.BusDelta b'
      SET @s = REPLACE(@s, '<db>', 'src')
      EXEC sys.sp_executesql @stmt = @s
  reads: [src.busfull, src.busdelta]
  writes: [dw.bus]
  columns: [busfull.no -> bus.no, busdelta.no -> bus.no]

- id: snowflake-javascript-procedure-is-a-gap
  kind: procedure
  dialect: snowflake
  why: A body in another language is never passed over in silence.
  files:
    p.sql: |
      CREATE PROCEDURE m.js(Q VARCHAR) RETURNS STRING LANGUAGE JAVASCRIPT AS $$ snowflake.execute({sqlText: Q}); return 'ok'; $$;
      INSERT INTO m.b (x) SELECT x FROM m.a;
  reads: [m.a]
  writes: [m.b]
  columns: [a.x -> b.x]
  gaps: ["language_unsupported p.sql:1"]
