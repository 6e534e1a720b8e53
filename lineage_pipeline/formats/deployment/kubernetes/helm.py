"""Renders a Helm template as far as its chart's values go. What a named template would print is a hole."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import dig, load_yaml, section
from lineage_pipeline.sdk.files.globs import matching_files
from lineage_pipeline.sdk.files.paths import project_of
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined

_TAG = re.compile(r"\{\{(-\s)?\s*(.*?)\s*(\s-)?\}\}", re.DOTALL)
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|`[^`]*`|[()|]|[^\s()|]+')
_ASSIGNMENT = re.compile(r"(\$\w+)(?:\s*,\s*(\$\w+))?\s*:?=\s*")
_ESCAPED = re.compile(r'["\\\n]')
_OPENING = ("if", "range", "with", "define", "block")
_UNCHANGED = (
    "toString",
    "trim",
    "trunc",
    "trimSuffix",
    "required",
    "tpl",
    "int",
    "toYaml",
    "toJson",
    "indent",
    "nindent",
)
_DEEPEST = 50


class _Action(NamedTuple):
    """A tag. One that opens a block has its `body`, and what follows `else`."""

    keyword: str
    code: Text
    body: list[Text | _Action]
    otherwise: list[Text | _Action]


def rendered(text: Text, context: Context) -> Text:
    """A file of no chart is left as it is, unless it is some other tool's template. Raises `Unparsable`."""
    if "{{" not in text:
        return text
    folder = project_of(text.place.file, context.tree.find("Chart.yaml"))
    if folder is None:
        return text.sub(_TAG, lambda tag: context.recorder.hole(re.sub(r"[^\w.].*", "", tag[2]) or "value", text.place))
    overrides = matching_files(context.tree, posixpath.join(folder, "**/*values*.y*ml"))
    production = [path for path in overrides if is_production(path[len(folder) :])]
    values: Any = {}
    for path in posixpath.join(folder, "values.yaml"), *production[:1]:
        with suppress(Unparsable):
            values = _merged(values, section(load_yaml(context.tree.text(path) or "", path)))
    root = {"Values": values}
    pieces = list(_Renderer(context).render(_parsed(text), {".": root, "$": root}))
    return joined(pieces) if pieces else text.part(0, 0)


def _merged(base: Any, override: Any) -> Any:
    if isinstance(base, dict) and isinstance(override, dict):
        return base | {key: _merged(base.get(key), value) for key, value in override.items()}
    return override


def _parsed(text: Text) -> list[Text | _Action]:
    top: list[Text | _Action] = []
    # Each open block's action and the list that is being filled. `else if` continues in the same level.
    levels, position = [(_Action("", text, top, []), top)], 0
    for tag in _TAG.finditer(text):
        literal = text.part(position, tag.start())
        levels[-1][1].append(literal.part(0, len(literal.rstrip())) if tag[1] else literal)
        position = tag.end()
        while tag[3] and text[position : position + 1].isspace():
            position += 1
        code = text.group(tag, 2)
        if code.startswith("else") and len(levels) > 1:
            levels[-1] = levels[-1][0], levels[-1][0].otherwise
            code = code.part(4).stripped()
            if code:
                levels[-1][1].append(action := _Action("if", code.part(2).stripped(), [], []))
                levels[-1] = action, action.body
        elif code == "end" and len(levels) > 1:
            levels.pop()
        elif (keyword := re.split(r"\W", code)[0]) in _OPENING:
            levels[-1][1].append(action := _Action(keyword, code.part(len(keyword)).stripped(), [], []))
            levels.append((action, action.body))
        elif not code.startswith("/*"):
            levels[-1][1].append(_Action("", code, [], []))
        if max(len(levels), code.count("(")) > _DEEPEST:
            raise Unparsable(code.place.line, "it is nested too deeply")
    levels[-1][1].append(text.part(position))
    return top


