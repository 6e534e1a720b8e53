"""The jobs of one file of a semantic model: each table's load, each measure, and what else names columns."""

import re
from contextlib import AbstractContextManager

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Column, DatasetKind
from lineage_pipeline.core.plan.query import WriteMode
from lineage_pipeline.core.plan.steps import Define
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.formats.bi.powerbi.dax import Dax
from lineage_pipeline.formats.bi.powerbi.m_sources import Sources
from lineage_pipeline.formats.bi.powerbi.m_values import Content, Database
from lineage_pipeline.formats.bi.powerbi.model import Model, load_model
from lineage_pipeline.formats.bi.powerbi.power_query import PowerQuery
from lineage_pipeline.formats.bi.powerbi.tmdl import NAME, Entry, parse_model, unquoted
from lineage_pipeline.sdk.program.connections import parse_connection
from lineage_pipeline.sdk.program.formulas import Formula, column, computed, unknown_value
from lineage_pipeline.sdk.program.queries import Queries
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.relational import Condition, Relational
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.program.transfers import Transfers

_COLUMN_PATH = re.compile(rf"({NAME})\.({NAME})")


def read_model_file(text: str, recorder: Recorder) -> None:
    file = parse_model(text, recorder.tree.path)
    if any(file.all("table", "relationship", "role")) and "/tmdlscripts/" not in recorder.tree.path.lower():
        _ModelJobs(load_model(recorder.tree.path, recorder), recorder).read(file)


