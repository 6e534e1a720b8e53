# Partitions, inheriting tables and foreign tables. `reads`, `writes` and `columns` are the events', which name a partition's
# whole table and the table behind a foreign one. `jobs` are the graph's, which also keeps the names that the code gives.

- {id: partition-shows-its-parents-rows, kind: sql, dialect: postgres, why: The load reaches the partition's reader.,
  files: {d.sql: "CREATE TABLE t (a int, day date) PARTITION BY RANGE (day);\nCREATE TABLE t24 PARTITION OF t FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');",
    a.sql: "INSERT INTO t SELECT n, day FROM s;", v.sql: "CREATE VIEW v AS SELECT a FROM t24;"},
  reads: [s, t], writes: [t, v], columns: [s.n -> t.a, s.day -> t.day, t.a -> v.a], jobs: [a.sql reads s, a.sql writes t, v.sql reads t24, v.sql reads t, v.sql writes v],
  confidence: {t24.a -> v.a: grounded, t.a -> v.a: inferred}}

- {id: partitions-attached-as-pg-dump-does, kind: sql, dialect: postgres, why: The view stands before the ATTACH. A partition that nothing writes is no source.,
  files: {d.sql: "CREATE TABLE public.t (a int) PARTITION BY LIST (a);\nCREATE TABLE public.t1 (a int);\nCREATE TABLE public.t2 (a int);\nCREATE VIEW public.v AS SELECT a FROM public.t;\nALTER TABLE ONLY public.t ATTACH PARTITION public.t1 FOR VALUES IN (1, 3);\nALTER TABLE ONLY public.t ATTACH PARTITION public.t2 DEFAULT;\nALTER INDEX public.i ATTACH PARTITION public.i1;",
    a.sql: "INSERT INTO t1 SELECT n FROM s;"},
  reads: [s, t], writes: [t, v], columns: [s.n -> t.a, t.a -> v.a], jobs: [a.sql reads s, a.sql writes t1, d.sql reads t, d.sql reads t1, d.sql writes v]}

- {id: partition-follows-its-parents-columns, kind: sql, dialect: postgres, why: A later column is the partition's too.,
  files: {m/V1__a.sql: "CREATE TABLE t (a int, b int) PARTITION BY LIST (a);\nCREATE TABLE t1 PARTITION OF t (b NOT NULL) DEFAULT;", m/V2__b.sql: "ALTER TABLE t ADD c int, DROP b;", v.sql: "CREATE VIEW v AS SELECT * FROM t1;"},
  reads: [t], writes: [v], columns: [t.a -> v.a, t.c -> v.c], schemas: {t1: [a, c]}}

- {id: partitioned-table-rebuilt-and-renamed, kind: sql, dialect: postgres, why: The partitions stay with the renamed table.,
  files: {m/V1__a.sql: "CREATE TABLE t_new (a int) PARTITION BY LIST (a);\nCREATE TABLE t1 PARTITION OF t_new DEFAULT;\nALTER TABLE t_new RENAME TO t;", v.sql: "CREATE VIEW v AS SELECT a FROM t1;"},
  reads: [t_new, t], writes: [t, v], columns: [t_new.a -> t.a, t.a -> v.a]}

- {id: detached-partition-keeps-its-rows, kind: sql, dialect: postgres, why: It has what the parent got and the parent no longer shows what it gets.,
  files: {d.sql: "CREATE TABLE t (a int) PARTITION BY LIST (a);\nCREATE TABLE t1 PARTITION OF t DEFAULT;\nALTER TABLE t DETACH PARTITION t1 CONCURRENTLY;\nALTER TABLE t1 ADD note text;",
    a.sql: "INSERT INTO t1 (a) SELECT n FROM s;", v.sql: "CREATE VIEW v AS SELECT a FROM t;", w.sql: "CREATE VIEW w AS SELECT a, note FROM t1;"},
  reads: [s, t, t1], writes: [t1, v, w], columns: [s.n -> t1.a, t.a -> v.a, t1.a -> w.a, t.a -> w.a, t1.note -> w.note]}

- {id: partition-that-a-routine-detaches, kind: procedure, dialect: postgres, why: Until the routine runs it is a partition.,
  files: {d.sql: "CREATE TABLE t (a int) PARTITION BY LIST (a);\nCREATE TABLE t1 PARTITION OF t DEFAULT;", p.sql: "CREATE PROCEDURE retire() LANGUAGE plpgsql AS $$ BEGIN ALTER TABLE t DETACH PARTITION t1; END $$;", a.sql: "INSERT INTO t1 SELECT n FROM s;"},
  reads: [s], writes: [t], columns: [s.n -> t.a]}

