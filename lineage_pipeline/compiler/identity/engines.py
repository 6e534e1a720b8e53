"""How each engine names its tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache


def _as_written(name: str) -> str:
    return name


@dataclass(frozen=True)
class Engine:
    """An engine's naming rules.

    `fold` gives an unquoted name the case that the engine stores. With `two_levels`, what the engine calls a database
    is treated as a schema, as in MySQL. One that `has_owners` has no default schema, and puts a table in the login's.
    A table that it names on no particular server `may_be` one of these schemes', as Spark's may be in Unity Catalog.
    Routines and views that are `in_own_schema` look for an unqualified name there first.
    """

    scheme: str
    default_schema: str = ""
    two_levels: bool = False
    fold: Callable[[str], str] = str.lower
    quotes_keep_case: bool = False
    tables_keep_case: bool = False
    has_server: bool = True
    default_needs_database: bool = False
    has_owners: bool = False
    may_be: tuple[str, ...] = ()
    in_own_schema: tuple[str, ...] = ()

    def namespace(self, server: str | None) -> str:
        return f"{self.scheme}://{server or 'default'}" if self.has_server else self.scheme

    def fold_column(self, name: str, quoted: bool = False) -> str:
        return name if quoted and self.quotes_keep_case else self.fold(name)

    def fold_table(self, name: str, quoted: bool = False) -> str:
        return name if self.tables_keep_case else self.fold_column(name, quoted)


GENERIC = "generic"
POWER_BI = "powerbi"
LOOKER = "looker"
TABLEAU = "tableau"
SSAS = "ssas"
SSRS = "ssrs"
# Their names keep the case in which people see them.
BI_TOOLS = (POWER_BI, TABLEAU, LOOKER, SSAS, SSRS)
CICS = "cics"

_HIVE = Engine("hive", "default", two_levels=True, may_be=("unitycatalog", "awsathena", "trino"))
_BOTH = ("routine", "view")
_SQL_SERVER = Engine("mssql", "dbo", in_own_schema=_BOTH)

_ENGINES = {
    **dict.fromkeys((GENERIC, "db2", "flink", "hana"), Engine("sql")),
    "athena": Engine("awsathena"),
    "bigquery": Engine("bigquery", tables_keep_case=True, has_server=False),
    "clickhouse": Engine("clickhouse", "default", two_levels=True, fold=_as_written),
    "databricks": Engine("unitycatalog", "default"),
    "doris": Engine("doris", two_levels=True, has_owners=True),
    "duckdb": Engine("duckdb", "main"),
    "fabric": _SQL_SERVER,
    "hive": _HIVE,
    "informix": Engine("informix", has_owners=True),
    "materialize": Engine("materialize", "public", quotes_keep_case=True),
    "mysql": Engine("mysql", two_levels=True, has_owners=True, in_own_schema=("routine",)),
    "oracle": Engine("oracle", fold=str.upper, quotes_keep_case=True, has_owners=True, in_own_schema=_BOTH),
    "postgres": Engine("postgres", "public", quotes_keep_case=True),
    "redshift": Engine("redshift", "public"),
    "snowflake": Engine(
        "snowflake", "PUBLIC", fold=str.upper, quotes_keep_case=True, default_needs_database=True, in_own_schema=_BOTH
    ),
    "spark": _HIVE,
    "sqlite": Engine("sqlite", two_levels=True),
    "starrocks": Engine("starrocks", two_levels=True, has_owners=True),
    "teradata": Engine("teradata", two_levels=True, has_owners=True),
    "trino": Engine("trino", may_be=("awsathena",)),
    "tsql": _SQL_SERVER,
    **{tool: Engine(tool, fold=_as_written) for tool in BI_TOOLS},
}


def engine_named(name: str) -> Engine:
    return _ENGINES.get(name) or Engine(name)


def engine_of_scheme(scheme: str) -> str | None:
    """The first engine whose tables are named so."""
    names = (name for name, engine in _ENGINES.items() if engine.scheme == scheme and name != "fabric")
    return next(names, None)


@lru_cache(maxsize=256)
def sql_engine_of(namespace: str) -> Engine | None:
    """None for what no SQL can name, such as a file or a table of a BI model."""
    name = engine_of_scheme(namespace.partition("://")[0])
    return _ENGINES[name] if name and name not in BI_TOOLS else None
