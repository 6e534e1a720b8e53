"""report.html in a real browser."""

import csv
import json
import re
import shutil
from urllib.parse import parse_qsl, urlencode

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from lineage_pipeline import analyze
from lineage_pipeline.core.model.edges import Role, Waypoint
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Evidence
from lineage_pipeline.outputs import vendor
from lineage_pipeline.outputs.report import parts
from lineage_pipeline.outputs.report.page import assemble
from lineage_pipeline_tests.outputs.graphs import (
    REFUND,
    column_edge,
    fan_out,
    graph_of,
    named_after,
    publish,
    script,
    shop,
    table,
)
from lineage_pipeline_tests.outputs.random_graphs import RandomGraph
from lineage_pipeline_tests.trees import write_tree

HOSTILE = "</script><img src=x onerror=\"document.title='owned'\"><!--\u2028&amp; $data #?="
CYTOSCAPE = "document.querySelector('.canvas')?._cyreg.cy"
NAME = "const name = (node) => node.scratch('subject')?.name"
GO_TO = """hash => hash && new Promise((done) => {
    addEventListener("hashchange", () => setTimeout(done), { once: true });
    location.hash = hash;
})"""
SUBJECTS = {"dataset", "job", "group", "list", "column", "view", "edge"}
STARS_AND_UNIONS = (
    "CREATE TABLE a (id int, x int, y int); CREATE TABLE b (id int, x int, y int)",
    "INSERT INTO a (id, x) SELECT id, sum(x) FROM b WHERE y > 0 GROUP BY id",
    "CREATE VIEW starred AS SELECT * FROM a",
    "CREATE VIEW stacked AS SELECT * FROM starred UNION SELECT * FROM b",
    "CREATE VIEW named AS SELECT CASE WHEN y = 1 THEN x END AS z FROM stacked ORDER BY id",
    "INSERT INTO b SELECT 1, 2, 3; SELECT z FROM named",
)

