"""Splits an expression into tokens. Any text can be split, in time that grows in step with its length."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from lineage_pipeline.sdk.expressions.language import Escape, Language

_NUMBER = r"(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?\w*+"


class TokenKind(StrEnum):
    CONSTANT = "constant"
    STRING = "string"
    CAST = "cast"
    POSTFIX = "postfix"
    QUOTED_NAME = "quoted_name"
    NAME = "name"
    SYMBOL = "symbol"
    UNCLOSED = "unclosed"  # From a quote that is never closed to the end.
    OTHER = "other"
    END = "end"


class Token(NamedTuple):
    """`symbol` is an operator, a keyword or a punctuation mark in upper case, and is empty for a name or a literal."""

    kind: TokenKind
    symbol: str
    start: int
    end: int


def tokenize(code: str, language: Language) -> Iterator[Token]:
    """Without spaces and comments."""
    follows_separator = False
    for found in _pattern(language).finditer(code):
        if found.lastgroup is None:
            continue
        kind, symbol = TokenKind(found.lastgroup), found[0].upper()
        # In `link.end`, the keyword is a column's name.
        if kind is TokenKind.NAME and symbol in language.symbols and not follows_separator:
            kind = TokenKind.SYMBOL
        symbol = symbol if kind in (TokenKind.SYMBOL, TokenKind.OTHER) else ""
        follows_separator = symbol in language.name_separators
        yield Token(kind, symbol, *found.span())


@lru_cache(maxsize=64)
def _pattern(language: Language) -> re.Pattern[str]:
    signs = sorted((symbol for symbol in language.symbols if not symbol[0].isalpha()), key=len, reverse=True)
    openings = [*language.string_quotes, *(opening for opening, _ in language.name_quotes)]
    patterns = {
        TokenKind.CONSTANT: [language.constant, _NUMBER],
        TokenKind.STRING: [_quoted(quote, quote, language.escape) for quote in language.string_quotes],
        TokenKind.QUOTED_NAME: [_quoted(*quotes, Escape.DOUBLED) for quotes in language.name_quotes],
        TokenKind.UNCLOSED: [f"{re.escape(opening)}.*" for opening in openings],
        TokenKind.CAST: [language.cast],
        TokenKind.POSTFIX: [language.postfix],
        TokenKind.NAME: [language.name],
        TokenKind.SYMBOL: [re.escape(sign) for sign in signs],
        TokenKind.OTHER: ["."],
    }
    groups = (f"(?P<{kind}>{'|'.join(filter(None, given))})" for kind, given in patterns.items() if any(given))
    return re.compile("|".join(filter(None, [r"\s+", language.comment, *groups])), re.DOTALL)


def _quoted(opening: str, closing: str, escape: Escape) -> str:
    close = re.escape(closing)
    inside = {
        Escape.DOUBLED: f"(?:[^{close}]++|{close}{close})*+",
        Escape.BACKSLASH: rf"(?:[^{close}\\]++|\\.)*+",
        Escape.NONE: f"[^{close}]*+",
    }
    return f"{re.escape(opening)}{inside[escape]}{close}"
