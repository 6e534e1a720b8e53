# The expected values in this file are model-labelled. Names and secrets are made up.

- {id: oracle-merge-with-delete-where, kind: sql, dialect: oracle, why: Conditions follow the branches.,
  files: {a.sql: "MERGE INTO x USING (SELECT k, a, gone FROM t) s ON (x.k = s.k) WHEN MATCHED THEN UPDATE SET x.p = s.a WHERE s.a > 0 DELETE WHERE s.gone = 1 WHEN NOT MATCHED THEN INSERT (x.k, x.p) VALUES (s.k, s.a) WHERE s.gone = 0 LOG ERRORS INTO err REJECT LIMIT 9;"},
  reads: [t], writes: [x], columns: [t.a -> x.p, t.k -> x.k]}

- {id: databricks-merge-stars, kind: sql, dialect: databricks, why: Stars match by name.,
  files: {a.sql: "CREATE TABLE x (k int, a int, stale boolean); CREATE TABLE t (a int, k int, extra int);\nMERGE WITH SCHEMA EVOLUTION INTO x USING t ON x.k = t.k WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN UPDATE SET stale = true;"},
  reads: [t], writes: [x], columns: [t.a -> x.a, t.k -> x.k], optional: [t.extra -> x.extra]}

- {id: bigquery-merge-insert-row, kind: sql, dialect: bigquery, why: INSERT ROW goes by position.,
  files: {a.sql: "CREATE TABLE m.x (p INT64, q INT64);\nMERGE m.x T USING (SELECT a, b FROM r.t) S ON FALSE WHEN NOT MATCHED BY SOURCE AND T.p > 0 THEN DELETE WHEN NOT MATCHED BY TARGET THEN INSERT ROW;"},
  reads: [r.t], writes: [m.x], columns: [t.a -> x.p, t.b -> x.q]}

- {id: tsql-merge-into-cte-with-output, kind: sql, dialect: tsql, why: A CTE as the target changes its table.,
  files: {a.sql: "WITH live AS (SELECT K, P FROM dbo.X WHERE Live = 1)\nMERGE live WITH (HOLDLOCK) AS d USING dbo.T s ON d.K = s.K WHEN MATCHED THEN UPDATE SET P = s.A WHEN NOT MATCHED THEN INSERT (K, P) VALUES (s.K, s.A) OUTPUT $action, s.K INTO dbo.Log (What, K);"},
  reads: [dbo.t], writes: [dbo.x, dbo.log], columns: [t.a -> x.p, t.k -> x.k, t.k -> log.k]}

- {id: tsql-insert-from-merge-output, kind: sql, dialect: tsql, why: The usual load of a slowly changing dimension.,
  files: {a.sql: "INSERT INTO dbo.D (K, P) SELECT K, A FROM (MERGE dbo.D d USING dbo.T s ON d.K = s.K WHEN MATCHED THEN UPDATE SET d.Ended = s.At OUTPUT $action AS Act, s.K, s.A) AS c WHERE Act = 'UPDATE';"},
  reads: [dbo.t], writes: [dbo.d], columns: [t.k -> d.k, t.a -> d.p, t.at -> d.ended]}

- {id: redshift-merge-remove-duplicates, kind: sql, dialect: redshift, why: The short form copies by position.,
  files: {a.sql: "CREATE TABLE x (k int, p int); CREATE TABLE t (k int, a int);\nMERGE INTO x USING t ON x.k = t.k REMOVE DUPLICATES;"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.a -> x.p]}

- {id: oracle-update-tuple, kind: sql, dialect: oracle, why: Several columns from one subquery.,
  files: {a.sql: "UPDATE x d SET (p, q) = (SELECT MAX(s.a), MIN(s.b) FROM t s WHERE s.k = d.k), d.r = d.r + 1 WHERE EXISTS (SELECT 1 FROM u WHERE u.k = d.k);"},
  reads: [t, u], writes: [x], columns: [t.a -> x.p, t.b -> x.q, x.r -> x.r]}

- {id: teradata-update-from, kind: sql, dialect: teradata, why: FROM stands before SET.,
  files: {a.sql: "UPDATE d FROM m.x d, (SEL k, a FROM r.t) s SET p = s.a WHERE d.k = s.k;"},
  reads: [r.t], writes: [m.x], columns: [t.a -> x.p]}

- {id: oracle-update-of-a-join-view, kind: sql, dialect: oracle, why: The subquery's column says which table changes.,
  files: {a.sql: "UPDATE (SELECT d.p AS old_p, s.a AS new_p FROM x d JOIN t s ON s.k = d.k) SET old_p = new_p;"},
  reads: [t], writes: [x], columns: [t.a -> x.p]}

- {id: mysql-update-join, kind: sql, dialect: mysql, why: The changed table is not the first.,
  files: {a.sql: "UPDATE t s JOIN x d ON d.k = s.k LEFT JOIN u ON u.k = s.k SET d.p = s.a + u.b;"},
  reads: [t, u], writes: [x], columns: [t.a -> x.p, u.b -> x.p]}

