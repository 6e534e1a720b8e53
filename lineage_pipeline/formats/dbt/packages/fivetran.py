"""The macros of fivetran_utils that its packages' staging models stand on."""

from collections.abc import Callable, Iterable
from typing import Any

from lineage_pipeline.formats.dbt.packages.core import constant, function
from lineage_pipeline.formats.dbt.relations import RelationColumn


def _fill_staging_columns(_: object, source_columns: list[RelationColumn], staging_columns: Iterable[Any]) -> str:
    """Where the source's columns are not all known, it is taken to have those that the package expects."""
    present, is_open = {each.name.lower() for each in source_columns}, any(each.is_rest for each in source_columns)

    def item(column: Any) -> str:
        name = column["name"]
        written = source_columns[0]._naming.quote(name) if column.get("quote") and source_columns else name
        return f"{written if is_open or name.lower() in present else 'null'} as {column.get('alias') or written}"

    return ", ".join(map(item, staging_columns))


def _passed_through(context: Any, variable: str) -> list[dict[str, Any]]:
    return [each if isinstance(each, dict) else {"name": each} for each in context.variable(variable, None) or ()]


def _add_pass_through_columns(_: object, base_columns: list[Any], pass_through_var: Iterable[Any] | None) -> str:
    base_columns += (each if isinstance(each, dict) else {"name": each} for each in pass_through_var or ())
    return ""


def _fill_pass_through_columns(context: Any, pass_through_variable: str) -> str:
    columns = _passed_through(context, pass_through_variable)
    names = [each.get("alias") or each["name"] for each in columns]
    return "".join(
        f", {each.get('transform_sql') or name} as {name}" for each, name in zip(columns, names, strict=True)
    )


def _persist_pass_through_columns(
    context: Any, pass_through_variable: str, identifier: str = "", transform: str = ""
) -> str:
    names = (each.get("alias") or each["name"] for each in _passed_through(context, pass_through_variable))
    return "".join(f", {transform}({f'{identifier}.' if identifier else ''}{name}) as {name}" for name in names)


def _union_data(
    context: Any, table_identifier: str, *_: object, default_schema: str = "", default_variable: str = "", **__: object
) -> str:
    named = context.variable(default_variable, None)
    return f"select * from {named or context.names['source'](default_schema, table_identifier)}"


MACROS: dict[str, Callable[..., Any]] = {
    "fill_staging_columns": _fill_staging_columns,
    "add_pass_through_columns": _add_pass_through_columns,
    "fill_pass_through_columns": _fill_pass_through_columns,
    "persist_pass_through_columns": _persist_pass_through_columns,
    "union_data": _union_data,
    "source_relation": constant(", '' as source_relation"),
    "add_dbt_source_relation": constant(""),
    "enabled_vars": lambda context, vars: all(context.variable(each, True) for each in vars),
    "enabled_vars_one_true": lambda context, vars: any(context.variable(each, True) for each in vars),
    "string_agg": lambda _, field_to_agg, delimiter: f"string_agg({field_to_agg}, ',')",
    "array_agg": function("array_agg", "field_to_agg"),
    "max_bool": function("max", "boolean_field"),
    "ceiling": function("ceil", "num"),
    "timestamp_add": function("dbt_dateadd", "datepart interval from_timestamp", "interval from_timestamp"),
    "timestamp_diff": function("dbt_datediff", "first_date second_date datepart", "first_date second_date"),
    **dict.fromkeys(("json_parse", "json_extract"), function("dbt_json", "string string_path", "string")),
    "try_cast": function("dbt_cast", "field type", "field"),
}
