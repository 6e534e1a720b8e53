# The expected values in this file are model-labelled. Names are made up.

- id: plsql-specification-in-another-file
  kind: procedure
  dialect: oracle
  why: The body uses a variable that only the specification declares, and calls its sibling by a bare name.
  files:
    p.pks: |
      CREATE OR REPLACE PACKAGE etl.p AS
        g_rate NUMBER := 2;
        PROCEDURE run;
      END p;
      /
    p.pkb: |
      CREATE OR REPLACE PACKAGE BODY etl.p AS
        FUNCTION most RETURN NUMBER IS v NUMBER; BEGIN SELECT MAX(b) INTO v FROM u; RETURN v; END;
        PROCEDURE put (p_v IN NUMBER) IS BEGIN INSERT INTO y (q) VALUES (p_v); END put;
        PROCEDURE run IS
        BEGIN
          INSERT INTO x (p, r) SELECT t.a * g_rate, most() FROM t;
          put(most);
        END run;
      END p;
      /
  reads: [t, u]
  writes: [x, y]
  columns: [t.a -> x.p, u.b -> x.r, u.b -> y.q]
  executes: ["p.pkb#ETL.P.RUN -> p.pkb#ETL.P.MOST", "p.pkb#ETL.P.RUN -> p.pkb#ETL.P.PUT"]

- id: plsql-compound-trigger
  kind: procedure
  dialect: oracle
  why: Rows are gathered in one section and stored in another.
  files:
    t.trg: |
      CREATE OR REPLACE TRIGGER audit_t FOR UPDATE OF a ON t COMPOUND TRIGGER
        TYPE list IS TABLE OF NUMBER INDEX BY PLS_INTEGER;
        seen list;
        AFTER EACH ROW IS
        BEGIN
          seen(seen.COUNT + 1) := :NEW.a;
        END AFTER EACH ROW;
        AFTER STATEMENT IS
        BEGIN
          FORALL i IN 1 .. seen.COUNT INSERT INTO log (v) VALUES (seen(i));
        END AFTER STATEMENT;
      END audit_t;
      /
  reads: [t]
  writes: [log]
  columns: [t.a -> log.v]

- id: plsql-record-insert-and-cursor-parameter
  kind: procedure
  dialect: oracle
  why: A whole record is inserted, and a cursor takes a value from the loop around it.
  files:
    d.sql: CREATE TABLE x (p NUMBER, q NUMBER);
    p.sql: |
      CREATE PROCEDURE p IS
        r x%ROWTYPE;
        CURSOR c (p_base NUMBER) IS SELECT u.b + p_base AS total FROM u;
      BEGIN
        FOR o IN (SELECT a, k FROM t) LOOP
          FOR i IN c(o.a) LOOP
            r.p := o.k;
            r.q := i.total;
            INSERT INTO x VALUES r;
          END LOOP;
        END LOOP;
      END;
      /
  reads: [t, u]
  writes: [x]
  columns: [t.k -> x.p, u.b -> x.q, t.a -> x.q]

- id: plsql-bulk-collect-then-table
  kind: procedure
  dialect: oracle
  why: A collection is read as a table, and a record updates a whole row.
  files:
    p.sql: |
      CREATE TABLE y (m NUMBER, n NUMBER);
      DECLARE
        ids sys.odcinumberlist;
        r y%ROWTYPE;
      BEGIN
        SELECT a BULK COLLECT INTO ids FROM t;
        INSERT INTO x (p) SELECT column_value FROM TABLE(ids);
        SELECT b, c INTO r FROM u WHERE ROWNUM = 1;
        UPDATE y SET ROW = r WHERE m = 1;
      END;
      /
  reads: [t, u]
  writes: [x, y]
  columns: [t.a -> x.p, u.b -> y.m, u.c -> y.n]

- id: plpgsql-function-in-from
  kind: procedure
  dialect: postgres
  why: A scalar function's one column takes the function's name, or its alias.
  files:
    f.sql: |
      CREATE FUNCTION ids() RETURNS SETOF int LANGUAGE sql AS 'SELECT a FROM t';
      CREATE VIEW v AS SELECT * FROM ids();
      CREATE VIEW w AS SELECT n FROM ids() AS n;
  reads: [t]
  writes: [v, w]
  columns: [t.a -> v.ids, t.a -> w.n]

