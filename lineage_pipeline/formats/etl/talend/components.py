"""Maps each kind of Talend component to the SDK's.

A mapper returns the stream of its rows. With None, its input passes, or it has given each outgoing link a stream.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial

from lineage_pipeline.formats.etl.talend.java import JavaScope
from lineage_pipeline.formats.etl.talend.mapping import add_java_row, add_join, add_map
from lineage_pipeline.formats.etl.talend.nodes import TalendNode, stream_of
from lineage_pipeline.formats.etl.talend.projects import child_labels, is_old_version
from lineage_pipeline.sdk.dataflow import (
    Action,
    Aggregate,
    Dataset,
    Derive,
    File,
    Filter,
    Opaque,
    Query,
    Read,
    Sort,
    Table,
    Topic,
    Union,
    Write,
    input_column,
)
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.expressions import AGGREGATE, VALUE
from lineage_pipeline.sdk.files.paths import below, file_name
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.model import EdgeKind, GapCode, Role
from lineage_pipeline.sdk.text import Text

Mapper = Callable[[TalendNode], str | None]

_ERROR_COLUMNS = (Formula(name="errorCode"), Formula(name="errorMessage"))
_OPENS_DATA = re.compile(r"\b(?:File(?:Reader|Writer|InputStream|OutputStream)|execute(?:Query|Update))\b")


def add_node(node: TalendNode) -> None:
    mapper = next((mapper for kinds, mapper in _MAPPERS.items() if re.fullmatch(kinds, node.kind)), _unknown)
    rows = mapper(node)
    for link in node.outgoing:
        if stream_of(link) not in node.process.flow:
            added = _ERROR_COLUMNS if link.get("connectorName") == "REJECT" else ()
            node.add(Derive(node.place, rows or node.input, added, keeps_input=True, name=stream_of(link)))


def _unknown(node: TalendNode) -> str:
    return node.add(Opaque(node.place, list(node.inputs.values()), node.kind))


def _needing(mapper: Mapper, *settings: str) -> Mapper:
    """For a kind that is only guessed from the end of its name."""
    return lambda node: (mapper if all(map(node.setting, settings)) else _unknown)(node)


def _columns(names: Iterable[Text | None]) -> list[Formula]:
    return [input_column(name) for name in names if name]


def _applied(function: str, role: Role, names: Iterable[Text | None], shown: Text) -> Formula:
    """A step that has no code of its own is shown as `function(column)`."""
    return computed(Text(f"{function}({shown})", shown.place), (role, _columns(names)))


def _file(node: TalendNode) -> File:
    return File(node.value("FILENAME", "FILE_NAME"))


def _table(node: TalendNode) -> Table:
    return Table(node.value("TABLE"), node.connection, schema=node.database.schema)


def _topic(node: TalendNode) -> Topic:
    broker = node.database.value("BROKER_LIST", "SERVERADDRESS")
    return Topic(node.value("KAFKA_TOPIC", "TO", "FROM", "QUEUE"), "kafka" if "Kafka" in node.kind else "jms", broker)


def _query(node: TalendNode) -> Query:
    return Query(node.value("QUERY"), node.connection)


def _read(source: Callable[[TalendNode], Dataset], node: TalendNode) -> str:
    return node.add(Read(node.place, source(node), node.names(), by_position=True))


def _write(
    target_of: Callable[[TalendNode], Dataset], node: TalendNode, value: Callable[[Text], Formula] = input_column
) -> None:
    target = target_of(node)
    if node.setting("DATA_ACTION") == "DELETE":
        node.add(Write(node.place, node.input, target, []))
        return
    columns = []
    for column in node.columns():
        name = column.attribute("name")
        stored = column.attribute("originalDbColumnName") if isinstance(target, Table) else None
        columns.append(value(name).named(stored or name))
    node.add(Write(node.place, node.input, target, columns or None))


def _dimension(node: TalendNode) -> None:
    """It fills the columns that its input lacks by itself, and some keep the earlier value of another."""
    rows = node.table("L3_FIELDS") if node.is_on("USE_L3") else []
    previous = {row.get("PREV_VALUE"): row["CURRENT_VALUE"] for row in rows if "CURRENT_VALUE" in row}
    given = node.input_names()
    _write(
        _table,
        node,
        lambda name: input_column(previous.get(name, name)) if name in previous or name in given else Formula(),
    )


def _bulk_load(node: TalendNode) -> None:
    node.add(Write(node.place, _read(_file, node), _table(node), _columns(node.names()) or None))


def _run_sql(node: TalendNode, sql: Text) -> None:
    node.add(Action(node.place, partial(SqlRunner(node.process.recorder, node.place, node.connection).run, sql)))


def _procedure(node: TalendNode) -> None:
    name = node.value("SP_NAME")
    _run_sql(node, name.substituted([(0, 0, "CALL "), (len(name), len(name), "()")]))


def _change(role: Role, settings: tuple[str, ...], node: TalendNode) -> str:
    """Each setting names a column, or lists columns, whose values are made from themselves."""
    listed = (row.get("INPUT_COLUMN") for setting in settings for row in node.table(setting))
    occurrences: dict[Text, list[Text | None]] = {}
    for name in filter(None, [node.setting(*settings), *listed]):
        occurrences.setdefault(name, []).append(name)
    columns = [_applied(node.kind, role, names, name).named(name) for name, names in occurrences.items()]
    return node.add(Derive(node.place, node.input, columns, keeps_input=True))


def _filter(node: TalendNode) -> str:
    conditions = _columns(row.get("INPUT_COLUMN") for row in node.table("CONDITIONS"))
    if node.is_on("USE_ADVANCED"):
        conditions.append(JavaScope(node).formulas.read(node.setting("ADVANCED_COND")))
    return node.add(Filter(node.place, node.input, conditions))


def _sort(node: TalendNode) -> str:
    return node.add(Sort(node.place, node.input, _columns(row.get("COLNAME") for row in node.table("CRITERIA"))))


def _deduplicate(node: TalendNode) -> str:
    keys = (row.get("SCHEMA_COLUMN") for row in node.table("UNIQUE_KEY") if row.get("KEY_ATTRIBUTE", "true") == "true")
    return node.add(Aggregate(node.place, node.input, _columns(keys)))


def _mapped(node: TalendNode, table: str) -> list[tuple[Text, Text, str]]:
    """The input column, the output column and the function of each row."""
    rows = (row for row in node.table(table) if row.get("INPUT_COLUMN") and row.get("OUTPUT_COLUMN"))
    return [(row["INPUT_COLUMN"], row["OUTPUT_COLUMN"], row.get("FUNCTION", "")) for row in rows]


def _aggregate(node: TalendNode) -> str:
    keys = [input_column(source).named(name) for source, name, _ in _mapped(node, "GROUPBYS")]
    operations = _mapped(node, "OPERATIONS")
    results = [_applied(function, AGGREGATE, [source], source).named(name) for source, name, function in operations]
    return node.add(Aggregate(node.place, node.input, keys, [*keys, *results]))


def _extract_fields(node: TalendNode) -> str:
    """Columns that the input lacks are cut from one of its fields."""
    field, given = node.setting("FIELD", "XMLFIELD", "JSONFIELD"), node.input_names()
    cut = _applied(node.kind, VALUE, [field], field)
    columns = [input_column(name) if name in given else cut.named(name) for name in node.names()]
    return node.add(Derive(node.place, node.input, columns))


def _write_field(node: TalendNode) -> str:
    """One field holds a document of the columns in its tree."""
    field = node.setting("JSONFIELD", "XMLFIELD")
    parts = (row.get("COLUMN") for table in ("ROOT", "GROUP", "LOOP") for row in node.table(table))
    keys = {name: input_column(source) for source, name, _ in _mapped(node, "GROUPBYS")}
    values = keys | {field: _applied(node.kind, VALUE, parts, field)}
    columns = [values.get(name, Formula()).named(name) for name in node.names()]
    return node.add(Aggregate(node.place, node.input, list(keys.values()), columns))


def _copy_file(node: TalendNode) -> None:
    source, transfers = node.value("FILENAME"), Transfers(node.process.recorder, node.place)
    renamed = node.value("DESTINATION_RENAME") if node.is_on("RENAME") else None
    target = below(node.value("DESTINATION"), renamed or file_name(source))
    node.add(Action(node.place, lambda: transfers.copy(transfers.file(source), transfers.file(target))))


def _hash_output(node: TalendNode) -> str:
    return node.add(Union(node.place, [node.input], name=node.name))


def _hash_input(node: TalendNode) -> str:
    outputs = (other for other in node.process.nodes.values() if other.kind == "tHashOutput")
    streams = [output.name for output in outputs if output.buffer == node.buffer]
    return node.add(Union(node.place, streams)) if streams else _unknown(node)


def _run_job(node: TalendNode) -> str | None:
    name, recorder = node.setting("PROCESS"), node.process.recorder
    target, *fallbacks = child_labels(name, node.setting("PROCESS:PROCESS_TYPE_PROCESS"), recorder.tree)
    missing = f"the job {name} is not among the files of this project"
    recorder.relate(name.place, EdgeKind.EXECUTES, target, missing, fallbacks=fallbacks)
    if is_old_version(name, version := node.setting("PROCESS:PROCESS_TYPE_VERSION"), recorder.tree):
        reason = f"version {version} of {name} is run, and only its latest version is read"
        recorder.report(name.place, GapCode.OPERATION_UNSUPPORTED, reason)
    if node.is_on("USE_DYNAMIC_JOB"):
        recorder.report(name.place, GapCode.NAME_UNKNOWN, "which job is run here is decided at run time")
    return _unknown(node) if node.outgoing and node.names() else None


def _system(node: TalendNode) -> None:
    node.add(Action(node.place, partial(node.process.recorder.run_shell, node.value("COMMAND"))))


def _java(node: TalendNode) -> None:
    if _OPENS_DATA.search(node.setting("CODE")):
        reason = "what this Java code opens is not read"
        node.process.recorder.report(node.place, GapCode.OPERATION_UNSUPPORTED, reason)


# The first pattern that fits a component's name counts.
_MAPPERS: dict[str, Mapper] = {
    "t(XML)?Map": add_map,
    "tJoin": add_join,
    "tReplace": partial(_change, VALUE, ("SUBSTITUTIONS", "ADVANCED_SUBST")),
    "tNormalize": partial(_change, VALUE, ("NORMALIZE_COLUMN",)),
    "tDenormalize": partial(_change, AGGREGATE, ("DENORMALIZE_COLUMNS",)),
    "tJavaRow|tJavaFlex": add_java_row,
    "tJava": _java,
    "tHashOutput": _hash_output,
    "tHashInput": _hash_input,
    "tRunJob": _run_job,
    "tSystem": _system,
    "tFileCopy": _copy_file,
    "tFilterRow": _filter,
    "tSortRow": _sort,
    "tUniqRow": _deduplicate,
    "tAggregate(Sorted)?Row": _aggregate,
    r"tExtract\w+Fields?": _extract_fields,
    "tWrite(JSON|XML)Field": _write_field,
    r"tFileInput\w+": partial(_read, _file),
    r"t(Advanced)?FileOutput\w+": partial(_write, _file),
    "t(Mom|JMS|Kafka)Input": partial(_read, _topic),
    "t(Mom|JMS|Kafka)Output": partial(_write, _topic),
    # Rows pass these as they are, or start there from no dataset.
    "t(LogRow|Unite|Replicate|FilterColumns|ConvertType|SampleRow|SchemaComplianceCheck|FlowMeter|FlowToIterate|"
    r"FixedFlowInput|RowGenerator|Die|Warn|Sleep|(Infinite)?Loop|Foreach|Prejob|Postjob|SetGlobalVar|Context(Load|Dump)|"
    r"Parallelize|SetProxy|SetKeystore|Chronometer(Start|Stop)|MsgBox|WaitForFile|"
    r"LibraryLoad|SendMail|\w+Catcher|File(List|Exist|Delete|Touch|Properties|RowCount)|CreateTemporaryFile|"
    r"\w+(Connection|Commit|Rollback|Close))": lambda _: None,
    # A project's own components are often copies of these, under another first letter.
    r"\w+Input": _needing(partial(_read, _query), "QUERY"),
    r"\w+Output(BulkExec)?": _needing(partial(_write, _table), "TABLE"),
    r"t\w+OutputBulk": _needing(partial(_write, _file), "FILENAME"),
    r"t\w+BulkExec": _needing(_bulk_load, "TABLE", "FILENAME"),
    r"t\w+SCD": _needing(_dimension, "TABLE"),
    r"\w+Row": _needing(lambda node: _run_sql(node, node.value("QUERY")), "QUERY"),
    r"t\w+SP": _procedure,
}
