"""Decodes quoted strings and names, with each dialect's escapes."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.tokens import Kind, Token
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

_PREFIX = re.compile(r"[A-Za-z]*")


def unquoted(token: Token, dialect: Dialect, line_break: str = " ") -> str:
    """A string's value or a quoted name. An escaped `line_break` is no newline, so that lines keep their numbers."""
    text = token.text
    if token.kind is Kind.QUOTED:
        return text[1:-1].replace(text[-1] * 2, text[-1])
    if token.kind is not Kind.STRING:
        return text
    start, end, escape = _layout(text, dialect)
    return escape.sub(_meaning(line_break), text[start:end])


def placed_value(token: Token, source: SourceText, dialect: Dialect, line_break: str) -> SourceText:
    """As `unquoted`, with the places of its characters. `source` is the text that the token was cut from."""
    if token.start < 0 or not source.startswith(token.text, token.start):
        return SourceText.generated(unquoted(token, dialect, line_break), Span(token.line))
    if token.kind is not Kind.STRING:
        return source.part(token.start, token.start + len(token.text))
    start, end, escape = _layout(token.text, dialect)
    return source.part(token.start + start, token.start + end).sub(escape, _meaning(line_break))


def _meaning(line_break: str) -> Callable[[re.Match[str]], str]:
    meanings = {"\\n": line_break, "\\r": line_break, "\\t": " "}
    return lambda escape: meanings.get(escape[0], escape[0][1])


def written_offsets(token: Token, dialect: Dialect) -> Sequence[int]:
    """Where each character of `unquoted` starts in the token, and where the last one ends."""
    if token.kind is not Kind.STRING:
        return range(len(token.text) + 1)
    start, end, escape = _layout(token.text, dialect)
    second_halves = {found.start() + 1 for found in escape.finditer(token.text, start, end)}
    return [at for at in range(start, end + 1) if at not in second_halves]


def body_of(string: str) -> tuple[int, int]:
    """The span between a string's outermost quotes."""
    if string[0] in "'\"":
        return 1, len(string) - 1
    if string[0] == "$":
        tag = string.index("$", 1) + 1
        return tag, len(string) - tag
    prefix = len(string) - len(_PREFIX.sub("", string, count=1))
    quotes = 2 if "Q" in string[:prefix].upper() else 1
    return prefix + quotes, len(string) - quotes


def _layout(string: str, dialect: Dialect) -> tuple[int, int, re.Pattern[str]]:
    """The span of a string's value, and the pairs of characters in it that stand for one."""
    start, end = body_of(string)
    prefix, quote = string[: start - 1].upper(), string[start - 1]
    if string[0] == "$" or "Q" in prefix:
        return start, end, _escapes("", backslashes=False)
    backslashes = "R" not in prefix and (dialect.backslash_escapes or prefix == "E")
    if dialect.family == "bigquery" and string.startswith(quote * 2, start) and end - start >= 4:
        return start + 2, end - 2, _escapes("", backslashes=backslashes)
    return start, end, _escapes(quote, backslashes=backslashes)


@cache
def _escapes(quote: str, *, backslashes: bool) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, (quote * 2, r"\\." if backslashes else ""))) or "(?!)", re.DOTALL)
