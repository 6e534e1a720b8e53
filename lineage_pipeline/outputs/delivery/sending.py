"""Empties an outbox into its sink. An event that fails holds up no other, and a sink that is down is not pressed."""

from collections.abc import Container

import msgspec

from lineage_pipeline.core.config.sinks import Sink
from lineage_pipeline.core.model.errors import LineageError, Refused, Unreachable
from lineage_pipeline.core.model.run import Delivered
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.outputs.delivery.profiles.profile import EventRejected, side_of
from lineage_pipeline.outputs.delivery.transports import Send, opened

_BATCH = 100
_MOST_REFUSALS_KEPT = 100
# These say that the event is at fault. DataHub and Marquez answer 500 to one that they cannot store.
_ABOUT_THE_EVENT = (400, 409, 413, 422, 500)
_NO_ANSWER = (408, 502, 504)
# So many events in a row that got no answer mean that the sink is down.
_MOST_UNANSWERED = 3
# How an event failed last time. Events are sent in the order of these, after those that have not failed.
_REFUSED, _UNANSWERED = "refused", "unanswered"


class Sending:
    """One attempt at the events in the space `waiting`. The space `failed` says which failed before, and how."""

    def __init__(self, sink: Sink, documents: Documents, waiting: str, failed: str) -> None:
        self._sink, self._documents, self._waiting, self._failed = sink, documents, waiting, failed
        self._done: list[str] = []
        self._failures: dict[str, str] = {}
        self._refusals: set[str] = set()
        self._sent = self._skipped = self._unanswered = 0

    def run(self, current: Container[str], restoring: Container[str]) -> Delivered:
        """What is not `current` is a removal. Those go first, since a catalog may take two of our names for one.

        Events that are `restoring` what a removal may take follow it even if it has failed before.
        """
        events, failed_before = self._documents.all(self._waiting), self._documents.all(self._failed)
        if not events:
            return Delivered(0, 0, None)
        order = sorted(events, key=lambda key: (key in restoring, failed_before.get(key, ""), key in current))
        error = None
        try:
            with opened(self._sink) as send:
                for key in order:
                    self._try(send, key, events[key])
                    if len(self._done) == _BATCH:
                        self._save()
        except LineageError as failure:
            error = str(failure)
        finally:
            self._save()
            self._documents.change({self._failed: dict.fromkeys(failed_before.keys() - events) | self._failures})
        refusals = tuple(sorted(self._refusals))
        return Delivered(
            sent=self._sent,
            waiting=len(events) - self._sent - self._skipped,
            error=error or next(iter(refusals), None),
            skipped=self._skipped,
            refused=len(self._failures),
            refusals=refusals[:_MOST_REFUSALS_KEPT],
        )

    def _try(self, send: Send, key: str, encoded: str) -> None:
        event = msgspec.json.decode(encoded)
        try:
            is_sent = send(key, event)
        except (EventRejected, Refused, Unreachable) as failure:
            if (kind := _kind_of(failure)) is None:
                raise
            self._failures[key] = kind
            self._refusals.add(f"{event[side_of(event)]['name']}: {failure}")
            self._unanswered = self._unanswered + 1 if kind == _UNANSWERED else 0
            if self._unanswered == _MOST_UNANSWERED:
                raise
            return
        self._done.append(key)
        self._unanswered = 0
        if is_sent:
            self._sent += 1
        else:
            self._skipped += 1

    def _save(self) -> None:
        done = dict.fromkeys(self._done)
        self._documents.change({self._waiting: done, self._failed: done})
        self._done.clear()


def _kind_of(failure: EventRejected | Refused | Unreachable) -> str | None:
    """None if the sink is at fault. An event that gets no answer may be too large or too slow."""
    if isinstance(failure, Unreachable):
        return _UNANSWERED if failure.was_sent else None
    if isinstance(failure, EventRejected) or failure.status in _ABOUT_THE_EVENT:
        return _REFUSED
    return _UNANSWERED if failure.status in _NO_ANSWER else None
