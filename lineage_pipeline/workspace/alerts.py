"""Tells the webhook about failures and breaking changes. An alert waits in the store until it is taken."""

import logging
import time
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import msgspec

from lineage_pipeline.core.config.sinks import Webhook
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError, Refused, SettingsError, Throttled
from lineage_pipeline.core.model.sweeps import Outcome, SweepStatus
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.workspace.changes import Changes

_SPACE = "alerts"
_NEED_AN_OPERATOR = (SweepStatus.FAILED, SweepStatus.HALTED, SweepStatus.AWAITING_CONFIRMATION)
_MOST_WAITING, _MOST_BREAKS, _MOST_BREAKS_IN_TEXT = 100, 100, 10
_TIMEOUT_S = 10


class Alerts:
    def __init__(self, workspace: Workspace, database: Database) -> None:
        self._workspace = workspace
        self._documents = Documents(database)
        self._sweeps = Sweeps(database)

    def sweep_ended(self, outcome: Outcome, run_id: str) -> None:
        """A retry that ends as the cycle before it did is no news."""
        earlier = self._sweeps.records(Outcome, outcome.source, 2)[1:]
        is_repeated = any(
            (old.status, old.budget_at_outcome) == (outcome.status, outcome.budget_at_outcome) for old in earlier
        )
        if outcome.status in _NEED_AN_OPERATOR and not is_repeated:
            reason = outcome.detail or f"its budget of {' and '.join(outcome.budget_exhausted_units)} is spent"
            headline = f"{outcome.source}: {outcome.status.replace('_', ' ')}: {reason}"
            self._add_failure(headline, outcome.source, outcome.status, run_id)

    def run_failed(self, job: str, source: str | None, reason: str, run_id: str | None) -> None:
        subject = f"{job} for {source}" if source else job
        self._add_failure(f"The job {subject} failed: {reason}", source, "run_failed", run_id)

    def published(self, changes: Changes, run_id: str) -> None:
        if not changes.breaking:
            return
        lines = [f"Breaking changes from {changes.causes or 'the settings'}:"]
        lines += (f"- {broken}" for broken in changes.breaking[:_MOST_BREAKS_IN_TEXT])
        if (left_out := len(changes.breaking) - _MOST_BREAKS_IN_TEXT) > 0:
            lines.append(f"- and {left_out:,} more")
        if changes.doubt:
            lines.append(changes.doubt)
        details = {"commits": changes.commits, "breaking": changes.breaking[:_MOST_BREAKS], "run_id": run_id}
        self._add("breaking_change", lines, changes.owners, details | {"breaking_count": len(changes.breaking)})

    def deliver(self) -> str | None:
        """Sends all that wait, the oldest first. Says why if any still do."""
        if not (webhook := self._workspace.webhook):
            return None
        problem = None
        with self._documents.lock(_SPACE):
            for key, alert in self._documents.all(_SPACE).items():
                try:
                    _post(webhook, msgspec.json.decode(alert))
                except Refused as error:  # Its message has the address's path, which may be the secret.
                    problem = f"it answered {error.status}"
                except Throttled:
                    return "it asks us to wait"
                except LineageError as error:
                    return str(error)
                else:
                    self._documents.change({_SPACE: {key: None}})
        return problem

    def notices(self) -> list[str]:
        waiting = len(self._documents.all(_SPACE)) if self._workspace.webhook else 0
        return (
            [f"{waiting:,} alerts wait, since the webhook did not take them; the run's log says why"] if waiting else []
        )

    def _add_failure(self, headline: str, source: str | None, status: str, run_id: str | None) -> None:
        registered = self._workspace.sources.get(source or "")
        owners = [registered.owner] if registered and registered.owner else []
        self._add("failure", [headline], owners, {"source": source, "status": status, "run_id": run_id})

    def _add(self, event: str, lines: Sequence[str], owners: Sequence[str], details: dict[str, Any]) -> None:
        if not self._workspace.webhook:
            return
        text = "\n".join([*lines, f"Owners: {', '.join(owners)}"] if owners else lines)
        alert = _masked({"id": str(uuid4()), "event": event, "text": text, "owners": owners, **details})
        dropped: dict[str, str | None] = dict.fromkeys(list(self._documents.all(_SPACE))[: 1 - _MOST_WAITING])
        self._documents.change({_SPACE: dropped | {str(time.time_ns()): msgspec.json.encode(alert).decode()}})


def _post(webhook: Webhook, alert: object) -> None:
    # Only a workspace with a webhook loads the HTTP client.
    import httpx

    from lineage_pipeline.core.web.auth import bearer_from, secret
    from lineage_pipeline.core.web.client import Client

    url = secret(webhook.url_env) if webhook.url_env else str(webhook.url)

    def spares_the_address(record: logging.LogRecord) -> bool:
        return str(httpx.URL(url)) not in record.getMessage()

    # httpx logs each request's address, and a webhook's is often its secret.
    logger = logging.getLogger("httpx")
    logger.addFilter(spares_the_address)
    try:
        with Client(url, bearer_from(webhook.token_env), timeout_s=_TIMEOUT_S, ca_file=webhook.ssl_ca_file) as client:
            client.send("POST", url, body=alert)
    except httpx.InvalidURL:
        raise SettingsError(f"{webhook.url_env} is no http or https URL") from None
    finally:
        logger.removeFilter(spares_the_address)


def _masked(value: Any) -> Any:
    match value:
        case str():
            return mask(value)
        case dict():
            return {key: _masked(inner) for key, inner in value.items()}
        case list() | tuple():
            return [_masked(inner) for inner in value]
    return value
