"""Asset checks that show a halted or failed sweep, which still publishes and would otherwise look green."""

import dagster as dg

from lineage_pipeline.core.model.sweeps import Outcome, SweepStatus
from lineage_pipeline.stages.extract.extracted import ExtractedSource

_MOST_FILES_WITH_GAPS = 0.5
_SOURCE_CHECKS = {
    "not_halted": "The sweep has not run out of budget or been cancelled.",
    "not_stale": "The source could be read, and no mass deletion waits for confirmation.",
    "few_gaps": "At most half of its files have a gap from reading.",
}

OF_SOURCE = [
    dg.AssetCheckSpec(name, asset="extracted_facts", description=text) for name, text in _SOURCE_CHECKS.items()
]
REDACTION = dg.AssetCheckSpec("no_secret_left", asset="redacted_graph", description="Masking was verified.")


def of_source(outcome: Outcome, facts: ExtractedSource | None) -> list[dg.AssetCheckResult]:
    halted = outcome.status in (SweepStatus.HALTED, SweepStatus.CANCELLED)
    unread = len(facts.gaps) if facts else 0
    flawed, files = (
        (unread + sum(bool(file.facts.notes) for file in facts.files), len(facts.files)) if facts else (0, 0)
    )
    verdicts = {
        "not_halted": (not halted, f"{outcome.status}, with {outcome.queue_remaining:,} objects waiting"),
        "not_stale": (outcome.detail is None, outcome.detail or "read in this cycle"),
        "few_gaps": (flawed <= _MOST_FILES_WITH_GAPS * (files + unread), f"{flawed:,} files have gaps"),
    }
    return [
        dg.AssetCheckResult(
            check_name=name,
            passed=passed,
            description=f"{outcome.source}: {text}",
            severity=dg.AssetCheckSeverity.WARN if name == "few_gaps" else dg.AssetCheckSeverity.ERROR,
        )
        for name, (passed, text) in verdicts.items()
    ]
