"""Compares the snapshots of two scans, for `lineage diff`, and says which changes are breaking."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.graph.changes.snapshots import Code, ColumnFlow, ScanSnapshot, snapshots, tokens
from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.graph.store.lookup import Place

_LITERAL = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|(?<![\w.])\d[\d.]*""")


class Break(NamedTuple):
    """A dataset or a column that is removed, and the job that still uses it, if one does."""

    place: Place
    job: NodeId | None
    at: Code | None

    @property
    def message(self) -> str:
        verb = "uses" if self.place.column else "reads"
        return f"{self.place} is removed" + (f", and {self.job.name} still {verb} it" if self.job else "")

    def __str__(self) -> str:
        return f"{self.message} ({self.at.file}:{self.at.line})" if self.at else self.message


class Difference:
    """The datasets that were `removed` or `added`, and the columns that the others have `lost` or `gained`."""

    def __init__(self, base: ScanSnapshot, head: ScanSnapshot) -> None:
        self.base, self.head = base, head
        # A table whose definition is gone stays in the graph for as long as something reads it.
        self.removed = (base.datasets.keys() - head.datasets.keys()) | (base.defined - head.defined)
        self.added = head.datasets.keys() - base.datasets.keys()
        kept = [node for node in base.datasets if node not in self.removed]
        self.lost = {Place(node, name) for node in kept for name in _lost_columns(base, head, node)}
        self.lost |= _no_longer_filled(base, head)
        self.gained = [
            Place(node, name) for node in kept for name in head.datasets[node] if name not in base.datasets[node]
        ]
        self.breaks = [*_removed_datasets(self.removed, head), *_still_used(self.lost, base, head)]
        self.expressions = dict(_changed_expressions(base, head))


def diff(base: str | PathLike[str], head: str | PathLike[str], allow_partial: bool = False) -> Answer:
    """What differs between two output folders or `openlineage.json` files, and the `exit_code` that CI should give."""
    before, after = snapshots(Path(base), Path(head))
    return compare(before, after, allow_partial=allow_partial)


def compare(base: ScanSnapshot, head: ScanSnapshot, *, allow_partial: bool) -> Answer:
    if not allow_partial and (sides := [name for name, side in (("base", base), ("head", head)) if side.partial]):
        raise LineageError(
            f"The {' and the '.join(sides)} scan is PARTIAL, so what it lacks may not have been removed. "
            "Pass --allow-partial to compare it anyway."
        )
    difference = Difference(base, head)
    shared_jobs = sorted(base.jobs.keys() & head.jobs.keys())
    breaking = [
        {"message": broken.message, "file": broken.at and broken.at.file, "line": broken.at and broken.at.line}
        for broken in difference.breaks
    ]
    jobs_removed = _names(base.jobs.keys() - head.jobs.keys())
    changes = {
        "datasets_removed": _names(difference.removed),
        "datasets_added": _names(difference.added),
        "columns_removed": sorted(map(str, difference.lost)),
        "columns_added": sorted(map(str, difference.gained)),
        "jobs_removed": jobs_removed,
        "jobs_added": _names(head.jobs.keys() - base.jobs.keys()),
        "jobs_changed": [job.name for job in shared_jobs if base.jobs[job].tokens != head.jobs[job].tokens],
        "edges_removed": sorted(f"{job.name} {kind} {node.name}" for job, kind, node in base.edges - head.edges),
        "edges_added": sorted(f"{job.name} {kind} {node.name}" for job, kind, node in head.edges - base.edges),
        "column_edges_removed": sorted(map(_flow, base.flows.keys() - head.flows.keys())),
        "column_edges_added": sorted(map(_flow, head.flows.keys() - base.flows.keys())),
        "expressions_changed": sorted({*difference.expressions.values()}),
    }
    return {
        "exit_code": 1 if breaking else 2 if jobs_removed else 0,
        "changed": any(changes.values()),
        "partial": base.partial or head.partial,
        "breaking": breaking,
        "changes": changes,
    }


