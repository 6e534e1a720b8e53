"""Reads variable declarations, assignments and cursors."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.folding import remember
from lineage_pipeline.compiler.sql.literals.client_commands import could_be_name, hive_variable
from lineage_pipeline.compiler.sql.procedural.dynamic import execute, returned
from lineage_pipeline.compiler.sql.procedural.table_types import has_table_types, typed_table
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.selected_sql import remember_selected, selected_sql
from lineage_pipeline.compiler.sql.statements.arguments import target_path
from lineage_pipeline.compiler.sql.statements.columns import is_constraint, is_generated, read_column, split_columns
from lineage_pipeline.compiler.sql.statements.context import set_context
from lineage_pipeline.compiler.sql.statements.generated_columns import formula_steps
from lineage_pipeline.compiler.sql.statements.mentions import type_steps
from lineage_pipeline.compiler.sql.statements.queries import (
    is_whole_query,
    item_of,
    plan_of,
    select_of,
    starts_query,
    stored_in,
    take_targets,
)
from lineage_pipeline.compiler.sql.statements.routine_headers import type_name
from lineage_pipeline.compiler.sql.statements.side_mentions.row_types import may_be_table
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, find, find_any, spelled, split
from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.query import (
    Clause,
    Name,
    Named,
    Plan,
    Read,
    Ref,
    Select,
    Star,
    With,
    table_variable_name,
)
from lineage_pipeline.core.plan.steps import Assign, Declare, Define, Fill, Step
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.personal import is_sensitive

_INITIALISERS = (":=", "DEFAULT", "=")


def declaration(tokens: Tokens, reading: Reading) -> list[Step]:
    """One declaration, without its DECLARE or LET."""
    cursor, line = Cursor(tokens), reading.line(tokens[0].line)
    reading.mentions += type_steps(tokens, reading)
    if cursor.accept("TYPE") and cursor.peek().key == "IS":
        return _record_type(cursor, reading)
    if cursor.key in ("PRAGMA", "SUBTYPE") or cursor.peek().key in ("EXCEPTION", "CONDITION"):
        return []
    cursor.at = int(reading.family == "spark" and tokens[0].key in ("VARIABLE", "VAR"))
    if cursor.key == "CURSOR" or find(tokens[:5], "CURSOR") is not None or cursor.peek().key == "RESULTSET":
        return _cursor(cursor, reading, line)
    if reading.family == "tsql":
        return [step for part in split(tokens) for step in _variables(Cursor(part), reading, line)]
    return _variables(cursor, reading, line)


def _variables(cursor: Cursor, reading: Reading, line: int) -> list[Step]:
    draft, names = reading.draft, [reading.column_of(cursor.take())]
    while cursor.accept(","):
        names.append(reading.column_of(cursor.take()))
    cursor.accept_any("AS", "CONSTANT")
    if cursor.accept("TABLE"):
        draft.tables.update(names)
        table = table_variable(table_variable_name(names[0]), cursor.group(), reading, line)
        return table if reading.family == "tsql" else [Declare(line, names[0]), *table]
    draft.variables.update(names)
    if cursor.accept("ALIAS", "FOR"):
        return [Declare(line, names[0], item_of(cursor.rest(), reading))]
    type_tokens = cursor.until(*_INITIALISERS)
    value = cursor.rest()[1:]
    for name in names:
        remember(name, value, reading)
        if reading.dialect.has_overloads:
            draft.types[name] = type_name(type_tokens, reading)
    row_of, fields = _row_type(type_tokens, reading)
    if row_of or fields or spelled(type_tokens).upper() == "RECORD":
        draft.records.update(names)
    initial = item_of(value, reading) if value else None
    declared = [Declare(line, name, initial, row_of or _named_type(type_tokens, reading), fields) for name in names]
    return [*declared, *(typed_table(names[0], type_tokens, reading) if has_table_types(reading) else ())]


def table_variable(name: str, listed: Tokens, reading: Reading, line: int) -> list[Step]:
    parts = [part for part in split_columns(listed) if not is_constraint(part)]
    columns: list[Column] = [read_column(part, reading) for part in parts]
    generated = tuple(c.name for c, part in zip(columns, parts, strict=True) if is_generated(part, reading.dialect))
    table = Name((name,), line)
    formulas = (step for part in parts for step in formula_steps(table, part, reading))
    return [Define(line, table, columns=tuple(columns), generated=generated, temporary=True), *formulas]


def _row_type(tokens: Tokens, reading: Reading) -> tuple[Name | None, tuple[str, ...]]:
    if len(tokens) > 2 and (at := find(tokens, "%", "ROWTYPE")):
        return reading.name(Cursor(tokens[:at])), ()
    if Cursor(tokens).sees("STRUCT", "<") and all(len(field) > 1 for field in split_columns(tokens[2:-1])):
        return None, tuple(reading.column_of(field[0]) for field in split_columns(tokens[2:-1]))
    known = reading.draft.record_types.get(reading.column_of(tokens[0])) if tokens and tokens[0].is_name else None
    return known or (None, ())


def _named_type(tokens: Tokens, reading: Reading) -> Name | None:
    """In PostgreSQL every table is a type too. One that names no table gives no fields."""
    return reading.name(Cursor(tokens)) if may_be_table(tokens, reading) else None


def _record_type(cursor: Cursor, reading: Reading) -> list[Step]:
    """PL/SQL's `TYPE r IS RECORD (...)`; and `TYPE t IS TABLE OF r`, whose elements have the same fields."""
    name = reading.column_of(cursor.take())
    if cursor.accept("IS", "RECORD"):
        reading.draft.record_types[name] = (None, reading.columns_of(cursor.group()))
    elif cursor.until("OF") and cursor.accept("OF"):
        reading.draft.record_types[name] = _row_type(cursor.until("INDEX"), reading)
    return []


