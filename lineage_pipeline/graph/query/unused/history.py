"""What query logs, a warehouse's history and run events say of a table."""

from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.nodes import Dataset, Job
from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.graph.store.lookup import Store

_RECORDED = "kind = 'query' OR json_extract(record, '$.file') LIKE 'history/%' AND instr(record, '\"records\"')"


class History:
    """Each shape of statement that was seen to run is a job. `queried` are the tables that one only selects from."""

    def __init__(self, store: Store) -> None:
        self._store = store
        jobs = store.records(Job, "jobs", _RECORDED)
        self._last_runs = {job.id: dict(job.annotations.meta).get("runtime.last_run") for job in jobs}
        where = f"kind = 'reads' AND job IN (SELECT node FROM jobs WHERE {_RECORDED})"
        self.queried = {read.node for read in store.records(Edge, "edges", where) if not read.feeds}

    def of(self, dataset: Dataset) -> Answer | None:
        """None where nothing was recorded that could tell."""
        written = dict(dataset.annotations.meta).get("runtime.last_written")
        if not self._last_runs and not written:
            return None
        reads, writes = (
            [
                self._last_runs[edge.job]
                for edge in self._store.edges_to(dataset.id, kind)
                if edge.job in self._last_runs
            ]
            for kind in (EdgeKind.READS, EdgeKind.WRITES)
        )
        return {
            "reads": len(reads),
            "writes": len(writes),
            "last_read": max(filter(None, reads), default=None),
            "last_written": max(filter(None, [written, *writes]), default=None),
        }