- {id: tsql-update-through-cte, kind: sql, dialect: tsql, why: The CTE's alias hides the column's own name.,
  files: {a.sql: "WITH c AS (SELECT P AS Old, ROW_NUMBER() OVER (ORDER BY At) + Base AS N FROM dbo.X) UPDATE c SET Old = N;\nWITH d AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY K ORDER BY At) n FROM dbo.Y) DELETE FROM d WHERE n > 1;"},
  reads: [], writes: [dbo.x, dbo.y], columns: [x.base -> x.p]}

- {id: tsql-update-alias-of-joined-table, kind: sql, dialect: tsql, why: The target is the second input.,
  files: {a.sql: "UPDATE TOP (10) d SET d.P += s.A, Q = s.B FROM dbo.T AS s INNER JOIN dbo.X AS d WITH (ROWLOCK) ON d.K = s.K"},
  reads: [dbo.t], writes: [dbo.x], columns: [t.a -> x.p, x.p -> x.p, t.b -> x.q]}

- {id: mysql-on-duplicate-key, kind: sql, dialect: mysql, why: VALUES() is the row on offer.,
  files: {a.sql: "INSERT INTO x (k, p) SELECT t.k, t.a FROM t ON DUPLICATE KEY UPDATE q = VALUES(p), r = t.b;\nINSERT INTO y SET p = (SELECT MAX(a) FROM t), q = 1;\nREPLACE INTO z (p) SELECT a FROM t;"},
  reads: [t], writes: [x, y, z], columns: [t.k -> x.k, t.a -> x.p, t.a -> x.q, t.b -> x.r, t.a -> y.p, t.a -> z.p]}

- {id: sqlite-upsert, kind: sql, dialect: sqlite, why: The old value mixes with the new.,
  files: {a.sql: "INSERT INTO x (k, n) SELECT k, c FROM t WHERE true ON CONFLICT (k) DO UPDATE SET total = total + excluded.n;\nINSERT OR REPLACE INTO y (p) SELECT a FROM t;"},
  reads: [t], writes: [x, y], columns: [t.k -> x.k, t.c -> x.n, t.c -> x.total, x.total -> x.total, t.a -> y.p]}

- {id: teradata-upsert, kind: sql, dialect: teradata, why: UPDATE with an ELSE INSERT.,
  files: {a.sql: "UPDATE m.x SET p = q WHERE k = 1 ELSE INSERT INTO m.x (k, p) VALUES (1, 2);\nDEL m.y ALL;\nINS m.z (p) SEL a FROM r.t;"},
  reads: [r.t], writes: [m.x, m.y, m.z], columns: [x.q -> x.p, t.a -> z.p]}

- {id: postgres-delete-using, kind: sql, dialect: postgres, why: Only the target is written.,
  files: {a.sql: "DELETE FROM ONLY x d USING t JOIN u ON u.k = t.k WHERE d.k = t.k;"},
  reads: [t, u], writes: [x], columns: []}

- {id: tsql-delete-from-from, kind: sql, dialect: tsql, why: The first FROM names an alias.,
  files: {a.sql: "DELETE FROM d FROM dbo.T s JOIN dbo.X d ON d.K = s.K\nDELETE dbo.Y WHERE K IN (SELECT K FROM dbo.U)"},
  reads: [dbo.t, dbo.u], writes: [dbo.x, dbo.y], columns: []}

- {id: postgres-writing-ctes, kind: sql, dialect: postgres, why: Rows move from one table through two others.,
  files: {a.sql: "WITH gone AS (DELETE FROM t WHERE old RETURNING a, b), kept AS (INSERT INTO x (p) SELECT a FROM gone RETURNING id) INSERT INTO y (x_id) SELECT id FROM kept;"},
  reads: [], writes: [t, x, y], columns: [t.a -> x.p, x.id -> y.x_id]}

- {id: snowflake-insert-all, kind: sql, dialect: snowflake, why: Branches pick from one query.,
  files: {a.sql: "CREATE TABLE z (m int, n int);\nINSERT OVERWRITE ALL WHEN a > 0 THEN INTO x (p) VALUES (a) INTO y (q) VALUES (b + a) ELSE INTO z SELECT a, b FROM t;"},
  reads: [t], writes: [x, y, z], columns: [t.a -> x.p, t.b -> y.q, t.a -> y.q, t.a -> z.m, t.b -> z.n]}

- {id: hive-from-first-inserts, kind: sql, dialect: hive, why: One scan fills two tables and a folder.,
  files: {a.sql: "CREATE TABLE x (p int); CREATE TABLE y (q int) PARTITIONED BY (d string);\nFROM t s JOIN u ON s.k = u.k INSERT OVERWRITE TABLE x SELECT s.a WHERE s.a > 0 INSERT INTO TABLE y PARTITION (d) SELECT u.b, s.day;\nINSERT OVERWRITE DIRECTORY 's3://out/t' SELECT a FROM t;"},
  reads: [t, u], writes: [x, y, out/t], columns: [t.a -> x.p, u.b -> y.q, t.day -> y.d, t.a -> out/t.a]}

