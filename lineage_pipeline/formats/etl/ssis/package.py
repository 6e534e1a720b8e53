"""A package's variables, parameters and connection managers, with those of its project."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from lineage_pipeline.formats.etl.ssis.codes import TRUE, FileNameRetrieval
from lineage_pipeline.formats.etl.ssis.configurations import configured_values
from lineage_pipeline.formats.etl.ssis.language import SSIS
from lineage_pipeline.sdk.connections import dialect_in, dialect_of, from_settings, parse_connection
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.expressions import Call, Expression, Identifier, string_value
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.model import Connection, GapCode, Unparsable
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_WORKBOOK = re.compile(r"Data Source=([^;]+\.(?:xls[xmb]?|mdb|accdb))\s*(?:;|$)", re.IGNORECASE)
_BARE_CALL = re.compile(
    r"\s*(?!(?:select|print|exec|execute|call|declare|set|return|if|while|throw|commit|rollback|begin|go|kill|"
    r"checkpoint|reconfigure|raiserror|zqhole\d+x)\b)(?=(?:\[[^\]]+\]|[\w.])++\s*(?:[?@'\d;]|N'|$))",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"\s*@\[?(?:\w+::)?(\w+)\]?\s*=(?!=)")
_CONSTANT_QUERY = re.compile(r"\s*select\s+N?'([\w.\[\]]+)'(?:\s+as)?(?:\s+[\w\[\]]+)?[\s;]*", re.IGNORECASE)
_MOST_LOOKUPS = 20_000


def stated(element: Element, name: str) -> str:
    """An attribute, which packages from before 2012 hold as an element."""
    return element.get(name) or _property(element, name) or ""


def _stated_text(element: Element, name: str) -> Text:
    """As `stated`, with its place."""
    return element.attribute(name) or _property(element, name) or Text("", element.place)


def _property(element: Element, name: str) -> Text | None:
    return next((child.text for child in element.children("Property") if child.get("Name") == name), None)


def as_batch(sql: Text, connection: Connection) -> Text:
    """SQL Server runs a procedure without EXEC where that starts the batch."""
    found = _BARE_CALL.match(sql) if connection.dialect == "tsql" else None
    return sql.substituted([(found.end(), found.end(), "EXEC ")]) if found else sql


def _filled_variable(mapping: Element) -> str:
    return (stated(mapping, "VariableName") or mapping.get("DtsVariableName")).split("::")[-1]


def _ancestors(element: Element | None) -> Iterator[Element]:
    """Itself first."""
    while element:
        yield element
        element = element.parent


class Package:
    """An SSIS package. `task` is the task being read, which decides the variables that are in scope."""

    def __init__(self, root: Element, recorder: Recorder) -> None:
        self.recorder = recorder
        self.task = self._root = root
        self._bindings: dict[str, list[Element]] = {}
        for binding in (*root.descendants("ForEachVariableMapping"), *root.descendants("ResultBinding")):
            self._bindings.setdefault(_filled_variable(binding), []).append(binding)
        self._open: list[str] = []
        self._lookups = 0

    def variable(self, written: str, place: Span) -> Text:
        """Its value at design time, unless a loop or a query fills it. A loop over files gives their pattern."""
        name, self._lookups = written.split("::")[-1], self._lookups + 1
        is_unknown = written in self._open or name in self.recorder.options.variables
        if is_unknown or self._lookups > _MOST_LOOKUPS or classify(name) is Naming.SECRET:
            return self.recorder.hole(name, place)
        self._open.append(written)
        if name in self._bindings:
            value = self._listed_files(name, place) or self._selected_constant(name)
        else:
            value = self._designed(written, name)
        self._open.pop()
        return value.weakened(CONSTANT_ELSEWHERE).at(place) if value else self.recorder.hole(name, place)

    def expression(self, owner: Element, name: str) -> Text | None:
        """What replaces a property at run time."""
        found = (child for child in owner.children("PropertyExpression") if child.get("Name") == name)
        return next((self._evaluated(expression.text) for expression in found), None)

    def connection(self, reference: str) -> Connection:
        manager = self._manager(reference)
        if manager is None:
            return Connection("tsql")
        text = self._string(manager, self.recorder.here(1))
        kind = stated(manager, "CreationName")
        connection = parse_connection(text, dialect_of(kind))
        if connection.dialect is None:  # An ODBC source's driver is set on the server, so only names can tell it.
            named = dialect_in(stated(manager, "ObjectName")) if "ODBC" in kind.upper() else None
            connection = parse_connection(text, named or "tsql")
        # These two properties replace their parts of the string. A part that is set at run time is unknown.
        server, database = self._replaced(manager, "ServerName"), self._replaced(manager, "InitialCatalog")
        parts = from_settings({"server": server or "", "database": database or ""}, connection.dialect)
        return Connection(
            connection.dialect,
            parts.server if server else connection.server,
            parts.database if database else connection.database,
        )

    def manager_of(self, link: Element) -> str:
        """What a component's connection refers to. A manager that was made anew keeps its name, and not its id."""
        name = link.get("connectionManagerRefId").partition("[")[2].removesuffix("]")
        reference = link.get("connectionManagerID")
        return name if self._manager(reference) is None and self._manager(name) else reference

    def file(self, reference: str, place: Span) -> Text | None:
        """None where the connection is to a database."""
        if (manager := self._manager(reference)) is None:
            self.recorder.report(place, GapCode.REFERENCE_NOT_FOUND, "a connection manager is not among the files")
            return None
        text = self._string(manager, place)
        if workbook := _WORKBOOK.search(text):
            replaced = self._replaced(manager, "ExcelFilePath") or self._replaced(manager, "ServerName")
            return Text(replaced, place, replaced.basis) if replaced else text.part(*workbook.span(1))
        return text if stated(manager, "CreationName").endswith("FILE") else None

    def path(self, reference: str, place: Span) -> Text:
        return self.file(reference, place) or self.recorder.hole("path", place)

    def _scopes(self) -> Iterator[Element]:
        return _ancestors(self.task)

    def _designed(self, written: str, name: str) -> Text | None:
        paths = (
            ("PackageParameters/*",) if "Package::" in written else ("Variables/*", "Variable", "PackageParameters/*")
        )
        declared = (element for scope in self._scopes() for path in paths for element in scope.find_all(path))
        element = next((candidate for candidate in declared if stated(candidate, "ObjectName") == name), None)
        if element is None or "Project::" in written:
            return self._project_parameters.get(name)
        if stated(element, "EvaluateAsExpression") in TRUE:
            return self._evaluated(_stated_text(element, "Expression"))
        if assigned := self._assignments.get(name):
            return self._evaluated(assigned[0]) if len(assigned) == 1 else None
        if configured := self._configured.get(("Variables", name, "Value")):
            return configured
        given = (child.text for child in element.children("VariableValue"))
        return _stated_text(element, "ParameterValue") or next(given, None)

    def _listed_files(self, name: str, place: Span) -> Text | None:
        """The pattern of the files that a loop around the task gives the variable."""
        for loop in self._scopes():
            mappings = (*loop.find_all("ForEachVariableMappings/*"), *loop.children("ForEachVariableMapping"))
            if (files := loop.find("ForEachEnumerator")) and name in map(_filled_variable, mappings):
                given = {
                    key: value
                    for descendant in files.descendants("FEFEProperty")
                    for key, value in descendant.attributes.items()
                }
                mask = self.expression(files, "FileSpec") or Text(given.get("FileSpec", ""), place)
                folder = self.expression(files, "Directory") or Text(given.get("Folder", ""), place)
                has_folder = given.get("FileNameRetrievalType") == FileNameRetrieval.FULLY_QUALIFIED
                return below(folder, mask) if has_folder else mask
        return None

    def _selected_constant(self, name: str) -> Text | None:
        """What `SELECT 'orders' AS name` binds to the variable, if no other task of the nearest container fills it."""
        for scope in self._scopes():
            if bindings := [binding for binding in self._bindings.get(name, ()) if scope in _ancestors(binding)]:
                task = bindings[0].parent
                sql = task.attribute("SqlStatementSource") if task and len(bindings) == 1 else None
                return sql.group(found, 1) if sql and (found := _CONSTANT_QUERY.fullmatch(sql)) else None
        return None

    def _string(self, manager: Element, place: Span) -> Text:
        """It may hold a password, so it counts as written at `place`, and its own line is never quoted."""
        given = (stated(details, "ConnectionString") for details in manager.find_all("ObjectData/*"))
        built = self._replaced(manager, "ConnectionString")
        return Text(built, place, built.basis) if built else Text(next(given, ""), place)

    def _replaced(self, manager: Element, name: str) -> Text | None:
        """The value that an expression, or else a configuration, gives a connection manager's property."""
        key = "Connections", stated(manager, "ObjectName"), name
        return self.expression(manager, name) or self._configured.get(key)

    def _evaluated(self, code: Text) -> Text:
        def value_of(term: Expression) -> Text:
            if isinstance(term, Identifier) and term.code.startswith("@"):
                return self.variable(term.parts[0].removeprefix("@"), term.code.place)
            return self.recorder.hole(term.function if isinstance(term, Call) else "expression", term.code.place)

        return string_value(code, SSIS, value_of)

    def _manager(self, reference: str) -> Element | None:
        return self._managers.get(reference.removesuffix(":external").removesuffix(":invalid"))

    @cached_property
    def _managers(self) -> dict[str, Element]:
        """By each of their names. The package's own win over the project's."""
        managers = (*self._beside(".conmgr"), *self._root.descendants("ConnectionManager"))
        names = ("refId", "DTSID", "ObjectName")
        return {key: manager for manager in managers for name in names if (key := stated(manager, name))}

    @cached_property
    def _configured(self) -> dict[tuple[str, str, str], Text]:
        is_on = stated(self._root, "EnableConfig") in TRUE
        entries = (*self._root.find_all("Configurations/*"), *self._root.children("Configuration")) if is_on else ()
        return configured_values((stated(entry, "ConfigurationString") for entry in entries), self.recorder.tree)

    @cached_property
    def _assignments(self) -> dict[str, list[Text]]:
        """The code that expression tasks give to variables, by the variables' names."""
        assignments: dict[str, list[Text]] = {}
        for task in self._root.descendants("ExpressionTask"):
            is_disabled = task.parent and task.parent.parent and stated(task.parent.parent, "Disabled") in TRUE
            if not is_disabled and (found := _ASSIGNMENT.match(code := task.attribute("Expression"))):
                assignments.setdefault(found[1], []).append(code.part(found.end()))
        return assignments

    @cached_property
    def _project_parameters(self) -> dict[str, Text]:
        return {
            parameter.get("Name"): setting.text
            for root in self._beside(".params")
            for parameter in root.children("Parameter")
            for setting in parameter.find_all("Properties/Property")
            if setting.get("Name") == "Value" and not setting.get("Sensitive")
        }

    def _beside(self, suffix: str) -> list[Element]:
        tree, found = self.recorder.tree, []
        for path in tree.below(posixpath.dirname(tree.path), suffix):
            with suppress(Unparsable):
                found.append(load_xml(tree.text(path) or "", path))
        return found
