"""Columns and tables that a live engine fills by itself stay on the path."""

import json

import pytest

from lineage_pipeline.sources.warehouses.snowflake import sql_api
from lineage_pipeline_tests.mock_server import Reply
from lineage_pipeline_tests.sources.databases.mocks.catalogs import CATALOGS
from lineage_pipeline_tests.sources.databases.test_drivers import certificate, start  # noqa: F401
from lineage_pipeline_tests.sources.services.test_contract import _secret, account, settings  # noqa: F401
from lineage_pipeline_tests.sources.services.vendors import VENDORS, warehouses
from lineage_pipeline_tests.sources.services.vendors.vendor import by_token

SHOWN = [
    {"table_name": "ORDERS", "column_name": "ID", "expression": ""},
    {"table_name": "ORDERS", "column_name": "Net", "expression": "ID * 2"},
    {"table_name": "BIG", "column_name": "Net", "expression": "ID * 2"},
]
VIRTUAL = "SHOP.RAW.ORDERS.ID -> SHOP.RAW.ORDERS.Net"


def columns(estate, table):
    return [(column.name, column.type) for column in estate.node(table).schema.columns]


@pytest.mark.slow
def test_snowflakes_virtual_column_is_read_until_it_is_dropped(estate, monkeypatch):
    vendor = VENDORS["snowflake"]
    with account("snowflake") as server:
        with monkeypatch.context() as changed:
            changed.setitem(warehouses.SNOWFLAKE_ROWS, "SHOW COLUMNS", SHOWN)
            estate.sweep(settings("snowflake", server))
        assert (estate.facts, estate.gaps) == (vendor.facts | {VIRTUAL}, vendor.gaps)
        assert columns(estate, "SHOP.RAW.ORDERS") == [("ID", "NUMBER"), ("Net", "NUMBER")]
        estate.sweep()
        assert (estate.facts, estate.gaps) == (vendor.facts, vendor.gaps)


@pytest.mark.parametrize("is_refused", [True, False])
@pytest.mark.slow
def test_a_schema_with_too_many_columns_is_asked_table_by_table(estate, monkeypatch, is_refused):
    vendor, refused = VENDORS["snowflake"], ['IN TABLE "SHOP"."RAW"."SUMS"', *(["IN SCHEMA"] if is_refused else [])]
    monkeypatch.setattr(sql_api, "MOST_SHOWN", 3)
    monkeypatch.setitem(warehouses.SNOWFLAKE_ROWS, "SHOW COLUMNS", SHOWN[:1] * 3)
    monkeypatch.setattr(warehouses, "SNOWFLAKE_ROWS", {"COLUMNS IN TABLE": SHOWN[:2]} | warehouses.SNOWFLAKE_ROWS)
    with account("snowflake") as server:
        server.fault = lambda request: (
            request.body and any(words in request.body["statement"] for words in refused) and Reply({}, 422)
        )
        estate.sweep(settings("snowflake", server))
    assert estate.facts == vendor.facts | {VIRTUAL}
    assert estate.gaps == vendor.gaps | {("definition_hidden", "SHOP/RAW/virtual-columns/SUMS.sql")}


def test_databricks_generated_columns_are_read(estate, monkeypatch):
    def column(name, **described):
        return {"name": name, "type_text": "int", "type_json": json.dumps(described or "integer")}

    listed = [
        column("id"),
        column("plain", metadata={}),
        column("twice", metadata={"delta.generationExpression": "id * 2"}),
        column("next", metadata={"GENERATION_EXPRESSION": "`plain` + 1"}),
    ]
    tables = by_token(
        [{"name": "t", "table_type": "MANAGED", "columns": listed}], "tables", "page_token", "next_page_token"
    )
    monkeypatch.setitem(VENDORS["databricks"].routes, "/api/2.1/unity-catalog/tables", tables)
    with account("databricks") as server:
        estate.sweep(settings("databricks", server))
    found = {fact for fact in estate.facts if "-> main.shop.t" in fact}
    assert found == {"main.shop.t.id -> main.shop.t.twice", "main.shop.t.plain -> main.shop.t.next"}
    assert columns(estate, "main.shop.t") == [(column["name"], "int") for column in listed]
    assert estate.gaps == set()


HISTORY = """
INSERT INTO stored (object_id, schema_id, name, type, is_ms_shipped)
  VALUES (11, 5, 'Old', 'U ', 0), (12, 1, 'past', 'V ', 0);
INSERT INTO columns VALUES (11, 1, 'Id', 56);
INSERT INTO sql_modules VALUES (12, 'CREATE VIEW dbo.past AS SELECT Id FROM [büro].Old');
"""


def test_a_reader_of_sql_servers_history_table_reads_the_table_too(start, estate):  # noqa: F811
    start("mssql").catalog.executescript(HISTORY)
    estate.sweep()
    assert estate.facts - CATALOGS["mssql"].facts == {
        "dbo/views/past.sql reads shop.büro.old",
        "dbo/views/past.sql reads shop.dbo.orders",
        "dbo/views/past.sql writes shop.dbo.past",
        "shop.büro.old.id -> shop.dbo.past.id",
        "shop.dbo.orders.id -> shop.dbo.past.id",
    }


def test_a_sql_server_from_before_history_tables_is_not_asked_for_them(start, estate):  # noqa: F811
    start("mssql").catalog.executescript("DELETE FROM all_columns; DROP VIEW sys.tables")
    assert (estate.sweep().status, estate.facts) == ("complete", CATALOGS["mssql"].facts)
