"""Reads one file of a dbt project.

Reading a file only yields declarations, and units that wait. Jinja is rendered when a unit links, in dependency order,
so that macros which inspect the warehouse can be answered from the schemas known by then.
"""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.literals.templates import template_without_data
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts, Unit
from lineage_pipeline.core.redaction import find_secrets, mask
from lineage_pipeline.formats.dbt import artifacts, properties
from lineage_pipeline.formats.dbt.declarations import Key, Macro, Task, declare, waiting_unit
from lineage_pipeline.formats.dbt.layout import (
    PROJECT_FILE,
    Place,
    locate,
    project_dialect,
    read_profiles,
    read_project,
)
from lineage_pipeline.formats.dbt.withholding import python_without_data
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.csv_header import header

_WITHOUT_LINEAGE = {
    "test": "a dbt test",
    "analysis": "a dbt analysis, which is never run",
    "target": "dbt's build output",
    "package": "a part of an installed dbt package that is not built",
}
_STARTS_SCRIPT = re.compile(
    r"(?:\s+|--[^\n]*|/\*.*?\*/)*+(?:create|drop|alter|truncate|insert|update|delete|merge|begin)\s", re.I | re.S
)


def read(text: str, context: Context) -> FileFacts:
    place = locate(context.tree)
    facts = _read_file(text, context, place)
    units = (_labelled(unit, context.path, place) if unit.waits and place.kind else unit for unit in facts.units)
    return replace(facts, units=tuple(units))


def _labelled(unit: Unit, path: str, place: Place) -> Unit:
    """With the names by which a `dbt run` selects it: in this project, or in any."""
    names = (f"every {place.kind}", unit.symbol or posixpath.splitext(posixpath.basename(path))[0], *place.folders)
    return (
        replace(unit, labels=tuple(f"dbt:{root}:{name}" for root in (place.project, "*") for name in names))
        if unit.kind in ("model", "seed", "snapshot")
        else unit
    )


def _read_file(text: str, context: Context, place: Place) -> FileFacts:
    options, tree = context.options, context.tree
    name = posixpath.basename(tree.path).lower()
    stem, suffix = posixpath.splitext(posixpath.basename(tree.path))
    suffix = suffix.lower()
    if suffix == ".json":
        return artifacts.read(text, options, tree, place)
    if place.kind in _WITHOUT_LINEAGE:
        return FileFacts(unread=Unread(_WITHOUT_LINEAGE[place.kind]))
    if name == PROJECT_FILE:
        return read_project(text, options, tree)
    if name == "profiles.yml":
        return read_profiles(text)
    if place.kind and suffix in (".yml", ".yaml"):
        return properties.read(text, place)
    if place.kind and suffix == ".md":
        docs = tuple(declare(Key.doc(name), mask(body.strip())) for name, body, _ in _blocks("docs", text))
        return FileFacts(declarations=docs) if docs else FileFacts(unread=Unread("documentation"))
    if (place.kind, suffix) == ("seed", ".csv"):
        line, columns = header(text, is_stated=True)[:2]
        return FileFacts((waiting_unit(Task("seed", stem, place.folders, line, columns=tuple(map(mask, columns)))),))
    if (place.kind and suffix == ".sql" and not _is_script(text)) or (place.kind, suffix) == ("model", ".py"):
        dialect = project_dialect(tree, place.project or "", options)
        kept = python_without_data(text) if suffix == ".py" else template_without_data(text, dialect)
        return replace(_code(mask(kept), stem, suffix, place), secrets_masked=len(find_secrets(text)))
    return context.decline()  # It only happens to lie below a project's folder.


def _is_script(text: str) -> bool:
    """Some projects keep plain scripts among their models, and never have dbt build those."""
    return "{{" not in text and "{%" not in text and _STARTS_SCRIPT.match(text) is not None


def _code(text: str, stem: str, suffix: str, place: Place) -> FileFacts:
    if place.kind == "macro":
        found = _blocks("macro", text, whole=True)
        return FileFacts(declarations=tuple(declare(Key.macro(name), Macro(body)) for name, body, _ in found))
    if place.kind == "snapshot":
        tasks = (
            Task("snapshot", name, (*place.folders, stem), line, "\n" * (line - 1) + body)
            for name, body, line in _blocks("snapshot", text)
        )
        return FileFacts(tuple(waiting_unit(task, task.name) for task in tasks))
    return FileFacts((waiting_unit(Task("python" if suffix == ".py" else "model", stem, place.folders, 1, text)),))


def _blocks(tag: str, text: str, *, whole: bool = False) -> Iterator[tuple[str, str, int]]:
    """The name, text and first line of each block. Those in comments do not count."""
    marks = rf"\{{#.*?#\}}|\{{%[-+]?\s*(?:{tag}\s+(?P<name>\w+)(?:\s*-?%\}})?|(?P<end>end{tag})\s*[-+]?%\}})"
    opened: list[re.Match[str]] = []
    for mark in re.finditer(marks, text, re.DOTALL):
        if mark["name"]:
            opened.append(mark)
        elif mark["end"] and opened and (first := opened.pop()) and not opened:
            start, end = (first.start(), mark.end()) if whole else (first.end(), mark.start())
            yield first["name"], text[start:end], text.count("\n", 0, start) + 1
