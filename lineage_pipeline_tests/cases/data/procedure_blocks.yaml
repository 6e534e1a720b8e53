# The expected values in this file are model-labelled. Names and secrets are made up.

- id: tsql-goto-labels-and-bare-selects
  kind: procedure
  dialect: tsql
  why: A SELECT after INSERT ... VALUES is a new statement, and labels and error handling hide nothing.
  files:
    p.sql: |
      create proc dbo.nightly as
      declare @err int
      begin tran load1
      insert into runlog (step) values ('start')
      select o.id from orders o
      merge stock as t using intake as s on t.sku = s.sku
      when matched then update set qty = s.qty
      when not matched then insert (sku) values (s.sku);
      set @err = @@error
      if @err <> 0 goto failed
      commit tran load1
      return
      failed:
      rollback tran
      insert errors (sku) select i.sku from intake i
      raiserror('load failed', 16, 1) with nowait
      waitfor delay '00:00:05'
  reads: [orders, intake]
  writes: [runlog, stock, errors]
  columns: [intake.qty -> stock.qty, intake.sku -> stock.sku, intake.sku -> errors.sku]

- id: plsql-nested-blocks-case-and-labels
  kind: procedure
  dialect: oracle
  why: Statements count in ELSIF, CASE, labelled loops, inner blocks and handlers.
  files:
    p.prc: |
      CREATE OR REPLACE EDITIONABLE PROCEDURE hr.roll (p_mode VARCHAR2) AUTHID CURRENT_USER AS
        PRAGMA AUTONOMOUS_TRANSACTION;
        e_busy EXCEPTION;
        PRAGMA EXCEPTION_INIT(e_busy, -54);
      BEGIN
        IF p_mode = 'A' THEN NULL;
        ELSIF CASE WHEN p_mode = 'B' THEN 1 ELSE 0 END = 1 THEN
          INSERT INTO hr.pay (amt) SELECT w.wage FROM hr.weekly w;
        END IF;
        <<outer_loop>>
        FOR i IN REVERSE 1..3 LOOP
          CASE p_mode
            WHEN 'C' THEN INSERT INTO hr.pay (amt) SELECT m.salary * i FROM hr.monthly m;
            ELSE CONTINUE outer_loop WHEN i = 2;
          END CASE;
          DECLARE v NUMBER; BEGIN
            SAVEPOINT s1;
            DELETE hr.drafts;
          EXCEPTION WHEN e_busy OR NO_DATA_FOUND THEN
            ROLLBACK TO s1;
            INSERT INTO hr.errs (at) SELECT SYSDATE FROM dual;
          END;
        END LOOP outer_loop;
        COMMIT;
      END roll;
      /
      SHOW ERRORS
  reads: [hr.weekly, hr.monthly]
  writes: [hr.pay, hr.drafts, hr.errs]
  columns: [weekly.wage -> pay.amt, monthly.salary -> pay.amt]

- id: plpgsql-branches-unite-and-assignment-replaces
  kind: procedure
  dialect: postgres
  why: A later assignment replaces a variable's sources, and both branches of an IF reach the INSERT.
  files:
    p.sql: |
      CREATE OR REPLACE FUNCTION fx.fix(live boolean) RETURNS void AS $body$
      <<main>>
      DECLARE r numeric;
      BEGIN
        SELECT o.rate INTO r FROM fx.old o;
        IF live THEN SELECT INTO r s.mid FROM fx.spot s;
        ELSIF EXISTS (SELECT 1 FROM fx.holidays) THEN r = (SELECT c.px FROM fx.closing c);
        ELSE r := 1;
        END IF;
        PERFORM 1 FROM fx.locks FOR UPDATE;
        INSERT INTO fx.fixing (rate) VALUES (r);
      EXCEPTION WHEN unique_violation OR SQLSTATE '22012' THEN
        RAISE WARNING USING MESSAGE = SQLERRM;
      END main;
      $body$ LANGUAGE 'plpgsql' VOLATILE SECURITY DEFINER COST 100;
  reads: [fx.old, fx.spot, fx.holidays, fx.closing, fx.locks]
  writes: [fx.fixing]
  columns: [spot.mid -> fixing.rate, closing.px -> fixing.rate]

