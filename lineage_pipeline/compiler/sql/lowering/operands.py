"""Gives each operand of a syntax node its role, such as CONDITIONAL for the test of a CASE."""

from collections.abc import Iterable, Mapping

from sqlglot import exp

from lineage_pipeline.compiler.sql.tokens import keywords
from lineage_pipeline.core.model.edges import Role

# Operands with a role of None take that of the node itself.
Operands = Iterable[tuple[exp.Expr, Role | None]]

# These return one of their operands, or a collection of them, so that a struct keeps its fields.
KEEP_SHAPE = (
    *(exp.Coalesce, exp.If, exp.Case, exp.Paren, exp.Bracket, exp.Array, exp.ArrayConcat, exp.ArrayReverse),
    *(exp.ArrayAgg, exp.ArrayConcatAgg, exp.AnyValue, exp.HavingMax, exp.ArgMax, exp.ArgMin, exp.Explode),
    *(exp.Window, exp.FirstValue, exp.LastValue, exp.NthValue, exp.Lag, exp.Lead, exp.First, exp.Last),
    *(exp.IgnoreNulls, exp.RespectNulls, exp.Order, exp.Limit, exp.Distinct, exp.Filter, exp.Alias),
)
_PICK_A_ROW = (exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue)
_ORDERED_VALUES = (exp.PercentileCont, exp.PercentileDisc, exp.Mode)
_DATE_PARTS = keywords(
    "year quarter month week day hour minute second millisecond microsecond yy yyyy mm dd hh mi ss ms dayofweek"
)
_STEERING: Mapping[type[exp.Expr], Mapping[str, Role]] = {
    exp.Case: {"this": Role.CONDITIONAL},
    exp.If: {"this": Role.CONDITIONAL},
    exp.Nvl2: {"this": Role.CONDITIONAL},
    exp.Filter: {"expression": Role.CONDITIONAL},
    exp.HavingMax: {"expression": Role.CONDITIONAL},
    exp.ArgMax: {"expression": Role.CONDITIONAL},
    exp.ArgMin: {"expression": Role.CONDITIONAL},
    exp.Order: {"expressions": Role.WINDOW},
    exp.Window: dict.fromkeys(("partition_by", "order", "spec"), Role.WINDOW),
}


def aggregates(node: exp.Expr) -> bool:
    return isinstance(node, exp.AggFunc) and not isinstance(node, _PICK_A_ROW)


def operands_of(node: exp.Expr) -> Operands:
    if isinstance(node, exp.WithinGroup) and isinstance(node.this, _ORDERED_VALUES):
        return [(node.this, None), *((expression, Role.AGGREGATION) for expression in node.expression.expressions)]
    if isinstance(node, exp.DecodeCase):
        return _decode(node.expressions)
    steering = _STEERING.get(type(node), {})
    return [
        (child, steering.get(key))
        for key, value in node.args.items()
        for child in (value if isinstance(value, list) else (value,))
        if isinstance(child, exp.Expr)
    ]


def _decode(arguments: list[exp.Expr]) -> Operands:
    """DECODE(tested, key, value, key, value, default)."""
    is_default = len(arguments) - 1 if len(arguments) % 2 == 0 else -1
    is_value = [at == is_default or (at > 0 and at % 2 == 0) for at in range(len(arguments))]
    return [
        (argument, None if value else Role.CONDITIONAL) for argument, value in zip(arguments, is_value, strict=True)
    ]


def is_date_part(argument: exp.Expr, function: str) -> bool:
    """In a date function that sqlglot does not know, `day` is a unit and not a column."""
    is_bare = isinstance(argument, exp.Column) and not argument.table
    return is_bare and argument.name.lower() in _DATE_PARTS and ("date" in function or "time" in function)
