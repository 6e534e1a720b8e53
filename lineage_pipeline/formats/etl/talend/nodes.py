"""A job's components, which its file calls nodes, with their settings and the links between them."""

from __future__ import annotations

import re
from functools import cached_property

from lineage_pipeline.formats.etl.talend.language import JAVA
from lineage_pipeline.sdk.connections import dialect_of, from_settings, in_schema, parse_connection
from lineage_pipeline.sdk.dataflow import DataFlow, Union
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.expressions import Expression, string_value
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.frames.formulas import Formula
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_CONTEXT = re.compile(r"""context\.(?:getProperty\(")?(\w+)(?:"\))?""")
_KEY = re.compile(r'(?:get\w*|formatDate)\(\s*"([\w.]+)"')
_PUT = re.compile(r'globalMap\s*\.\s*put\s*\(\s*("[^"]*")')
_CURRENT_SCHEMA = re.compile(r"\b(?:currentSchema|schema)=(\w+)", re.IGNORECASE)
# These look for a bare name in the schema that is named like the login first. DB2 does too, and has no dialect.
_IN_THE_LOGINS_SCHEMA = ("postgres", "redshift", "oracle", None)
# The kinds of link that order components, and carry no rows.
_CONTROL = re.compile(r"(?:SUBJOB|COMPONENT)_\w+|RUN_IF|ITERATE|PARALLELIZE|SYNCHRONIZE|TABLE_REF")


def stream_of(link: Element) -> str:
    return f"{link.get('source')}/{link.get('label')}"


def _schema_in(properties: str) -> str | None:
    found = _CURRENT_SCHEMA.search(properties)
    return found[1] if found else None


def _label(code: str) -> str:
    """What to call an unknown value: its key, as in `globalMap.get("day")`, or its code before any literal."""
    key = _KEY.search(code)
    return key[1] if key else re.split("[\"']", code, maxsplit=1)[0][:40].strip("( ") or "expression"


class Process:
    """One job. `links` are those that carry rows, by the labels under which Java code knows them."""

    def __init__(self, root: Element, recorder: Recorder) -> None:
        self.recorder = recorder
        self.flow = DataFlow(recorder)
        self.links: dict[str, Element] = {}
        # What each component stores in `globalMap`, once that has been worked out.
        self.stored_globals: dict[str, dict[str, Formula] | None] = {}
        groups = sorted(root.children("context"), key=lambda context: context.get("name") != root.get("defaultContext"))
        self._context = {parameter.get("name"): parameter for group in groups[:1] for parameter in group.children()}
        nodes = (TalendNode(self, element) for element in root.children("node"))
        self.nodes = {node.name: node for node in nodes if node.setting("ACTIVATE") != "false"}
        for link in root.children("connection"):
            source, target = self.nodes.get(link.get("source")), self.nodes.get(link.get("target"))
            if source and target:
                target.parents.append(source.name)
                if not _CONTROL.fullmatch(link.get("connectorName")):
                    self.links[link.get("label")] = link
                    source.outgoing.append(link)
                    target.incoming.append(link)

    @cached_property
    def global_writers(self) -> dict[str, list[TalendNode]]:
        """The components that store a value in `globalMap`, by its key with the quotes."""
        writers: dict[str, list[TalendNode]] = {}
        for node in self.nodes.values():
            code = (value for element in node.element.descendants() for value in element.attributes.values())
            keys = [key for value in code for key in _PUT.findall(value)]
            if node.kind == "tSetGlobalVar":
                keys += (row.get("KEY", "").strip() for row in node.table("VARIABLES"))
            for key in dict.fromkeys(keys):
                writers.setdefault(key, []).append(node)
        return writers

    def is_left_empty(self, code: str) -> bool:
        """Whether the code is a context variable that has no value, and that none of the job's queries spells."""
        found = _CONTEXT.fullmatch(code.strip())
        if not found or found[1] not in self._context or found[1] in self.recorder.options.variables:
            return False
        queries = (node.setting("QUERY") for node in self.nodes.values())
        is_spelled = any(found[1] in _CONTEXT.findall(query) for query in queries)
        return self._context[found[1]].get("value") in ("", '""') and not is_spelled

    def columns_of(self, link: Element) -> set[Text]:
        return set(self.nodes[link.get("source")].names(link))

    def value_of(self, term: Expression) -> Text:
        """A term of a setting that is no string: a context variable, a listed file, or else a hole."""
        code = term.code
        found = _CONTEXT.fullmatch(code)
        name = found[1] if found else _label(code)
        owner, _, variable = name.partition("_CURRENT_")
        if owner in self.nodes and self.nodes[owner].kind == "tFileList" and variable in ("FILEPATH", "FILE"):
            return self._listed(self.nodes[owner], with_folder=variable == "FILEPATH").weakened(CONSTANT_ELSEWHERE)
        if found and name in self._context and name not in self.recorder.options.variables:
            value = self._context[name].attribute("value").stripped('"')
            if value not in ("", "null") and classify(name) is not Naming.SECRET:
                return value.weakened(CONSTANT_ELSEWHERE)
        return self.recorder.hole(name, code.place)

    def _listed(self, listing: TalendNode, *, with_folder: bool) -> Text:
        """The files that a tFileList goes through, as a pattern."""

        def value(code: Text) -> Text:
            is_circular = "_CURRENT_" in code
            return self.recorder.hole("folder", code.place) if is_circular else string_value(code, JAVA, self.value_of)

        masks = [row["FILEMASK"] for row in listing.table("FILES") if "FILEMASK" in row]
        mask = value(masks[0]) if len(masks) == 1 else Text("*", listing.place)
        return below(value(listing.setting("DIRECTORY")), mask) if with_folder else mask


