"""Generated queries run in DuckDB. Whatever moves when one source column changes, an edge must explain."""

import duckdb
import pytest

from lineage_pipeline_tests.oracles.generator.dice import Dice
from lineage_pipeline_tests.oracles.generator.names import TABLES, create_tables, quoted
from lineage_pipeline_tests.oracles.generator.queries import Queries
from lineage_pipeline_tests.oracles.scanning import Scanned, assert_no_faults
from lineage_pipeline_tests.oracles.seeds import seeds

VIEWS_PER_SEED = 25
ROWS = 7
FEEDING = ("direct", "indirect")
SOURCES = [(table, column) for table, columns in TABLES.items() for column in columns]


@pytest.mark.parametrize("seed", seeds(75, VIEWS_PER_SEED))
@pytest.mark.slow
def test_every_column_that_moves_is_explained_by_an_edge(seed, tmp_path):
    dice = Dice(seed)
    with duckdb.connect(config={"threads": 1}) as database:
        _fill_tables(database, dice)
        views = _create_views(database, dice)
        moved = _moved_columns(database, views, dice)
    scanned = Scanned(tmp_path, views, "duckdb", dice)

    def unexplained(view):
        edges = {((table.lower(), column.lower()), to) for (table, column), to in scanned.edges(view, *FEEDING)}
        names = scanned.columns[view.lower()]
        missing = [(source, names[at]) for source, at in moved[view] if not {(source, ""), (source, names[at])} & edges]
        # DISTINCT and the set operations compare whole rows, so there any output column decides which rows stay.
        feeding = {source for source, _ in edges} if _compares_rows(views[view]) else set()
        return [effect for effect in missing if effect[0] not in feeding]

    assert sum(map(len, moved.values())) > len(views)
    assert_no_faults({sql: unexplained(view) for view, sql in views.items()})


def _compares_rows(sql):
    return any(word in sql.replace("UNION ALL", "") for word in ("SELECT DISTINCT", "UNION", "INTERSECT", "EXCEPT"))


def _fill_tables(database, dice):
    database.execute(";".join(create_tables()))
    for table, columns in TABLES.items():
        rows = [[dice.randint(0, 3) for _ in columns] for _ in range(ROWS)]
        database.executemany(f"INSERT INTO {quoted(table)} VALUES ({', '.join('?' * len(columns))})", rows)


def _create_views(database, dice):
    """Each names its own columns, since DuckDB would call them after their expressions."""
    queries, views, refusals = Queries(dice, "main"), {}, 0
    while len(views) < VIEWS_PER_SEED:
        name = queries.new_name("v")
        sql = queries.create_view(name, TABLES, name_all=True).sql
        try:
            database.execute(f"{sql}; SELECT * FROM {quoted(name)}").fetchall()
        except duckdb.Error:
            refusals += 1
            assert refusals < 2 * VIEWS_PER_SEED
        else:
            views[name] = sql
    return views


def _moved_columns(database, views, dice):
    """For each view, pairs of a source column and the position of an output column that it moves."""
    before = {view: _columns(database, view) for view in views}
    moved = {view: set() for view in views}
    for table, column in SOURCES:
        changed = f"({quoted(column)} + rowid + {dice.randint(1, 3)}) % 4"
        database.execute(f"BEGIN; UPDATE {quoted(table)} SET {quoted(column)} = {changed}")
        for view in (view for view, sql in views.items() if table in sql):
            pairs = enumerate(zip(before[view], _columns(database, view), strict=True))
            moved[view] |= {((table.lower(), column.lower()), at) for at, (old, new) in pairs if old != new}
        database.execute("ROLLBACK")
    return moved


def _columns(database, view):
    result = database.execute(f"SELECT * FROM {quoted(view)}")
    width, rows = len(result.description), result.fetchall()
    return [sorted(repr(row[at]) for row in rows) for at in range(width)]