- id: plpgsql-new-star-and-returning
  kind: procedure
  dialect: postgres
  why: NEW.* expands by the table's DDL, and RETURNING fills a variable.
  files:
    f.sql: |
      CREATE TABLE t (a int, b int);
      CREATE TABLE h (op text, a int, b int);
      CREATE FUNCTION keep() RETURNS trigger AS $f$
      DECLARE v_id int;
      BEGIN
        INSERT INTO h SELECT TG_OP, NEW.*;
        INSERT INTO x (p) VALUES (OLD.b) RETURNING id INTO v_id;
        UPDATE y SET last_id = v_id;
        RETURN NULL;
      END $f$ LANGUAGE plpgsql;
      CREATE TRIGGER k AFTER UPDATE ON t FOR EACH ROW EXECUTE PROCEDURE keep();
  reads: [t]
  writes: [h, x, y]
  columns: [t.a -> h.a, t.b -> h.b, t.b -> x.p, x.id -> y.last_id]

- id: postgres-begin-atomic
  kind: procedure
  dialect: postgres
  why: A body in standard SQL has no quotes.
  files:
    f.sql: |
      CREATE PROCEDURE load(since date) LANGUAGE sql
      BEGIN ATOMIC
        INSERT INTO x (p) SELECT a FROM t WHERE d > since;
        DELETE FROM u;
      END;
      CALL load(current_date);
  reads: [t]
  writes: [x, u]
  columns: [t.a -> x.p]
  executes: ["f.sql -> f.sql#load"]

- id: redshift-procedure-with-temporary-table
  kind: procedure
  dialect: redshift
  why: SELECT INTO fills a variable or makes a table, by what the name is.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE etl.load(p_day IN date) NONATOMIC AS $$
      DECLARE v_max int; rec RECORD;
      BEGIN
        SELECT INTO v_max MAX(b) FROM r.u;
        DROP TABLE IF EXISTS stage;
        CREATE TEMP TABLE stage (LIKE m.x);
        INSERT INTO stage SELECT a, v_max FROM r.t WHERE d = p_day;
        EXECUTE 'INSERT INTO m.' || 'x SELECT * FROM stage';
      END;
      $$ LANGUAGE plpgsql;
      CREATE TABLE m.x (p int, q int);
  reads: [r.t, r.u]
  writes: [m.x]
  columns: [t.a -> x.p, u.b -> x.q]

- id: tsql-cursor-and-dynamic-temp
  kind: procedure
  dialect: tsql
  why: A cursor variable, a label, and a string that is built in steps.
  files:
    p.sql: |
      ALTER PROCEDURE [dbo].[Load] (@Since date = NULL, @Rows dbo.RowList READONLY) WITH EXECUTE AS OWNER AS
      BEGIN
        DECLARE @c CURSOR, @a int, @sql nvarchar(max) = N''
        SET @c = CURSOR LOCAL FAST_FORWARD FOR SELECT A FROM dbo.T
        OPEN @c
      again:
        FETCH NEXT FROM @c INTO @a
        IF @@FETCH_STATUS <> 0 GOTO done
        INSERT dbo.X (P) VALUES (@a)
        GOTO again
      done:
        SELECT @sql = N'INSERT INTO dbo.Y (Q) '
        SELECT @sql += N'SELECT B FROM dbo.U WHERE D > @d'
        EXEC sys.sp_executesql @sql, N'@d date', @d = @Since
      END
  reads: [dbo.t, dbo.u]
  writes: [dbo.x, dbo.y]
  columns: [t.a -> x.p, u.b -> y.q]

