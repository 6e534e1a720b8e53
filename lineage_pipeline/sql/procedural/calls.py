"""CALL, EXEC and EXECUTE."""

from lineage_pipeline.plan.columns import Describe, EditColumn
from lineage_pipeline.plan.query import Argument, Call, CallRows, Change, Name, Plan, Write, WriteMode
from lineage_pipeline.plan.steps import Alter, Invoke, Rename, Run, Step
from lineage_pipeline.sql.procedural.dynamic import Receiver, execute, returned, run_texts
from lineage_pipeline.sql.procedural.folding import fold
from lineage_pipeline.sql.reading import Reading
from lineage_pipeline.sql.statements.queries import item_of
from lineage_pipeline.sql.tokens import Cursor, Kind, Tokens, split

_SYSTEM_PREFIXES = ("dbms_", "utl_", "raise_application_error", "system$", "htp", "apex_")
# Procedures that run a string, and which argument that is.
_RUNS_TEXT = {"dbc.sysexecsql": 0, "dbms_utility.exec_ddl_statement": 0, "dbms_sql.parse": 1}
_TSQL_SYSTEM = (
    *("sp_add", "sp_drop", "sp_update", "sp_configure", "sp_refresh", "sp_help", "sp_send_", "sp_getapplock"),
    *("sp_releaseapplock", "sp_recompile", "sp_set", "sp_change", "sp_xml_", "sp_fulltext", "sp_bind", "sp_db"),
)


def call(cursor: Cursor, reading: Reading) -> list[Step]:
    """`CALL p(a)`; and PL/SQL's bare `p(a)`."""
    line = reading.line(cursor.token.line)
    cursor.accept_any("CALL", "EXEC", "EXECUTE")
    name = reading.name(cursor)
    if (at := _RUNS_TEXT.get(".".join(name.parts[-2:]).lower())) is not None:
        listed = _arguments(cursor.group(), reading)[at : at + 1]
        return run_texts(fold(listed[0][1], reading) if listed else (), reading, line, (), returned)
    is_method = len(name.parts) > 1 and name.parts[0] in reading.draft.variables
    if is_method or any(part.lower().startswith(_SYSTEM_PREFIXES) for part in name.parts):
        return []
    return [Invoke(line, Call(name, _lowered(_arguments(cursor.group(), reading), reading)))]


def execute_statement(cursor: Cursor, reading: Reading, receiver: Receiver = returned) -> list[Step]:
    if cursor.peek().key in ("AS", "TASK", "ALERT"):
        return []
    if cursor.peek().key == "IMMEDIATE" or (reading.family == "postgres" and reading.draft.in_block):
        cursor.take()
        cursor.accept("IMMEDIATE")
        return execute(cursor, reading, receiver)
    if reading.family in ("tsql", "generic"):
        return _tsql_exec(cursor, reading, receiver)
    if reading.family in ("oracle", "teradata"):
        return call(cursor, reading)
    cursor.take()  # a prepared statement, whose text is kept under its name
    return execute(cursor, reading, receiver) if reading.family == "mysql" else []


def insert_exec(cursor: Cursor, reading: Reading) -> list[Step]:
    """T-SQL's `INSERT INTO t (a, b) EXEC p` stores a result set."""
    cursor.expect("INSERT")
    cursor.accept("INTO")
    table = reading.name(cursor)
    if cursor.accept("WITH"):
        cursor.group()
    columns = reading.columns_of(cursor.group())

    def store(line: int, rows: Plan) -> Step:
        return Run(line, Change((Write(table, WriteMode.INSERT, rows, columns),)))

    return [Run(table.line, Change((Write(table, WriteMode.INSERT),))), *_tsql_exec(cursor, reading, store)]


def _tsql_exec(cursor: Cursor, reading: Reading, receiver: Receiver) -> list[Step]:
    line = reading.line(cursor.take().line)
    if cursor.key == "(":
        return run_texts(fold(cursor.group(), reading), reading, line, (), receiver)
    if cursor.peek().key == "=":  # the return code
        cursor.at += 2
    if cursor.key.startswith("@"):
        return run_texts((), reading, line, (), receiver)
    name = reading.name(cursor)
    procedure, arguments = name.parts[-1].lower(), _arguments(cursor.until("WITH"), reading)
    if procedure == "sp_executesql" and arguments:
        declared = [text.text for text in fold(arguments[1][1], reading)[:1]] if len(arguments) > 1 else []
        names = [word.lower() for text in declared for word in text.replace(",", " ").split() if word[0] == "@"]
        bound = [(own or "".join(names[at : at + 1]), value) for at, (own, value) in enumerate(arguments[2:])]
        return run_texts(fold(arguments[0][1], reading), reading, line, bound, receiver)
    strings = [reading.string(value[0]) if value[0].kind is Kind.STRING else "" for _, value in arguments]
    if procedure == "sp_rename" and len(strings) > 1:
        return _renamed(strings, reading, line)
    if procedure == "sp_addextendedproperty":
        return _described(strings, reading, line)
    if procedure.startswith(_TSQL_SYSTEM):
        return []
    invocation = Call(name, _lowered(arguments, reading))
    return [
        Invoke(line, invocation) if receiver is returned else receiver(line, CallRows(invocation, f"EXEC {procedure}"))
    ]


def _renamed(strings: list[str], reading: Reading, line: int) -> list[Step]:
    old, new, kind = reading.dotted(strings[0]), reading.dotted(strings[1]), "".join(strings[2:3]).upper()
    if kind == "COLUMN" and len(old) > 1:
        return [Alter(line, reading.provided(reading.needed(old[:-1], line)), (EditColumn(old[-1], new[-1]),))]
    if kind or len(old) > 2 or not all(strings[:2]):
        return []
    return [Rename(line, reading.provided(reading.needed(old, line)), reading.provided(Name(new[-1:], line)))]


def _described(strings: list[str], reading: Reading, line: int) -> list[Step]:
    prop, text, _, schema, kind, table, part, column = [*strings, *[""] * 8][:8]
    if prop != "MS_Description" or kind.upper() not in ("TABLE", "VIEW") or part.upper() not in ("", "COLUMN"):
        return []
    name = reading.provided(reading.needed(reading.table_parts([(schema, True), (table, True)]), line))
    text = reading.prose(text)
    return [Alter(line, name, (EditColumn(reading.column(column), description=text) if part else Describe(text),))]


def _arguments(tokens: Tokens, reading: Reading) -> list[tuple[str, Tokens]]:
    arguments: list[tuple[str, Tokens]] = []
    for part in split(tokens):
        part = part[:-1] if len(part) > 1 and part[-1].key in ("OUT", "OUTPUT") else part
        is_named = len(part) > 2 and (part[1].key in ("=>", ":=") or (part[1].key == "=" and reading.family == "tsql"))
        arguments.append((reading.column_of(part[0]), part[2:]) if is_named else ("", part))
    return arguments


def _lowered(arguments: list[tuple[str, Tokens]], reading: Reading) -> tuple[Argument, ...]:
    return tuple(Argument(item_of(value, reading).value, name) for name, value in arguments)
