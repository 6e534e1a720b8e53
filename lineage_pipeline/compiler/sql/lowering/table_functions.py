"""Lowers table functions: those that read files, and those that unpack a value into rows."""

import re

from sqlglot import exp

from lineage_pipeline.compiler.sql.naming_functions import FILE_READER

_KEY_VALUE = ("key", "value")
# The columns of built-in table functions. An empty name is one that the function's alias gives.
_OUTPUTS = {
    **dict.fromkeys(("json_each", "jsonb_each", "json_each_text", "jsonb_each_text", "each"), _KEY_VALUE),
    **dict.fromkeys(("json_array_elements", "jsonb_array_elements"), ("value",)),
    **dict.fromkeys(("json_array_elements_text", "jsonb_array_elements_text"), ("value",)),
    **dict.fromkeys(("generate_series", "exploding_generate_series", "generate_subscripts", "regexp_matches"), ("",)),
    **dict.fromkeys(("regexp_split_to_table", "string_to_table", "json_object_keys", "jsonb_object_keys"), ("",)),
    **dict.fromkeys(("st_dump", "st_dumppoints", "st_dumprings", "st_dumpsegments"), ("path", "geom")),
    "string_split": ("value",),
    "open_j_s_o_n": ("key", "value", "type"),
    "split_to_table": ("seq", "index", "value"),
    "strtok_split_to_table": ("seq", "index", "value"),
    "generator": (),
}
_FLATTEN = ("seq", "key", "path", "index", "value", "this")
# These make their rows from their arguments, or from the server's own state.
_GENERATOR = re.compile(
    r"json|xml|regexp|str|split|generate|sequence|numbers|zeros|range|values|unnest|pg_|duckdb_|fn_"
)
_SCALAR_ARRAYS = re.compile("split|generate_|regexp_|json_|sequence|range|to_code_points|string_to_array")


def function_name(node: exp.Expr) -> str:
    if isinstance(node, exp.Anonymous):
        return node.name.lower()
    return node.sql_name().lower() if isinstance(node, exp.Func) else ""


def is_scalar(node: exp.Expr) -> bool:
    """Whether the function's alias is a name for its one column too."""
    return "_array_elements" in function_name(node)


def makes_scalars(node: exp.Expr) -> bool:
    """Whether the elements of an array are sure to have no fields."""
    if isinstance(node, exp.Array):
        return not node.find(exp.Struct, exp.Tuple, exp.Query, exp.Column)
    return not isinstance(node, exp.Anonymous) and _SCALAR_ARRAYS.match(function_name(node)) is not None


def files_read(node: exp.Expr) -> list[exp.Expr]:
    """The paths that a file-reading function is given."""
    if not FILE_READER.fullmatch(function_name(node)):
        return []
    first = next(iter(node.expressions), None) if isinstance(node, exp.Anonymous | exp.ReadParquet) else node.this
    by_name = {given.name.lower(): given.expression for given in node.expressions if isinstance(given, exp.Kwarg)}
    first = by_name.get("path", first)
    paths = first.expressions if isinstance(first, exp.Array) else [first]
    return [path for path in paths if isinstance(path, exp.Literal) and path.is_string]


def fetches(node: exp.Expr) -> bool:
    """Whether a function's rows must come from elsewhere: it reads files, or it is given no data to make them from."""
    name = function_name(node)
    if FILE_READER.fullmatch(name) or name.endswith("_scan") or name.startswith("remote"):
        return True
    return isinstance(node, exp.Anonymous) and not _GENERATOR.match(name) and not node.find(exp.Column, exp.Query)


def output_names(node: exp.Expr, family: str) -> tuple[str, ...] | None:
    if isinstance(node, exp.Explode):
        if family == "snowflake":
            return _FLATTEN
        return ("pos", "col") if isinstance(node, exp.Posexplode) else ("col",)
    if declared := [
        column for column in node.find_all(exp.OpenJSONColumnDef, exp.JSONColumnDef, exp.ColumnDef) if column.name
    ]:
        return tuple(column.name for column in declared if not column.find_ancestor(exp.DataType))
    return _OUTPUTS.get(function_name(node))
