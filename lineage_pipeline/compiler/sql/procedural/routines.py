"""Reads functions, procedures, packages, triggers and tasks. Each becomes a unit of its own."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.boundaries import take_statement
from lineage_pipeline.compiler.sql.draft import Draft
from lineage_pipeline.compiler.sql.lowering.built_ins import built_in_functions
from lineage_pipeline.compiler.sql.procedural.bindings import copied
from lineage_pipeline.compiler.sql.procedural.blocks import TIMINGS, begin, end
from lineage_pipeline.compiler.sql.procedural.likely_sql import statements_in_code
from lineage_pipeline.compiler.sql.procedural.table_types import listed_columns, table_parameters
from lineage_pipeline.compiler.sql.procedural.variables import declaration, table_variable
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import pass_existence
from lineage_pipeline.compiler.sql.statements.context import search_path
from lineage_pipeline.compiler.sql.statements.mentions import trigger_argument_steps, trigger_steps, type_steps
from lineage_pipeline.compiler.sql.statements.queries import is_whole_query, plan_of, select_of
from lineage_pipeline.compiler.sql.statements.routine_headers import (
    events_in,
    input_types,
    renamed_rows,
    signature_of,
    trigger_signature,
)
from lineage_pipeline.compiler.sql.statements.routine_identities import routine_id
from lineage_pipeline.compiler.sql.statements.side_mentions.row_types import header_mentions
from lineage_pipeline.compiler.sql.statements.tasks import predecessors, scheduled_name
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, ends_statement, find, find_any
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan import steps as plan_steps
from lineage_pipeline.core.plan.query import Name, Read, Select, Star
from lineage_pipeline.core.plan.steps import (
    SPECIFICATION,
    Attach,
    Declare,
    Mention,
    Order,
    Repeat,
    Run,
    Signature,
    Step,
    Use,
    table_type_name,
)

_SQL_LANGUAGES = ("", "SQL", "PLPGSQL", "SQLSCRIPT")
_BODY_STARTS = ("BEGIN", "DECLARE", "RETURN", "SELECT", "INSERT", "UPDATE", "DELETE", "CALL", "WITH", "IF", "SET")
_SCHEDULED = ("task", "pipe", "event")
_OF_A_METHOD = ("MEMBER", "STATIC", "CONSTRUCTOR", "MAP", "ORDER", "OVERRIDING", "FINAL")
_AFTER_SEARCH_PATH = ("AS", "LANGUAGE", "SECURITY", "SET", "STABLE", "VOLATILE", "IMMUTABLE", "STRICT", "COST")


def routine(cursor: Cursor, reading: Reading, kind: str, modifiers: frozenset[str]) -> list[Step]:
    """The cursor stands after the word that says what is created."""
    first = cursor.peek(-1)
    if kind == "PACKAGE":
        return _package(cursor, reading)
    if kind == "TYPE":
        return _table_type(cursor, reading)
    pass_existence(cursor)
    name = Name(reading.name_parts(cursor), reading.line(first.line))
    if kind in ("TRIGGER", "RULE"):
        return _trigger(name, cursor, reading, kind)
    if kind.lower() in _SCHEDULED:
        _scheduled(name, cursor, reading, kind.lower())
    else:
        _callable(name, cursor, reading, kind, temporary=bool(modifiers & {"TEMP", "TEMPORARY"}))
    return []


def _table_type(cursor: Cursor, reading: Reading) -> list[Step]:
    """`CREATE TYPE name AS TABLE (...)`."""
    name = table_type_name(Name(reading.name_parts(cursor), reading.line(cursor.peek(-1).line)))
    cursor.expect("AS", "TABLE")
    with _unit("declaration", Signature(name, *listed_columns(cursor.group(), reading)), cursor, reading):
        take_statement(cursor, reading.dialect, head="TYPE")
    return []


def _scheduled(name: Name, cursor: Cursor, reading: Reading, kind: str) -> None:
    start = cursor.at
    cursor.until("AS", "DO")
    if cursor.peek(-1).key == "EXECUTE" and cursor.accept("AS"):
        cursor.until("AS")
    options = cursor.tokens[start : cursor.at]
    if not cursor.accept_any("AS", "DO"):
        return
    before = dict(reading.file.routines) if options and options[0].key == "MODIFY" else {}
    with _unit(kind, Signature(name), cursor, reading) as draft:
        draft.signature = Signature(reading.provided(scheduled_name(name, kind)))
        if earlier := before.get(draft.symbol):  # A new body leaves the task's place in the order as it was.
            draft.steps += [
                step
                for step in earlier.steps
                if isinstance(step, Order) and not step.of and step.kind is EdgeKind.DEPENDS_ON
            ]
            draft.cited |= earlier.cited
            draft.needs |= earlier.needs
        draft.steps += predecessors(name, options, reading)
        draft.steps += reading.statement(cursor)


@contextmanager
def _unit(
    kind: str, signature: Signature, cursor: Cursor, reading: Reading, shared: Draft | None = None, listed: Tokens = ()
) -> Iterator[Draft]:
    """`shared` holds the declarations of the package or the routine around this one. `listed` are its parameters."""
    outer, line, routines = reading.draft, signature.name.line, reading.file.routines
    distinction = (
        kind if kind in _SCHEDULED or reading.family == "mysql" else "",
        _distinction(signature, listed, shared, reading),
    )
    symbol = _symbol(signature, distinction, routines)
    draft = Draft(kind, symbol, line, signature, distinction, in_block=True, cited={line})
    draft.routine = (shared and shared.routine) or routine_id(kind, signature.name, reading, listed, signature.table)
    draft.prelude = list(reading.file.context)
    draft.variables = {*signature.parameters, *signature.outputs, *signature.results, *signature.new_rows}
    draft.types = dict(signature.types)
    draft.positional, draft.provides = signature.parameters, {signature.name.parts: None}
    draft.needs = dict.fromkeys(table.parts for table in (signature.table, signature.results_like) if table)
    draft.steps += [
        Declare(line, name) for name in (*signature.outputs, *signature.results) if name not in signature.parameters
    ]
    if signature.new_rows:
        draft.needs[signature.name.parts] = None
    if shared:
        draft.inherit(shared)
    if signature.package:
        draft.needs[*signature.package, SPECIFICATION] = None
    earlier, draft.is_conditional = routines.get(symbol), reading.file.open_branches > 0
    reading.draft = routines[symbol] = draft
    try:
        yield draft
    finally:
        draft.spans.append(reading.places.extent(line, signature.name.span, cursor.peek(-1)))
        if earlier and earlier.line == line and earlier.steps != draft.steps:
            draft.unite(earlier)
        elif earlier and earlier.line != line:
            reading.file.redefined.append((earlier, draft))
        reading.draft = outer


def _distinction(signature: Signature, listed: Tokens, shared: Draft | None, reading: Reading) -> object:
    """Its parameters' types where the engine has overloads, its table, the routine around it, and its schema."""
    uses = [step for step in reversed(reading.file.context) if isinstance(step, Use)]
    return (
        input_types(listed, reading) if reading.dialect.has_overloads else None,
        signature.table and signature.table.parts,
        shared and shared.symbol,
        next((use.database for use in uses if use.database is not None), None),
        next((use.search_path for use in uses if use.search_path is not None), None),
    )


