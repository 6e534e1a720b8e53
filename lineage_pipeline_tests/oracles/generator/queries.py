"""Whole queries: SELECTs, set operations and CTEs."""

from dataclasses import replace
from itertools import count

from lineage_pipeline_tests.oracles.generator.names import TABLES, Query, Scope, listed, quoted, unique
from lineage_pipeline_tests.oracles.generator.selects import Select

_SELECTS = {Select.plain: 12, Select.grouped: 5, Select.ordered: 2, Select.distinct_on: 1}
_SET_OPERATIONS = {"UNION ALL": 4, "UNION": 2, "INTERSECT": 1, "EXCEPT": 1}


class Queries:
    """`schema` holds the tables. `without` may name "using", "lateral" and "recursive".

    A few queries are invalid, mostly where a name that the engine chooses clashes with another.
    """

    def __init__(self, dice, schema, without=()):
        self.dice, self.schema = dice, schema
        self._without = without
        self._numbers = count(1)

    def create_view(self, name, relations, name_all=False):
        query = self.query(Scope(relations), depth=self.dice.weighted({0: 1, 1: 4, 2: 2}))
        if name_all:
            columns = tuple(f"out{at}" for at in range(len(query.columns)))
            names = f" ({listed(columns)})"
        else:
            names, columns = self.column_list(query.columns, wanted=self.dice.chance(0.1), distinct=True)
        return Query(f"CREATE VIEW {quoted(name)}{names} AS\n{query.sql}", columns)

    def query(self, scope, depth, width=None):
        if depth > 0 and self.dice.chance(0.25):
            return self._with(scope, depth, width)
        if self.dice.chance(0.12):
            return self._set_operation(scope, max(depth - 1, 0), width)
        return self._select(scope, depth, width)

    def scalar(self, scope, depth):
        return Select(self, scope, depth).one_value().sql

    def allows(self, feature):
        return feature not in self._without

    def new_name(self, prefix):
        return f"{prefix.upper() if self.dice.chance(0.1) else prefix}{next(self._numbers)}"

    def column_list(self, columns, wanted, distinct=False):
        """New names for the first columns, or for all where the old ones will not do. Gives the text and the result."""
        named = [name.lower() for name in columns if name]
        if not unique(columns) or (distinct and len(set(named)) < len(named)):
            if distinct and not named and not wanted:
                return "", columns
            renamed = len(columns)
        elif wanted:
            renamed = self.dice.choice([len(columns), self.dice.randint(1, len(columns))])
        else:
            return "", columns
        names = [self.new_name("c") for _ in range(renamed)]
        return f" ({listed(names)})", (*names, *columns[renamed:])

    def _select(self, scope, depth, width):
        return self.dice.weighted(_SELECTS)(Select(self, scope, depth), width)

    def _set_operation(self, scope, depth, width):
        first = self._select(scope, depth, width)
        sql = self._operand(first)
        for _ in range(self.dice.weighted({1: 4, 2: 1})):
            other = self._select(scope, depth, len(first.columns))
            sql += f"\n{self.dice.weighted(_SET_OPERATIONS)}\n{self._operand(other)}"
        if self.dice.chance(0.15):
            sql += f"\nORDER BY {self.dice.choice(['1', *map(quoted, unique(first.columns))])}"
        return Query(sql, first.columns)

    def _operand(self, query):
        return f"({query.sql})" if "\nORDER BY" in query.sql or self.dice.chance(0.1) else query.sql

    def _with(self, scope, depth, width):
        dice, definitions = self.dice, []
        recursive = self.allows("recursive") and dice.chance(0.2)
        # Under RECURSIVE, a CTE that took a table's name would read itself.
        tables = [] if recursive else dice.sample(list(TABLES), 2)
        for position in range(dice.randint(1, 2)):
            name = tables[position] if tables and dice.chance(0.25) else self.new_name("w")
            if recursive and position == 0:
                query = self._recursion(name)
                names, columns = f" ({listed(query.columns)})", query.columns
            else:
                query = self.query(scope, depth - 1)
                names, columns = self.column_list(query.columns, wanted=dice.chance(0.2))
            definitions.append(f"{quoted(name)}{names} AS ({query.sql})")
            others = {other: relation for other, relation in scope.relations.items() if other != name}
            scope = replace(scope, relations=others | {name: columns})
        body = self._select(scope, depth - 1, width)
        return Query(f"WITH {'RECURSIVE ' if recursive else ''}{', '.join(definitions)}\n{body.sql}", body.columns)

    def _recursion(self, name):
        """Walks a table for three steps, and moves values between its columns on the way."""
        dice = self.dice
        step, *carried = columns = tuple(self.new_name("c") for _ in range(dice.randint(3, 4)))
        table = dice.choice(list(TABLES))
        theirs = [f"n.{quoted(column)}" for column in TABLES[table]]
        ours = [f"p.{quoted(column)}" for column in carried]
        values = [dice.choice([*ours, dice.choice(theirs), f"{ours[0]} + {dice.choice(theirs)}"]) for _ in carried]
        source = f"{self.schema}.{quoted(table)} n"
        sql = (
            f"SELECT 1, {', '.join(dice.choices(theirs, k=len(carried)))} FROM {source}\n"
            f"{dice.choice(['UNION', 'UNION ALL'])}\n"
            f"SELECT p.{quoted(step)} + 1, {', '.join(values)} FROM {quoted(name)} p\n"
            f"JOIN {source} ON {dice.choice(theirs)} = {dice.choice(ours)} WHERE p.{quoted(step)} < 3"
        )
        return Query(sql, columns)
