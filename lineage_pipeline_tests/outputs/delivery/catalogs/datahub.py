"""DataHub's OpenLineage endpoint with default settings: `OpenLineageToDataHub`, `HdfsPathDataset` and `DatahubJob`."""

import re

from lineage_pipeline_tests.mock_server import Reply

_PLATFORMS = {"awsathena": "athena", "sqlserver": "mssql"}
_FILE_SYSTEMS = {"s3": "s3", "gs": "gcs", "abfss": "abs", "dbfs": "dbfs", "file": "file"}
_NOT_IN_A_URI = re.compile(r'[\s"<>\[\]\\^`{|}]|%(?![0-9A-Fa-f]{2})')


class DataHub:
    def __init__(self):
        self.schemas = {}
        self.jobs = {}

    def __call__(self, request):
        if request.path != "/openapi/openlineage/api/v1/lineage":
            return Reply("", 404)
        try:
            self._ingest(request.body)
        except (KeyError, ValueError):
            return Reply("", 500)
        return Reply("")

    @property
    def edges(self):
        """Of tables and of columns."""
        return {edge for edges in self.jobs.values() for edge in edges}

    def _ingest(self, event):
        # Without this facet it takes the orchestrator from the path of the producer's URL, and a URN has none.
        orchestrator = event["run"]["facets"]["processing_engine"]["name"]
        job = _key(orchestrator, event["job"]["name"].split(".")[0], event["job"]["namespace"], event["job"]["name"])
        edges = {(source, target) for source in _urns(event["inputs"]) for target in _urns(event["outputs"])}
        for dataset in *event["inputs"], *event["outputs"]:
            if (urn := _urn(dataset)) and (schema := dataset["facets"].get("schema")):
                self.schemas[urn] = {field["name"]: field.get("type") for field in schema["fields"]}
        for target, output in _urns(event["outputs"]).items():
            for column, field in output["facets"].get("columnLineage", {}).get("fields", {}).items():
                for source in filter(_urn, field["inputFields"]):
                    edges.add((f"{_urn(source)}/{_key(source['field'])}", f"{target}/{_key(column)}"))
        self.jobs[job] = edges


def _urns(datasets):
    """Of two datasets with one URN, the first is kept."""
    return {urn: dataset for dataset in reversed(datasets) if (urn := _urn(dataset))}


def _urn(dataset):
    """As `platform name`. A dataset whose namespace and name make no URI is dropped with a line in the server's log."""
    namespace, name = dataset["namespace"], dataset["name"]
    scheme, is_uri, authority = namespace.partition("://")
    if not is_uri:
        return _key(namespace, name)
    if _NOT_IN_A_URI.search(namespace + name):
        return None
    if scheme in _FILE_SYSTEMS:
        return _key(_FILE_SYSTEMS[scheme], f"{authority}/{name.removeprefix('/')}")
    return _key(_PLATFORMS.get(scheme, scheme), name)


def _key(*parts):
    if not all(parts) or re.search("[,()]", "".join(parts)):
        raise ValueError("a part of a URN is empty, or holds one of its delimiters")
    return " ".join(parts)