def _symbol(signature: Signature, distinction: object, routines: Mapping[str, Draft]) -> str:
    """A new definition of a routine takes its place, while a namesake gets a symbol of its own."""
    name = ".".join(filter(None, signature.name.parts))
    if (first := routines.get(name)) and first.signature and first.signature.parameters != signature.parameters:
        name += f"({', '.join(signature.parameters)})"
    symbol, number = name, 1
    while (other := routines.get(symbol)) and other.distinction != distinction and other.line != signature.name.line:
        number += 1
        symbol = f"{name}~{number}"
    return symbol


def _callable(
    name: Name, cursor: Cursor, reading: Reading, kind: str, *, temporary: bool = False, shared: Draft | None = None
) -> None:
    is_function = kind == "FUNCTION" or (kind == "MACRO" and reading.family == "duckdb")
    listed = cursor.group() if cursor.key == "(" else _bare_parameters(cursor, reading)
    options = _options(cursor, reading)
    if shared and is_function and not listed:
        shared.functions.add(name.parts[-1])
    if ends_statement(cursor.token):  # only declared, or written in another language
        reading.draft.steps += type_steps([*listed, *options], reading) if shared else ()
        if not is_function and _language(options) not in _SQL_LANGUAGES:
            reading.note(GapCode.LANGUAGE_UNSUPPORTED, name.line, f"{'.'.join(name.parts)} is not written in SQL")
        return
    cursor.accept_any("AS", "IS")
    string = cursor.take() if cursor.token.kind is Kind.STRING else None
    options = [*options, *(take_statement(cursor, reading.dialect, head="CREATE") if string else ())]
    signature = replace(signature_of(name, listed, options, reading, is_function), temporary=temporary)
    around = reading.draft.signature
    outer = (around.outer or reading.draft.symbol) if around and temporary else ""
    signature = replace(signature, package=name.parts[:-1] if shared else (), outer=outer)
    with _unit("function" if is_function else "procedure", signature, cursor, reading, shared, listed) as draft:
        if (at := find(options, "SEARCH_PATH")) is not None:
            path = options[at + 2 : find_any(options, _AFTER_SEARCH_PATH, at + 2)]
            draft.steps.append(Use(name.line, None, search_path(path, reading)))
        draft.steps += [*type_steps([*listed, *options], reading), *header_mentions(listed, options, reading)]
        draft.steps += table_parameters(listed, reading)
        if (
            _language(options) not in _SQL_LANGUAGES
            or cursor.key in ("LANGUAGE", "EXTERNAL")
            or (string and (reading.family == "spark" or reading.dialect.name == "flink"))  # It names a class.
        ):
            cursor.until()
            draft.signature = replace(signature, opaque=True)
            draft.steps += statements_in_code(string, reading) if string else ()
            if not is_function or _language(options).startswith("PL"):
                reading.note(GapCode.LANGUAGE_UNSUPPORTED, name.line, f"{draft.symbol} is not written in SQL")
        elif string:
            draft.steps += _string_body(string, reading, is_function)
        else:
            draft.steps += _body(cursor, reading, options, is_function)
        if is_function and not (shared or signature.new_rows) and draft.needs:
            _note_hidden_calls(name, reading)


