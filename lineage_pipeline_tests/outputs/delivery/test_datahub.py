import pytest

from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline_tests.mock_server import serving
from lineage_pipeline_tests.outputs.delivery.catalogs import deliver
from lineage_pipeline_tests.outputs.delivery.catalogs.datahub import DataHub

COPY = {"load/copy.sql": "INSERT INTO shop.sales.totals (cents) SELECT amount FROM shop.sales.orders"}


@pytest.fixture
def datahub():
    return DataHub()


@pytest.fixture
def server(datahub):
    with serving(datahub) as server:
        yield server


def edges(source, target, read, written):
    return {(source, target), (f"{source}/{read}", f"{target}/{written}")}


def test_a_server_with_default_settings_takes_every_event(estate, server, datahub):
    delivered = deliver(estate, server, "datahub", COPY)
    assert (delivered.sent, delivered.waiting) == (1, 0)
    assert datahub.jobs == {
        "lineage-pipeline load/copy etl load/copy.sql": edges(
            "postgres shop.sales.orders", "postgres shop.sales.totals", "amount", "cents"
        )
    }


def test_ingested_schemas_stay_as_they_are(estate, server, datahub):
    ingested = {"postgres shop.sales.orders": {"id": "bigint", "amount": "numeric"}}
    datahub.schemas = dict(ingested)
    declared = {"tables.sql": "CREATE TABLE shop.sales.totals (cents int)"}
    assert deliver(estate, server, "datahub", COPY | declared).waiting == 0
    assert datahub.schemas == ingested


@pytest.mark.parametrize(
    ("dialect", "table", "column", "urn", "field"),
    [
        ("snowflake", "shop.sales.orders", "Amount", "snowflake shop.sales.orders", "amount"),
        ("snowflake", 'shop.sales."Open Orders"', '"Net (EUR)"', "snowflake shop.sales.open orders", "net %28eur%29"),
        ("oracle", "sales.orders", "amount", "oracle sales.orders", "amount"),
        ("oracle", 'erp.sales."Orders"', '"Amount"', "oracle sales.Orders", "Amount"),
        ("databricks", "shop.sales.orders", "amount", "databricks shop.sales.orders", "amount"),
        ("athena", "awsdatacatalog.sales.orders", "amount", "athena sales.orders", "amount"),
        ("bigquery", "`shop.web.Hits_*`", "amount", "bigquery shop.web.Hits", "amount"),
        ("tsql", "shop.dbo.[order details]", "amount", "mssql shop.dbo.order details", "amount"),
        ("postgres", 'sales."Orders, old"', "amount", "postgres sales.Orders%2C old", "amount"),
        ("duckdb", "read_csv('s3://lake/in/orders.csv')", "amount", "s3 lake/in/orders.csv", "amount"),
        ("duckdb", "read_csv('gs://lake/new orders.csv')", "amount", "gcs lake/new orders.csv", "amount"),
        ("duckdb", "read_csv('abfss://raw@lake.dfs.core.windows.net/a.csv')", "amount", "abs raw/a.csv", "amount"),
    ],
)
def test_names_are_those_of_its_own_ingestion(estate, server, datahub, dialect, table, column, urn, field):
    deliver(estate, server, "datahub", {"a (1).sql": f"INSERT INTO mart.t (c) SELECT {column} FROM {table}"}, dialect)
    assert {source for source, _ in datahub.edges} == {urn, f"{urn}/{field}"}


def test_a_job_in_a_hidden_folder_has_a_flow(estate, server, datahub):
    workflow = "on: push\njobs: {clean: {runs-on: linux, steps: [{run: \"psql -c 'DELETE FROM log'\"}]}}"
    assert deliver(estate, server, "datahub", {".github/workflows/night.yml": workflow}).waiting == 0
    assert {job.split()[1] for job in datahub.jobs} == {"%2Egithub/workflows/night"}


def test_two_datasets_that_get_one_name_keep_the_edges_of_both(estate, server, datahub):
    sql = 'INSERT INTO d.s."t" (a) SELECT x FROM d.s.one; INSERT INTO d.s.t (b) SELECT y FROM d.s.one'
    deliver(estate, server, "datahub", {"a.sql": sql}, "snowflake")
    source, target = "snowflake d.s.one", "snowflake d.s.t"
    assert datahub.edges == edges(source, target, "x", "a") | edges(source, target, "y", "b")


def test_a_job_that_is_gone_loses_its_edges(estate, server, datahub):
    deliver(estate, server, "datahub", COPY | {"keep.sql": "INSERT INTO b (y) SELECT x FROM a"})
    (estate.folder / "etl/load/copy.sql").unlink()
    assert deliver(estate, server, "datahub", {}).sent == 1
    assert datahub.edges == edges("postgres public.a", "postgres public.b", "x", "y")


def test_a_new_release_alone_sends_nothing(estate, server, monkeypatch):
    assert deliver(estate, server, "datahub", COPY).sent == 1
    monkeypatch.setattr("lineage_pipeline.outputs.delivery.profiles.datahub.VERSION", "9.9.9")
    monkeypatch.setattr(spec, "PRODUCER", "urn:lineage-pipeline:9.9.9")
    assert deliver(estate, server, "datahub", {}).sent == 0
