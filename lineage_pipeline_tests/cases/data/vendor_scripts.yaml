# Scripts for Flink, StarRocks, ClickHouse, Exasol, Db2, HANA and Informix, in the forms that projects write.

- id: flink-catalogs-functions-and-time-units
  kind: sql
  why: Options tell Flink from Databricks, a function's string names a class, and DAY is no column.
  files:
    a.sql: |
      SET 'table.exec.state.ttl' = '60';
      USE CATALOG lake;
      CREATE TEMPORARY FUNCTION tidy AS 'org.example.Tidy';
      INSERT INTO mart.stays (guest, nights, ends)
      SELECT tidy(guest), TIMESTAMPDIFF(DAY, arrived, departed), TIMESTAMPADD(HOUR, 2, departed) FROM raw.stays;
    b.sql: |
      USE CATALOG lake;
      INSERT INTO mart.visits (guest, began)
      SELECT guest, SESSION_START(seen, INTERVAL '5' MINUTE) FROM raw.doors GROUP BY guest, SESSION(seen, INTERVAL '5' MINUTE);
      CREATE CATALOG other WITH ('type' = 'paimon');
  reads: [lake.raw.stays, lake.raw.doors]
  writes: [lake.mart.stays, lake.mart.visits]
  columns:
    - raw.stays.guest -> mart.stays.guest
    - raw.stays.arrived -> mart.stays.nights
    - raw.stays.departed -> mart.stays.nights
    - raw.stays.departed -> mart.stays.ends
    - raw.doors.guest -> mart.visits.guest
    - raw.doors.seen -> mart.visits.began
  dialects: {a.sql: flink, b.sql: flink}

- id: starrocks-table-hints-and-primary-keys
  kind: sql
  why: A hint in square brackets is no index, and only StarRocks has a primary key after the columns.
  files:
    a.sql: |
      ADMIN SET FRONTEND CONFIG ('tablet_create_timeout_second' = '60');
      CREATE TABLE mart.spans (first_day DATE, tag STRING) PRIMARY KEY (first_day) DISTRIBUTED BY HASH(first_day);
    b.sql: |
      INSERT INTO mart.spans WITH LABEL nightly SELECT MIN(day), MAX(tags[1]) FROM raw.tolls [_META_];
  reads: [raw.tolls]
  writes: [mart.spans]
  columns: [raw.tolls.day -> mart.spans.first_day, raw.tolls.tags -> mart.spans.tag]
  dialects: {a.sql: starrocks, b.sql: starrocks}

- id: clickhouse-table-as-a-function
  kind: sql
  dialect: clickhouse
  why: Such a table keeps no rows, and stands for the one that the function names.
  files:
    a.sql: |
      CREATE TABLE near.tolls (gate UInt8) AS remote('far:9000', raw.tolls, 'reader', 'Xk29-fjq8Zp');
      CREATE TABLE near.gates (lane UInt8) AS remoteSecure('far:9000', 'raw', 'gates');
      CREATE TABLE near.cars (plate String) AS mysql('shop:3306', 'roads', 'cars', 'reader', 'Xk29-fjq8Zp');
      INSERT INTO mart.passes (gate, lane, plate) SELECT t.gate, g.lane, c.plate FROM near.tolls t, near.gates g, near.cars c;
  reads: [raw.tolls, raw.gates, roads.cars]
  writes: [mart.passes]
  columns:
    - raw.tolls.gate -> mart.passes.gate
    - raw.gates.lane -> mart.passes.lane
    - roads.cars.plate -> mart.passes.plate

- id: exasol-import-within-a-query
  kind: sql
  why: An IMPORT in brackets is an input like any other, and its INTO names the columns by position.
  files:
    a.sql: |
      INSERT INTO mart.loans (member, owed)
      SELECT m.nick, l.owed
      FROM (IMPORT INTO (who INT, owed DECIMAL(9,2)) FROM JDBC AT desk STATEMENT 'SELECT member_id, fine FROM lib.loans') l
      JOIN (IMPORT FROM EXA AT other TABLE lib.members) m ON m.id = l.who;
  reads: [lib.loans, lib.members]
  writes: [mart.loans]
  columns: [lib.members.nick -> mart.loans.member, lib.loans.fine -> mart.loans.owed]
  dialects: {a.sql: exasol}

