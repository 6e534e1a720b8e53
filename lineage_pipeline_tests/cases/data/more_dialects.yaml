# Doris, StarRocks, Flink, HANA, Exasol, Db2 and Informix.

- id: doris-labels-partitions-and-hints
  kind: sql
  dialect: doris
  why: A label, a partition and a join's hint name no column and no table.
  files:
    a.sql: |
      INSERT INTO mart.tolls WITH LABEL `night-1` (gate, paid) SELECT gate, fee FROM raw.tolls PARTITION (p1, p2);
      INSERT OVERWRITE TABLE mart.cars PARTITION (*) (plate) SELECT plate FROM raw.tolls TABLET (10001);
      INSERT INTO mart.lanes TEMPORARY PARTITION (tp1) WITH LABEL l2 (lane)
      WITH g AS (SELECT gate, lane FROM raw.gates)
      SELECT g.lane FROM raw.tolls t JOIN [broadcast] g ON t.gate = g.gate;
  reads: [raw.tolls, raw.gates]
  writes: [mart.tolls, mart.cars, mart.lanes]
  columns:
    - raw.tolls.gate -> mart.tolls.gate
    - raw.tolls.fee -> mart.tolls.paid
    - raw.tolls.plate -> mart.cars.plate
    - raw.gates.lane -> mart.lanes.lane
  references: []

- id: doris-tables-jobs-and-views
  kind: sql
  why: A key's model and an aggregate are no columns, a job runs its INSERT, and the syntax tells the dialect.
  files:
    a.sql: |
      CREATE TABLE mart.gates (gate INT, paid BIGINT SUM DEFAULT "0", INDEX by_gate (gate) USING INVERTED)
      ENGINE=OLAP AGGREGATE KEY(gate) DISTRIBUTED BY HASH(gate) BUCKETS 8 PROPERTIES ("replication_num" = "1");
      CREATE JOB nightly ON SCHEDULE EVERY 1 DAY STARTS '2024-01-01 00:00:00' DO
      INSERT INTO mart.gates SELECT gate_no, fee FROM raw.tolls;
      CREATE MATERIALIZED VIEW mart.days BUILD IMMEDIATE REFRESH AUTO ON SCHEDULE EVERY 1 HOUR
      DISTRIBUTED BY RANDOM BUCKETS 2 AS SELECT day, SUM(fee) AS paid FROM raw.tolls GROUP BY day;
      ALTER TABLE mart.gates_old REPLACE WITH TABLE mart.gates PROPERTIES ("swap" = "false");
  reads: [raw.tolls, mart.gates]
  writes: [mart.gates, mart.days, mart.gates_old]
  columns:
    - raw.tolls.gate_no -> mart.gates.gate
    - raw.tolls.fee -> mart.gates.paid
    - raw.tolls.day -> mart.days.day
    - raw.tolls.fee -> mart.days.paid
    - mart.gates.gate -> mart.gates_old.gate
    - mart.gates.paid -> mart.gates_old.paid
  dialects: {a.sql: doris}

- id: starrocks-tasks-and-files
  kind: sql
  dialect: starrocks
  why: A task runs its statement, FILES is a file, and a generated column takes no value.
  files:
    a.sql: |
      CREATE TABLE mart.tolls (gate INT, twice INT AS gate * 2, paid INT) PRIMARY KEY (gate) DISTRIBUTED BY HASH(gate);
      SUBMIT /*+set_var(query_timeout=100)*/ TASK refill SCHEDULE EVERY (INTERVAL 1 MINUTE) PROPERTIES ("a" = "b") AS
      INSERT OVERWRITE mart.tolls WITH LABEL l1 PROPERTIES ("timeout" = "10") SELECT gate_no, fee FROM raw.tolls;
      SUBMIT TASK AS
      CREATE TABLE mart.cars AS SELECT plate FROM FILES ("path" = "s3://roads/cars.parquet", "format" = "parquet");
      INSERT INTO FILES ("path" = "s3://roads/out", "format" = "parquet") SELECT paid FROM mart.tolls;
      INSERT INTO mart.plates BY NAME SELECT plate FROM mart.cars;
  reads: [raw.tolls, roads/cars.parquet, mart.tolls, mart.cars]
  writes: [mart.tolls, mart.cars, roads/out, mart.plates]
  columns:
    - raw.tolls.gate_no -> mart.tolls.gate
    - raw.tolls.fee -> mart.tolls.paid
    - mart.tolls.gate -> mart.tolls.twice
    - cars.parquet.plate -> mart.cars.plate
    - mart.tolls.paid -> roads/out.paid
    - mart.cars.plate -> mart.plates.plate

