"""BigQuery, Databricks and Snowflake."""

from lineage_pipeline_tests.mock_server import Reply
from lineage_pipeline_tests.sources.services.vendors.vendor import ADDRESS, PLANTED, Vendor, by_token


def _google(items, key):
    return by_token(items, key, "pageToken", "nextPageToken")


_SHOP = "/bigquery/v2/projects/acme/datasets/shop"
BIGQUERY = Vendor(
    {
        "/bigquery/v2/projects": _google([{"projectReference": {"projectId": "acme"}}], "projects"),
        "/bigquery/v2/projects/acme/datasets": _google([{"datasetReference": {"datasetId": "shop"}}], "datasets"),
        f"{_SHOP}/tables": _google(
            [{"tableReference": {"tableId": n}, "type": t} for n, t in (("Orders", "TABLE"), ("big", "VIEW"))], "tables"
        ),
        f"{_SHOP}/tables/Orders": {
            "type": "TABLE",
            "description": ADDRESS,
            "schema": {"fields": [{"name": "Id", "type": "INTEGER"}]},
        },
        f"{_SHOP}/tables/big": {"type": "VIEW", "view": {"query": "SELECT * FROM shop.Orders"}},
        f"{_SHOP}/routines": _google(
            [{"routineReference": {"routineId": n}, "lastModifiedTime": "1"} for n in ("tidy", "spark")], "routines"
        ),
        f"{_SHOP}/routines/spark": {"routineType": "PROCEDURE", "language": "PYTHON", "definitionBody": "load()"},
        f"{_SHOP}/routines/tidy": {
            "routineType": "PROCEDURE",
            "arguments": [{"name": "n"}],
            "definitionBody": "BEGIN DELETE FROM `acme.shop.Orders` WHERE id = n; END",
        },
    },
    {
        "acme/shop/views/big.sql reads acme.shop.Orders",
        "acme/shop/views/big.sql writes acme.shop.big",
        "acme.shop.Orders.id -> acme.shop.big.id",
        "acme/shop/routines/tidy.sql#acme.shop.tidy writes acme.shop.Orders",
    },
    {("language_unsupported", "acme/shop/routines/spark.sql")},
)


def _unity(items, key):
    return by_token(items, key, "page_token", "next_page_token")


DATABRICKS = Vendor(
    {
        "/api/2.1/unity-catalog/catalogs": _unity([{"name": "system"}, {"name": "main"}], "catalogs"),
        "/api/2.1/unity-catalog/schemas": _unity([{"name": "shop"}], "schemas"),
        "/api/2.1/unity-catalog/tables": _unity(
            [
                {
                    "name": "orders",
                    "table_type": "MANAGED",
                    "comment": ADDRESS,
                    "columns": [{"name": "id", "type_text": "int"}],
                },
                {"name": "big", "table_type": "VIEW", "view_definition": "SELECT * FROM orders"},
                {"name": "secret", "table_type": "VIEW"},
            ],
            "tables",
        ),
        "/api/2.0/sql/warehouses": {"warehouses": [{"id": "w1", "name": "Small", "state": "RUNNING"}]},
        "/api/2.1/clusters/list": _unity([{"cluster_id": "c1", "cluster_name": "Shared"}], "clusters"),
        "/api/2.0/sql/statements": {"statement_id": "s", "status": {"state": "PENDING"}},
        "/api/2.0/sql/statements/s": {
            "status": {"state": "SUCCEEDED"},
            "result": {"next_chunk_internal_link": "/api/2.0/sql/statements/s/result/chunks/1"},
        },
        "/api/2.0/sql/statements/s/result/chunks/1": {
            "data_array": [["JOB", "7", "main.shop.orders", "main.shop.daily", "id", "n"]]
        },
    },
    {
        "main/shop/views/big.sql reads main.shop.orders",
        "main/shop/views/big.sql writes main.shop.big",
        "main.shop.orders.id -> main.shop.big.id",
        "history/job/7 reads main.shop.orders",
        "history/job/7 writes main.shop.daily",
        "main.shop.orders.id -> main.shop.daily.n",
        "compute warehouse/w1",
        "compute cluster/c1",
    },
    {("definition_hidden", "main/shop/views/secret.sql")},
    "warehouse: w1, history_days: 7",
)

