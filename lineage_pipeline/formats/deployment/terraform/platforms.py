"""Databricks' and Kubernetes' resources, which are turned into the documents that those platforms take themselves."""

import re
from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.deployment.databricks.resources import Workspace, record_job, record_pipeline
from lineage_pipeline.formats.deployment.jobs import named_values
from lineage_pipeline.formats.deployment.kubernetes.workloads import record_workload
from lineage_pipeline.formats.deployment.terraform.definitions import Definition, Reader
from lineage_pipeline.formats.deployment.terraform.modules import Body
from lineage_pipeline.sdk.documents import PlacedMapping, section
from lineage_pipeline.sdk.text import Text

# The blocks that may be repeated, with the names of their lists.
_LISTS = {
    "task": "tasks",
    "parameter": "parameters",
    "library": "libraries",
    "job_cluster": "job_clusters",
    "container": "containers",
    "init_container": "init_containers",
    "env": "env",
    "env_from": "env_from",
}
_UNUSED = ("access_control", "email_notifications", "webhook_notifications", "resources", "security_context")


def _document(body: Body, spelled: Callable[[str], str] = str) -> PlacedMapping:
    document = PlacedMapping()
    document.place = body.block.place
    for name in (*body.names(), "depends_on"):
        if name in _UNUSED or (name == "depends_on" and name in body.block.attributes):
            continue
        if inner := [_document(block, spelled) for block in body.inner(name)]:
            is_list = name in _LISTS or name == "depends_on"
            document[spelled(_LISTS.get(name, name))] = inner if is_list else inner[0]
        else:
            document[spelled(name)] = body.document(name)
    return document


def _camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def _workspace(definition: Definition) -> Workspace:
    module = definition.resource.module

    def job_named(name: str) -> PlacedMapping | None:
        return next(
            (_document(job) for job in module.resources_around("databricks_job") if job.text("name") == name), None
        )

    def query_named(name: str) -> Text | None:
        queries = module.resources_around("databricks_query")
        return next((query.text("query_text") for query in queries if query.text("display_name") == name), None)

    return Workspace(definition.recorder, definition.uploaded, job_named, query_named)


def _read_databricks_job(job: Definition) -> None:
    record_job(_workspace(job), job.resource.address, job.place, _document(job.resource))


def _read_databricks_pipeline(pipeline: Definition) -> None:
    record_pipeline(_workspace(pipeline), pipeline.resource.address, pipeline.place, _document(pipeline.resource))


def _read_workload(workload: Definition) -> None:
    resource = workload.resource

    def config_map(name: str) -> dict[str, Text]:
        maps = resource.module.resources_around("kubernetes_config_map", "kubernetes_config_map_v1")
        data: Any = next((found.document("data") for found in maps if found.text("metadata", "name") == name), None)
        return named_values(data, workload.place)

    document = _document(resource, _camel_case)
    document["kind"] = Text("Job", workload.place)
    record_workload(workload.recorder, resource.address, workload.place, section(document), config_map)


READERS: dict[str, Reader] = {
    "databricks_job": _read_databricks_job,
    "databricks_pipeline": _read_databricks_pipeline,
    **{f"kubernetes_{kind}{version}": _read_workload for kind in ("cron_job", "job") for version in ("", "_v1")},
}