- id: doris-loads
  kind: sql
  dialect: doris
  why: A load fills its table from files or a topic. Its list names the fields, and may work out further columns.
  files:
    a.sql: |
      LOAD LABEL raw.night_2 (
        DATA INFILE ("s3://roads/tolls.csv") INTO TABLE tolls COLUMNS TERMINATED BY "," FORMAT AS "csv" (gate, cents)
        SET (fee = cents / 100)
      ) WITH S3 ("provider" = "S3");
      CREATE ROUTINE LOAD raw.feed ON cars COLUMNS TERMINATED BY ",", COLUMNS (plate, seen, day = DATE(seen))
      PROPERTIES ("format" = "json") FROM KAFKA ("kafka_broker_list" = "b:9092", "kafka_topic" = "cameras");
      INSERT INTO raw.gates (gate) SELECT gate FROM S3 ("uri" = "s3://roads/gates.csv", "format" = "csv");
      EXPORT TABLE raw.cars TO "s3://roads/cars" PROPERTIES ("format" = "csv") WITH S3 ("provider" = "S3");
  reads: [roads/tolls.csv, cameras, roads/gates.csv, raw.cars]
  writes: [raw.tolls, raw.cars, raw.gates, roads/cars]
  columns:
    - tolls.csv.gate -> raw.tolls.gate
    - tolls.csv.cents -> raw.tolls.fee
    - cameras.plate -> raw.cars.plate
    - cameras.seen -> raw.cars.day
    - gates.csv.gate -> raw.gates.gate
  gaps: [star_unresolved a.sql:8]

- id: flink-windows
  kind: sql
  why: A window function hands its table's columns on, and its bounds come from the time column.
  files:
    a.sql: |
      CREATE TABLE beats (hive STRING, hum INT, heard TIMESTAMP(3), WATERMARK FOR heard AS heard) WITH ('connector' = 'datagen');
      CREATE VIEW hops AS SELECT * FROM TABLE(HOP(TABLE beats, DESCRIPTOR(heard), INTERVAL '5' MINUTES, INTERVAL '10' MINUTES));
      INSERT INTO swarms (hive, ended)
      SELECT s.hive, s.window_end
      FROM SESSION(DATA => TABLE beats PARTITION BY hive, TIMECOL => DESCRIPTOR(heard), GAP => INTERVAL '5' MINUTES) s;
      INSERT INTO days (began, hum)
      SELECT window_start, MAX(loud)
      FROM TABLE(CUMULATE((SELECT hum AS loud, heard FROM beats), DESCRIPTOR(heard), INTERVAL '1' HOUR, INTERVAL '1' DAY))
      GROUP BY window_start;
      INSERT INTO hours (began) SELECT TUMBLE_START(heard, INTERVAL '1' HOUR) FROM beats GROUP BY TUMBLE(heard, INTERVAL '1' HOUR);
  reads: [beats]
  writes: [hops, swarms, days, hours]
  columns:
    - beats.hive -> hops.hive
    - beats.hum -> hops.hum
    - beats.heard -> hops.heard
    - beats.heard -> hops.window_start
    - beats.heard -> hops.window_end
    - beats.heard -> hops.window_time
    - beats.hive -> swarms.hive
    - beats.heard -> swarms.ended
    - beats.heard -> days.began
    - beats.hum -> days.hum
    - beats.heard -> hours.began
  dialects: {a.sql: flink}

