"""Parses a shell script, and works around syntax that tree-sitter's grammar silently gets wrong.

The parser is shown a text of the same length with a few characters changed. Words are taken from the real one.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from tree_sitter import Node

from lineage_pipeline.formats.code.syntax_trees import code_children, parse

_MOST_PASSES = 20
# The grammar breaks `$folder/$name.sql` in two, after the second `$`.
_CHAINED_VARIABLES = re.compile(r"(?<![\\$])\$\w++(?:[/.,:=-][\w/.,:=-]*+\$\w++)+")
# It takes a here-document's first line for arguments if that starts with a backslash, as psql's `\copy` does.
_OPENING_BACKSLASH = re.compile(r"""(<<-?[ \t]*['"\\]?\w[^\n<]*\n\s*)\\""")
_LINE_END = re.compile(rb"(?<!\\)(?<!\\\r)\n")


def parse_script(text: str) -> Node:
    return _parsed(str(text))


@lru_cache(maxsize=32)
def _parsed(text: str) -> Node:
    """A script is read again for each caller."""
    shown = _CHAINED_VARIABLES.sub(lambda found: "$" + found[0][1:].replace("$", "_"), text)
    shown = _OPENING_BACKSLASH.sub(r"\1_", shown)
    code = bytearray(shown.encode("utf-8", "replace"))
    root = parse("bash", shown)
    for _ in range(_MOST_PASSES):
        if not (ends := list(_missed_ends(root, code))):
            break
        for at in ends:
            code[at] = ord(";")
        root = parse("bash", code.decode())
    return root


def _missed_ends(root: Node, code: bytearray) -> Iterator[int]:
    """After a pipe of three commands, the next lines up to a redirection are taken for arguments of the last."""
    pending = [root] if b"|" in code else []
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type == "command":
            gaps = ((one.end_byte, other.start_byte) for one, other in pairwise(code_children(node)))
            if (at := next((start for start, end in gaps if _LINE_END.search(code, start, end)), None)) is not None:
                yield at
