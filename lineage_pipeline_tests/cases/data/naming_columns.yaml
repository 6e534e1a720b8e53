# The expected values in this file are model-labelled. Names are made up.

- {id: tsql-insert-list-over-cte, kind: sql, dialect: tsql, why: The CTE stands before INSERT and the list still decides.,
  files: {a.sql: "WITH c (p, q) AS (SELECT a, b FROM raw.t) INSERT mart.x (m, n) SELECT q, p FROM c"},
  reads: [raw.t], writes: [mart.x], columns: [t.b -> x.m, t.a -> x.n]}

- {id: oracle-insert-list-over-union, kind: sql, dialect: oracle, why: Aliases that match other target columns mislead.,
  files: {a.sql: "INSERT /*+ APPEND */ INTO mart.x x (m, n) WITH c AS (SELECT a n, b m FROM raw.t) SELECT * FROM c UNION ALL SELECT d, e FROM raw.u;"},
  reads: [raw.t, raw.u], writes: [mart.x], columns: [t.a -> x.m, t.b -> x.n, u.d -> x.m, u.e -> x.n]}

- {id: tsql-insert-skips-identity, kind: sql, dialect: tsql, why: An identity and a computed column take no value.,
  files: {z.sql: "CREATE TABLE dbo.X (Id int IDENTITY(1,1), M int, Twice AS M * 2, N int)", a.sql: "INSERT INTO dbo.X SELECT a, b FROM dbo.T"},
  reads: [dbo.t], writes: [dbo.x], columns: [t.a -> x.m, t.b -> x.n, x.m -> x.twice]}

- {id: mysql-insert-star-by-position, kind: sql, dialect: mysql, why: Both sides come from DDL with keys among the columns.,
  files: {ddl.sql: "CREATE TABLE `t` (`a` int, `b` int, PRIMARY KEY (`a`), KEY `k` (`b`)) ENGINE=InnoDB;\nCREATE TABLE x (b int, a int);", a.sql: "INSERT IGNORE INTO x SELECT * FROM t;"},
  reads: [t], writes: [x], columns: [t.a -> x.b, t.b -> x.a]}

- {id: trino-star-chain, kind: sql, dialect: trino, why: Stars resolve whatever the order of the files.,
  files: {a.sql: "CREATE VIEW h.m.top AS SELECT m.* FROM h.m.mid m", b.sql: "CREATE TABLE h.m.mid WITH (format = 'ORC') AS SELECT *, a + b AS c FROM h.r.t", c.sql: "CREATE TABLE h.r.t (a bigint, b bigint)"},
  reads: [r.t], writes: [m.top, m.mid], columns: [t.a -> mid.a, t.b -> mid.b, t.a -> mid.c, t.b -> mid.c, mid.a -> top.a, mid.b -> top.b, mid.c -> top.c]}

- {id: clickhouse-star-chain, kind: sql, dialect: clickhouse, why: Engine clauses stand between the name and the query.,
  files: {a.sql: "CREATE MATERIALIZED VIEW m.v ENGINE = SummingMergeTree() ORDER BY a POPULATE AS SELECT * FROM m.w;", b.sql: "CREATE VIEW m.w AS SELECT * FROM r.t FINAL;", c.sql: "CREATE TABLE r.t (a UInt8, b Nullable(String) CODEC(ZSTD)) ENGINE = MergeTree ORDER BY a;"},
  reads: [r.t], writes: [m.v, m.w], columns: [t.a -> w.a, t.b -> w.b, w.a -> v.a, w.b -> v.b]}

- {id: snowflake-star-modifiers, kind: sql, dialect: snowflake, why: "EXCLUDE, REPLACE and RENAME together.",
  files: {a.sql: "CREATE TABLE r.t (a int, b int, c int, d int);\nCREATE VIEW m.v AS SELECT t.* EXCLUDE a REPLACE (d * 2 AS b) RENAME (c AS e) FROM r.t t;"},
  reads: [r.t], writes: [m.v], columns: [t.d -> v.b, t.c -> v.e, t.d -> v.d], references: [t.a, t.b], schemas: {m.v: [b, e, d]}}

