"""Compares two names of a table part by part: `sql://default hr.staff` and `postgres://db:5432 shop.hr.staff`."""

from collections.abc import Iterable

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import GENERIC, Engine, engine_named, sql_engine_of
from lineage_pipeline.compiler.identity.holes import is_hole
from lineage_pipeline.compiler.identity.tables import TableKey

_ANY_ENGINE = engine_named(GENERIC)
_USUAL_DEFAULTS = ("public", "dbo")


def combined(one: TableKey, other: TableKey, *, any_owner: bool = False) -> TableKey | None:
    """The name that has all that either says, or None if they contradict each other.

    With `any_owner`, a name without a schema fits any, in engines that put such a table in the login's own.
    """
    if one == other:
        return one
    engine, other_engine = sql_engine_of(one.namespace), sql_engine_of(other.namespace)
    if engine is None or other_engine is None:
        return None
    if _may_stand_for(engine, one, other_engine):
        return combined(_in_engine(one, other_engine, other), other, any_owner=any_owner)
    if _may_stand_for(other_engine, other, engine):
        return combined(one, _in_engine(other, engine, one), any_owner=any_owner)
    if engine.scheme != other_engine.scheme or one.name != other.name:
        return None
    if engine.two_levels and one.database != other.database and one.schema in (one.database, other.database):
        return None  # `sales.sales.orders` in Spark is a slip, and must not take all of `sales.orders` with it.
    server, database = _fuller_server(server_of(one), server_of(other)), _fuller(one.database, other.database)
    schema = _schema(engine, one.schema, other.schema, any_owner)
    if server is None or database is None or schema is None:
        return None
    return TableKey(engine.namespace(server), database, schema, one.name)


def all_combined(key: TableKey, others: Iterable[TableKey]) -> TableKey | None:
    """Names go before holes, since two holes agree only through a name."""
    table: TableKey | None = key
    for other in sorted(others, key=lambda other: "{" in other.namespace + other.database):
        table = table and combined(table, other, any_owner=True)
    return table


def differs_only_in_schema(key: TableKey, other: TableKey) -> bool:
    return other.schema not in ("", key.schema) and combined(replace(key, schema=other.schema), other) is not None


def says_no_more(key: TableKey, other: TableKey) -> bool:
    return combined(key, other, any_owner=True) == other


def known_parts(key: TableKey) -> tuple[str, str, str]:
    """Its host, database and schema, in a form in which two that agree are equal. One that is not known is empty."""
    host, database = ("" if is_hole(part) else part for part in (server_of(key), key.database))
    return host.partition(":")[0], database.lower(), key.schema.lower()


def _may_stand_for(engine: Engine, key: TableKey, other: Engine) -> bool:
    if engine is _ANY_ENGINE:
        return other is not _ANY_ENGINE and not (key.database and other.two_levels and not other.may_be)
    return other.scheme in engine.may_be and not server_of(key)


def _in_engine(key: TableKey, engine: Engine, model: TableKey) -> TableKey:
    """A dialect that is not known cannot know the letter case either, so it takes that of the `model`."""
    parts = (key.database, model.database), (key.schema, model.schema), (key.name, model.name)
    database, schema, name = (like if own.lower() == like.lower() else _folded(own, engine) for own, like in parts)
    return TableKey(engine.namespace(server_of(key)), database, schema, name)


def _folded(part: str, engine: Engine) -> str:
    return part if "{" in part else engine.fold_table(part)


def server_of(key: TableKey) -> str:
    server = key.namespace.partition("://")[2]
    return "" if server == "default" else server


def _fuller(one: str, other: str) -> str | None:
    """A hole says more than nothing and less than a name. Two different holes may well be two places."""
    if one == other or not one or not other:
        return one or other
    if is_hole(one) != is_hole(other):
        return other if is_hole(one) else one
    return None


def _fuller_server(one: str, other: str) -> str | None:
    """A linked server is named without its port."""
    shorter, longer = sorted((one, other), key=len)
    return longer if longer.startswith(f"{shorter}:") else _fuller(one, other)


def _schema(engine: Engine, one: str, other: str, any_owner: bool) -> str | None:
    if one == other:
        return one
    if one and other:
        return None
    schema = one or other
    is_owner = any_owner and engine.has_owners and "{" not in schema
    is_default = schema in (_USUAL_DEFAULTS if engine is _ANY_ENGINE else (engine.default_schema,))
    return schema if is_owner or is_default else None
