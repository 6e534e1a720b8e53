"""The option parsers of Java and Scala: scopt, Scallop, picocli, JCommander, args4j, Commons CLI and Flink's."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.optionals import Absent
from lineage_pipeline.formats.code.python.parameters.argv import command_line
from lineage_pipeline.formats.code.python.parameters.environment import setting, variable
from lineage_pipeline.formats.code.python.parameters.inputs import NotGiven, overridable
from lineage_pipeline.formats.code.python.parameters.options import Option, name_of, parse
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, flattened
from lineage_pipeline.sdk.text import Text

# The calls that the translations make of an annotated field, of a Scallop option, and of a parameter of settings.
ANNOTATED_OPTION = "@Option"
SCALLOP_OPTION = "@opt"
OF_SETTINGS_TYPE = "@Settings"


@dataclass
class _Declared:
    """scopt's options with their actions, and the spellings of each option of Commons CLI."""

    actions: list[tuple[Option, Value]] = field(default_factory=list)
    spellings: dict[str, list[str]] = field(default_factory=dict)


def rule(callee: Unknown, call: Call) -> Value:
    return _RULES[callee.name](callee, call) if call.source.is_jvm and not callee.called else MISSING


def _flags(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{dashes}{name}" for name in names for dashes in ("--", "-"))


def _texts(values: Sequence[Value]) -> list[str]:
    return [str(value) for value in flattened(values) if isinstance(value, Text)]


def _value(name: str, flags: tuple[str, ...], default: Value, call: Call) -> Value:
    """That of one option, whatever others there are."""
    option = Option(name, flags, default=default if isinstance(default, Text) else None)
    value = parse([option], command_line(None, call), call).values([option], call)[name]
    return Absent(name, label=name) if type(value) in (Unknown, NotGiven) else value


def _annotated(callee: Unknown, call: Call) -> Value:
    """The arguments are the field's name, its flags and its default."""
    return _value(call.get(0), tuple(_texts([call.get(1)])), call.get(2), call)


def _run_command(callee: Unknown, call: Call) -> Value:
    """picocli calls the `call` or `run` of the object that it is given."""
    parser = callee.link("CommandLine")
    command = (parser.called or call).get(0) if parser else None
    if not isinstance(command, JvmObject):
        return MISSING
    return command.method("call" if "call" in command.scope.variables else "run", call.given())


def _note_spellings(callee: Unknown, call: Call) -> Value:
    """`addOption("t", "table", true, ...)`, `new Option("t", "table", true, ...)`, `builder("t").longOpt("table")`."""
    if callee.name == "longOpt":
        short = callee.call_of("builder")
        names = _texts([short.get(0) if short else None, call.get(0)])
    else:
        names = _texts(call.args[:2]) if len(call.args) == 4 else []
    call.machine.state(_Declared).spellings |= dict.fromkeys(names, names)
    return MISSING


def _asked_for(callee: Unknown, call: Call) -> Value:
    """Commons CLI's `getOptionValue`, the getters of Flink's `ParameterTool`, and Scala's `sys.env.get`."""
    if callee.path in ("sys.env.get", "sys.props.get") and isinstance(key := call.get(0), Text):
        value = (variable if "env" in callee.path else setting)(key, None, call)
        return Absent(key, label=key) if type(value) is Unknown else value
    is_parser = callee.name == "getOptionValue" or "ParameterTool.fromArgs" in callee.path
    if not is_parser or not isinstance(name := call.get(0), Text):
        return MISSING
    names = call.machine.state(_Declared).spellings.get(name, [name])
    return _value(name_of(names[::-1]), _flags(names), call.get(1), call)


def _or_default(callee: Unknown, call: Call) -> Value:
    """`args.lift(0).getOrElse("x")`, and `Optional.ofNullable(System.getenv("TABLE")).orElse("x")`."""
    if callee.path == "sys.props.getOrElse":
        return setting(call.as_text(call.get(0)), call.get(1), call)
    owner = callee.parent
    if owner is None or len(call.args) != 1 or not isinstance(default := call.get(0), Text):
        return MISSING
    is_variable = owner.parent is None and owner.name.isupper() and not owner.called
    return overridable(owner.name, default, call) if is_variable or owner.path.startswith("args.") else MISSING


@dataclass(eq=False)
class _ScallopOption(Thing):
    value: Value

    def call(self, call: Call) -> Value:
        return self.value

    def attribute(self, name: str, at: Call) -> Value:
        return at.machine.attribute(self.value, name, at)

    def method(self, name: str, call: Call) -> Value:
        return self.value if name == "apply" else call.machine.method(self.value, name, call)


def _scallop(callee: Unknown, call: Call) -> Value:
    """The arguments are the name of the `val`, which gives `--target-table` for `targetTable`, and its `opt(...)`."""
    name, stated = call.get(0), getattr(call.get(1), "called", None)
    if stated is None:
        return call.get(1)
    long = stated.get(0, "name") or re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", name).lower()
    flags = _flags([str(long), *_texts([stated.get(1, "short")])])
    return _ScallopOption(_value(name, flags, stated.get(3, "default"), call))


def _note_action(callee: Unknown, call: Call) -> Value:
    """scopt's `opt[String]('t', "table").action((x, c) => c.copy(table = x))`."""
    stated = callee.call_of("opt", "arg")
    if stated and (names := _texts(stated.args)):
        flags = _flags(names) if callee.link("opt") else ()
        option = Option(name_of(names[::-1]), flags, count=int("[Unit]" not in stated.code))
        call.machine.state(_Declared).actions.append((option, call.get(0)))
    return MISSING


def _parse_with_scopt(callee: Unknown, call: Call) -> Value:
    """`parser.parse(args, Config())` and `OParser.parse(parser, args, Config())`."""
    actions = call.machine.state(_Declared).actions
    if len(call.args) < 2 or not isinstance(settings := call.args[-1], JvmObject) or not actions:
        return MISSING
    options, line = [option for option, _ in actions], command_line(call.args[-2], call)
    parsed = parse(options, line, call)
    if line.is_example or parsed.is_open:
        settings = _as_defaults(settings, settings.scope.variables, call)
    values = parsed.values(options, call)
    for option, action in actions:
        changed = call.invoke(action, values[option.name], settings) if option.name in parsed.given else None
        if isinstance(changed, JvmObject):
            settings = _with_examples(settings, changed, call) if line.is_example else changed
    return settings


def _with_examples(settings: JvmObject, changed: JvmObject, call: Call) -> JvmObject:
    """A usage example only counts for a field that has no default."""
    defaults = (settings.find(name, call) for name in settings.constructor_parameters)
    pairs = zip(defaults, (changed.find(name, call) for name in settings.constructor_parameters), strict=True)
    replaced = [old for old, new in pairs if isinstance(old, Text) and old != new]
    return changed if all(map(call.recorder.holes.is_whole, replaced)) else settings


def _of_settings_type(callee: Unknown, call: Call) -> Value:
    """A parameter such as `config: Config` that unknown code has filled still has the defaults of its class."""
    kind, given = call.args
    constructor = kind.scope.variables.get("__init__") if isinstance(kind, JvmObject) else None
    if type(given) is not Unknown or not isinstance(constructor, Function) or not constructor.defaults:
        return given
    return _as_defaults(kind, constructor.defaults, call)


def _as_defaults(settings: JvmObject, values: dict[str, Value], call: Call) -> JvmObject:
    """A new object of that class, each of whose fields a run may set to something else."""

    def default(name: str) -> Value:
        value = values.get(name)
        if isinstance(value, JvmObject):
            return value
        value = None if isinstance(value, Text) and _only_describes(name, value) else value
        return Absent(name, label=name) if isinstance(value, Absent) else overridable(name, value, call)

    with call.recorder.recording(None):
        return settings.new(call.given(**{name: default(name) for name in settings.constructor_parameters}))


def _only_describes(field_name: str, default: str) -> bool:
    """scopt needs a default for each field, so `inputFile` often has one such as `path-to-input-file`."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+", field_name)}
    is_phrase = re.fullmatch(r"\w+(?:[ -]\w+)+", default) is not None
    return default == field_name or (is_phrase and not words.isdisjoint(re.split(r"[ -]", default.lower())))


_RULES: dict[str, Callable[[Unknown, Call], Value]] = {
    ANNOTATED_OPTION: _annotated,
    SCALLOP_OPTION: _scallop,
    OF_SETTINGS_TYPE: _of_settings_type,
    **dict.fromkeys(("getOrElse", "orElse"), _or_default),
    "action": _note_action,
    "parse": _parse_with_scopt,
    **dict.fromkeys(("execute", "run", "call"), _run_command),
    **dict.fromkeys(("addOption", "addRequiredOption", "Option", "longOpt"), _note_spellings),
    **dict.fromkeys(("getOptionValue", "get", "getRequired"), _asked_for),
}
NAMES = frozenset(_RULES)
