# An output's name that is used again in its own SELECT is no column of the input.

- {id: group-by-all-reuses-an-aggregate, kind: sql, dialect: snowflake, why: What uses an aggregate is no key.,
  files: {a.sql: "CREATE TABLE x AS SELECT hive, array_agg(bee) AS bees, array_size(bees) AS n, n > 0 AS alive FROM t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.hive -> x.hive, t.bee -> x.bees, t.bee -> x.n, t.bee -> x.alive], indirect: [t.hive -> x GROUP_BY], references: []}

- {id: group-by-all-reuses-a-key, kind: sql, dialect: databricks, why: The second key comes from the first one's column.,
  files: {a.sql: "CREATE TABLE x AS SELECT to_date(ts) AS day, year(day) AS yr, sum(n) AS total FROM t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.ts -> x.day, t.ts -> x.yr, t.n -> x.total], indirect: [t.ts -> x GROUP_BY], references: []}

- {id: group-by-all-over-a-declared-table, kind: sql, dialect: duckdb, why: No column is missing.,
  files: {a.sql: "CREATE TABLE t (k int, n int);\nCREATE TABLE x AS SELECT k + 1 AS j, j * 2 AS i, sum(n) AS total, total / 2 AS half FROM t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.k -> x.j, t.k -> x.i, t.n -> x.total, t.n -> x.half], indirect: [t.k -> x GROUP_BY], gaps: []}

- {id: group-by-all-with-an-output-named-like-its-column, kind: sql, dialect: snowflake, why: The name means the column.,
  files: {a.sql: "CREATE TABLE x AS SELECT lower(k) AS k, upper(k) AS j, sum(n) AS n FROM t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.k -> x.j, t.n -> x.n], indirect: [t.k -> x GROUP_BY]}

- {id: group-by-all-where-outputs-cannot-be-reused, kind: sql, dialect: bigquery, why: The name can only be a column.,
  files: {a.sql: "CREATE TABLE d.x AS SELECT sum(n) AS total, total AS stated FROM d.t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.n -> x.total, t.total -> x.stated], indirect: [t.total -> x GROUP_BY]}

- {id: group-by-all-repeats-an-aggregate, kind: sql, dialect: snowflake, why: The copy is no key and no column.,
  files: {a.sql: "CREATE TABLE x AS SELECT k, sum(n) AS total, total AS amount FROM t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.n -> x.total, t.n -> x.amount], indirect: [t.k -> x GROUP_BY]}

- {id: group-by-all-with-an-unknown-aggregate, kind: sql, dialect: snowflake, why: Whatever the function is there is no column called path.,
  files: {a.sql: "CREATE TABLE x AS SELECT k, my_agg(n) AS path, length(path) AS size FROM t GROUP BY ALL;"},
  reads: [t], writes: [x], columns: [t.k -> x.k, t.n -> x.path, t.n -> x.size], absent: ['"field": "PATH"']}
