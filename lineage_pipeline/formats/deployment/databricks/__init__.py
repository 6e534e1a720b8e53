"""Databricks' bundles, and the files in which its jobs and pipelines are exported or kept for the API."""

from collections.abc import Iterator

from lineage_pipeline.formats.deployment.databricks.bundles import Bundle
from lineage_pipeline.formats.deployment.databricks.resources import (
    Workspace,
    is_job,
    is_pipeline,
    record_job,
    record_pipeline,
)
from lineage_pipeline.formats.deployment.jobs import finish
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import PlacedMapping, entries, load_yaml, section, text_at
from lineage_pipeline.sdk.model import GapCode

_RECORDERS = {"jobs": record_job, "pipelines": record_pipeline}


def read(text: str, context: Context) -> None:
    document = load_yaml(text, context.path)
    if section(document).keys() & {"bundle", "resources", "targets"} and not entries(document, "resources", "type"):
        _read_bundle_file(section(document), context)
    else:
        workspace = Workspace(context.recorder, lambda path: path)
        for number, resource in enumerate(_resources_in(document), 1):
            record = record_job if is_job(resource) else record_pipeline
            record(workspace, text_at(resource, "name") or f"job{number}", resource.place, resource)
    finish(context)


def _read_bundle_file(document: PlacedMapping, context: Context) -> None:
    """A resource that only another target has is read for that target."""
    recorder, chosen, done = context.recorder, Bundle(context, document), set[str]()
    others = (target for target in section(document, "targets") if section(document, "targets", target, "resources"))
    for bundle in chosen, *(Bundle(context, document, target) for target in others if target != chosen.target):
        for kind, record in _RECORDERS.items():
            for key in bundle.resources(kind):
                symbol, place = f"{kind}.{key}", bundle.place_of(kind, key)
                if place and symbol not in done:
                    record(bundle.workspace, symbol, place, bundle.resource(kind, key))
                    labels = recorder.named_job(symbol, "workflow", place.line).labels
                    labels[:] = dict.fromkeys([*labels, f"databricks:{key}"])  # As in `databricks bundle run`.
                done.add(symbol)
    for key in "python", "experimental":
        if generated := section(document, key).get("resources") or section(document, key, "python").get("resources"):
            place = next(iter(generated), context.text).place
            context.recorder.report(
                place, GapCode.LANGUAGE_UNSUPPORTED, "the jobs that Python code defines are not read"
            )


def _resources_in(value: object) -> Iterator[PlacedMapping]:
    """At any depth, since the API, the CLI and dbx each wrap them in their own way."""
    if isinstance(value, PlacedMapping) and (is_job(value) or is_pipeline(value)):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _resources_in(member)
