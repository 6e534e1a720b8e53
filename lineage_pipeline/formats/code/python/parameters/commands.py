"""Follows click, typer and fire, which call a function with its options as arguments.

While a file is read by itself, each command stays a function that nothing calls, and gets its options' defaults.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace

from lineage_pipeline.formats.code.python.functions import Class, Function, Instance, loaded
from lineage_pipeline.formats.code.python.parameters.argv import command_line
from lineage_pipeline.formats.code.python.parameters.inputs import inputs_of
from lineage_pipeline.formats.code.python.parameters.options import CommandLine, Option, name_of, parse
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened
from lineage_pipeline.sdk.text import Text

_CLICK = ("click", "rich_click", "asyncclick", "cloup")
_TYPER_PARAMETERS = ("Option", "Argument")
_DEEPEST_GROUP = 8
NAMES = frozenset({"Typer", "run", "Fire", "Group"})


@dataclass
class _Declared:
    """The options that click's decorators have given each function, from the last to the first."""

    options: dict[ast.AST, list[Option]] = field(default_factory=dict)


@dataclass(eq=False)
class Command(Unknown):
    """A command or a group of them. A group's `function` runs before that of the chosen one among its `commands`."""

    function: Function | None = None
    options: list[Option] = field(default_factory=list)
    commands: dict[str, Command] = field(default_factory=dict)
    is_typer: bool = False

    def attribute(self, name: str, at: Call) -> Value:
        return self.function if name == "callback" and not self.is_typer else super().attribute(name, at)

    def method(self, name: str, call: Call) -> Value:
        first = call.get(0)
        if name in ("add_command", "add_typer") and isinstance(first, Command):
            key = call.text(1, "name") or first.name
            self.commands |= {_spelled(key): first} if key else first.commands
            return None
        if name == "callback" and self.function and not self.is_typer:
            return self.function.call(call)
        return self.call(call) if name == "main" else super().method(name, call)

    def call(self, call: Call) -> Value:
        context = _Context("context", assigned={"obj": call.get(None, "obj") or {}})
        self.run(command_line(call.get(0, "args"), call), context, call)
        return None

    def run(self, line: CommandLine, context: _Context, call: Call, depth: int = _DEEPEST_GROUP) -> None:
        if self.is_typer and self.function is None and len(self.commands) == 1 and depth == _DEEPEST_GROUP:
            (only,) = self.commands.values()
            if only.function:
                return only.run(line, context, call, depth - 1)
        if self.function and "group" in self.function.marks:
            self._load_commands(line)
        names = [word for word in line.words if _spelled(word) in self.commands]
        parsed = parse(self.options, line, call, names)
        if not depth:
            return None
        context.assigned["invoked_subcommand"] = parsed.rest[0] if parsed.rest else None
        self.start(parsed.values(self.options, call), context, call)
        if parsed.rest:
            self.commands[_spelled(parsed.rest[0])].run(CommandLine(parsed.rest[1:]), context, call, depth - 1)
        return None

    def start(self, values: dict[str, Value], context: _Context, call: Call) -> Value:
        if (function := self.function) is None:
            return None
        first = function.node.args.args[0].annotation if function.node.args.args else None
        if "pass_context" in function.marks or (self.is_typer and first and ast.unparse(first).endswith("Context")):
            return function.call(call.given(context, **values))
        takes_object = any(mark.startswith("pass_") for mark in function.marks)
        return function.call(call.given(*([context.assigned["obj"]] if takes_object else []), **values))

    def _load_commands(self, line: CommandLine) -> None:
        """A module may be imported only so that its commands join the group."""
        if self.function and not any(_spelled(word) in self.commands for word in line.words):
            for value in list(self.function.scope.module.variables.values()):
                loaded(value)


class _Context(Unknown):
    def method(self, name: str, call: Call) -> Value:
        if name == "invoke" and isinstance(command := call.get(0), Command):
            defaults = parse(command.options, CommandLine(()), call).values(command.options, call)
            return command.start(defaults | dict(call.kwargs), self, call)
        if name == "ensure_object":
            if isinstance(kind := call.get(0), Class) and not isinstance(self.assigned["obj"], Instance):
                self.assigned["obj"] = kind.call(call.given())
            return self.assigned["obj"]
        return super().method(name, call)


