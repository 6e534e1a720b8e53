"""A small account at each vendor. Lists come one item to a page, and some text in each holds a password."""

import re
from typing import NamedTuple

from lineage_pipeline_tests.mock_server import Reply

PLANTED = "Zq7wXk2pLm"
ADDRESS = f"postgres://etl:{PLANTED}@db1/shop"


class Vendor(NamedTuple):
    """`routes` map a path's pattern to a reply, or to a function of the request and the pattern's groups."""

    routes: dict
    facts: set
    gaps: frozenset = frozenset()
    settings: str = ""

    def answer(self, request):
        for pattern, reply in self.routes.items():
            if found := re.fullmatch(pattern, request.path):
                return reply(request, *found.groups()) if callable(reply) else reply
        return Reply({}, 404)


def by_token(items, key, sent, given, wrap=lambda page: page):
    def page(request, *_):
        at = int(request.query.get(sent, 0))
        return wrap({key: items[at : at + 1]} | ({given: str(at + 1)} if at + 1 < len(items) else {}))

    return page


def by_offset(items, key, sent="offset", wrap=lambda page: page):
    return lambda request, *_: wrap({key: items[int(request.query[sent]) :][:1]})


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
            [{"routineReference": {"routineId": "tidy"}, "lastModifiedTime": "1"}], "routines"
        ),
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
_SNOWFLAKE_ROWS = {
    "SHOW WAREHOUSES": [{"name": "ETL"}],
    "SHOW DATABASES": [{"name": "SNOWFLAKE"}, {"name": "SHOP"}],
    "information_schema.columns": [
        dict(enumerate(["RAW", "ORDERS", ADDRESS, "LOADER", name, "NUMBER", None])) for name in ("ID", "Net")
    ],
    "information_schema.views": [dict(enumerate(["RAW", "BIG", "create view BIG as select * from ORDERS;"]))],
    "information_schema.procedures": [
        dict(enumerate(["RAW", "TIDY", "()", "VARCHAR", "SQL", "BEGIN DELETE FROM orders; END"]))
    ],
    "information_schema.functions": [],
    "SHOW task": [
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
    "SHOW pipe": [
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
        return Reply({"statementHandle": next(key for key in _SNOWFLAKE_ROWS if key in request.body["statement"])}, 202)
    rows, at = _SNOWFLAKE_ROWS[handle], int(request.query.get("partition", 0))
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

DAG = f"""from airflow import DAG
from airflow.providers.standard.operators.bash import BashOperator

with DAG("NAME", schedule=None):
    BashOperator(task_id="clear", bash_command="psql {ADDRESS} -c 'TRUNCATE raw.NAME'")
"""
AIRFLOW_2 = Vendor(
    {
        "/api/v1/dags": by_offset(
            [{"dag_id": n, "fileloc": f"/dags/{n}.py", "file_token": f"t.{n}"} for n in "ab"], "dags"
        ),
        r"/api/v1/dagSources/t\.(.)": lambda _, name: {"content": DAG.replace("NAME", name)},
    },
    {
        fact
        for n in "ab"
        for fact in (f"dags/{n}.py#{n} schedules dags/{n}.py#{n}.clear", f"dags/{n}.py#{n}.clear writes shop.raw.{n}")
    },
)


def _manifest(_, run):
    model = {
        "unique_id": f"model.shop.m{run}", "resource_type": "model", "package_name": "shop", "name": f"m{run}",
        "alias": f"m{run}", "database": "dw", "schema": "mart",
        "original_file_path": f"models/m{run}.sql", "config": {"materialized": "view"}, "description": ADDRESS,
        "compiled_code": "select id from dw.raw.orders",
    }  # fmt: skip
    about = {
        "dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json",
        "adapter_type": "postgres",
        "project_name": "shop",
    }
    return {"metadata": about, "nodes": {f"model.shop.m{run}": model}}


DBT_CLOUD = Vendor(
    {
        "/api/v2/accounts/": {"data": [{"id": 1}]},
        "/api/v2/accounts/1/jobs/": by_offset(
            [
                {"id": n, "project_id": 5, "environment_id": e, "job_type": t}
                for n, e, t in ((1, 1, "other"), (2, 1, "other"), (3, 2, "other"), (4, 2, "ci"))
            ],
            "data",
        ),
        "/api/v2/accounts/1/runs/": lambda request: {
            "data": [{"id": int(request.query["job_definition_id"]), "has_docs_generated": False}]
        },
        r"/api/v2/accounts/1/runs/(\d)/artifacts/manifest.json": _manifest,
    },
    {
        fact
        for environment, run in ((1, 2), (2, 3))
        for job in [f"project-5/environment-{environment}/manifest.json#model.shop.m{run}"]
        for fact in (
            f"{job} reads dw.raw.orders",
            f"{job} writes dw.mart.m{run}",
            f"dw.raw.orders.id -> dw.mart.m{run}.id",
        )
    },
)

_SALES = {
    "name": "Sales",
    "description": ADDRESS,
    "columns": [{"name": "net"}],
    "measures": [{"name": "Total", "expression": "SUM(Sales[net])"}],
    "source": [{"expression": 'let\n  S = Sql.Database("db1", "shop")\nin S{[Schema="dbo", Item="orders"]}[Data]'}],
}
_ADMIN = "/v1.0/myorg/admin/workspaces"
POWERBI = Vendor(
    {
        f"{_ADMIN}/modified": [{"id": "w1"}],
        f"{_ADMIN}/getInfo": Reply({"id": "s", "status": "NotStarted"}, 202),
        f"{_ADMIN}/scanStatus/s": {"id": "s", "status": "Succeeded"},
        f"{_ADMIN}/scanResult/s": {
            "workspaces": [
                {
                    "name": "Finance",
                    "datasets": [
                        {"id": "d1", "name": "Shop", "tables": [_SALES]},
                        {"id": "d2", "name": "Old", "schemaRetrievalError": "Unsupported"},
                    ],
                    "reports": [{"name": "Weekly", "datasetId": "d1"}],
                }
            ]
        },
    },
    {
        "Finance/Shop.SemanticModel/model.bim#Sales reads shop.dbo.orders",
        "Finance/Shop.SemanticModel/model.bim#Sales writes Shop.Sales",
        "Finance/Shop.SemanticModel/model.bim#Sales[Total] reads Shop.Sales",
        "Finance/Shop.SemanticModel/model.bim#Sales[Total] writes Shop.Sales",
        "shop.dbo.orders.net -> Shop.Sales.net",
        "Shop.Sales.net -> Shop.Sales.Total",
        "Finance/reports/Weekly reads Shop.Sales",
        "Finance/reports/Weekly writes Finance.Weekly",
        "environment Finance",
    },
    {("definition_hidden", "Finance/Old.SemanticModel/model.bim"), ("operation_unsupported", "Finance/reports/Weekly")},
)

_SYNCS = {
    "c1": {
        "id": "c1",
        "group_id": "g",
        "schema": "pg",
        "service": "postgres_rds",
        "config": {"host": "db1", "database": "shop", "password": PLANTED},
    },
    "c2": {"id": "c2", "group_id": "g", "schema": "crm", "service": "salesforce", "config": {}},
}


def _on(name, **more):
    return {"name_in_destination": name, "enabled": True, **more}


FIVETRAN = Vendor(
    {
        "/v1/connections": by_token(
            list(_SYNCS.values()), "items", "cursor", "next_cursor", lambda page: {"data": page}
        ),
        r"/v1/connections/(\w+)": lambda _, key: {"data": _SYNCS[key]},
        "/v1/destinations/g": {
            "data": {
                "id": "g",
                "service": "snowflake",
                "config": {"host": "org-acct.snowflakecomputing.com", "port": 443, "database": "raw"},
            }
        },
        r"/v1/connections/(\w+)/schemas": lambda _, key: {
            "data": {"schemas": {"public": _on(key, tables={"Users": _on("users"), "off": {"enabled": False}})}}
        },
        "/v1/connections/c1/schemas/public/tables/Users/columns": {
            "data": {"columns": {"eMail": _on("e_mail", hashed=True), "ssn": {"enabled": False}}}
        },
    },
    {
        "g/pg reads shop.public.Users",
        "g/pg writes RAW.C1.USERS",
        "shop.public.Users.eMail -> RAW.C1.USERS.E_MAIL",
        "g/crm reads crm/public/Users",
        "g/crm writes RAW.C2.USERS",
    },
    {("operation_unsupported", "g/crm")},
)

_RENAME = {"type": "field-renaming", "mapperConfiguration": {"originalFieldName": "id", "newFieldName": "key"}}
_LINKS = {
    key: {
        "connectionId": key,
        "name": key,
        "workspaceId": "w",
        "sourceId": "s",
        "destinationId": "d",
        "configurations": {"streams": [stream]},
    }
    | more
    for key, stream, more in (
        ("c1", {"name": "users"}, {"namespaceDefinition": "destination", "prefix": "app_"}),
        (
            "c2",
            {"name": "users", "selectedFields": [{"fieldPath": ["id"]}], "mappers": [_RENAME]},
            {"namespaceDefinition": "custom_format", "namespaceFormat": "in_${SOURCE_NAMESPACE}"},
        ),
    )
}
AIRBYTE = Vendor(
    {
        "/connections": by_offset(list(_LINKS.values()), "data"),
        r"/connections/(\w+)": lambda _, key: _LINKS[key],
        "/sources/s": {
            "name": "app",
            "sourceType": "mysql",
            "configuration": {"host": "db1", "database": "app", "password": PLANTED},
        },
        "/destinations/d": {
            "name": "dw",
            "destinationType": "postgres",
            "configuration": {"host": "dw1", "database": "dw", "schema": "raw"},
        },
        "/streams": [{"streamName": "users", "streamnamespace": "app", "propertyFields": [["id"], ["name"]]}],
    },
    {
        "w/c1 reads app.users",
        "w/c1 writes dw.raw.app_users",
        "app.users.id -> dw.raw.app_users.id",
        "app.users.name -> dw.raw.app_users.name",
        "w/c2 reads app.users",
        "w/c2 writes dw.in_app.users",
        "app.users.id -> dw.in_app.users.key",
    },
)


def _run_of(name):
    source = {"namespace": "snowflake://acct", "name": "DW.RAW.T"}
    facets = {
        "columnLineage": {"fields": {"B": {"inputFields": [source | {"field": "A"}]}}},
        "documentation": {"description": ADDRESS},
    }
    outputs = [{"namespace": "snowflake://acct", "name": f"DW.MART.{name}", "facets": facets}]
    return {"event": {"job": {"namespace": "matillion://p", "name": name}, "inputs": [source], "outputs": outputs}}


MATILLION = Vendor(
    {"/v1/lineage/events": by_offset([_run_of("X"), _run_of("X"), _run_of("Y")], "results", "page")},
    {
        fact
        for n in "XY"
        for fact in (f"p/{n} reads DW.RAW.T", f"p/{n} writes DW.MART.{n}", f"DW.RAW.T.A -> DW.MART.{n}.B")
    },
)

_EDMX = f"""<Edmx xmlns:sap="s"><Schema>
<EntityType Name="H" sap:label="{ADDRESS}"><Property Name="Id" Type="Edm.String" sap:label="Order"/></EntityType>
<EntityContainer><EntitySet Name="Heads" EntityType="X.H"/><EntitySet Name="Items" EntityType="X.H"/>
<AssociationSet><End EntitySet="Heads"/><End EntitySet="Items"/></AssociationSet></EntityContainer></Schema></Edmx>"""
SAP = Vendor(
    {
        "/sap/opu/odata/IWFND/CATALOGSERVICE;v=2/ServiceCollection": by_offset(
            [
                {"ID": n, "TechnicalServiceName": n, "MetadataUrl": f"https://inside:44300/sap/{n}/$metadata"}
                for n in "AB"
            ],
            "results",
            "$skip",
            lambda page: {"d": page},
        ),
        r"/sap/./\$metadata": _EDMX,
    },
    {"A/Heads navigation A/Items", "B/Heads navigation B/Items"},
)

HTML = f"<p>Fix <code>mart.</code><b>orders</b>, not orders or old.mart.orders.</p><script>mart.other</script>{ADDRESS}"
JIRA = Vendor(
    {
        "/rest/api/3/myself": {"accountId": "1"},
        "/rest/api/3/project/search": by_offset([{"key": "DW", "name": "Warehouse"}], "values", "startAt"),
        "/rest/api/3/search/jql": by_token(
            [
                {"key": f"DW-{n}", "fields": {"summary": "Late"}, "renderedFields": {"description": html}}
                for n, html in ((1, HTML), (2, None))
            ],
            "issues",
            "nextPageToken",
            "nextPageToken",
        ),
    },
    {"page DW-1", "page DW-2"},
)


def _linked(items):
    def page(request):
        at = int(request.query.get("cursor", 0))
        return {
            "results": items[at : at + 1],
            "_links": {"next": f"{request.path}?cursor={at + 1}"} if at + 1 < len(items) else {},
        }

    return page


CONFLUENCE = Vendor(
    {
        "/wiki/api/v2/spaces": _linked(
            [
                {"id": "1", "key": "~me", "name": "Me", "type": "personal"},
                {"id": "2", "key": "DW", "name": "Warehouse", "type": "global"},
            ]
        ),
        "/wiki/api/v2/spaces/2/pages": _linked(
            [
                {"id": n, "title": "Notes", "body": {"storage": {"value": HTML}}, "_links": {"webui": f"/x/{n}"}}
                for n in "78"
            ]
        ),
    },
    {"page DW/7", "page DW/8"},
)

VENDORS = {
    "bigquery": BIGQUERY,
    "databricks": DATABRICKS,
    "snowflake": SNOWFLAKE,
    "airflow": AIRFLOW_2,
    "dbt_cloud": DBT_CLOUD,
    "powerbi": POWERBI,
    "fivetran": FIVETRAN,
    "airbyte": AIRBYTE,
    "matillion": MATILLION,
    "sap": SAP,
    "jira": JIRA,
    "confluence": CONFLUENCE,
}
