"""What a file takes from outside: the values of its variables, its connections, and the files that it runs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import TypeVar

from lineage_pipeline.formats.etl.kettle.settings import rows, setting
from lineage_pipeline.sdk.connections import UNKNOWN_CONNECTION, dialect_of, from_settings, parse_connection
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import Element, entries, load_json, load_xml, section, text_at
from lineage_pipeline.sdk.files.jobs import run_job
from lineage_pipeline.sdk.files.paths import ROOT, code_file, nearest, project_of
from lineage_pipeline.sdk.model import Connection, GapCode, Unparsable
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined

_VARIABLE = re.compile(r"\$\{([^{}]+)\}|%%([\w.]+)%%")
_OWN_FOLDER = re.compile(r"Internal\.\w+\.(?:Current|Filename)\.(?:Directory|Folder)")
_PROPERTY = re.compile(r"^[ \t]*+([\w.-]++)[ \t]*+=(.*)", re.MULTILINE)
_TEST_SUITE = re.compile(r"(?:.*/)?tests/")
_DEEPEST_VALUE = 4

_Document = TypeVar("_Document")


class Environment:
    """`variables` are the defaults of the file's parameters, and what its caller has `given`."""

    def __init__(self, root: Element, recorder: Recorder, given: Mapping[str, Text]) -> None:
        self.root = root
        self.recorder = recorder
        self._path = root.place.file
        parameters = rows(root, "parameters/parameter", "info/parameters/parameter")
        defaults = {str(setting(row, "name")): setting(row, "default_value") for row in parameters}
        self.variables = {name: value for name, value in (defaults | dict(given)).items() if value}
        self._project = project_of(self._path, recorder.tree.find("project-config.json"))

    def with_variables(self, variables: dict[str, Text]) -> Environment:
        changed = copy(self)
        changed.variables = variables
        return changed

    def filled(self, text: Text, depth: int = 0) -> Text:
        """With a value or a hole for each variable."""

        def replacement(found: re.Match[str]) -> Text:
            name, place = found[1] or found[2], text.span(*found.span())
            if _OWN_FOLDER.fullmatch(name):
                return Text(f"{ROOT}/{posixpath.dirname(self._path)}", place)
            if name == "PROJECT_HOME" and self._project is not None:
                return Text(f"{ROOT}/{self._project}", place)
            is_hidden = name in self.recorder.options.variables or classify(name) is Naming.SECRET
            if is_hidden or depth == _DEEPEST_VALUE or not (value := self._value(name)):
                return self.recorder.hole(name, place)
            return self.filled(value, depth + 1).weakened(CONSTANT_ELSEWHERE)

        return text.sub(_VARIABLE, replacement)

    def connection(self, written: Text) -> Connection:
        """The file's own, or a shared one. Its user and its password are never looked at."""
        name = self.filled(written)
        for element in self._kettle_connections(name):
            if setting(element, "name") == name:
                kind, address = (
                    setting(element, "type"),
                    (setting(element, tag) for tag in ("server", "port", "database")),
                )
                is_direct = setting(element, "access") in ("", "Native")  # Else its database is a data source's name.
                return self._connected(kind, address) if is_direct else Connection(dialect_of(kind))
        for plugin, stated in section(self._json(self._nearest(f"rdbms/{name}.json")), "rdbms").items():
            if url := text_at(stated, "manualUrl"):
                return parse_connection(self.filled(url), dialect_of(plugin))
            return self._connected(plugin, (text_at(stated, key) for key in ("hostname", "port", "databaseName")))
        if name:
            self.recorder.report(
                written.place, GapCode.REFERENCE_NOT_FOUND, f"the connection {name} is not among the files"
            )
        return UNKNOWN_CONNECTION

    def child_path(self, caller: Element, suffix: str) -> Text:
        """By its file, or by its name in a repository, which is then its file's."""
        name = setting(caller, "transname", "trans_name", "jobname", "job_name")
        if name and (setting(caller, "specification_method").startswith("rep") or not setting(caller, "filename")):
            return self.filled(joined([name, Text(suffix, name.place)]))
        path = self.filled(setting(caller, "filename")) or self.recorder.hole("file", caller.place)
        return path.sub(re.compile(r"\\"), lambda _: "/")

    def run_child(self, caller: Element, suffix: str, given: Mapping[str, Text]) -> None:
        path = self.child_path(caller, suffix)
        run_job(self.recorder, path.place, path, Parameters(named=self._handed_down(given)))

    def included(self, path: Text, given: Mapping[str, Text]) -> Environment | None:
        """That of a sub-transformation, which is then no job by itself."""
        found = code_file(self.recorder, path, path.place)
        if found is None or (root := self._xml(found)) is None:
            return None
        if found != self.recorder.tree.path:
            self.recorder.builder.absorb(found)
        return Environment(root, self.recorder, self._handed_down(given))

    def properties(self, path: str | None) -> dict[str, Text]:
        file = file_text(self.recorder, path) if path else None
        if file is None:
            return {}
        found = {entry[1]: file.group(entry, 2).stripped() for entry in _PROPERTY.finditer(file)}
        return {name: value.changed(re.sub(r"\\([\\:=])", r"\1", value)) for name, value in found.items()}

    def _handed_down(self, given: Mapping[str, Text]) -> dict[str, Text]:
        return {str(name): self.filled(value) for name, value in {**self.variables, **given}.items()}

    def _value(self, name: str) -> Text | None:
        return self.variables.get(name) or self._configured.get(name)

    @cached_property
    def _configured(self) -> dict[str, Text]:
        """Kettle's `kettle.properties`, or a Hop project's variables. Where its environments differ, none counts."""
        if self._project is None:
            return self.properties(self._nearest("kettle.properties"))
        stated: dict[str, dict[str, Text]] = {}
        for path in self.recorder.tree.below(self._project, "config.json"):
            is_of_hop = path.endswith("-config.json")  # Not so a `tsconfig.json`.
            document = self._settings(path, load_json) if is_of_hop else self._json(path)
            for variable in (*entries(document, "variables"), *entries(document, "config", "variables")):
                value = text_at(variable, "value")
                stated.setdefault(str(text_at(variable, "name")), {}).setdefault(str(value), value)
        return {name: next(iter(found.values())) for name, found in stated.items() if len(found) == 1}

    def _kettle_connections(self, name: str) -> Iterator[Element]:
        """A shared one replaces the file's copy of it."""
        if shared := self._shared_objects:
            yield from shared.children("connection")
        yield from self.root.children("connection")
        if stored := self._xml(self._nearest(f"{name}.kdb")):
            yield stored

    @cached_property
    def _shared_objects(self) -> Element | None:
        path = self._nearest("shared.xml")
        return self._settings(path, load_xml) if path else None

    def _connected(self, kind: str, address: Iterable[Text]) -> Connection:
        return from_settings(
            dict(zip(("host", "port", "database"), map(self.filled, address), strict=True)), dialect_of(kind)
        )

    def _nearest(self, tail: str) -> str | None:
        """One in a folder above this file, or in that folder's `.kettle`, comes first. A test suite's is its own."""
        paths = self.recorder.tree.find(tail)
        above = [path for path in paths if self._path.startswith(path[: -len(tail)].removesuffix(".kettle/"))]
        suites = ((path, _TEST_SUITE.match(path)) for path in paths)
        usable = [path for path, suite in suites if not suite or self._path.startswith(suite[0])]
        return nearest(above or usable, self._path)

    def _settings(self, path: str, load: Callable[[str, str], _Document]) -> _Document | None:
        try:
            return load(self.recorder.tree.text(path) or "", path)
        except Unparsable as error:
            self.recorder.report_damaged(path, error)
            return None

    def _xml(self, path: str | None) -> Element | None:
        with suppress(Unparsable):
            return load_xml(self.recorder.tree.text(path) or "", path) if path else None
        return None

    def _json(self, path: str | None) -> object:
        with suppress(Unparsable):
            return load_json(self.recorder.tree.text(path) or "", path) if path else None
        return None
