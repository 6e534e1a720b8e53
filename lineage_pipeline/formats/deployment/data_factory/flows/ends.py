"""The sources and sinks of a data flow."""

from collections.abc import Mapping

from lineage_pipeline.formats.deployment.data_factory.flows.script import declarations
from lineage_pipeline.formats.deployment.data_factory.flows.streams import Column, Stream, Transformation
from lineage_pipeline.formats.deployment.data_factory.flows.transformations import replace_columns, select
from lineage_pipeline.formats.deployment.data_factory.stores import Store, linked_store, store_of
from lineage_pipeline.sdk.dataflow import Action, Dataset, Derive, Opaque, Query, Read, Table, Write, input_column
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import PlacedMapping, listed, section
from lineage_pipeline.sdk.frames.formulas import Formula
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text, composed, separated

_OF_INLINE_DATASET = ("tableName", "schemaName", "fileSystem", "container", "folderPath", "fileName")


def store_at(node: Transformation, end: PlacedMapping, given: Mapping[str, Text]) -> Store:
    """`end` is the step's entry among the flow's `sources` or `sinks`."""
    scope, place, prefix = node.scope, node.place, f"{node.step.name}."
    if dataset := section(end, "dataset"):
        passed = {key.removeprefix(prefix): given[key] for key in given if key.startswith(prefix)}
        parameters = PlacedMapping(section(dataset, "parameters") | passed)
        store = store_of(scope, PlacedMapping(dataset | {"parameters": parameters}), PlacedMapping(), place)
    else:
        store = linked_store(scope, PlacedMapping(linkedServiceName=section(end, "linkedService")), place)
        store.settings = {key: node.option(key) for key in _OF_INLINE_DATASET if key in node.step.options}
        store.settings["database"] = node.option("databaseName")
    if paths := listed(node.option("wildcardPaths")):
        store.settings |= {"wildcardFolderPath": paths[0], "wildcardFileName": Text("*", place)}
        if paths[1:]:
            node.report(node.step.options["wildcardPaths"], "only the first of these paths is followed")
    elif names := listed(node.option("partitionFileNames")):
        store.settings["wildcardFileName"] = names[0]
    return store


def source(node: Transformation, store: Store) -> None:
    step, dataset = node.step, _source_dataset(node, store)
    declared = declarations(step.clause("output"))
    if dataset is None:
        node.give(Opaque(node.place, [], f"source of type {store.description}", name=step.name), Stream())
        return
    names, may_drift = [column.name for column in declared], node.option("allowSchemaDrift") is True
    stream = Stream([Column(column.name, step.name, column.type) for column in declared], is_open=not declared)
    if may_drift and declared and not isinstance(dataset, Query):
        stream.drifts_from = (node.flow.add(Read(node.place, dataset)),)
    if file_column := node.option("rowUrlColumn"):
        rows = node.flow.add(
            Read(node.place, dataset, [name for name in names if name != file_column], drifts=may_drift)
        )
        added = Formula(name=node.scope.as_text(file_column, node.place))
        node.give(Derive(node.place, rows, [added], keeps_input=True, name=step.name), stream)
    else:
        node.give(Read(node.place, dataset, names, drifts=may_drift, name=step.name), stream)


def _source_dataset(node: Transformation, store: Store) -> Dataset | None:
    dataset = store.dataset()
    if dataset and (query := node.scope.as_text(node.option("query"), node.place)):
        return Query(query, store.flow_connection)
    if procedure := node.scope.as_text(node.option("procedureName"), node.place):
        schema = node.scope.as_text(node.option("schemaName"), node.place)
        name = separated(".", [schema, procedure] if schema else [procedure])
        return Query(composed("EXEC {}", node.place, name), store.connection)
    return dataset


def sink(node: Transformation, store: Store) -> None:
    """With no mapping, its columns go by name. A cache sink only keeps its rows for `name#lookup(key)`."""
    _map_columns(node, store)
    if node.option("store") == "cache":
        return
    _run_statements(node, store, "preSQLs")
    if target := store.target():
        node.flow.add(Write(node.place, node.step.name, target))
    _run_statements(node, store, "postSQLs")


def _map_columns(node: Transformation, store: Store) -> None:
    """A sink that lists its columns takes no others, unless it allows drift and is a file or makes its table anew."""
    taken = {column.name.lower() for column in declarations(node.step.clause("input"))}
    may_drift = node.option("allowSchemaDrift") is True
    may_grow = may_drift and (node.option("recreate") is True or not isinstance(store.dataset(), Table))
    names = [Text(column.name, node.place) for column in node.rows.visible]
    if not taken or may_grow or node.step.clause("mapColumn") or node.rows.is_open:
        select(node)
    elif not may_drift:
        replace_columns(node, [input_column(name) for name in names if name.lower() in taken])
    else:
        if left_out := [name for name in names if name.lower() not in taken]:
            reason = f"the sink lists no column {', '.join(left_out)}, so its table is not taken to get them"
            node.scope.recorder.report(node.place, GapCode.TARGET_COLUMNS_UNKNOWN, reason)
        node.give(Derive(node.place, node.input, [], keeps_input=True, drops=left_out, name=node.step.name), node.rows)


def _run_statements(node: Transformation, store: Store, option: str) -> None:
    runner = SqlRunner(node.scope.recorder, node.place, store.flow_connection)
    statements = [node.scope.as_text(sql, node.place) for sql in listed(node.option(option))]
    node.flow.add(Action(node.place, lambda: [runner.run(sql) for sql in statements]))