- {id: hive-static-and-dynamic-partition, kind: sql, dialect: hive, why: A fixed partition takes no value.,
  files: {a.sql: "CREATE TABLE x (p int) PARTITIONED BY (y int, m int);\nINSERT OVERWRITE TABLE x PARTITION (y = 2020, m) SELECT a, b FROM t;"},
  reads: [t], writes: [x], columns: [t.a -> x.p, t.b -> x.m]}

- {id: databricks-replace-where, kind: sql, dialect: databricks, why: A condition stands before the query.,
  files: {a.sql: "CREATE TABLE x (p int, d date);\nINSERT INTO x REPLACE WHERE d > '2020-01-01' SELECT a, day FROM t;\nINSERT INTO x BY NAME SELECT b AS d FROM t;"},
  reads: [t], writes: [x], columns: [t.a -> x.p, t.day -> x.d, t.b -> x.d]}

- {id: oracle-insert-into-partition, kind: sql, dialect: oracle, why: A partition's name is no column.,
  files: {a.sql: "INSERT INTO x PARTITION (p2020) (p) SELECT a FROM t PARTITION (q1);"},
  reads: [t], writes: [x], columns: [t.a -> x.p]}

- {id: same-temporary-view-in-two-files, kind: sql, dialect: spark, why: Each script has its own.,
  files: {a.sql: "CREATE OR REPLACE TEMP VIEW w AS SELECT a AS v FROM t;\nINSERT INTO x (p) SELECT v FROM w;", b.sql: "CREATE GLOBAL TEMPORARY VIEW w AS SELECT b AS v FROM u;\nINSERT INTO y (p) SELECT v FROM global_temp.w;"},
  reads: [t, u], writes: [x, y], columns: [t.a -> x.p, u.b -> y.p]}

- {id: temporary-table-made-twice, kind: sql, dialect: redshift, why: The second has nothing of the first.,
  files: {a.sql: "SELECT a AS v INTO #w FROM t;\nINSERT INTO x (p) SELECT v FROM #w;\nDROP TABLE #w;\nCREATE TEMP TABLE w AS SELECT b AS v FROM u;\nINSERT INTO y (p) SELECT v FROM w;"},
  reads: [t, u], writes: [x, y], columns: [t.a -> x.p, u.b -> y.p]}

- {id: oracle-global-temporary-table, kind: sql, dialect: oracle, why: Declared once and passed through by each script.,
  files: {d.sql: "CREATE GLOBAL TEMPORARY TABLE w (v NUMBER) ON COMMIT DELETE ROWS;", a.sql: "INSERT INTO w SELECT a FROM t;\nINSERT INTO x (p) SELECT * FROM w;", b.sql: "INSERT INTO w SELECT b FROM u;\nINSERT INTO y (p) SELECT v FROM w;"},
  reads: [t, u], writes: [x, y], columns: [t.a -> x.p, u.b -> y.p]}

- {id: mysql-numbered-migrations, kind: sql, dialect: mysql, why: Ten comes after nine and down files never run.,
  files: {m/9_init.up.sql: "CREATE TABLE t (a int, b int, c int);", m/10_more.up.sql: "ALTER TABLE t CHANGE b bb bigint, DROP COLUMN c, ADD d int AFTER a;", m/10_more.down.sql: "ALTER TABLE t DROP d;", v.sql: "CREATE VIEW v AS SELECT * FROM t;"},
  reads: [t], writes: [v], columns: [t.a -> v.a, t.d -> v.d, t.bb -> v.bb], schemas: {v: [a, d, bb]}}

- {id: tsql-dated-migrations, kind: sql, dialect: tsql, why: sp_rename and a list of added columns.,
  files: {m/20240102_b.sql: "EXEC sp_rename 'dbo.T.A', 'Aa', 'COLUMN'\nALTER TABLE dbo.T ADD C int NULL, D int\nALTER TABLE dbo.T DROP COLUMN B, D", m/20231231_a.sql: "CREATE TABLE dbo.T (A int, B int)", v.sql: "CREATE VIEW dbo.V AS SELECT * FROM dbo.T"},
  reads: [dbo.t], writes: [dbo.v], columns: [t.aa -> v.aa, t.c -> v.c]}

- {id: like-and-inheritance, kind: sql, dialect: postgres, why: Both take columns and no rows.,
  files: {a.sql: "CREATE TABLE kid (c int) INHERITS (copy);\nCREATE VIEW v AS TABLE kid;", b.sql: "CREATE TABLE copy (LIKE t INCLUDING ALL, b int);\nCREATE TABLE t (a int);"},
  reads: [kid], writes: [v], columns: [kid.a -> v.a, kid.b -> v.b, kid.c -> v.c]}

- {id: conflicting-definitions, kind: sql, dialect: postgres, why: Only the shared columns count.,
  files: {a.sql: "CREATE TABLE t (a int, b int);", b.sql: "CREATE TABLE t (a int, c int);", v.sql: "CREATE VIEW v AS SELECT * FROM t;"},
  reads: [t], writes: [v], columns: [t.a -> v.a], gaps: ["conflicting_definitions b.sql:1", "star_unresolved v.sql:1"]}

