"""Stand-ins for the macros of fivetran_utils that Fivetran's staging models use."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from lineage_pipeline.formats.dbt.documents import listed
from lineage_pipeline.formats.dbt.packages import core
from lineage_pipeline.formats.dbt.packages.core import constant, function
from lineage_pipeline.formats.dbt.packages.utils import union_relations
from lineage_pipeline.formats.dbt.relations import RelationColumn


def _fill_staging_columns(_: object, source_columns: list[RelationColumn], staging_columns: Iterable[Any]) -> str:
    """Where the source's columns are not all known, it is taken to have those that the package expects."""
    present, is_open = (
        {source_column.name.lower() for source_column in source_columns},
        any(source_column.is_rest for source_column in source_columns),
    )

    def item(column: Any) -> str:
        name = column["name"]
        written = source_columns[0]._naming.quote(name) if column.get("quote") and source_columns else name
        return f"{written if is_open or name.lower() in present else 'null'} as {column.get('alias') or written}"

    return ", ".join(map(item, staging_columns))


def _passed_through(context: Any, variable: str) -> list[dict[str, Any]]:
    return [
        column if isinstance(column, dict) else {"name": column} for column in context.variable(variable, None) or ()
    ]


def _add_pass_through_columns(_: object, base_columns: list[Any], pass_through_var: Iterable[Any] | None) -> str:
    base_columns += (column if isinstance(column, dict) else {"name": column} for column in pass_through_var or ())
    return ""


def _fill_pass_through_columns(context: Any, pass_through_variable: str) -> str:
    columns = _passed_through(context, pass_through_variable)
    names = [column.get("alias") or column["name"] for column in columns]
    return "".join(
        f", {column.get('transform_sql') or name} as {name}" for column, name in zip(columns, names, strict=True)
    )


def _persist_pass_through_columns(
    context: Any, pass_through_variable: str, identifier: str = "", transform: str = ""
) -> str:
    names = (column.get("alias") or column["name"] for column in _passed_through(context, pass_through_variable))
    return "".join(f", {transform}({f'{identifier}.' if identifier else ''}{name}) as {name}" for name in names)


def _calculated_fields(context: Any, variable: str) -> str:
    return "".join(f", {column['transform_sql']} as {column['name']}" for column in _passed_through(context, variable))


def _pivot_json_extract(_: object, string: object, list_of_properties: Iterable[Any]) -> str:
    names = (
        list_of_property.get("alias") or list_of_property["name"]
        if isinstance(list_of_property, dict)
        else list_of_property
        for list_of_property in list_of_properties
    )
    return ", ".join(f"dbt_json({string}) as {re.sub('[ .]', '_', str(name))}" for name in names)


def _remove_prefix(_: object, columns: list[RelationColumn], prefix: str = "", exclude: Iterable[str] = ()) -> str:
    gone = {name.lower() for name in exclude}
    return ", ".join(
        f"{column.quoted} as {column.name[len(prefix) :]}"
        if column.name.lower().startswith(prefix.lower())
        else column.quoted
        for column in columns
        if column.name.lower() not in gone
    )


def _united(context: Any, places: Iterable[tuple[object, object]], table: object) -> str:
    """The table of that name in each database and schema."""
    relations = [context.names["adapter"].get_relation(database, schema, table) for database, schema in places]
    return union_relations(context, relations)


def _union_data(
    context: Any,
    table_identifier: str,
    database_variable: str = "",
    schema_variable: str = "",
    default_database: str = "",
    default_schema: str = "",
    default_variable: str = "",
    union_schema_variable: str = "union_schemas",
    union_database_variable: str = "union_databases",
) -> str:
    variable = context.variable
    if schemas := variable(union_schema_variable, None):
        database = variable(database_variable, default_database)
        return _united(context, ((database, schema) for schema in listed(schemas)), table_identifier)
    if databases := variable(union_database_variable, None):
        schema = variable(schema_variable, default_schema)
        return _united(context, ((database, schema) for database in listed(databases)), table_identifier)
    named = variable(default_variable, None)
    return f"select * from {named or context.names['source'](default_schema, table_identifier)}"


