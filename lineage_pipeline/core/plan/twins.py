"""Tells apart the statements of a script, and takes out those that its callers have read with their own values.

By itself, `INSERT INTO {schema}.orders` names a table with a hole. Once a caller has it as `sales.orders`, the
script's own statement is a *twin* of the caller's, and would only add a second node for the same table.
"""

import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from msgspec.structs import replace

from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.outline import nodes_below
from lineage_pipeline.core.plan.query import Location, Name, Write
from lineage_pipeline.core.plan.steps import Step

_WRAPPERS = (steps.Within, steps.WithConfidence, steps.OnConnection, steps.Repeat)
# These add no node, and the statements that stay may rely on them.
_ALWAYS_KEPT = (steps.Relate, steps.Order, steps.PlaceJob, steps.Use, steps.Fill)
_VARIABLES = (steps.Assign, steps.Declare, steps.Cursor)
_FRAME = "#frame"

Server = tuple[str, ...]


def statements_in(program: Iterable[Step], file: str, server: Server = ()) -> Iterator[tuple[Step, str, Server]]:
    """Each step that holds no others, with the file whose lines it cites and the connection that it runs on."""
    for step in program:
        if isinstance(step, steps.Within):
            yield from statements_in(step.steps, step.path, server)
        elif isinstance(step, steps.OnConnection):
            yield from statements_in(step.steps, file, (step.server, step.database, step.schema))
        elif isinstance(step, _WRAPPERS):
            yield from statements_in(step.steps, file, server)
        elif isinstance(step, steps.Choose):
            yield from statements_in((inner for arm in step.arms for inner in arm), file, server)
        else:
            yield step, file, server


def names_in(statement: Step) -> frozenset[str]:
    """Of tables, files and routines, in lower case. Frames are left out, since each reading numbers them anew."""
    return frozenset(name for name in _all_names(statement) if not name.startswith(_FRAME))


def statement_key(statement: Step, file: str) -> int:
    """The same in every reading of a script that gives the statement the same names."""
    kind = statement.code if isinstance(statement, steps.Report) else type(statement).__name__
    return checksum_of(file, statement.line, kind, *sorted(names_in(statement)))


def checksum_of(*parts: object) -> int:
    return zlib.crc32("\0".join(map(str, parts)).encode(errors="replace"))


def without_twins(program: Sequence[Step], file: str, twins: Container[int]) -> tuple[Step, ...]:
    """`twins` holds keys of statements. One that fills a frame or a temporary table stays while another needs it."""
    statements = [(step, statement_key(step, path) in twins) for step, path, _ in statements_in(program, file)]
    temporary = {name for step, _ in statements if _is_temporary(step) for name in _filled_by(step)}
    kept: dict[int, Step] = {}
    needed: set[str] = set()
    for step, is_twin in reversed(statements):
        is_only_a_means = is_twin or (_is_temporary(step) and not names_in(step))
        is_needed = not needed.isdisjoint(_filled_by(step) & temporary) or (isinstance(step, _VARIABLES) and needed)
        if isinstance(step, _ALWAYS_KEPT):
            kept[id(step)] = step
        elif not isinstance(step, steps.MentionQuery) and (is_needed or not is_only_a_means):
            kept[id(step)] = step
            needed |= _all_names(step)
    gone = temporary - {name for step in kept.values() for name in _filled_by(step)}
    for step, is_twin in statements:
        if isinstance(step, steps.MentionQuery) and not is_twin and gone.isdisjoint(_all_names(step)):
            kept[id(step)] = step
    return only(program, lambda step: id(step) in kept)


def only(program: Sequence[Step], is_kept: Callable[[Step], bool]) -> tuple[Step, ...]:
    """The program with just these statements."""
    result: list[Step] = []
    for step in program:
        if isinstance(step, _WRAPPERS):
            if inner := only(step.steps, is_kept):
                result.append(replace(step, steps=inner))
        elif isinstance(step, steps.Choose):
            if any(arms := tuple(only(arm, is_kept) for arm in step.arms)):
                result.append(replace(step, arms=arms))
        elif is_kept(step):
            result.append(step)
    return tuple(result)


def _is_temporary(step: Step) -> bool:
    return isinstance(step, steps.Define) and step.temporary


def _filled_by(step: Step) -> set[str]:
    if isinstance(step, steps.Define):
        return {_written(step.name)} if step.name else set()
    return {_written(node.target) for node in nodes_below(step) if isinstance(node, Write)}


def _all_names(step: Step) -> set[str]:
    return {_written(node) for node in nodes_below(step) if isinstance(node, Name | Location)}


def _written(name: Name | Location) -> str:
    return (".".join(name.parts) if isinstance(name, Name) else name.path).lower()
