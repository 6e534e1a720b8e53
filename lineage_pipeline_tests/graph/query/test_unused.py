import pytest

from lineage_pipeline import analyze
from lineage_pipeline_tests.graph.conftest import rows
from lineage_pipeline_tests.trees import write_tree

ORDERS = {"orders.sql": "CREATE TABLE orders (id int, amount int, coupon text)"}
EXPORT = {"export.sql": "COPY (SELECT id FROM paid) TO '/out/paid.csv'"}
PAID = {"paid.sql": "CREATE VIEW paid AS SELECT id, coupon FROM orders WHERE amount > 0"}
COUPONS = ["orders.coupon", "paid.coupon"]


@pytest.fixture
def unused(tmp_path):
    def listed(files, **options):
        with analyze(write_tree(tmp_path, files), "postgres").queries() as queries:
            return queries.unused(**options)

    return listed


def doubts(answer):
    return {name: row["doubts"] for name, row in zip(rows(answer), answer["results"], strict=True)}


def test_what_feeds_only_an_unused_column_is_unused(unused):
    answer = unused(ORDERS | PAID | EXPORT)
    assert rows(answer, "reason", "feeds", "doubts", "history") == [
        "orders.coupon feeds only what is unused ['public.paid.coupon'] [] None",
        "paid.coupon nothing reads it [] [] None",
    ]
    assert (answer["tables"], answer["columns"], answer["without_doubts"]) == (0, 2, 2)


def test_with_no_consumer_only_what_reaches_no_end_is_sure(unused):
    files = ORDERS | PAID | {"ids.sql": "CREATE TABLE ids AS SELECT id FROM paid"}
    in_doubt = {name: ["no_consumer"] for name in ("ids", "orders", "paid")}
    assert doubts(unused(files)) == in_doubt | {name: [] for name in COUPONS}
    assert rows(unused(files, sure=True, names="paid")) == ["paid.coupon"]


def test_tables_that_feed_only_each_other_end_a_pipeline(unused):
    files = {"a.sql": "INSERT INTO a (x) SELECT x FROM b", "b.sql": "INSERT INTO b (x) SELECT x FROM a"}
    assert doubts(unused(files)) == {"a": ["no_consumer"], "b": ["no_consumer"]}


@pytest.mark.parametrize(
    ("files", "of_source", "of_view"),
    [
        ({"keys.sql": "CREATE INDEX ON orders (coupon)"}, ["named"], []),
        ({"grants.sql": "GRANT SELECT (coupon) ON paid TO support"}, ["named"], ["named"]),
        ({"look.sql": "SELECT * FROM paid"}, ["star"], ["star"]),
        ({"load.sql": "INSERT INTO orders VALUES (1, 2, 'x')"}, ["position"], []),
        ({"report.R": 'dbGetQuery(con, "select 1 from paid")'}, ["gap"], ["gap"]),
        ({"report.R": 'dbGetQuery(con, "select 1 from elsewhere")'}, [], []),
        ({"paid.sql": PAID["paid.sql"].replace("SELECT", "SELECT DISTINCT")}, ["rows"], ["rows"]),
        ({"paid.sql": PAID["paid.sql"] + " UNION SELECT 1, 'x'"}, ["rows"], ["rows"]),
        ({"paid.sql": PAID["paid.sql"] + " UNION ALL SELECT 1, 'union' -- select distinct"}, [], []),
        ({"paid.sql": PAID["paid.sql"].replace("coupon", "unnest(f(coupon)) AS coupon")}, ["rows"], ["rows"]),
        ({"paid.sql": PAID["paid.sql"] + ";\nCREATE INDEX ON orders (coupon);\nDELETE FROM orders"}, ["named"], []),
    ],
)
def test_doubts_hold_for_all_that_a_column_is_built_from(unused, files, of_source, of_view):
    assert doubts(unused(ORDERS | PAID | EXPORT | files)) == {"orders.coupon": of_source, "paid.coupon": of_view}


