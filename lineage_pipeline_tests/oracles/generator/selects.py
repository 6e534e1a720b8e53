"""Single SELECTs."""

from typing import NamedTuple

from lineage_pipeline_tests.oracles.generator.expressions import Expressions
from lineage_pipeline_tests.oracles.generator.names import Query, quoted, unique
from lineage_pipeline_tests.oracles.generator.sources import Sources


class _Item(NamedTuple):
    sql: str
    columns: tuple[str | None, ...]


class Select:
    """Draws its FROM and WHERE at once. Each public method then completes it in one way."""

    def __init__(self, queries, empty, depth):
        self._queries, self._dice = queries, queries.dice
        sources, self._scope = Sources(queries).from_clause(empty, depth)
        self._expressions = Expressions(queries, self._scope, depth)
        self._body = f"FROM {sources}{self._where()}"

    def plain(self, width):
        items = self._items(width)
        distinct = "DISTINCT " if self._dice.chance(0.08) else ""
        return self._query(distinct, items)

    def ordered(self, width):
        items = self._items(width)
        keys = [self._sort_key(items) for _ in range(self._dice.randint(1, 2))]
        return self._query("", items, f"\nORDER BY {', '.join(keys + _positions(items))} LIMIT 4")

    def distinct_on(self, width):
        items = self._items(width)
        key = self._sort_key(items)
        order = ", ".join([key, f"{self._expressions.own_column()} DESC", *_positions(items)])
        return self._query(f"DISTINCT ON ({key}) ", items, f"\nORDER BY {order}")

    def grouped(self, width):
        dice, expressions = self._dice, self._expressions
        items, keys = [], []
        for position in range(1, (width or dice.randint(2, 4)) + 1):
            if dice.chance(0.5):
                items.append(self._named(expressions.aggregate()))
                continue
            key = expressions.own_column() + dice.choice(["", "", " % 2"])
            items.append(item := self._named(key))
            # An input's column wins over an alias here, unlike in ORDER BY.
            aliases = [quoted(name) for name in unique(item.columns) if name not in self._scope.star]
            keys.append(dice.choice([key, str(position), *aliases]))
        if not keys or dice.chance(0.2):
            keys.append(expressions.own_column())
        form = dice.weighted({"{}": 9, "ROLLUP ({})": 1})
        having = f"\nHAVING {expressions.aggregate()} > {expressions.number()}" if dice.chance(0.3) else ""
        return self._query("", items, f"\nGROUP BY {form.format(', '.join(keys))}{having}")

    def one_value(self):
        """At most one row, of one column."""
        if self._dice.chance(0.3):
            order = f"\nORDER BY {self._expressions.own_column()}, 1 LIMIT 1"
            return self._query("", [self._item()], order)
        return self._query("", [self._named(self._expressions.aggregate())])

    def _query(self, modifier, items, tail=""):
        sql = f"SELECT {modifier}{', '.join(item.sql for item in items)}\n{self._body}{tail}"
        return Query(sql, _columns(items))

    def _where(self):
        conditions = [self._expressions.condition()] if self._dice.chance(0.4) else []
        if (outer := self._scope.outer_references()) and self._dice.chance(0.6):
            conditions.append(f"{self._expressions.own_column()} = {self._dice.choice(outer).sql}")
        return f"\nWHERE {' AND '.join(conditions)}" if conditions else ""

    def _items(self, width):
        stars = [_Item(f"{quoted(alias)}.*", columns) for alias, columns in self._scope.ranges]
        stars = [star for star in (*stars, _Item("*", self._scope.star)) if len(star.columns) <= (width or 12)]
        items = [self._dice.choice(stars)] if stars and self._dice.chance(0.35) else []
        more = width - len(_columns(items)) if width else self._dice.randint(0 if items else 1, 3)
        items += [self._item() for _ in range(more)]
        self._dice.shuffle(items)
        return items

    def _item(self):
        dice, expressions = self._dice, self._expressions
        if dice.chance(0.4):
            reference = expressions.reference()
            return _Item(reference.sql, (reference.column,))
        kinds = {expressions.value: 8, expressions.window: 2, expressions.number: 1}
        return self._named(dice.weighted(kinds)())

    def _named(self, sql):
        dice = self._dice
        if dice.chance(0.15):
            return _Item(sql, (None,))
        inputs = unique(self._scope.star)
        name = dice.choice(inputs) if inputs and dice.chance(0.15) else self._queries.new_name("c")
        return _Item(f"{sql} AS {quoted(name)}", (name,))

    def _sort_key(self, items):
        outputs = [quoted(name) for name in unique(_columns(items))]
        inputs = [self._expressions.own_column(), f"{self._expressions.own_column()} + 1"]
        return self._dice.choice([*outputs[:2], *inputs, self._dice.choice(_positions(items))])


def _columns(items):
    return tuple(column for item in items for column in item.columns)


def _positions(items):
    """Sorting by all of these leaves no tie that could change a result."""
    return [str(position) for position in range(1, len(_columns(items)) + 1)]
