"""The values of a client's variables, as psql's `\\set` or sqlcmd's `:setvar` gives them."""

from collections.abc import Callable, Iterable

from lineage_pipeline.compiler.identity.holes import fill_holes, holes_in
from lineage_pipeline.core.redaction import MASK


class Placeholders:
    """Notes which values were `given` and which were `used`, since the store keeps none that no script uses.

    `lacking` are the placeholders that a name has asked for, and that have no value. One that nothing has set takes
    its `usual_value`, if it has one.
    """

    def __init__(self, usual_value: Callable[[str], str | None] | None = None) -> None:
        self._usual_value = usual_value
        self._withheld: set[str] = set()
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
            self._withheld.add(name.lower())
        else:
            self._values[name.lower()] = self.fill(value)
            self.given.add(self._values[name.lower()])

    def has_example(self, text: str) -> bool:
        """Whether it would be filled from a usage example."""
        return bool(self._examples) and not self._examples.isdisjoint(holes_in(text.lower()))

    def fill(self, text: str) -> str:
        values = {}
        for name in holes_in(text.lower()):
            if (value := self._value_of(name)) is None:
                self.lacking.add(name)
            else:
                values[name] = value
        self.used.update(values.values())
        return fill_holes(text, values)

    def _value_of(self, name: str) -> str | None:
        if name in self._values or name in self._withheld or self._usual_value is None:
            return self._values.get(name)
        return self._usual_value(name)
