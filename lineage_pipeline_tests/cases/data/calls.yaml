# The expected values in this file are model-labelled. Names and secrets are made up.

- id: tsql-insert-exec-result-set
  kind: procedure
  dialect: tsql
  why: A result set passes through to the caller that stores it.
  files:
    get.sql: |
      CREATE PROC rpt.GetLate @Days int AS
      SELECT l.LoanId, l.Due FROM lib.Loan l WHERE l.Days > @Days
    run.sql: |
      CREATE TABLE #r (Id int, Due date)
      INSERT #r EXEC rpt.GetLate @Days = 3
      INSERT INTO rpt.Late (Loan, DueOn) SELECT Id, Due FROM #r
  reads: [lib.loan]
  writes: [rpt.late]
  columns: [loan.loanid -> late.loan, loan.due -> late.dueon]
  executes: ["run.sql -> get.sql#rpt.getlate"]

- id: tsql-output-parameter
  kind: procedure
  dialect: tsql
  why: An OUTPUT parameter carries the callee's value back.
  files:
    p.sql: |
      CREATE PROC ctl.GetMark @Name sysname, @Mark datetime OUTPUT AS
      SELECT @Mark = m.LastRun FROM ctl.Mark m WHERE m.Name = @Name
      GO
      CREATE PROC etl.Run AS
      DECLARE @m datetime, @rc int
      EXECUTE @rc = [ctl].[GetMark] @Mark = @m OUT, @Name = N'x'
      INSERT ctl.Run (Since) VALUES (@m)
  reads: [ctl.mark]
  writes: [ctl.run]
  columns: [mark.lastrun -> run.since]
  executes: ["p.sql#etl.run -> p.sql#ctl.getmark"]

- id: tsql-inline-and-multi-statement-functions
  kind: procedure
  dialect: tsql
  why: Table functions are no datasets; their results lead to the tables that they read.
  files:
    f.sql: |
      CREATE FUNCTION dbo.Kids (@p int) RETURNS TABLE WITH SCHEMABINDING AS
      RETURN (SELECT c.Name AS Kid FROM dbo.Child c WHERE c.Parent = @p)
      GO
      CREATE FUNCTION dbo.Pets () RETURNS @r TABLE (Pet varchar(20)) AS
      BEGIN
        INSERT @r SELECT a.Nick FROM dbo.Animal a
        RETURN
      END
    v.sql: |
      CREATE VIEW dbo.Home AS
      SELECT k.Kid, x.Pet FROM dbo.Adult p CROSS APPLY dbo.Kids(p.Id) k CROSS JOIN dbo.Pets() x
  reads: [dbo.child, dbo.animal, dbo.adult]
  writes: [dbo.home]
  columns: [child.name -> home.kid, animal.nick -> home.pet]

- id: tsql-scalar-function-result
  kind: procedure
  dialect: tsql
  why: A scalar function's result comes from its argument and from the table that it reads.
  files:
    f.sql: |
      CREATE FUNCTION dbo.ToEur (@amt money) RETURNS money AS
      BEGIN
        DECLARE @r float
        SELECT @r = x.Rate FROM dbo.Fx x
        RETURN @amt * @r
      END
    l.sql: INSERT dbo.Eur (Amt) SELECT dbo.ToEur(s.Usd) FROM dbo.Sale s
  reads: [dbo.fx, dbo.sale]
  writes: [dbo.eur]
  columns: [sale.usd -> eur.amt, fx.rate -> eur.amt]
  executes: ["l.sql -> f.sql#dbo.toeur"]

- id: tsql-unknown-and-system-procedures
  kind: procedure
  dialect: tsql
  why: A call of a missing procedure is a gap, and one of a system procedure is not.
  files:
    r.sql: |
      EXEC etl.Missing 1
      EXEC sys.sp_addextendedproperty N'MS_Description', N'Tills', 'SCHEMA', 'dbo', 'TABLE', 'Till'
      EXEC msdb.dbo.sp_send_dbmail @subject = 'done'
      DELETE dbo.Till
  reads: []
  writes: [dbo.till]
  gaps: ["routine_not_found r.sql:1"]