- id: flink-statement-sets-and-temporal-joins
  kind: sql
  dialect: flink
  why: Each INSERT of a set runs, virtual metadata takes no value, and a table as of some time is that table.
  files:
    a.sql: |
      SET 'pipeline.name' = 'jars';
      CREATE TABLE jars (`at` BIGINT METADATA FROM 'offset' VIRTUAL, jar STRING, price INT) WITH ('connector' = 'print');
      EXECUTE STATEMENT SET BEGIN
        INSERT INTO jars SELECT o.jar_no, p.cents FROM orders /*+ OPTIONS('scan.startup.mode' = 'earliest-offset') */ o
        LEFT JOIN prices FOR SYSTEM_TIME AS OF o.seen AS p ON o.kind = p.kind;
        INSERT INTO kinds (kind) SELECT kind FROM orders;
      END;
      BEGIN STATEMENT SET;
      INSERT INTO words (word) SELECT w.part FROM orders, LATERAL TABLE(split_words(note)) AS w(part);
      END;
      EXECUTE INSERT INTO notes (note) SELECT note FROM orders;
  reads: [orders, prices]
  writes: [jars, kinds, words, notes]
  columns:
    - orders.jar_no -> jars.jar
    - prices.cents -> jars.price
    - orders.kind -> kinds.kind
    - orders.note -> words.word
    - orders.note -> notes.note

- id: flink-pattern-within-a-time
  kind: sql
  why: A pattern's time limit names no column, and the result has the keys and the measures.
  files:
    a.sql: |
      CREATE VIEW dips AS SELECT * FROM tides MATCH_RECOGNIZE (
        PARTITION BY harbour ORDER BY seen
        MEASURES A.seen AS began, LAST(B.height, 1) AS low, MATCH_ROWTIME() AS found
        AFTER MATCH SKIP TO LAST B PATTERN (A B+?) WITHIN INTERVAL '90' MINUTE(3)
        DEFINE B AS B.height < A.height
      ) d;
  reads: [tides]
  writes: [dips]
  columns: [tides.harbour -> dips.harbour, tides.seen -> dips.began, tides.height -> dips.low]

- id: oracle-pattern-with-subsets
  kind: sql
  dialect: oracle
  why: A subset names pattern variables, and FINAL says which row is meant.
  files:
    a.sql: |
      CREATE VIEW dips AS SELECT m.harbour, m.mean FROM tides MATCH_RECOGNIZE (
        PARTITION BY harbour ORDER BY seen MEASURES FINAL AVG(ab.height) AS mean
        ALL ROWS PER MATCH PATTERN (a b+) SUBSET ab = (a, b) DEFINE b AS b.height < PREV(b.height)
      ) m;
  reads: [tides]
  writes: [dips]
  columns: [tides.harbour -> dips.harbour, tides.height -> dips.mean]

- id: hana-functions-and-clauses
  kind: procedure
  dialect: hana
  why: A table function returns its query, DUMMY is no table, and hints, keys and a view's parameters move no data.
  files:
    a.sql: |
      CREATE FUNCTION mill.farm_names () RETURNS TABLE (farm NVARCHAR(20)) LANGUAGE SQLSCRIPT AS
      BEGIN
        lt = WITH f AS (SELECT name FROM mill.farms) SELECT name AS farm FROM f;
        RETURN :lt;
      END;
      CREATE COLUMN TABLE mill.names AS (SELECT farm FROM mill.farm_names() WITH HINT (NO_CS_JOIN)) WITH DATA;
      CREATE PROCEDURE mill.tally AS
      BEGIN
        DECLARE total INT := 0;
        SELECT SUM(kilos) INTO total DEFAULT 0 FROM mill.cv_sacks (PLACEHOLDER."$$P_DAY$$" => '20240101');
        UPSERT mill.totals (kilos) VALUES (:total) WITH PRIMARY KEY;
        INSERT INTO mill.runs (ran) SELECT CURRENT_DATE FROM DUMMY;
        EXEC 'INSERT INTO mill.copies (farm) SELECT name FROM mill.farms';
      END;
  reads: [mill.farms, mill.cv_sacks]
  writes: [mill.names, mill.totals, mill.runs, mill.copies]
  columns: [mill.farms.name -> mill.names.farm, mill.cv_sacks.kilos -> mill.totals.kilos, mill.farms.name -> mill.copies.farm]

