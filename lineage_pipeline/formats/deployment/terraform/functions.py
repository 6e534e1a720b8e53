"""The functions of Terraform's language from which names are commonly made. Any other gives an unknown value."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, product
from math import prod

from lineage_pipeline.formats.deployment.terraform.values import (
    Encoded,
    Invalid,
    Object,
    Unknown,
    Value,
    as_mapping,
    as_text,
    member,
)
from lineage_pipeline.sdk.budget import Budget
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import load_json, load_yaml
from lineage_pipeline.sdk.files.globs import matching_files
from lineage_pipeline.sdk.files.paths import file_name, parent_of
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined, separated

_VERB = re.compile(r"%(?:%|(?P<width>0\d)?(?:\[(?P<index>\d+)\])?[sdvq])")
_GROUP = re.compile(r"\$\{(\w+)\}|\$(\d+)")
_JSON_ESCAPED = re.compile(r'["\\\0-\x1f]')
# Terraform's regular expressions take linear time. Python's may not, where a repeated group repeats or branches.
_REPEATED_GROUP = re.compile(r"\)[*+{]")
_LONGEST_SEARCHED = 2_000


@dataclass
class Run:
    """One evaluation of a root module. Relative paths start at its `folder`. `trying` counts the open `try` calls.

    `more_functions` is given the calls of functions that Terraform itself does not have.
    """

    recorder: Recorder
    budget: Budget
    folder: str
    trying: int = 0
    more_functions: Callable[[str, Call], Value] = lambda name, call: Unknown(name)

    def path(self, written: str) -> str:
        """From the source's root."""
        return posixpath.normpath(posixpath.join(self.folder, written))

    def whole(self, value: Value) -> Value:
        """A text with a hole is unknown to whatever needs all of it."""
        holes = self.recorder.holes
        words = holes.words_in(value) if isinstance(value, str) else ()
        return Unknown(holes.restore(words[0]).strip("{}")) if words else value

    def item(self, collection: Value, key: Value) -> Value:
        is_listed = isinstance(collection, dict) and isinstance(key, str) and key in collection
        return member(collection, key if is_listed else self.whole(key))


@dataclass
class Call:
    arguments: list[Value]
    place: Span
    run: Run
    render: Callable[[Text, Mapping[str, Value], Run], Text]

    def text(self, at: int = 0) -> Text:
        return self.as_text(self.arguments[at])

    def as_text(self, value: Value) -> Text:
        return as_text(value, self.place, self.run.recorder)

    def items(self, at: int = 0) -> list[Value]:
        """An unknown list has one unknown item."""
        value = self.arguments[at]
        if not isinstance(value, list | Unknown):
            raise Invalid
        self.run.budget.spend(len(value) if isinstance(value, list) else 1)
        return value if isinstance(value, list) else [value]

    def pairs(self) -> list[tuple[str, Value]]:
        return sorted(as_mapping(self.arguments[0]).items(), key=lambda pair: pair[0])


def call_function(name: str, call: Call) -> Value:
    function = _OF_ANY_VALUES.get(name) or _OF_KNOWN_VALUES.get(name) or _OF_WHOLE_TEXTS.get(name)
    needed = map(call.run.whole, call.arguments) if name in _OF_WHOLE_TEXTS else call.arguments
    if name not in _OF_ANY_VALUES and (unknown := next((one for one in needed if isinstance(one, Unknown)), None)):
        return unknown
    try:
        return function(call) if function else call.run.more_functions(name, call)
    except (LookupError, TypeError, ValueError, ZeroDivisionError, re.error, Unparsable):
        raise Invalid from None


def _format(call: Call, arguments: list[Value]) -> Text:
    pattern, values = call.text(), iter(arguments)

    def filled(verb: re.Match[str]) -> str:
        if verb[0] == "%%":
            return "%"
        text = call.as_text(arguments[int(verb["index"]) - 1] if verb["index"] else next(values, None))
        if verb[0].endswith("q"):
            return _json_string(text)
        return text.changed(text.zfill(int(verb["width"]))) if verb["width"] and text.isdecimal() else text

    return pattern.substituted([(*verb.span(), filled(verb)) for verb in _VERB.finditer(pattern)], CONSTANT_ELSEWHERE)


def _format_list(call: Call) -> list[Text]:
    values = call.arguments[1:]
    rows = range(max((len(value) for value in values if isinstance(value, list)), default=1))
    return [_format(call, [value[row] if isinstance(value, list) else value for value in values]) for row in rows]


def _join(call: Call) -> Text:
    parts = [call.as_text(item).at(call.place) for item in call.items(1)]
    return separated(call.text(), parts, CONSTANT_ELSEWHERE) if parts else Text("", call.place)


def _split(call: Call) -> list[Text]:
    separator, text = call.text(), call.text(1)
    cuts = [-len(separator), *(found.start() for found in re.finditer(re.escape(separator), text)), len(text)]
    return [text.part(start + len(separator), end) for start, end in pairwise(cuts)]


