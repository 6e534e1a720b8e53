"""Reads the SQL that a program sends to a database, and adds its steps to the program's job."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lineage_pipeline.compiler.sql.client_variables import VariableUses, last_part_of
from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.embedded import EmbeddedSql
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.edges import EdgeKind, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan import query
from lineage_pipeline.core.plan.query import Item, Write
from lineage_pipeline.core.plan.steps import Assign, Fill, Include, Invoke, MentionQuery, Report, Run, Step
from lineage_pipeline.core.plan.steps import Use as UseStatement
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.connections import UNKNOWN_CONNECTION, InSchema, is_unknown
from lineage_pipeline.sdk.datasets.result_sets import FirstResult, writes_in
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.files.paths import code_file, exact_file, match_basis
from lineage_pipeline.sdk.files.templates import Templates
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, Use
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.text import TEMPLATED, Text

_BEFORE_CODE = r"(?:\s+|--[^\n]*|/\*.*?\*/|\{#.*?#\}|\{%.*?%\}|[({;])*+"
_STARTS_AS_SQL = re.compile(
    rf"{_BEFORE_CODE}(?:select\b|with\s|(?:insert|replace)\s+(?:or\s+\w+\s+|ignore\s+)?(?:into|overwrite)\s|"
    r"insert\s+\S+\s*(?:\(|select\b|values\b)|(?:update|merge)\s+(?:into\s|\S+\s+(?:\w+\s+){0,2}(?:set|using)\s)|"
    r"update\s+\S+(?:\s+\w+){0,4}(?:\s*,|\s+join\s).*\sset\s+[\w.`]+\s*=|"
    r"delete\s+(?:from\s|\S+\s+(?:from|where)\s)|truncate\s|(?:create|alter|drop|refresh)\s+(?:\w+\s+){0,4}"
    r"(?:table|view|function|procedure|schema|stage)\s|copy\s+(?:into\s|\(|\S+\s*(?:\(|from\s|to\s))|unload\s*\(|"
    r"(?:call|exec|execute)\s+[\w.\[\]\"@]+\s*(?:[(@;':?%]|$)|load\s+data\s|bulk\s+insert\s|export\s+data\s|"
    r"(?:begin|declare|do|set|use|lock|put|cache|from)\s.*\b(?:select|insert|update|delete|merge|truncate|create|call)\b|"
    r"begin\s+[\w.]+\s*[(;]|use\s+(?:\w+\s+)?\S+\s*$|set\s+search_path)",
    re.IGNORECASE | re.DOTALL,
)
_BIND = re.compile(
    r"'(?:[^'\n]++|'')*+'|(?P<before>\b(?:values|in)\s*|\b(?:from|join|into|update|table|truncate)\s+|\.)?"
    r"(?P<bind>%(?:\((?P<name>\w+)\)[sdf]|s)\b|#\{(?P<mybatis>\w*)[^{}]*\}|"
    r"(?<![\w\]] )(?<![\w\]])\?(?![|&])\d*|\?(?=\s*(?:[,);]|::|$)))",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\{\{\s*[A-Za-z_]|\{%\s|\$\{\w|\$\(\w")
_ROWS_TO_COME = re.compile(
    r"\s*insert\s+into\s+[^\s(]+\s*(?:\([^()]*\)\s*)?\b(?P<ending>values|format\s+\w+)[\s;]*", re.IGNORECASE
)
_QUOTED = re.compile(r"""--[^\n]*|/\*.*?\*/|(?<!\w)'[^']*'|"[^"]*"|\{#.*?#\}""", re.DOTALL)
# Words and endings of sentences, and beginnings that lack what SQL would go on with.
_PROSE = re.compile(
    r"(?<![\w.])(?:the|your|you|please|these|our)\s+[a-z]|[a-z](?:[!:.]|\.\.\.|\w\w\?)\s*$|^\s*(?:"
    r"select\b(?!.*(?:\bfrom\b|[*=]|\w\())|with\b(?!.*\bas\b[\w\s]*\()|(?:set|use|do|put|from|lock|cache)\s[\w ,]*$)",
    re.IGNORECASE | re.DOTALL,
)
_SQL_FILE = re.compile(r"\S+\.(?:[pt]?sql|pgsql|hql|q|bql|ddl|dml|bteq|pk[sb]|prc)", re.IGNORECASE)
# Only BigQuery has one pair of backticks around all the parts of a name.
_BIGQUERY_NAME = re.compile(r"\b(?:from|join|into|table|update)\s+`[\w-]+\.\w+\.[\w*]+`", re.IGNORECASE)


