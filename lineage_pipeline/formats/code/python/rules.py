"""Lists the rules for library calls, in the order in which they are tried."""

from lineage_pipeline.formats.code.python.airflow import context, dags, declared, operators
from lineage_pipeline.formats.code.python.frames import functions, row_fields
from lineage_pipeline.formats.code.python.frames.storage import THROUGH_VALUES
from lineage_pipeline.formats.code.python.functions import Function, Instance, arguments_supplied_by
from lineage_pipeline.formats.code.python.libraries import (
    Rule,
    bigquery,
    bindings,
    bucket_listings,
    builtins,
    clients,
    dagster,
    dagster_resources,
    databases,
    dataframes,
    declared_pipelines,
    dlt_pipelines,
    files,
    glue,
    ibis,
    iceberg,
    ini_files,
    jvm_settings,
    jvm_values,
    listings,
    luigi,
    managers,
    orm,
    orm_models,
    patterns,
    prefect,
    processes,
    records,
    settings,
    snowpark,
    spark,
    sqlframe,
    sqlmesh,
    streams,
    swift,
    table_lists,
    unread,
    unscanned,
    urls,
    web,
)
from lineage_pipeline.formats.code.python.parameters import commands, environment
from lineage_pipeline.formats.code.python.parameters import rules as parameters
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, dotted, frames_in

# These take a value that branches left open as it is. Those that follow see each of its options.
_FOR_ANY_VALUE: tuple[Rule, ...] = (
    parameters.rule,
    builtins.rule,
    jvm_values.rule,
    dags.rule,
    operators.rule,
    functions.column_function,
)
_FOR_EACH_OPTION: tuple[Rule, ...] = (
    sqlmesh.rule,
    row_fields.rule,
    unread.rule,
    ibis.rule,
    iceberg.rule,
    sqlframe.rule,
    settings.rule,
    ini_files.rule,
    jvm_settings.rule,
    dagster.rule,
    table_lists.rule,
    listings.rule,
    bucket_listings.rule,
    patterns.rule,
    urls.rule,
    records.rule,
    declared.rule,
    web.rule,
    luigi.rule,
    dlt_pipelines.rule,
    files.rule,
    processes.rule,
    streams.rule,
    glue.rule,
    snowpark.rule,
    spark.rule,
    dataframes.rule,
    bigquery.rule,
    swift.rule,
    clients.rule,
    managers.rule,
    orm.rule,
    databases.rule,
    dataframes.unknown_helper,
    functions.over_columns,
)
# Each gives None for an attribute that is not its own.
_ATTRIBUTES = (
    orm_models.name_asked_for,
    bucket_listings.key_of_object,
    databases.part_of_reference,
    dagster_resources.of_context,
    context.identifier,
    settings.of_django,
    ibis.attribute,
)
# These hand data on as it is.
_CARRIERS = frozenset({
    "read", "getvalue", "decode", "encode", "BytesIO", "StringIO", "result", "fetchall", "fetchmany", "to_arrow",
    "readall", "all", "open", "TextIOWrapper", "GzipFile", "compress", "decompress", "list", "tuple", "mappings",
    "from_pandas", "from_batches", "read_all",
})  # fmt: skip


class KnownLibraries:
    def call(self, callee: Unknown, call: Call) -> Value:
        if (result := _first(_FOR_ANY_VALUE, callee, call)) is MISSING:
            result = call.machine.each_way(call, lambda way: _first(_FOR_EACH_OPTION, callee, way), callee)
        return _unknown_call(callee, call) if result is MISSING else result

    def attribute(self, value: Unknown, at: Call) -> Value:
        """For a bare name, the arguments of `at` are the libraries that were imported with a star."""
        for module in at.args if value.parent is None else ():
            if functions.is_spark_module(module) and functions.could_be_spark_function(value.name):
                return dotted(f"{module.path}.{value.name}")
        if (parameter := parameters.attribute(value, at)) is not MISSING:
            return parameter
        for known in _ATTRIBUTES:
            if (found := known(value, at)) is not None:
                return found
        orm_models.note_attribute(value, at)
        return bindings.named_field(value, at) or luigi.path_of(value) or settings.attribute(value, at)

    def decorate(self, decorator: Value, function: Function, at: Call) -> Value:
        if isinstance(decorator, Function):
            function.supplied += arguments_supplied_by(decorator.node)
        if not isinstance(decorator, Unknown):
            return function
        if functions.is_spark_module(decorator):
            return decorator if decorator.called else decorator.after(at)
        decorators = (
            dags.decorate,
            dagster.decorate,
            prefect.decorate,
            dlt_pipelines.decorate,
            declared_pipelines.decorate,
            sqlmesh.decorate,
            commands.decorate,
        )
        return next(
            (result for rule in decorators if (result := rule(decorator, function, at)) is not MISSING), function
        )

    def instantiated(self, instance: Instance, call: Call) -> Value:
        luigi.adopt(instance, call)
        environment.fill_settings(instance, call)
        records.fill_fields(instance, call)
        orm.note_new_row(instance, call)
        unread.report_new_row(instance, call)
        return operators.from_subclass(instance, call)


def _first(rules: tuple[Rule, ...], callee: Unknown, call: Call) -> Value:
    for rule in rules:
        if (result := rule(callee, call)) is not MISSING:
            return result
    return MISSING


def _unknown_call(callee: Unknown, call: Call) -> Value:
    """Its result is made from all that it was given, and so is any file among that which is open for writing."""
    unscanned.note_names(callee, call)
    unscanned.report_transfer(callee, call)
    unscanned.report_data_library(callee, call)
    parameters.note_callbacks(call)
    result = callee.after(call)
    result.sink = next(
        (value.sink for value in (callee, *call.values) if isinstance(value, Unknown) and value.sink), None
    )
    if result.sink and (frames := frames_in(call.values) + call.recorder.frames_in_text(*call.values)):
        call.transfers.pour(result.sink, frames, THROUGH_VALUES)
    if callee.name in _CARRIERS or (callee.name in ("__getitem__", "get") and call.get(0) == "Body"):
        result.is_exact = len(result.frames) == 1 and any(
            getattr(value, "is_exact", False) for value in (callee, *call.values)
        )
    return result