def rule(callee: Unknown, call: Call) -> Value:
    path, first, is_called = callee.path, call.get(0), inputs_of(call).received is not None
    if path == "typer.run" and isinstance(first, Function):
        command = _command(first, "", _signature_options(first, call), call, is_typer=True)
        return command.call(call.given()) if isinstance(command, Command) else None
    if not is_called:
        return MISSING
    if path in ("typer.Typer", "click.Group"):
        return Command(call.text(0, "name") or "", is_typer=callee.name == "Typer")
    if path == "fire.Fire":
        members = call.scope.variables if first is None and call.scope else first
        return _fire(members, command_line(None, call), call)
    return MISSING


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    given, group = decorator.called or at.given(), decorator.parent
    is_click = decorator.path.partition(".")[0] in _CLICK
    declared = at.machine.state(_Declared).options
    if is_click and decorator.name in ("option", "argument") and given.args:
        declared.setdefault(function.node, []).extend(reversed(_click_options(decorator.name, given)))
        _set_defaults(function, declared[function.node][::-1], at)
        return function
    if decorator.name not in ("command", "group", "callback"):
        return MISSING
    is_typer = group.is_typer if isinstance(group, Command) else decorator.path.startswith("typer.")
    if not (is_click or is_typer or isinstance(group, Command)):
        return MISSING
    options = _signature_options(function, at) if is_typer else _with_undeclared(function, declared)
    command = _command(function, given.text(0, "name") or function.name, options, at, is_typer=is_typer)
    if isinstance(command, Command) and isinstance(group, Command):
        if decorator.name == "callback":
            group.function, group.options = function, options
        else:
            group.commands[_spelled(command.name)] = command
    return function if is_typer else command


def _command(function: Function, name: str, options: list[Option], at: Call, *, is_typer: bool) -> Value:
    if inputs_of(at).received:
        return Command(name, function=function, options=options, is_typer=is_typer)
    if is_typer:
        _set_defaults(function, options, at)
    return function


def _set_defaults(function: Function, options: list[Option], at: Call) -> None:
    if inputs_of(at).received is None:
        line = command_line(None, at)
        start = next((n + 1 for n, word in enumerate(line.words) if _spelled(word) == _spelled(function.name)), 0)
        is_meant = start or not (line.words and line.words[0].replace("-", "").isalpha() and line.words[0][0] != "-")
        line = line._replace(words=line.words[start:] if is_meant else ())
        function.defaults |= parse(options, line, at).values(options, at)


def _spelled(name: str) -> str:
    """The function `load_orders_cmd` is the command `load-orders`, or in older releases `load_orders_cmd`."""
    return str(name).lower().replace("_", "-").removesuffix("-command").removesuffix("-cmd")


def _click_options(kind: str, given: Call) -> list[Option]:
    def get(name: str) -> Value:
        return given.get(None, name)

    spellings = [str(given.as_text(arg)) for arg in given.args]
    flags = [flag.strip() for spelling in spellings if spelling.startswith("-") for flag in spelling.split("/")[:1]]
    negations = tuple(spelling.partition("/")[2].strip() for spelling in spellings if "/" in spelling)
    stated = next((spelling for spelling in spellings if not spelling.startswith("-")), None)
    count, default = get("nargs"), get("default")
    option = Option(
        name_of([stated] if stated else flags).lower(),
        tuple(flags),
        "*" if count == -1 else count if type(count) is int else 1,
        given.invoke(default) if isinstance(default, Function) else default,
        repeats=get("multiple") is True,
        is_required=kind == "argument" or any(get(name) is not None for name in ("required", "prompt", "callback")),
        kind=get("type"),
        variable=next(iter(map(given.as_text, flattened([get("envvar")]))), ""),
    )
    if get("is_flag") is True or get("count") is True or negations or get("flag_value") is not None:
        option.count, option.const = 0, True if get("flag_value") is None else get("flag_value")
        option.default = option.const if default is True else default or False
    return [option, *([Option(option.name, negations, 0, const=False)] if negations else [])]


def _with_undeclared(function: Function, declared: dict[ast.AST, list[Option]]) -> list[Option]:
    """A decorator of the project's own may add options. Each parameter is taken to have the flag of its name."""
    options = declared.get(function.node, [])[::-1]
    passed = any(mark.startswith("pass_") for mark in function.marks) + function.supplied
    others = (name for name in function.parameters[passed:] if all(option.name != name for option in options))
    return options + [Option(name, _flags_of(name), is_required=True) for name in others]