- {id: partition-named-by-a-pattern, kind: procedure, dialect: postgres, why: The same pattern joins.,
  files: {p.sql: "CREATE PROCEDURE add_year(yr text) LANGUAGE plpgsql AS $$ BEGIN EXECUTE format('CREATE TABLE t_%s PARTITION OF t FOR VALUES IN (%s)', yr, yr); END $$;", a.sql: "INSERT INTO t_${yr} (a) SELECT n FROM s;"},
  reads: [s], writes: [t], columns: [s.n -> t.a], gaps: ["template_hole a.sql:1", "dynamic_sql p.sql:1", "template_hole p.sql:1"]}

- {id: partition-of-an-unknown-table, kind: sql, dialect: postgres, why: Its rows come from somewhere.,
  files: {a.sql: "CREATE TABLE t1 PARTITION OF ${parent} DEFAULT;"}, reads: [], writes: [], gaps: ["name_unknown a.sql:1"]}

- {id: tables-that-are-each-others-partitions, kind: sql, dialect: postgres, why: Faulty DDL must not hang the scan.,
  files: {a.sql: "CREATE TABLE t PARTITION OF u DEFAULT;\nCREATE TABLE u PARTITION OF t DEFAULT;\nCREATE TABLE w PARTITION OF w DEFAULT;\nSELECT a FROM t;"},
  reads: [t, u], writes: [], jobs: [a.sql reads t, a.sql reads u]}

- {id: parent-shows-its-heirs-rows, kind: sql, dialect: postgres, why: Not with ONLY and not the other way round.,
  files: {d.sql: "CREATE TABLE t (a int);\nCREATE TABLE kid (b int) INHERITS (t);\nCREATE TABLE grandkid (a int, b int);\nALTER TABLE grandkid INHERIT kid;\nCREATE TABLE gone () INHERITS (t);\nALTER TABLE gone NO INHERIT t;",
    v.sql: "CREATE VIEW every AS SELECT * FROM t;\nCREATE VIEW own AS SELECT a FROM ONLY t;\nCREATE VIEW young AS SELECT a FROM grandkid;"},
  reads: [t, kid, grandkid], writes: [every, own, young], columns: [t.a -> every.a, kid.a -> every.a, grandkid.a -> every.a, t.a -> own.a, grandkid.a -> young.a]}

- {id: heir-of-two-parents, kind: sql, dialect: postgres, why: Each shows the columns that it has.,
  files: {a.sql: "CREATE TABLE t (a int);\nCREATE TABLE u (b int);\nCREATE TABLE kid () INHERITS (t, u);\nCREATE VIEW v AS SELECT * FROM t;\nCREATE VIEW w AS SELECT * FROM u;"},
  reads: [t, u, kid], writes: [v, w], columns: [t.a -> v.a, kid.a -> v.a, u.b -> w.b, kid.b -> w.b]}

- {id: update-reaches-heirs-and-insert-does-not, kind: sql, dialect: postgres, why: Each row is changed where it is.,
  files: {d.sql: "CREATE TABLE t (k int, a int, b int, c int, d int);\nCREATE TABLE kid () INHERITS (t);",
    a.sql: "INSERT INTO t (a) SELECT m FROM r;\nUPDATE t SET a = s.n FROM s WHERE s.k = t.k;\nUPDATE t SET b = c;\nUPDATE ONLY t SET d = s.o FROM s;", e.sql: "TRUNCATE t;", f.sql: "TRUNCATE ONLY t;", g.sql: "DELETE FROM ONLY t WHERE k = 1;"},
  reads: [r, s], writes: [t, kid], columns: [r.m -> t.a, s.n -> t.a, s.n -> kid.a, t.c -> t.b, kid.c -> kid.b, s.o -> t.d],
  jobs: [a.sql reads r, a.sql reads s, a.sql reads t, a.sql reads kid, a.sql writes t, a.sql writes kid, e.sql writes t, e.sql writes kid, f.sql writes t, g.sql writes t]}

- {id: trigger-routes-rows-to-an-heir, kind: procedure, dialect: postgres, why: The other heir's rows do not fire it.,
  files: {a.sql: "CREATE TABLE t (a int);\nCREATE TABLE one () INHERITS (t);\nCREATE TABLE two () INHERITS (t);\nCREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO one VALUES (NEW.*); RETURN NULL; END $$;\nCREATE TRIGGER r BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION route();"},
  reads: [t], writes: [one], columns: [t.a -> one.a]}

