"""Hands a statement's tokens to sqlglot."""

import logging
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from sqlglot import Dialect, ErrorLevel, Tokenizer, exp
from sqlglot.errors import ParseError
from sqlglot.generator import Generator

from lineage_pipeline.compiler.sql.lowering.extents import Extents
from lineage_pipeline.compiler.sql.lowering.json_arrows import with_json_arrows
from lineage_pipeline.compiler.sql.lowering.repairs import repaired
from lineage_pipeline.compiler.sql.lowering.repairs.db2 import with_quoted_hashes
from lineage_pipeline.compiler.sql.lowering.repairs.flink import with_standard_quotes
from lineage_pipeline.compiler.sql.lowering.repairs.informix import with_standard_literals
from lineage_pipeline.compiler.sql.lowering.retries import (
    with_closed_join,
    with_plain_operators,
    without_continuations,
    without_repeated_calls,
)
from lineage_pipeline.compiler.sql.lowering.user_variables import with_bracketed_assignments
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import NUMBER, WORD, Cursor, Kind, Token, Tokens, Unreadable, split
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.source_text import line_starts
from lineage_pipeline.core.text.span import Span

# sqlglot's compiled parser recurses on the C stack, where too deep a statement would end the process.
DEEPEST_NESTING = 100
_DEPTH = {"(": 1, "[": 1, "CASE": 1, ")": -1, "]": -1, "END": -1}
_MOST_HOLES_DROPPED = 12
_MOST_OPEN_JOINS = 12
_FARTHEST_NEIGHBOUR = 50
_BEFORE_A_VALUE = ("FROM", "JOIN", "INTO", "UPDATE", "AS", ".", "=", ">", "<", "AND", "BETWEEN", "BY")
_GROUPS = (exp.Paren, exp.Tuple)
_AROUND_A_NAME = (exp.Column, exp.ColumnDef, exp.Ordered)
_LOGGER = logging.getLogger("sqlglot")


class _Written(NamedTuple):
    """A statement as sqlglot gets it, without comments and data. `boundaries` are the offsets between its tokens."""

    tokens: Tokens
    text: str
    boundaries: list[int]


class _NoParse(Unreadable):
    """`at` is the position of the last token on the line where parsing failed."""

    at = 0


