"""Spreads each reason to keep a table or a column to all that it is built from."""

from collections import defaultdict, deque
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import Evidence
from lineage_pipeline.graph.query.unused.needs import Key, Needs


class DoubtCode(StrEnum):
    NO_CONSUMER = "no_consumer"
    GAP = "gap"
    STAR = "star"
    NAMESAKE = "namesake"
    NAMED = "named"
    POSITION = "position"
    ROWS = "rows"


class Reason(NamedTuple):
    """Why something that no consumer is seen to use may be needed all the same."""

    code: DoubtCode
    text: str
    evidence: Evidence | None = None


class Claim(NamedTuple):
    """A reason to keep `keys`. It holds only if the table `while_kept` stays, where there is one."""

    keys: list[Key]
    reason: Reason
    while_kept: int | None = None


class Kept(NamedTuple):
    """A reason, and the table or the column that it was raised for."""

    reason: Reason
    origin: Key


class Keeping:
    """`doubts` has the nearest reason of each kind. What is neither `used` nor in it can be dropped."""

    def __init__(self, needs: Needs, used: set[Key]) -> None:
        self._needs, self.used = needs, used
        self.doubts: dict[Key, dict[DoubtCode, Kept]] = {}
        self._waiting = defaultdict[int, list[Claim]](list)
        self._pending = deque[tuple[Key, Kept]]()

    def stays(self, key: Key) -> bool:
        return key in self.used or key in self.doubts

    def add(self, claims: Iterable[Claim]) -> None:
        for claim in claims:
            if claim.while_kept is None or self.stays((claim.while_kept, "")):
                self._raise(claim)
            else:
                self._waiting[claim.while_kept].append(claim)
        while self._pending:
            key, kept = self._pending.popleft()
            self._keep(self._needs.needed_by(key), kept)
            for claim in () if key[1] else self._waiting.pop(key[0], ()):
                self._raise(claim)

    def note(self, key: Key, reason: Reason) -> None:
        """Keeps this alone, since all that it needs is kept already."""
        self.doubts[key] = {reason.code: Kept(reason, key)}

    def _raise(self, claim: Claim) -> None:
        for key in claim.keys:
            self._keep([key], Kept(claim.reason, key))

    def _keep(self, keys: Iterable[Key], kept: Kept) -> None:
        code, doubts = kept.reason.code, self.doubts
        for key in keys:
            if code not in doubts.get(key, ()) and key not in self.used:
                doubts.setdefault(key, {})[code] = kept
                self._pending.append((key, kept))
