"""The text that an expression builds, as for a file's name or a query."""

import re
from collections.abc import Callable

from lineage_pipeline.sdk.expressions.language import Escape, Language
from lineage_pipeline.sdk.expressions.parser import parse
from lineage_pipeline.sdk.expressions.syntax import CAST, PARENTHESES, Expression, Literal, Operation
from lineage_pipeline.sdk.text import Text, joined

_BACKSLASH = re.compile(r"\\(?:[ux]([0-9A-Fa-f]{4})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "", "t": " "}


def string_value(code: Text, language: Language, value_of: Callable[[Expression], Text]) -> Text:
    """Joins the terms of `"sales_" + region + ".csv"`. Each character keeps its place in the file.

    `value_of` is asked for each term that is no string or whole number, and gives its value or a hole.
    """
    pieces, pending = [code.part(0, 0)], [parse(code, language)]
    while pending:
        node = pending.pop()
        if isinstance(node, Operation) and (
            node.operator in language.concatenation or (node.operator in (CAST, PARENTHESES) and not node.operands[1:])
        ):
            pending += [operand for _, operand in reversed(node.operands)]
        elif isinstance(node, Literal) and node.is_string:
            pieces.append(_unquoted(node.code, language.escape))
        elif term := node.code:
            pieces.append(term if term.isdecimal() else value_of(node).at(term.place))
    return joined(pieces)


def _unquoted(string: Text, escape: Escape) -> Text:
    quote, inside = string[0], string.part(1, -1)
    if escape is Escape.BACKSLASH:
        return inside.substituted((*found.span(), _unescaped(found)) for found in _BACKSLASH.finditer(inside))
    return inside.substituted((*found.span(), quote) for found in re.finditer(re.escape(quote * 2), inside))


def _unescaped(found: re.Match[str]) -> str:
    if found[1]:
        return chr(int(found[1], 16)).encode("utf-8", "replace").decode()
    return _CONTROLS.get(found[2], found[2])
