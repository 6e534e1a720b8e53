"""Hands a statement's tokens to sqlglot."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property

from sqlglot import Dialect, ErrorLevel, exp
from sqlglot.errors import ParseError

from lineage_pipeline.compiler.sql.lowering.repairs import repaired
from lineage_pipeline.compiler.sql.lowering.retries import with_closed_join, with_plain_operators, without_continuations
from lineage_pipeline.compiler.sql.lowering.user_variables import with_bracketed_assignments
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Kind, Token, Tokens, Unreadable
from lineage_pipeline.core.model.gaps import GapCode

# sqlglot's compiled parser recurses on the C stack, where too deep a statement would end the process.
DEEPEST_NESTING = 100
_DEPTH = {"(": 1, "[": 1, "CASE": 1, ")": -1, "]": -1, "END": -1}
_MOST_HOLES_DROPPED = 12


class Syntax:
    """A syntax tree, and the way from its nodes back to lines and to text."""

    def __init__(self, root: exp.Expr, parser: str, tokens: Tokens, reading: Reading) -> None:
        self.root = root
        self.tokens = tokens
        self.reading = reading
        self._generator = _dialect(parser).generator(comments=False, unsupported_level=ErrorLevel.IGNORE)
        self._offset = tokens[0].line - 1
        self._latest = 1

    @cached_property
    def source(self) -> str:
        return _text(self.tokens)

    def line(self, node: exp.Expr) -> int:
        """That of the node's first name or literal; else that of the node before it."""
        line = node.meta_get("line")
        if line is None:
            line = next(filter(None, (inner.meta_get("line") for inner in node.dfs())), self._latest)
        self._latest = line
        return self.reading.line(line + self._offset)

    def text(self, node: exp.Expr) -> str:
        """Call it last, since printing may change the node."""
        try:
            return self.reading.shown(self._generator.generate(node, copy=False))
        except Exception:  # The text is for display, so a node that cannot be printed costs no edge.
            return node.key.upper()


def parse(tokens: Tokens, reading: Reading) -> Syntax:
    tokens = repaired(tokens, reading.family)
    if reading.family == "mysql" and any(token.key == ":=" for token in tokens):
        tokens = with_bracketed_assignments(tokens)
    _check_depth(tokens)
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
                return Syntax(_parse(attempt, parser, reading), parser, attempt, reading)
            except Unreadable:
                continue
        raise


def _parse_around_holes(tokens: Tokens, parser: str, reading: Reading) -> Syntax:
    """A hole may stand for a whole clause, where no word would parse. Such holes are left out, one by one."""
    holes, dropped = reading.file.holes, list[Token]()
    while True:
        try:
            root = _parse(tokens, parser, reading)
            break
        except Unreadable as error:
            places = [at for at, token in enumerate(tokens) if token.kind is Kind.WORD and holes.is_whole(token.text)]
            before = [at for at in places if tokens[at].line <= error.line] or places
            if not before or len(dropped) == _MOST_HOLES_DROPPED:
                raise
            at = next((at for at in reversed(before) if not _is_awaited(tokens, at)), before[-1])
            dropped.append(tokens[at])
            tokens = [*tokens[:at], *tokens[at + 1 :]]
    for token in dropped:
        reason = f"{holes.restore(token.text)} stands for a part of the statement that is not known"
        reading.note(GapCode.TEMPLATE_HOLE, reading.line(token.line), reason)
    return Syntax(root, parser, tokens, reading)


def _is_awaited(tokens: Tokens, at: int) -> bool:
    """Whether a name or a value has to stand here."""
    before = tokens[at - 1]
    return at > 0 and (before.key in ("FROM", "JOIN", "INTO", "UPDATE", "AS", ".", "=", ">", "<", "AND", "BETWEEN"))


def _parse(tokens: Tokens, parser: str, reading: Reading) -> exp.Expr:
    if not tokens:
        raise Unreadable("it is empty")
    line = tokens[0].line
    try:
        (root,) = _dialect(parser).parse(_text(tokens))
    except ParseError as error:
        line += (error.errors[0].get("line") or 1) - 1 if error.errors else 0
        root = None
    except Exception:  # sqlglot fails in many ways on odd input, and its messages quote the text.
        root = None
    if root is None or isinstance(root, exp.Command):
        raise Unreadable(f"it does not parse as {reading.dialect.name}", line)
    return root


def _text(tokens: Tokens) -> str:
    """The statement without its comments and its data, each token on its own line still."""
    pieces, line = [], tokens[0].line
    for token in tokens:
        if token.line > line:
            pieces.append("\n" * (token.line - line))
            line = token.line
        elif token.spaced or (pieces and pieces[-1][-1].isalnum() and token.kind in (Kind.WORD, Kind.NUMBER)):
            pieces.append(" ")
        pieces.append(token.shown or token.text)
        if not token.key and token.kind is Kind.STRING:
            line += token.text.count("\n")
    return "".join(pieces)


def _check_depth(tokens: Tokens) -> None:
    depth = 0
    for token in tokens if len(tokens) > DEEPEST_NESTING else ():
        if token.key in _DEPTH and (depth := depth + _DEPTH[token.key]) > DEEPEST_NESTING:
            raise Unreadable(f"it is nested more than {DEEPEST_NESTING} deep", token.line)


@cache
def _dialect(name: str) -> Dialect:
    return Dialect.get_or_raise(name)


@contextmanager
def quiet_sqlglot() -> Iterator[None]:
    """sqlglot logs the text of what it cannot parse, and that may hold a secret."""
    logger = logging.getLogger("sqlglot")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
