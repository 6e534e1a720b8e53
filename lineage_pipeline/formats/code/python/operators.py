"""Evaluates Python's operators and comparisons."""

import ast
from itertools import chain, islice
from operator import ge, gt, le, lt

from lineage_pipeline.formats.code.python.conditions import Condition, any_of, negated
from lineage_pipeline.formats.code.python.containers import MOST_ELEMENTS, among, as_dict
from lineage_pipeline.formats.code.python.functions import Instance
from lineage_pipeline.formats.code.python.string_methods import is_pattern, with_percent
from lineage_pipeline.formats.code.python.values import (
    COMPLETE,
    MISSING,
    Call,
    Count,
    Either,
    Thing,
    Unknown,
    Value,
    frames_in,
    subject_of,
)
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.model import LITERAL, Confidence
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FORMATTED, Text, joined

_MOST_CHECKED = 200
# Other sums stay unknown, since a counter that is followed for one round would decide tests wrongly.
_YEARS = range(1900, 2200)
_NEGATIONS = {"NotEq": "Eq", "IsNot": "Is", "NotIn": "In"}
_ORDERINGS = {"Lt": lt, "LtE": le, "Gt": gt, "GtE": ge}


def name_of(operator: ast.AST) -> str:
    return type(operator).__name__


def operate(operator: str, left: Value, right: Value, at: Call) -> Value:
    """`operator` is the name of its node in Python's syntax tree."""
    return at.machine.each_way(at.given(left, right), lambda way: _operate(operator, *way.args, at))  # type: ignore[call-arg]


def compare(operator: str, left: Value, right: Value, at: Call) -> Value:
    if (result := _by_an_operand(operator, left, right, at)) is not MISSING:
        return result
    if isinstance(left, Either) and not left.frames and operator in (*_NEGATIONS, *_NEGATIONS.values()):
        return left.each(lambda option: compare(operator, option, right, at), at, with_none=True)
    plain = _NEGATIONS.get(operator, operator)
    if (outcome := _known_outcome(plain, left, right)) is not None:
        return outcome != (operator in _NEGATIONS)
    condition = _condition(plain, left, right, at)
    holds_if = negated(condition) if condition and operator in _NEGATIONS else condition
    return Unknown("test", frames=frames_in([left, right]), holds_if=holds_if)


def _condition(operator: str, left: Value, right: Value, at: Call) -> Condition | None:
    """That of a comparison of something unknown with constants."""
    constants = right if operator == "In" else [right] if operator in ("Eq", "Is") else None
    if not isinstance(constants, list) or not all(map(_is_settled, constants)) or not (subject := subject_of(left)):
        return None
    return any_of([at.machine.assumptions.equals(subject, constant) for constant in constants])


def _known_outcome(operator: str, left: Value, right: Value) -> bool | None:
    if (
        operator == "In"
        and _is_settled(left)
        and isinstance(right, list | dict)
        and (right or isinstance(right, COMPLETE))
    ):
        return left in right if all(map(_is_settled, islice(reversed(right), _MOST_CHECKED))) else None
    if operator == "In" and isinstance(left, Text) and isinstance(right, Text):
        return left in right if _is_settled(left) and _is_settled(right) else None
    if operator in _ORDERINGS and Count in (kinds := {type(left), type(right)}) and kinds <= {Count, int}:
        return bool(_ORDERINGS[operator](left, right))
    if operator not in ("Eq", "Is"):
        return None
    if isinstance(left, Instance) and (right is None or (left.of.is_enum and isinstance(right, Instance))):
        return left is right
    if right is None and left is not None and not isinstance(left, Thing):
        return None if isinstance(left, Text) and left.basis.confidence is Confidence.SPECULATIVE else False
    return bool(left == right) if _is_settled(left) and _is_settled(right) else None


def _is_settled(value: Value) -> bool:
    if isinstance(value, Text) and is_pattern(value):
        return False
    if isinstance(value, Text):
        return value.basis.confidence is not Confidence.SPECULATIVE or (
            value.basis == FORMATTED and "zqhole" not in value.lower()
        )
    return value is None or isinstance(value, int | float)


def _by_an_operand(operator: str, left: Value, right: Value, at: Call) -> Value:
    """A frame, a column or a path has its own meaning for an operator."""
    for operand in left, right:
        if isinstance(operand, Thing) and (result := operand.operate(operator, left, right, at)) is not MISSING:
            return result
    return MISSING


def _operate(operator: str, left: Value, right: Value, at: Call) -> Value:
    if (result := _by_an_operand(operator, left, right, at)) is not MISSING:
        return result
    has_text = isinstance(left, Text) or isinstance(right, Text)
    if operator == "Add" and at.source.is_jvm and (isinstance(left, dict) or isinstance(right, dict)) and not has_text:
        return as_dict(left) | (as_dict(right) or as_dict([right]))  # Scala's `++`, and `+ (key -> value)`.
    if operator in ("Add", "BitOr") and (isinstance(left, list) or isinstance(right, list)) and not has_text:
        sides = (side if isinstance(side, list) else at.machine.some_elements(side, at) for side in (left, right))
        return [*chain(*sides)][: MOST_ELEMENTS + at.machine.definitions]
    if operator == "Add" and has_text:
        pieces = [at.as_text(left), at.as_text(right)]
        is_one_literal = isinstance(at.node, ast.BinOp) and all(map(_is_literal, (at.node.left, at.node.right)))
        return joined(pieces, LITERAL if is_one_literal else CONSTANT_ELSEWHERE)
    if operator == "Mod" and isinstance(left, Text):
        return with_percent(left, right, at)
    if operator == "Div" and has_text:
        return below(at.as_text(left), at.as_text(right))
    if operator == "BitOr" and isinstance(left, dict) and isinstance(right, dict):
        return left | right
    if operator in ("Add", "Sub") and type(left) is type(right) is int and left in _YEARS:
        return left + right if operator == "Add" else left - right
    if operator in ("Add", "Sub") and type(left) is Count and type(right) in (int, Count):
        return Count(left + right if operator == "Add" else left - right)
    if operator in ("Sub", "BitAnd") and isinstance(left, list):
        return among(left, right, at, is_in=operator == "BitAnd")
    if operator == "Mult" and isinstance(left, list):
        return left
    if isinstance(right, Unknown) and right.name in ("timedelta", "relativedelta", "duration"):
        return Unknown("date", frames=frames_in([left, right]))
    return Unknown("value", frames=frames_in([left, right]))


def _is_literal(node: ast.AST) -> bool:
    """The pieces of a sum on the left have had their own say."""
    return isinstance(node, ast.Constant | ast.BinOp)