_SHOWN = {"schema_name": "RAW", "owner": "LOADER"}
SNOWFLAKE_ROWS = {
    "SHOW WAREHOUSES": [{"name": "ETL"}],
    "SHOW DATABASES": [{"name": "SNOWFLAKE"}, {"name": "SHOP"}],
    "information_schema.columns": [
        dict(enumerate(["RAW", table, ADDRESS, "LOADER", name, "NUMBER", None]))
        for table, name in (("ORDERS", "ID"), ("ORDERS", "Net"), ("SUMS", "ID"))
    ],
    "SHOW VIEWS": [_SHOWN | {"name": "BIG", "text": "create view BIG as select * from ORDERS;"}],
    "information_schema.procedures": [
        dict(
            enumerate(
                [
                    "RAW",
                    "TIDY",
                    "()",
                    "VARCHAR",
                    "SQL",
                    "BEGIN EXECUTE IMMEDIATE $$DELETE FROM orders$$; RETURN 'ok'; END",
                ]
            )
        )
    ],
    "information_schema.functions": [],
    "SHOW COLUMNS": [{"table_name": "ORDERS", "column_name": "ID", "expression": ""}],
    "SHOW DYNAMIC": [
        _SHOWN | {"name": "SUMS", "text": "create dynamic table SUMS lag = '1 hour' as select ID from NEW"}
    ],
    "SHOW STREAMS": [_SHOWN | {"name": "NEW", "table_name": "SHOP.RAW.ORDERS"}],
    "SHOW TASKS": [
        _SHOWN
        | {
            "name": 'a"b',
            "warehouse": "ETL",
            "schedule": "USING CRON 0  2 * * * Europe/Lisbon",
            "predecessors": "[]",
            "definition": "call tidy()",
        },
        _SHOWN
        | {
            "name": "NEXT",
            "warehouse": None,
            "schedule": None,
            "predecessors": '["SHOP.RAW.\\"a\\"\\"b\\"", "A.B.C.D", "\\"open"]',
            "definition": "select 1",
        },
    ],
    "SHOW PIPES": [
        _SHOWN | {"name": "IN", "integration": "EVENTS", "definition": "COPY INTO orders FROM 's3://in/orders'"}
    ],
    "query_history": [
        dict(
            enumerate(
                [f"delete from big_days where note = '{PLANTED}{n}'", "SHOP", "RAW", user, warehouse, f"2026-01-0{n}"]
            )
        )
        for n, user, warehouse in ((1, "ANA", "ETL"), (2, "BOT", "DROPPED"))
    ],
}


def _statement(request, handle=None):
    """The first answer is that it still runs; each row is a partition."""
    if handle is None:
        return Reply({"statementHandle": next(key for key in SNOWFLAKE_ROWS if key in request.body["statement"])}, 202)
    rows, at = SNOWFLAKE_ROWS[handle], int(request.query.get("partition", 0))
    about = {
        "rowType": [{"name": str(name)} for row in rows[:1] for name in row],
        "partitionInfo": [{"rowCount": 1} for _ in rows],
    }
    return {"data": [list(row.values()) for row in rows[at : at + 1]]} | (
        {} if at else {"statementHandle": handle, "resultSetMetaData": about}
    )


SNOWFLAKE = Vendor(
    {"/api/v2/statements": _statement, "/api/v2/statements/(.+)": _statement},
    {
        "SHOP/RAW/views/BIG.sql reads SHOP.RAW.ORDERS",
        "SHOP/RAW/views/BIG.sql writes SHOP.RAW.BIG",
        "SHOP/RAW/streams/NEW.sql reads SHOP.RAW.ORDERS",
        "SHOP/RAW/streams/NEW.sql writes SHOP.RAW.NEW",
        "SHOP/RAW/tables/SUMS.sql reads SHOP.RAW.NEW",
        "SHOP/RAW/tables/SUMS.sql writes SHOP.RAW.SUMS",
        "SHOP.RAW.ORDERS.ID -> SHOP.RAW.NEW.ID",
        "SHOP.RAW.ORDERS.Net -> SHOP.RAW.NEW.Net",
        "SHOP.RAW.NEW.ID -> SHOP.RAW.SUMS.ID",
        "SHOP.RAW.ORDERS.ID -> SHOP.RAW.BIG.ID",
        "SHOP.RAW.ORDERS.Net -> SHOP.RAW.BIG.Net",
        "SHOP/RAW/routines/TIDY().sql#SHOP.RAW.TIDY writes SHOP.RAW.ORDERS",
        'SHOP/RAW/tasks/a"b executes SHOP/RAW/routines/TIDY().sql#SHOP.RAW.TIDY',
        'SHOP/RAW/tasks/a"b runs_on warehouse/ETL',
        'SHOP/RAW/tasks/NEXT depends_on SHOP/RAW/tasks/a"b',
        "SHOP/RAW/pipes/IN reads orders",
        "SHOP/RAW/pipes/IN writes SHOP.RAW.ORDERS",
        "history/delete big_days writes SHOP.RAW.BIG_DAYS",
        "history/delete big_days runs_as user/ANA",
        "history/delete big_days runs_as user/BOT",
        "history/delete big_days runs_on warehouse/ETL",
    },
    {("star_unresolved", "SHOP/RAW/pipes/IN")},
    "history_days: 7",
)
