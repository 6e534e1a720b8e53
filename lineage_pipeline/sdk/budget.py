"""Bounds the work that one file may cause, in steps and not in seconds, so that every machine gives one result."""


class TooMuchWork(Exception):
    """Following the code would take too many steps or too much memory."""


class Budget:
    """Call `spend()` in each loop or recursion whose length the scanned code decides."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooMuchWork
