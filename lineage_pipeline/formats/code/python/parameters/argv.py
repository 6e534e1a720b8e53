"""The words of the command line as code sees them: `sys.argv`, a JVM's `args`, `getopt` and Glue's options."""

from __future__ import annotations

import operator as comparisons
from collections.abc import Sequence
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.parameters.inputs import NotGiven, inputs_of, overridable
from lineage_pipeline.formats.code.python.parameters.options import CommandLine, Option, parse
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, flattened
from lineage_pipeline.sdk.files.paths import own_path
from lineage_pipeline.sdk.files.usage import is_real_value
from lineage_pipeline.sdk.parameters import Received
from lineage_pipeline.sdk.text import Text

_COMPARISONS = {
    "Eq": comparisons.eq,
    "NotEq": comparisons.ne,
    "Lt": comparisons.lt,
    "LtE": comparisons.le,
    "Gt": comparisons.gt,
    "GtE": comparisons.ge,
}
_ADDED_BY_GLUE = ("--JOB_", "--WORKFLOW_", "--TempDir")
NAMES = frozenset({"len", "getResolvedOptions", "getopt", "gnu_getopt", "__getitem__"})


@dataclass(eq=False)
class Arguments(Thing):
    """A caller's words from `start` on, where the first is number 1. They count as used once code looks at them."""

    received: Received
    start: int = 1

    def words(self, at: Call) -> Sequence[Text]:
        return [own_path(at.recorder.here(1)), *self.received.arguments()][self.start :]

    def is_complete(self, at: Call) -> bool:
        """A last word that is unknown may stand for any number, unless it is an option's value."""
        *_, before, last = ["", "", *self.received.arguments()]
        return not at.recorder.holes.is_whole(last) or before.startswith("-")

    def elements(self, at: Call) -> list[Value] | None:
        return list(self.words(at))

    def item(self, key: Value, at: Call) -> Value:
        if isinstance(key, slice) and key.stop is None and (key.start or 0) >= 0:
            return Arguments(self.received, self.start + (key.start or 0))
        if key == 0 and self.start == 0:
            return own_path(at.recorder.here(1))
        words = self.words(at)
        if isinstance(key, slice) or (type(key) is int and -len(words) <= key < len(words)):
            return words[key]
        if type(key) is int and self.is_complete(at):
            return None if at.source.is_jvm else NotGiven("argument")
        return Unknown("argument")

    def call(self, call: Call) -> Value:
        return self.item(call.get(0), call)

    def attribute(self, name: str, at: Call) -> Value:
        return self.method(name, at.given())

    def method(self, name: str, call: Call) -> Value:
        if name in ("length", "size"):
            return _Count(len(self.words(call))) if self.is_complete(call) else Unknown(name)
        if name == "pop" and call.get(0) == 0:
            first, self.start = self.item(0, call), self.start + 1
            return first
        if name == "index" and call.get(0) in self.words(call):
            return _Count(self.words(call).index(call.get(0)))
        return call.machine.method(list(self.words(call)), name, call)

    def operate(self, operator: str, left: Value, right: Value, at: Call) -> Value:
        if operator not in ("In", "NotIn") or not isinstance(left, Text):
            return MISSING
        is_there = any(word.partition("=")[0] == left for word in self.words(at))
        is_sure = self.is_complete(at) and not at.recorder.holes.occurs_in(left) and not left.startswith(_ADDED_BY_GLUE)
        return is_there == (operator == "In") if is_there or is_sure else Unknown("test")


@dataclass(eq=False)
class _Count(Thing):
    """A number that decides tests, as in `len(sys.argv) > 2`. The translation of Java and Scala keeps no order."""

    number: int

    def truth(self) -> bool:
        return self.number > 0

    def operate(self, operator: str, left: Value, right: Value, at: Call) -> Value:
        first, second = (self.number if side is self else side for side in (left, right))
        if type(first) is not int or type(second) is not int:
            return MISSING
        if operator in ("Add", "Sub"):
            return first + second if operator == "Add" else first - second
        is_known = operator in _COMPARISONS and (operator != "Lt" or not at.source.is_jvm)
        return _COMPARISONS[operator](first, second) if is_known else MISSING


def attribute(value: Unknown, at: Call) -> Value:
    received = inputs_of(at).received if value.path == "sys.argv" else None
    return Arguments(received, 0) if received else MISSING


def command_line(given: Value, call: Call) -> CommandLine:
    """What a parser is `given`, by default the program's own words."""
    if isinstance(given, Arguments):
        return CommandLine(given.words(call)[given.start == 0 :])
    if isinstance(given, list) and given and all(isinstance(word, Text) for word in given):
        return CommandLine(given)
    inputs = inputs_of(call)
    if inputs.received:
        return CommandLine(inputs.received.arguments())
    return CommandLine(inputs.example(call).arguments, is_example=True)


def rule(callee: Unknown, call: Call) -> Value:
    first = call.get(0, "args")
    if callee.name == "getResolvedOptions":
        return _glue_options(first, call)
    if isinstance(first, Arguments) and callee.path == "len":
        return first.method("length", call)
    if isinstance(first, Arguments) and callee.path.startswith("getopt."):
        return _getopt(first.words(call), call)
    if callee.path == "sys.argv.__getitem__" and type(first) is int:
        words = inputs_of(call).example(call).arguments
        is_plain = not any(word.startswith(("-", "[")) for word in words)
        if is_plain and 0 < first <= len(words) and is_real_value("", words[first - 1]):
            return words[first - 1]
    return MISSING


def _glue_options(words: Value, call: Call) -> Value:
    """Glue adds options of its own, and a job's runs may add more, so one that the caller lacks is unknown."""
    line, names = command_line(words, call), flattened([call.get(1, "options")])
    if not line.words or not all(isinstance(name, Text) for name in names):
        return MISSING
    spelled = (word.partition("=")[0] for word in line.words if word.startswith("--"))
    options = [Option(flag[2:].replace("-", "_"), (flag,)) for flag in spelled]
    given, values = parse(options, line, call).given, dict[Value, Value]()
    for name in (*names, Text("JOB_NAME", call.place)):
        key = name.changed(name.replace("-", "_"))
        call.machine.store(values, key, given[key] if key in given else overridable(key, None, call))
    return values


def _getopt(words: Sequence[Text], call: Call) -> Value:
    """`getopt(words, "t:v", ["table="])` gives pairs of an option and its value, and the other words."""
    letters, names = call.as_text(call.get(1, "shortopts")), flattened([call.get(2, "longopts")])
    valued = {f"-{letter}": letters[at + 1 : at + 2] == ":" for at, letter in enumerate(letters) if letter != ":"}
    valued |= {f"--{name.rstrip('=')}": name.endswith("=") for name in map(call.as_text, names)}
    empty = Text("", call.place)
    options = [Option(flag, (flag,), int(has_value), const=empty) for flag, has_value in valued.items()]
    given = parse([*options, Option("", count="*")], CommandLine(words), call).given
    return [[[Text(flag, call.place), value] for flag, value in given.items() if flag], given.get("", [])]
