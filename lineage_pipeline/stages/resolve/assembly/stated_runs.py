"""The `executes` edges that the settings state under `links`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.settings import StatedRun, dbt_cloud_label
from lineage_pipeline.core.plan.facts import Unit
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.resolve.rows import NodeRows

_STATED = Basis(Confidence.INFERRED, "the settings say that it runs this")
_DBT_KINDS = ("model", "seed", "snapshot")
_NOT_FOUND = (GapCode.JOB_NOT_FOUND, GapCode.LINK_NOT_STATED)
_SELECTOR = re.compile(
    r"(?P<parents>\+)?(?:(?P<method>tag|path|fqn):)?(?P<value>[^+:@]+?)(?:\.sql|[./]\*?)?(?P<children>\+)?"
)


class _NotFound(Exception):
    """A link names something that is in no source."""


class StatedRuns:
    """`gaps` are for the links that name what is in no source. `settled` are the jobs' gaps that a link answers."""

    def __init__(self, sources: Sequence[ExtractedSource], nodes: Mapping[NodeId, NodeRows]) -> None:
        self.edges: list[Edge] = []
        self.gaps: list[Gap] = []
        self.settled: set[Gap] = set()
        self._sources = sources
        self._nodes = nodes
        for source in sources:
            for link in source.links:
                try:
                    self._add(source.source.name, link)
                except _NotFound as error:
                    gap = Gap(GapCode.REFERENCE_NOT_FOUND, source.source.name, link.file, link.line, str(error))
                    self.gaps.append(gap)

    def _add(self, source: str, link: StatedRun) -> None:
        label = dbt_cloud_label(link.dbt_cloud_job) if link.dbt_cloud_job else ""
        named = self._labelled.get(label, ()) if label else [NodeId(source, link.job or "")]
        callers = [job for job in named if job.namespace == source and job in self._units]
        if not callers:
            raise _NotFound(
                f"nothing starts the dbt Cloud job {link.dbt_cloud_job}" if label else f"there is no job {link.job}"
            )
        targets = self._targets(source, link)
        for caller in callers:
            path, unit = self._units[caller]
            gaps = [gap for gap in self._nodes[caller].gaps if gap.code in _NOT_FOUND and gap.reason.startswith(label)]
            answered = gaps if label or len(gaps) == 1 else []  # Of several, it is not known which one is meant.
            at = Evidence(source, answered[0].file, answered[0].line) if answered else Evidence(source, path, unit.line)
            self.settled.update(answered)
            self.edges += (Edge(caller, EdgeKind.EXECUTES, job, _STATED, at) for job in sorted(targets - {caller}))

    def _targets(self, own_source: str, link: StatedRun) -> set[NodeId]:
        """With no `source`, they are in the link's own, or else in the one other that has them."""
        project = "" if link.dbt == "." else link.dbt
        if link.script:
            found = {job for source in self._sources if (job := NodeId(source.source.name, link.script)) in self._units}
        else:
            found = {job for kind in _DBT_KINDS for job in self._labelled.get(f"dbt:{project}:every {kind}", ())}
        having = {job.namespace for job in found}
        source = link.source or (having.pop() if len(having) == 1 else own_source)
        if not (found := {job for job in found if job.namespace == source}):
            what = f"job {link.script}" if link.script else f"dbt project in the folder {link.dbt}"
            raise _NotFound(f"the source {source} has no {what}")
        return {job for selector in link.select for job in self._selected(selector, project or "", found)} or found

    def _selected(self, selector: str, project: str, jobs: set[NodeId]) -> set[NodeId]:
        """As dbt reads `orders`, `marts.finance`, `tag:daily` and `+orders+`. A comma means both."""
        selected = set(jobs)
        for part in map(_SELECTOR.fullmatch, selector.split(",")):
            if part is None:
                raise _NotFound(f"the selector {selector} is not followed: use names, folders, `tag:` and `+`")
            named = {job for job in jobs if self._is_named(job, project, part["method"], part["value"])}
            selected &= {
                *named,
                *(self._relatives(named, jobs, EdgeKind.READS, EdgeKind.WRITES) if part["parents"] else ()),
                *(self._relatives(named, jobs, EdgeKind.WRITES, EdgeKind.READS) if part["children"] else ()),
            }
        if not selected:
            raise _NotFound(f"the selector {selector} selects nothing")
        return selected

    def _is_named(self, job: NodeId, project: str, method: str | None, value: str) -> bool:
        path, unit = self._units[job]
        if method == "tag":
            rows = self._nodes[job].rows
            return bool(rows and rows.value.job and value in rows.value.job.annotations.tags)
        if "/" in value:
            return path.removeprefix(f"{project}/").startswith((f"{value}/", f"{value}."))
        # The first of several parts may be the project's name, which is in no label.
        names = value.split(".")
        return all(f"dbt:{project}:{name}" in unit.labels for name in names[1:] or names)

    def _relatives(self, start: set[NodeId], jobs: set[NodeId], own: EdgeKind, theirs: EdgeKind) -> set[NodeId]:
        """At any distance: the jobs with an edge of the kind `theirs` to a table that these have their `own` to."""
        by_table = defaultdict(list)
        for job in jobs:
            for table in self._tables(job, theirs):
                by_table[table].append(job)
        found, pending = set(start), list(start)
        while pending:
            fresh = {other for table in self._tables(pending.pop(), own) for other in by_table[table]} - found
            found |= fresh
            pending += fresh
        return found

    def _tables(self, job: NodeId, kind: EdgeKind) -> Iterator[NodeId]:
        rows = self._nodes[job].rows
        return (edge.node for edge in (rows.value.edges if rows else ()) if edge.kind is kind)

    @cached_property
    def _units(self) -> dict[NodeId, tuple[str, Unit]]:
        """Each job's file and unit."""
        units = {}
        for source in self._sources:
            for file in source.files:
                for unit in file.facts.units:
                    job = NodeId(source.source.name, f"{file.path}#{unit.symbol}" if unit.symbol else file.path)
                    if (own := self._nodes.get(job)) and (own.has_job or own.idle_job):
                        units[job] = file.path, unit
        return units

    @cached_property
    def _labelled(self) -> dict[str, list[NodeId]]:
        labelled = defaultdict(list)
        for job, (_, unit) in self._units.items():
            for label in unit.labels:
                labelled[label].append(job)
        return labelled