def _cursor(cursor: Cursor, reading: Reading, line: int) -> list[Step]:
    cursor.accept("CURSOR")
    name = reading.column_of(cursor.take())
    header = Cursor(cursor.until("FOR", "IS", "DEFAULT", ":="))
    header.until("(")
    parameters = reading.columns_of(header.group())
    reading.draft.variables.update(parameters)
    reading.draft.cursor_parameters[name] = parameters
    cursor.take()
    return [*(Declare(line, parameter) for parameter in parameters), *_opened(name, cursor, reading, line)]


def _opened(name: str, cursor: Cursor, reading: Reading, line: int) -> list[Step]:
    """Bind a cursor to what follows: a query, a string that holds one, or another result."""
    if cursor.done:
        return []
    if starts_query(cursor):
        tokens = cursor.rest()
        ends = [at for tail in ("UPDATE", "READ") if (at := find(tokens, "FOR", tail)) is not None]
        end = min(ends, default=len(tokens))
        reading.draft.cursor_texts[name] = selected_sql(tokens, reading)
        return [steps.Cursor(line, name, _with_locks(plan_of(tokens[:end], reading), Cursor(tokens, end), reading))]
    if reading.family == "snowflake" and len(cursor.tokens) == cursor.at + 1:
        return [steps.Cursor(line, name, rows_of_cursor(reading.column_of(cursor.take()), line))]
    cursor = Cursor(cursor.group()) if cursor.sees("(", "EXECUTE") else cursor
    cursor.accept("EXECUTE")
    cursor.accept("IMMEDIATE")
    return execute(cursor, reading, lambda at, rows: steps.Cursor(at, name, rows))


def _with_locks(plan: Plan, tail: Cursor, reading: Reading) -> Plan:
    """With the tables or columns that a cursor's `FOR UPDATE OF t.a, b` names."""
    if isinstance(plan, With):
        return replace(plan, body=_with_locks(plan.body, tail, reading))
    if not isinstance(plan, Select) or not tail.accept("FOR", "UPDATE", "OF"):
        return plan
    locks = []
    for path in split(tail.until("NOWAIT", "WAIT", "SKIP", "FOR", "WITH", "OPTIMIZE", "OPTION", "ORDER")):
        if names := [reading.ref(token) for token in path if token.is_name]:
            locked = Ref(tuple(name.parts[0] for name in names), names[0].line, tuple(name.spans[0] for name in names))
            locks.append(Clause(Role.FILTER, Named(locked), ""))
    return replace(plan, clauses=(*plan.clauses, *locks))


def open_cursor(cursor: Cursor, reading: Reading) -> list[Step]:
    """A cursor that is opened for a query may be handed to the caller, so its rows are a result too."""
    line = reading.line(cursor.take().line)
    name = cursor_name(cursor, reading)
    arguments = cursor_arguments(name, cursor.group(), reading, line)
    cursor.until("FOR")
    opened = _opened(name, cursor, reading, line) if cursor.accept("FOR") else []
    signature = reading.draft.signature
    is_returned = opened and signature and name in signature.parameters
    return [*opened, returned(line, rows_of_cursor(name, line))] if is_returned else [*arguments, *opened]


def cursor_name(cursor: Cursor, reading: Reading) -> str:
    """With its package, if it is qualified."""
    parts = [reading.column_of(cursor.take())]
    while cursor.accept("."):
        parts.append(reading.column_of(cursor.take()))
    if len(parts) > 1:
        reading.draft.needs[*parts[:-1], steps.SPECIFICATION] = None
    return ".".join(parts)


def cursor_arguments(name: str, listed: Tokens, reading: Reading, line: int) -> list[Step]:
    assigned: list[Step] = []
    for parameter, value in zip(reading.draft.cursor_parameters.get(name, ()), split(listed), strict=False):
        if len(value) > 2 and value[1].key in ("=>", ":="):
            parameter, value = reading.column_of(value[0]), value[2:]
        assigned.append(Assign(line, ((parameter,),), select_of(value, reading)))
    return assigned


def rows_of_cursor(name: str, line: int) -> Select:
    return Select(Read(Name(tuple(name.split(".")), line), is_cursor=True), (Star(line),))


