"""Linking's task in a worker: one unit in, its edges out. What it needs of other units it asks the catalog."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.aliases import apply_aliases
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.usual_values import agreed_value, usual_value_key
from lineage_pipeline.compiler.identity.written import Identity, WrittenName
from lineage_pipeline.compiler.resolver.environment import (
    MOUNTS,
    Attached,
    Declared,
    Export,
    FoundTable,
    Included,
    LentTable,
    Message,
    Mounted,
    Overloads,
    Script,
    lending_key,
)
from lineage_pipeline.compiler.resolver.link import LinkOutcome, link
from lineage_pipeline.compiler.resolver.linked import Details, Linked
from lineage_pipeline.compiler.resolver.placeholders import Placeholders
from lineage_pipeline.compiler.resolver.session import starting_context
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import UNKNOWN_SCHEMA, NodeId, Schema
from lineage_pipeline.core.model.settings import LinkOptions
from lineage_pipeline.core.plan.outline import outline
from lineage_pipeline.core.plan.steps import Body
from lineage_pipeline.core.workers.pool import Ask
from lineage_pipeline.formats.reading import lower_as
from lineage_pipeline.sdk.late_units import Found, Lowered
from lineage_pipeline.stages.resolve.linking.identities import as_told
from lineage_pipeline.stages.resolve.linking.packing import pack

Answer = TypeVar("Answer")


class Identify(Message, frozen=True):
    key: TableKey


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


class FindDeclared(Message, frozen=True):
    key: str


class ListTables(Message, frozen=True):
    """`schema` and `name` are regular expressions."""

    namespace: str
    schema: str
    name: str


Question = Identify | ListTables | FindTable | FindRoutines | FindTriggers | FindInclusions | FindScript | FindDeclared


class LinkRequest(Struct, frozen=True, array_like=True):
    """`waits_for` is the format that has yet to lower the script's body. An `outline` has no columns."""

    script: Script
    options: LinkOptions
    waits_for: str | None = None
    outline: bool = False


class LinkTask(Struct, frozen=True, array_like=True):
    """An encoded request, with the answers that it is likely to need, so that the worker seldom waits for one."""

    request: Raw
    answers: dict[str, Raw]


class Exports(Struct, frozen=True, array_like=True, dict=True):
    """What a unit tells other units. `names` are the last parts of the names that it speaks of."""

    names: tuple[str, ...] = ()
    encoded: bytes = b"[]"

    @staticmethod
    def of(exports: Sequence[Export]) -> "Exports":
        return Exports(tuple(dict.fromkeys(export.key.name for export in exports)), msgspec.json.encode(exports))

    @cached_property
    def by_name(self) -> dict[str, list[Export]]:
        by_name: dict[str, list[Export]] = {}
        for export in _EXPORTS.decode(self.encoded):
            by_name.setdefault(export.key.name, []).append(export)
        return by_name


class ValuesMet(Struct, frozen=True, array_like=True):
    """The values that lowering showed to be `data`, their words, and the values of clients' variables.

    `variables` are the names of the settings' variables that lowering asked for.
    """

    data: tuple[str, ...]
    data_words: tuple[str, ...]
    given: tuple[str, ...]
    used: tuple[str, ...]
    variables: tuple[str, ...] = ()


class LinkResult(Struct, frozen=True, array_like=True):
    """`questions` are those that the unit asked, in order. `linked` stays packed until its rows are assembled.

    `data` is a `ValuesMet` as JSON, or empty. `names` are those that it writes, for the identity service.
    """

    questions: tuple[str, ...]
    exports: Exports
    linked: bytes
    data: bytes
    names: tuple[str, ...]


def likely_questions(dialect: str, options: LinkOptions, names: Iterable[tuple[str, ...]]) -> list[str]:
    """What a unit asks if these are tables, and it neither changes its context nor uses another connection."""
    searches = [_candidates(dialect, options, parts) for parts in names]
    questions = (*(Identify(keys[0]) for keys in searches), *map(FindTable, searches))
    return [msgspec.json.encode(question).decode() for question in questions]


def likely_names(dialect: str, options: LinkOptions, names: Iterable[tuple[str, ...]]) -> list[str]:
    """Of what such a unit tells the identity service, the names with a database, which others may join."""
    return [as_told(WrittenName(_candidates(dialect, options, parts)[0])) for parts in names if len(parts) > 2]


def _candidates(dialect: str, options: LinkOptions, parts: tuple[str, ...]) -> tuple[TableKey, ...]:
    return tuple(apply_aliases(key, options.aliases) for key in starting_context(dialect, options).candidates(parts))


def link_unit(request: bytes, ask: Ask) -> bytes:
    task = _TASK.decode(request)
    asked = _REQUEST.decode(task.request)
    environment, declared = _AskingEnvironment(ask, asked, task.answers), list[Export]()
    data: tuple[tuple[str, ...], ...] = (), ()
    variables: tuple[str, ...] = ()
    if asked.waits_for:
        lowered = lower_as(asked.waits_for, bytes(asked.script.body), environment)
        declared += (
            Declared(TableKey("", "", "", declaration.key), declaration.value) for declaration in lowered.declarations
        )
        linked, exports, names, placeholders = _link_lowered(lowered, asked, environment)
        data, variables = (lowered.data, lowered.data_words), lowered.variables_used
    else:
        linked, exports, names, placeholders = link(environment.prepared(asked.script), asked.options, environment)
    values = *data, tuple(sorted(placeholders.given)), tuple(sorted(placeholders.used)), variables
    met = msgspec.json.encode(ValuesMet(*values)) if any(values) else b""
    distinct = tuple(dict.fromkeys(exports[::-1]))[::-1]
    result = LinkResult(
        tuple(environment.questions),
        Exports.of((*distinct, *declared)),
        bytes(pack(linked)),
        met,
        tuple(map(as_told, names)),
    )
    return msgspec.msgpack.encode(result)


