"""The text that quoted tokens stand for."""

import re

from lineage_pipeline.sql.dialects import Dialect
from lineage_pipeline.sql.tokens import Kind, Token

_PREFIX = re.compile(r"[A-Za-z]*")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def unquoted(token: Token, dialect: Dialect, line_break: str = " ") -> str:
    """A string's value or a quoted name. An escaped `line_break` is no newline, so that lines keep their numbers."""
    text = token.text
    if token.kind is Kind.QUOTED:
        return text[1:-1].replace(text[-1] * 2, text[-1])
    if token.kind is not Kind.STRING:
        return text
    if text[0] == "$":
        tag = text.index("$", 1) + 1
        return text[tag:-tag]
    start = len(text) - len(_PREFIX.sub("", text, count=1))
    prefix, text = text[:start].upper(), text[start:]
    if "Q" in prefix:
        return text[2:-2]
    quote = text[0]
    is_triple = dialect.family == "bigquery" and text.startswith(quote * 3) and len(text) >= 6
    body = text[3:-3] if is_triple else text[1:-1].replace(quote * 2, quote)
    if "R" not in prefix and (dialect.backslash_escapes or prefix == "E"):
        return _ESCAPE.sub(lambda found: {"n": line_break, "r": line_break, "t": " "}.get(found[1], found[1]), body)
    return body
