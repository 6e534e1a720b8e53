"""A semantic model's file as a tree of objects, from TMDL or from `model.bim`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lineage_pipeline.sdk.documents import Mapping, entries, load_json, section, text_at, texts
from lineage_pipeline.sdk.program.text import Place, Text, joined, running_from

NAME = r"'(?:[^']|'')*'|[^\s=:.']+"
_PROPERTY = re.compile(r"(\w+)\s*:\s*(.*)")
_DECLARATION = re.compile(r"(?:ref\s+)?(\w+)\s*('(?:[^']|'')*'|[^=]*?)\s*(?:(=)\s*(.*))?")
_FENCE = "```"
_COLLECTIONS = {
    "tables": "table", "columns": "column", "measures": "measure", "partitions": "partition", "levels": "level",
    "hierarchies": "hierarchy", "relationships": "relationship", "roles": "role", "expressions": "expression",
    "tablePermissions": "tablePermission", "calculationItems": "calculationItem", "dataSources": "dataSource",
    "functions": "function",
}  # fmt: skip
# TMDL takes its keywords in any letter case.
_SOURCE_TYPES = {
    mode.lower(): mode for mode in ("m", "query", "calculated", "entity", "policyRange", "calculationGroup")
}


@dataclass(eq=False)
class Entry:
    """An object or a property. `value` follows its `=` or `:`."""

    kind: str
    name: str
    place: Place
    value: Text | None = None
    description: str | None = None
    children: list[Entry] = field(default_factory=list)

    def all(self, *kinds: str) -> Iterator[Entry]:
        """Its objects of these kinds, also inside what only groups them."""
        for child in self.children:
            if child.kind in kinds:
                yield child
            elif child.kind in (
                "model",
                "database",
                "createOrReplace",
                "calculationGroup",
                "source",
                "connectionDetails",
                "address",
            ):
                yield from child.all(*kinds)

    def get(self, kind: str) -> Text:
        """Empty where it has no such property."""
        return next((child.value for child in self.all(kind) if child.value), Text("", self.place))


def unquoted(name: str) -> str:
    return (
        name[1:-1].replace(name[0] * 2, name[0])
        if len(name) > 1 and name[0] == name[-1] and name[0] in "'\""
        else str(name)
    )


@lru_cache(maxsize=2048)
def parse_model(text: str, path: str) -> Entry:
    """Raises `Unparsable`."""
    if path.lower().endswith(".bim"):
        document = load_json(text, path)
        return _from_json("file", section(document, "model") or section(document), path)
    return _from_tmdl(text, path)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _from_tmdl(text: str, path: str) -> Entry:
    lines, at = text.split("\n"), 0
    unit = min((4, *(depth for line in lines if line.strip() and (depth := _indent(line)))))
    open_entries, comments = [(-1, Entry("file", "", Place(1, file=path)))], list[str]()
    while at < len(lines):
        line, depth, place = lines[at].strip(), _indent(lines[at]), Place(at + 1, file=path)
        at += 1
        if line.startswith("///"):
            comments.append(line[3:].strip())
        if setting := _PROPERTY.fullmatch(line):
            entry = Entry(setting[1], "", place, Text(setting[2], place))
        elif (declared := _DECLARATION.fullmatch(line)) and not line.startswith("ref "):
            entry = Entry(declared[1], unquoted(declared[2]), place, description=" ".join(comments) or None)
            if declared[3]:
                end = _end_of_expression(lines, at, declared[4], depth + (unit if declared[2] else 0))
                written = "\n".join([declared[4], *lines[at:end]]).rstrip()
                written = _SOURCE_TYPES.get(written.lower(), written) if entry.kind == "partition" else written
                entry.value, at = running_from(written.replace(_FENCE, "   "), place), end
        else:
            continue
        while open_entries[-1][0] >= depth:
            open_entries.pop()
        open_entries[-1][1].children.append(entry)
        open_entries.append((depth, entry))
        comments = []
    return open_entries[0][1]


def _end_of_expression(lines: list[str], start: int, first: str, properties_depth: int) -> int:
    """Its further lines stand between fences, or deeper than the object's properties."""
    if first.strip() == _FENCE:
        return next((at + 1 for at in range(start, len(lines)) if lines[at].strip() == _FENCE), len(lines))
    return next(
        (at for at in range(start, len(lines)) if lines[at].strip() and _indent(lines[at]) <= properties_depth),
        len(lines),
    )


def _from_json(kind: str, mapping: Mapping, path: str) -> Entry:
    """In the shape that TMDL gives the same object."""
    name, source = text_at(mapping, "name"), section(mapping, "source")
    entry = Entry(
        kind, str(name), name.place, _code(mapping, "expression", "filterExpression"), _code(mapping, "description")
    )
    if kind == "partition":
        entry.value = text_at(source, "type") or Text("query", name.place)
        entry.children.append(Entry("source", "", source.place, _code(source, "expression", "query")))
    if kind == "relationship":
        for end in "from", "to":
            table, column = text_at(mapping, f"{end}Table"), text_at(mapping, f"{end}Column")
            quoted = ".".join("'" + name.replace("'", "''") + "'" for name in (table, column))
            entry.children.append(Entry(f"{end}Column", "", column.place, Text(quoted, column.place)))
    if policy := section(mapping, "refreshPolicy"):
        query = Entry("sourceExpression", "", policy.place, _code(policy, "sourceExpression"))
        entry.children.append(Entry("refreshPolicy", "", policy.place, children=[query]))
    details = section(mapping, "connectionDetails")
    parts = mapping, source, section(mapping, "calculationGroup"), details, section(details, "address")
    for key, value in (pair for part in parts for pair in part.items()):
        if key in _COLLECTIONS:
            entry.children += (_from_json(_COLLECTIONS[key], child, path) for child in entries(value))
        elif isinstance(value, Text):
            entry.children.append(Entry(key, "", value.place, value))
    return entry


def _code(mapping: Mapping, *keys: str) -> Text | None:
    """A text, or a list of its lines."""
    lines = next((found for key in keys if (found := texts(mapping, key))), [])
    return joined([piece for line in lines for piece in (Text("\n", line.place), line)][1:]) if lines else None
