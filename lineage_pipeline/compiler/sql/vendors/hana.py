"""SAP HANA's SQLScript, whose table variables are temporary tables by the name `@name`."""

from lineage_pipeline.compiler.sql.procedural.calls import call
from lineage_pipeline.compiler.sql.procedural.dynamic import execute, returned
from lineage_pipeline.compiler.sql.procedural.variables import assignment
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.queries import is_whole_query, plan_of, query_statement, starts_query
from lineage_pipeline.compiler.sql.statements.tables import everything_in
from lineage_pipeline.compiler.sql.tokens import Cursor, Token, Tokens, find, split, words
from lineage_pipeline.core.plan.query import Name, table_variable_name
from lineage_pipeline.core.plan.steps import Define, Step

# A file such as `load.hdbprocedure` leaves out its CREATE.
_DESIGN_TIME = ("PROCEDURE", "FUNCTION", "VIEW", "COLUMN", "ROW", "TRIGGER", "TYPE")


def block(cursor: Cursor, reading: Reading) -> list[Step] | None:
    """`DO [(parameters)] BEGIN`, and a table variable that is assigned its query."""
    if cursor.at == 0 and cursor.key in _DESIGN_TIME and not reading.draft.in_block:
        return reading.statements(Cursor([*words("CREATE", cursor.token.line), *cursor.rest()]))
    if cursor.accept("DO"):
        cursor.group()
        return reading.statement(cursor)
    if cursor.peek().key == "EXECUTION" and cursor.accept_any("SEQUENTIAL", "PARALLEL"):
        cursor.take()
        return []
    if cursor.accept("AUTONOMOUS", "TRANSACTION"):
        return []
    value = Cursor(cursor.tokens, cursor.at + 2)
    if cursor.peek().key not in ("=", ":=") or value.key not in ("SELECT", "WITH", "(", ":"):
        return None
    name, tokens = reading.column_of(cursor.token), value.until()
    is_copy = len(tokens) == 2 and tokens[0].key == ":" and reading.column_of(tokens[1]) in reading.draft.tables
    is_scalar = tokens[0].key in ("(", ":") and name in reading.draft.variables - reading.draft.tables
    if is_scalar or not (is_copy or is_whole_query(Cursor(tokens))):
        return None
    line, cursor.at = reading.line(cursor.token.line), value.at
    reading.draft.tables.add(name)
    query = [*words("SELECT * FROM", line), *tokens] if is_copy else tokens
    table = Name((table_variable_name(name),), line)
    return reading.guarded(query, lambda: [Define(line, table, rows=plan_of(query, reading), temporary=True)])


def statement(cursor: Cursor, reading: Reading) -> list[Step] | None:
    tokens, line = cursor.tokens, cursor.token.line
    if cursor.accept("EXEC"):
        return execute(cursor, reading)
    if cursor.key == "USING":  # a library
        return []
    if cursor.key == "CALL" or _is_bare_call(Cursor(tokens), reading):
        return call(Cursor(_with_variables(tokens, reading)), reading)
    if cursor.key == "(" and find(tokens, "=") is not None and not starts_query(cursor):
        return assignment(cursor, reading)
    if cursor.key == ":" and cursor.peek(2).key == "." and cursor.peek(3).key in ("INSERT", "UPDATE", "DELETE"):
        return _table_operator(cursor, reading)
    if cursor.accept("RETURN", ":") and (name := reading.column_of(cursor.take())) in reading.draft.tables:
        return [returned(reading.line(line), everything_in(Name((table_variable_name(name),), line)))]
    return None


def _is_bare_call(cursor: Cursor, reading: Reading) -> bool:
    """In a block, CALL may be left out."""
    name = cursor.until("(")
    is_name = bool(name) and all(part.is_name for part in name[::2]) and all(dot.key == "." for dot in name[1::2])
    cursor.group()
    is_call = is_name and cursor.done and cursor.peek(-1).key == ")"
    return is_call and reading.draft.in_block and name[0].key not in ("RETURN", "SELECT", "EXECUTE")


def _table_operator(cursor: Cursor, reading: Reading) -> list[Step]:
    """`:t.INSERT(:other)`, `:t.INSERT((a, b), 1)` and `:t.UPDATE((a, b), 1)` put rows into a table variable."""
    line, variable, operator = cursor.token.line, cursor.tokens[:2], cursor.peek(3).key
    if operator == "DELETE":
        return []
    rows = split(Cursor(cursor.tokens, 4).group())[0]
    source = words("VALUES" if rows[0].key == "(" else "SELECT * FROM", line)
    return query_statement(Cursor([*words("INSERT INTO", line), *variable, *source, *rows]), reading)


def _with_variables(tokens: Tokens, reading: Reading) -> Tokens:
    """A bare name among a call's arguments is a variable, which for an OUT table need not be declared."""
    result: list[Token] = []
    for at, token in enumerate(tokens):
        is_argument = (
            0 < at < len(tokens) - 1 and tokens[at - 1].key in ("(", ",", "=>") and tokens[at + 1].key in (",", ")")
        )
        if is_argument and token.is_name and reading.column_of(token) not in reading.draft.variables:
            reading.draft.tables.add(reading.column_of(token))
            result += words(":", token.line)
        result.append(token)
    return result
