"""Reads `IDENTIFIER(...)`, which turns a string into a name."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.folding import fold
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens

_PIECE = re.compile(r"`[^`]*`|\.|[^.]+")


def with_known_identifiers(tokens: Tokens, reading: Reading) -> Tokens:
    """Each argument as one string, which has holes for what is only known at run time.

    Spark's parser takes the clause for a function in most places, so there the name itself is put in its place.
    """
    for at in reversed([at for at, token in enumerate(tokens) if token.key == "IDENTIFIER"]):
        cursor = Cursor(tokens, at + 1)
        argument = cursor.group() if cursor.key == "(" else []
        if argument and (len(argument) > 1 or argument[0].kind is not Kind.STRING):
            string = Token(Kind.STRING, f"'{_name(argument, reading)}'", "", argument[0].line)
            argument, tokens = [string], [*tokens[: at + 2], string, *tokens[cursor.at - 1 :]]
        if argument and reading.family == "spark" and not argument[0].shown:
            tokens = [*tokens[:at], *_name_tokens(argument[0], tokens[at].spaced, reading), *tokens[at + 4 :]]
    return tokens


def _name_tokens(string: Token, spaced: bool, reading: Reading) -> Iterator[Token]:
    """`'a.b'` as `a`, `.` and `b`, each at its place in the string."""
    text = reading.file.holes.hide(string.text[1:-1])
    is_placed = string.start >= 0 and text == string.text[1:-1]
    for piece in _PIECE.finditer(text):
        word, start = piece[0], string.start + 1 + piece.start() if is_placed else -1
        kind = Kind.SYMBOL if word == "." else Kind.WORD if word.isidentifier() else Kind.QUOTED
        if kind is Kind.QUOTED and word[0] != "`":
            word, start = f"`{word}`", -1
        key = "" if kind is Kind.QUOTED else word.upper()
        yield Token(kind, word, key, string.line, spaced and not piece.start(), start=start)


def _name(argument: Tokens, reading: Reading) -> str:
    # A session's variable is written `$v`, and kept as `@v`.
    parts = [replace(token, text=f"@{token.text[1:]}") if token.key[:1] == "$" else token for token in argument]
    texts = fold(parts, reading)
    if len(texts) == 1 and not {"'", "\n"} & set(texts[0].text):
        return texts[0].text
    return reading.file.holes.add(next((token.text.lstrip("$") for token in argument if token.is_name), ""))