class Ran(NamedTuple):
    """The result of running some SQL.

    The `rows` that the last statement returns, which `is_call` if it calls a routine, and the `writes` of all.
    """

    rows: Frame | None = None
    writes: tuple[tuple[End, Write], ...] = ()
    is_call: bool = False


def is_sql(text: str) -> bool:
    return _STARTS_AS_SQL.match(text[:20_000]) is not None


def is_statement(text: str) -> bool:
    """For text that need not be meant for a database: a message such as `Select a day` starts like a query."""
    return is_sql(text) and not _PROSE.search(_QUOTED.sub(" 0 ", text[:20_000]))


def was_run(text: Text, recorder: Recorder) -> bool:
    """Whether SQL that was read has come from one of its lines."""
    place = text.place
    return not recorder.sql_lines.isdisjoint(range(place.line, max(place.line, place.end_line) + 1))


def names_sql_file(text: str) -> bool:
    return _SQL_FILE.fullmatch(text.strip()) is not None


def with_rows_to_come(text: Text) -> Text:
    """ClickHouse's clients send an INSERT's rows apart from it, so it ends at `VALUES` or `FORMAT CSV`."""
    found = _ROWS_TO_COME.fullmatch(text)
    return text.substituted([(found.start("ending"), len(text), "VALUES (:rows)")]) if found else text


def file_text(recorder: Recorder, path: str) -> Text | None:
    if (content := recorder.tree.text(path)) is None:
        return None
    text = Text.written(content, file=path)
    text.whole_file = path
    return text


def code_text(recorder: Recorder, written: str, near: Span, folders: Sequence[str] = ()) -> Text | None:
    """The text of the file that a path in the code means, trusted no more than the match."""
    if found := exact_file(recorder, written, near, folders):
        return file_text(recorder, found)
    if (found := code_file(recorder, written, near)) is None or (text := file_text(recorder, found)) is None:
        return None
    return text.weakened(match_basis(written, found, near))


