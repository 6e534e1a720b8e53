"""SSIS packages. The package and each container schedule their tasks, and each task is a job."""

import posixpath
import re

from lineage_pipeline.formats.etl.ssis.codes import TRUE
from lineage_pipeline.formats.etl.ssis.package import Package, stated
from lineage_pipeline.formats.etl.ssis.tasks import record_task
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.model import EdgeKind, GapCode, Unread
from lineage_pipeline.sdk.plans import FileFacts

_BUILT = re.compile(r"(?:^|/)(?:obj|bin)/[^/]+/[^/]+$", re.IGNORECASE)
_BUILD_FOLDER = re.compile(r"(?:^|/)(?:obj/[^/]+|bin/(?:development|debug|release))/[^/]+$", re.IGNORECASE)


def _is_built_copy(context: Context) -> bool:
    """One in the build's own folders may be of a package that has since been renamed or removed."""
    if built := _BUILD_FOLDER.search(context.path):
        others = context.tree.below(context.path[: built.start()], ".dtsx")
    else:
        others = context.tree.find(posixpath.basename(context.path)) if _BUILT.search(context.path) else ()
    return not all(map(_BUILT.search, others))


def read(text: str, context: Context) -> FileFacts:
    if _is_built_copy(context):
        return FileFacts(unread=Unread("a copy that the build made"))
    recorder, root = context.recorder, load_xml(text, context.path)
    recorder.job.kind, recorder.job.description = "package", stated(root, "Description") or None
    if root.name != "Executable":
        recorder.report(root.place, GapCode.FILE_UNREADABLE, "the package is encrypted")
    _read_container(root, Package(root, recorder))
    return recorder.facts()


def _read_container(container: Element, package: Package) -> None:
    recorder, jobs = package.recorder, {}
    tasks = (task for path in ("Executables/*", "Executable", "EventHandlers/*") for task in container.find_all(path))
    for task in tasks:
        if stated(task, "Disabled") in TRUE:
            continue
        name = stated(task, "EventName") or stated(task, "ObjectName")
        job = recorder.named_job(f"{recorder.job.symbol}/{name}".lstrip("/"), "task", task.line)
        jobs[task.get("refId")] = jobs[stated(task, "DTSID")] = job
        recorder.relate(task.place, EdgeKind.SCHEDULES, recorder.job_name(job))
        with recorder.recording(job):
            _read_container(task, package)
            if data := task.find("ObjectData/*"):
                package.task = task
                record_task(data, package)
    for constraint in (*container.find_all("PrecedenceConstraints/*"), *container.children("PrecedenceConstraint")):
        # Before 2012, the ends are elements.
        ends = {child.get("IsFrom") in TRUE: child.get("IDREF") for child in constraint.children("Executable")}
        earlier = jobs.get(ends.get(True) or constraint.get("From", "-"))
        later = jobs.get(ends.get(False) or constraint.get("To", "-"))
        if earlier and later:
            with recorder.recording(later):
                recorder.relate(constraint.place, EdgeKind.DEPENDS_ON, recorder.job_name(earlier))
