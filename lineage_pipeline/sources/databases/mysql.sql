-- information_schema gives an empty text, and no error, for what the account may not see. CONCAT then yields null.
SELECT CONVERT(path USING utf8mb4) COLLATE utf8mb4_bin AS path, CONVERT(ddl USING utf8mb4) AS ddl
FROM (
  SELECT
    t.table_schema AS home,
    CONCAT(t.table_schema, IF(t.table_type = 'VIEW', '/views/', '/tables/'), t.table_name) AS path,
    CONCAT(
      'CREATE ', IF(t.table_type = 'VIEW', 'VIEW', 'TABLE'),
      ' `', REPLACE(t.table_schema, '`', '``'), '`.`', REPLACE(t.table_name, '`', '``'), '` (', c.listed, '\n)',
      IF(
        t.table_type = 'VIEW',
        CONCAT(' AS\n', NULLIF(v.view_definition, '')),
        CONCAT(
          IF(UPPER(t.engine) IN ('FEDERATED', 'CONNECT', 'SPIDER', 'MRG_MYISAM'), CONCAT(' ENGINE = ', t.engine), ''),
          IF(t.table_comment = '', '', CONCAT(' COMMENT = ', QUOTE(t.table_comment)))
        )
      ),
      ';'
    ) AS ddl
  FROM information_schema.tables t
  LEFT JOIN information_schema.views v ON v.table_schema = t.table_schema AND v.table_name = t.table_name
  LEFT JOIN (
    SELECT table_schema, table_name, GROUP_CONCAT(
      '\n  `', REPLACE(column_name, '`', '``'), '` ', column_type,
      IF(
        IFNULL(generation_expression, '') = '',
        '',
        CONCAT(
          -- MySQL, unlike MariaDB, gives the expression with its quotes escaped.
          ' AS (', IF(VERSION() LIKE '%MariaDB%', generation_expression, REPLACE(generation_expression, '\\''', '''')), ') ',
          IF(extra LIKE '%VIRTUAL%', 'VIRTUAL', 'STORED')
        )
      ),
      IF(column_comment = '', '', CONCAT(' COMMENT ', QUOTE(column_comment)))
      ORDER BY ordinal_position
    ) AS listed
    FROM information_schema.columns
    WHERE IFNULL(table_schema = DATABASE(), TRUE)
    GROUP BY table_schema, table_name
  ) c ON c.table_schema = t.table_schema AND c.table_name = t.table_name

  UNION ALL
  SELECT
    r.routine_schema,
    CONCAT(r.routine_schema, '/', LOWER(r.routine_type), 's/', r.routine_name),
    CONCAT(
      'USE `', REPLACE(r.routine_schema, '`', '``'), '`;\nCREATE ', r.routine_type,
      ' `', REPLACE(r.routine_name, '`', '``'), '`(', IFNULL(p.listed, ''), ')',
      IFNULL(CONCAT(' RETURNS ', r.dtd_identifier), ''), '\n', NULLIF(r.routine_definition, ''), ';'
    )
  FROM information_schema.routines r
  LEFT JOIN (
    SELECT specific_schema, specific_name, routine_type, GROUP_CONCAT(
      IFNULL(parameter_mode, ''), ' `', REPLACE(parameter_name, '`', '``'), '` ', dtd_identifier ORDER BY ordinal_position
    ) AS listed
    FROM information_schema.parameters
    WHERE ordinal_position > 0
    GROUP BY specific_schema, specific_name, routine_type
  ) p ON p.specific_schema = r.routine_schema AND p.specific_name = r.specific_name AND p.routine_type = r.routine_type

  UNION ALL
  SELECT
    trigger_schema,
    CONCAT(trigger_schema, '/triggers/', trigger_name),
    CONCAT(
      'USE `', REPLACE(trigger_schema, '`', '``'), '`;\nCREATE TRIGGER `', REPLACE(trigger_name, '`', '``'), '` ',
      action_timing, ' ', event_manipulation, ' ON `', REPLACE(event_object_table, '`', '``'), '` FOR EACH ROW\n',
      NULLIF(action_statement, ''), ';'
    )
  FROM information_schema.triggers
  UNION ALL
  SELECT
    event_schema,
    CONCAT(event_schema, '/events/', event_name),
    CONCAT(
      'USE `', REPLACE(event_schema, '`', '``'), '`;\nCREATE EVENT `', REPLACE(event_name, '`', '``'), '` DO\n',
      NULLIF(event_definition, ''), ';'
    )
  FROM information_schema.events

  -- Without a right to them, triggers, events and routines are not even listed, so their whole folder counts as hidden.
  UNION ALL
  SELECT s.schema_name, CONCAT(s.schema_name, '/', needs.folder, '/'), NULL
  FROM information_schema.schemata s
  CROSS JOIN (
    SELECT 'triggers' AS folder, 'TRIGGER' AS privilege
    UNION ALL SELECT 'procedures', 'EXECUTE'
    UNION ALL SELECT 'functions', 'EXECUTE'
    UNION ALL SELECT 'events', 'EVENT'
  ) needs
  WHERE NOT EXISTS (
    SELECT 1
    FROM (
      SELECT grantee, privilege_type, '%' AS table_schema FROM information_schema.user_privileges
      UNION ALL SELECT grantee, privilege_type, table_schema FROM information_schema.schema_privileges
    ) p
    WHERE p.privilege_type = needs.privilege AND s.schema_name LIKE p.table_schema
      AND REPLACE(p.grantee, '''', '') = CURRENT_USER()
  )
) objects
WHERE IFNULL(home = DATABASE(), home NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema'))
