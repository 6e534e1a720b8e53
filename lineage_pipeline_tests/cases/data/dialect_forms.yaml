# Forms that only one or two dialects have.

- id: snowflake-pipe-of-statements
  kind: sql
  dialect: snowflake
  why: "`$1` is the result of the statement before, and `$2` of the one before that."
  files:
    a.sql: |
      SELECT id, weight FROM raw.crates
      ->> SELECT id, colour FROM raw.labels
      ->> INSERT INTO mart.crates (weight, colour) SELECT c.weight, l.colour FROM $2 c JOIN $1 l ON c.id = l.id;
  reads: [raw.crates, raw.labels]
  writes: [mart.crates]
  columns: [raw.crates.weight -> mart.crates.weight, raw.labels.colour -> mart.crates.colour]

- id: snowflake-identifier-of-a-variable
  kind: sql
  dialect: snowflake
  why: A known string names a table. A stream's own columns come from no table.
  files:
    a.sql: |
      SET origin = 'raw.crates';
      INSERT INTO mart.crates (id, row_id) SELECT id, METADATA$ROW_ID FROM IDENTIFIER($origin);
  reads: [raw.crates]
  writes: [mart.crates]
  columns: [raw.crates.id -> mart.crates.id]

- id: snowflake-async-and-bound-values
  kind: procedure
  dialect: snowflake
  why: A child job is a statement like any other, and each `?` takes the next value.
  files:
    a.sql: |
      CREATE PROCEDURE etl.p() RETURNS INT LANGUAGE SQL AS $$
      DECLARE a INT; b INT;
      BEGIN
        ASYNC (INSERT INTO mart.copy (id) SELECT id FROM raw.crates);
        AWAIT ALL;
        SELECT MIN(id), MAX(weight) INTO :a, :b FROM raw.crates;
        EXECUTE IMMEDIATE 'INSERT INTO mart.bounds (low, high) VALUES (?, ?)' USING (a, b);
      END $$;
  reads: [raw.crates]
  writes: [mart.copy, mart.bounds]
  columns: [raw.crates.id -> mart.copy.id, raw.crates.id -> mart.bounds.low, raw.crates.weight -> mart.bounds.high]

- id: tsql-values-out-of-dynamic-sql
  kind: procedure
  dialect: tsql
  why: An OUTPUT parameter of sp_executesql hands its value back, and an UPDATE may set a variable.
  files:
    a.sql: |
      CREATE PROCEDURE etl.p AS
      BEGIN
        DECLARE @top INT, @last INT;
        EXEC sp_executesql N'SELECT @m = MAX(weight) FROM raw.crates', N'@m INT OUTPUT', @m = @top OUTPUT;
        UPDATE raw.counters SET @last = n, touched = 1;
        INSERT INTO mart.bounds (high, n) VALUES (@top, @last);
      END
  reads: [raw.crates]
  writes: [mart.bounds, raw.counters]
  columns: [raw.crates.weight -> mart.bounds.high, raw.counters.n -> mart.bounds.n]

- id: tsql-small-forms
  kind: sql
  dialect: tsql
  why: Change tracking, a column called output, qualified targets, `.WRITE`, a sequence and a partition function.
  files:
    a.sql: |
      CREATE PARTITION FUNCTION by_year (INT) AS RANGE RIGHT FOR VALUES (2020);
      INSERT INTO mart.changes (id, op) SELECT c.id, c.SYS_CHANGE_OPERATION FROM CHANGETABLE(CHANGES raw.crates, 0) c;
      INSERT INTO mart.runs (mart.runs.said, n) SELECT output, NEXT VALUE FOR etl.numbers FROM raw.runs;
      UPDATE raw.notes SET body.WRITE(addition, NULL, NULL);
  reads: [raw.crates, raw.runs]
  writes: [mart.changes, mart.runs, raw.notes]
  columns: [raw.crates.id -> mart.changes.id, raw.runs.output -> mart.runs.said, raw.notes.addition -> raw.notes.body]

- id: tsql-empty-copy-lends-only-its-columns
  kind: procedure
  dialect: tsql
  why: No row of the first table reaches the target.
  files:
    a.sql: |
      CREATE PROCEDURE etl.p AS
      BEGIN
        SELECT id INTO #work FROM raw.pattern WHERE 1 = 0;
        INSERT INTO #work (id) SELECT id FROM raw.crates;
        INSERT INTO mart.crates (id) SELECT id FROM #work;
      END
  reads: [raw.crates]
  allowed: {reads: [raw.pattern]}
  writes: [mart.crates]
  columns: [raw.crates.id -> mart.crates.id]

- id: tsql-deleted-rows-flow-on
  kind: procedure
  dialect: tsql
  why: A DELETE hands on the rows that it takes out of a temporary table.
  files:
    a.sql: |
      CREATE PROCEDURE etl.p AS
      BEGIN
        SELECT id INTO #queue FROM raw.crates;
        DELETE FROM #queue OUTPUT deleted.id INTO mart.done (id);
      END
  reads: [raw.crates]
  writes: [mart.done]
  columns: [raw.crates.id -> mart.done.id]

