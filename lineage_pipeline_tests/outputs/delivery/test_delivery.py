import json
import sys

import pytest

from lineage_pipeline.outputs.openlineage.validation import validate
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.trees import commit_tree, write_tree

TWO_WRITES = "INSERT INTO x (c) SELECT a FROM s;\nINSERT INTO y (d) SELECT b FROM t;"
ETL = "sources: {etl: {type: folder, path: etl, dialect: postgres}}\n"


def taken(server):
    names = sorted((request.body.get("job") or request.body["dataset"])["name"] for request in server.requests)
    server.requests.clear()
    return names


def test_only_changes_are_sent_and_what_failed_is_sent_later(estate, monkeypatch):
    monkeypatch.setenv("CATALOG_TOKEN", "hG4kPz9vQw")
    commit_tree(estate.folder / "etl", {"a.sql": "DELETE FROM x", "b.sql": "DELETE FROM y"})
    refusals = {}
    with serving(
        lambda request: Reply({}, refusals.get((request.body.get("job") or {}).get("name"), refusals.get("*", 200)))
    ) as server:
        refusals["*"] = 401
        estate.sweep(f"{ETL}deliver: {{hub: {{type: http, url: '{server.url}', token_env: CATALOG_TOKEN}}}}")
        assert (estate.deliveries["hub"].waiting, server.requests[0].headers["Authorization"]) == (
            4,
            "Bearer hG4kPz9vQw",
        )
        assert len(taken(server)) == 1
        refusals |= {"*": 200, "a.sql": 400}
        estate.sweep()
        assert (taken(server), estate.deliveries["hub"].waiting) == (["a.sql", "b.sql", "public.x", "public.y"], 1)
        refusals.clear()
        commit_tree(estate.folder / "etl", {"README": "A new commit."})
        estate.sweep()
        assert taken(server) == ["a.sql"]
        (estate.folder / "etl/b.sql").unlink()
        estate.sweep()
        removals = [request.body.get("job") or request.body["dataset"] for request in server.requests]
        assert {facet["_deleted"] for dataset in removals for facet in dataset["facets"].values()} == {True}
        assert taken(server) == ["b.sql", "public.y"]
        estate.sweep()
        assert taken(server) == []
    assert estate.holds("hG4kPz9vQw") == []


@pytest.mark.parametrize(
    ("profile", "pairs", "removals"),
    [
        ("marquez", [["s", "t", "x", "y"]], 5),
        ("openmetadata", [["s", "x"], ["t", "y"]], 0),
    ],
)
def test_a_profile_wraps_jobs_in_runs_whose_datasets_list_their_columns(estate, profile, pairs, removals):
    write_tree(estate.folder / "etl", {"a.sql": TWO_WRITES, "keep.sql": "SELECT 1"})
    estate.sweep(f"{ETL}deliver: {{it: {{type: file, path: sent.ndjson, profile: {profile}}}}}")
    events = list(map(json.loads, (estate.folder / "sent.ndjson").read_text().splitlines()))
    runs = [[*event["inputs"], *event["outputs"]] for event in events if event.get("eventType") == "COMPLETE"]
    assert sorted([dataset["name"][-1] for dataset in run] for run in runs) == pairs
    assert {
        (field["name"], field["type"])
        for run in runs
        for dataset in run
        for field in dataset["facets"]["schema"]["fields"]
    } == {(name, "UNKNOWN") for name in "abcd"}
    (estate.folder / "etl/a.sql").unlink()
    estate.sweep()
    assert validate((estate.folder / "sent.ndjson").read_text()) == {
        "valid": True,
        "events": len(events) + removals,
        "problems": [],
    }


def test_kafka_gets_each_event_under_its_own_key(estate):
    from confluent_kafka import Consumer, Producer, TopicPartition

    cluster = Producer({"test.mock.num.brokers": 1})  # librdkafka's own mock broker, on loopback.
    (broker,) = cluster.list_topics(timeout=30).brokers.values()
    address = f"{broker.host}:{broker.port}"
    write_tree(estate.folder / "etl", {"a.sql": "DELETE FROM x"})
    estate.sweep(
        f"{ETL}deliver: {{bus: {{type: kafka, topic: lineage, settings: {{bootstrap.servers: '{address}'}}}}}}"
    )
    consumer = Consumer({"bootstrap.servers": address, "group.id": "test", "enable.metrics.push": False})
    consumer.assign(
        [
            TopicPartition("lineage", number, 0)
            for number in cluster.list_topics("lineage", 30).topics["lineage"].partitions
        ]
    )
    messages = consumer.consume(2, timeout=30)
    consumer.close()
    assert {(message.key().partition(b":")[0], "job" in json.loads(message.value())) for message in messages} == {
        (b"job", True),
        (b"dataset", False),
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"DIRECT"', '"INDIRECT"'),
        ('"_producer"', '"producer"'),
        ("+00:00", ""),
        ("$defs/JobEvent", "$defs/RunEvent"),
        ('"field":', '"column":'),
        ("}\n", "\n"),
    ],
)
def test_validate_passes_our_events_and_finds_each_fault(estate, lineage, old, new):
    write_tree(estate.folder / "etl", {"a.sql": TWO_WRITES})
    estate.sweep(ETL)
    assert [lineage("validate", f"lineage-out/openlineage.{ending}").out for ending in ("json", "ndjson")] == [
        "5 events, 0 problems\n"
    ] * 2
    write_tree(
        estate.folder, {"bad.ndjson": (estate.folder / "lineage-out/openlineage.ndjson").read_text().replace(old, new)}
    )
    assert lineage("validate", "bad.ndjson").code == 3


def test_without_kafkas_driver_the_extra_is_named_and_no_traceback_is_logged(estate, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "confluent_kafka", None)
    write_tree(estate.folder / "etl", {"a.sql": "DELETE FROM x"})
    estate.sweep(f"{ETL}deliver: {{bus: {{type: kafka, topic: lineage}}}}")
    assert estate.deliveries["bus"].error == "its driver is missing: install lineage-pipeline[kafka]"
    assert caplog.text == ""


def test_an_event_too_large_for_kafka_holds_up_no_other(estate):
    from confluent_kafka import Producer

    cluster = Producer({"test.mock.num.brokers": 1})
    (broker,) = cluster.list_topics(timeout=30).brokers.values()
    columns = ", ".join(f"column_{number}" for number in range(100))
    write_tree(estate.folder / "etl", {"a.sql": "DELETE FROM x", "wide.sql": f"SELECT {columns} FROM x"})
    settings = f"{{bootstrap.servers: '{broker.host}:{broker.port}', message.max.bytes: '1500'}}"
    estate.sweep(f"{ETL}deliver: {{bus: {{type: kafka, topic: lineage, settings: {settings}}}}}")
    delivered = estate.deliveries["bus"]
    assert (delivered.sent, delivered.refusals) == (2, ("wide.sql: it is larger than `message.max.bytes` allows",))
