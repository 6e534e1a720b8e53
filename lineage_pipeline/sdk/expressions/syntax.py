"""The syntax tree of an expression. Chains of one operator are flat, so their length costs no depth."""

from __future__ import annotations

from dataclasses import dataclass

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.text import Text

CAST = "cast"
PARENTHESES = "()"


@dataclass(slots=True, eq=False)
class _Node:
    """It stands from `start` to `end` in the `whole` expression."""

    whole: Text
    start: int
    end: int

    @property
    def code(self) -> Text:
        """As it is written."""
        return self.whole.part(self.start, self.end)

    @property
    def place(self) -> Span:
        return self.whole.place_at(self.start)


@dataclass(slots=True, eq=False)
class Literal(_Node):
    """A string, a number or another constant; or an argument that is left out."""

    is_string: bool = False


@dataclass(slots=True, eq=False)
class Identifier(_Node):
    """`orders.[Net Amount]` has the parts `orders` and `Net Amount`. Each knows where it is written."""

    parts: tuple[Text, ...]


@dataclass(slots=True, eq=False)
class Call(_Node):
    """In `a.b.trim(c)`, the `function` is `trim`, the `receiver` is `a.b`, and `c` is an argument."""

    function: Text
    receiver: Expression | None
    arguments: list[tuple[Role, Expression]]

    @property
    def qualified_name(self) -> str:
        """`Math.max`; or `.trim`, for a method of a value that has no name."""
        if self.receiver is None:
            return self.function
        return f"{self.receiver.parts[-1] if isinstance(self.receiver, Identifier) else ''}.{self.function}"


@dataclass(slots=True, eq=False)
class Operation(_Node):
    """`operator` is the operator or the opening keyword in upper case, or else `CAST` or `PARENTHESES`."""

    operator: str
    operands: list[tuple[Role, Expression]]


@dataclass(slots=True, eq=False)
class Let(_Node):
    """`VAR a = 1 RETURN a + 1` has one of the `variables`, and the `result` `a + 1`."""

    variables: list[tuple[Text, Expression]]
    result: Expression


@dataclass(slots=True, eq=False)
class Unparsed(_Node):
    """Code that could not be parsed, with the identifiers that it mentions. The `reason` quotes none of it."""

    gap: GapCode
    reason: str
    mentions: list[Identifier]


Expression = Literal | Identifier | Call | Operation | Let | Unparsed
