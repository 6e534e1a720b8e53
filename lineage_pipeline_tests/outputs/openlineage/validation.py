"""Validates events against OpenLineage's JSON Schemas. The core schema passes a broken facet, so each gets its own."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

SPEC = Path(__file__).parents[4] / "shared" / "openlineage-spec"
CORE = "https://openlineage.io/spec/2-0-2/OpenLineage.json"


def assert_valid_events(events):
    """Skips the calling test where the schemas are absent."""
    assert events, "there are no events to validate"
    assert [problem for event in events for problem in problems_of(event)] == []


def problems_of(event):
    if not SPEC.is_dir():
        pytest.skip("needs OpenLineage's schemas in ../shared/openlineage-spec")
    checks = [(CORE, event), (event["schemaURL"], event), *((facet["_schemaURL"], facet) for facet in facets_of(event))]
    return [
        f"{url}: {error.json_path}: {error.message[:200]}"
        for url, value in checks
        for error in _validator(url).iter_errors(value)
    ]


def facets_of(event):
    owners = [event.get(key, {}) for key in ("run", "job", "dataset")]
    for owner in (*owners, *event.get("inputs", ()), *event.get("outputs", ())):
        for key in ("facets", "inputFacets", "outputFacets"):
            yield from owner.get(key, {}).values()


@cache
def _validator(url):
    formats = Draft202012Validator.FORMAT_CHECKER
    assert {"date-time", "uri", "uuid"} <= formats.checkers.keys(), "install jsonschema[format-nongpl]"
    return Draft202012Validator({"$ref": url}, registry=_registry(), format_checker=formats)


@cache
def _registry():
    ours = [file for file in files("lineage_pipeline.outputs.openlineage").iterdir() if file.name.endswith(".json")]
    schemas = [json.loads(file.read_bytes()) for file in (*SPEC.rglob("*.json"), *ours)]
    return Registry().with_resources((schema["$id"], Resource.from_contents(schema)) for schema in schemas).crawl()
