"""Works out the name that the engine gives to an output column with no alias."""

from sqlglot import exp

# PostgreSQL calls a column after its function. These have no token of that name in the tree.
_POSTGRES_NAMES: dict[type[exp.Expr], str] = {
    exp.Case: "case",
    exp.Array: "array",
    exp.Exists: "exists",
    exp.Extract: "extract",
    exp.Tuple: "row",
    exp.AtTimeZone: "timezone",
    exp.Trim: "btrim",
    exp.GroupConcat: "string_agg",
    exp.CurrentDate: "current_date",
}
# A cast or a CASE around one of these names the column itself.
_WEAK_NAMES = ("?column?", "case")
_POSTGRES_TYPES = {
    "smallint": "int2",
    "int": "int4",
    "bigint": "int8",
    "real": "float4",
    "double precision": "float8",
    "decimal": "numeric",
    "boolean": "bool",
    "char": "bpchar",
}
_WRAPPERS = (exp.Paren, exp.Cast, exp.Bracket, exp.Collate, exp.Window, exp.Filter, exp.WithinGroup)


def naming_node(node: exp.Expr) -> exp.Identifier | None:
    """The column or field that lends the output its name."""
    while isinstance(node, exp.Paren | exp.Cast):
        node = node.this
    name = node.this if isinstance(node, exp.Column) else node.expression if isinstance(node, exp.Dot) else None
    return name if isinstance(name, exp.Identifier) else None


def postgres_name(node: exp.Expr, source: str) -> str:
    """`source` is the text that was parsed."""
    cast = None
    while isinstance(node, _WRAPPERS):
        cast = cast or (node if isinstance(node, exp.Cast) else None)
        node = node.this
    name = _postgres_name(node, source)
    return _type_name(cast) if cast and name in _WEAK_NAMES else name


def _type_name(cast: exp.Cast) -> str:
    name = cast.to.sql("postgres").lower().partition("(")[0].removesuffix("[]").rpartition(".")[2]
    return _POSTGRES_TYPES.get(name, name)


def _postgres_name(node: exp.Expr, source: str) -> str:
    if isinstance(node, exp.Case) and (otherwise := node.args.get("default")):
        while isinstance(otherwise, _WRAPPERS):
            otherwise = otherwise.this
        name = _postgres_name(otherwise, source)
        return "case" if name in _WEAK_NAMES else name
    if isinstance(node, exp.Subquery | exp.Column) and (inner := node.unnest()):
        first = inner.selects[0] if isinstance(inner, exp.Query) and inner.selects else inner
        if isinstance(first, exp.Alias | exp.Column):
            identifier = first.args.get("alias") or first.this
            return first.alias_or_name if identifier.args.get("quoted") else first.alias_or_name.lower()
        return postgres_name(first, source)
    if isinstance(node, exp.Dot):
        node = node.expression
    start, end = node.meta_get("start"), node.meta_get("end")
    if isinstance(node, exp.Func) and start is not None and (word := source[start : end + 1]).isidentifier():
        return word.lower()
    if isinstance(node, exp.Func) and not isinstance(node, exp.Binary):
        return _POSTGRES_NAMES.get(type(node)) or node.sql_name().lower()
    return _POSTGRES_NAMES.get(type(node), "?column?")
