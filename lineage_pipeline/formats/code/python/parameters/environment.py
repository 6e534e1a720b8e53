"""Gives values to environment variables, widgets, Spark's settings and pydantic's settings."""

import re

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.functions import Class, Instance
from lineage_pipeline.formats.code.python.parameters.environment_files import stated_variable
from lineage_pipeline.formats.code.python.parameters.inputs import inputs_of, is_placeholder, overridable
from lineage_pipeline.formats.code.python.values import MISSING, Call, Either, Unknown, Value, empty_unless_given
from lineage_pipeline.sdk.files.usage import is_real_value
from lineage_pipeline.sdk.text import Text

_READS_VARIABLE = re.compile(
    r"(?:environ(?:\.copy)?\.(?:get|pop|__getitem__)|os\.getenv|System\.getenv(?:\.get\w*)?|env\.getOrElse|"
    r"^sys\.env|decouple\.config|Properties\.envOrElse|^environs?\.(?:env|Env(?:\.(?:str|path|list))?)|"
    r"^starlette\.config\.Config)$"
)
_SETS_VARIABLE = re.compile(r"environ(?:\.copy)?\.(?:__setitem__|setdefault|update)$")
_SPARK_SETTINGS = re.compile(r"(?:\bconf|getConf|SparkConf|_conf)\.[gs]et$")
_DECLARES_WIDGET = ("text", "dropdown", "combobox", "multiselect")
# A handler's event or a task's context, of which code may state defaults.
_GIVEN_AT_RUN_TIME = ("kwargs", "event", "params", "context.op_config")
NAMES = frozenset({
    "get", "pop", "__getitem__", "__setitem__", "setdefault", "update", "getenv", "getOrElse", "getOrDefault", "env",
    "Env", "EnvVar", "Config", "str", "path", "list",
    "config", "envOrElse", "set", "getProperty", "getAll", "getArgument", "getCurrentBindings", *_DECLARES_WIDGET,
})  # fmt: skip


def rule(callee: Unknown, call: Call) -> Value:
    if callee.name == "__setitem__" or not isinstance(call.get(0), Either):
        return _for_one_key(callee, call)
    return call.machine.each_way(call, lambda way: _for_one_key(callee, way))


def _for_one_key(callee: Unknown, call: Call) -> Value:
    name, path, inputs = callee.name, callee.path, inputs_of(call)
    is_widget = callee.parent is not None and callee.parent.name == "widgets"
    if (name == "getAll" and is_widget) or name == "getCurrentBindings":
        given = inputs.received.named() if inputs.received else {}
        values = {call.written(key): widget(key, None, call) for key in {**inputs.widgets, **given}}
        return values if given else MISSING
    if (key := call.get(0, "key", "name")) is None:
        return MISSING
    default = call.get(1, "default", "default_var", "defaultValue")
    if name in ("Env", "Config") and not callee.called:  # This makes the object, and calling that reads a variable.
        return MISSING
    if _READS_VARIABLE.search(path):
        return variable(call.as_text(key), default, call)
    if _SETS_VARIABLE.search(path):
        return _set_variables(name, key, call)
    if path.endswith("taskValues.get"):
        return overridable(call.as_text(call.get(1, "key")), call.get(2, "default"), call)
    if path == "dagster.EnvVar":
        return variable(call.as_text(key), None, call)
    if name == "get" and callee.parent and callee.parent.path in _GIVEN_AT_RUN_TIME and isinstance(default, Text):
        return overridable(call.as_text(key), default, call) if default else MISSING
    if path.endswith("Variable.get") and path.startswith("prefect"):
        return overridable(call.as_text(key), default, call)
    if is_widget and name in _DECLARES_WIDGET:
        inputs.widgets.setdefault(call.as_text(key), default)
        return None
    if (is_widget and name in ("get", "getArgument")) or path == "getArgument":
        return widget(call.as_text(key), default, call)
    if path.endswith("System.getProperty"):
        return setting(call.as_text(key), default, call)
    if _SPARK_SETTINGS.search(path) and isinstance(key, Text) and re.search(r"(?i)spark|\bsc\b|^conf\.", path):
        if name == "get":
            return setting(key, default, call)
        call.machine.store(inputs.spark_settings, key, call.get(1, "value"))
    return MISSING


