"""FROM clauses."""

from dataclasses import replace

from lineage_pipeline_tests.oracles.generator.expressions import Expressions
from lineage_pipeline_tests.oracles.generator.names import TABLES, Range, listed, quoted, unique

_JOINS = {"JOIN": 5, "LEFT JOIN": 3, "RIGHT JOIN": 1, "FULL JOIN": 1}


class Sources:
    def __init__(self, queries):
        self._queries, self._dice = queries, queries.dice

    def from_clause(self, empty, depth):
        """Gives its text, and the scope of the query that it belongs to."""
        sql, first = self._source(empty, depth)
        scope = replace(empty, ranges=(first,), star=first.columns)
        for _ in range(self._dice.weighted({0: 5, 1: 4, 2: 1})):
            join, scope = self._join(scope, depth)
            sql += f"\n{join}"
        if self._dice.chance(0.05):
            last, right = self._source(scope, depth)
            sql, scope = f"{sql}, {last}", _beside(scope, right)
        return sql, scope

    def _join(self, left, depth):
        dice, allows = self._dice, self._queries.allows
        if depth > 0 and allows("lateral") and dice.chance(0.15):
            sql, right = self._derived(left.inner(), depth)
            form = dice.choice(["CROSS JOIN LATERAL {}", "LEFT JOIN LATERAL {} ON true"])
            return form.format(sql), _beside(left, right)
        sql, right = self._source(left, depth)
        join = dice.weighted(_JOINS)
        shared = [name for name in left.star if name in right.columns]
        keys = [name for name in unique(left.star) if name in unique(right.columns)]
        if keys and allows("using") and dice.chance(0.6):
            if keys == shared and dice.chance(0.3):
                return f"NATURAL {join} {sql}", _merged(left, right, keys)
            keys = dice.some(keys, 2)
            return f"{join} {sql} USING ({listed(keys)})", _merged(left, right, keys)
        both = _beside(left, right)
        usable = [reference.sql for reference in left.own_references() if reference in both.own_references()]
        on = f"{dice.choice(usable)} = {quoted(right.alias)}.{quoted(dice.choice(unique(right.columns)))}"
        if join != "FULL JOIN" and dice.chance(0.2):
            on += f" AND {Expressions(self._queries, both, depth=0).condition()}"
        return f"{join} {sql} ON {on}", both

    def _source(self, scope, depth):
        dice = self._dice
        if depth > 0 and dice.chance(0.25):
            return self._derived(replace(scope, ranges=(), star=()), depth)
        names = list(scope.relations)
        name = dice.choice(names[-2:] if dice.chance(0.4) else names)  # CTEs and the newest views come last
        columns = scope.relations[name]
        # With its schema, the name means the table even where a CTE has taken it.
        if name in TABLES and dice.chance(0.1):
            sql, columns = f"{self._queries.schema}.{quoted(name)}", TABLES[name]
        else:
            sql = quoted(name)
        if dice.chance(0.3) and all(table.alias != name for table in scope.ranges):
            return sql, Range(name, columns)
        return self._aliased(sql, columns, renames=dice.chance(0.05))

    def _derived(self, scope, depth):
        query = self._queries.query(scope, depth - 1)
        return self._aliased(f"({query.sql})", query.columns, renames=self._dice.chance(0.25))

    def _aliased(self, sql, columns, renames):
        alias = self._queries.new_name("t")
        names, columns = self._queries.column_list(columns, wanted=renames)
        return f"{sql} {self._dice.choice(['', 'AS '])}{quoted(alias)}{names}", Range(alias, columns)


def _beside(left, right):
    return replace(left, ranges=(*left.ranges, right), star=left.star + right.columns)


def _merged(left, right, keys):
    rest = (name for name in left.star + right.columns if name not in keys)
    return replace(left, ranges=(*left.ranges, right), star=(*keys, *rest))
