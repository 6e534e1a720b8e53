import json
import subprocess
import sys
from datetime import timedelta, timezone

import pytest
from msgspec.structs import replace
from openlineage.client import event_v2, facet_v2
from openlineage.client.generated import lineage

from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.outputs.openlineage import build_events, spec
from lineage_pipeline_tests.outputs.graphs import LOAD, NOON, REFUND, SHA, generation, named_after, shop
from lineage_pipeline_tests.outputs.openlineage.validation import assert_valid_events, facets_of, problems_of


def events_of(graph, time=NOON, **options):
    return build_events(generation(graph, 0), time, **options)


def dataset_facets(name):
    return next(e["dataset"]["facets"] for e in events_of(shop()) if e.get("dataset", {}).get("name") == name)


def job_event(name):
    return next(event for event in events_of(shop()) if event.get("job", {}).get("name") == name)


def body(facet):
    return {key: value for key, value in facet.items() if not key.startswith("_")}


def triples(inputs):
    return {
        (field["name"], field["field"], f"{step['type']} {step['subtype']}")
        for field in inputs
        if "field" in field
        for step in field["transformations"]
    }


def by_column(facet):
    return {column: triples(entry["inputFields"]) for column, entry in facet["fields"].items()}


FROM_ORDERS = {
    "day": {("raw.orders", "day", "DIRECT IDENTITY")},
    "total": {("raw.orders", "amount", "DIRECT AGGREGATION"), ("raw.orders", "paid", "INDIRECT CONDITIONAL")},
}


@pytest.mark.parametrize("static_run", [False, True])
@pytest.mark.parametrize("graph", [shop(), named_after(' é#?%[x]\n"')], ids=["shop", "odd names"])
def test_every_event_and_facet_follows_the_specification(graph, static_run):
    assert_valid_events(events_of(graph, static_run=static_run))


def test_the_validator_notices_a_broken_facet():
    event = job_event(LOAD.name)
    event["job"]["facets"]["sourceCodeLocation"]["url"] = "etl/load marts.sql"
    [problem] = problems_of(event)
    assert "is not a 'uri'" in problem


def test_schema_versions_are_those_of_the_openlineage_client():
    classes = [
        event_v2.DatasetEvent,
        event_v2.JobEvent,
        facet_v2.column_lineage_dataset.ColumnLineageDatasetFacet,
        facet_v2.dataset_type_dataset.DatasetTypeDatasetFacet,
        facet_v2.documentation_dataset.DocumentationDatasetFacet,
        facet_v2.documentation_job.DocumentationJobFacet,
        facet_v2.job_type_job.JobTypeJobFacet,
        facet_v2.schema_dataset.SchemaDatasetFacet,
        facet_v2.source_code_location_job.SourceCodeLocationJobFacet,
        facet_v2.sql_job.SQLJobFacet,
        facet_v2.symlinks_dataset.SymlinksDatasetFacet,
        lineage.LineageDatasetFacet,
        lineage.LineageJobFacet,
    ]
    events = events_of(shop())
    used = {event["schemaURL"] for event in events} | {f["_schemaURL"] for event in events for f in facets_of(event)}
    assert used == {facet._get_schema() for facet in classes} | {spec.POSSIBLE_ALIAS}


def test_a_dataset_event_merges_all_writers_without_references_or_constants():
    facet = dataset_facets("mart.revenue")["columnLineage"]
    refunds = {("raw.refunds", "amount", "DIRECT TRANSFORMATION")}
    assert by_column(facet) == FROM_ORDERS | {"total": FROM_ORDERS["total"] | refunds}
    assert triples(facet["dataset"]) == {("raw.orders", "day", "INDIRECT GROUP_BY")}


def test_a_job_event_holds_only_that_jobs_column_lineage():
    outputs = {output["name"]: output["facets"] for output in job_event(LOAD.name)["outputs"]}
    assert {name: by_column(facets["columnLineage"]) for name, facets in outputs.items()} == {
        "mart.contacts": {"email": {("raw.customers", "email", "DIRECT IDENTITY")}},
        "mart.revenue": FROM_ORDERS,
    }


