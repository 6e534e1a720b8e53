import dagster as dg

from lineage_pipeline import analyze
from lineage_pipeline.core.config.workspace import read_workspace
from lineage_pipeline.defs.discovered import table_specs
from lineage_pipeline.defs.wiring import build_definitions
from lineage_pipeline.stages.inventory.settings import vocabulary
from lineage_pipeline_tests.outputs.graphs import publish, shop
from lineage_pipeline_tests.trees import write_tree


def key(*parts):
    return dg.AssetKey(("discovered", "postgres_default", *parts))


def test_published_tables_become_external_assets_only_when_asked(tmp_path):
    def discovered(setting):
        (tmp_path / "lineage.yaml").write_text(f"external_assets: {setting}")
        definitions = build_definitions(read_workspace(tmp_path / "lineage.yaml", vocabulary()))
        dg.Definitions.validate_loadable(definitions)
        return {spec.key: spec for spec in definitions.resolve_all_asset_specs() if spec.group_name == "discovered"}

    assert discovered(True) == {}
    publish(shop(), tmp_path / "lineage-out")
    assert discovered(False) == {}
    revenue = discovered(True)[key("mart", "revenue")]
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
    specs = table_specs(analyze(tmp_path, dialect="postgres").graph)
    dg.Definitions.validate_loadable(dg.Definitions(assets=specs))
    assert (len({spec.key for spec in specs}), sum(len(spec.deps) for spec in specs)) == (3, 2)
