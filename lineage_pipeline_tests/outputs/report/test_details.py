"""What the report says about one dataset, column or edge."""

import csv
import json
import re
from urllib.parse import urlencode

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from lineage_pipeline.core.model.edges import Waypoint
from lineage_pipeline.core.model.nodes import Evidence
from lineage_pipeline_tests.outputs.graphs import (
    REFUND,
    script,
    shop,
)
from lineage_pipeline_tests.outputs.report.pages import (
    downloaded,
    rows_under,
    scanned,
    search,
)

STARS_UNIONS_AND_CALLS = (
    "CREATE TABLE a (id int, x int, y int); CREATE TABLE b (id int, x int, y int)",
    "INSERT INTO a (id, x) SELECT id, sum(x) FROM b WHERE y > 0 GROUP BY id",
    "CREATE VIEW starred AS SELECT * FROM a",
    "CREATE VIEW stacked AS SELECT * FROM starred UNION SELECT * FROM b",
    "CREATE VIEW named AS SELECT CASE WHEN y = 1 THEN x END AS z FROM stacked ORDER BY id",
    "INSERT INTO b SELECT 1, 2, 3; SELECT z FROM named",
    "CREATE PROCEDURE stage() LANGUAGE sql AS $$ INSERT INTO s (x) SELECT x FROM a; INSERT INTO log (n) VALUES (1) $$",
    "CREATE FUNCTION all_y() RETURNS TABLE (y int) LANGUAGE sql AS $$ SELECT y FROM a $$",
    "INSERT INTO early (n) VALUES (1);\nCALL stage();\nINSERT INTO late (n) SELECT n FROM log;\n"
    "CREATE VIEW shown AS SELECT * FROM all_y(); CREATE VIEW apart AS SELECT n FROM late",
    "\\i 8.sql",
)


@pytest.mark.parametrize("change", ["rename", "drop", "values"])
def test_the_impact_list_agrees_with_the_command(open_report, tmp_path, change):
    lineage = scanned(tmp_path, {f"{number}.sql": text for number, text in enumerate(STARS_UNIONS_AND_CALLS)})
    page, compared = open_report(lineage.graph), 0
    for dataset, column in ((node, column) for node in lineage.graph.datasets for column in node.schema.columns):
        name = f"{dataset.id.name}.{column.name}"
        choices = {"dataset": dataset.id.name, "in": dataset.id.namespace, "column": column.name, "change": change}
        page.goto(f"{page.url.split('#')[0]}#{urlencode(choices)}")
        expect(page.locator("h1")).to_have_text(name)
        with lineage.queries() as queries:
            results = queries.impact(name, change)["results"]
        fields = "effect", "depth", "dataset", "column", "job"
        rows = csv.reader(downloaded(page, "Download all").decode().splitlines()[1:]) if results else ()
        assert len(results) == page.locator(".hits li").count()
        assert {tuple(row[:5]) for row in rows} == {
            tuple("" if result[field] is None else str(result[field]) for field in fields) for result in results
        }
        compared += len(results)
    assert compared > 25


def test_a_dataset_shows_what_is_declared_about_it(open_report, tmp_path):
    table = {
        "name": "people",
        "freshness": {"warn_after": {"count": 12, "period": "hour"}},
        "meta": {"owner": "crm"},
        "columns": [{"name": "email", "tags": ["pii"]}],
    }
    files = {
        "dbt_project.yml": "name: shop",
        "models/sources.yml": json.dumps({"sources": [{"name": "raw", "tables": [table]}]}),
        "models/contacts.sql": "select email as address from {{ source('raw', 'people') }}",
    }
    page = open_report(scanned(tmp_path, files).graph)
    search(page, "people", "raw.people")
    expect(page.locator(".facts div")).to_have_text(["ownercrm", "PIIemail", "freshnesswarn after 12 hour"])
    search(page, "contacts", re.compile("contacts$"))
    expect(page.locator(".columns a")).to_have_text(["addressPII"])


@pytest.mark.parametrize("inlined", [True, False])
def test_a_column_shows_its_cited_edges_up_and_down(open_report, inlined):
    page = open_report(shop(), vendor=inlined)
    search(page, "revenue", "mart.revenue")
    page.locator(".columns").get_by_text("total").click()
    assert rows_under(page, "Where total comes from") == [
        "amount raw.orders total mart.revenue aggregate direct inferred the only table with that column "
        "SUM(amount) etl/load marts.sql:3",
        "paid raw.orders total mart.revenue conditional indirect grounded FILTER (WHERE paid) etl/load marts.sql:3",
        "amount raw.refunds total mart.revenue transform direct grounded -amount etl/refunds.sql:2",
    ]
    assert rows_under(page, "Where total goes") == [
        "total mart.revenue total check.sql copy direct grounded total check.sql:1",
        "total mart.revenue total mart.top_days copy direct grounded total views/top.sql:1",
    ]
    link = page.get_by_role("link", name="etl/load marts.sql:3").first
    expect(link).to_have_attribute("href", re.compile(r"^https://github\.com/.*/warehouse/etl/load%20marts\.sql#L3$"))


def test_a_column_is_followed_through_several_steps(open_report):
    page = open_report(shop())
    search(page, "top_days.total", "mart.top_days.total")
    assert [row.split()[:3] for row in rows_under(page, "Where total comes from")] == [
        ["1", "total", "mart.revenue"],
        ["2", "amount", "raw.orders"],
        ["2", "paid", "raw.orders"],
        ["2", "amount", "raw.refunds"],
    ]


def test_an_edge_shows_the_routines_that_it_passes_through(open_report):
    graph, routine = shop(), script("functions.sql#net")
    passed = Waypoint(routine, "", "gross / 1.2", Evidence("shop", "functions.sql", 7))
    edges = [replace(edge, waypoints=(passed,)) if edge.job == REFUND else edge for edge in graph.column_edges]
    page = open_report(replace(graph, column_edges=tuple(edges)))
    page.get_by_role("link", name="Column edges").first.click()
    expect(page.locator("small", has_text="through")).to_have_text(
        ["through functions.sql#net: gross / 1.2 at functions.sql:7"]
    )
    expect(page.locator("tr", has_text="through")).to_contain_text("raw.refunds")


@pytest.mark.parametrize(
    ("unread", "said"),
    [({}, []), ({"export.R": "x <- 1"}, ["1 file could not be read, so there may be more. See the gaps."])],
)
def test_the_impact_list_says_when_files_were_not_read(open_report, tmp_path, unread, said):
    page = open_report(scanned(tmp_path, {"a.sql": "CREATE VIEW v AS SELECT ssn FROM staff"} | unread).graph)
    search(page, "staff.ssn", "public.staff.ssn")
    assert page.locator("section .notice").all_inner_texts() == said
