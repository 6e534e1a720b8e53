"""Reads the DAGs of Airflow 2 and 3. The API shows no task's SQL, so each DAG's source is read as Python."""

from functools import cached_property
from typing import Any

import httpx

from lineage_pipeline.core.model.errors import Refused, SourceError, Throttled, Unreachable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.web.auth import Renewed, secret
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.sources.connector import Content, Later, Objects
from lineage_pipeline.sources.http_connector import WebConnector, segment
from lineage_pipeline.sources.source import HIDDEN

_AIRFLOW_2, _AIRFLOW_3 = "api/v1", "api/v2"
_NOT_IMPORTED = Unread("Airflow cannot import it, and so lists none of its DAGs", GapCode.FILE_UNREADABLE)


class Airflow(WebConnector):
    needs = "the Viewer role, or the right to read DAGs, DAG code and import errors"

    @cached_property
    def _api(self) -> tuple[str, Client]:
        """The API's root, and a client that it accepts. Both are probed signed in, as a gateway refuses all else."""
        client = self.client_with(self.auth())
        try:
            client.get(f"{_AIRFLOW_2}/version")
            return _AIRFLOW_2, client
        except (Throttled, Unreachable):
            raise
        except SourceError as error:
            first_failure = error
        client = self.client_with(self._auth_of_airflow_3())
        try:
            client.get(f"{_AIRFLOW_3}/version")
        except SourceError:
            if isinstance(first_failure, Refused) and first_failure.status == 404:
                raise
            raise first_failure from None
        return _AIRFLOW_3, client

    @cached_property
    def client(self) -> Client:
        return self._api[1]

    def _auth_of_airflow_3(self) -> httpx.Auth:
        """It takes a password only in exchange for a token."""
        login = self.service.login
        if login.username and login.password_env and not login.token_url:
            account = {"username": login.username, "password": secret(login.password_env)}
            return Renewed(lambda: httpx.Request("POST", f"{login.url.rstrip('/')}/auth/token", json=account))
        return self.auth()

    def objects(self) -> Objects:
        root = self._api[0]
        files: dict[str, Later] = {}  # Several DAGs may share one.
        for dag in self.by_offset(f"{root}/dags", "dags", order_by="dag_id"):
            if self.selects(dag["dag_id"]):
                path = _path(dag.get("bundle_name"), dag.get("relative_fileloc") or dag["fileloc"])
                key = dag["dag_id"] if root == _AIRFLOW_3 else dag["file_token"]
                files[path] = Later(f"{root}/dagSources/{segment(key)}")
        return (self._not_imported(root) | files).items()

    def _not_imported(self, root: str) -> dict[str, Later | Unread]:
        """The DAGs of such a file are not listed, and nothing says whether `select` would take them."""
        try:
            errors = list(self.by_offset(f"{root}/importErrors", "import_errors"))
        except Refused as refusal:
            if refusal.status not in (403, 404):
                raise
            return {"import errors": HIDDEN} if refusal.is_denial else {}
        return {_path(error.get("bundle_name"), error["filename"]): _NOT_IMPORTED for error in errors}

    def read(self, reference: Any) -> Content:
        return str(self.client.get(reference)["content"] or "") or HIDDEN


def _path(bundle: str | None, file: str) -> str:
    return "/".join(filter(None, (bundle, f"{file.lstrip('/').removesuffix('.py')}.py")))
