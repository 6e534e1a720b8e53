"""Keeps what a caller passes out of the outputs, but for the words that end up as names."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import asdict, replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.plan.outline import nodes_below
from lineage_pipeline.core.plan.query import Location, Name, Node, Ref
from lineage_pipeline.core.plan.steps import Fill, Step
from lineage_pipeline.core.plan.twins import statements_in
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.core.redaction.vocabulary import word_parts
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text, joined

FROM_CALLER = Basis(Confidence.INFERRED, "the name comes from what a caller passes")

_Part = TypeVar("_Part")
# The fields of a plan that quote code, and so may hold a value.
_QUOTING_FIELDS = ("text", "description", "computed_as")
_WORD = re.compile(r"[^\W_]+")


def without_secrets(parameters: Parameters, recorder: Recorder) -> Parameters:
    """What has a secret's name is unknown from here on, so it can reach no output."""

    def given(name: str, value: Text) -> Text:
        if name and classify(name) is Naming.SECRET:
            return recorder.hole(name, value.place)
        return value.weakened(FROM_CALLER)

    def by_name(values: Mapping[str, Text]) -> dict[str, Text]:
        return {str(name): given(name, value) for name, value in values.items()}

    arguments, option = [], ""
    for word in parameters.arguments:
        name, equals, _ = word.partition("=")
        if equals and classify(name.lstrip("-")) is Naming.SECRET:
            word = joined([word.part(0, len(name) + 1), given(name.lstrip("-"), word)])
        arguments.append(given("" if word.startswith("-") else option, word))
        option = word.lstrip("-") if word.startswith("--") and not equals else ""
    return parameters._replace(
        arguments=arguments, environment=by_name(parameters.environment), named=by_name(parameters.named)
    )


def without_data(program: tuple[Step, ...], values: Iterable[Text], recorder: Recorder) -> tuple[Step, ...]:
    """Hides the words of the values that are in no name, in a script's steps and in the lines that will be quoted."""
    statements = list(statements_in(program, ""))
    nodes = (node for statement, _, _ in statements for node in nodes_below(statement))
    names = [*(name for node in nodes for name in _names_of(node)), *(part for *_, on in statements for part in on)]
    given = (recorder.holes.masked(value) for value in values)
    if not (words := set(word_parts(" ".join(given))).difference(word_parts(" ".join(names)))):
        return program
    recorder.builder.hide_words(words)
    return _masked(program, words)


def _names_of(node: Node) -> Sequence[str]:
    if isinstance(node, Name | Ref):
        return node.parts
    return [node.path] if isinstance(node, Location) else [node.value] if isinstance(node, Fill) else []


def _masked(part: _Part, words: Container[str]) -> _Part:
    """In a step or a plan, `WHERE day = 'monday'` becomes `WHERE day = '***'`."""
    if isinstance(part, tuple):
        return tuple(_masked(item, words) for item in part)  # type: ignore[return-value]
    if not isinstance(part, Node):
        return part
    fields = {
        name: _WORD.sub(lambda word: MASK if word[0].lower() in words else word[0], value)
        if name in _QUOTING_FIELDS and isinstance(value, str)
        else _masked(value, words)
        for name, value in asdict(part).items()
    }
    return replace(part, **fields)
