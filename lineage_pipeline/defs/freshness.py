"""The freshness policy of the outputs, which follows from the schedule."""

from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise

import dagster as dg
from dagster._utils.schedules import cron_string_iterator  # It has no public name.

from lineage_pipeline.defs.jobs import MAX_RUN_TIME

# From a fixed Friday, so that the policy is the same at each load and has a weekend in view.
_START, _TICKS = datetime(2024, 1, 5, tzinfo=UTC), 30


def freshness_policy(cron: str) -> dg.FreshnessPolicy:
    """It warns once a scheduled sweep should have published, and fails after a second."""
    ticks = islice(cron_string_iterator(_START.timestamp(), cron, "UTC"), _TICKS)
    interval: timedelta = max(later - earlier for earlier, later in pairwise(ticks))
    return dg.FreshnessPolicy.time_window(fail_window=2 * interval + MAX_RUN_TIME, warn_window=interval + MAX_RUN_TIME)