- id: merge-of-rows-that-the-source-lacks
  kind: sql
  dialect: tsql
  why: A row that no source row matches has only the target's columns.
  files:
    a.sql: |
      MERGE mart.crates t USING raw.crates s ON t.id = s.id
      WHEN NOT MATCHED BY SOURCE THEN UPDATE SET last_weight = weight;
  reads: [raw.crates]
  writes: [mart.crates]
  columns: [mart.crates.weight -> mart.crates.last_weight]

- id: oracle-binds-by-place-and-returns
  kind: procedure
  dialect: oracle
  why: Outside a block each placeholder takes the next value, whatever its name. An inner variable hides an outer one for a time.
  files:
    a.sql: |
      CREATE PROCEDURE etl.p AS
        a NUMBER; b NUMBER; c NUMBER;
      BEGIN
        SELECT id, weight INTO a, b FROM raw.crates;
        DECLARE a NUMBER; BEGIN SELECT n INTO a FROM raw.counters; END;
        EXECUTE IMMEDIATE 'INSERT INTO mart.pairs (x, y) VALUES (:v, :v)' USING a, b;
        EXECUTE IMMEDIATE 'DELETE FROM raw.queue RETURNING ticket INTO :t' RETURNING INTO c;
        INSERT INTO mart.served (ticket) VALUES (c);
      END;
      /
  reads: [raw.crates, raw.counters]
  writes: [mart.pairs, raw.queue, mart.served]
  columns: [raw.crates.id -> mart.pairs.x, raw.crates.weight -> mart.pairs.y, raw.queue.ticket -> mart.served.ticket]

- id: oracle-partitioned-outer-join
  kind: sql
  dialect: oracle
  why: The partitions only add rows.
  files:
    a.sql: |
      INSERT INTO mart.days (d, n)
      SELECT c.d, s.n FROM raw.sales s PARTITION BY (s.shop) RIGHT OUTER JOIN raw.calendar c ON c.d = s.d;
  reads: [raw.sales, raw.calendar]
  writes: [mart.days]
  columns: [raw.calendar.d -> mart.days.d, raw.sales.n -> mart.days.n]

- id: postgres-loop-over-names
  kind: procedure
  dialect: postgres
  why: A loop over constant strings runs its statement for each.
  files:
    a.sql: |
      DO $$ DECLARE t text; BEGIN
        FOREACH t IN ARRAY ARRAY['north', 'south'] LOOP
          EXECUTE 'INSERT INTO mart.all_sales (n) SELECT n FROM raw.' || t;
        END LOOP;
      END $$;
  reads: [raw.north, raw.south]
  writes: [mart.all_sales]
  columns: [raw.north.n -> mart.all_sales.n, raw.south.n -> mart.all_sales.n]

- id: postgres-recursive-view-and-whole-row
  kind: sql
  dialect: postgres
  why: A recursive view does not read itself, and `NEW.*` gives a value for each column.
  files:
    a.sql: |
      CREATE TABLE raw.parts (id int, parent int);
      CREATE TABLE mart.history (part int, above int);
      CREATE RECURSIVE VIEW tree (id) AS
        SELECT id FROM raw.parts UNION ALL SELECT p.parent FROM raw.parts p JOIN tree t ON t.id = p.id;
      CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO mart.history VALUES (NEW.*); RETURN NEW; END $$;
      CREATE TRIGGER kept AFTER INSERT ON raw.parts FOR EACH ROW EXECUTE FUNCTION keep();
  reads: [raw.parts]
  writes: [tree, mart.history]
  columns: [parts.id -> tree.id, parts.parent -> tree.id, parts.id -> history.part, parts.parent -> history.above]

- id: postgres-table-as-a-type
  kind: procedure
  dialect: postgres
  why: A record has its table's fields, in their order. Without the table, a field that was set has no known place.
  files:
    a.sql: |
      CREATE TABLE mart.log (id int, said text, weight int);
      CREATE PROCEDURE keep() LANGUAGE plpgsql AS $$
      DECLARE known mart.log; other elsewhere.log;
      BEGIN
        known := ROW(1, (SELECT max(note) FROM raw.crates), NULL);
        IF now() > '2020-01-01' THEN known.weight := (SELECT max(weight) FROM raw.crates); END IF;
        INSERT INTO mart.log VALUES (known.*);
        IF now() > '2020-01-01' THEN other.weight := (SELECT max(weight) FROM raw.boxes); END IF;
        INSERT INTO mart.log VALUES (other.*);
      END $$;
  reads: [raw.crates, raw.boxes]
  writes: [mart.log]
  columns: [raw.crates.weight -> mart.log.weight, raw.crates.note -> mart.log.said]
  gaps: ['star_unresolved a.sql:9']

- id: refresh-writes-a-materialized-view
  kind: sql
  dialect: postgres
  why: The job that refreshes a view breaks if the view goes.
  files:
    a.sql: REFRESH MATERIALIZED VIEW CONCURRENTLY mart.totals WITH DATA;
  reads: []
  writes: [mart.totals]
  columns: []

