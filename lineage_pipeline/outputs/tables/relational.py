"""The events as tables that join on namespace and name, for loading into a warehouse."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.outputs.json_files import one_line
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.tables.csv_files import Row, write_table

_DIRECTIONS = {EdgeKind.READS: "input", EdgeKind.WRITES: "output"}
_ANNOTATIONS = ("owners_json", "tags_json")


class RelationalTables:
    """Takes its rows from the events as they pass, so the two cannot disagree."""

    def __init__(self) -> None:
        self._datasets: list[Row] = []
        self._jobs: list[Row] = []
        self._runs: list[Row] = []

    def recording(self, events: Iterable[Json]) -> Iterator[Json]:
        for event in events:
            if "dataset" in event:
                self._datasets.append(_dataset_row(event["dataset"]))
            else:
                self._jobs.append(_job_row(event["job"]))
            if "run" in event:
                job = event["job"]
                self._runs.append(
                    (event["run"]["runId"], job["namespace"], job["name"], event["eventType"], event["eventTime"])
                )
            yield event

    def write_datasets(self, path: Path) -> None:
        header = ("namespace", "name", "dataset_type", "description", "schema_json")
        write_table(path, header + _ANNOTATIONS, self._datasets)

    def write_jobs(self, path: Path) -> None:
        header = ("namespace", "name", "job_type", "integration", "description", "path", "url", "content_sha256")
        write_table(path, header + _ANNOTATIONS, self._jobs)

    def write_runs(self, path: Path) -> None:
        write_table(path, ("run_id", "job_namespace", "job_name", "event_type", "event_time"), self._runs)


def write_inputs_and_outputs(redacted: RedactedGraph, path: Path) -> None:
    rows = {
        (edge.job.namespace, edge.job.name, _DIRECTIONS[edge.kind], edge.node.namespace, edge.node.name)
        for edge in redacted.graph.edges
        if edge.kind in _DIRECTIONS
    }
    write_table(path, ("job_namespace", "job_name", "direction", "dataset_namespace", "dataset_name"), sorted(rows))


def _dataset_row(dataset: Json) -> Row:
    facets = dataset["facets"]
    return (
        *(dataset["namespace"], dataset["name"], facets["datasetType"]["datasetType"], _description(facets)),
        *(_listed(facets, "schema", "fields"), *_annotations(facets)),
    )


def _job_row(job: Json) -> Row:
    facets = job["facets"]
    kind, location = facets["jobType"], facets["sourceCodeLocation"]
    return (
        *(job["namespace"], job["name"], kind["jobType"], kind["integration"], _description(facets)),
        *(location["path"], location["url"], location["contentSha256"], *_annotations(facets)),
    )


def _description(facets: Json) -> str:
    return str(facets["documentation"]["description"]) if "documentation" in facets else ""


def _annotations(facets: Json) -> Row:
    return _listed(facets, "ownership", "owners"), _listed(facets, "tags", "tags")


def _listed(facets: Json, facet: str, key: str) -> str:
    return one_line(facets[facet][key]).decode() if facet in facets else ""