class TalendNode:
    def __init__(self, process: Process, element: Element) -> None:
        self.process = process
        self.add = process.flow.add
        self.element = element
        self.place = element.place
        self.kind = element.get("componentName")
        self._settings = {child.get("name"): child for child in element.children("elementParameter")}
        self.name = str(self.setting("UNIQUE_NAME"))
        self.parents: list[str] = []
        self.incoming: list[Element] = []
        self.outgoing: list[Element] = []

    @property
    def inputs(self) -> dict[str, str]:
        """Its incoming streams, by their links' labels."""
        return {link.get("label"): stream_of(link) for link in self.incoming}

    @cached_property
    def input(self) -> str:
        """The stream of all the rows that come in."""
        return self.add(Union(self.place, list(self.inputs.values())))

    @cached_property
    def earlier(self) -> set[str]:
        """The names of all components from which links lead to it."""
        found, pending = set[str](), [*self.parents]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.process.nodes[name].parents
        return found

    @property
    def buffer(self) -> str:
        """The name of the memory that a tHashOutput fills, or a tHashInput reads."""
        return self.setting("LIST") if self.is_on("LINK_WITH") else self.name

    @property
    def database(self) -> TalendNode:
        """The component that holds its connection's settings."""
        return (
            self.process.nodes.get(self.setting("CONNECTION"), self) if self.is_on("USE_EXISTING_CONNECTION") else self
        )

    @cached_property
    def connection(self) -> Connection:
        owner = self.database
        dialect = dialect_of(f"{self.kind} {owner.setting('TYPE', 'DB_TYPE')}")
        if url := owner.value("URL") if "JDBC" in self.kind else None:
            return in_schema(parse_connection(url, dialect), _schema_in(url))
        stated = {"host": owner.value("HOST"), "port": owner.value("PORT"), "dbname": owner.value("DBNAME")}
        return in_schema(from_settings(stated, dialect), owner._schema_of_bare_names(dialect))

    @cached_property
    def schema(self) -> Text:
        """Talend puts no empty schema before a table, which is then the one that queries name without any."""
        is_empty = self.process.is_left_empty(self.setting("SCHEMA_DB", "DB_SCHEMA"))
        return Text("", self.place) if is_empty else self.value("SCHEMA_DB", "DB_SCHEMA")

    def _schema_of_bare_names(self, dialect: str | None) -> str | None:
        """Talend puts the schema before a component's table, and sends SQL as it is, so there the session decides."""
        schema = self.value("SCHEMA_DB", "DB_SCHEMA")
        is_own = dialect in _IN_THE_LOGINS_SCHEMA and schema.lower() == self.value("USER").lower()
        return _schema_in(self.value("PROPERTIES")) or (
            schema if schema and (is_own or dialect == "snowflake") else None
        )

    def setting(self, *names: str) -> Text:
        """The first that has a value, as it is written."""
        elements = (self._settings[name] for name in names if name in self._settings)
        found = next((element for element in elements if element.get("value") not in ("", '""')), None)
        return found.attribute("value") if found else Text("", self.place)

    def is_on(self, name: str) -> bool:
        return self.setting(name) == "true"

    def value(self, *names: str) -> Text:
        """The string that a setting's Java code gives."""
        return string_value(self.setting(*names), JAVA, self.process.value_of)

    def table(self, name: str) -> list[dict[str, Text]]:
        """A setting that has rows."""
        rows: list[dict[str, Text]] = []
        for cell in self._settings[name].children("elementValue") if name in self._settings else ():
            if not rows or cell.get("elementRef") in rows[-1]:
                rows.append({})
            rows[-1][cell.get("elementRef")] = cell.attribute("value")
        return rows

    def input_names(self) -> set[Text]:
        return {name for link in self.incoming for name in self.process.columns_of(link)}

    def columns(self, link: Element | None = None) -> list[Element]:
        """Those of an outgoing link, or the component's own."""

        def rank(schema: Element) -> tuple[bool, bool]:
            if link is None:
                return False, schema.get("connector") != "FLOW"
            return schema.get("name") != link.get("metaname"), schema.get("connector") != link.get("connectorName")

        return next((schema.children("column") for schema in sorted(self.element.children("metadata"), key=rank)), [])

    def names(self, link: Element | None = None) -> list[Text]:
        return [column.attribute("name") for column in self.columns(link)]
