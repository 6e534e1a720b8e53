"""What every profile does, and the helpers that several need."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import msgspec

from lineage_pipeline.core.model.errors import Refused, SourceError
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.outputs.openlineage.spec import Json

_Reply = TypeVar("_Reply")
_NOT_THERE = (404, 405, 501)


class EventRejected(SourceError):
    """The sink works, but has not taken all that this event says."""


class Shaped(NamedTuple):
    """An event in a catalog's form. It is about one job or dataset, and `part` tells several of those apart."""

    side: str
    subject: NodeId
    event: Json
    part: str = ""


class Profile(ABC):
    endpoint: str
    # It rises when the events that earlier releases queued must not be sent any more.
    version = 1
    # Whether a removal is a call to the catalog's API, which a file or a topic cannot carry.
    removes_by_api = False

    @abstractmethod
    def shaped(self, events: Iterable[Json]) -> Iterator[Shaped]:
        """`events` are all of the graph's: the DatasetEvents, and then the JobEvents."""

    def removal(self, event: Json) -> Json | None:
        """What takes a shaped event back, if anything can."""
        return None

    def reach_of_removal(self, event: Json) -> Hashable:
        """If a removal may also take what other events said: a value that it shares with those events."""
        return None

    def post(self, client: Client, endpoint: str, event: Json) -> bool:
        """Gives False if the event is skipped, since it would replace what the catalog has from elsewhere."""
        client.send("POST", endpoint, body=event)
        return True


def side_of(event: Json) -> str:
    return "job" if "job" in event else "dataset"


def node_of(named: Json) -> NodeId:
    return NodeId(named["namespace"], named["name"])


def name_of(node: NodeId) -> Json:
    return {"namespace": node.namespace, "name": node.name}


def without(mapping: Json, *keys: str) -> Json:
    return {key: value for key, value in mapping.items() if key not in keys}


def look_up(client: Client, path: str, shape: type[_Reply], **query: object) -> _Reply | None:
    """None if the server has no such thing, or no such API."""
    try:
        return msgspec.convert(client.get(path, **query), shape)
    except msgspec.ValidationError:
        return None
    except Refused as refusal:
        if refusal.status in _NOT_THERE:
            return None
        raise
