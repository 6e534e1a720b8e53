import csv

from lineage_pipeline.outputs.openlineage import build_events
from lineage_pipeline_tests.outputs.graphs import NOON, annotated, generation, publish
from lineage_pipeline_tests.outputs.openlineage.validation import assert_valid_events


def facets_by_name():
    nodes = (event.get("job") or event["dataset"] for event in build_events(generation(annotated(), 0), NOON))
    return {node["name"]: node["facets"] for node in nodes}


def tags(facets):
    return {(tag.get("field"), tag["key"], tag["value"]) for tag in facets["tags"]["tags"]}


def test_owners_and_tags_reach_datasets_fields_and_jobs():
    facets = facets_by_name()
    assert facets["mart.revenue"]["ownership"]["owners"] == [{"name": "finance"}, {"name": "jo@example.com"}]
    assert tags(facets["mart.revenue"]) == {
        (None, "gold", "true"),
        (None, "sla", "06:00"),
        ("total", "tier", "1"),
        ("place.city", "coarse", "true"),
        ("place.city", "owner", "geo"),
    }
    assert facets["dags/night.py#night"]["ownership"]["owners"] == [{"name": "platform"}]
    assert tags(facets["dags/night.py#night"]) == {(None, "schedule", "@daily")}


def test_the_facets_are_valid():
    assert_valid_events(build_events(generation(annotated(), 0), NOON))


def test_nodes_without_data_are_in_no_event():
    assert set(facets_by_name()) == {"clicks", "mart.revenue", "dags/night.py#night", "etl/load marts.sql"}


def test_a_job_that_reads_a_topic_is_streaming():
    kinds = {
        name: facets["jobType"]["processingType"] for name, facets in facets_by_name().items() if "jobType" in facets
    }
    assert kinds == {"dags/night.py#night": "BATCH", "etl/load marts.sql": "STREAMING"}


def test_the_edge_list_names_the_kind_at_both_ends(tmp_path):
    publish(annotated(), tmp_path, vendor=False)
    rows = csv.DictReader((tmp_path / "lineage_edges.csv").read_text().splitlines())
    assert {(row["target_job_kind"], row["edge_kind"], row["src_kind"], row["extractor_id"]) for row in rows} == {
        ("page", "association", "table", ""),
        ("script", "schedules", "script", "sql"),
        ("script", "reads", "topic", "sql"),
        ("script", "runs_on", "compute", "sql"),
        ("script", "writes", "table", "sql"),
    }