def _lost_columns(base: ScanSnapshot, head: ScanSnapshot, node: NodeId) -> set[str]:
    """A list that may be incomplete proves no removal."""
    return set(base.datasets[node]) - set(head.datasets[node]) if node in head.complete else set()


def _no_longer_filled(base: ScanSnapshot, head: ScanSnapshot) -> set[Place]:
    """Of a table whose columns were not all known, one that was filled and named is known to have been there."""
    named = {place for _, place in base.named}
    filled = {flow.dst for flow in base.flows if flow.dst and flow.dst.column and flow.dst in named}
    return {
        place
        for place in filled
        if place.node in head.complete
        and place.node not in base.complete
        and place.column.lower() not in map(str.lower, head.datasets[place.node])
    }


def _removed_datasets(removed: Iterable[NodeId], head: ScanSnapshot) -> Iterator[Break]:
    readers: dict[NodeId, list[NodeId]] = {}
    for job, _, node in sorted(edge for edge in head.edges if edge[1] == "reads"):
        readers.setdefault(node, []).append(job)
    for node in sorted(removed):
        for job in readers.get(node, ()):
            yield Break(Place(node), job, head.jobs.get(job))
        if node not in readers:
            yield Break(Place(node), None, None)


def _still_used(lost: set[Place], base: ScanSnapshot, head: ScanSnapshot) -> Iterator[Break]:
    """A bare name that its table has lost may get no edge, so a job that has not changed counts with its old ones."""
    unchanged = {job for job, code in head.jobs.items() if job in base.jobs and base.jobs[job].tokens == code.tokens}
    uses = {
        (job, place): at
        for (job, place), at in base.named.items()
        if place in lost
        and job in unchanged
        and (job, "reads", place.node) in head.edges
        and _spells(head.jobs[job], place.column)
    }
    uses |= {use: at for use, at in head.named.items() if use[1] in lost}
    for (job, place), at in sorted(uses.items()):
        yield Break(place, job, at)


def _spells(code: Code, column: str) -> bool:
    return any(token.strip("\"'").lower() == column.lower() for token in code.tokens)


def _changed_expressions(base: ScanSnapshot, head: ScanSnapshot) -> Iterator[tuple[ColumnFlow, str]]:
    for flow in base.flows.keys() & head.flows.keys():
        subject = flow.dst or flow.job.name
        # A graph of 0.1.0 has no waypoints, and one that gains them has not changed by that.
        before, after = base.passed.get(flow, {}), head.passed.get(flow, {})
        if before and (new := after.keys() - before) and (inside := _change(set(before), set(after))):
            at = min(after[expression] for expression in new)
            yield flow, f"{subject}: {inside}, in {at.file}:{at.line}"
        elif change := _change(base.flows[flow], head.flows[flow]):
            yield flow, f"{subject}: {change}"


def _change(before: set[str], after: set[str]) -> str | None:
    before = _masked_like(before, after)
    if before == after or {*map(tokens, before)} == {*map(tokens, after)}:
        return None
    old, new = "; ".join(sorted(before - after)), "; ".join(sorted(after - before))
    return f"{old or 'nothing'} becomes {new or 'nothing'}"


def _masked_like(expressions: set[str], others: set[str]) -> set[str]:
    """Where the head withholds more, as when it declares a column personal, the base must not give the values away."""
    text, other_text = " ".join(expressions), " ".join(others)
    if other_text.count(MASK) <= text.count(MASK):
        return expressions
    shown = set(_LITERAL.findall(other_text))

    def withheld(found: re.Match[str]) -> str:
        quote = "" if found[0][0].isdigit() else found[0][0]
        is_name = quote == '"' and f'"{MASK}"' not in shown
        return found[0] if is_name or found[0] in shown else quote + MASK + quote

    return {_LITERAL.sub(withheld, expression) for expression in expressions}


def _flow(flow: ColumnFlow) -> str:
    return f"{flow.src or 'a constant'} -> {flow.dst or 'a result'} ({flow.subtype.lower()}, in {flow.job.name})"


def _names(nodes: Iterable[NodeId]) -> list[str]:
    return sorted(node.name for node in nodes)
