"""GitHub Actions workflows: schedule, order, scripts, runner, principal and environment."""

import re
from urllib.parse import quote

from lineage_pipeline.formats.schedulers.github_actions.steps import run_steps
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import PlacedMapping, entries, load_yaml, section, text_at, texts
from lineage_pipeline.sdk.model import EdgeKind, GapCode, NodeId
from lineage_pipeline.sdk.plans import PLACE_KINDS, FileFacts, PlaceJob
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.text import Text

# The actions that sign a job in, and the input that says as whom.
_SIGN_INS = {
    "aws-actions/configure-aws-credentials": ("aws", "role-to-assume"),
    "google-github-actions/auth": ("gcp", "service_account"),
    "azure/login": ("azure", "client-id"),
}
_A_TEST = re.compile(r"(?<![a-z])(?:test(?:s|ing)?|ci|checks?)(?![a-z])", re.IGNORECASE)
_DATABASE = re.compile("postgres|postgis|mysql|mariadb|mssql|sqlserver|oracle|clickhouse")


def read(text: str, context: Context) -> FileFacts:
    workflow = section(load_yaml(text, context.path))
    recorder = context.recorder
    recorder.job.kind, recorder.job.description = "workflow", text_at(workflow, "name") or None
    recorder.job.labels.append(f"workflow:{text_at(workflow, 'name')}")
    crons = (text_at(entry, "cron") for entry in entries(workflow, "on", "schedule"))
    recorder.job.annotations = recorder.annotations(schedule="; ".join(crons))
    for earlier in texts(workflow, "on", "workflow_run", "workflows"):
        recorder.relate(earlier.place, EdgeKind.DEPENDS_ON, f"workflow:{earlier}", f"no workflow is named {earlier}")
    for name, settings in section(workflow, "jobs").items():
        if isinstance(name, Text) and isinstance(settings, PlacedMapping):
            job = recorder.named_job(name, "task", name.place.line)
            job.description = text_at(settings, "name") or None
            recorder.relate(name.place, EdgeKind.SCHEDULES, recorder.job_name(job))
            with recorder.recording(job):
                _read_job(settings, workflow, recorder)
    return recorder.facts()


def _read_job(job: PlacedMapping, workflow: PlacedMapping, recorder: Recorder) -> None:
    source, path = recorder.tree.source, recorder.tree.path
    for earlier in texts(job, "needs"):
        recorder.relate(earlier.place, EdgeKind.DEPENDS_ON, f"{path}#{earlier}", f"the workflow has no job {earlier}")
    if called := text_at(job, "uses"):
        recorder.relate(called.place, EdgeKind.EXECUTES, called.removeprefix("./"), f"{called} is not among the files")
    group, labels = texts(job, "runs-on", "group"), sorted({*texts(job, "runs-on"), *texts(job, "runs-on", "labels")})
    _situate(recorder, EdgeKind.RUNS_ON, f"github-runner://{source}", group or labels, "group:" if group else "")
    environment = texts(job, "environment") or texts(job, "environment", "name")
    _situate(recorder, EdgeKind.DEPLOYED_IN, f"github-environment://{source}", environment[:1])
    for step in entries(job, "steps"):
        if sign_in := _SIGN_INS.get(text_at(step, "uses").partition("@")[0].lower()):
            _situate(recorder, EdgeKind.RUNS_AS, f"{sign_in[0]}-principal", texts(step, "with", sign_in[1])[:1])
    if not _tests_on_its_own_database(job, recorder):
        run_steps(job, workflow, recorder)


def _tests_on_its_own_database(job: PlacedMapping, recorder: Recorder) -> bool:
    """That server ends with the job, so it must not become the home of the tables that its scripts name."""
    services = (f"{name} {text_at(service, 'image')}" for name, service in section(job, "services").items())
    return bool(_A_TEST.search(f"{recorder.tree.path} {recorder.job.symbol}")) and any(map(_DATABASE.search, services))


def _situate(recorder: Recorder, kind: EdgeKind, namespace: str, parts: list[Text], prefix: str = "") -> None:
    if any("${{" in part for part in parts):
        recorder.report(
            parts[0].place, GapCode.OPERATION_UNSUPPORTED, f"{kind} is set by an expression, so it is not stated"
        )
    elif parts:
        node = NodeId(namespace, prefix + "+".join(quote(mask(part), safe="") for part in parts))
        step = PlaceJob(parts[0].place.line, kind, node, PLACE_KINDS[kind], prefix + mask(", ".join(parts)))
        recorder.add(parts[0].place, [step])
