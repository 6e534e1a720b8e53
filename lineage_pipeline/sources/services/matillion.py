"""Reads pipeline runs from Matillion's Data Productivity Cloud, which reports them as OpenLineage events."""

from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sources.connector import Objects, grouped
from lineage_pipeline.sources.http_connector import PAGE_SIZE, WebConnector

_WIDEST_WINDOW_DAYS = 30


class Matillion(WebConnector):
    needs = "API credentials of an account role that may read lineage"
    token_audience = "https://api.matillion.com"

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """It tells only of runs, and a pipeline that has not run lately may well exist."""
        return [path for path in vanished if self.selects(path.partition("/")[2])]

    def objects(self) -> Objects:
        jobs: dict[str, dict[bytes, records.Record]] = {}
        for event in self._events():
            name = event["job"]["name"]
            if self.selects(event["job"]["namespace"], name):
                known = jobs.setdefault(f"{event['job']['namespace'].rpartition('/')[2]}/{name}", {})
                known.update((repr(record).encode(), record) for record in _records(name, event))
        return ((path, [event for _, event in sorted(known.items())]) for path, known in jobs.items())

    def _events(self) -> Iterator[Any]:
        end, days = datetime.now(UTC), self.service.history_days or _WIDEST_WINDOW_DAYS
        for ago in range(0, days, _WIDEST_WINDOW_DAYS):
            since, before = (
                f"{end - timedelta(back):%Y-%m-%dT%H:%M:%SZ}" for back in (min(ago + _WIDEST_WINDOW_DAYS, days), ago)
            )
            last = None
            for page in count():
                found = self.client.get(
                    "v1/lineage/events", generatedFrom=since, generatedBefore=before, page=page, size=PAGE_SIZE
                )["results"]
                if not found:
                    break
                if found == last:
                    raise SourceError("v1/lineage/events gave the same page twice")
                yield from (entry["event"] for entry in found)
                last = found


def _records(job: str, event: Any) -> Iterator[records.Record]:
    inputs, outputs = (
        [records.Ref(dataset["namespace"], dataset["name"]) for dataset in event.get(side) or ()]
        for side in ("inputs", "outputs")
    )
    yield records.JobRecord(job, "pipeline")
    yield from (records.EdgeRecord(job, EdgeKind.READS, dataset) for dataset in inputs)
    for target, output in zip(outputs, event.get("outputs") or (), strict=True):
        fields = dig(output, "facets", "columnLineage", "fields") or {}
        rows = [
            (source["namespace"], source["name"], source["field"], name)
            for name, field in fields.items()
            for source in field["inputFields"]
        ]
        yield records.EdgeRecord(job, EdgeKind.WRITES, target)
        yield from (
            records.FlowRecord(job, records.Ref(*source), target, derived=tuple(pairs))
            for source, pairs in grouped(rows, 2)
        )
        # With several outputs and no columns, it is unknown which input feeds which.
        yield from (records.FlowRecord(job, source, target) for source in inputs if len(outputs) == 1)
