"""What each kind of component does. A handler returns the rows of all its outgoing flows, or of each by name."""

import re
from collections.abc import Callable, Iterable

from lineage_pipeline.core.model.edges import EdgeKind, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.formats.etl.talend.mapping import java, run_java_row, run_map
from lineage_pipeline.formats.etl.talend.nodes import Node
from lineage_pipeline.formats.etl.talend.projects import child_labels, is_old_version
from lineage_pipeline.sdk.program.formulas import Formula, column, computed
from lineage_pipeline.sdk.program.paths import below
from lineage_pipeline.sdk.program.recorder import Frame
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.program.transfers import End

Result = Frame | dict[str, Frame] | None

_ERROR_COLUMNS = ("errorCode", "errorMessage")
_OPENS_DATA = re.compile(r"\b(?:File(?:Reader|Writer|InputStream|OutputStream)|execute(?:Query|Update))\b")


def run_node(node: Node) -> dict[str, Frame]:
    handler = next((handler for pattern, handler in _HANDLERS.items() if re.fullmatch(pattern, node.kind)), _unknown)
    result = handler(node)
    if isinstance(result, dict):
        return result
    frames = {link.get("label"): result or _passed(node) for link in node.outgoing}
    rejects = {link.get("label") for link in node.outgoing if link.get("connectorName") == "REJECT"}
    errors = [Formula(name=name) for name in _ERROR_COLUMNS]
    return {
        label: node.component.relational.with_columns(frame, errors) if label in rejects else frame
        for label, frame in frames.items()
    }


def _passed(node: Node) -> Frame:
    relational = node.component.relational
    return relational.union(list(node.inputs.values())) if node.inputs else relational.constants()


def _unknown(node: Node) -> Result:
    return node.component.unknown(node.kind, list(node.inputs.values()))


def _columns(names: Iterable[Text | None]) -> list[Formula]:
    return [column(name, name.place) for name in names if name]


def _file(node: Node) -> End:
    return node.component.transfers.file(node.value("FILENAME", "FILE_NAME"))


def _table(node: Node) -> End:
    schema = node.database.value("SCHEMA_DB", "DB_SCHEMA")
    return node.component.transfers.table(schema, node.value("TABLE"), connection=node.component.connection)


def _channel(node: Node) -> End:
    broker = node.database.value("BROKER_LIST", "SERVERADDRESS")
    name = node.value("KAFKA_TOPIC", "TO", "FROM", "QUEUE")
    return node.component.transfers.channel("kafka" if "Kafka" in node.kind else "jms", broker, name)


def _query(node: Node) -> Result:
    """The flow's columns take the query's by position."""
    return node.component.query(node.value("QUERY"), node.names())


def _statement(node: Node) -> None:
    node.component.queries.run(node.value("QUERY"))


def _procedure(node: Node) -> None:
    name = node.value("SP_NAME")
    node.component.queries.run(name.substituted([(0, 0, "CALL "), (len(name), len(name), "()")]))


def _writer(target: Callable[[Node], End], *, adds_columns: bool = False) -> Callable[[Node], Result]:
    """One that `adds_columns` fills those that its input lacks by itself."""

    def write(node: Node) -> None:
        end = target(node)
        if node.setting("DATA_ACTION") == "DELETE":
            node.component.transfers.pour(end, list(node.inputs.values()))
            return
        stored = [node.text(column, "originalDbColumnName") if end.connection else None for column in node.columns()]
        pairs = [(column(name, name.place), kept or name) for name, kept in zip(node.names(), stored, strict=True)]
        if adds_columns:
            given = {name: name for name in node.input_names()} | _previous_values(node)
            sources = (given.get(name) for name in node.names())
            pairs = [
                (column(source, source.place) if source else Formula(), name)
                for source, (_, name) in zip(sources, pairs, strict=True)
            ]
        node.component.write(end, _passed(node), pairs)

    return write


def _previous_values(node: Node) -> dict[Text, Text]:
    """A dimension's columns that keep another's earlier value, each with that other."""
    rows = node.table("L3_FIELDS") if node.setting("USE_L3") == "true" else []
    return {row["PREV_VALUE"]: row["CURRENT_VALUE"] for row in rows if row.keys() >= {"PREV_VALUE", "CURRENT_VALUE"}}


def _load(node: Node) -> None:
    names = node.names()
    node.component.write(
        _table(node), node.component.read(_file(node), names), list(zip(_columns(names), names, strict=True))
    )