class _Renderer:
    def __init__(self, context: Context) -> None:
        self._context = context

    def render(self, parts: list[Text | _Action], scope: dict[str, Any]) -> Iterator[Text]:
        is_line_start = True
        for part in parts:
            self._context.budget.spend()
            if isinstance(part, Text):
                is_line_start = part.rstrip(" ").endswith("\n") or (is_line_start and not part.strip(" "))
                yield part
                continue
            names = _ASSIGNMENT.match(part.code)
            code = part.code.part(names.end()) if names else part.code
            value = self._pipeline((code.group(token) for token in _TOKEN.finditer(code)), scope)
            if part.keyword:
                yield from self._block(part, value, [name for name in names.groups() if name] if names else [], scope)
            elif names:
                scope[names[1]] = value
            else:
                yield from self._printed(value, code, is_line_start)

    def _block(self, action: _Action, value: Any, names: list[str], scope: dict[str, Any]) -> Iterator[Text]:
        if not value:
            yield from self.render(action.otherwise, dict(scope))
        elif action.keyword == "range" and isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                bound = dict(zip(reversed(names), (item, key), strict=False))
                yield from self.render(action.body, scope | bound | {".": item})
        elif action.keyword in ("if", "with"):
            yield from self.render(action.body, scope | ({".": value} if action.keyword == "with" else {}))

    def _printed(self, value: Any, code: Text, is_line_start: bool) -> Iterator[Text]:
        """An unknown block of lines, such as a chart's labels, is left out."""
        indent = re.search(r"\b(n?)indent\s+(\d{1,2})\b", code)
        if isinstance(value, dict | list) or (indent and value is not None and "include" not in code):
            margin = " " * int(indent[2]) if indent else ""
            yield Text(f"\n{margin}" if indent and indent[1] else margin, code.place)
            yield from self._as_yaml(value, code, margin)
        elif not indent and not (is_line_start and code.startswith(("include", "template"))):
            yield self._text(value, code)

    def _as_yaml(self, value: Any, code: Text, margin: str) -> Iterator[Text]:
        self._context.budget.spend()
        if not isinstance(value, dict | list):
            yield self._text(value, code).sub(re.compile("\n"), lambda _: f"\n{margin}")
            return
        pairs = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        for at, (key, item) in enumerate(pairs):
            yield Text(f"\n{margin}" if at else "", code.place)
            yield from [Text("- ", code.place)] if key is None else [self._text(key, code), Text(": ", code.place)]
            if isinstance(item, dict | list):
                yield Text(f"\n{margin}  ", code.place)
                yield from self._as_yaml(item, code, f"{margin}  ")
            else:
                yield _quoted(self._text(item, code))

    def _text(self, value: Any, code: Text) -> Text:
        if isinstance(value, Text):
            return value.weakened(CONSTANT_ELSEWHERE)
        if isinstance(value, str | int):
            return Text(str(value).lower() if isinstance(value, bool) else str(value), code.place)
        label = re.search(r'(?<=include ")[\w.-]+|(?<=\.)\w[\w.]*', code)
        return self._context.recorder.hole(label[0] if label else "value", code.place)

    def _pipeline(self, tokens: Iterator[Text], scope: dict[str, Any]) -> Any:
        """Up to the end or to a closing bracket. Each command's value is the last argument of the next."""
        commands: list[list[tuple[Text, Any]]] = [[]]
        for token in tokens:
            if token == ")":
                break
            if token == "|":
                commands.append([])
            else:
                commands[-1].append((token, self._pipeline(tokens, scope) if token == "(" else _operand(token, scope)))
        piped: list[Any] = []
        for (first, value), *rest in filter(None, commands):
            arguments = [*(argument for _, argument in rest), *piped]
            piped = [self._call(first, arguments, commands[0][0][0] if commands[0] else first) if arguments else value]
        return piped[0] if piped else None

    def _call(self, name: Text, arguments: list[Any], code: Text) -> Any:
        first, last = arguments[0], arguments[-1]
        match name:
            case "default":
                return last if last and len(arguments) > 1 else first
            case "quote" | "squote":
                return _quoted(self._text(last, code))
            case "lower" | "upper" if isinstance(last, Text):
                return last.changed(last.lower() if name == "lower" else last.upper())
            case "printf" if isinstance(first, Text):
                rest = iter(arguments[1:])
                return first.sub(re.compile("%[sdv]"), lambda _: self._text(next(rest, None), code))
            case "eq" | "ne":
                return (first in arguments[1:]) == (name == "eq")
            case "not" | "empty":
                return not last
            case "and":
                return all(arguments)
            case "or" | "coalesce":
                return next(filter(None, arguments), None)
            case "index":
                return dig(first, *map(str, arguments[1:]))
            case "include" | "template":
                return self._context.recorder.hole(str(first), code.place)
        return (first if name == "tpl" else last) if name in _UNCHANGED else None


def _operand(token: Text, scope: dict[str, Any]) -> Any:
    if token.startswith(('"', "`")):
        return token.part(1, -1)
    if token.startswith((".", "$")):
        start, *keys = token.split(".")
        return dig(scope.get(start or "."), *filter(None, keys))
    return {"true": True, "false": False}.get(token, token if token.isdecimal() else None)


def _quoted(text: Text) -> Text:
    quote = Text('"', text.place)
    return joined([quote, text.sub(_ESCAPED, lambda found: "\\n" if found[0] == "\n" else f"\\{found[0]}"), quote])
