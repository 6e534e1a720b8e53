import pytest

from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.outputs.delivery.catalogs import deliver
from lineage_pipeline_tests.outputs.delivery.catalogs.openmetadata import OpenMetadata

ORDERS, RATES, TOTALS = "pg.shop.sales.orders", "pg.shop.sales.rates", "pg.shop.sales.totals"
COPY = {"copy.sql": "INSERT INTO shop.sales.totals (cents) SELECT amount FROM shop.sales.orders"}
STAMP = {"stamp.sql": "INSERT INTO shop.sales.totals (day) SELECT placed FROM shop.sales.orders"}
CONVERT = {
    "convert.sql": "INSERT INTO shop.sales.totals (cents) "
    "SELECT o.amount * r.rate FROM shop.sales.orders o, shop.sales.rates r"
}


@pytest.fixture
def catalog():
    return OpenMetadata({ORDERS: ["amount", "placed"], TOTALS: ["cents", "day"]})


@pytest.fixture
def server(catalog):
    with serving(catalog) as server:
        yield server


def test_a_reply_of_no_edges_is_no_delivery(estate):
    catalog = OpenMetadata({TOTALS: ["cents"]}, has_search=False)
    with serving(catalog) as server:
        delivered = deliver(estate, server, "openmetadata", COPY)
        assert (delivered.sent, delivered.waiting) == (0, 1)
        assert delivered.refusals == (
            "copy.sql: it made no edge from shop.sales.orders to shop.sales.totals: "
            "Event processed, no lineage edges created",
        )
        catalog.tables[ORDERS] = ["amount"]
        assert deliver(estate, server, "openmetadata", {}).sent == 1
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}


def test_a_table_that_it_lacks_is_reported_and_linked_once_it_is_ingested(estate, server, catalog):
    catalog.tables["pg.rehearsal.sales.rates"] = ["rate"]  # Its resolver would settle for this one.
    delivered = deliver(estate, server, "openmetadata", CONVERT)
    assert (delivered.sent, delivered.refusals) == (1, ("convert.sql: it has no table shop.sales.rates",))
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}
    catalog.tables[RATES] = ["rate"]
    assert deliver(estate, server, "openmetadata", {}).waiting == 0
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}, (RATES, TOTALS): {("rate", "cents")}}


def test_a_column_that_it_lacks_is_reported_and_the_others_are_linked(estate, server, catalog):
    catalog.tables[TOTALS] = ["cents"]
    delivered = deliver(estate, server, "openmetadata", COPY | STAMP)
    assert (delivered.sent, delivered.refusals) == (0, ("copy.sql: it has no column shop.sales.totals.day",))
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}


def test_columns_are_sent_as_we_spell_them_if_the_search_lists_none(estate, catalog):
    def answer(request):
        reply = catalog(request)
        for hit in reply["hits"]["hits"] if request.path.endswith("fieldQuery") else ():
            del hit["_source"]["columns"]
        return reply

    with serving(answer) as server:
        assert deliver(estate, server, "openmetadata", COPY).sent == 1
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}


def test_two_jobs_between_the_same_tables_share_an_edge_until_both_are_gone(estate, server, catalog):
    deliver(estate, server, "openmetadata", COPY | STAMP | {"keep.sql": "SELECT 1"})
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents"), ("placed", "day")}}
    (estate.folder / "etl/copy.sql").unlink()
    deliver(estate, server, "openmetadata", {})
    assert catalog.lineage == {(ORDERS, TOTALS): {("placed", "day")}}
    (estate.folder / "etl/stamp.sql").unlink()
    assert deliver(estate, server, "openmetadata", {}).sent == 1
    assert catalog.lineage == {}


@pytest.mark.parametrize(
    "origin",
    [
        {"source": "Manual"},
        {"source": "OpenLineage", "description": "for job: spark/load (run: 01934d2e-7c1a-7b52-9f3e-2a6c8d4b1e70)"},
    ],
)
def test_an_edge_from_another_origin_is_neither_replaced_nor_removed(estate, server, catalog, origin):
    held = {(ORDERS, TOTALS): origin | {"columnsLineage": {("placed", "day")}}}
    catalog.edges = dict(held)
    delivered = deliver(estate, server, "openmetadata", COPY | {"keep.sql": "SELECT 1"})
    assert (delivered.sent, delivered.skipped, delivered.waiting) == (0, 1, 0)
    assert "1 events were not sent to catalog, since they would replace what it has from elsewhere" in estate.notices
    (estate.folder / "etl/copy.sql").unlink()
    deliver(estate, server, "openmetadata", {})
    assert catalog.edges == held