needs_cytoscape = pytest.mark.skipif(not vendor.status().present, reason="needs Cytoscape: run `lineage vendor`")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_report(browser, tmp_path):
    """Fails the test if the page logs a problem or asks for anything but itself."""
    page = browser.new_page(offline=True, viewport={"width": 1400, "height": 900})
    problems = []
    page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_report(graph, **options):
        _, reported = publish(graph, tmp_path, **options)
        page.goto(reported.path.as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


def scanned(folder, files):
    write_tree(folder / "tree", files)
    return analyze(folder / "tree", dialect="postgres")


def search(page, text, heading):
    page.get_by_label("Search", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(heading)


def rows_under(page, title):
    panel = page.locator("section", has=page.get_by_role("heading", name=title))
    panel.wait_for()
    return [" ".join(row.split()) for row in panel.locator("tbody tr").all_inner_texts()]


def arrows(page):
    ends = "e => [name(e.source()), name(e.target())]"
    return set(map(tuple, page.evaluate(f"() => {{ {NAME}; return {CYTOSCAPE}.edges('.flow').map({ends}) }}")))


def click_in_diagram(page, selector, point="renderedPosition"):
    page.locator(".canvas").click(
        position=page.evaluate(f"() => {{ {NAME}; return {CYTOSCAPE}.{selector}.{point}() }}")
    )


def downloaded(page, button):
    page.wait_for_timeout(110)  # Chromium drops the eleventh download within a second.
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value.path().read_bytes()


@needs_cytoscape
def test_it_opens_on_groups_and_not_on_every_dataset(open_report):
    page = open_report(shop())
    expect(page.locator(".figure")).to_have_text(["7Datasets", "4Jobs", "11Table edges", "10Column edges", "2Gaps"])
    assert arrows(page) == {("raw", "mart")}
    assert rows_under(page, "Schemas and folders") == [
        "mart postgres://default 3 1",
        "raw postgres://default 3 1",
        "data file://shop 1 0",
    ]
    page.get_by_role("link", name="raw", exact=True).click()
    expect(page.locator("tbody").first.locator("a")).to_have_text(["raw.customers", "raw.orders", "raw.refunds"])


@needs_cytoscape
def test_schemas_of_one_name_are_told_apart_on_the_map(open_report, tmp_path):
    sql = "CREATE TABLE b.dbo.x AS SELECT k FROM a.dbo.t; CREATE TABLE b.mart.y AS SELECT k FROM b.dbo.x"
    sql += "; CREATE TABLE c.top.z AS SELECT k FROM mart.w"
    page = open_report(scanned(tmp_path, {"a.sql": sql}).graph)
    page.locator(".canvas canvas").first.wait_for()
    titles = page.evaluate(f"{CYTOSCAPE}.nodes('.title').map(node => node.data('label'))")
    assert sorted(titles) == ["a.dbo", "b.dbo", "b.mart", "mart", "top"]


def test_an_empty_scan_has_a_page_too(open_report):
    expect(open_report(graph_of()).get_by_text("No dataset was found.")).to_be_visible()


@needs_cytoscape
def test_a_neighbourhood_runs_left_to_right_with_only_the_edges_that_statements_made(open_report):
    page = open_report(shop())
    search(page, "revenue", "mart.revenue")
    assert arrows(page) == {
        ("raw.orders", "etl/load marts.sql"),
        ("etl/load marts.sql", "mart.revenue"),
        ("raw.refunds", "etl/refunds.sql"),
        ("etl/refunds.sql", "mart.revenue"),
        ("mart.revenue", "check.sql"),
        ("mart.revenue", "views/top.sql"),
        ("views/top.sql", "mart.top_days"),
    }
    assert page.evaluate(f"{CYTOSCAPE}.edges().every(e => e.source().position('x') < e.target().position('x'))")

    for _ in range(2):
        click_in_diagram(page, "nodes().filter(n => name(n) == 'raw.orders')")
        expect(page.locator("h1")).to_have_text("raw.orders")
        page.go_back()
        expect(page.locator("h1")).to_have_text("mart.revenue")


@needs_cytoscape
def test_a_neighbourhood_grows_a_hop_at_a_time(open_report):
    page = open_report(shop())
    search(page, "top_days", "mart.top_days")
    page.get_by_label("One hop fewer upstream").click()
    expect(page.get_by_text("1 up")).to_be_visible()
    near = arrows(page)
    assert near == {("mart.revenue", "views/top.sql"), ("views/top.sql", "mart.top_days")}
    click_in_diagram(page, "nodes('.more')")
    page.wait_for_url(re.compile("open="))
    page.reload()
    page.locator(".canvas").wait_for()
    assert {start for start, _ in arrows(page) - near} == {
        "raw.orders",
        "raw.refunds",
        "etl/load marts.sql",
        "etl/refunds.sql",
    }


@needs_cytoscape
def test_a_hub_is_cut_short_and_says_by_how_much(open_report):
    page = open_report(fan_out(300))
    search(page, "raw.orders", "raw.orders")
    assert len(arrows(page)) == 20
    assert "+290" in page.evaluate(f"{CYTOSCAPE}.nodes().map(node => node.data('label'))")


@needs_cytoscape
def test_tabs_narrow_the_diagram_and_keep_the_job(open_report, tmp_path):
    page = open_report(scanned(tmp_path, {"load.sql": "COPY a FROM 'in.csv'; INSERT INTO a SELECT x FROM b;"}).graph)
    search(page, "load.sql", "load.sql")
    expect(page.get_by_role("tab")).to_have_text(["All", "L1 Files", "L2 Tables"])
    expect(page.locator("[role=tab][hidden]")).to_have_text("L3 Functional")
    drawn = {}
    for tab in "L1 Files", "L2 Tables":
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tab", selected=True)).to_have_text(tab)
        drawn[tab] = arrows(page)
    assert drawn == {
        "L1 Files": {("in.csv", "load.sql")},
        "L2 Tables": {("public.b", "load.sql"), ("load.sql", "public.a")},
    }


def test_without_views_there_are_no_tabs(open_report):
    page = open_report(shop(), views=())
    search(page, "revenue", "mart.revenue")
    expect(page.locator("[role=tab]")).to_have_count(0)


@needs_cytoscape
def test_an_arrow_opens_its_evidence_and_its_column_edges_fold_out(open_report):
    page = open_report(shop())
    search(page, "revenue", "mart.revenue")
    click_in_diagram(page, "edges().filter(e => name(e.source()) == 'raw.orders')", "renderedMidpoint")
    evidence = page.locator("aside")
    expect(evidence).to_contain_text("grounded: a literal name in code")
    expect(evidence.locator("blockquote")).to_have_text("FROM raw.ordersetl/load marts.sql:5")
    evidence.get_by_text("5 column edges").click()
    expect(evidence.locator("li code")).to_have_text(["SUM(amount)", "FILTER (WHERE paid)", "day", "day", "note"])


@needs_cytoscape
def test_a_columns_path_tells_direct_from_indirect(open_report):
    page = open_report(shop())
    search(page, "top_days.total", "mart.top_days.total")
    sources = f"{CYTOSCAPE}.edges().filter(e => e.target().hasClass('of-job'))"
    strokes = f"{sources}.map(e => [e.source().data('tip'), e.style('line-style')])"
    direct = {"mart.revenue.total": "solid", "raw.orders.amount": "solid", "raw.refunds.amount": "solid"}
    assert dict(page.evaluate(strokes)) == direct | {"raw.orders.paid": "dashed"}
    for choice, further in ("Direct", {}), ("+ Upstream filters and joins", {"raw.orders.paid", "raw.orders.day"}):
        page.get_by_role("link", name=choice, exact=True).click()
        expect(page.locator(".diagram [aria-current]")).to_have_text(choice)
        assert dict(page.evaluate(strokes)) == direct | dict.fromkeys(further, "dashed")
    click_in_diagram(page, "nodes('[tip = \"raw.orders.amount\"]')")
    expect(page.locator("h1")).to_have_text("raw.orders.amount")


@pytest.mark.parametrize("change", ["rename", "drop", "values"])
def test_the_impact_list_agrees_with_the_command(open_report, tmp_path, change):
    lineage = scanned(tmp_path, {f"{number}.sql": text for number, text in enumerate(STARS_AND_UNIONS)})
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


def test_gaps_are_listed_by_kind(open_report):
    page = open_report(shop())
    page.get_by_role("link", name="star unresolved").click()
    expect(page.locator("tbody tr")).to_have_text([re.compile("etl/refunds.sql:3The columns of raw.refunds")])


def test_tables_sort_filter_and_page(open_report):
    page = open_report(fan_out(150))
    page.locator("nav").get_by_text("Datasets").click()
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(151)
    page.get_by_role("button", name="Readers").click()
    expect(page.locator("tbody a").first).to_have_text("raw.orders")
    page.get_by_label("Filter rows").fill("COPY_149")
    expect(page.locator("tbody a")).to_have_text(["copy_149"])


def test_a_long_sorted_table_shows_the_start_of_its_download(open_report):
    page = open_report(fan_out(450))
    page.locator("nav").get_by_text("Datasets").click()
    names = [f"copy_{number:03}" for number in range(450)] + ["raw.orders"]
    for expected in names, names[::-1]:
        page.locator("th button").first.click()
        expect(page.locator("tbody a")).to_have_text(expected[:50])
        rows = list(csv.reader(downloaded(page, "Download CSV").decode("utf-8-sig").splitlines()))
        assert [row[0] for row in rows[1:]] == expected


def test_a_large_report_finds_its_last_column_and_sorts_all_its_edges(open_report):
    graph = fan_out(700)
    names = [table(name) for number in range(70) for name in (f"t{number}", f"t{number}-a")]
    graph = replace(
        graph,
        datasets=(*graph.datasets, *(Dataset(name, DatasetKind.TABLE) for name in names)),
        column_edges=tuple(
            column_edge(graph.jobs[0].id, name, f"c{n * 37 % 150}", names[-1], "\U0001f600last", Role.IDENTITY, "x")
            for name in names
            for n in range(150)
        ),
    )
    page = open_report(graph)
    page.get_by_label("Search", exact=True).fill("\U0001f600last")
    expect(page.locator("#results a span:first-child")).to_have_text(["t69-a.\U0001f600last"])
    page.goto(f"{page.url}#list=column_edges&kind=direct")
    ends = sorted((f"{edge.src.name}.{edge.src_column}", edge.src_column) for edge in graph.column_edges)
    for expected in ends, ends[::-1]:
        page.locator("th button").first.click()
        shown = [column + name.removesuffix(f".{column}") for name, column in expected[:50]]
        expect(page.locator("tbody td:first-child")).to_have_text(shown)


def test_a_filtered_table_has_an_address_and_downloads_as_it_is_shown(open_report):
    page = open_report(shop())
    page.locator("nav").get_by_text("Column edges").click()
    page.get_by_label("Kind").select_option("direct")
    page.get_by_label("Confidence").select_option("grounded")
    page.get_by_label("Filter rows").fill("revenue.total")
    page.get_by_role("button", name="Expression").click()
    page.reload()
    rows = csv.DictReader(downloaded(page, "Download CSV").decode("utf-8-sig").splitlines())
    assert [(row["From"], row["Expression"], row["Line"]) for row in rows] == [
        ("raw.refunds.amount", "'-amount", "etl/refunds.sql:2"),
        ("mart.revenue.total", "total", "check.sql:1"),
        ("mart.revenue.total", "total", "views/top.sql:1"),
    ]


@needs_cytoscape
def test_large_data_is_compressed_and_comes_back_whole(open_report, monkeypatch, tmp_path):
    monkeypatch.setattr(assemble, "COMPRESS_FROM_BYTES", 0)
    page = open_report(replace(graph := shop(), sources=(*graph.sources, Source("\U0001f600\u2028"))))
    assert "mart.revenue" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    search(page, "revenue", "mart.revenue")
    assert json.loads(downloaded(page, "Download views.json")) == json.loads((tmp_path / "views.json").read_bytes())
    assert downloaded(page, "Download the diagram").startswith(b"\x89PNG")


@pytest.mark.parametrize("seed", range(2))
def test_the_page_joins_its_parts_as_views_json_does(open_report, monkeypatch, tmp_path, seed):
    monkeypatch.setattr(assemble, "COMPRESS_FROM_BYTES", 0)
    monkeypatch.setattr(parts, "_BOUNDARY", 80)
    graph = RandomGraph(seed)
    for _ in range(20):
        graph.edit()
    page = open_report(graph.graph())
    assert json.loads(downloaded(page, "Download views.json")) == json.loads((tmp_path / "views.json").read_bytes())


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


def test_the_keyboard_alone_searches_and_switches_the_theme(open_report):
    page = open_report(shop())
    expect(page.get_by_label("Search", exact=True)).to_be_enabled()
    background = "getComputedStyle(document.body).backgroundColor"
    page.keyboard.type("/orders")
    for key in "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("raw.orders")
    light = page.evaluate(background)
    for key in "/", "Tab", "Enter":
        page.keyboard.press(key)
    assert (light, page.evaluate(background)) == ("rgb(246, 247, 249)", "rgb(18, 22, 29)")


def test_without_cytoscape_the_page_says_how_to_get_it(open_report):
    expect(open_report(shop(), vendor=False).locator(".notice")).to_contain_text("run lineage vendor")


@needs_cytoscape
def test_html_escape_hostile_filenames_inert_across_tabs(open_report):
    """File, table and column names and snippets are all hostile. Every page is visited under every tab."""
    page = open_report(named_after(HOSTILE))
    pending, seen = [""], set()
    while pending:
        address = pending.pop()
        if (keys := tuple(pair for pair in parse_qsl(address[1:]) if pair[0] in SUBJECTS)) not in seen:
            seen.add(keys)
            page.evaluate(GO_TO, address)
            page.locator("h1").wait_for()
            for fold in page.locator("main summary").all():
                fold.click()
            assert HOSTILE in page.locator("main").text_content()
            assert "nothing of that name" not in page.locator("main").text_content()
            assert (page.locator("img").count(), page.title() == "owned") == (0, False)
            pending += page.locator("a[href^='#']:not([hidden])").evaluate_all("links => links.map(link => link.hash)")
            pending += page.evaluate(f"{CYTOSCAPE}.edges('[?address]').map(e => e.data('address'))") or []
    assert {key for keys in seen for key, _ in keys} == SUBJECTS
    assert {dict(keys).get("view") for keys in seen if "dataset" in dict(keys)} == {None, "l1", "l2"}


def test_no_script_can_turn_text_into_markup(tmp_path):
    _, reported = publish(named_after(HOSTILE), tmp_path)
    page = reported.path.read_text(encoding="utf-8")
    assert re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|unsafe-inline|unsafe-eval", page) == []
    [data] = re.findall(r'<script id="views" type="application/json">(.*?)</script>', page, re.DOTALL)
    assert re.findall("[<>&\u2028\u2029]", data) == []


@pytest.mark.parametrize(
    ("unread", "said"),
    [({}, []), ({"export.R": "x <- 1"}, ["1 file could not be read, so there may be more. See the gaps."])],
)
def test_the_impact_list_says_when_files_were_not_read(open_report, tmp_path, unread, said):
    page = open_report(scanned(tmp_path, {"a.sql": "CREATE VIEW v AS SELECT ssn FROM staff"} | unread).graph)
    search(page, "staff.ssn", "public.staff.ssn")
    assert page.locator("section .notice").all_inner_texts() == said
