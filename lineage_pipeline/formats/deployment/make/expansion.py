"""Expands make's variables and functions."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.files.globs import matching_files
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.sql.detection import find_statement
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined, separated

_WORD = re.compile(r"\S+")
_BRACKET = re.compile(r"[(){},]")
_CALL = re.compile(r"([a-z-]+)[ \t]+")
_SUBSTITUTION = re.compile(r"([^:$]+):([^=]*)=(.*)")
_BUILT_IN = {"MAKE": "make", "RM": "rm -f", "CURDIR": ".", "PWD": ".", "SHELL": "sh", "MAKEFILE_LIST": "Makefile"}
_DEEPEST = 30


class Variable(NamedTuple):
    """One that `is_expanded` was set with `:=`. Any other is expanded wherever it is used."""

    value: Text
    is_expanded: bool = False


class Variables:
    def __init__(self, context: Context, values: dict[str, Variable], depth: int = 0) -> None:
        self.values = values
        self._context = context
        self._depth = depth

    def given(self, values: Mapping[str, Variable]) -> "Variables":
        return Variables(self._context, self.values | dict(values), self._depth + 1)

    def environment(self, names: Iterable[str]) -> dict[str, Text]:
        known = (name for name in sorted(names) if name in self.values)
        return {name: self._variable(self.values[name].value.changed(name)) for name in known}

    def expanded(self, text: Text) -> Text:
        replacements: list[tuple[int, int, str]] = []
        position = 0
        while 0 <= (start := text.find("$", position)) < len(text) - 1:
            self._context.budget.spend()
            position = _end_of_reference(text, start)
            inside = text.part(start + 1, position) if position == start + 2 else text.part(start + 2, position - 1)
            replacements.append((start, position, "$" if inside == "$" else self._reference(inside)))
        return text.substituted(replacements, CONSTANT_ELSEWHERE)

    def _reference(self, inside: Text) -> Text:
        if self._depth > _DEEPEST:
            return inside.part(0, 0)
        self._depth += 1
        try:
            if call := _CALL.match(inside):
                rest = inside.part(call.end())
                return self._function(call[1], [rest] if call[1] == "shell" else list(_arguments(rest)))
            if found := _SUBSTITUTION.fullmatch(inside):
                stem = Text("" if "%" in found[2] else "%", inside.place)
                old, new = (joined([stem, self.expanded(inside.group(found, at))]) for at in (2, 3))
                return _each_word(self._variable(inside.group(found, 1)), lambda word: _replaced(word, old, new))
            return self._variable(self.expanded(inside))
        finally:
            self._depth -= 1

    def _variable(self, name: Text) -> Text:
        """One that is not set may come from the command line or the environment, so it is a hole."""
        variable = self.values.get(name)
        if variable is None or classify(name) is Naming.SECRET:
            is_argument = name.isdecimal() or name.endswith(("FLAGS", "ARGS", "OPTS"))
            known = "" if is_argument else _BUILT_IN.get(name)
            return self._context.recorder.hole(name, name.place) if known is None else Text(known, name.place)
        return variable.value if variable.is_expanded else self.expanded(variable.value)

    def _function(self, name: str, written: list[Text]) -> Text:
        nothing = written[0].part(0, 0)
        if name == "foreach" and len(written) == 3:
            variable, items = written[0].strip(), self.expanded(written[1])
            return _each_word(items, lambda word: self.given({variable: Variable(word, True)}).expanded(written[2]))
        if name == "if":
            arms = [*written[1:], nothing, nothing]
            return self.expanded(arms[0] if self.expanded(written[0]).strip() else arms[1])
        arguments = [self.expanded(argument) for argument in written]
        first, last = arguments[0], arguments[-1]
        match name, len(arguments):
            case "call", _:
                given = {str(at): Variable(argument, True) for at, argument in enumerate(arguments)}
                return self.given(given)._variable(first.stripped())
            case "subst", 3 if first:
                return last.substituted((*found.span(), arguments[1]) for found in re.finditer(re.escape(first), last))
            case "patsubst", 3:
                return _each_word(last, lambda word: _replaced(word, first.stripped(), arguments[1].stripped()))
            case "addprefix" | "addsuffix", 2:
                return _each_word(last, lambda word: joined([first, word] if name == "addprefix" else [word, first]))
            case "filter" | "filter-out", 2:

                def fits(word: Text) -> bool:
                    return any(stem_of(word, pattern) is not None for pattern in first.split())

                return _each_word(last, lambda word: word if fits(word) == (name == "filter") else nothing)
            case "notdir", _:
                return _each_word(last, lambda word: word.part(word.rfind("/") + 1))
            case "dir", _:
                return _each_word(last, lambda word: word.part(0, word.rfind("/") + 1) or word.changed("./"))
            case "basename", _:
                return _each_word(last, lambda word: word.changed(posixpath.splitext(word)[0]))
            case "wildcard", _:
                return _each_word(last, self._matches)
            case "firstword" | "lastword", _:
                return (split_words(last) or [nothing])[0 if name == "firstword" else -1]
            case "word", 2 if first.strip().isdecimal():
                return next(iter(split_words(last)[int(first) - 1 :]), nothing)
            case "or", _:
                return next((argument for argument in arguments if argument.strip()), nothing)
            case "strip" | "sort" | "abspath" | "realpath", _:
                return last.stripped()
            case "info" | "warning" | "error" | "eval", _:
                return nothing
            case "shell", 1 if last.strip() == "pwd":
                return last.changed(".")
            case "shell", 1 if find_statement(last) is not None:
                self._context.recorder.run_shell(last)
        label = re.search(r"[a-z][\w-]*", last) if name == "shell" else None
        return self._context.recorder.hole(label[0] if label else name, last.place)

    def _matches(self, pattern: Text) -> Text:
        folder = posixpath.dirname(self._context.path)
        paths = matching_files(self._context.tree, posixpath.join(folder, pattern))
        return Text(" ".join(posixpath.relpath(path, folder or ".") for path in paths), pattern.place)


def split_words(text: Text) -> list[Text]:
    return [text.group(found) for found in _WORD.finditer(text)]


def stem_of(word: Text, pattern: str) -> Text | None:
    """What `%` stands for, if the word fits the pattern."""
    before, percent, after = pattern.partition("%")
    fits = word.startswith(before) and word[len(before) :].endswith(after) if percent else word == pattern
    return word.part(len(before), len(word) - len(after)) if fits else None


def _replaced(word: Text, old: str, new: Text) -> Text:
    stem = stem_of(word, old)
    return word if stem is None else with_stem(new, stem)


def with_stem(pattern: Text, stem: Text) -> Text:
    at = pattern.find("%")
    return pattern if at < 0 else pattern.substituted([(at, at + 1, stem)])


def _each_word(text: Text, change: Callable[[Text], Text]) -> Text:
    words = list(filter(None, map(change, split_words(text))))
    return separated(" ", words) if words else text.part(0, 0)


def _end_of_reference(text: str, start: int) -> int:
    if text[start + 1] not in "({":
        return start + 2
    opening, closing, depth = text[start + 1], ")" if text[start + 1] == "(" else "}", 0
    for found in _BRACKET.finditer(text, start):
        depth += (found[0] == opening) - (found[0] == closing)
        if not depth:
            return found.end()
    return len(text)


def _arguments(text: Text) -> Iterator[Text]:
    start = depth = 0
    for found in _BRACKET.finditer(text):
        depth += (found[0] in "({") - (found[0] in ")}")
        if found[0] == "," and not depth:
            yield text.part(start, found.start())
            start = found.end()
    yield text.part(start)
