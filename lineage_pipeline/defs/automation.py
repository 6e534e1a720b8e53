"""The Dagster schedule and sensors. They only look and return requests, so a preview of a tick changes nothing."""

import json
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import takewhile

import dagster as dg

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.sweeps import Origin, SweepStatus
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.defs.jobs import publish_job, scan_and_publish_job
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.partitions import PARTITIONS_NAME, SOURCES
from lineage_pipeline.defs.runs import (
    NOT_BEGUN,
    ORIGIN_TAG,
    SWEEP_TAG,
    busy_sources,
    is_idle,
    last_run_id,
    runs_of,
    was_stopped,
)
from lineage_pipeline.workspace.triggers import Triggers, open_triggers

_ON = dg.DefaultSensorStatus.RUNNING
_HAS_A_RUN = "it has a run already"
_UNREACHABLE = "unreachable"
_RETRY_AFTER_S = (30, 60, 120, 300, 600, 1800, 3600)


def nightly(cron: str, timezone: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron,
        name="nightly",
        job=scan_and_publish_job,
        execution_timezone=timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def every_source(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        """Scan every source. The run for one that is being scanned waits in the queue."""
        known = context.instance.get_dynamic_partitions(PARTITIONS_NAME)
        queued = busy_sources(context.instance, NOT_BEGUN)
        requests, notes = [], []
        with open_triggers(load_workspace()) as triggers:
            for source in filter(known.__contains__, triggers.workspace.sources):
                if obstacle := _HAS_A_RUN if source in queued else triggers.obstacle(source):
                    notes.append(f"{source}: {obstacle}")
                    context.log.info(notes[-1])
                else:
                    requests.append(_scan(source, Origin.SCHEDULE, run_key=source))
        return requests or _skip(notes, "There is no source to scan.")

    return every_source


@dg.sensor(job=scan_and_publish_job, minimum_interval_seconds=60, default_status=_ON)
def on_push(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Scan a Git source once for each new head of its branch, and once when its remote stops answering.

    That run fails, so the source shows as down. The cursor has what was last seen of each remote.
    """
    seen: dict[str, str] = json.loads(context.cursor or "{}")
    known, busy = context.instance.get_dynamic_partitions(PARTITIONS_NAME), busy_sources(context.instance)
    requests = []
    with open_triggers(load_workspace()) as triggers:
        # The first sweep of a source is for `continuation` to start.
        sources = [source for source in triggers.git_sources() if source in known and not triggers.is_new(source)]
        obstacles = {source: _HAS_A_RUN if source in busy else triggers.obstacle(source) for source in sources}
        notes = [f"{source}: {obstacle}" for source, obstacle in obstacles.items() if obstacle]
        for source, head in triggers.remote_heads([source for source in sources if not obstacles[source]]).items():
            if isinstance(head, LineageError):
                notes.insert(0, mask(f"{source} cannot be asked: {head}"))
                context.log.warning(notes[0])
                head = _UNREACHABLE
            else:
                notes.append(f"{source}: no push since {head[:8]}")
            if origin := _news(source, head, seen.get(source), triggers, context.instance):
                requests.append(_scan(source, origin, _key(source, head, context.instance)))
            seen[source] = head
    cursor = json.dumps({source: seen[source] for source in sources if source in seen})
    skip = None if requests else _skip(notes, "There is no Git source.")
    return dg.SensorResult(requests, skip, cursor)


@dg.sensor(jobs=[scan_and_publish_job, publish_job], minimum_interval_seconds=10, default_status=_ON)
def continuation(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Sweep new sources, retry failed ones, go on with unfinished ones, and publish what a failure held up."""
    instance = context.instance
    known, busy = instance.get_dynamic_partitions(PARTITIONS_NAME), busy_sources(instance)
    requests, notes = [], []
    with open_triggers(load_workspace()) as triggers:
        sources = triggers.workspace.sources
        for source in sources:
            origin, obstacle = triggers.due(source), triggers.obstacle(source)
            if origin and not obstacle:
                obstacle = _HAS_A_RUN if source in busy else _hold(source, triggers.workspace, instance)
            if obstacle:
                notes.append(f"{source}: {obstacle}")
            elif origin:
                requests.append(_scan(source, origin, _key(source, origin, instance)))
        added = [source for source in sources if source not in known]
        removed = [source for source in known if source not in sources]
        requests += _publish(removed, triggers, instance, has_scans=bool(requests))
    changes: list[dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest] = []
    if added:
        changes.append(SOURCES.build_add_request(added))
    if removed:
        changes.append(SOURCES.build_delete_request(removed))
    skip = None if requests else _skip(notes, "No sweep is unfinished.")
    return dg.SensorResult(requests, skip, dynamic_partitions_requests=changes)


def _news(source: str, head: str, seen: str | None, triggers: Triggers, instance: dg.DagsterInstance) -> Origin | None:
    """Why what a remote shows calls for a run, if it does. After a run that was stopped, only a push does."""
    swept = triggers.swept_head(source)
    if head in (seen, swept):
        return None
    last_run = last_run_id(source, instance)
    is_stopped = last_run is not None and was_stopped(last_run, instance)
    if head == _UNREACHABLE:
        return None if is_stopped or triggers.has_failed(source) else Origin.REMOTE_ERROR
    is_first_head = swept is None and seen in (None, _UNREACHABLE)
    return None if is_stopped and is_first_head else Origin.PUSH


def _hold(source: str, workspace: Workspace, instance: dg.DagsterInstance) -> str | None:
    """Why the source's last runs speak against another. An edit of lineage.yaml may be the fix, so it ends a wait."""
    runs = runs_of(source, instance, len(_RETRY_AFTER_S))
    if runs and was_stopped(runs[0].dagster_run.run_id, instance):
        return "its last run was stopped"
    if not (setbacks := list(takewhile(_is_setback, runs))):
        return None
    ended_at = runs[0].end_time or runs[0].create_timestamp.timestamp()
    retry_at = ended_at + _RETRY_AFTER_S[len(setbacks) - 1]
    if time.time() >= retry_at or ended_at < workspace.file.stat().st_mtime <= time.time():
        return None
    return f"it is tried again at {datetime.fromtimestamp(retry_at, UTC):%H:%M:%S} UTC"


def _is_setback(record: dg.RunRecord) -> bool:
    run = record.dagster_run
    return run.is_failure or run.tags.get(SWEEP_TAG) == SweepStatus.AWAITING_CONFIRMATION


def _publish(
    removed: Sequence[str], triggers: Triggers, instance: dg.DagsterInstance, *, has_scans: bool
) -> list[dg.RunRequest]:
    causes = list(removed)
    if not has_scans and is_idle(instance):
        causes += triggers.unpublished_failures()
    if not (causes and triggers.has_facts()):
        return []
    run_key = ", ".join(_key(source, "publish", instance) for source in causes)
    return [dg.RunRequest(run_key, job_name=publish_job.name)]


def _scan(source: str, origin: str, run_key: str) -> dg.RunRequest:
    tags = {ORIGIN_TAG: str(origin)}
    return dg.RunRequest(run_key, tags=tags, job_name=scan_and_publish_job.name, partition_key=source)


def _key(source: str, cause: str, instance: dg.DagsterInstance) -> str:
    """The same until the source has had another run, so a tick that is repeated starts nothing twice."""
    return f"{source} {cause} after {(last_run_id(source, instance) or 'no run')[:8]}"


def _skip(notes: Iterable[str], otherwise: str) -> dg.SkipReason:
    return dg.SkipReason("; ".join(notes) or otherwise)
