"""Builds the snapshot of a scan from its OpenLineage events, which have less detail than its graph."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.graph.changes.scan import Code, ColumnFlow, ScanSnapshot, tokens
from lineage_pipeline.graph.store.lookup import Place


def of_events(file: Path) -> ScanSnapshot:
    manifest = file.with_name("manifest.json")
    try:
        events = msgspec.json.decode(decode(file.read_bytes()))["events"]
        is_ours = file.name == "openlineage.json" and manifest.is_file()
        found = ScanSnapshot(is_ours and msgspec.json.decode(manifest.read_bytes()).get("status") == "PARTIAL")
        for event in events:
            _take(event, found)
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}") from None
    except (msgspec.DecodeError, KeyError, TypeError, AttributeError):
        raise SettingsError(f'{file}: it is not OpenLineage events in the form {{"events": [...]}}') from None
    return found


def _take(event: dict[str, Any], found: ScanSnapshot) -> None:
    for dataset in filter(None, (event.get("dataset"), *event.get("inputs", ()), *event.get("outputs", ()))):
        fields = dataset.get("facets", {}).get("schema", {}).get("fields", ())
        node = _node(dataset)
        found.datasets[node] = tuple(field["name"] for field in fields) or found.datasets.get(node, ())
        found.owners[node] = _owners(dataset) or found.owners.get(node, ())
        found.defined.update([node] if fields else [])
        found.complete.update([node] if fields and "ordinal_position" in fields[0] else [])
    if "job" not in event:
        return
    job, facets = _node(event["job"]), event["job"].get("facets", {})
    path = facets.get("sourceCodeLocation", {}).get("path") or job.name
    found.jobs[job] = Code(path, 1, tokens(facets.get("sql", {}).get("query")))
    found.owners[job] = _owners(event["job"])
    for dataset in event.get("inputs", ()):
        found.edges.add((job, "reads", _node(dataset)))
        found.feeds[job, _node(dataset)] = tuple(map(_node, event.get("outputs", ())))
    for output in event.get("outputs", ()):
        found.edges.add((job, "writes", _node(output)))
        found.defined.add(_node(output))
        for column, source in _input_fields(output):
            src = Place(_node(source), source["field"])
            for how in source.get("transformations") or [{}]:
                flow = ColumnFlow(job, src, Place(_node(output), column), how.get("subtype", ""))
                found.flows[flow].add(how.get("description", ""))
            found.named[job, src] = found.jobs[job]


def _input_fields(output: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    lineage = output.get("facets", {}).get("columnLineage", {})
    for column, inputs in lineage.get("fields", {}).items():
        yield from ((column, field) for field in inputs["inputFields"])
    yield from (("", field) for field in lineage.get("dataset", ()))


def _owners(named: dict[str, Any]) -> tuple[str, ...]:
    return tuple(str(owner["name"]) for owner in named.get("facets", {}).get("ownership", {}).get("owners", ()))


def _node(named: dict[str, Any]) -> NodeId:
    return NodeId(str(named["namespace"]), str(named["name"]))
