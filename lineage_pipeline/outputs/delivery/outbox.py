"""Sends each sink only the events that changed, through an outbox that survives failures."""

from collections.abc import Collection, Iterable, Iterator

import msgspec

from lineage_pipeline.core.config.sinks import Sink
from lineage_pipeline.core.model.errors import LineageError, Refused
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.run import Delivered
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.state.losses import last_loss_of_documents
from lineage_pipeline.outputs.delivery.assertions import assertions
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json

_BATCH = 100
_SIDES = ("job", "dataset")
# Each sink, with the last loss of the store after which it has had a whole graph.
_CAUGHT_UP = "caught up 1"
# These say that the event is at fault, so the others may still be taken.
_ABOUT_THE_EVENT = (400, 413, 422, 500)


class Outbox:
    """The events that one sink still has to get. If its address or its profile changes, it starts afresh."""

    def __init__(self, sink: Sink, documents: Documents) -> None:
        self._sink = sink
        self._documents = documents
        self._name = digest(
            *map(str, (sink.type, sink.profile, sink.url, sink.endpoint, sink.path, sink.topic, sink.settings))
        )[:16]
        self._known, self._waiting = f"known 1 {self._name}", f"outbox 1 {self._name}"
        self._asserted = f"asserted 1 {self._name}"

    def deliver(self, events: Iterable[Json], time: str, *, partial: bool, unsure: Collection[NodeId]) -> Delivered:
        """An event that would take anything back is withheld if the graph is `partial`, or its subject is `unsure`."""
        with self._documents.lock(self._name):
            withheld = self._queue(events, time, partial, {_key(side, node) for node in unsure for side in _SIDES})
            return msgspec.structs.replace(self._send(), withheld=withheld)

    def _queue(self, events: Iterable[Json], time: str, partial: bool, unsure: set[str]) -> int:
        """`known` holds each event's digest, and the event that would take it back. Gives the number withheld."""
        profile, known = PROFILES[self._sink.profile], self._documents.all(self._known)
        asserted, withheld = self._documents.all(self._asserted), 0
        loss = last_loss_of_documents(self._documents)
        # After a loss, the catalog may hold events that `known` has forgotten.
        knows_all = self._documents.all(_CAUGHT_UP).get(self._name, "") == loss
        changed: dict[str, str | None] = {}
        queued: dict[str, str | None] = {}
        now_asserted: dict[str, str | None] = {}
        for subject, key, event in self._keyed(events):
            answer_fingerprint, before = _essence(event, loss), known.pop(key, "")
            is_unchanged = before.startswith(answer_fingerprint)
            if is_unchanged and key in asserted:
                continue
            stated = assertions(event)
            if not is_unchanged:
                if (
                    (partial or subject in unsure)
                    and (before or not knows_all)
                    and not _keeps_all(stated, asserted.get(key))
                ):
                    withheld += 1
                    continue
                changed[key], queued[key] = answer_fingerprint + _encoded(profile.removal(event)), _encoded(event)
            now_asserted[key] = msgspec.json.encode(sorted(stated)).decode()
        for key, before in known.items():
            removal = msgspec.json.decode(before[len(digest("")) :])
            if partial or key in unsure:
                withheld += removal is not None
            else:
                changed[key] = now_asserted[key] = None
                queued[key] = _encoded(removal | {"eventTime": time}) if removal else None
        caught_up = {} if partial or knows_all else {self._name: loss}
        self._documents.change(
            {self._known: changed, self._asserted: now_asserted, self._waiting: queued, _CAUGHT_UP: caught_up}
        )
        return withheld

    def _keyed(self, events: Iterable[Json]) -> Iterator[tuple[str, str, Json]]:
        """The events in the profile's shape, each with the key of its job or dataset, and its own."""
        for event in events:
            side = "job" if "job" in event else "dataset"
            node = NodeId(event[side]["namespace"], event[side]["name"])
            for part, shaped in PROFILES[self._sink.profile].shaped(event):
                yield _key(side, node), _key(side, node, part), shaped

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


def _key(side: str, node: NodeId, part: str = "") -> str:
    return f"{side}:{digest(node.namespace, node.name, part)}"


def _keeps_all(stated: set[int], earlier: str | None) -> bool:
    return earlier is not None and stated.issuperset(msgspec.json.decode(earlier))


def _essence(event: Json, loss: str) -> str:
    """Without the time, the commit and our own release. A `loss` may have taken waiting events, so it changes all."""
    event = event | {"eventTime": ""}
    if job := event.get("job"):
        location = {
            key: value for key, value in job["facets"]["sourceCodeLocation"].items() if key not in ("url", "version")
        }
        event["job"] = job | {"facets": job["facets"] | {"sourceCodeLocation": location}}
    return digest(_encoded(event).replace(spec.PRODUCER, "") + loss)


def _encoded(event: Json | None) -> str:
    return msgspec.json.encode(event).decode()