- id: tsql-loop-carries-value-to-next-turn
  kind: procedure
  dialect: tsql
  why: A value assigned at the end of a loop reaches the INSERT at its top on the next turn.
  files:
    p.sql: |
      DECLARE @prev int = 0, @cur int, @n int = 1
      WHILE @n <= (SELECT COUNT(*) FROM lab.Batch)
      BEGIN
        INSERT lab.Trend (Prior) VALUES (@prev)
        SET @prev = @cur
        SELECT TOP 1 @cur = s.Level FROM lab.Sample s WHERE s.No = @n
        SET @n += 1
        IF @n > 99 BREAK ELSE CONTINUE
      END
  reads: [lab.batch, lab.sample]
  writes: [lab.trend]
  columns: [sample.level -> trend.prior]

- id: mysql-dump-style-routine-with-loops
  kind: procedure
  dialect: mysql
  why: REPEAT, WHILE and CASE bodies count, and the IF() and REPEAT() functions open no block.
  files:
    dump.sql: |
      /*!50003 SET sql_mode = 'STRICT_TRANS_TABLES' */ ;
      DELIMITER ;;
      CREATE DEFINER=`root`@`%` PROCEDURE `refill`(IN n INT, OUT made INT)
          MODIFIES SQL DATA
          SQL SECURITY INVOKER
          COMMENT 'refills; nightly'
      main: BEGIN
        DECLARE i, j INT DEFAULT 0;
        # one shelf at a time
        fill: REPEAT
          INSERT INTO shelf (tag) SELECT IF(n > 0, c.code, REPEAT(c.pad, 2)) FROM crate c;
          SET i = i + 1, j = j + 2;
        UNTIL i >= n END REPEAT fill;
        WHILE j > 0 DO
          CASE WHEN j = 1 THEN LEAVE main;
          ELSE DELETE FROM backlog LIMIT 100;
          END CASE;
        END WHILE;
        DROP TEMPORARY TABLE IF EXISTS t1;
      END main ;;
      DELIMITER ;
  reads: [crate]
  writes: [shelf, backlog]
  columns: [crate.code -> shelf.tag, crate.pad -> shelf.tag]

- id: mysql-cursor-loop-and-user-variable
  kind: procedure
  dialect: mysql
  why: FETCH fills variables by position, and a user variable carries its query's value.
  files:
    p.sql: |
      DELIMITER //
      CREATE PROCEDURE club.dues()
      BEGIN
        DECLARE done INT DEFAULT FALSE;
        DECLARE v_id INT; DECLARE v_fee DECIMAL(8,2);
        DECLARE cur CURSOR FOR SELECT id, fee FROM club.members;
        DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = TRUE;
        SELECT MAX(pct) INTO @vat FROM club.taxes;
        OPEN cur;
        read_loop: LOOP
          FETCH cur INTO v_id, v_fee;
          IF done THEN LEAVE read_loop; END IF;
          INSERT INTO club.bills SET member = v_id, total = v_fee * @vat;
        END LOOP;
        CLOSE cur;
      END //
      DELIMITER ;
  reads: [club.members, club.taxes]
  writes: [club.bills]
  columns: [members.id -> bills.member, members.fee -> bills.total, taxes.pct -> bills.total]

- id: mysql-event-body
  kind: procedure
  dialect: mysql
  why: A scheduled event's body moves data.
  files:
    e.sql: |
      DELIMITER |
      CREATE EVENT IF NOT EXISTS web.roll ON SCHEDULE EVERY 1 DAY STARTS '2024-01-01 03:00:00' ON COMPLETION PRESERVE
      DO BEGIN
        INSERT INTO web.totals (n) SELECT SUM(hits) FROM web.sessions;
        DELETE FROM web.sessions;
      END |
      DELIMITER ;
  reads: [web.sessions]
  writes: [web.totals, web.sessions]
  columns: [sessions.hits -> totals.n]