def _note_hidden_calls(function: Name, reading: Reading) -> None:
    """A function that uses tables or routines, and whose bare name the parser takes for a built-in one."""
    bare = function.parts[-1]
    needs_schema = reading.family in ("tsql", "bigquery") and len(function.parts) > 1
    if not needs_schema and bare.upper() in built_in_functions(reading.dialect.parsers[0]):
        reason = f"{bare} is also the name of a built-in function, so calls of it without its schema are not followed"
        reading.note(GapCode.STATEMENT_UNSUPPORTED, function.line, reason)


def _bare_parameters(cursor: Cursor, reading: Reading) -> Tokens:
    """T-SQL needs no brackets, and may put AS before a parameter's type."""
    start = cursor.at
    while reading.family in ("tsql", "generic") and cursor.key.startswith("@"):
        cursor.take()
        cursor.accept("AS")
        cursor.until(",", "AS", "WITH")
        cursor.accept(",")
    return cursor.tokens[start : cursor.at]


def _options(cursor: Cursor, reading: Reading) -> Tokens:
    """All between the parameters and the body."""
    start = cursor.at
    starts = ("AS", "IS") if reading.family == "oracle" else ("AS", "IS", *_BODY_STARTS)
    if reading.dialect.name == "exasol":  # Its RETURN gives the type, and its IS may be left out.
        cursor.accept("RETURN")
    while cursor.until(*starts) is not None:
        is_option = (
            cursor.peek(-1).key in ("EXECUTE", "EXEC")
            or (cursor.peek(-1).key == "SELF" and cursor.sees("AS", "RESULT"))
            or (cursor.key == "SET" and reading.family != "mysql")
        )
        is_option = (
            is_option or (cursor.key == "WITH" and reading.family != "mysql") or cursor.peek(-1).key == "CHARACTER"
        )
        if not is_option or ends_statement(cursor.token):
            break
        cursor.take()
    if cursor.peek(-1).key == ":":  # the body's label
        cursor.at -= 2
    return cursor.tokens[start : cursor.at]


