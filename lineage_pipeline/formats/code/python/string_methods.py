"""Evaluates the methods of strings and of paths. A path is treated as a string."""

import posixpath
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence

from lineage_pipeline.formats.code.python.enums import member_of
from lineage_pipeline.formats.code.python.optionals import method_of_present
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Count,
    CountedList,
    Unknown,
    Value,
    dotted,
    listed,
    options_of,
)
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.datasets.queries import names_sql_file
from lineage_pipeline.sdk.files.paths import below, parent_of
from lineage_pipeline.sdk.model import Confidence
from lineage_pipeline.sdk.templating import around_holes, may_cut, outside_holes
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FORMATTED, LONGEST_TEXT, Text, joined

_FIELD = re.compile(r"\{\{|\}\}|\{(?P<name>\w*)(?P<rest>(?:\.\w+|\[[^\]{}]*\])*)(?:![rsa])?(?P<spec>:[^{}]*)?\}")
_PERCENT = re.compile(r"%%|%n|%(?:\((?P<name>\w+)\)|(?P<number>\d)\$)?[-#0 +]*\d*(?:\.\d+)?[sdifr]")
_WIDTH = re.compile(r"0\dd?")
_OF_THE_PROGRAM = re.compile(r"argv|__|get(?:source)?file|executable|script")
_REPEATED_GROUP = re.compile(r"(?<!\\)\)[*+{]")
_MOST_REPEATS = 4
_DOLLAR = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_PLAIN: dict[str, Callable[..., str]] = {
    **{
        name: getattr(str, name)
        for name in (
            "lower",
            "upper",
            "strip",
            "lstrip",
            "rstrip",
            "removeprefix",
            "removesuffix",
            "title",
            "capitalize",
            "casefold",
        )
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
_QUOTED_CHARACTER = re.compile(r"\\(\W)|\[([^\w^])\]")
_UNCHANGED = frozenset({
    "resolve", "absolute", "expanduser", "as_posix", "encode", "decode", "toString", "as_string", "bindparams",
    "execution_options", "columns", "toPath", "toFile", "getPath", "intern", "normalize", "toASCIIString", "toUri",
    "toURI", "getURI", "getFile",
})  # fmt: skip
# On the JVM, a resource gives its content by the first, and the content of a SQL file goes through the second.
_READS_RESOURCE = ("getInputStream", "openStream", "getContentAsString")
_READS_STREAM = ("lines", "collect", "getLines", "mkString", "readAllBytes", "useDelimiter", "next")
# A path is the first argument of these, as it is of `open`.
_FILE_METHODS = frozenset(
    {
        "open",
        "read_text",
        "read_bytes",
        "write_text",
        "write_bytes",
        "glob",
        "rglob",
        "iterdir",
        "walk",
        "is_dir",
        "is_file",
        "exists",
    }
)


def folder_of(path: Text, at: Call) -> Text:
    """An unknown path lies in an unknown folder, and not in the working one. The program's own path is an exception."""
    holes = at.recorder.holes
    if holes.is_whole(path) and not _OF_THE_PROGRAM.search(holes.restore(path)):
        return at.recorder.hole("folder", at.place)
    return parent_of(path)


def is_pattern(text: Text) -> bool:
    """What `glob` gives for data files stands for many names, so it decides no test."""
    return "*" in text and len(text) > 1 and " " not in text


def is_quick_pattern(pattern: str) -> bool:
    """On a short text, a regular expression cannot run long if it repeats no group and has few repeats."""
    return not _REPEATED_GROUP.search(pattern) and sum(map(pattern.count, "*+{")) <= _MOST_REPEATS


def formatted(value: Value, spec: str, at: Call) -> Value:
    """A number as a specification such as `02d` shows it. Any other value stays as it is."""
    return Text(format(value, spec), at.place) if type(value) is int and _WIDTH.fullmatch(spec) else value


def attribute(text: Text, name: str, at: Call) -> Value:
    if name != "value" and (member := member_of(text, at)):
        return member.attribute(name, at)
    last = text.part(text.rstrip("/").rfind("/") + 1, len(text.rstrip("/")))
    match name:
        case "parent":
            return folder_of(text, at)
        case "parents":
            parents = [folder_of(text, at)]
            while len(parents) < 8:
                parents.append(folder_of(parents[-1], at))
            return parents
        case "name":
            return last
        case "parts":
            return [part for part in _split(text, "split", [Text("/", at.place)]) if part]
        case "stem" | "suffix" if not at.recorder.holes.occurs_in(last.rpartition(".")[2]):
            return last.changed(posixpath.splitext(last)[name == "suffix"])
        case "value" | "path":
            return text
    return method(text, name, at.given()) if at.source.is_jvm else Unknown(name)


def method(text: Text, name: str, call: Call) -> Value:
    known = all(isinstance(arg, Text | int) for arg in call.args)
    if (member := member_of(text, call)) and any(name in ancestor.members for ancestor in member.of.lineage()):
        return member.method(name, call)
    if name in _UNCHANGED:
        return text
    if name in _FILE_METHODS:
        return dotted(f"pathlib.{name}").call(call.given(text, *call.args, **call.kwargs))
    if name in _PLAIN and known:
        try:
            value = around_holes(text, lambda plain: _PLAIN[name](plain, *call.args))
            return text.part(len(text) - len(value)) if name in _KEEP_THE_END else text.changed(value)
        except TypeError:
            return Unknown(name)
    match name:
        case _ if name in _READS_RESOURCE:
            return dotted("Files.readString").call(call.given(text))
        case _ if name in _READS_STREAM and names_sql_file(text.main_file()):
            return text
        case "zfill" if type(width := call.get(0)) is int and width < 10:
            return text.changed(text.zfill(width))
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
            found = outside_holes(text, re.finditer(re.escape(old), text))
            return text.substituted(((*at.span(), new) for at in found), CONSTANT_ELSEWHERE)
        case "join" if hasattr(words := call.get(0), "joined_by"):
            return words.joined_by(text, call)
        case "join":
            items = map(call.as_text, call.machine.some_elements(call.get(0), call))
            parts = [item if _is_of_sql_file(item) else item.at(call.place) for item in items]
            pieces = [piece for part in parts for piece in (text, part)][1:]
            return joined(pieces or [Text("", call.place)], CONSTANT_ELSEWHERE)
        case "concat":
            return joined([text, call.as_text(call.get(0))], CONSTANT_ELSEWHERE)
        case "split" if call.source.is_jvm and (quoted := _QUOTED_CHARACTER.fullmatch(str(call.get(0)))):
            # The JVM splits at a pattern, in which a dot or a bar has to be quoted.
            return _split(text, name, [quoted[1] or quoted[2]]) if len(call.args) == 1 else Unknown(name)
        case "split" | "rsplit" | "splitlines" | "partition" | "rpartition" if known:
            if call.recorder.holes.occurs_in(text) and not (call.args and str(call.args[0]) in text) and len(text) < 40:
                return Unknown(name)
            pieces = _split(text, name, [*call.args, *(count for count in call.kwargs.values() if type(count) is int)])
            return CountedList(pieces) if isinstance(pieces, list) and _is_spelled_out([text], call) else pieces
        case "count" | "find" | "index" | "indexOf" if len(call.args) == 1 and _is_spelled_out(
            [text, call.get(0)], call
        ):
            return Count(text.count(call.get(0)) if name == "count" else text.find(call.get(0)))
        case "startswith" | "endswith" | "startsWith" | "endsWith" if len(call.args) == 1:
            return _has_affix(text, listed(call.get(0)), name.lower(), call)
        case "relative_to" if isinstance(base := call.get(0), Text) and text.startswith(f"{base.rstrip('/')}/"):
            return text.part(len(base.rstrip("/")) + 1)
        case "with_stem":
            stem = joined([call.as_text(call.get(0)), text.part(len(posixpath.splitext(text)[0]))])
            return below(folder_of(text, call), stem)
        case "joinpath":
            return below(text, *map(call.as_text, call.args))
        case "with_name":
            return below(folder_of(text, call), call.as_text(call.get(0)))
        case "with_suffix":
            return joined([text.part(0, len(posixpath.splitext(text)[0])), call.as_text(call.get(0))])
    held = method_of_present(text, name, call) if call.source.is_jvm else MISSING
    return Unknown(name) if held is MISSING else held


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
        return _piece(formatted(value, (found["spec"] or "")[1:], call), "value" if name.isdecimal() else name, call)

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


def _is_of_sql_file(text: Text) -> bool:
    return names_sql_file(text.place.file)


def _is_spelled_out(values: Sequence[Value], call: Call) -> bool:
    """A default that a caller may replace is not, and neither is a pattern of files."""
    return all(
        isinstance(value, Text)
        and value.basis.confidence is not Confidence.SPECULATIVE
        and not (call.recorder.holes.occurs_in(value) or is_pattern(value))
        for value in values
    )


def _has_affix(text: Text, affixes: list[Value], name: str, call: Call) -> Value:
    """Known if no hole is in the way: `{folder}/a.json` ends in `.json`, but may start with anything."""
    holes = call.recorder.holes
    if not all(isinstance(affix, Text) and not holes.occurs_in(affix) for affix in affixes):
        return Unknown(name)
    length = max(map(len, affixes), default=0)
    if is_pattern(text) and "*" in (text[:length] if name == "startswith" else text[-length:]):
        return Unknown(name)
    if not (may_cut(text, 0, length) if name == "startswith" else may_cut(text, -length, None)):
        return Unknown(name)
    return getattr(text, name)(tuple(affixes))


def _split(text: Text, name: str, arguments: Sequence[Value]) -> Value:
    try:
        parts = around_holes(text, lambda plain: getattr(plain, name)(*arguments))
    except (TypeError, ValueError):
        return Unknown(name)
    pieces, position = [], 0
    for part in parts:
        position = text.find(part, position)
        pieces.append(text.part(position, position + len(part)))
        position += len(part)
    return pieces