- {id: snowflake-use-database-and-schema, kind: sql, dialect: snowflake, why: The context changes in mid-script.,
  files: {a.sql: "USE DATABASE d; USE SCHEMA s;\nCREATE VIEW v AS SELECT a FROM r.t;\nUSE e.z;\nCREATE VIEW v AS SELECT a FROM d..t;"},
  reads: [d.r.t, d.public.t], writes: [d.s.v, e.z.v], columns: [d.r.t.a -> d.s.v.a, d.public.t.a -> e.z.v.a]}

- {id: oracle-current-schema, kind: sql, dialect: oracle, why: ALTER SESSION picks the schema.,
  files: {a.sql: "ALTER SESSION SET CURRENT_SCHEMA = hr;\nINSERT INTO x (p) SELECT a FROM fin.t;"},
  reads: [fin.t], writes: [hr.x], columns: [fin.t.a -> hr.x.p]}

- {id: mysql-same-name-in-two-databases, kind: sql, dialect: mysql, why: Qualifiers tell them apart.,
  files: {a.sql: "USE c;\nINSERT INTO t (p, q) SELECT a.t.v, b.t.v FROM a.t JOIN b.t ON a.t.k = b.t.k;"},
  reads: [a.t, b.t], writes: [c.t], columns: [a.t.v -> c.t.p, b.t.v -> c.t.q]}

- {id: tsql-same-name-on-a-linked-server, kind: sql, dialect: tsql, why: Four parts name another server.,
  files: {a.sql: "USE Dw\nCREATE SYNONYM dbo.Far FOR Srv.Erp.dbo.T\nINSERT dbo.T (P) SELECT A FROM dbo.Far\nINSERT dbo.T (Q) SELECT B FROM OPENQUERY(Srv, 'SELECT B FROM Erp.dbo.U')"},
  reads: [erp.dbo.t, erp.dbo.u], writes: [dw.dbo.t], columns: [erp.dbo.t.a -> dw.dbo.t.p, erp.dbo.u.b -> dw.dbo.t.q],
  names: ["mssql://srv erp.dbo.t", "mssql://srv erp.dbo.u", "mssql://default dw.dbo.t"]}

- {id: databricks-copy-into, kind: sql, dialect: databricks, why: A query over a path.,
  files: {a.sql: "COPY INTO c.r.t FROM (SELECT a::int AS p FROM 's3://land/in/') FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true');\nCOPY INTO c.r.u FROM 'abfss://box@acct.dfs.core.windows.net/u' FILEFORMAT = PARQUET;"},
  reads: [land/in, u], writes: [c.r.t, c.r.u], columns: [land/in.a -> r.t.p],
  gaps: ["star_unresolved a.sql:2"]}

- id: databricks-copy-into-matches-by-name
  kind: sql
  dialect: databricks
  why: COPY INTO fills the columns of the same name, unless it lists them or says BY POSITION.
  files:
    a.sql: |
      CREATE TABLE c.r.named (p INT, q INT);
      CREATE TABLE c.r.placed (p INT, q INT);
      CREATE TABLE c.r.listed (p INT, q INT);
      COPY INTO c.r.named FROM (SELECT b AS q, a AS p FROM 's3://land/in/') FILEFORMAT = PARQUET;
      COPY INTO c.r.placed BY POSITION FROM (SELECT b AS q, a AS p FROM 's3://land/in/') FILEFORMAT = CSV;
      COPY INTO c.r.listed (q) FROM (SELECT a AS p FROM 's3://land/in/') FILEFORMAT = CSV;
  reads: [land/in]
  writes: [r.named, r.placed, r.listed]
  columns: [in.a -> named.p, in.b -> named.q, in.b -> placed.p, in.a -> placed.q, in.a -> listed.q]

- {id: snowflake-copy-from-stage, kind: sql, dialect: snowflake, why: The stage stands for its URL.,
  files: {s.sql: "CREATE STAGE d.s.land URL = 's3://land/in/' STORAGE_INTEGRATION = i;", a.sql: "COPY INTO d.s.t (p, q) FROM (SELECT $1, f.$2 FROM @d.s.land/orders f) FILE_FORMAT = (TYPE = CSV);"},
  reads: [land/in/orders], writes: [d.s.t]}

- {id: loads-from-files, kind: sql, dialect: tsql, why: BULK INSERT and OPENROWSET.,
  files: {a.sql: "BULK INSERT dbo.T FROM '/in/t.csv' WITH (FIRSTROW = 2)\nINSERT dbo.U (P) SELECT r.A FROM OPENROWSET(BULK 'https://acct.blob.core.windows.net/box/u.parquet', FORMAT = 'PARQUET') WITH (A int) AS r"},
  reads: [in/t.csv, box@acct.dfs.core.windows.net/u.parquet], writes: [dbo.t, dbo.u], columns: [u.parquet.a -> dbo.u.p],
  gaps: ["star_unresolved a.sql:1", "target_columns_unknown a.sql:1"]}

