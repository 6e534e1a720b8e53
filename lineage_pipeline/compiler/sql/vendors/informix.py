"""Informix's procedures, whose blocks have no BEGIN and need few semicolons, and its LOAD and UNLOAD."""

from itertools import pairwise

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.procedural.blocks import condition
from lineage_pipeline.compiler.sql.procedural.calls import call
from lineage_pipeline.compiler.sql.procedural.variables import assignment, declaration, return_statement
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.queries import insert_into, plan_of, query_statement
from lineage_pipeline.compiler.sql.statements.transfers import all_of, export_to, path_at
from lineage_pipeline.compiler.sql.tokens import Cursor, Token, Tokens, Unreadable, find, find_any, keywords, words
from lineage_pipeline.core.plan.query import Change
from lineage_pipeline.core.plan.steps import Choose, Repeat, Run, Step, Use

_ROUTINES = ("PROCEDURE", "FUNCTION")
_ACTIONS = ("INSERT", "UPDATE", "DELETE", "EXECUTE")
_STATEMENTS = keywords(
    "DEFINE LET IF FOREACH WHILE INSERT UPDATE DELETE MERGE CREATE DROP CALL EXECUTE RETURN RAISE BEGIN END "
    "CONTINUE EXIT TRACE SYSTEM COMMIT ROLLBACK TRUNCATE"
)


def block(cursor: Cursor, reading: Reading) -> list[Step] | None:
    line = cursor.token.line
    if cursor.key == "CREATE" and cursor.peek(1 + (cursor.peek().key == "DBA")).key in _ROUTINES:
        return None if cursor.token.start < 0 else _routine(cursor, reading)
    if cursor.sees("CREATE", "TRIGGER") and cursor.token.start >= 0:
        return _trigger(cursor, reading)
    if cursor.accept("ON", "EXCEPTION"):
        cursor.accept("IN")
        cursor.group()
        cursor.until(*_STATEMENTS) if cursor.key == "SET" else None
        return [Choose(reading.line(line), ((), _body(cursor, "EXCEPTION", reading)))]
    if (kind := cursor.key) not in ("FOREACH", "WHILE", "FOR") or _is_standard_loop(cursor):
        return None
    header = _header(cursor)
    if kind == "FOREACH":
        each = reading.statements(Cursor(header[find_any(header, ("SELECT", "EXECUTE")) :]))
    else:
        each = condition(header, reading) if kind == "WHILE" else []
    return [Repeat(reading.line(line), (*each, *_body(cursor, kind, reading)))]


def _routine(cursor: Cursor, reading: Reading) -> list[Step] | None:
    """It is read as the same routine with BEGIN and END. One that returns values is a function."""
    tokens = cursor.tokens
    ends = (
        at for at in range(cursor.at, len(tokens) - 1) if tokens[at].key == "END" and tokens[at + 1].key in _ROUTINES
    )
    if (end := next(ends, None)) is None:
        return None
    header, cursor.at = Cursor(tokens[cursor.at : end]), end + 2
    cursor.until()
    header.until(*_ROUTINES)
    line, start = header.take().line, header.at
    header.until("(")
    header.group()
    signature, returns = header.tokens[start : header.at], header.key in ("RETURNING", "RETURNS")
    if returns or header.key in ("SPECIFIC", "WITH"):
        header.until(*_STATEMENTS, "SELECT", "ON")
    create = words("CREATE FUNCTION" if returns else "CREATE PROCEDURE", line)
    return reading.statement(Cursor([*create, *signature, *words("BEGIN NULL ;", line), *header.rest(), tokens[end]]))