def _join(node: Node) -> Result:
    """A column of the lookup is written `flow.column`."""
    keys, taken = node.table("JOIN_KEY"), node.table("LOOKUP_COLS") if node.setting("USE_LOOKUP_COLS") == "true" else []
    lookups = {row.get("LOOKUP_COLUMN", "").partition(".")[0] for row in keys}
    main = next((label for label in node.inputs if label not in lookups), None)
    if main is None or not keys:
        return _unknown(node)

    def looked_up(row: dict[str, Text]) -> Formula:
        return java(row["LOOKUP_COLUMN"], node.inputs, {}) if "LOOKUP_COLUMN" in row else Formula()

    def own(name: Text) -> Formula:
        return column(name, name.place, node.inputs[main])

    values = {name: own(name) for name in node.input_names(main)}
    values |= {row["OUTPUT_COLUMN"]: looked_up(row) for row in taken if "OUTPUT_COLUMN" in row}
    tests = [
        (Role.JOIN, computed(" = ".join(row.values()), (Role.IDENTITY, [own(row["INPUT_COLUMN"]), looked_up(row)])))
        for row in keys
        if "INPUT_COLUMN" in row
    ]
    select, beside = node.component.relational.select, list(node.inputs.values())
    return {
        link.get("label"): select(
            None, [values.get(name, Formula()).named(name) for name in node.names(link)], tests, beside=beside
        )
        for link in node.outgoing
    }


def _changing(role: Role, *settings: str) -> Callable[[Node], Result]:
    """Each setting names a column, or lists columns, whose values are made from themselves."""

    def change(node: Node) -> Result:
        listed = (row.get("INPUT_COLUMN") for name in settings for row in node.table(name))
        changed = {column.name: column for column in _columns([node.setting(*settings), *listed])}
        formulas = [computed(f"{node.kind}({name})", (role, [formula]), name=name) for name, formula in changed.items()]
        return node.component.relational.with_columns(_passed(node), formulas)

    return change


def _filter(node: Node) -> Result:
    tests = _columns(row.get("INPUT_COLUMN") for row in node.table("CONDITIONS"))
    if node.setting("USE_ADVANCED") == "true":
        tests.append(java(node.setting("ADVANCED_COND"), {"input_row": (frame := _passed(node))}, {}))
        return node.component.relational.where(frame, Role.FILTER, tests)
    return node.component.relational.where(_passed(node), Role.FILTER, tests)


def _decided_by(role: Role, table: str, cell: str) -> Callable[[Node], Result]:
    def decide(node: Node) -> Result:
        used = (row.get(cell) for row in node.table(table) if row.get("KEY_ATTRIBUTE", "true") == "true")
        return node.component.relational.where(_passed(node), role, _columns(used))

    return decide


def _aggregate(node: Node) -> Result:
    def outputs(table: str, role: Role) -> list[Formula]:
        rows = [row for row in node.table(table) if {"INPUT_COLUMN", "OUTPUT_COLUMN"} <= row.keys()]
        shown = (f"{row['FUNCTION']}({row['INPUT_COLUMN']})" if "FUNCTION" in row else "" for row in rows)
        return [
            computed(text, (role, _columns([row["INPUT_COLUMN"]])), name=row["OUTPUT_COLUMN"])
            for row, text in zip(rows, shown, strict=True)
        ]

    keys = outputs("GROUPBYS", Role.IDENTITY)
    grouping = [(Role.GROUP_BY, key) for key in keys]
    return node.component.relational.select(_passed(node), [*keys, *outputs("OPERATIONS", Role.AGGREGATION)], grouping)


def _extract_fields(node: Node) -> Result:
    """Columns that the input lacks are cut from one of its fields."""
    field = node.setting("FIELD", "XMLFIELD", "JSONFIELD")
    given = node.input_names()
    cut = computed(f"{node.kind}({field})", (Role.TRANSFORMATION, _columns([field])))
    outputs = [column(name, name.place) if name in given else cut.named(name) for name in node.names()]
    return node.component.relational.select(_passed(node), outputs)


def _write_field(node: Node) -> Result:
    """One field holds a document of the columns in its tree."""
    field = node.setting("JSONFIELD", "XMLFIELD")
    parts = _columns(row.get("COLUMN") for table in ("ROOT", "GROUP", "LOOP") for row in node.table(table))
    keys = {row.get("OUTPUT_COLUMN"): row.get("INPUT_COLUMN") for row in node.table("GROUPBYS")}
    document = computed(f"{node.kind}({field})", (Role.TRANSFORMATION, parts))
    outputs = [
        (document if name == field else next(iter(_columns([keys.get(name)])), Formula())).named(name)
        for name in node.names()
    ]
    grouping = [(Role.GROUP_BY, column) for column in _columns(keys.values())]
    return node.component.relational.select(_passed(node), outputs, grouping)