- {id: bigquery-load-and-export, kind: sql, dialect: bigquery, why: Options name the files.,
  files: {a.sql: "LOAD DATA OVERWRITE r.t FROM FILES (format = 'CSV', uris = ['gs://land/t.csv']);\nEXPORT DATA OPTIONS (uri = 'gs://out/t.csv', format = 'CSV') AS SELECT a FROM r.t;"},
  reads: [land/t.csv], writes: [r.t, out/t.csv], columns: [r.t.a -> out/t.csv.a],
  gaps: ["star_unresolved a.sql:1", "target_columns_unknown a.sql:1"]}

- {id: redshift-unload, kind: sql, dialect: redshift, why: The query is a string.,
  files: {a.sql: "UNLOAD ('SELECT a FROM r.t WHERE k = ''x''') TO 's3://out/t_' IAM_ROLE default PARQUET;"},
  reads: [r.t], writes: [out/t_], columns: [r.t.a -> out/t_.a]}

- {id: duckdb-files-in-and-out, kind: sql, dialect: duckdb, why: Files are read by function and by name.,
  files: {a.sql: "COPY (SELECT p.a, c.b FROM read_parquet('s3://land/p.parquet') p JOIN 'in/c.csv' c USING (k)) TO 'out/x.parquet' (FORMAT parquet);"},
  reads: [land/p.parquet, in/c.csv], writes: [out/x.parquet], columns: [p.parquet.a -> x.parquet.a, c.csv.b -> x.parquet.b]}

- {id: clickhouse-insert-into-function, kind: sql, dialect: clickhouse, why: A table function can be the target.,
  files: {a.sql: "INSERT INTO FUNCTION s3('https://out.s3.amazonaws.com/t.csv', 'CSV') SELECT a FROM r.t;"},
  reads: [r.t], writes: [t.csv], columns: [r.t.a -> t.csv.a]}

- {id: external-table-location, kind: sql, dialect: athena, why: A location is a symlink and no edge.,
  files: {a.sql: "CREATE EXTERNAL TABLE r.t (a int) ROW FORMAT SERDE 'x.Y' LOCATION 's3://land/t/';\nCREATE VIEW m.v AS SELECT * FROM r.t;"},
  reads: [r.t], writes: [m.v], columns: [t.a -> v.a], symlinks: [r.t -> land/t]}

- {id: databricks-deep-clone, kind: sql, dialect: databricks, why: A clone reads its source.,
  files: {a.sql: "CREATE TABLE c.r.t (a int);\nCREATE OR REPLACE TABLE c.b.t DEEP CLONE c.r.t VERSION AS OF 3;"},
  reads: [c.r.t], writes: [c.b.t], columns: [r.t.a -> b.t.a]}

- {id: snowflake-clone-at, kind: sql, dialect: snowflake, why: LIKE copies no rows but CLONE does.,
  files: {a.sql: "CREATE TABLE d.r.t (a int);\nCREATE TRANSIENT TABLE d.b.t CLONE d.r.t AT (OFFSET => -60);\nCREATE TABLE d.b.empty LIKE d.r.t;"},
  reads: [d.r.t], writes: [d.b.t], columns: [r.t.a -> b.t.a]}

- {id: mysql-rename-publishes, kind: sql, dialect: mysql, why: The new rows end under the old name.,
  files: {a.sql: "CREATE TABLE x_new AS SELECT a FROM t;\nRENAME TABLE x TO x_old, x_new TO x;"},
  reads: [t], writes: [x_new, x_old, x], columns: [t.a -> x_new.a, x_new.a -> x.a], optional: [x.a -> x_old.a]}

- {id: clickhouse-exchange, kind: sql, dialect: clickhouse, why: Both tables are written.,
  files: {a.sql: "CREATE TABLE m.x (a Int8) ENGINE = Log; CREATE TABLE m.y AS m.x;\nEXCHANGE TABLES m.x AND m.y;"},
  reads: [], writes: [m.x, m.y], columns: [x.a -> y.a, y.a -> x.a]}

- {id: oracle-materialized-view, kind: sql, dialect: oracle, why: Refresh options hold a START WITH.,
  files: {a.sql: "CREATE MATERIALIZED VIEW m.v TABLESPACE users BUILD IMMEDIATE REFRESH FAST START WITH SYSDATE NEXT (SYSDATE + 1) WITH PRIMARY KEY ENABLE QUERY REWRITE AS SELECT a FROM r.t@erp;"},
  reads: [r.t], writes: [m.v], columns: [t.a -> v.a]}

- {id: databricks-streaming-table, kind: sql, dialect: databricks, why: STREAM wraps a table and LIVE is no schema.,
  files: {a.sql: "CREATE OR REFRESH STREAMING TABLE silver (CONSTRAINT ok EXPECT (a > 0) ON VIOLATION DROP ROW) AS SELECT a FROM STREAM(r.t);\nCREATE OR REFRESH LIVE TABLE gold AS SELECT a FROM LIVE.silver;"},
  reads: [r.t], writes: [silver, gold], columns: [t.a -> silver.a, silver.a -> gold.a]}

