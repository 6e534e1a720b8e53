"""The API that a custom scanner calls. A scan's changes are staged, and applied only when it ends."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from lineage_pipeline.compiler.identity.engines import engine_of_scheme
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.losses import last_loss_of_documents
from lineage_pipeline.sources.custom.items import checked

Failures = list[dict[str, Any]]

_SCHEMES, _SCANS, _BOOKMARKS = "schemes 1", "scans 1", "bookmarks 1"
# Each scanner that has ended a scan, with the last loss of the store that it has made good.
_PUSHED = "pushed 1"
_TOUCHED, _REMOVED, _FAILED, _OPENED_AFTER = "touched", "removed", "failed", "opened after"


class _Scheme(Struct, frozen=True):
    levels: list[str]
    owner: str | None


class Scanner:
    """The scanner of the source `name`. At most one scan is open at a time.

    A scanner that `runs_in_sweep` sends all its items when it gets no bookmark, so one clean scan restores lost items.
    """

    def __init__(self, name: str, documents: Documents, *, runs_in_sweep: bool = False) -> None:
        self.name = name
        self.failures: Failures = []
        self._documents = documents
        self._runs_in_sweep = runs_in_sweep
        self._staged = f"staged 1 {name}"

    def register(
        self, scheme: str, levels: Sequence[str] = ("container", "collection", "asset"), own: bool = True
    ) -> None:
        """Say how the nodes of a scheme are named. At most one scanner may `own` it."""
        if not re.fullmatch(r"[a-z][a-z0-9+.-]+", scheme) or engine_of_scheme(scheme) or scheme == "file":
            raise SettingsError("a scheme is two or more lower-case letters and digits, and none of the built-in ones")
        if not 1 <= len(levels) <= 3 or isinstance(levels, str):
            raise SettingsError("a scheme has one to three levels")
        with self._documents.lock("scanners"):
            known = self._schemes().get(scheme, _Scheme(list(levels), None))
            if known.owner not in (None, self.name) and (own or known.levels != list(levels)):
                raise SettingsError(f"{scheme} is owned by {known.owner}, with the levels {'/'.join(known.levels)}")
            owner = self.name if own else None if known.owner == self.name else known.owner
            self._documents.change({_SCHEMES: {scheme: msgspec.json.encode(_Scheme(list(levels), owner)).decode()}})

    def open(self, scheme: str) -> str | None:
        """Start a scan, in the place of any that was left open. Gives the bookmark of the last one that succeeded.

        While items are lost to a damaged store, there is no bookmark, so that the scanner starts from the beginning.
        """
        if scheme not in self._schemes():
            raise SettingsError(f"the scheme {scheme} is not registered")
        opened = {_OPENED_AFTER: last_loss_of_documents(self._documents)}
        self._documents.change({_SCANS: {self.name: scheme}, self._staged: opened}, emptied=[self._staged])
        return None if self._has_lost_items() else self._documents.all(_BOOKMARKS).get(f"{scheme} {self.name}")

    def add(self, items: Iterable[Any]) -> Failures:
        """Add or replace nodes, pages, jobs and edges. Gives the `index` and `error` of each that was refused."""
        return self._stage(items, None)

    def touch(self, items: Iterable[Any]) -> Failures:
        """Say that these are still there, as they were."""
        return self._stage(items, _TOUCHED)

    def remove(self, items: Iterable[Any]) -> Failures:
        """Take back what this scanner added."""
        return self._stage(items, _REMOVED)

    def end(self, complete: bool = False, bookmark: str | None = None) -> dict[str, int]:
        """Apply the scan. If it is `complete`, the owner's, and nothing was refused, what it did not see is retired."""
        with self._documents.lock("scanners"):
            scheme, staged = self._open_scheme(), self._documents.all(self._staged)
            loss = last_loss_of_documents(self._documents)
            if staged.pop(_OPENED_AFTER, "") != loss:
                raise SettingsError(f"the store was damaged during this scan of {self.name}: open it again")
            succeeded = staged.pop(_FAILED, None) is None
            changes = {
                f"{self.name} {key}": None if value == _REMOVED else value
                for key, value in staged.items()
                if value != _TOUCHED
            }
            retires = complete and succeeded and self._schemes()[scheme].owner == self.name
            stored = (key.split(" ", 1) for key in (self._documents.all(_items(scheme)) if retires else ()))
            # The owner decides which nodes exist, and not what others say of their own jobs.
            gone = [
                f"{who} {key}"
                for who, key in stored
                if key not in staged and (who == self.name or key.startswith("node "))
            ]
            marks = {f"{scheme} {self.name}": mask(bookmark)} if succeeded and bookmark is not None else {}
            is_whole = not self._has_lost_items() or (succeeded and (complete or self._runs_in_sweep))
            self._documents.change(
                {
                    _items(scheme): changes | dict.fromkeys(gone),
                    _BOOKMARKS: marks,
                    _SCANS: {self.name: None},
                    _PUSHED: {self.name: loss} if is_whole else {},
                },
                [self._staged],
            )
        return {"changed": len(changes), "retired": len(gone)}

    def abort(self) -> bool:
        """Drop the open scan. Says whether there was one."""
        was_open = self.name in self._documents.all(_SCANS)
        self._documents.change({_SCANS: {self.name: None}}, emptied=[self._staged])
        return was_open

    def items(self) -> list[records.Record]:
        """All that it has added, and that still stands."""
        found = (self._documents.all(_items(scheme)).items() for scheme in self._schemes())
        return [
            msgspec.json.decode(value, type=records.Record)
            for stored in found
            for key, value in stored
            if key.startswith(f"{self.name} ")
        ]

    def why_incomplete(self, *, has_items: bool) -> str | None:
        """Why its items cannot be taken for all that there is, if they cannot."""
        if self._has_lost_items():
            return "the store was damaged, and items that were pushed before may be lost"
        return None if has_items or self.name in self._documents.all(_PUSHED) else "nothing has been pushed to it yet"

    def _has_lost_items(self) -> bool:
        return self._documents.all(_PUSHED).get(self.name, "") != last_loss_of_documents(self._documents)

    def _stage(self, items: Iterable[Any], mark: str | None) -> Failures:
        scheme, staged, failures = self._open_scheme(), dict[str, str | None](), Failures()
        levels, stored = self._schemes()[scheme].levels, self._documents.all(_items(scheme)) if mark else {}
        earlier = self._documents.all(self._staged) if mark else {}
        for index, given in enumerate(items):
            try:
                key, record = checked(given, scheme, levels)
                if mark and f"{self.name} {key}" not in stored and key not in earlier:
                    raise ValueError("this scanner has not added it")
                staged[key] = (
                    (earlier.get(key) if mark == _TOUCHED else None) or mark or msgspec.json.encode(record).decode()
                )
            except ValueError as error:
                failures.append({"index": index, "error": str(error)})
                staged[_FAILED] = ""
        self._documents.change({self._staged: staged})
        self.failures += failures
        return failures

    def _schemes(self) -> dict[str, _Scheme]:
        return {name: msgspec.json.decode(value, type=_Scheme) for name, value in self._documents.all(_SCHEMES).items()}

    def _open_scheme(self) -> str:
        if (scheme := self._documents.all(_SCANS).get(self.name)) is None:
            raise SettingsError(f"{self.name} has no scan open")
        return scheme


def _items(scheme: str) -> str:
    return f"items 1 {scheme}"
