"""Power BI and SAP."""

from lineage_pipeline_tests.mock_server import Reply
from lineage_pipeline_tests.sources.services.vendors.vendor import ADDRESS, Vendor, by_offset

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
                    "reports": [{"name": "Weekly", "datasetId": "d1"}, {"name": "Weekly", "datasetId": "d2"}],
                    "dataflows": [{"objectId": "f1", "name": "Stage"}],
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
    {
        ("definition_hidden", "Finance/dataflows/Stage.dataflow.json"),
        ("definition_hidden", "Finance/Old.SemanticModel/model.bim"),
        *(("operation_unsupported", f"Finance/{path}") for path in ("reports/Weekly", "reports/Weekly~2")),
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
