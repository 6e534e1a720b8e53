"""Finds the models, macros and config that a module of a SQLMesh project defines, and calls them as SQLMesh does."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lineage_pipeline.formats.code.python.frames.columns import Flavour, Platform
from lineage_pipeline.formats.code.python.frames.expression_frame import as_rows
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.libraries import sqlglot_trees
from lineage_pipeline.formats.code.python.libraries.sqlglot_trees import Expression, sql_of
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    CompleteDict,
    CompleteList,
    Count,
    Thing,
    Unknown,
    Value,
    dotted,
    flattened,
    options_of,
)
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.recording.definitions import DefinedModel, Definitions, Invocation, SqlCode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, separated

_DECORATOR = re.compile(r"sqlmesh\.(?:[\w.]+\.)?(model|macro)")
_KIND = re.compile(r"(\w+)Kind")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])")
_SESSIONS = {"spark": "pyspark.session", "snowpark": "snowflake.snowpark.session", "bigframe": "bigframes.pandas"}
_DEEPEST_VALUE = 8


@dataclass
class Loading:
    """Set while a module is read for SQLMesh. `bounded` does a piece of work under the evaluator's limits.

    Whether the file at hand `makes_models` is known however it is read.
    """

    makes_models: bool = False
    definitions: Definitions[Frame] | None = None
    bounded: Callable[[Callable[[], Any]], Any] = field(default=lambda work: work())


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    loading = at.machine.state(Loading)
    if not (found := _DECORATOR.fullmatch(decorator.path)):
        return MISSING
    loading.makes_models |= found[1] == "model" and not at.recorder.muted
    if loading.definitions is None:
        return MISSING
    arguments = decorator.called or at.given()
    if found[1] == "macro":
        name = arguments.text(0, "name") or function.name
        loading.definitions.macros[name.lower()] = partial(_call_macro, function, at)
        return function
    if not at.recorder.muted:
        properties = plain_data({"name": arguments.get(0), **arguments.kwargs}, at)
        run = partial(_call_sql_model if properties.get("is_sql") is True else _call_model, function, at)
        loading.definitions.models.append(DefinedModel(_own_place(properties.get("name"), at), properties, run))
    return function


def _own_place(name: object, at: Call) -> Span:
    """The model of a factory in another module is cited where the file at hand gives its name."""
    pieces = (span.spelling for _, span in name.runs) if isinstance(name, Text) else ()
    return next((span for span in (at.place, *pieces) if span.file == at.recorder.tree.path), at.recorder.here(1))


def rule(callee: Unknown, call: Call) -> Value:
    """sqlglot's builders, and a decorator that is called by hand: `model("a.b")(function)`."""
    if _DECORATOR.fullmatch(callee.path):
        if callee.called and isinstance(function := call.get(0), Function):
            return decorate(callee, function, call)
        return callee.after(call)
    return MISSING if call.machine.state(Loading).definitions is None else sqlglot_trees.rule(callee, call)


def plain_data(value: Value, at: Call, depth: int = _DEEPEST_VALUE) -> Any:
    """Lists, mappings and strings, with holes. One of SQLMesh's objects is the mapping of its arguments."""
    value = options_of(value)[-1]
    if isinstance(value, Expression):
        return value.code
    if isinstance(value, Unknown) and value.path.startswith("sqlmesh."):
        if not value.called:
            return Text(value.name, at.place)  # A member of an enum, such as `ModelKindName.FULL`.
        value = {**_implied_by_class(value.name, at), **value.called.kwargs}
    if isinstance(value, dict) and depth:
        return {key: plain_data(member, at, depth - 1) for key, member in value.items() if isinstance(key, str)}
    if isinstance(value, list) and depth:
        return [plain_data(member, at, depth - 1) for member in value]
    return at.as_text(value) if isinstance(value, Thing | list | dict) else value


def _implied_by_class(name: str, at: Call) -> dict[str, Value]:
    if kind := _KIND.fullmatch(name):
        return {"name": Text(_WORD_START.sub("_", kind[1]).upper(), at.place)}
    return {"type": Text(name, at.place)} if name.endswith("ConnectionConfig") else {}


def _call_macro(function: Function, at: Call, invocation: Invocation) -> list[Text]:
    signature = function.node.args
    annotations = {arg.arg: arg.annotation for arg in (*signature.args, *signature.kwonlyargs)}
    types = [annotations.get(name) for name in function.parameters[1:]]
    types += [signature.vararg.annotation if signature.vararg else None] * len(invocation.arguments)
    arguments = [_coerced(code, stated, at) for code, stated in zip(invocation.arguments, types, strict=False)]
    named = {key: _coerced(code, annotations.get(key), at) for key, code in invocation.named_arguments.items()}
    return _sql_results(function, at.given(_Context(invocation), *arguments, **named))


def _call_sql_model(function: Function, at: Call, invocation: Invocation) -> list[Text]:
    return _sql_results(function, _model_call(function, at, invocation))


