"""Reads dynamic SQL, which a routine builds as a string and then runs."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.draft import SqlString
from lineage_pipeline.compiler.sql.folding import fold
from lineage_pipeline.compiler.sql.procedural.bindings import (
    Binding,
    binding,
    handed_back,
    named_placeholders,
    unnamed_placeholder,
)
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.mentions import record_fields
from lineage_pipeline.compiler.sql.statements.queries import item_of, stored_in, take_targets
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, split
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.query import Change, Plan
from lineage_pipeline.core.plan.steps import Choose, Declare, Run, Step, WithConfidence

# Makes the step that receives the rows of a query.
Receiver = Callable[[int, Plan], Step]

_DEEPEST_STRINGS = 4


def returned(line: int, rows: Plan) -> Step:
    return Run(line, rows, returns=True)


def execute(cursor: Cursor, reading: Reading, receiver: Receiver = returned) -> list[Step]:
    """What follows EXECUTE [IMMEDIATE]: the string, and its INTO and USING in either order."""
    sql = cursor.until("INTO", "USING", "BULK", "RETURNING")
    reading.mentions += record_fields(sql, reading)
    bound: list[Binding] = []
    while not cursor.done:
        if cursor.accept("USING"):
            values = cursor.group() if reading.family == "snowflake" else cursor.until("INTO", "BULK", "RETURNING")
            bound = [binding(value, reading) for value in split(values)]
        elif cursor.accept("RETURNING"):
            bound += [Binding("", target, is_output=True) for target in split(_after_into(cursor))]
        elif cursor.take().key == "INTO":
            cursor.accept("STRICT")
            receiver = storing(take_targets(cursor, reading), reading)
    return run_texts(fold(sql, reading), reading, reading.line(cursor.tokens[0].line), bound, receiver)


def storing(targets: tuple[tuple[str, ...], ...], reading: Reading) -> Receiver:
    return lambda line, rows: stored_in(targets, rows, reading, line)


def _after_into(cursor: Cursor) -> Tokens:
    cursor.until("INTO")
    cursor.take()
    return cursor.rest()


def run_texts(
    texts: Sequence[SqlString], reading: Reading, line: int, bound: Sequence[Binding], receiver: Receiver
) -> list[Step]:
    """`bound` gives values to the placeholders in the string, by name or in order."""
    if not texts or reading.depth >= _DEEPEST_STRINGS:
        reading.note(GapCode.DYNAMIC_SQL, line, "the statement is built at run time")
        return []
    if any(text.has_others for text in texts):
        reading.note(GapCode.DYNAMIC_SQL, line, "the statement has more variants than are read")
    arms = [_run_text(text, reading, line, bound, receiver) for text in texts]
    return list(arms[0]) if len(arms) == 1 else [Choose(line, tuple(arms))]


def _run_text(
    text: SqlString, reading: Reading, line: int, bound: Sequence[Binding], receiver: Receiver
) -> tuple[Step, ...]:
    inner, cursor = reading.inside(text)
    draft, holes = reading.draft, reading.file.holes
    if any(token.kind is not Kind.STRING and holes.occurs_in(token.text) for token in cursor.tokens):
        if holes.is_whole(cursor.token.text):
            reading.note(GapCode.DYNAMIC_SQL, line, "the statement is built at run time")
            return ()
        if draft.signature:
            reading.file.dynamic_routines.add(draft.signature.name.parts[-1])
        reading.note(GapCode.DYNAMIC_SQL, line, "parts of the statement are only known at run time")
    tokens, in_order = named_placeholders(cursor.tokens, reading) if bound else (cursor.tokens, [])
    in_order += (unnamed_placeholder(at + 1, reading) for at in range(len(in_order), len(bound)))
    names = [binding.name or name for binding, name in zip(bound, in_order, strict=False)]
    declarations = [
        Declare(line, name, item_of(binding.value, reading)) for name, binding in zip(names, bound, strict=True)
    ]
    outside = draft.positional, draft.in_block
    draft.positional, draft.in_block = tuple(names), False
    try:
        steps = [_received(step, receiver) for step in inner.statements(Cursor(tokens))]
    finally:
        draft.positional, draft.in_block = outside
    run = WithConfidence(line, text.basis, tuple(steps), own_context=reading.family == "tsql")
    return (*declarations, run, *handed_back(names, bound, reading, line))


def _received(step: Step, receiver: Receiver) -> Step:
    if isinstance(step, WithConfidence):
        return replace(step, steps=tuple(_received(inner, receiver) for inner in step.steps))
    if not isinstance(step, Run) or not step.returns or (isinstance(step.plan, Change) and not step.plan.returning):
        return step
    return receiver(step.line, step.plan)
