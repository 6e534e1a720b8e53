"""Generated views in a real PostgreSQL, whose catalog knows their columns and what they depend on.

The two differ by design in one place. PostgreSQL expands every star, so a view depends on a column that only a
subquery's star takes and nothing then uses. We give it no edge: it feeds nothing, and a rename breaks nothing.
"""

from dataclasses import dataclass

import psycopg2
import pytest

from lineage_pipeline_tests.oracles.generator.dice import Dice
from lineage_pipeline_tests.oracles.generator.names import TABLES, create_tables, quoted
from lineage_pipeline_tests.oracles.generator.queries import Queries
from lineage_pipeline_tests.oracles.postgres import columns_of, dependencies_by_view, new_database
from lineage_pipeline_tests.oracles.scanning import Scanned, assert_no_faults, difference
from lineage_pipeline_tests.oracles.seeds import seeds

VIEWS_PER_SEED = 50
FEEDING = ("direct", "indirect")
ANY_KIND = (*FEEDING, "reference")


@dataclass
class View:
    """`dump` is the server's own text of it, in which every star is spelled out and every name qualified."""

    name: str
    sql: str
    dump: str
    columns: list[str]
    relations: set[str]
    dependencies: set[tuple[str, str]]


@dataclass
class Estate:
    cursor: psycopg2.extensions.cursor
    views: list[View]
    as_written: Scanned
    as_dumped: Scanned


@pytest.fixture(scope="module", params=seeds(150, VIEWS_PER_SEED))
def estate(request, postgres_url, tmp_path_factory):
    dice = Dice(request.param)
    with new_database(postgres_url) as (_, cursor):
        cursor.execute(";".join(create_tables()))
        views = _describe(cursor, _create_views(cursor, dice))

        def scan(texts):
            return Scanned(tmp_path_factory.mktemp("views"), texts, "postgres", dice)

        yield Estate(cursor, views, scan({v.name: v.sql for v in views}), scan({v.name: v.dump for v in views}))


def test_there_are_no_gaps(estate):
    assert (estate.as_written.gaps, estate.as_dumped.gaps) == ([], [])


def test_output_columns_are_those_of_pg_attribute(estate):
    def fault(view, scanned):
        found = scanned.columns.get(view.name)
        return found != view.columns and f"expected {view.columns}, found {found}"

    assert_no_faults({view.sql: fault(view, estate.as_written) for view in estate.views})
    assert_no_faults({view.dump: fault(view, estate.as_dumped) for view in estate.views})


def test_relations_read_are_those_of_pg_depend(estate):
    reads = estate.as_written.reads
    assert_no_faults({view.sql: difference(view.relations, reads[view.name]) for view in estate.views})


def test_with_stars_spelled_out_source_columns_are_those_of_pg_depend(estate):
    sources = estate.as_dumped.sources
    assert_no_faults({view.dump: difference(view.dependencies, sources(view.name, *ANY_KIND)) for view in estate.views})


def test_source_columns_are_those_of_pg_depend_but_for_what_a_star_takes_in_vain(estate):
    def fault(view):
        found = estate.as_written.sources(view.name, *ANY_KIND)
        idle = view.dependencies - found - estate.as_dumped.sources(view.name, *FEEDING)
        taken_in_vain = {source for source in idle if _survives_rename(estate.cursor, view, *source)}
        return difference(view.dependencies - taken_in_vain, found)

    assert_no_faults({view.sql: fault(view) for view in estate.views})


@pytest.mark.parametrize("kind", FEEDING)
def test_we_resolve_names_as_the_server_did(estate, kind):
    written, dumped = estate.as_written.edges, estate.as_dumped.edges
    assert_no_faults({view.sql: difference(dumped(view.name, kind), written(view.name, kind)) for view in estate.views})


def _create_views(cursor, dice):
    """Later views read earlier ones, under the column names that the server gave them.

    No view is ever queried: to plan one that stands on dozens of others can take minutes.
    """
    queries, relations, created, refusals = Queries(dice, "public"), dict(TABLES), {}, []
    while len(created) < VIEWS_PER_SEED:
        name = queries.new_name("v")
        sql = queries.create_view(name, relations if dice.chance(0.5) else TABLES).sql
        try:
            cursor.execute(sql)
        except psycopg2.ProgrammingError as error:
            refusals.append(error.diag.message_primary)
            assert len(refusals) < VIEWS_PER_SEED, refusals
        else:
            created[name], relations[name] = sql, columns_of(cursor, quoted(name))
    return created


def _describe(cursor, created):
    dependencies, views = dependencies_by_view(cursor), []
    for name, sql in created.items():
        cursor.execute("SELECT pg_get_viewdef(%s::regclass)", [quoted(name)])
        dump = f"CREATE VIEW {quoted(name)} AS\n{cursor.fetchone()[0].removesuffix(';')}"
        needs = {(relation.removeprefix("public."), column) for relation, column in dependencies[f"public.{name}"]}
        relations, needed_columns = {relation for relation, _ in needs}, {need for need in needs if need[1]}
        views.append(View(name, sql, dump, list(columns_of(cursor, quoted(name))), relations, needed_columns))
    return views


def _survives_rename(cursor, view, relation, column):
    cursor.execute(f"BEGIN; ALTER TABLE {quoted(relation)} RENAME {quoted(column)} TO renamed")
    try:
        cursor.execute(view.sql.replace("CREATE VIEW", "CREATE TEMPORARY VIEW"))
    except psycopg2.ProgrammingError:
        return False
    finally:
        cursor.execute("ROLLBACK")
    return True
