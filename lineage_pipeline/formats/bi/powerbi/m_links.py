"""Finds the columns of a query that are links to related tables.

Power Query gives a database's table one more column for each foreign key, named after the table at its other end. So a
column that a query expands, and that none of its steps has made, is such a link.
"""

import re
from collections.abc import Container, Iterable, Iterator

from lineage_pipeline.formats.bi.powerbi.m_syntax import Expression
from lineage_pipeline.formats.bi.powerbi.m_values import Database, Links, Value
from lineage_pipeline.sdk.text import Text

_EXPAND = ("Table.ExpandRecordColumn", "Table.ExpandTableColumn")
_KEEP_COLUMNS = ("Table.SelectColumns", "Table.RemoveColumns", "Table.ReorderColumns")
# `Sales.Customer(BillToKey)`: the schema is there if it is not the default, and the key if there are several.
_LINK = re.compile(r"(?:(?P<schema>[^.(]+)\.)?(?P<table>[^(]+)(?:\(.*\))?")
_SURELY_A_LINK = re.compile(r"\w+\.[^\W\d]\w*(?:\(.+\))?|\w+\(.+\)")
# In any other engine, a column that is expanded is a struct.
_HAVE_FOREIGN_KEYS = ("tsql", "postgres", "mysql", "oracle")


def has_links(table: Value) -> bool:
    return isinstance(table, Database) and table.connection.dialect in _HAVE_FOREIGN_KEYS


def is_link(column: str, queries: Container[str]) -> bool:
    """Of a column that is never expanded, only the name tells. One of the `queries` is named after the same table."""
    return column in queries or _SURELY_A_LINK.fullmatch(column) is not None


def links_in(steps: Iterable[Expression]) -> Links:
    """Each link of the table that the steps read, with those of the table that it leads to."""
    links = Links()
    # For a column's present name: the table that has it and its name there, or None if a step made it.
    origins: dict[str, tuple[Links, Text] | None] = {}
    for function, arguments in _calls(steps):
        names = [list(_texts(argument)) for argument in arguments]
        if function in _EXPAND and len(names) > 1 and len(names[0]) == 1:
            origin = origins.get(names[0][0], (links, names[0][0]))
            inner = origin[0].setdefault(origin[1], Links()) if origin else None
            for field, new in zip(names[1], names[-1], strict=False):
                origins[new] = None if inner is None else (inner, field)
        elif function == "Table.RenameColumns" and names:
            for old, new in zip(names[0][::2], names[0][1::2], strict=False):
                origins[new] = origins.get(old, (links, old))
        elif function not in _KEEP_COLUMNS:
            origins |= dict.fromkeys(name for listed in names for name in listed)
    return links


def related_table(link: Text, table: tuple[Text, ...]) -> tuple[Text, ...]:
    """The path of the table that a link of `table` leads to."""
    if (found := _LINK.fullmatch(link)) is None:
        return *table[:-1], link
    schema = [link.group(found, "schema")] if found["schema"] else table[-2:-1]
    return *table[:-2], *schema, link.group(found, "table")


def _calls(steps: Iterable[Expression]) -> Iterator[tuple[str, list[Expression]]]:
    """Those of `Table` functions, in the order in which they run, each with its arguments after the table."""
    for step in steps:
        if step.kind == "call" and step.parts[0].code.startswith("Table.") and step.parts[1]:
            yield from _calls(step.parts[1][:1])
            yield step.parts[0].code, step.parts[1][1:]


def _texts(argument: Expression) -> Iterator[Text]:
    if argument.kind == "text":
        yield argument.parts[0]
    elif argument.kind == "list":
        for element in argument.parts[0]:
            yield from _texts(element)
