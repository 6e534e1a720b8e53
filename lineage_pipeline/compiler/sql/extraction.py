"""From the text of a SQL file to its units."""

import re
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence

from msgspec import Raw, json

from lineage_pipeline.compiler.identity.engines import GENERIC
from lineage_pipeline.compiler.identity.usual_values import is_plain_name, usual_value_key
from lineage_pipeline.compiler.sql.client_variables import VariableUses, last_part_of, usage_examples
from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.draft import Draft
from lineage_pipeline.compiler.sql.literals.edits import readable
from lineage_pipeline.compiler.sql.literals.templates import tags_without, template_without_data
from lineage_pipeline.compiler.sql.lowering.parsing import quiet_sqlglot
from lineage_pipeline.compiler.sql.quoting import Quoter
from lineage_pipeline.compiler.sql.reading import FileState, Reading, SeenStatement
from lineage_pipeline.compiler.sql.script import ScriptReading
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.rendering import Load, load_nothing
from lineage_pipeline.compiler.templating.template import expand
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import Declaration, FileFacts, Unit
from lineage_pipeline.core.plan.query import Change, Name, With
from lineage_pipeline.core.plan.steps import Body, Choose, Define, Fill, Run, Step
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.redaction.echoes import secrets_of_file
from lineage_pipeline.core.text.source_text import SourceText

TEMPLATED = Basis(Confidence.INFERRED, "a literal name in a templated file", interpolated=True)

# What undoes a migration, in the files of goose, sql-migrate, dbmate, Play and MyBatis.
_UNDO = re.compile(
    r"^(?:--|#)[ \t]*(?:\+goose down|\+migrate down|migrate:down|(?:--- )?!downs|//@undo)\b"
    r".*?(?=^(?:--|#)[ \t]*(?:\+goose up|\+migrate up|migrate:up|(?:--- )?!ups)\b|\Z)",
    re.I | re.M | re.S,
)


def extract_sql(text: str, options: ReadOptions) -> FileFacts:
    return read_sql(text, options)[0]


def read_sql(
    text: str,
    options: ReadOptions,
    load: Load = load_nothing,
    defaults: Mapping[str, str] | None = None,
    likely: Mapping[str, str] | None = None,
    stays_in_file: Callable[[str], bool] | None = None,
) -> tuple[FileFacts, list[SeenStatement]]:
    """Also gives the statements that were met: those of a template, once for each way to render it.

    `defaults` are the values that its project gives placeholders. They fill names only, and the settings win over them.
    `likely` values count like those of a usage example, which wins over them.
    """
    dialect, holes, secrets = dialect_named(options.dialect), Holes(), secrets_of_file(text)
    forward = SourceText.written(text).sub(_UNDO, lambda undo: "\n" * undo[0].count("\n"))
    variables: Mapping[str, str] = options.variables
    if defaults:
        uses, stated = VariableUses(text, defaults, dialect), {name.lower() for name in options.variables}
        naming = {name: value for name, value in defaults.items() if uses.names(name) and name.lower() not in stated}
        variables = ChainMap(options.variables, naming)
    expansion = expand(forward, variables, holes, dialect.placeholders, load)
    values = sorted({text[secret.start : secret.end] for secret in secrets})
    file, script = FileState(dialect, holes, values, set(expansion.notes)), Draft()
    file.other_parsers = dialect_named(GENERIC).parsers if options.dialect_detected else ()
    file.tables_only, file.stays_in_file = options.outline, stays_in_file
    guesses = [Fill(1, name, str(value), last_part_of(value), True) for name, value in (likely or {}).items()]
    file.context += guesses
    arms = []
    with quiet_sqlglot():
        for rendering in expansion.renderings:
            reading = ScriptReading(file, script)
            steps = reading.script(rendering)
            arms.append(tuple(_with_target(steps, options.target, reading)))
    script.steps = list(arms[0]) if len(arms) == 1 else [Choose(1, tuple(arms))]
    if expansion.is_template:
        script.steps[:0] = [*guesses, *usage_examples(forward, dialect)]
    # A plain script has been gone through already.
    kept = reading.marked.without_data() if reading.marked.text == text else template_without_data(text, dialect)
    shown = readable(tags_without(kept, file.data))
    lines = mask(shown, secrets if shown == text else None).split("\n")
    quoter = Quoter(lines.__getitem__, len(lines), text)
    basis = TEMPLATED if expansion.is_template else LITERAL
    units = tuple(unit_of(draft, file, basis, quoter) for draft in (script, *file.routines.values()))
    declarations = _place_variables(script.steps)
    return FileFacts(units, tuple(sorted(file.notes)), len(secrets), declarations=declarations), file.statements


def _place_variables(steps: Sequence[Step]) -> tuple[Declaration, ...]:
    fills = (step for step in steps if isinstance(step, Fill) and not step.is_example and is_plain_name(step.value))
    values = {(key, str(fill.value)) for fill in fills if (key := usual_value_key(fill.placeholder))}
    return tuple(Declaration(key, Raw(json.encode(value))) for key, value in sorted(values))


def declare_tables(tables: Mapping[str, Mapping[str, str | None]], dialect_name: str) -> FileFacts:
    """Declarations for tables that are given with their columns' names and types."""
    dialect, steps = dialect_named(dialect_name), list[Step]()
    reading = ScriptReading(FileState(dialect, Holes(), ()), Draft())
    for table, types in tables.items():
        columns = (Column(reading.column(name.strip('"'), name[:1] == '"'), type) for name, type in types.items())
        name = reading.provided(Name(reading.dotted(table), 1))
        steps.append(Define(1, name, columns=tuple(columns), documented=True))
    body = Body(dialect.name, tuple(steps)).encode()
    return FileFacts((Unit("declaration", body, provides=tuple(reading.draft.provides)),))


def _with_target(steps: list[Step], target: str | None, reading: Reading) -> Sequence[Step]:
    """The last bare SELECT fills the table that the settings name."""
    for at, step in reversed(list(enumerate(steps if target else ()))):
        if target and isinstance(step, Run) and step.returns:
            if isinstance(step.plan.body if isinstance(step.plan, With) else step.plan, Change):
                break
            name = reading.provided(Name(reading.dotted(target), step.line))
            return [*steps[:at], Define(step.line, name, rows=step.plan), *steps[at + 1 :]]
    return steps


def unit_of(draft: Draft, file: FileState, basis: Basis, quoter: Quoter) -> Unit:
    snippets = quoter.snippets(draft.cited, (draft.signature and draft.signature.name, *draft.steps))
    dialect = file.dialect
    body = Body(
        dialect.name, tuple(draft.steps), snippets, dialect.scoping, basis, draft.signature, tuple(draft.prelude)
    )
    return Unit(
        draft.kind,
        body.encode(),
        draft.symbol,
        draft.line,
        max((span.end_line for span in draft.spans), default=0),
        quoter.statements(draft.spans),
        quoter.comment_above(draft.line) if draft.symbol else quoter.opening_comment(),
        tuple(draft.provides),
        tuple(draft.needs),
        tuple(draft.includes),
        routine=draft.routine,
        drops=tuple(draft.drops),
        triggers=tuple(draft.triggers.items()),
    )