class Syntax:
    """A syntax tree, and the way from its nodes back to their places and to text."""

    def __init__(self, root: exp.Expr, parser: str, written: _Written, reading: Reading) -> None:
        self.root = root
        self.tokens = written.tokens
        self.source = written.text
        self.reading = reading
        self._boundaries = written.boundaries
        self._parser = parser
        self._latest = 0

    @cached_property
    def _extents(self) -> Extents:
        return Extents(self.tokens)

    @cached_property
    def _generator(self) -> Generator:
        return _dialect(self._parser).generator(comments=False, unsupported_level=ErrorLevel.IGNORE)

    def token(self, node: exp.Expr) -> Token:
        """That of the node's first name or literal; else that of the node before it."""
        if anchor := _anchor(node):
            self._latest = bisect_right(self._boundaries, anchor.meta_get("start"))
        return self.tokens[self._latest]

    def line(self, node: exp.Expr) -> int:
        return self.reading.line(self.token(node).line)

    def name_span(self, node: exp.Expr) -> Span:
        """Where an identifier, or what wraps one, spells its name."""
        if type(node) is not exp.Identifier:
            node = unwrapped(node)
        if (start := node.meta_get("start")) is not None:
            self._latest = bisect_right(self._boundaries, start)
        elif (found := self._find(node.name)) is not None:
            self._latest = found
        return self.reading.places.name(self.tokens[self._latest], node.name)

    def latest_line(self) -> int:
        """That of the node that was last asked about."""
        return self.reading.line(self.tokens[self._latest].line)

    def _find(self, name: str) -> int | None:
        """sqlglot makes some names without their places. One that the statement spells only once is still found."""
        found = [at for at, token in enumerate(self.tokens) if token.text.strip("\"`[]'").lower() == name.lower()]
        return found[0] if len(found) == 1 else None

    def token_span(self, node: exp.Expr) -> Span:
        """That of a star or a path."""
        token = self.token(node)
        span = self.reading.places.span(token, token)
        return span if _anchor(node) else Span(token.line)

    def extent(self, node: exp.Expr, *, is_condition: bool = False) -> tuple[int, Span]:
        """The first line and the span of an expression, with its alias. A condition is one side of an AND."""
        found = self._tokens_of(node, is_condition)
        if found is None and (cell := self._cell_of(node)):
            return self.reading.line(cell[0].line), self.reading.places.span(cell[0], cell[-1])
        if (found := found or self._tokens_by_neighbour(node)) is None:
            line = self.latest_line()
            return line, Span(line)
        first, last = found
        while first < last and self.tokens[first].start < 0:
            first += 1
        while first < last and self.tokens[last].start < 0:
            last -= 1
        start, end = self.tokens[first], self.tokens[last]
        return self.reading.line(start.line), self.reading.places.span(start, end)

    def _cell_of(self, node: exp.Expr) -> Tokens:
        """sqlglot keeps no place for a parameter or NULL. In `VALUES (?, ?)`, its position in the row tells it."""
        row = node.parent
        if not (isinstance(row, exp.Tuple) and isinstance(row.parent, exp.Values) and row.parent is self._only_values):
            return ()
        cells = self._rows[row.index] if row.index is not None and row.index < len(self._rows) else []
        return cells[node.index or 0] if len(cells) == len(row.expressions) else ()

    @cached_property
    def _only_values(self) -> exp.Values | None:
        found = list(self.root.find_all(exp.Values))
        return found[0] if len(found) == 1 else None

    @cached_property
    def _rows(self) -> list[list[Tokens]]:
        """The cells of each row after the first VALUES."""
        start = next((at + 1 for at, token in enumerate(self.tokens) if token.key == "VALUES"), len(self.tokens))
        cursor, rows = Cursor(self.tokens, start), []
        while cursor.key == "(":
            rows.append(split(cursor.group()))
            cursor.accept(",")
        return rows

    def _tokens_of(self, node: exp.Expr, is_condition: bool = False) -> tuple[int, int] | None:
        if (anchor := _anchor(node)) is None:
            return None
        self._latest = bisect_right(self._boundaries, anchor.meta_get("start"))
        groups = queries = 0
        while anchor is not node and (anchor := anchor.parent) is not None:
            groups += isinstance(anchor, _GROUPS)
            queries += isinstance(anchor, exp.Select)
        ends_at_and = is_condition and not isinstance(node, exp.Or)
        return self._extents.around(self._latest, groups, queries, ends_at_and=ends_at_and)

    def _tokens_by_neighbour(self, node: exp.Expr) -> tuple[int, int] | None:
        """`NULL` and `CURRENT_DATE` have no place of their own, but their alias does, or an item near them."""
        if (parent := node.parent) is None or isinstance(parent, exp.Alias | exp.EQ):
            return self._tokens_of(parent) if parent else None
        items, index = parent.expressions if node.arg_key == "expressions" else [], node.index or 0
        for other in (index + step * side for step in range(1, _FARTHEST_NEIGHBOUR) for side in (-1, 1)):
            if 0 <= other < len(items) and (found := self._tokens_of(items[other])):
                return self._extents.along(found, index - other)
        return None

    def text(self, node: exp.Expr) -> str:
        """Call it last, since printing may change the node."""
        if not self.reading.shows_expressions:
            return ""
        try:
            return self.reading.shown(self._generator.generate(node, copy=False))
        except Exception:  # The text is for display, so a node that cannot be printed costs no edge.
            return node.key.upper()


def parse(tokens: Tokens, reading: Reading) -> Syntax:
    tokens = repaired(tokens, reading.dialect)
    if reading.dialect.name == "flink":
        tokens = with_standard_quotes(tokens)
    elif reading.dialect.name == "db2":
        tokens = with_quoted_hashes(tokens)
    elif reading.dialect.name == "informix":
        tokens = with_standard_literals(tokens)
    if reading.family == "mysql" and any(token.key == ":=" for token in tokens):
        tokens = with_bracketed_assignments(tokens)
    if _too_deep(tokens) and (deepest := _too_deep(tokens := without_repeated_calls(tokens))):
        raise Unreadable(f"it is nested more than {DEEPEST_NESTING} deep", deepest.line)
    first, *others = reading.dialect.parsers
    try:
        return _parse_around_holes(tokens, first, reading)
    except Unreadable:
        attempts = [(tokens, parser) for parser in (*others, *reading.file.other_parsers) if parser != first]
        if (closed := with_closed_join(tokens)) is not tokens:
            attempts.insert(0, (closed, first))
        if reading.family == "oracle" and len(joined := without_continuations(tokens)) < len(tokens):
            attempts.insert(0, (joined, first))
        if reading.family == "postgres":
            attempts.append((with_plain_operators(tokens), first))
        for attempt, parser in attempts:
            try:
                return _parse(attempt, parser, reading)
            except Unreadable:
                continue
        raise