def _flags_of(name: str) -> tuple[str, ...]:
    return f"--{name.replace('_', '-')}", f"--{name}"


def _signature_options(function: Function, at: Call) -> list[Option]:
    """To typer, a parameter with a default is an option and any other an argument, unless it is declared otherwise."""
    options = []
    for parameter in (*function.node.args.args, *function.node.args.kwonlyargs):
        name, default = parameter.arg, function.defaults.get(parameter.arg, MISSING)
        annotation = ast.unparse(parameter.annotation) if parameter.annotation else ""
        if annotation.endswith("Context"):
            continue
        kind, stated = _annotated(parameter, function, at)
        if isinstance(default, Unknown) and default.name in _TYPER_PARAMETERS and (given := default.called):
            kind, stated, default = default.name, given.given(*given.args[1:], **given.kwargs), given.get(0, "default")
        flags = [part for flag in stated.args if isinstance(flag, Text) for part in flag.split("/")]
        option = Option(
            name, variable=stated.text(None, "envvar") or "", default=None if default is MISSING else default
        )
        option.is_required = default is MISSING or isinstance(default, Unknown)
        type_words = annotation.removeprefix("Annotated[").partition(",")[0].lower()
        option.kind = "int" if type_words == "int" else "float" if type_words == "float" else None
        if kind == "Argument" or (not kind and default is MISSING):
            option.count = "*" if "list[" in type_words else 1 if option.is_required else "?"
        else:
            option.flags, option.repeats = tuple(flags) or _flags_of(name), "list[" in type_words
        options.append(option)
        if option.flags and ("bool" in type_words or isinstance(default, bool)):
            negations = tuple(flag for flag in flags if flag.startswith("--no")) or _flags_of(f"no_{name}")
            option.count = 0
            options.append(Option(name, negations, 0, const=False))
    return options


def _annotated(parameter: ast.arg, function: Function, at: Call) -> tuple[str, Call]:
    """The kind and the literal arguments in `Annotated[str, typer.Option("--into", envvar="INTO")]`."""

    def literal(node: ast.expr) -> Value:
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        return function.source.literal(ast.literal_eval(node), node) if is_text else None

    for node in ast.walk(parameter):
        if isinstance(node, ast.Call) and (kind := ast.unparse(node.func).rpartition(".")[2]) in _TYPER_PARAMETERS:
            named = {keyword.arg: literal(keyword.value) for keyword in node.keywords if keyword.arg}
            return kind, at.given(*map(literal, node.args), **named)
    return "", at.given()


def _fire(target: Value, line: CommandLine, call: Call) -> Value:
    """Each word picks a member until a function is reached, whose parameters are given by flag or by position."""
    words = list(line.words)
    if isinstance(target, Class):
        constructor = target.member("__init__", target, call)
        options = _fire_options(replace(constructor, receiver=target)) if isinstance(constructor, Function) else []
        target = target.call(call.given(**parse(options, line, call).given))
    while not isinstance(target, Function) and (word := next((word for word in words if word[:1] != "-"), None)):
        members = [other for other in words if other[:1] != "-" and _fire_member(target, other, call) is not None]
        if not members:
            return None
        word = members[0]
        target, words = _fire_member(target, word, call), words[words.index(word) + 1 :]
        target = target.call(call.given()) if isinstance(target, Class) else target
    if not isinstance(target, Function):
        return None
    options = _fire_options(target)
    given = parse([*options, Option("", count="*")], CommandLine(words), call).given
    plain, unnamed = given.pop("", []), (option.name for option in options if option.name not in given)
    return target.call(call.given(**given | dict(zip(list(unnamed), plain, strict=False))))


def _fire_member(owner: Value, word: str, call: Call) -> Value:
    name = word.replace("-", "_")
    found = (
        loaded(owner.get(word, owner.get(name)))
        if isinstance(owner, dict)
        else call.machine.attribute(owner, name, call)
    )
    return found if isinstance(found, Function | Class | Instance | dict) else None


def _fire_options(function: Function) -> list[Option]:
    names = function.parameters[function.receiver is not MISSING :]
    return [Option(name, _flags_of(name), "?") for name in names]
