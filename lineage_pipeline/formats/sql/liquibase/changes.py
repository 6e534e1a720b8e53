"""The SQL that each of Liquibase's changes stands for. Values that are data are left out."""

import re

from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.program.queries import is_sql
from lineage_pipeline.sdk.program.text import Place, Text, joined

_PLAIN_TYPE = re.compile(r"[A-Za-z][\w ]*(?:\([\d, ]+\))?")
# The settings that hold a change's own SQL, where it is not the element's text.
_BODIES = {"sql": "sql", "createView": "selectQuery", "createProcedure": "procedureText"}
_BODIES |= {"createFunction": "functionBody", "createTrigger": "triggerBody"}


def setting(change: Element, key: str, file: str) -> Text:
    value = change.get(key)
    return value if isinstance(value, Text) else Text(value, Place(file, change.line))


def sql_of(change: Element, file: str, body: Text | None = None) -> Text | None:
    """None for a change that has no SQL of its own. `body` is the text of the file that the change names."""
    place = Place(file, change.line)
    if change.name not in _BODIES:
        return Text(sql, place) if (sql := _generated(change)) else None
    body = body or _body(change, file)
    if not body.strip():
        return None
    if change.name == "createView" and not re.match(r"(?i)\s*create\s", body):
        return joined([Text(f"CREATE VIEW {_table(change, 'viewName')} AS ", place), body])
    return body


def _body(change: Element, file: str) -> Text:
    stated = setting(change, _BODIES[change.name], file) or setting(change, "procedureBody", file)
    pieces = (part for part in change.content if not isinstance(part, Element))
    return stated or joined([stated, *(pieces)])


def _generated(change: Element) -> str | None:
    table, columns = _table(change, "tableName"), change.children("column")
    names = [column.get("name") for column in columns] or [change.get("columnName")]
    match change.name:
        case "createTable":
            return f"CREATE TABLE {table} ({', '.join(map(_definition, columns))})"
        case "addColumn":
            return "; ".join(f"ALTER TABLE {table} ADD {_definition(column)}" for column in columns)
        case "dropColumn":
            return "; ".join(f"ALTER TABLE {table} DROP COLUMN {name}" for name in names)
        case "renameColumn":
            return f"ALTER TABLE {table} RENAME COLUMN {change.get('oldColumnName')} TO {change.get('newColumnName')}"
        case "renameTable":
            return f"ALTER TABLE {_table(change, 'oldTableName')} RENAME TO {change.get('newTableName')}"
        case "renameView":
            return f"ALTER VIEW {_table(change, 'oldViewName')} RENAME TO {change.get('newViewName')}"
        case "dropTable":
            return f"DROP TABLE {table}"
        case "dropView":
            return f"DROP VIEW {_table(change, 'viewName')}"
        case "insert":
            return f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(map(_value, columns))})"
        case "update":
            assignments = ", ".join(f"{column.get('name')} = {_value(column)}" for column in columns)
            return f"UPDATE {table} SET {assignments}{_where(change)}"
        case "delete":
            return f"DELETE FROM {table}{_where(change)}"
        case "mergeColumns":
            final, first, second = map(change.get, ("finalColumnName", "column1Name", "column2Name"))
            dropped = "; ".join(f"ALTER TABLE {table} DROP COLUMN {name}" for name in (first, second))
            merged = f"UPDATE {table} SET {final} = CONCAT({first}, {second})"
            return f"ALTER TABLE {table} ADD {final} varchar; {merged}; {dropped}"
        case "addLookupTable":
            lookup, existing = (_table(change, f"{side}TableName", f"{side}Table") for side in ("new", "existing"))
            column = f"{change.get('existingColumnName')} AS {change.get('newColumnName')}"
            return f"CREATE TABLE {lookup} AS SELECT DISTINCT {column} FROM {existing}"
    return None


def _table(change: Element, key: str, prefix: str = "") -> str:
    outer = (f"{prefix}CatalogName", f"{prefix}SchemaName") if prefix else ("catalogName", "schemaName")
    return ".".join(filter(None, map(change.get, (*outer, key))))


def _definition(column: Element) -> str:
    stated = column.get("type").removeprefix("java.sql.Types.")
    return f"{column.get('name')} {stated if _PLAIN_TYPE.fullmatch(stated) else 'unknown'}"


def _value(column: Element) -> str:
    computed = column.get("valueComputed")
    return f"({computed})" if is_sql(computed) else computed or ":value"


def _where(change: Element) -> str:
    condition = change.get("where") or "".join(where.text for where in change.children("where"))
    return f" WHERE {condition.strip()}" if condition.strip() else ""
