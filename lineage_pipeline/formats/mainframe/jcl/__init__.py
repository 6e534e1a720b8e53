"""Reads JCL. A job schedules its steps, and each step has edges to the datasets that its program uses."""

import posixpath

from lineage_pipeline.formats.mainframe.jcl.expansion import Expansion, JclStep
from lineage_pipeline.formats.mainframe.jcl.steps import Steps
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder


def read(text: str, context: Context) -> FileFacts:
    recorder, member = context.recorder, posixpath.basename(context.path).partition(".")[0].upper()
    recorder.job.kind = "function"
    expansion, steps = Expansion(recorder), Steps(recorder)
    try:
        expansion.read(recorder.text)
    except TooMuchWork:
        recorder.report(recorder.here(1), GapCode.EVALUATION_LIMIT, "its procedures and includes expand too far")
    for found in expansion.jobs:
        # A procedure is the file's own job, so that a caller can absorb it whole.
        job = recorder.named_job(found.name, "job", found.place.line)
        job.kind, job.labels = (
            "job" if found.name else "procedure",
            sorted({f"jcl:{member}", f"jcl:{found.name or member}"}),
        )
        steps.start_job()
        earlier = ""
        for step in found.steps:
            with recorder.recording(job):
                if not found.name:
                    steps.record(step)
                    continue
                earlier = _record_step(recorder, steps, step, earlier)
    return recorder.facts()


def _record_step(recorder: Recorder, steps: Steps, step: JclStep, earlier: str) -> str:
    """Returns the name of the step's job."""
    job = recorder.named_job(f"{recorder.job.symbol}.{step.name}", "step", step.called_at.line)
    recorder.relate(step.called_at, EdgeKind.SCHEDULES, recorder.job_name(job))
    with recorder.recording(job):
        if earlier:
            recorder.relate(step.called_at, EdgeKind.DEPENDS_ON, earlier)
        steps.record(step)
    return recorder.job_name(job)
