"""Lowers what names tables and columns but moves no data: YAML entries, configs, singular tests and analyses."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from lineage_pipeline.formats.dbt.declarations import Entry, Settings, strings_in
from lineage_pipeline.formats.dbt.documents import COLUMN_CONFIGS, listed
from lineage_pipeline.formats.dbt.entries import names_and_expressions
from lineage_pipeline.formats.dbt.relations import spelling
from lineage_pipeline.formats.dbt.session import TaskSession
from lineage_pipeline.sdk.late_units import Lowered
from lineage_pipeline.sdk.model import GapCode, ReferenceRole
from lineage_pipeline.sdk.plans import Define, Mention, MentionQuery, Name, Read, Ref, Run, Select, Step
from lineage_pipeline.sdk.source_text import SourceText, Span
from lineage_pipeline.sdk.templating import NOWHERE, TemplateFailure, unprinted

# Values of these configs that are no columns.
_KEYWORDS = {"dist": ("all", "even", "auto"), "sort": ("auto",), "check_cols": ("all",)}
_UNPARSED = (GapCode.STATEMENT_UNREADABLE, GapCode.TEMPLATE_UNREADABLE)
_WORD = re.compile(r"\w+")


def lower_entries(session: TaskSession) -> Lowered:
    return _only_references(session, [step for entry in session.task.entries for step in _entry_steps(session, entry)])


def lower_query(session: TaskSession) -> Lowered:
    """A singular test or an analysis. If it cannot be read, each word that is a column of its tables counts."""
    session.context.names.update(config=lambda *_, **__: "", is_incremental=lambda: False)
    steps: list[Step] = []
    for rendering in session.renderings():
        steps += session.sql.script(rendering)
    is_whole = not (session.sql.notes or session.context.problems)
    plans = (step.plan if isinstance(step, Run) else step.rows for step in steps if isinstance(step, Run | Define))
    mentions: list[Step] = [MentionQuery(session.task.line, plan, is_test=is_whole) for plan in plans if plan]
    if not (mentions and is_whole):
        mentions += _guessed_columns(session)
    return _only_references(session, [*mentions, *picked_columns(session)])


def configured_columns(session: TaskSession, table: Name, config: Settings) -> Iterator[Step]:
    """Those that `unique_key`, `partition_by` and the like name, in the model, its YAML or the project's file."""
    texts = [
        unprinted(text, table.span or Span(table.line))
        for key in COLUMN_CONFIGS
        if key in config
        for item in listed(config[key])
        for text in strings_in(item.get("field", item.get("columns")) if isinstance(item, dict) else item)
        if text.lower() not in _KEYWORDS.get(key, ())
    ]
    names, expressions = names_and_expressions(texts)
    return _steps(session, table, names, expressions, ReferenceRole.READ, names_table=False)


def picked_columns(session: TaskSession) -> Iterator[Step]:
    """A macro passes over a name that its relation lacks, so that is no reference."""
    line = session.task.line
    for relation, name in session.context.picked:
        column = _column(session, unprinted(name, Span(line)), line)
        schema = session.projects.surroundings.schema(session.naming.dialect, relation.parts)
        known = {known.name.lower() for known in schema.columns}
        if relation.is_cte or not schema.complete or column.parts[0].lower() in known:
            yield Mention(line, Name(relation.parts, line), (column,), names_table=False)


def unwritten(table: Name) -> Name:
    """For a step about a table that the file does not name there, so that it is no reference."""
    return replace(table, span=NOWHERE)


def _entry_steps(session: TaskSession, entry: Entry) -> Iterator[Step]:
    if relation := session.declared_relation(entry.function, [*map(str, entry.names)], entry.version):
        written = entry.names[-1]
        table = session.literally(relation, unprinted(written, Span(session.task.line)).span(), written)
        for step in _steps(session, table, entry.columns, entry.conditions, entry.role, names_table=entry.names_table):
            yield replace(step, is_test=entry.is_test)
        if alias := spelling(relation.parts[-1], entry.alias):
            yield Mention(table.line, session.literally(relation, alias.span(), alias), role=entry.role)


def _steps(
    session: TaskSession,
    table: Name,
    columns: Iterable[SourceText],
    expressions: Iterable[SourceText],
    role: ReferenceRole,
    *,
    names_table: bool,
) -> Iterator[Mention | MentionQuery]:
    if (refs := tuple(_column(session, name, table.line) for name in columns)) or names_table:
        yield Mention(table.line, table, refs, role, names_table)
    for expression in expressions:
        with suppress(TemplateFailure), session.without_gaps():
            code = session.placed(expression, table.line)
            if items := session.sql.items(session.context.render(code) if "{" in code else code):
                yield MentionQuery(table.line, Select(Read(unwritten(table)), items))


def _column(session: TaskSession, written: SourceText, line: int) -> Ref:
    """A field, as in `address.city`, counts as its column."""
    is_quoted = written.startswith(('"', "`"))
    name = written.stripped('"`') if is_quoted else written.part(0, len(written.partition(".")[0]))
    return Ref((session.naming.column(str(name), quoted=is_quoted),), line, (name.span(),))


def _guessed_columns(session: TaskSession) -> Iterator[Step]:
    text = session.task.text
    words = [(word[0].lower(), text.span(*word.span()).generated()) for word in _WORD.finditer(text)]
    for call in session.calls:
        if relation := session.declared_relation(call.function, call.names, call.version):
            schema = session.projects.surroundings.schema(session.naming.dialect, relation.parts)
            columns = {column.name.lower(): column.name for column in schema.columns}
            refs = tuple(Ref((columns[word],), span.line, (span,)) for word, span in words if word in columns)
            yield Mention(session.task.line, session.literally(relation, call.text.span()), refs, names_table=False)


def _only_references(session: TaskSession, steps: list[Step]) -> Lowered:
    """None of this is lineage, so the only gaps are a query that does not parse and one whose model is missing."""
    effect = ", so dbt skips this test" if session.task.kind == "test" else ""
    session.context.problems = {
        (GapCode.TEST_BROKEN, reason + effect): word
        for (code, reason), word in session.context.problems.items()
        if code is GapCode.REFERENCE_NOT_FOUND
        and reason.startswith("no ")  # Not a listing, which the warehouse answers.
    }
    lowered = session.finish(steps, references_only=True)
    notes = (
        replace(note, reason=f"this {session.task.kind} moves no data, but its references may be missed: {note.reason}")
        if note.code in _UNPARSED
        else note
        for note in lowered.facts.notes
        if note.code in (*_UNPARSED, GapCode.TEST_BROKEN) and session.task.kind != "properties"
    )
    return replace(lowered, facts=replace(lowered.facts, notes=tuple(notes)))
