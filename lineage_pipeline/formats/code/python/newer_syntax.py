"""Rewrites a line of Python 3.12 so that 3.11 parses it. Each character keeps its position."""

import re

_TYPE_PARAMETERS = re.compile(r"^\s*(?:(?:async )?def|class) \w+(\[.*?\])(?=[(:])")
_FORMATTED_STRING = re.compile(r"""(?<!\w)(?:[rR]?[fF]|[fF][rR])(["'])(?!\1\1)""")
_JOIN_IN_FIELD = re.compile(r"""\{(["'])[^"'{}]*\1\.join\(""")
_OTHER_QUOTE = {'"': "'", "'": '"'}


def without_escapes_in_fields(line: str) -> str:
    """`{",\\n".join(names)}` gets blanks. The parser does not tell on which line of a long string it stands."""
    return _JOIN_IN_FIELD.sub(lambda found: re.sub(r"\\.", "  ", found[0]), line)


def in_older_syntax(line: str) -> str:
    if found := _TYPE_PARAMETERS.match(line):
        return line[: found.start(1)] + " " * len(found[1]) + line[found.end(1) :]
    characters, position = list(line), 0
    while opening := _FORMATTED_STRING.search(line, position):
        position = _swap_inner_quotes(characters, opening.end(), opening[1])
    return "".join(characters)


def _swap_inner_quotes(characters: list[str], start: int, quote: str) -> int:
    """In the fields of the f-string that starts here, as in `f"{row["id"]}"`. Gives the position after it."""
    depth = 0
    for position in range(start, len(characters)):
        character = characters[position]
        depth += (character == "{") - (character == "}")
        if character == quote and depth > 0:
            characters[position] = _OTHER_QUOTE[quote]
        elif character == quote and characters[position - 1] != "\\":
            return position + 1
    return len(characters)