- id: snowflake-get-ddl-quoted-body
  kind: procedure
  dialect: snowflake
  why: GET_DDL writes the body as a quoted string with doubled quotes, and its lines are still the file's.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE OPS.LOAD_SEATS("REGION" VARCHAR(16777216))
      RETURNS VARCHAR(16777216)
      LANGUAGE SQL
      EXECUTE AS OWNER
      AS 'BEGIN
        LET cap NUMBER := (SELECT MAX(l.seats) FROM ref.limits l);
        INSERT INTO dw.seats (n, kind) SELECT LEAST(s.n, :cap), ''std'' FROM raw.seats s;
        RETURN ''done'';
      END';
  reads: [ref.limits, raw.seats]
  writes: [dw.seats]
  columns: [raw.seats.n -> dw.seats.n, limits.seats -> dw.seats.n]
  lines: {writes dw.seats: "p.sql:7"}

- id: snowflake-unquoted-body-cursor-and-resultset
  kind: procedure
  dialect: snowflake
  why: A body needs no quotes, and FOR reads its record from a cursor or a RESULTSET.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE ops.bill() RETURNS FLOAT LANGUAGE SQL AS
      DECLARE
        total FLOAT DEFAULT 0;
        c1 CURSOR FOR SELECT price FROM shop.invoices;
        too_big EXCEPTION (-20002, 'too big');
      BEGIN
        FOR r IN c1 DO
          total := total + r.price;
        END FOR;
        LET rs RESULTSET := (SELECT name FROM shop.clerks);
        LET c2 CURSOR FOR rs;
        FOR k IN c2 DO
          LET who VARCHAR := k.name;
          IF (total > 9) THEN RAISE too_big;
          ELSEIF (total > 0) THEN INSERT INTO shop.totals (clerk, amount) VALUES (:who, :total);
          END IF;
        END FOR;
        RETURN total;
      END;
  reads: [shop.invoices, shop.clerks]
  writes: [shop.totals]
  columns: [invoices.price -> totals.amount, clerks.name -> totals.clerk]

- id: bigquery-procedure-for-in-and-tuple-set
  kind: procedure
  dialect: bigquery
  why: SET of several variables goes by position, and a FOR record carries its query's columns.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE `acme-dw.ops.spread`(IN day DATE, OUT n INT64)
      OPTIONS (strict_mode = false)
      BEGIN
        DECLARE lo, hi FLOAT64;
        SET (lo, hi) = (SELECT AS STRUCT MIN(bid), MAX(ask) FROM `acme-dw.mkt.quotes`);
        FOR v IN (SELECT code FROM `acme-dw.mkt.venues`) DO
          INSERT INTO `acme-dw.mkt.spreads` (venue, low, high) VALUES (v.code, lo, hi);
        END FOR;
        SET n = @@row_count;
      END;
  reads: [acme-dw.mkt.quotes, acme-dw.mkt.venues]
  writes: [acme-dw.mkt.spreads]
  columns: [quotes.bid -> spreads.low, quotes.ask -> spreads.high, venues.code -> spreads.venue]

- id: bigquery-loops-transaction-and-session-table
  kind: procedure
  dialect: bigquery
  why: _SESSION names the temporary table, and loops, ASSERT and transactions hide nothing.
  files:
    s.sql: |
      DECLARE d DATE DEFAULT CURRENT_DATE();
      CREATE OR REPLACE TEMP TABLE hits AS SELECT url FROM web.raw_hits;
      ASSERT (SELECT COUNT(*) FROM web.checks) > 0 AS 'no checks';
      days: WHILE d > '2024-01-01' DO
        BEGIN
          BEGIN TRANSACTION;
          INSERT INTO web.pages (day, url) SELECT d, url FROM _SESSION.hits;
          COMMIT TRANSACTION;
        EXCEPTION WHEN ERROR THEN
          ROLLBACK TRANSACTION;
          RAISE USING MESSAGE = @@error.message;
        END;
        SET d = DATE_SUB(d, INTERVAL 1 DAY);
        IF d IS NULL THEN LEAVE days; END IF;
      END WHILE days;
  reads: [web.raw_hits, web.checks]
  writes: [web.pages]
  columns: [raw_hits.url -> pages.url]

