"""A piece of code as a syntax tree, with the place of each node in its file."""

import ast
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from lineage_pipeline.formats.code.python.literals import QUOTE, SLOT, decoded_literal
from lineage_pipeline.formats.code.python.newer_syntax import in_older_syntax, without_escapes_in_fields
from lineage_pipeline.sdk.source_text import ByteOffsets, Span
from lineage_pipeline.sdk.text import Text, joined

_MOST_REPAIRS = 50
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_PYTHON_2 = (
    (re.compile(r"^(\s*(?:.*:\s*)?)print\b(?!\s*[(=]).*?(?<![,(\\])$", re.MULTILINE), r"\1pass"),
    (re.compile(r"^(\s*except\s+[\w.]+|\s*except\s*\(.*\))\s*,\s*(\w+)\s*:", re.MULTILINE), r"\1 as \2:"),
)


class Block(ast.expr):
    """Statements as an expression, which Scala and Java have. Its value is that of the last."""

    _fields: ClassVar[tuple[str, ...]] = ("body",)
    body: list[ast.stmt]


class Field(NamedTuple):
    """One of an f-string, with its format `spec`. `label` names the hole that stands there if its value is unknown."""

    node: ast.expr
    offset: int
    label: str
    spec: str


class Source:
    """`text` is a whole file, or code within one, such as a cell. `errors` are its lines that were left out."""

    def __init__(self, text: Text, body: list[ast.stmt], errors: Sequence[int] = (), *, is_jvm: bool = False) -> None:
        self.path = text.main_file()
        self.text = Text(
            text, text.cited_in(self.path, text.runs[0][1]).runs
        )  # How far it is trusted is the host's affair.
        self.body = body
        self.errors = errors
        self.is_jvm = is_jvm
        self._offsets = ByteOffsets(text)
        self._is_ascii = text.isascii()
        # Most code is an ASCII file of its own, where the parser's numbers are the file's.
        self._is_plain = self._is_ascii and text.runs == Text.written("", file=self.path).runs
        self._places: dict[ast.AST, Span] = {}
        self._literals: dict[ast.AST, Text] = {}
        self._templates: dict[ast.AST, tuple[Text, list[Field]]] = {}

    def line(self, number: int) -> Text:
        """Without its indent."""
        start = self._offset(number, 0)
        end = self.text.find("\n", start)
        return self.text.part(start, None if end < 0 else end).stripped()

    def place(self, line: int) -> Span:
        return self.line(line).place.generated()

    def place_of(self, node: ast.AST) -> Span:
        """A link of a chain, such as `.filter(x)` in `df.select(y).filter(x)`, starts at its own name."""
        if (place := self._places.get(node)) is None:
            line, column, end_line, end_column = _extent(node)
            named = node.func if isinstance(node, ast.Call) else node
            if isinstance(named, ast.Attribute):
                _, _, line, name_end = _extent(named)
                column = max(name_end - len(named.attr.encode()), 0)
            if self._is_plain:
                place = Span(line, column + 1, end_line, end_column + 1, False, self.path)
            else:
                place = self.text.span(self._offset(line, column), self._offset(end_line, end_column)).generated()
            self._places[node] = place
        return place

    def literal(self, value: str, node: ast.expr) -> Text:
        """`value` is the text of `node`, which is the same whenever the code comes by it."""
        if (text := self._literals.get(node)) is None:
            text = self._literals[node] = self._placed(value, node)
        return text

    def template(self, node: ast.JoinedStr) -> tuple[Text, list[Field]]:
        """An f-string's text, with a `SLOT` for each of its fields."""
        if node not in self._templates:
            text = self._with_slots(node)
            fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
            offsets = [found.start() for found in re.finditer(SLOT, text)]
            self._templates[node] = text, [_field(*pair) for pair in zip(fields, offsets, strict=True)]
        return self._templates[node]

    def keyword(self, node: ast.keyword) -> Text:
        """The name of a named argument, which may be a column's, as in `assign(total=...)`."""
        if (text := self._literals.get(node)) is None:
            text = self._literals[node] = self._word(node.arg or "", self._offset(node.lineno, node.col_offset), node)
        return text

    def variable(self, node: ast.Name) -> Text:
        if (text := self._literals.get(node)) is None:
            text = self._literals[node] = self._word(node.id, self._range(node)[0], node)
        return text

    def attribute(self, name: str, node: ast.AST) -> Text:
        """`name` with its place, if the node is an attribute of that name, as `df.amount` is."""
        if not isinstance(node, ast.Attribute):
            return Text(name, self.place_of(node))
        return self._word(name, self._range(node)[1] - len(name), node)

    def code(self, node: ast.AST) -> Text:
        if not isinstance(node, ast.expr | ast.stmt) or node.end_lineno is None:
            return Text("", self.place_of(node))
        return self.text.part(*self._range(node))

    def ends_with(self, node: ast.expr, word: str) -> bool:
        return node.end_lineno is not None and self.text.endswith(word, *self._range(node))

    def _with_slots(self, node: ast.JoinedStr) -> Text:
        if self.is_jvm:
            return joined([self._piece(piece) for piece in node.values])
        pieces = (str(part.value).replace(SLOT, "") if isinstance(part, ast.Constant) else SLOT for part in node.values)
        return self._placed("".join(pieces), node)

    def _piece(self, node: ast.expr) -> Text:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return self.literal(node.value, node)
        return Text(SLOT, self.place_of(node))

    def _placed(self, value: str, node: ast.expr) -> Text:
        if isinstance(value, Text):  # The translation of Java or Scala has placed it.
            return Text(value, value.runs)
        start, end = self._range(node)
        is_simple = self._is_plain and end - start == len(value) + 2 and not self.is_jvm
        if is_simple and self.text.startswith(value, start + 1):
            line, position = node.lineno, node.col_offset + 2
            return Text(value, ((0, Span(line, position, line, position, True, self.path)),))
        if not (opening := QUOTE.match(self.text, start)) or self.is_jvm:
            return Text(value, self.place_of(node))
        start_of_value, end_of_value = opening.end(), end - len(opening["quote"])
        if end_of_value - start_of_value == len(value) and self.text.startswith(value, start_of_value):
            return self.text.part(start_of_value, end_of_value)
        # Before Python 3.12 a literal inside an f-string may have a wrong position, so the result is checked.
        decoded = decoded_literal(self.text.part(start, end))
        return decoded if decoded == value else Text(value, self.place_of(node))

    def _word(self, word: str, start: int, node: ast.AST) -> Text:
        is_there = start >= 0 and self.text.startswith(word, start)
        return self.text.part(start, start + len(word)) if is_there else Text(word, self.place_of(node))

    def _range(self, node: ast.AST) -> tuple[int, int]:
        line, column, end_line, end_column = _extent(node)
        if self._is_plain and end_line <= len(starts := self.text.line_starts):
            return starts[line - 1] + column, starts[end_line - 1] + end_column
        return self._offset(line, column), self._offset(end_line, end_column)

    def _offset(self, line: int, byte: int) -> int:
        starts = self.text.line_starts
        start = starts[line - 1] if line <= len(starts) else starts[-1]
        return start + byte if self._is_ascii else self._offsets.character(byte, start)


