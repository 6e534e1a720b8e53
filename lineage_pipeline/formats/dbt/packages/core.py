"""Stand-ins for dbt's own macros. Each takes the context as its first argument."""

from collections.abc import Callable
from typing import Any


def function(name: str, parameters: str, values: str = "") -> Callable[..., str]:
    """A macro that computes from those of its `parameters` that are `values`; by default from all."""
    names = parameters.split()

    def call(_: object, *arguments: object, **named: object) -> str:
        given = dict(zip(names, arguments, strict=False)) | named
        operands = [given[name] for name in values.split() or names if given.get(name) is not None]
        flat = (part for operand in operands for part in (operand if isinstance(operand, list | tuple) else [operand]))
        return f"{name}({', '.join(map(str, flat))})"

    return call


def constant(sql: object) -> Callable[..., Any]:
    return lambda *_, **__: sql


def _cast(_: object, field: object, type: object) -> str:
    return f"dbt_cast({field})"


def _listagg(
    _: object, measure: object, delimiter_text: object = "','", order_by_clause: object = None, limit_num: object = None
) -> str:
    return f"string_agg({measure}, ',' {order_by_clause or ''})"


def _schema_name(context: Any, custom_schema_name: object = None, node: object = None) -> str:
    default = context.names["target"]["schema"]
    return str(default if custom_schema_name is None else f"{default}_{str(custom_schema_name).strip()}")


def _schema_name_for_env(context: Any, custom_schema_name: object = None, node: object = None) -> str:
    target = context.names["target"]
    return str(custom_schema_name).strip() if custom_schema_name and target["name"] == "prod" else str(target["schema"])


def _alias_name(_: object, custom_alias_name: object = None, node: Any = None) -> str:
    if custom_alias_name:
        return str(custom_alias_name).strip()
    return f"{node['name']}_v{str(node['version']).replace('.', '_')}" if node.get("version") else str(node["name"])


def _database_name(context: Any, custom_database_name: object = None, node: object = None) -> str:
    return str(custom_database_name or context.names["target"]["database"])


_TYPES = {
    "string": "varchar",
    "timestamp": "timestamp",
    "float": "float",
    "numeric": "numeric(28, 6)",
    "bigint": "bigint",
    "int": "integer",
    "boolean": "boolean",
}

MACROS: dict[str, Callable[..., Any]] = {
    **{f"type_{name}": constant(sql) for name, sql in _TYPES.items()},
    **dict.fromkeys(
        (
            "current_timestamp",
            "current_timestamp_backcompat",
            "current_timestamp_in_utc_backcompat",
            "current_timestamp_in_utc",
        ),
        constant("current_timestamp"),
    ),
    "dateadd": function("dbt_dateadd", "datepart interval from_date_or_timestamp", "interval from_date_or_timestamp"),
    "datediff": function("dbt_datediff", "first_date second_date datepart", "first_date second_date"),
    "date_trunc": function("dbt_date_trunc", "datepart date", "date"),
    "last_day": function("dbt_last_day", "date datepart", "date"),
    "date": function("dbt_date", "year month day"),
    "concat": function("dbt_concat", "fields"),
    "hash": function("md5", "field"),
    "length": function("length", "expression"),
    "position": function("dbt_position", "substring_text string_text"),
    "replace": function("dbt_replace", "field old_chars new_chars"),
    "right": function("dbt_right", "string_text length_expression"),
    "split_part": function("dbt_split_part", "string_text delimiter_text part_number"),
    "cast_bool_to_text": function("dbt_cast", "field"),
    "any_value": function("any_value", "expression"),
    "bool_or": function("bool_or", "expression"),
    "array_construct": function("dbt_array", "inputs data_type", "inputs"),
    "array_append": function("dbt_array_append", "array new_element"),
    "array_concat": function("dbt_array_concat", "array_1 array_2"),
    "equals": lambda _, expr1, expr2: f"(({expr1}) = ({expr2}))",
    "cast": _cast,
    "safe_cast": _cast,
    "listagg": _listagg,
    "string_literal": lambda _, value: f"'{value}'",
    "escape_single_quotes": lambda _, expression: str(expression).replace("'", "''"),
    "except": constant("except distinct"),
    "intersect": constant("intersect distinct"),
    "should_full_refresh": constant(False),
    "generate_schema_name": _schema_name,
    "generate_schema_name_for_env": _schema_name_for_env,
    "generate_alias_name": _alias_name,
    "generate_database_name": _database_name,
    "date_spine": lambda _, datepart, start_date, end_date: (
        f"select dbt_date_spine({start_date}, {end_date}) as date_{datepart}"
    ),
    "generate_series": constant("select 1 as generated_number"),
}