- id: plpgsql-return-query-to-caller
  kind: procedure
  dialect: postgres
  why: RETURNS TABLE names the columns of RETURN QUERY by position.
  files:
    f.sql: |
      CREATE FUNCTION gym.best(n int) RETURNS TABLE (who text, kg numeric) LANGUAGE plpgsql STABLE AS $$
      BEGIN
        RETURN QUERY SELECT l.lifter, max(l.weight) FROM gym.lifts l GROUP BY 1 LIMIT n;
        RETURN QUERY SELECT r.holder, r.mark FROM gym.records r;
      END $$;
    a.sql: CREATE TABLE gym.board AS SELECT * FROM gym.best(10);
  reads: [gym.lifts, gym.records]
  writes: [gym.board]
  columns: [lifts.lifter -> board.who, lifts.weight -> board.kg, records.holder -> board.who, records.mark -> board.kg]
  executes: ["a.sql -> f.sql#gym.best"]

- id: plpgsql-out-parameters-and-return-next
  kind: procedure
  dialect: postgres
  why: OUT parameters are the columns of a function's result.
  files:
    f.sql: |
      CREATE FUNCTION wx.span(OUT lo int, OUT hi int) RETURNS SETOF record AS $$
      BEGIN
        FOR lo, hi IN SELECT d.tmin, d.tmax FROM wx.days d LOOP RETURN NEXT; END LOOP;
      END $$ LANGUAGE plpgsql;
      INSERT INTO wx.spans (high, low) SELECT s.hi, s.lo FROM wx.span() s;
  reads: [wx.days]
  writes: [wx.spans]
  columns: [days.tmin -> spans.low, days.tmax -> spans.high]

