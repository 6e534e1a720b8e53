"""Checks events of any producer against the rules of OpenLineage 2-0-2 that catalogs rely on."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from lineage_pipeline.core.model.edges import DIRECT_ROLES, Role
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.text.json_events import numbered_events

_Uri = Annotated[str, Meta(pattern=r"^[A-Za-z][\w+.-]*:\S+\Z")]
_Time = Annotated[datetime, Meta(tz=True)]
_SUBTYPES = {"DIRECT": DIRECT_ROLES, "INDIRECT": frozenset(Role) - DIRECT_ROLES - {Role.REFERENCE}}


class _Facet(Struct):
    _producer: _Uri
    _schemaURL: _Uri


class _Named(Struct):
    namespace: str
    name: str
    facets: dict[str, _Facet] = {}
    inputFacets: dict[str, _Facet] = {}
    outputFacets: dict[str, _Facet] = {}


class _Run(Struct):
    runId: UUID
    facets: dict[str, _Facet] = {}


class _Event(Struct):
    eventTime: _Time
    producer: _Uri
    schemaURL: _Uri
    eventType: Literal["START", "RUNNING", "COMPLETE", "ABORT", "FAIL", "OTHER"] = "OTHER"
    run: _Run | None = None
    job: _Named | None = None
    dataset: _Named | None = None
    inputs: list[_Named] = []
    outputs: list[_Named] = []


class _Transformation(Struct):
    type: Literal["DIRECT", "INDIRECT"]
    subtype: str | None = None

    def __post_init__(self) -> None:
        if self.subtype is not None and self.subtype not in _SUBTYPES[self.type]:
            raise ValueError(f"{self.type} has no such subtype")


class _InputField(Struct):
    namespace: str
    name: str
    field: str
    transformations: list[_Transformation] = []


class _Inputs(Struct):
    inputFields: list[_InputField]


class _ColumnLineage(Struct):
    fields: dict[str, _Inputs]
    dataset: list[_InputField] = []


class _Field(Struct):
    name: str
    fields: list["_Field"] = []


class _Schema(Struct):
    fields: list[_Field] = []


class _Location(Struct):
    type: str
    url: _Uri


_BODIES = {"columnLineage": _ColumnLineage, "schema": _Schema, "sourceCodeLocation": _Location}


def validate(text: str) -> dict[str, Any]:
    """One event to a line, or one document that is an event, a list of them or `{"events": [...]}`."""
    events = list(numbered_events(text))
    problems = [
        {"event": number, "line": line, "problem": mask(problem)}
        for number, (line, event) in enumerate(events, 1)
        for problem in _problems(event)
    ]
    if not events:
        problems.append({"event": 0, "line": 1, "problem": "it holds no event"})
    return {"valid": not problems, "events": len(events), "problems": problems}


def _problems(given: Any) -> Iterator[str]:
    try:
        event = msgspec.convert(given, _Event)
    except (msgspec.ValidationError, RecursionError) as error:
        yield "it is not JSON" if given is None else str(error)
        return
    if (event.job is None) == (event.dataset is None) or (event.run and not event.job):
        yield "an event has a `job`, with or without a `run`, or else a `dataset`"
    elif (named := re.search(r"(Run|Job|Dataset)Event$", event.schemaURL)) and named[1] != (
        "Run" if event.run else "Job" if event.job else "Dataset"
    ):
        yield f"its `schemaURL` is that of a {named[0]}, which it is not"
    for owner in filter(
        None, (given.get("job"), given.get("dataset"), *given.get("inputs", ()), *given.get("outputs", ()))
    ):
        for key, facet in owner.get("facets", {}).items():
            try:
                msgspec.convert(facet, _BODIES.get(key, _Facet))
            except (msgspec.ValidationError, RecursionError) as error:
                yield f"the {key} facet of {owner['name']}: {error}"
