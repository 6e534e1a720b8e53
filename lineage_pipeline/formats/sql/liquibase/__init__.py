"""Liquibase changelogs in XML, YAML and JSON. A changelog is one job, which runs the SQL that its changes stand for."""

import re
from collections.abc import Iterator

from lineage_pipeline.formats.sql.liquibase.changes import named_tables, sql_of
from lineage_pipeline.formats.sql.placeholders import liquibase_parameters
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.documents import Element, PlacedMapping, listed, load_xml, load_yaml, section
from lineage_pipeline.sdk.files.paths import code_file
from lineage_pipeline.sdk.model import GapCode, ReferenceRole
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.excerpts import quote_only
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

_MOVES_NO_DATA = re.compile(
    r"\w+(?:Constraints?|PrimaryKey|DefaultValue|AutoIncrement|Index|Sequence|Remarks)|comment|preConditions|"
    r"validCheckSum|modify(?:DataType|Column)|modifySql|tagDatabase|output|stop|empty|dropProcedure|dropFunction|dropTrigger"
)


def read(text: str, context: Context) -> FileFacts:
    changelog = load_xml(text, context.path) if text.lstrip().startswith("<") else _from_yaml(text, context.path)
    recorder = context.recorder
    stated = {item.get("name"): item.attribute("value") for item in changelog.children("property")[::-1]}
    stated |= liquibase_parameters(context.tree) if "${" in text else {}
    recorder.job.variables = {name: value for name, value in stated.items() if name not in context.options.variables}
    for conditions in changelog.children("preConditions"):
        _mention_names(conditions, recorder)
    for include in changelog.children("include"):  # Each changelog is read as a job of its own.
        if not _file_of(include, "file", recorder):
            _report_missing(include, "file", recorder)
    changes = list(_in_force([change for group in changelog.children("changeSet") for change in group.children()]))
    statements = {change: sql for change in changes if (sql := sql_of(change))}
    quote_only(recorder, statements.values())
    for change in changes:
        if sql := statements.get(change):
            SqlRunner(recorder, sql.place).run(sql)
            _mention_names(change, recorder, has_sql=True)
        else:
            _other_change(change, recorder)
    return recorder.facts()


def _in_force(changes: list[Element]) -> Iterator[Element]:
    """Without the views that a later change replaces or drops."""

    def view(change: Element) -> tuple[str, str]:
        return change.get("schemaName").lower(), change.get("viewName").lower()

    def variant(change: Element) -> str:
        return change.parent.get("dbms") if change.parent else ""

    last = {(view(change), variant(change)): change for change in changes if change.name in ("createView", "dropView")}
    return (
        change for change in changes if change.name != "createView" or last[view(change), variant(change)] is change
    )


def _other_change(change: Element, recorder: Recorder) -> None:
    place = change.place
    if change.name == "rollback":
        for script in change.descendants("sqlFile"):
            if path := _file_of(script, "path", recorder):
                recorder.builder.absorb(path)
    elif change.name in ("loadData", "loadUpdateData"):
        transfers, file = Transfers(recorder, place), _file_of(change, "file", recorder) or change.get("file")
        names = map(change.attribute, ("catalogName", "schemaName", "tableName"))
        transfers.pour(transfers.table(*names), [transfers.read(transfers.file(Text(file, place)))])
    elif change.name == "createView" and (path := _file_of(change, "path", recorder)):
        query = recorder.tree.text(path) or ""
        if sql := sql_of(change, Text.written(query, file=path)):
            SqlRunner(recorder, place).run(sql)
    elif change.get("path"):
        SqlRunner(recorder, place).run_file(Text(change.get("path").removeprefix("classpath:"), place))
    elif not _MOVES_NO_DATA.fullmatch(change.name):
        recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"the change {change.name} is not followed")
    if change.name != "rollback":
        _mention_names(change, recorder)


def _mention_names(change: Element, recorder: Recorder, *, has_sql: bool = False) -> None:
    """An index, a constraint or a precondition moves no data, but breaks when what it names is renamed."""
    transfers = Transfers(recorder, change.place)
    role = ReferenceRole.WRITE if change.name.startswith("load") else ReferenceRole.READ
    for table, columns in named_tables(change, has_sql=has_sql):
        transfers.mention(transfers.table(table), columns, role)
    for check in change.descendants("sqlCheck"):
        SqlRunner(recorder, check.place).mention(check.attribute("sql") or check.text)


def _file_of(change: Element, key: str, recorder: Recorder) -> str | None:
    written = change.get(key).removeprefix("classpath:")
    return code_file(recorder, written, change.place) if written else None


def _report_missing(change: Element, key: str, recorder: Recorder) -> None:
    reason = f"{change.get(key).rpartition('/')[2]} is not among the files"
    recorder.report(change.place, GapCode.INCLUDE_NOT_FOUND, reason)


def _from_yaml(text: str, path: str) -> Element:
    """In the shape that the XML has."""
    changelog = _element("databaseChangeLog", Span(1, file=path), None)
    _add_children(changelog, section(load_yaml(text, path)).get("databaseChangeLog"))
    return changelog


def _add_children(parent: Element, items: object) -> None:
    """Each item of a list is a mapping from one tag to its settings, or to its text."""
    for item in listed(items):
        for tag, settings in item.items() if isinstance(item, PlacedMapping) else ():
            place = tag.place if isinstance(tag, Text) else parent.place
            child = _element(
                str(tag), place.through(settings.place) if isinstance(settings, PlacedMapping) else place, parent
            )
            parent.elements.append(child)
            for key, value in settings.items() if isinstance(settings, PlacedMapping) else [(tag, settings)]:
                if isinstance(value, str):
                    child.attributes[key] = value
                else:
                    _add_children(child, value if key in ("changes", "columns", tag) else PlacedMapping({key: value}))


def _element(name: str, place: Span, parent: Element | None) -> Element:
    """One that has no tags and no text of its own."""
    return Element(name, {}, Text("", place), (0, 0), (0, 0), parent)