class SqlRunner:
    """Reads the SQL that code sends from one place, over one connection."""

    def __init__(self, recorder: Recorder, place: Span, connection: Connection = UNKNOWN_CONNECTION) -> None:
        self.recorder = recorder
        self.place = place
        self.connection = connection

    def run(
        self,
        text: Text,
        *,
        keeps_rows: bool = False,
        takes_first_rows: bool = False,
        binds: Sequence[Formula] = (),
        mapped: Sequence[Text] = (),
        fills: Mapping[str, str] | None = None,
    ) -> Ran:
        """With `keeps_rows`, the caller goes on to use them, so they are not the job's result.
        They are those of the last statement, unless the client `takes_first_rows`.

        `binds` give each `:name` in the text its value. `mapped` are names by which the job's result is taken apart.
        `fills` are the values of the client's own variables.
        """
        recorder = self.recorder
        recorder.settings_used |= text.settings
        for setting in () if recorder.muted else text.settings:
            if "#" in setting:
                recorder.builder.absorb(setting)
        if recorder.holes.is_whole(text.strip().rstrip(";")):
            recorder.report(self.place, GapCode.DYNAMIC_SQL, "the SQL that is run here is only known at run time")
            return Ran()
        if text.whole_file and names_sql_file(text.whole_file) and not keeps_rows and not self._is_template(text):
            self._execute_file(text.whole_file, text.basis, fills)
            return Ran()
        if is_unknown(self.connection) and "`" in text and _BIGQUERY_NAME.search(text):
            runner = SqlRunner(recorder, self.place, Connection("bigquery"))
            return runner.run(text, keeps_rows=keeps_rows, binds=binds, mapped=mapped, fills=fills)
        file = text.main_file()
        if not recorder.muted:
            recorder.sql_lines.update(span.spelling.line for _, span in text.runs if span.file == recorder.tree.path)
        code = _with_named_binds(text.cited_in(file, self.place), recorder)
        place, sql = code.place, self._reader(file)
        basis = text.basis.weakest(TEMPLATED if self._is_template(text) else LITERAL)
        templates = Templates(file, recorder.tree)
        variables = ChainMap(self._naming(fills or {}, text), recorder.job.variables, recorder.options.variables)
        steps = sql.script(code, variables, templates.load, basis)
        recorder.add(place, _drained(sql))
        recorder.moves += any(isinstance(step, UseStatement) for step in steps)
        quoted = {span.spelling.file for _, span in text.runs} - {recorder.tree.path}
        for path in () if recorder.muted else filter(names_sql_file, quoted):
            recorder.builder.absorb(path)
        if names_sql_file(file) and file != recorder.tree.path and not recorder.muted:
            recorder.builder.note_rendering(file, text, variables)
            for path in templates.loaded:
                recorder.builder.absorb(path)
        self.bind(binds)
        rows = None
        if takes_first_rows and (first := FirstResult(steps, f"#result{len(recorder.job.steps)}")).rows:
            recorder.add(place, first.steps, basis, self.connection)
            return Ran(recorder.needs(recorder.frame(place, first.rows, basis=basis, connection=self.connection)))
        if steps and isinstance(last := steps[-1], Run) and last.returns and not any(writes_in([last])):
            rows = recorder.frame(Span(last.line, file=file), last.plan, basis=basis, connection=self.connection)
            refs = map(Relational(recorder, place).reference, () if keeps_rows else mapped)
            if items := tuple(Item("", ref, "", ref.line) for ref in refs):
                steps.append(MentionQuery(last.line, query.Select(query.Alias(last.plan, "result"), items)))
        is_call = keeps_rows and bool(steps) and isinstance(steps[-1], Invoke)
        if is_call and isinstance(last := steps[-1], Invoke):
            called = query.CallRows(last.call, "", fetches=True)
            rows = recorder.frame(Span(last.line, file=file), called, basis=basis, connection=self.connection)
        recorder.add(place, steps[:-1] if rows and keeps_rows else steps, basis, self.connection)
        writes = tuple((End(write.target, basis, self.connection), write) for write in writes_in(steps))
        return Ran(recorder.needs(rows) if rows and keeps_rows else rows, writes, is_call)

    def bind(self, formulas: Sequence[Formula]) -> None:
        """From here on, `:name` in SQL has the value of the formula of that name."""
        for formula in formulas:
            name = self._reader(self.place.file).name_parts(formula.name)[0]
            value = Relational(self.recorder, self.place).select(None, [formula]).read(self.place.line)
            self.recorder.add(self.place, [Assign(self.place.line, ((name,),), value)])

    def run_file(self, path: Text, fills: Mapping[str, str] | None = None, *, keeps_rows: bool = False) -> Ran:
        """`fills` are the values of the client's own variables."""
        text = code_text(self.recorder, path, self.place, self.recorder.job.folders)
        if text is None:
            self.recorder.report(self.place, GapCode.INCLUDE_NOT_FOUND, f"{path.split('/')[-1]} is not among the files")
        elif text.whole_file and fills and names_sql_file(text.whole_file) and not keeps_rows and "{{" not in text:
            self._execute_file(text.whole_file, text.basis, fills)
        else:
            return self.run(text, keeps_rows=keeps_rows, fills=fills)
        return Ran()

    def run_text_or_file(self, text: Text, *, keeps_rows: bool = False, fills: Mapping[str, str] | None = None) -> Ran:
        return (self.run_file if names_sql_file(text) else self.run)(text, keeps_rows=keeps_rows, fills=fills)

    def mention(self, text: Text) -> None:
        """A query that only checks something, such as a precondition. It gives references and no edge or gap."""
        with self._without_gaps() as sql:
            if plan := sql.query(_with_named_binds(text.cited_in(self.place.file, self.place), self.recorder)):
                self.recorder.add(self.place, [MentionQuery(self.place.line, plan)], text.basis, self.connection)

    def mention_columns(self, frame: Frame, expression: Text) -> None:
        """The same for an expression over a frame that the job has read, such as the condition of a quality check."""
        with self._without_gaps() as sql:
            if items := sql.items(expression.cited_in(self.place.file, self.place)):
                line = self.place.line
                self.recorder.add(self.place, [MentionQuery(line, query.Select(frame.read(line), items))])

    @contextmanager
    def _without_gaps(self) -> Iterator[EmbeddedSql]:
        sql = self._reader(self.place.file)
        notes = set(sql.notes)
        yield sql
        sql.notes.intersection_update(notes)

    def formulas(self, text: Text) -> list[Formula | Everything]:
        """An expression or a select list over the frame at hand."""
        sql = self._reader(self.place.file)
        items = sql.items(text.cited_in(self.place.file, self.place))
        self.recorder.add(self.place, _drained(sql))
        if items is None:
            return [Formula((Use(Role.IDENTITY, query.Unknown(), self.place),))]
        return [self._formula(item) if isinstance(item, Item) else self._everything(item) for item in items]

    def _everything(self, star: query.Star) -> Everything:
        """`address.*` and `inline(items)` give the fields of a value."""
        record = Formula((Use(Role.IDENTITY, star.of, self.place),)) if star.of else None
        return Everything(each_from=record, without=tuple(ref.parts[-1] for ref in star.exclude))

    def _formula(self, item: Item) -> Formula:
        value = item.value
        use = Use(Role.IDENTITY, value, self.place)
        if isinstance(value, query.Ref):
            use = use._replace(target=value.parts, spans=value.spans)
        name = Text(item.name, ((0, item.name_span),)) if item.name_span else item.name
        return Formula((use,), name, Text(item.text, item.span) if item.span else item.text)

    def _naming(self, fills: Mapping[str, str], sql: str) -> dict[str, str]:
        """The values that may be names. The others may be data, so they stay holes."""
        if not fills:
            return {}
        uses = VariableUses(sql, fills, dialect_named(self.connection.dialect or self.recorder.options.dialect))
        return {name: value for name, value in fills.items() if uses.could_name(name, value)}

    def _is_template(self, text: str) -> bool:
        return _PLACEHOLDER.search(text) is not None

    def _execute_file(self, path: str, basis: Basis, fills: Mapping[str, str] | None = None) -> None:
        """The file stays a job of its own. It runs in this session only where that adds to what is known of it."""
        recorder, line = self.recorder, self.place.line
        if fills or self.connection.server or self.connection.database or isinstance(self.connection, InSchema):
            known = ((name, value) for name, value in (fills or {}).items() if not recorder.holes.is_whole(value))
            dialect = dialect_named(self.connection.dialect or recorder.options.dialect)
            uses = VariableUses(recorder.tree.text(path) or "" if fills else "", fills or {}, dialect)
            names = ((name, recorder.builder.shown(value)) for name, value in known)
            steps = [
                Fill(line, str(name), value, last_part_of((fills or {})[name]))
                for name, value in names
                if uses.could_name(name, value)
            ]
            # One that goes by position has no name to show that it is a password.
            named = (step for step in steps if not step.placeholder.isdecimal())
            for step in (step for step in named if uses.names(step.placeholder)):
                recorder.builder.show_as_name(step.value)
            relative = "../" * self.place.file.count("/") + path
            unset = (Fill(line, step.placeholder, MASK) for step in steps)  # The next client starts without them.
            recorder.add(self.place, [*steps, Include(line, relative, basis), *unset], basis, self.connection)
        else:
            recorder.relate(self.place, EdgeKind.EXECUTES, path, basis=basis)

    def _reader(self, file: str) -> EmbeddedSql:
        return self.recorder.builder.sql(self.connection.dialect, "" if file == self.recorder.tree.path else file)


def _drained(sql: EmbeddedSql) -> list[Step]:
    """What could not be read, as gaps of the job at hand."""
    reports: list[Step] = [Report(note.line, note.code, note.reason) for note in sorted(sql.notes)]
    sql.notes.clear()
    return reports


def _with_named_binds(text: Text, recorder: Recorder) -> Text:
    """Every driver's placeholders as `:name`, which all dialects take for a value. One in a name's place is a hole."""

    def replacement(found: re.Match[str]) -> str:
        name, before = found["name"] or found["mybatis"] or "value", (found["before"] or "").strip().lower()
        if before in ("values", "in"):
            return f" (:{name})"
        is_name = before and not re.search(r"(?:distinct|extract\s*\(\s*\w+)\s+$", text[: found.start()][-40:], re.I)
        return (
            recorder.hole(name, text.span(*found.span("bind")))
            if is_name or text.startswith(".", found.end())
            else f":{name}"
        )

    binds = (found for found in _BIND.finditer(text) if found["bind"])
    return text.substituted((*found.span("bind"), replacement(found)) for found in binds)
