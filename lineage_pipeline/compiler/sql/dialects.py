"""The differences between SQL dialects, as data."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from lineage_pipeline.compiler.identity.engines import GENERIC, Engine, engine_named
from lineage_pipeline.compiler.sql.tokens import keywords
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.plan.steps import Scoping


class ScriptClient(Enum):
    """The program that runs a script, whose own commands stand between the statements."""

    PSQL = auto()
    SQLCMD = auto()
    SQLPLUS = auto()
    MYSQL = auto()
    DOTS = auto()
    SNOWSQL = auto()


@dataclass(frozen=True)
class Dialect:
    """`family` is the dialect whose statements this one shares. `parsers` are sqlglot's, in the order to try."""

    name: str
    family: str
    parsers: tuple[str, ...]
    scoping: Scoping = Scoping()  # noqa: RUF009 - frozen
    clients: tuple[ScriptClient, ...] = ()
    backslash_escapes: bool = False
    double_quoted_strings: bool = False
    dollar_quotes: bool = False
    bracket_names: bool = False
    nested_comments: bool = False
    line_comments: tuple[str, ...] = ("--",)
    use_sets_database: bool = False
    pseudo_columns: frozenset[str] = frozenset()

    @property
    def engine(self) -> Engine:
        return engine_named(self.name)

    @property
    def placeholders(self) -> str:
        """The family in whose way a script's variables are written."""
        return "oracle" if ScriptClient.SQLPLUS in self.clients else self.family

    @property
    def has_overloads(self) -> bool:
        return self.family in ("postgres", "oracle", "snowflake", GENERIC)


_NESTED = Scoping(earlier_outputs=True, struct_paths=True)
_POSTGRES = Dialect(
    "postgres",
    "postgres",
    ("postgres",),
    Scoping(whole_rows=True),
    (ScriptClient.PSQL,),
    dollar_quotes=True,
    nested_comments=True,
    pseudo_columns=keywords(
        "USER CURRENT_ROLE CURRENT_SCHEMA CURRENT_CATALOG CTID XMIN XMAX CMIN CMAX TABLEOID SYSDATE"
    ),
)
_MYSQL = Dialect(
    "mysql",
    "mysql",
    ("mysql",),
    Scoping(variables_first=True),
    (ScriptClient.MYSQL,),
    backslash_escapes=True,
    double_quoted_strings=True,
    line_comments=("--", "#"),
    pseudo_columns=keywords("UTC_DATE UTC_TIME UTC_TIMESTAMP"),
)
_TSQL = Dialect(
    "tsql",
    "tsql",
    ("tsql",),
    Scoping(groups_by_outputs=False),
    clients=(ScriptClient.SQLCMD,),
    bracket_names=True,
    nested_comments=True,
    use_sets_database=True,
    pseudo_columns=keywords(
        "USER SYSTEM_USER $ACTION SYS_CHANGE_VERSION SYS_CHANGE_CREATION_VERSION SYS_CHANGE_OPERATION "
        "SYS_CHANGE_COLUMNS"
    ),
)
_SPARK = Dialect(
    "spark",
    "spark",
    ("spark", "databricks"),
    _NESTED,
    (ScriptClient.MYSQL, ScriptClient.SQLCMD),  # Some runners of migrations cut a script at `GO`.
    backslash_escapes=True,
    double_quoted_strings=True,
    pseudo_columns=keywords("_METADATA INPUT__FILE__NAME GROUPING__ID"),
)
_TRINO = Dialect("trino", "trino", ("trino",), Scoping(struct_paths=True, groups_by_outputs=False))
_OTHERS = ("", "postgres", "snowflake", "spark", "bigquery", "tsql", "mysql", "oracle")

