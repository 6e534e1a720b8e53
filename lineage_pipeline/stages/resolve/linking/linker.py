"""Links a group of units until every one has seen the answers that the catalog now gives.

A stored result is reused only if the questions that led to it get the same answers again.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.compact_rows import SharedValues
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.steps import SPECIFICATION
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.core.state.batches import Batches
from lineage_pipeline.core.state.cache import Cache
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.workers.pool import Failure, Pool
from lineage_pipeline.formats.versions import reader_key
from lineage_pipeline.stages.resolve.linking.catalog import NO_EXPORTS, Catalog, unread_declarations
from lineage_pipeline.stages.resolve.linking.index import Entry
from lineage_pipeline.stages.resolve.linking.order import Wave
from lineage_pipeline.stages.resolve.linking.packing import unpack
from lineage_pipeline.stages.resolve.linking.task import (
    Exports,
    LinkRequest,
    LinkResult,
    LinkTask,
    likely_names,
    likely_questions,
    link_unit,
)

# A unit in a cycle is linked again as the schemas around it fill in, until what it tells has changed this often.
MOST_CHANGES = 64
_UNSETTLED = Failure(GapCode.SCHEMAS_UNSETTLED, "its columns keep changing with those of the tables that it reads")
_RESULTS_AT_ONCE = 500
_NO_ROWS = Linked()


class Trace(Struct, frozen=True, array_like=True):
    """The questions of one link, and the key of its result, which is a digest of the unit and the answers."""

    questions: tuple[str, ...]
    result_key: str


class LinkedUnit(Struct, frozen=True, array_like=True):
    """What is kept of a link: where the cache has its result, the subjects that it `asked` about, and what it told.

    `names` are those that it writes, as the identity service keeps them.
    """

    result_key: str | None = None
    asked: tuple[str, ...] = ()
    exports: Exports = NO_EXPORTS
    failure: Failure | None = None
    data: bytes = b""
    names: tuple[str, ...] = ()


class ResultLost(Exception):
    """The cache no longer has the result of a unit that was not to be linked again."""


_decode_traces = msgspec.json.Decoder(list[Trace]).decode
_decode_result = msgspec.msgpack.Decoder(LinkResult).decode


@dataclass(eq=False, slots=True)
class _Unit:
    """One that fails is linked again as an `outline`, and is `abandoned` if that fails too.

    `history` has a checksum of each thing that it has `told` other units.
    """

    entry: Entry
    outline: bool
    key: str = ""
    stored: list[Trace] = field(default_factory=list)
    current: Trace | None = None
    last_heard: tuple[tuple[str, ...], list[bytes]] | None = None
    last_key: str = ""
    result: LinkResult | None = None
    linked: Linked = _NO_ROWS
    failure: Failure | None = None
    links: int = 0
    told: Exports = NO_EXPORTS
    names: tuple[str, ...] = ()
    history: list[int] = field(default_factory=list)
    abandoned: bool = False
    awaited_as: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        self.key = self._key()

    @property
    def request(self) -> bytes:
        entry = self.entry
        waits_for = entry.file.format if entry.unit.waits else None
        return msgspec.json.encode(LinkRequest(entry.script, entry.file.options, waits_for, self.outline))

    def _key(self) -> str:
        """A unit that waits is lowered by its format's reader."""
        return reader_key(self.entry.file.format if self.entry.unit.waits else None, "link", self.request)

    def tell(self, exports: Exports) -> bool:
        """Returns whether that is news. Routines that call each other may swing between two routes for their values.

        One that comes back to the same a third time stays with the fuller of the two.
        """
        if exports == self.told:
            return False
        checksum = zlib.crc32(exports.encoded)
        swings = self.entry.unit.routine and self.history.count(checksum) > 1
        if swings and len(exports.encoded) <= len(self.told.encoded):
            return False
        self.told = exports
        self.history.append(checksum)
        return True

    def fail(self, failure: Failure) -> None:
        self.abandoned = self.outline or failure.code is GapCode.TIME_LIMIT
        self.failure, self.outline = self.failure or failure, True
        self.key, self.stored = self._key(), []
        self.current = self.last_heard = self.result = None


