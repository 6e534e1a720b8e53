"""Turns a semantic model and its visuals into jobs and steps, the same way for every BI tool."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from lineage_pipeline.core.model.confidence import LITERAL
from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.nodes import Column, DatasetKind
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import Define
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.connections import BiServer
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.frames.formulas import Formula, column, computed
from lineage_pipeline.sdk.frames.relational import Condition, Relational
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.semantic.code_reader import CodeReader
from lineage_pipeline.sdk.semantic.model import (
    Dashboard,
    Measure,
    ModelField,
    ModelTable,
    Relationship,
    SemanticModel,
    Usage,
    Visual,
    VisualField,
)
from lineage_pipeline.sdk.semantic.scope import ModelScope
from lineage_pipeline.sdk.semantic.sources import place_of
from lineage_pipeline.sdk.semantic.values import Calculation, FieldRef, FieldValue, Mentioned


def lower(
    recorder: Recorder,
    model: SemanticModel,
    reader: CodeReader | None = None,
    *,
    visuals: Iterable[Visual] = (),
    dashboards: Iterable[Dashboard] = (),
    mentions: Iterable[Mentioned] = (),
    tables: Collection[str] | None = None,
    in_one_job: bool = False,
) -> None:
    """Records the visuals, the mentions, and those parts of the model that are written in the file being read.

    Where a model spans several files, the reader of each builds the whole model, so that all names can be looked up.
    Where one file is lowered in several calls, `tables` names those of this call.
    A late unit is one job, so it records all `in_one_job`, the one at hand. Otherwise each object gets its own:

    | Object                  | Its job                    | Of the kind              |
    |-------------------------|----------------------------|--------------------------|
    | Table                   | `Sales`                    | `load`                   |
    | Computed field, measure | `Sales[Total]`             | `calculation`, `measure` |
    | Relationship            | `Sales[Day] = Days[Day]`   | `relationship`           |
    | Visual                  | `Page.Name`                | `visual`                 |
    | Dashboard               | `Name`                     | `dashboard`              |
    """
    lowering, path = _Lowering(recorder, model, reader or CodeReader(), in_one_job), recorder.tree.path
    for table in model.tables:
        if table.name.place.file == path and (tables is None or table.name in tables):
            lowering.table(table)
    for relationship in model.relationships:
        if relationship.place.file == path:
            lowering.relationship(relationship)
    for usage in model.usages:
        if usage.place.file == path:
            lowering.usage(usage)
    for visual in visuals:
        lowering.visual(visual)
    for dashboard in dashboards:
        lowering.dashboard(dashboard)
    lowering.mentions(mentions)


class _Lowering:
    def __init__(self, recorder: Recorder, model: SemanticModel, reader: CodeReader, in_one_job: bool) -> None:
        self._recorder = recorder
        self._model = model
        self._reader = reader
        self._in_one_job = in_one_job

    def table(self, table: ModelTable) -> None:
        fields = self._model.fields(table.name)
        with self._job(table.name, "load", table.name.place, table.description) as scope:
            if self._model.table(table.name) is table and not table.is_declared_elsewhere:
                self._declare(table, scope)
            else:
                scope.mention_table(table.name, ReferenceRole.DEFINITION)
            loaded = [field for field in fields.values() if field.is_loaded]
            for source in table.sources:
                if rows := self._reader.load(source, str(table.name), loaded, scope):
                    place = place_of(source)
                    Transfers(self._recorder, place).write(scope.dataset(table.name, place), rows)
        for field in table.fields:
            if field.value and not field.is_loaded and fields[field.name.lower()] is field:
                self._compute(table, field, field.value)

    def relationship(self, relationship: Relationship) -> None:
        ends = relationship.left, relationship.right
        name = " = ".join(f"{end.table}[{end.name}]" for end in ends)
        with self._job(name, "relationship", relationship.place, relationship.description) as scope:
            keys = [scope.field(end.table, end.name) for end in ends]
            self._use(relationship.place, [(Role.JOIN, computed(name, (Role.IDENTITY, keys)))], scope)

    def usage(self, usage: Usage) -> None:
        with self._job(usage.name, usage.kind, usage.place, usage.description) as scope:
            conditions = [(usage.role, self._reader.formula(value, "", scope)) for value in usage.values]
            self._use(usage.place, conditions, scope)

    def mentions(self, mentions: Iterable[Mentioned]) -> None:
        """They are references of the job at hand. The recorder is muted, so that they give no edge and no gap."""
        scope = ModelScope(self._recorder, self._model)
        with self._recorder.recording(None):
            for mention in mentions:
                if isinstance(mention, Calculation):
                    self._reader.formula(mention, "", scope)
                elif isinstance(mention, FieldRef):
                    scope.mention_table(mention.table)
                    scope.mention_field(mention.table, mention.name)
                else:
                    scope.mention_table(mention.name)
        scope.record_references()

    def visual(self, visual: Visual) -> None:
        recorder, place = self._recorder, visual.name.place
        parts = _name_parts(visual)
        with self._job(".".join(parts[1:]), "visual", place, visual.description) as scope:
            fields, filters = _by_field(visual.fields), _by_field(visual.filters)
            outputs = [
                self._shown(values, table, place, scope).named(name)
                for ((table, _), values), name in zip(fields.items(), _column_names(fields), strict=True)
            ]
            beside = [self._filtered(first, scope) for first, *_ in filters.values()]
            rows = Relational(recorder, place).select(None, outputs, beside=beside)
            step = Define(
                place.line,
                Name(parts, place.line, span=place),
                DatasetKind.VISUAL,
                rows=rows.read(place.line),
                description=visual.description and mask(visual.description),
            )
            recorder.add(place, [step], connection=BiServer(self._model.tool, visual.server))
            self.mentions([*(repeat for _, *repeats in filters.values() for repeat in repeats), *visual.mentions])

    def dashboard(self, dashboard: Dashboard) -> None:
        recorder, place = self._recorder, dashboard.name.place
        with self._job(dashboard.name, "dashboard", place, None) as scope:
            frames, columns = list[Frame](), dict[str, list[Formula]]()
            for named_at, visual in dashboard.visuals:
                shown = Name(_name_parts(visual), named_at.line, span=named_at)
                server = BiServer(self._model.tool, visual.server)
                frames.append(Transfers(recorder, named_at).frame(End(shown, LITERAL, server)))
                for field in map(str, _column_names(_by_field(visual.fields))):
                    columns.setdefault(field, []).append(column(field, named_at, frames[-1]))
            frames += (self._filtered(value, scope) for value in dashboard.filters)
            outputs = [computed("", (Role.IDENTITY, formulas), name=name) for name, formulas in columns.items()]
            rows = Relational(recorder, place).select(None, outputs, beside=frames)
            name = Name((str(dashboard.report), str(dashboard.name)), place.line, span=place)
            step = Define(place.line, name, DatasetKind.DASHBOARD, rows=rows.read(place.line))
            recorder.add(place, [step], connection=BiServer(self._model.tool, dashboard.server))

    @contextmanager
    def _job(self, symbol: str, kind: str, place: Span, description: str | None) -> Iterator[ModelScope]:
        recorder, job = self._recorder, self._recorder.job
        if not self._in_one_job:
            job = recorder.named_job(str(symbol), kind, place.line if place.file == recorder.tree.path else 1)
            job.description = description
        with recorder.recording(job):
            yield (scope := ModelScope(recorder, self._model))
            if not self._in_one_job:
                scope.narrow_reads()
            scope.record_references()

    def _declare(self, table: ModelTable, scope: ModelScope) -> None:
        place, fields = table.name.place, self._model.fields(table.name).values()
        dataset = scope.dataset(table.name, place)
        step = Define(
            place.line,
            dataset.name,
            DatasetKind.SEMANTIC_TABLE,
            tuple(
                Column(str(field.name), field.type, field.description and mask(field.description)) for field in fields
            ),
            description=table.description and mask(table.description),
            column_spans=tuple(field.name.place for field in fields),
        )
        self._recorder.add(place, [step], connection=dataset.connection)

    def _compute(self, table: ModelTable, field: ModelField, value: FieldValue) -> None:
        """The tables that the code names are read even if none of their columns is, as in `COUNTROWS(Sales)`."""
        kind, place = "measure" if isinstance(field, Measure) else "calculation", field.name.place
        with self._job(f"{table.name}[{field.name}]", kind, place, field.description) as scope:
            output = self._reader.formula(value, str(table.name), scope).named(field.name)
            rows = Relational(self._recorder, place).select(None, [output], beside=list(scope.frames.values()))
            Transfers(self._recorder, place).write(scope.dataset(table.name, place), rows)

    def _use(self, place: Span, conditions: list[Condition], scope: ModelScope) -> None:
        """The rows get a constant column, since a result without columns would give no edges."""
        relational = Relational(self._recorder, place)
        relational.deliver(
            relational.select(None, [Formula(name="used")], conditions, beside=list(scope.frames.values()))
        )

    def _shown(self, values: list[FieldRef | Calculation], table: str, visual: Span, scope: ModelScope) -> Formula:
        """A value that is written in another file than its visual is worked out there, so that edges cite that file."""
        formulas, place = [self._reader.formula(value, str(table), scope) for value in values], _written_at(values[0])
        formula = computed(formulas[0].text, (Role.IDENTITY, formulas))
        if place.file == visual.file:
            return formula
        return column("value", visual, Relational(self._recorder, place).select(None, [formula.named("value")]))

    def _filtered(self, value: FieldRef | Calculation, scope: ModelScope) -> Frame:
        """The rows that a filter leaves. It may be written in another file than the visual, as a page's is."""
        condition = Role.FILTER, self._reader.formula(value, "", scope)
        return Relational(self._recorder, _written_at(value)).select(None, [], [condition])


def _name_parts(visual: Visual) -> tuple[str, ...]:
    page = [mask(str(visual.page))] if visual.page else []
    return str(visual.report), *page, str(visual.name)


def _column_names(fields: Collection[tuple[str, str]]) -> list[str]:
    """A field's own name, with its table before it if the visual has two of that name."""
    counts = Counter(name for _, name in fields)
    return [name if counts[name] == 1 else f"{table}.{name}" for table, name in fields]


def _by_field(
    listed: Iterable[FieldRef | Calculation | VisualField],
) -> dict[tuple[str, str], list[FieldRef | Calculation]]:
    """All occurrences of each field, by its table and its name."""
    values: dict[tuple[str, str], list[FieldRef | Calculation]] = {}
    for entry in listed:
        name = entry.code if isinstance(entry, Calculation) else entry.name
        values.setdefault((entry.table, name), []).append(entry.value if isinstance(entry, VisualField) else entry)
    return values


def _written_at(value: FieldRef | Calculation) -> Span:
    return (value.code if isinstance(value, Calculation) else value.name).place