- {id: duckdb-star-modifiers, kind: sql, dialect: duckdb, why: FROM first and COLUMNS.,
  files: {a.sql: "CREATE TABLE t (id int, m_a int, m_b int);\nCREATE TABLE x AS FROM t SELECT COLUMNS('^m_');\nCREATE TABLE y AS SELECT * EXCLUDE (m_a, m_b) FROM t;\nCREATE TABLE z AS FROM y;"},
  reads: [t], writes: [x, y, z], columns: [t.m_a -> x.m_a, t.m_b -> x.m_b, t.id -> y.id, y.id -> z.id]}

- {id: databricks-star-except, kind: sql, dialect: databricks, why: A column is dropped and made anew.,
  files: {a.sql: "CREATE TABLE c.r.t (a INT, b STRING) USING DELTA;\nCREATE OR REPLACE TABLE c.m.x AS SELECT * EXCEPT (b), sha2(b, 256) AS b_hash FROM c.r.t;"},
  reads: [r.t], writes: [m.x], columns: [t.a -> x.a, t.b -> x.b_hash]}

- {id: oracle-bare-columns-in-comma-join, kind: sql, dialect: oracle, why: DDL says who owns each name.,
  files: {d.sql: "CREATE TABLE e (eid NUMBER, ename VARCHAR2(9 BYTE), dept NUMBER);\nCREATE TABLE d (did NUMBER, dname VARCHAR2(9));", v.sql: "CREATE OR REPLACE FORCE EDITIONABLE VIEW v AS SELECT ename, dname FROM e, d WHERE dept = did(+) WITH READ ONLY;"},
  reads: [e, d], writes: [v], columns: [e.ename -> v.ename, d.dname -> v.dname], indirect: [e.dept -> v FILTER, d.did -> v FILTER]}

- {id: redshift-bare-column-by-elimination, kind: sql, dialect: redshift, why: One declared table rules itself out.,
  files: {a.sql: "CREATE TABLE r.t (id int ENCODE az64, a int) DISTKEY(id);\nCREATE TABLE m.x DISTSTYLE ALL SORTKEY (a) AS SELECT a, b FROM r.t JOIN r.u ON t.id = u.t_id;"},
  reads: [r.t, r.u], writes: [m.x], columns: [t.a -> x.a, u.b -> x.b], confidence: {u.b -> x.b: inferred}}

- {id: bare-column-of-two-unknown-tables, kind: sql, dialect: mysql, why: An owner is never guessed.,
  files: {a.sql: "CREATE VIEW v AS SELECT t.a, b FROM t JOIN u ON t.id = u.id;"},
  reads: [t, u], writes: [v], columns: [t.a -> v.a], gaps: ["column_owner_unknown a.sql:1"]}

- {id: bigquery-three-full-joins-using, kind: sql, dialect: bigquery, why: The key comes from every side.,
  files: {a.sql: "CREATE TABLE m.x AS SELECT k, c.z FROM r.a a FULL JOIN r.b b USING (k) FULL JOIN r.c c USING (k);"},
  reads: [r.a, r.b, r.c], writes: [m.x], columns: [a.k -> x.k, b.k -> x.k, c.k -> x.k, c.z -> x.z]}

- {id: mysql-natural-right-join, kind: sql, dialect: mysql, why: The key is the outer side's.,
  files: {a.sql: "CREATE TABLE t (k int, a int); CREATE TABLE u (b int, k int);\nCREATE VIEW v AS SELECT * FROM t NATURAL RIGHT JOIN u;"},
  reads: [t, u], writes: [v], columns: [u.k -> v.k, t.a -> v.a, u.b -> v.b]}

- {id: teradata-union-by-position, kind: sql, dialect: teradata, why: Later names are ignored and MINUS only removes.,
  files: {a.sql: "REPLACE VIEW m.v AS LOCKING ROW FOR ACCESS SEL a, b FROM r.t UNION ALL SEL b, a FROM r.u MINUS SEL c, d FROM r.w;"},
  reads: [r.t, r.u, r.w], writes: [m.v], columns: [t.a -> v.a, t.b -> v.b, u.b -> v.a, u.a -> v.b]}

