"""Reads a report's calculated fields, and works out the rows of its datasets."""

import re
from collections.abc import Sequence

from lineage_pipeline.formats.bi.ssrs import cube_queries, late_queries, model_queries
from lineage_pipeline.formats.bi.ssrs.data_sources import Provider
from lineage_pipeline.formats.bi.ssrs.datasets import SHARED, DatasetRows
from lineage_pipeline.formats.bi.ssrs.expressions import VISUAL_BASIC, field_named, fields_in, strings_of
from lineage_pipeline.formats.bi.ssrs.files import SHARED_DATASETS, find_file, last_name
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.dataflow import database_column
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.expressions import FormulaReader, Identifier
from lineage_pipeline.sdk.frames.formulas import Formula, column
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import Connection, GapCode, Role
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.semantic import (
    Calculation,
    CodeReader,
    ModelField,
    ModelScope,
    SemanticModel,
    SourceColumn,
    TableSource,
)
from lineage_pipeline.sdk.sql.dialects import SSRS
from lineage_pipeline.sdk.text import Text, joined

# A procedure is called by its name, which needs no quotes even if it has blanks or hyphens.
_UNQUOTED_PART = re.compile(r'\[[^\]]*\]|"[^"]*"|(\w+[ -][^.;]*)')


class SsrsReader(CodeReader):
    def __init__(self, context: Context) -> None:
        super().__init__(VISUAL_BASIC)
        self._context = context

    def resolve(self, identifier: Identifier, table: str, scope: ModelScope) -> Formula | None:
        name = field_named(identifier)
        return scope.field(table, name) if name else None

    def load(self, source: TableSource, table: str, fields: Sequence[ModelField], scope: ModelScope) -> Frame | None:
        assert isinstance(source, DatasetRows)
        columns = {field.name: field.value.name for field in fields if isinstance(field.value, SourceColumn)}
        relational = Relational(scope.recorder, source.place)
        frames = self._rows(source, columns, scope)
        if not frames:
            return None
        rows = relational.union(frames)
        conditions = [self._tested(code, table, rows, scope) for code in source.filters]
        return relational.where(rows, Role.FILTER, conditions) if conditions else rows

    def _rows(self, source: DatasetRows, columns: dict[Text, Text], scope: ModelScope) -> list[Frame]:
        """As the dataset's fields, once for each query that it may run. `columns` are what each field is bound to."""
        dataset, provider = source.dataset, source.source.provider
        if reference := dataset.text_at("SharedDataSet/SharedDataSetReference"):
            return [self._shared(reference, columns, scope)]
        if provider is Provider.TYPED_IN:
            return []
        frames: list[Frame | None] = []
        for query in strings_of(dataset.text_at("Query/CommandText"), scope.recorder, {}):
            if provider is Provider.OTHER or not query or query == "/* Local Query */":
                by = f"the provider {source.source.extension}" if provider is Provider.OTHER else "a program"
                self._context.gap(f"the rows that {by} gives to a report are not followed", source.name)
            elif provider is Provider.ANALYSIS_SERVICES or cube_queries.is_mdx(query) or model_queries.is_dax(query):
                frames.append(self._from_analysis_services(query, source, columns, scope))
            elif rows := _from_database(query, dataset.text_at("Query/CommandType"), source.source.connection, scope):
                frames.append(_as_fields(rows, source, columns, scope))
        return list(filter(None, frames))

    def _from_analysis_services(
        self, query: Text, source: DatasetRows, columns: dict[Text, Text], scope: ModelScope
    ) -> Frame | None:
        """A tabular model takes DAX, and MDX too. One that is not in this tree is looked for later, as a cube is."""
        catalog = source.source.connection.database or ""
        if (rows := model_queries.rows_from_tree(query, catalog, columns.items(), scope.recorder)) is None:
            tested = [use.name for code in source.filters for use in fields_in(code, {}) if use.name in columns]
            late_queries.read_later(query, catalog, source.name, columns, tested, scope.model, self._context)
        return rows

    def _shared(self, reference: Text, columns: dict[Text, Text], scope: ModelScope) -> Frame:
        """A report's field is bound to the shared field's name, or to what that is bound to."""
        recorder, shared = scope.recorder, find_file(reference, SHARED_DATASETS, scope.recorder.tree)
        if shared is None:
            reason = f"the shared dataset {last_name(reference)} is not among the files"
            recorder.report(reference.place, GapCode.REFERENCE_NOT_FOUND, reason)
        stated = shared.root.find_all("DataSet/Fields/Field") if shared else []
        names = {str(field.text_at("DataField")): field.get("Name") for field in stated}
        names |= {field.get("Name"): field.get("Name") for field in stated}
        origin = ModelScope(recorder, SemanticModel(SSRS, SHARED, server=shared.named.server if shared else None))
        table = reference.changed(shared.named.name if shared else last_name(reference))
        rows = Transfers(recorder, reference.place).frame(origin.dataset(table, reference.place))
        outputs = [
            column(bound.changed(names.get(bound) or (bound if bound.isidentifier() else name)), bound.place).named(
                name
            )
            for name, bound in columns.items()
        ]
        return Relational(recorder, reference.place).select(rows, outputs)

    def _tested(self, code: Text, table: str, rows: Frame, scope: ModelScope, within: tuple[str, ...] = ()) -> Formula:
        """A filter runs before the dataset exists, so a calculated field in it is followed down to the `rows`."""

        def resolve(identifier: Identifier) -> Formula | None:
            if (name := field_named(identifier)) is None or name.lower() in within:
                return None
            if (field := scope.model.field(table, name)) is None:
                return scope.not_found(f"the dataset {table} has no field {name}", name.place)
            scope.mention_field(table, name)
            if isinstance(field.value, Calculation):
                return self._tested(field.value.code, table, rows, scope, (*within, name.lower()))
            return column(str(field.name), name.place, rows)

        self._context.budget.spend()
        return FormulaReader(scope.recorder, VISUAL_BASIC, resolve).read(code)


def _as_fields(rows: Frame, source: DatasetRows, columns: dict[Text, Text], scope: ModelScope) -> Frame:
    """A column without a name, such as `count(*)`, has an empty `DataField`. Then the fields go by position."""
    relational, connection = Relational(scope.recorder, source.place), source.source.connection
    if not all(bound.text for bound in source.dataset.find_all("Fields/Field/DataField")):
        return relational.renamed_in_order(rows, list(columns))
    stored = {name: database_column(scope.recorder, connection, bound) for name, bound in columns.items()}
    return relational.select(rows, [column(bound, bound.place).named(name) for name, bound in stored.items()])


def _from_database(query: Text, kind: str, connection: Connection, scope: ModelScope) -> Frame | None:
    recorder, place = scope.recorder, query.place
    if kind == "TableDirect":
        transfers = Transfers(recorder, place)
        return transfers.frame(transfers.table(query, connection=connection))
    if kind == "StoredProcedure":
        is_tsql = recorder.builder.sql(connection.dialect).dialect.name == "tsql"
        before, after = ("EXEC ", "") if is_tsql else ("CALL ", "()")
        name = query.sub(_UNQUOTED_PART, lambda part: f"[{part[1]}]" if part[1] else part[0]) if is_tsql else query
        query = joined([Text(before, place), name, Text(after, place)])
    return SqlRunner(recorder, place, connection).run(query, keeps_rows=True, takes_first_rows=True).rows
