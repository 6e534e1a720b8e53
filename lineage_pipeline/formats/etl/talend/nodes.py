"""A job's components, their settings and the flows between them."""

from __future__ import annotations

import re
from functools import cached_property

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.program.components import Component
from lineage_pipeline.sdk.program.connections import dialect_of, from_settings, parse_connection
from lineage_pipeline.sdk.program.expressions import concatenated
from lineage_pipeline.sdk.program.paths import below
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.text import CONSTANT_ELSEWHERE, Text

_CONTEXT = re.compile(r"""context\.(?:getProperty\(")?(\w+)(?:"\))?""")
_CONTROL = re.compile(r"(?:SUBJOB|COMPONENT)_\w+|RUN_IF|ITERATE|PARALLELIZE|SYNCHRONIZE|TABLE_REF")


class Job:
    def __init__(self, root: Element, recorder: Recorder) -> None:
        self.recorder = recorder
        self.buffers: dict[str, list[Frame]] = {}
        groups = sorted(root.children("context"), key=lambda context: context.get("name") != root.get("defaultContext"))
        self._context = {child.get("name"): child.get("value") for group in groups[:1] for child in group.children()}
        nodes = (Node(self, element) for element in root.children("node"))
        self.nodes = {node.name: node for node in nodes if node.setting("ACTIVATE") != "false"}
        for link in root.children("connection"):
            source, target = self.nodes.get(link.get("source")), self.nodes.get(link.get("target"))
            if source and target:
                target.parents.append(source.name)
                if not _CONTROL.fullmatch(link.get("connectorName")):
                    source.outgoing.append(link)
                    target.incoming.append(link)
        for node in self.nodes.values():
            if node.kind == "tHashInput":
                node.parents += [other.name for other in self.nodes.values() if other.buffer == node.buffer]

    def value_of(self, term: Text) -> Text:
        found = _CONTEXT.fullmatch(term)
        name = found[1] if found else next(iter(re.findall(r'"([\w.]+)"', term)), None) or term[:40]
        owner, _, variable = name.partition("_CURRENT_")
        if owner in self.nodes and self.nodes[owner].kind == "tFileList" and variable in ("FILEPATH", "FILE"):
            return self._listed(self.nodes[owner], with_folder=variable == "FILEPATH").doubted(CONSTANT_ELSEWHERE)
        value = self._context.get(name, "").strip('"') if found and classify(name) is not Naming.SECRET else ""
        if value in ("", "null") or name in self.recorder.options.variables:
            return self.recorder.hole(name, term.place)
        return Text(value, term.place, CONSTANT_ELSEWHERE)

    def _listed(self, listing: Node, *, with_folder: bool) -> Text:
        """The files that a tFileList goes through, as a pattern."""

        def value(code: Text) -> Text:
            is_circular = "_CURRENT_" in code
            return self.recorder.hole("folder", code.place) if is_circular else concatenated(code, self.value_of)

        masks = [row["FILEMASK"] for row in listing.table("FILES") if "FILEMASK" in row]
        mask = value(masks[0]) if len(masks) == 1 else Text("*", listing.place)
        return below(value(listing.setting("DIRECTORY")), mask) if with_folder else mask


class Node:
    """`inputs` are by the names of their flows."""

    def __init__(self, job: Job, element: Element) -> None:
        self.job = job
        self.element = element
        self.place = job.recorder.here(element.line)
        self.kind = element.get("componentName")
        self._settings = {child.get("name"): child for child in element.children("elementParameter")}
        self.name = str(self.setting("UNIQUE_NAME"))
        self.parents: list[str] = []
        self.incoming: list[Element] = []
        self.outgoing: list[Element] = []
        self.inputs: dict[str, Frame] = {}

    @property
    def buffer(self) -> str:
        return self.setting("LIST") if self.setting("LINK_WITH") == "true" else self.name

    @cached_property
    def component(self) -> Component:
        return Component(self.job.recorder, self.place, self._connection())

    @property
    def database(self) -> Node:
        """The component that holds its connection's settings."""
        shares = self.setting("USE_EXISTING_CONNECTION") == "true"
        return self.job.nodes.get(self.setting("CONNECTION"), self) if shares else self

    def text(self, element: Element, attribute: str) -> Text:
        return Text(element.get(attribute).replace("\r", ""), self.job.recorder.here(element.line))

    def setting(self, *names: str) -> Text:
        found = (self.text(self._settings[name], "value") for name in names if name in self._settings)
        return next((text for text in found if text not in ("", '""')), Text("", self.place))

    def value(self, *names: str) -> Text:
        """A setting is Java code."""
        return concatenated(self.setting(*names), self.job.value_of)

    def table(self, name: str) -> list[dict[str, Text]]:
        rows: list[dict[str, Text]] = []
        for cell in self._settings[name].children("elementValue") if name in self._settings else ():
            if not rows or cell.get("elementRef") in rows[-1]:
                rows.append({})
            rows[-1][cell.get("elementRef")] = self.text(cell, "value")
        return rows

    def input_names(self, *labels: str) -> set[Text]:
        """The columns of these incoming flows, or of all."""
        links = (link for link in self.incoming if not labels or link.get("label") in labels)
        return {name for link in links for name in self.job.nodes[link.get("source")].names(link)}

    def columns(self, link: Element | None = None) -> list[Element]:
        """Those of an outgoing flow, or the component's own."""

        def rank(schema: Element) -> tuple[bool, bool]:
            if link is None:
                return False, schema.get("connector") != "FLOW"
            return schema.get("name") != link.get("metaname"), schema.get("connector") != link.get("connectorName")

        return next((schema.children("column") for schema in sorted(self.element.children("metadata"), key=rank)), [])

    def names(self, link: Element | None = None) -> list[Text]:
        return [self.text(column, "name") for column in self.columns(link)]

    def _connection(self) -> Connection:
        owner = self.database
        dialect = dialect_of(f"{self.kind} {owner.setting('TYPE', 'DB_TYPE')}")
        if url := owner.value("URL") if "JDBC" in self.kind else None:
            return parse_connection(url, dialect)
        stated = {"host": owner.value("HOST"), "port": owner.value("PORT"), "dbname": owner.value("DBNAME")}
        return from_settings(stated, dialect)
