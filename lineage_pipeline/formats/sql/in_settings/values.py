"""The text values of a settings file, each with its keys and its place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from yaml import MappingNode, Node, ScalarNode

from lineage_pipeline.formats.sql.in_settings.assignments import assignments_in
from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.documents.yaml import compose, scalar_text
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.source_text import compose_json
from lineage_pipeline.sdk.sql.detection import mentions_sql
from lineage_pipeline.sdk.text import Text, separated

_NEXT_DOCUMENT = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)
# A mapping with more keys is a list of named queries, and no record.
_MOST_KEYS_OF_A_RECORD = 40


class Setting(NamedTuple):
    """One text value, with the keys that lead to it.

    `beside` are the other settings of its record: their keys in lower case, and any text that they hold.
    """

    keys: tuple[str, ...]
    value: Text
    beside: Mapping[str, Text]
    has_tags_inside: bool = False


def settings_in(text: Text, path: str, suffix: str) -> Iterator[Setting]:
    """Raises `Unparsable`."""
    if suffix == ".json":
        if (root := compose_json(text)) is None:
            raise Unparsable(1, "it is not valid JSON")
        return _Document(text).settings(root, ())
    if suffix in (".yaml", ".yml"):
        return _in_documents(text)
    if suffix == ".xml" or text.lstrip().startswith("<"):
        return _in_element(load_xml(text, path), ())
    return _in_assignments(text, path)


def _in_assignments(text: Text, path: str) -> Iterator[Setting]:
    assignments = list(assignments_in(text, path))
    records: dict[str, dict[str, Text]] = defaultdict(dict)
    for keys, value in assignments:
        record, _, name = ".".join(keys).rpartition(".")
        records[record][name.lower()] = value
    for keys, value in assignments:
        yield Setting(keys, value, _if_record(records[".".join(keys).rpartition(".")[0]]))


def _if_record(settings: Mapping[str, Text]) -> Mapping[str, Text]:
    return settings if len(settings) <= _MOST_KEYS_OF_A_RECORD else {}


def _in_documents(text: Text) -> Iterator[Setting]:
    starts = sorted({0, *(found.start() for found in _NEXT_DOCUMENT.finditer(text))})
    documents = [text.part(start, end) for start, end in pairwise([*starts, len(text)])]
    for index, document in enumerate(documents):
        if mentions_sql(document):
            # Code can load only a file of one document, so only there must the keys be those that it uses.
            keys = (str(index),) if sum(map(_has_content, documents[:2])) > 1 or len(documents) > 2 else ()
            yield from _Document(document).settings(compose(document), keys)


def _has_content(document: str) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in document.split("\n"))


class _Document:
    """YAML or JSON. A value counts once, however many aliases it has."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._seen: set[Node] = set()
        self._records: dict[MappingNode | None, Mapping[str, Text]] = {None: {}}

    def settings(self, node: Node, keys: tuple[str, ...], record: MappingNode | None = None) -> Iterator[Setting]:
        if node in self._seen:
            return
        self._seen.add(node)
        if isinstance(node, ScalarNode):
            if mentions_sql(node.value):
                yield Setting(keys, self._value(node), self._beside(record))
        elif isinstance(node, MappingNode):
            for name, child in _pairs(node):
                own = node if len(node.value) <= _MOST_KEYS_OF_A_RECORD else None
                yield from self.settings(child, keys if name == "<<" else (*keys, name), own)
        elif _is_one_statement(node.value):
            yield Setting(keys, separated("\n", [self._value(line) for line in node.value]), self._beside(record))
        else:
            for index, child in enumerate(node.value):
                yield from self.settings(child, (*keys, str(index)), record)

    def _beside(self, record: MappingNode | None) -> Mapping[str, Text]:
        if record and record not in self._records:
            self._records[record] = {name.lower(): self._value(child) for name, child in _pairs(record)}
        return self._records[record]

    def _value(self, node: Node) -> Text:
        return scalar_text(self._text, node) if isinstance(node, ScalarNode) else self._text.part(0, 0)


def _pairs(node: MappingNode) -> Iterator[tuple[str, Node]]:
    return ((key.value, child) for key, child in node.value if isinstance(key, ScalarNode))


def _is_one_statement(items: Sequence[Node]) -> bool:
    """JSON has no text of many lines, so a long statement is often a list of its lines."""
    if len(items) < 2 or not all(isinstance(item, ScalarNode) for item in items):
        return False
    first, *others = (item.value for item in items)
    is_continued = not first.rstrip().endswith(";") and not all(is_sql(line) and mentions_sql(line) for line in others)
    is_unfinished = re.match(r"(?is)\s*(?:insert|create)\b(?!.*\b(?:select|values)\b)(?:.*\bas\s*$|\s+into\b)", first)
    return bool(is_continued or is_unfinished) and is_sql("\n".join([first, *others]))


def _in_element(element: Element, keys: tuple[str, ...]) -> Iterator[Setting]:
    """An element goes by its tag and its name. In `<property name="sql" value="...">`, the value is that of `sql`."""
    for attribute, value in element.attributes.items():
        if mentions_sql(value):
            yield Setting(
                keys if attribute == "value" and keys else (*keys, attribute), element.attribute(attribute), {}
            )
    if mentions_sql(text := element.text):
        has_tags_inside = any(inner.text.strip() for inner in element.descendants())
        yield Setting(keys or (element.name,), text.stripped(), {}, has_tags_inside)
    counts: dict[tuple[str, ...], int] = {}
    for child in element.children():
        name = child.get("id") or child.get("name") or child.get("key")
        own = (child.name, name) if name and not mentions_sql(name) else () if child.name == "value" else (child.name,)
        counts[own] = counts.get(own, 0) + 1
        repeat = (str(counts[own] - 1),) if counts[own] > 1 else ()
        yield from _in_element(child, (*keys, *own, *repeat))
