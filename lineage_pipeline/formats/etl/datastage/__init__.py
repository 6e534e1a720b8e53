"""Reads DataStage exports. Each DataStage job becomes a job, and so does each activity of a sequence."""

from lineage_pipeline.formats.etl.datastage.connectors import ConnectorStage
from lineage_pipeline.formats.etl.datastage.design import Design, stream_of
from lineage_pipeline.formats.etl.datastage.export import Record, parse
from lineage_pipeline.formats.etl.datastage.processing import PROCESSING_STAGE, ProcessingStage
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.dataflow import DataFlow, Opaque, Read, Union
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.text import Text, separated

_ROUTINE = "what a routine does is not read"


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    recorder.job.kind = "function"
    export = parse(recorder.text)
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
            _record_job(design, project)
    return recorder.facts()


def _record_job(design: Design, project: str) -> None:
    _run_subroutine(design.root.get("BeforeSubr"), design)
    flow = DataFlow(design.recorder)
    for stage in design.stages:
        if _is_activity(stage):
            _record_activity(stage, design, project)
            continue
        with flow.step(stage.get("Identifier"), after=[parent.get("Identifier") for parent in design.parents[stage]]):
            _add_stage(stage, design, flow)
    flow.record()
    _run_subroutine(design.root.get("AfterSubr"), design)
    # That of a sequence is generated from its activities.
    if (code := design.root.get("JobControlCode")).strip() and not any(map(_is_activity, design.stages)):
        design.recorder.report(code.place, GapCode.OPERATION_UNSUPPORTED, "a job's control code is not read")


def _add_stage(stage: Record, design: Design, flow: DataFlow) -> None:
    kind = stage.get("StageType", "OLEType")
    if PROCESSING_STAGE.search(kind):
        ProcessingStage(stage, design, flow).add()
    elif (connector := ConnectorStage(stage, design, flow)).names_data():
        connector.add()
    else:
        inputs = [stream_of(link) for link in design.inputs(stage).values() if link]
        makes_rows = "Generator" in kind and not inputs
        rows = flow.add(Read(stage.place, None) if makes_rows else Opaque(stage.place, inputs, kind))
        for link in design.outputs(stage):
            flow.add(Union(stage.place, [rows], name=stream_of(link)))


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
        design.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, _ROUTINE)


def _record_activity(activity: Record, design: Design, project: str) -> None:
    recorder, place = design.recorder, activity.place
    sequence = recorder.job_name(recorder.job)
    job = recorder.named_job(f"{recorder.job.symbol}.{activity.get('Name')}", "task", place.line)
    recorder.relate(place, EdgeKind.SCHEDULES, recorder.job_name(job))
    with recorder.recording(job):
        for earlier in design.parents[activity]:
            recorder.relate(place, EdgeKind.DEPENDS_ON, f"{sequence}.{earlier.get('Name')}")
        if name := activity.get("Jobname", "JobName"):
            target, *fallbacks = _labels(name, project)
            missing = f"the job {name} is not among the files"
            recorder.relate(name.place, EdgeKind.EXECUTES, target, missing, fallbacks=fallbacks)
        elif command := activity.get("Command", "CommandName"):
            recorder.run_shell(
                design.filled(separated(" ", [command, activity.get("CommandParameters", "Parameters")]))
            )
        elif "Routine" in activity.get("OLEType"):
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, _ROUTINE)
