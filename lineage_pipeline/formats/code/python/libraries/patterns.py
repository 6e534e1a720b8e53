"""Evaluates `re`, `fnmatch` and changes of case on short known strings, which pick files and derive names."""

import re
import warnings
from dataclasses import dataclass
from fnmatch import fnmatchcase

from lineage_pipeline.formats.code.python.frames.column_names import EachName
from lineage_pipeline.formats.code.python.frames.tidying import replacing
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.string_methods import is_quick_pattern
from lineage_pipeline.formats.code.python.values import MISSING, Call, CompleteList, Thing, Unknown, Value
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_FUNCTIONS = ("match", "fullmatch", "search", "sub", "split")
# A pattern may run long on a longer text.
_LONGEST = 120
# Where each function that turns `DailyCSVLoad` into snake case puts an underscore.
_WORD_BREAKS = {
    "stringcase.snakecase": re.compile(r"[-.\s]|(?<=.)(?=[A-Z])"),
    "inflection.underscore": re.compile(r"-|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"),
}


def rule(callee: Unknown, call: Call) -> Value:
    if (breaks := _WORD_BREAKS.get(callee.path)) and _is_known(name := call.get(0), call):
        return name.changed(breaks.sub("_", name).lower()).weakened(CONSTANT_ELSEWHERE)
    if callee.path in ("fnmatch.fnmatch", "fnmatch.fnmatchcase") and all(_is_known(arg, call) for arg in call.args):
        return fnmatchcase(*call.args) if len(call.args) == 2 else MISSING
    if callee.path == "fnmatch.filter" and isinstance(call.get(0), CompleteList) and _is_known(call.get(1), call):
        return CompleteList(
            name for name in call.get(0) if not isinstance(name, Text) or fnmatchcase(name, call.get(1))
        )
    if callee.name not in _FUNCTIONS or not callee.path.startswith("re.") or call.kwargs:
        return MISSING
    compiled = callee.call_of("compile")
    arguments = [*(compiled.values if compiled else ()), *call.args]
    if callee.name == "sub" and len(arguments) == 3 and isinstance(name := arguments[2], EachName):
        return name.tidied(replacing(*arguments[:2], is_pattern=True))
    if callee.name == "sub" and len(arguments) == 3 and isinstance(arguments[1], Function):
        return _replaced_by_function(arguments[0], arguments[1], arguments[2], call)
    if len(arguments) != (3 if callee.name == "sub" else 2) or not all(_is_known(arg, call) for arg in arguments):
        return MISSING
    pattern, text = arguments[0], arguments[-1]
    if not is_quick_pattern(pattern):
        return MISSING
    try:
        with warnings.catch_warnings(action="ignore"):
            result = getattr(re, callee.name)(*map(str, arguments))
    except (re.error, IndexError, OverflowError):
        return MISSING
    if isinstance(result, re.Match):
        return _Match(result, text)
    if isinstance(result, list):
        return [text.changed(piece or "") for piece in result]
    return None if result is None else text.changed(result).weakened(CONSTANT_ELSEWHERE)


def _replaced_by_function(pattern: Value, function: Function, text: Value, call: Call) -> Value:
    """As a loader of settings fills each `${NAME}` in their values."""
    if not (
        _is_known(pattern, call) and is_quick_pattern(pattern) and isinstance(text, Text) and len(text) <= _LONGEST
    ):
        return MISSING
    try:
        with warnings.catch_warnings(action="ignore"):
            matches = list(re.finditer(str(pattern), text))
    except (re.error, OverflowError):
        return MISSING
    values = (call.as_text(call.invoke(function, _Match(found, text)), found[0].strip("${}")) for found in matches)
    return text.substituted((*found.span(), value) for found, value in zip(matches, values, strict=True))


def _is_known(value: Value, call: Call) -> bool:
    return isinstance(value, Text) and len(value) <= _LONGEST and not call.recorder.holes.occurs_in(value)


@dataclass(eq=False)
class _Match(Thing):
    found: re.Match[str]
    text: Text

    def truth(self) -> bool:
        return True

    def item(self, key: Value, at: Call) -> Value:
        is_group = key in self.found.re.groupindex if isinstance(key, Text) else key in range(self.found.re.groups + 1)
        if not is_group:
            return Unknown("group")
        return None if self.found[key] is None else self.text.group(self.found, key)

    def method(self, name: str, call: Call) -> Value:
        if name == "group" and len(call.args) < 2:
            return self.item(call.get(0) or 0, call)
        if name == "groupdict":
            names = (Text(group, call.place) for group in self.found.re.groupindex)
            return {group: self.item(group, call) for group in names}
        groups = call.args or range(1, self.found.re.groups + 1)
        return [self.item(group, call) for group in groups] if name in ("group", "groups") else Unknown(name)
