"""Tells two connections apart when code knows each only by a label: an Airflow connection id, or a setting's name.

Most labels of an estate are logins to one database, so a label alone changes no name. It does once a job fills a table
with rows from another connection: the namesake on that one is then another table.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.fuller import combined, server_of
from lineage_pipeline.compiler.identity.holes import hole
from lineage_pipeline.compiler.identity.patterns import words_of_label
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Identity, Project, WrittenName
from lineage_pipeline.core.model.spellings import NameRule

# These say what kind of setting it is, or with which rights it logs in, and not where it leads.
_SAY_NO_PLACE = frozenset([
    "host", "hostname", "server", "port", "db", "database", "dbname", "url", "uri", "dsn", "conn", "con", "connection",
    "string", "engine", "config", "conf", "settings", "env", "value", "default", "jdbc", "odbc", "sql", "sqlalchemy",
    "postgres", "postgresql", "pg", "pghost", "pgdatabase", "mysql", "mssql", "oracle", "snowflake", "redshift",
    "read", "reader", "readonly", "only", "ro", "write", "writer", "rw", "replica", "primary", "admin", "owner", "user",
])  # fmt: skip


def lead_to_different_places(label: str, other: str) -> bool:
    """`shop_ro` and `shop_rw` do not, and neither do `DB_HOST` and `DATABASE_URL`."""
    return set(words_of_label(label)) - _SAY_NO_PLACE != set(words_of_label(other)) - _SAY_NO_PLACE


def on_its_connection(name: WrittenName) -> TableKey | None:
    """The name with the label in the place of the server or the database that it lacks."""
    key = name.key
    if not name.connection:
        return None
    if not server_of(key):
        return replace(key, namespace=f"{key.namespace.partition('://')[0]}://{hole(name.connection)}")
    return None if key.database else replace(key, database=hole(name.connection))


def identity_of(name: WrittenName, ask: Callable[[TableKey], Identity]) -> Identity:
    """The table on its own connection if that is known to be another, and else what the name means anywhere."""
    if (labelled := on_its_connection(name)) and (found := ask(labelled)).rule is NameRule.OTHER_CONNECTION:
        return found
    return ask(name.key)


def on_other_connections(names: Sequence[tuple[Project, WrittenName]]) -> dict[tuple[str, TableKey], TableKey]:
    """The tables that would else be taken for one that their connection feeds, by source and labelled name."""
    filled = [(project.source, name) for project, name in names if name.fed_from]
    tables = {}
    for project, name in names if filled else ():
        labels = [
            label
            for source, target in filled
            if source == project.source and name.key not in target.apart_from and combined(name.key, target.key)
            for label in target.fed_from
            if not lead_to_different_places(label, name.connection)
        ]
        own = on_its_connection(name)
        if labels and own:
            tables[project.source, own] = on_its_connection(replace(name, connection=min(labels))) or own
    return tables
