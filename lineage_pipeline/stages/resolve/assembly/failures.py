"""Turns files that could not be read or linked into gaps on their jobs and tables, and sets their status."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import FileRecord, FileStatus
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.stages.resolve.linking.index import Entry, Index


class Failures:
    def __init__(
        self, index: Index, file_gaps: Iterable[Gap], results: Mapping[Entry, tuple[Linked, Failure | None]]
    ) -> None:
        self.gaps: list[Gap] = []
        self._reasons: dict[tuple[str, str], str] = {}
        outlines: defaultdict[tuple[str, str], list[tuple[NodeId, Linked]]] = defaultdict(list)
        for entry, (linked, failure) in results.items():
            if entry.is_outline:
                outlines[entry.source, entry.file.path] += [(entry.job, linked)] if linked.edges else []
            elif failure:
                line = entry.unit.line if entry.unit.symbol else 0
                gap = Gap(failure.code, entry.source, entry.file.path, line, failure.reason)
                self.gaps += _on_targets(gap, entry.job, linked)
                # Unsettled columns are those of the last link, so that unit was read.
                for script in () if failure.code is GapCode.SCHEMAS_UNSETTLED else index.run_by(entry):
                    self._reasons.setdefault((script.source, script.file.path), failure.reason)
        for gap in file_gaps:
            units = outlines.get((gap.source, gap.file), ())
            self.gaps += [placed for job, linked in units for placed in _on_targets(gap, job, linked)] or [gap]

    def record(self, record: FileRecord) -> FileRecord:
        reason = self._reasons.get((record.source, record.path))
        return FileRecord(record.source, record.path, FileStatus.GAP, reason) if reason else record


def _on_targets(gap: Gap, job: NodeId, linked: Linked) -> Iterator[Gap]:
    """One for each dataset that the job writes."""
    targets = dict.fromkeys(edge.node for edge in linked.edges if edge.kind is EdgeKind.WRITES)
    if not targets or gap.code is GapCode.SCHEMAS_UNSETTLED:
        yield replace(gap, job=job)
        return
    for target in targets:
        yield replace(
            gap, reason=f"{gap.reason}, so the columns of {target.name} are not traced", job=job, dataset=target
        )