class _ModelJobs:
    def __init__(self, model: Model, recorder: Recorder) -> None:
        self._model = model
        self._recorder = recorder

    def read(self, file: Entry) -> None:
        for table in file.all("table"):
            with self._job(table, table.name, "load"):
                self._define(table)
                partitions = list(table.all("partition"))
                for partition in (partition for partition in partitions if partition.value != "policyRange"):
                    self._load(
                        table,
                        partition,
                        (partition.value or "").strip(),
                        partition.get("source") or partition.get("query"),
                    )
                for policy in (
                    table.all("refreshPolicy") if all(partition.value != "m" for partition in partitions) else ()
                ):
                    self._load(table, policy, "m", policy.get("sourceExpression"))
            for field in table.all("measure", "column", "calculationItem"):
                if field.value and field.value.strip():
                    with self._job(
                        field, f"{table.name}[{field.name}]", "measure" if field.kind == "measure" else "calculation"
                    ):
                        self._calculate(table, field, field.value)
            self._orderings(table)
        for relationship in file.all("relationship"):
            ends = [
                found
                for end in ("fromColumn", "toColumn")
                if (found := _COLUMN_PATH.fullmatch(relationship.get(end).strip()))
            ]
            name = " = ".join(f"{unquoted(end[1])}[{unquoted(end[2])}]" for end in ends)
            with self._job(relationship, name, "relationship"):
                keys = [
                    self._model.field(unquoted(end[1]), unquoted(end[2]), relationship.get(side).place)
                    for end, side in zip(ends, ("fromColumn", "toColumn"), strict=False)
                ]
                self._use(relationship, [(Role.JOIN, computed(name, (Role.IDENTITY, keys)))])
        for role in file.all("role"):
            with self._job(role, f"role {role.name}", "role"):
                rules = [
                    Dax(permission.value, permission.name, self._model, self._recorder)
                    for permission in role.all("tablePermission")
                    if permission.value
                ]
                self._use(role, [(Role.FILTER, rule.formula) for rule in rules])

    def _job(self, entry: Entry, symbol: str, kind: str) -> AbstractContextManager[None]:
        job = self._recorder.named_job(symbol, kind, entry.place.line)
        job.description = entry.description
        return self._recorder.recording(job)

    def _define(self, entry: Entry) -> None:
        """A table whose parts stand in several files is declared by the first."""
        table, end = self._model.tables[entry.name.lower()], self._model.item.dataset(entry.place, entry.name)
        if table.entries[0].place == entry.place:
            columns = (
                Column(
                    field.name,
                    "measure" if field.kind == "measure" else str(field.get("dataType")) or None,
                    field.description and mask(field.description),
                )
                for field in table.fields.values()
            )
            step = Define(
                entry.place.line,
                end.name,
                DatasetKind.SEMANTIC_TABLE,
                tuple(columns),
                description=entry.description and mask(entry.description),
            )
            self._recorder.add(entry.place, [step], connection=end.connection)

    def _load(self, table: Entry, partition: Entry, kind: str, code: Text) -> None:
        stored = [
            field
            for field in self._model.tables[table.name.lower()].fields.values()
            if field.kind == "column" and not field.value
        ]
        origins = {column.name: column.get("sourceColumn") or Text(column.name, column.place) for column in stored}
        relational, model = Relational(self._recorder, partition.place), self._model
        if kind == "calculated":
            dax = Dax(code, "", model, self._recorder)  # It cannot name its own columns.
            outputs = [self._calculated_column(dax, origin).named(name) for name, origin in origins.items()]
            if dax.is_union_lost:
                reason = "the branches of a UNION are not lined up, so its columns may have more sources"
                self._recorder.report(code.place, GapCode.OPERATION_UNSUPPORTED, reason)
            deciding = tuple(use for use in dax.formula.uses if use.role is Role.CONDITIONAL)
            filters = [(Role.FILTER, Formula(deciding, text=dax.formula.text))]
            rows = relational.select(None, outputs, filters, beside=list(dax.tables.values()))
        elif source := self._source(kind, code, partition):
            rows = relational.select(
                source, [column(unquoted(origin), origin.place).named(name) for name, origin in origins.items()]
            )
        else:
            return
        Transfers(self._recorder, partition.place).write(model.item.dataset(partition.place, table.name), rows)

    def _source(self, kind: str, code: Text, partition: Entry) -> Frame | None:
        sources, queries = Sources(self._recorder, code.place), PowerQuery(self._model, self._recorder)
        if kind == "m":
            return sources.rows(queries.query(code))
        if kind == "entity":
            store = queries.shared(unquoted(partition.get("expressionSource")))
            path = [part.changed(unquoted(part)) for part in map(partition.get, ("schemaName", "entityName")) if part]
            if isinstance(store, Content):
                return sources.rows(Content(store.path.changed("/".join([store.path.rstrip("/"), "Tables", *path]))))
            return sources.rows(Database(store.connection, tuple(path)) if isinstance(store, Database) else store)
        if kind == "query":
            stated = self._model.expressions.get(unquoted(partition.get("dataSource")))
            connection = parse_connection(stated.get("connectionString") if stated else "", "tsql")
            return Queries(self._recorder, code.place, connection).run(code, keeps_rows=True).rows
        if kind != "calculationGroup":
            self._recorder.report(
                partition.place, GapCode.OPERATION_UNSUPPORTED, f"a partition of the kind {kind} is not read"
            )
        return None

    def _calculated_column(self, dax: Dax, origin: Text) -> Formula:
        """`Sales[Key]` keeps its lineage; `[Name]` is made by the expression."""
        table, _, name = origin.rstrip("]").partition("[")
        owners = [unquoted(table)] if table else [owner for owner in dax.tables if self._model.has(owner, name)]
        if name.lower() in dax.united:
            return computed(dax.formula.text, (Role.TRANSFORMATION, [dax.united[name.lower()]]))
        if not table and name.lower() in dax.made:
            return computed(dax.formula.text, (Role.TRANSFORMATION, [dax.made[name.lower()]]))
        if len(owners) == 1 and self._model.has(owners[0], name):
            return self._model.field(owners[0], name, origin.place)
        if not dax.made or name.lower() in ("date", "value"):
            inner = {use for formula in dax.made.values() for use in formula.uses}
            return Formula(tuple(use for use in dax.formula.uses if use not in inner), text=dax.formula.text)
        self._recorder.report(
            origin.place, GapCode.REFERENCE_NOT_FOUND, f"the table's DAX does not show where {origin} comes from"
        )
        return unknown_value(origin.place)

    def _calculate(self, table: Entry, field: Entry, code: Text) -> None:
        dax = Dax(code, table.name, self._model, self._recorder)
        if field.kind == "calculationItem":
            self._use(field, [(Role.FILTER, dax.formula)])
            return
        rows = Relational(self._recorder, field.place).select(
            None, [dax.formula.named(field.name)], beside=list(dax.tables.values())
        )
        Transfers(self._recorder, field.place).write(
            self._model.item.dataset(field.place, table.name), rows, WriteMode.INSERT
        )

    def _orderings(self, table: Entry) -> None:
        """A hierarchy's levels, and the columns by which others sort."""
        named = [
            (
                f"{table.name}[{hierarchy.name}] hierarchy",
                hierarchy,
                [level.get("column") for level in hierarchy.all("level")],
            )
            for hierarchy in table.all("hierarchy")
        ]
        named += (
            (f"{table.name}[{column.name}] order", column, [key])
            for column in table.all("column")
            if (key := column.get("sortByColumn"))
        )
        for symbol, entry, keys in named:
            with self._job(entry, symbol, "ordering"):
                self._use(
                    entry, [(Role.SORT, self._model.field(table.name, unquoted(key), key.place)) for key in keys if key]
                )

    def _use(self, entry: Entry, conditions: list[Condition]) -> None:
        """What names columns, and stores nothing."""
        relational = Relational(self._recorder, entry.place)
        relational.deliver(relational.select(None, [Formula(name=entry.kind)], conditions))
