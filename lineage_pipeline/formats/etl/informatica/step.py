"""One instance while it is mapped to the SDK's components: its settings, its inputs and its expressions."""

from collections.abc import Iterable
from functools import cached_property, partial

from lineage_pipeline.formats.etl.informatica.language import TRANSFORMATION_LANGUAGE, language_with
from lineage_pipeline.formats.etl.informatica.mapping import Instance, Link, Mapping
from lineage_pipeline.formats.etl.informatica.session import Session
from lineage_pipeline.sdk.dataflow import Action, DataFlow, Derive, input_column
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.expressions import CONDITION, VALUE, Call, FormulaReader, Identifier
from lineage_pipeline.sdk.frames.formulas import Formula, computed, unknown_value
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.text import Text

_SIDES = {"$Source": "Source Definition", "$Target": "Target Definition"}


def stream_of(instance: Instance, port: str = "") -> str:
    """A router has a stream for each of its groups."""
    return f"{instance.name} {instance.group_of(port)}" if port and instance.kind == "Router" else instance.name


def looked_up_stream(lookup: Instance) -> str:
    return f"{lookup.name} (rows looked up)"


class Step:
    """A stream's columns are named as its instance's ports are.

    `values` has what a port's lower-case name means in an expression: at first, each input that is connected.
    """

    def __init__(self, instance: Instance, mapping: Mapping, session: Session, flow: DataFlow) -> None:
        self.instance = instance
        self.mapping = mapping
        self.session = session
        self.parameters = session.parameters
        self.recorder = session.parameters.recorder
        self.add = flow.add
        self.definition = instance.definition or instance.element
        self.place = (self.definition if self.definition.name == "TRANSFORMATION" else instance.element).place
        self.values: dict[str, Formula] = {}
        language = language_with(mapping.functions_of(self.definition), self.recorder)
        self.formulas = FormulaReader(self.recorder, language, self._resolve, self._resolve_call)

    def setting(self, *names: str) -> Text:
        return self.session.setting(self.instance, *names) or Text("", self.place)

    def gap(self, code: GapCode, reason: str, at: Text | None = None) -> None:
        self.recorder.report(at.place if at else self.place, code, reason)

    @cached_property
    def input(self) -> str:
        """The stream of the ports that are connected. Their links may come from several instances."""
        self.values |= {key: input_column(link.port) for key, link in self.instance.links.items()}
        return self.gathered((link, link.port) for link in self.instance.links.values())

    def gathered(self, links: Iterable[tuple[Link, Text]]) -> str:
        """A stream with what each link brings, under the name that is given with it."""
        columns = []
        for (origin, _), name in links:
            columns.append(input_column(origin.name, stream_of(origin.instance, origin.name)).named(name))
        place = next((column.name.place for column in columns if isinstance(column.name, Text)), self.place)
        return self.add(Derive(place, "", columns)) if columns else ""

    def value(self, port: Element) -> Formula:
        """Of a port that is handed on. One that nothing is connected to is null."""
        name = port.attribute("NAME")
        return self.values.get(name.lower(), Formula()).named(name)

    def values_of(self, ports: Iterable[Element]) -> list[Formula]:
        return [self.value(port) for port in ports]

    def used_outputs(self) -> list[Element]:
        return [port for key, port in self.instance.ports.items() if key in self.instance.connected]

    def expression(self, code: Text, name: str = "") -> Formula:
        return self.formulas.read(self.expanded(code), name)

    def expanded(self, code: Text) -> Text:
        """A parameter that is marked as an expression holds code, and not a value."""
        marked = (variable for variable in self.mapping.variables if variable.get("ISEXPRESSIONVARIABLE") == "YES")
        if "$$" not in code or not any(variable.get("NAME").lower() in code.lower() for variable in marked):
            return code
        code = self.parameters.in_sql(code)
        if self.recorder.holes.occurs_in(code):
            self.gap(GapCode.TEMPLATE_HOLE, "a part of an expression is a parameter that has no value here", code)
        return code

    def run(self, sql: Text, connection: Connection) -> None:
        if sql:
            queries = SqlRunner(self.recorder, sql.place, connection)
            self.add(Action(sql.place, partial(queries.run, self.parameters.in_sql(sql))))

    def connection(self, side: str, *tables: Instance) -> Connection:
        """`side` is `$Source` or `$Target`. The definitions on that side know the kind of database, `tables` best."""
        definitions = (one.definition for one in (self.instance, *tables, *self.mapping.of_kind(_SIDES[side])))
        types = (definition.get("DATABASETYPE") for definition in definitions if definition)
        database_type = next((name for name in types if name not in ("", "Flat File")), "")
        return self.session.connection([self.instance, *tables], database_type, side)

    def _resolve(self, identifier: Identifier) -> Formula | None:
        name = identifier.parts[0]
        if (assignment := self.parameters.assigned.get(name.lower())) and not self.parameters.value(name):
            reason = f"{name} is set by an earlier task, and is not followed to the columns that it may come from"
            self.gap(GapCode.OPERATION_UNSUPPORTED, reason, assignment)
        if (value := self.values.get(name.lower())) is None or name.lower() not in self.instance.links:
            return value
        return input_column(name.changed(value.name))

    def _resolve_call(self, call: Call) -> Formula | None:
        """`:LKP.rates(day)` gives the return port of that lookup."""
        kind = call.qualified_name.partition(".")[0].upper()
        if kind not in (":LKP", ":SP", ":EXT") and call.qualified_name.upper() != "LOOKUP":
            return None
        called = self.mapping.instances.get(f"{self.instance.prefix}{call.function}".lower())
        if kind != ":LKP" or called is None or not called.return_ports:
            self.gap(
                GapCode.OPERATION_UNSUPPORTED, f"what {call.qualified_name} returns is not followed", call.function
            )
            return unknown_value(call.place)
        rows, condition = looked_up_stream(called), self.session.setting(called, "Lookup condition")
        columns = {port.get("NAME").lower() for port in called.ports_of_type("LOOKUP")}

        def key(identifier: Identifier) -> Formula | None:
            return input_column(identifier.parts[0], rows) if identifier.parts[0].lower() in columns else None

        keys = [FormulaReader(self.recorder, TRANSFORMATION_LANGUAGE, key).read(condition)] if condition else []
        returned = [input_column(port.attribute("NAME"), rows) for port in called.return_ports]
        return computed(call.code, (VALUE, returned), (CONDITION, keys))
