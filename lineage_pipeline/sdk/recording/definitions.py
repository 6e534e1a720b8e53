"""What a module of a SQLMesh project defines. The Python reader fills it in, and SQLMesh's reader calls on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.text import Text

Rows = TypeVar("Rows")


@dataclass(frozen=True)
class SqlCode:
    """A piece of SQL as a value. Its `name` is that of a column or a table, or the content of a string.

    A literal has its `constant`, and a tuple or an array its `items`.
    """

    text: Text
    name: Text
    constant: Text | float | bool | None = None
    items: tuple["SqlCode", ...] | None = None


class Invocation(NamedTuple):
    """What a model or a macro is run with. The tables that it asks for by name are added to `tables`.

    `variables` have names in lower case. Their values are strings, numbers, lists, mappings and `SqlCode`.
    """

    variables: Mapping[str, Any]
    connection: Connection
    tables: list[Text]
    arguments: Sequence[SqlCode] = ()
    named_arguments: Mapping[str, SqlCode] = {}


class DefinedModel(NamedTuple, Generic[Rows]):
    """`properties` are its decorator's arguments. `run` gives each query, or the rows, that its function may return."""

    place: Span
    properties: dict[str, Any]
    run: Callable[[Invocation], list[Text] | Rows]


@dataclass
class Definitions(Generic[Rows]):
    """`config` has the arguments of the variable of that name. A macro gives each SQL text that it may return.

    The `models` are listed only for the file at hand.
    """

    config: dict[str, Any] = field(default_factory=dict)
    models: list[DefinedModel[Rows]] = field(default_factory=list)
    macros: dict[str, Callable[[Invocation], list[Text]]] = field(default_factory=dict)