def test_the_lineage_facet_keeps_statements_apart_and_repeats_the_columns():
    entries = {entry["name"]: entry for entry in job_event(LOAD.name)["job"]["facets"]["lineage"]["entries"]}
    assert {name: {source["name"] for source in entry["inputs"]} for name, entry in entries.items()} == {
        "mart.contacts": {"raw.customers"},
        "mart.revenue": {"raw.orders"},
    }
    assert {name: triples(field["inputs"]) for name, field in entries["mart.revenue"]["fields"].items()} == FROM_ORDERS


def test_a_bare_select_has_inputs_and_no_outputs():
    event = job_event("check.sql")
    assert ([source["name"] for source in event["inputs"]], event["outputs"]) == (["mart.revenue"], [])


def test_inputs_carry_a_schema_only_where_one_is_known():
    inputs = {source["name"]: source["facets"] for source in job_event(LOAD.name)["inputs"]}
    assert inputs["raw.orders"] == {}
    city = {"name": "city", "type": "text", "ordinal_position": 1}
    assert inputs["raw.customers"]["schema"]["fields"] == [
        {"name": "email", "type": "text", "ordinal_position": 1},
        {"name": "address", "type": "struct", "ordinal_position": 2, "fields": [city]},
    ]


def test_an_incomplete_schema_claims_no_positions():
    assert dataset_facets("mart.contacts")["schema"]["fields"] == [{"name": "email"}]


def test_symlinks_and_possible_aliases_are_kept_apart():
    assert {key: body(facet) for key, facet in dataset_facets("raw.orders").items()} == {
        "datasetType": {"datasetType": "TABLE"},
        "symlinks": {"identifiers": [{"namespace": "s3://lake", "name": "orders", "type": "LOCATION"}]},
        "possible_alias": {"identifiers": [{"namespace": "file://shop", "name": "data/orders.csv"}]},
    }


def test_a_job_links_to_its_file_at_the_scanned_commit():
    commit = shop().sources[0].commit
    assert body(job_event(LOAD.name)["job"]["facets"]["sourceCodeLocation"]) == {
        "type": "git",
        "url": f"https://github.com/acme/shop/blob/{commit}/warehouse/etl/load%20marts.sql",
        "repoUrl": "https://github.com/acme/shop",
        "path": "warehouse/etl/load marts.sql",
        "version": commit,
        "contentSha256": SHA,
    }


def test_no_tier_rides_on_a_facet():
    text = json.dumps(events_of(shop()))
    assert [word for word in ("confidence", "grounded", "inferred", "speculative") if word in text] == []


def test_events_share_nothing_that_can_be_changed():
    def containers(value):
        if isinstance(value, dict | list):
            yield id(value)
            for member in value.values() if isinstance(value, dict) else value:
                yield from containers(member)

    both = [events_of(shop(), static_run=True), events_of(shop())]
    assert len(list(containers(both))) == len(set(containers(both)))


def test_the_event_time_is_given_in_utc():
    elsewhere = NOON.astimezone(timezone(timedelta(hours=9)))
    assert {event["eventTime"] for event in events_of(shop(), elsewhere)} == {"2026-01-02T12:00:00+00:00"}


def run_ids(graph, time=NOON):
    return {e["job"]["name"]: e["run"]["runId"] for e in events_of(graph, time, static_run=True) if "job" in e}


def test_a_static_runs_id_follows_content_and_neither_time_nor_commit():
    graph, before = shop(), run_ids(shop())
    assert len(set(before.values())) == len(graph.jobs)
    assert run_ids(replace(graph, sources=(Source("shop", commit="f" * 40),)), NOON + timedelta(days=1)) == before
    edited = tuple(replace(job, content_sha256="0" * 64) if job.id == REFUND else job for job in graph.jobs)
    after = run_ids(replace(graph, jobs=edited))
    assert {name for name in before if before[name] != after[name]} == {REFUND.name}


def test_building_events_does_not_import_the_client():
    code = (
        "import sys; from lineage_pipeline_tests.outputs.graphs import generation, NOON, RedactedGraph, shop;"
        "from lineage_pipeline.outputs.openlineage import build_events; build_events(generation(shop(), 0), NOON);"
        "print(sorted({'openlineage', 'dagster'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
