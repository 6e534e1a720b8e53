import json

import pytest

from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.outputs.delivery.catalogs import deliver
from lineage_pipeline_tests.outputs.delivery.catalogs.marquez import Marquez
from lineage_pipeline_tests.trees import write_tree

COPY = {"copy.sql": "INSERT INTO totals (cents) SELECT amount FROM orders"}
DESCRIBED = {
    "tables.sql": """
        CREATE TABLE orders (amount int); COMMENT ON TABLE orders IS 'One row for each order';
        CREATE TABLE totals (cents int, day date); COMMENT ON TABLE totals IS 'One row for each day';
    """
}
DESCRIPTIONS = {"public.orders": "One row for each order", "public.totals": "One row for each day"}


@pytest.fixture
def marquez():
    return Marquez()


@pytest.fixture
def server(marquez):
    with serving(marquez) as server:
        yield server


def descriptions(marquez):
    return {name: dataset["description"] for name, dataset in marquez.datasets.items()}


def from_airflow(marquez, name, **facets):
    facets = {key: {"_producer": "https://airflow.example.com"} | facet for key, facet in facets.items()}
    marquez.take({"dataset": {"namespace": "postgres://default", "name": name, "facets": facets}})


def test_a_run_keeps_the_descriptions_that_the_code_declares(estate, server, marquez):
    deliver(estate, server, "marquez", COPY | DESCRIBED)
    assert descriptions(marquez) == DESCRIPTIONS
    assert marquez.column_edges == {"public.orders.amount -> public.totals.cents"}


def test_so_does_a_run_that_goes_through_a_file(estate, marquez):
    write_tree(estate.folder / "etl", COPY | DESCRIBED)
    estate.sweep(
        "sources: {etl: {type: folder, path: etl, dialect: postgres}}\n"
        "deliver: {archive: {type: file, path: sent.ndjson, profile: marquez}}"
    )
    for line in (estate.folder / "sent.ndjson").read_text().splitlines():
        marquez.take(json.loads(line))
    assert descriptions(marquez) == DESCRIPTIONS


def test_what_another_producer_said_of_a_dataset_outlasts_our_writes_and_removals(estate, server, marquez):
    columns = [("id", "int8", "The key"), ("amount", "numeric", "In euros"), ("cents", "int4", None)]
    fields = [dict(zip(("name", "type", "description"), column, strict=True)) for column in columns]
    for name, description in DESCRIPTIONS.items():
        from_airflow(marquez, name, schema={"fields": fields}, documentation={"description": description})
    from_airflow(marquez, "public.log")
    files = {"tables.sql": "CREATE TABLE totals (cents int)", "log.sql": "INSERT INTO log (at) SELECT now()"}
    deliver(estate, server, "marquez", COPY | files | {"keep.sql": "SELECT 1"})
    assert marquez.column_edges == {"public.orders.amount -> public.totals.cents"}
    for file in COPY | files:
        (estate.folder / "etl" / file).unlink()
    assert deliver(estate, server, "marquez", {}).skipped == 3
    assert descriptions(marquez) == DESCRIPTIONS | {"public.log": None}
    assert [marquez.columns(name) for name in DESCRIPTIONS] == [columns, columns]
    assert {dataset["deleted"] for dataset in marquez.datasets.values()} == {False}


def test_each_writer_adds_its_columns_to_an_undeclared_table(estate, server, marquez):
    deliver(estate, server, "marquez", COPY | {"stamp.sql": "INSERT INTO totals (day) SELECT at FROM clock"})
    assert marquez.columns("public.totals") == [("cents", "UNKNOWN", None), ("day", "UNKNOWN", None)]


def test_a_dataset_that_only_we_know_follows_its_declaration_and_is_dropped_with_it(estate, server, marquez):
    deliver(estate, server, "marquez", COPY | DESCRIBED | {"keep.sql": "DELETE FROM orders"})
    deliver(estate, server, "marquez", {"tables.sql": "CREATE TABLE totals (cents bigint)"})
    assert marquez.columns("public.totals") == [("cents", "bigint", None)]
    for file in COPY | DESCRIBED:
        (estate.folder / "etl" / file).unlink()
    deliver(estate, server, "marquez", {})
    assert {name for name, dataset in marquez.datasets.items() if dataset["deleted"]} == {"public.totals"}
    assert marquez.jobs == {"copy.sql": set(), "keep.sql": {"public.orders"}}


def test_a_streaming_job_that_is_gone_loses_its_datasets(estate, server, marquez):
    stream = """
        import pyspark
        clicks = spark.readStream.format("kafka").option("subscribe", "clicks").load()
        clicks.writeStream.toTable("web.clicks")
    """.replace("        ", "")
    deliver(estate, server, "marquez", {"stream.py": stream, "keep.sql": "SELECT 1"})
    assert marquez.jobs == {"stream.py": {"clicks", "web.clicks"}}
    (estate.folder / "etl/stream.py").unlink()
    deliver(estate, server, "marquez", {})
    assert marquez.jobs == {"stream.py": set()}


def test_nothing_is_written_over_a_dataset_that_could_not_be_read(estate, marquez):
    with serving(lambda request: Reply("", 500) if request.method == "GET" else marquez(request)) as server:
        delivered = deliver(estate, server, "marquez", COPY)
    assert (delivered.sent, delivered.waiting, marquez.datasets) == (0, 3, {})
