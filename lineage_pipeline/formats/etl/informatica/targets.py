"""Targets, and whether their rows are inserted, updated or deleted."""

import re

from lineage_pipeline.formats.etl.informatica.datasets import designed_name, file_of, is_file, table_name
from lineage_pipeline.formats.etl.informatica.repository import setting
from lineage_pipeline.formats.etl.informatica.step import Step
from lineage_pipeline.sdk.dataflow import Filter, Query, Table, Write, input_column

_PORT_IN_SQL = re.compile(r":TU\.([\w$#]+)", re.IGNORECASE)
_STRATEGIES = {"1": "update", "DD_UPDATE": "update", "2": "delete", "DD_DELETE": "delete"}


def target(step: Step) -> str:
    instance, rows = step.instance, step.input
    is_stored = {key: port.get("ISFILENAMEFIELD") != "YES" for key, port in instance.ports.items()}
    columns = [input_column(link.port) for key, link in instance.links.items() if is_stored.get(key, True)]
    if is_file(step, instance):
        if step.setting("Output Type") == "Command":
            step.parameters.run_command(step.setting("Command"))
        return step.add(Write(step.place, rows, file_of(step, designed_name(instance)), columns))
    connection, operation = step.connection("$Target"), _operation(step)
    # The definition's own names are references, so that they are renamed with the links'.
    listed = [port.attribute("NAME") for port in instance.ports.values()]
    table, override = (
        Table(table_name(step, instance), connection, unused_columns=listed),
        step.setting("Update Override"),
    )
    step.run(step.setting("Pre SQL"), connection)
    if operation == "delete":
        keys = [port for port in instance.ports.values() if "PRIMARY" in port.get("KEYTYPE")]
        step.add(Write(step.place, step.add(Filter(step.place, rows, step.values_of(keys))), table, []))
    elif not (override and operation == "update"):
        step.add(Write(step.place, rows, table, columns))
    if override and operation in ("update", "any"):
        sql = step.parameters.in_sql(override)
        values = [step.expression(sql.group(found, 1), found[1]) for found in _PORT_IN_SQL.finditer(sql)]
        step.add(
            Write(step.place, rows, Query(sql.sub(_PORT_IN_SQL, lambda found: f":{found[1]}"), connection), values)
        )
    step.run(step.setting("Post SQL"), connection)
    return rows


def _operation(step: Step) -> str:
    """`insert`, `update` or `delete` if that is done with all rows, and else `any`."""
    treated_as = (setting(step.session.layers, "Treat source rows as") or "data driven").lower()
    if treated_as != "data driven":
        return treated_as
    operations, pending, seen = set(), [step.instance], {step.instance}
    while pending:
        instance = pending.pop()
        if instance.kind == "Update Strategy":
            code = step.session.setting(instance, "Update Strategy Expression") or ""
            operations.add(_STRATEGIES.get(code.upper(), "any"))
            continue
        origins = {link.origin.instance for link in instance.links.values()} - seen
        if instance.kind in ("Source Qualifier", "Source Definition"):
            operations.add("any")
        seen |= origins
        pending += origins
    return operations.pop() if len(operations) == 1 else "any"
