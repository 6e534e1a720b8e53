"""Sources, and the qualifiers that say which of their rows are read."""

import re

from lineage_pipeline.formats.etl.informatica.datasets import (
    AS_DESIGNED,
    designed_name,
    file_of,
    generated_sql,
    identifier,
    is_file,
    report_unknown_query,
    table_name,
    without_owner,
)
from lineage_pipeline.formats.etl.informatica.mapping import Instance
from lineage_pipeline.formats.etl.informatica.step import Step
from lineage_pipeline.sdk.dataflow import Derive, Query, Read, Sort, Table, input_column
from lineage_pipeline.sdk.frames.formulas import Formula, unknown_value
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import Text, separated

# PowerCenter's own syntax for outer joins: `{ a LEFT OUTER JOIN b ON ... }`.
_JOINED_TABLES = re.compile(r"\{\s*(?:oj\s)?([^{}]*\bjoin\b[^{}]*)\}(?:\s*and\b)?", re.IGNORECASE)
_LEADING_WHERE = re.compile(r"^\s*where\b", re.IGNORECASE)
_TRAILING_ORDER = re.compile(r"\border\s+by\b[^()]*$", re.IGNORECASE)


def source(step: Step) -> str:
    """A table that has a qualifier is read by that."""
    instance = step.instance
    if instance.connected and is_file(step, instance):
        return step.add(Read(step.place, file_of(step, designed_name(instance)), _used_fields(instance)))
    if all(taker.kind == "Source Qualifier" for taker in instance.takers):
        return ""
    connection = step.connection("$Source", *sorted(instance.takers, key=lambda taker: taker.name))
    return _table(step, instance, table_name(step, instance), connection)


def source_qualifier(step: Step) -> str:
    tables = [origin for origin in _origins(step) if not is_file(step, origin)]
    override, outputs = step.setting("Sql Query"), step.used_outputs()
    if not tables and (step.instance.links or not override):
        return step.add(Derive(step.place, step.input, step.values_of(outputs)))
    connection = step.connection("$Source", *tables)
    step.run(step.setting("Pre SQL"), connection)
    names = [port.attribute("NAME") for port in outputs]
    if not override:
        rows = _default_query(step, {table: table_name(step, table) for table in tables}, connection, names)
    elif tables and step.parameters.is_unknown(override):
        report_unknown_query(step, override)
        designed = {table: table_name(step, table).weakened(AS_DESIGNED) for table in tables}
        rows = _default_query(step, designed, connection, names)
    else:  # Its columns feed the ports that are connected onwards, by position.
        rows = step.add(Read(step.place, Query(step.parameters.in_sql(override), connection), names, by_position=True))
    step.run(step.setting("Post SQL"), connection)
    return rows


def _origins(step: Step) -> list[Instance]:
    qualifier = step.instance
    listed = (element.get("NAME") for element in qualifier.element.children("ASSOCIATED_SOURCE_INSTANCE"))
    associated = (step.mapping.instances.get(f"{qualifier.prefix}{name}".lower()) for name in listed)
    linked = (link.origin.instance for link in qualifier.links.values())
    return [origin for origin in dict.fromkeys([*linked, *associated]) if origin]


def _used_fields(origin: Instance) -> list[Text]:
    """A source whose definition is missing has the fields that its links name."""
    ports = origin.ports
    return [ports[key].attribute("NAME") if key in ports else name for key, name in origin.connected.items()]


def _table(step: Step, origin: Instance, name: Text, connection: Connection) -> str:
    unused = [port.attribute("NAME") for key, port in origin.ports.items() if key not in origin.connected]
    return step.add(Read(step.place, Table(name, connection, unused_columns=unused), _used_fields(origin)))


def _default_query(step: Step, tables: dict[Instance, Text], connection: Connection, names: list[Text]) -> str:
    """What PowerCenter sends where there is no override."""
    links = step.instance.links
    fed = [name for name in names if name.lower() in links and links[name.lower()].origin.instance in tables]
    join, condition = (step.parameters.in_sql(step.setting(name)) for name in ("User Defined Join", "Source Filter"))
    if len(tables) == 1 and not (join or condition):
        columns = [input_column(links[name.lower()].origin.name).named(name) for name in fed]
        ((table, own_name),) = tables.items()
        rows = step.add(Derive(step.place, _table(step, table, own_name, connection), columns))
    else:
        origins = (links[name.lower()].origin for name in fed)
        fields = [_qualified(tables[origin.instance], origin.name) for origin in origins]
        conditions = [join, condition] if join else [*_key_joins(step, tables), condition]
        sql = _select(step, fields, list(tables.values()), conditions)
        rows = step.add(Read(step.place, Query(sql, connection), fed, by_position=True))
    count = step.setting("Number Of Sorted Ports")
    rows = step.add(Sort(step.place, rows, list(map(input_column, fed[: int(count) if count.isdecimal() else 0]))))
    unlinked = unknown_value(step.place) if step.setting("Sql Query") else Formula()  # Only an override can feed it.
    others = [unlinked.named(name) for name in names if name not in fed]
    return step.add(Derive(step.place, rows, others, keeps_input=True))


def _qualified(table: Text, column: Text) -> Text:
    return separated(".", [Text(without_owner(table), column.place), identifier(column)])


def _key_joins(step: Step, tables: dict[Instance, Text]) -> list[Text]:
    """Without a join of the user's, tables are joined by the foreign keys in their definitions."""
    by_name, joins = {str(designed_name(table)): name for table, name in tables.items()}, []
    for table, name in tables.items():
        for port in table.ports.values():
            if (parent := by_name.get(port.get("REFERENCEDTABLE"))) and parent != name:
                own, other = (
                    _qualified(name, port.attribute("NAME")),
                    _qualified(parent, port.attribute("REFERENCEDFIELD")),
                )
                joins.append(generated_sql(step, own, " = ", other))
    return joins


def _select(step: Step, fields: list[Text], tables: list[Text], conditions: list[Text]) -> Text:
    tests, order = [], Text("", step.place)
    for condition in conditions:
        if found := _JOINED_TABLES.search(condition):
            inside = set(re.findall(r"[\w$#]+", found[1].lower()))
            others = [table for table in tables if without_owner(table).lower() not in inside]
            tables, condition = [condition.group(found, 1), *others], condition.sub(_JOINED_TABLES, lambda _: "")
        if found := _TRAILING_ORDER.search(condition):
            condition, order = condition.part(0, found.start()), condition.group(found)
        if test := condition.sub(_LEADING_WHERE, lambda _: "").stripped():
            tests.append(generated_sql(step, "(", test, "\n)"))  # It may end in a comment.
    columns = separated(", ", fields) if fields else "1"
    where = ("\nWHERE ", separated(" AND ", tests)) if tests else ()
    return generated_sql(step, "SELECT ", columns, " FROM ", separated(", ", tables), *where, "\n", order)
