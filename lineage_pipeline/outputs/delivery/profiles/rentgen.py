"""Data.Rentgen stores runs in partitions by the time in their ids, and shows the lineage of a span of time.

So each job has a run on every day with a sweep, and a job that is gone simply has no more.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from lineage_pipeline.outputs.delivery.profiles.columns import is_complete, schema_fields
from lineage_pipeline.outputs.delivery.profiles.profile import Profile, Shaped, node_of, without
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import as_run_event

# It would take a job whose integration is DBT or AIRFLOW for that tool's own, and fail for want of a parent run.
_INTEGRATION = "LINEAGE_PIPELINE"
# A longer value does not fit its tables, which fails the whole batch, with other producers' events.
_LONGEST_TAG_KEY, _LONGEST_TAG_VALUE, _LONGEST_COLUMN = 32, 256, 255


class Rentgen(Profile):
    endpoint = "v1/openlineage"

    def shaped(self, events: Iterable[Json]) -> Iterator[Shaped]:
        day = _today()
        for event in events:
            if job := event.get("job"):
                datasets = {side: list(map(_dataset, event[side])) for side in ("inputs", "outputs")}
                yield Shaped("job", node_of(job), as_run_event(event | {"job": _job(job)} | datasets, day))


def _today() -> datetime:
    """By the clock: SOURCE_DATE_EPOCH may be a time that has no partition."""
    return datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def _job(job: Json) -> Json:
    facets = without(job["facets"], "lineage")
    facets["jobType"] = facets["jobType"] | {"integration": _INTEGRATION}
    if tags := facets.get("tags"):
        fitting = [
            tag | {"key": tag["key"][:_LONGEST_TAG_KEY], "value": tag["value"][:_LONGEST_TAG_VALUE]}
            for tag in tags["tags"]
        ]
        facets["tags"] = tags | {"tags": fitting}
    return job | {"facets": facets}


def _dataset(dataset: Json) -> Json:
    """It shows the latest schema that any run gave, so a partial one is left out."""
    facets = without(dataset["facets"], *(() if is_complete(schema_fields(dataset)) else ("schema",)))
    if lineage := facets.get("columnLineage"):
        fields = {
            column[:_LONGEST_COLUMN]: {"inputFields": _fitting(field["inputFields"])}
            for column, field in lineage["fields"].items()
        }
        facets["columnLineage"] = lineage | {"fields": fields, "dataset": _fitting(lineage.get("dataset", []))}
    return dataset | {"facets": facets}


def _fitting(input_fields: list[Json]) -> list[Json]:
    return [field | {"field": field["field"][:_LONGEST_COLUMN]} for field in input_fields]
