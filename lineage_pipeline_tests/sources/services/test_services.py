"""Where a service differs from the others, as its vendor's API description has it."""

import base64
import json

import pytest

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.sources.services.test_contract import SECRET, _secret, account, settings  # noqa: F401
from lineage_pipeline_tests.sources.services.vendors import VENDORS, loaders
from lineage_pipeline_tests.sources.services.vendors.orchestrators import DAG
from lineage_pipeline_tests.sources.services.vendors.vendor import PLANTED, Vendor, by_offset

PASSWORD = "username: scan, password_env: VENDOR_SECRET"
TOKEN = "token_env: VENDOR_SECRET"
BASIC = f"Basic {base64.b64encode(f'scan:{SECRET}'.encode()).decode()}"
AIRFLOW_3 = Vendor(
    {
        "/auth/token": {"access_token": SECRET},
        "/api/v2/version": {"version": "3.3.2"},
        "/api/v2/dags": by_offset([{"dag_id": n, "relative_fileloc": f"dags/{n}.py"} for n in "ab"], "dags"),
        "/api/v2/importErrors": by_offset([], "import_errors"),
        "/api/v2/dagSources/(.)": lambda _, name: {"content": DAG.replace("NAME", name)},
    },
    VENDORS["airflow"].facts,
)


@pytest.mark.parametrize("refusal", [Reply({}, 401), Reply("", 302, {"Location": "/login"})], ids=["401", "302"])
@pytest.mark.parametrize("login", [PASSWORD, TOKEN])
@pytest.mark.parametrize("version", [2, 3])
def test_airflows_version_is_found_behind_a_gateway(estate, version, login, refusal):
    airflow, accepted = (AIRFLOW_3, []) if version == 3 else (VENDORS["airflow"], [BASIC])

    def gateway(request):
        is_known = request.headers["Authorization"] in (f"Bearer {SECRET}", *accepted)
        return airflow.answer(request) if is_known or request.path == "/auth/token" else refusal

    with serving(gateway) as server:
        outcome = estate.sweep(settings("airflow", server, login))
    assert (outcome.detail, estate.facts) == (None, airflow.facts)


def test_a_password_that_airflows_gateway_refuses_is_named_as_the_cause(estate):
    with serving(lambda request: Reply({}, 404 if request.path == "/auth/token" else 401)) as server:
        assert "answered 401" in estate.sweep(settings("airflow", server, PASSWORD)).detail


def test_dbt_cloud_needs_no_list_of_accounts_if_one_is_named(estate):
    with account("dbt_cloud") as server:
        server.fault = lambda request: request.path == "/api/v2/accounts/" and Reply({}, 404)
        assert "set `account_id`" in estate.sweep(settings("dbt_cloud", server)).detail
        estate.sweep(settings("dbt_cloud", server, more="account_id: 1"))
    assert estate.facts == VENDORS["dbt_cloud"].facts


@pytest.mark.parametrize(
    ("kind", "name", "link"), [("jira", "DW-1", "/browse/DW-1"), ("confluence", "DW/7", "/wiki/x/7")]
)
def test_pages_read_through_atlassians_gateway_are_named_and_linked_by_their_site(estate, kind, name, link):
    prefix, site = f"/ex/{kind}/7c9c30d8", "https://acme.atlassian.net"

    def gateway(request):
        if not request.path.startswith(prefix):
            return Reply({}, 404)
        request.path = request.path.removeprefix(prefix)
        if request.path == "/rest/api/3/serverInfo":
            return {"baseUrl": site}
        page = VENDORS[kind].answer(request)
        return page | {"_links": page["_links"] | {"base": f"{site}/wiki"}} if kind == "confluence" else page

    with serving(gateway) as server:
        estate.sweep(settings(kind, server).replace(server.url, server.url + prefix))
    page = estate.node(name)
    assert estate.facts == VENDORS[kind].facts
    assert (page.id.namespace, dict(page.annotations.meta)) == (f"{kind}://acme.atlassian.net", {"url": site + link})