- {id: foreign-table-is-the-remote-one, kind: sql, dialect: postgres, why: The server is declared in another file and a column has another name there.,
  files: {s.sql: "CREATE SERVER erp FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host 'erp.example', dbname 'books', password 'Tr0ub4dor');",
    f.sql: "CREATE FOREIGN TABLE ext.people (id int, mail text OPTIONS (column_name 'email')) SERVER erp OPTIONS (schema_name 'hr', table_name 'staff');\nCREATE FOREIGN TABLE ext.log (n int) SERVER erp;",
    a.sql: "CREATE VIEW v AS SELECT * FROM ext.people;", b.sql: "INSERT INTO ext.log SELECT m FROM s;"},
  reads: ["erp.example:5432/books.hr.staff", s], writes: [v, "erp.example:5432/books.ext.log"], columns: [staff.id -> v.id, staff.email -> v.mail, s.m -> books.ext.log.n], absent: [Tr0ub4dor]}

- {id: foreign-tables-of-other-engines, kind: sql, dialect: postgres, why: Each wrapper has its own options.,
  files: {a.sql: "CREATE SERVER my FOREIGN DATA WRAPPER mysql_fdw OPTIONS (host 'my.example', port '3307');\nCREATE FOREIGN TABLE a (n int) SERVER my OPTIONS (dbname 'shop', table_name 'orders');\nCREATE SERVER ora FOREIGN DATA WRAPPER oracle_fdw OPTIONS (dbserver '//ora.example:1521/erp');\nCREATE FOREIGN TABLE b (n int) SERVER ora OPTIONS (schema 'HR', table 'STAFF');\nCREATE SERVER ms FOREIGN DATA WRAPPER tds_fdw OPTIONS (servername 'ms.example', database 'crm');\nCREATE FOREIGN TABLE c (n int) SERVER ms OPTIONS (table_name 'leads');\nSELECT 1 FROM a, b, c;"},
  reads: ["mysql://my.example:3307/shop.orders", "oracle://ora.example:1521/erp.hr.staff", "mssql://ms.example:1433/crm.dbo.leads"], writes: []}

- {id: foreign-tables-whose-other-side-is-unknown, kind: sql, dialect: postgres, why: Each is a gap.,
  files: {a.sql: "CREATE FOREIGN TABLE a (n int) SERVER lost;\nCREATE SERVER api FOREIGN DATA WRAPPER multicorn;\nCREATE FOREIGN TABLE b (n int) SERVER api;\nCREATE SERVER ms FOREIGN DATA WRAPPER tds_fdw OPTIONS (servername 'ms');\nCREATE FOREIGN TABLE c (n int) SERVER ms OPTIONS (query 'SELECT 1');\nIMPORT FOREIGN SCHEMA r FROM SERVER lost INTO ext;\nSELECT 1 FROM a, b, c;"},
  reads: [a, b, c], writes: [], gaps: ["reference_not_found a.sql:1", "statement_unsupported a.sql:3", "statement_unsupported a.sql:5", "reference_not_found a.sql:6"]}

- {id: foreign-schemas-imported, kind: sql, dialect: postgres, why: A table that is declared in the schema is its own and one of the default schema may be anyone's.,
  files: {d.sql: "CREATE SERVER erp FOREIGN DATA WRAPPER postgres_fdw OPTIONS (dbname 'books');\nIMPORT FOREIGN SCHEMA hr LIMIT TO (staff) FROM SERVER erp INTO few;\nIMPORT FOREIGN SCHEMA fin EXCEPT (own) FROM SERVER erp INTO ext;\nCREATE TABLE ext.own (n int);\nIMPORT FOREIGN SCHEMA misc FROM SERVER erp INTO public;",
    books.sql: "\\c books\nCREATE TABLE hr.staff (id int);", a.sql: "CREATE VIEW v AS SELECT * FROM few.staff;\nCREATE VIEW w AS SELECT l.n FROM ext.ledger l, ext.own, few.other, maybe;"},
  reads: [books.hr.staff, books.fin.ledger, ext.own, few.other, public.maybe], writes: [v, w], columns: [books.hr.staff.id -> v.id, books.fin.ledger.n -> w.n], gaps: ["reference_not_found d.sql:5"]}

- {id: foreign-partition, kind: sql, dialect: postgres, why: Rows written to the table are kept on the shard.,
  files: {d.sql: "CREATE SERVER shard FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host 'one', dbname 'd');\nCREATE TABLE t (a int) PARTITION BY LIST (a);\nCREATE FOREIGN TABLE t1 PARTITION OF t FOR VALUES IN (1) SERVER shard OPTIONS (table_name 'part');",
    a.sql: "INSERT INTO t SELECT n FROM s;", v.sql: "CREATE VIEW v AS SELECT a FROM t;"},
  reads: [s, t, d.public.part], writes: [t, d.public.part, v], columns: [s.n -> t.a, s.n -> part.a, t.a -> v.a, part.a -> v.a]}