@pytest.mark.parametrize(
    ("dialect", "written", "ingested", "columns"),
    [
        ("snowflake", "shop.sales", "snow.SHOP.SALES", ("AMOUNT", "CENTS")),
        ("oracle", "erp.sales", "ora.default.sales", ("amount", "cents")),
        ("tsql", "shop.dbo", "mssql.Shop.dbo", ("Amount", "Cents")),
        ("mysql", "shop", "my.default.shop", ("amount", "Cents")),
    ],
)
def test_names_take_the_spelling_of_its_own_ingestion(estate, dialect, written, ingested, columns):
    source, target = f"{ingested}.ORDERS", f"{ingested}.Totals"
    catalog = OpenMetadata({source: columns, target: columns})
    sql = f"INSERT INTO {written}.totals (cents) SELECT amount FROM {written}.orders"
    with serving(catalog) as server:
        assert deliver(estate, server, "openmetadata", {"copy.sql": sql}, dialect).waiting == 0
    assert catalog.lineage == {(source, target): {columns}}


def test_a_table_that_gets_a_fuller_name_keeps_its_edge(estate, server, catalog):
    """The removal of the edge under its old names must not follow its arrival under the new ones."""
    sql = "INSERT INTO {0}.totals (cents) SELECT amount FROM {0}.orders"
    for schema in "sales", "shop.sales", "sales":
        assert deliver(estate, server, "openmetadata", {"copy.sql": sql.format(schema)}).waiting == 0
        assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}


def test_a_removal_that_is_tried_again_leaves_the_edge_under_the_new_names(estate, catalog):
    sql, failing = "INSERT INTO {0}.totals (cents) SELECT amount FROM {0}.orders", ["DELETE"]
    with serving(lambda request: Reply("", 500) if request.method in failing else catalog(request)) as server:
        deliver(estate, server, "openmetadata", {"copy.sql": sql.format("sales")})
        assert deliver(estate, server, "openmetadata", {"copy.sql": sql.format("shop.sales")}).waiting == 1
        failing.clear()
        assert deliver(estate, server, "openmetadata", {}).waiting == 0
        assert deliver(estate, server, "openmetadata", {}).sent == 0
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}


def test_a_removal_leaves_the_edge_of_namesakes_in_another_database(estate, server, catalog):
    """With two databases, a name that has none stays as it is, and OpenMetadata's search finds it in both."""
    pairs = [(f"pg.{database}.sales.orders", f"pg.{database}.sales.totals") for database in ("shop", "trial")]
    catalog.tables |= {table: ["amount", "cents"] for pair in pairs for table in pair}
    sql = "INSERT INTO {0}.totals (cents) SELECT amount FROM {0}.orders"
    files = {f"{schema}.sql": sql.format(schema) for schema in ("sales", "shop.sales", "trial.sales")}
    deliver(estate, server, "openmetadata", files)
    (estate.folder / "etl/sales.sql").unlink()
    deliver(estate, server, "openmetadata", {})
    assert catalog.lineage == {pair: {("amount", "cents")} for pair in pairs}


def test_the_edge_of_a_file_that_stops_parsing_stays(estate, server, catalog):
    deliver(estate, server, "openmetadata", COPY)
    assert deliver(estate, server, "openmetadata", {"copy.sql": "<<<<<<< HEAD"}).withheld == 1
    assert catalog.lineage == {(ORDERS, TOTALS): {("amount", "cents")}}


def test_buckets_are_linked_and_what_it_cannot_hold_is_left_out(estate):
    catalog = OpenMetadata({TOTALS: ["cents"], "pg.shop.orders.csv": ["amount"]}, ["s3://lake/in/orders.csv"])
    load = "INSERT INTO shop.sales.totals (cents) SELECT amount FROM read_csv('{}')"
    files = {"bucket.sql": load.format("s3://lake/in/orders.csv"), "local.sql": load.format("orders.csv")}
    with serving(catalog) as server:
        assert deliver(estate, server, "openmetadata", files, "duckdb").waiting == 0
    assert catalog.lineage == {("s3://lake/in/orders.csv", TOTALS): set()}
