# Among migrations a routine lasts until a later one replaces or drops it.

- {id: migration-adds-an-overload, kind: procedure, dialect: postgres, why: Other parameters or just other types make another function.,
  files: {db/V1__a.sql: "CREATE FUNCTION ops.f(p int) RETURNS void LANGUAGE sql AS $$ DELETE FROM a $$;", db/V2__b.sql: "CREATE FUNCTION ops.f(p date, q date) RETURNS void LANGUAGE sql AS $$ DELETE FROM b $$;",
    db/V3__c.sql: "CREATE OR REPLACE FUNCTION ops.f(p text) RETURNS void LANGUAGE sql AS $$ DELETE FROM c $$;", db/V4__d.sql: "CREATE FUNCTION ops.f(p int[]) RETURNS void LANGUAGE sql AS $$ DELETE FROM d $$;", run.sql: "SELECT ops.f(current_date, current_date);"},
  reads: [], writes: [a, b, c, d], executes: ["run.sql -> db/V2__b.sql#ops.f"]}

- {id: migration-replaces-one-overload, kind: procedure, dialect: postgres, why: Spellings and lengths and defaults and the default schema make no difference.,
  files: {db/V1__a.sql: "CREATE FUNCTION f(p text) RETURNS void LANGUAGE sql AS $$ DELETE FROM kept $$;\nCREATE FUNCTION f(p int, q varchar(9), r timestamptz) RETURNS void LANGUAGE sql AS $$ DELETE FROM old $$;",
    db/V2__b.sql: "CREATE OR REPLACE FUNCTION public.f(IN p integer, q character varying DEFAULT 'x', r timestamp with time zone = now()) RETURNS void LANGUAGE sql AS $$ DELETE FROM new $$;"},
  reads: [], writes: [kept, new]}

- {id: migration-drops-routines, kind: procedure, dialect: postgres, why: With types only that overload goes. A routine's own DROP has not run.,
  files: {db/V1__a.sql: "CREATE FUNCTION f(p int, OUT n int) LANGUAGE sql AS $$ DELETE FROM a RETURNING 1 $$;\nCREATE FUNCTION f(p text) RETURNS void LANGUAGE sql AS $$ DELETE FROM kept $$;\nCREATE PROCEDURE g(p int) LANGUAGE sql AS $$ DELETE FROM b $$;\nCREATE PROCEDURE h() LANGUAGE sql AS $$ DELETE FROM c $$;",
    db/V2__b.sql: "DROP FUNCTION IF EXISTS f(int4), other() CASCADE;\nDROP PROCEDURE g;\nDROP ROUTINE h();\nCREATE FUNCTION f(p date, q date) RETURNS void LANGUAGE plpgsql AS $$ BEGIN DELETE FROM new; DROP FUNCTION f(text); END $$;"},
  reads: [], writes: [kept, new]}

- {id: dropped-routine-that-a-migration-ran, kind: procedure, dialect: postgres, why: It has moved its data.,
  files: {db/V1__a.sql: "CREATE PROCEDURE backfill() LANGUAGE sql AS $$ INSERT INTO x (p) SELECT a FROM t $$;", db/V2__b.sql: "CALL backfill();", db/V3__c.sql: "DROP PROCEDURE backfill;"},
  reads: [t], writes: [x], columns: [t.a -> x.p]}

- {id: namesakes-in-other-schemas-and-on-other-tables, kind: procedure, dialect: postgres, why: Neither replaces the other.,
  files: {db/V1__a.sql: "SET search_path = one;\nCREATE PROCEDURE p() LANGUAGE sql AS $$ DELETE FROM a $$;\nCREATE RULE r AS ON INSERT TO s.t DO ALSO DELETE FROM c;", db/V2__b.sql: "SET search_path = two;\nCREATE PROCEDURE p() LANGUAGE sql AS $$ DELETE FROM b $$;\nCREATE RULE r AS ON INSERT TO s.u DO ALSO DELETE FROM d;"},
  reads: [s.t, s.u], writes: [a, b, c, d]}