def _sql_results(function: Function, call: Call) -> list[Text]:
    """A list gives its members with commas between, and None gives no text."""

    def printed(result: Value) -> Text:
        members = [sql_of(member, call) for member in flattened([result]) if member is not None]
        return separated(", ", members) if members else Text("", call.place)

    def results() -> list[Text]:
        return list(dict.fromkeys(map(printed, options_of(function.call(call)))))

    return call.machine.state(Loading).bounded(results) or [call.recorder.hole(function.name, call.place)]


def _call_model(function: Function, at: Call, invocation: Invocation) -> Frame:
    """The function returns a frame, or yields several."""

    def rows() -> Frame:
        at.machine.state(Platform).is_databricks = invocation.connection.dialect == "databricks"
        returned = function.call(_model_call(function, at, invocation))
        frames = [as_rows(result, at, Flavour.SPARK).frame for result in _results_in(returned)]
        return at.relational.either(frames) if frames[1:] else frames[0] if frames else at.relational.opaque([], "")

    return at.machine.state(Loading).bounded(rows) or at.relational.opaque([], "")


def _results_in(returned: Value) -> Iterator[Value]:
    """To the evaluator, `yield from ()` gives one unknown element. It stands for no rows."""
    for option in options_of(returned):
        if isinstance(option, list):
            yield from (result for member in option for result in _results_in(member))
        elif isinstance(option, Unknown) and option.path == "element" and not option.frames:
            continue
        elif option is not None:
            yield option


def _model_call(function: Function, at: Call, invocation: Invocation) -> Call:
    """A parameter that is named like a variable gets its value."""
    names = [*function.parameters[1:], *(arg.arg for arg in function.node.args.kwonlyargs)]
    given = {name: _as_value(invocation.variables[name]) for name in names if name in invocation.variables}
    return at.given(_Context(invocation), **given)


def _coerced(code: SqlCode, annotation: ast.expr | None, at: Call) -> Value:
    """A macro gets an argument as its parameter's type asks, and otherwise as an expression."""
    stated = ast.unparse(annotation).lower() if annotation else ""
    if isinstance(annotation, ast.Subscript) and re.match(r"(?:\w+\.)?optional\b", stated):
        return _coerced(code, annotation.slice, at)
    if re.match(r"(?:t\.|typing\.)?(?:list|tuple|sequence|iterable)\b", stated):
        inner = annotation.slice if isinstance(annotation, ast.Subscript) else None
        inner = inner.elts[0] if isinstance(inner, ast.Tuple) else inner
        return CompleteList(_coerced(item, inner, at) for item in ((code,) if code.items is None else code.items))
    match stated.removesuffix(" | none"):
        case "str":
            return code.name if code.constant is not None or '"' in code.text else code.text
        case "sql":
            return code.text
        case "int" | "float" | "bool" if code.constant is not None:
            return Count(code.constant) if type(code.constant) is int else code.constant
    return Expression(code)


def _as_value(data: Any) -> Value:
    if isinstance(data, SqlCode):
        return Expression(data)
    if isinstance(data, dict):
        return CompleteDict({key: _as_value(member) for key, member in data.items()})
    return CompleteList(map(_as_value, data)) if isinstance(data, list) else data


@dataclass(eq=False)
class _Context(Thing):
    """A model's `context`, a macro's `evaluator`, and the `engine_adapter` of either."""

    invocation: Invocation

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        variables = self.invocation.variables
        if name in _SESSIONS:
            return dotted(_SESSIONS[name])
        if name == "engine_adapter":
            return self
        if name == "dialect":
            return Text(self.invocation.connection.dialect or "", at.place)
        if name in ("locals", "variables"):
            return _as_value(dict(variables))
        if name in ("this_model", "this_model_fqn") and "this_model" in variables:
            return Text(variables["this_model"].text, at.place)
        return variables.get(name, Unknown(name)) if name in ("gateway", "runtime_stage", "this_env") else Unknown(name)

    def method(self, name: str, call: Call) -> Value:
        match name:
            case "var" | "blueprint_var" if isinstance(key := call.get(0, "var_name"), Text):
                variables = self.invocation.variables
                return _as_value(variables[key.lower()]) if key.lower() in variables else call.get(1, "default")
            case "resolve_table" | "table":
                table = sql_of(call.get(0, "model_name", "table"), call)
                self.invocation.tables.append(table)
                return table
            case "fetchdf" | "fetch_pyspark_df" | "fetchall" | "fetchone" | "execute":
                return call.machine.each_way(call, partial(self._run, name))
            case "parse_one" | "transform" | "resolve_tables":
                return Expression.of(sql_of(call.get(0), call))
        return Unknown(name)

    def _run(self, method: str, call: Call) -> Value:
        runner = SqlRunner(call.recorder, call.place, self.invocation.connection)
        rows = runner.run(sql_of(call.get(0, "query", "expressions"), call), keeps_rows=method != "execute").rows
        if method == "execute":
            return None
        frame = rows or call.relational.opaque([], "")
        data = Unknown("rows", frames=(frame,), is_exact=method != "fetchone")
        return Pandas(frame) if method == "fetchdf" else as_rows(data, call, Flavour.SPARK) if "df" in method else data
