"""What the program has been given, and what a parameter is worth where it has been given nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import MISSING, Call, Either, Unknown, Value, empty_unless_given
from lineage_pipeline.sdk.files.usage import usage_example
from lineage_pipeline.sdk.parameters import Parameters, Received
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, Text

_PLACEHOLDER = re.compile(
    r"<[\w -]+>|\$\{?\w|(?<![a-z])(?:your|changeme|placeholder|unset|not[_ -]set|xxx+)(?![a-z])", re.IGNORECASE
)


@dataclass
class Inputs:
    """`received` is None while a file is read by itself.

    `environment`, `widgets` and `spark_settings` hold what the code has set or declared.
    `callbacks` are the functions that it has handed to libraries.
    """

    received: Received | None = None
    environment: dict[str, Value] = field(default_factory=dict)
    widgets: dict[str, Value] = field(default_factory=dict)
    spark_settings: dict[str, Value] = field(default_factory=dict)
    callbacks: list[Function] = field(default_factory=list)
    _example: Parameters | None = None

    def example(self, at: Call) -> Parameters:
        if self._example is None:
            self._example = usage_example(at.recorder.text, at.recorder.tree.path)
        return self._example


def inputs_of(call: Call) -> Inputs:
    return call.machine.state(Inputs)


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.search(value) is not None


def unknown(name: str) -> Unknown:
    return Unknown(str(name), label=str(name))


class NotGiven(Unknown):
    """The None of an option that the caller has left out. In a name it is a hole, and never the word `None`."""

    def truth(self) -> bool:
        return False

    def operate(self, operator: str, left: Value, right: Value, at: Call) -> Value:
        other = right if left is self else left
        if operator in ("Is", "IsNot", "Eq", "NotEq") and (other is None or isinstance(other, Text)):
            return (other is None) == (operator in ("Is", "Eq"))
        return MISSING


def overridable(name: str, default: Value, call: Call) -> Value:
    """A default that whoever runs the code may replace, so it decides no test."""
    if name in call.recorder.options.variables:
        return call.recorder.hole(name, call.place)
    if classify(name) is Naming.SECRET:
        return unknown(name)
    if isinstance(default, Either):
        return default.each(lambda option: overridable(name, option, call), call)
    if isinstance(default, list) and default and all(isinstance(item, Text) for item in default):
        return [item.weakened(FROM_ENVIRONMENT) for item in default]
    if not isinstance(default, Text):
        return unknown(name)
    return default.weakened(FROM_ENVIRONMENT) if default else empty_unless_given(name, call)