def fetch(cursor: Cursor, reading: Reading) -> list[Step]:
    line = reading.line(cursor.token.line)
    head = cursor.until("INTO", "BULK")
    cursor.accept("BULK", "COLLECT")
    if not cursor.accept("INTO"):
        return []
    start = len(head) - 1
    while head[start - 1].key == ".":
        start -= 2
    return [fetched(take_targets(cursor, reading), cursor_name(Cursor(head, start), reading), reading, line)]


def fetched(targets: tuple[tuple[str, ...], ...], name: str, reading: Reading, line: int) -> Assign:
    remember_selected(targets, reading.draft.cursor_texts.get(name, ()), reading)
    return stored_in(targets, rows_of_cursor(name, line), reading, line)


def assignment(cursor: Cursor, reading: Reading) -> list[Step]:
    """`a := b`, `a.field = b`, `a[1] := b` and `(a, b) = (SELECT ...)`."""
    line, start = reading.line(cursor.token.line), cursor.at
    targets = take_targets(Cursor(cursor.group()), reading) if cursor.key == "(" else (target_path(cursor, reading),)
    is_element = any(token.key in ("(", "[") for token in cursor.tokens[start + 1 : cursor.at])
    if cursor.key in ("+", "-", "*", "/"):
        value: Tokens = [*cursor.tokens[start : cursor.at], cursor.take(), *cursor.rest()[1:]]
    else:
        value = cursor.rest()[1:]
    if value and value[0].key == "CURSOR":
        return _cursor(Cursor([cursor.tokens[start], *value]), reading, line)
    if len(targets) > 1:
        inside = Cursor(value).group()
        return [
            Assign(
                line, targets, plan_of(inside, reading) if starts_query(Cursor(inside)) else select_of(inside, reading)
            )
        ]
    if len(value) > 2 and value[0].key == "(" and value[1].key == "EXECUTE":
        return _opened(targets[0][0], Cursor(value), reading, line)
    if len(targets[0]) == 1:
        remember(targets[0][0], value, reading)
        if is_whole_query(Cursor(value)):
            remember_selected(targets, selected_sql(value, reading), reading)
    return [Assign(line, targets, select_of(value, reading), adds=is_element)]


def set_statement(cursor: Cursor, reading: Reading) -> list[Step]:
    """SET fills a variable, a client's placeholder, or a setting of the session."""
    tokens, draft = cursor.tokens, reading.draft
    target = Cursor(tokens, 2 if cursor.peek().key in ("VAR", "VARIABLE") else 1)
    is_hive = reading.family == "spark" and not draft.variables
    if found := hive_variable(tokens, is_hive=is_hive):
        name, given = spelled(found[0]).strip(), reading.prose(spelled(found[1]).strip("'\""))
        is_kept = tokens[2].key == ":" or (could_be_name(given) and not is_sensitive(name))
        return [Fill(reading.line(tokens[0].line), name, given if is_kept else MASK)]
    is_variable = target.key.startswith("@") and not target.key.startswith("@@")
    is_declared = target.token.is_name and reading.column_of(target.token) in draft.variables
    is_of_the_session = reading.family == "snowflake" or (reading.family == "duckdb" and target.at == 2)
    if is_of_the_session and target.peek().key == "=" and not is_declared:
        name, value = f"@{reading.column_of(target.take())}", target.rest()[1:]
        remember(name, value, reading)
        return [Declare(reading.line(tokens[0].line), name, item_of(value, reading))]
    if not (is_variable or is_declared or target.key == "(") or find_any(tokens, ("=", ":=")) == len(tokens):
        return set_context(cursor, reading)
    if target.peek(2).key == "CURSOR":  # The commas after it are its query's.
        return assignment(Cursor(target.rest()), reading)
    return [step for part in split(target.rest()) for step in assignment(Cursor(part), reading)]


def prepare(cursor: Cursor, reading: Reading) -> list[Step]:
    """MySQL prepares a string, to run later; PostgreSQL a statement, which counts as run."""
    cursor.take()
    name = reading.column_of(cursor.take())
    cursor.group()
    if cursor.take().key == "FROM":
        remember(name, cursor.rest(), reading)
        return []
    return reading.statement(cursor)


def return_statement(cursor: Cursor, reading: Reading) -> list[Step]:
    line = reading.line(cursor.take().line)
    signature = reading.draft.signature
    cursor.accept("ROW") if cursor.peek(-1).key == "PIPE" else cursor.accept("NEXT")
    if cursor.accept("QUERY", "EXECUTE"):
        return execute(cursor, reading)
    if cursor.done or (signature and signature.new_rows):
        return []
    if cursor.accept("TABLE"):
        inside = cursor.group()
        is_name = len(inside) == 1
        return [
            returned(line, rows_of_cursor(reading.column_of(inside[0]), line) if is_name else plan_of(inside, reading))
        ]
    is_query = cursor.accept("QUERY") or is_whole_query(cursor)
    rows = plan_of(cursor.rest(), reading) if is_query else select_of(cursor.rest(), reading)
    # What a procedure returns is a status, not a result.
    return [steps.Run(line, rows, returns=reading.draft.kind == "function")]