- id: bteq-multiset-volatile-and-update-from
  kind: procedure
  dialect: teradata
  why: A declared volatile table is passed through, and Teradata's UPDATE puts FROM before SET.
  files:
    load.bteq: |
      .SET ERRORLEVEL 3807 SEVERITY 0
      CREATE MULTISET VOLATILE TABLE vt, NO LOG (acct INTEGER, bal DECIMAL(18,2) FORMAT '-9(16).99')
      PRIMARY INDEX (acct) ON COMMIT PRESERVE ROWS;
      INSERT INTO vt SELECT l.acct_no, SUM(l.amt) FROM edw.ledger l GROUP BY 1
      ;UPDATE a FROM edw.account a, vt v SET balance = v.bal WHERE a.acct_no = v.acct;
      .EXIT
  reads: [edw.ledger]
  writes: [edw.account]
  columns: [ledger.amt -> account.balance]

- id: teradata-procedure-and-macro
  kind: procedure
  dialect: teradata
  why: REPLACE PROCEDURE and REPLACE MACRO each hold statements.
  files:
    p.sql: |
      REPLACE PROCEDURE edw.top_up (IN p_day DATE)
      BEGIN
        DECLARE v_max INTEGER;
        SELECT MAX(t.amt) INTO :v_max FROM edw.topups t;
        INSERT INTO edw.peaks (peak) VALUES (:v_max);
      END;
    m.sql: |
      REPLACE MACRO edw.keep (d DATE) AS (
        DELETE FROM edw.kept WHERE on_day = :d;
        INSERT INTO edw.kept (amt) SELECT t.amt FROM edw.topups t WHERE t.on_day = :d;
      );
  reads: [edw.topups]
  writes: [edw.peaks, edw.kept]
  columns: [topups.amt -> peaks.peak, topups.amt -> kept.amt]

- id: redshift-procedure-with-temp-and-loop
  kind: procedure
  dialect: redshift
  why: Redshift's PL/pgSQL has the same variables and records, with its own table options.
  files:
    p.sql: |
      CREATE OR REPLACE PROCEDURE etl.carts(f_day IN date, tag INOUT varchar(20)) NONATOMIC AS $$
      DECLARE r RECORD;
      BEGIN
        DROP TABLE IF EXISTS stage;
        CREATE TEMP TABLE stage DISTKEY (cart) SORTKEY (cart) AS SELECT c.id AS cart FROM web.carts c;
        FOR r IN SELECT cart FROM stage LOOP
          INSERT INTO dw.carts (cart_id, day, tag) VALUES (r.cart, f_day, tag);
        END LOOP;
        RAISE INFO 'done %', f_day;
      END;
      $$ LANGUAGE plpgsql;
  reads: [web.carts]
  writes: [dw.carts]
  columns: [web.carts.id -> dw.carts.cart_id]

- id: postgres-begin-atomic-and-positional-parameters
  kind: procedure
  dialect: postgres
  why: A standard SQL body has several statements, and $1 is no column.
  files:
    p.sql: |
      CREATE PROCEDURE inv.move(integer) LANGUAGE sql
      BEGIN ATOMIC
        INSERT INTO inv.gone (sku, qty) SELECT s.sku, CASE WHEN $1 > 0 THEN s.qty END FROM inv.stock s;
        DELETE FROM inv.stock WHERE bin = $1;
      END;
      INSERT INTO inv.audit (sku) SELECT g.sku FROM inv.gone g;
  reads: [inv.stock, inv.gone]
  writes: [inv.gone, inv.stock, inv.audit]
  columns: [stock.sku -> gone.sku, stock.qty -> gone.qty, gone.sku -> audit.sku]
  jobs: [p.sql#inv.move reads inv.stock, p.sql#inv.move writes inv.stock, p.sql#inv.move writes inv.gone, p.sql reads inv.gone, p.sql writes inv.audit]
