-- information_schema gives an empty text, and no error, for what the account may not see. CONCAT then yields null.
SELECT CONVERT(path USING utf8mb4) COLLATE utf8mb4_bin AS path, CONVERT(ddl USING utf8mb4) AS ddl
FROM (
  SELECT
    CONCAT(t.table_schema, IF(t.table_type = 'VIEW', '/views/', '/tables/'), t.table_name) AS path,
    CONCAT(
      'CREATE ', IF(t.table_type = 'VIEW', 'VIEW', 'TABLE'),
      ' `', REPLACE(t.table_schema, '`', '``'), '`.`', REPLACE(t.table_name, '`', '``'), '`',
      IF(
        t.table_type = 'VIEW',
        -- A view whose table was dropped has no columns.
        CONCAT(IFNULL(CONCAT(' (', c.listed, '\n)'), ''), ' AS\n', NULLIF(v.view_definition, '')),
        CONCAT(
          ' (', c.listed, '\n)',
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
          -- MySQL, unlike MariaDB, gives the expression with its quotes and backslashes escaped.
          ' AS (',
          IF(
            VERSION() LIKE '%MariaDB%',
            generation_expression,
            REPLACE(REPLACE(generation_expression, '\\''', ''''), '\\\\', '\\')
          ),
          ') ',
          IF(extra LIKE '%VIRTUAL%', 'VIRTUAL', 'STORED')
        )
      ),
      IF(column_comment = '', '', CONCAT(' COMMENT ', QUOTE(column_comment)))
      ORDER BY ordinal_position
    ) AS listed
    FROM information_schema.columns
    WHERE table_schema IN :parts
    GROUP BY table_schema, table_name
  ) c ON c.table_schema = t.table_schema AND c.table_name = t.table_name
  WHERE t.table_schema IN :parts

  UNION ALL
  SELECT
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
    WHERE ordinal_position > 0 AND specific_schema IN :parts
    GROUP BY specific_schema, specific_name, routine_type
  ) p ON p.specific_schema = r.routine_schema AND p.specific_name = r.specific_name AND p.routine_type = r.routine_type
  WHERE r.routine_schema IN :parts

  UNION ALL
  SELECT
    CONCAT(trigger_schema, '/triggers/', trigger_name),
    CONCAT(
      'USE `', REPLACE(trigger_schema, '`', '``'), '`;\nCREATE TRIGGER `', REPLACE(trigger_name, '`', '``'), '` ',
      action_timing, ' ', event_manipulation, ' ON `', REPLACE(event_object_table, '`', '``'), '` FOR EACH ROW\n',
      NULLIF(action_statement, ''), ';'
    )
  FROM information_schema.triggers
  WHERE trigger_schema IN :parts

  UNION ALL
  SELECT
    CONCAT(event_schema, '/events/', event_name),
    CONCAT(
      'USE `', REPLACE(event_schema, '`', '``'), '`;\nCREATE EVENT `', REPLACE(event_name, '`', '``'), '` DO\n',
      NULLIF(event_definition, ''), ';'
    )
  FROM information_schema.events
  WHERE event_schema IN :parts
) objects