- id: exasol-scripts-variables-and-functions
  kind: procedure
  why: A script's body is no SQL, and ends at a slash. EXAplus fills variables as SQL*Plus does.
  files:
    a.sql: |
      define AREA=mart;
      --/
      CREATE OR REPLACE LUA SCRIPT etl.tidy (name) RETURNS TABLE AS
        local rows = 0; -- it's a count
        query([[DELETE FROM ::t]], {t = name}); update = 1;
      /
      CREATE FUNCTION etl.doubled (n DECIMAL) RETURN DECIMAL IS
        twice DECIMAL;
      BEGIN
        twice := n * 2;
        RETURN twice;
      END doubled;
      /
      CREATE TABLE &AREA..fines AS SELECT etl.doubled(fine) AS owed FROM lib.loans;
  reads: [lib.loans]
  writes: [mart.fines]
  columns: [lib.loans.fine -> mart.fines.owed]
  gaps: ["language_unsupported a.sql:3"]
  dialects: {a.sql: exasol}

- id: db2-modules-and-their-routines
  kind: procedure
  why: ALTER MODULE defines routines, and the terminator tells Db2 from Oracle, whose packages it also has.
  files:
    a.sql: |
      CREATE OR REPLACE MODULE desk @
      CREATE OR REPLACE PUBLIC ALIAS desk FOR MODULE desk @
      CREATE OR REPLACE VARIABLE branch SMALLINT DEFAULT 1 @
      ALTER MODULE desk ADD VARIABLE runs INT @
      ALTER MODULE desk PUBLISH PROCEDURE settle (IN who INT) LANGUAGE SQL
      main : BEGIN
        CALL DBMS_OUTPUT.PUT_LINE('settling');
        INSERT INTO lib.paid (owed) SELECT fine FROM lib.loans WHERE member = who;
      END main @
      UPDATE DB CFG USING LOCKTIMEOUT 5 @
      CALL desk.settle(1) @
  reads: [lib.loans]
  writes: [lib.paid]
  columns: [lib.loans.fine -> lib.paid.owed]
  executes: ["a.sql -> a.sql#desk.settle"]
  dialects: {a.sql: db2}

- id: db2-trigger-of-one-statement
  kind: procedure
  why: A trigger's body needs no BEGIN.
  files:
    a.sql: |
      CREATE TRIGGER lib.keep AFTER UPDATE OF fine ON lib.loans REFERENCING OLD AS was NEW AS becomes
      FOR EACH ROW MODE DB2SQL WHEN (was.fine > 0)
      INSERT INTO lib.changes (old_fine, new_fine) VALUES (was.fine, becomes.fine);
  reads: [lib.loans]
  writes: [lib.changes]
  columns: [lib.loans.fine -> lib.changes.old_fine, lib.loans.fine -> lib.changes.new_fine]
  dialects: {a.sql: db2}

- id: db2-export-and-load-over-several-lines
  kind: sql
  why: The query of an EXPORT and the INSERT of a LOAD may start a line.
  files:
    a.sql: |
      EXPORT TO out/fines.del OF DEL
      SELECT fine FROM lib.loans;
      LOAD FROM new/members.del OF DEL
      INSERT INTO lib.members;
  reads: [lib.loans, new/members.del]
  writes: [out/fines.del, lib.members]
  columns: [lib.loans.fine -> out/fines.del.fine]
  gaps: ["star_unresolved a.sql:3", "target_columns_unknown a.sql:4"]
  dialects: {a.sql: db2}

- id: hana-libraries-operators-and-patterns
  kind: procedure
  why: Variables may precede BEGIN, CALL may be left out, and a table variable has methods.
  files:
    a.hdbprocedure: |
      PROCEDURE keep (IN note NVARCHAR(80)) LANGUAGE SQLSCRIPT AS
      BEGIN
        INSERT INTO notes (said) VALUES (:note);
      END
    b.hdbprocedure: |
      PROCEDURE tidy () LANGUAGE SQLSCRIPT AS
        latest NVARCHAR(80);
      BEGIN USING SQLSCRIPT_STRING AS strings;
        DECLARE found TABLE (word NVARCHAR(80));
        DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT ::SQL_ERROR_CODE AS code FROM DUMMY;
        titles = SELECT REPLACE_REGEXPR('a+' FLAG 'i' IN title WITH mark OCCURRENCE ALL) AS word FROM books
                 WHERE shelf LIKE_REGEXPR 'b+' FLAG 'i';
        :found.INSERT(:titles);
        SELECT MAX(nick) INTO latest FROM members;
        :found.INSERT((:latest), 1);
        INSERT INTO words (word) SELECT word FROM :found;
        keep(:latest);
      END
    c.hdbview: |
      VIEW shelves AS SELECT shelf FROM books WITH STRUCTURED PRIVILEGE CHECK
  reads: [books, members]
  writes: [words, notes, shelves]
  columns:
    - books.title -> words.word
    - books.mark -> words.word
    - members.nick -> words.word
    - members.nick -> notes.said
    - books.shelf -> shelves.shelf
  dialects: {a.hdbprocedure: hana, b.hdbprocedure: hana, c.hdbview: hana}

