"""SQL Server keeps a module's text as it was first run, whatever `sp_rename` or `ALTER SCHEMA` has done since."""

import pytest

from lineage_pipeline.sources.definitions import under_its_name
from lineage_pipeline_tests.sources.databases.mocks.catalogs import CATALOGS
from lineage_pipeline_tests.sources.databases.test_drivers import certificate, start  # noqa: F401

_SALES = """
INSERT INTO schemas VALUES (6, 'sales');
INSERT INTO stored VALUES (20, 6, 'Orders', 'U ', 0, 0), (21, 6, 'Log', 'U ', 0, 0);
INSERT INTO columns VALUES (20, 1, 'Net', 56), (21, 1, 'Net', 56);
"""


@pytest.fixture
def added_by(start, estate):  # noqa: F811
    """The facts that these modules of the schema `sales` add. A trigger is on `sales.Orders`."""

    def sweep(*modules):
        catalog = start("mssql").catalog
        catalog.executescript(_SALES)
        for number, (name, kind, text) in enumerate(modules, 30):
            catalog.execute("INSERT INTO stored VALUES (?, 6, ?, ?, 0, ?)", (number, name, kind, 20 * (kind == "TR")))
            catalog.execute("INSERT INTO sql_modules VALUES (?, ?)", (number, text))
        estate.sweep()
        assert {file for _, file in estate.gaps} == CATALOGS["mssql"].hidden
        facts = estate.facts - CATALOGS["mssql"].facts
        return {fact.replace("shop.", "").rpartition("/")[2] for fact in facts if not fact.startswith("table ")}

    return sweep


@pytest.mark.parametrize("written", ["sales.net", "net", "sales.old_name", "dbo.net"])
def test_a_view_has_the_catalogs_name_and_looks_in_its_own_schema_first(written, added_by):
    assert added_by(("net", "V", f"CREATE VIEW {written} AS SELECT Net, b.Id FROM Orders, big b")) == {
        "net.sql reads sales.orders",
        "net.sql reads dbo.big",
        "net.sql writes sales.net",
        "sales.orders.net -> sales.net.net",
        "dbo.big.id -> sales.net.id",
    }


def test_a_bare_name_finds_a_view_or_a_routine_of_the_same_schema(added_by):
    facts = added_by(
        ("a", "P", "CREATE PROC old_a AS INSERT Log SELECT Net FROM big EXEC locked"),
        ("big", "V", "CREATE VIEW big AS SELECT * FROM Orders"),
        ("locked", "P", "CREATE PROCEDURE locked AS DELETE Log"),
    )
    assert {fact for fact in facts if fact.startswith("a.sql")} == {
        "a.sql#sales.a reads sales.big",
        "a.sql#sales.a writes sales.log",
    }


def test_a_bare_name_finds_a_synonym_of_the_same_schema(start, estate):  # noqa: F811
    start("mssql").catalog.executescript("""
        DELETE FROM stored WHERE object_id = 8;
        UPDATE sql_modules SET definition = 'CREATE VIEW v AS SELECT [Größe] FROM o' WHERE object_id = 5;
    """)
    estate.sweep()
    assert {fact for fact in estate.facts if "注文" in fact} == CATALOGS["mssql"].dropped


def test_a_bare_name_finds_an_encrypted_view_of_the_same_schema(start, estate):  # noqa: F811
    start("mssql").catalog.executescript("""
        INSERT INTO stored VALUES (20, 5, 'Orders', 'V ', 0, 0);
        INSERT INTO sql_modules VALUES (20, NULL);
        INSERT INTO columns VALUES (20, 1, 'Net', 56);
        UPDATE sql_modules SET definition = 'CREATE VIEW v AS SELECT * FROM Orders' WHERE object_id = 5;
    """)
    estate.sweep()
    assert {fact for fact in estate.facts if "->" in fact and "注文" in fact} == {
        "shop.büro.orders.net -> shop.büro.注文.net"
    }
    assert estate.node("shop.büro.orders").kind == "view"


def test_a_trigger_follows_its_renamed_table(added_by):
    assert added_by(
        ("k", "TR", "CREATE TRIGGER k ON Purchases AFTER INSERT AS INSERT Log SELECT Net FROM inserted")
    ) == {
        "k.sql#sales.k reads sales.orders",
        "k.sql#sales.k writes sales.log",
        "sales.orders.net -> sales.log.net",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CREATE VIEW [S] . v AS SELECT 1", None),
        (
            "-- CREATE VIEW a\n/* /* VIEW */ b */ create view c(x) AS",
            '-- CREATE VIEW a\n/* /* VIEW */ b */ create view "s"."v"(x) AS',
        ),
        ("CREATE OR ALTER PROC[a]]b];2 @x int", 'CREATE OR ALTER PROC"s"."v";2 @x int'),
        ('CREATE   FUNCTION "a b"\n.\nc () RETURNS', 'CREATE   FUNCTION "s"."v"\n\n () RETURNS'),
        ("CREATE VIEW", None),
        ("", None),
    ],
)
def test_only_the_name_is_replaced_and_lines_keep_their_numbers(text, expected):
    assert under_its_name(text, ("s", "v")) == (expected or text)
