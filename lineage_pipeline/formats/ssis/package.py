"""A package's variables, parameters and connection managers, with those of its project."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property

from lineage_pipeline.config.connections import Connection
from lineage_pipeline.formats import markup
from lineage_pipeline.formats.markup import Element
from lineage_pipeline.formats.program.connections import dialect_of, parse_connection
from lineage_pipeline.formats.program.expressions import concatenated
from lineage_pipeline.formats.program.recorder import Recorder
from lineage_pipeline.formats.program.text import CONSTANT_ELSEWHERE, Place, Text
from lineage_pipeline.model.errors import Unparsable
from lineage_pipeline.model.gaps import GapCode
from lineage_pipeline.redaction.names import Naming, classify

_VARIABLE = re.compile(r"@\[?([^\]]+)\]?")
_WORKBOOK = re.compile(r"Data Source=([^;]+\.(?:xls[xmb]?|mdb|accdb))\s*(?:;|$)", re.IGNORECASE)
_MOST_LOOKUPS = 20_000


def stated(element: Element, name: str) -> str:
    """An attribute, which packages from before 2012 hold as an element."""
    return element.get(name) or next(
        (each.text for each in element.children("Property") if each.get("Name") == name), ""
    )


class Package:
    def __init__(self, root: Element, recorder: Recorder) -> None:
        self.recorder = recorder
        self._root = root
        self._variables = {
            stated(each, "ObjectName"): each for each in root.descendants("Variable", "PackageParameter")
        }
        filled = (*root.descendants("ForEachVariableMapping"), *root.descendants("ResultBinding"))
        self._changing = {
            (stated(each, "VariableName") or each.get("DtsVariableName")).split("::")[-1] for each in filled
        }
        self._open: list[str] = []
        self._lookups = 0

    def variable(self, written: str, place: Place) -> Text:
        """Its value at design time, unless a loop or a query fills it."""
        name, self._lookups = written.split("::")[-1], self._lookups + 1
        element = None if "Project::" in written else self._variables.get(name)
        is_unknown = name in self._changing or name in self._open or name in self.recorder.options.variables
        if is_unknown or self._lookups > _MOST_LOOKUPS or classify(name) is Naming.SECRET:
            return self.recorder.hole(name, place)
        if element and stated(element, "EvaluateAsExpression") in ("True", "-1"):
            self._open.append(name)
            value = self._evaluated(Text(stated(element, "Expression"), self.recorder.here(element.line)))
            self._open.pop()
            return value.doubted(CONSTANT_ELSEWHERE)
        given = element and (
            stated(element, "ParameterValue") or "".join(e.text for e in element.children("VariableValue"))
        )
        given = given or self._project_parameters.get(name)
        return Text(given, place, CONSTANT_ELSEWHERE) if given else self.recorder.hole(name, place)

    def expression(self, owner: Element, name: str) -> Text | None:
        """What replaces a property at run time."""
        found = (each for each in owner.children("PropertyExpression") if each.get("Name") == name)
        return next((self._evaluated(Text(each.text, self.recorder.here(each.line))) for each in found), None)

    def connection(self, reference: str) -> Connection:
        manager = self._manager(reference)
        if manager is None:
            return Connection("tsql")
        text = self._string(manager, self.recorder.here(1))
        connection = parse_connection(text, dialect_of(stated(manager, "CreationName")))
        return connection if connection.dialect else parse_connection(text, "tsql")

    def file(self, reference: str, place: Place) -> Text | None:
        """None where the connection is to a database."""
        if (manager := self._manager(reference)) is None:
            self.recorder.report(place, GapCode.REFERENCE_NOT_FOUND, "a connection manager is not among the files")
            return None
        text = self._string(manager, place)
        if workbook := _WORKBOOK.search(text):
            return text.part(*workbook.span(1))
        return text if stated(manager, "CreationName").endswith("FILE") else None

    def path(self, reference: str, place: Place) -> Text:
        return self.file(reference, place) or self.recorder.hole("path", place)

    def _string(self, manager: Element, place: Place) -> Text:
        given = (stated(each, "ConnectionString") for each in manager.find_all("ObjectData/*"))
        return (self.expression(manager, "ConnectionString") or Text(next(given, ""), place)).at(place)

    def _evaluated(self, code: Text) -> Text:
        def value_of(term: Text) -> Text:
            found = _VARIABLE.fullmatch(term)
            return (
                self.variable(found[1], term.place) if found else self.recorder.hole(term.partition("(")[0], term.place)
            )

        return concatenated(code, value_of)

    def _manager(self, reference: str) -> Element | None:
        key = reference.removesuffix(":external").removesuffix(":invalid")
        managers = (
            each
            for root in (self._root, *self._beside(".conmgr"))
            for each in (root, *root.descendants("ConnectionManager"))
        )
        names = ("refId", "DTSID", "ObjectName")
        return next(
            (
                each
                for each in managers
                if each.name == "ConnectionManager" and key and key in (stated(each, name) for name in names)
            ),
            None,
        )

    @cached_property
    def _project_parameters(self) -> dict[str, str]:
        return {
            parameter.get("Name"): each.text
            for root in self._beside(".params")
            for parameter in root.children("Parameter")
            for each in parameter.find_all("Properties/Property")
            if each.get("Name") == "Value" and not each.get("Sensitive")
        }

    def _beside(self, suffix: str) -> list[Element]:
        tree, found = self.recorder.tree, []
        for path in tree.below(posixpath.dirname(tree.path), suffix):
            with suppress(Unparsable):
                found.append(markup.parse(tree.text(path) or ""))
        return found
