"""Reads USE, SET search_path and other statements that say where later names are looked for."""

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, split
from lineage_pipeline.core.plan.steps import Step, Use


def use(cursor: Cursor, reading: Reading) -> list[Step]:
    """USE, and Teradata's DATABASE."""
    line = reading.line(cursor.take().line)
    level = (
        cursor.accept_any("DATABASE", "CATALOG", "SCHEMA", "NAMESPACE", "ROLE", "WAREHOUSE", "SECONDARY")
        if cursor.peek().kind is not Kind.BATCH
        else ""
    )
    if level in ("ROLE", "WAREHOUSE", "SECONDARY"):
        return []
    parts = reading.name_parts(cursor)
    if len(parts) > 1:
        return [Use(line, parts[-2], parts[-1:])]
    if level == "CATALOG" or (reading.dialect.use_sets_database and level != "SCHEMA"):
        return [Use(line, parts[0])]
    return [Use(line, None, parts)]


def set_context(cursor: Cursor, reading: Reading) -> list[Step]:
    """SET search_path and its kin. Other settings of a session mean nothing to lineage."""
    line = reading.line(cursor.token.line)
    if cursor.accept("RESET"):
        return [Use(line, None, ())] if cursor.accept_any("SEARCH_PATH", "ALL") else []
    cursor.accept("ALTER", "SESSION")
    cursor.accept("SET")
    cursor.accept_any("SESSION", "LOCAL", "CURRENT")
    setting = cursor.accept_any(
        "SEARCH_PATH", "SCHEMA", "CURRENT_SCHEMA", "@@DATASET_ID", "@@DATASET_PROJECT_ID", "CATALOG"
    )
    cursor.accept_any("TO", "=")
    schemas = search_path(cursor.rest(), reading) if setting else ()
    if setting in ("@@DATASET_PROJECT_ID", "CATALOG"):
        return [Use(line, schema) for schema in schemas[:1]]
    return [Use(line, None, schemas)] if setting else []


def set_config(tokens: Tokens, reading: Reading) -> list[Step]:
    """`SELECT set_config('search_path', 'a, b', false)`, as pg_dump writes it."""
    keys = [token.text.lower() for token in tokens[:8]]
    if "set_config" not in keys or "'search_path'" not in keys:
        return []
    value = keys.index("'search_path'") + 2
    return [Use(reading.line(tokens[0].line), None, search_path(tokens[value : value + 1], reading))]


def search_path(tokens: Tokens, reading: Reading) -> tuple[str, ...]:
    schemas: list[str] = []
    for part in split(tokens):
        if part[0].kind is Kind.STRING:
            schemas += [reading.dotted(name)[-1] for name in reading.string(part[0]).split(",") if name.strip()]
        elif part[0].key != "DEFAULT":
            schemas.append(reading.name_parts(Cursor(part))[-1])
    return tuple(schema for schema in schemas if schema not in ("$user", "pg_catalog", "pg_temp"))
