-- From pg_catalog, since information_schema hides what the account does not own. Extensions' objects are left out.
WITH
  schemas AS (SELECT oid, nspname FROM pg_namespace WHERE nspname <> 'information_schema' AND nspname !~ '^pg_'),
  of_extensions AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')

-- A view's list of columns carries their types too, which the SQL front end accepts.
SELECT
  s.nspname || CASE WHEN k.kind = 'TABLE' THEN '/tables/' ELSE '/views/' END || c.relname AS path,
  concat(
    'CREATE ', k.kind, ' ', k.name, ' (', a.listed, E'\n)',
    CASE WHEN k.kind = 'TABLE' THEN ';' ELSE E' AS\n' || pg_get_viewdef(c.oid, true) END,
    format(E'\nCOMMENT ON %s %s IS ', k.kind, k.name) || quote_literal(obj_description(c.oid, 'pg_class')) || ';',
    a.comments
  ) AS ddl
FROM pg_class c
JOIN schemas s ON s.oid = c.relnamespace,
LATERAL (
  SELECT
    CASE c.relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'TABLE' END AS kind,
    format('%I.%I', s.nspname, c.relname) AS name
) k,
LATERAL (
  SELECT
    string_agg(format(E'\n  "%s" %s', replace(attname, '"', '""'), format_type(atttypid, atttypmod)), ',' ORDER BY attnum)
      AS listed,
    string_agg(
      format(E'\nCOMMENT ON COLUMN %s.%I IS ', k.name, attname) || quote_literal(col_description(c.oid, attnum)) || ';',
      '' ORDER BY attnum
    ) AS comments
  FROM pg_attribute
  WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
) a
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND (c.tableoid, c.oid) NOT IN (TABLE of_extensions)

UNION ALL
SELECT format('%s/routines/%s(%s)', s.nspname, p.proname, oidvectortypes(p.proargtypes)), pg_get_functiondef(p.oid)
FROM pg_proc p
JOIN schemas s ON s.oid = p.pronamespace
JOIN pg_language l ON l.oid = p.prolang
WHERE p.prokind IN ('f', 'p') AND l.lanname NOT IN ('c', 'internal') AND (p.tableoid, p.oid) NOT IN (TABLE of_extensions)

UNION ALL
SELECT format('%s/triggers/%s(%s)', s.nspname, c.relname, t.tgname), pg_get_triggerdef(t.oid) || ';'
FROM pg_trigger t
JOIN pg_class c ON c.oid = t.tgrelid
JOIN schemas s ON s.oid = c.relnamespace
WHERE NOT t.tgisinternal
UNION ALL
SELECT format('%s/rules/%s(%s)', s.nspname, c.relname, r.rulename), pg_get_ruledef(r.oid)
FROM pg_rewrite r
JOIN pg_class c ON c.oid = r.ev_class
JOIN schemas s ON s.oid = c.relnamespace
WHERE r.rulename <> '_RETURN' AND (c.tableoid, c.oid) NOT IN (TABLE of_extensions)
