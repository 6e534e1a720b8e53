"""Components that make rows from other components' rows."""

from collections.abc import Callable, Iterable

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.plan.steps import Define
from lineage_pipeline.formats.etl.matillion.pipelines import Component, Pipeline
from lineage_pipeline.formats.etl.matillion.statements import Statements
from lineage_pipeline.sdk.program import components as generic
from lineage_pipeline.sdk.program.formulas import Formula, column, computed
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.program.transfers import End


class Rows:
    def __init__(self, component: Component, pipeline: Pipeline, recorder: Recorder) -> None:
        self._recorder = recorder
        self._given = component
        self._do = generic.Component(recorder, component.place, Connection(pipeline.dialect))
        self._sql = Statements(component, pipeline.dialect)

    def _keep(self, frame: Frame) -> None:
        """Under the name by which later components' SQL reads it."""
        line, name = self._given.place.line, self._table(self._sql.rows_of(self._given.name)).name
        self._recorder.add(
            self._given.place,
            [Define(line, name, rows=self._recorder.needs(frame).read(line), temporary=True)],
            connection=self._do.connection,
        )

    def _inputs(self) -> list[Frame]:
        return [self._do.transfers.read(self._table(self._sql.rows_of(name))) for name in self._given.sources]

    def _input(self) -> Frame:
        return next(iter(self._inputs()), None) or self._do.relational.constants()

    def _led_by(self, name: str) -> list[Frame]:
        """The inputs, with this one first."""
        pairs = zip(self._given.sources, self._inputs(), strict=True)
        return [frame for _, frame in sorted(pairs, key=lambda pair: pair[0] != name)] or [self._input()]

    def _table(self, name: Text) -> End:
        return self._do.transfers.table(name, connection=self._do.connection)

    def _spelled(self, name: Text) -> str:
        return (
            self._recorder.builder.sql(self._do.connection.dialect).name_parts(self._sql.quoted(name))[-1]
            if name
            else ""
        )

    def _columns(self, names: Iterable[Text], frame: Frame | None = None) -> list[Formula]:
        return [column(self._spelled(name), name.place, frame) for name in names if name]

    def _made(self, name: Text, text: str, *origins: Text, role: Role = Role.TRANSFORMATION) -> Formula:
        return computed(text, (role, self._columns(origins)), name=self._spelled(name))

    def _output(self, formulas: list[Formula], *, keeps: str = "Yes") -> None:
        """`keeps` is the default of the switch that lets the input's columns pass."""
        passes = (self._given.get("includeInputColumns", "includeInputColumn") or keeps) in ("Yes", "True")
        relational = self._do.relational
        self._keep((relational.with_columns if passes else relational.select)(self._input(), formulas))

    def _computed(self, outputs: Iterable[tuple[Text, Text]]) -> None:
        """An expression may use those before it."""
        frame, names = self._input(), []
        for code, name in outputs:
            found = generic.Component(self._recorder, code.place, self._do.connection).queries.formulas(code)[0]
            if isinstance(found, Formula):
                frame = self._do.relational.with_columns(frame, [found.named(self._spelled(name))])
                names.append(name)
        keeps = self._given.get("includeInputColumns") != "No"
        self._keep(frame if keeps else self._do.relational.select(frame, self._columns(names)))

    def calculate(self) -> None:
        self._computed((row[0], row[1]) for row in self._given.rows("calculations"))

    def convert(self) -> None:
        rows = self._given.rows("conversions")
        self._output([self._made(name, f"CAST({name} AS {kind})", name) for name, kind, *_ in rows])

    def rename(self) -> None:
        rows = self._given.rows("columnMapping")
        self._output([self._made(new, "", old, role=Role.IDENTITY) for old, new, *_ in rows], keeps="No")

    def window(self) -> None:
        """A row is the function, its column and its offset where it takes them, and the output."""
        given, sql = self._given, self._sql
        keys = [*given.column("partitionData"), *given.column("orderingWithinPartitions")]
        over = sql.sql(") OVER (", *(["ORDER BY ", sql.listed(map(sql.quoted, keys))] if keys else []), ")")
        rows = [list(filter(None, row)) for row in given.rows("functions") if row[0]]
        self._computed(
            (sql.sql(row[0].replace(" ", "_"), "(", sql.quoted(row[1]) if row[2:] else "", over), row[-1])
            for row in rows
        )

    def first_and_last(self) -> None:
        given = self._given
        keys, order = self._columns(given.column("groupingColumns")), given.column("orderingWithinPartitions")
        picked = (
            computed(
                f"{end}({name})",
                (Role.AGGREGATION, self._columns([name])),
                (Role.WINDOW, self._columns(order)),
                name=self._spelled(name),
            )
            for name, end, *_ in given.rows("firstLastColumns")
        )
        self._keep(self._do.relational.select(self._input(), [*keys, *picked], [(Role.GROUP_BY, key) for key in keys]))

    def map_values(self) -> None:
        rows = self._given.rows("valueMap")
        text, tested = "; ".join(" ".join(row).strip() for row in rows), (row[0] for row in rows)
        self._output([self._made(self._given.get("columnName", "outputColumn"), text, *tested, role=Role.CONDITIONAL)])

    def split(self) -> None:
        field, rows = self._given.get("inputColumn"), self._given.rows("outputColumns")
        parts = [self._made(name, f"part {at} of {field}", field) for at, name, *_ in rows]
        frame = self._do.relational.with_columns(self._input(), parts)
        stays = self._given.get("includeInputColumn") in ("Yes", "True") or field in (row[1] for row in rows)
        self._keep(frame if stays else self._do.relational.drop(frame, [self._spelled(field)]))

    def flatten(self) -> None:
        """A property is taken from a column, or from an array that was flattened out of one."""
        origins: dict[Text, Text] = {}
        for origin, _, alias, *_ in self._given.rows("columnFlattens"):
            origins[alias] = origins.get(origin, origin)
        rows = self._given.rows("columnMapping")
        self._output([self._made(row[3] or row[1], f"{row[0]}:{row[1]}", origins.get(row[0], row[0])) for row in rows])

    def extract_nested(self) -> None:
        rows = (row for row in self._given.rows("columns") if row[7:] and row[7] == "true")
        self._output([self._made(row[5] or row[0], f"{row[4]}:{row[0]}", row[4]) for row in rows])

    def transpose(self) -> None:
        """A row of the mapping is a label, and the input of each output column."""
        given, rows = self._given, self._given.rows("columnToRowMapping")
        values = (
            self._made(name, "transposed", *(row[at] for row in rows if at < len(row)))
            for at, name in enumerate(given.column("outputColumns"), 1)
        )
        label = self._made(given.get("rowLabelName"), "")
        self._output([*self._columns(given.column("ordinaryColumns")), label, *values], keeps="No")

    def detect_changes(self) -> None:
        given, frames = self._given, self._led_by(self._given.get("masterTable"))
        sides = {"master": frames[0], "compare": frames[-1]}

        def of_both(*names: Text) -> list[Formula]:
            return [column for frame in sides.values() for column in self._columns(names, frame)]

        keys, outputs = given.column("matchKeys"), []
        for origin, name, *_ in given.rows("outputColumnMapping"):
            side, _, own = origin.partition("_")
            found = self._columns([origin.changed(own)], sides[side]) if side in sides else of_both(origin)
            outputs.append(computed("", (Role.IDENTITY, found), name=self._spelled(name)))
        compared = Role.CONDITIONAL, of_both(*keys, *given.column("compareColumns"))
        outputs.append(computed("the kind of change", compared, name=self._spelled(given.get("indicatorColumn"))))
        tests = [(Role.JOIN, computed(f"matched by {key}", (Role.IDENTITY, of_both(key)))) for key in keys]
        self._keep(self._do.relational.select(None, outputs, tests, beside=frames))

    def filter(self) -> None:
        rows = self._given.rows("filterConditions")
        tests = [
            computed(" ".join([*row[:3], *map(repr, map(str, row[3:4]))]), (Role.IDENTITY, self._columns(row[:1])))
            for row in rows
        ]
        self._keep(self._do.relational.where(self._input(), Role.FILTER, tests))

    def unite(self) -> None:
        frames = self._led_by(self._given.get("primaryTable"))
        self._keep(self._do.relational.union(frames, removes=self._given.type == "except"))


ROW_HANDLERS: dict[str, Callable[[Rows], None]] = {
    "calculator": Rows.calculate,
    "convert-type": Rows.convert,
    "rename": Rows.rename,
    **dict.fromkeys(("window-calculation", "rank", "lead-lag"), Rows.window),
    "first-last": Rows.first_and_last,
    "map-values": Rows.map_values,
    "split-field": Rows.split,
    "flatten-variant": Rows.flatten,
    "extract-nested-data": Rows.extract_nested,
    "transpose-columns": Rows.transpose,
    "detect-changes": Rows.detect_changes,
    "filter": Rows.filter,
    **dict.fromkeys(("unite", "intersect", "except", "replicate"), Rows.unite),
}
