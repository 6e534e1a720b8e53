"""Parses a semantic model's file into a tree of objects, from TMDL or from the JSON of `model.bim`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lineage_pipeline.sdk.documents import PlacedMapping, entries, load_json, section, text_at, texts
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, separated

NAME = r"'(?:[^']|'')*'|[^\s=:.'\[]+"
_PROPERTY = re.compile(r"\s*(\w+)\s*:\s*(.*)")
_DECLARATION = re.compile(r"\s*((?:ref\s+)?\w+)\s*('(?:[^']|'')*'|[^=]*?)\s*(?:(=)\s*(.*))?")
_DOUBLED = {quote: re.compile(quote * 2) for quote in "'\""}
_ANNOTATION = re.compile(r"\s*annotation\s+\w+\s*=")
_FENCE = "```"
# These only group other objects, so a search looks inside them.
_GROUPS = {"model", "database", "createOrReplace", "calculationGroup", "source", "connectionDetails", "address"}
# In JSON: the lists of objects, with the keyword that TMDL has for one of them.
_COLLECTIONS = {
    "tables": "table", "columns": "column", "measures": "measure", "partitions": "partition", "levels": "level",
    "hierarchies": "hierarchy", "relationships": "relationship", "roles": "role", "expressions": "expression",
    "tablePermissions": "tablePermission", "calculationItems": "calculationItem", "dataSources": "dataSource",
    "functions": "function", "perspectives": "perspective", "cultures": "cultureInfo", "variations": "variation",
    "columnPermissions": "columnPermission", "groupByColumns": "groupByColumns",
}  # fmt: skip
# In JSON: the keys whose value is code, as a string or as a list of its lines.
_CODE_KEYS = {"expression", "filterExpression", "query", "sourceExpression", "description"}
_CODE_KEYS |= {"targetExpression", "statusExpression", "trendExpression"}
UNREAD_KEYS = {"linguisticMetadata", "annotations", "extendedProperties"}


@dataclass(eq=False, slots=True)
class TmdlNode:
    """An object such as `table Sales`, or a property such as `dataType: int64`. `value` follows its `=` or `:`."""

    kind: str
    name: Text
    value: Text | None = None
    description: str | None = None
    children: list[TmdlNode] = field(default_factory=list)

    @property
    def place(self) -> Span:
        return self.name.place

    def all(self, *kinds: str) -> Iterator[TmdlNode]:
        """Its objects of these kinds, also inside what only groups them."""
        for child in self.children:
            if child.kind in kinds:
                yield child
            elif child.kind in _GROUPS:
                yield from child.all(*kinds)

    def get(self, kind: str) -> Text:
        """The value of a property. Empty where it has none."""
        found = next((child.value for child in self.all(kind) if child.value), None)
        return found or Text("", self.place)


def unquoted(name: Text) -> Text:
    """`'O''Hare'` is `O'Hare`."""
    if len(name) > 1 and name[0] == name[-1] and name[0] in _DOUBLED:
        return name.part(1, -1).sub(_DOUBLED[name[0]], lambda doubled: doubled[0][0])
    return name


def parse_model(text: str, path: str) -> TmdlNode:
    """Raises `Unparsable`."""
    if path.lower().endswith(".bim"):
        document = load_json(text, path, skipped=UNREAD_KEYS)
        if not isinstance(document, dict):
            raise Unparsable(1, "it is no tabular model")
        return model_from_json(section(document, "model") or section(document))
    root = _from_tmdl(Text.written(text, file=path))
    if not root.children and any(line.strip() and not line.lstrip().startswith("//") for line in text.splitlines()):
        raise Unparsable(1, "it is not TMDL")
    return root


def model_from_json(model: PlacedMapping) -> TmdlNode:
    return _from_json("file", model)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _from_tmdl(document: Text) -> TmdlNode:
    lines, starts, row = document.split("\n"), document.line_starts, 0
    unit = min((4, *(depth for line in lines if line.strip() and (depth := _indent(line)))))
    open_nodes, comments = [(-1, TmdlNode("file", document.part(0, 0)))], list[str]()
    while row < len(lines):
        line, start, depth = lines[row].rstrip(), starts[row], _indent(lines[row])
        row += 1
        if line.lstrip().startswith("///"):
            comments.append(line.lstrip()[3:].strip())
        if found := _PROPERTY.fullmatch(document, start, start + len(line)):
            value = document.group(found, 2)
            node = TmdlNode(found[1], value.part(0, 0), value)
        elif found := _DECLARATION.fullmatch(document, start, start + len(line)):
            node = TmdlNode(
                " ".join(found[1].split()), unquoted(document.group(found, 2)), None, " ".join(comments) or None
            )
            if found[3]:
                row = _end_of_expression(lines, row, found[4], depth + (unit if found[2] else 0))
                node.value = _without_fences(document.part(found.start(4), starts[row - 1] + len(lines[row - 1])))
        else:
            continue
        while open_nodes[-1][0] >= depth:
            open_nodes.pop()
        open_nodes[-1][1].children.append(node)
        open_nodes.append((depth, node))
        comments = []
    return open_nodes[0][1]


def _end_of_expression(lines: list[str], start: int, first: str, properties_depth: int) -> int:
    """Its further lines stand between fences, or deeper than the object's properties, up to any annotation."""
    further = range(start, len(lines))
    if first.strip() == _FENCE:
        return next((row + 1 for row in further if lines[row].strip() == _FENCE), len(lines))
    written = (row for row in further if lines[row].strip())
    return next(
        (row for row in written if _indent(lines[row]) <= properties_depth or _ANNOTATION.match(lines[row])), len(lines)
    )


def _without_fences(code: Text) -> Text:
    code = code.stripped()
    if code.startswith(_FENCE):
        code = code.part(len(_FENCE), -len(_FENCE) if code.endswith(_FENCE) else None)
    return code.stripped()


def _from_json(kind: str, mapping: PlacedMapping) -> TmdlNode:
    """In the shape that TMDL gives the same object."""
    value = _code(mapping, "expression") or _code(mapping, "filterExpression")
    node = TmdlNode(kind, text_at(mapping, "name"), value, _code(mapping, "description"))
    if kind == "partition":
        node.value = text_at(mapping, "source", "type") or Text("query", node.place)
    for key, inner in mapping.items():
        if key in _COLLECTIONS:
            node.children += (_from_json(_COLLECTIONS[key], child) for child in entries(inner))
        elif isinstance(inner, PlacedMapping):
            node.children.append(_from_json(str(key), inner))
        elif value := _code(mapping, key) if key in _CODE_KEYS else text_at(mapping, key):
            node.children.append(TmdlNode(str(key), value.part(0, 0), value))
    return node


def _code(mapping: PlacedMapping, key: str) -> Text | None:
    lines = texts(mapping, key)
    return separated("\n", lines).stripped() if lines else None
