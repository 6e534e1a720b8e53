"""Scala's `Option` and Java's `Optional`. One that holds a value is that value, and an empty one is `Absent`."""

from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, Text

_WITH_FALLBACK = ("getOrElse", "orElse", "orElseGet")
_UNWRAPS = frozenset({*_WITH_FALLBACK, "get", "orElseThrow", "orNull", "toOption"})
_HANDS_ON = frozenset({"foreach", "map", "flatMap", "ifPresent", "ifPresentOrElse"})


def method_of_present(value: Value, name: str, call: Call) -> Value:
    """`Some(x).get` is `x`, and `Some(x).map(f)` is `f(x)`. MISSING for a method that is not an optional's."""
    if name in _UNWRAPS and len(call.args) <= (name != "get"):
        return value
    if name in _HANDS_ON and call.args:
        return call.invoke(call.args[0], value)
    return True if name in ("isDefined", "isPresent") else MISSING


class Absent(Unknown):
    """Code that is not followed may still fill it, so it decides no test, and its fallback is only a default."""

    def attribute(self, name: str, at: Call) -> Value:
        return self if name in _UNWRAPS else super().attribute(name, at)

    def method(self, name: str, call: Call) -> Value:
        if name in _WITH_FALLBACK and call.args:
            fallback = call.invoke(call.args[0]) if name == "orElseGet" else call.args[0]
            return fallback.weakened(FROM_ENVIRONMENT) if isinstance(fallback, Text) else self
        return self if name in _UNWRAPS else super().method(name, call)
