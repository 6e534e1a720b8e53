import dagster as dg
import httpx
import pytest

from lineage_pipeline import analyze
from lineage_pipeline.core.config.workspace import read_workspace
from lineage_pipeline.defs.discovered import table_specs
from lineage_pipeline.defs.reloading import Reloader
from lineage_pipeline.defs.wiring import build_definitions
from lineage_pipeline.stages.inventory.settings import vocabulary
from lineage_pipeline_tests.outputs.graphs import publish, shop
from lineage_pipeline_tests.trees import write_tree

REPORT = "http://127.0.0.1:3001/report.html"


def key(*parts):
    return dg.AssetKey(("discovered", "postgres_default", *parts))


def test_published_tables_become_external_assets_only_when_asked(tmp_path):
    def discovered(setting):
        (tmp_path / "lineage.yaml").write_text(f"external_assets: {setting}")
        definitions = build_definitions(read_workspace(tmp_path / "lineage.yaml", vocabulary()))
        dg.Definitions.validate_loadable(definitions)
        return {spec.key: spec for spec in definitions.resolve_all_asset_specs() if spec.key.path[0] == "discovered"}

    assert discovered(True) == {}
    publish(shop(), tmp_path / "lineage-out")
    assert discovered(False) == {}
    revenue = discovered(True)[key("mart", "revenue")]
    assert revenue.group_name == "discovered/mart"
    orders, refunds = key("raw", "orders"), key("raw", "refunds")
    assert {dep.asset_key for dep in revenue.deps} == {orders, refunds}
    assert [column.name for column in revenue.metadata["dagster/column_schema"].columns] == ["day", "total", "origin"]
    lineage = revenue.metadata["dagster/column_lineage"].deps_by_column
    assert {column: {(dep.asset_key, dep.column_name) for dep in deps} for column, deps in lineage.items()} == {
        "day": {(orders, "day")},
        "total": {(orders, "amount"), (orders, "paid"), (refunds, "amount")},
    }


def test_cycles_and_names_that_dagster_would_confuse_still_load(tmp_path):
    moves = [('"a b"', '"a.b"'), ('"a.b"', '"a+b"'), ('"a+b"', '"a b"'), ('"a b"', '"a b"')]
    write_tree(tmp_path, {"load.sql": ";".join(f"INSERT INTO {to} (x) SELECT x FROM {source}" for source, to in moves)})
    specs = table_specs(analyze(tmp_path, dialect="postgres").graph, REPORT)
    dg.Definitions.validate_loadable(dg.Definitions(assets=specs))
    assert (len({spec.key for spec in specs}), sum(len(spec.deps) for spec in specs)) == (3, 2)


def test_column_lineage_is_markdown_that_links_into_the_report(tmp_path):
    view = 'CREATE VIEW v AS SELECT upper("a|b") AS x, 1 AS one FROM t WHERE paid'
    graph = analyze(write_tree(tmp_path, {"v.sql": view}), dialect="postgres").graph
    shown = {spec.key: spec.metadata for spec in table_specs(graph, REPORT)}[key("public", "v")]
    view, table = (f"{REPORT}#dataset=public.{name}&in=postgres%3A%2F%2Fdefault" for name in "vt")
    assert shown["report"].value == view
    assert shown["column_lineage"].value.splitlines()[2:] == [
        f"| [one]({view}&column=one) | (a constant) | transformation | v.sql:1 |",
        f"| [x]({view}&column=x) | [public.t.a&#124;b]({table}&column=a%7Cb) | transformation | v.sql:1 |",
        f"| (its rows) | [public.t.paid]({table}&column=paid) | filter | v.sql:1 |",
    ]


def test_a_long_list_says_what_it_leaves_out(tmp_path):
    view = f"CREATE VIEW v AS SELECT {', '.join(f'c{number}' for number in range(103))} FROM t"
    graph = analyze(write_tree(tmp_path, {"v.sql": view}), dialect="postgres").graph
    [_, spec] = table_specs(graph, REPORT)
    assert spec.metadata["column_lineage"].value.splitlines()[-1].startswith("And 3 more, in [the report](")


@pytest.mark.slow
def test_definitions_are_reloaded_only_when_they_would_differ(workspace, estate):
    def reloads_after(settings):
        (workspace / "lineage.yaml").write_text(settings)
        reloads.clear()
        reloader.look()
        reloader.look()
        return len(reloads)

    def reload():
        reloads.append(None)
        if failures:
            raise failures.pop()

    settings = "external_assets: true\nsources: {shop: {type: folder, path: shop}}"
    reloads, failures, reloader = [], [], Reloader(reload)
    counts = []
    for files in {}, {}, {"shop/more.sql": "CREATE TABLE more (id int)"}:
        write_tree(workspace, files)
        estate.sweep(settings)
        counts.append(reloads_after(settings))
    assert counts == [1, 0, 1]
    assert reloads_after(f"{settings}\nschedule: wrong") == 0
    failures.append(httpx.ConnectError("The web server is still starting."))
    assert reloads_after(f"{settings}\nschedule: {{cron: '0 3 * * *'}}") == 2