def _union_connections(
    context: Any,
    connection_dictionary: str,
    single_source_name: str,
    single_table_name: str,
    default_identifier: str | None = None,
) -> str:
    source, connections = context.names["source"], context.variable(connection_dictionary, None)
    if not connections:
        return f"select * from {source(single_source_name, single_table_name)}"
    if context.variable("has_defined_sources", False):
        return union_relations(context, [source(connection["name"], single_table_name) for connection in connections])
    database = context.names["target"]["database"]
    places = (
        (connection.get("database") or database, connection.get("schema") or single_source_name)
        for connection in connections
    )
    table = default_identifier or single_table_name
    return _united(context, places, context.variable(f"{single_source_name}_{single_table_name}_identifier", table))


def _partition_by_source_relation(
    context: Any,
    package_name: str,
    has_other_partitions: str = "yes",
    alias: str | None = None,
    package_prefix_union_variable: bool = True,
) -> str:
    prefix = f"{package_name}_" if package_prefix_union_variable else ""
    variables = (f"{package_name}_sources", f"{prefix}union_schemas", f"{prefix}union_databases")
    if all(len(listed(context.variable(variable, None))) < 2 for variable in variables):
        return ""
    return f"{'partition by' if has_other_partitions == 'no' else ','} {f'{alias}.' if alias else ''}source_relation"


def _percentile(_: object, percentile_field: object, partition_field: object, percent: object) -> str:
    return f"percentile_cont({percentile_field}, {percent}) over (partition by {partition_field})"


def _first_value(
    _: object, first_value_field: object, partition_field: object, order_by_field: object, order: str = "asc"
) -> str:
    return f"first_value({first_value_field}) over (partition by {partition_field} order by {order_by_field} {order})"


MACROS: dict[str, Callable[..., Any]] = {
    "fill_staging_columns": _fill_staging_columns,
    "add_pass_through_columns": _add_pass_through_columns,
    "fill_pass_through_columns": _fill_pass_through_columns,
    "persist_pass_through_columns": _persist_pass_through_columns,
    "union_data": _union_data,
    "union_connections": _union_connections,
    "union_relations": lambda context, relations, aliases=None, *more, **named: union_relations(
        context, relations, *more, **named
    ),
    **dict.fromkeys(("source_relation", "apply_source_relation"), constant(", '' as source_relation")),
    "partition_by_source_relation": _partition_by_source_relation,
    **dict.fromkeys(
        ("add_dbt_source_relation", "empty_variable_warning", "warn_empty_tables_on_run_end"), constant("")
    ),
    "calculated_fields": _calculated_fields,
    "pivot_json_extract": _pivot_json_extract,
    "remove_prefix_from_columns": _remove_prefix,
    "percentile": _percentile,
    "first_value": _first_value,
    "dummy_coalesce_value": constant("''"),
    "wrap_in_quotes": lambda context, object_to_quote: context.names["adapter"].quote(object_to_quote),
    "extract_url_parameter": function("dbt_url_parameter", "field url_parameter", "field"),
    "fivetran_date_spine": core.MACROS["date_spine"],
    "enabled_vars": lambda context, vars: all(context.variable(var, True) for var in vars),
    "enabled_vars_one_true": lambda context, vars: any(context.variable(var, True) for var in vars),
    "string_agg": lambda _, field_to_agg, delimiter: f"string_agg({field_to_agg}, ',')",
    "array_agg": function("array_agg", "field_to_agg"),
    "max_bool": function("max", "boolean_field"),
    "ceiling": function("ceil", "num"),
    "timestamp_add": function("dbt_dateadd", "datepart interval from_timestamp", "interval from_timestamp"),
    "timestamp_diff": function("dbt_datediff", "first_date second_date datepart", "first_date second_date"),
    **dict.fromkeys(("json_parse", "json_extract"), function("dbt_json", "string string_path", "string")),
    "try_cast": function("dbt_cast", "field type", "field"),
}
