"""Lookups, both those that are connected and those that expressions call."""

import re

from lineage_pipeline.formats.etl.informatica.datasets import (
    AS_DESIGNED,
    file_of,
    generated_sql,
    is_file,
    report_unknown_query,
)
from lineage_pipeline.formats.etl.informatica.step import Step, looked_up_stream
from lineage_pipeline.sdk.dataflow import Dataset, Derive, Join, Opaque, Query, Read, Table, input_column
from lineage_pipeline.sdk.expressions import CONDITION
from lineage_pipeline.sdk.frames.formulas import computed
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.text import Text


def lookup(step: Step) -> str:
    instance, condition = step.instance, step.setting("Lookup condition")
    looked_up = _add_looked_up_rows(step)
    if not instance.links:
        return looked_up
    rows = step.input
    step.values |= {
        port.get("NAME").lower(): input_column(port.attribute("NAME"), looked_up)
        for port in instance.ports_of_type("LOOKUP")
    }
    match, columns = step.expression(condition), []
    for port in step.used_outputs():
        name, value = port.attribute("NAME"), step.value(port)
        if "DYNLOOKUP" in port.get("PORTTYPE") or name == "NewLookupRow":
            value = computed(name, (CONDITION, [match]), name=name)
        elif port.get("REF_FIELD") and step.setting("Dynamic Lookup Cache") == "YES":
            # A dynamic cache also takes in new rows, and then gives their values.
            value = computed(name, (Role.IDENTITY, [value, step.expression(port.attribute("REF_FIELD"))]), name=name)
        columns.append(value)
    return step.add(Derive(step.place, step.add(Join(step.place, [rows], [match], lookups=[looked_up])), columns))


def _add_looked_up_rows(step: Step) -> str:
    """With the columns that are used: an override need not select the others."""
    instance, stream = step.instance, looked_up_stream(step.instance)
    if step.setting("Source Type") == "Source Qualifier":
        name = step.setting("Lookup table name")
        pipelines = [other for other in step.mapping.instances.values() if other.name == f"{instance.prefix}{name}"]
        return step.add(Opaque(step.place, [other.name for other in pipelines], "pipeline lookup", name=stream))
    used = instance.connected.keys() | set(re.findall(r"[\w$#@]+", step.setting("Lookup condition").lower()))
    used |= {port.get("NAME").lower() for port in instance.return_ports}
    names = [port.attribute("NAME") for port in instance.ports_of_type("LOOKUP")]
    dataset = _dataset(step, [name for name in names if name.lower() not in used])
    return step.add(Read(step.place, dataset, [name for name in names if name.lower() in used], name=stream))


def _dataset(step: Step, unused: list[Text]) -> Dataset:
    table = step.parameters.in_name(step.setting("Lookup table name"))
    is_named = bool(table) and not step.recorder.holes.is_whole(table)
    if is_file(step, step.instance):
        return file_of(step, table if is_named else step.definition.attribute("NAME"))
    side = "$Source" if step.setting("Connection Information").lower() == "$source" else "$Target"
    connection = step.connection(side)
    if override := step.setting("Lookup Sql Override"):
        if not (is_named and step.parameters.is_unknown(override)):
            return Query(step.parameters.in_sql(override), connection)
        report_unknown_query(step, override)
        table = table.weakened(AS_DESIGNED)
    if condition := step.parameters.in_sql(step.setting("Lookup Source Filter")):
        return Query(generated_sql(step, "SELECT * FROM ", table, " WHERE ", condition), connection)
    return Table(table, connection, unused_columns=unused)
