"""Reads blocks, branches and loops. Every branch counts, since we cannot tell which will run."""

from collections.abc import Callable, Sequence

from lineage_pipeline.compiler.sql.boundaries import take_condition
from lineage_pipeline.compiler.sql.draft import SqlString
from lineage_pipeline.compiler.sql.folding import remember_each, united
from lineage_pipeline.compiler.sql.procedural.dynamic import execute, storing
from lineage_pipeline.compiler.sql.procedural.variables import cursor_arguments, cursor_name, fetched
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.selected_sql import remember_selected, selected_sql
from lineage_pipeline.compiler.sql.statements.mentions import condition_steps, record_fields
from lineage_pipeline.compiler.sql.statements.queries import plan_of, select_of, starts_query, stored_in, take_targets
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, ends_statement, keywords, words
from lineage_pipeline.core.plan.steps import Assign, Choose, Declare, Repeat, Run, Step

_TRANSACTION = keywords("TRAN TRANSACTION WORK ISOLATION READ DEFERRED IMMEDIATE EXCLUSIVE DISTRIBUTED NAME")
TIMINGS = ("BEFORE", "AFTER", "INSTEAD")
_ELSE_IF = ("ELSIF", "ELSEIF", "ELIF")
_LOOP_ENDS = ("IF", "LOOP", "WHILE", "REPEAT", "FOR", "CASE")

Arm = Callable[[], Sequence[Step]]


class Branches:
    """Reads arms one after the other, each from the strings that variables held before the first."""

    def __init__(self, reading: Reading, line: int) -> None:
        self._reading = reading
        self._draft = reading.draft
        self._line = line
        self._before = dict(reading.draft.texts)
        self._after: list[dict[str, tuple[SqlString, ...]]] = []
        self._arms: list[tuple[Step, ...]] = []

    def read(self, arm: Arm) -> None:
        self._draft.texts = dict(self._before)
        self._reading.file.open_branches += 1
        try:
            self._arms.append(tuple(arm()))
        finally:
            self._reading.file.open_branches -= 1
        self._after.append(self._draft.texts)

    def close(self) -> Choose:
        names = dict.fromkeys(name for texts in self._after for name in texts)
        self._draft.texts = {
            name: united(name, [texts.get(name) for texts in self._after], self._reading, self._line) for name in names
        }
        return Choose(self._line, tuple(self._arms))


def condition(tokens: Tokens, reading: Reading) -> list[Step]:
    """A test moves no data, but it may read tables and call functions."""
    if not any(token.key in ("(", ".") for token in tokens):
        return []

    def read() -> list[Step]:
        return [
            *condition_steps(tokens, reading),
            Run(reading.line(tokens[0].line), select_of(_without_update_tests(tokens), reading)),
        ]

    return reading.guarded(tokens, read)


def _without_update_tests(tokens: Tokens) -> Tokens:
    """A trigger's `UPDATE(a)` asks whether the statement sets the column, and does not use its value."""
    for at in reversed([at for at, token in enumerate(tokens[:-3]) if token.key == "UPDATE"]):
        if tokens[at + 1].key == "(" and tokens[at + 3].key == ")":
            tokens = [*tokens[:at], *words("NULL IS NULL", tokens[at].line), *tokens[at + 4 :]]
    return tokens


def begin(cursor: Cursor, reading: Reading) -> list[Step]:
    line, after = reading.line(cursor.token.line), cursor.peek()
    if after.key in _TRANSACTION or (ends_statement(after) and reading.family != "tsql"):
        take_condition(cursor, reading.dialect)
        return []
    cursor.take()
    section = cursor.accept_any("TRY", "CATCH", "ATOMIC") or cursor.accept("NOT", "ATOMIC")
    outside, reading.draft.in_block = reading.draft.in_block, True
    steps = reading.statements(cursor, ("END", "EXCEPTION"))
    if cursor.accept("EXCEPTION"):
        handlers = Branches(reading, line)
        handlers.read(list)
        while cursor.accept("WHEN"):
            cursor.until("THEN")
            cursor.accept("THEN")
            handlers.read(lambda: reading.statements(cursor, ("END", "WHEN")))
        steps.append(handlers.close())
    reading.draft.in_block = outside
    end(cursor, reading)
    return [Choose(line, ((), tuple(steps)))] if section == "CATCH" else steps


def end(cursor: Cursor, reading: Reading) -> None:
    """END, with the kind of its block and its label."""
    if not cursor.accept("END"):
        return
    if reading.family == "tsql":
        cursor.accept_any("TRY", "CATCH")
        return
    if cursor.key in TIMINGS:
        cursor.until()
    if not cursor.token.starts_line:
        cursor.accept_any(*_LOOP_ENDS)
    if cursor.token.is_name and ends_statement(cursor.peek()):
        cursor.take()


