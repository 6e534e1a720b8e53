"""Finds the files that were read again, but cannot be linked as they were, because a stand-in gives only tables.

Such a file calls a routine in a kept file, includes it, or uses its dbt model or macro. While it is unchanged, it keeps
its published rows too. So do the files that would in turn lose the columns of its tables.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.workspace.upgrades.published import File, FileRows, cited
from lineage_pipeline.workspace.upgrades.stand_ins import LinkInput

_NOT_RENDERED = (GapCode.REFERENCE_NOT_FOUND, GapCode.TEMPLATE_HOLE, GapCode.TEMPLATE_UNREADABLE)


class _Tie(NamedTuple):
    """A file's rows use a node or a column. The other `file` holds code behind that, or only `declares` the table."""

    file: File
    node: NodeId | None
    column: str
    declares: bool


def dependants(
    files: Mapping[File, LinkInput], before: Mapping[File, FileRows], now: Mapping[File, FileRows]
) -> set[File]:
    """`before` are the published rows, and `now` those that were linked with the stand-ins."""
    stand_ins = {name for name, file in files.items() if file.is_stand_in}
    jobs = {job.id: file for file, rows in before.items() for job in rows.jobs}
    owners = jobs | {dataset.id: file for file, rows in before.items() for dataset in rows.datasets}
    needed_by: defaultdict[File, set[File]] = defaultdict(set)
    for name, file in files.items():
        old, new = before.get(name) or FileRows(), now.get(name) or FileRows()
        if name in stand_ins or not any(job.content_sha256 == file.sha256 for job in old.jobs):
            continue
        lost = set(_ties(old, owners, jobs)) - set(_ties(new, owners, jobs))
        if any(tie.file not in files for tie in lost):  # A deleted file explains the loss.
            continue
        doubts = _doubts(new) - _doubts(old)
        for tie in lost:
            if not tie.declares or (doubts and tie.file not in stand_ins):
                needed_by[tie.file].add(name)
        if file.links_late and any(code in _NOT_RENDERED for code, _ in doubts):
            needed_by[_project_of(file)].add(name)
    found: set[File] = set()
    pending = [*stand_ins, *{_project_of(files[name]) for name in stand_ins}]
    while pending:
        fresh = needed_by.pop(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found


def _project_of(linked: LinkInput) -> File:
    """No row shows which macros a dbt model uses, so it may need any file of its format in its source."""
    return linked.file[0], f"*.{linked.format}"


def _doubts(rows: FileRows) -> set[tuple[GapCode, NodeId | None]]:
    """Its gaps. A table whose name is only guessed counts as one."""
    guessed = (edge.node for edge in rows.edges if edge.basis.confidence is Confidence.SPECULATIVE)
    return {*((gap.code, gap.dataset) for gap in rows.gaps), *((GapCode.REFERENCE_NOT_FOUND, node) for node in guessed)}


def _ties(rows: FileRows, owners: Mapping[NodeId, File], jobs: Container[NodeId]) -> Iterator[_Tie]:
    for edge in rows.edges:
        yield _Tie(cited(edge.evidence), edge.node, "", declares=False)
        if edge.node in owners:
            yield _Tie(owners[edge.node], edge.node, "", declares=edge.node not in jobs)
    for used in rows.column_edges:
        for evidence in used.evidence, *(waypoint.evidence for waypoint in used.waypoints):
            yield _Tie(cited(evidence), used.src, used.src_column, declares=False)
        if used.src and used.src in owners:
            yield _Tie(owners[used.src], used.src, used.src_column, declares=True)
