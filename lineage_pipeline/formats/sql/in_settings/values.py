"""The text values of a settings file, each with its keys and its lines."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from yaml import MappingNode, Node, ScalarNode

from lineage_pipeline.compiler.sql.detection import mentions_sql
from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.json_tree import compose_json
from lineage_pipeline.formats.sql.in_settings.assignments import assignments_in
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.documents.yaml import compose
from lineage_pipeline.sdk.program.queries import is_sql
from lineage_pipeline.sdk.program.text import Place, Text, aligned, joined, running_from, separated

_NEXT_DOCUMENT = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)
_LINES_OF_A_TAG = 50
# A mapping with more keys is a list of named queries, and no record.
_MOST_KEYS_OF_A_RECORD = 40


class Setting(NamedTuple):
    """`beside` are the other settings of its record: their keys in lower case, and any text that they hold."""

    keys: tuple[str, ...]
    value: Text
    beside: Mapping[str, str]
    has_tags_inside: bool = False


def settings_in(text: str, path: str, suffix: str) -> Iterator[Setting]:
    """Raises `Unparsable`."""
    lines = text.split("\n")
    if suffix == ".json":
        if (root := compose_json(text)) is None:
            raise Unparsable(1, "it is not valid JSON")
        return _Document(path, lines, 0).settings(root, (), {})
    if suffix in (".yaml", ".yml"):
        return _in_documents(text, path, lines)
    if suffix == ".xml" or text.lstrip().startswith("<"):
        return _in_element(load_xml(text, path), (), path, lines)
    return _in_assignments(text, path)


def _in_assignments(text: str, path: str) -> Iterator[Setting]:
    assignments = list(assignments_in(text, path))
    records: dict[str, dict[str, str]] = defaultdict(dict)
    for keys, value in assignments:
        record, _, name = ".".join(keys).rpartition(".")
        records[record][name.lower()] = value
    for keys, value in assignments:
        yield Setting(keys, value, _if_record(records[".".join(keys).rpartition(".")[0]]))


def _if_record(settings: Mapping[str, str]) -> Mapping[str, str]:
    return settings if len(settings) <= _MOST_KEYS_OF_A_RECORD else {}


def _in_documents(text: str, path: str, lines: Sequence[str]) -> Iterator[Setting]:
    documents, lines_before = [document for document in _NEXT_DOCUMENT.split(text) if document], 0
    for index, document in enumerate(documents):
        if mentions_sql(document):
            # Code can load only a file of one document, so only there must the keys be those that it uses.
            keys = (str(index),) if sum(map(_has_content, documents[:2])) > 1 or len(documents) > 2 else ()
            yield from _Document(path, lines, lines_before).settings(compose(document), keys, {})
        lines_before += document.count("\n")


def _has_content(document: str) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in document.split("\n"))


class _Document:
    """YAML or JSON. A value counts once, however many aliases it has."""

    def __init__(self, path: str, lines: Sequence[str], lines_before: int) -> None:
        self._path = path
        self._lines = lines
        self._lines_before = lines_before
        self._seen: set[Node] = set()

    def settings(self, node: Node, keys: tuple[str, ...], beside: Mapping[str, str]) -> Iterator[Setting]:
        if node in self._seen:
            return
        self._seen.add(node)
        if isinstance(node, ScalarNode):
            if mentions_sql(node.value):
                yield Setting(keys, self._text(node), beside)
        elif isinstance(node, MappingNode):
            pairs = [(key.value, child) for key, child in node.value if isinstance(key, ScalarNode)]
            record = {name.lower(): child.value if isinstance(child, ScalarNode) else "" for name, child in pairs}
            for name, child in pairs:
                yield from self.settings(child, keys if name == "<<" else (*keys, name), _if_record(record))
        elif _is_one_statement(node.value):
            yield Setting(keys, separated("\n", [self._text(line) for line in node.value]), beside)
        else:
            for index, child in enumerate(node.value):
                yield from self.settings(child, (*keys, str(index)), beside)

    def _text(self, node: ScalarNode) -> Text:
        first = self._lines_before + node.start_mark.line + 1 + (node.style in ("|", ">"))
        if node.style == "|":
            return running_from(node.value, Place(self._path, first))
        last = self._lines_before + (node.end_mark or node.start_mark).line + 1
        written = list(enumerate(self._lines[first - 1 : last], first))
        return aligned(node.value, self._path, written) if written else Text(node.value, Place(self._path, last))


def _is_one_statement(items: Sequence[Node]) -> bool:
    """JSON has no text of many lines, so a long statement is often a list of its lines."""
    if len(items) < 2 or not all(isinstance(item, ScalarNode) for item in items):
        return False
    first, *others = (item.value for item in items)
    is_continued = not first.rstrip().endswith(";") and not all(is_sql(line) and mentions_sql(line) for line in others)
    is_unfinished = re.match(r"(?is)\s*(?:insert|create)\b(?!.*\b(?:select|values)\b)(?:.*\bas\s*$|\s+into\b)", first)
    return bool(is_continued or is_unfinished) and is_sql("\n".join([first, *others]))


def _in_element(element: Element, keys: tuple[str, ...], path: str, lines: Sequence[str]) -> Iterator[Setting]:
    """An element goes by its tag and its name. In `<property name="sql" value="...">`, the value is that of `sql`."""
    for attribute, value in element.attributes.items():
        if mentions_sql(value):
            place = Place(path, _line_of_attribute(element, attribute, lines))
            yield Setting(keys if attribute == "value" and keys else (*keys, attribute), Text(value, place), {})
    pieces = [part for part in element.content if isinstance(part, Text)]
    if mentions_sql(element.text):
        text = joined(pieces)
        trimmed = text.part(len(text) - len(text.lstrip()), len(text.rstrip()))
        yield Setting(keys or (element.name,), trimmed, {}, any(inner.text.strip() for inner in element.descendants()))
    counts: dict[tuple[str, ...], int] = {}
    for child in element.children():
        name = child.get("id") or child.get("name") or child.get("key")
        own = (child.name, name) if name and not mentions_sql(name) else () if child.name == "value" else (child.name,)
        counts[own] = counts.get(own, 0) + 1
        repeat = (str(counts[own] - 1),) if counts[own] > 1 else ()
        yield from _in_element(child, (*keys, *own, *repeat), path, lines)


def _line_of_attribute(element: Element, attribute: str, lines: Sequence[str]) -> int:
    tag = enumerate(lines[element.line - 1 : element.line - 1 + _LINES_OF_A_TAG], element.line)
    return next((number for number, line in tag if f"{attribute}=" in line), element.line)
