"""Saves results in batches while work goes on, so that a killed run loses only its last batch."""

import time
from collections.abc import Callable, Mapping
from typing import Generic, Self, TypeVar

_SECONDS_PER_BATCH = 0.5

Key = TypeVar("Key")
Value = TypeVar("Value")


class Batches(Generic[Key, Value]):
    def __init__(self, save: Callable[[Mapping[Key, Value]], None]) -> None:
        self._save = save
        self._unsaved: dict[Key, Value] = {}
        self._saved_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()

    def add(self, key: Key, value: Value) -> None:
        self._unsaved[key] = value
        if time.monotonic() - self._saved_at >= _SECONDS_PER_BATCH:
            self._flush()

    def _flush(self) -> None:
        batch, self._unsaved = self._unsaved, {}
        self._save(batch)
        self._saved_at = time.monotonic()
