"""The small expression languages of ETL tools, read only for what they mention."""

import re
from collections.abc import Callable, Iterator

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.sdk.program.formulas import Formula, computed
from lineage_pipeline.sdk.program.text import Text, joined

STRING = r'"(?:[^"\\]|\\.)*+"'
_LITERALS = re.compile(rf"(#\{{[^{{}}]*\}})|{STRING}|'[^'\n]*'|/\*.*?\*/|//[^\n]*", re.DOTALL)
_IF = re.compile(r"\bif\b.*?\bthen\b", re.IGNORECASE | re.DOTALL)
_TERM_END = re.compile(rf"{STRING}|[()+]", re.DOTALL)
_CAST = re.compile(r"\(\s*(?:String|Integer|DT_\w+[\s,\d]*)\s*\)")
_ESCAPES = {"n": "\n", "r": "", "t": " "}


def without_literals(code: str) -> str:
    """Strings and comments as blanks of the same length. An SSIS column's `#{id}` may hold quotes."""
    return _LITERALS.sub(lambda found: found[1] or " " * len(found[0]), code)


def mentioned(
    code: str,
    reference: re.Pattern[str],
    resolve: Callable[[re.Match[str]], Formula | None],
    *,
    name: str = "",
    shown: str = "",
    role: Role = Role.TRANSFORMATION,
) -> Formula:
    """What stands in the condition of `a ? b : c` or of `If a Then b` only decides the value."""
    bare = without_literals(code)
    found = [(match, formula) for match in reference.finditer(bare) if (formula := resolve(match))]
    if len(found) == 1 and found[0][0][0] == code.strip():
        return found[0][1].named(name)
    deciding = list(_conditions(reference.sub(lambda match: "x" * len(match[0]) if resolve(match) else match[0], bare)))
    operands = (
        (Role.CONDITIONAL if any(start <= match.start() < end for start, end in deciding) else role, [formula])
        for match, formula in found
    )
    return computed((shown or code).strip(), *operands, name=name)


def concatenated(code: Text, value_of: Callable[[Text], Text], depth: int = 0) -> Text:
    """Terms that `+` joins. `value_of` is asked for each that is not a string or a number."""
    pieces = [Text("", code.place)]
    for term in _terms(code):
        term = term.changed(_CAST.sub("", term, 1).strip() if _CAST.match(term) else term)
        if re.fullmatch(STRING, term, re.DOTALL):
            unescaped = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), term[1:-1])
            pieces.append(Text(unescaped, term.place))
        elif term.startswith("(") and term.endswith(")") and depth < 20:
            pieces.append(concatenated(term.part(1, -1), value_of, depth + 1))
        elif term:
            pieces.append(term if term.isdecimal() else value_of(term).at(term.place))
    return joined(pieces)


def _terms(code: Text) -> Iterator[Text]:
    start = depth = 0
    for found in _TERM_END.finditer(code):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == "+" and not depth:
            yield code.changed(code[start : found.start()].strip())
            start = found.end()
    yield code.changed(code[start:].strip())


def _conditions(code: str) -> Iterator[tuple[int, int]]:
    yield from (found.span() for found in _IF.finditer(code))
    starts = [0]
    for found in re.finditer(r"[(),?:]", code):
        if found[0] == "(":
            starts.append(found.end())
        elif found[0] == ")":
            starts = starts[:-1] or [0]
        else:
            yield from [(starts[-1], found.start())] * (found[0] == "?")
            starts[-1] = found.end()
