"""Reads Power BI's scanner API. Models are read like `model.bim` files. For a report, the API names only its model."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lineage_pipeline.compiler.identity.engines import POWER_BI
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction.json_values import masked
from lineage_pipeline.formats.registry import without_data
from lineage_pipeline.sources.connector import Objects, stated, table_at
from lineage_pipeline.sources.http_connector import WebConnector, awaited

_ROOT = "v1.0/myorg/admin/workspaces"
_WORKSPACES_IN_A_SCAN = 100
_POWER_QUERY = re.compile(r"\s*(?:let\b|#|/[/*]|[A-Z]\w+\.[A-Z]\w+\s*\()")


class PowerBi(WebConnector):
    needs = "the tenant settings for read-only admin APIs, and for detailed metadata with DAX and mashup expressions"
    token_scope = "https://analysis.windows.net/powerbi/api/.default"

    def objects(self) -> Objects:
        workspaces = [workspace for workspace in self._scanned() if workspace.get("type") != "PersonalGroup"]
        models = {
            model["id"]: (workspace, model) for workspace in workspaces for model in workspace.get("datasets", ())
        }
        namesakes = Counter(_part(model["name"]).lower() for _, model in models.values())
        for workspace in workspaces:
            folder, warnings = _part(workspace["name"]), []
            for model in workspace.get("datasets", ()) if self.service.schemas else ():
                problem = model.get("schemaRetrievalError") or (
                    "" if model.get("tables") else "its schema was not given"
                )
                if problem or model.get("schemaMayNotBeUpToDate"):
                    warnings.append(f"{model['name']}: {problem or 'its schema may be out of date'}")
                hidden = Unread(f"Power BI did not give the model: {problem}", GapCode.DEFINITION_HIDDEN)
                yield f"{folder}/{_part(model['name'])}.SemanticModel/model.bim", hidden if problem else _as_bim(model)
            meta = stated(coverage=self._coverage(workspace, warnings), warnings="; ".join(warnings))
            yield (
                f"{folder}/workspace",
                [
                    records.NodeRecord(
                        "powerbi-workspace://default", workspace["name"], DatasetKind.ENVIRONMENT, meta=meta
                    )
                ],
            )
            for kind in "dataflow", "datamart":
                for name in (item["name"] for item in workspace.get(f"{kind}s", ())):
                    reason = f"the scanner API does not give the queries of a {kind}"
                    yield (
                        f"{folder}/{kind}s/{_part(name)}",
                        [records.JobRecord(name, kind), records.NotRead(name, reason)],
                    )
            for report in workspace.get("reports", ()):
                home, model = models.get(report.get("datasetId"), (workspace, {"name": ""}))
                server = _part(home["name"]) if namesakes[_part(model["name"]).lower()] > 1 else None
                yield (
                    f"{folder}/reports/{_part(report['name'])}",
                    list(_report(folder, report["name"], model, Connection(POWER_BI, server))),
                )

    def _scanned(self) -> Iterator[Any]:
        listed = self.service.select or [
            workspace["id"]
            for workspace in self.client.get(
                f"{_ROOT}/modified", excludePersonalWorkspaces=True, excludeInActiveWorkspaces=True
            )
        ]
        details = {"lineage": True, "datasetSchema": self.service.schemas, "datasetExpressions": self.service.schemas}
        for start in range(0, len(listed), _WORKSPACES_IN_A_SCAN):
            scan = self.client.post(
                f"{_ROOT}/getInfo", {"workspaces": listed[start : start + _WORKSPACES_IN_A_SCAN]}, **details
            )
            scan = awaited(
                scan,
                lambda now: now["status"] in ("NotStarted", "Running"),
                lambda now: self.client.get(f"{_ROOT}/scanStatus/{now['id']}"),
            )
            if scan["status"] != "Succeeded":
                raise SourceError(f"its scan ended as {scan['status']}")
            yield from self.client.get(f"{_ROOT}/scanResult/{scan['id']}")["workspaces"]

    def _coverage(self, workspace: Any, warnings: list[str]) -> str:
        if not self.service.schemas:
            return "not_requested"
        return (
            "complete"
            if not warnings
            else "partial"
            if any(model.get("tables") for model in workspace["datasets"])
            else "unavailable"
        )


def _part(name: str) -> str:
    return name.replace("/", "_")


def _report(workspace: str, name: str, model: Any, connection: Connection) -> Iterator[records.Record]:
    report = table_at(Connection(POWER_BI), workspace, name)
    yield records.NodeRecord(report.namespace, report.name, DatasetKind.DASHBOARD)
    yield records.JobRecord(name, "report")
    yield records.NotRead(name, "the scanner API does not say which of its model's tables and fields a report shows")
    for table in model.get("tables", ()):
        yield records.FlowRecord(name, table_at(connection, _part(model["name"]), table["name"]), report)


def _as_bim(model: Any) -> str:
    def table(given: Any) -> dict[str, Any]:
        columns = [
            column if column.get("expression") else column | {"sourceColumn": column["name"]}
            for column in given.get("columns", ())
        ]
        partitions = [
            {
                "name": given["name"],
                "source": {"type": "m" if _POWER_QUERY.match(code) else "calculated", "expression": code.split("\n")},
            }
            for code in (source["expression"] for source in given.get("source", ()))
        ]
        return {
            "name": given["name"],
            "description": given.get("description"),
            "columns": columns,
            "measures": given.get("measures", []),
            "partitions": partitions,
        }

    roles = [
        {"name": role["name"], "tablePermissions": role.get("tablePermissions", [])} for role in model.get("roles", ())
    ]
    bim = {"tables": list(map(table, model["tables"])), "expressions": model.get("expressions", []), "roles": roles}
    return json.dumps({"model": masked(without_data("powerbi", bim))}, indent=1, ensure_ascii=False)