- {id: clickhouse-view-to-table, kind: sql, dialect: clickhouse, why: The view fills another table.,
  files: {a.sql: "CREATE MATERIALIZED VIEW m.mv TO m.x AS SELECT k, sumState(a) AS total FROM r.t GROUP BY k;"},
  reads: [r.t], writes: [m.x], columns: [t.k -> x.k, t.a -> x.total]}

- {id: snowflake-stream-task-and-pipe, kind: sql, dialect: snowflake, why: Each is a hop.,
  files: {a.sql: "CREATE TABLE t (a int);\nCREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM 's3://land/t';\nCREATE STREAM s ON TABLE t APPEND_ONLY = TRUE;\nCREATE TASK k WAREHOUSE = w AFTER root WHEN SYSTEM$STREAM_HAS_DATA('s') AS\nBEGIN\n  INSERT INTO x (p) SELECT a FROM s WHERE METADATA$ACTION = 'INSERT';\nEND;"},
  reads: [land/t], writes: [t, s, x], columns: [t.a -> s.a, s.a -> x.p], gaps: ["job_not_found a.sql:4", "star_unresolved a.sql:2"]}

- {id: mysql-event, kind: sql, dialect: mysql, why: An event's body holds lineage.,
  files: {a.sql: "CREATE DEFINER=`root`@`%` EVENT e ON SCHEDULE EVERY 1 DAY DO INSERT INTO x (p) SELECT a FROM t;"},
  reads: [t], writes: [x], columns: [t.a -> x.p], jobs: ["a.sql#e reads t", "a.sql#e writes x"]}

- {id: sqlcmd-variables-and-counts, kind: sql, dialect: tsql, why: GO in any case and with a count.,
  files: {a.sql: ":setvar Db Dw\nCREATE VIEW dbo.V AS SELECT A FROM [$(Db)].dbo.T\ngo 2\nCREATE VIEW dbo.W AS SELECT A, 'x\nGO\n' AS S FROM dbo.V\n  GO -- done"},
  reads: [dw.dbo.t], writes: [dbo.v, dbo.w], columns: [t.a -> v.a, v.a -> w.a]}

- {id: sqlplus-slashes, kind: sql, dialect: oracle, why: A slash ends a statement and the client's lines are no SQL.,
  files: {a.sql: "SET ECHO ON\nPROMPT it's time to select from nowhere\nCREATE VIEW v AS SELECT a\n/ 2 AS half FROM t\n/\nREM don't\nINSERT INTO x (p) SELECT half FROM v\n/\nEXIT"},
  reads: [t], writes: [v, x], columns: [t.a -> v.half, v.half -> x.p]}

- {id: psql-includes-and-variables, kind: sql, dialect: postgres, why: An included file runs in its includer's context.,
  files: {run.sql: "\\set ON_ERROR_STOP on\n\\set target mart\nSET search_path = raw;\n\\ir parts/a.sql\n\\copy (SELECT p FROM mart.x) TO 'out.csv' csv", parts/a.sql: "INSERT INTO :target.x (p) SELECT a FROM t WHERE d = :'day';"},
  reads: [raw.t], writes: [mart.x, out.csv], columns: [raw.t.a -> mart.x.p, mart.x.p -> out.csv.p], executes: [run.sql -> parts/a.sql]}

- {id: sqlite-dot-commands, kind: sql, dialect: sqlite, why: The shell's lines need no semicolon.,
  files: {a.sql: ".mode csv\n.import in.csv t\nCREATE TABLE x AS SELECT a FROM t;\n.quit"},
  reads: [in.csv], writes: [t, x], columns: [t.a -> x.a], optional: [in.csv.a -> t.a],
  gaps: ["star_unresolved a.sql:2", "target_columns_unknown a.sql:2"]}

- {id: mysql-comments-and-strings, kind: sql, dialect: mysql, why: Hash comments and escaped quotes.,
  files: {a.sql: "# INSERT INTO no1 SELECT 1 FROM no2;\nINSERT INTO x (p, q) SELECT a, \"it\\\"s; DELETE FROM no3\" FROM t; -- FROM no4\n/* DROP TABLE no5; */"},
  reads: [t], writes: [x], columns: [t.a -> x.p]}

- {id: postgres-nested-comments-and-dollars, kind: sql, dialect: postgres, why: Comments nest and dollar strings hide quotes.,
  files: {a.sql: "/* a /* b */ INSERT INTO no1 SELECT 1 FROM no2; */\nCOMMENT ON TABLE x IS $d$it's FROM no3; really$d$;\nINSERT INTO x (p) SELECT a FROM t WHERE b <> E'\\'; DELETE FROM no4';"},
  reads: [t], writes: [x], columns: [t.a -> x.p]}