- id: informix-one-table-whoever-owns-it
  kind: sql
  why: A name is unique in its database, so one with no owner joins the declared one, and double quotes hold a string.
  files:
    a.sql: |
      DATABASE cafe;
      CREATE TABLE 'shop'.tabs (tab_no INT, staff_id INT, opened DATE DEFAULT TODAY);
      CREATE TABLE "shop".closed (tab_no INT, waiter INT, opened DATE);
      INSERT INTO closed SELECT * FROM shop.tabs;
    b.sql: |
      INSERT INTO cafe:counts (state, waiters)
      SELECT "it's open", COUNT(UNIQUE t.waiter) FROM TABLE(MULTISET(SELECT waiter FROM cafe@main:'shop'.closed)) t;
      UNLOAD TO "out/closed.unl"
      SELECT waiter FROM cafe:closed;
  reads: [cafe.shop.tabs, cafe.shop.closed]
  writes: [cafe.shop.closed, cafe.counts, out/closed.unl]
  columns:
    - tabs.tab_no -> closed.tab_no
    - tabs.staff_id -> closed.waiter
    - tabs.opened -> closed.opened
    - closed.waiter -> counts.waiters
    - closed.waiter -> out/closed.unl.waiter
  dialects: {a.sql: informix, b.sql: informix}

- id: informix-delimited-names
  kind: sql
  dialect: informix
  why: Where a table has double quotes, columns have them too.
  files:
    a.sql: INSERT INTO "tips" ("share") SELECT "tip" FROM "shop"."tabs";
  reads: [tabs]
  writes: [tips]
  columns: [tabs.tip -> tips.share]

- id: informix-trigger-actions
  kind: procedure
  dialect: informix
  why: A trigger's actions stand in brackets, with commas between them.
  files:
    a.sql: |
      CREATE PROCEDURE "shop".note_tip (p_tip INT)
        INSERT INTO tips (share) VALUES (p_tip);
      END PROCEDURE;
      CREATE TRIGGER "shop".on_tab UPDATE OF tip, total ON "shop".tabs REFERENCING OLD AS was NEW AS becomes
      FOR EACH ROW
        WHEN (was.tip > 0) (INSERT INTO "shop".changes (total) VALUES (was.total), EXECUTE PROCEDURE note_tip(becomes.tip)),
        (UPDATE "shop".staff SET "shop".staff.last_tab = becomes.tab_no, seen = TODAY WHERE id = becomes.staff_id);
  reads: [tabs]
  writes: [changes, tips, staff]
  columns: [tabs.total -> changes.total, tabs.tip -> tips.share, tabs.tab_no -> staff.last_tab]

