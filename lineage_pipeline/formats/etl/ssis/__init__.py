"""SSIS packages. The package and each container schedule their tasks, and each task is a job."""

import posixpath
import re

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions as ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.code.shell.script import run_script as run_script
from lineage_pipeline.formats.etl.ssis.data_flow import run_data_flow
from lineage_pipeline.formats.etl.ssis.package import Package, as_batch, stated
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.program.components import Component
from lineage_pipeline.sdk.program.jobs import run_job
from lineage_pipeline.sdk.program.paths import below
from lineage_pipeline.sdk.program.recorder import Recorder as Recorder
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.tree import Tree as Tree

_BUILT = re.compile(r"(?:^|/)(?:obj|bin)/[^/]+/[^/]+$", re.IGNORECASE)
_WITHOUT_DATA = ("ExpressionTask", "SendMailTaskData")


def read(text: str, context: Context) -> FileFacts:
    namesakes = context.tree.find(posixpath.basename(context.path)) if _BUILT.search(context.path) else ()
    if not all(map(_BUILT.search, namesakes)):
        return FileFacts(unread=Unread("a copy that the build made"))
    recorder, root = context.recorder, load_xml(text, context.path)
    recorder.finds_unplaced = True
    recorder.job.kind, recorder.job.description = "package", stated(root, "Description") or None
    if root.name != "Executable":
        recorder.report(recorder.here(root.line), GapCode.FILE_UNREADABLE, "the package is encrypted")
    _read_container(root, Package(root, recorder))
    return recorder.facts()


def _read_container(container: Element, package: Package) -> None:
    recorder, jobs = package.recorder, {}
    for task in (
        task for path in ("Executables/*", "Executable", "EventHandlers/*") for task in container.find_all(path)
    ):
        if stated(task, "Disabled") in ("True", "-1"):
            continue
        name = stated(task, "EventName") or stated(task, "ObjectName")
        job = recorder.named_job(f"{recorder.job.symbol}/{name}".lstrip("/"), "task", task.line)
        jobs[task.get("refId")] = jobs[stated(task, "DTSID")] = job
        recorder.relate(recorder.here(task.line), EdgeKind.SCHEDULES, recorder.job_name(job))
        with recorder.recording(job):
            _read_container(task, package)
            for data in task.find_all("ObjectData/*")[:1]:
                _run_task(task, data, package)
    for order in (*container.find_all("PrecedenceConstraints/*"), *container.children("PrecedenceConstraint")):
        ends = {child.get("IsFrom") != "0": child.get("IDREF") for child in order.children("Executable")}
        earlier, later = (
            jobs.get(ends.get(True) or order.get("From", "-")),
            jobs.get(ends.get(False) or order.get("To", "-")),
        )
        if earlier and later:
            with recorder.recording(later):
                recorder.relate(recorder.here(order.line), EdgeKind.DEPENDS_ON, recorder.job_name(earlier))


def _run_task(task: Element, data: Element, package: Package) -> None:
    recorder, package.task = package.recorder, task
    place = recorder.here(data.line)
    plain = Component(recorder, place)

    def setting(name: str) -> Text:
        inner = data.find(name)
        return package.expression(task, name) or Text(inner.text if inner else data.get(name), place)

    def path(side: str) -> Text:
        given = data.get(f"Task{side}Path")
        return (
            package.variable(given, place)
            if data.get(f"TaskIs{side}Variable") == "True"
            else package.path(given, place)
        )

    if data.name == "pipeline":
        run_data_flow(data, task, package)
    elif data.name == "SqlTaskData":
        queries = Component(recorder, place, package.connection(data.get("Connection"))).queries
        sql, kind = setting("SqlStatementSource"), data.get("SqlStmtSourceType")
        if kind == "FileConnection":
            queries.run_file(package.path(sql, place))
        else:
            sql = package.variable(sql, place) if kind == "Variable" else sql
            is_name = data.get("IsStoredProc") == "True"
            queries.run(sql.substituted([(0, 0, "EXEC ")]) if is_name else as_batch(sql, queries.connection))
    elif data.name == "ExecutePackageTask":
        child = setting("PackageName") or package.path(setting("Connection"), place)
        run_job(recorder, place, child.changed(child.replace("\\", "/")))
    elif data.name == "ExecuteProcessData":
        program = posixpath.basename(setting("Executable").replace("\\", "/")).removesuffix(".exe")
        recorder.run_shell(setting("Arguments").substituted([(0, 0, f"{program} ")]))
    elif data.name == "BulkInsertTaskData":
        connection = package.connection(data.get("DestinationConnectionName"))
        source = plain.transfers.file(package.path(data.get("SourceConnectionName"), place))
        target = plain.transfers.table(setting("DestinationTableName"), connection=connection)
        plain.transfers.pour(target, [plain.transfers.read(source)], "a bulk insert takes its fields by position")
    elif data.name == "FileSystemData":
        operation, origin = data.get("TaskOperationType", "CopyFile"), path("Source")
        if operation.startswith(("Copy", "Move", "Rename")):
            name = origin.part(max(origin.rfind("/"), origin.rfind("\\")) + 1)
            goal = path("Destination")
            is_file = goal.endswith(name) or re.search(r"\.[A-Za-z]\w{1,3}$", goal)
            is_folder = (
                goal.endswith(("/", "\\")) if operation == "CopyFile" else operation == "MoveFile" and not is_file
            )
            goal = below(goal, name) if is_folder else goal
            plain.transfers.pour(plain.transfers.file(goal), [plain.transfers.read(plain.transfers.file(origin))])
    elif data.name not in _WITHOUT_DATA:
        recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"the task {data.name} is not followed")
