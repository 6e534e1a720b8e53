"""Evaluates a pipeline's expressions, such as `@concat('raw/', item().table)` and `raw/@{dataset().table}`."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lineage_pipeline.sdk.documents import load_json
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.templating import around_holes, outside_holes
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined

# A `Text`, a list, a mapping, a truth value, None or an `Unknown`.
Value = Any

_STRING = r"'(?:[^']|'')*'"
_TOKEN = re.compile(rf"{_STRING}|[\w-]+|[^\s?]")
INTERPOLATION = re.compile(rf"@\{{((?:{_STRING}|[^'}}])*)\}}")
_ESCAPED_QUOTE = re.compile("''")
_OF_TIME = re.compile(r"formatdatetime|utcnow|add\w+|convert\w*(?:utc|timezone)|get\w+time|startof\w+")
_DEEPEST = 40


class Unknown(NamedTuple):
    """A value that only a run has. In a name it is a hole with this `label`."""

    label: str


@dataclass
class Scope:
    """`names` has what `pipeline()`, `dataset()`, `item()` and the like give, and a data flow's `$name`."""

    recorder: Recorder
    names: Mapping[str, Value] = field(default_factory=dict)
    variables: dict[str, Value] = field(default_factory=dict)

    def having(self, **names: Value) -> "Scope":
        return Scope(self.recorder, {**self.names, **names}, self.variables)

    def value(self, setting: object) -> Value:
        """A setting may be wrapped as `{"value": ..., "type": ...}`, even twice."""
        if isinstance(setting, dict):
            if "value" in setting and setting.keys() <= {"value", "type"}:
                return self.value(setting["value"])
            return {key: self.value(member) for key, member in setting.items()}
        if isinstance(setting, list):
            return [self.value(member) for member in setting]
        if not isinstance(setting, Text) or "@" not in setting:
            return setting
        if setting.startswith("@") and not setting.startswith(("@{", "@@")):
            return self.evaluate(setting.part(1))
        parts = ((found, self.evaluate(setting.group(found, 1))) for found in INTERPOLATION.finditer(setting))
        return setting.substituted((*found.span(), self.as_text(value, setting.place)) for found, value in parts)

    def text(self, setting: object, place: Span) -> Text:
        """Empty where the setting is missing."""
        return self.as_text(self.value(setting), place)

    def as_text(self, value: Value, place: Span) -> Text:
        """A list or a mapping becomes JSON, as it does for a notebook or another pipeline."""
        if isinstance(value, Text):
            return value
        if isinstance(value, Unknown):
            return self.recorder.hole(value.label, place)
        return Text("" if value is None else json.dumps(self._with_holes(value, place)), place)

    def evaluate(self, code: Text) -> Value:
        return _Evaluation(self, code).term()

    def is_settled(self, value: Value) -> bool:
        """Whether it is the same in every run."""
        return isinstance(value, bool) or (isinstance(value, Text) and value.basis.confidence != "speculative")

    def concatenated(self, values: list[Value], place: Span) -> Text:
        pieces = [self.as_text(value, place).at(place) for value in values]
        return joined(pieces or [Text("", place)], CONSTANT_ELSEWHERE)

    def _with_holes(self, value: Value, place: Span) -> Value:
        if isinstance(value, dict):
            return {key: self._with_holes(member, place) for key, member in value.items()}
        if isinstance(value, list):
            return [self._with_holes(member, place) for member in value]
        return self.as_text(value, place) if isinstance(value, Unknown) else value


def structured(value: Value) -> Value:
    """The list or the mapping that a string of JSON stands for."""
    if not isinstance(value, Text) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        return load_json(value, value.place.file)
    except Unparsable:
        return value


class _Evaluation:
    """Goes through the tokens once. What it does not understand is unknown."""

    def __init__(self, scope: Scope, code: Text) -> None:
        self._scope, self._code = scope, code
        self._tokens = list(_TOKEN.finditer(code))[::-1]
        self._depth = 0

    def _accept(self, symbol: str) -> bool:
        is_next = bool(self._tokens) and self._tokens[-1][0] == symbol
        if is_next:
            self._tokens.pop()
        return is_next

    def term(self) -> Value:
        if not self._tokens or self._depth > _DEEPEST:
            self._tokens.clear()
            return Unknown("value")
        value = self._primary(self._code.group(self._tokens.pop()))
        while True:
            if self._accept(".") and self._tokens:
                value = _member(value, self._code.group(self._tokens.pop()))
            elif self._accept("["):
                value = _member(value, next(iter(self._values_until("]")), None))
            else:
                return value

    def _primary(self, token: Text) -> Value:
        if token.startswith("'"):
            return token.part(1, -1).sub(_ESCAPED_QUOTE, lambda _: "'")
        if token == "[":
            return self._values_until("]")
        if token == "(":
            return next(iter(self._values_until(")")), None)
        if self._accept("("):
            return self._call(token.lower(), self._values_until(")"))
        return token if token.isdecimal() else {"true": True, "false": False, "null": None}.get(token, Unknown(token))

    def _values_until(self, closing: str) -> list[Value]:
        values = []
        self._depth += 1
        while self._tokens and not self._accept(closing):
            values.append(self.term())
            self._accept(",")
        self._depth -= 1
        return values

    def _call(self, name: str, arguments: list[Value]) -> Value:
        first = arguments[0] if arguments else None
        if name in self._scope.names:  # In an ARM template, `parameters` takes a name.
            return _member(self._scope.names[name], first) if arguments else self._scope.names[name]
        if name == "variables":
            return _member(self._scope.variables, first)
        if name == "concat":
            return self._scope.concatenated(arguments, self._code.place)
        if name == "createarray":
            return arguments
        if name in ("string", "tostring", "json", "array", "trim", "coalesce"):
            return structured(first) if name in ("json", "array") else first
        if name in ON_TEXT and arguments and all(isinstance(argument, Text) for argument in arguments):
            return ON_TEXT[name](arguments[0], arguments[1:])
        if name in ("tolower", "toupper", "replace") and isinstance(first, Unknown):
            return first
        if name == "equals" and len(arguments) == 2 and all(map(self._scope.is_settled, arguments)):
            return first == arguments[1]
        if name == "if" and len(arguments) == 3 and isinstance(first, bool):
            return arguments[1 if first else 2]
        return Unknown("date" if _OF_TIME.fullmatch(name) else name)


def _member(owner: Value, key: Value) -> Value:
    """Names are matched in any case."""
    owner = structured(owner)
    if not isinstance(key, Text):
        return Unknown("value")
    if isinstance(owner, list) and key.isdecimal() and int(key[:9]) < len(owner):
        return owner[int(key)]
    members = owner.items() if isinstance(owner, dict) else ()
    return next((value for name, value in members if name.lower() == key.lower()), Unknown(str(key)))


def _replaced(text: Text, others: list[Text]) -> Value:
    if len(others) != 2 or not others[0]:
        return Unknown("replace")
    matches = outside_holes(text, re.finditer(re.escape(others[0]), text))
    return text.substituted((*found.span(), others[1]) for found in matches)


def _split(text: Text, others: list[Text]) -> Value:
    if not others or not others[0] or others[0] not in text:
        return Unknown("split")
    return [text.changed(part) for part in around_holes(text, lambda plain: plain.split(others[0]))]


ON_TEXT: dict[str, Callable[[Text, list[Text]], Value]] = {
    "tolower": lambda text, others: text.changed(around_holes(text, str.lower)),
    "toupper": lambda text, others: text.changed(around_holes(text, str.upper)),
    "replace": _replaced,
    "split": _split,
}
