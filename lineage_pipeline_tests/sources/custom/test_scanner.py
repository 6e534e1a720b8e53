import json
import shutil
from pathlib import Path

import pytest

from lineage_pipeline import LineageError, open_scanner
from lineage_pipeline.mcp.actions import Actions
from lineage_pipeline_tests.trees import write_tree

EXAMPLE = Path(__file__).parents[3] / "examples/scanner"
TWO = "sources: {owner: {type: custom}, guest: {type: custom}}"


def node(name, **more):
    return {"type": "node", "namespace": "erp://main", "name": name, **more}


def scan(estate, source, items, **ending):
    with open_scanner(source, estate.folder) as scanner:
        scanner.register("erp", ["module", "table"], own=source == "owner")
        bookmark, failures = scanner.open("erp"), scanner.add(items)
        scanner.end(**ending)
    estate.sweep()
    return bookmark, failures


def test_only_a_complete_and_clean_scan_by_the_owner_retires(estate):
    estate.sweep(TWO)
    assert scan(estate, "owner", [node("hr/a"), node("hr/b")], complete=True, bookmark="1") == (None, [])
    scan(estate, "guest", [node("hr/c")], complete=True)
    scan(estate, "guest", [], complete=True)
    assert scan(estate, "owner", [node("hr/a")], bookmark="2") == ("1", [])
    _, failures = scan(estate, "owner", [node("flat"), node("hr/d"), {"type": "node"}, 7], complete=True, bookmark="3")
    assert [failure["index"] for failure in failures] == [0, 2, 3]
    assert estate.facts == {f"table hr/{name}" for name in "abcd"}
    assert scan(estate, "owner", [node("hr/a")], complete=True) == ("2", [])
    assert estate.facts == {"table hr/a"}
    with open_scanner("guest", estate.folder) as scanner, pytest.raises(LineageError, match="owned by owner"):
        scanner.register("erp", ["module", "table"])


def test_an_aborted_scan_changes_nothing_and_mcp_has_the_same_calls(estate):
    estate.sweep(TWO)
    scan(estate, "owner", [node("hr/a"), node("hr/b", description="password = 'Zq7wXk2pLm'")], bookmark="1")
    tool = Actions(estate.folder).scanner
    for ending, left in ("abort", "ab"), ("end", "b"):
        assert tool("owner", "open", {"scheme": "erp"}) == {"result": "1"}
        assert tool("owner", "remove", {"items": [node("hr/a"), node("hr/z")]})["result"] == [
            {"index": 1, "error": "this scanner has not added it"}
        ]
        tool("owner", ending)
        estate.sweep()
        assert estate.facts == {f"table hr/{name}" for name in left}
    assert estate.holds("Zq7wXk2pLm") == []


def test_a_file_of_calls_joins_its_edges_to_sql_and_counts_only_if_it_ends(estate):
    table, pay = {"namespace": "postgres://default", "name": "raw.pay"}, {"namespace": "erp://main", "name": "hr/pay"}
    items = [
        node("hr/pay"),
        {"type": "flow", "job": "export", "source": pay, "target": table, "copied": [["Net", "net"]]},
        {"type": "edge", "job": "mail", "kind": "depends_on", "target": "export"},
        {"type": "page", "namespace": "erp://main", "name": "wiki/1", "text": "See raw.pay."},
    ]
    calls = [{"call": "register", "scheme": "erp", "levels": ["module", "table"]}, {"call": "open", "scheme": "erp"}]
    write_tree(estate.folder, {"etl/v.sql": "CREATE VIEW mart.v AS SELECT net FROM raw.pay"})
    settings = "sources: {etl: {type: folder, path: etl, dialect: postgres}, erp: {type: custom, path: erp.jsonl}}"
    for rest, status in (
        ([{"call": "add", "items": items}, {"call": "end", "complete": True}], "complete"),
        ([], "failed"),
        ([{"call": "items"}], "failed"),
    ):
        write_tree(estate.folder, {"erp.jsonl": "\n".join(map(json.dumps, [*calls, *rest]))})
        assert estate.sweep(settings).status == status
        assert estate.facts == {
            "jobs/export reads hr/pay",
            "jobs/export writes raw.pay",
            "jobs/mail depends_on jobs/export",
            "hr/pay.Net -> raw.pay.net",
            "wiki/1 association raw.pay",
            "v.sql reads raw.pay",
            "v.sql writes mart.v",
            "raw.pay.net -> mart.v.net",
        }


def test_the_example_scanner(estate, monkeypatch, tmp_path_factory):
    site = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("site") / "packages")
    entry = "[lineage_pipeline.scanners]\nreports = reports_scanner:scan\n"
    monkeypatch.syspath_prepend(
        write_tree(site, {"r-1.dist-info/METADATA": "Name: r\n", "r-1.dist-info/entry_points.txt": entry})
    )
    month_end = {"jobs/finance/Month end reads mart.revenue", "jobs/finance/Month end writes finance/Month end"}
    estate.sweep("sources: {intranet: {type: custom, scanner: reports}}")
    assert estate.facts == month_end | {
        "jobs/support/Open orders reads raw.orders",
        "jobs/support/Open orders writes support/Open orders",
    }
    (site / "reports.csv").write_text("".join((site / "reports.csv").read_text().splitlines(keepends=True)[:2]))
    estate.sweep()
    assert (estate.facts, estate.gaps) == (month_end, set())