- {id: hive-nested-unions, kind: sql, dialect: hive, why: Brackets and constants in branches.,
  files: {a.sql: "CREATE TABLE m.x STORED AS ORC AS SELECT s.p, s.q FROM (SELECT a p, NULL q FROM r.t UNION ALL (SELECT 0, b FROM r.u UNION SELECT c, d FROM r.w)) s;"},
  reads: [r.t, r.u, r.w], writes: [m.x], columns: [t.a -> x.p, u.b -> x.q, w.c -> x.p, w.d -> x.q]}

- {id: snowflake-union-by-name, kind: sql, dialect: snowflake, why: Names match in any order.,
  files: {a.sql: "CREATE VIEW v AS SELECT a AS p, b AS q FROM t UNION ALL BY NAME SELECT c AS q, d AS r FROM u;"},
  reads: [t, u], writes: [v], columns: [t.a -> v.p, t.b -> v.q, u.c -> v.q, u.d -> v.r]}

- {id: bigquery-union-corresponding, kind: sql, dialect: bigquery, why: An inner union by name keeps only the shared columns.,
  files: {a.sql: "CREATE VIEW m.v AS SELECT a, b FROM r.t FULL OUTER UNION ALL BY NAME SELECT c AS b, d FROM r.u;\nCREATE VIEW m.w AS SELECT a, b FROM r.t INNER UNION ALL BY NAME SELECT c AS b, d FROM r.u;\nCREATE VIEW m.y AS SELECT a, b FROM r.t LEFT UNION ALL CORRESPONDING SELECT c AS b, d FROM r.u;"},
  reads: [r.t, r.u], writes: [m.v, m.w, m.y],
  columns: [t.a -> v.a, t.b -> v.b, u.c -> v.b, u.d -> v.d, t.b -> w.b, u.c -> w.b, t.a -> y.a, t.b -> y.b, u.c -> y.b]}

- {id: tsql-recursive-cte, kind: sql, dialect: tsql, why: No RECURSIVE keyword and an OPTION.,
  files: {a.sql: "WITH h AS (SELECT Id, CAST(Name AS varchar(max)) AS Path FROM dbo.E WHERE Boss IS NULL UNION ALL SELECT e.Id, h.Path + '/' + e.Nick FROM dbo.E e JOIN h ON e.Boss = h.Id)\nSELECT Id, Path INTO dbo.Tree FROM h OPTION (MAXRECURSION 0)"},
  reads: [dbo.e], writes: [dbo.tree], columns: [e.id -> tree.id, e.name -> tree.path, e.nick -> tree.path]}

- {id: postgres-recursive-with-cycle-clause, kind: sql, dialect: postgres, why: Values rotate between the columns.,
  files: {a.sql: "CREATE VIEW v AS WITH RECURSIVE r (p, q) AS (SELECT a, b FROM t UNION SELECT r.q, u.c FROM r JOIN u ON u.k = r.p) CYCLE p SET looped USING trail SELECT p FROM r;"},
  reads: [t, u], writes: [v], columns: [t.a -> v.p, t.b -> v.p, u.c -> v.p]}

- {id: oracle-connect-by, kind: sql, dialect: oracle, why: Hierarchical operators pass their operand on.,
  files: {a.sql: "CREATE VIEW v AS SELECT CONNECT_BY_ROOT name AS top, SYS_CONNECT_BY_PATH(code, '/') AS path, LEVEL lv FROM e START WITH boss IS NULL CONNECT BY NOCYCLE PRIOR id = boss ORDER SIBLINGS BY name;"},
  reads: [e], writes: [v], columns: [e.name -> v.top, e.code -> v.path]}

- {id: snowflake-cte-named-after-its-table, kind: sql, dialect: snowflake, why: Inside the CTE the name is still the table.,
  files: {a.sql: "CREATE TABLE x AS WITH orders AS (SELECT id, total * 2 AS total FROM orders), o2 AS (SELECT * FROM orders) SELECT total FROM o2;"},
  reads: [orders], writes: [x], columns: [orders.total -> x.total]}

