"""Marquez 0.51: `OpenLineageDao`, `DatasetDao`, `DatasetFieldDao` and `DatasetResource`."""

import re

from lineage_pipeline_tests.mock_server import Reply


class Marquez:
    """`datasets` are by name, as its API gives them."""

    def __init__(self):
        self.datasets = {}
        self.jobs = {}
        self.column_edges = set()

    def __call__(self, request):
        if (request.method, request.path) == ("POST", "/api/v1/lineage"):
            self.take(request.body)
            return Reply("", 201)
        wanted = re.fullmatch("/api/v1/namespaces/(.+)/datasets/(.+)", request.path)
        if wanted and (dataset := self.datasets.get(wanted[2])) and dataset["namespace"] == wanted[1]:
            return dataset
        return Reply({"code": 404, "message": "Dataset not found."}, 404)

    def take(self, event):
        if "dataset" in event:
            self._upsert(event["dataset"], is_read=False)
            return
        inputs = [self._upsert(dataset, is_read=True) for dataset in event["inputs"]]
        outputs = [self._upsert(dataset, is_read=False) for dataset in event["outputs"]]
        is_streaming = event["job"]["facets"]["jobType"]["processingType"] == "STREAMING"
        if inputs or outputs or not is_streaming:
            self.jobs[event["job"]["name"]] = {dataset["name"] for dataset in inputs + outputs}
        read = {(held["namespace"], held["name"], field["name"]) for held in inputs for field in held["fields"]}
        for output, held in zip(event["outputs"], outputs, strict=True):
            lineage = output["facets"].get("columnLineage", {}).get("fields", {})
            for field in held["fields"]:
                for source in lineage.get(field["name"], {}).get("inputFields", ()):
                    if (source["namespace"], source["name"], source["field"]) in read:
                        self.column_edges.add(f"{source['name']}.{source['field']} -> {held['name']}.{field['name']}")

    def columns(self, name):
        return [(field["name"], field["type"], field["description"]) for field in self.datasets[name]["fields"]]

    def _upsert(self, dataset, is_read):
        """A write starts a version that has only the event's fields and facets. A read adds to the current one."""
        facets = dataset["facets"]
        version = self.datasets.get(dataset["name"], {}) if is_read else {}
        stated = facets.get("schema", {}).get("fields", [])
        fields = {
            (field["name"], field.get("type")): {key: field.get(key) for key in ("name", "type", "description")}
            for field in version.get("fields", []) + stated
        }
        self.datasets[dataset["name"]] = {
            "namespace": re.sub(r"[^a-zA-Z0-9:/_.@+-]", "_", dataset["namespace"]),
            "name": dataset["name"],
            "description": facets.get("documentation", {}).get("description"),
            "deleted": facets.get("lifecycleStateChange", {}).get("lifecycleStateChange") == "DROP",
            "fields": list(fields.values()),
            "facets": version.get("facets", {}) | facets,
        }
        return self.datasets[dataset["name"]]
