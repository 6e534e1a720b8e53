"""A database of one's own on the throw-away server, and what its catalog says."""

from collections import defaultdict
from contextlib import closing, contextmanager
from uuid import uuid4

import psycopg2

_COLUMNS = """
    SELECT relnamespace::regnamespace || '.' || relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relkind IN ('r', 'v') AND attnum > 0 AND NOT attisdropped
      AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')
    GROUP BY 1
"""
_DEPENDENCIES = """
    SELECT reader.relnamespace::regnamespace || '.' || reader.relname,
           source.relnamespace::regnamespace || '.' || source.relname,
           attname
    FROM pg_depend
    JOIN pg_rewrite ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid
    JOIN pg_class AS reader ON reader.oid = ev_class
    JOIN pg_class AS source ON refclassid = 'pg_class'::regclass AND source.oid = refobjid
    LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
    WHERE source.oid <> reader.oid
"""


@contextmanager
def new_database(server_url):
    """Gives its URL and a cursor on it."""
    name = f"test_{uuid4().hex}"
    url = f"{server_url.rpartition('/')[0]}/{name}"
    with _cursor(server_url) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            with _cursor(url) as cursor:
                yield url, cursor
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def columns_by_relation(cursor):
    cursor.execute(_COLUMNS)
    return dict(cursor.fetchall())


def columns_of(cursor, relation):
    cursor.execute(
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum", [relation]
    )
    return tuple(name for (name,) in cursor.fetchall())


def dependencies_by_view(cursor):
    """Pairs of a relation and a column. The column is None where a view needs only the relation itself."""
    cursor.execute(_DEPENDENCIES)
    dependencies = defaultdict(set)
    for view, relation, column in cursor.fetchall():
        dependencies[view].add((relation, column))
    return dependencies


@contextmanager
def _cursor(url):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        yield connection.cursor()
