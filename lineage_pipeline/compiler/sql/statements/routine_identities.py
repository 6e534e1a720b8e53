"""Identifies a routine by its name and parameter types, so that a later definition or a DROP can replace it."""

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import pass_existence
from lineage_pipeline.compiler.sql.statements.routine_headers import input_types
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, split
from lineage_pipeline.core.plan.facts import RoutineId
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import Use

# Oracle has overloads only within a package, which is replaced whole.
_WITH_OVERLOADS = ("postgres", "snowflake", "generic")
_CALLABLE = ("function", "procedure")
_SAME_KIND = {"proc": "procedure", "macro": "procedure", "rule": "trigger"}


def routine_id(
    kind: str, name: Name, reading: Reading, listed: Tokens | None = (), table: Name | None = None
) -> RoutineId:
    """`listed` are the parameters; a DROP may give none. A trigger's `table` counts only in PostgreSQL."""
    kind = _SAME_KIND.get(kind, kind)
    if kind == "trigger" and table and reading.family == "postgres":
        return RoutineId(kind, (*_qualified(table.parts, reading), name.parts[-1]))
    types = None
    if kind in _CALLABLE and reading.family in _WITH_OVERLOADS and listed is not None:
        types = input_types(listed, reading)
    if kind in _CALLABLE and reading.family == "postgres":
        kind = "function"  # The two kinds share their names.
    return RoutineId(kind, _qualified(name.parts, reading), types)


def note_drop(kind: str, cursor: Cursor, reading: Reading) -> None:
    """What follows DROP FUNCTION and its kin."""
    kinds = [kind.lower()]
    if kind in ("PACKAGE", "TYPE"):
        kinds = ["package body"] if cursor.accept("BODY") else ["package", "package body"]
    pass_existence(cursor)
    for part in map(Cursor, split(cursor.rest())):
        name = Name(reading.name_parts(part), 0)
        listed = part.group() if part.key == "(" else None
        table = Name(reading.name_parts(part), 0) if part.accept("ON") else None
        reading.draft.drops += (routine_id(dropped, name, reading, listed, table) for dropped in kinds)


def _qualified(parts: tuple[str, ...], reading: Reading) -> tuple[str, str, str]:
    database, schema, name = ("", "", *parts)[-3:]
    uses = [step for step in reversed(reading.file.context) if isinstance(step, Use)]
    path = next((use.search_path for use in uses if use.search_path is not None), ())
    database = database or next((use.database for use in uses if use.database is not None), "")
    return database, schema or "".join(path[:1]), name
