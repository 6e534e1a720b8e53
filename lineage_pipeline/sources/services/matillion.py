"""Matillion's Data Productivity Cloud, which tells of its pipelines' runs in OpenLineage's terms."""

from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.sdk.program.documents import dig
from lineage_pipeline.sources.connector import Objects, grouped
from lineage_pipeline.sources.http_connector import PAGE_SIZE, WebConnector

_WIDEST_WINDOW_DAYS = 30


class Matillion(WebConnector):
    needs = "API credentials of an account role that may read lineage"

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """It tells only of runs, and a pipeline that has not run lately may well exist."""
        return [path for path in vanished if self.selects(path.partition("/")[2])]

    def objects(self) -> Objects:
        jobs: dict[str, dict[bytes, records.Record]] = {}
        for event in self._events():
            name = event["job"]["name"]
            if self.selects(event["job"]["namespace"], name):
                known = jobs.setdefault(f"{event['job']['namespace'].rpartition('/')[2]}/{name}", {})
                known.update((repr(each).encode(), each) for each in _records(name, event))
        return ((path, [each for _, each in sorted(known.items())]) for path, known in jobs.items())

    def _events(self) -> Iterator[Any]:
        end, days = datetime.now(UTC), self.service.history_days or _WIDEST_WINDOW_DAYS
        for ago in range(0, days, _WIDEST_WINDOW_DAYS):
            since, before = (
                f"{end - timedelta(each):%Y-%m-%dT%H:%M:%SZ}" for each in (min(ago + _WIDEST_WINDOW_DAYS, days), ago)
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
                yield from (each["event"] for each in found)
                last = found


def _records(job: str, event: Any) -> Iterator[records.Record]:
    inputs, outputs = (
        [records.Ref(each["namespace"], each["name"]) for each in event.get(side) or ()]
        for side in ("inputs", "outputs")
    )
    yield records.Job(job, "pipeline")
    yield from (records.Edge(job, EdgeKind.READS, each) for each in inputs)
    for target, output in zip(outputs, event.get("outputs") or (), strict=True):
        fields = dig(output, "facets", "columnLineage", "fields") or {}
        rows = [
            (each["namespace"], each["name"], each["field"], name)
            for name, field in fields.items()
            for each in field["inputFields"]
        ]
        yield records.Edge(job, EdgeKind.WRITES, target)
        yield from (
            records.Flow(job, records.Ref(*source), target, derived=tuple(pairs)) for source, pairs in grouped(rows, 2)
        )
        # With several outputs and no columns, it is unknown which input feeds which.
        yield from (records.Flow(job, source, target) for source in inputs if len(outputs) == 1)
