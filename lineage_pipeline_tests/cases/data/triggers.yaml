# The expected values in this file are model-labelled. Names and secrets are made up.

- id: tsql-trigger-inserted-and-deleted
  kind: procedure
  dialect: tsql
  why: inserted and deleted are the trigger's table, and UPDATE(column) is no statement.
  files:
    t.sql: |
      CREATE TRIGGER hr.trPay ON hr.Staff AFTER INSERT, UPDATE NOT FOR REPLICATION AS
      IF UPDATE(Pay)
        INSERT hr.PayLog (Emp, Rise) SELECT i.Id, i.Pay - d.Pay FROM Inserted i LEFT JOIN DELETED d ON d.Id = i.Id
  reads: [hr.staff]
  writes: [hr.paylog]
  columns: [staff.id -> paylog.emp, staff.pay -> paylog.rise]

- id: oracle-trigger-referencing-and-when
  kind: procedure
  dialect: oracle
  why: REFERENCING renames the rows.
  files:
    t.trg: |
      CREATE OR REPLACE TRIGGER inv.trg AFTER UPDATE OF qty OR DELETE ON inv.bins
      REFERENCING OLD AS o NEW AS n FOR EACH ROW WHEN (o.qty > 0)
      DECLARE d NUMBER;
      BEGIN
        IF UPDATING THEN d := :n.qty - :o.qty; END IF;
        INSERT INTO inv.moves (bin, delta) VALUES (:o.id, d);
      END;
      /
      ALTER TRIGGER inv.trg ENABLE;
  reads: [inv.bins]
  writes: [inv.moves]
  columns: [bins.id -> moves.bin, bins.qty -> moves.delta]

- id: mysql-trigger-in-dump-comments
  kind: procedure
  dialect: mysql
  why: mysqldump wraps a trigger in version comments, which the server runs.
  files:
    dump.sql: |
      DELIMITER ;;
      /*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `ins_tune` AFTER INSERT ON `tune` FOR EACH ROW BEGIN
          INSERT INTO tune_text (id, title) VALUES (new.tune_id, new.title);
        END */;;
      DELIMITER ;
  reads: [tune]
  writes: [tune_text]
  columns: [tune.tune_id -> tune_text.id, tune.title -> tune_text.title]

- id: sqlite-trigger-with-two-statements
  kind: procedure
  dialect: sqlite
  why: Semicolons inside a trigger's body do not end it.
  files:
    t.sql: |
      CREATE TRIGGER IF NOT EXISTS notes_au AFTER UPDATE ON notes WHEN old.body <> new.body BEGIN
        INSERT INTO history (note, body) VALUES (old.id, old.body);
        UPDATE folders SET touched = new.edited WHERE id = new.folder;
      END;
  reads: [notes]
  writes: [history, folders]
  columns: [notes.id -> history.note, notes.body -> history.body, notes.edited -> folders.touched]

- id: postgres-trigger-function-on-two-tables
  kind: procedure
  dialect: postgres
  why: One function serves two triggers, and TG_OP is no column.
  files:
    t.sql: |
      CREATE FUNCTION au.log() RETURNS trigger AS $$ BEGIN
        IF (TG_OP = 'DELETE') THEN INSERT INTO au.trail (op, row_id) SELECT TG_OP, OLD.id; END IF;
        RETURN OLD;
      END $$ LANGUAGE plpgsql;
      CREATE TRIGGER a AFTER DELETE ON app.cats FOR EACH ROW EXECUTE PROCEDURE au.log();
      CREATE CONSTRAINT TRIGGER b AFTER DELETE ON app.dogs DEFERRABLE FOR EACH ROW EXECUTE FUNCTION au.log();
  reads: [app.cats, app.dogs]
  writes: [au.trail]
  columns: [cats.id -> trail.row_id, dogs.id -> trail.row_id]

- id: postgres-trigger-transition-table
  kind: procedure
  dialect: postgres
  why: A transition table stands for the trigger's table.
  files:
    t.sql: |
      CREATE FUNCTION au.bulk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO au.added (ref) SELECT n.id FROM new_rows n; RETURN NULL;
      END $$;
      CREATE TRIGGER t AFTER INSERT ON app.posts REFERENCING NEW TABLE AS new_rows
      FOR EACH STATEMENT EXECUTE FUNCTION au.bulk();
  reads: [app.posts]
  writes: [au.added]
  columns: [posts.id -> added.ref]

- id: mysql-before-trigger-sets-new
  kind: procedure
  dialect: mysql
  why: Assigning to NEW writes that column of the trigger's table.
  files:
    t.sql: |
      CREATE TRIGGER price_line BEFORE INSERT ON shop.line FOR EACH ROW
      SET NEW.total = NEW.qty * (SELECT p.price FROM shop.product p WHERE p.id = NEW.product);
  reads: [shop.line, shop.product]
  writes: [shop.line]
  columns: [line.qty -> line.total, product.price -> line.total]

- id: postgres-rule-redirects-insert
  kind: procedure
  dialect: postgres
  why: A rule binds NEW as a trigger does.
  files:
    r.sql: |
      CREATE RULE log_lace AS ON UPDATE TO shoe.laces WHERE NEW.avail <> OLD.avail
      DO ALSO INSERT INTO shoe.lace_log (name, avail) VALUES (NEW.name, NEW.avail);
  reads: [shoe.laces]
  writes: [shoe.lace_log]
  columns: [laces.name -> lace_log.name, laces.avail -> lace_log.avail]
