"""report.html in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from lineage_pipeline.outputs import vendor
from lineage_pipeline_tests.outputs.graphs import fan_out, graph_of, named_after, publish, shop

HOSTILE = "</script><img src=x onerror=\"document.title='owned'\"><!--\u2028&amp; $data #?="
CYTOSCAPE = "document.querySelector('.canvas')._cyreg.cy"
NAME = "const name = (node) => node.scratch('subject').name"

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


def search(page, text, heading):
    page.get_by_label("Search", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(heading)


def rows_under(page, title):
    panel = page.locator("section", has=page.get_by_role("heading", name=title))
    panel.wait_for()
    return [" ".join(row.split()) for row in panel.locator("tbody tr").all_inner_texts()]


def arrows(page):
    pairs = page.evaluate(
        f"() => {{ {NAME}; return {CYTOSCAPE}.edges().map(e => [name(e.source()), name(e.target())]) }}"
    )
    return set(map(tuple, pairs))


def test_it_opens_on_an_overview_and_not_on_a_graph(open_report):
    page = open_report(shop())
    expect(page.locator(".figure")).to_have_text(["7Datasets", "4Jobs", "11Table edges", "10Column edges", "2Gaps"])
    expect(page.locator("canvas")).to_have_count(0)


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

    place = f"() => {{ {NAME}; return {CYTOSCAPE}.nodes().filter(n => name(n) == 'raw.orders').renderedPosition() }}"
    page.locator(".canvas").click(position=page.evaluate(place))
    expect(page.locator("h1")).to_have_text("raw.orders")
    page.go_back()
    expect(page.locator("h1")).to_have_text("mart.revenue")
    page.locator(".canvas").click(position=page.evaluate(place))
    expect(page.locator("h1")).to_have_text("raw.orders")


@needs_cytoscape
def test_a_hub_is_cut_short_and_says_so(open_report):
    page = open_report(fan_out(300))
    search(page, "raw.orders", "raw.orders")
    assert len(arrows(page)) == 28
    expect(page.get_by_text("Some neighbours are left out")).to_be_visible()


@pytest.mark.parametrize("inlined", [True, False])
def test_a_column_shows_its_cited_edges_up_and_down(open_report, inlined):
    page = open_report(shop(), vendor=inlined)
    search(page, "revenue", "mart.revenue")
    page.locator(".columns").get_by_text("total").click()
    assert rows_under(page, "Where total comes from") == [
        "amount raw.orders total mart.revenue aggregate direct inferred SUM(amount) etl/load marts.sql:3",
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
    search(page, "top_days.total", "mart.top_days")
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
    expect(page.locator("tbody tr")).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(151)
    page.get_by_role("button", name="Readers").click()
    expect(page.locator("tbody a").first).to_have_text("raw.orders")
    page.get_by_label("Filter rows").fill("COPY_149")
    expect(page.locator("tbody a")).to_have_text(["copy_149"])


def test_without_cytoscape_the_page_says_how_to_get_it(open_report):
    expect(open_report(shop(), vendor=False).locator(".notice")).to_contain_text("run lineage vendor")


def test_hostile_names_stay_text_on_every_page(open_report):
    page = open_report(named_after(HOSTILE))
    pending, seen = [""], set()
    while pending:
        if (address := pending.pop()) not in seen:
            seen.add(address)
            page.goto(page.url.split("#")[0] + address)
            page.reload()
            assert HOSTILE in page.locator("main").text_content()
            assert "nothing of that name" not in page.locator("main").text_content()
            assert (page.locator("img").count(), page.title() == "owned") == (0, False)
            pending += page.locator("a[href^='#']").evaluate_all("links => links.map(link => link.hash)")
    # The overview, three lists, one kind of gap, a job, two datasets and their two columns.
    assert len(seen) == 10


def test_no_script_can_turn_text_into_markup(tmp_path):
    _, reported = publish(named_after(HOSTILE), tmp_path)
    page = reported.path.read_text(encoding="utf-8")
    assert re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|unsafe-inline|unsafe-eval", page) == []
    [data] = re.findall(r'<script id="views" type="application/json">(.*?)</script>', page, re.DOTALL)
    assert re.findall("[<>&\u2028\u2029]", data) == []