- id: exasol-local-import-and-export
  kind: sql
  dialect: exasol
  why: LOCAL names an output, also where a column has that name. IMPORT and EXPORT move rows.
  files:
    a.sql: |
      CREATE TABLE hr.pay (net INT, gross INT, tax INT);
      CREATE VIEW rpt.pay AS SELECT gross - tax AS net, LOCAL.net * 12 AS yearly, net AS old FROM hr.pay WHERE LOCAL.yearly > 0;
      EXPORT (SELECT gross FROM hr.pay) INTO LOCAL CSV FILE 'out/gross.csv';
      IMPORT INTO hr.rates (rate) FROM JDBC AT payroll STATEMENT 'SELECT percent FROM tax.bands';
      IMPORT INTO hr.staff FROM CSV AT 'https://files.example/hr' FILE 'staff.csv' SKIP = 1;
  reads: [hr.pay, tax.bands, hr/staff.csv]
  writes: [rpt.pay, out/gross.csv, hr.rates, hr.staff]
  columns:
    - hr.pay.gross -> rpt.pay.net
    - hr.pay.tax -> rpt.pay.net
    - hr.pay.gross -> rpt.pay.yearly
    - hr.pay.tax -> rpt.pay.yearly
    - hr.pay.net -> rpt.pay.old
    - hr.pay.gross -> out/gross.csv.gross
    - tax.bands.percent -> hr.rates.rate
  indirect: [hr.pay.gross -> rpt.pay FILTER, hr.pay.tax -> rpt.pay FILTER]
  gaps: [star_unresolved a.sql:5, target_columns_unknown a.sql:5]

- id: db2-registers-durations-and-isolation
  kind: sql
  why: Registers, units and locking clauses are no columns, and a summary table has its query's.
  files:
    a.sql: |
      INSERT INTO bank.due (loan, due, label, ran)
      SELECT loan_no, began + term MONTHS - 1 DAY, kind CONCAT branch, CURRENT TIMESTAMP FROM bank.loans
      WHERE began > CURRENT DATE - 30 DAYS FETCH FIRST 10 ROWS ONLY WITH UR;
      INSERT INTO bank.runs (run, day) SELECT NEXT VALUE FOR bank.run_no, CURRENT DATE FROM SYSIBM.SYSDUMMY1;
      CREATE TABLE bank.kinds AS (SELECT kind FROM bank.loans) DATA INITIALLY DEFERRED REFRESH DEFERRED IN space1;
      CREATE ALIAS bank.lent FOR bank.loans;
      CREATE VIEW bank.terms AS SELECT term FROM bank.lent;
  reads: [bank.loans]
  writes: [bank.due, bank.runs, bank.kinds, bank.terms]
  columns:
    - bank.loans.loan_no -> bank.due.loan
    - bank.loans.began -> bank.due.due
    - bank.loans.term -> bank.due.due
    - bank.loans.kind -> bank.due.label
    - bank.loans.branch -> bank.due.label
    - bank.loans.kind -> bank.kinds.kind
    - bank.loans.term -> bank.terms.term
  dialects: {a.sql: db2}

- id: db2-procedure-with-a-session-table
  kind: procedure
  dialect: db2
  why: A declared temporary table passes values on, FINAL TABLE runs its change, and a script may choose its terminator.
  files:
    a.sql: |
      --#SET TERMINATOR @
      CREATE OR REPLACE PROCEDURE bank.close_day (OUT newest INT) SPECIFIC close_day DYNAMIC RESULT SETS 1 LANGUAGE SQL
      P1: BEGIN
        DECLARE top_rate INT DEFAULT 0;
        DECLARE CONTINUE HANDLER FOR NOT FOUND SET top_rate = 0;
        DECLARE GLOBAL TEMPORARY TABLE SESSION.late (loan INT) ON COMMIT PRESERVE ROWS NOT LOGGED WITH REPLACE;
        INSERT INTO SESSION.late SELECT loan_no FROM bank.loans FOR READ ONLY;
        SET top_rate = (SELECT MAX(rate) FROM bank.rates);
        SELECT MAX(loan) INTO newest FROM FINAL TABLE (INSERT INTO bank.letters (loan, rate) SELECT loan, top_rate FROM SESSION.late);
      END P1@
      EXPORT TO out/letters.del OF DEL MODIFIED BY NOCHARDEL SELECT loan FROM bank.letters@
      LOAD FROM in/rates.del OF DEL REPLACE INTO bank.rates NONRECOVERABLE@
      RUNSTATS ON TABLE bank.rates@
  reads: [bank.loans, bank.rates, bank.letters, in/rates.del]
  writes: [bank.letters, out/letters.del, bank.rates]
  columns:
    - bank.loans.loan_no -> bank.letters.loan
    - bank.rates.rate -> bank.letters.rate
    - bank.letters.loan -> out/letters.del.loan
  gaps: [star_unresolved a.sql:12, target_columns_unknown a.sql:12]

