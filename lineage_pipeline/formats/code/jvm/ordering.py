"""Puts Scala's definitions in an order in which they can be evaluated one after the other."""

import ast
from collections.abc import Iterator


def in_order_of_use(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A class comes after those that it extends or that its values use. An `App` runs after all others."""
    classes = {node.name: node for node in statements if isinstance(node, ast.ClassDef)}
    seen: set[ast.stmt] = set()

    def with_needed(statement: ast.stmt) -> Iterator[ast.stmt]:
        if statement not in seen:
            seen.add(statement)
            for name in _names_evaluated(statement) if isinstance(statement, ast.ClassDef) else ():
                if name in classes:
                    yield from with_needed(classes[name])
            yield statement

    return [needed for statement in sorted(statements, key=_is_app) for needed in with_needed(statement)]


def is_run(member: ast.stmt) -> bool:
    """Imports and methods come first, since any other member may use them."""
    return not isinstance(member, ast.FunctionDef | ast.ImportFrom)


def _names_evaluated(definition: ast.ClassDef) -> Iterator[str]:
    parts = (*definition.bases, *filter(is_run, definition.body))
    return (node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name))


def _is_app(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ClassDef) and any(getattr(base, "id", "") == "App" for base in statement.bases)