def _language(options: Tokens) -> str:
    at = find(options, "LANGUAGE")
    return "" if at is None else Cursor(options, at + 1).token.text.strip("'\"").upper()


def anonymous_block(tokens: Tokens, reading: Reading) -> list[Step]:
    """PostgreSQL's `DO $$ ... $$`."""
    bodies = [token for before, token in pairwise(tokens) if token.kind is Kind.STRING and before.key != "LANGUAGE"]
    if _language(tokens) not in _SQL_LANGUAGES:
        reading.note(GapCode.LANGUAGE_UNSUPPORTED, reading.line(tokens[0].line), "the block is not written in SQL")
        return []
    if not bodies:
        return []
    inner, cursor = reading.inside(reading.text_of(bodies[0]))
    outside, reading.draft.in_block = reading.draft.in_block, True
    steps = inner.statements(cursor)
    reading.draft.in_block = outside
    return steps


def _string_body(string: Token, reading: Reading, is_function: bool) -> list[Step]:
    inner, cursor = reading.inside(reading.text_of(string))
    if is_function and reading.family == "snowflake" and cursor.key not in ("BEGIN", "DECLARE"):
        return _expression_body(cursor.until(), inner)
    steps = inner.statements(cursor)
    if cursor.tokens and cursor.tokens[0].key not in ("BEGIN", "DECLARE", "<", "#"):
        # A function in plain SQL returns its last statement's rows.
        steps[:-1] = [replace(step, returns=False) if isinstance(step, Run) else step for step in steps[:-1]]
    return steps


def _expression_body(tokens: Tokens, reading: Reading) -> list[Step]:
    def read() -> list[Step]:
        inner = Cursor(tokens)
        is_query = inner.accept("TABLE") or is_whole_query(inner)
        rows = plan_of(inner.rest(), reading) if is_query else select_of(inner.rest(), reading)
        return [Run(reading.line(tokens[0].line), rows, returns=True)]

    return reading.guarded(tokens, read) if tokens else []


def _body(cursor: Cursor, reading: Reading, options: Tokens, is_function: bool) -> list[Step]:
    if reading.family == "oracle" or _declares_first(cursor, reading):
        return declared_block(cursor, reading)
    if reading.family == "tsql":
        return _tsql_body(cursor, reading, options)
    if reading.family == "teradata" and cursor.key == "(":  # a macro
        return reading.statements(Cursor(cursor.group()))
    if is_function and cursor.key not in ("BEGIN", "DECLARE", "RETURN") and cursor.peek().key != ":":
        tokens = take_statement(cursor, reading.dialect)
        return _expression_body(tokens[: find_any(tokens, ("OPTIONS",))], reading)
    return reading.statement(cursor)


def _declares_first(cursor: Cursor, reading: Reading) -> bool:
    """HANA and Exasol may have variables between a routine's AS and its BEGIN."""
    return reading.dialect.name in ("hana", "exasol") and cursor.peek(-1).key in ("AS", "IS") and cursor.key != "BEGIN"


def _tsql_body(cursor: Cursor, reading: Reading, options: Tokens) -> list[Step]:
    """It runs to the end of its batch."""
    at = find(options, "RETURNS")
    if at is not None and cursor.accept("RETURN"):
        return _expression_body(take_statement(cursor, reading.dialect), reading)
    if at is None or not Cursor(options, at + 1).key.startswith("@"):
        return reading.statements(cursor, ("ROUTINE",))
    name, line = reading.column_of(options[at + 1]), reading.draft.line
    declared = table_variable(name, Cursor(options, at + 3).group(), reading, line)
    result = Run(line, Select(Read(Name((name,), line)), (Star(line),)), returns=True)
    return [*declared, *reading.statements(cursor, ("ROUTINE",)), result]


