"""The events as tables that join on namespace and name, for loading into a warehouse."""

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.store.generation import JobRows
from lineage_pipeline.outputs.json_files import one_line
from lineage_pipeline.outputs.openlineage.events import EventBuilder
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.outputs.reuse_index import Fingerprint
from lineage_pipeline.outputs.tables.csv_files import Row, write_table

_DIRECTIONS = {EdgeKind.READS: "input", EdgeKind.WRITES: "output"}
_ANNOTATIONS = ("owners_json", "tags_json")
_DATASET_HEADER = ("namespace", "name", "dataset_type", "description", "schema_json", *_ANNOTATIONS)
_JOB_HEADER = (
    "namespace",
    "name",
    "job_type",
    "integration",
    "description",
    "path",
    "url",
    "content_sha256",
    *_ANNOTATIONS,
)
_EDGE_HEADER = ("job_namespace", "job_name", "direction", "dataset_namespace", "dataset_name")
_RUN_HEADER = ("run_id", "job_namespace", "job_name", "event_type", "event_time")


def write_relational_tables(
    builder: EventBuilder, keys: list[bytes], publication: Publication
) -> dict[str, Fingerprint]:
    """`keys` are the events'. The rows are made from the events' facets, so the two cannot disagree."""
    datasets, jobs, owners = builder.datasets, builder.jobs, list(builder.rows.generation.jobs.values())
    of_datasets, of_jobs, of_owners = keys[: len(datasets)], keys[len(datasets) :], [packed.digest for packed in owners]
    files = {
        **write_table(
            publication, "datasets.csv", _DATASET_HEADER, of_datasets, lambda at: [_dataset_row(builder, datasets[at])]
        ),
        **write_table(publication, "jobs.csv", _JOB_HEADER, of_jobs, lambda at: [_job_row(builder, jobs[at])]),
        **write_table(publication, "edges.csv", _EDGE_HEADER, of_owners, lambda at: _edge_rows(owners[at].value)),
    }
    if builder.static_run:
        files |= write_table(
            publication, "runs.csv", _RUN_HEADER, of_jobs, lambda at: [_run_row(builder, jobs[at])], builder.time
        )
    return files


def _dataset_row(builder: EventBuilder, node: NodeId) -> Row:
    facets = builder.dataset_facets(node)
    return (
        *(node.namespace, node.name, facets["datasetType"]["datasetType"], _description(facets)),
        *(_listed(facets, "schema", "fields"), *_annotations(facets)),
    )


def _job_row(builder: EventBuilder, node: NodeId) -> Row:
    facets = builder.job_facets(node)
    kind, location = facets["jobType"], facets["sourceCodeLocation"]
    return (
        *(node.namespace, node.name, kind["jobType"], kind["integration"], _description(facets)),
        *(location["path"], location["url"], location["contentSha256"], *_annotations(facets)),
    )


def _edge_rows(rows: JobRows) -> list[tuple[str, ...]]:
    return sorted(
        {
            (edge.job.namespace, edge.job.name, _DIRECTIONS[edge.kind], edge.node.namespace, edge.node.name)
            for edge in rows.edges
            if edge.kind in _DIRECTIONS
        }
    )


def _run_row(builder: EventBuilder, node: NodeId) -> Row:
    event = builder.job_event(node)
    return event["run"]["runId"], node.namespace, node.name, event["eventType"]


def _description(facets: Json) -> str:
    return str(facets["documentation"]["description"]) if "documentation" in facets else ""


def _annotations(facets: Json) -> Row:
    return _listed(facets, "ownership", "owners"), _listed(facets, "tags", "tags")


def _listed(facets: Json, facet: str, key: str) -> str:
    return one_line(facets[facet][key]).decode() if facet in facets else ""
