"""Sends each sink only the events that changed, through an outbox that survives failures."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

import msgspec

from lineage_pipeline.core.config.sinks import Sink
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.run import Delivered
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.state.losses import last_loss_of_documents
from lineage_pipeline.outputs.delivery.assertions import assertions
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.delivery.sending import Sending
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json

_SIDES = ("job", "dataset")
_SPACES = ("known", "outbox", "asserted", "failed")
# Each sink, with the last loss of the store after which it has had a whole graph.
_CAUGHT_UP = "caught up 1"


class _Queued(NamedTuple):
    """The `keys` of all the graph's events. Those that a removal could take along are also held `by_reach`."""

    keys: set[str]
    withheld: int
    by_reach: Mapping[Hashable, Mapping[str, Json]]


class Outbox:
    """The events that one sink still has to get. If its address or its profile changes, it starts afresh."""

    def __init__(self, sink: Sink, documents: Documents) -> None:
        self._sink = sink
        self._profile = PROFILES[sink.profile]
        self._documents = documents
        self._name = digest(
            *map(str, (sink.type, sink.profile, sink.url, sink.endpoint, sink.path, sink.topic, sink.settings))
        )[:16]
        self._known, self._waiting, self._asserted, self._failed = self._spaces(self._profile.version)
        self._outdated = {space for version in range(1, self._profile.version) for space in self._spaces(version)}

    def deliver(self, events: Iterable[Json], time: str, *, partial: bool, unsure: Collection[NodeId]) -> Delivered:
        """An event that would take anything back is withheld if the graph is `partial`, or its subject is `unsure`."""
        with self._documents.lock(self._name):
            unsure_subjects = {_subject_key(side, node) for node in unsure for side in _SIDES}
            queued = self._queue(events, time, partial, unsure_subjects)
            restoring = self._queue_again(queued)
            delivered = Sending(self._sink, self._documents, self._waiting, self._failed).run(queued.keys, restoring)
            return msgspec.structs.replace(delivered, withheld=queued.withheld)

    def _spaces(self, version: int) -> list[str]:
        return [f"{space} {version} {self._name}" for space in _SPACES]

    def _queue(self, events: Iterable[Json], time: str, partial: bool, unsure: set[str]) -> _Queued:
        """`known` holds each event's fingerprint, and the event that would take it back."""
        known, asserted = self._documents.all(self._known), self._documents.all(self._asserted)
        loss = last_loss_of_documents(self._documents)
        # After a loss, or from an earlier version of its profile, the catalog may hold events that `known` lacks.
        outdated = self._outdated.intersection(self._documents.spaces())
        knows_all = self._documents.all(_CAUGHT_UP).get(self._name, "") == loss and not outdated
        current, withheld = set[str](), 0
        changed: dict[str, str | None] = {}
        queued: dict[str, str | None] = {}
        now_asserted: dict[str, str | None] = {}
        by_reach: defaultdict[Hashable, dict[str, Json]] = defaultdict(dict)
        for side, node, event, part in self._profile.shaped(events):
            subject = _subject_key(side, node)
            current.add(key := f"{subject}/{digest(part)}" if part else subject)
            fingerprint, before = _fingerprint(event, loss), known.pop(key, "")
            is_unchanged = before.startswith(fingerprint)
            if reach := self._profile.reach_of_removal(event):
                by_reach[reach][key] = event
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
                    by_reach[reach].pop(key, None)
                    continue
                changed[key], queued[key] = fingerprint + _encoded(self._removal(event)), _encoded(event)
            now_asserted[key] = msgspec.json.encode(sorted(stated)).decode()
        for key, before in known.items():
            removal = msgspec.json.decode(before[len(digest("")) :])
            if partial or key.partition("/")[0] in unsure:
                withheld += removal is not None
            else:
                changed[key] = now_asserted[key] = None
                queued[key] = _encoded(removal | {"eventTime": time}) if removal else None
        caught_up = {} if partial or knows_all else {self._name: loss}
        self._documents.change(
            {self._known: changed, self._asserted: now_asserted, self._waiting: queued, _CAUGHT_UP: caught_up},
            emptied=() if partial else outdated,
        )
        return _Queued(current, withheld, by_reach)

    def _queue_again(self, queued: _Queued) -> Collection[str]:
        """Queues the events that a waiting removal could take along, and gives their keys."""
        waiting = self._documents.all(self._waiting) if any(queued.by_reach.values()) else {}
        removals = (msgspec.json.decode(event) for key, event in waiting.items() if key not in queued.keys)
        again: dict[str, str | None] = {
            key: _encoded(event)
            for reach in set(map(self._profile.reach_of_removal, removals))
            for key, event in queued.by_reach.get(reach, {}).items()
        }
        if again:
            self._documents.change({self._waiting: again})
        return again.keys()

    def _removal(self, event: Json) -> Json | None:
        return None if self._profile.removes_by_api and self._sink.type != "http" else self._profile.removal(event)


def _subject_key(side: str, node: NodeId) -> str:
    """The empty part keeps the keys that are already stored."""
    return f"{side}:{digest(node.namespace, node.name, '')}"


def _keeps_all(stated: set[int], earlier: str | None) -> bool:
    return earlier is not None and stated.issuperset(msgspec.json.decode(earlier))


def _fingerprint(event: Json, loss: str) -> str:
    """Without the time, the commit and our own release. A `loss` may have taken waiting events, so it changes all."""
    event = event | {"eventTime": ""}
    if job := event.get("job"):
        location = {
            key: value for key, value in job["facets"]["sourceCodeLocation"].items() if key not in ("url", "version")
        }
        event["job"] = job | {"facets": job["facets"] | {"sourceCodeLocation": location}}
    if run := event.get("run"):
        event["run"] = {"runId": run["runId"]}
    return digest(_encoded(event).replace(spec.PRODUCER, "") + loss)


def _encoded(event: Json | None) -> str:
    return msgspec.json.encode(event).decode()