_GENERIC = Dialect(
    GENERIC,
    GENERIC,
    _OTHERS,
    Scoping(earlier_outputs=True),
    (ScriptClient.PSQL, ScriptClient.SQLCMD),
    dollar_quotes=True,
)
_DIALECTS = (
    _GENERIC,
    Dialect("db2", GENERIC, _OTHERS, pseudo_columns=keywords("USER SESSION_USER SYSDATE")),
    Dialect(
        "exasol",
        GENERIC,
        ("exasol",),
        clients=(ScriptClient.SQLPLUS,),  # EXAplus has the same commands.
        pseudo_columns=keywords("USER SYSDATE SYSTIMESTAMP ROWNUM ROWID LEVEL"),
    ),
    Dialect("flink", GENERIC, ("trino", *_OTHERS), Scoping(struct_paths=True)),
    Dialect(
        "hana",
        GENERIC,
        _OTHERS,
        pseudo_columns=keywords("SESSION_USER CURRENT_SCHEMA CURRENT_UTCDATE CURRENT_UTCTIMESTAMP SYSUUID"),
    ),
    Dialect(
        "informix",
        GENERIC,
        _OTHERS,
        double_quoted_strings=True,
        pseudo_columns=keywords("USER TODAY CURRENT SYSDATE ROWID"),
    ),
    _POSTGRES,
    replace(_POSTGRES, name="materialize", parsers=("materialize",)),
    replace(_POSTGRES, name="redshift", parsers=("redshift", "postgres"), scoping=_NESTED),
    _MYSQL,
    replace(_MYSQL, name="doris", parsers=("doris",)),
    replace(_MYSQL, name="starrocks", parsers=("starrocks",)),
    _TSQL,
    replace(_TSQL, name="fabric", parsers=("fabric",)),
    _SPARK,
    replace(_SPARK, name="databricks", parsers=("databricks",), dollar_quotes=True),
    replace(_SPARK, name="hive", parsers=("hive", "spark"), scoping=Scoping(struct_paths=True)),
    _TRINO,
    replace(_TRINO, name="presto", parsers=("presto",)),
    replace(_TRINO, name="athena", parsers=("athena",)),
    Dialect(
        "bigquery",
        "bigquery",
        ("bigquery",),
        Scoping(struct_paths=True, whole_rows=True, rows_first=True),
        backslash_escapes=True,
        double_quoted_strings=True,
        line_comments=("--", "#"),
        pseudo_columns=keywords(
            "_TABLE_SUFFIX _PARTITIONTIME _PARTITIONDATE _FILE_NAME _CHANGE_TYPE _CHANGE_TIMESTAMP"
        ),
    ),
    Dialect(
        "snowflake",
        "snowflake",
        ("snowflake",),
        Scoping(earlier_outputs=True),
        (ScriptClient.SNOWSQL,),
        backslash_escapes=True,
        dollar_quotes=True,
        line_comments=("--", "//"),
        use_sets_database=True,
    ),
    Dialect(
        "oracle",
        "oracle",
        ("oracle",),
        Scoping(groups_by_outputs=False),
        clients=(ScriptClient.SQLPLUS,),
        pseudo_columns=keywords("USER UID SYSDATE SYSTIMESTAMP ROWNUM ROWID LEVEL ORA_ROWSCN CONNECT_BY_ISLEAF"),
    ),
    Dialect(
        "duckdb",
        "duckdb",
        ("duckdb",),
        Scoping(earlier_outputs=True, struct_paths=True, whole_rows=True, keys_first=False),
        (ScriptClient.DOTS,),
        dollar_quotes=True,
        nested_comments=True,
        pseudo_columns=keywords("ROWID"),
    ),
    Dialect(
        "clickhouse",
        "clickhouse",
        ("clickhouse",),
        Scoping(earlier_outputs=True, outputs_first=True, struct_paths=True, keys_first=False),
        backslash_escapes=True,
    ),
    Dialect(
        "teradata",
        "teradata",
        ("teradata", "oracle"),
        Scoping(earlier_outputs=True),
        (ScriptClient.DOTS,),
        pseudo_columns=keywords("USER DATE TIME SESSION ACTIVITY_COUNT"),
    ),
    Dialect(
        "sqlite",
        "sqlite",
        ("sqlite",),
        Scoping(keys_first=False),
        (ScriptClient.DOTS,),
        bracket_names=True,
        pseudo_columns=keywords("ROWID"),
    ),
)
FAMILIES = tuple(dict.fromkeys(dialect.family for dialect in _DIALECTS))
_BY_NAME = {dialect.name: dialect for dialect in _DIALECTS}
_SPELLINGS = {
    "ansi": GENERIC,
    "sql": GENERIC,
    "postgresql": "postgres",
    "pg": "postgres",
    "plpgsql": "postgres",
    "greenplum": "postgres",
    "mssql": "tsql",
    "sqlserver": "tsql",
    "t-sql": "tsql",
    "synapse": "tsql",
    "mariadb": "mysql",
    "plsql": "oracle",
    "sqlscript": "hana",
    "flinksql": "flink",
    "sparksql": "spark",
    "spark2": "spark",
}


def canonical_dialect(name: str) -> str:
    wanted = name.strip().lower().removesuffix("_iceberg")
    wanted = _SPELLINGS.get(wanted, wanted)
    if wanted in _BY_NAME or wanted in _sqlglot_dialects():
        return wanted
    known = ", ".join(sorted({*_BY_NAME, *_sqlglot_dialects()}))
    raise SettingsError(f"{name!r} is not a SQL dialect. Use one of: {known}.")


@cache
def dialect_named(name: str | None) -> Dialect:
    """A dialect that only sqlglot knows takes the common path."""
    name = canonical_dialect(name or GENERIC)
    return _BY_NAME.get(name) or Dialect(name, GENERIC, (name,))


def _sqlglot_dialects() -> set[str]:
    from sqlglot.dialects import DIALECTS  # Slow to import, and most runs name no such dialect.

    return {name.lower() for name in DIALECTS} - {"dax", "prql", "spark2", "tableau"}
