"""Chooses the Dagster executor: the run's own process, or Celery workers if a broker is configured."""

import os
from typing import Any

import dagster as dg

from lineage_pipeline.core.config.environment import DATABASE_VARIABLE, amount, database_url
from lineage_pipeline.core.model.errors import SettingsError

BROKER_VARIABLE = "LINEAGE_BROKER_URL"
OUTPUT_TAGS = {"dagster-celery/queue": queue} if (queue := os.environ.get("LINEAGE_OUTPUT_QUEUE")) else {}


def has_broker() -> bool:
    return bool(os.environ.get(BROKER_VARIABLE))


def drain_width() -> int:
    """How many steps drain one source's queue."""
    return max(int(amount("LINEAGE_FAN_OUT", 4)), 1) if has_broker() else 1


def celery_settings() -> dict[str, Any]:
    """A step whose worker dies is delivered again. All steps can be repeated."""
    return {
        "task_acks_late": True,
        "task_reject_on_worker_lost": True,
        "worker_prefetch_multiplier": 1,
        "broker_transport_options": {"visibility_timeout": int(amount("LINEAGE_REDELIVERY_S", 4000))},
    }


def executor() -> dg.ExecutorDefinition:
    if not has_broker():
        return dg.in_process_executor  # A process for each step would cost seconds; the stages have their own workers.
    if not database_url():
        raise SettingsError(f"{BROKER_VARIABLE} needs {DATABASE_VARIABLE} too, since workers share only that database")
    try:
        from dagster_celery import celery_executor
    except ImportError:
        raise SettingsError(f"{BROKER_VARIABLE} is set, and needs lineage-pipeline[celery] installed") from None
    settings = {"broker": {"env": BROKER_VARIABLE}, "backend": "rpc://", "config_source": celery_settings()}
    configured: dg.ExecutorDefinition = celery_executor.configured(settings, name="celery")
    return configured