- id: postgres-sql-function-and-perform
  kind: procedure
  dialect: postgres
  why: PERFORM, CALL and SELECT all run routines, and each routine owns its own edges.
  files:
    f.sql: |
      CREATE FUNCTION m.wipe() RETURNS void AS 'DELETE FROM m.cache' LANGUAGE sql;
      CREATE PROCEDURE m.fill() LANGUAGE plpgsql AS $$ BEGIN
        PERFORM m.wipe();
        PERFORM pg_sleep(1);
        INSERT INTO m.cache (k) SELECT s.k FROM m.src s;
      END $$;
    run.sql: |
      SELECT m.wipe();
      CALL m.fill();
  reads: [m.src]
  writes: [m.cache]
  columns: [src.k -> cache.k]
  executes: ["run.sql -> f.sql#m.wipe", "run.sql -> f.sql#m.fill", "f.sql#m.fill -> f.sql#m.wipe"]
  jobs: [f.sql#m.wipe writes m.cache, f.sql#m.fill writes m.cache, f.sql#m.fill reads m.src]

- id: plsql-in-parameter-reaches-callees-insert
  kind: procedure
  dialect: oracle
  why: A column passed as an argument reaches the table that the callee fills.
  files:
    p.sql: |
      CREATE PROCEDURE crm.add_note (p_text IN VARCHAR2) IS
      BEGIN INSERT INTO crm.notes (body) VALUES (p_text); END;
      /
      BEGIN
        FOR r IN (SELECT c.remark FROM crm.calls c) LOOP crm.add_note(r.remark); END LOOP;
      END;
      /
  reads: [crm.calls]
  writes: [crm.notes]
  columns: [calls.remark -> notes.body]
  executes: ["p.sql -> p.sql#crm.add_note"]

- id: mysql-call-with-out-parameter
  kind: procedure
  dialect: mysql
  why: An OUT parameter fills the caller's user variable, from a body with no BEGIN.
  files:
    p.sql: |
      CREATE PROCEDURE top_bid (OUT best INT) SELECT MAX(amount) INTO best FROM bids;
      CALL top_bid(@b);
      INSERT INTO winners (amount) VALUES (@b);
  reads: [bids]
  writes: [winners]
  columns: [bids.amount -> winners.amount]
  executes: ["p.sql -> p.sql#top_bid"]

- id: bigquery-table-function-and-temp-function
  kind: procedure
  dialect: bigquery
  why: A table function leads to its query's columns, and a SQL function to its arguments.
  files:
    f.sql: |
      CREATE OR REPLACE TABLE FUNCTION ds.by_year(y INT64) AS (SELECT name, y AS yr FROM ds.births WHERE year = y);
    q.sql: |
      CREATE TEMP FUNCTION tidy(s STRING) AS (TRIM(s));
      CREATE TEMP FUNCTION rev(s STRING) RETURNS STRING LANGUAGE js AS r"""var a = s.split(''); return a.reverse().join('');""";
      CREATE TABLE ds.names AS SELECT tidy(name) AS name, rev(name) AS back, yr FROM ds.by_year(1990);
  reads: [ds.births]
  writes: [ds.names]
  columns: [births.name -> names.name, births.name -> names.back]

- id: recursive-routines-end
  kind: procedure
  dialect: postgres
  why: Routines that call each other keep their own edges.
  files:
    p.sql: |
      CREATE PROCEDURE m.ping() LANGUAGE plpgsql AS $$ BEGIN INSERT INTO m.b (y) SELECT x FROM m.a; CALL m.pong(); END $$;
      CREATE PROCEDURE m.pong() LANGUAGE plpgsql AS $$ BEGIN INSERT INTO m.a (x) SELECT y FROM m.b; CALL m.ping(); END $$;
  reads: [m.a, m.b]
  writes: [m.a, m.b]
  columns: [a.x -> b.y, b.y -> a.x]
  executes: ["p.sql#m.ping -> p.sql#m.pong", "p.sql#m.pong -> p.sql#m.ping"]

- id: a-function-that-calls-itself-with-a-key
  kind: procedure
  dialect: postgres
  why: The parent's key picks the row, and is no part of the value.
  files:
    f.sql: |
      CREATE FUNCTION level_of(p int) RETURNS numeric LANGUAGE plpgsql AS $$
      DECLARE v numeric; up int;
      BEGIN
        SELECT l.height, l.parent_id INTO v, up FROM levels l WHERE l.id = p;
        IF v IS NULL THEN RETURN level_of(up); END IF;
        RETURN v;
      END $$;
    a.sql: INSERT INTO report (height) SELECT level_of(level_id) FROM locks;
  reads: [levels, locks]
  writes: [report]
  columns: [levels.height -> report.height]

- id: functions-that-call-each-other-with-a-key
  kind: procedure
  dialect: oracle
  why: Whichever is linked first, the keys that they pass are no part of the value.
  files:
    k.sql: |
      CREATE PACKAGE BODY k AS
      FUNCTION stored(p NUMBER) RETURN NUMBER IS v NUMBER; formula NUMBER;
      BEGIN
        SELECT l.height, l.formula_id INTO v, formula FROM levels l WHERE l.id = p;
        RETURN NVL(v, k.computed(formula));
      END;
      FUNCTION computed(p NUMBER) RETURN NUMBER IS factor NUMBER; base NUMBER;
      BEGIN
        SELECT f.scale, f.level_id INTO factor, base FROM formulas f WHERE f.id = p;
        RETURN factor * k.stored(base);
      END;
      END;
    a.sql: INSERT INTO report (height) SELECT k.stored(level_id) FROM locks;
  reads: [levels, formulas, locks]
  writes: [report]
  columns: [levels.height -> report.height, formulas.scale -> report.height]

- {id: overloads-told-apart-by-argument-names, kind: procedure, dialect: postgres, why: Only one has that parameter.,
  files: {p.sql: "CREATE PROCEDURE put(id int) LANGUAGE sql AS $$ INSERT INTO x (p) VALUES (id) $$;\nCREATE PROCEDURE put(code text) LANGUAGE sql AS $$ INSERT INTO y (p) VALUES (code) $$;", a.sql: "DO $$ DECLARE v text; BEGIN SELECT a INTO v FROM t; CALL put(code => v); END $$;"},
  reads: [t], writes: [x, y], columns: [t.a -> y.p], executes: ["a.sql -> p.sql#put(code)"]}

- {id: overloads-with-as-many-parameters, kind: procedure, dialect: postgres, why: Only what both do is known.,
  files: {p.sql: "CREATE FUNCTION f(id int) RETURNS int LANGUAGE sql AS $$ SELECT id + max(n) FROM u $$;", q.sql: "CREATE FUNCTION f(code text) RETURNS int LANGUAGE sql AS $$ SELECT length(code) + max(m) FROM v $$;\nCREATE FUNCTION f(a int, b int) RETURNS int LANGUAGE sql AS $$ SELECT b $$;", a.sql: "INSERT INTO x (p) SELECT f(a) FROM t;\nINSERT INTO y (p) SELECT f(a, b) FROM t;"},
  reads: [t, u, v], writes: [x, y], columns: [t.a -> x.p, t.b -> y.p], gaps: ["call_ambiguous a.sql:1"],
  executes: ["a.sql -> p.sql#f", "a.sql -> q.sql#f", "a.sql -> q.sql#f(a, b)"]}

- {id: overloads-that-store-and-return, kind: procedure, dialect: oracle, why: One parameter is stored alike by both and one is not.,
  files: {p.sql: "CREATE PACKAGE BODY k AS\nPROCEDURE put(a NUMBER, o OUT NUMBER) IS BEGIN INSERT INTO x (p, q) VALUES (a, a); o := a; END;\nPROCEDURE put(b DATE, r OUT NUMBER) IS BEGIN INSERT INTO x (p) VALUES (b); r := 1; END;\nEND;", a.sql: "DECLARE v t.a%TYPE; w NUMBER; BEGIN\nSELECT a INTO v FROM t;\nk.put(v, w);\nINSERT INTO y (p) VALUES (w);\nEND;"},
  reads: [t], writes: [x, y], columns: [t.a -> x.p], gaps: ["call_ambiguous a.sql:3"]}

- {id: a-procedure-that-two-files-define, kind: procedure, dialect: tsql, why: A file means its own and another may mean either.,
  files: {p.sql: "CREATE PROC go_on AS DELETE FROM x", q.sql: "CREATE PROC go_on AS DELETE FROM y\nGO\nEXEC go_on", a.sql: "EXEC go_on"},
  reads: [], writes: [x, y], gaps: ["call_ambiguous a.sql:1"],
  executes: ["q.sql -> q.sql#go_on", "a.sql -> p.sql#go_on", "a.sql -> q.sql#go_on"]}

- {id: tsql-call-without-exec, kind: procedure, dialect: tsql, why: The first statement of a batch needs no EXEC.,
  files: {p.sql: "CREATE PROC dbo.load_x @a int, @b varchar(9) AS DELETE FROM x\nGO\nCREATE PROC refresh AS DELETE FROM y\nGO\nCREATE PROC export.run AS DELETE FROM z",
    a.sql: "dbo.load_x -1, @b = N'a'\nDELETE FROM w\nGO\nrefresh;\nGO\nsp_help 'x'\nGO\nCHECKPOINT\nGO\n[missing] 1\nGO\nSELEC a FROM\nGO\nPRINT 1;\nexport_all", b.sql: "EXEC ('export.run')"},
  reads: [], writes: [x, y, z, w], executes: ["a.sql -> p.sql#dbo.load_x", "a.sql -> p.sql#refresh", "b.sql -> p.sql#export.run"],
  gaps: ["routine_not_found a.sql:10", "statement_unreadable a.sql:12", "statement_unreadable a.sql:15"]}

- {id: snowflake-order-of-tasks, kind: procedure, dialect: snowflake, why: A predecessor is in the task's own schema.,
  files: {a.sql: "CREATE TASK d.s.root SCHEDULE = '5 MINUTE' AS DELETE FROM x;\nCREATE TASK d.other.root AS DELETE FROM x;\nCREATE TASK d.s.first AFTER root AS DELETE FROM x;\nALTER TASK d.s.first MODIFY AS DELETE FROM y;",
    b.sql: "USE SCHEMA d.s;\nCREATE TASK second AFTER d.s.root, first EXECUTE AS USER etl WHEN 1 = 1 AS DELETE FROM z;\nCREATE TASK last FINALIZE = root AS DELETE FROM z;\nCREATE TASK late AS DELETE FROM z;\nALTER TASK IF EXISTS late ADD AFTER second, gone;\nALTER TASK second REMOVE AFTER first;\nALTER TASK root RESUME;\nEXECUTE TASK root;\nEXECUTE TASK gone RETRY LAST;"},
  reads: [], writes: [d.s.x, d.other.x, y, z], executes: ["b.sql -> a.sql#D.S.ROOT"],
  relations: ["a.sql#D.S.FIRST depends_on a.sql#D.S.ROOT", "b.sql#SECOND depends_on a.sql#D.S.ROOT", "b.sql#SECOND depends_on a.sql#D.S.FIRST", "b.sql#LAST depends_on a.sql#D.S.ROOT", "b.sql#LATE depends_on b.sql#SECOND"],
  gaps: ["job_not_found b.sql:5", "statement_unsupported b.sql:6", "job_not_found b.sql:9"]}

- {id: snowflake-task-named-like-its-procedure, kind: procedure, dialect: snowflake, why: Neither takes the other's place.,
  files: {a.sql: "CREATE PROCEDURE load() RETURNS int LANGUAGE SQL AS $$ BEGIN DELETE FROM x; END $$;\nCREATE TASK load AS CALL load();", b.sql: "CALL load();", c.sql: "EXECUTE TASK load;"},
  reads: [], writes: [x], executes: ["a.sql#LOAD~2 -> a.sql#LOAD", "b.sql -> a.sql#LOAD", "c.sql -> a.sql#LOAD~2"]}
