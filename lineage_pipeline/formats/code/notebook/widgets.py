"""Puts a notebook's parameters into its cells: widgets into SQL, and a caller's values into the parameter cell."""

import re
from collections.abc import Iterable

from lineage_pipeline.formats.code.python.parameters.environment import widget
from lineage_pipeline.formats.code.python.parameters.inputs import inputs_of
from lineage_pipeline.formats.code.python.parameters.spark_sql import with_names
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, empty_unless_given
from lineage_pipeline.sdk.text import Text

_DECLARATION = re.compile(
    r"""\bcreate\s+widget\s+\w+\s+`?(?P<name>\w+)`?\s+default\s+(["'])(?P<default>.*?)\2""", re.IGNORECASE
)
_WIDGET_STATEMENT = re.compile(r"^[ \t]*(?:create|remove)\s+widget\s[^;\n]*;?", re.IGNORECASE | re.MULTILINE)
_JSON_ARGUMENT = re.compile(r"""[{,]\s*["'](\w+)["']\s*:\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+))""")
_RUN_ARGUMENT = re.compile(r"""\$(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")


def with_widgets(sql: Text, at: Call) -> Text:
    """`${catalog}.orders` and `IDENTIFIER(:catalog || '.orders')`, as far as the widget or Spark's setting is known."""
    inputs = inputs_of(at)
    for found in _DECLARATION.finditer(sql):
        inputs.widgets.setdefault(found["name"], sql.group(found, "default"))
    sql = sql.sub(_WIDGET_STATEMENT, lambda _: "")
    if not (inputs.widgets or inputs.spark_settings or inputs.received):
        return sql

    def value_of(name: str) -> Value:
        return inputs.spark_settings[name] if name in inputs.spark_settings else widget(name, None, at)

    return with_names(sql, value_of, value_of)


def run_arguments(line: Text) -> dict[str, Text]:
    """What `%run ./load $table="orders"` sets, or in Synapse and Fabric `%run load {"table": "orders"}`."""
    arguments = [*_RUN_ARGUMENT.finditer(line)] or _JSON_ARGUMENT.finditer(line)
    return {found[1]: line.group(found, found.lastindex or 0) for found in arguments}


def inject(variables: dict[str, Value], declared: Iterable[str], at: Call) -> None:
    """Papermill, Synapse and Fabric set the caller's values right after the cell that has `declared` the defaults."""
    for name in declared:
        if variables[name] == "":
            at.machine.store(variables, name, empty_unless_given(name, at))
    received = inputs_of(at).received
    for name, value in received.named().items() if received else ():
        default = variables.get(name)
        if isinstance(default, bool) and value.lower() in ("true", "false"):
            variables[name] = value.lower() == "true"
        elif isinstance(default, int | float | list | dict):
            variables[name] = int(value) if value.isdecimal() and len(value) < 18 else Unknown(name, label=name)
        else:
            variables[name] = value