- {id: tsql-cte-hides-only-the-bare-name, kind: sql, dialect: tsql, why: A qualified name passes the CTE by.,
  files: {a.sql: "CREATE VIEW dbo.v AS WITH t AS (SELECT b AS a FROM dbo.u UNION ALL SELECT c FROM dbo.t) SELECT t.a, o.a AS other FROM t CROSS JOIN dbo.t o"},
  reads: [dbo.t, dbo.u], writes: [dbo.v], columns: [u.b -> v.a, t.c -> v.a, t.a -> v.other]}

- {id: redshift-lateral-alias, kind: sql, dialect: redshift, why: A declared column wins over an alias.,
  files: {a.sql: "CREATE TABLE t (a int, b int);\nCREATE VIEW v AS SELECT a + 1 AS b, b * 2 AS c, c - a AS d FROM t;"},
  reads: [t], writes: [v], columns: [t.a -> v.b, t.b -> v.c, t.b -> v.d, t.a -> v.d]}

- {id: clickhouse-alias-before-definition, kind: sql, dialect: clickhouse, why: WITH names a scalar.,
  files: {a.sql: "INSERT INTO m.x (p, q) WITH a * 2 AS twice SELECT twice + b AS s, s / c FROM r.t;"},
  reads: [r.t], writes: [m.x], columns: [t.a -> x.p, t.b -> x.p, t.a -> x.q, t.b -> x.q, t.c -> x.q]}

- {id: mysql-correlated-scalar-subqueries, kind: sql, dialect: mysql, why: Only the selected value is direct.,
  files: {a.sql: "CREATE TABLE x AS SELECT IFNULL((SELECT SUM(u.v) FROM u WHERE u.k = t.k), t.fallback) AS total, EXISTS (SELECT w.z FROM w WHERE w.k = t.k) AS seen FROM t;"},
  reads: [t, u, w], writes: [x], columns: [u.v -> x.total, t.fallback -> x.total]}

- {id: tsql-for-xml-concatenation, kind: sql, dialect: tsql, why: The old way to join strings.,
  files: {a.sql: "CREATE VIEW v AS SELECT Names = STUFF((SELECT ',' + u.Name FROM u WHERE u.K = t.K FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 1, ''), (SELECT TOP 1 u.At FROM u ORDER BY u.Id DESC) AS Latest FROM t"},
  reads: [t, u], writes: [v], columns: [u.name -> v.names, u.at -> v.latest]}

- {id: trino-unnest-two-arrays, kind: sql, dialect: trino, why: Each array fills its own column.,
  files: {a.sql: "CREATE TABLE x AS SELECT z.p, z.q, z.n, m.k FROM t CROSS JOIN UNNEST(t.a, t.b) WITH ORDINALITY AS z (p, q, n) CROSS JOIN UNNEST(t.tags) AS m (k, v)"},
  reads: [t], writes: [x], columns: [t.a -> x.p, t.b -> x.q, t.tags -> x.k]}

- {id: redshift-super-navigation, kind: sql, dialect: redshift, why: A path in FROM is no table.,
  files: {a.sql: "CREATE TABLE m.x AS SELECT c.id, o.price, i AS place FROM r.c c, c.orders AS o AT i;"},
  reads: [r.c], writes: [m.x], columns: [c.id -> x.id, c.orders -> x.price], optional: [c.orders -> x.place]}

- {id: bigquery-array-subquery, kind: sql, dialect: bigquery, why: Values are picked out of arrays in the select list.,
  files: {a.sql: "CREATE TABLE m.x AS SELECT (SELECT p.value.string_value FROM UNNEST(e.params) p WHERE p.key = 'page') AS page, ARRAY(SELECT AS STRUCT i.sku FROM e.items i) AS skus FROM r.e e;"},
  reads: [r.e], writes: [m.x], columns: [e.params -> x.page, e.items -> x.skus]}

- {id: spark-chained-lateral-views, kind: sql, dialect: spark, why: The second explodes what the first yields.,
  files: {a.sql: "CREATE TABLE x USING parquet AS SELECT o.id AS oid, line.sku, pos, k FROM t LATERAL VIEW explode(t.orders) a AS o LATERAL VIEW OUTER posexplode(o.lines) b AS pos, line LATERAL VIEW explode(t.attrs) c AS k, v;"},
  reads: [t], writes: [x], columns: [t.orders -> x.oid, t.orders -> x.sku, t.attrs -> x.k], optional: [t.orders -> x.pos]}