def _copy_file(node: Node) -> None:
    source, transfers = node.value("FILENAME"), node.component.transfers
    renamed = node.value("DESTINATION_RENAME") if node.setting("RENAME") == "true" else None
    name = renamed or source.part(max(source.rfind("/"), source.rfind("\\")) + 1)
    transfers.copy(transfers.file(source), transfers.file(below(node.value("DESTINATION"), name)))


def _store(node: Node) -> None:
    node.job.buffers.setdefault(node.buffer, []).append(_passed(node))


def _recall(node: Node) -> Result:
    frames = node.job.buffers.get(node.buffer)
    return node.component.relational.union(frames) if frames else _unknown(node)


def _run_job(node: Node) -> Result:
    name = node.setting("PROCESS")
    recorder = node.job.recorder
    target, *fallbacks = child_labels(name, node.setting("PROCESS:PROCESS_TYPE_PROCESS"), recorder.tree)
    missing = f"the job {name} is not among the files of this project"
    recorder.relate(name.place, EdgeKind.EXECUTES, target, missing, fallbacks=fallbacks)
    if is_old_version(name, version := node.setting("PROCESS:PROCESS_TYPE_VERSION"), recorder.tree):
        reason = f"version {version} of {name} is run, and only its latest version is read"
        recorder.report(name.place, GapCode.OPERATION_UNSUPPORTED, reason)
    if node.setting("USE_DYNAMIC_JOB") == "true":
        recorder.report(name.place, GapCode.NAME_UNKNOWN, "which job is run here is decided at run time")
    return _unknown(node) if node.outgoing and node.names() else None


def _java(node: Node) -> None:
    if _OPENS_DATA.search(node.setting("CODE")):
        node.job.recorder.report(node.place, GapCode.OPERATION_UNSUPPORTED, "what this Java code opens is not read")


_HANDLERS: dict[str, Callable[[Node], Result]] = {
    "t(XML)?Map": run_map,
    "tJoin": _join,
    "tReplace": _changing(Role.TRANSFORMATION, "SUBSTITUTIONS", "ADVANCED_SUBST"),
    "tNormalize": _changing(Role.TRANSFORMATION, "NORMALIZE_COLUMN"),
    "tDenormalize": _changing(Role.AGGREGATION, "DENORMALIZE_COLUMNS"),
    "tJavaRow|tJavaFlex": run_java_row,
    "tJava": _java,
    "tHashOutput": _store,
    "tHashInput": _recall,
    "tRunJob": _run_job,
    "tSystem": lambda node: node.job.recorder.run_shell(node.value("COMMAND")),
    "tFileCopy": _copy_file,
    "tFilterRow": _filter,
    "tSortRow": _decided_by(Role.SORT, "CRITERIA", "COLNAME"),
    "tUniqRow": _decided_by(Role.GROUP_BY, "UNIQUE_KEY", "SCHEMA_COLUMN"),
    "tAggregate(Sorted)?Row": _aggregate,
    r"tExtract\w+Fields?": _extract_fields,
    "tWrite(JSON|XML)Field": _write_field,
    r"tFileInput\w+": lambda node: node.component.read(_file(node), node.names()),
    r"t(Advanced)?FileOutput\w+": _writer(_file),
    "t(Mom|JMS|Kafka)Input": lambda node: node.component.read(_channel(node), node.names()),
    "t(Mom|JMS|Kafka)Output": _writer(_channel),
    # Rows pass these as they are, or start there from no dataset.
    "t(LogRow|Unite|Replicate|FilterColumns|ConvertType|SampleRow|SchemaComplianceCheck|FlowMeter|FlowToIterate|"
    r"FixedFlowInput|RowGenerator|Die|Warn|Sleep|Loop|Foreach|Prejob|Postjob|SetGlobalVar|Context(Load|Dump)|"
    r"Parallelize|SetProxy|SetKeystore|Chronometer(Start|Stop)|MsgBox|WaitForFile|"
    r"LibraryLoad|SendMail|\w+Catcher|File(List|Exist|Delete|Touch|Properties|RowCount)|CreateTemporaryFile|"
    r"\w+(Connection|Commit|Rollback|Close))": lambda _: None,
    r"t\w+Input": lambda node: _query(node) if node.setting("QUERY") else _unknown(node),
    r"t\w+Output(BulkExec)?": lambda node: (_writer(_table) if node.setting("TABLE") else _unknown)(node),
    r"t\w+OutputBulk": lambda node: (_writer(_file) if node.setting("FILENAME") else _unknown)(node),
    r"t\w+BulkExec": lambda node: (_load if node.setting("TABLE") and node.setting("FILENAME") else _unknown)(node),
    r"t\w+SCD": lambda node: (_writer(_table, adds_columns=True) if node.setting("TABLE") else _unknown)(node),
    r"t\w+Row": lambda node: (_statement if node.setting("QUERY") else _unknown)(node),
    r"t\w+SP": _procedure,
}