def branch(cursor: Cursor, reading: Reading) -> list[Step]:
    """IF and CASE. The tests of later arms count as run before the first."""
    branches = Branches(reading, reading.line(cursor.token.line))
    if reading.family == "tsql" or (reading.family == "generic" and not _has_then(cursor)):
        return _tsql_if(cursor, reading, branches)
    is_case = cursor.key == "CASE" and cursor.take()
    steps = condition(cursor.until("WHEN"), reading) if is_case else []
    arms = ("WHEN",) if is_case else _ELSE_IF
    opener = cursor.accept_any("IF", "WHEN")
    while opener:
        steps += condition(cursor.until("THEN"), reading)
        cursor.expect("THEN")
        branches.read(lambda: reading.statements(cursor, (*arms, "ELSE", "END")))
        opener = cursor.accept_any(*arms)
    branches.read(lambda: reading.statements(cursor, ("END",)) if cursor.accept("ELSE") else [])
    end(cursor, reading)
    return [*steps, branches.close()]


def _has_then(cursor: Cursor) -> bool:
    probe = Cursor(cursor.tokens, cursor.at)
    probe.until("THEN", "BEGIN")
    return probe.key == "THEN" or cursor.key == "CASE"


def _tsql_if(cursor: Cursor, reading: Reading, branches: Branches) -> list[Step]:
    steps: list[Step] = []
    while cursor.key == "IF":  # a chain of ELSE IF is read flat, however long
        steps += condition(take_condition(cursor, reading.dialect), reading)
        branches.read(lambda: reading.statement(cursor))
        if cursor.sees(";", "ELSE"):
            cursor.take()
        if not cursor.accept("ELSE"):
            branches.read(list)
            return [*steps, branches.close()]
    branches.read(lambda: reading.statement(cursor))
    return [*steps, branches.close()]


def loop(cursor: Cursor, reading: Reading) -> list[Step]:
    line = reading.line(cursor.token.line)
    if reading.family == "tsql":
        test = condition(take_condition(cursor, reading.dialect), reading)
        return [*test, Repeat(line, tuple(reading.statement(cursor)))]
    kind, head = cursor.take().key, list[Step]()
    if kind == "FORALL":
        variable = reading.column_of(cursor.take())
        reading.draft.variables.add(variable)
        cursor.until("INSERT", "UPDATE", "DELETE", "MERGE", "EXECUTE")
        return [Declare(line, variable), *reading.statement(cursor)]
    if kind not in ("LOOP", "REPEAT"):
        header = cursor.until("LOOP", "DO")
        cursor.accept_any("LOOP", "DO")
        head = (
            condition(header, reading)
            if kind == "WHILE"
            else reading.guarded(header, lambda: _for(header, reading, line))
        )
    body = reading.statements(cursor, ("END", "UNTIL"))
    if cursor.accept("UNTIL"):
        body += condition(cursor.until("END"), reading)
    end(cursor, reading)
    return [*head, Repeat(line, tuple(body))]


def _for(header: Tokens, reading: Reading, line: int) -> list[Step]:
    cursor = Cursor(header)
    is_declared = cursor.token.is_name and reading.column_of(cursor.token) in reading.draft.variables
    targets = take_targets(cursor, reading)
    if not is_declared:  # The loop declares it.
        reading.draft.records.add(targets[0][0])
    reading.draft.variables.update(target[0] for target in targets)
    cursor.until("IN", "AS")
    cursor.take()
    if cursor.peek().key == "CURSOR":  # SQL/PSM's `FOR r AS c CURSOR FOR`
        cursor.until("FOR")
        cursor.take()
    if cursor.accept("EXECUTE"):
        return execute(cursor, reading, storing(targets, reading))
    if cursor.accept("ARRAY"):
        array = cursor.rest()
        remember_each(targets[0][0], array, reading)
        return [Assign(line, targets, select_of(array, reading))]
    if any(token.key in ("..", "TO") for token in header) and not starts_query(cursor):
        return [*record_fields(header, reading), Declare(line, targets[0][0])]
    if starts_query(cursor) or cursor.key in ("UPDATE", "DELETE", "INSERT"):
        query = cursor.rest()
        remember_selected(targets, selected_sql(query, reading), reading)
        return [stored_in(targets, plan_of(query, reading), reading, line)]
    name = cursor_name(cursor, reading)
    arguments = cursor_arguments(name, cursor.group(), reading, line)
    return [*arguments, fetched(targets, name, reading, line)]


def pass_label(cursor: Cursor) -> bool:
    """`<<name>>` or `name:`."""
    if cursor.sees("<", "<") and cursor.peek(3).key == ">":
        cursor.at += 5
        return True
    is_label = (
        cursor.token.kind is Kind.WORD
        and cursor.peek().key == ":"
        and (not cursor.peek().spaced or cursor.peek(2).key in ("BEGIN", "LOOP", "WHILE", "REPEAT", "FOR"))
        and cursor.peek(2).key != "/"
    )
    if is_label and (cursor.peek(2).spaced or cursor.peek(2).key in ("BEGIN", "LOOP", "WHILE", "REPEAT")):
        cursor.at += 2
        return True
    return False
