"""The tables that queries start from, and what a name can mean at a place in a query."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

# Every column is a number, so that any can stand anywhere. Many names recur, one of them in another case.
TABLES = {
    "customers": ("customer_id", "region_id", "credit", "Tier"),
    "orders": ("order_id", "customer_id", "amount", "status", "discount"),
    "order_lines": ("order_id", "product_id", "quantity", "amount"),
    "Products": ("product_id", "List Price", "status", "tier"),
    "regions": ("region_id", "parent_id", "quota"),
}


def quoted(name):
    return name if re.fullmatch(r"[a-z_][a-z_0-9]*", name) and name != "case" else f'"{name}"'


def listed(names):
    return ", ".join(map(quoted, names))


def create_tables():
    return [
        f"CREATE TABLE {quoted(table)} ({', '.join(f'{quoted(column)} bigint' for column in columns)})"
        for table, columns in TABLES.items()
    ]


def unique(columns):
    """Those that can be named."""
    return [column for column in columns if column and columns.count(column) == 1]


class Query(NamedTuple):
    """A column is None where the engine chooses its name."""

    sql: str
    columns: tuple[str | None, ...]


class Range(NamedTuple):
    """One input of a FROM clause."""

    alias: str
    columns: tuple[str | None, ...]


class Reference(NamedTuple):
    sql: str
    column: str


@dataclass(frozen=True)
class Scope:
    """`relations` can be read in FROM. `star` is what `*` gives, and so what a bare name can mean."""

    relations: dict[str, tuple[str | None, ...]]
    ranges: tuple[Range, ...] = ()
    star: tuple[str | None, ...] = ()
    outer: Scope | None = None

    def inner(self):
        return Scope(self.relations, outer=self)

    def own_references(self):
        return [Reference(sql, column) for sql, column, _ in self._spellings()]

    def outer_references(self):
        found, hidden, scope = [], set(), self
        while scope.outer:
            hidden |= {("alias", table.alias) for table in scope.ranges} | {("bare", name) for name in scope.star}
            scope = scope.outer
            found += [Reference(sql, column) for sql, column, needs in scope._spellings() if needs not in hidden]
        return found

    def _spellings(self):
        for alias, columns in self.ranges:
            for column in unique(columns):
                yield f"{quoted(alias)}.{quoted(column)}", column, ("alias", alias)
        for column in unique(self.star):
            yield quoted(column), column, ("bare", column)