def python_source(text: Text) -> Source:
    return _source(text, text.runs, text.whole_file)


@lru_cache(maxsize=128)
def _source(text: Text, *_places: object) -> Source:
    """A module is imported anew for each file and each run, and finding the places of its literals is most of that."""
    return Source(text, *parsed(str(text)))


def _field(node: ast.FormattedValue, offset: int) -> Field:
    label = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
    parts = getattr(getattr(node, "format_spec", None), "values", ())
    return Field(node.value, offset, str(label), "".join(str(getattr(part, "value", "")) for part in parts))


def _extent(node: ast.AST) -> tuple[int, int, int, int]:
    """The line and the byte at which a node starts, and those at which it ends."""
    try:
        return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset  # type: ignore[attr-defined]
    except AttributeError:
        return 1, 0, 1, 0


@lru_cache(maxsize=256)
def parsed(text: str) -> tuple[list[ast.stmt], list[int]]:
    """The statements, and the lines that were left out.

    A line that does not parse is left out alone; failing that, with the top-level statement that it is in.
    """
    lines, errors = text.split("\n"), list[int]()
    for attempt in range(_MOST_REPAIRS):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("\n".join(lines)).body, errors
        except TabError:
            return _parsed_with_wide_tabs(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            at = min(getattr(error, "lineno", None) or 1, len(lines))
        if attempt == 0:
            lines = [without_escapes_in_fields(line) for line in lines]
            for pattern, new in _PYTHON_2:
                lines = [pattern.sub(new, line) for line in lines]
        elif (older := in_older_syntax(lines[at - 1])) != lines[at - 1]:
            lines[at - 1] = older
        elif at in errors or lines[at - 1].rstrip().endswith((":", "(", "[", "{", ",")):
            errors.append(_without_statement(lines, at))
        else:
            errors.append(at)
            lines[at - 1] = re.sub(r"\S.*", "pass", lines[at - 1])
    return [], [1]


def _parsed_with_wide_tabs(text: str) -> tuple[list[ast.stmt], list[int]]:
    """To Python 2, a tab reaches the next multiple of eight. The nodes keep their places in the text as it is."""
    spaced = _INDENT.sub(lambda indent: indent[0].expandtabs(), text)
    if spaced == text:
        return [], [1]
    body, errors = parsed.__wrapped__(spaced)
    added = [len(wide) - len(line) for wide, line in zip(spaced.split("\n"), text.split("\n"), strict=True)]
    for node in (node for statement in body for node in ast.walk(statement)):
        line, column, end_line, end_column = _extent(node)
        vars(node).update(col_offset=column - added[line - 1], end_col_offset=end_column - added[end_line - 1])
    return body, errors


def _without_statement(lines: list[str], at: int) -> int:
    starts = [n for n, line in enumerate(lines) if re.match(r"(?!else|elif|except|finally)[\w@]", line)]
    first = max((n for n in starts if n < at), default=0)
    end = next((n for n in starts if n >= at), len(lines))
    lines[first:end] = [""] * (end - first)
    return first + 1
