"""Evaluates the methods of strings and of paths. A path is treated as a string."""

import posixpath
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence

from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, dotted, options_of
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.files.paths import below, parent_of
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FORMATTED, LONGEST_TEXT, Text, joined

_FIELD = re.compile(r"\{\{|\}\}|\{(?P<name>\w*)(?P<rest>(?:\.\w+|\[[^\]{}]*\])*)(?:![rsa])?(?P<spec>:[^{}]*)?\}")
_PERCENT = re.compile(r"%%|%n|%(?:\((?P<name>\w+)\)|(?P<number>\d)\$)?[-#0 +]*\d*(?:\.\d+)?[sdifr]")
_DOLLAR = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_PLAIN: dict[str, Callable[..., str]] = {
    **{
        name: getattr(str, name)
        for name in ("lower", "upper", "strip", "lstrip", "rstrip", "removeprefix", "removesuffix")
    },
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "trim": str.strip,
    "stripPrefix": str.removeprefix,
    "stripSuffix": str.removesuffix,
    "stripIndent": textwrap.dedent,
}
_KEEP_THE_END = ("lstrip", "removeprefix", "stripPrefix")
_MARGIN = re.compile(r"^[ \t]*\|", re.MULTILINE)
_UNCHANGED = frozenset({
    "resolve", "absolute", "expanduser", "as_posix", "encode", "decode", "toString", "as_string", "bindparams",
    "execution_options", "columns", "toPath", "toFile", "getPath", "intern",
})  # fmt: skip
# A path is the first argument of these, as it is of `open`.
_FILE_METHODS = frozenset({"open", "read_text", "read_bytes", "write_text", "write_bytes", "glob", "rglob", "iterdir"})


def attribute(text: Text, name: str, at: Call) -> Value:
    last = text.part(text.rstrip("/").rfind("/") + 1)
    match name:
        case "parent":
            return parent_of(text)
        case "parents":
            parents = [parent_of(text)]
            while len(parents) < 8:
                parents.append(parent_of(parents[-1]))
            return parents
        case "name":
            return last
        case "stem" | "suffix" if "zqhole" not in last:
            return last.changed(posixpath.splitext(last)[name == "suffix"])
        case "value":
            return text
    return method(text, name, at.given()) if at.source.is_jvm else Unknown(name)


def method(text: Text, name: str, call: Call) -> Value:
    known = all(isinstance(arg, Text | int) for arg in call.args)
    if name in _UNCHANGED:
        return text
    if name in _FILE_METHODS:
        return dotted(f"pathlib.{name}").call(call.given(text, *call.args, **call.kwargs))
    if name in _PLAIN and known:
        try:
            value = _PLAIN[name](str(text), *call.args)
            return text.part(len(text) - len(value)) if name in _KEEP_THE_END else text.changed(value)
        except TypeError:
            return Unknown(name)
    match name:
        case "stripMargin":
            return text.sub(_MARGIN, lambda _: "")
        case "formatted" | "format" if call.source.is_jvm:
            return with_percent(text, list(call.args), call)
        case "format":
            return with_fields(text, call.args, call.kwargs, call)
        case "format_map":
            return with_fields(text, (), call.get(0) if isinstance(call.get(0), dict) else {}, call)
        case "substitute" | "safe_substitute":
            values = {**call.get(0), **call.kwargs} if isinstance(call.get(0), dict) else call.kwargs
            marks = (found for found in _DOLLAR.finditer(text) if (found[1] or found[2]) in values)
            return text.substituted(((*at.span(), call.as_text(values[at[1] or at[2]])) for at in marks), FORMATTED)
        case "replace" | "replaceAll" if isinstance(old := call.get(0), Text) and old:
            new = call.as_text(call.get(1))
            if text.count(old) * len(new) > LONGEST_TEXT:
                raise TooMuchWork
            return text.substituted(((*at.span(), new) for at in re.finditer(re.escape(old), text)), CONSTANT_ELSEWHERE)
        case "join":
            parts = [call.as_text(item).at(call.place) for item in call.machine.some_elements(call.get(0), call)]
            return joined([piece for part in parts for piece in (text, part)][1:], CONSTANT_ELSEWHERE)
        case "concat":
            return joined([text, call.as_text(call.get(0))], CONSTANT_ELSEWHERE)
        case "split" | "rsplit" | "splitlines" | "partition" | "rpartition" if known:
            return _split(text, name, call.args)
        case "startswith" | "endswith" if known and len(call.args) == 1 and "zqhole" not in text:
            return getattr(text, name)(str(call.get(0)))
        case "joinpath":
            return below(text, *map(call.as_text, call.args))
        case "with_name":
            return below(parent_of(text), call.as_text(call.get(0)))
        case "with_suffix":
            return joined([text.part(0, len(posixpath.splitext(text)[0])), call.as_text(call.get(0))])
    return Unknown(name)


def with_fields(text: Text, args: Sequence[Value], named: Mapping[str, Value], call: Call) -> Text:
    """As `str.format`."""
    position = iter(range(len(text)))

    def filled(found: re.Match[str]) -> str:
        if found["name"] is None:
            return found[0][0]
        name = found["name"] or str(next(position))
        value = args[int(name)] if name.isdecimal() and int(name) < len(args) else named.get(name, MISSING)
        for key in re.findall(r"\w+", found["rest"]) if value is not MISSING else ():
            value = call.machine.attribute(value, key, call)
        return _piece(value, found["name"] or "value", call)

    return text.substituted(((*found.span(), filled(found)) for found in _FIELD.finditer(text)), FORMATTED)


def with_percent(text: Text, given: Value, call: Call) -> Text:
    """As the `%` operator, and Java's `String.format`."""
    values = given if isinstance(given, list) else [given]
    pending = iter(values)

    def filled(found: re.Match[str]) -> str:
        if found[0] in ("%%", "%n"):
            return "%" if found[0] == "%%" else " "
        if found["name"]:
            return _piece(
                given.get(found["name"], MISSING) if isinstance(given, dict) else MISSING, found["name"], call
            )
        numbered = iter(values[int(found["number"]) - 1 :]) if found["number"] else pending
        return _piece(next(numbered, MISSING), "value", call)

    return text.substituted(((*found.span(), filled(found)) for found in _PERCENT.finditer(text)), FORMATTED)


def _piece(value: Value, label: str, call: Call) -> Text:
    return call.recorder.hole(label, call.place) if value is MISSING else call.as_text(options_of(value)[0], label)


def _split(text: Text, name: str, arguments: Sequence[Value]) -> Value:
    if "zqhole" in text and len(text) < 40:
        return Unknown(name)
    try:
        parts = getattr(str(text), name)(*arguments)
    except (TypeError, ValueError):
        return Unknown(name)
    pieces, position = [], 0
    for part in parts:
        position = text.find(part, position)
        pieces.append(text.part(position, position + len(part)))
        position += len(part)
    return pieces