def _link_lowered(lowered: Lowered, asked: LinkRequest, environment: "_AskingEnvironment") -> LinkOutcome:
    facts, script = lowered.facts, asked.script
    if facts.unread:
        return LinkOutcome(
            Linked(details=Details(lowered.dialect, skipped=facts.unread.reason)), (), (), Placeholders()
        )
    unit = facts.units[0]
    outcome = link(environment.prepared(replace(script, body=unit.body)), asked.options, environment)
    gaps = (Gap(note.code, script.source, script.path, note.line, note.reason, script.job) for note in facts.notes)
    details = Details(lowered.dialect, unit.sql, unit.description, unit.annotations)
    return outcome._replace(linked=replace(outcome.linked, gaps=(*outcome.linked.gaps, *gaps), details=details))


_TASK = msgspec.json.Decoder(LinkTask)
_REQUEST = msgspec.json.Decoder(LinkRequest)
_EXPORTS = msgspec.json.Decoder(tuple[Export, ...])
_IDENTITY = msgspec.json.Decoder(Identity | None)
_TABLE = msgspec.json.Decoder(FoundTable | None)
_ROUTINES = msgspec.json.Decoder(Overloads)
_KEYS = msgspec.json.Decoder(tuple[TableKey, ...])
_MOUNTED = msgspec.json.Decoder(Mounted)
_TRIGGERS = msgspec.json.Decoder(tuple[Attached, ...])
_LENT = msgspec.json.Decoder(list[LentTable])
_INCLUSIONS = msgspec.json.Decoder(tuple[Included, ...])
_FOUND = msgspec.json.Decoder(tuple[Found, ...])
_SCRIPT = msgspec.json.Decoder(Script | None)


@lru_cache(maxsize=64)
def _decoded(decoder: "msgspec.json.Decoder[object]", answer: bytes) -> object:
    """Many units ask about the same few tables, and answers are frozen."""
    return decoder.decode(answer)


class _AskingEnvironment:
    def __init__(self, ask: Ask, request: LinkRequest, sent: Mapping[str, Raw]) -> None:
        self.source, self.path, self.options = request.script.source, request.script.path, request.options
        self.outline = request.outline
        self.questions: list[str] = []
        self._ask = ask
        self._sent = sent
        self._answers: dict[Question, object] = {}

    def identity(self, key: TableKey) -> Identity | None:
        return self._answer(Identify(key), _IDENTITY)

    def usual_value(self, variable: str) -> str | None:
        found = self.declared(key) if (key := usual_value_key(variable)) else ()
        return agreed_value([msgspec.json.decode(own.value, type=str) for own in found if own.source == self.source])

    def table(self, candidates: tuple[TableKey, ...]) -> FoundTable | None:
        return self._answer(FindTable(candidates), _TABLE)

    def routines(self, candidates: tuple[TableKey, ...]) -> Overloads:
        return self._answer(FindRoutines(candidates), _ROUTINES)

    def triggers(self, routine: TableKey) -> tuple[Attached, ...]:
        return self._answer(FindTriggers(routine), _TRIGGERS)

    def mounts(self) -> list[tuple[str, str, Mounted]]:
        return [(found.source, found.path, _MOUNTED.decode(found.value)) for found in self.declared(MOUNTS.name)]

    def lent_tables(self, routine: NodeId) -> list[LentTable]:
        return [table for found in self.declared(lending_key(routine)) for table in _LENT.decode(found.value)]

    def inclusions(self, file: TableKey) -> tuple[Included, ...]:
        return self._answer(FindInclusions(file), _INCLUSIONS)

    def script(self, path: str, included_from: str) -> Script | None:
        script = self._answer(FindScript(path, included_from), _SCRIPT)
        return script and self.prepared(script)

    def prepared(self, script: Script) -> Script:
        return replace(script, body=outline(Body.decode(script.body)).encode()) if self.outline else script

    def declared(self, key: str) -> tuple[Found, ...]:
        return self._answer(FindDeclared(key), _FOUND)

    def schema(self, dialect: str, parts: tuple[str, ...]) -> Schema:
        identities = ((key, self.identity(key)) for key in _candidates(dialect, self.options, parts))
        table = self.table(tuple(identity.key if identity else key for key, identity in identities))
        return table.definition.schema if table else UNKNOWN_SCHEMA

    def tables_like(self, dialect: str, schema: str, name: str) -> list[tuple[str, str, str]]:
        namespace = _candidates(dialect, self.options, ("schema", "table"))[0].namespace
        return [
            (key.database, key.schema, key.name) for key in self._answer(ListTables(namespace, schema, name), _KEYS)
        ]

    def _answer(self, question: Question, decoder: "msgspec.json.Decoder[Answer]") -> Answer:
        if question not in self._answers:
            encoded = msgspec.json.encode(question)
            self.questions.append(encoded.decode())
            sent = self._sent.get(self.questions[-1])
            self._answers[question] = _decoded(decoder, self._ask(encoded) if sent is None else bytes(sent))
        return self._answers[question]  # type: ignore[return-value]
