"""Each sink gets only what changed, from an outbox that outlasts any failure."""

from collections.abc import Iterable

import msgspec

from lineage_pipeline.config.sinks import Sink
from lineage_pipeline.model.errors import LineageError, Refused
from lineage_pipeline.model.run import Delivered
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.store.documents import Documents
from lineage_pipeline.store.keys import digest

_BATCH = 100
# These say that the event is at fault, so the others may still be taken.
_ABOUT_THE_EVENT = (400, 413, 422, 500)


class Outbox:
    """A sink that is pointed elsewhere, or given another profile, starts afresh."""

    def __init__(self, sink: Sink, documents: Documents) -> None:
        self._sink = sink
        self._documents = documents
        self._name = digest(
            *map(str, (sink.type, sink.profile, sink.url, sink.endpoint, sink.path, sink.topic, sink.settings))
        )[:16]
        self._known, self._waiting = f"known 1 {self._name}", f"outbox 1 {self._name}"

    def deliver(self, events: Iterable[Json], time: str) -> Delivered:
        with self._documents.lock(self._name):
            self._queue(events, time)
            return self._send()

    def _queue(self, events: Iterable[Json], time: str) -> None:
        """`known` holds each event's digest, and the event that would take it back."""
        profile, known = PROFILES[self._sink.profile], self._documents.all(self._known)
        changed: dict[str, str | None] = {}
        queued: dict[str, str | None] = {}
        for event in events:
            subject = event.get("job") or event["dataset"]
            for part, shaped in profile.shaped(event):
                key = f"{'job' if 'job' in event else 'dataset'}:{digest(subject['namespace'], subject['name'], part)}"
                essence, before = _essence(shaped), known.pop(key, "")
                if not before.startswith(essence):
                    changed[key], queued[key] = essence + _encoded(profile.removal(shaped)), _encoded(shaped)
        for key, before in known.items():
            removal = msgspec.json.decode(before[len(digest("")) :])
            changed[key], queued[key] = None, _encoded(removal | {"eventTime": time}) if removal else None
        self._documents.change({self._known: changed, self._waiting: queued})

    def _send(self) -> Delivered:
        waiting, done, error = self._documents.all(self._waiting), list[str](), None
        if not waiting:
            return Delivered(0, 0, None)
        from lineage_pipeline.outputs.delivery.transports import opened

        try:
            with opened(self._sink) as send:
                for key, event in waiting.items():
                    try:
                        send(key, msgspec.json.decode(event))
                    except Refused as refusal:
                        if refusal.status not in _ABOUT_THE_EVENT:
                            raise
                        error = str(refusal)
                        continue
                    done.append(key)
                    if not len(done) % _BATCH:
                        self._documents.change({self._waiting: dict.fromkeys(done[-_BATCH:])})
        except LineageError as failure:
            error = str(failure)
        finally:
            self._documents.change({self._waiting: dict.fromkeys(done[-_BATCH:])})
        return Delivered(len(done), len(waiting) - len(done), error)


def _essence(event: Json) -> str:
    """Without the time, the commit and our own release."""
    event = event | {"eventTime": ""}
    if job := event.get("job"):
        location = {
            key: value for key, value in job["facets"]["sourceCodeLocation"].items() if key not in ("url", "version")
        }
        event["job"] = job | {"facets": job["facets"] | {"sourceCodeLocation": location}}
    return digest(_encoded(event).replace(spec.PRODUCER, ""))


def _encoded(event: Json | None) -> str:
    return msgspec.json.encode(event).decode()
