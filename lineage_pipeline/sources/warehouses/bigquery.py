"""Reads BigQuery's catalog through its REST API. No query is run, so nothing is billed."""

import json
import time
from collections.abc import Iterator
from typing import Any

import httpx

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.errors import SettingsError, SourceError
from lineage_pipeline.core.model.records import ColumnRecord
from lineage_pipeline.core.web.auth import Renewed
from lineage_pipeline.sources.connector import Content, Later, Objects, stated, table_node
from lineage_pipeline.sources.http_connector import WebConnector, segment
from lineage_pipeline.sources.source import HIDDEN

_SCOPE = "https://www.googleapis.com/auth/bigquery.readonly"
_ROUTINES = {"PROCEDURE": "PROCEDURE", "TABLE_VALUED_FUNCTION": "TABLE FUNCTION"}


class BigQuery(WebConnector):
    needs = "the role roles/bigquery.metadataViewer on each project"
    outranks_code = True

    def connection(self) -> Connection:
        return Connection("bigquery")

    def auth(self) -> httpx.Auth:
        """Only the key file that is named is used, so no metadata server is ever asked."""
        if (path := self.service.login.key_file) is None:
            return super().auth()
        try:
            import jwt

            key = json.loads(path.read_bytes())
            claims, private = {"iss": key["client_email"], "aud": key["token_uri"], "scope": _SCOPE}, key["private_key"]
        except ImportError:
            raise SourceError("its driver is missing: install lineage-pipeline[bigquery]") from None
        except (OSError, ValueError, LookupError):
            raise SettingsError(f"{path} is not a service account's key that can be read") from None

        def sign_in() -> httpx.Request:
            assertion = jwt.encode(claims | {"iat": int(time.time()), "exp": int(time.time()) + 3600}, private, "RS256")
            form = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": assertion}
            return httpx.Request("POST", claims["aud"], data=form)

        return Renewed(sign_in, expired=(401,))

    def objects(self) -> Objects:
        for project in self.service.select or [
            project["projectReference"]["projectId"] for project in self._all("projects")
        ]:
            for dataset in (
                dataset["datasetReference"]["datasetId"]
                for dataset in self._all(f"projects/{segment(project)}/datasets")
            ):
                at = f"projects/{segment(project)}/datasets/{segment(dataset)}"
                for table in self._all(f"{at}/tables"):
                    name, is_view = table["tableReference"]["tableId"], table["type"].endswith("VIEW")
                    path = f"views/{name}.sql" if is_view else f"tables/{name}"
                    yield f"{project}/{dataset}/{path}", Later([f"{at}/tables/{segment(name)}", project, dataset, name])
                for routine in self._all(f"{at}/routines"):
                    name = routine["routineReference"]["routineId"]
                    reference = [f"{at}/routines/{segment(name)}", project, dataset, name]
                    yield f"{project}/{dataset}/routines/{name}.sql", Later(reference, routine.get("lastModifiedTime"))

    def read(self, reference: Any) -> Content:
        path, *parts = reference
        found, name = self.client.get(f"bigquery/v2/{path}"), f"`{'.'.join(parts)}`"
        use = f"SET @@dataset_project_id = '{parts[0]}';\n"
        if "routineType" in found:
            return use + _routine(name, found) if found.get("definitionBody") else HIDDEN
        if found["type"].endswith("VIEW"):
            query = (found.get("view") or found.get("materializedView") or {}).get("query")
            return f"{use}CREATE VIEW {name} AS\n{query}" if query else HIDDEN
        fields = map(_field, found.get("schema", {}).get("fields", ()))
        return [
            table_node(
                self.connection(),
                parts,
                fields,
                description=found.get("description"),
                meta=stated(**found.get("labels", {})),
            )
        ]

    def _all(self, path: str) -> Iterator[Any]:
        return self.by_token(
            f"bigquery/v2/{path}", path.rpartition("/")[2], "nextPageToken", "pageToken", maxResults=1000
        )


def _field(given: Any) -> ColumnRecord:
    return ColumnRecord(
        given["name"], given["type"].lower(), given.get("description"), tuple(map(_field, given.get("fields", ())))
    )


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
