"""Reads `IDENTIFIER(...)`, which turns a string into a name."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.folding import fold
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens


def with_known_identifiers(tokens: Tokens, reading: Reading) -> Tokens:
    """Each argument as one string, which has holes for what is only known at run time."""
    for at in reversed([at for at, token in enumerate(tokens) if token.key == "IDENTIFIER"]):
        cursor = Cursor(tokens, at + 1)
        argument = cursor.group() if cursor.key == "(" else []
        if argument and (len(argument) > 1 or argument[0].kind is not Kind.STRING):
            string = Token(Kind.STRING, f"'{_name(argument, reading)}'", "", argument[0].line)
            tokens = [*tokens[: at + 2], string, *tokens[cursor.at - 1 :]]
    return tokens


def _name(argument: Tokens, reading: Reading) -> str:
    # A session's variable is written `$v`, and kept as `@v`.
    parts = [replace(token, text=f"@{token.text[1:]}") if token.key[:1] == "$" else token for token in argument]
    texts = fold(parts, reading)
    if len(texts) == 1 and not {"'", "\n"} & set(texts[0].text):
        return texts[0].text
    return reading.file.holes.add(next((token.text.lstrip("$") for token in argument if token.is_name), ""))