- {id: tsql-broken-batch, kind: sql, dialect: tsql, why: An open bracket costs only its batch.,
  files: {a.sql: "CREATE VIEW v AS SELECT a FROM t\nGO\nINSERT INTO x (p) SELECT (a, FROM u WHERE\nGO\nCREATE VIEW w AS SELECT a FROM v"},
  reads: [t], writes: [v, w], allowed: {reads: [u], writes: [x]}, columns: [t.a -> v.a, v.a -> w.a], gaps: ["statement_unreadable a.sql:3"]}

- {id: unparsed-statement-keeps-table-edges, kind: sql, dialect: snowflake, why: The tokens plainly show them.,
  files: {a.sql: "INSERT INTO x SELECT a b c d FROM t JOIN u ON 1 = 1;\nCREATE VIEW v AS SELECT a FROM t;"},
  reads: [t, u], writes: [x, v], columns: [t.a -> v.a], confidence: {writes x: speculative, reads u: speculative}, gaps: ["statement_unreadable a.sql:1"]}

- {id: snowflake-stage-credentials, kind: sql, dialect: snowflake, why: Keys in a credentials clause stay out.,
  files: {a.sql: "COPY INTO t FROM 'azure://acct.blob.core.windows.net/box/t' CREDENTIALS = (AZURE_SAS_TOKEN = '?sv=2020&sig=Zm9vYmFyQmF6') ENCRYPTION = (TYPE = 'AZURE_CSE' MASTER_KEY = 'kPxX0jzYfIamtnJEUTHwq80A');"},
  reads: [box@acct.dfs.core.windows.net/t], writes: [t], absent: [Zm9vYmFyQmF6, kPxX0jzYfIamtnJEUTHwq80A],
  gaps: ["star_unresolved a.sql:1", "target_columns_unknown a.sql:1"]}

- {id: postgres-dblink-password, kind: sql, dialect: postgres, why: Only the host and the database are kept.,
  files: {a.sql: "INSERT INTO x (p) SELECT r.a FROM dblink('host=erp dbname=shop user=u password=Tr0ub4dor', 'SELECT a FROM t') AS r (a int);"},
  reads: [shop.public.t], writes: [x], columns: [t.a -> x.p], absent: [Tr0ub4dor]}

- {id: synapse-ctas, kind: sql, dialect: tsql, why: Options stand before AS.,
  files: {a.sql: "CREATE TABLE dbo.X WITH (DISTRIBUTION = HASH(A), CLUSTERED COLUMNSTORE INDEX) AS SELECT A FROM dbo.T OPTION (LABEL = 'x');\nCOPY INTO dbo.T FROM 'https://acct.blob.core.windows.net/box/t.csv' WITH (FILE_TYPE = 'CSV');"},
  reads: [box@acct.dfs.core.windows.net/t.csv], writes: [dbo.x, dbo.t], columns: [t.a -> x.a], optional: [t.csv.a -> t.a],
  gaps: ["star_unresolved a.sql:2", "target_columns_unknown a.sql:2"]}

- {id: iceberg-dialect-name, kind: sql, dialect: spark_iceberg, why: The name maps to its engine.,
  files: {a.sql: "CREATE OR REPLACE TABLE c.m.x USING iceberg PARTITIONED BY (days(at)) AS SELECT at FROM c.r.t;"},
  reads: [c.r.t], writes: [c.m.x], columns: [t.at -> x.at]}

- {id: global-temporary-table-between-routines, kind: sql, dialect: teradata, why: Rows that their writer never reads are for other code.,
  files: {d.sql: "CREATE GLOBAL TEMPORARY TABLE w (v INT);", a.sql: "INSERT INTO w SELECT a FROM t;", b.sql: "INSERT INTO y (p) SELECT v FROM w;"},
  reads: [t], writes: [w, y], columns: [t.a -> w.v, w.v -> y.p], gaps: ["column_owner_unknown b.sql:1"]}

- {id: databricks-apply-changes, kind: sql, dialect: databricks, why: The listed columns are copied by name.,
  files: {a.sql: "CREATE TABLE r.t (k int, a int, op string);\nAPPLY CHANGES INTO live.x FROM stream(r.t) KEYS (k) APPLY AS DELETE WHEN op = 'D' SEQUENCE BY a\nCOLUMNS * EXCEPT (op) STORED AS SCD TYPE 1;"},
  reads: [r.t], writes: [default.x], columns: [t.k -> x.k, t.a -> x.a]}

- {id: distinct-compares-unused-columns, kind: sql, dialect: postgres, why: A column that is dropped later still decides the rows.,
  files: {a.sql: "CREATE VIEW v AS SELECT a FROM (SELECT DISTINCT a, b FROM t) s;"},
  reads: [t], writes: [v], columns: [t.a -> v.a], indirect: [t.b -> v GROUP_BY], references: []}