- {id: snowflake-table-flatten, kind: sql, dialect: snowflake, why: Three spellings of a table function.,
  files: {a.sql: "CREATE VIEW v AS SELECT f.value:id::int AS id, g.key AS k, s.value AS word FROM t, TABLE(FLATTEN(t.doc:items)) f, LATERAL FLATTEN(INPUT => PARSE_JSON(t.raw), OUTER => TRUE) g, LATERAL SPLIT_TO_TABLE(t.words, ' ') s;"},
  reads: [t], writes: [v], columns: [t.doc -> v.id, t.raw -> v.k, t.words -> v.word]}

- {id: clickhouse-array-join, kind: sql, dialect: clickhouse, why: With and without an alias.,
  files: {a.sql: "INSERT INTO m.x (p, q) SELECT tag, prices FROM r.t LEFT ARRAY JOIN tags AS tag, prices;"},
  reads: [r.t], writes: [m.x], columns: [t.tags -> x.p, t.prices -> x.q]}

- {id: postgres-lateral-subquery-and-values, kind: sql, dialect: postgres, why: LATERAL sees the left side.,
  files: {a.sql: "CREATE VIEW v AS SELECT l.last, k.val FROM t LEFT JOIN LATERAL (SELECT u.at + t.delay AS last FROM u WHERE u.k = t.k LIMIT 1) l ON true, LATERAL (VALUES ('a', t.a), ('b', t.b)) k (label, val);"},
  reads: [t, u], writes: [v], columns: [u.at -> v.last, t.delay -> v.last, t.a -> v.val, t.b -> v.val]}

- {id: tsql-apply-functions, kind: sql, dialect: tsql, why: "OPENJSON, STRING_SPLIT and nodes unpack their argument.",
  files: {a.sql: "CREATE VIEW v AS SELECT j.Sku, s.value AS Tag, n.c.value('@id', 'int') AS Node FROM dbo.T t OUTER APPLY OPENJSON(t.Doc, '$.lines') WITH (Sku int '$.sku') j CROSS APPLY STRING_SPLIT(t.Tags, ',') s CROSS APPLY t.Body.nodes('/a/b') n(c)"},
  reads: [dbo.t], writes: [v], columns: [t.doc -> v.sku, t.tags -> v.tag, t.body -> v.node]}

- {id: oracle-pivot-two-measures, kind: sql, dialect: oracle, why: Each name joins a value and a measure.,
  files: {a.sql: "CREATE TABLE x AS SELECT * FROM (SELECT k, q, amt, n FROM t) PIVOT (SUM(amt) AS total, MAX(n) AS most FOR q IN (1 AS q1, 2 AS q2));"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.amt -> x.q1_total, t.n -> x.q1_most, t.amt -> x.q2_total, t.n -> x.q2_most]}

- {id: snowflake-pivot-with-column-list, kind: sql, dialect: snowflake, why: The alias renames the pivoted columns.,
  files: {a.sql: "CREATE TABLE t (k int, mon text, amt int);\nCREATE VIEW v AS SELECT * FROM t PIVOT (SUM(amt) FOR mon IN ('JAN', 'FEB')) AS p (id, jan, feb);"},
  reads: [t], writes: [v], columns: [t.k -> v.id, t.amt -> v.jan, t.amt -> v.feb]}

- {id: bigquery-pivot, kind: sql, dialect: bigquery, why: The measure's alias comes first.,
  files: {a.sql: "CREATE TABLE m.x AS SELECT k, total_Q1 FROM (SELECT k, q, amt FROM r.t) PIVOT (SUM(amt) AS total FOR q IN ('Q1', 'Q2'));"},
  reads: [r.t], writes: [m.x], columns: [t.k -> x.k, t.amt -> x.total_q1]}

- {id: oracle-unpivot-pairs, kind: sql, dialect: oracle, why: Two value columns from pairs.,
  files: {a.sql: "INSERT INTO x (k, p, q, which) SELECT k, amt, qty, kind FROM t UNPIVOT INCLUDE NULLS ((amt, qty) FOR kind IN ((a1, q1) AS 'A', (a2, q2) AS 'B'));"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.a1 -> x.p, t.a2 -> x.p, t.q1 -> x.q, t.q2 -> x.q]}