- id: refresh-of-a-cache-writes-nothing
  kind: sql
  dialect: spark
  why: Spark's REFRESH TABLE only forgets what it has cached.
  files:
    a.sql: REFRESH TABLE mart.totals;
  reads: []
  writes: []

- id: bigquery-pipes-structs-and-changes
  kind: sql
  dialect: bigquery
  why: Pipe operators change a star, a field is set within its column, and APPENDS gives a table's rows.
  files:
    a.sql: |
      CREATE TABLE raw.crates (id INT64, weight INT64, note STRING);
      CREATE TABLE mart.a AS FROM raw.crates |> DROP note |> SET weight = id * 2 |> RENAME id AS crate;
      UPDATE mart.people p SET address.city = r.city FROM raw.moves r WHERE r.id = p.id;
      INSERT INTO mart.fresh (id, seen) SELECT id, _CHANGE_TIMESTAMP FROM APPENDS(TABLE raw.crates, NULL, NULL);
  reads: [raw.crates, raw.moves]
  writes: [mart.a, mart.people, mart.fresh]
  columns: [crates.id -> a.crate, crates.id -> a.weight, moves.city -> people.address, crates.id -> fresh.id]

- id: databricks-merge-all-but-some
  kind: sql
  dialect: databricks
  why: The star leaves a column out, and `inline` gives the fields of an array's structs.
  files:
    a.sql: |
      CREATE TABLE raw.crates (id INT, note STRING, items ARRAY<STRUCT<sku: STRING>>);
      MERGE INTO mart.crates t USING raw.crates s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * EXCEPT (note, items);
      INSERT INTO mart.items (sku) SELECT i.sku FROM raw.crates c, LATERAL inline(c.items) i;
  reads: [raw.crates]
  writes: [mart.crates, mart.items]
  columns: [raw.crates.id -> mart.crates.id, raw.crates.items -> mart.items.sku]

- id: mysql-row-alias-and-load-with-set
  kind: sql
  dialect: mysql
  why: An upsert may rename the offered columns, and LOAD DATA may compute one.
  files:
    a.sql: |
      SELECT MAX(weight) INTO @w FROM raw.crates;
      INSERT INTO mart.bounds (id, high) VALUES (1, @w) AS fresh (i, h) ON DUPLICATE KEY UPDATE previous = h;
      LOAD DATA INFILE 'in/crates.csv' INTO TABLE mart.loaded CHARACTER SET utf8 (id, weight) SET heavy = weight > 9;
      INSERT INTO mart.tags (tag) SELECT j.tag FROM raw.crates c,
        JSON_TABLE(c.doc, '$[*]' COLUMNS (tag TEXT PATH '$' DEFAULT '""' ON EMPTY NULL ON ERROR)) j;
  reads: [raw.crates, in/crates.csv]
  writes: [mart.bounds, mart.loaded, mart.tags]
  columns: [crates.weight -> bounds.high, crates.weight -> bounds.previous, loaded.weight -> loaded.heavy, crates.doc -> tags.tag]
  gaps: ['star_unresolved a.sql:3']

- id: duckdb-variables-and-columns
  kind: sql
  dialect: duckdb
  why: A session's variable carries its sources, and an expression over COLUMNS is worked out for each.
  files:
    a.sql: |
      CREATE TABLE raw.crates (id INT, weight INT);
      SET VARIABLE top = (SELECT max(weight) FROM raw.crates);
      CREATE TABLE mart.a AS SELECT getvariable('top') AS top;
      CREATE TABLE mart.b AS SELECT max(COLUMNS(*)) FROM raw.crates;
  reads: [raw.crates]
  writes: [mart.a, mart.b]
  columns: [crates.weight -> a.top, crates.id -> b.id, crates.weight -> b.weight]
  subtypes: {crates.id -> b.id: AGGREGATION}

- id: trino-row-takes-its-names-from-a-cast
  kind: sql
  dialect: trino
  why: Each field has only its own source.
  files:
    a.sql: |
      CREATE TABLE mart.a AS SELECT x.r.m AS m FROM (SELECT CAST(ROW(id, weight) AS ROW(m int, n int)) AS r FROM raw.crates) x;
  reads: [raw.crates]
  writes: [mart.a]
  columns: [crates.id -> a.m]

- id: redshift-unpivot-of-a-document
  kind: sql
  dialect: redshift
  why: Keys and values both come from the document.
  files:
    a.sql: CREATE TABLE mart.a AS SELECT k, v FROM raw.crates c, UNPIVOT c.doc AS v AT k;
  reads: [raw.crates]
  writes: [mart.a]
  columns: [crates.doc -> a.k, crates.doc -> a.v]

- id: teradata-lock-and-interval
  kind: sql
  dialect: teradata
  why: A lock may precede any statement, and an interval's fields are no columns.
  files:
    a.sql: |
      LOCK ROW FOR ACCESS
      INSERT INTO mart.trips (took) SELECT (ended - began) DAY(4) TO SECOND FROM raw.trips;
  reads: [raw.trips]
  writes: [mart.trips]
  columns: [raw.trips.ended -> mart.trips.took, raw.trips.began -> mart.trips.took]
