"""Tracks the current database and schema. After branches with different USE statements, there are several."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from lineage_pipeline.compiler.identity.tables import Context
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.core.model.gaps import GapCode

_MOST_CONTEXTS = 16

_Arm = TypeVar("_Arm")
_Places = tuple[Context, ...]


class Contexts:
    """The possible current contexts. The session works in the first of `current`, and `others` are the rest."""

    def __init__(self, session: Session) -> None:
        self.others: _Places = ()
        self._session = session
        self._start = session.context
        self._connections: dict[Context, _Places] = {}  # By where each starts. It is replaced, and never changed.

    @property
    def current(self) -> _Places:
        return (self._session.context, *self.others)

    @current.setter
    def current(self, contexts: _Places) -> None:
        self._session.context, self.others = contexts[0], contexts[1:]

    def one_by_one(self) -> Iterator[None]:
        """For a step that is to run in each."""
        ends = []
        for context in self.current:
            self.current = (context,)
            yield
            ends.append(self.current)
        self.current = self._distinct(ends)

    @contextmanager
    def connected(self, start: Context) -> Iterator[None]:
        before, outer_start = self.current, self._start
        self.current, self._start = self._connections.get(start, (start,)), start
        yield
        if self.current != self._connections.get(start, (start,)):
            self._connections = self._connections | {start: self.current}
        self.current, self._start = before, outer_start

    def apart(self, arms: Sequence[_Arm]) -> Iterator[_Arm]:
        """Each arm starts where the first does. Afterwards the code is wherever any of them ended."""
        before, connections = self.current, self._connections
        ends, moved = [], []
        for arm in arms:
            self.current, self._connections = before, connections
            yield arm
            ends.append(self.current)
            moved.append(self._connections)
        if any(end != before for end in ends):
            self.current = self._chosen(ends, self._start)
        if any(end is not connections for end in moved):
            starts = dict.fromkeys(start for end in moved for start in end)
            self._connections = {
                start: self._chosen([end.get(start, (start,)) for end in moved], start) for start in starts
            }

    def _chosen(self, ends: Sequence[_Places], start: Context) -> _Places:
        """`IF DB_ID('shop') IS NOT NULL USE shop` means shop, so a place that no USE chose does not count."""
        return self._distinct([end for end in ends if end != (start,)] or ends)

    def _distinct(self, ends: Iterable[_Places]) -> _Places:
        contexts = tuple(dict.fromkeys(context for end in ends for context in end))
        if len(contexts) > _MOST_CONTEXTS:
            reason = f"branches choose among more than {_MOST_CONTEXTS} databases or schemas, and only some are read"
            self._session.findings.gap(GapCode.EVALUATION_LIMIT, 0, reason)
        return contexts[:_MOST_CONTEXTS]
