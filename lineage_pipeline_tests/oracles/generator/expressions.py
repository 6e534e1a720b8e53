"""Values and conditions. In a form, each `{placeholder}` is filled anew by the method of that name."""

import re

_VALUES = {
    "({value} + {value})": 4,
    "({value} - {number})": 2,
    "({column} * {number})": 1,
    "abs({value})": 1,
    "coalesce({value}, {value})": 2,
    "greatest({value}, {value})": 1,
    "nullif({value}, {number})": 1,
    "{column}::bigint": 1,
    "CAST({value} AS integer)": 1,
    "length({column}::text || 'x')": 1,
    "CASE WHEN {condition} THEN {value} ELSE {value} END": 3,
    "CASE {column} WHEN 1 THEN {value} WHEN 2 THEN {number} END": 1,
    "{scalar_subquery}": 3,
}
_CONDITIONS = {
    "{value} {comparison} {value}": 4,
    "{value} {comparison} {number}": 4,
    "{column} IS NOT NULL": 1,
    "{column} IS DISTINCT FROM {column}": 1,
    "{column} BETWEEN 1 AND {value}": 1,
    "{column} IN (0, 1, {column})": 1,
    "({condition} OR {condition})": 1,
    "{condition} AND {condition}": 1,
    "{negation}EXISTS ({rows})": 2,
    "{column} {negation}IN ({one_column})": 2,
    "{column} {comparison} ANY ({one_column})": 1,
}
_AGGREGATES = {
    "sum({own_column})": 3,
    "sum({own_column} + {flat_value})": 1,
    "max({own_column})": 2,
    "count(*)": 2,
    "count(DISTINCT {own_column})": 1,
    "min({own_column}) FILTER (WHERE {own_column} > {number})": 1,
    "sum(CASE WHEN {own_column} > {number} THEN {own_column} ELSE 0 END)": 1,
    "(max({own_column}) - min({own_column}))": 1,
}
# Ties get equal values in each of these, so no result depends on the order in which rows arrive.
_WINDOWS = {
    "rank() OVER (ORDER BY {own_column})": 1,
    "dense_rank() OVER (PARTITION BY {own_column} ORDER BY {own_column} DESC)": 1,
    "sum({own_column}) OVER (PARTITION BY {own_column})": 2,
    "max({own_column}) OVER (PARTITION BY {own_column} ORDER BY {own_column})": 1,
    "count(*) OVER ()": 1,
}
_SUBQUERY = re.compile(r"\{(scalar_subquery|rows|one_column)\}")


class Expressions:
    """For one scope. Subqueries may nest `depth` deep."""

    def __init__(self, queries, scope, depth, size=2):
        self._queries, self._dice = queries, queries.dice
        self._scope, self._depth, self._size = scope, depth, size

    def value(self):
        return self.column() if self._size <= 0 or self._dice.chance(0.4) else self.computed()

    def computed(self):
        return self._fill(_VALUES)

    def condition(self):
        return self._fill(_CONDITIONS if self._size > 0 else {"{column} {comparison} {number}": 1})

    def aggregate(self):
        return self._fill(_AGGREGATES)

    def window(self):
        return self._fill(_WINDOWS)

    def flat_value(self):
        return Expressions(self._queries, self._scope, depth=0, size=1).value()

    def reference(self):
        outer = self._scope.outer_references()
        return self._dice.choice(outer if outer and self._dice.chance(0.2) else self._scope.own_references())

    def column(self):
        sql = self.reference().sql
        return sql.upper() if '"' not in sql and self._dice.chance(0.05) else sql

    def own_column(self):
        return self._dice.choice(self._scope.own_references()).sql

    def number(self):
        return str(self._dice.randint(0, 3))

    def comparison(self):
        return self._dice.choice(["=", "<>", "<", "<=", ">", ">="])

    def negation(self):
        return self._dice.choice(["", "", "NOT "])

    def scalar_subquery(self):
        return f"({self._queries.scalar(self._scope.inner(), self._depth - 1)})"

    def rows(self):
        return self._queries.query(self._scope.inner(), self._depth - 1).sql

    def one_column(self):
        return self._queries.query(self._scope.inner(), self._depth - 1, width=1).sql

    def _fill(self, forms):
        possible = {form: weight for form, weight in forms.items() if self._depth > 0 or not _SUBQUERY.search(form)}
        smaller = Expressions(self._queries, self._scope, self._depth, self._size - 1)
        return re.sub(r"\{(\w+)\}", lambda hole: getattr(smaller, hole[1])(), self._dice.weighted(possible))