def _trigger(cursor: Cursor, reading: Reading) -> list[Step]:
    """Its actions stand in brackets, with commas between them. It is read as the same trigger with BEGIN and END."""
    line = cursor.take().line
    header, body = cursor.until("BEFORE", "FOR", "AFTER"), list[Token]()
    actions = Cursor(cursor.until())
    while actions.until("WHEN", "(") is not None and not actions.done:
        test = actions.group() if actions.accept("WHEN") else []
        listed = actions.group()
        statements = [
            words(";", token.line)[0] if token.key == "," and after.key in _ACTIONS else token
            for token, after in pairwise([*listed, *words("; ;", line)])
        ]
        body += (
            [*words("IF", line), *test, *words("THEN", line), *statements, *words("END IF ;", line)]
            if test
            else statements
        )
    end = replace(cursor.peek(-1), key="END")  # The last bracket, so that the trigger's text ends there.
    return reading.statement(Cursor([*words("CREATE", line), *header, *words("BEGIN NULL ;", line), *body, end]))


def _is_standard_loop(cursor: Cursor) -> bool:
    return cursor.key != "FOREACH" and find(_header(Cursor(cursor.tokens, cursor.at)), "LOOP") is not None


def _header(cursor: Cursor) -> Tokens:
    """A loop's query or test, which ends where the first statement of its body starts."""
    kind, start = cursor.take().key, cursor.at
    if kind == "FOREACH":
        cursor.until("SELECT", "EXECUTE")
        cursor.take()
    while cursor.until(*_STATEMENTS, "SELECT", "SET") is not None and cursor.peek(-1).key in ("UNION", "ALL", "FOR"):
        cursor.take()
    return cursor.tokens[start : cursor.at]


def _body(cursor: Cursor, kind: str, reading: Reading) -> tuple[Step, ...]:
    steps = reading.statements(cursor, ("END",))
    if not cursor.accept("END", kind):
        raise Unreadable(f"END {kind} is missing", cursor.token.line)
    cursor.accept("WITH", "RESUME")
    return tuple(steps)


def statement(cursor: Cursor, reading: Reading) -> list[Step] | None:
    tokens, line = cursor.tokens, cursor.token.line
    if cursor.accept("DEFINE"):
        cursor.accept("GLOBAL")
        return declaration(cursor.rest(), reading)
    if cursor.accept("LET"):
        return _let(cursor, reading)
    if cursor.key == "RETURN":
        return return_statement(Cursor(cursor.until("WITH")), reading)
    if cursor.accept("CALL") or (cursor.accept("EXECUTE") and cursor.accept_any(*_ROUTINES)):
        return _call(cursor, reading)
    if cursor.accept("UNLOAD", "TO"):
        file = path_at(cursor, reading)
        cursor.until("SELECT")
        return export_to(reading.line(line), plan_of(cursor.rest(), reading), file)
    if cursor.accept("LOAD", "FROM"):
        rows = all_of(path_at(cursor, reading))
        cursor.until("INTO")
        cursor.expect("INTO")
        return [Run(reading.line(line), Change((insert_into(reading.name(cursor), cursor.group(), rows, reading),)))]
    if cursor.key == "SYSTEM":
        return reading.not_followed(line, "the command that SYSTEM runs")
    if cursor.accept("DATABASE"):
        return [Use(reading.line(line), reading.name_parts(cursor)[0])]
    return [] if tokens[0].key == "TRACE" or cursor.sees("UPDATE", "STATISTICS") else None


def _let(cursor: Cursor, reading: Reading) -> list[Step]:
    """`LET a, b = x, y`."""
    targets, line = cursor.until("="), cursor.token.line
    equals, values = cursor.take(), cursor.rest()
    if find(targets, ",") is not None:
        targets = [*words("(", line), *targets, *words(")", line)]
        values = values if find(values, ",") is None else [*words("(", line), *values, *words(")", line)]
    return assignment(Cursor([*targets, equals, *values]), reading)


def _call(cursor: Cursor, reading: Reading) -> list[Step]:
    """`f(a) INTO x, y` takes the columns that the routine returns."""
    line, routine = cursor.token.line, cursor.until("INTO", "RETURNING")
    if not cursor.accept_any("INTO", "RETURNING"):
        return call(Cursor(routine), reading)
    return query_statement(
        Cursor([*words("SELECT * INTO", line), *cursor.rest(), *words("FROM", line), *routine]), reading
    )
