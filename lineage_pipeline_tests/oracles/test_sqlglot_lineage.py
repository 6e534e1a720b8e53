"""Generated queries beside sqlglot's own `lineage()`, so that an edge too many fails as well.

It knows no roles, so it is compared with all our edges that have a target column. It does not apply to recursion,
to USING, to subqueries in expressions (whose correlated columns it drops) or to EXCEPT (whose right side it counts).
"""

import re

import pytest
import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage

from lineage_pipeline_tests.oracles.generator.dice import Dice
from lineage_pipeline_tests.oracles.generator.names import TABLES, Scope, quoted
from lineage_pipeline_tests.oracles.generator.queries import Queries
from lineage_pipeline_tests.oracles.scanning import Scanned, assert_no_faults, difference
from lineage_pipeline_tests.oracles.seeds import seeds

QUERIES_PER_SEED = 50
SCHEMA = {
    "public": {quoted(table): {quoted(column): "bigint" for column in columns} for table, columns in TABLES.items()}
}
# It loses a table under a list of column names, and one in mixed case that qualifies a column.
_LOSES_TABLE = re.compile(r'(?<!\)) (?:AS )?"?[tT]\d+"? \(|"Products"\.')


@pytest.mark.parametrize("seed", seeds(150, QUERIES_PER_SEED))
def test_edges_into_columns_are_those_of_sqlglot(seed, tmp_path):
    dice = Dice(seed)
    generator, queries = Queries(dice, "public", without=("using", "lateral", "recursive")), {}
    while len(queries) < QUERIES_PER_SEED:
        if _applies(query := generator.query(Scope(TABLES), depth=dice.randint(0, 2))):
            queries[f"v{len(queries)}"] = query
    scanned = Scanned(tmp_path, {v: f"CREATE VIEW {v} AS\n{q.sql}" for v, q in queries.items()}, "postgres", dice)

    def fault(view, query):
        theirs = {(source, column) for column in query.columns for source in _sources(query.sql, column)}
        return difference(theirs, {edge for edge in scanned.edges(view, "direct", "indirect") if edge[1]})

    assert_no_faults({query.sql: fault(view, query) for view, query in queries.items()})


def _applies(query):
    root = sqlglot.parse_one(query.sql, "postgres")
    beyond_it = any(item.find(exp.Query) for select in root.find_all(exp.Select) for item in select.expressions)
    named = [column for column in query.columns if column]
    distinct_names = len(set(named)) == len(query.columns)
    # Nor does it cope with a star beside other columns, whose names may then repeat.
    beyond_it = beyond_it or any(
        len(select.expressions) > 1 and select.is_star and select is not root for select in root.find_all(exp.Select)
    )
    return distinct_names and not (beyond_it or root.find(exp.Except) or _LOSES_TABLE.search(query.sql))


def _sources(sql, column):
    nodes = lineage(exp.column(column, quoted=True), sql, SCHEMA, dialect="postgres", db="public").walk()
    leaves = (node for node in nodes if isinstance(node.expression, exp.Table))
    return {(leaf.expression.name, exp.to_column(leaf.name, dialect="postgres").name) for leaf in leaves}
