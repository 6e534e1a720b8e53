"""Owners, tags and `meta` as the `ownership` and `tags` facets."""

from collections.abc import Iterator, Sequence

from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Annotations, Column, Dataset, Job
from lineage_pipeline.graph.store.generation import PersonalColumn
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json, facet

_DECLARED = "DECLARED"


def dataset_annotations(dataset: Dataset, personal: Sequence[PersonalColumn]) -> Json:
    tags = [*_tags(dataset.annotations), *_field_tags(dataset.schema.columns, "")]
    stated = {tag.get("field") for tag in tags if tag["key"] == "pii"}
    tags += (_personal(tag) for tag in personal if tag.column not in stated)
    return _facets(dataset.annotations.owners, spec.DATASET_OWNERSHIP, tags, spec.DATASET_TAGS)


def job_annotations(job: Job) -> Json:
    if job.annotations == NO_ANNOTATIONS:
        return {}
    return _facets(job.annotations.owners, spec.JOB_OWNERSHIP, _tags(job.annotations), spec.JOB_TAGS)


def _personal(tag: PersonalColumn) -> Json:
    value, source = "true" if tag.category == "pii" else tag.category, "LINEAGE" if tag.carried else _DECLARED
    return {"key": "pii", "value": value, "source": source, "field": tag.column}


def _facets(owners: Sequence[str], ownership_url: str, tags: list[Json], tags_url: str) -> Json:
    facets = {}
    if owners:
        facets["ownership"] = facet(ownership_url, owners=[{"name": owner} for owner in owners])
    if tags:
        facets["tags"] = facet(tags_url, tags=tags)
    return facets


def _tags(annotations: Annotations) -> list[Json]:
    pairs = dict.fromkeys((*((tag, "true") for tag in annotations.tags), *annotations.meta))
    return [
        {"key": key, "value": value, "source": "RUNTIME" if key.startswith("runtime.") else _DECLARED}
        for key, value in pairs
    ]


def _field_tags(columns: Sequence[Column], parent: str) -> Iterator[Json]:
    """The specification gives a field no owners, so they become its tags."""
    for column in columns:
        if column.annotations != NO_ANNOTATIONS:
            owners = ({"key": "owner", "value": owner, "source": _DECLARED} for owner in column.annotations.owners)
            yield from (tag | {"field": parent + column.name} for tag in (*_tags(column.annotations), *owners))
        if column.fields:
            yield from _field_tags(column.fields, f"{parent}{column.name}.")
