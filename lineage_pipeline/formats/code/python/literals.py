"""Python's string literals, decoded so that each character keeps its place."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from lineage_pipeline.sdk.source_text import Replacement
from lineage_pipeline.sdk.text import Text

# Stands for a field of an f-string until it is filled.
SLOT = "\0"

QUOTE = re.compile(r"""(?P<prefix>[a-zA-Z]{0,2})(?P<quote>\"\"\"|'''|["'])""")
_NEXT_PIECE = re.compile(rf"(?:\s++|\\\n|#.*+)*+{QUOTE.pattern}")
_SPECIAL = re.compile(
    r"""\\(?:N\{[\w -]*\}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|[\\'"abfnrtv\n])|\{\{|\}\}|["'{]"""
)
_IN_FIELD = re.compile(r"""\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*'|[{}]""", re.DOTALL)


def decoded_literal(written: Text) -> Text:
    """The value of a literal, or of several side by side: `"a\\tb" f"{c}"` is `a`, a tab, `b` and a `SLOT`."""
    return written.substituted(_decodings(written))


def _decodings(code: str) -> Iterator[Replacement]:
    position = 0
    while opening := _NEXT_PIECE.match(code, position):
        yield *opening.span(), ""
        position, prefix, quote = opening.end(), opening["prefix"].lower(), opening["quote"]
        while special := _SPECIAL.search(code, position):
            (start, position), mark = special.span(), special[0]
            if code.startswith(quote, start):
                position = start + len(quote)
                yield start, position, ""
                break
            if mark[0] == "\\" and "r" not in prefix:
                yield start, position, _unescaped(mark)
            elif mark in ("{{", "}}") and "f" in prefix:
                yield start + 1, position, ""
            elif mark == "{" and "f" in prefix:
                position = _end_of_field(code, position)
                yield start, position, SLOT


def _end_of_field(code: str, start: int) -> int:
    depth = 1
    for found in _IN_FIELD.finditer(code, start):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.end()
    return len(code)


@lru_cache(maxsize=1024)
def _unescaped(escape: str) -> str:
    try:
        return str(ast.literal_eval(f'"{escape}"'))
    except SyntaxError:
        return escape