def declared_block(cursor: Cursor, reading: Reading) -> list[Step]:
    """Declarations, and the block that they are for."""
    outside, reading.draft.in_block = reading.draft.in_block, True
    outer = set(reading.draft.variables)
    steps = _declarations(cursor, reading, lambda name: name)
    hiding = [step for step in steps if isinstance(step, Declare) and step.name in outer]
    steps += begin(cursor, reading) if cursor.key == "BEGIN" else []
    reading.draft.in_block = outside
    # A variable hides one of the same name outside the block only until the block ends.
    saved = [copied(variable.name, (f"{variable.name} before {variable.line}",), variable.line) for variable in hiding]
    restored = [
        copied(f"{variable.name} before {variable.line}", (variable.name,), variable.line) for variable in hiding
    ]
    return [*saved, *steps, *restored]


def without_inline_routines(tokens: Tokens, cursor: Cursor, reading: Reading) -> Tokens:
    """Oracle's `WITH FUNCTION f ... END; SELECT f(a) FROM t` goes on after its first semicolon.

    The cursor stands after the tokens, and then after the whole statement.
    """
    at = next(
        (at for at, token in enumerate(tokens[:-2]) if token.key == "WITH" and _starts_routine(tokens, at + 1)), None
    )
    if at is None:
        return tokens
    cursor.at -= len(tokens) - at - 1
    while _starts_routine(cursor.tokens, cursor.at):
        kind, line = cursor.take().key, reading.line(cursor.token.line)
        _callable(Name(reading.name_parts(cursor), line), cursor, reading, kind, temporary=True)
        cursor.accept(";")
    if cursor.key == "SELECT":
        return [*tokens[:at], *take_statement(cursor, reading.dialect)]
    return [*tokens[: at + 1], *take_statement(cursor, reading.dialect, head="WITH")]


def _starts_routine(tokens: Tokens, at: int) -> bool:
    """A CTE may be called `function`."""
    kind = Cursor(tokens, at)
    return kind.key in ("FUNCTION", "PROCEDURE") and kind.peek().is_name and kind.peek().key != "AS"


def _declarations(
    cursor: Cursor, reading: Reading, qualified: Callable[[tuple[str, ...]], tuple[str, ...]]
) -> list[Step]:
    steps: list[Step] = []
    while cursor.key not in ("BEGIN", "END", *TIMINGS) and cursor.token.kind is not Kind.BATCH:
        if cursor.accept_any(";", "DECLARE"):
            continue
        if cursor.key in _OF_A_METHOD and cursor.peek().key in (*_OF_A_METHOD, "PROCEDURE", "FUNCTION"):
            cursor.take()
            continue
        if reading.family == "oracle" and (kind := cursor.accept_any("PROCEDURE", "FUNCTION")):
            name = Name(qualified(reading.name_parts(cursor)), reading.line(cursor.peek(-1).line))
            shared = reading.draft.shared_with_routines(steps)
            _callable(name, cursor, reading, kind, shared=shared, temporary=len(name.parts) == 1)
        elif tokens := cursor.until():
            steps += reading.guarded(tokens, lambda tokens=tokens: declaration(tokens, reading))  # type: ignore[misc]
        else:
            break
    return steps


def _package(cursor: Cursor, reading: Reading) -> list[Step]:
    """The declarations of a package's specification and of its body are known to all its routines."""
    is_body, line = cursor.accept("BODY"), reading.line(cursor.token.line)
    package, outer = reading.name_parts(cursor), reading.draft
    cursor.until("AS", "IS")
    cursor.take()
    reading.draft = shared = reading.file.packages.setdefault(package, Draft(in_block=True))
    shared.routine = routine_id("package body" if is_body else "package", Name(package, line), reading)
    try:
        shared.steps += _declarations(cursor, reading, lambda name: (*package, *name))
    finally:
        reading.draft = outer
    types: list[Step] = [step for step in shared.steps if isinstance(step, Mention)]
    if not is_body:
        specification = Signature(Name((*package, SPECIFICATION), line), tuple(sorted(shared.variables)))
        with _unit("declaration", specification, cursor, reading) as draft:
            draft.routine = shared.routine
            draft.prelude += (
                replace(step, checked=False) for step in shared.steps if isinstance(step, plan_steps.Cursor)
            )
            draft.cited |= shared.cited
            end(cursor, reading)
        return types
    if cursor.key != "BEGIN":
        end(cursor, reading)
        return types
    signature = Signature(Name(package, reading.line(cursor.token.line)))
    with _unit("package", signature, cursor, reading, shared.shared_with_routines([])) as draft:
        draft.steps += begin(cursor, reading)
    return types


