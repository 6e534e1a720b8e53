"""Fivetran, Airbyte and Matillion."""

from lineage_pipeline_tests.sources.services.vendors.vendor import ADDRESS, PLANTED, Vendor, by_offset, by_token

SYNCS = {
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
            list(SYNCS.values()), "items", "cursor", "next_cursor", lambda page: {"data": page}
        ),
        r"/v1/connections/(\w+)": lambda _, key: {"data": SYNCS[key]},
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


def _run_of(name, day):
    source = {"namespace": "snowflake://acct", "name": "DW.RAW.T"}
    facets = {
        "columnLineage": {"fields": {"B": {"inputFields": [source | {"field": "A"}]}}},
        "documentation": {"description": ADDRESS},
    }
    outputs = [{"namespace": "snowflake://acct", "name": f"DW.MART.{name}", "facets": facets}]
    return {
        "event": {
            "eventTime": f"2026-01-0{day}T00:00:00Z",
            "job": {"namespace": "matillion://p", "name": name},
            "inputs": [source],
            "outputs": outputs,
        }
    }


MATILLION = Vendor(
    {"/v1/lineage/events": by_offset([_run_of("X", 1), _run_of("X", 2), _run_of("Y", 3)], "results", "page")},
    {
        fact
        for n in "XY"
        for fact in (f"p/{n} reads DW.RAW.T", f"p/{n} writes DW.MART.{n}", f"DW.RAW.T.A -> DW.MART.{n}.B")
    },
)
