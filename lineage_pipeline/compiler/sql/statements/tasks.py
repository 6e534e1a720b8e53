"""Reads the dependencies between Snowflake tasks."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import pass_existence
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, find, find_any
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import Order, Step


def scheduled_name(name: Name, kind: str = "task") -> Name:
    """A task, a pipe or an event may be named like a procedure, so it is known to other code by this name."""
    return Name((*name.parts[:-1], f"{name.parts[-1]} ({kind})"), name.line)


def predecessors(task: Name, options: Tokens, reading: Reading) -> list[Order]:
    """`AFTER a, b` and `FINALIZE = root` name tasks of the same schema."""
    cursor = Cursor(options, find_any(options, ("AFTER", "FINALIZE")) + 1)
    cursor.accept("=")
    steps: list[Order] = []
    while not cursor.done:
        line, written = reading.line(cursor.token.line), reading.written_name(cursor)
        earlier = Name((*task.parts[: -len(written.parts)], *written.parts), line, span=written.span)
        steps.append(Order(line, EdgeKind.DEPENDS_ON, _needed(earlier, reading)))
        if not cursor.accept(","):
            break
    return steps


def alter_task(cursor: Cursor, reading: Reading) -> list[Step]:
    """The cursor stands after `ALTER TASK`."""
    pass_existence(cursor)
    task = Name(reading.name_parts(cursor), reading.line(cursor.tokens[0].line))
    if cursor.sees("REMOVE", "AFTER") or (cursor.key == "UNSET" and find(cursor.tokens, "FINALIZE")):
        reason = "a task's predecessor is removed here, and the order that was stated for it still stands"
        reading.note(GapCode.STATEMENT_UNSUPPORTED, task.line, reason)
        return []
    added = predecessors(task, cursor.rest(), reading)
    return [replace(step, of=_needed(task, reading)) for step in added]


def execute_task(cursor: Cursor, reading: Reading) -> list[Step]:
    line = reading.line(cursor.take().line)
    cursor.expect("TASK")
    return [Order(line, EdgeKind.EXECUTES, _needed(reading.written_name(cursor), reading))]


def _needed(task: Name, reading: Reading) -> Name:
    return reading.needed(scheduled_name(task).parts, task.line, task.span)
