"""Databricks' limits, grants and kinds of table, as its own SDK has them."""

import re

import pytest

from lineage_pipeline_tests.mock_server import Reply
from lineage_pipeline_tests.sources.services.test_contract import account, settings
from lineage_pipeline_tests.sources.services.vendors import VENDORS
from lineage_pipeline_tests.sources.services.vendors.vendor import by_token

DATABRICKS = VENDORS["databricks"]
CATALOG, STATEMENTS = "/api/2.1/unity-catalog", "/api/2.0/sql/statements"
RECORDED = {fact for fact in DATABRICKS.facts if "job/7" in fact or "daily" in fact}


def answering(monkeypatch, path, answer):
    monkeypatch.setitem(DATABRICKS.routes, path, answer)


def swept(estate):
    with account("databricks") as server:
        estate.sweep(settings("databricks", server))
    return estate.facts


def failed(message):
    return {"status": {"state": "FAILED", "error": {"error_code": "BAD_REQUEST", "message": message}}}


def lineage_table(rows, most_rows):
    """A row's number stands for its hash."""

    def answer(request):
        statement = request.body["statement"]
        buckets, bucket = map(int, (re.findall(r", (\d+)\) = (\d+)", statement) or [(1, 0)])[0])
        found = [row for row in rows[bucket::buckets] if row[0] or "entity_type IS NOT NULL" not in statement]
        if len(found) > most_rows:
            return failed("Inline byte limit exceeded. Statements executed with disposition=INLINE can have a result")
        return {"status": {"state": "SUCCEEDED"}, "result": {"data_array": found}}

    return answer


def test_history_of_more_than_25_mib_is_read_in_pieces(estate, monkeypatch):
    rows = [["JOB", "7", "main.shop.orders", "main.shop.daily", "id", f"n{number}"] for number in range(20)]
    answering(monkeypatch, STATEMENTS, lineage_table(rows, most_rows=2))
    assert {fact for fact in swept(estate) if "-> main.shop.daily" in fact} == {
        f"main.shop.orders.id -> main.shop.daily.n{number}" for number in range(20)
    }


def test_lineage_with_no_entity_or_from_a_path_is_kept(estate, monkeypatch):
    rows = [
        [None, None, "main.shop.orders", "main.shop.daily", "id", "n"],
        [None, None, "s3://in/orders.v2", "main.shop.orders", None, None],
        ["JOB", "8", "main.shop.daily", "/Volumes/main/shop/out", None, None],
    ]
    answering(monkeypatch, STATEMENTS, lineage_table(rows, most_rows=9))
    assert swept(estate) == DATABRICKS.facts - RECORDED | {
        "history/query/main.shop.daily reads main.shop.orders",
        "history/query/main.shop.daily writes main.shop.daily",
        "main.shop.orders.id -> main.shop.daily.n",
        "history/query/main.shop.orders reads orders.v2",
        "history/query/main.shop.orders writes main.shop.orders",
        "history/job/8 reads main.shop.daily",
        "history/job/8 writes /Volumes/main/shop/out",
    }


def test_all_pages_of_warehouses_are_read(estate, monkeypatch):
    pages = by_token([{"id": "w1"}, {"id": "w2"}], "warehouses", "page_token", "next_page_token")
    answering(monkeypatch, "/api/2.0/sql/warehouses", pages)
    assert swept(estate) == DATABRICKS.facts | {"compute warehouse/w2"}


def test_the_right_to_browse_is_enough_to_list_tables(estate):
    with account("databricks") as server:
        server.fault = lambda request: (
            request.path.startswith(CATALOG) and request.query.get("include_browse") != "true" and Reply({})
        )
        estate.sweep(settings("databricks", server))
    assert estate.facts == DATABRICKS.facts


def test_a_metric_view_gives_its_dimensions_and_measures(estate, monkeypatch):
    definition = """version: 1.1
source: main.shop.orders
dimensions:
  - {name: day, expr: placed}
measures:
  - {name: revenue, expr: SUM(net)}"""
    metrics = {"name": "sales", "table_type": "METRIC_VIEW", "view_definition": definition}
    answering(monkeypatch, f"{CATALOG}/tables", {"tables": [metrics]})
    assert {fact for fact in swept(estate) if "-> main.shop.sales" in fact} == {
        "main.shop.orders.placed -> main.shop.sales.day",
        "main.shop.orders.net -> main.shop.sales.revenue",
    }
    assert estate.gaps == set()


def test_a_rate_limit_that_is_no_429_is_waited_for(estate):
    refusals = iter([Reply({"message": "RPC token bucket limit has been exceeded"}, 400)])
    with account("databricks") as server:
        server.fault = lambda _: next(refusals, None)
        assert estate.sweep(settings("databricks", server)).status == "complete"


@pytest.mark.parametrize(
    ("asked", "reply", "gap"),
    [
        ("'catalog_name': 'crm'", Reply({"message": "No use"}, 403), ("definition_hidden", "crm/")),
        ("'crm', 'schema_name': 'old'", Reply({"message": "No use"}, 500), ("source_stale", "crm/old/")),
        ("clusters/list", Reply({"message": "No use"}, 403), ("definition_hidden", "cluster/")),
        (STATEMENTS, Reply(failed("[INSUFFICIENT_PERMISSIONS] No use")), ("definition_hidden", "history/")),
        (STATEMENTS, Reply(failed("[TABLE_OR_VIEW_NOT_FOUND] No use")), ("source_stale", "history/")),
    ],
)
def test_what_fails_is_a_gap_of_its_own_and_keeps_its_lineage(estate, monkeypatch, asked, reply, gap):
    answering(monkeypatch, f"{CATALOG}/catalogs", {"catalogs": [{"name": "crm"}, {"name": "main"}]})
    answering(monkeypatch, f"{CATALOG}/schemas", {"schemas": [{"name": "old"}, {"name": "shop"}]})
    answering(monkeypatch, f"{CATALOG}/tables", {"tables": [{"name": "t", "table_type": "MANAGED"}]})
    with account("databricks") as server:
        estate.sweep(settings("databricks", server))
        before = estate.facts
        server.fault = lambda request: asked in f"{request.path} {request.query}" and reply
        outcome = estate.sweep()
    assert (outcome.objects_retired, estate.facts, estate.gaps) == (0, before, {gap})
    assert "No use" in estate.graph.gaps[0].reason
