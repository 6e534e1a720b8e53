"""The quoted lines of a unit.

One line of a file may hold many lines of code, as a notebook's cell does that is stored as one JSON string. Such a
line has a snippet for each cited line of code, with the position at which that starts.
"""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from msgspec.structs import astuple

from lineage_pipeline.core.plan.query import Node
from lineage_pipeline.core.text.span import Span

Snippets = dict[int, str | tuple[tuple[int, str], ...]]


def snippet_at(snippets: Snippets, line: int, position: int) -> tuple[int, str]:
    """The position at which the cited line of code starts, or 0 for a whole line of the file, and its snippet."""
    found = snippets.get(line, "")
    if isinstance(found, str):
        return 0, found
    return found[max(bisect_right(found, position, key=itemgetter(0)) - 1, 0)]


def spans_in(node: object) -> Iterator[Span]:
    """Those of a step, a plan or a tuple of them, at any depth."""
    pending, seen = [node], set[int]()
    while pending:
        node = pending.pop()
        if isinstance(node, Span):
            yield node
        elif isinstance(node, tuple):
            pending += node
        elif isinstance(node, Node) and id(node) not in seen:
            seen.add(id(node))
            pending += astuple(node)
