"""A piece of code as a syntax tree, with the lines that it came from."""

import ast
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar

from lineage_pipeline.sdk.program.text import Place, Text, aligned

_MOST_REPAIRS = 50
_PYTHON_2 = (
    (re.compile(r"^(\s*(?:.*:\s*)?)print\b(?!\s*[(=]).*?(?<![,(\\])$", re.MULTILINE), r"\1pass"),
    (re.compile(r"^(\s*except\s+[\w.]+|\s*except\s*\(.*\))\s*,\s*(\w+)\s*:", re.MULTILINE), r"\1 as \2:"),
)


class Block(ast.expr):
    """Statements as an expression, which Scala and Java have. Its value is that of the last."""

    _fields: ClassVar[tuple[str, ...]] = ("body",)
    body: list[ast.stmt]


@dataclass(eq=False)
class Source:
    """`numbers` are the file's lines, where the code is only a part of it. `errors` are the lines left out."""

    path: str
    body: list[ast.stmt]
    lines: Sequence[str]
    numbers: Sequence[int] | None = None
    errors: Sequence[int] = ()
    is_jvm: bool = False
    _places: dict[ast.AST, Place] = field(default_factory=dict, init=False)
    _literals: dict[ast.expr, Text] = field(default_factory=dict, init=False)

    def place(self, line: int) -> Place:
        return Place(self.path, self.numbers[min(line, len(self.numbers)) - 1] if self.numbers else line)

    def place_of(self, node: ast.AST) -> Place:
        """A link of a chain that is written over many lines is cited at its own."""
        if (place := self._places.get(node)) is None:
            named = node.func if isinstance(node, ast.Call) else node
            line = (named.end_lineno if isinstance(named, ast.Attribute) else None) or getattr(node, "lineno", 1)
            place = self._places[node] = self.place(line)
        return place

    def literal(self, value: str, node: ast.expr) -> Text:
        """`value` is the text of `node`, which is the same whenever the code comes by it."""
        if (text := self._literals.get(node)) is None:
            text = self._literals[node] = self._placed(value, node)
        return text

    def _placed(self, value: str, node: ast.expr) -> Text:
        first, last = node.lineno, min(node.end_lineno or node.lineno, len(self.lines))
        if last <= first:
            return Text(value, self.place(first))
        return aligned(value, self.path, [(self.place(at).line, self.lines[at - 1]) for at in range(first, last + 1)])

    def code(self, node: ast.AST) -> str:
        if not isinstance(node, ast.expr | ast.stmt) or node.end_lineno is None:
            return ""
        lines = [line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]] or [b""]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return b"\n".join(lines).decode(errors="ignore")


def python_source(text: str, path: str, numbers: Sequence[int] | None = None) -> Source:
    body, lines, errors = _parsed(text)
    return Source(path, body, lines, numbers, errors)


@lru_cache(maxsize=256)
def _parsed(text: str) -> tuple[list[ast.stmt], list[str], list[int]]:
    """A line that does not parse costs itself; failing that, the top-level statement that it is in."""
    lines, errors = text.split("\n"), list[int]()
    for attempt in range(_MOST_REPAIRS):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("\n".join(lines)).body, lines, errors
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            at = min(getattr(error, "lineno", None) or 1, len(lines))
        if attempt == 0:
            for pattern, new in _PYTHON_2:
                lines = [pattern.sub(new, line) for line in lines]
        elif at in errors or lines[at - 1].rstrip().endswith((":", "(", "[", "{", ",")):
            errors.append(_without_statement(lines, at))
        else:
            errors.append(at)
            lines[at - 1] = re.sub(r"\S.*", "pass", lines[at - 1])
    return [], lines, [1]


def _without_statement(lines: list[str], at: int) -> int:
    starts = [n for n, line in enumerate(lines) if re.match(r"(?!else|elif|except|finally)[\w@]", line)]
    first = max((n for n in starts if n < at), default=0)
    end = next((n for n in starts if n >= at), len(lines))
    lines[first:end] = [""] * (end - first)
    return first + 1
