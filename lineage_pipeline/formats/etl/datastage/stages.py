"""What a stage does: it reads or writes a dataset, or derives its links' columns."""

import re
from collections.abc import Iterator

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.formats.etl.datastage.design import Design
from lineage_pipeline.formats.etl.datastage.export import Record
from lineage_pipeline.sdk.program.components import Component
from lineage_pipeline.sdk.program.connections import dialect_of, from_settings
from lineage_pipeline.sdk.program.expressions import mentioned
from lineage_pipeline.sdk.program.formulas import Everything, Formula, column, computed
from lineage_pipeline.sdk.program.recorder import Frame
from lineage_pipeline.sdk.program.relational import Condition
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.program.transfers import End, Transfers

_REFERENCE = re.compile(r"(?<![\w.$@#])([A-Za-z_][\w$]*)(?:\.([\w$#]+))?")
_DERIVING = re.compile(
    r"Transformer|Aggregator|Lookup$|Join|Merge|Sort|RemDup|Copy|Funnel|Filter|Peek|Head|Tail|Sample|"
    r"SurrogateKey|ColumnGenerator|ChangeCapture",
    re.I,
)
_KEY_ROLES = {
    "Aggregator": Role.GROUP_BY,
    "RemDup": Role.GROUP_BY,
    "Join": Role.JOIN,
    "Merge": Role.JOIN,
    "ChangeCapture": Role.JOIN,
    "Sort": Role.SORT,
}
_STATEMENTS = ("InsertStatement", "UpdateStatement", "DeleteStatement", "UserDefinedSQL")


def run_stage(stage: Record, design: Design) -> None:
    _Stage(stage, design).run()


