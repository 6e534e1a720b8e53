"""PowerCenter's transformation language."""

from dataclasses import replace

from lineage_pipeline.sdk.dataflow import input_column
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.expressions import (
    AGGREGATE,
    COMMON_FUNCTIONS,
    CONDITION,
    VALUE,
    WINDOW,
    FormulaReader,
    Language,
    arguments,
)
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.recording.recorder import Recorder

_AGGREGATES = (
    "AVG",
    "COUNT",
    "CUME",
    "FIRST",
    "LAST",
    "MAX",
    "MEDIAN",
    "MIN",
    "PERCENTILE",
    "STDDEV",
    "SUM",
    "VARIANCE",
)

TRANSFORMATION_LANGUAGE = Language(
    infix=(("OR",), ("AND",), ("=", "<>", "!=", "^=", "<", ">", "<=", ">="), ("||",), ("+", "-"), ("*", "/", "%")),
    prefix=("-", "+", "NOT", "!"),
    functions={
        **COMMON_FUNCTIONS,
        # An aggregate's last argument may choose its rows: `SUM(net, status = 'paid')`.
        **dict.fromkeys(_AGGREGATES, arguments(AGGREGATE, then=(CONDITION,))),
        **dict.fromkeys(("MOVINGAVG", "MOVINGSUM"), arguments(AGGREGATE, WINDOW, CONDITION)),
        # A lookup's arguments only choose its row, and an error's message is no value.
        **dict.fromkeys((":LKP.*", "ERROR", "ABORT"), arguments(then=(CONDITION,))),
        "CHOOSE": arguments(CONDITION),
    },
    concatenation=("||",),
    name=r"(?::|\$+)?[^\W\d][\w$#@]*",
    comment=r"(?:--|//)[^\r\n]*",
)


def language_with(functions: list[Element], recorder: Recorder) -> Language:
    """With these user-defined functions, which are called as `:UDF.name(...)`."""
    own = {f":UDF.{function.get('NAME').upper()}": arguments(*_roles(function, recorder)) for function in functions}
    known = TRANSFORMATION_LANGUAGE
    return replace(known, functions={**known.functions, **own}) if own else known


def _roles(function: Element, recorder: Recorder) -> list[Role]:
    """An argument that the body only tests is a condition."""
    reader = FormulaReader(recorder, TRANSFORMATION_LANGUAGE, lambda name: input_column(name.parts[0]))
    uses = reader.mentions(function.attribute("EXPRESSION")).uses
    values = {use.target[0].lower() for use in uses if use.role is not CONDITION and isinstance(use.target, tuple)}
    names = (argument.get("NAME").lower() for argument in function.children("MACROARGUMENT"))
    return [VALUE if name in values else CONDITION for name in names]