- id: informix-outer-first-and-temp
  kind: sql
  why: OUTER marks optional tables, a database stands before a colon, and INTO TEMP ends a query.
  files:
    a.sql: |
      SELECT SKIP 5 FIRST 10 UNIQUE t.tab_no, s.nick[1,3] nick, r.title, t.opened + 2 UNITS DAY due, TODAY seen
      FROM tabs t, OUTER (staff s, OUTER hr@main:"shop".roles r)
      WHERE t.staff_id = s.id AND s.role_id = r.id AND s.nick MATCHES 'A*' AND t.opened < CURRENT YEAR TO DAY
      INTO TEMP open_tabs WITH NO LOG;
      INSERT INTO reminders (tab, waiter, title, due, seen) SELECT * FROM open_tabs;
      UNLOAD TO 'out/tabs.unl' DELIMITER '|' SELECT tab FROM reminders;
      UPDATE STATISTICS FOR TABLE reminders;
  reads: [tabs, staff, hr.shop.roles, reminders]
  writes: [reminders, out/tabs.unl]
  columns:
    - tabs.tab_no -> reminders.tab
    - staff.nick -> reminders.waiter
    - roles.title -> reminders.title
    - tabs.opened -> reminders.due
    - reminders.tab -> out/tabs.unl.tab
  dialects: {a.sql: informix}