class _Stage:
    def __init__(self, stage: Record, design: Design) -> None:
        self._stage = stage
        self._design = design
        self._kind = stage.get("StageType", "OLEType")
        stated = {"host": self._setting(stage, "Server", "Hostname"), "dbname": self._setting(stage, "Database")}
        self._component = Component(design.recorder, stage.place, from_settings(stated, dialect_of(self._kind)))
        self._relational = self._component.relational
        self._arriving = {pin: design.partner(pin) for pin in design.pins(stage, "Input")}
        self._inputs = {
            str(link.get("Name")): design.rows[link] for link in self._arriving.values() if link in design.rows
        }
        self._variables: dict[str, Formula] = {}

    def run(self) -> None:
        outputs, frames = self._design.pins(self._stage, "Output"), list(self._inputs.values())
        self._statements("BeforeSQL")
        if _DERIVING.search(self._kind):
            for variable in (
                *self._stage.all("StageVars"),
                *self._stage.all("LoopVars"),
            ) * 2:  # One may use a later one.
                self._variables[variable.get("Name")] = self._derived(variable.get("Expression"))
            self._design.rows.update((pin, self._derive(pin)) for pin in outputs)
        elif any(map(self._datasets, (*outputs, *self._arriving))) or self._setting(
            self._stage, "SelectStatement", *_STATEMENTS
        ):
            for pin, link in self._arriving.items():
                self._write(pin, link)
            self._design.rows.update((pin, self._read(pin)) for pin in outputs)
        elif "Generator" in self._kind and not frames:
            self._design.rows.update(dict.fromkeys(outputs, self._relational.constants()))
        else:
            self._design.rows.update(dict.fromkeys(outputs, self._component.unknown(self._kind, frames)))
        self._statements("AfterSQL")

    def _setting(self, pin: Record, *names: str) -> Text:
        """Of the link or of the stage. A connector holds its own as XML."""
        for owner in pin, self._stage:
            xml = owner.property("XMLProperties")
            found = re.search(rf"<(?:{'|'.join(names)})\b[^<>]*><!\[CDATA\[(.+?)\]\]>", xml, re.DOTALL)
            if value := xml.part(*found.span(1)) if found else owner.property(*names):
                return self._design.filled(value)
        return Text("", pin.place)

    def _statements(self, *names: str) -> None:
        """The setting of that name is a switch, and holds one of the same name with the text."""
        xml = self._stage.property("XMLProperties")
        for name in names:
            for found in re.finditer(rf"<{name}\b[^<>]*><!\[CDATA\[(.*?)\]\]>", xml, re.DOTALL):
                if found[1] == "0":
                    break
                if len(found[1].strip()) > 1:
                    self._component.queries.run(self._design.filled(xml.part(*found.span(1))))

    def _datasets(self, pin: Record) -> list[End]:
        """A link may list several files."""
        for owner in pin, self._stage:
            by_pattern = ["filepattern"] if owner.property("selection") == "filepattern" else []
            keys = (*by_pattern, "file", "dataset", "FileName", "fileset", "filepattern")
            listed = (list(filter(None, owner.listed(key))) for key in keys)
            if paths := next(filter(None, listed), None):
                return [Transfers(self._design.recorder, path.place).file(self._design.filled(path)) for path in paths]
        table = self._setting(pin, "TableName", "TableNames", "table")
        return [self._component.transfers.table(table, connection=self._component.connection)] if table else []

    def _read(self, pin: Record) -> Frame:
        names = [column.get("Name") for column in pin.all("Columns")]
        sql = self._setting(pin, "SelectStatement", "SqlPrimary", "query")
        if sql and self._setting(pin, "GenerateSQL") != "1":
            return self._component.query(_with_binds(sql), names, by_position=not self._kind.endswith("PX"))
        if self._inputs and not self._kind.startswith("C"):  # A parallel target's only output is its rejects.
            return next(iter(self._inputs.values()))
        frames = [self._component.read(dataset, names) for dataset in self._datasets(pin)]
        return self._relational.union(frames) if frames else self._relational.constants()

    def _write(self, pin: Record, link: Record) -> None:
        frame, names = (
            self._design.rows.get(link) or self._relational.constants(),
            [column.get("Name") for column in link.all("Columns")],
        )
        statements = [sql for name in _STATEMENTS if (sql := self._setting(pin, name))]
        if statements and self._setting(pin, "GenerateSQL") != "1":
            for sql in map(_with_binds, statements):
                used = (name for name in names if f":{name}".lower() in sql.lower())
                self._component.queries.run(sql, binds=[column(name, name.place, frame) for name in used])
            return
        for dataset in self._datasets(pin):
            self._component.write(dataset, frame, [(column(name, name.place), name) for name in names])

    def _derived(self, code: Text, name: str = "") -> Formula:
        def resolve(found: re.Match[str]) -> Formula | None:
            if found[2]:
                return column(found[2], code.place, self._inputs[found[1]]) if found[1] in self._inputs else None
            return self._variables.get(found[1])

        if code.strip().lower() == "changecode()":
            return computed(code, (Role.CONDITIONAL, self._compared()), name=name)
        role = Role.AGGREGATION if "aggregator" in self._kind.lower() else Role.TRANSFORMATION
        return mentioned(code, _REFERENCE, resolve, name=name, role=role)

    def _compared(self) -> Iterator[Formula]:
        """What a change capture looks at: its keys and values, or all columns where it lists no values."""
        values = self._stage.listed("value")
        for link in self._arriving.values():
            names = [*self._stage.listed("key"), *values] if values else [c.get("Name") for c in link.all("Columns")]
            if frame := self._design.rows.get(link):
                yield from (column(name, name.place, frame) for name in names)

    def _derive(self, pin: Record) -> Frame:
        """A link that lists no columns, or no derivations, takes its input's by name."""
        frames, columns = list(self._inputs.values()), pin.all("Columns")
        if not frames:
            return self._relational.constants()
        conditions = list(self._conditions(pin))
        is_funnel = "Funnel" in self._kind
        rows = self._relational.union(frames) if is_funnel else frames[0]
        if not any(column.get("Derivation") for column in columns):
            return self._relational.select(rows, [Everything()], conditions)
        if is_funnel:  # Its derivations name a column of every input.
            origins = ((column.get("Derivation", "Name"), column.get("Name")) for column in columns)
            picks = [column(origin.rpartition(".")[2], origin.place).named(name) for origin, name in origins]
            return self._relational.select(rows, picks, conditions)
        formulas = [self._derived(column.get("Derivation"), column.get("Name")) for column in columns]
        return self._relational.select(None, formulas, conditions, beside=frames)

    def _conditions(self, pin: Record) -> Iterator[Condition]:
        yield Role.FILTER, self._derived(pin.get("Constraint"))
        for link in self._arriving.values():
            if not (frame := self._design.rows.get(link)):
                continue
            names = {str(column.get("Name")) for column in link.all("Columns")}
            for link_column in link.all("Columns"):
                if key := link_column.get("KeyExpression"):
                    own = column(link_column.get("Name"), key.place, frame)
                    yield Role.JOIN, computed(f"{own.name} = {key}", (Role.IDENTITY, [own, self._derived(key)]))
            for role in (role for kind, role in _KEY_ROLES.items() if kind in self._kind):
                yield from ((role, column(key, key.place, frame)) for key in self._stage.listed("key"))
            for test in self._stage.listed("where"):
                yield from (
                    (Role.FILTER, column(word, test.place, frame)) for word in re.findall(r"\w+", test) if word in names
                )


def _with_binds(sql: Text) -> Text:
    """`ORCHESTRATE.x` is the link's column."""
    return sql.substituted((*found.span(), ":") for found in re.finditer(r"\bORCHESTRATE\.", sql, re.IGNORECASE))