def _replace(call: Call) -> Value:
    text, old, new = call.text(), call.text(1), call.text(2)
    if not (len(old) > 1 and old[0] == old[-1] == "/"):
        return text.substituted((*found.span(), new) for found in re.finditer(re.escape(old), text))
    if (pattern := _pattern(old[1:-1], text)) is None:
        return Unknown("replace")
    expansion = _GROUP.sub(lambda group: rf"\g<{group[1] or group[2]}>", new.replace("\\", "\\\\"))
    result = text.sub(pattern, lambda found: found.expand(expansion))
    holes = call.run.recorder.holes
    return result if holes.words_in(result) == holes.words_in(text) else call.run.whole(text)


def _regex(call: Call) -> Value:
    matches = _matches(call)
    return matches if isinstance(matches, Unknown) else matches[0]


def _matches(call: Call) -> Value:
    text = call.text(1)
    if (pattern := _pattern(call.text(), text)) is None:
        return Unknown("regex")

    def result(found: re.Match[str]) -> Value:
        if pattern.groupindex:
            return {name: text.group(found, name) for name in pattern.groupindex}
        return [text.group(found, at + 1) for at in range(pattern.groups)] or text.group(found)

    return [result(found) for found in pattern.finditer(text)]


def _pattern(written: str, text: str) -> re.Pattern[str] | None:
    """None for one whose search could take long."""
    repeats = len(re.findall("[*+{]", written))
    is_safe = not _REPEATED_GROUP.search(written) and len(text) ** repeats <= _LONGEST_SEARCHED**3
    return re.compile(written) if is_safe and "[:" not in written else None


def _substring(call: Call) -> Value:
    text, start, length = call.text(), int(call.arguments[1]), int(call.arguments[2])
    if start == 0 and length >= len(call.run.recorder.holes.masked(text)):
        return text  # It only keeps a name within a limit.
    rest = call.run.whole(text)
    return rest if isinstance(rest, Unknown) else text.part(start).part(0, length if length >= 0 else None)


def _lookup(call: Call) -> Value:
    try:
        value = call.run.item(call.arguments[0], call.arguments[1])
    except Invalid:
        return call.arguments[2]
    return call.arguments[2] if value is None and call.arguments[2:] else value


def _merge(call: Call) -> Value:
    merged = {key: value for argument in call.arguments for key, value in as_mapping(argument).items()}
    call.run.budget.spend(len(merged))
    unknown = [argument for argument in call.arguments if isinstance(argument, Unknown)]
    return unknown[0] if unknown and not merged else merged


def _flatten(items: list[Value], budget: Budget) -> Iterator[Value]:
    for item in items:
        budget.spend()
        yield from _flatten(item, budget) if isinstance(item, list) else [item]


def _distinct(call: Call) -> list[Value]:
    return list({item if isinstance(item, str) else id(item): item for item in call.items()}.values())


def _contains(call: Call) -> Value:
    items = call.items()
    return call.arguments[1] in items or next((item for item in items if isinstance(item, Unknown)), False)


def _product(call: Call) -> list[Value]:
    lists = [call.items(at) for at in range(len(call.arguments))]
    call.run.budget.spend(prod(map(len, lists)))
    return [list(row) for row in product(*lists)]


def _range(call: Call) -> list[int]:
    numbers = range(*map(int, call.arguments))
    call.run.budget.spend(len(numbers))
    return list(numbers)


def _file(call: Call) -> Value:
    """One that a build makes is unknown, not an error."""
    written = call.run.whole(call.arguments[0])
    if isinstance(written, Unknown):
        return written
    text = file_text(call.run.recorder, call.run.path(call.text()))
    if text is None and call.run.trying:
        raise Invalid
    return Unknown(posixpath.basename(call.text())) if text is None else text


def _template_file(call: Call) -> Value:
    template = _file(call)
    return call.render(template, as_mapping(call.arguments[1]), call.run) if isinstance(template, Text) else template


def _file_set(call: Call) -> list[Text]:
    folder = call.run.path(call.text())
    found = matching_files(call.run.recorder.tree, posixpath.join(folder, call.text(1)))
    return [Text(posixpath.relpath(path, folder), call.place, CONSTANT_ELSEWHERE) for path in found]


def decoded(text: Text, *, is_yaml: bool = False) -> Value:
    """Raises `Unparsable`."""
    if isinstance(text, Encoded):
        return text.value
    return (load_yaml if is_yaml else load_json)(text, text.place.file)


def _encode(call: Call) -> Encoded:
    text = joined(list(_json_pieces(call.arguments[0], call)))
    encoded = str.__new__(Encoded, text)
    encoded.runs, encoded._line_starts, encoded.basis = text.runs, None, text.basis
    encoded.settings, encoded.whole_file, encoded.value = text.settings, None, call.arguments[0]
    return encoded