- id: tsql-temp-table-updated-and-shared
  kind: procedure
  dialect: tsql
  why: A temporary table gains a column and a source before it is used.
  files:
    p.sql: |
      CREATE PROC dbo.P AS
      IF OBJECT_ID('tempdb..#w') IS NOT NULL DROP TABLE #w
      SELECT K, CAST(NULL AS int) AS V INTO #w FROM dbo.T
      ALTER TABLE #w ADD Extra int
      CREATE CLUSTERED INDEX ix ON #w (K)
      UPDATE w SET V = u.B, Extra = u.C FROM #w w JOIN dbo.U u ON u.K = w.K
      ;WITH c AS (SELECT * FROM #w)
      MERGE dbo.X d USING c ON c.K = d.K WHEN NOT MATCHED THEN INSERT (K, P, Q) VALUES (c.K, c.V, c.Extra);
  reads: [dbo.t, dbo.u]
  writes: [dbo.x]
  columns: [t.k -> x.k, u.b -> x.p, u.c -> x.q]

- id: snowflake-scripting-loop-and-identifier
  kind: procedure
  dialect: snowflake
  why: A result set is looped over, and a table is named by a variable.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE load() RETURNS VARCHAR LANGUAGE SQL EXECUTE AS CALLER AS
      DECLARE
        target VARCHAR DEFAULT 'm.x';
        rs RESULTSET DEFAULT (SELECT a FROM r.t);
      BEGIN
        FOR r IN rs DO
          LET v NUMBER := r.a;
          INSERT INTO IDENTIFIER(:target) (p) VALUES (:v);
        END FOR;
        RETURN 'ok';
      EXCEPTION WHEN OTHER THEN
        INSERT INTO m.errors (message) VALUES (:SQLERRM);
        RAISE;
      END;
  reads: [r.t]
  writes: [m.x, m.errors]
  columns: [t.a -> x.p]

- id: snowflake-javascript-procedure
  kind: procedure
  dialect: snowflake
  why: A body in another language is a gap, and costs nothing after it.
  files:
    p.sql: |
      CREATE PROCEDURE p() RETURNS STRING LANGUAGE JAVASCRIPT AS $$
        snowflake.execute({sqlText: build()});
      $$;
      CREATE VIEW v AS SELECT a FROM t;
  reads: [t]
  writes: [v]
  columns: [t.a -> v.a]
  gaps: ["language_unsupported p.sql:1"]

- id: bigquery-procedure-with-loop-and-format
  kind: procedure
  dialect: bigquery
  why: Options stand before the body, and a struct variable carries two values.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE `p.etl.load`(IN day DATE, OUT n INT64) OPTIONS (strict_mode = false)
      BEGIN
        DECLARE lo, hi INT64;
        SET (lo, hi) = (SELECT AS STRUCT MIN(a), MAX(b) FROM r.t);
        FOR rec IN (SELECT c FROM r.u) DO
          INSERT m.x (p, q, r) VALUES (lo, hi, rec.c);
        END FOR;
        BEGIN TRANSACTION;
        EXECUTE IMMEDIATE FORMAT("""INSERT INTO %s (z) SELECT c FROM r.u WHERE d = @d""", 'm.y') USING day AS d;
        COMMIT TRANSACTION;
      EXCEPTION WHEN ERROR THEN
        SELECT @@error.message;
      END;
  reads: [r.t, r.u]
  writes: [m.x, m.y]
  columns: [t.a -> x.p, t.b -> x.q, u.c -> x.r, u.c -> y.z]

- id: teradata-procedure-with-for-cursor
  kind: procedure
  dialect: teradata
  why: Host variables and a FOR over a cursor.
  files:
    p.sql: |
      REPLACE PROCEDURE etl.load (IN day DATE)
      BEGIN
        DECLARE v INTEGER;
        DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; END;
        SEL MAX(b) INTO :v FROM r.u;
        FOR rec AS c CURSOR FOR SELECT a FROM r.t DO
          INSERT INTO m.x (p, q) VALUES (:rec.a, :v);
        END FOR;
        CALL DBC.SysExecSQL('DELETE FROM m.y');
      END;
  reads: [r.t, r.u]
  writes: [m.x, m.y]
  columns: [t.a -> x.p, u.b -> x.q]

- id: bteq-with-labels-and-export
  kind: procedure
  dialect: teradata
  why: The client's lines stand between all statements.
  files:
    a.bteq: |
      .LOGON prod/etl,Wint3rPass;
      .SET WIDTH 200
      DATABASE m;
      CREATE SET VOLATILE TABLE w, NO LOG (v INTEGER) PRIMARY INDEX (v) ON COMMIT PRESERVE ROWS;
      .IF ERRORCODE <> 0 THEN .GOTO failed
      BT;
      INS INTO w SEL a FROM r.t;
      INSERT INTO x (p) SELECT v FROM w
      ;ET;
      .LABEL failed
      .QUIT 8
  reads: [r.t]
  writes: [m.x]
  columns: [t.a -> x.p]
  absent: [Wint3rPass]

- id: mysql-prepared-statement-and-user-variable
  kind: procedure
  dialect: mysql
  why: A labelled loop, and a statement that is put together by CONCAT.
  files:
    p.sql: |
      DELIMITER //
      CREATE DEFINER=`etl`@`%` PROCEDURE `load`(IN n INT) MODIFIES SQL DATA COMMENT 'x'
      main: BEGIN
        SELECT MAX(b) INTO @top FROM u;
        again: REPEAT
          INSERT INTO x (p) VALUES (@top);
        UNTIL n > 0 END REPEAT again;
        SET @s = CONCAT('INSERT INTO y (q) ', 'SELECT a FROM t');
        PREPARE st FROM @s; EXECUTE st; DEALLOCATE PREPARE st;
      END main//
      DELIMITER ;
  reads: [t, u]
  writes: [x, y]
  columns: [u.b -> x.p, t.a -> y.q]

- id: sqlite-trigger-with-when
  kind: procedure
  dialect: sqlite
  why: The body is a list of statements.
  files:
    t.sql: |
      CREATE TRIGGER IF NOT EXISTS keep AFTER UPDATE OF a ON t FOR EACH ROW WHEN old.a <> new.a
      BEGIN
        INSERT INTO h (was, now) VALUES (old.a, new.b);
      END;
  reads: [t]
  writes: [h]
  columns: [t.a -> h.was, t.b -> h.now]

- id: databricks-sql-script
  kind: procedure
  dialect: databricks
  why: Session variables and a SQL function.
  files:
    a.sql: |
      CREATE FUNCTION m.net(v DOUBLE) RETURNS DOUBLE RETURN v * (SELECT MAX(rate) FROM r.rates);
      DECLARE OR REPLACE VARIABLE top INT;
      SET VAR top = (SELECT MAX(b) FROM r.u);
      INSERT INTO m.x (p, q) SELECT m.net(t.a), top FROM r.t t;
  reads: [r.rates, r.u, r.t]
  writes: [m.x]
  columns: [t.a -> x.p, rates.rate -> x.p, u.b -> x.q]

- id: routine-in-both-branches-of-a-template
  kind: procedure
  dialect: postgres
  why: Each way to render the file gives the routine other statements.
  files:
    p.sql: |
      CREATE PROCEDURE p() LANGUAGE plpgsql AS $$
      BEGIN
        {% if params.full %} INSERT INTO x (p) SELECT a FROM t;
        {% else %} INSERT INTO x (p) SELECT b FROM u; {% endif %}
      END $$;
  reads: [t, u]
  writes: [x]
  columns: [t.a -> x.p, u.b -> x.p]

- id: tsql-tight-spelling-hints-and-namespaces
  kind: procedure
  dialect: tsql
  why: No blanks around an assignment, hints on a target, and a WITH that opens no CTE.
  files:
    p.sql: |
      CREATE PROC dbo.P AS
      declare @n int
      select @n=max(B) from dbo.U
      UPDATE STATISTICS dbo.U
      ;WITH XMLNAMESPACES ('urn:a' AS a)
      INSERT dbo.X WITH(TABLOCKX) (P, Q) SELECT t.Doc.value('(/a:p)[1]', 'int'), @n FROM dbo.T t
  reads: [dbo.t, dbo.u]
  writes: [dbo.x]
  columns: [t.doc -> x.p, u.b -> x.q]
