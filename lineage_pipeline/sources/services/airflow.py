"""Airflow 2 and 3. Its API shows no task's SQL or command, so each DAG's source goes to the Python reader."""

from functools import cached_property
from typing import Any

import httpx

from lineage_pipeline.model.errors import Refused
from lineage_pipeline.sources.services.connector import Content, Later, Objects
from lineage_pipeline.sources.services.web import WebConnector, segment
from lineage_pipeline.sources.source import HIDDEN
from lineage_pipeline.web.auth import Renewed, secret
from lineage_pipeline.web.client import Client


class Airflow(WebConnector):
    needs = "the Viewer role, or the right to read DAGs and DAG code"

    @cached_property
    def _is_third(self) -> bool:
        try:
            Client(self.service.login.url, ca_file=str(self.service.login.ssl_ca_file or "")).get("api/v2/version")
        except Refused as error:
            return error.is_denial
        return True

    def auth(self) -> httpx.Auth:
        login = self.service.login
        if login.username and login.password_env and self._is_third:
            account = {"username": login.username, "password": secret(login.password_env)}
            return Renewed(lambda: httpx.Request("POST", f"{login.url.rstrip('/')}/auth/token", json=account))
        return super().auth()

    def objects(self) -> Objects:
        root = "api/v2" if self._is_third else "api/v1"
        files: dict[str, Later] = {}  # Several DAGs may share one.
        for dag in self.by_offset(f"{root}/dags", "dags", order_by="dag_id"):
            if self.selects(dag["dag_id"]):
                file = dag.get("relative_fileloc") or dag["fileloc"].lstrip("/")
                path = "/".join(filter(None, (dag.get("bundle_name"), f"{file.removesuffix('.py')}.py")))
                key = dag["dag_id"] if self._is_third else dag["file_token"]
                files[path] = Later(f"{root}/dagSources/{segment(key)}")
        return files.items()

    def read(self, reference: Any) -> Content:
        return str(self.client.get(reference)["content"] or "") or HIDDEN