- {id: mysql-federated-table, kind: sql, dialect: mysql, why: Of the URL only the server and the table are kept.,
  files: {a.sql: "CREATE TABLE f (n int) ENGINE=FEDERATED CONNECTION='mysql://etl:Tr0ub4dor@erp:3306/shop/orders';\nCREATE TABLE m (n int) ENGINE=MRG_MyISAM UNION=(a, b);\nCREATE VIEW v AS SELECT n FROM f;"},
  reads: ["erp:3306/shop.orders"], writes: [v], columns: [shop.orders.n -> v.n], gaps: ["statement_unsupported a.sql:2"], absent: [Tr0ub4dor]}

- {id: clickhouse-distributed-and-remote-tables, kind: sql, dialect: clickhouse, why: The engine names the table behind.,
  files: {a.sql: "CREATE TABLE d.hits AS d.hits_local ENGINE = Distributed(main, currentDatabase(), hits_local, rand());\nCREATE TABLE d.pg (n Int32) ENGINE = PostgreSQL('erp:5432', 'books', 'staff', 'etl', 'Tr0ub4dor', 'hr');\nINSERT INTO d.hits (a) SELECT n FROM d.pg;"},
  reads: ["postgres://erp:5432/books.hr.staff"], writes: [d.hits_local], columns: [staff.n -> hits_local.a], absent: [Tr0ub4dor]}

- {id: external-table-shows-the-files-at-its-location, kind: sql, dialect: redshift, why: The events leave this to the symlink.,
  files: {a.sql: "UNLOAD ('SELECT a FROM s') TO 's3://lake/t/2024/';", b.sql: "UNLOAD ('SELECT a FROM r') TO 's3://lake/t_old/';", d.sql: "CREATE EXTERNAL TABLE ext.t (a int) STORED AS PARQUET LOCATION 's3://lake/t/';", v.sql: "CREATE VIEW v AS SELECT a FROM ext.t;"},
  reads: [s, r, ext.t], writes: [t/2024, t_old, v], columns: [s.a -> t/2024.a, r.a -> t_old.a, ext.t.a -> v.a],
  jobs: [a.sql reads s, a.sql writes t/2024, b.sql reads r, b.sql writes t_old, v.sql reads ext.t, v.sql reads t/2024, v.sql writes v]}

- {id: two-tables-at-one-location, kind: sql, dialect: hive, why: What is written to one is read from the other.,
  files: {d.sql: "CREATE EXTERNAL TABLE t (a int) LOCATION 's3://lake/x';\nCREATE EXTERNAL TABLE u (a int) LOCATION 's3://lake/x/';", a.sql: "INSERT INTO t SELECT n FROM s;", v.sql: "CREATE VIEW v AS SELECT a FROM u;"},
  reads: [s, u], writes: [t, v], columns: [s.n -> t.a, u.a -> v.a], jobs: [a.sql reads s, a.sql writes t, a.sql writes lake/x, v.sql reads u, v.sql reads lake/x, v.sql writes v]}

- {id: copy-leaves-out-heirs, kind: sql, dialect: postgres, why: Unlike a query.,
  files: {a.sql: "CREATE TABLE t (a int);\nCREATE TABLE kid () INHERITS (t);\nCOPY t TO '/data/t.csv';"}, reads: [t], writes: [t.csv], columns: [t.a -> t.csv.a]}

- {id: foreign-table-as-pg-dump-writes-it, kind: sql, dialect: postgres, why: A column's remote name comes later. Only a change of the other side is a gap.,
  files: {a.sql: "CREATE SERVER erp FOREIGN DATA WRAPPER postgres_fdw OPTIONS (\n    dbname 'books',\n    host 'erp'\n);\nCREATE FOREIGN TABLE public.f (\n    mail text\n)\nSERVER erp\nOPTIONS (\n    table_name 'staff'\n);\nALTER FOREIGN TABLE ONLY public.f ALTER COLUMN mail OPTIONS (\n    column_name 'email'\n);\nCREATE VIEW v AS SELECT mail FROM f;",
    b.sql: "ALTER SERVER erp OPTIONS (ADD fetch_size '900');\nALTER SERVER erp OPTIONS (SET host 'other');"},
  reads: [books.public.staff], writes: [v], columns: [staff.email -> v.mail], gaps: ["statement_unsupported b.sql:2"]}

- {id: bigquery-partition-decorator, kind: sql, dialect: bigquery, why: It names a part of the table.,
  files: {a.sql: "INSERT INTO `d.t$20240101` (a) SELECT n FROM d.s;"}, reads: [d.s], writes: [d.t], columns: [s.n -> d.t.a]}
