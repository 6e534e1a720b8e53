"""Matches a command line to declared options. argparse, optparse, click, typer and fire differ only in declaring."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from lineage_pipeline.formats.code.python.functions import Class, Function
from lineage_pipeline.formats.code.python.parameters.inputs import NotGiven, inputs_of, overridable, unknown
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, any_choice, listed
from lineage_pipeline.sdk.files.usage import is_real_value
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_FLAG = re.compile(r"--?[^\W\d]")
# The types that leave a word as it is.
_TEXT_TYPES = re.compile(r"str|string|STRING|\w*Path|[cC]hoice|abspath|realpath|UNPROCESSED")


class CommandLine(NamedTuple):
    """The words after the program's name. Those of an example fill in what has no default, and decide nothing."""

    words: Sequence[Text]
    is_example: bool = False


@dataclass
class Option:
    """One with no `flags` is positional. It takes `count` words, or as many as `?`, `*` and `+` say.

    One that takes none is worth `const`. `kind` is the type that converts its words.
    The environment `variable` stands in where it is not given. With no default, it may be any of its `choices`.
    """

    name: str
    flags: tuple[str, ...] = ()
    count: int | str = 1
    default: Value = None
    const: Value = True
    repeats: bool = False
    is_required: bool = False
    kind: Value = None
    variable: str = ""
    choices: Value = None


@dataclass
class Parsed:
    """`rest` starts with the sub-command. It `is_open` if unknown words may hold further options."""

    line: CommandLine
    given: dict[str, Value] = field(default_factory=dict)
    rest: Sequence[Text] = ()
    is_open: bool = False

    def values(self, options: Sequence[Option], call: Call) -> dict[str, Value]:
        """By name. Of several options with one name, the first has the default."""
        values: dict[str, Value] = {}
        for option in options:
            if option.name not in values:
                is_secret = classify(option.name) is Naming.SECRET
                values[option.name] = unknown(option.name) if is_secret else self._value(option, call)
        return values

    def _value(self, option: Option, call: Call) -> Value:
        name, default, received = option.name, option.default, inputs_of(call).received
        if self.line.is_example:
            value = overridable(name, default, call)
            if not isinstance(value, Unknown):
                return value
            # An example shows only one of the choices.
            return (option.count == 1 and any_choice(option.choices, call)) or self.given.get(name, value)
        if name in self.given:
            return _converted(self.given[name], option, call)
        if option.variable and received and (variable := received.variable(option.variable)) is not None:
            return _converted(variable, option, call)
        if self.is_open or option.variable or option.is_required or name in call.recorder.options.variables:
            return overridable(name, default, call)
        if isinstance(default, Text):
            return default.weakened(CONSTANT_ELSEWHERE)
        if isinstance(default, Unknown):
            return unknown(name)
        return NotGiven(str(name), label=str(name)) if default is None else default


def parse(options: Sequence[Option], line: CommandLine, call: Call, commands: Collection[str] = ()) -> Parsed:
    """It stops at one of the `commands`. An option that is not declared is passed over, with what may be its value."""
    parsed, by_flag = Parsed(line), {flag: option for option in options for flag in option.flags}
    positionals = [option for option in options if not option.flags]
    words, plain = list(line.words), list[Text]()
    while words and not (words[0] in commands and len(plain) >= _least_words(positionals)):
        word = words.pop(0)
        if word == "--":
            plain, words = plain + words, []
        elif not _FLAG.match(word):
            plain.append(word)
        elif found := _declared(word, by_flag):
            _take(*found, words, parsed.given)
        elif "=" not in word and words and not _FLAG.match(words[0]) and words[0] not in commands:
            is_needed = sum(not _FLAG.match(other) for other in words) <= _least_words(positionals) - len(plain)
            del words[: not is_needed]
    for at, option in enumerate(positionals):
        spare = max(len(plain) - _least_words(positionals[at + 1 :]), 0)
        count = option.count if isinstance(option.count, int) else min(spare, 1) if option.count == "?" else spare
        if taken := plain[:count]:
            parsed.given[option.name] = taken[0] if option.count in (1, "?") else taken
        del plain[:count]
    parsed.rest, parsed.is_open = words, any(map(call.recorder.holes.is_whole, plain))
    if line.is_example:
        real = (name for name, value in parsed.given.items() if isinstance(value, Text) and is_real_value(name, value))
        parsed.given = {name: parsed.given[name] for name in real}
    return parsed


def name_of(flags: Sequence[str]) -> str:
    """That of the first long flag: `-t` and `--target-table` give `target_table`."""
    return next((flag for flag in flags if flag.startswith("--")), flags[0]).lstrip("-").replace("-", "_")


def _least_words(positionals: Sequence[Option]) -> int:
    return sum(option.count if isinstance(option.count, int) else option.count == "+" for option in positionals)


def _declared(word: Text, by_flag: dict[str, Option]) -> tuple[Option, Text | None] | None:
    """The option, and the value that is attached to it, as in `--table=orders` and `-torders`."""
    flag, equals, _ = word.partition("=")
    if flag in by_flag:
        return by_flag[flag], word.part(len(flag) + 1) if equals else None
    option = None if word.startswith("--") else by_flag.get(word[:2])
    return (option, word.part(2)) if option else None


def _take(option: Option, attached: Text | None, words: list[Text], given: dict[str, Value]) -> None:
    free = list(takewhile(lambda word: not _FLAG.match(word), words))
    count = option.count if isinstance(option.count, int) else 1 if option.count == "?" else len(free)
    taken = free[:count] if attached is None else [attached]
    del words[: len(taken) if attached is None else 0]
    if option.count == 0 or (option.count == "?" and not taken):
        value = option.const
    else:
        value = taken if option.count not in (1, "?") else taken[0] if taken else unknown(option.name)
    given[option.name] = [*listed(given.get(option.name)), value] if option.repeats else value


def _converted(value: Value, option: Option, call: Call) -> Value:
    kind = option.kind
    if isinstance(value, list):
        return [_converted(item, option, call) for item in value]
    if kind is None or not isinstance(value, Text) or isinstance(kind, Class):
        return value
    name = kind if isinstance(kind, str) else getattr(kind, "name", "")
    if isinstance(kind, Function) or name == "loads":
        return call.invoke(kind, value)
    if name in ("File", "FileType") and isinstance(kind, Unknown) and kind.called:
        return Unknown("open").call(call.given(value, *kind.called.args[:1]))
    if name.lower() == "int" and value.isdecimal() and len(value) < 18:
        return int(value)
    return value if _TEXT_TYPES.fullmatch(name) else unknown(option.name)
