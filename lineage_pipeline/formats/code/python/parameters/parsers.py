"""Follows argparse and optparse."""

from __future__ import annotations

from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.functions import Instance
from lineage_pipeline.formats.code.python.parameters.argv import command_line
from lineage_pipeline.formats.code.python.parameters.inputs import overridable, unknown
from lineage_pipeline.formats.code.python.parameters.options import CommandLine, Option, name_of, parse
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, flattened
from lineage_pipeline.sdk.text import Text

_CLASSES = ("ArgumentParser", "ArgParser", "OptionParser")
_GROUPS = ("add_argument_group", "add_mutually_exclusive_group", "add_option_group")
_METHODS = ("add_argument", "add_subparsers", "parse_args", "parse_known_args", "parse_intermixed_args")
_SWITCHES = {"store_true": True, "store_false": False, "BooleanOptionalAction": True, "count": 1}
_PARSED_OPTIONS = ("args", "opts", "options", "arguments", "parsed_args")
NAMES = frozenset({*_CLASSES, *_METHODS, "vars", "OptionGroup"})


@dataclass(eq=False)
class Parser(Thing):
    """`commands` are its sub-parsers by name, and the chosen name is stored under `command_key`."""

    is_optparse: bool = False
    options: list[Option] = field(default_factory=list)
    defaults: dict[str, Value] = field(default_factory=dict)
    commands: dict[str, Parser] = field(default_factory=dict)
    command_key: str = ""

    def truth(self) -> bool:
        return True

    def method(self, name: str, call: Call) -> Value:
        if name in ("add_argument", "add_option", "add") and call.args:
            self.options += _declared(call)
            call.machine.state(_Parsers).options += self.options[-1:]
        elif name == "set_defaults":
            self.defaults |= call.kwargs
        elif name == "add_subparsers":
            self.command_key = call.text(None, "dest") or ""
        elif name == "add_parser":
            names = flattened([call.get(0, "name"), call.get(None, "aliases")])
            self.commands |= dict.fromkeys(map(call.as_text, names), parser := _new_parser(call))
            return parser
        elif name in ("parse_args", "parse_intermixed_args", "parse_known_args"):
            return self._parsed(name, call)
        return self if name in (*_GROUPS, "add_subparsers") else Unknown(name)

    def _parsed(self, method: str, call: Call) -> Value:
        values = self._values(command_line(call.get(0, "args"), call), call)
        if isinstance(target := call.get(1, "namespace"), Instance):
            target.attributes |= values
        result = target if isinstance(target, Instance) else Namespace(values)
        if self.is_optparse:
            return [result, values.pop("", Unknown("arguments"))]
        return [result, Unknown("rest")] if method == "parse_known_args" else result

    def _values(self, line: CommandLine, call: Call) -> dict[str, Value]:
        options = [*self.options, *([Option("", count="*", default=[])] if self.is_optparse else [])]
        for option in options:
            option.default = self.defaults.get(option.name, option.default)
        parsed = parse(options, line, call, self.commands)
        values = parsed.values(options, call)
        for name in self.defaults.keys() - values.keys():
            values[name] = overridable(name, self.defaults[name], call) if line.is_example else self.defaults[name]
        rest = line._replace(words=parsed.rest[1:])
        if parsed.rest and not line.is_example:
            return values | {self.command_key: parsed.rest[0]} | self.commands[parsed.rest[0]]._values(rest, call)
        # Any of them may be run, so only a default on which all agree is known.
        for key, command in self.commands.items():
            words = rest.words if parsed.rest[:1] == [key] else ()
            for name, value in command._values(CommandLine(words, is_example=True), call).items():
                values[name] = value if values.get(name, value) == value else unknown(name)
        return values


@dataclass(eq=False)
class Namespace(Thing):
    values: dict[str, Value]

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        if name == "__dict__":
            return {at.written(key): value for key, value in self.values.items() if key} or Unknown("options")
        return self.values[name] if name in self.values else overridable(name, None, at)

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.values, name, value)


@dataclass
class _Parsers:
    """All `options` so far, and the parser that stands for any that the code gets from a library or a subclass."""

    options: list[Option] = field(default_factory=list)
    unseen: Parser = field(default_factory=Parser)


def rule(callee: Unknown, call: Call) -> Value:
    first = call.get(0)
    if callee.name in _CLASSES and not callee.called and not call.source.is_jvm:
        return _new_parser(call, is_optparse=callee.name == "OptionParser")
    if callee.name == "vars":
        return first.attribute("__dict__", call) if isinstance(first, Namespace) else MISSING
    if callee.name == "OptionGroup":
        return first if isinstance(first, Parser) else MISSING
    return call.machine.state(_Parsers).unseen.method(callee.name, call) if callee.name in _METHODS else MISSING


def attribute(value: Unknown, at: Call) -> Value:
    """A function that nothing is seen to call, as that of a sub-command, gets the parsed options as `args`."""
    owner = value.parent
    if owner is None or owner.parent or owner.called or owner.name not in _PARSED_OPTIONS:
        return MISSING
    defaults = [option.default for option in at.machine.state(_Parsers).options if option.name == value.name]
    is_agreed = defaults and isinstance(defaults[0], Text) and all(default == defaults[0] for default in defaults)
    return overridable(value.name, defaults[0], at) if is_agreed else MISSING


def _new_parser(call: Call, *, is_optparse: bool = False) -> Parser:
    parser = Parser(is_optparse)
    for parent in flattened([call.get(None, "parents")]):
        if isinstance(parent, Parser):
            parser.options += parent.options
            parser.defaults |= parent.defaults
    return parser


def _declared(call: Call) -> list[Option]:
    def get(name: str) -> Value:
        return call.get(None, name)

    spellings = [str(call.as_text(arg)) for arg in call.args]
    flags = tuple(flag for flag in spellings if flag.startswith("-"))
    action, count = get("action"), get("nargs")
    action = action if isinstance(action, Text) else getattr(action, "name", "")
    option = Option(
        str(call.text(None, "dest") or name_of(spellings)),
        flags,
        count if type(count) is int or count in ("?", "*", "+") else 1 if count is None else "*",
        get("default"),
        get("const"),
        action == "append",
        get("required") is True or (not flags and count is None),
        get("type"),
        call.text(None, "env_var") or "",
        get("choices"),
    )
    if action in _SWITCHES:
        option.count, option.const = 0, _SWITCHES[action]
        option.default = action == "store_false" if option.default is None else option.default
    elif action in ("store_const", "help", "version"):
        option.count = 0
    if action == "BooleanOptionalAction":
        return [option, Option(option.name, tuple(f"--no-{flag[2:]}" for flag in flags), 0, const=False)]
    return [option]
