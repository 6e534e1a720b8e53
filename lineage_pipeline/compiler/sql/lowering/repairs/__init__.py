"""Repairs: rewrites of syntax that sqlglot cannot parse and that does not affect lineage."""

from functools import cache

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.lowering.repairs import (
    clickhouse,
    common,
    db2,
    doris,
    exasol,
    flink,
    hana,
    informix,
    mysql,
    oracle,
    postgres,
    snowflake,
    spark,
    teradata,
    tsql,
)
from lineage_pipeline.compiler.sql.lowering.repairs.common import PIPED_STARS, Repair
from lineage_pipeline.compiler.sql.tokens import Cursor, Token, Tokens, words

_EVERYWHERE: dict[str, tuple[Repair, ...]] = {
    "OVERRIDING": (common.dropping("OVERRIDING", "SYSTEM", "VALUE"), common.dropping("OVERRIDING", "USER", "VALUE")),
    "WHERE": (common.dropping("WHERE", "CURRENT", "OF", and_tokens=1),),
    "%": (oracle.cursor_attribute,),
    "FOR": (common.portion,),
    "DELETE": (common.delete_all_columns,),
    ".": (common.empty_database,),
    "REPLACE": (common.replace_into,),
    "UPSERT": (common.replace_into,),
    "SEMANTIC_VIEW": (snowflake.semantic_view,),
    **dict.fromkeys(("TABLE", *flink.WINDOWS), (flink.window_function,)),
    **dict.fromkeys(("WITHIN", "SUBSET"), (flink.time_limit,)),
    "OUTER": (informix.outer_tables,),
}
_BY_FAMILY: dict[str, dict[str, tuple[Repair, ...]]] = {
    "tsql": {
        **dict.fromkeys("<>!", (common.spaced_comparison,)),
        **dict.fromkeys(tsql.UNRESERVED, (tsql.keyword_as_alias,)),
        "TOP": (tsql.top_of_write,),
        ".": (common.method_of_value,),
        "CHANGETABLE": (common.changes_of,),
        "INSERT": (common.qualified_targets,),
        "::": (tsql.old_system_function,),
        "WITH": (tsql.xml_namespaces, tsql.table_hints),
        "(": (tsql.bare_table_hints,),
        "IDENTITY": (tsql.identity,),
        "FROM": (tsql.first_from_of_delete,),
        "OPENROWSET": (tsql.bulk_rowset,),
        "OPTION": (common.dropping("OPTION", and_group=True),),
        **dict.fromkeys("+-*/", (tsql.compound_assignment,)),
    },
    "postgres": {
        ":": (postgres.psql_string,),
        "REMOVE": (postgres.remove_duplicates,),
        "FROM": (postgres.from_of_trim,),
        **dict.fromkeys(("DROP", "ALTER", "INSERT", "ROLLBACK", "REVOKE"), (postgres.unreserved_word,)),
    },
    "spark": {
        "WITH": (common.dropping("WITH", "SCHEMA", "EVOLUTION"),),
        "STREAM": (spark.stream,),
        **dict.fromkeys(PIPED_STARS, (common.pipe_operator,)),
        "DIRECTORY": (spark.format_of_directory,),
    },
    "oracle": {
        **dict.fromkeys("<>!", (common.spaced_comparison,)),
        ":": (oracle.trigger_row,),
        **dict.fromkeys(("NOT", "MEMBER", "SUBMULTISET"), (oracle.member_of,)),
        **dict.fromkeys(
            ("$$PLSQL_UNIT", "$$PLSQL_LINE", "$$PLSQL_UNIT_OWNER"), (lambda cursor: words("NULL", cursor.take().line),)
        ),
        ".": (common.method_of_value,),
        "PARTITION": (oracle.partitioned_join,),
        "INSERT": (common.qualified_targets,),
        "@": (oracle.quoted_link,),
        "LOG": (common.to_the_end("LOG", "ERRORS"),),
        "DELETE": (oracle.delete_of_merge,),
        "VALUES": (oracle.whole_record,),
        "SET": (oracle.set_after_subquery,),
    },
    "mysql": {
        "WITH": (doris.label,),
        ".": (mysql.star_of_delete,),
        **dict.fromkeys(("DEFAULT", "NULL", "ERROR"), (mysql.on_empty,)),
        **dict.fromkeys(("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE"), (mysql.modifier,)),
    },
    "bigquery": {
        ".": (common.method_of_value,),
        **dict.fromkeys(("FROM", "JOIN", ","), (common.legacy_table,)),
        **dict.fromkeys(("APPENDS", "CHANGES"), (common.changes_of,)),
        **dict.fromkeys(PIPED_STARS, (common.pipe_operator,)),
    },
    "duckdb": {".": (common.method_of_value,)},
    "clickhouse": {
        "IN": (common.in_a_table,),
        "DICTIONARY": (clickhouse.dictionary,),
        **dict.fromkeys(clickhouse.ON_A_CLUSTER, (clickhouse.without_cluster,)),
    },
    "generic": {
        **dict.fromkeys("<>!", (common.spaced_comparison,)),
        "WITH": (doris.label, db2.isolation),
        **dict.fromkeys(("TIMESTAMPDIFF", "TIMESTAMPADD"), (flink.time_unit,)),
        "FOR": (common.dropping("FOR", "READ", "ONLY"), common.dropping("FOR", "FETCH", "ONLY")),
    },
    "sqlite": {"IN": (common.in_a_table,)},
    "teradata": {
        **dict.fromkeys("<>", (common.spaced_comparison,)),
        "(": (teradata.attributes,),
        **dict.fromkeys(("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"), (teradata.interval_fields,)),
        "SEL": (teradata.spelled_out("SELECT"),),
        "INS": (teradata.spelled_out("INSERT"),),
        "UPD": (teradata.spelled_out("UPDATE"),),
        "DEL": (teradata.spelled_out("DELETE"),),
    },
}
_DORIS: dict[str, tuple[Repair, ...]] = {
    **dict.fromkeys(("TEMPORARY", "PARTITION", "PARTITIONS", "TABLET"), (doris.partitions,)),
    **dict.fromkeys(doris.FILE_FUNCTIONS, (doris.file_function,)),
    **{version: (common.dropping(version, and_group=True),) for version in ("@BRANCH", "@TAG", "@INCR")},
    "JOIN": (doris.join_hint,),
    "[": (doris.table_hint,),
    "PROPERTIES": (common.dropping("PROPERTIES", and_group=True),),
}
_BY_DIALECT: dict[str, dict[str, tuple[Repair, ...]]] = {
    "doris": _DORIS,
    "starrocks": _DORIS,
    "exasol": {"LOCAL": (exasol.local,)},
    "flink": {
        "FOR": (flink.as_of_a_time,),
        "SESSION": (flink.session_group,),
    },
    "db2": {
        **dict.fromkeys(db2.UNITS, (db2.duration,)),
        **dict.fromkeys(("NEXT", "PREVIOUS", "NEXTVAL", "PREVVAL"), (db2.next_value,)),
        **dict.fromkeys(("FINAL", "NEW", "OLD"), (db2.changed_rows,)),
        "CURRENT": (db2.register,),
        "CONCAT": (db2.concatenation,),
        "FROM": (common.dropping("FROM", "SYSIBM", ".", "SYSDUMMY1"),),
        "OPTIMIZE": (common.dropping("OPTIMIZE", "FOR", and_tokens=2),),
        "SKIP": (common.dropping("SKIP", "LOCKED", "DATA"),),
        "QUERYNO": (db2.query_number,),
        "FOR": (db2.row_count,),
        **dict.fromkeys(("NOT", "ATOMIC"), (db2.atomicity,)),
    },
    "hana": {
        ":": (hana.qualifying_variable, hana.library_member),
        "::": (hana.system_variable,),
        "LIKE_REGEXPR": (lambda cursor: words("LIKE", cursor.take().line),),
        "FLAG": (hana.flag,),
        **dict.fromkeys(hana.REGULAR_EXPRESSIONS, (hana.regular_expression,)),
        "(": (hana.view_parameters,),
        "DUMMY": (hana.dummy,),
        "WHERE": (hana.upsert_condition,),
        "WITH": (
            common.dropping("WITH", "PRIMARY", "KEY"),
            common.dropping("WITH", "STRUCTURED", "PRIVILEGE", "CHECK"),
            common.dropping("WITH", "HINT", and_group=True),
            common.dropping("WITH", "PARAMETERS", and_group=True),
        ),
    },
    "informix": {
        **dict.fromkeys(informix.TIME_UNITS, (informix.time_fields,)),
        **dict.fromkeys(("DATETIME", "INTERVAL"), (informix.time_literal,)),
        **dict.fromkeys(":@", (informix.other_database,)),
        "SELECT": (informix.first_rows,),
        "MATCHES": (lambda cursor: words("LIKE", cursor.take().line),),
        "UNITS": (informix.units,),
        "UNIQUE": (informix.unique_values,),
        "TABLE": (informix.derived_table,),
        "WITH": (common.dropping("WITH", "NO", "LOG"),),
    },
}
# These start at the name before their mark.
_AFTER_A_NAME = (oracle.cursor_attribute, oracle.quoted_link)
# What these put in holds a part of the statement, which may need repairs too.
_NESTING = (
    hana.regular_expression,
    flink.window_function,
    informix.outer_tables,
    informix.derived_table,
    db2.changed_rows,
)


@cache
def _repairs_of(family: str, dialect: str) -> dict[str, tuple[Repair, ...]]:
    tables = (_BY_DIALECT.get(dialect, {}), _BY_FAMILY.get(family, {}), _EVERYWHERE)
    keys = {key for table in tables for key in table}
    return {key: tuple(repair for table in tables for repair in table.get(key, ())) for key in keys}


def repaired(tokens: Tokens, dialect: Dialect) -> Tokens:
    repairs = _repairs_of(dialect.family, dialect.name)
    cursor, result, copied = Cursor(tokens), list[Token](), 0
    for at in [at for at, token in enumerate(tokens) if token.key in repairs]:
        for repair in repairs[tokens[at].key]:
            cursor.at = start = at - 1 if repair in _AFTER_A_NAME else at
            if start < copied:
                continue
            if (replacement := repair(cursor)) is not None:
                result += [
                    *tokens[copied:start],
                    *(repaired(replacement, dialect) if repair in _NESTING else replacement),
                ]
                copied = cursor.at
                break
    return [*result, *tokens[copied:]] if copied else tokens