def _parse_around_holes(tokens: Tokens, parser: str, reading: Reading) -> Syntax:
    """A hole may stand for a whole clause, where no word would parse. Such holes are left out, one by one."""
    holes, dropped = reading.file.holes, list[Token]()
    while True:
        try:
            syntax = _parse(tokens, parser, reading)
            break
        except _NoParse as error:
            places = [at for at, token in enumerate(tokens) if token.kind is Kind.WORD and holes.is_whole(token.text)]
            before = [at for at in places if at <= error.at] or places
            if not before or len(dropped) == _MOST_HOLES_DROPPED:
                raise
            at = next((at for at in reversed(before) if not _is_awaited(tokens, at)), before[-1])
            dropped.append(tokens[at])
            tokens = [*tokens[:at], *tokens[at + 1 :]]
    for token in dropped:
        reason = f"{holes.restore(token.text)} stands for a part of the statement that is not known"
        reading.note(GapCode.TEMPLATE_HOLE, reading.line(token.line), reason)
    return syntax


def _is_awaited(tokens: Tokens, at: int) -> bool:
    """Whether a name or a value has to stand here."""
    return at > 0 and tokens[at - 1].key in _BEFORE_A_VALUE


def _parse(tokens: Tokens, parser: str, reading: Reading) -> Syntax:
    if not tokens:
        raise Unreadable("it is empty")
    if _joins_without_condition(tokens) > _MOST_OPEN_JOINS:
        raise Unreadable("too many of its joins have no condition")
    written, at = _write(tokens), 0
    try:
        their_tokens = _tokenizer(parser, threading.get_ident()).tokenize(written.text)
        if "->" in written.text:
            their_tokens = with_json_arrows(their_tokens, reading.family)
        (root,) = _dialect(parser).parser().parse(their_tokens, written.text)
    except ParseError as error:
        place = error.errors[0] if error.errors else {}
        line_start = line_starts(written.text)[: place.get("line") or 1][-1]
        root, at = None, bisect_right(written.boundaries, line_start + (place.get("col") or 1) - 1)
    except Exception:  # sqlglot fails in many ways on odd input, and its messages quote the text.
        root = None
    if root is not None and not isinstance(root, exp.Command):
        return Syntax(root, parser, written, reading)
    failure = _NoParse(f"it does not parse as {reading.dialect.name}", tokens[at].line)
    failure.at = next((after for after in range(at + 1, len(tokens)) if tokens[after].starts_line), len(tokens)) - 1
    raise failure


def _joins_without_condition(tokens: Tokens) -> int:
    """The longest row of them. sqlglot tries each as nested in the one before, which takes exponential time."""
    longest = length = 0
    for before, token in pairwise(tokens):
        if token.key == "JOIN" and before.key != "CROSS":
            longest = max(longest, length := length + 1)
        elif token.key in ("ON", "USING", "SELECT", "NATURAL"):
            length = 0
    return longest


def _write(tokens: Tokens) -> _Written:
    pieces, piece = [], " "
    for token in tokens:
        if token.spaced or ((token.kind is WORD or token.kind is NUMBER) and piece[-1].isalnum()):
            pieces.append(piece := " " + (token.shown or token.text))
        else:
            pieces.append(piece := token.shown or token.text)
    return _Written(tokens, "".join(pieces), list(accumulate(map(len, pieces[:-1]))))


def unwrapped(node: exp.Expr) -> exp.Expr:
    """The name in a column, a column's definition or a sort key."""
    while isinstance(node, _AROUND_A_NAME) and isinstance(node.this, exp.Expr):
        node = node.this
    return node


def _anchor(node: exp.Expr) -> exp.Expr | None:
    """The node itself if sqlglot kept its place, or else the first below it that has one."""
    first: object = node
    while isinstance(first, exp.Expr):  # Following first operands mostly finds it, and is quicker than a walk.
        if first.meta_get("start") is not None:
            return first
        first = next(iter(first.args.values()), None)
    for inner in node.dfs():
        if inner.meta_get("start") is not None:
            return inner
    return None


def _too_deep(tokens: Tokens) -> Token | None:
    depth = 0
    for token in tokens if len(tokens) > DEEPEST_NESTING else ():
        if token.key in _DEPTH and (depth := depth + _DEPTH[token.key]) > DEEPEST_NESTING:
            return token
    return None


@cache
def _dialect(name: str) -> Dialect:
    return Dialect.get_or_raise(name)


@lru_cache(maxsize=64)
def _tokenizer(name: str, thread: int) -> Tokenizer:
    """It is slow to make and keeps state while it works, so each thread reuses its own."""
    return _dialect(name).tokenizer()


@contextmanager
def quiet_sqlglot() -> Iterator[None]:
    """sqlglot logs the text of what it cannot parse, and that may hold a secret."""
    was_disabled, _LOGGER.disabled = _LOGGER.disabled, True
    try:
        yield
    finally:
        _LOGGER.disabled = was_disabled
