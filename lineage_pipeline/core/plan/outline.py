"""Cuts a unit down to the datasets that each step reads and writes, for a unit that could not be linked in full."""

from collections.abc import Iterator, Sequence

from msgspec.structs import astuple, replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.plan import query, steps
from lineage_pipeline.core.plan.query import Change, Join, Joined, Location, Name, Node, Plan, Read, Select, Write
from lineage_pipeline.core.plan.steps import Body, Step

OUTLINED = Basis(Confidence.INFERRED, "named in code whose columns could not be traced")


def outline(body: Body) -> Body:
    """`INSERT INTO t SELECT a FROM u` still reads `u` and writes `t`, and says nothing of `a`."""
    signature = body.signature and replace(body.signature, opaque=True)
    return replace(body, steps=(steps.WithConfidence(1, OUTLINED, _outlined(body.steps)),), signature=signature)


def _outlined(program: Sequence[Step]) -> tuple[Step, ...]:
    return tuple(kept for step in program for kept in _outlined_step(step))


def _outlined_step(step: Step) -> Iterator[Step]:
    match step:
        case steps.Inline() if step.references_only:
            return
        case steps.Repeat() | steps.WithConfidence() | steps.Within() | steps.OnConnection():
            yield replace(step, steps=_outlined(step.steps))
        case steps.Choose():
            yield replace(step, arms=tuple(map(_outlined, step.arms)))
        case steps.Define() if step.rows and step.name:
            yield replace(step, rows=None, complete=False)
            filling = tuple(_table_edges(step.line, Change((Write(step.name, query.WriteMode.INSERT, step.rows),))))
            if step.kind is DatasetKind.VIEW and isinstance(step.name, Name):
                yield steps.InView(step.line, step.name, filling)
            else:
                yield from filling
        case steps.Run() | steps.Assign() | steps.Cursor():
            yield from _table_edges(step.line, step)
        case steps.MentionQuery():
            return
        case steps.Declare():
            yield from _table_edges(step.line, step)
            yield replace(step, initial=None)
        case steps.Invoke():
            yield replace(step, call=replace(step.call, arguments=()))
        case _:
            yield step


def _table_edges(line: int, statement: Node) -> Iterator[Step]:
    """Each of the statement's targets is fed by all that it reads."""
    nodes = list(nodes_below(statement))
    ctes = {(node.name.lower(),) for node in nodes if isinstance(node, query.Cte)}
    ctes.update((query.EXCLUDED,) for node in nodes if isinstance(node, Write) and node.on_conflict)

    def is_dataset(source: Name | Location) -> bool:
        return isinstance(source, Location) or tuple(map(str.lower, source.parts)) not in ctes

    reads = (node for node in nodes if isinstance(node, Read) and not node.is_target and not node.is_cursor)
    inputs = [read for read in reads if is_dataset(read.source)]
    joined: Plan | None = Join(inputs[0], tuple(Joined(read, line) for read in inputs[1:])) if inputs else None
    rows = Select(joined, ())
    # Which of several tables an UPDATE changes depends on its columns.
    targets = [node.target for node in nodes if isinstance(node, Write) and not node.other_targets]
    writes = tuple(
        Write(target, query.WriteMode.INSERT, rows, by_name=True) for target in targets if is_dataset(target)
    )
    if writes or inputs:
        yield steps.Run(line, Change(writes) if writes else rows)
    elif calls := [replace(node, arguments=()) for node in nodes if isinstance(node, query.Call)]:
        # `SELECT fill()` may lend a temporary table, which the function would otherwise take for a dataset.
        yield steps.Run(line, Select(None, tuple(query.Item("", call, "", line) for call in calls)))


def nodes_below(root: object) -> Iterator[Node]:
    """Without recursion, since depth may be why linking failed. A query on another server has names of its own."""
    pending: list[object] = [root]
    while pending:
        node = pending.pop()
        if type(node) is tuple:
            pending += reversed(node)
        elif isinstance(node, Node) and type(node) is not query.Elsewhere:
            yield node
            if type(node) is not query.Ref:  # The commonest by far, and it holds no other.
                pending += reversed(astuple(node))