- id: cobol-sql-is-read-as-db2
  kind: cobol
  why: A program's SQL has all of Db2's forms, also beside scripts for another engine, whose tables it shares.
  files:
    schema.sql: CREATE TABLE lib.loans (id bigserial, fine int, due date);
    settle.cbl: |2
             IDENTIFICATION DIVISION.
             PROGRAM-ID. SETTLE.
             DATA DIVISION.
             WORKING-STORAGE SECTION.
             01 WS-OWED PIC 9(5).
             01 WS-COUNT PIC 9(3).
             PROCEDURE DIVISION.
                 EXEC SQL SELECT OWED INTO :WS-OWED FROM FINAL TABLE
                   (INSERT INTO LIB.BILLS (OWED, DUE@DESK)
                    SELECT FINE, DUE + 3 DAYS FROM LIB.LOANS)
                   WITH UR QUERYNO 12
                 END-EXEC
                 EXEC SQL INSERT INTO LIB.PAID (SUM#) VALUES (:WS-OWED)
                   FOR :WS-COUNT ROWS NOT ATOMIC CONTINUE ON SQLEXCEPTION
                 END-EXEC
                 EXEC SQL UPDATE LIB.PAID SET SEEN = CURRENT DATE
                   WHERE CURRENT OF PAID-CURSOR
                 END-EXEC
                 GOBACK.
  reads: [postgres://default/lib.loans]
  writes: [lib.bills, lib.paid]
  columns:
    - lib.loans.fine -> lib.bills.owed
    - lib.loans.due -> lib.bills.due@desk
    - lib.bills.owed -> lib.paid.sum#

- id: db2-prepared-statement
  kind: procedure
  dialect: db2
  why: EXECUTE names a prepared statement, and no procedure.
  files:
    a.sql: |
      CREATE PROCEDURE lib.bill (IN who INT) LANGUAGE SQL
      BEGIN
        DECLARE command VARCHAR(200);
        SET command = 'INSERT INTO lib.bills (owed) SELECT fine FROM lib.loans WHERE member = ?';
        PREPARE billing FROM command;
        EXECUTE billing USING who;
      END @
  reads: [lib.loans]
  writes: [lib.bills]
  columns: [lib.loans.fine -> lib.bills.owed]

- id: pipeline-views-in-sql
  kind: sql
  why: A pipeline's view is looked through, unless another file or an earlier statement reads it, or nothing does.
  files:
    farm/a.sql: |
      CREATE OR REFRESH LIVE TABLE early AS SELECT pen FROM LIVE.late;
      CREATE LIVE VIEW fed AS SELECT pen, kilos FROM raw.feeds;
      CREATE OR REFRESH PRIVATE STREAMING TABLE weighed AS SELECT kilos FROM STREAM(LIVE.fed);
      CREATE OR REFRESH LIVE TABLE totals AS SELECT SUM(kilos) AS kilos FROM LIVE.weighed;
      CREATE TEMPORARY LIVE VIEW late AS SELECT pen FROM LIVE.fed;
    farm/b.sql: |
      CREATE TEMPORARY STREAMING LIVE VIEW born AS SELECT tag FROM STREAM(raw.births);
    farm/c.sql: |
      -- Databricks notebook source
      CREATE STREAMING LIVE VIEW tagged AS SELECT tag FROM STREAM(LIVE.born)

      -- COMMAND ----------

      CREATE OR REFRESH STREAMING TABLE herd AS SELECT tag FROM STREAM(LIVE.tagged)
  reads: [raw.feeds, raw.births, late, born]
  writes: [early, totals, late, born, herd]
  columns:
    - raw.feeds.pen -> late.pen
    - late.pen -> early.pen
    - raw.feeds.kilos -> totals.kilos
    - raw.births.tag -> born.tag
    - born.tag -> herd.tag

- id: informix-row-limits-in-variables
  kind: procedure
  dialect: informix
  why: SKIP and FIRST take variables, and `first` may also be a column.
  files:
    a.sql: |
      CREATE PROCEDURE page (p_from INT, p_size INT)
        INSERT INTO shown (nick) SELECT SKIP p_from FIRST p_size s.nick FROM staff s;
        INSERT INTO greeted (name) SELECT first name FROM staff;
      END PROCEDURE;
  reads: [staff]
  writes: [shown, greeted]
  columns: [staff.nick -> shown.nick, staff.first -> greeted.name]

- id: read-files-with-a-named-path
  kind: sql
  dialect: databricks
  files:
    a.sql: |
      CREATE OR REFRESH STREAMING TABLE births AS
      SELECT tag FROM STREAM read_files(format => 'json', path => 's3://farm/births');
  reads: [farm/births]
  writes: [births]
  columns: [farm/births.tag -> births.tag]

- id: doris-half-open-ranges
  kind: sql
  dialect: doris
  why: A range opens with a square bracket and closes with a round one.
  files:
    a.sql: |
      CREATE TABLE mart.tolls (day DATE, paid INT) DUPLICATE KEY(day)
      PARTITION BY RANGE(day) (PARTITION p1 VALUES [('2024-01-01'), ('2024-02-01'))) DISTRIBUTED BY HASH(day);
      INSERT INTO mart.tolls SELECT seen, fee FROM raw.tolls;
  reads: [raw.tolls]
  writes: [mart.tolls]
  columns: [raw.tolls.seen -> mart.tolls.day, raw.tolls.fee -> mart.tolls.paid]

- id: exasol-known-by-its-character-set
  kind: sql
  why: The slash after a function would suggest Oracle.
  files:
    a.sql: |
      CREATE TABLE lib.nicks (nick VARCHAR(20) UTF8 COMMENT IS 'As shown');
      INSERT INTO lib.nicks SELECT name FROM lib.members;
    b.sql: |
      CREATE FUNCTION lib.doubled (n IN DOUBLE) RETURN DOUBLE IS BEGIN RETURN n * 2; END doubled;
      /
  reads: [lib.members]
  writes: [lib.nicks]
  columns: [lib.members.name -> lib.nicks.nick]
  dialects: {a.sql: exasol, b.sql: exasol}

- id: informix-loop-that-starts-with-a-setting
  kind: procedure
  dialect: informix
  why: No semicolon ends the query of a FOREACH.
  files:
    a.sql: |
      CREATE PROCEDURE greet ()
        DEFINE v_nick CHAR(20);
        FOREACH SELECT nick INTO v_nick FROM staff
          SET LOCK MODE TO WAIT 3;
          INSERT INTO greeted (name) VALUES (v_nick);
        END FOREACH
      END PROCEDURE;
  reads: [staff]
  writes: [greeted]
  columns: [staff.nick -> greeted.name]