def _json_pieces(value: Value, call: Call) -> Iterator[Text]:
    call.run.budget.spend()
    if isinstance(value, str | Unknown):
        yield _json_string(call.as_text(value))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield Text("," if at else "[", call.place)
            yield from _json_pieces(item, call)
        yield Text("]" if value else "[]", call.place)
    elif isinstance(value, dict | Object):
        pairs = as_mapping(value).items()
        for at, (key, item) in enumerate(pairs):
            yield from (Text("," if at else "{", call.place), _json_string(call.as_text(key)), Text(":", call.place))
            yield from _json_pieces(item, call)
        yield Text("}" if pairs else "{}", call.place)
    else:
        yield Text(json.dumps(value), call.place)


def _json_string(text: Text) -> Text:
    quote = Text('"', text.place)
    return joined([quote, text.sub(_JSON_ESCAPED, lambda found: json.dumps(found[0])[1:-1]), quote])


def _same(call: Call) -> Value:
    return call.arguments[0]


def _changed(change: Callable[..., str]) -> Callable[[Call], Text]:
    return lambda call: call.text().changed(change(*map(call.as_text, call.arguments)))


_Function = Callable[[Call], Value]

_OF_ANY_VALUES: dict[str, _Function] = {
    **dict.fromkeys(("tolist", "tomap", "tostring", "tobool", "nonsensitive", "abspath", "pathexpand"), _same),
    "coalesce": lambda call: [value for value in call.arguments if value not in (None, "")][:1].pop(),
    "coalescelist": lambda call: [value for value in call.arguments if value][:1].pop(),
    "concat": lambda call: [item for at in range(len(call.arguments)) for item in call.items(at)],
    "file": _file,
    "format": lambda call: _format(call, call.arguments[1:]),
    "formatlist": _format_list,
    "join": _join,
    "jsonencode": _encode,
    "lookup": _lookup,
    "merge": _merge,
    "replace": lambda call: call.arguments[0] if isinstance(call.arguments[0], Unknown) else _replace(call),
    "templatefile": _template_file,
    "yamlencode": _encode,
}
_OF_KNOWN_VALUES: dict[str, _Function] = {
    "basename": lambda call: file_name(call.text()),
    "chomp": _changed(lambda text: text.rstrip("\r\n")),
    "compact": lambda call: [item for item in call.items() if item not in (None, "")],
    "dirname": lambda call: parent_of(call.text()),
    "distinct": _distinct,
    "element": lambda call: call.items()[int(call.arguments[1]) % len(call.items())],
    "flatten": lambda call: list(_flatten(call.items(), call.run.budget)),
    "indent": lambda call: call.text(1).sub(re.compile("\n"), lambda _: "\n" + " " * min(int(call.arguments[0]), 99)),
    "jsondecode": lambda call: decoded(call.text()),
    "keys": lambda call: [call.as_text(key) for key, _ in call.pairs()],
    "lower": _changed(str.lower),
    "one": lambda call: next(iter(call.items()), None),
    "range": _range,
    "reverse": lambda call: call.items()[::-1],
    "setproduct": _product,
    "setsubtract": lambda call: [item for item in call.items() if item not in call.items(1)],
    "setunion": lambda call: [item for at in range(len(call.arguments)) for item in call.items(at)],
    "slice": lambda call: call.items()[int(call.arguments[1]) : int(call.arguments[2])],
    "sort": lambda call: sorted(map(call.as_text, call.items())),
    "split": _split,
    "substr": _substring,
    "templatestring": lambda call: call.render(call.text(), as_mapping(call.arguments[1]), call.run),
    "title": _changed(lambda text: re.sub(r"\b[a-z]", lambda letter: letter[0].upper(), text)),
    "toset": _distinct,
    "trim": _changed(str.strip),
    "trimprefix": _changed(str.removeprefix),
    "trimspace": _changed(str.strip),
    "trimsuffix": _changed(str.removesuffix),
    "upper": _changed(str.upper),
    "values": lambda call: [value for _, value in call.pairs()],
    "yamldecode": lambda call: decoded(call.text(), is_yaml=True),
    "zipmap": lambda call: dict(zip(map(call.as_text, call.items()), call.items(1), strict=True)),
}
_OF_WHOLE_TEXTS: dict[str, _Function] = {
    "alltrue": lambda call: all(call.items()),
    "anytrue": lambda call: any(call.items()),
    "contains": _contains,
    "endswith": lambda call: call.text().endswith(call.text(1)),
    "fileexists": lambda call: call.run.recorder.has_file(call.run.path(call.text())),
    "fileset": _file_set,
    "index": lambda call: call.items().index(call.arguments[1]),
    "length": lambda call: len(as_mapping(call.arguments[0]) or call.arguments[0]),
    "max": lambda call: max(call.arguments),
    "min": lambda call: min(call.arguments),
    "regex": _regex,
    "regexall": _matches,
    "startswith": lambda call: call.text().startswith(call.text(1)),
    "strcontains": lambda call: call.text(1) in call.text(),
    "tonumber": lambda call: int(call.arguments[0]),
}
