"""What a caller gives to the script that it runs, and what the script takes of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.connections import InSchema
from lineage_pipeline.sdk.text import Text


class Parameters(NamedTuple):
    """`DAY=1 python load.py --table orders` has the `arguments` `--table` and `orders`, and DAY as `environment`.

    `named` are a notebook's widgets or parameters, Spark's settings, or the variables of a SQL file.
    Every value is a `Text`, so a name that is made from it has a reference where the caller spells it.
    A value that is only known at run time is a hole, from `recorder.hole`.
    `pipeline` has the catalog and the schema of the Databricks pipeline that the script is a part of.
    """

    arguments: Sequence[Text] = ()
    environment: Mapping[str, Text] = {}
    named: Mapping[str, Text] = {}
    pipeline: InSchema | None = None


NO_PARAMETERS = Parameters()


class Question(NamedTuple):
    """A `field` of the parameters as a whole, or one `key` of it."""

    field: str
    key: str | None = None

    def answer(self, parameters: Parameters) -> tuple[tuple[str, Text], ...]:
        values = getattr(parameters, self.field)
        if self.field == "arguments":
            return tuple(("", word) for word in values)
        if self.key is None:
            return tuple(values.items())
        return ((self.key, values[self.key]),) if self.key in values else ()


class Received:
    """One run of a script, as its reader sees it: `recorder.received.variable("TABLE")`.

    The caller stands at `place`. It starts the script at the `function` of this name, or else at its top.
    What the reader asks for is noted, so that a caller which differs only in the rest needs no second reading.
    """

    def __init__(self, parameters: Parameters, place: Span, function: str = "") -> None:
        self.place = place
        self.function = function
        self.questions: dict[Question, None] = {}
        self._parameters = parameters

    def arguments(self) -> Sequence[Text]:
        self.questions[Question("arguments")] = None
        return self._parameters.arguments

    def environment(self) -> Mapping[str, Text]:
        self.questions[Question("environment")] = None
        return self._parameters.environment

    def named(self) -> Mapping[str, Text]:
        self.questions[Question("named")] = None
        return self._parameters.named

    def variable(self, name: str) -> Text | None:
        """One variable of the environment."""
        self.questions[Question("environment", str(name))] = None
        return self._parameters.environment.get(name)

    def value(self, name: str) -> Text | None:
        """One of the `named` values."""
        self.questions[Question("named", str(name))] = None
        return self._parameters.named.get(name)

    def taken(self) -> Iterator[Text]:
        """The values that the reader has been given."""
        return (value for question in self.questions for _, value in question.answer(self._parameters))