- {id: migration-drops-a-trigger, kind: procedure, dialect: postgres, why: The namesake on the other table still fires.,
  files: {db/V1__a.sql: "CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO log (id) VALUES (NEW.id); RETURN NEW; END $$;\nCREATE TRIGGER a AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION audit();\nCREATE TRIGGER a AFTER INSERT ON u FOR EACH ROW EXECUTE FUNCTION audit();\nCREATE FUNCTION old() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN DELETE FROM gone; RETURN NEW; END $$;\nCREATE TRIGGER o AFTER INSERT ON u FOR EACH ROW EXECUTE FUNCTION old();",
    db/V2__b.sql: "DROP TRIGGER IF EXISTS a ON public.t;\nDROP TRIGGER o ON u;\nDROP FUNCTION old();"},
  reads: [u], writes: [log], columns: [u.id -> log.id]}

- {id: snowflake-overloads-among-migrations, kind: procedure, dialect: snowflake, why: STRING is VARCHAR and a task is no procedure.,
  files: {db/V1__a.sql: "CREATE PROCEDURE p(a STRING) RETURNS INT AS BEGIN DELETE FROM old; END;\nCREATE PROCEDURE p(a DATE) RETURNS INT AS BEGIN DELETE FROM kept; END;\nCREATE TASK t AS DELETE FROM gone;", db/V2__b.sql: "CREATE OR REPLACE PROCEDURE p(b VARCHAR(9)) RETURNS INT AS BEGIN DELETE FROM new; END;\nDROP TASK t;", db/V3__c.sql: "CREATE TASK p AS DELETE FROM timed;"},
  reads: [], writes: [kept, new, timed]}

- {id: tsql-has-no-overloads, kind: procedure, dialect: tsql, why: Other parameters replace too.,
  files: {db/V1__a.sql: "CREATE PROC p @a int AS DELETE FROM old\nGO\nCREATE TRIGGER tr ON t AFTER INSERT AS DELETE FROM gone", db/V2__b.sql: "DROP TRIGGER dbo.tr\nGO\nALTER PROCEDURE dbo.p @a date, @b date AS DELETE FROM new"},
  reads: [], writes: [new]}

- {id: mysql-function-and-procedure-of-one-name, kind: procedure, dialect: mysql, why: They are two routines.,
  files: {db/V1__a.sql: "CREATE PROCEDURE p() DELETE FROM kept;", db/V2__b.sql: "DROP FUNCTION IF EXISTS p;\nCREATE FUNCTION p() RETURNS int RETURN (SELECT max(a) FROM t);"},
  reads: [t], writes: [kept]}

- {id: oracle-package-body-is-replaced-whole, kind: procedure, dialect: oracle, why: What the new body leaves out is gone and a new specification leaves a body be.,
  files: {db/V1__a.sql: "CREATE PACKAGE BODY k AS PROCEDURE p(a NUMBER) IS BEGIN DELETE FROM old; END; PROCEDURE q IS BEGIN DELETE FROM gone; END; END;\n/\nCREATE PACKAGE BODY j AS PROCEDURE p IS BEGIN DELETE FROM kept; END; END;\n/",
    db/V2__b.sql: "CREATE OR REPLACE PACKAGE BODY k AS PROCEDURE p(a DATE) IS BEGIN DELETE FROM new; END; END;\n/\nCREATE OR REPLACE PACKAGE j AS PROCEDURE p; END;\n/"},
  reads: [], writes: [new, kept]}

- {id: teardown-script-drops-nothing-for-good, kind: procedure, dialect: postgres, why: It is numbered like the others and is no migration.,
  files: {steps/01_setup.sql: "CREATE VIEW v AS SELECT a FROM t;\nCREATE PROCEDURE p() LANGUAGE sql AS $$ DELETE FROM x $$;", steps/99_teardown.sql: "DROP VIEW v;\nDROP PROCEDURE p;"},
  reads: [t], writes: [v, x], columns: [t.a -> v.a]}
