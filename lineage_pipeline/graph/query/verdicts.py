"""What a change does to one use of a name. Each rule looks at the rows of one job only.

`impact_search.py` chains these verdicts into an answer. The report exports them, and its page chains them alike.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Position, Role
from lineage_pipeline.core.model.families import FROM_CHILD, IN_FOLDER, THROUGH_LOCATION
from lineage_pipeline.core.model.fields import FieldUse, below
from lineage_pipeline.core.model.nodes import DatasetKind, Evidence, Job, NodeId
from lineage_pipeline.core.model.references import Reference, ReferenceRole

EFFECTS = ("fails", "passes", "changes")
FIELDS_UNKNOWN = Basis(Confidence.INFERRED, "the dashboard uses this table, and which columns is not known")
# One error ends the whole of these, while the statements of a script may have nothing to do with each other.
_ROUTINES = ("procedure", "function", "trigger")
_SHOWN_ELSEWHERE = {FROM_CHILD, IN_FOLDER, THROUGH_LOCATION}


class Verdict(NamedTuple):
    effect: str
    reason: str


READS_ITS_ROWS = Verdict("changes", "reads its rows")
USES_ITS_TABLE = Verdict("changes", "uses its table")
LOSES_A_KEY = Verdict("changes", "a NATURAL JOIN would stop comparing it")


def manner_of(edge: ColumnEdge) -> tuple[object, ...]:
    """All that the verdicts on a single edge depend on. The report works them out once for each manner."""
    return edge.role, edge.named, edge.position, not edge.named and is_natural_key(edge)


def on_lost_column(edge: ColumnEdge, change: str) -> Verdict | None:
    """For a use of a column that is renamed or dropped."""
    is_drop = change == "drop"
    if edge.named:
        return Verdict("fails", f"names it ({edge.role.lower()})")
    if is_drop and edge.position is not Position.IGNORED:
        return Verdict("fails", "relies on its position")
    if edge.role is Role.REFERENCE or edge.position is Position.DECIDES:
        return None
    if edge.role is Role.IDENTITY:
        return Verdict("passes", "takes it through a star")
    return _on_unnamed_use(edge, change)


def on_lost_field(edge: ColumnEdge, change: str, field: str) -> Verdict | None:
    """For a use of a field that is renamed or dropped, or of the struct or the document that holds it."""
    rest = below(edge.paths.src, field)
    is_starred = rest == "" and edge.paths.use is FieldUse.STARRED
    if rest is not None and not is_starred:
        return Verdict("fails", f"names it ({edge.role.lower()})")
    if edge.keeps_fields:
        return Verdict("passes", "takes it through a star" if is_starred else "copies what holds it")
    return _on_unnamed_use(edge, change)


def _on_unnamed_use(edge: ColumnEdge, change: str) -> Verdict | None:
    return on_new_values(edge) if change == "drop" or edge.role not in (Role.GROUP_BY, Role.SORT) else None


def on_lost_column_together(
    edges: Sequence[ColumnEdge], change: str, field: str = ""
) -> list[tuple[Verdict | None, bool]]:
    """For all uses of one column or of its `field`: each one's verdict, and whether the lost name travels on by it.

    One use that fails takes down the others of its statement.
    """
    alone = [on_lost_field(edge, change, field) if field else on_lost_column(edge, change) for edge in edges]
    failing = {
        (edge.job, edge.dst): verdict.reason
        for edge, verdict in zip(edges, alone, strict=True)
        if verdict and verdict.effect == "fails"
    }
    together: list[tuple[Verdict | None, bool]] = []
    for edge, verdict in zip(edges, alone, strict=True):
        travels = verdict is not None and verdict.effect == "passes"
        if verdict and verdict.effect != "fails" and (failure := failing.get((edge.job, edge.dst))):
            together.append((Verdict("fails", f"{verdict.reason}, but also {failure}"), travels))
        else:
            together.append((verdict, travels))
    return together


def on_new_values(edge: ColumnEdge) -> Verdict | None:
    return Verdict("changes", f"uses its values ({edge.role.lower()})") if carries_values(edge) else None


def carries_values(edge: ColumnEdge) -> bool:
    return edge.role is not Role.REFERENCE


def on_writer_of_lost_column(write: Edge, change: str, *, is_named: bool) -> Verdict | None:
    if is_named:
        return Verdict("fails", "writes it by name")
    return Verdict("fails", "writes it by position") if write.by_position and change == "drop" else None


def on_writer_of_lost_field(write: Edge, edge: ColumnEdge, field: str) -> Verdict | None:
    """One that builds it for a table that is there already has a value that would no longer fit."""
    is_there = write.by_position or edge.dst_column in write.names
    return Verdict("fails", "writes it") if is_there and below(edge.paths.dst, field) is not None else None


def on_writer_of_lost_table(write: Edge, declared_in: tuple[str, str] | None) -> Verdict | None:
    """The file that declares the table is the one that is edited."""
    return None if declared_in == (write.evidence.source, write.evidence.file) else Verdict("fails", "writes it")


def on_reader_of_lost_table(reasons: set[str]) -> Verdict:
    """`reasons` say why the reader has an edge from the table."""
    if reasons and reasons <= _SHOWN_ELSEWHERE:
        return Verdict("changes", "reads a table that shows its rows")
    return Verdict("fails", "reads it")


def on_output_of_failing(job: Job | None) -> Verdict | None:
    """A routine that fails fills none of its other tables either."""
    return Verdict("changes", "is written by a routine that breaks") if job and job.kind in _ROUTINES else None


def firing(write: Edge, trigger_read: Edge) -> Edge | None:
    """The call that a write amounts to, if it fires the trigger that has this read of its table."""
    if write.job == trigger_read.job or set(write.events).isdisjoint(trigger_read.events):
        return None
    return Edge(write.job, EdgeKind.EXECUTES, trigger_read.job, write.basis.weakest(trigger_read.basis), write.evidence)


def on_caller(called: NodeId, *, is_silent: bool) -> Verdict:
    return Verdict("fails", f"runs {called.name}, which {'goes wrong' if is_silent else 'fails'}")


def is_stopped_by(call: Edge, job: Job | None, output: DatasetKind, places: Iterable[Evidence]) -> bool:
    """Whether a failing call keeps its job from filling an output, whose code is at these `places`.

    A view needs no run. A SQL script runs from the top, so what it has finished before the call stands.
    """
    if output is DatasetKind.VIEW:
        return False
    at = call.evidence
    if not (job and job.kind == "script" and at.file.lower().endswith(".sql")):
        return True
    return any(place.file != at.file or place.line >= at.line for place in places)


def is_natural_key(edge: ColumnEdge) -> bool:
    return edge.role is Role.JOIN and not edge.named and edge.expression.endswith("NATURAL JOIN")


def other_meanings(edge: ColumnEdge, naming: Sequence[ColumnEdge], references: Iterable[Reference]) -> list[str]:
    """What a lost name would mean to the statement of this edge, if no use of it there would fail.

    `naming` and `references` are the edges and the places by which the edge's job names the column.
    """
    uses = [at for at in references if at.fallback or (at.editable and at.role is not ReferenceRole.DEFINITION)]
    if any(other.dst != edge.dst for other in naming):
        lines = {(other.evidence.file, other.evidence.line) for other in naming if other.dst == edge.dst}
        uses = [at for at in uses if (at.file, at.line) in lines]
    meanings = {at.fallback for at in uses}
    return [] if "" in meanings else sorted(meanings)


def on_other_meanings(meanings: Sequence[str]) -> Verdict:
    return Verdict("fails", f"the name would come to mean {', '.join(meanings)}")


def is_by_name(reference: Reference) -> bool:
    """A star is not. A word in code that does not parse cannot be edited either, but is as long as the name."""
    is_a_word = reference.end_position - reference.position == len(reference.column) > len("*")
    return reference.editable or not reference.column or is_a_word
