"""Reads other tools' OpenLineage RunEvents. They give no edges, and are only compared with ours."""

from datetime import UTC, datetime
from typing import Any

import msgspec

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import dig, listed
from lineage_pipeline.sdk.model import OBSERVED, GapCode, NodeId, Observation, Seen, Unread
from lineage_pipeline.sdk.plans import Declaration, FileFacts, Note
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.source_text import numbered_events

_OURS = "urn:lineage-pipeline:"


def read(text: str, context: Context) -> FileFacts:
    declarations, notes = [], []
    for line, event in numbered_events(text):
        if str(dig(event, "producer")).startswith(_OURS) or (isinstance(event, dict) and "run" not in event):
            continue
        try:
            declarations.append(Declaration(OBSERVED, msgspec.Raw(msgspec.json.encode(_observation(event, line)))))
        except (LookupError, TypeError, ValueError):
            notes.append(Note(line, GapCode.SYNTAX_ERROR, "this is not an OpenLineage RunEvent"))
    unread = None if declarations or notes else Unread("events of no run")
    return FileFacts(notes=tuple(notes), declarations=tuple(declarations), unread=unread)


def _observation(event: Any, line: int) -> Observation:
    time = datetime.fromisoformat(event["eventTime"])
    time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    datasets = tuple(
        _seen(dataset, side == "outputs")
        for side in ("inputs", "outputs")
        for dataset in listed(event.get(side))
        # dbt lists an ephemeral model as an input, though there is no such table.
        if dig(dataset, "facets", "dbt_model", "config", "materialized") != "ephemeral"
    )
    return Observation(
        str(event["run"]["runId"]), mask(str(event["job"]["name"])), str(event.get("eventType")), time, line, datasets
    )


def _seen(dataset: Any, is_output: bool) -> Seen:
    columns = tuple(mask(str(field["name"])) for field in listed(dig(dataset, "facets", "schema", "fields")))
    assertions = (
        assertion
        for key in ("facets", "inputFacets")
        for assertion in listed(dig(dataset, key, "dataQualityAssertions", "assertions"))
    )
    checks = {
        mask(f"{assertion['assertion']} {assertion.get('column') or ''}".strip()): assertion["success"] is True
        for assertion in assertions
    }
    return Seen(NodeId(mask(str(dataset["namespace"])), mask(str(dataset["name"]))), is_output, columns, checks)
