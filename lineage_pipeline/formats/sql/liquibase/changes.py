"""The SQL that each of Liquibase's changes stands for. Names keep their places, and data is left out."""

import re
from collections.abc import Iterator, Sequence

from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.text import Text, joined, separated

_PLAIN_TYPE = re.compile(r"[A-Za-z][\w ]*(?:\([\d, ]+\))?")
_REFERENCES = re.compile(r"\s*(?P<table>[^\s(]+)\s*\((?P<columns>[^)]*)")
_LISTED_NAME = re.compile(r"[^\s,]+")
# The settings that hold a change's own SQL, where it is not the element's text.
_BODIES = {"sql": "sql", "createView": "selectQuery", "createProcedure": "procedureText"}
_BODIES |= {"createFunction": "functionBody", "createTrigger": "triggerBody"}


def sql_of(change: Element, body: Text | None = None) -> Text | None:
    """None for a change that has no SQL of its own. `body` is the text of the file that the change names."""
    if change.name not in _BODIES:
        return _generated(change) or None
    body = body or change.attribute(_BODIES[change.name]) or change.attribute("procedureBody") or change.text
    if not body.strip():
        return None
    if change.name == "createView" and not re.match(r"(?i)\s*create\s", body):
        return joined([_filled(change, "CREATE VIEW {} AS ", _table(change, "viewName")), body])
    return body


def named_tables(change: Element, *, has_sql: bool = False) -> Iterator[tuple[Text, list[Text]]]:
    """Each table that a change such as `createIndex` names, with its columns. A foreign key names two.

    The table of a change that `has_sql` is named there already.
    """
    for element in (change, *change.descendants()):
        if found := _REFERENCES.match(references := element.attribute("references")):
            yield references.group(found, "table"), _names(references.group(found, "columns"))
        if element.get("tableName") and not has_sql:
            columns = [column.attribute("name") for column in element.children("column")]
            yield _table(element, "tableName"), [*columns, *_listed(element, "columnName", "columnNames")]
        for side in ("base", "referenced"):
            if element.get(f"{side}TableName"):
                yield _table(element, f"{side}TableName", f"{side}Table"), _listed(element, f"{side}ColumnNames")


def _generated(change: Element) -> Text | None:
    def sql(template: str, *parts: Text | str) -> Text:
        """A plain string among the parts is the key of a setting."""
        values = (part if isinstance(part, Text) else change.attribute(part) for part in parts)
        return _filled(change, template, *values)

    def listing(separator: str, parts: Sequence[Text]) -> Text:
        return separated(separator, parts) if parts else Text("", change.place)

    table, columns = _table(change, "tableName"), change.children("column")
    names = [column.attribute("name") for column in columns] or [change.attribute("columnName")]
    match change.name:
        case "createTable":
            return sql("CREATE TABLE {} ({})", table, listing(", ", [*map(_definition, columns)]))
        case "addColumn":
            return listing("; ", [sql("ALTER TABLE {} ADD {}", table, _definition(column)) for column in columns])
        case "dropColumn":
            return listing("; ", [sql("ALTER TABLE {} DROP COLUMN {}", table, name) for name in names])
        case "renameColumn":
            return sql("ALTER TABLE {} RENAME COLUMN {} TO {}", table, "oldColumnName", "newColumnName")
        case "renameTable":
            return sql("ALTER TABLE {} RENAME TO {}", _table(change, "oldTableName"), "newTableName")
        case "renameView":
            return sql("ALTER VIEW {} RENAME TO {}", _table(change, "oldViewName"), "newViewName")
        case "dropTable":
            return sql("DROP TABLE {}", table)
        case "dropView":
            return sql("DROP VIEW {}", _table(change, "viewName"))
        case "insert":
            values = listing(", ", [*map(_value, columns)])
            return sql("INSERT INTO {} ({}) VALUES ({})", table, listing(", ", names), values)
        case "update":
            assignments = [sql("{} = {}", column.attribute("name"), _value(column)) for column in columns]
            return sql("UPDATE {} SET {}{}", table, listing(", ", assignments), _where(change))
        case "delete":
            return sql("DELETE FROM {}{}", table, _where(change))
        case "mergeColumns":
            final, merged = "finalColumnName", ("column1Name", "column2Name")
            added = sql("ALTER TABLE {} ADD {} varchar", table, final)
            filled = sql("UPDATE {} SET {} = CONCAT({}, {})", table, final, *merged)
            return listing("; ", [added, filled, *(sql("ALTER TABLE {} DROP COLUMN {}", table, key) for key in merged)])
        case "addLookupTable":
            lookup, existing = (_table(change, f"{side}TableName", f"{side}Table") for side in ("new", "existing"))
            column = sql("{} AS {}", "existingColumnName", "newColumnName")
            return sql("CREATE TABLE {} AS SELECT DISTINCT {} FROM {}", lookup, column, existing)
    return None


def _filled(element: Element, template: str, *values: Text) -> Text:
    """As `template.format(*values)`. The template's own words are cited at the element."""
    words = (Text(words, element.place) for words in template.split("{}"))
    return joined([next(words), *(piece for pair in zip(values, words, strict=True) for piece in pair)])


def _table(change: Element, key: str, prefix: str = "") -> Text:
    outer = (f"{prefix}CatalogName", f"{prefix}SchemaName") if prefix else ("catalogName", "schemaName")
    return separated(".", [*filter(None, map(change.attribute, outer)), change.attribute(key)])


def _listed(element: Element, *keys: str) -> list[Text]:
    return [name for key in keys for name in _names(element.attribute(key))]


def _names(listed: Text) -> list[Text]:
    """Those in a setting such as `columnNames="id, day"`."""
    return [listed.group(found) for found in _LISTED_NAME.finditer(listed)]


def _definition(column: Element) -> Text:
    stated = column.get("type").removeprefix("java.sql.Types.")
    return _filled(column, "{} " + (stated if _PLAIN_TYPE.fullmatch(stated) else "unknown"), column.attribute("name"))


def _value(column: Element) -> Text:
    computed = column.attribute("valueComputed")
    return _filled(column, "({})", computed) if is_sql(computed) else computed or Text(":value", column.place)


def _where(change: Element) -> Text:
    conditions = [change.attribute("where"), *(where.text for where in change.children("where"))]
    condition = joined(conditions).stripped()
    return _filled(change, " WHERE {}", condition) if condition else condition
