"""Masks data in the expressions of data frames, DAX, Power Query, ETL tools and COBOL, by the rules for SQL."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from lineage_pipeline.compiler.sql.literals.edits import Edit, edited, readable
from lineage_pipeline.compiler.sql.literals.expressions import ExpressionMasker, Hide
from lineage_pipeline.compiler.sql.literals.nesting import key_at, nest
from lineage_pipeline.compiler.sql.tokens import Kind, Token
from lineage_pipeline.core.redaction.personal import is_sensitive

_LITERAL = re.compile(r"""['"#/]|\d{3}|--""")
_TOKEN = r"""
      (?P<QUOTED> \#"[^"]*" | '[^'\n]*'(?=\[) | \[[^\W\d][\w ]*\] )
    | (?P<STRING> [rbfRBFN]{0,2} (?: \"\"\".*?\"\"\" | '''.*?''' | (?:"(?:[^"\\]|\\.)*+")+ | (?:'(?:[^'\\]|\\.)*+')+ ) )
    | (?P<unclosed> (?<![A-Za-z])['"].* )
    | (?P<WORD> [^\W\d]\w*(?:-[A-Z]\w*)* )
    | (?P<NUMBER> \d[\w.]* )
    | (?P<SYMBOL> \S )
"""
_IN_PYTHON = re.compile(rf"(?P<comment> \#[^\n]* ) | {_TOKEN}", re.VERBOSE | re.DOTALL)
_IN_OTHERS = re.compile(rf"(?P<comment> (?://|--)[^\n]* | /\*.*?\*/ ) | {_TOKEN}", re.VERBOSE | re.DOTALL)
_MAKES_ROWS = re.compile(r"\b(?:DATATABLE|Table\.From(?:Rows|Records|List)|Binary\.FromText)\s*\(|#table\s*\(", re.I)


def expression_without_data(
    code: str, target: str = "", columns: Iterable[str] = (), *, is_row: bool = False, is_python: bool = False
) -> str:
    """`df.email == "a@b.org"` loses its string, and `df.status == "paid"` does not.

    The value goes into the column `target`, perhaps in a row of constants. The code may name `columns` by strings.
    """
    if not _LITERAL.search(code):
        return code
    is_data = is_row or is_sensitive(target) or _MAKES_ROWS.search(code) is not None
    names = frozenset(map(str, (target, *columns)))
    return _without_data(str(code), _IN_PYTHON if is_python else _IN_OTHERS, names, is_data)


@lru_cache(maxsize=16_384)
def _without_data(code: str, pattern: re.Pattern[str], names: frozenset[str], is_data: bool) -> str:
    """A loop, a helper or a second caller comes by the same expression many times."""
    return readable(edited(code, _edits(code, pattern, names, (), is_data=is_data)))


def data_in(code: str, columns: Iterable[str], personal: Container[str], *, is_data: bool) -> list[str]:
    """The literals that meet the `personal` columns, which are in upper case; or all, if the value `is_data`."""
    return [code[start:end] for start, end, new in _edits(code, _IN_OTHERS, columns, personal, is_data=is_data) if new]


def _edits(
    code: str, pattern: re.Pattern[str], columns: Iterable[str], personal: Container[str], *, is_data: bool
) -> list[Edit]:
    edits: list[Edit] = []
    tokens = list(_tokens(code, pattern, edits))
    keys = [token.key for token in tokens]
    cut_off = [Token(Kind.WORD, "END", "END", 1)] * (keys.count("CASE") - keys.count("END"))
    items = nest([*tokens, *cut_off])
    names = {name.upper() for name in columns}
    expressions: ExpressionMasker = ExpressionMasker(
        lambda query: expressions.read(query), names=names, personal=personal, has_methods=True
    )
    expressions.read(items)
    if is_data or key_at(items, 0) in ("MOVE", "STRING"):  # COBOL's assignments
        expressions.hide(items, Hide.VALUES if is_data else Hide.TEXT)
    return [*edits, *(edit for own in expressions.edits.values() for edit in own)]


def _tokens(code: str, pattern: re.Pattern[str], edits: list[Edit]) -> Iterator[Token]:
    """Adds the edits that drop comments, and a string that was cut off."""
    for found in pattern.finditer(code):
        if found.lastgroup == "comment":
            edits.append(Edit(*found.span(), ""))
        elif found.lastgroup == "unclosed":
            edits.append(Edit(found.start() + 1, found.end()))
        else:
            kind = Kind[found.lastgroup or ""]
            key = found[0].upper() if kind in (Kind.WORD, Kind.SYMBOL) else ""
            yield Token(kind, found[0], key, 1, start=found.start())