- {id: natural-join-keeps-a-twin-in-another-case, kind: sql, dialect: postgres, why: Only the very same name is a key.,
   files: {a.sql: 'CREATE TABLE a (k int); CREATE TABLE b ("K" int); CREATE TABLE c (k int);
     CREATE VIEW v AS SELECT "K" AS x FROM a CROSS JOIN b NATURAL JOIN c'},
   reads: [a, b, c], writes: [v], columns: [b.K -> v.x]}

- {id: mysql-bare-column-of-a-joined-table, kind: sql, dialect: mysql, why: The declarations say whose it is.,
  files: {t.sql: "CREATE TABLE a (k int, n int, m int);\nCREATE TABLE b (k int, v int, w int);", a.sql: "UPDATE a JOIN b ON a.k = b.k SET v = n;", b.sql: "UPDATE a, b SET m = w, w = n WHERE a.k = b.k;"},
  reads: [a, b], writes: [a, b], columns: [a.n -> b.v, b.w -> a.m, a.n -> b.w], confidence: {a.n -> b.v: grounded},
  jobs: [a.sql reads a, a.sql reads b, a.sql writes b, b.sql reads a, b.sql reads b, b.sql writes a, b.sql writes b]}

- {id: mysql-bare-column-with-one-possible-owner, kind: sql, dialect: mysql, why: A declared table lacks it or the code names it elsewhere.,
  files: {t.sql: "CREATE TABLE a (k int, n int);", a.sql: "UPDATE a JOIN b ON a.k = b.k SET v = n;\nUPDATE c JOIN d ON c.k = d.k SET w = c.n WHERE d.w IS NULL;"},
  reads: [a, c], writes: [b, d], columns: [a.n -> b.v, c.n -> d.w], confidence: {a.n -> b.v: inferred, c.n -> d.w: inferred, writes b: inferred}}

- {id: mysql-bare-column-beside-what-cannot-be-updated, kind: sql, dialect: mysql, why: A query is no target and a table is one however often it is joined.,
  files: {a.sql: "UPDATE (SELECT k, n FROM s) q JOIN a ON a.k = q.k SET v = q.n;\nWITH q AS (SELECT k, n FROM s) UPDATE b JOIN q ON b.k = q.k SET v = q.n;\nUPDATE c x JOIN c y ON x.k = y.up SET v = y.n;"},
  reads: [s], writes: [a, b, c], columns: [s.n -> a.v, s.n -> b.v, c.n -> c.v], confidence: {s.n -> a.v: grounded, s.n -> b.v: grounded, c.n -> c.v: grounded}}

- {id: mysql-bare-column-of-a-temporary-table, kind: sql, dialect: mysql, why: The first table is only read.,
  files: {a.sql: "CREATE TEMPORARY TABLE w (k int, v int);\nUPDATE a JOIN w ON a.k = w.k SET v = a.n;\nINSERT INTO x (p) SELECT v FROM w;"},
  reads: [a], writes: [x], columns: [a.n -> x.p]}

- {id: mysql-bare-column-of-unknown-tables, kind: sql, dialect: mysql, why: The first table is a guess.,
  files: {a.sql: "UPDATE a JOIN b ON a.k = b.k\nSET v = b.n;"},
  reads: [b], writes: [a], columns: [b.n -> a.v], confidence: {b.n -> a.v: speculative, writes a: speculative}, gaps: ["column_owner_unknown a.sql:2"]}

- {id: replace-where-with-a-subquery, kind: sql, dialect: databricks, why: It decides which rows go.,
  files: {a.sql: "CREATE TABLE x (p int, d date);\nINSERT INTO x\nREPLACE WHERE d IN (SELECT day FROM late)\nSELECT a, day FROM t;", b.sql: "INSERT INTO x REPLACE WHERE d > (SELECT max(day) FROM done)\nWITH c AS (SELECT b, day FROM u)\nSELECT b, day FROM c;"},
  reads: [t, late, u, done], writes: [x], columns: [t.a -> x.p, t.day -> x.d, u.b -> x.p, u.day -> x.d], results: [],
  indirect: [x.d -> x FILTER, late.day -> x FILTER, done.day -> x FILTER]}

- {id: swap-with-a-temporary-table, kind: sql, dialect: snowflake, why: Its rows reach the table and it is no dataset.,
  files: {a.sql: "CREATE TABLE t (p int);\nCREATE TEMPORARY TABLE tmp AS SELECT a AS p FROM s;\nALTER TABLE t SWAP WITH tmp;\nINSERT INTO old (q) SELECT p FROM tmp;", b.sql: "CREATE TEMPORARY TABLE tmp AS SELECT b AS p FROM s;\nALTER TABLE tmp SWAP WITH u;"},
  reads: [s, t], writes: [t, old, u], columns: [s.a -> t.p, t.p -> old.q, s.b -> u.p],
  jobs: [a.sql reads s, a.sql reads t, a.sql writes t, a.sql writes old, b.sql reads s, b.sql writes u]}

- {id: swap-of-two-temporary-tables, kind: sql, dialect: snowflake, why: Each now has the other's rows.,
  files: {a.sql: "CREATE TEMP TABLE v AS SELECT a AS p FROM s;\nCREATE TEMP TABLE w AS SELECT b AS q FROM t;\nALTER TABLE v SWAP WITH w;\nINSERT INTO v SELECT c FROM u;\nINSERT INTO x (p) SELECT q FROM v;"},
  reads: [s, t, u], writes: [x], columns: [t.b -> x.p, u.c -> x.p]}
