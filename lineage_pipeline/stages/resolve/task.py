"""Linking's task in a worker: one unit in, its edges out. What it needs of other units it asks the catalog."""

from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

from lineage_pipeline.identity.tables import TableKey
from lineage_pipeline.model.settings import LinkOptions
from lineage_pipeline.resolver.environment import Attached, Export, Included, Message, Routine, Script, Table
from lineage_pipeline.resolver.link import link
from lineage_pipeline.workers.pool import Ask

Answer = TypeVar("Answer")


class FindTable(Message, frozen=True):
    candidates: tuple[TableKey, ...]


class FindRoutines(Message, frozen=True):
    candidates: tuple[TableKey, ...]


class FindTriggers(Message, frozen=True):
    routine: TableKey


class FindInclusions(Message, frozen=True):
    file: TableKey


class FindScript(Message, frozen=True):
    path: str
    included_from: str


Question = FindTable | FindRoutines | FindTriggers | FindInclusions | FindScript


class LinkRequest(Struct, frozen=True, array_like=True):
    script: Script
    options: LinkOptions


class LinkResult(Struct, frozen=True, array_like=True):
    """`linked` stays encoded until the unit is known to need no relinking."""

    exports: tuple[Export, ...]
    linked: Raw


def link_unit(request: bytes, ask: Ask) -> bytes:
    asked = msgspec.json.decode(request, type=LinkRequest)
    linked, exports = link(asked.script, asked.options, _AskingEnvironment(ask))
    return msgspec.json.encode(LinkResult(tuple(dict.fromkeys(exports[::-1]))[::-1], Raw(msgspec.json.encode(linked))))


_TABLE = msgspec.json.Decoder(Table | None)
_ROUTINES = msgspec.json.Decoder(tuple[Routine, ...])
_TRIGGERS = msgspec.json.Decoder(tuple[Attached, ...])
_INCLUSIONS = msgspec.json.Decoder(tuple[Included, ...])
_SCRIPT = msgspec.json.Decoder(Script | None)


class _AskingEnvironment:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._answers: dict[Question, object] = {}

    def table(self, candidates: tuple[TableKey, ...]) -> Table | None:
        return self._answer(FindTable(candidates), _TABLE)

    def routines(self, candidates: tuple[TableKey, ...]) -> tuple[Routine, ...]:
        return self._answer(FindRoutines(candidates), _ROUTINES)

    def triggers(self, routine: TableKey) -> tuple[Attached, ...]:
        return self._answer(FindTriggers(routine), _TRIGGERS)

    def inclusions(self, file: TableKey) -> tuple[Included, ...]:
        return self._answer(FindInclusions(file), _INCLUSIONS)

    def script(self, path: str, included_from: str) -> Script | None:
        return self._answer(FindScript(path, included_from), _SCRIPT)

    def _answer(self, question: Question, decoder: "msgspec.json.Decoder[Answer]") -> Answer:
        if question not in self._answers:
            self._answers[question] = decoder.decode(self._ask(msgspec.json.encode(question)))
        return self._answers[question]  # type: ignore[return-value]
