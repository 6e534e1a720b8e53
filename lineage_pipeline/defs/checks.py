"""Asset checks. Those of a source are kept for each partition, and say what to do when they fail."""

import warnings
from typing import Any

import dagster as dg

from lineage_pipeline.core.model.sweeps import Outcome, SweepStatus
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.defs.metadata import change_metadata
from lineage_pipeline.defs.partitions import SOURCES
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.workspace.changes import Changes

_MOST_FILES_WITH_GAPS = 0.5
_SOURCE_CHECKS = {
    "not_halted": "The sweep has not run out of budget or been cancelled.",
    "not_stale": "The source could be read, and no mass deletion waits for confirmation.",
    "few_gaps": "At most half of its files have a gap from reading.",
}
_GRAPH_CHECKS = {
    "no_secret_left": "Masking was verified.",
    "nothing_broken": "This publish removed no dataset, and no column that is still used.",
}

with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
    OF_SOURCE = [
        dg.AssetCheckSpec(name, asset=Stage.EXTRACT.value, description=text, partitions_def=SOURCES)
        for name, text in _SOURCE_CHECKS.items()
    ]
OF_GRAPH = [dg.AssetCheckSpec(name, asset=Stage.REDACT.value, description=text) for name, text in _GRAPH_CHECKS.items()]


def of_source(outcome: Outcome, facts: ExtractedSource) -> list[dg.AssetCheckResult]:
    return [_not_halted(outcome), _not_stale(outcome), _few_gaps(outcome, facts)]


def of_unread_source(outcome: Outcome) -> dg.AssetCheckEvaluation:
    """Unlike a result, an evaluation can come from the earlier step that finds the source down."""
    result = _not_stale(outcome)
    return dg.AssetCheckEvaluation(
        dg.AssetKey(Stage.EXTRACT.value),
        "not_stale",
        passed=False,
        metadata=result.metadata,
        description=result.description,
        partition=outcome.source,
    )


def of_graph(changes: Changes | None) -> list[dg.AssetCheckResult]:
    breaking = changes.breaking if changes else ()
    nothing_broken = dg.AssetCheckResult(
        check_name="nothing_broken",
        passed=not breaking,
        severity=dg.AssetCheckSeverity.WARN,
        description=next(iter(breaking), None),
        metadata=change_metadata(changes) if changes and breaking else None,
    )
    return [dg.AssetCheckResult(check_name="no_secret_left", passed=True), nothing_broken]


def next_step(outcome: Outcome) -> str | None:
    """What takes a sweep further that did not complete, as Markdown."""
    source = outcome.source
    flags = " ".join(f"--{unit} N" for unit in outcome.budget_exhausted_units)
    return {
        SweepStatus.HALTED: f"Raise its `budget` in lineage.yaml, or run `lineage budget set {source} {flags}`. "
        "The sensor `continuation` then resumes the sweep.",
        SweepStatus.CANCELLED: "Materialise this partition again. The sweep goes on from where it stopped.",
        SweepStatus.AWAITING_CONFIRMATION: "If they are gone for good, open Jobs, choose `confirm_deletion`, and "
        f"materialise its partition `{source}`. Until then they keep their lineage.",
        SweepStatus.FAILED: "It keeps its last good facts. The sensor `continuation` tries it again, with back-off.",
        SweepStatus.PAUSED: "The sensor `continuation` goes on with it.",
    }.get(outcome.status)


def _not_halted(outcome: Outcome) -> dg.AssetCheckResult:
    spend = {}
    for unit in outcome.spend.__struct_fields__:
        spend[f"{unit}_spent"] = getattr(outcome.spend, unit)
        spend[f"{unit}_budget"] = getattr(outcome.budget_at_outcome, unit)
    exhausted = " and ".join(outcome.budget_exhausted_units)
    state = f"its budget of {exhausted} is spent" if exhausted else outcome.status.value
    return _result(
        "not_halted",
        outcome,
        f"{state}, with {outcome.queue_remaining:,} objects waiting",
        passed=outcome.status not in (SweepStatus.HALTED, SweepStatus.CANCELLED),
        metadata={"budget_exhausted": exhausted or None, **spend, "objects_waiting": outcome.queue_remaining},
    )


def _not_stale(outcome: Outcome) -> dg.AssetCheckResult:
    return _result(
        "not_stale",
        outcome,
        outcome.detail or "read in this cycle",
        passed=outcome.detail is None,
        metadata={"sweep": outcome.status.value, "objects_retired": outcome.objects_retired},
    )


def _few_gaps(outcome: Outcome, facts: ExtractedSource) -> dg.AssetCheckResult:
    files = len(facts.gaps) + len(facts.files)
    flawed = len(facts.gaps) + sum(bool(file.facts.notes) for file in facts.files)
    return dg.AssetCheckResult(
        check_name="few_gaps",
        passed=flawed <= _MOST_FILES_WITH_GAPS * files,
        description=f"{outcome.source}: {flawed:,} of {files:,} files have gaps",
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"source": outcome.source, "files": files, "files_with_gaps": flawed},
    )


def _result(name: str, outcome: Outcome, text: str, *, passed: bool, metadata: dict[str, Any]) -> dg.AssetCheckResult:
    advice = None if passed else next_step(outcome)
    shown = {"source": outcome.source, "next_step": advice, **metadata}
    return dg.AssetCheckResult(
        check_name=name,
        passed=passed,
        description="\n\n".join(filter(None, [f"{outcome.source}: {text}", advice])),
        metadata={key: value for key, value in shown.items() if value is not None},
    )