- id: informix-procedure
  kind: procedure
  why: SPL has no BEGIN. FOREACH fills variables from a query, and braces hold a comment.
  files:
    a.sql: |
      CREATE PROCEDURE "shop".tip_of (p_tab INT) RETURNING DECIMAL(8,2) AS tip;
        DEFINE v_tip LIKE tabs.tip;
        { The waiter's share }
        SELECT tip INTO v_tip FROM tabs WHERE tab_no = p_tab;
        RETURN v_tip WITH RESUME;
      END PROCEDURE;
      CREATE PROCEDURE pay_out ()
        DEFINE v_tab, v_waiter INT;
        DEFINE v_share DECIMAL(8,2);
        ON EXCEPTION IN (-206) LET v_share = 0; END EXCEPTION WITH RESUME;
        FOREACH tabs_cursor WITH HOLD FOR SELECT tab_no, staff_id INTO v_tab, v_waiter FROM tabs
          LET v_share = "shop".tip_of(v_tab) / 2;
          IF v_share > 0 THEN
            INSERT INTO shares (waiter, share) VALUES (v_waiter, v_share);
          ELIF v_share < 0 THEN
            CONTINUE FOREACH;
          END IF
        END FOREACH
      END PROCEDURE DOCUMENT 'Pays tips';
      EXECUTE PROCEDURE pay_out();
  reads: [tabs]
  writes: [shares]
  columns: [tabs.staff_id -> shares.waiter, tabs.tip -> shares.share]
  executes: ["a.sql -> a.sql#pay_out", "a.sql#pay_out -> a.sql#shop.tip_of"]

- id: dynamic-table-with-its-own-refresh
  kind: sql
  dialect: snowflake
  why: The statement that refreshes the table calls it SELF.
  files:
    a.sql: |
      CREATE DYNAMIC TABLE mart.bees (hive INT, hum INT) TARGET_LAG = '1 hour' WAREHOUSE = w
      REFRESH USING (INSERT INTO SELF SELECT hive_no, loudness FROM raw.beats CHANGES (INFORMATION => APPEND_ONLY));
  reads: [raw.beats]
  writes: [mart.bees]
  columns: [raw.beats.hive_no -> mart.bees.hive, raw.beats.loudness -> mart.bees.hum]

- id: delete-with-a-star
  kind: sql
  why: Access writes a star before FROM.
  files:
    a.sql: DELETE * FROM combs WHERE age > 3;
  reads: []
  writes: [combs]
  indirect: [combs.age -> combs FILTER]

- id: flink-temporary-tables-and-copies
  kind: sql
  why: A table with a connector outlives the session, and a copy of a table computes the same columns.
  files:
    a.sql: |
      CREATE TEMPORARY TABLE hums (hum INT, twice AS hum * 2, hive STRING) WITH ('connector' = 'datagen');
      CREATE TEMPORARY TABLE shown WITH ('connector' = 'print') LIKE hums (EXCLUDING OPTIONS);
      INSERT INTO shown SELECT hum, hive FROM hums;
  reads: [hums]
  writes: [shown]
  columns: [hums.hum -> shown.hum, hums.hive -> shown.hive, hums.hum -> hums.twice, shown.hum -> shown.twice]

- id: hana-file-without-create
  kind: procedure
  why: A design-time file starts with the kind of its object.
  files:
    load.hdbprocedure: |
      PROCEDURE "MILL"."jobs::load" () LANGUAGE SQLSCRIPT AS BEGIN
        lt = SELECT kilos FROM mill.weighings; INSERT INTO mill.sacks (weight) SELECT kilos FROM :lt;
      END
  reads: [mill.weighings]
  writes: [mill.sacks]
  columns: [mill.weighings.kilos -> mill.sacks.weight]

- id: db2-values-into
  kind: procedure
  dialect: db2
  why: VALUES fills a variable, and a comparison may have a space in it.
  files:
    a.sql: |
      CREATE PROCEDURE bank.note () BEGIN
        DECLARE top INT;
        VALUES (SELECT MAX(rate) FROM bank.rates WHERE term > = 3) INTO top;
        INSERT INTO bank.notes (rate) VALUES (top);
      END
  reads: [bank.rates]
  writes: [bank.notes]
  columns: [bank.rates.rate -> bank.notes.rate]

- id: starrocks-swap-in-one-database
  kind: sql
  dialect: starrocks
  why: The second table is in the first one's database.
  files:
    a.sql: ALTER TABLE mart.tolls SWAP WITH tolls_new;
  reads: [mart.tolls, mart.tolls_new]
  writes: [mart.tolls, mart.tolls_new]
  gaps: [star_unresolved a.sql:1]

- id: hana-table-variables-and-parameters
  kind: procedure
  why: Table variables and table parameters pass their columns on. NVARCHAR does not make it T-SQL.
  files:
    a.sql: |
      CREATE TYPE mill.tt_sacks AS TABLE (sack INT, farm NVARCHAR(20));
      CREATE PROCEDURE mill.heavy (IN least INT, OUT et_sacks mill.tt_sacks) LANGUAGE SQLSCRIPT READS SQL DATA AS
      BEGIN
        lt_all = SELECT sack_id, farm_no, kilos FROM mill.weighings;
        lt_all = SELECT * FROM :lt_all WHERE kilos > :least;
        et_sacks = SELECT lt_all.sack_id AS sack, f.name AS farm FROM :lt_all JOIN mill.farms f ON f.no = :lt_all.farm_no;
      END;
      CREATE PROCEDURE mill.store (IN it_sacks TABLE (sack INT, farm NVARCHAR(20))) AS
      BEGIN
        UPSERT mill.sacks (id, grower) SELECT sack, farm FROM :it_sacks;
      END;
      DO BEGIN
        DECLARE lt_heavy TABLE (sack INT, farm NVARCHAR(20));
        CALL mill.heavy(50, lt_heavy);
        CALL mill.store(:lt_heavy);
      END;
  reads: [mill.weighings, mill.farms]
  writes: [mill.sacks]
  columns: [mill.weighings.sack_id -> mill.sacks.id, mill.farms.name -> mill.sacks.grower]
  dialects: {a.sql: hana}