- {id: spark-stack, kind: sql, dialect: spark, why: STACK deals its arguments out to the columns.,
  files: {a.sql: "CREATE TABLE x AS SELECT k, stack(2, 'a', a, 'b', b) AS (label, val) FROM t;\nCREATE TABLE y AS SELECT s.label, s.val FROM t LATERAL VIEW stack(2, 'a', a, 'b', b) s AS label, val;"},
  reads: [t], writes: [x, y], columns: [t.k -> x.k, t.a -> x.val, t.b -> x.val, t.a -> y.val, t.b -> y.val]}

- {id: duckdb-unpivot-statement, kind: sql, dialect: duckdb, why: The short form.,
  files: {a.sql: "CREATE TABLE t (k int, a int, b int);\nCREATE TABLE x AS UNPIVOT t ON a, b INTO NAME label VALUE val;"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.a -> x.val, t.b -> x.val]}

- {id: mysql-json-table, kind: sql, dialect: mysql, why: A path counts as its column.,
  files: {a.sql: "CREATE VIEW v AS SELECT t.doc->>'$.a' AS a, j.sku FROM t, JSON_TABLE(t.lines, '$[*]' COLUMNS (sku INT PATH '$.sku')) AS j;"},
  reads: [t], writes: [v], columns: [t.doc -> v.a, t.lines -> v.sku]}

- {id: oracle-json-and-xml-tables, kind: sql, dialect: oracle, why: Dot notation and both table functions.,
  files: {a.sql: "CREATE VIEW v AS SELECT t.doc.customer.name AS who, j.sku, x.id FROM t t, JSON_TABLE(t.lines, '$[*]' COLUMNS (sku NUMBER PATH '$.sku')) j, XMLTABLE('/a' PASSING t.body COLUMNS id NUMBER PATH '@id') x;"},
  reads: [t], writes: [v], columns: [t.doc -> v.who, t.lines -> v.sku, t.body -> v.id]}

- {id: databricks-paths-and-lambdas, kind: sql, dialect: databricks, why: A lambda's parameter is no column.,
  files: {a.sql: "CREATE VIEW v AS SELECT raw:owner.name AS who, address.city AS city, transform(items, i -> i.price * rate) AS prices, aggregate(xs, 0, (acc, e) -> acc + e) AS total FROM t;"},
  reads: [t], writes: [v], columns: [t.raw -> v.who, t.address -> v.city, t.items -> v.prices, t.rate -> v.prices, t.xs -> v.total]}

- {id: postgres-whole-row, kind: sql, dialect: postgres, why: A row as a value takes all its columns.,
  files: {a.sql: "CREATE TABLE t (a int, b int);\nCREATE VIEW v AS SELECT to_jsonb(r) AS doc, (r).a AS first FROM t r;"},
  reads: [t], writes: [v], columns: [t.a -> v.doc, t.b -> v.doc, t.a -> v.first]}

- {id: snowflake-match-recognize, kind: sql, dialect: snowflake, why: Measures are computed from the input.,
  files: {a.sql: "CREATE VIEW v AS SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY at MEASURES FIRST(at) AS began, MAX(up.price) AS peak ONE ROW PER MATCH PATTERN (up+) DEFINE up AS price > LAG(price));"},
  reads: [t], writes: [v], columns: [t.k -> v.k, t.at -> v.began, t.price -> v.peak]}

- {id: snowflake-columns-by-number, kind: sql, dialect: snowflake, why: $2 is the second column.,
  files: {a.sql: "CREATE TABLE t (a int, b int);\nCREATE VIEW v AS SELECT $2 AS p, s.$1 AS q FROM t s;"},
  reads: [t], writes: [v], columns: [t.b -> v.p, t.a -> v.q]}

- {id: tsql-view-list, kind: sql, dialect: tsql, why: The list renames.,
  files: {a.sql: "CREATE OR ALTER VIEW [m].[v] ([P], [Q]) WITH SCHEMABINDING AS SELECT b, a FROM r.t WITH (NOLOCK) WITH CHECK OPTION"},
  reads: [r.t], writes: [m.v], columns: [t.b -> v.p, t.a -> v.q]}

