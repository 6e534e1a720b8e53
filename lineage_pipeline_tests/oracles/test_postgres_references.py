"""Renames columns in a real PostgreSQL, and in generated queries at just their editable references.

Each query must then have the plan that it had before. A missed reference or a false one changes it, or fails.
"""

import re
from collections import defaultdict

import psycopg2
import pytest

import lineage_pipeline
from lineage_pipeline_tests.oracles.generator.dice import Dice
from lineage_pipeline_tests.oracles.generator.names import TABLES, create_tables, quoted
from lineage_pipeline_tests.oracles.generator.queries import Queries
from lineage_pipeline_tests.oracles.postgres import new_database
from lineage_pipeline_tests.oracles.scanning import assert_no_faults
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.trees import write_tree

VIEWS_PER_SEED = 40
NEW_NAME = "renamed"


def plan_of(cursor, view):
    """None if the server refuses the view."""
    cursor.execute("SAVEPOINT before")
    try:
        cursor.execute(f"{view}; EXPLAIN (VERBOSE, COSTS OFF) TABLE v")
        # The server numbers the outputs that share a name.
        return re.sub(r"(?<=[a-z])_\d+\b", "", "\n".join(line for (line,) in cursor.fetchall()))
    except psycopg2.Error:
        return None
    finally:
        cursor.execute("ROLLBACK TO before")


def edited(sql, places):
    lines = sql.split("\n")
    for line, start, end in sorted(places, reverse=True):
        lines[line - 1] = lines[line - 1][: start - 1] + NEW_NAME + lines[line - 1][end - 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", seeds(80, VIEWS_PER_SEED))
def test_generated_views(postgres_url, tmp_path, seed):
    """All columns of one name are renamed together. USING is left out, since its other side may be an alias."""
    generator, views, plans, faults, edits = Queries(Dice(seed), "public", without=["using"]), {}, {}, {}, 0
    with new_database(postgres_url) as (_, cursor):
        cursor.execute(";".join(create_tables()))
        cursor.execute("BEGIN")
        while len(views) < VIEWS_PER_SEED:
            sql = generator.create_view("v", TABLES).sql
            if plan := plan_of(cursor, sql):
                views[f"view_{len(views)}.sql"], plans[sql] = sql, plan
        cursor.execute("ROLLBACK")
        files = views | {"tables.sql": ";\n".join(create_tables())}
        places = defaultdict(set)
        for at in lineage_pipeline.analyze(write_tree(tmp_path, files), "postgres").graph.references:
            if at.editable and at.dataset.name.removeprefix("public.") in TABLES:
                places[at.column, at.file].add((at.line, at.position, at.end_position))
        for column in sorted({column for columns in TABLES.values() for column in columns}):
            cursor.execute("BEGIN")
            for table in (table for table, columns in TABLES.items() if column in columns):
                cursor.execute(f"ALTER TABLE {quoted(table)} RENAME {quoted(column)} TO {NEW_NAME}")
            for file, sql in views.items():
                plan = plan_of(cursor, edited(sql, places[column, file]))
                is_same = plan and plan.replace(NEW_NAME, quoted(column)) == plans[sql]
                faults[sql] = faults.get(sql) or (not is_same and f"{column}: {edited(sql, places[column, file])}")
                edits += len(places[column, file])
            cursor.execute("ROLLBACK")
    assert_no_faults(faults)
    assert edits > 3 * VIEWS_PER_SEED