class Linker:
    def __init__(self, catalog: Catalog, cache: Cache, pool: Pool, progress: Progress) -> None:
        self.reworked: set[Entry] = set()
        self._catalog = catalog
        self._cache = cache
        self._pool = pool
        self._progress = progress
        self._rows: dict[str | None, Linked] = {None: _NO_ROWS}
        self._shared = SharedValues()

    def link(self, waves: Sequence[Wave], before: Mapping[Entry, LinkedUnit]) -> dict[Entry, LinkedUnit]:
        """What these units exported `before` is withdrawn first, so that a cycle cannot keep a deleted column alive."""
        planned = [[[_Unit(entry, entry.is_outline) for entry in turn] for turn in wave] for wave in waves]
        units = [unit for wave in planned for turn in wave for unit in turn]
        stored = self._cache.get_many([unit.key for unit in units])
        for unit in units:
            unit.stored = _decode_traces(stored.get(unit.key, b"[]"))
            unit.names = before[unit.entry].names if unit.entry in before else self._foretold(unit.entry)
            self._catalog.publish(unit.entry, NO_EXPORTS)
        with Batches(self._cache.put_many) as finished:
            for wave in planned:
                self._await_routines([unit for turn in wave for unit in turn])
                self._settle(wave, finished)
            while sum(self._settle(wave, finished) for wave in planned):
                pass
        return {unit.entry: self._kept(unit) for unit in units}

    def rows(self, units: Mapping[Entry, LinkedUnit]) -> dict[Entry, Linked]:
        """The edges and gaps of these units, whether they were linked just now or in an earlier scan."""
        keys = [unit.result_key for unit in units.values() if unit.result_key and unit.result_key not in self._rows]
        for start in range(0, len(keys), _RESULTS_AT_ONCE):
            for key, found in self._cache.get_many(keys[start : start + _RESULTS_AT_ONCE]).items():
                self._rows[key] = unpack(_decode_result(found).linked, self._shared)
        if not all(key in self._rows for key in keys):
            raise ResultLost
        return {entry: self._rows[unit.result_key] for entry, unit in units.items()}

    def _foretold(self, entry: Entry) -> tuple[str, ...]:
        """Heard before any unit is linked, they spare most units a second link. The real names replace them."""
        file = entry.file
        if not file.dialect or file.format != "sql":
            return ()
        names = self._catalog.names_of(entry, likely_names(file.dialect, file.options, entry.unit.needs))
        self._catalog.identities.replace((), names)
        return names

    def _take(self, unit: _Unit, encoded: bytes) -> LinkResult:
        """The rows are unpacked as they come, so that no scan holds all of them in both forms."""
        result = _decode_result(encoded)
        unit.result, unit.linked = replace(result, linked=b""), unpack(result.linked, self._shared)
        return result

    def _kept(self, unit: _Unit) -> LinkedUnit:
        if unit.result is None or unit.current is None:
            return LinkedUnit(exports=_exports(unit), failure=unit.failure)
        self._rows[unit.current.result_key] = unit.linked
        asked = sorted({name for question in unit.current.questions for name in self._catalog.subjects(question)})
        return LinkedUnit(unit.current.result_key, tuple(asked), unit.told, unit.failure, unit.result.data, unit.names)

    def _await_routines(self, wave: Sequence[_Unit]) -> None:
        """Those that their own wave calls, until their first link."""
        called = {parts[-1].lower() for unit in wave for parts in unit.entry.unit.needs} - {SPECIFICATION}
        for unit in wave:
            if unit.entry.unit.routine:
                unit.awaited_as = frozenset(parts[-1].lower() for parts in unit.entry.unit.provides) & called
                for name in unit.awaited_as:
                    self._catalog.await_routine(name, 1)

    def _settle(self, wave: Sequence[Sequence[_Unit]], finished: Batches[str, bytes]) -> bool:
        changed = False
        while sum(self._link_stale(turn, finished) for turn in wave):
            changed = True
        return changed

    def _link_stale(self, turn: Sequence[_Unit], finished: Batches[str, bytes]) -> bool:
        """Results are published between turns, so that they do not depend on which worker ends first."""
        if not (stale := [unit for unit in turn if self._is_stale(unit)]):
            return False
        self._run(self._without_stored(stale), finished)
        for unit in stale:
            for name in () if unit.links else unit.awaited_as:
                self._catalog.await_routine(name, -1)
            unit.links += 1
            names = self._catalog.names_of(unit.entry, unit.result.names if unit.result else ())
            self._catalog.identities.replace(unit.names, names)
            unit.names = names
            if unit.tell(_exports(unit)):
                self._catalog.publish(unit.entry, unit.told)
        return True

    def _is_stale(self, unit: _Unit) -> bool:
        if unit.abandoned or (unit.current and self._holds(unit, unit.current)):
            return False
        if len(unit.history) == MOST_CHANGES:
            unit.failure, unit.abandoned = unit.failure or _UNSETTLED, True
        return not unit.abandoned

    def _holds(self, unit: _Unit, trace: Trace) -> bool:
        return self._result_key(unit, trace.questions) == trace.result_key

    def _result_key(self, unit: _Unit, questions: tuple[str, ...]) -> str:
        """A unit is checked several times, and mostly hears the same, which is quicker to see than to digest."""
        answers = [self._catalog.answer(unit.entry, question) for question in questions]
        if unit.last_heard != (questions, answers):
            unit.last_heard, unit.last_key = (questions, answers), digest(unit.key, *questions, *answers)
        return unit.last_key

    def _without_stored(self, units: Sequence[_Unit]) -> list[_Unit]:
        """Take what the cache has; give the units that it has nothing for."""
        for unit in units:
            unit.current = next((trace for trace in unit.stored if self._holds(unit, trace)), None)
        results = self._cache.get_many([unit.current.result_key for unit in units if unit.current])
        missing = []
        for unit in units:
            if unit.current and unit.current.result_key in results:
                self._take(unit, results[unit.current.result_key])
                self._progress.advance(unit.links == 0)
            else:
                missing.append(unit)
        return missing

    def _run(self, units: Sequence[_Unit], finished: Batches[str, bytes]) -> None:
        if not units:
            return

        def answer(index: int, question: bytes) -> bytes:
            return self._catalog.answer(units[index].entry, question.decode())

        for index, result in self._pool.run(link_unit, map(self._task, units), answer):
            unit = units[index]
            self.reworked.add(unit.entry)
            self._progress.advance(unit.links == 0)
            if isinstance(result, Failure):
                unit.fail(result)
                continue
            questions = self._take(unit, result).questions
            unit.current = Trace(questions, self._result_key(unit, questions))
            others = (trace for trace in unit.stored if trace != unit.current)
            unit.stored = [unit.current, *others][: 2 * MOST_CHANGES]
            finished.add(unit.current.result_key, result)
            finished.add(unit.key, msgspec.json.encode(unit.stored))

    def _task(self, unit: _Unit) -> bytes:
        """A unit that was linked before will mostly ask the same again. A wrong guess costs one unused answer."""
        entry, file = unit.entry, unit.entry.file
        if unit.stored:
            questions: Sequence[str] = unit.stored[0].questions
        else:
            is_plain = file.dialect and file.format == "sql"
            questions = likely_questions(file.dialect or "", file.options, entry.unit.needs if is_plain else ())
        answers = {question: Raw(self._catalog.answer(entry, question)) for question in questions}
        return msgspec.json.encode(LinkTask(Raw(unit.request), answers))


def _exports(unit: _Unit) -> Exports:
    if unit.result:
        return unit.result.exports
    if unit.failure and unit.entry.unit.waits:
        return Exports.of(unread_declarations(unit.entry.file.path, unit.failure.code))
    return NO_EXPORTS