@pytest.mark.parametrize(
    ("service", "namespace", "name"),
    [
        ("aurora", "mysql://db1:3306", "public.users"),
        ("maria_rds", "mysql://db1:3306", "public.users"),
        ("azure_sql_db", "mssql://db1:1433", "shop.public.users"),
        ("sparkpost", "fivetran://sparkpost", "pg/public/Users"),
        ("oracle_fusion_cloud_apps_crm", "fivetran://oracle_fusion_cloud_apps_crm", "pg/public/Users"),
    ],
)
def test_fivetrans_service_id_gives_the_engine(estate, monkeypatch, service, namespace, name):
    monkeypatch.setitem(loaders.SYNCS["c1"], "service", service)
    with account("fivetran") as server:
        estate.sweep(settings("fivetran", server, more="select: pg"))
    assert [edge.node for edge in estate.graph.edges if edge.kind == "reads"] == [NodeId(namespace, name)]


SCANNED = "/v1.0/myorg/admin/workspaces/scanResult/s"


def scanning(*workspaces):
    return lambda request: request.path == SCANNED and Reply({"workspaces": workspaces})


def test_power_bi_names_by_its_id_what_has_no_name(estate):
    model = {"id": "d1", "tables": [{"name": "Sales", "columns": [{"name": "net"}]}]}
    workspace = {"id": "w1", "datasets": [model], "reports": [{"id": "r1", "datasetId": "d1"}]}
    with account("powerbi") as server:
        server.fault = scanning(workspace | {"datamarts": [{"id": "m1"}]})
        estate.sweep(settings("powerbi", server))
    assert estate.facts == {"environment w1", "w1/reports/r1 reads d1.Sales", "w1/reports/r1 writes w1.r1"}


def test_an_apps_copy_of_a_report_is_left_out(estate):
    reports = [
        {"id": "r1", "name": "Weekly", "appId": "a"},
        {"id": "r2", "name": "Weekly", "appId": "a", "originalReportObjectId": "r1"},
        {"id": "r3", "name": "Weekly", "appId": "a", "originalReportId": "r1"},
        {"id": "r4", "name": "[App] Weekly", "appId": "a"},
    ]
    with account("powerbi") as server:
        server.fault = scanning({"id": "w1", "name": "Finance", "reports": reports})
        estate.sweep(settings("powerbi", server))
    assert (estate.facts, estate.gaps) == (
        {"environment Finance", "dashboard Finance.Weekly"},
        {("operation_unsupported", "Finance/reports/Weekly")},
    )


def exported(database):
    document = f"""section Section1;
shared Orders = let S = Sql.Database("db1", "{database}"), T = S{{[Schema="dbo", Item="orders"]}}[Data]
in Table.SelectRows(T, each [email] <> "ada@example.org");"""
    stored = {"location": f"https://lake/orders.csv?sig={PLANTED}"}
    entity = {"$type": "LocalEntity", "name": "Orders", "attributes": [{"name": "net"}], "partitions": [stored]}
    return json.dumps({"name": "Stage", "pbi:mashup": {"document": document}, "entities": [entity]})


def test_a_model_is_traced_through_the_dataflow_of_its_id(estate, monkeypatch):
    query = """let S = PowerPlatform.Dataflows(null){[Id="Workspaces"]}[Data]{[workspaceId="w2"]}[Data]
in S{[dataflowId="f2"]}[Data]{[entity="Orders", version=""]}[Data]"""
    sales = {"name": "Sales", "columns": [{"name": "net"}], "source": [{"expression": query}]}
    databases = {"f1": "trial", "f2": "shop"}
    monkeypatch.setitem(
        VENDORS["powerbi"].routes, "/v1.0/myorg/admin/dataflows/(.+)/export", lambda _, key: exported(databases[key])
    )
    with account("powerbi") as server:
        server.fault = scanning(
            {"id": "w1", "name": "Test", "dataflows": [{"objectId": "f1", "name": "Stage"}]},
            {"id": "w2", "name": "Live", "dataflows": [{"objectId": "f2", "name": "Stage"}]},
            {"id": "w3", "name": "Finance", "datasets": [{"id": "d1", "name": "Shop", "tables": [sales]}]},
        )
        estate.sweep(settings("powerbi", server))
    assert {fact for fact in estate.facts if "->" in fact} == {
        "trial.dbo.orders.net -> Test/Stage.Orders.net",
        "shop.dbo.orders.net -> Live/Stage.Orders.net",
        "Live/Stage.Orders.net -> Shop.Sales.net",
    }
    assert (estate.gaps, estate.holds(PLANTED), estate.holds("ada@example.org")) == (set(), [], [])