- {id: snowflake-view-list-with-policies, kind: sql, dialect: snowflake, why: Comments and policies stand in the list.,
  files: {a.sql: "CREATE OR REPLACE SECURE VIEW v (p COMMENT 'the p', q WITH MASKING POLICY hide) COPY GRANTS COMMENT = 'A view' AS SELECT a, b FROM t;"},
  reads: [t], writes: [v], columns: [t.a -> v.p, t.b -> v.q]}

- {id: tsql-bracketed-names, kind: sql, dialect: tsql, why: Spaces and case in brackets.,
  files: {a.sql: "CREATE TABLE [Raw Data].[Order Lines] ([Unit Price] money)\nSELECT [unit price] AS [Net Price], 'Old Style' = l.[Unit Price] INTO [Mart].[Net] FROM [raw data].[order lines] l"},
  reads: [raw data.order lines], writes: [mart.net], columns: [order lines.unit price -> net.net price, order lines.unit price -> net.old style]}

- {id: snowflake-quotes-keep-case, kind: sql, dialect: snowflake, why: Two tables that differ in case alone.,
  files: {a.sql: "CREATE VIEW d.s.v AS SELECT a.x, b.\"y\" FROM d.s.t a, d.s.\"t\" b;"},
  reads: [s.t], allowed: {reads: [s.t]}, writes: [s.v], names: ["snowflake://default D.S.T", "snowflake://default D.S.t", "snowflake://default D.S.V"]}

- {id: teradata-named-and-cast-shorthand, kind: sql, dialect: teradata, why: Attributes in brackets after a value.,
  files: {a.sql: "CREATE MULTISET TABLE m.x AS (SEL a (FORMAT 'YYYY-MM-DD') AS d, b (DECIMAL(9,2)) AS e, c (NAMED f) FROM r.t QUALIFY ROW_NUMBER() OVER (ORDER BY a) = 1) WITH DATA PRIMARY INDEX (d);"},
  reads: [r.t], writes: [m.x], columns: [t.a -> x.d, t.b -> x.e, t.c -> x.f]}

- {id: hive-transform-and-generators, kind: sql, dialect: hive, why: json_tuple fills several columns from one.,
  files: {a.sql: "INSERT OVERWRITE TABLE x SELECT j.p, j.q FROM t LATERAL VIEW json_tuple(t.doc, 'p', 'q') j AS p, q DISTRIBUTE BY p;\nCREATE TABLE x (m string, n string);"},
  reads: [t], writes: [x], columns: [t.doc -> x.m, t.doc -> x.n]}

- {id: time-travel-and-samples, kind: sql, dialect: snowflake, why: Clauses after a table's name change nothing.,
  files: {a.sql: "CREATE TABLE x AS SELECT t.a, u.b FROM t AT (OFFSET => -60) SAMPLE (10) ASOF JOIN u MATCH_CONDITION (t.at >= u.at) ON t.k = u.k;\nCREATE TABLE y AS SELECT c FROM w CHANGES (INFORMATION => DEFAULT) AT (OFFSET => -60);"},
  reads: [t, u, w], writes: [x, y], columns: [t.a -> x.a, u.b -> x.b, w.c -> y.c]}

- {id: bigquery-pipe-syntax, kind: sql, dialect: bigquery, why: Pipe operators are a query too.,
  files: {a.sql: "CREATE TABLE m.x AS FROM r.t |> WHERE a > 0 |> EXTEND a * b AS c |> SELECT c, d;"},
  reads: [r.t], writes: [m.x], columns: [t.a -> x.c, t.b -> x.c, t.d -> x.d]}

- {id: oracle-keep-and-listagg, kind: sql, dialect: oracle, why: What only orders an aggregate is not direct.,
  files: {a.sql: "CREATE VIEW v AS SELECT MAX(a) KEEP (DENSE_RANK LAST ORDER BY at) p, LISTAGG(b, ',') WITHIN GROUP (ORDER BY at) q, DECODE(k, 1, c, d) r FROM t GROUP BY k, c, d;"},
  reads: [t], writes: [v], columns: [t.a -> v.p, t.b -> v.q, t.c -> v.r, t.d -> v.r]}
