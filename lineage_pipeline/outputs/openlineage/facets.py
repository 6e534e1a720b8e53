"""The facets that describe one dataset or one job."""

from collections.abc import Sequence

from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.nodes import Column, Dataset, Job, Schema
from lineage_pipeline.graph.store.generation import PersonalColumn
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.annotations import dataset_annotations, job_annotations
from lineage_pipeline.outputs.openlineage.spec import Json, facet
from lineage_pipeline.outputs.source_links import file_url, repository_path, repository_url


def schema_facets(schema: Schema) -> Json:
    return {"schema": facet(spec.SCHEMA, fields=_fields(schema.columns, schema.complete))} if schema.columns else {}


def dataset_facets(dataset: Dataset, schema: Json, personal: Sequence[PersonalColumn]) -> Json:
    """`schema` is its `schema_facets`."""
    facets = {"datasetType": facet(spec.DATASET_TYPE, datasetType=dataset.kind.upper())}
    facets |= schema | dataset_annotations(dataset, personal)
    if dataset.description:
        facets["documentation"] = facet(spec.DATASET_DOCUMENTATION, description=dataset.description)
    if dataset.symlinks:
        links = [
            {"namespace": link.namespace, "name": link.name, "type": _symlink_type(link.namespace)}
            for link in dataset.symlinks
        ]
        facets["symlinks"] = facet(spec.SYMLINKS, identifiers=links)
    if dataset.possible_aliases:
        aliases = [{"namespace": alias.namespace, "name": alias.name} for alias in dataset.possible_aliases]
        facets["possible_alias"] = facet(spec.POSSIBLE_ALIAS, identifiers=aliases)
    return facets


def job_facets(job: Job, source: Source, *, streaming: bool) -> Json:
    processing, integration = "STREAMING" if streaming else "BATCH", job.extractor_id.upper()
    facets = {
        "jobType": facet(spec.JOB_TYPE, processingType=processing, integration=integration, jobType=job.kind.upper()),
        "sourceCodeLocation": facet(
            spec.SOURCE_CODE_LOCATION,
            type="git" if source.commit else "file",
            url=file_url(source, job.file),
            repoUrl=repository_url(source),
            path=repository_path(source, job.file),
            version=source.commit,
            contentSha256=job.content_sha256,
        ),
    }
    if job.sql:
        facets["sql"] = facet(spec.SQL, query=job.sql, dialect=job.dialect)
    if job.description:
        facets["documentation"] = facet(spec.JOB_DOCUMENTATION, description=job.description)
    return facets | job_annotations(job)


def _fields(columns: Sequence[Column], positions_known: bool) -> list[Json]:
    fields = []
    for position, column in enumerate(columns, start=1):
        field: Json = {"name": column.name}
        if column.type:
            field["type"] = column.type
        if column.description:
            field["description"] = column.description
        if positions_known:
            field["ordinal_position"] = position
        if column.fields:
            field["fields"] = _fields(column.fields, positions_known)
        fields.append(field)
    return fields


def _symlink_type(namespace: str) -> str:
    is_storage = namespace.startswith(("file", "s3", "gs:", "abfs", "wasb", "adl", "hdfs", "dbfs"))
    return "LOCATION" if is_storage else "TABLE"
