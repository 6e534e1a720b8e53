"""What a walk along any kind of link reaches."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], following: Callable[[T], Iterable[T]]) -> set[T]:
    """All that is one step or more from a start. A start is among them only if a step leads to it."""
    found, pending = set[T](), list(starts)
    while pending:
        fresh = set(following(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def components(starts: Iterable[T], targets: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Tarjan's strongly connected components of all that the starts lead to, each after all that it points to."""
    number: dict[T, int] = {}
    lowest: dict[T, int] = {}
    unfinished: list[T] = []
    for start in starts:
        path = [] if start in number else [(start, iter(targets(start)))]
        while path:
            node, successors = path[-1]
            if node not in number:
                number[node] = lowest[node] = len(number)
                unfinished.append(node)
            if (fresh := next((successor for successor in successors if successor not in number), None)) is not None:
                path.append((fresh, iter(targets(fresh))))
                continue
            path.pop()
            lowest[node] = min(
                [lowest[node], *(lowest[neighbour] for neighbour in targets(node) if neighbour in lowest)]
            )
            if lowest[node] == number[node]:
                component = [unfinished.pop()]
                while component[-1] != node:
                    component.append(unfinished.pop())
                for member in component:
                    del lowest[member]
                yield component