def test_a_star_copies_a_column_that_stays(unused):
    answer = unused(ORDERS | EXPORT | {"paid.sql": "CREATE VIEW paid AS SELECT * FROM orders WHERE amount > 0"})
    assert doubts(answer) == {"orders.coupon": [], "paid.coupon": [], "paid.amount": ["star"]}


def test_a_table_that_is_only_counted_keeps_a_column(unused):
    assert doubts(unused(ORDERS | {"count.sql": "COPY (SELECT count(*) FROM orders) TO '/out/n.csv'"})) == {
        f"orders.{column}": ["rows"] for column in ("id", "amount", "coupon")
    }


def test_a_query_is_not_left_with_only_constants(unused):
    files = ORDERS | EXPORT | {"paid.sql": "CREATE VIEW paid AS SELECT 1 AS id, max(amount) AS most FROM orders"}
    assert doubts(unused(files)) == {
        "orders.coupon": [],
        "orders.id": [],
        "orders.amount": ["rows"],
        "paid.most": ["rows"],
    }


def test_a_partition_is_used_with_its_parent(unused):
    files = {
        "orders.sql": ORDERS["orders.sql"] + " PARTITION BY LIST (id); CREATE TABLE first PARTITION OF orders DEFAULT"
    }
    assert rows(unused(files | PAID | EXPORT)) == COUPONS


def test_code_that_could_read_anything_is_stated_once(unused):
    files = ORDERS | PAID | EXPORT | {"setup.sql": "\\i missing.sql"}
    answer = unused(files)
    assert (doubts(answer), answer["without_doubts"]) == ({name: ["gap"] for name in COUPONS}, 0)
    assert [doubt["evidence"]["file"] for doubt in answer["doubts_everywhere"]] == ["setup.sql"]
    assert doubts(unused(files, ignore_gaps="setup.*")) == {name: [] for name in COUPONS}


def test_a_query_log_is_a_consumer(unused):
    statements = "SELECT id FROM paid", "INSERT INTO old (id) SELECT id FROM orders"
    log = "".join(f"2026-01-02 03:04:05.000 UTC [7] LOG:  statement: {sql}\n" for sql in statements)
    answer = unused(ORDERS | PAID | {"postgresql.log": log})
    assert doubts(answer) == {"old": []} | {name: [] for name in COUPONS}
    assert [(row["history"]["reads"], row["history"]["writes"]) for row in answer["results"]] == [
        (0, 1),
        (1, 0),
        (1, 0),
    ]


def test_a_dbt_column_is_in_doubt_if_it_is_tested_and_not_if_it_is_only_described(unused):
    properties = """
        models: [{name: staged, columns: [{name: described}, {name: tested, data_tests: [not_null]}]}]
        exposures: [{name: board, type: dashboard, depends_on: ["ref('mart')"], owner: {name: Finance}}]
    """
    files = {
        "dbt_project.yml": "name: shop",
        "models/all.yml": properties,
        "models/staged.sql": "select 1 as id, 2 as described, 3 as tested",
        "models/mart.sql": "select id from {{ ref('staged') }}",
    }
    assert doubts(unused(files)) == {"staged.described": [], "staged.tested": ["named"]}


def test_the_command(scan, lineage, ask):
    scan(ORDERS | PAID | EXPORT | {"keys.sql": "CREATE INDEX ON orders (coupon)"})
    assert lineage("unused").out.splitlines() == [
        "Unused by the scanned code: 0 tables and 2 columns. Without doubts: 1.",
        "",
        "No doubts",
        "  public.paid: coupon",
        "",
        "In doubt",
        "  public.orders: coupon",
        "      feeds only the unused public.paid.coupon",
        "      named: a test, a key, an index or other code names it (keys.sql:1)",
    ]
    assert (rows(ask("unused", "--offset=1")), ask("unused", "--limit=1")["next_offset"]) == (["orders.coupon"], 1)
