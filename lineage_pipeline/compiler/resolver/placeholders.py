"""The values of a client's variables, as psql's `\\set` or sqlcmd's `:setvar` gives them."""

from collections.abc import Iterable

from lineage_pipeline.compiler.identity.holes import fill_holes, holes_in
from lineage_pipeline.core.redaction import MASK


class Placeholders:
    """Notes which values were `given` and which were `used`, since the store keeps none that no script uses.

    `lacking` are the placeholders that a name has asked for, and that have no value.
    """

    def __init__(self) -> None:
        self.given: set[str] = set()
        self.used: set[str] = set()
        self.lacking: set[str] = set()
        self._values: dict[str, str] = {}
        self._examples: set[str] = set()

    def items(self) -> tuple[tuple[str, str], ...]:
        return tuple(sorted(self._values.items()))

    def for_routine(self) -> "Placeholders":
        """A routine that is called sees none of its caller's values."""
        inner = Placeholders()
        inner.given, inner.used = self.given, self.used
        return inner

    def inherit(self, items: Iterable[tuple[str, str]]) -> None:
        self._values.update(items)

    def assign(self, name: str, value: str, *, is_example: bool = False) -> None:
        """A value that was withheld leaves its hole."""
        self._examples.discard(name.lower())
        if is_example or self.has_example(value):
            self._examples.add(name.lower())
        if value == MASK:
            self._values.pop(name.lower(), None)
        else:
            self._values[name.lower()] = self.fill(value)
            self.given.add(self._values[name.lower()])

    def has_example(self, text: str) -> bool:
        """Whether it would be filled from a usage example."""
        return bool(self._examples) and not self._examples.isdisjoint(holes_in(text.lower()))

    def fill(self, text: str) -> str:
        for name in holes_in(text.lower()):
            if name in self._values:
                self.used.add(self._values[name])
            else:
                self.lacking.add(name)
        return fill_holes(text, self._values)
