"""Reads Power BI's scanner API. Models and dataflows are read like their files. Of a report it names only the model."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import filterfalse
from typing import Any

from lineage_pipeline.compiler.identity.engines import POWER_BI
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import Refused, SourceError
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction.json_values import masked
from lineage_pipeline.formats.registry import without_data
from lineage_pipeline.sources.connector import Content, Later, Objects, stated, table_at
from lineage_pipeline.sources.http_connector import WebConnector, awaited, segment

_ADMIN = "v1.0/myorg/admin"
_ROOT = f"{_ADMIN}/workspaces"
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
        shared_by_models = _shared_names(model for _, model in models.values())
        shared_by_dataflows = _shared_names(flow for workspace in workspaces for flow in workspace.get("dataflows", ()))
        for workspace in workspaces:
            folder = _part(workspace)
            yield from self._models(workspace)
            for dataflow in workspace.get("dataflows", ()):
                is_shared = _part(dataflow).lower() in shared_by_dataflows
                yield self._dataflow(folder, dataflow, f"{folder}/{_name(dataflow)}" if is_shared else _name(dataflow))
            for datamart in workspace.get("datamarts", ()):
                yield _not_read(folder, "datamart", datamart)
            for report in filterfalse(_is_copy_in_an_app, workspace.get("reports", ())):
                home, model = models.get(report.get("datasetId"), (workspace, {}))
                server = _part(home) if model and _part(model).lower() in shared_by_models else None
                yield (
                    f"{folder}/reports/{_part(report)}",
                    list(_report(folder, _name(report), model, Connection(POWER_BI, server))),
                )

    def read(self, reference: Any) -> Content:
        """A dataflow's export, with the id by which queries name it."""
        dataflow_id, name = reference
        try:
            exported = self.client.get(f"{_ADMIN}/dataflows/{segment(dataflow_id)}/export")
        except Refused as error:
            if error.status not in (400, 404):  # Not every kind of dataflow can be exported.
                raise
            return Unread(f"Power BI did not give the dataflow: {error}", GapCode.DEFINITION_HIDDEN)
        dataflow = without_data("powerbi_dataflow", exported) | {"name": name, "objectId": dataflow_id}
        return json.dumps(masked(dataflow), indent=1, ensure_ascii=False)

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """The admin API lists everything."""
        return ()

    def _models(self, workspace: Any) -> Objects:
        """And the workspace's own node, which says how many of them were read."""
        folder, warnings = _part(workspace), []
        for model in workspace.get("datasets", ()) if self.service.schemas else ():
            problem = model.get("schemaRetrievalError") or ("" if model.get("tables") else "its schema was not given")
            if problem or model.get("schemaMayNotBeUpToDate"):
                warnings.append(f"{_name(model)}: {problem or 'its schema may be out of date'}")
            hidden = Unread(f"Power BI did not give the model: {problem}", GapCode.DEFINITION_HIDDEN)
            yield f"{folder}/{_part(model)}.SemanticModel/model.bim", hidden if problem else _as_bim(model)
        meta = stated(coverage=self._coverage(workspace, warnings), warnings="; ".join(warnings))
        node = records.NodeRecord("powerbi-workspace://default", _name(workspace), DatasetKind.ENVIRONMENT, meta=meta)
        yield f"{folder}/workspace", [node]

    def _dataflow(self, folder: str, dataflow: Any, name: str) -> tuple[str, Content | Later]:
        if not self.service.schemas:
            return _not_read(folder, "dataflow", dataflow)
        later = Later([dataflow["objectId"], name], dataflow.get("modifiedDateTime"))
        return f"{folder}/dataflows/{_part(dataflow)}.dataflow.json", later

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


def _name(item: Any) -> str:
    """The API promises only an id."""
    return str(item.get("name") or item.get("id") or item["objectId"])


def _part(item: Any) -> str:
    return _name(item).replace("/", "_")


def _shared_names(items: Iterable[Any]) -> set[str]:
    return {name for name, count in Counter(_part(item).lower() for item in items).items() if count > 1}


def _is_copy_in_an_app(report: Any) -> bool:
    has_original = report.get("originalReportObjectId") or report.get("originalReportId")
    return bool(report.get("appId") and (has_original or _name(report).startswith("[App] ")))


def _not_read(folder: str, kind: str, item: Any) -> tuple[str, Content]:
    name, reason = _name(item), f"the scanner API does not give the queries of a {kind}"
    return f"{folder}/{kind}s/{_part(item)}", [records.JobRecord(name, kind), records.NotRead(name, reason)]


def _report(workspace: str, name: str, model: Any, connection: Connection) -> Iterator[records.Record]:
    report = table_at(Connection(POWER_BI), workspace, name)
    yield records.NodeRecord(report.namespace, report.name, DatasetKind.DASHBOARD)
    yield records.JobRecord(name, "report")
    yield records.NotRead(name, "the scanner API does not say which of its model's tables and fields a report shows")
    for table in model.get("tables", ()):
        yield records.FlowRecord(name, table_at(connection, _part(model), table["name"]), report)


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
