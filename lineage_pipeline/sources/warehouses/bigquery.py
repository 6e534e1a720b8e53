"""Reads BigQuery's catalog through its REST API. No query is run, so nothing is billed."""

import json
from collections.abc import Iterator
from typing import Any

import httpx

from lineage_pipeline.compiler.identity.shards import whole_table
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import DriverMissing, SettingsError
from lineage_pipeline.core.web.retries import is_429
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sources.connector import Content, Later, Objects, grouped, stated, table_at, table_node
from lineage_pipeline.sources.http_connector import WebConnector, segment
from lineage_pipeline.sources.source import HIDDEN

_RATE_LIMITS = ('"rateLimitExceeded"', '"quotaExceeded"')
_ROUTINES = {"PROCEDURE": "PROCEDURE", "TABLE_VALUED_FUNCTION": "TABLE FUNCTION"}


class BigQuery(WebConnector):
    needs = "the role roles/bigquery.metadataViewer on each project"
    outranks_code = True

    def connection(self) -> Connection:
        return Connection("bigquery")

    def auth(self) -> httpx.Auth:
        login = self.service.login
        if not (login.key_file or login.default_credentials):
            if login.token_env or login.password_env:
                return super().auth()
            raise SettingsError(f"the connection of {self.name} needs `token_env`, `key_file` or `default_credentials`")
        try:
            from lineage_pipeline.sources.warehouses.google_auth import GoogleAuth
        except ImportError:
            raise DriverMissing("bigquery") from None
        return GoogleAuth(login)

    @staticmethod
    def is_throttling(response: httpx.Response) -> bool:
        """It answers 403, as for a missing grant, and only the error's `reason` differs."""
        return is_429(response) or (response.status_code == 403 and any(why in response.text for why in _RATE_LIMITS))

    def objects(self) -> Objects:
        projects = self.service.select or [
            project["projectReference"]["projectId"] for project in self._all("projects")
        ]
        return self.parts({project: self._project(project) for project in projects})

    def read(self, reference: Any) -> Content:
        path, *parts = reference
        found, name = self.client.get(f"bigquery/v2/{path}"), f"`{'.'.join(parts)}`"
        use = f"SET @@dataset_project_id = '{parts[0]}';\n"
        if "routineType" in found:
            return use + _routine(name, found) if found.get("definitionBody") else HIDDEN
        if found["type"].endswith("VIEW"):
            query = (found.get("view") or found.get("materializedView") or {}).get("query")
            return use + _view(name, query, found) if query else HIDDEN
        return list(self._table(parts, found))

    def _project(self, project: str) -> Objects:
        names = (found["datasetReference"]["datasetId"] for found in self._all(f"projects/{segment(project)}/datasets"))
        yield from self.parts({f"{project}/{name}": self._dataset(project, name) for name in names})

    def _dataset(self, project: str, dataset: str) -> Objects:
        at, tables = f"projects/{segment(project)}/datasets/{segment(dataset)}", []

        def later(kind: str, asked: str, name: str, version: object = None) -> Later:
            return Later([f"{at}/{kind}/{segment(asked)}", project, dataset, name], version)

        for table in self._all(f"{at}/tables"):
            name = table["tableReference"]["tableId"]
            if table["type"].endswith("VIEW"):
                yield f"{project}/{dataset}/views/{name}.sql", later("tables", name, name)
            else:
                tables.append((whole_table("bigquery", name) if table["type"] == "TABLE" else name, name))
        # Dated shards are one table, with the newest one's columns, as a query of their wildcard sees it.
        for (wildcard,), shards in grouped(tables, 1):
            (newest,) = max(shards)
            name = wildcard if len(shards) > 1 else newest
            yield f"{project}/{dataset}/tables/{name}", later("tables", newest, name)
        for routine in self._all(f"{at}/routines"):
            name, version = routine["routineReference"]["routineId"], routine.get("lastModifiedTime")
            yield f"{project}/{dataset}/routines/{name}.sql", later("routines", name, name, version)

    def _table(self, parts: list[str], found: Any) -> Iterator[records.Record]:
        node = table_node(
            self.connection(),
            parts,
            map(_field, dig(found, "schema", "fields") or ()),
            description=found.get("description"),
            meta=stated(**found.get("labels", {})),
            locations=tuple(dig(found, "externalDataConfiguration", "sourceUris") or ()),
        )
        yield node
        for kind in "snapshot", "clone":
            if base := dig(found, f"{kind}Definition", "baseTableReference"):
                source = table_at(self.connection(), base["projectId"], base["datasetId"], base["tableId"])
                # A clone may have gained columns since, so only a snapshot's are sure to come from its base.
                copied = tuple((column.name, column.name) for column in node.columns if kind == "snapshot")
                yield records.JobRecord(node.name, kind)
                yield records.FlowRecord(node.name, source, records.Ref(node.namespace, node.name), copied)

    def _all(self, path: str) -> Iterator[Any]:
        return self.by_token(
            f"bigquery/v2/{path}", path.rpartition("/")[2], "nextPageToken", "pageToken", maxResults=1000
        )


def _field(given: Any) -> records.ColumnRecord:
    return records.ColumnRecord(
        given["name"], given["type"].lower(), given.get("description"), tuple(map(_field, given.get("fields", ())))
    )


def _view(name: str, query: str, found: Any) -> str:
    def options(described: Any) -> str:
        return f"OPTIONS (description = {json.dumps(described['description'], ensure_ascii=False)})"

    header = f"CREATE VIEW {name} {options(found)}" if found.get("description") else f"CREATE VIEW {name}"
    described_columns = (
        f"\n;ALTER VIEW {name} ALTER COLUMN `{field['name']}` SET {options(field)}"
        for field in dig(found, "schema", "fields") or ()
        if field.get("description")
    )
    return f"{header} AS\n{query}{''.join(described_columns)}"


def _routine(name: str, found: Any) -> str:
    """Types do not bear on lineage, so they are left open."""
    kind, body = _ROUTINES.get(found["routineType"], "FUNCTION"), found["definitionBody"]
    arguments = ", ".join(
        f"{argument.get('mode', '') if kind == 'PROCEDURE' else ''} {argument['name']} STRING"
        for argument in found.get("arguments", ())
    )
    if found.get("language", "SQL") != "SQL":
        return f"CREATE {kind} {name}({arguments}) LANGUAGE {found['language']} AS '';"
    return f"CREATE {kind} {name}({arguments})\n" + (body if kind == "PROCEDURE" else f"AS (\n{body}\n)") + ";"