def variable(name: str, default: Value, call: Call) -> Value:
    """One that the caller does not set may still be set where the code runs."""
    inputs = inputs_of(call)
    if name in inputs.environment:
        return inputs.environment[name]
    if inputs.received and (given := inputs.received.variable(name)) is not None:
        return given
    if isinstance(default, Text) and "$" not in default and is_placeholder(default):
        default = None
    value = overridable(name, default or stated_variable(name, call) or default, call)
    if isinstance(value, Unknown) and inputs.received is None:
        example = inputs.example(call).environment.get(name)
        return example if example and is_real_value(name, example) else value
    return value


def widget(name: str, default: Value, call: Call) -> Value:
    """A job's parameter that is empty is there to be filled in, just as an empty default is."""
    inputs = inputs_of(call)
    if inputs.received and (given := inputs.received.value(name)) is not None:
        return given or empty_unless_given(name, call)
    return overridable(name, inputs.widgets.get(name, default), call)


def setting(name: str, default: Value, call: Call) -> Value:
    """One of Spark, or a property of the JVM."""
    inputs = inputs_of(call)
    if name in inputs.spark_settings:
        return inputs.spark_settings[name]
    given = inputs.received.value(name) if inputs.received else None
    return overridable(name, default, call) if given is None else given


def passed_on(stated: Value, call: Call) -> dict[str, Text]:
    """The environment of a program that the code starts: its own, and what it has `stated` for that program."""
    inputs = inputs_of(call)
    is_replaced = isinstance(stated, dict) and "**" not in stated
    own = {} if is_replaced else {**(inputs.received.environment() if inputs.received else {}), **inputs.environment}
    if isinstance(stated, Unknown) and stated.name == "dict" and stated.called:
        stated = dict(stated.called.kwargs)
    passed = own | as_dict(stated)
    return {str(name): call.as_text(value, str(name)) for name, value in passed.items() if name != "**"}


def fill_settings(instance: Instance, call: Call) -> None:
    """Each field of pydantic's `BaseSettings` that the code does not pass comes from the variable of its name."""
    base = instance.of.foreign_base
    if base is None or base.name != "BaseSettings":
        return
    received, prefix = inputs_of(call).received, _prefix_of(instance.of, call)
    for name in {name for ancestor in instance.of.lineage() for name in ancestor.fields} - instance.attributes.keys():
        default, alias = instance.of.member(name, instance, call), None
        if isinstance(default, Unknown) and default.name == "Field" and default.called:
            default, alias = (
                default.called.get(0, "default"),
                default.called.text(None, "validation_alias", "alias", "env"),
            )
        key = alias or prefix + name
        given = (received.variable(spelling) for spelling in (key.upper(), key.lower())) if received else ()
        if (value := next(filter(None, given), None)) is not None:
            is_text = default is MISSING or default is None or isinstance(default, Text | Unknown)
            call.machine.store(instance.attributes, name, value if is_text else Unknown(name))
        elif isinstance(default, Text):
            call.machine.store(instance.attributes, name, overridable(name, default, call))


def _prefix_of(settings: Class, call: Call) -> str:
    config = settings.member("model_config", settings, call)
    if isinstance(config, Unknown) and config.called:
        config = dict(config.called.kwargs)
    elif isinstance(inner := settings.member("Config", settings, call), Class):
        config = inner.members
    prefix = config.get("env_prefix") if isinstance(config, dict) else None
    return str(prefix) if isinstance(prefix, Text) else ""


def _set_variables(method: str, key: Value, call: Call) -> Value:
    environment = inputs_of(call).environment
    if method == "update":
        for name, value in as_dict(key).items():
            call.machine.store(environment, name, value)
        return None
    name = call.as_text(key)
    value = variable(name, call.get(1), call) if method == "setdefault" else call.get(1)
    call.machine.store(environment, name, value)
    return value
