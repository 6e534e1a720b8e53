-- From pg_catalog, since information_schema hides what the account does not own. Extensions' objects are left out.
-- The parts are objects' ids, and null is all of them.
WITH
  schemas AS (SELECT oid, nspname FROM pg_namespace WHERE nspname <> 'information_schema' AND nspname !~ '^pg_'),
  of_extensions AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e'),
  -- Only the options that name the other side are read. Others may hold a key, and a command or a query is left empty.
  foreign_tables AS (
    SELECT
      t.ftrelid,
      format(E'CREATE SERVER %I FOREIGN DATA WRAPPER %I OPTIONS (%s);\n', v.srvname, w.fdwname, (
        SELECT string_agg(format('%s %L', option_name, option_value), ', ') FROM pg_options_to_table(v.srvoptions)
        WHERE option_name IN ('host', 'hostaddr', 'servername', 'dbserver', 'port', 'dbname', 'database')
      )) AS server,
      format(' SERVER %I OPTIONS (%s)', v.srvname, (
        SELECT string_agg(
          format('%s %L', option_name, CASE WHEN option_name NOT IN ('program', 'query') THEN option_value ELSE '' END),
          ', '
        )
        FROM pg_options_to_table(t.ftoptions)
        WHERE option_name IN ('dbname', 'schema', 'schema_name', 'table', 'table_name', 'filename', 'program', 'query')
      )) AS remote
    FROM pg_foreign_table t
    JOIN pg_foreign_server v ON v.oid = t.ftserver
    JOIN pg_foreign_data_wrapper w ON w.oid = v.srvfdw
  )

-- Only from a union in a subquery does the planner drop the columns that nobody selects.
SELECT * FROM (

-- A view's list of columns carries their types too, which the SQL front end accepts.
SELECT
  c.oid,
  s.nspname || CASE WHEN k.kind = 'TABLE' THEN '/tables/' ELSE '/views/' END || c.relname AS path,
  concat(
    f.server,
    'CREATE ', CASE c.relkind WHEN 'f' THEN 'FOREIGN ' END, k.kind, ' ', k.name, ' (', a.listed, E'\n)', f.remote
  ) || CASE WHEN k.kind = 'TABLE' THEN ';' ELSE E' AS\n' || pg_get_viewdef(c.oid, true) END || concat(
    i.parents,
    format(E'\nCOMMENT ON %s %s IS ', k.kind, k.name) || quote_literal(obj_description(c.oid, 'pg_class')) || ';',
    a.comments
  ) AS ddl
FROM pg_class c
JOIN schemas s ON s.oid = c.relnamespace
LEFT JOIN foreign_tables f ON f.ftrelid = c.oid,
LATERAL (
  SELECT
    CASE c.relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'TABLE' END AS kind,
    format('%I.%I', s.nspname, c.relname) AS name
) k,
LATERAL (
  SELECT
    string_agg(
      concat(
        format(E'\n  "%s" %s', replace(attname, '"', '""'), format_type(atttypid, atttypmod)),
        ' OPTIONS (column_name ' || (
          SELECT quote_literal(option_value) FROM pg_options_to_table(attfdwoptions) WHERE option_name = 'column_name'
        ) || ')',
        -- Read through JSON, since servers before 12 have no such column.
        CASE WHEN adbin IS NOT NULL THEN
          CASE to_jsonb(pg_attribute) ->> 'attgenerated'
            WHEN 's' THEN ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid, true) || ') STORED'
            WHEN 'v' THEN ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid, true) || ') VIRTUAL'
          END
        END
      ),
      ',' ORDER BY attnum
    ) AS listed,
    string_agg(
      format(E'\nCOMMENT ON COLUMN %s.%I IS ', k.name, attname) || quote_literal(col_description(c.oid, attnum)) || ';',
      '' ORDER BY attnum
    ) AS comments
  FROM pg_attribute
  LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
  WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
) a,
LATERAL (
  SELECT string_agg(
    CASE
      -- A bound names no column, and with no table pg_get_expr takes no lock.
      WHEN c.relispartition THEN format(
        E'\nALTER TABLE %s ATTACH PARTITION %s %s;', inhparent::regclass, k.name, pg_get_expr(c.relpartbound, 0)
      )
      ELSE format(E'\nALTER TABLE %s INHERIT %s;', k.name, inhparent::regclass)
    END,
    '' ORDER BY inhseqno
  ) AS parents
  FROM pg_inherits
  WHERE inhrelid = c.oid
) i
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND (c.tableoid, c.oid) NOT IN (TABLE of_extensions)
  AND (:parts IS NULL OR c.oid = ANY(CAST(:parts AS oid[])))

UNION ALL
SELECT p.oid, format('%s/routines/%s(%s)', s.nspname, p.proname, oidvectortypes(p.proargtypes)), pg_get_functiondef(p.oid)
FROM pg_proc p
JOIN schemas s ON s.oid = p.pronamespace
JOIN pg_language l ON l.oid = p.prolang
WHERE p.prokind IN ('f', 'p') AND l.lanname NOT IN ('c', 'internal') AND (p.tableoid, p.oid) NOT IN (TABLE of_extensions)
  AND (:parts IS NULL OR p.oid = ANY(CAST(:parts AS oid[])))

UNION ALL
SELECT t.oid, format('%s/triggers/%s(%s)', s.nspname, c.relname, t.tgname), pg_get_triggerdef(t.oid) || ';'
FROM pg_trigger t
JOIN pg_class c ON c.oid = t.tgrelid
JOIN schemas s ON s.oid = c.relnamespace
WHERE NOT t.tgisinternal
  AND (:parts IS NULL OR t.oid = ANY(CAST(:parts AS oid[])))

UNION ALL
SELECT r.oid, format('%s/rules/%s(%s)', s.nspname, c.relname, r.rulename), pg_get_ruledef(r.oid)
FROM pg_rewrite r
JOIN pg_class c ON c.oid = r.ev_class
JOIN schemas s ON s.oid = c.relnamespace
WHERE r.rulename <> '_RETURN' AND (c.tableoid, c.oid) NOT IN (TABLE of_extensions)
  AND (:parts IS NULL OR r.oid = ANY(CAST(:parts AS oid[])))

) objects
