"""RunEvents, for the catalogs that read lineage from runs alone."""

from datetime import UTC, datetime

import msgspec

from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json

# The client's ids start with a time. A fixed one leaves the content alone to decide.
_FIXED_TIME = datetime(2000, 1, 1, tzinfo=UTC)
# That time as the start of an id, by which our runs can be told from real ones.
RUN_ID_PREFIX = "00dc6acf-ac00-"


def as_run_event(job_event: Json, started_at: datetime = _FIXED_TIME) -> Json:
    """The run's id changes with the job's code and lineage, and not with the time, the commit or our version."""
    # Importing the client takes half a second, which only static runs should pay.
    from openlineage.client.uuid import generate_static_uuid

    job = job_event["job"]
    digest = job["facets"]["sourceCodeLocation"]["contentSha256"]
    content = msgspec.json.encode([job["namespace"], job["name"], digest, job_event["inputs"], job_event["outputs"]])
    run_id = generate_static_uuid(started_at, content.replace(spec.PRODUCER.encode(), b""))
    return job_event | {"schemaURL": spec.RUN_EVENT, "eventType": "COMPLETE", "run": {"runId": str(run_id)}}
