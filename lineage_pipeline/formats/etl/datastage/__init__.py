"""DataStage exports. Each job is a job, and so is each activity of a sequence."""

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions as ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.code.shell.script import run_script as run_script
from lineage_pipeline.formats.etl.datastage.design import Design
from lineage_pipeline.formats.etl.datastage.export import Record, parse
from lineage_pipeline.formats.etl.datastage.stages import run_stage
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.program.components import in_order
from lineage_pipeline.sdk.program.recorder import Recorder as Recorder
from lineage_pipeline.sdk.program.text import Text, joined
from lineage_pipeline.sdk.tree import Tree as Tree


def read(text: str, context: Context) -> FileFacts:
    recorder, export = context.recorder, parse(text, context.path)
    recorder.finds_unplaced = True
    recorder.job.kind = "function"
    if not export.parts:
        recorder.report(export.place, GapCode.SYNTAX_ERROR, "it is no DSX export")
    for container in export.all("DSSHAREDCONTAINER"):
        recorder.report(container.place, GapCode.OPERATION_UNSUPPORTED, "a shared container is not read")
    project = next((header.get("ToolInstanceID") for header in export.all("HEADER")), "")
    for record in export.all("DSJOB"):
        design = Design(record, export, recorder)
        job = recorder.named_job(record.get("Identifier"), "job", record.place.line)
        job.labels, job.description = _labels(job.symbol, project), design.root.get("Description") or None
        with recorder.recording(job):
            _run_subroutine(design.root.get("BeforeSubr"), design)
            for stage in in_order({stage: design.parents(stage) for stage in design.stages}):
                if _is_activity(stage):
                    _run_activity(stage, design, project)
                else:
                    run_stage(stage, design)
            _run_subroutine(design.root.get("AfterSubr"), design)
            # That of a sequence is generated from its activities.
            if (code := design.root.get("JobControlCode")).strip() and not any(map(_is_activity, design.stages)):
                recorder.report(code.place, GapCode.OPERATION_UNSUPPORTED, "a job's control code is not read")
    return recorder.facts()


def _labels(job: str, project: str) -> list[str]:
    """The surest first. Exports may come from projects that differ only in their stage, as DEV and PROD."""
    return [f"datastage:{project}:{job}", f"datastage:{job}"]


def _is_activity(stage: Record) -> bool:
    return stage.get("OLEType").startswith("CJS")


def _run_subroutine(call: Text, design: Design) -> None:
    """A backslash parts the routine from its argument."""
    routine = call.partition("\\")[0]
    if routine.startswith("DSU.ExecSH"):
        design.recorder.run_shell(design.filled(call.part(len(routine) + 1)))
    elif routine:
        design.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, "what a routine does is not read")


def _run_activity(activity: Record, design: Design, project: str) -> None:
    recorder, place = design.recorder, activity.place
    sequence = recorder.job_name(recorder.job)
    job = recorder.named_job(f"{recorder.job.symbol}.{activity.get('Name')}", "task", place.line)
    recorder.relate(place, EdgeKind.SCHEDULES, recorder.job_name(job))
    with recorder.recording(job):
        for earlier in design.parents(activity):
            recorder.relate(place, EdgeKind.DEPENDS_ON, f"{sequence}.{earlier.get('Name')}")
        if name := activity.get("Jobname", "JobName"):
            target, *fallbacks = _labels(name, project)
            missing = f"the job {name} is not among the files"
            recorder.relate(name.place, EdgeKind.EXECUTES, target, missing, fallbacks=fallbacks)
        elif command := activity.get("Command", "CommandName"):
            line = joined([command, Text(" ", place), activity.get("CommandParameters", "Parameters")])
            recorder.run_shell(design.filled(line))
        elif "Routine" in activity.get("OLEType"):
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, "what a routine does is not read")
