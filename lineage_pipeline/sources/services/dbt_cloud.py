"""Reads the dbt artifacts of the last successful run of each dbt Cloud environment."""

from typing import Any

import msgspec

from lineage_pipeline.core.model.errors import Refused
from lineage_pipeline.core.redaction.json_values import masked
from lineage_pipeline.formats.registry import without_data
from lineage_pipeline.sources.connector import Content, Later, Objects
from lineage_pipeline.sources.http_connector import WebConnector

_SUCCEEDED = 10


class DbtCloud(WebConnector):
    needs = "a service token with the Read-only permission set"

    def objects(self) -> Objects:
        for account in (f"api/v2/accounts/{account_id}" for account_id in self._account_ids()):
            latest: dict[str, Any] = {}
            for job in self.by_offset(f"{account}/jobs/", "data", order_by="id"):
                if job.get("job_type") != "ci" and self.selects(job["project_id"]):
                    runs = self.client.get(
                        f"{account}/runs/", job_definition_id=job["id"], status=_SUCCEEDED, order_by="-id", limit=1
                    )
                    home = f"project-{job['project_id']}/environment-{job['environment_id']}"
                    for run in runs["data"]:
                        for name in ("manifest.json", "catalog.json")[: 1 + bool(run.get("has_docs_generated"))]:
                            latest[f"{home}/{name}"] = max(run["id"], latest.get(f"{home}/{name}", 0))
            for path, run in latest.items():
                yield path, Later(f"{account}/runs/{run}/artifacts/{path.rpartition('/')[2]}", run)

    def _account_ids(self) -> list[int]:
        if self.service.account_id:
            return [self.service.account_id]
        try:
            return [account["id"] for account in self.client.get("api/v2/accounts/")["data"]]
        except Refused as error:
            if error.status not in (403, 404, 410):
                raise
            raise Refused(f"{error}; that list is deprecated, so set `account_id`", error.status) from None

    def read(self, reference: Any) -> Content:
        artifact = without_data("dbt", self.client.get(reference))
        return msgspec.json.format(msgspec.json.encode(masked(artifact)), indent=1).decode()