def _trigger(name: Name, cursor: Cursor, reading: Reading, kind: str) -> list[Step]:
    if kind == "RULE":
        return _rule(name, cursor, reading)
    starts = {"postgres": ("EXECUTE",), "tsql": ("AS",), "mysql": ("ROW",)}.get(
        reading.family, ("DECLARE", "BEGIN", "CALL", "COMPOUND")
    )
    options = _standard_trigger_header(cursor) if reading.family == "generic" else cursor.until(*starts)
    signature = trigger_signature(name, options, reading)
    columns = trigger_steps(signature.table, options, reading) if signature and signature.table else []
    if reading.family == "postgres":
        cursor.at += 2
        function, arguments = reading.provided(reading.name(cursor)), cursor.group()
        cursor.until()
        rows = (*renamed_rows(options, "NEW", reading), *renamed_rows(options, "OLD", reading))
        if signature is None or signature.table is None:
            return []
        reading.draft.triggers[name.line] = trigger = routine_id("trigger", name, reading, table=signature.table)
        reading.draft.drops.append(trigger)  # It takes the place of an earlier one.
        columns += trigger_argument_steps(signature.table, function, arguments, reading)
        return [*columns, Attach(name.line, function, signature.table, rows, signature.events)]
    cursor.accept_any("AS", "ROW")
    if cursor.accept_any("FOLLOWS", "PRECEDES"):
        cursor.take()
    with _unit("trigger", signature or Signature(name), cursor, reading) as draft:
        draft.steps += columns
        if cursor.accept("COMPOUND", "TRIGGER"):
            draft.steps += _sections(cursor, reading)
        elif reading.family == "tsql":
            draft.steps += reading.statements(cursor, ("ROUTINE",))
        else:
            draft.steps += reading.statement(cursor)
    return []


def _standard_trigger_header(cursor: Cursor) -> Tokens:
    """The body may be a single statement, with no BEGIN."""
    start = cursor.at
    cursor.until("ON", "BEGIN")
    cursor.until("DECLARE", "BEGIN", "CALL", "COMPOUND", "EACH")
    if cursor.accept("EACH"):
        cursor.until(*_BODY_STARTS, "MERGE", "VALUES", "SIGNAL")
        if cursor.peek(-1).key == ":":  # the body's label
            cursor.at -= 2
    return cursor.tokens[start : cursor.at]


def _sections(cursor: Cursor, reading: Reading) -> list[Step]:
    """The sections of a compound trigger share its variables, and need not stand in the order in which they fire."""
    declarations, sections = _declarations(cursor, reading, lambda name: name), list[Step]()
    while cursor.key in TIMINGS:
        cursor.until("IS")
        cursor.take()
        sections += declared_block(cursor, reading)
        cursor.accept(";")
    end(cursor, reading)
    return [*declarations, Repeat(reading.draft.line, tuple(sections))]


def _rule(name: Name, cursor: Cursor, reading: Reading) -> list[Step]:
    """PostgreSQL's `CREATE RULE r AS ON INSERT TO t DO INSTEAD ...` is a trigger in all but name."""
    events = events_in(cursor.until("TO"))
    if not cursor.accept("TO"):
        return []
    table = reading.name(cursor)
    signature = Signature(name, table=table, new_rows=("new",), old_rows=("old",), events=events)
    condition = cursor.until("DO")
    cursor.take()
    cursor.accept_any("INSTEAD", "ALSO")
    if not cursor.accept("NOTHING"):
        with _unit("trigger", signature, cursor, reading) as draft:
            draft.steps += (
                reading.statements(Cursor(cursor.group())) if cursor.key == "(" else reading.statement(cursor)
            )
    return [Mention(name.line, table), *trigger_steps(table, condition, reading)]
