"""Expands a shell word's quotes and variables. A value that is only known at run time becomes a hole."""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from tree_sitter import Node

from lineage_pipeline.formats.code.shell.invocation import Stream
from lineage_pipeline.formats.code.shell.listings import numbers
from lineage_pipeline.formats.code.syntax_trees import text_of
from lineage_pipeline.sdk.files.paths import own_path
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import ByteOffsets
from lineage_pipeline.sdk.templating import around_holes
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FROM_ENVIRONMENT, Text, joined, separated

Variables = dict[str, list[Text]]

_REFERENCE = re.compile(
    r"\\(?P<escaped>[$`\\\n\"])|\$\{(?P<braced>[^{}]*)\}|\$(?P<bare>[A-Za-z_]\w*|[\d@*])|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`"
)
_PARAMETER = re.compile(
    r"(?P<name>\w+|[@*])(?:\[(?P<index>[^\]]*)\])?(?P<operator>:?[-=?+]|%%?|##?|\^\^|,,|//?)?(?P<operand>.*)", re.DOTALL
)
_WHOLE_LIST = re.compile(r'"?\$(?:\{(\w+)\[[@*]\]\}|\{?([@*])\}?)"?')
_BRACES = re.compile(r"\{([\w.-]+(?:,[\w.-]+)+)\}")
_RANGE = re.compile(r"\{(\d+)\.\.(\d+)\}")
_CHOICE = re.compile("[^,]+")


class Words:
    """Expands words. `substitute` gives the text that a command prints, if that is known, or else its data."""

    def __init__(
        self, recorder: Recorder, script: Text, variables: Variables, substitute: Callable[[Node], Stream]
    ) -> None:
        self._recorder = recorder
        self._script = script
        self._offsets = ByteOffsets(script)
        self._variables = variables
        self._substitute = substitute

    def written(self, node: Node, trim: int = 0) -> Text:
        start, end = self._offsets.character(node.start_byte), self._offsets.character(node.end_byte)
        return self._script.part(start + trim, end - trim)

    def split(self, node: Node) -> list[Text]:
        """An unquoted variable may hold several words."""
        if (whole := _WHOLE_LIST.fullmatch(text_of(node))) and (name := whole[1] or "@") in self._variables:
            return self._variables[name]
        if node.type == "array":
            return [word for child in node.named_children if child.type != "comment" for word in self.split(child)]
        word = self.one(node)
        if node.type in ("simple_expansion", "expansion", "command_substitution"):
            return [word.part(*found.span()) for found in re.finditer(r"\S+", word)]
        if node.type in ("word", "concatenation") and "'" not in text_of(node) and (braces := _BRACES.search(word)):
            choices = _CHOICE.finditer(word, *braces.span(1))
            return [word.substituted([(*braces.span(), word.group(choice))]) for choice in choices]
        if node.type in ("brace_expression", "concatenation") and (limits := _RANGE.search(word)):
            counted = numbers(word.group(limits, 1), limits[2]) or [self._recorder.hole("number", word.place)]
            return [word.substituted([(*limits.span(), number)]) for number in counted]
        return [word]

    def one(self, node: Node, label: str = "") -> Text:
        match node.type:
            case "raw_string":
                return self.written(node, 1)
            case "ansi_c_string":
                return self.written(node, 1).part(1)
            case "concatenation" | "command_name":
                return joined([self.one(child, label) for child in node.children])
            case "command_substitution":
                printed = self._substitute(node)
                if printed.text is not None:
                    return printed.text
                label = label or text_of(node).strip("$()` ").partition(" ")[0]
                return self._recorder.hole(label, self.written(node).place, printed.frames)
            case "process_substitution":
                return self._recorder.hole("pipe", self.written(node).place, self.printed_by(node).frames)
            case "string":
                inner = node.named_children
                is_one = len(inner) == 1 and inner[0].type == "command_substitution"
                return self.one(inner[0], label) if is_one else self._quoted(node)
        return self.expanded(self.written(node))

    def printed_by(self, substitution: Node) -> Stream:
        """What the command in `<(...)` prints."""
        return self._substitute(substitution)

    def expanded(self, text: Text) -> Text:
        """As between double quotes, or in a here-document."""
        return text.substituted((*found.span(), self._reference(found, text)) for found in _REFERENCE.finditer(text))

    def _quoted(self, node: Node) -> Text:
        text, pieces, position = self.written(node, 1), [], 0
        for child in node.named_children:
            if child.type == "command_substitution" and (start := text.find(self.written(child), position)) >= 0:
                pieces += [self.expanded(text.part(position, start)), self.one(child)]
                position = start + len(self.written(child))
        return joined([*pieces, self.expanded(text.part(position))])

    def _reference(self, found: re.Match[str], text: Text) -> str:
        if found["escaped"]:
            return found["escaped"].replace("\n", "")
        place = text.span(*found.span())
        parameter = _PARAMETER.fullmatch(found["braced"] or found["bare"] or "")
        if parameter is None:
            return self._recorder.hole(found[0].strip("$()`{}#! ").partition(" ")[0], place)
        name, operator, index = parameter["name"], parameter["operator"] or "", parameter["index"] or ""
        if name in ("0", "BASH_SOURCE"):
            value = own_path(place)
        elif index not in ("", "@", "*") and not index.isdecimal():
            return self._recorder.hole(name, place)
        elif words := self._variables.get(name):
            chosen = words[int(index) : int(index) + 1] or words if index.isdecimal() else words
            value = (
                separated(" ", chosen, CONSTANT_ELSEWHERE)
                if len(chosen) > 1
                else chosen[0].weakened(CONSTANT_ELSEWHERE)
            )
        elif operator.endswith(("-", "=")) and parameter["operand"]:
            default = text.group(found, "braced").part(parameter.start("operand"))
            return self.expanded(default.stripped("'\"")).weakened(FROM_ENVIRONMENT)
        else:
            return self._recorder.hole(name, place)
        return (
            _edited(value, operator, parameter["operand"])
            if operator or not parameter["operand"]
            else self._recorder.hole(name, place)
        )


def _edited(value: Text, operator: str, operand: str) -> Text:
    if operator in ("^^", ",,"):
        return value.changed(value.upper() if operator == "^^" else value.lower())
    if operator.startswith("/"):
        old, _, new = operand.partition("/")
        count = -1 if operator == "//" else 1
        return value.changed(around_holes(value, lambda plain: plain.replace(old, new, count))) if old else value
    if operator[:1] not in ("%", "#") or len(value) > 500 or operand.count("*") > 2:
        return value
    length = len(around_holes(value, lambda plain: _trimmed(plain, operator, operand)))
    return value.part(len(value) - length) if operator[0] == "#" else value.part(0, length)


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """As `${value#pattern}`, `${value%pattern}` and their doubled forms."""
    cuts = range(len(value) + 1) if operator in ("#", "%%") else range(len(value), -1, -1)
    if operator[0] == "#":
        return value[next((at for at in cuts if fnmatchcase(value[:at], pattern)), 0) :]
    return value[: next((at for at in cuts if fnmatchcase(value[at:], pattern)), len(value))]
