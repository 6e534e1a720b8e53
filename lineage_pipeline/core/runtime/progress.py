"""The interface through which a stage reports its progress."""

from typing import Protocol


class Progress(Protocol):
    def start(self, label: str, total: int) -> None:
        """Begin a piece of work, which ends the one before. A total of 0 is unknown."""

    def advance(self, count: int = 1) -> None: ...


class SilentProgress:
    def start(self, label: str, total: int) -> None:
        pass

    def advance(self, count: int = 1) -> None:
        pass
